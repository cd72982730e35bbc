"""Skill or luck? A ladder of bots, and how much the seed decides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pandas import DataFrame

from ...bots import Search
from ...bots.base import BotLike
from ...core import Game, check_seed
from ..arguments import check_bot, game_only, named_bots
from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis, Panel
from ..questions.sample import Sample
from ..running.handicaps import TremblingHand
from ..running.schedules import Schedule, first_seed
from ..stats import Estimate
from ..studies.simulation import play_paired
from ..wording import Interval, listed, percent, signed, with_range
from .duels import COLUMNS, Duel

# A light search, so that the default ladder takes minutes and not hours.
_PLAYOUTS = 24


@dataclass(eq=False, repr=False)
class Ladder(Analysis):
    #: The share of the variation in results that the seed decides, and its 95% interval.
    luck: Interval = field(kw_only=True)


def skill_or_luck(
    game: Game,
    bots: Mapping[str, BotLike] | Sequence[BotLike] | None = None,
    games: int = 120,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    luck_bot: BotLike = "greedy",
    progress: bool = True,
) -> Ladder:
    """Seat each bot among copies of the one before it, and replay deals to see what they decide.

    `bots` go from weakest to strongest: by default random, greedy and a light search.
    `luck_bot` plays each deal twice, with one move in ten made at random.
    """
    game, seed = game_only(game), check_seed(seed)
    ladder = named_bots(["random", "greedy", Search(playouts=_PLAYOUTS)] if bots is None else bots)
    if len(ladder) < 2:
        raise ValueError(f"A ladder needs at least 2 bots, weakest first, not {len(ladder)}.")
    start = first_seed(seed)
    trembling = [("slipping", TremblingHand(check_bot(luck_bot)))] * game.players
    schedules = [Schedule(game, trembling, start, bots_stream=name) for name in ("first", "second")]
    schedules += [
        Schedule.one_against(game, ("challenger", bot), ("usual", lower), start)
        for (_, lower), (_, upper) in pairwise(ladder)
        for bot in (upper, lower)
    ]
    first, second, *studies = play_paired(schedules, games, seed, jobs, progress)
    rungs = [(upper, lower) for (lower, _), (upper, _) in pairwise(ladder)]
    duels = [Duel.of("challenger", *pair) for pair in zip(studies[::2], studies[1::2], strict=True)]
    by_wins = any(duel.is_contest for duel in duels)
    gains = [duel.win_change if by_wins else duel.score_change for duel in duels]
    table = DataFrame(
        [
            (*rung, *duel.row, gain.is_clear(len(rungs)))
            for rung, duel, gain in zip(rungs, duels, gains, strict=True)
        ],
        columns=["bot", "against", *COLUMNS, "clear"],
    )
    luck = _intraclass_correlation(Sample(first), Sample(second), by_wins)
    share = value, low, high = _as_share(luck)

    names = [f"{charts.shorten(upper, 19)} v {charts.shorten(lower, 12)}" for upper, lower in rungs]
    if by_wins:
        intervals, even = [duel.win.wilson_interval for duel in duels], 1 / game.players
        plot = ForestPlot(
            "Skill: the ladder", "Share of wins", names, intervals, percent, even, "even"
        )
    else:
        intervals = [gain.t_interval for gain in gains]
        plot = ForestPlot("Skill: the ladder", "Change in score", names, intervals, signed, 0)
    result = "who wins" if by_wins else "the score"
    panels: dict[str, Panel] = {
        "skill": plot,
        "luck": ForestPlot(
            "Luck: what the seed decides",
            f"Share of the variation in {result}",
            ["The seed", "The play"],
            [share, (1 - value, 1 - high, 1 - low)],
            percent,
        ),
    }
    steps = [
        _step(rung, interval, by_wins, gain.is_clear(len(rungs)))
        for rung, interval, gain in zip(rungs, intervals, gains, strict=True)
    ]
    seeds = (
        f"the seed decides {with_range(share, percent)} of the variation in {result}"
        if luck.seeds
        else f"{result} never varied, so the seed decides nothing"
    )
    finding = f"On {len(first.outcomes):,} seeds, {listed(steps, 4)}; {seeds}."
    return Ladder(table, finding, panels, (5.8, height_for(len(rungs))), luck=share)


def _intraclass_correlation(first: Sample, second: Sample, by_wins: bool) -> Estimate:
    """The correlation of a seat's results in two plays of one deal, less that seat's mean."""
    once, again = (first.wins, second.wins) if by_wins else (first.scores, second.scores)
    usual = (once + again).mean(axis=0) / 2
    once, again = (once - usual).round(12), (again - usual).round(12)
    return first.clusters.ratio(once * again, (once**2 + again**2) / 2)


def _as_share(luck: Estimate) -> Interval:
    if not luck.seeds:
        return 0.0, 0.0, 0.0
    # A correlation below 0 is noise, and no reason for a narrower interval.
    value, low, high = replace(luck, value=max(luck.value, 0.0)).t_interval
    return value, max(low, 0.0), min(high, 1.0)


def _step(rung: tuple[str, str], interval: Interval, by_wins: bool, clear: bool) -> str:
    upper, lower = rung
    if not clear:
        return f"the data cannot tell {upper} from {lower}"
    if by_wins:
        return f"{upper} wins {with_range(interval, percent)} against {lower}"
    return f"{upper} scores {with_range(interval, signed, 'points')} in place of {lower}"
