"""What comes from outside a game, and its checks: rules, and positions set up by hand or stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from boardwidgets.core import Chance, RuleError, brief, check_seed, counted, schema, stream
from boardwidgets.core.errors import show_briefly
from boardwidgets.core.expansions import PartError
from boardwidgets.core.schema import boolean, list_of, optional, read_argument, row, text, whole
from boardwidgets.games.common import (
    BySeat,
    by_seat,
    check_known,
    check_number,
    check_once,
    is_flat,
    reading_position,
    require,
)

from . import pieces
from .building import COUNT, PLACEMENTS, Castle, build, completion_steps, worth_of
from .effects import MAX_MARKS
from .goals import BONUS_CARDS, PLACES, Goal, box_goals
from .pieces import EXTRA, MAX_PLAYERS, Claim, FaceDown, Offer
from .rooms import (
    COLUMNS,
    CORRIDOR_STACKS,
    MAX_CORRIDORS,
    MAX_ROOMS,
    MAX_TILES,
    SIZES,
    TYPES,
    Placement,
    Room,
    shape_of,
)
from .sandbox import SandboxState

if TYPE_CHECKING:
    from .rules import Castles, CastlesState


# Whether a game can be played with these rules. Each number's range stands beside its rule.

_MAX_PRICES = _MAX_TIE_BREAKS = 12
_TIE_BREAKS = ("area", "money")
_FOYER_ALONE = (
    "It was tried on a castle that is only the foyer, as each is at the start. "
    "For a list that may be empty, write max(..., default=0)."
)
# What each number in a list stands for.
_ITEMS = {
    "starting_scores": tuple(f"seat {seat}" for seat in range(MAX_PLAYERS)),
    "favour_points": PLACES,
    "type_card_points": TYPES,
    "size_card_points": tuple(map(str, SIZES)),
}


def for_each_count(name: str, value: Any) -> tuple[Any, ...]:
    """A rule's values for 1, 2, 3 and 4 players, from those four or from one for all."""
    if isinstance(value, int) or (name == "prices" and is_flat(value)):
        return (value,) * MAX_PLAYERS
    is_list = isinstance(value, tuple) if name == "prices" else is_flat(value)
    if not is_list or len(value) != MAX_PLAYERS:
        wanted = "one value, or four: for 1, 2, 3 and 4 players"
        raise RuleError(f"{name} must be {wanted}, not {brief(value)}.")
    return tuple(value)


def read_rooms(data: Any) -> list[Room]:
    """The rooms of stored rules. Their values are checked when a game is given them."""
    rows = list_of(schema.fields(dict.fromkeys(COLUMNS, schema.anything)), max_length=MAX_ROOMS)
    return [Room(**values) for values in read_argument(rows, data, "rooms")]


def check_rules(game: Castles) -> None:
    for name in ("builder_sets_prices", "unsold_rooms_leave"):
        for flag in getattr(game, name):
            read_argument(boolean, flag, name)
    for name, items in _ITEMS.items():
        if not is_flat(value := getattr(game, name)) or len(value) != len(items):
            wanted = f"{len(items)} numbers ({', '.join(items)})"
            raise RuleError(f"{name} must be {wanted}, not {brief(value)}.")
    for prices in game.prices:
        is_list = is_flat(prices) and 1 <= len(prices) <= _MAX_PRICES
        require(is_list, f"prices takes 1 to {_MAX_PRICES} prices, not {brief(prices)}.")
        require(len(set(prices)) == len(prices), f"prices lists a price twice: {brief(prices)}.")
    ties = game.tie_breaks
    is_list = is_flat(ties) and len(ties) <= _MAX_TIE_BREAKS
    require(is_list, f"tie_breaks must be a short list, such as {_TIE_BREAKS}, not {brief(ties)}.")
    check_known("entry of tie_breaks", ties, _TIE_BREAKS)
    asked, cards = max(game.room_cards), game.cards_per_size * len(SIZES)
    deck = f"cards_per_size={game.cards_per_size} makes only {cards}"
    require(asked <= cards, f"room_cards asks for {asked} cards, but {deck}.")
    kept, dealt = game.bonus_cards_kept, game.bonus_cards_dealt
    require(kept <= dealt, f"bonus_cards_kept is {kept}, but bonus_cards_dealt is only {dealt}.")
    deck = f"{game.players} players share {len(BONUS_CARDS)} cards"
    require(dealt * game.players <= len(BONUS_CARDS), f"bonus_cards_dealt is {dealt}, but {deck}.")
    if goals := [part for part in game.expansion if isinstance(part, Goal)]:
        _check_goals(game, goals)


def _check_goals(game: Castles, goals: list[Goal]) -> None:
    """An expansion's goals need names of their own, and must count the first castle."""
    taken = {name for goal in box_goals(game) for name in (goal.id, goal.name.casefold())}
    for goal in goals:
        if goal.id in taken or goal.name.casefold() in taken:
            raise goal._fault("has the name of another favour or bonus card. Rename it.")
        taken.add(goal.id)
        try:
            goal._counted(game._components.foyer(0), game.starting_money)
        except PartError as error:
            if isinstance(error.__cause__, ValueError | LookupError | ZeroDivisionError):
                error.add_note(_FOYER_ALONE)
                show_briefly(error)
            raise


# Setting a position up by hand. What is not given is dealt as in a game.


def set_up(
    game: Castles,
    *,
    castles: Castle | SandboxState | BySeat[Castle | SandboxState | Sequence[Any]] = (),
    market: Mapping[str, int | tuple[int, int] | None] | Sequence[Any] | None = None,
    money: int | BySeat[int] = (),
    bonus: BySeat[Sequence[str | Goal]] = (),
    favours: Sequence[str | Goal] | None = None,
    hand: str | None = None,
    player: int | None = None,
    builder: int | None = None,
    round: int = 1,
    stacks: Mapping[int | str, int | Sequence[str]] | None = None,
    cards: int | None = None,
    seed: int = 0,
    downstairs: BySeat[Sequence[str | tuple[str, int]]] = (),
    extra: BySeat[int] = (),
    finished: bool = False,
) -> CastlesState:
    """A position set up by hand, and checked. All that is left out is dealt from `seed`.

    >>> from boardwidgets import Castles
    >>> game = Castles(players=2)
    >>> game.position(castles=[["study 3,0"]], market={"parlor": 4000}, player=0).scores()
    (4, 1)

    `castles`, `money` and `bonus` are lists from seat 0, or dictionaries by seat. A castle is
    a `Castle` or a list of placements. `market` maps rooms to a price or to (price, marks); a
    list of rooms leaves the pricing to the builder. `hand` is a tile that `player` is about to
    place. `stacks` maps a size, "hallway" or "stairs" to the number of tiles left, or a size to
    its rooms from the top. `cards` is the number of room cards left: 0 ends the game with this
    round.

    `finished=True` gives the final scoring of a table, and deals nothing. So it needs all of
    `money`, `bonus`, `favours` and the empty `stacks`. `downstairs` has each seat's downstairs
    rewards that gave points: "activity", the id of a room that was scored again, or (id, points).
    `extra` has any other points, by seat. A castle may also be the state of a sandbox.
    """
    seed, finished = check_seed(seed), read_argument(boolean, finished, "finished")
    chance, players = Chance(stream(seed, "position")), game.players
    listed_castles = [castles] if isinstance(castles, Castle | SandboxState) else castles
    purses = money if isinstance(money, Iterable) else [money] * players
    given: dict[str, Any] = {"castles": listed_castles, "money": purses, "bonus": bonus}
    given |= {"downstairs": downstairs, "extra": extra}
    seats = {name: _by_seat(name, value, players) for name, value in given.items()}
    # A finished table has nothing dealt, so no seat may be left out of what decides its score.
    for name in ("castles", "money", "bonus") if finished else ():
        lacking = [seat for seat in range(players) if seat not in seats[name]]
        if lacking and (seats[name] or name == "money"):
            raise RuleError(
                f"A finished game needs {name} for each of its {counted(players, 'seat')}, but "
                f"seat {lacking[0]} is left out. For a seat with none, give "
                f"{0 if name == 'money' else []}."
            )
    state = game.start(seed).replace(round=check_number("round", round, 1, game.max_rounds))
    purses = [check_number("money", seats["money"].get(s, state.money[s])) for s in range(players)]
    state = _with_castles(state, seats["castles"]).replace(money=tuple(purses))
    rewards, points = seats["downstairs"], seats["extra"]
    earned = [_earned(state, s, rewards.get(s, ()), points.get(s, 0)) for s in range(players)]
    state = state.replace(earned=tuple(earned))
    state = _with_goals(state, seats["bonus"], favours, chance, deal=not finished)
    state = _with_market(state, market, hand)
    state = _with_stacks(state, stacks, cards, chance)
    if not finished:
        state = pieces.fill_market(state, [], chance) if market is None else state
        return _checked(_with_turn(state, player, builder))
    if player is not None or hand is not None:
        raise RuleError("In a finished game nobody is to move, so leave out player and hand.")
    state = _with_turn(state, None, builder)._open_market()
    unused = state.cards + state.cards_aside
    state = _checked(state.replace(phase="over", player=None, cards=(), cards_aside=unused))
    _check_finished(state)
    _check_whole(state, stacks, rewards)
    return state


def _items(name: str, given: Any) -> list[Any]:
    """A list from a list, or from the words of a text."""
    if isinstance(given, str):
        given = given.replace(",", " ").split()
    if isinstance(given, Mapping | set | frozenset) or not isinstance(given, Iterable):
        raise RuleError(f"{name} must be a list, not {brief(given)}.")
    if len(items := list(islice(given, MAX_TILES + 1))) > MAX_TILES:
        raise RuleError(f"{name} is too large: the limit is {MAX_TILES:,} items.")
    return items


def _by_seat(name: str, given: Any, players: int) -> dict[int, Any]:
    """From a list for the first seats, or a dictionary by seat."""
    if isinstance(given, Mapping):
        return by_seat(name, given, players)
    if isinstance(given, str) or len(items := _items(name, given)) > players:
        raise RuleError(f"{name} must be a list for up to {players} seats, not {brief(given)}.")
    return dict(enumerate(items))


def _with_castles(state: CastlesState, given: dict[int, Any]) -> CastlesState:
    castles = list(state.castles)
    for seat, castle in given.items():
        if isinstance(castle, SandboxState):
            in_hand = castle.lifted.tile.room if castle.lifted else castle.chosen
            if loose := [tile.room for tile in castle.cut_off] + [*filter(None, [in_hand])]:
                raise RuleError(
                    f"Seat {seat}'s sandbox has tiles that are cut off or in hand: {brief(loose)}."
                )
            castle = castle.castle
        if isinstance(castle, Castle):
            castle = castle._built
        steps = [castle] if isinstance(castle, str) else _items("A castle", castle)
        castles[seat] = build(castles[seat], map(_placement, steps))
    return state.replace(castles=tuple(castles))


def _placement(step: Any) -> Placement:
    if isinstance(step, tuple | list) and len(step) in (3, 4):
        return Placement(*step)
    if isinstance(step, str) and (
        read := pieces.read_placement(f"place {step.removeprefix('place ')}")
    ):
        return read
    raise RuleError(f"A tile is written ('study', 3, 0, 1) or 'study 3,0 r1', not {brief(step)}.")


def _with_goals(
    state: CastlesState, bonus: dict[int, Any], favours: Any, chance: Chance, deal: bool
) -> CastlesState:
    """Without `deal`, there are no goals but those given, and an expansion's favours."""
    game, box = state.game, state.game._components

    def ids(name: str, given: Any) -> list[Any]:
        return [goal.id if isinstance(goal, Goal) else goal for goal in _items(name, given)]

    hands = {seat: ids("A hand", hand) for seat, hand in bonus.items()}
    held = [card for hand in hands.values() for card in hand]
    check_known("bonus card", held, box.bonus_cards)
    deck = (card for card in chance.shuffled(box.bonus_cards) if card not in held)
    dealt = [
        hands.get(seat, islice(deck, game.bonus_cards_kept * deal)) for seat in range(game.players)
    ]
    state = state.replace(bonus=tuple(tuple(sorted(hand)) for hand in dealt))
    usual = state.favours if deal else box.own_favours
    shown = usual if favours is None else tuple(ids("favours", favours))
    return state.replace(bonus_deck=tuple(map(FaceDown, deck)), favours=shown)


def _with_market(state: CastlesState, given: Any, hand: Any) -> CastlesState:
    """`given` maps rooms to a price or to (price, marks), or lists rooms with no price yet."""
    rows: list[Any] = []
    if isinstance(given, Mapping):
        rows = [(r, *t) if isinstance(t, tuple | list) else (r, t) for r, t in given.items()]
    elif given is not None:
        rows = [item if isinstance(item, Offer) else (item,) for item in _items("market", given)]
    market, for_sale = [], [*(r.id for r in state.game.rooms), *state.game._components.corridors]
    for room, *terms in rows:
        check_known("market room", [room], for_sale)
        if len(terms) > 2:
            raise RuleError(f"{room} takes a price, or (price, marks), not {brief(terms)}.")
        _, price, marks = Offer(room, *terms)
        price = None if price is None else check_number(f"The price of {room}", price)
        market.append(Offer(room, price, check_number(f"The marks on {room}", marks)))
    if hand is not None:
        check_known("room", [hand], [*(room.id for room in state.game.rooms), *CORRIDOR_STACKS])
    return state.replace(market=tuple(market), hand=hand)


def _with_stacks(state: CastlesState, given: Any, cards: Any, chance: Chance) -> CastlesState:
    """By default, the stacks and the deck have given up the rooms that are on the table."""
    game, given = state.game, {} if given is None else given
    if not isinstance(given, Mapping):
        raise RuleError(f"stacks must be a dictionary such as {{300: 0}}, not {brief(given)}.")
    check_known("stack", given, (*SIZES, *CORRIDOR_STACKS))
    out = [tile.kind for castle in state.castles for tile in castle.tiles]
    out += [state.room(room) for room in (*(o.room for o in state.market), state.hand) if room]

    def height(stack: int | str) -> int:
        return max(0, pieces.stack_height(game, stack) - [*map(shape_of, out)].count(stack))

    stacks, boxed, by_size = [], [], game._components.table.by_size
    for size in SIZES:
        rest = [r for r in chance.shuffled(by_size[size]) if state.room(r) not in out]
        wanted = given.get(size, min(height(size), len(rest)))
        if isinstance(wanted, Iterable):
            stacks.append(tuple(_items(f"The {size} stack", wanted)))
            check_known(f"room of size {size}", stacks[-1], by_size[size])
        else:
            stacks.append(tuple(rest[: check_number(f"The {size} stack", wanted, 0, len(rest))]))
        boxed.append(tuple(sorted(room for room in rest if room not in stacks[-1])))
    hallways, stairs = (
        check_number(f"The {s} stack", given.get(s, height(s))) for s in CORRIDOR_STACKS
    )

    deck = list(chance.shuffled(SIZES * game.cards_per_size))
    for room in out:
        if room.in_market and room.size in deck:
            deck.remove(room.size)
    usual = max(0, game.room_cards[game.players - 1] - sum(room.in_market for room in out))
    left = usual if cards is None else check_number("cards", cards, 0, len(deck))
    return state.replace(
        stacks=tuple(stacks),
        boxed=tuple(boxed),
        hallways=hallways,
        stairs=stairs,
        cards=tuple(deck[:left]),
        cards_aside=tuple(deck[left:]),
    )


def _check_whole(state: CastlesState, stacks: object, downstairs: dict[int, Any]) -> None:
    """Refuse a finished table that lacks something that a real game would have scored."""
    game, gaps = state.game, []
    for seat, hand in enumerate(state.bonus):
        # A utility reward must be taken, for as long as there is a card to take.
        drawn = _utility_rewards(state, seat) if game.utility_cards and state.bonus_deck else 0
        if len(hand) < (least := game.bonus_cards_kept + drawn):
            gaps.append(f"bonus (seat {seat} has at least {counted(least, 'card')})")
            break
    if len(state.favours) < (favours := game._components.favours_out()):
        gaps.append(f"favours (the game has {favours})")
    advice = " To play with no goals, use Castles(favours=0, bonus_cards_kept=0, utility_cards=0)."
    advice = advice if gaps else ""
    has_rooms = any(tile.kind.in_market for c in state.castles for tile in c.tiles)
    if has_rooms and stacks is None:
        gaps.append("stacks (give {} if none is empty)")
    for seat in range(game.players):
        if _downstairs_due(state, seat) and seat not in downstairs:
            gaps.append(f"downstairs (seat {seat} has earned a reward: give '' if it is no points)")
    require(not gaps, f"The final scores need what is missing: {'; '.join(gaps)}.{advice}")


def _with_turn(state: CastlesState, player: Any, builder: Any) -> CastlesState:
    """The phase follows from the market and the tile in hand."""
    last = state.game.players - 1
    player = None if player is None else check_number("player", player, 0, last)
    unpriced = [offer for offer in state.market if offer.price is None]
    pricing = unpriced and state.game.builder_sets_prices[last] and not state.hand
    if builder is None:
        builder = player if pricing and player is not None else 0
    state = state.replace(builder=check_number("builder", builder, 0, last))
    if pricing:
        return state.replace(phase="price", player=state.builder if player is None else player)
    state = state._open_market()
    phase = "place" if state.hand else "buy"
    return state.replace(phase=phase, player=state.player if player is None else player)


# What the play before a set-up position has given, and whether it could have.


def _earned(state: CastlesState, seat: int, rewards: Any, extra: Any) -> tuple[Any, ...]:
    """A downstairs reward is "activity", a room that was scored again, or (room, points)."""
    castle, due = state.castles[seat], _downstairs_due(state, seat)
    given = _items("A seat's rewards", rewards)
    if len(given) > due:
        raise RuleError(
            f"Seat {seat}'s completed downstairs rooms earn {counted(due, 'reward')}, not "
            f"{len(given)}. It takes {state.game.downstairs_per_reward} rooms to earn one."
        )
    free = {castle.tiles[index].room: index for index in _completed_downstairs(castle)}
    earned, again = [], [i for i in given if not (isinstance(i, str) and i == "activity")]
    for item in again:
        room, points = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
        if not isinstance(room, str) or room not in free:
            raise RuleError(
                f"Seat {seat}'s downstairs reward is 'activity', or a completed downstairs room "
                f"to score again, each once ({', '.join(free)}), not {brief(item)}. "
                "Leave out the rewards that give no points."
            )
        tile = free.pop(room)
        points = _worth_when_completed(castle, tile) if points is None else points
        points = read_argument(_SIGNED, points, f"The points of {room}")
        earned.append((Claim("living", tile), points))
    # Any of the other rooms may have earned an activity reward.
    tiles = [*free.values()][::-1][: len(given) - len(again)]
    earned += [(Claim("activity", tile), state.game.activity_points) for tile in tiles]
    extra = read_argument(_SIGNED, extra, "extra")
    return (*earned, (EXTRA, extra)) if extra else tuple(earned)


def _worth_when_completed(castle: Castle, tile: int) -> int:
    """It counts only the rooms that were there then."""
    step = completion_steps(castle).get(tile, tile)
    return worth_of(tile, [a for a in castle._awards if max(a.scorer, a.counted) <= step])


def earned_again(state: CastlesState, old: CastlesState) -> CastlesState:
    """The same table as `old` under other rules, with its downstairs rewards following those."""

    def worth(table: CastlesState, seat: int, claim: Claim) -> int:
        if not (reward := table.game._components.choices.get(claim.type)):
            return 0
        castle = table.castles[seat]
        again = _worth_when_completed(castle, claim.tile) if reward.again else 0
        return reward._points(castle, claim.tile) + again

    earned = [
        tuple((c, points + worth(state, seat, c) - worth(old, seat, c)) for c, points in claims)
        for seat, claims in enumerate(state.earned)
    ]
    return state.replace(earned=tuple(earned))


def _check_finished(state: CastlesState) -> None:
    """Refuse a table with more than a game of these rules can have put on it."""
    game, seats = state.game, range(state.game.players)
    if len(state.favours) > (favours := game._components.favours_out()):
        raise RuleError(f"The game has {counted(favours, 'favour')}, not {len(state.favours)}.")
    out = [shape_of(tile.kind) for seat in seats for tile in state.castles[seat].tiles]
    out += [shape_of(state.room(offer.room)) for offer in state.market]
    for size in SIZES:
        if out.count(size) + len(state.stack(size)) > (height := pieces.stack_height(game, size)):
            raise RuleError(
                f"The game has {counted(height, 'room')} of size {size}, but {out.count(size)} "
                f"are on the table and {len(state.stack(size))} in the stack."
            )
    for seat in seats:
        as_points = sum(reward != EXTRA for reward, _ in state.earned[seat])
        rewards = _utility_rewards(state, seat) + _downstairs_due(state, seat) - as_points
        if (held := len(state.bonus[seat])) > game.bonus_cards_kept + rewards:
            raise RuleError(
                f"Seat {seat} has {counted(held, 'bonus card')}, but starts with "
                f"{game.bonus_cards_kept}, and its rewards can give only {rewards} more."
            )


def _completed_downstairs(castle: Castle) -> list[int]:
    pairs = enumerate(zip(castle.tiles, castle._doors_left, strict=True))
    return [index for index, (tile, left) in pairs if tile.kind.type == "downstairs" and not left]


def _utility_rewards(state: CastlesState, seat: int) -> int:
    rewards, completed = state.game._components.rewards, state.castles[seat].completed
    return sum(reward.then == "utility" for tile in completed for reward in rewards[tile.kind.type])


def _downstairs_due(state: CastlesState, seat: int) -> int:
    return len(_completed_downstairs(state.castles[seat])) // state.game.downstairs_per_reward


# A position as plain JSON data, and back.

VERSION = 1

_SIGNED = whole(-MAX_MARKS, MAX_MARKS)
_pile = partial(list_of, max_length=MAX_TILES)


def _one_of(*valid: object) -> schema.Reader[Any]:
    wanted = f"one of {', '.join(map(repr, valid))}"
    return schema.checked(schema.anything, lambda v: type(v) in (str, int) and v in valid, wanted)


def _readers(game: Castles) -> dict[str, schema.Reader[Any]]:
    """Each field of a state but its game, and how to read it."""
    seat, each_seat = whole(0, game.players - 1), partial(list_of, length=game.players, each="seat")
    reward = row(Claim, _one_of("food", *pieces.REWARD_PHASES), COUNT)
    taken = row(Claim, _one_of(EXTRA.type, "living", "activity"), COUNT)
    face_down = _pile(row(FaceDown, text, optional(seat)))
    cards = list_of(_one_of(*SIZES), max_length=pieces.MAX_CARDS * len(SIZES))
    return {
        "phase": _one_of(*pieces.PHASES),
        "player": optional(seat),
        "round": whole(0, game.max_rounds),
        "builder": seat,
        "castles": each_seat(PLACEMENTS),
        "money": each_seat(COUNT),
        "market": _pile(row(Offer, text, optional(COUNT), COUNT)),
        "earned": each_seat(_pile(row(lambda *pair: pair, taken, _SIGNED))),
        "hand": optional(text),
        "reward": optional(reward),
        "pending": _pile(reward),
        "looking": optional(_one_of(*SIZES, *CORRIDOR_STACKS * game.sleeping_lays_corridors)),
        "lays_left": whole(0, game.sleeping_rooms),
        "corridors_taken": whole(0, game.corridors_per_turn),
        "bonus": each_seat(_pile(text)),
        **dict.fromkeys(("turn", "hallways", "stairs", "luck"), COUNT),
        **dict.fromkeys(("food_turn", "downstairs_used"), boolean),
        **dict.fromkeys(("favours", "drawn"), _pile(text)),
        **dict.fromkeys(("bonus_deck", "laid"), face_down),
        **dict.fromkeys(("cards", "cards_aside"), cards),
        **dict.fromkeys(("stacks", "boxed"), list_of(_pile(text), length=len(SIZES))),
    }


def position_data(state: CastlesState) -> dict[str, Any]:
    return {"version": VERSION} | {n: _lists(getattr(state, n)) for n in _readers(state.game)}


def _lists(value: Any) -> Any:
    if isinstance(value, Castle):
        return list(map(list, value._built))
    return [_lists(item) for item in value] if isinstance(value, tuple) else value


def read_position(game: Castles, data: Any) -> CastlesState:
    """Undo `position_data`, checking everything."""
    schema.check_version(data, VERSION, "position")
    reader = schema.fields({"version": COUNT} | _readers(game), defaults={"downstairs_used": False})
    values = schema.read(reader, data, "position")
    del values["version"]
    with reading_position():
        # Building a huge castle is slow, so its tiles are counted first.
        tiles_in_box = len(game.rooms) + 2 * MAX_CORRIDORS
        check_number("The number of tiles built", sum(map(len, values["castles"])), 0, tiles_in_box)
        foyers = map(game._components.foyer, range(MAX_PLAYERS))
        values["castles"] = tuple(map(build, foyers, values["castles"]))
        return _checked(game.start(0).replace(**values))


# Whether a position that was set up or loaded holds together.

_REWARD_OF_PHASE = {phase: kind for kind, phase in pieces.REWARD_PHASES.items()}
_REWARD_OF_PHASE["lay"] = "sleeping"


def _checked(state: CastlesState) -> CastlesState:
    """The state, or a RuleError that names its first fault."""
    _check_rooms(state)
    _check_cards(state)
    _check_market(state)
    _check_turn(state)
    if not state.is_over and not state.legal_moves():
        raise RuleError(
            f"Seat {state.player} must {pieces.PHASES[state.phase]}, but has no legal move."
        )
    return state


def _check_rooms(state: CastlesState) -> None:
    table, corridors = state.game._components.table, state.game._components.corridors
    built = [tile.kind for castle in state.castles for tile in castle.tiles]
    unbuilt = [offer.room for offer in state.market] + [room.id for room in state.laid]
    unbuilt += [state.hand] if state.hand is not None and state.hand not in CORRIDOR_STACKS else []
    for piles in (state.stacks, state.boxed):
        for size, pile in zip(SIZES, piles, strict=True):
            check_known(f"room of size {size}", pile, table.by_size[size])
            unbuilt += pile
    check_known("market room", unbuilt, dict.fromkeys(room.id for room in table.rooms) | corridors)
    check_once("room", unbuilt + [room.id for room in built if room.in_market])
    for stack in CORRIDOR_STACKS:
        limit = pieces.stack_height(state.game, stack)
        used = sum(shape_of(room) == stack for room in built) + (state.hand == stack)
        left = state.stack_counts[stack]
        total = used + left + sum(state.room(room).id == stack for room in unbuilt)
        require(
            total <= limit, f"The game has {limit} {stack} tiles, but the position has {total}."
        )
        for place in range(1, left + 1):
            room = pieces.corridor_id(stack, place)
            require(room not in unbuilt, f"{room} is still in its stack, which has {left} tiles.")


def _check_cards(state: CastlesState) -> None:
    box = state.game._components
    check_known("favour", state.favours, box.favours)
    check_once("favour", state.favours)
    both = {"completed", "incomplete"} <= set(state.favours)
    require(not both, "The favours 'completed' and 'incomplete' never lie out together.")
    cards = [*(c for hand in state.bonus for c in hand), *state.drawn]
    cards += [card.id for card in state.bonus_deck]
    check_known("bonus card", cards, box.bonus_cards)
    check_once("bonus card", cards)
    wanted = len(box.bonus_cards)
    require(len(cards) == wanted, f"There are {wanted} bonus cards, not {len(cards)}.")
    most = state.game.cards_per_size
    for size, count in Counter(state.cards + state.cards_aside).items():
        require(count <= most, f"There are only {most} room cards of size {size}, not {count}.")


def _check_market(state: CastlesState) -> None:
    slots, rooms = state.game._components.prices, len(state.market)
    require(rooms <= len(slots), f"The market holds at most {len(slots)} rooms, not {rooms}.")
    prices = [offer.price for offer in state.market if offer.price is not None]
    for price in prices:
        allowed = state._prices_in_use() if state.phase == "price" else slots
        require(price in allowed, f"{price} is not a price in use: {', '.join(map(str, allowed))}.")
    check_once("price", prices)
    if state.phase == "price":
        require(state.player == state.builder, "Only the master builder sets prices.")
    elif state.phase == "discard":
        require(not prices, "No room has a price until the bonus cards are chosen.")
    else:
        require(len(prices) == rooms, "Each room in the market needs a price.")


def _check_turn(state: CastlesState) -> None:
    phase, kept = state.phase, state.game.bonus_cards_kept
    fits = {
        "player": state.is_over == (phase == "over"),
        "round": (state.round == 0) == (phase == "discard"),
        "hand": (state.hand is not None) == (phase == "place"),
        "looking": (state.looking is not None) == (phase == "lay"),
        "lays_left": state.lays_left or phase != "lay",
        "drawn": bool(state.drawn) == (phase == "keep"),
        "reward": (state.reward and state.reward.type) == _REWARD_OF_PHASE.get(phase),
        "bonus": phase != "discard" or all(len(hand) > kept for hand in state.bonus[state._seat :]),
    }
    for name, is_right in fits.items():
        require(
            is_right, f"In the phase {phase!r}, {name} cannot be {brief(getattr(state, name))}."
        )
    rewards = [(state._seat, r) for r in (*state.pending, state.reward) if r]
    for seat, earned in enumerate(state.earned):
        check_once("reward for tile", [reward.tile for reward, _ in earned])
        rewards += [(seat, reward) for reward, _ in earned]
    for seat, reward in rewards:
        last = 0 if reward.type == EXTRA.type else len(state.castles[seat].tiles) - 1
        check_number("A reward's tile", reward.tile, 0, last)
