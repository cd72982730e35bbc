"""Setting a position up by hand. What is not given is dealt as in a game."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from boardwidgets.core import Chance, RuleError, brief, check_seed, counted, stream
from boardwidgets.core.schema import boolean, read_argument
from boardwidgets.games.common import BySeat, by_seat, check_known, check_number

from ..castle import Castle, build
from ..engine.dealing import fill_market, stack_height
from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.moves import read_placement
from ..model.pieces import CORRIDOR_STACKS, EXTRA, FaceDown, Offer
from ..sandbox import SandboxState
from ..tiles.rooms import MAX_TILES, SIZES, shape_of
from ..tiles.tile import Placement
from .checks import check
from .history import check_finished, downstairs_due, downstairs_rewards, signed_points

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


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
