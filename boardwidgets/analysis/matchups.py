"""Who beats whom in a tournament? Dominated strategies, cycles, and the equilibrium mix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame
from scipy.optimize import linprog
from scipy.sparse.csgraph import shortest_path

from ..core import Game, counted
from . import charts
from .plots import Analysis, plot_matrix
from .runner import TournamentGame
from .stats import ALPHA, DIGITS, Array, Clusters, misses
from .wording import Interval, listed, percent, shorten, with_range

_COLUMNS = ("bot", "rival", "win", "low", "high", "games", "clear")
_MAX_PLOTTED = 16
# The intervals of the mix come from so many tournaments that could have happened as well.
_RESAMPLES = 200


@dataclass(eq=False, repr=False)
class Matchups(Analysis):
    #: Each dominated bot, with one that clearly beats it and did as well against every rival.
    dominated: dict[str, str] = field(kw_only=True)
    #: Rings in which each bot clearly beats the next, and the last beats the first.
    cycles: list[tuple[str, ...]] = field(kw_only=True)
    #: For two seats, how often to play each bot so that none of them beats you. Otherwise `None`.
    mix: dict[str, float] | None = field(kw_only=True)


def matchups(game: Game, results: Sequence[TournamentGame], ranked: Sequence[str]) -> Matchups:
    if game.players == 1:
        raise ValueError("In a game for one player no bots meet, so there are no matchups.")
    seated, wins = np.array([each.bots for each in results]), np.array([r.wins for r in results])
    names = [name for name in ranked if name in seated]
    seats = np.array([(seated == name).sum(axis=1) for name in names])
    won = np.array([(wins * (seated == name)).sum(axis=1) for name in names]) / seats.clip(1)
    clusters, count = Clusters.of([each.seed for each in results]), len(names)
    pairs, rows = count * (count - 1) // 2, []
    shares, games = np.full((count, count), 0.5), np.zeros((count, count))
    beats = np.zeros((count, count), dtype=bool)
    for one, other in permutations(range(count), 2):
        both = won[one] + won[other]
        # A game that a third bot wins says nothing of these two. With two seats, it is a draw.
        met = (seats[one] > 0) & (seats[other] > 0) & ((both > 0) | (game.players == 2))
        each = np.divide(won[one], both, out=np.full(len(both), 0.5), where=both > 0)
        share = clusters.share(each, met).interval(pairs)
        shares[one, other], games[one, other] = share[0], met.sum()
        beats[one, other] = misses(share, 0.5) and share[0] > 0.5
        rows.append((names[one], names[other], *share, int(met.sum()), misses(share, 0.5)))
    dominated = {
        names[weak]: names[strong]
        for strong, weak in np.argwhere(beats)[::-1]
        if (shares[strong].round(DIGITS) >= shares[weak].round(DIGITS)).all()
    }
    cycles = [tuple(names[at] for at in cycle) for cycle in _cycles(beats)]
    has_mix = game.players == 2 and not np.isnan(shares).any()
    mix = dict(zip(names, _mix(shares, games), strict=True)) if has_mix else {}
    finding = (
        f"In {len(results):,} games, the data can tell who beats whom in {beats.sum()} of "
        f"{counted(pairs, 'pair')}.{_verdict(dominated, cycles, mix)}"
    )
    if game.players == 2 and not has_mix:
        finding += " Some bots never met, so the equilibrium needs more games."
    side = min(max(count, 6), _MAX_PLOTTED)
    return Matchups(
        DataFrame(rows, columns=_COLUMNS),
        finding,
        {"matchups": partial(_plot, names, shares)},
        (2.5 + 0.8 * side, 2.2 + 0.45 * side),
        dominated=dominated,
        cycles=cycles,
        mix={name: share for name, (share, _, _) in mix.items()} or None,
    )


def _cycles(beats: Array) -> list[tuple[int, ...]]:
    """The shortest cycle through each clear win, if it is in any. The shortest come first."""
    distances, before = shortest_path(beats, unweighted=True, return_predecessors=True)
    cycles = set()
    for winner, loser in np.argwhere(beats & np.isfinite(distances.T)):
        cycle = [winner]
        while cycle[0] != loser:
            cycle.insert(0, before[loser, cycle[0]])
        cycles.add(tuple(np.roll(cycle, -np.argmin(cycle))))
    return sorted(cycles, key=lambda cycle: (len(cycle), cycle))


def _mix(shares: Array, games: Array) -> list[Interval]:
    """The equilibrium of the table, with intervals from a Bayesian bootstrap of each pair."""
    rng, others = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        edges = np.triu(rng.beta(shares * games + 0.5, (1 - shares) * games + 0.5) - 0.5, 1)
        others.append(_equilibrium(edges - edges.T))
    mix = _equilibrium(shares - 0.5)
    lows, highs = np.quantile(others, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return [(float(x), min(x, a), max(x, b)) for x, a, b in zip(mix, lows, highs, strict=True)]


def _equilibrium(edges: Array) -> Array:
    """A mix that no bot has an edge over. Both seats have the same choices, so one exists."""
    zeros = np.zeros(len(edges))
    mix: Array = linprog(zeros, edges, zeros, [zeros + 1], [1]).x
    return mix.round(DIGITS) + 0


def _verdict(
    dominated: dict[str, str], cycles: list[tuple[str, ...]], mix: dict[str, Interval]
) -> str:
    text = ""
    if dominated:
        pairs = [f"{shorten(weak)} (by {shorten(strong)})" for weak, strong in dominated.items()]
        text += f" Dominated: {listed(pairs)}."
    if cycles:
        first, *others = map(shorten, cycles[0])
        ring = ", which beats ".join([*others, first])
        text += f" In {'a' if len(cycles) == 1 else 'one'} cycle, {first} beats {ring}."
    if used := sorted((name for name in mix if mix[name][0]), key=lambda name: -mix[name][0]):
        parts = [f"{shorten(name)} {with_range(mix[name], percent)}" for name in used]
        text += f" The equilibrium mix is {listed(parts, 5)}."
    return text


def _plot(names: Sequence[str], shares: Array, ax: Axes) -> None:
    edges = (shares - 0.5)[:_MAX_PLOTTED, :_MAX_PLOTTED]
    np.fill_diagonal(edges, np.nan)

    def written(edge: float) -> str:
        return "" if np.isnan(edge) else f"{edge + 0.5:.0%}"

    plot_matrix(ax, names[:_MAX_PLOTTED], edges, 0.5, written)
    title = "Who beats whom" + f", among the best {_MAX_PLOTTED}" * (len(names) > _MAX_PLOTTED)
    charts.label_axes(ax, title, "… against this one", "This bot wins …", grid=None)
