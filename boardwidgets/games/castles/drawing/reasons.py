"""The cards that work a sum. Every number on them comes from the scorer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import Line, counted, listed, signed
from boardwidgets.scene.panels import RESULT, Reason, Term, score_id

from .. import scoring, words
from ..building import Castle, per_castle, worth_of
from ..effects import ADJACENT, CONNECTED, ROOM, Reward, rewards_of
from ..goals import amount_words
from ..pieces import Components
from ..placing import CastleRules, is_dead_end
from ..rooms import Room, Tile
from ..words import effect_words, favour_rule, reward_words, term_words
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
    added = tuple([line for line in state.ledger(seat) if line.source in scoring.GAME_SOURCES])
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
    if reward := _reward(_rewards(room, setting), setting):
        notes.append(f"Reward when all its doors are connected: {reward}")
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
            again = free and any(reward.again for reward in castle._rewards[tile.kind.type])
            worth = worth_of(index, castle._awards) if again else 0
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
        whom = "its neighbours" if line.source in (CONNECTED, ADJACENT) else "other rooms"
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
    notes, rewards = [], _rewards(room, setting)
    if room.effect == "connected" and free:
        doors = "Its open door" if free == 1 else f"Each of its {free} open doors"
        can = f"{'earn' if room.value > 0 else 'cost'} {signed(room.value)}"
        notes.append(f"{doors} can {can}, with a new {listed(room.targets, 'or')} room.")
    elif room.effect not in ("", "connected"):
        notes.append(f"It scores {effect_words(room)}.")
    if blocked:
        doors = "One door is" if blocked == 1 else f"{blocked} doors are"
        return [*notes, f"{doors} blocked, so it can no longer be completed."]
    if not free:  # Points are in the sum.
        rewards = [each for each in rewards if each.then or each.marks is not None]
    reward = _reward(rewards, setting, f" ({signed(worth)} so far)" if worth else "")
    note = f"Connect {counted(free, 'more door')} to complete it." if free else "It is completed."
    return [*notes, f"{note} Reward: {reward}" if reward else note]


def _rewards(room: Room, setting: _Setting) -> list[Reward]:
    if isinstance(setting, Components):
        return setting.rewards[room.type]
    return rewards_of(setting.expansion, setting.activity_points)[room.type]


def _reward(rewards: list[Reward], setting: _Setting, so_far: str = "") -> str:
    """What they give, with their authors' texts; or "" for nothing."""
    gives = reward_words(rewards, setting.rules if isinstance(setting, Components) else None)
    gives = gives.replace("room again", f"room again{so_far}", 1)
    return gives and " ".join([f"{gives}.", *[each.text for each in rewards if each.text]])


# The cards for all that is counted at the end, and for the result.

_PROVISIONAL = "It is counted at the end. These are the points if the game ended now."


def score_reasons(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    """Cards for the scores, the favours, the bonus cards that the viewer may see, and the end."""
    box, seats, is_over = state.game._components, range(state.game.players), state.is_over
    reasons = [*(_ending(state) if is_over else _still_to_count(box, bool(state.favours)))]
    for standing in state.favour_standings:
        favour = box.favours[standing.id]
        if favour._uses_money and not all(state._shows_money(seat, viewer) for seat in seats):
            rules = ("Money is a secret until the end.", favour_rule(state.game, favour))
            reasons.append(Reason(f"favour-{favour.id}", favour.name, notes=rules))
        else:
            pieces = sum([scoring.tally(state, seat, favour).pieces for seat in seats], ())
            reasons.append(_favour(standing, pieces, box, is_over))
    for seat in seats if viewer is None or is_over else (viewer,):
        for card, _, line in state.bonus_cards(seat):
            notes = _goal_notes(box.bonus_cards[card].text, is_over)
            terms, (piece, *tiles) = (Term(line.label, line.points),), line.pieces
            reasons.append(_kept(piece, "Bonus card", line.points, terms, notes, tuple(tiles)))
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
def _favour(
    standing: scoring.Standing, pieces: tuple[str, ...], game: Components, is_over: bool
) -> Reason:
    terms = tuple(
        Term(f"Seat {seat} has {amount_words(count)}", points, seat=seat)
        for seat, (count, points) in enumerate(zip(standing.counts, standing.points, strict=True))
    )
    favour = game.favours[standing.id]
    notes = (*_goal_notes(favour.text, is_over), favour_rule(game.rules, favour))
    return Reason(f"favour-{favour.id}", favour.name, None, terms, notes, pieces)


def _goal_notes(text: str, is_over: bool) -> tuple[str, ...]:
    return (text,) * bool(text) + (_PROVISIONAL,) * (not is_over)
