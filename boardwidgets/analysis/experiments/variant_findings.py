"""The words for how variants of a game differ."""

import numpy as np

from ..questions.fairness import seat_wins
from ..questions.lineup import WhoPlayed
from ..questions.sample import Sample
from ..stats import DIGITS, misses
from ..studies.study import Study
from ..wording import (
    Interval,
    listed,
    percent,
    percent_change,
    shorten,
    signed,
    with_range,
)
from .measures import Estimates, Measure, clear_changes, count_tests, panels_of

_MAX_EFFECTS = 3
_NAME_LENGTH = 40
_PHRASES = {"score": "the mean score", "margin": "the winning margin", "turns": "the length"}


def finding_of(played: dict[str, Study], who_played: WhoPlayed, found: str) -> str:
    first, *others = (games._games for games in played.values())
    if all(outcomes == first for outcomes in others):
        found = f"every game went exactly alike in all {len(played)} variants."
    return f"On the same {len(first):,} seeds, played by {who_played}, {found}{who_played.caveat}"


def differences(names: list[str], found: Estimates, base: int, only: str = "") -> str:
    """How the variants differ from the base, in all panels or `only` in one."""
    names = [shorten(name, _NAME_LENGTH) for name in names]
    clear = [clear_changes(found, index, base) for index in range(len(names))]
    clear = [{m: each for m, each in row.items() if only in ("", m.panel)} for row in clear]
    if not any(clear):
        rivals = listed(names[:base] + names[base + 1 :], link="or")
        return (
            f"the data cannot tell {rivals} from {names[base]} "
            f"in {listed(panels_of(found), 4, 'or')}."
        )
    clearest = max(
        range(len(names)), key=lambda at: sum(each.clarity**2 for each in clear[at].values())
    )
    changes = clear[clearest]
    # One seat's gain is the others' loss, so each panel speaks once.
    told = [
        max(
            (m for m in changes if m.panel == panel),
            key=lambda m: round(changes[m].clarity, DIGITS),
        )
        for panel in panels_of(changes)
    ][:_MAX_EFFECTS]
    effects = listed(
        [_effect(measure, changes[measure].interval(count_tests(found))) for measure in told]
    )
    which = " differs most clearly, and" if len(names) > 2 else ""
    return f"{names[clearest]}{which} changes {effects}, against {names[base]}."


def trend(samples: dict[str, Sample], found: Estimates, base: int) -> str:
    """What a sweep shows. If the rule moves wins between the seats, the fairest value leads."""
    names = list(samples)
    changed = [measure for at in range(len(names)) for measure in clear_changes(found, at, base)]
    same_seats = len({sample.players for sample in samples.values()}) == 1
    if same_seats and any(measure.seat is not None for measure in changed):
        return f"{_fairest(samples)}; {differences(names, found, base, only='wins')}"
    return differences(names, found, base)


def _fairest(samples: dict[str, Sample]) -> str:
    def farthest(name: str) -> float:
        return float(np.abs(samples[name].wins.mean(axis=0) - samples[name].even).max())

    name = min(samples, key=farthest)
    wins = seat_wins(samples[name])
    seat = max(range(len(wins)), key=lambda seat: wins[seat][0])
    still = "still " if misses(wins[seat], samples[name].even) else ""
    return (
        f"the seats are closest to even at {shorten(name, _NAME_LENGTH)}, "
        f"where seat {seat} {still}wins {with_range(wins[seat], percent)}"
    )


def _effect(measure: Measure, change: Interval) -> str:
    if measure.who:
        what = measure.name.replace(" wins", "’s wins")
        return f"{what} by {with_range(change, percent_change, 'percentage points')}"
    unit = "turns" if measure.panel == "turns" else ""
    return f"{_PHRASES[measure.panel]} by {with_range(change, signed, unit)}"
