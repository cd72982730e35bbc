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
    falling = [v for v in verdicts if not v.stands and v.plot not in fell]
    sentences = _falls(falling, verdicts, provisional=True)
    if saved := [v for v in verdicts if v.stands and v.plot in fell]:
        sentences.insert(0, f"That saves house{_letters(saved)}.")
    return sentences


def inspection(verdicts: Sequence[Verdict]) -> str:
    """Which houses fall at the end, and why."""
    fallen = [verdict for verdict in verdicts if not verdict.stands]
    return " ".join(_falls(fallen, verdicts, provisional=False)) or "No house falls."


def _falls(fallen: list[Verdict], verdicts: Sequence[Verdict], provisional: bool) -> list[str]:
    """A sentence for each cause."""
    by_cause: dict[str, list[Verdict]] = {}
    for verdict in fallen:
        by_cause.setdefault(_cause(verdict, verdicts), []).append(verdict)
    sentences = []
    for cause, group in by_cause.items():
        is_one = len(group) == 1
        fall = "would now fall" if provisional else "falls" if is_one else "fall"
        sentences.append(f"House{_letters(group)} {fall}: {'it' if is_one else 'each'} is {cause}.")
    return sentences


def _cause(verdict: Verdict, verdicts: Sequence[Verdict]) -> str:
    if verdict.house.colour is None:
        return "all white"
    return f"the {'shortest' if rivals_of(verdict, verdicts) else 'only one'} of its colour"


def _letters(verdicts: Sequence[Verdict]) -> str:
    """What follows the word "house": ` A`, or `s A and D`."""
    return f"{'s' * (len(verdicts) > 1)} {listed(LETTERS[v.plot] for v in verdicts)}"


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
        return f"{tie}, and also on points from wolves: {_number(best)} each."
    against = listed(map(_number, others))
    return f"{tie}, so points from wolves decide: {_number(best)} against {against}."


def _number(points: int) -> str:
    """Points with a true minus sign, and no plus."""
    return str(points).replace("-", "−")
