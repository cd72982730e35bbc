"""The final scoring and the tie-breaks in words, with a game's own numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import counted, listed

from ..engine.scoring import tie_measures

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


TIE_BREAK_WORDS = {"area": "the larger castle", "money": "more money"}


def favour_rule(rules: Castles) -> str:
    places = rules.favour_points[: rules.players]
    points = listed([*map(str, places[:-1]), counted(places[-1], "point")])
    text = f"From first to last, the places score {points}."
    if rules.players == 1:
        text = f"It scores {points}."
    elif rules.favour_ties_share:
        text += " Tied players share their places' points, rounded down."
    else:
        text += " Tied players all score the higher place."
    minimum = f" You need at least {rules.favour_minimum:,} to score."
    return text + minimum if rules.favour_minimum else text


def stack_rule(rules: Castles) -> str:
    return f"{counted(rules.empty_stack_points, 'point')} for each tile whose stack is empty"


def money_rule(rules: Castles) -> str:
    return f"1 point for each full {counted(rules.marks_per_point, 'mark')}"


def tie_words(state: CastlesState) -> list[str]:
    """What broke a tie for the highest score, or failed to. Nothing if there was none."""
    scores = state.scores()
    tied = [seat for seat, score in enumerate(scores) if score == max(scores)]
    if len(tied) == 1:
        return []
    seats = listed([f"Seat {seat}" for seat in tied])
    sentences = [f"{seats} tie on {counted(max(scores), 'point')}."]
    measures = tie_measures(state)
    for name in dict.fromkeys(state.game.tie_breaks):
        has = measures[name]
        best = max(has[seat] for seat in tied)
        behind = [f"{has[seat]:,}" for seat in tied if has[seat] < best]
        tied = [seat for seat in tied if has[seat] == best]
        amount = f"area {best:,}" if name == "area" else counted(best, "mark")
        if not behind:
            sentences.append(f"Each has {amount}.")
            continue
        ahead = listed([f"Seat {seat}" for seat in tied])
        verb = "has" if len(tied) == 1 else "have"
        sentences.append(
            f"{ahead} {verb} {TIE_BREAK_WORDS[name]}: {amount}, against {listed(behind)}."
        )
        if len(tied) == 1:
            break
    return sentences
