"""A seat's ledger in a game: its castle's lines, what the game adds, and the final scoring."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import Line

from ..model.goals import Favour, counted_pieces, favour_points, favour_text

if TYPE_CHECKING:
    from ..state import CastlesState

START = "starting score"
DOWNSTAIRS = "downstairs rewards"
FAVOURS = "favours"
BONUS = "bonus cards"
EMPTY_STACKS = "empty stacks"
MONEY = "money"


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
        lines.append(Line(DOWNSTAIRS, f"{tile.kind.name}: completed, {how}", points, (tile.id,)))
    return lines


def favour_standings(state: CastlesState) -> tuple[Favour, ...]:
    standings = []
    for favour in state.favours:
        counts = tuple(tally[favour] for tally in state._tallies)
        points = favour_points(counts, state.game)
        standings.append(Favour(favour, favour_text(favour), counts, points))
    return tuple(standings)


def final_lines(state: CastlesState, seat: int) -> list[Line]:
    """The final scoring, as if it came now. A goal's first piece is the favour or the card."""
    game, castle, money = state.game, state.castles[seat], state.money[seat]
    lines = []
    for favour in state.favour_standings:
        if favour.points[seat]:
            pieces = (f"favour-{favour.id}", *counted_pieces(favour.id, castle, game))
            label = f"{favour.text}: has {favour.counts[seat]:,}"
            lines.append(Line(FAVOURS, label, favour.points[seat], pieces))
    for card in state.bonus_cards(seat):
        count = state._tallies[seat][card.id]
        pieces = (f"bonus-{card.id}", *counted_pieces(card.id, castle, game))
        lines.append(Line(BONUS, f"{card.text}: has {count:,}", card.score(count), pieces))
    for stack, left in state.stack_counts.items():
        pieces = () if left else tuple(t.id for t in castle.tiles if t.kind._shape == stack)
        if points := game.empty_stack_points * len(pieces):
            lines.append(
                Line(EMPTY_STACKS, f"Empty {stack} stack: has {len(pieces)}", points, pieces)
            )
    if points := money // game.marks_per_point:
        lines.append(Line(MONEY, f"{money:,} marks", points, (f"seat{seat}-money",)))
    return lines
