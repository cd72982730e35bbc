"""Why a house stands or falls, and what broke a tie. The scorer decides, and this only words it."""

from collections.abc import Iterable, Sequence

from boardwidgets.core import counted

from ..engine.scoring import Verdict, inspect, scores
from ..model.pieces import LETTERS
from ..model.position import Position


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`3`, `3 and 4`, `3, 4 and 5`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def rivals_of(verdict: Verdict, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The houses that this one is measured against: the others of its colour."""
    colour = verdict.house.colour
    return [v for v in verdicts if colour and v.house.colour == colour and v is not verdict]


def rank(verdict: Verdict, rival_heights: Sequence[int]) -> str:
    """Such as "the shortest green house: 3 floors, against 4 and 5"."""
    colour, height = verdict.house.colour, verdict.height
    if colour is None:
        return "all white"
    if not rival_heights:
        return f"the only {colour} house"
    place = "not the shortest"
    if height <= min(rival_heights):
        place = "tied for the shortest" if height in rival_heights else "the shortest"
    elif verdict.tallest:
        place = "the tallest"
    against = listed(sorted(rival_heights))
    return f"{place} {colour} house: {counted(height, 'floor')}, against {against}"


def changes_of_fate(before: Position, after: Position) -> list[str]:
    """Sentences on the houses that a new floor has put in danger, or saved."""
    fell = {verdict.plot for verdict in inspect(before) if not verdict.stands}
    verdicts = inspect(after)
    sentences = []
    # One floor changes the order of only one colour, so these all fall for the same reason.
    if falling := [v for v in verdicts if not v.stands and v.plot not in fell]:
        why = _why_fallen(falling[0], verdicts)
        sentences.append(f"Now {_houses(falling)} would fall ({why}).")
    if saved := [v for v in verdicts if v.stands and v.plot in fell]:
        sentences.append(f"{'And' if falling else 'Now'} {_houses(saved)} would stand.")
    return sentences


def _why_fallen(verdict: Verdict, verdicts: Sequence[Verdict]) -> str:
    if verdict.house.colour is None:
        return "all white"
    return f"the {'shortest' if rivals_of(verdict, verdicts) else 'only'} {verdict.house.colour}"


def inspection(state: Position) -> str:
    """The sentence on the end: which houses fall, and why."""
    verdicts = inspect(state)
    fallen: dict[str, list[str]] = {}
    for verdict in verdicts:
        if not verdict.stands:
            fallen.setdefault(_why_fallen(verdict, verdicts), []).append(LETTERS[verdict.plot])
    if not fallen:
        return "The pigs inspect the street, and no house falls."
    houses = ", ".join(f"{listed(letters)} ({why})" for why, letters in fallen.items())
    return f"The pigs inspect the street. Down: {houses}."


def _houses(verdicts: Sequence[Verdict]) -> str:
    return f"house{'s' * (len(verdicts) > 1)} {listed(LETTERS[v.plot] for v in verdicts)}"


def tie_break(state: Position) -> str | None:
    """What settled a tie for the highest score, if there is one."""
    totals = state.scores()
    leaders = [seat for seat, total in enumerate(totals) if total == max(totals)]
    if len(leaders) == 1:
        return None
    from_wolves = scores(state, "wolf")
    best, *others = sorted((from_wolves[seat] for seat in leaders), reverse=True)
    tie = f"{listed(f'Seat {seat}' for seat in leaders)} tie on {counted(max(totals), 'point')}"
    if best == others[-1]:
        return f"{tie}, and also on points from wolves: {plain(best)} each."
    return (
        f"{tie}, so points from wolves decide: {plain(best)} against {listed(map(plain, others))}."
    )


def plain(points: int) -> str:
    """Points with a true minus sign, and no plus."""
    return str(points).replace("-", "−")
