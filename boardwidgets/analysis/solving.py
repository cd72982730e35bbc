"""Who wins with best play? The exact answer for a small game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from random import Random
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from pandas import DataFrame

from ..bots.solver import MAX_POSITIONS, Perfect, Solver, Start, best_of, limit_for
from ..core import Game, State, brief, draw_luck, stream
from ..matches.match import rules_of
from ..scene.themes import seat_colour
from . import charts
from .arguments import check_count
from .plots import Analysis, Panel
from .wording import listed, quoted
from .workers import progress_bar

_MAX_MAX_POSITIONS = 100_000_000
# Value iteration is good to about this many decimal places.
_DIGITS = 11
_MAX_MOVES_PLOTTED, _MAX_NEW_FOR_A_PLOT = 40, 2_000
_MAX_BARS, _BINS = 12, 21
# Room beyond 0% and 100%, so that a mark there shows whole.
_PAD = 0.05


class _Scale(NamedTuple):
    """How a solver's values are shown: as shares of the win, or else as scores."""

    #: 0 for shares. Otherwise a value is a score times this.
    sign: int

    @property
    def column(self) -> str:
        return "score" if self.sign else "win"

    def shown(self, value: float, seat: int | None = 0) -> float:
        return round(self.sign * value if self.sign else 1 - value if seat else value, _DIGITS) + 0

    def text(self, shown: float) -> str:
        if self.sign:
            return f"{round(shown, 3) + 0:,.12g}".replace("-", "−")
        # A result that is not certain never reads as 0% or 100%.
        if 0 < shown < 0.0001 or 0.9999 < shown < 1:
            return "under 0.01%" if shown < 0.5 else "over 99.99%"
        return f"{round(100 * shown, 2):g}%"

    def label(self, seat: int = 0) -> str:
        return "Expected score" if self.sign else f"Seat {seat}’s share of the win"


class _PerfectMove(NamedTuple):
    """A decision in a game of best play."""

    seat: int
    value: float
    #: The value after each legal move.
    options: Sequence[float]


@dataclass(eq=False, repr=False)
class Solution(Analysis):
    #: Each seat's share of the win under best play. A draw gives each seat half.
    chances: tuple[float, ...] = field(kw_only=True)
    #: The expected score under best play, for one player who cannot lose. Otherwise `None`.
    score: float | None = field(kw_only=True)
    #: Plays a best move, and of those the quickest to win or the slowest to lose.
    bot: Callable[[State, Random], Any] = field(kw_only=True)
    _solver_of: Callable[[Game], Solver] = field(kw_only=True)

    def best_moves(self, state: State) -> list[Any]:
        """All the legal moves that are as good as the best, in their order."""
        if not isinstance(state, State):
            raise TypeError(f"best_moves takes a state, such as game.start(), not {brief(state)}.")
        if state.is_over:
            return []
        moves = self._solver_of(state.game).rate(state, state.legal_moves())
        return [rated.move for rated in best_of(moves, state.player)]


def solve(
    game: Game | State, *, max_positions: int | None = None, progress: bool = True
) -> Solution:
    """Solve a small game with no secrets, for one player or two rivals, or a state of one.

    Each seat plays for its share of the win, and endless play is a draw. One player who cannot
    lose plays for the expected score. Raises `ValueError` for a game that cannot be solved.
    """
    if max_positions is None:
        start = game if isinstance(game, State) else rules_of(game).start(0)
        max_positions = limit_for(start, MAX_POSITIONS)
    limit = check_count("max_positions", max_positions, maximum=_MAX_MAX_POSITIONS)
    solver = Solver(rules_of(game), limit)
    with progress_bar(desc="Solving", unit=" positions", shown=progress) as bar:
        starts = solver.starts(game if isinstance(game, State) else None, bar.update)
    scale, bot = _Scale(solver.goal.sign), Perfect(solver)
    value = scale.shown(sum(start.probability * start.value for start in starts))
    chances: tuple[float, ...] = (value, round(1 - value, _DIGITS))[: solver.game.players]
    if scale.sign:
        chances = (round(solver.chance_to_end(starts), _DIGITS) if solver.can_be_endless else 1.0,)
    first = max(starts, key=lambda start: start.probability).state
    panels: dict[str, Panel] = {}
    if len(starts) > 1 or first.is_over:
        table = _table_of_deals(starts, scale)
        panels["deals"] = partial(_plot_deals, table, scale)
        advice = f" The result is the mean of {len(starts):,} deals." * (len(starts) > 1)
    else:
        table = _table_of_moves(solver, first, scale)
        panels["moves"] = partial(_plot_moves, table, first.player or 0, scale)
        advice = _advice(table, len(first.legal_moves()))
    if decisions := _one_game(solver, bot, first, scale):
        panels["game"] = partial(_plot_game, decisions, scale)
    where = " from this position" if isinstance(game, State) else ""
    finding = (
        f"With perfect play{where}, {_verdict(solver, value, scale)}.{advice}"
        f"{_conventions(solver, scale)}"
    )
    return Solution(
        table,
        finding,
        panels,
        (5.8, 4.2),
        chances=chances,
        score=value if scale.sign else None,
        bot=bot,
        _solver_of=bot.solver_of,
    )


def _table_of_moves(solver: Solver, state: State, scale: _Scale) -> DataFrame:
    moves = solver.rate(state, state.legal_moves())
    best = {str(rated.move) for rated in best_of(moves, state.player)}
    rows = [(str(m.move), scale.shown(m.value, state.player), str(m.move) in best) for m in moves]
    return DataFrame(rows, columns=["move", scale.column, "best"])


def _table_of_deals(starts: Sequence[Start], scale: _Scale) -> DataFrame:
    first = starts[0].state
    dealt = [
        name
        for name in (field.name for field in fields(first) if field.name != "game")
        if any(repr(getattr(s.state, name, None)) != repr(getattr(first, name)) for s in starts)
    ]
    rows = [
        (
            ", ".join(f"{name}={getattr(start.state, name, None)!r}" for name in dealt),
            start.probability,
            scale.shown(start.value),
        )
        for start in starts
    ]
    return DataFrame(rows, columns=["deal", "probability", scale.column])


def _one_game(solver: Solver, bot: Perfect, state: State, scale: _Scale) -> list[_PerfectMove]:
    """The start of a game of best play, with the value of every move on the way."""
    rng = stream(0, "best play")
    state, decisions = state.replace(luck=draw_luck(rng)), list[_PerfectMove]()
    while state.player is not None and len(decisions) < _MAX_MOVES_PLOTTED:
        moves = state.legal_moves()
        options = [scale.shown(m.value) for m in solver.rate(state, moves, _MAX_NEW_FOR_A_PLOT)]
        decisions.append(_PerfectMove(state.player, scale.shown(solver.value(state)), options))
        state = state.advance(bot.choose(state, moves, rng))
    return decisions


def _verdict(solver: Solver, value: float, scale: _Scale) -> str:
    if scale.sign:
        aim = "lowest" if scale.sign < 0 else "highest"
        return (
            f"the expected score is {scale.text(value)}. "
            f"No ending is a loss, so best means the {aim} expected score"
        )
    if solver.game.players == 1:
        sure = {0.0: "the player cannot win", 1.0: "the player always wins"}
        return sure.get(value, f"the player wins {scale.text(value)} of games")
    if value in (0, 1):
        return f"seat {int(1 - value)} always wins"
    if value == 0.5:
        return "the seats are exactly even" if solver.rules.has_chance else "the game is a draw"
    return f"seat 0 gets {scale.text(value)} of the wins, and seat 1 gets {scale.text(1 - value)}"


def _advice(table: DataFrame, legal: int) -> str:
    best = [quoted(move) for move in table.move[table.best]]
    if len(table) < legal:
        return f" {best[0]} wins at once. The other moves lead to too many positions to rate."
    if len(best) == legal:
        return " Every first move is as good as the next." * (legal > 1)
    return f" The best first {'move is' if len(best) == 1 else 'moves are'} {listed(best)}."


def _conventions(solver: Solver, scale: _Scale) -> str:
    """How results that the rules leave open were counted, if the game has any."""
    rivals = solver.game.players == 2
    told = " A game with no winner counts as a draw." * (rivals and solver.has_no_winner)
    if not solver.can_be_endless:
        return told
    if scale.sign:
        return f" Endless play counts as a score of {scale.text(scale.shown(solver.goal.endless))}."
    return f"{told} Endless play counts as a {'draw' if rivals else 'loss'}."


def _plot_moves(table: DataFrame, seat: int, scale: _Scale, ax: Axes) -> None:
    """A bar for each first move, the best first."""
    rows = table.sort_values(scale.column, ascending=scale.sign < 0, kind="stable")[:_MAX_BARS]
    values = rows[scale.column]
    colours = [charts.paint(ax, seat_colour(seat) if best else charts.FAINT) for best in rows.best]
    bars = ax.barh(range(len(rows)), values, 0.6, color=colours)
    texts = [scale.text(v) + ", best" * best for v, best in zip(values, rows.best, strict=True)]
    ax.bar_label(bars, texts, padding=5, color=charts.ink(ax), **charts.text_style(charts.SMALL))
    title = "First moves" if len(rows) == len(table) else f"{len(rows)} of {len(table)} first moves"
    charts.label_axes(ax, title, scale.label(seat), grid="x")
    charts.name_ticks(ax.yaxis, list(rows.move))
    ax.set_ylim(len(rows) - 0.4, -0.6)
    if scale.sign:
        ax.margins(x=0.4)
    else:
        charts.percent_ticks(ax.xaxis)
        ax.set_xticks([0, 0.5, 1])
        ax.set_xlim(0, max(1, 1.4 * values.max()))


def _plot_deals(table: DataFrame, scale: _Scale, ax: Axes) -> None:
    """How much the deal decides."""
    span = None if scale.sign else (-0.5 / (_BINS - 1), 1 + 0.5 / (_BINS - 1))
    paint = charts.paint(ax, charts.MAIN)
    ax.hist(
        table[scale.column], _BINS, range=span, weights=table.probability, color=paint, rwidth=0.9
    )
    charts.label_axes(ax, "What the deal decides", scale.label(), "Share of deals")
    charts.percent_ticks(ax.yaxis)
    if not scale.sign:
        charts.percent_ticks(ax.xaxis)


def _plot_game(decisions: Sequence[_PerfectMove], scale: _Scale, ax: Axes) -> None:
    """The value along one game, and where each other move would have taken it."""
    values = [decision.value for decision in decisions]
    handles: list[Any] = ax.plot(range(1, len(values) + 1), values, ".-", color=charts.ink(ax))
    names = ["Best play"]
    for seat in sorted({decision.seat for decision in decisions}):
        mistakes = [
            (step, decision.value, option)
            for step, decision in enumerate(decisions, 1)
            for option in set(decision.options)
            if decision.seat == seat and scale.text(option) != scale.text(decision.value)
        ]
        if mistakes:
            steps, best, worse = zip(*mistakes, strict=True)
            paint = charts.paint(ax, seat_colour(seat))
            ax.vlines(steps, best, worse, color=paint, alpha=0.4, zorder=1)
            handles += ax.plot(steps, worse, charts.marker(seat), color=paint)
            names.append(f"Seat {seat} mistake")
    charts.label_axes(ax, "What a mistake would cost", "Move of one game", scale.label())
    charts.whole_ticks(ax.xaxis)
    if not scale.sign:
        charts.percent_ticks(ax.yaxis)
        ax.set_ylim(-_PAD, 1 + _PAD)
    charts.legend(ax, handles, names)
