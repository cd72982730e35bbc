"""What a part does for its holder. Chance may have run that experiment, and otherwise we do."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from pandas import DataFrame

from ..bots.search import resolve
from ..bots.simple import name_of
from ..core.state import Ending
from .arguments import MIN_SEEDS
from .default_bot import or_default
from .sample import Sample
from .stats import Array, Estimate
from .trials import Survey, Trial, Trials, arrivals
from .workers import run

# All parts share so many trials, or fewer in a small study, whose bots may be slow.
_TRIALS, _TRIALS_A_GAME = 1000, 5
_MIN_TRIALS, _MAX_TRIALS = 20, 200
# A part that is taken in a smaller share of the games is forced on a seat, and not denied.
_NEGLECTED = 0.2


def _leads(sample: Sample, scores: Any) -> Array:
    """Each seat's lead over its rivals' mean, or its score if it has no rivals."""
    leads: Array = sample.sign * np.array(scores, dtype=float)
    if sample.is_contest:
        is_rival = np.not_equal.outer(sample.teams.of_seat, sample.teams.of_seat)
        leads = leads - leads @ is_rival / is_rival.sum(axis=0)
    return leads


def _results(sample: Sample, ending: Ending) -> Array:
    """Each seat's lead. In a game with no points, it is its share of the win, in percent."""
    if sample.has_points:
        return _leads(sample, ending.scores)
    return np.array([100 * share for share in sample.teams.win_shares(ending.winners)])


def unit_of_worth(sample: Sample) -> str:
    return "points" if sample.has_points else "percentage points of wins"


def compared(sample: Sample, held: DataFrame) -> dict[str, Estimate]:
    """What the holders of each part gain, beside those of any. `lead` is what they had before."""
    gains = np.array([_results(sample, Ending(g.scores, g.winners)) for g in sample.played])
    for gain, bots in zip(gains.T, sample.bots.T, strict=True):
        for bot in set(bots):
            gain[bots == bot] -= gain[bots == bot].mean()
    rows, groups = held["row"].to_numpy(int), held.groupby("part").indices
    each = gains[rows, held["seat"].to_numpy(int)] - np.asarray(held.get("lead", 0.0))
    clusters = sample.clusters[rows]
    # A mean over uses, and not over seats, since a seat that lasts gets more of every part.
    usual = clusters.mean(each) if len(groups) > 1 else sample.clusters.mean(gains)
    return {part: clusters[at].mean(each[at]) - usual for part, at in groups.items()}


def in_hands(sample: Sample) -> DataFrame:
    """What a seat plays depends on what it keeps. But chance decides what it draws."""
    found = [(row, s.player, part, s.scores()) for row, s, part in arrivals(sample.matches())]
    held = DataFrame(found, columns=["row", "seat", "part", "scores"])
    return held.assign(lead=_leads(sample, held["scores"].tolist())[held.index, held["seat"]])


def run_trials(
    sample: Sample,
    uses: DataFrame,
    survey: Survey,
    trials: int | None,
    jobs: int | None,
    progress: bool,
) -> tuple[list[tuple[int, Trial]], str]:
    """Each trial of a chosen part, with its game's row. Also who played, if that is a stand-in."""
    share = min(_TRIALS, _TRIALS_A_GAME * len(sample)) // len(survey.chosen)
    trials = trials or min(max(share, _MIN_TRIALS), _MAX_TRIALS)
    plan, neglected = defaultdict[int, list[str]](list), set()
    for part in survey.chosen:
        rows = uses["row"][uses["part"] == part].unique().tolist()
        if len(rows) < _NEGLECTED * len(sample) and survey.is_passed_over(part):
            rows = range(len(sample))
            neglected.add(part)
        for row in rows[:trials]:
            plan[row].append(part)
    rows, count = sorted(plan), sum(map(len, plan.values()))
    bots, who = sample.known_bots, ""
    for name in dict.fromkeys(sample.bots.flat):
        with suppress(ValueError):
            bots.setdefault(name, resolve(name))
        if name not in bots:
            bots[name] = or_default(None, sample.game, count, jobs, progress)
            who = f" by {name_of(bots[name])}"
    planned = [(sample.played[row], plan[row]) for row in rows]
    task = Trials(sample.game, planned, neglected, bots, bool(sample.known_bots))
    keep, bar = ("", lambda _: None), {"desc": "Trying parts", "delay": 3, "leave": False}
    results = run(task, len(rows), jobs, progress, keep=keep, minimum=MIN_SEEDS, bar=bar)
    return [(row, each) for row, found in zip(rows, results, strict=False) for each in found], who


def worths_of(
    sample: Sample, uses: DataFrame, results: list[tuple[int, Trial]]
) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """What each part that was tried adds to a seat's lead: in all, and for one copy."""
    taken = uses.groupby(["row", "seat", "part"]).size().to_dict()
    found = defaultdict[str, list[tuple[int, float, int]]](list)
    for row, (part, seat, more, less, forced) in results:
        gain = (_results(sample, more) - _results(sample, less))[seat]
        found[part].append((row, gain, forced or taken.get((row, seat, part), 1)))
    worths, of_one = {}, {}
    for part, each in found.items():
        if len(each) >= MIN_SEEDS:
            games, gains, copies = map(list, zip(*each, strict=True))
            clusters = sample.clusters[games]
            worths[part] = replace(clusters.mean(gains), is_difference=True)
            of_one[part] = replace(clusters.ratio(gains, copies), is_difference=True)
    return worths, of_one


def survey_of(sample: Sample, uses: DataFrame) -> Survey:
    survey = Survey()
    for row, parts in uses.groupby("row")["part"].agg(list).items():
        if survey.needs(parts):
            survey.watch(sample.match(row), parts)
    return survey
