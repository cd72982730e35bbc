"""Setting a position up by hand. What is not given is dealt as in a game."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Protocol, runtime_checkable

from boardwidgets.core import Chance, RuleError, brief, counted, stream
from boardwidgets.core.schema import boolean, read_argument

from ..building.layout import BareCastle, Layout, castle_of, layout_of
from ..engine.dealing import fill_market, stack_height
from ..engine.turns import open_market
from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.moves import read_placement
from ..model.pieces import CORRIDOR_STACKS, EXTRA, FaceDown, Offer
from ..model.position import P, layout_at
from ..model.rules import MAX_TILES, components
from ..tiles.rooms import SIZES, shape_of
from ..tiles.tile import Placement, Tile
from .checks import build, check, known, number
from .history import check_finished, downstairs_due, downstairs_rewards, signed_points


@runtime_checkable
class BareSandbox(Protocol):
    """What is read of a sandbox's state."""

    @property
    def castle(self) -> BareCastle: ...
    @property
    def cut_off(self) -> tuple[Tile, ...]: ...
    @property
    def chosen(self) -> str | None: ...


def set_up(start: P, seed: int, **given: Any) -> P:
    """The start of a game, changed as `Castles.position` describes."""
    chance = Chance(stream(seed, "position"))
    finished = read_argument(boolean, given["finished"], "finished")
    state = start.replace(round=number("round", given["round"], 1, start.game.max_rounds))
    if finished:
        _check_every_seat(start.game.players, given)
    state = _with_castles(state, given["castles"])
    state = _with_money(state, given["money"])
    state = _with_earnings(state, given["downstairs"], given["extra"])
    state = _with_goals(state, given["bonus"], given["favours"], chance, deal=not finished)
    state = _with_market(state, given["market"], given["hand"])
    state = _with_stacks(state, given["stacks"], given["cards"], chance)
    if finished:
        state = _finished(state, given["player"], given["builder"])
        _warn_of_gaps(state, given)
        return state
    if given["market"] is None:
        state = fill_market(state, [], chance)
    return check(_with_turn(state, given["player"], given["builder"]))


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
        return {number(f"A seat in {name}", s, 0, players - 1): item for s, item in given.items()}
    if isinstance(given, str) or len(items := _items(name, given)) > players:
        raise RuleError(f"{name} must be a list for up to {players} seats, not {brief(given)}.")
    return dict(enumerate(items))


def _with_castles(state: P, given: Any) -> P:
    castles = list(state.castles)
    listed = [given] if isinstance(given, BareCastle | BareSandbox) else given
    for seat, castle in _by_seat("castles", listed, len(castles)).items():
        if isinstance(castle, BareSandbox):
            steps: list[Any] = _whole_castle(castle, seat).built
        elif isinstance(castle, BareCastle):
            steps = layout_of(castle).built
        else:
            steps = [castle] if isinstance(castle, str) else _items("A castle", castle)
        layout = build(layout_at(state, seat), map(_placement, steps))
        castles[seat] = castle_of(type(castles[seat]), layout)
    return state.replace(castles=tuple(castles))


def _whole_castle(sandbox: BareSandbox, seat: int) -> Layout:
    if rooms := [tile.room for tile in sandbox.cut_off] + [*filter(None, [sandbox.chosen])]:
        raise RuleError(
            f"Seat {seat}'s sandbox has tiles that are cut off or in hand: {brief(rooms)}."
        )
    return layout_of(sandbox.castle)


def _placement(step: Any) -> Placement:
    if isinstance(step, tuple | list) and len(step) in (3, 4):
        return Placement(*step)
    if isinstance(step, str) and (read := read_placement(f"place {step.removeprefix('place ')}")):
        return read
    raise RuleError(f"A tile is written ('study', 3, 0, 1) or 'study 3,0 r1', not {brief(step)}.")


def _with_money(state: P, given: Any) -> P:
    players = state.game.players
    each = _by_seat("money", given if isinstance(given, Iterable) else [given] * players, players)
    money = [number("money", each.get(seat, state.money[seat])) for seat in range(players)]
    return state.replace(money=tuple(money))


def _with_earnings(state: P, downstairs: Any, extra: Any) -> P:
    players, earned = state.game.players, []
    rewards, points = _by_seat("downstairs", downstairs, players), _by_seat("extra", extra, players)
    for seat in range(players):
        own = downstairs_rewards(state, seat, _items("A seat's rewards", rewards.get(seat, ())))
        if more := signed_points("extra", points.get(seat, 0)):
            own.append((EXTRA, more))
        earned.append(tuple(own))
    return state.replace(earned=tuple(earned))


def _with_goals(state: P, bonus: Any, favours: Any, chance: Chance, deal: bool) -> P:
    """Without `deal`, there are no goals but those given."""
    game = state.game
    hands = {s: _items("A hand", h) for s, h in _by_seat("bonus", bonus, game.players).items()}
    held = [card for hand in hands.values() for card in hand]
    known("bonus card", held, BONUS_CARDS)
    deck = (card for card in chance.shuffled(BONUS_CARDS) if card not in held)
    dealt = [
        hands.get(seat, islice(deck, game.bonus_cards_kept * deal)) for seat in range(game.players)
    ]
    state = state.replace(bonus=tuple(tuple(sorted(hand)) for hand in dealt))
    usual = state.favours if deal else ()
    shown = usual if favours is None else tuple(_items("favours", favours))
    known("favour", shown, FAVOURS)
    return state.replace(bonus_deck=tuple(map(FaceDown, deck)), favours=shown)


def _with_market(state: P, given: Any, hand: Any) -> P:
    """`given` maps rooms to a price or to (price, marks), or lists rooms with no price yet."""
    rows: list[Any] = []
    if isinstance(given, Mapping):
        rows = [(r, *t) if isinstance(t, tuple | list) else (r, t) for r, t in given.items()]
    elif given is not None:
        rows = [item if isinstance(item, Offer) else (item,) for item in _items("market", given)]
    market, for_sale = [], [*(r.id for r in state.game.rooms), *components(state.game).corridors]
    for room, *terms in rows:
        known("market room", [room], for_sale)
        if len(terms) > 2:
            raise RuleError(f"{room} takes a price, or (price, marks), not {brief(terms)}.")
        _, price, marks = Offer(room, *terms)
        price = None if price is None else number(f"The price of {room}", price)
        market.append(Offer(room, price, number(f"The marks on {room}", marks)))
    if hand is not None:
        known("room", [hand], [*(room.id for room in state.game.rooms), *CORRIDOR_STACKS])
    return state.replace(market=tuple(market), hand=hand)


def _with_stacks(state: P, given: Any, cards: Any, chance: Chance) -> P:
    """By default, the stacks and the deck have given up the rooms that are on the table."""
    game, given = state.game, {} if given is None else given
    if not isinstance(given, Mapping):
        raise RuleError(f"stacks must be a dictionary such as {{300: 0}}, not {brief(given)}.")
    known("stack", given, (*SIZES, *CORRIDOR_STACKS))
    out = [tile.kind for castle in state.castles for tile in layout_of(castle).tiles]
    out += [state.room(room) for room in (*(o.room for o in state.market), state.hand) if room]

    def height(stack: int | str) -> int:
        return max(0, stack_height(game, stack) - sum(shape_of(room) == stack for room in out))

    stacks, boxed, by_size = [], [], components(game).table.by_size
    for size in SIZES:
        rest = [r for r in chance.shuffled(by_size[size]) if state.room(r) not in out]
        wanted = given.get(size, min(height(size), len(rest)))
        if isinstance(wanted, Iterable):
            stacks.append(tuple(_items(f"The {size} stack", wanted)))
            known(f"room of size {size}", stacks[-1], by_size[size])
        else:
            stacks.append(tuple(rest[: number(f"The {size} stack", wanted, 0, len(rest))]))
        boxed.append(tuple(sorted(room for room in rest if room not in stacks[-1])))
    hallways, stairs = (number(f"The {s} stack", given.get(s, height(s))) for s in CORRIDOR_STACKS)

    deck = list(chance.shuffled(SIZES * game.cards_per_size))
    for room in out:
        if room.in_market and room.size in deck:
            deck.remove(room.size)
    usual = max(0, game.room_cards[game.players - 1] - sum(room.in_market for room in out))
    left = usual if cards is None else number("cards", cards, 0, len(deck))
    return state.replace(
        stacks=tuple(stacks),
        boxed=tuple(boxed),
        hallways=hallways,
        stairs=stairs,
        cards=tuple(deck[:left]),
        cards_aside=tuple(deck[left:]),
    )


def _check_every_seat(players: int, given: dict[str, Any]) -> None:
    """A finished table has nothing dealt, so no seat may be left out of what decides its score."""
    for name in ("castles", "money", "bonus"):
        value = given[name]
        if isinstance(value, BareCastle | BareSandbox):
            value = [value]
        elif name == "money" and not isinstance(value, Iterable):
            continue
        elif isinstance(value, Iterator):
            value = given[name] = _items(name, value)
        seats = _by_seat(name, value, players)
        if len(seats) < players and (seats or name == "money"):
            lacking = next(seat for seat in range(players) if seat not in seats)
            raise RuleError(
                f"A finished game needs {name} for each of its {counted(players, 'seat')}, but "
                f"seat {lacking} is left out. For a seat with none, give "
                f"{0 if name == 'money' else []}."
            )


def _warn_of_gaps(state: P, given: dict[str, Any]) -> None:
    """Name all that a real game would have scored, and that this table lacks."""
    game, gaps = state.game, []
    if any(len(hand) < game.bonus_cards_kept for hand in state.bonus):
        gaps.append(f"bonus (each seat has at least {counted(game.bonus_cards_kept, 'card')})")
    if len(state.favours) < (favours := game.favours[game.players - 1]):
        gaps.append(f"favours (the game has {favours})")
    has_rooms = any(tile.kind.in_market for c in state.castles for tile in layout_of(c).tiles)
    if has_rooms and given["stacks"] is None:
        gaps.append("stacks (give {} if none is empty)")
    listed = _by_seat("downstairs", given["downstairs"], game.players)
    for seat in range(game.players):
        if downstairs_due(state, seat) and seat not in listed:
            gaps.append(f"downstairs (seat {seat} has earned a reward: give '' if it is no points)")
    if gaps:
        message = f"These scores count only what you gave, and some is missing: {'; '.join(gaps)}."
        warnings.warn(message, stacklevel=4)


def _finished(state: P, player: Any, builder: Any) -> P:
    if player is not None or state.hand is not None:
        raise RuleError("In a finished game nobody is to move, so leave out player and hand.")
    state = state.replace(cards=(), cards_aside=state.cards + state.cards_aside)
    state = check(open_market(_with_turn(state, None, builder)).replace(phase="over", player=None))
    check_finished(state)
    return state


def _with_turn(state: P, player: Any, builder: Any) -> P:
    """The phase follows from the market and the tile in hand."""
    last = state.game.players - 1
    player = None if player is None else number("player", player, 0, last)
    unpriced = [offer for offer in state.market if offer.price is None]
    pricing = unpriced and state.game.builder_sets_prices[last] and not state.hand
    if builder is None:
        builder = player if pricing and player is not None else 0
    state = state.replace(builder=number("builder", builder, 0, last))
    if pricing:
        return state.replace(phase="price", player=state.builder if player is None else player)
    state = open_market(state)
    phase = "place" if state.hand else "buy"
    return state.replace(phase=phase, player=state.player if player is None else player)
