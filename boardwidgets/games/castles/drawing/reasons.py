"""The cards that work a room's sum. Every number on them comes from the scorer."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import Line, signed
from boardwidgets.scene.guides import Reason, Term

from ..building.awards import COMPLETION, EACH, ROOM, Award, completion_award, to_line, worth_of
from ..building.dead_ends import is_dead_end
from ..building.plan import CastleRules
from ..castle import Castle, per_castle
from ..engine.scoring import DOWNSTAIRS, EXTRA_POINTS, START, final_lines, track_lines
from ..model.components import Components
from ..text.sums import completion_prospect, effect_prospect, gift_words, kind_words, term_words
from ..text.words import effect_words, point_rewards, reward_words
from ..tiles.rooms import Room
from ..tiles.tile import Tile

if TYPE_CHECKING:
    from ..rules import CastlesState


# A game, or the rules of a castle alone. Either is a quick cache key.
_Setting = Components | CastleRules


class _Scored(NamedTuple):
    """An award with its tiles. Tiles are equal whatever their ids, so the line's id is here too."""

    award: Award
    scorer: Tile
    counted: Tile
    line: str


class _Standing(NamedTuple):
    """All that a built room's card depends on."""

    piece: str
    room: Room
    #: What it scores, and what other rooms score for it.
    scored: tuple[_Scored, ...]
    given: tuple[_Scored, ...]
    #: The lines that the game adds to the castle's own, and that name it.
    added: tuple[Line, ...]
    open_doors: int
    dead_ends: int


def castle_reasons(state: CastlesState, seat: int) -> tuple[Reason, ...]:
    """A card for each tile of a seat's castle. Their totals add up to its place on the track."""
    castle, game = state.castles[seat], state.game._components
    if state.is_over:
        lines = [*_added_lines(state, seat), *final_lines(state, seat)]
        return _reasons(castle, game, lines, is_over=True)
    key = ("reasons", game, state.earned[seat])
    reasons: tuple[Reason, ...] | None = castle._answers.get(key)
    if reasons is None:
        reasons = castle._answers[key] = _reasons(castle, game, _added_lines(state, seat))
    return reasons


@per_castle
def bare_castle_reasons(castle: Castle) -> tuple[Reason, ...]:
    """A card for each tile of a castle outside a game."""
    return _reasons(castle, castle._plan.rules, [])


@lru_cache(maxsize=1024)
def room_reason(room: Room, setting: _Setting, piece: str) -> Reason:
    """The card for a tile that is not built yet."""
    notes = [kind_words(room)]
    if room.effect:
        notes.append(f"It scores {effect_words(room)}.")
    if reward := _reward(room, setting):
        notes.append(f"Reward when all its doors are connected: {reward}.")
    terms = (Term(term_words(ROOM, None), room.points),) if room.points else ()
    return Reason(piece, room.name, None, terms, tuple(notes))


def _added_lines(state: CastlesState, seat: int) -> list[Line]:
    return [
        line
        for line in track_lines(state, seat)
        if line.source in (START, DOWNSTAIRS, EXTRA_POINTS)
    ]


def _reasons(
    castle: Castle, setting: _Setting, added: list[Line], is_over: bool = False
) -> tuple[Reason, ...]:
    tiles, plan = castle.tiles, castle._plan
    scored: list[list[_Scored]] = [[] for _ in tiles]
    given: list[list[_Scored]] = [[] for _ in tiles]
    for award in castle._awards:
        entry = _Scored(award, tiles[award.scorer], tiles[award.counted], to_line(award, tiles).id)
        scored[award.scorer].append(entry)
        if award.counted != award.scorer:
            given[award.counted].append(entry)
    dead_ends = [index for door, index in plan.unconnected.items() if is_dead_end(plan, door)]
    standings = (
        _Standing(
            tile.id,
            tile.kind,
            tuple(scored[index]),
            tuple(given[index]),
            tuple([line for line in added if tile.id in line.pieces]),
            castle._doors_left[index] - dead_ends.count(index),
            dead_ends.count(index),
        )
        for index, tile in enumerate(tiles)
    )
    return tuple([_built(standing, setting, is_over) for standing in standings])


@lru_cache(maxsize=2048)
def _built(standing: _Standing, setting: _Setting, is_over: bool) -> Reason:
    terms = [
        Term(term_words(award.source, None if by is of else of.kind), award.points, line)
        for award, by, of, line in standing.scored
    ]
    notes = _gifts(standing.given)
    for line in standing.added:
        if line.source in (START, EXTRA_POINTS):
            terms.append(Term(line.source, line.points, line.id))
        elif line.source == DOWNSTAIRS:
            terms.append(Term("completed, so a reward of choice", line.points, line.id))
        else:
            notes.append(f"It counts at the end. {line.label} ({signed(line.points)}).")
    if not is_over:
        notes += _prospects(standing, setting)
    return Reason(
        standing.piece,
        standing.room.name,
        sum([term.points for term in terms]),
        tuple(terms),
        tuple(filter(None, [*notes, kind_words(standing.room)])),
        tuple([name for entry in standing.given for name in (entry.scorer.id, entry.line)]),
    )


def _gifts(given: tuple[_Scored, ...]) -> list[str]:
    """Gains and losses get a sentence each, so that neither hides the other."""
    groups: dict[tuple[str, bool], list[tuple[Room, int]]] = {}
    for award, scorer, _, _ in given:
        whom = "other rooms" if award.source == EACH else "its neighbours"
        groups.setdefault((whom, award.points > 0), []).append((scorer.kind, award.points))
    return [gift_words(whom, gifts) for (whom, _), gifts in groups.items()]


def _prospects(standing: _Standing, setting: _Setting) -> list[str]:
    room, awards = standing.room, [entry.award for entry in standing.scored]
    reward = _reward(room, setting)
    if any(award.source in COMPLETION for award in awards):
        reward = ""  # It is in the sum.
    elif room.type == "living" and awards and standing.open_doors:
        index = awards[0].scorer
        for again in completion_award(room, index, worth_of(index, awards), 0):
            reward += f" ({signed(again.points)} so far)"
    return [
        effect_prospect(room, standing.open_doors),
        completion_prospect(standing.open_doors, standing.dead_ends, reward),
    ]


def _reward(room: Room, setting: _Setting) -> str:
    """Outside a game, only the rewards that are points are given."""
    if isinstance(setting, Components):
        words = reward_words(room.type, setting.rules)
    else:
        words = point_rewards(setting.activity_points).get(room.type, "")
    return words[:1].lower() + words[1:]
