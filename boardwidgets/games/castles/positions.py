"""Positions that come from outside a game: set up by hand, or stored."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from boardwidgets.core import Chance, RuleError, brief, check_seed, counted, schema, stream
from boardwidgets.core.schema import boolean, list_of, optional, read_argument, row, text, whole
from boardwidgets.games.common import (
    BySeat,
    by_seat,
    check_known,
    check_number,
    check_once,
    reading_position,
    require,
)

from .building import COUNT, PLACEMENTS, Castle, build, completion_steps, worth_of
from .pieces import (
    BONUS_CARDS,
    CORRIDOR_STACKS,
    EXTRA,
    FAVOURS,
    MAX_CARDS,
    MAX_MARKS,
    MAX_PLAYERS,
    PHASES,
    POINT_REWARDS,
    REWARD_PHASES,
    FaceDown,
    Offer,
    Reward,
    corridor_id,
    fill_market,
    read_placement,
    stack_height,
)
from .rooms import MAX_CORRIDORS, MAX_TILES, SIZES, Placement, shape_of
from .sandbox import SandboxState

if TYPE_CHECKING:
    from .rules import Castles, CastlesState


# Setting a position up by hand. What is not given is dealt as in a game.


def set_up(
    game: Castles,
    *,
    castles: Castle | SandboxState | BySeat[Castle | SandboxState | Sequence[Any]] = (),
    market: Mapping[str, int | tuple[int, int] | None] | Sequence[Any] | None = None,
    money: int | BySeat[int] = (),
    bonus: BySeat[Sequence[str]] = (),
    favours: Sequence[str] | None = None,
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

    `finished=True` gives the final scoring of a table, and deals nothing. It needs `money`.
    `downstairs` has each seat's downstairs rewards that gave points: "activity", the id of a
    room that was scored again, or (id, points). `extra` has any other points, by seat. A castle
    may also be the state of a sandbox.
    """
    seed, finished = check_seed(seed), read_argument(boolean, finished, "finished")
    chance, players = Chance(stream(seed, "position")), game.players
    listed_castles = [castles] if isinstance(castles, Castle | SandboxState) else castles
    purses = money if isinstance(money, Iterable) else [money] * players
    given: dict[str, Any] = {"castles": listed_castles, "money": purses, "bonus": bonus}
    given |= {"downstairs": downstairs, "extra": extra}
    seats = {name: _by_seat(name, value, players) for name, value in given.items()}
    if finished:
        _check_every_seat(players, seats)
    state = game.start(seed).replace(round=check_number("round", round, 1, game.max_rounds))
    state = _with_castles(state, seats["castles"])
    state = _with_money(state, seats["money"])
    state = _with_earnings(state, seats["downstairs"], seats["extra"])
    state = _with_goals(state, seats["bonus"], favours, chance, deal=not finished)
    state = _with_market(state, market, hand)
    state = _with_stacks(state, stacks, cards, chance)
    if finished:
        state = _finished(state, player, builder)
        _warn_of_gaps(state, stacks, seats["downstairs"])
        return state
    if market is None:
        state = fill_market(state, [], chance)
    return check(_with_turn(state, player, builder))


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
    if isinstance(step, str) and (read := read_placement(f"place {step.removeprefix('place ')}")):
        return read
    raise RuleError(f"A tile is written ('study', 3, 0, 1) or 'study 3,0 r1', not {brief(step)}.")


def _with_money(state: CastlesState, given: dict[int, Any]) -> CastlesState:
    money = [
        check_number("money", given.get(seat, usual)) for seat, usual in enumerate(state.money)
    ]
    return state.replace(money=tuple(money))


def _with_earnings(
    state: CastlesState, rewards: dict[int, Any], points: dict[int, Any]
) -> CastlesState:
    earned = []
    for seat in range(state.game.players):
        own = downstairs_rewards(state, seat, _items("A seat's rewards", rewards.get(seat, ())))
        if more := signed_points("extra", points.get(seat, 0)):
            own.append((EXTRA, more))
        earned.append(tuple(own))
    return state.replace(earned=tuple(earned))


def _with_goals(
    state: CastlesState, bonus: dict[int, Any], favours: Any, chance: Chance, deal: bool
) -> CastlesState:
    """Without `deal`, there are no goals but those given."""
    game = state.game
    hands = {seat: _items("A hand", hand) for seat, hand in bonus.items()}
    held = [card for hand in hands.values() for card in hand]
    check_known("bonus card", held, BONUS_CARDS)
    deck = (card for card in chance.shuffled(BONUS_CARDS) if card not in held)
    dealt = [
        hands.get(seat, islice(deck, game.bonus_cards_kept * deal)) for seat in range(game.players)
    ]
    state = state.replace(bonus=tuple(tuple(sorted(hand)) for hand in dealt))
    usual = state.favours if deal else ()
    shown = usual if favours is None else tuple(_items("favours", favours))
    check_known("favour", shown, FAVOURS)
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
        return max(0, stack_height(game, stack) - sum(shape_of(room) == stack for room in out))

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


def _check_every_seat(players: int, given: dict[str, dict[int, Any]]) -> None:
    """A finished table has nothing dealt, so no seat may be left out of what decides its score."""
    for name in ("castles", "money", "bonus"):
        seats = given[name]
        if len(seats) < players and (seats or name == "money"):
            lacking = next(seat for seat in range(players) if seat not in seats)
            raise RuleError(
                f"A finished game needs {name} for each of its {counted(players, 'seat')}, but "
                f"seat {lacking} is left out. For a seat with none, give "
                f"{0 if name == 'money' else []}."
            )


def _warn_of_gaps(state: CastlesState, stacks: object, downstairs: dict[int, Any]) -> None:
    """Name all that a real game would have scored, and that this table lacks."""
    game, gaps = state.game, []
    if any(len(hand) < game.bonus_cards_kept for hand in state.bonus):
        gaps.append(f"bonus (each seat has at least {counted(game.bonus_cards_kept, 'card')})")
    if len(state.favours) < (favours := game.favours[game.players - 1]):
        gaps.append(f"favours (the game has {favours})")
    has_rooms = any(tile.kind.in_market for c in state.castles for tile in c.tiles)
    if has_rooms and stacks is None:
        gaps.append("stacks (give {} if none is empty)")
    for seat in range(game.players):
        if downstairs_due(state, seat) and seat not in downstairs:
            gaps.append(f"downstairs (seat {seat} has earned a reward: give '' if it is no points)")
    if gaps:
        message = f"These scores count only what you gave, and some is missing: {'; '.join(gaps)}."
        warnings.warn(message, stacklevel=3)


def _finished(state: CastlesState, player: Any, builder: Any) -> CastlesState:
    if player is not None or state.hand is not None:
        raise RuleError("In a finished game nobody is to move, so leave out player and hand.")
    state = state.replace(cards=(), cards_aside=state.cards + state.cards_aside)
    state = check(
        _with_turn(state, None, builder)._open_market().replace(phase="over", player=None)
    )
    check_finished(state)
    return state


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


def downstairs_rewards(
    state: CastlesState, seat: int, given: Sequence[Any]
) -> list[tuple[Reward, int]]:
    """Each is given as "activity", as a room that was scored again, or as (room, points)."""
    castle, due = state.castles[seat], downstairs_due(state, seat)
    if len(given) > due:
        raise RuleError(
            f"Seat {seat}'s completed downstairs rooms earn {counted(due, 'reward')}, not "
            f"{len(given)}. It takes {state.game.downstairs_per_reward} rooms to earn one."
        )
    free = {castle.tiles[index].room: index for index in _completed(castle, "downstairs")}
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
        earned.append((Reward("living", tile), signed_points(f"The points of {room}", points)))
    # Any of the other rooms may have earned an activity reward.
    tiles = [*free.values()][::-1][: len(given) - len(again)]
    return earned + [(Reward("activity", tile), state.game.activity_points) for tile in tiles]


def signed_points(name: str, points: Any) -> int:
    return check_number(name, points, -MAX_MARKS, MAX_MARKS)


def check_finished(state: CastlesState) -> None:
    """Refuse a table with more than a game of these rules can have put on it."""
    game, seats = state.game, range(state.game.players)
    if len(state.favours) > (favours := game.favours[game.players - 1]):
        raise RuleError(f"The game has {counted(favours, 'favour')}, not {len(state.favours)}.")
    out = [shape_of(tile.kind) for seat in seats for tile in state.castles[seat].tiles]
    out += [shape_of(state.room(offer.room)) for offer in state.market]
    for size in SIZES:
        if out.count(size) + len(state.stack(size)) > (height := stack_height(game, size)):
            raise RuleError(
                f"The game has {counted(height, 'room')} of size {size}, but {out.count(size)} "
                f"are on the table and {len(state.stack(size))} in the stack."
            )
    for seat in seats:
        as_points = sum(reward != EXTRA for reward, _ in state.earned[seat])
        rewards = len(_completed(state.castles[seat], "utility"))
        rewards += downstairs_due(state, seat) - as_points
        if (held := len(state.bonus[seat])) > game.bonus_cards_kept + rewards:
            raise RuleError(
                f"Seat {seat} has {counted(held, 'bonus card')}, but starts with "
                f"{game.bonus_cards_kept}, and its rewards can give only {rewards} more."
            )


def _completed(castle: Castle, kind: str) -> list[int]:
    pairs = enumerate(zip(castle.tiles, castle._doors_left, strict=True))
    return [index for index, (tile, left) in pairs if tile.kind.type == kind and not left]


def downstairs_due(state: CastlesState, seat: int) -> int:
    return len(_completed(state.castles[seat], "downstairs")) // state.game.downstairs_per_reward


def _worth_when_completed(castle: Castle, tile: int) -> int:
    step = completion_steps(castle).get(tile, tile)
    return worth_of(tile, [a for a in castle._awards if max(a.scorer, a.counted) <= step])


# A position as plain JSON data, and back.

VERSION = 1

_SIGNED = whole(-(10**9), 10**9)
_each_seat = partial(list_of, max_length=MAX_PLAYERS, each="seat")
_each_size = partial(list_of, length=len(SIZES))
_pile = partial(list_of, max_length=MAX_TILES)
_REWARD = row(Reward, text, COUNT)
_FACE_DOWN = _pile(row(FaceDown, text, optional(COUNT)))
_ROOM_CARDS = list_of(COUNT, max_length=MAX_CARDS * len(SIZES))

# Each field of a state but its game, and how to read it.
_FIELDS: dict[str, schema.Reader[Any]] = {
    "phase": text,
    "player": optional(COUNT),
    "turn": COUNT,
    "round": COUNT,
    "builder": COUNT,
    "castles": _each_seat(PLACEMENTS),
    "money": _each_seat(COUNT),
    "market": _pile(row(Offer, text, optional(COUNT), COUNT)),
    "hallways": COUNT,
    "stairs": COUNT,
    "favours": _pile(text),
    "earned": _each_seat(_pile(row(lambda *pair: pair, _REWARD, _SIGNED))),
    "hand": optional(text),
    "reward": optional(_REWARD),
    "pending": _pile(_REWARD),
    "looking": optional(lambda stack: stack if isinstance(stack, str) else COUNT(stack)),
    "lays_left": COUNT,
    "corridors_taken": COUNT,
    "food_turn": boolean,
    "downstairs_used": boolean,
    "bonus": _each_seat(_pile(text)),
    "drawn": _pile(text),
    "bonus_deck": _FACE_DOWN,
    "laid": _FACE_DOWN,
    "cards": _ROOM_CARDS,
    "cards_aside": _ROOM_CARDS,
    "stacks": _each_size(_pile(text)),
    "boxed": _each_size(_pile(text)),
    "luck": COUNT,
}
_POSITION = schema.fields({"version": COUNT} | _FIELDS, defaults={"downstairs_used": False})


def position_data(state: CastlesState) -> dict[str, Any]:
    return {"version": VERSION} | {name: _lists(getattr(state, name)) for name in _FIELDS}


def _lists(value: Any) -> Any:
    if isinstance(value, Castle):
        return list(map(list, value._built))
    return [_lists(item) for item in value] if isinstance(value, tuple) else value


def read_position(game: Castles, data: Any) -> CastlesState:
    """Undo `position_data`, checking everything."""
    schema.check_version(data, VERSION, "position")
    values = schema.read(_POSITION, data, "position")
    del values["version"]
    with reading_position():
        # Building a huge castle is slow, so its tiles are counted first.
        tiles_in_box = len(game.rooms) + 2 * MAX_CORRIDORS
        check_number("The number of tiles built", sum(map(len, values["castles"])), 0, tiles_in_box)
        foyers = map(game._components.foyer, range(MAX_PLAYERS))
        values["castles"] = tuple(map(build, foyers, values["castles"]))
        return check(game.start(0).replace(**values))


# Whether a position that was set up or loaded holds together.

_REWARD_OF_PHASE = {phase: kind for kind, phase in REWARD_PHASES.items()} | {"lay": "sleeping"}


def check(state: CastlesState) -> CastlesState:
    """The state, or a RuleError that names its first fault."""
    _check_numbers(state)
    _check_rooms(state)
    _check_cards(state)
    _check_market(state)
    _check_turn(state)
    if not state.is_over and not state.legal_moves():
        raise RuleError(f"Seat {state.player} must {PHASES[state.phase]}, but has no legal move.")
    return state


def _check_numbers(state: CastlesState) -> None:
    game = state.game
    check_known("phase", [state.phase], PHASES)
    for name in ("castles", "money", "earned", "bonus"):
        seats = len(getattr(state, name))
        require(seats == game.players, f"{name} has {seats} seats, not {game.players}.")
    require(state.is_over == (state.phase == "over"), "player is None only when the game is over.")
    check_number("player", state._seat, 0, game.players - 1)
    check_number("builder", state.builder, 0, game.players - 1)
    check_number(
        "round", state.round, *((0, 0) if state.phase == "discard" else (1, game.max_rounds))
    )
    check_number("lays_left", state.lays_left, int(state.phase == "lay"), game.sleeping_rooms)
    check_number("corridors_taken", state.corridors_taken, 0, game.corridors_per_turn)
    for card in (*state.laid, *state.bonus_deck):
        check_number("The seat that knows a card", card.seat or 0, 0, game.players - 1)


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
        limit = stack_height(state.game, stack)
        used = sum(shape_of(room) == stack for room in built) + (state.hand == stack)
        left = state.stack_counts[stack]
        total = used + left + sum(state.room(room).id == stack for room in unbuilt)
        require(
            total <= limit, f"The game has {limit} {stack} tiles, but the position has {total}."
        )
        for place in range(1, left + 1):
            room = corridor_id(stack, place)
            require(room not in unbuilt, f"{room} is still in its stack, which has {left} tiles.")


def _check_cards(state: CastlesState) -> None:
    check_known("favour", state.favours, FAVOURS)
    check_once("favour", state.favours)
    both = {"completed", "incomplete"} <= set(state.favours)
    require(not both, "The favours 'completed' and 'incomplete' never lie out together.")
    cards = [*(c for hand in state.bonus for c in hand), *state.drawn]
    cards += [card.id for card in state.bonus_deck]
    check_known("bonus card", cards, BONUS_CARDS)
    check_once("bonus card", cards)
    wanted = len(BONUS_CARDS)
    require(len(cards) == wanted, f"There are {wanted} bonus cards, not {len(cards)}.")
    check_known("size of room card", state.cards + state.cards_aside, SIZES)
    for size, count in Counter(state.cards + state.cards_aside).items():
        maximum = state.game.cards_per_size
        require(
            count <= maximum, f"There are only {maximum} room cards of size {size}, not {count}."
        )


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
    phase = state.phase
    for name, its_phase in (("hand", "place"), ("looking", "lay"), ("drawn", "keep")):
        held = getattr(state, name) not in (None, ())
        require(
            held == (phase == its_phase), f"{name} is set in phase {its_phase!r}, and no other."
        )
    stacks = (*SIZES, *CORRIDOR_STACKS) if state.game.sleeping_lays_corridors else SIZES
    check_known("stack", [] if state.looking is None else [state.looking], stacks)
    taking = state.reward.type if state.reward else None
    require(taking == _REWARD_OF_PHASE.get(phase), f"The reward does not fit the phase {phase!r}.")
    check_known("pending reward", [r.type for r in state.pending], ("food", *REWARD_PHASES))
    rewards = [(state._seat, r) for r in (*state.pending, state.reward) if r]
    for seat, earned in enumerate(state.earned):
        check_known("reward in points", [r.type for r, _ in earned if r != EXTRA], POINT_REWARDS)
        check_once("reward for tile", [reward.tile for reward, _ in earned])
        rewards += [(seat, reward) for reward, _ in earned]
    for seat, reward in rewards:
        check_number("A reward's tile", reward.tile, 0, len(state.castles[seat].tiles) - 1)
    if phase == "discard":
        short = any(len(h) <= state.game.bonus_cards_kept for h in state.bonus[state._seat :])
        require(not short, "A seat that is still to discard has too few bonus cards.")
