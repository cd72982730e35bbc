"""The cards that work a sum. Every number on them comes from the scorer."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import Line, counted, listed, signed
from boardwidgets.scene.panels import RESULT, Reason, Term, score_id

from ..building import (
    COMPLETION,
    EACH,
    ROOM,
    Award,
    Castle,
    completion_award,
    per_castle,
    to_line,
    worth_of,
)
from ..pieces import BonusCard, Components, Favour, favour_text
from ..placing import CastleRules, is_dead_end
from ..rooms import Room, Tile
from ..scoring import (
    DOWNSTAIRS,
    EXTRA_POINTS,
    MONEY,
    START,
    counted_pieces,
    final_lines,
    tally,
    track_lines,
)
from ..words import (
    completion_prospect,
    effect_prospect,
    effect_words,
    favour_rule,
    gift_words,
    kind_words,
    money_rule,
    point_rewards,
    reward_words,
    stack_rule,
    term_words,
    tie_words,
)
from .art import stack_id

if TYPE_CHECKING:
    from ..rules import CastlesState


# The cards that work a room's sum. Every number on them comes from the scorer.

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


# The cards for all that is counted at the end, and for the result.

_PROVISIONAL = "It is counted at the end. These are the points if the game ended now."


def score_reasons(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    """Cards for the scores, the favours, the bonus cards that the viewer may see, and the end."""
    if state.is_over:
        return _worked_out(state, viewer)
    # Most moves change nothing that a goal counts.
    first, *others = state.castles
    counts_money = any("money" in goals for goals in (state.favours, *state.bonus))
    money = state.money if counts_money else ()
    key = ("goals", state.game._components, viewer, state.favours, state.bonus, money, *others)
    reasons: tuple[Reason, ...] | None = first._answers.get(key)
    if reasons is None:
        reasons = first._answers[key] = _worked_out(state, viewer)
    return reasons


def _worked_out(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    game, seats, is_over = state.game._components, range(state.game.players), state.is_over
    castles = state.castles
    reasons = list(_ending(state) if is_over else _still_to_count(game, bool(state.favours)))
    for favour in state.favour_standings:
        if favour.id == "money" and not all(state._shows_money(seat, viewer) for seat in seats):
            reasons.append(_secret_favour(favour.id, game))
        else:
            pieces = tuple([counted_pieces(castle, favour.id, game) for castle in castles])
            reasons.append(_favour(favour, pieces, game, is_over))
    for seat in seats if viewer is None or is_over else (viewer,):
        has = tally(state, seat)
        for card in state.bonus_cards(seat):
            pieces_of_card = counted_pieces(castles[seat], card.id, game)
            reasons.append(_bonus_card(card, has[card.id], pieces_of_card, is_over))
    return tuple(reasons)


@lru_cache(maxsize=512)
def stack_reason(stack: int | str, left: int, game: Components) -> Reason:
    """The card for a stack with so many tiles left."""
    title = f"Rooms of size {stack}" if isinstance(stack, int) else f"The {stack} stack"
    notes = [f"{counted(left, 'tile')} left." if left else "This stack is empty."]
    if game.rules.empty_stack_points:
        notes.append(f"At the end, a castle scores {stack_rule(game.rules)}.")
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


def _ending(state: CastlesState) -> list[Reason]:
    tie = tuple(tie_words(state))
    reasons = [Reason(RESULT, "", notes=tie)] if tie else []
    rule = f"Money scores {money_rule(state.game)}."
    for seat in range(state.game.players):
        for line in final_lines(state, seat):
            if line.source == MONEY:
                term = Term(line.label, line.points, line.id)
                reasons.append(Reason(line.pieces[0], "Money", line.points, (term,), (rule,)))
    return reasons


@lru_cache(maxsize=512)
def _favour(
    favour: Favour, pieces: tuple[tuple[str, ...], ...], game: Components, is_over: bool
) -> Reason:
    terms = tuple(
        Term(f"Seat {seat} has {count:,}", points, seat=seat)
        for seat, (count, points) in enumerate(zip(favour.counts, favour.points, strict=True))
    )
    rule = favour_rule(game.rules)
    notes = (rule,) if is_over else (_PROVISIONAL, rule)
    return Reason(f"favour-{favour.id}", favour.text, None, terms, notes, sum(pieces, ()))


@lru_cache(maxsize=16)
def _secret_favour(favour: str, game: Components) -> Reason:
    notes = ("Money is a secret until the end.", favour_rule(game.rules))
    return Reason(f"favour-{favour}", favour_text(favour), notes=notes)


@lru_cache(maxsize=512)
def _bonus_card(card: BonusCard, count: int, pieces: tuple[str, ...], is_over: bool) -> Reason:
    term = Term(f"{card.text}: has {count:,}", card.score(count))
    notes = () if is_over else (_PROVISIONAL,)
    return Reason(f"bonus-{card.id}", "Bonus card", term.points, (term,), notes, pieces)
