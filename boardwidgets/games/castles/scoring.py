"""The scorer. A seat's ledger has its castle's lines, what the game adds, and the final scoring."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from boardwidgets.core import Line, counted

from .building import Castle, per_castle
from .goals import PLACES, BonusCard, Counted, Goal, amount_words
from .pieces import EXTRA
from .rooms import shape_of

if TYPE_CHECKING:
    from .rules import CastlesState


START = "starting score"
DOWNSTAIRS = "downstairs rewards"
EXTRA_POINTS = "extra points"
FAVOUR_POINTS = "favours"
BONUS = "bonus cards"
EMPTY_STACKS = "empty stacks"
MONEY = "money"
#: The sources of the lines that a game adds to those of a castle.
GAME_SOURCES = (START, DOWNSTAIRS, EXTRA_POINTS, FAVOUR_POINTS, BONUS, EMPTY_STACKS, MONEY)


class Standing(NamedTuple):
    """A favour as it stands: what each seat has, and would score if the game ended now."""

    id: str
    text: str
    counts: tuple[float, ...]
    points: tuple[int, ...]


class HeldCard(NamedTuple):
    """A seat's bonus card, with the line that it would score if the game ended now."""

    id: str
    text: str
    line: Line


def tie_measures(state: CastlesState) -> dict[str, tuple[int, ...]]:
    """What each seat has for each tie-break."""
    return {"area": tuple(c.area for c in state.castles), "money": state.money}


def score(state: CastlesState, seat: int) -> int:
    final = sum(int(line.points) for line in state._final_lines[seat]) if state.is_over else 0
    return track_score(state, seat) + final


def track_score(state: CastlesState, seat: int) -> int:
    """The seat's place on the score track, before the final scoring."""
    earned = sum([points for _, points in state.earned[seat]])
    return state.game.starting_scores[seat] + state.castles[seat].score + earned


def track_lines(state: CastlesState, seat: int) -> list[Line]:
    castle, start = state.castles[seat], state.game.starting_scores[seat]
    lines = [Line(START, "Starting score", start, (castle.tiles[0].id,))] if start else []
    lines += castle.ledger
    for reward, points in state.earned[seat]:
        tile = castle.tiles[reward.tile]
        how = "scored again" if reward.type == "living" else "the activity reward"
        source, label = DOWNSTAIRS, f"{tile.kind.name}: completed, {how}"
        if reward == EXTRA:
            source, label = EXTRA_POINTS, "Extra points"
        lines.append(Line(source, label, points, (tile.id,)))
    return lines


def tally(state: CastlesState, seat: int, goal: Goal) -> Counted:
    """What a seat has of the thing that a goal counts."""
    castle, money = state.castles[seat], state.money[seat] if goal._uses_money else 0
    # Bots ask this very often, and a function is a quicker key than its goal.
    if (has := castle._answers.get(key := (goal.count, money))) is None:
        has = castle._answers[key] = goal._counted(castle, money)
    return cast(Counted, has)


def favour_standings(state: CastlesState) -> tuple[Standing, ...]:
    standings, game = [], state.game
    for favour in map(game._components.favours.__getitem__, state.favours):
        counts = tuple([tally(state, seat, favour).amount for seat in range(game.players)])
        standings.append(Standing(favour.id, favour.name, counts, favour._shares(counts, game)))
    return tuple(standings)


def held_cards(state: CastlesState, seat: int) -> tuple[HeldCard, ...]:
    castle, money = state.castles[seat], state.money[seat]
    cards = map(state.game._components.bonus_cards.__getitem__, state.bonus[seat])
    return tuple([_held_card(castle, card, money if card._uses_money else 0) for card in cards])


@per_castle
def _held_card(castle: Castle, card: BonusCard, money: int) -> HeldCard:
    has = card._counted(castle, money)
    pieces = (f"bonus-{card.id}", *has.pieces)
    line = Line(BONUS, card._sum(has.amount), card._score(has.amount), pieces)
    return HeldCard(card.id, card._rule, line)


def final_lines(state: CastlesState, seat: int) -> list[Line]:
    """The final scoring, as if it came now. A goal's first piece is the favour or the card."""
    game, castle, money, lines = state.game, state.castles[seat], state.money[seat], []
    for favour in state.favour_standings:
        if favour.points[seat]:
            has = tally(state, seat, game._components.favours[favour.id])
            place = PLACES[sum(other > has.amount for other in favour.counts)]
            shared = "joint " * (favour.counts.count(has.amount) > 1)
            label = f"{favour.text}: {shared}{place} place, with {amount_words(has.amount)}"
            pieces = (f"favour-{favour.id}", *has.pieces)
            lines.append(Line(FAVOUR_POINTS, label, favour.points[seat], pieces))
    lines += [card.line for card in held_cards(state, seat)]
    for stack, left in state.stack_counts.items():
        pieces = () if left else tuple(t.id for t in castle.tiles if shape_of(t.kind) == stack)
        if points := game.empty_stack_points * len(pieces):
            label = f"{counted(len(pieces), 'tile')} from the empty {stack} stack"
            lines.append(Line(EMPTY_STACKS, label, points, pieces))
    if points := money // game.marks_per_point:
        lines.append(Line(MONEY, f"{money:,} marks", points, (f"seat{seat}-money",)))
    return lines
