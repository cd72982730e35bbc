"""The cards that work a sum. Every number on them comes from the scorer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import Line, counted, listed, signed
from boardwidgets.scene.panels import RESULT, Reason, Term, score_id

from .. import scoring, words
from ..building import CASTLE_SOURCES, EACH, ROOM, Castle, per_castle, worth_of
from ..pieces import POINT_REWARDS, BonusCard, Components, Favour
from ..placing import CastleRules, is_dead_end
from ..rooms import Room, Tile
from ..scoring import counted_pieces
from ..words import effect_words, favour_rule, term_words
from .art import stack_id

if TYPE_CHECKING:
    from ..rules import CastlesState


# A game, or the rules of a castle alone. Either is a quick cache key.
_Setting = Components | CastleRules
# A board converts a card again unless it is the same object, and most outlast the next tile.
_kept = lru_cache(maxsize=2048)(Reason)
_ADDED_TERMS = {
    scoring.START: "starting score",
    scoring.EXTRA_POINTS: "extra points",
    scoring.DOWNSTAIRS: "completed, so a reward of choice",
}


def castle_reasons(state: CastlesState, seat: int) -> tuple[Reason, ...]:
    """A card for each tile of a seat's castle. Their totals add up to its place on the track."""
    added = tuple([line for line in state.ledger(seat) if line.source not in CASTLE_SOURCES])
    return _tile_reasons(state.castles[seat], state.game._components, added, state.is_over)


def bare_castle_reasons(castle: Castle) -> tuple[Reason, ...]:
    """A card for each tile of a castle outside a game."""
    return _tile_reasons(castle, castle._plan.rules, (), False)


@lru_cache(maxsize=1024)
def room_reason(room: Room, setting: _Setting, piece: str) -> Reason:
    """The card for a tile that is not built yet."""
    notes = [_kind(room)]
    if room.effect:
        notes.append(f"It scores {effect_words(room)}.")
    if reward := _reward(room, setting):
        notes.append(f"Reward when all its doors are connected: {reward}.")
    terms = (Term(term_words(ROOM, None), room.points),) if room.points else ()
    return Reason(piece, room.name, None, terms, tuple(notes))


@per_castle
def _tile_reasons(
    castle: Castle, setting: _Setting, added: tuple[Line, ...], is_over: bool
) -> tuple[Reason, ...]:
    """`added` has the lines that a game adds to the castle's own."""
    tiles, plan, reasons = castle.tiles, castle._plan, []
    scored: list[list[Term]] = [[] for _ in tiles]
    given: list[list[tuple[Tile, Line]]] = [[] for _ in tiles]
    for (source, by, of, points), line in zip(castle._awards, castle.ledger, strict=True):
        scored[by].append(
            Term(term_words(source, None if by == of else tiles[of].kind), points, line.id)
        )
        if by != of:
            given[of].append((tiles[by], line))
    dead_ends = [index for door, index in plan.unconnected.items() if is_dead_end(plan, door)]
    for index, tile in enumerate(tiles):
        terms, notes = scored[index], _gifts(given[index])
        for line in added:
            if tile.id in line.pieces and line.source in _ADDED_TERMS:
                terms.append(Term(_ADDED_TERMS[line.source], line.points, line.id))
            elif tile.id in line.pieces:
                notes.append(f"It counts at the end. {line.label} ({signed(line.points)}).")
        if not is_over:
            blocked = dead_ends.count(index)
            free = castle._doors_left[index] - blocked
            worth = worth_of(index, castle._awards) if free and tile.kind.type == "living" else 0
            notes += _prospects(tile.kind, setting, worth, free, blocked)
        total = sum([term.points for term in terms])
        concerns = tuple([name for scorer, line in given[index] for name in (scorer.id, line.id)])
        notes.append(_kind(tile.kind))
        reasons.append(_kept(tile.id, tile.kind.name, total, (*terms,), (*notes,), concerns))
    return tuple(reasons)


@lru_cache(maxsize=1024)
def _kind(room: Room) -> str:
    """Such as "Living room, size 150, 4 doors."."""
    noun = "room" if room.in_market else "tile"
    return f"{room.type.capitalize()} {noun}, size {room.size}, {counted(len(room.doors), 'door')}."


def _gifts(given: list[tuple[Tile, Line]]) -> list[str]:
    """What other rooms score for a room. Gains and losses are apart, so neither hides the other."""
    groups: dict[str, list[tuple[str, float]]] = {}
    for scorer, line in given:
        whom = "other rooms" if line.source == EACH else "its neighbours"
        start = f"It {'gives' if line.points > 0 else 'costs'} {whom}"
        groups.setdefault(start, []).append((scorer.kind.name, line.points))
    sentences = []
    for start, gifts in groups.items():
        rooms = ", ".join(f"{name} {signed(n)}" for name, n in gifts) if gifts[1:] else gifts[0][0]
        sentences.append(f"{start} {signed(sum(n for _, n in gifts))} ({rooms}).")
    return sentences


@lru_cache(maxsize=2048)
def _prospects(room: Room, setting: _Setting, worth: int, free: int, blocked: int) -> list[str]:
    """What a built room can still earn, with so many of its unconnected doors free and blocked."""
    notes, reward = [], _reward(room, setting)
    if room.effect == "connected" and free:
        doors = "Its open door" if free == 1 else f"Each of its {free} open doors"
        can = f"{'earn' if room.value > 0 else 'cost'} {signed(room.value)}"
        notes.append(f"{doors} can {can}, with a new {listed(room.targets, 'or')} room.")
    elif room.effect in ("adjacent", "each"):
        notes.append(f"It scores {effect_words(room)}.")
    if blocked:
        doors = "One door is" if blocked == 1 else f"{blocked} doors are"
        return [*notes, f"{doors} blocked, so it can no longer be completed."]
    if not free and room.type in POINT_REWARDS:
        reward = ""  # It is in the sum.
    elif worth:
        reward += f" ({signed(worth)} so far)"
    note = f"Connect {counted(free, 'more door')} to complete it." if free else "It is completed."
    return [*notes, f"{note} Reward: {reward}." if reward else note]


def _reward(room: Room, setting: _Setting) -> str:
    """Outside a game, only the rewards that are points are given."""
    if isinstance(setting, Components):
        text = words.reward_words(room.type, setting.rules)
    else:
        text = words.point_rewards(setting.activity_points).get(room.type, "")
    return text[:1].lower() + text[1:]


# The cards for all that is counted at the end, and for the result.

_PROVISIONAL = "It is counted at the end. These are the points if the game ended now."


def score_reasons(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    """Cards for the scores, the favours, the bonus cards that the viewer may see, and the end."""
    box, seats, is_over = state.game._components, range(state.game.players), state.is_over
    reasons = [*(_ending(state) if is_over else _still_to_count(box, bool(state.favours)))]
    for favour in state.favour_standings:
        if favour.id == "money" and not all(state._shows_money(seat, viewer) for seat in seats):
            notes = ("Money is a secret until the end.", favour_rule(state.game))
            reasons.append(Reason("favour-money", favour.text, notes=notes))
        else:
            pieces = sum([counted_pieces(castle, favour.id, box) for castle in state.castles], ())
            reasons.append(_favour(favour, pieces, box, is_over))
    for seat in seats if viewer is None or is_over else (viewer,):
        has = scoring.tally(state, seat)
        for card in state.bonus_cards(seat):
            pieces = counted_pieces(state.castles[seat], card.id, box)
            reasons.append(_bonus_card(card, has[card.id], pieces, is_over))
    return tuple(reasons)


def _ending(state: CastlesState) -> Iterator[Reason]:
    if tie := words.tie_words(state):
        yield Reason(RESULT, "", notes=tuple(tie))
    rule = f"Money scores {words.money_rule(state.game)}."
    for lines in state._final_lines:
        for line in lines:
            if line.source == scoring.MONEY:
                term = Term(line.label, line.points, line.id)
                yield Reason(line.pieces[0], "Money", line.points, (term,), (rule,))


@lru_cache(maxsize=512)
def stack_reason(stack: int | str, left: int, game: Components) -> Reason:
    """The card for a stack with so many tiles left."""
    title = f"Rooms of size {stack}" if isinstance(stack, int) else f"The {stack} stack"
    notes = [f"{counted(left, 'tile')} left." if left else "This stack is empty."]
    if game.rules.empty_stack_points:
        notes.append(f"At the end, a castle scores {words.stack_rule(game.rules)}.")
    return Reason(stack_id(stack), title, notes=tuple(notes))


@lru_cache(maxsize=16)
def _still_to_count(game: Components, has_favours: bool) -> tuple[Reason, ...]:
    rules = game.rules
    counts = {
        "favours": has_favours,
        "bonus cards": rules.bonus_cards_kept or rules.utility_cards,
        "empty stacks": rules.empty_stack_points,
        "money": True,
    }
    note = f"Still to be counted at the end: {listed([name for name in counts if counts[name]])}."
    return tuple(Reason(score_id(seat), "", notes=(note,)) for seat in range(rules.players))


@lru_cache(maxsize=512)
def _favour(favour: Favour, pieces: tuple[str, ...], game: Components, is_over: bool) -> Reason:
    terms = tuple(
        Term(f"Seat {seat} has {count:,}", points, seat=seat)
        for seat, (count, points) in enumerate(zip(favour.counts, favour.points, strict=True))
    )
    rule = favour_rule(game.rules)
    notes = (rule,) if is_over else (_PROVISIONAL, rule)
    return Reason(f"favour-{favour.id}", favour.text, None, terms, notes, pieces)


@lru_cache(maxsize=512)
def _bonus_card(card: BonusCard, count: int, pieces: tuple[str, ...], is_over: bool) -> Reason:
    term = Term(card.text_for(count), card.score(count))
    notes = () if is_over else (_PROVISIONAL,)
    return Reason(f"bonus-{card.id}", "Bonus card", term.points, (term,), notes, pieces)
