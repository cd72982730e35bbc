"""The words for how variants of a game differ."""

from collections.abc import Callable

import numpy as np

from ..questions.fairness import seat_wins, uneven_seats
from ..questions.lineup import Lineup
from ..questions.sample import Sample
from ..running.outcomes import PlayedGames
from ..stats import DIGITS, Estimate
from ..wording import (
    PAIRED,
    apart,
    doubt,
    listed,
    percent,
    percent_change,
    shorten,
    signed,
    with_range,
)
from .measures import Estimates, Measure, clear_changes, count_tests, interval_of, panels_of

_MAX_EFFECTS = 3
_NAME_LENGTH = 40
_PHRASES = {"score": "the mean score", "margin": "the winning margin", "turns": "the length"}

#: Whether the plot seems to show that a measure differs from the base, in the variant of an index.
Gap = Callable[[Measure, int], bool]


def finding_of(played: dict[str, PlayedGames], lineup: Lineup, found: str) -> str:
    first, *others = (games.outcomes for games in played.values())
    if all(outcomes == first for outcomes in others):
        found = f"every game went exactly alike in all {len(played)} variants."
    return f"On the same {len(first):,} seeds, played by {lineup}, {found}{lineup.caveat}"


def differences(names: list[str], found: Estimates, base: int, shows: Gap, only: str = "") -> str:
    """How the variants differ from the base, in all panels or `only` in one."""
    names = [shorten(name, _NAME_LENGTH) for name in names]
    clear = [clear_changes(found, index, base) for index in range(len(names))]
    clear = [{m: each for m, each in row.items() if only in ("", m.panel)} for row in clear]
    if not any(clear):
        rivals = listed(names[:base] + names[base + 1 :], link="or")
        seen = any(shows(measure, index) for measure in found for index in range(len(names)))
        return (
            f"the data cannot tell {rivals} from {names[base]} "
            f"in {listed(panels_of(found), 4, 'or')}.{doubt(seen, count_tests(found))}"
        )
    clearest = max(range(len(names)), key=lambda at: sum(each.z**2 for each in clear[at].values()))
    changes = clear[clearest]
    # One seat's gain is the others' loss, so each panel speaks once.
    told = [
        max(
            (m for m in changes if m.panel == panel), key=lambda m: round(abs(changes[m].z), DIGITS)
        )
        for panel in panels_of(changes)
    ][:_MAX_EFFECTS]
    effects = listed([_effect(measure, changes[measure]) for measure in told])
    which = " differs most clearly, and" if len(names) > 2 else ""
    why = "" if all(shows(measure, clearest) for measure in told) else PAIRED
    return f"{names[clearest]}{which} changes {effects}, against {names[base]}.{why}"


def trend(samples: dict[str, Sample], found: Estimates, base: int) -> str:
    """What a sweep shows. If the rule moves wins between the seats, the fairest value leads."""
    names = list(samples)

    def shows(measure: Measure, index: int) -> bool:
        return apart(*(interval_of(measure, found[measure][at]) for at in (index, base)))

    changed = [measure for at in range(len(names)) for measure in clear_changes(found, at, base)]
    same_seats = len({sample.players for sample in samples.values()}) == 1
    if same_seats and any(measure.seat is not None for measure in changed):
        return f"{_fairest(samples)}; {differences(names, found, base, shows, only='wins')}"
    return differences(names, found, base, shows)


def _fairest(samples: dict[str, Sample]) -> str:
    def farthest(name: str) -> float:
        return float(np.abs(samples[name].wins.mean(axis=0) - samples[name].even).max())

    name = min(samples, key=farthest)
    wins = seat_wins(samples[name])
    seat = max(range(len(wins)), key=lambda seat: wins[seat][0])
    still = "still " if uneven_seats(samples[name]).any() else ""
    return (
        f"the seats are closest to even at {shorten(name, _NAME_LENGTH)}, "
        f"where seat {seat} {still}wins {with_range(wins[seat], percent)}"
    )


def _effect(measure: Measure, change: Estimate) -> str:
    if measure.who:
        what = measure.name.replace(" wins", "’s wins")
        return f"{what} by {with_range(change.t_interval, percent_change, 'percentage points')}"
    unit = "turns" if measure.panel == "turns" else ""
    return f"{_PHRASES[measure.panel]} by {with_range(change.t_interval, signed, unit)}"
