"""What is measured in each variant of a game, and how it changes from one to another."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pandas import DataFrame

from ..questions.sample import Sample
from ..stats import Estimate, misses
from ..studies.study import Study

_COLUMNS = ("measure", "value", "low", "high", "change", "change_low", "change_high", "clear")


class Measure(NamedTuple):
    panel: str
    name: str
    #: Whose wins these are.
    who: str = ""
    seat: int | None = None


#: For each measure, its estimate in each variant.
Estimates = dict[Measure, list[Estimate]]


def measure_all(played: dict[str, Study]) -> Estimates:
    samples = [Sample(games) for games in played.values()]
    found = {Measure("score", "score"): [s.clusters.mean(s.scores) for s in samples]}
    if any(sample.is_contest for sample in samples):
        for seat in range(min(sample.players for sample in samples)):
            measure = Measure("wins", f"seat {seat} wins", f"Seat {seat}", seat)
            found[measure] = [s.clusters.share(s.wins[:, seat]) for s in samples]
        bots = list(dict.fromkeys(samples[0].bots[0]))
        for bot in bots if len(bots) > 1 else ():
            shares = [s.clusters.share(s.wins, s.bots == bot) for s in samples]
            found[Measure("wins", f"{bot} wins", bot)] = shares
        found[Measure("margin", "margin")] = [s.clusters.mean(s.margins) for s in samples]
    elif any(s.teams.count < s.players or not s.wins.all() for s in samples):
        won = [s.clusters.share(s.wins.any(axis=1)) for s in samples]
        found[Measure("wins", "games won", "Games won")] = won
    found[Measure("turns", "turns")] = [s.clusters.mean(s.turns) for s in samples]
    return found


def panels_of(found: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(measure.panel for measure in found))


def count_tests(found: Estimates) -> int:
    return sum(len(estimates) - 1 for estimates in found.values())


def table_of(column: str, keys: Sequence[Any], found: Estimates, base: int) -> DataFrame:
    rows = []
    for index, key in enumerate(keys):
        for measure, estimates in found.items():
            change = estimates[index] - estimates[base]
            tested = (0.0, 0.0, 0.0) if index == base else change.interval(count_tests(found))
            rows.append((key, measure.name, *estimates[index].interval(), *tested, misses(tested)))
    return DataFrame(rows, columns=[column, *_COLUMNS])


def clear_changes(found: Estimates, index: int, base: int) -> dict[Measure, Estimate]:
    changes = {measure: estimates[index] - estimates[base] for measure, estimates in found.items()}
    return {measure: each for measure, each in changes.items() if each.is_clear(count_tests(found))}
