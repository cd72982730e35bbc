"""Where did I go wrong? One seat's costliest decisions in a match."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from pandas import DataFrame

from ...bots.solver import Unsolvable
from ...core import brief, check_seed, counted, features_of
from ...core.game import check_seat
from ...core.teams import teams_of
from ...matches import Match
from ...matches.mistakes import Mistake, Report, Retry
from ...scene.themes import seat_colour
from ..arguments import check_count
from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis, Panel
from ..running.progress import progress_bar
from ..wording import Interval, number, percent, quoted, shorten, with_range
from .judges import CostlyMove, Decision, ExactJudge, Judge, PlayoutJudge

_PLAYOUTS = 40
# With fewer, even playouts that all agree would hardly pass the test.
_MIN_PLAYOUTS, _MAX_PLAYOUTS = 12, 10_000
_MAX_PLOTTED = 12
_COLUMNS = {"step": int, "move": str, "better": str, "loss": float, "low": float, "high": float}
_BAR = "{l_bar}{bar}| {elapsed}"


@dataclass(eq=False, repr=False)
class Review(Analysis):
    match: Match = field(kw_only=True)
    seat: int = field(kw_only=True)
    #: The rows of the table, each with its loss in words.
    mistakes: Sequence[Mistake] = field(kw_only=True)
    _judge: Judge = field(kw_only=True)

    def check(self, step: int, move: Any) -> Retry:
        """Judge another move at one of the table's steps."""
        mistake = next((each for each in self.mistakes if each.step == step), None)
        if mistake is None:
            steps = sorted(each.step for each in self.mistakes)
            raise ValueError(f"The mistakes are at steps {brief(steps)}, not {brief(step)}.")
        decision = Decision(mistake.step, self.match.states[mistake.step], mistake.move)
        tried = str(decision.state.find_move(move))
        if tried == mistake.better:
            return Retry(True, f"It gains {mistake.cost}.")
        if tried == mistake.move:
            return Retry(False, f"That is the move of the game. It loses {mistake.cost}.")
        try:
            loss = self._judge.loss(decision, tried, mistake.better)
            gain = self._judge.loss(decision, mistake.move, tried)
        except Unsolvable:
            return Retry(None, "That move leads to too many positions to solve.")
        if loss.is_clear:
            start = "It beats the move of the game, but still" if gain.is_clear else "It"
            return Retry(False, f"{start} loses {_cost(loss.interval, self._judge)}.")
        if gain.is_clear:
            return Retry(True, f"It gains {_cost(gain.interval, self._judge)}.")
        return Retry(None, "It is not clearly better than the move of the game.")


def review(
    match: Match, seat: int = 0, *, playouts: int = _PLAYOUTS, seed: int = 0, progress: bool = True
) -> Review:
    """List a seat's costliest decisions, judged only by what it could see.

    Where the game can be solved, a loss is exact. Elsewhere a move is a mistake only if it does
    clearly worse than another in `playouts` short playouts of each, on the same deals.
    """
    if not isinstance(match, Match):
        raise TypeError(f"This takes a match, such as board.match, not {brief(match)}.")
    seat, seed = check_seat(match.game, seat), check_seed(seed)
    playouts = check_count("playouts", playouts, _MIN_PLAYOUTS, _MAX_PLAYOUTS)
    with progress_bar(
        desc="Reviewing", total=1, bar_format=_BAR, miniters=0, shown=progress
    ) as bar:
        return reviewed(match, seat, lambda share: bar.update(share - bar.n), playouts, seed)


def reviewed(
    match: Match, seat: int, report: Report, playouts: int = _PLAYOUTS, seed: int = 0
) -> Review:
    """`review`, for a caller that shows the progress itself."""
    match = match.played
    decisions = [
        Decision(step, state, str(move))
        for step, (state, move) in enumerate(zip(match.states, match.moves, strict=False))
        if state.player == seat and len(state.legal_moves()) > 1
    ]
    judge, costly_moves = _judged(match, seat, decisions, report, playouts, seed)
    report(1)
    costly_moves.sort(key=lambda costly: (-costly.loss[0], costly.decision.step))
    mistakes = tuple(
        Mistake(decision.step, decision.move, better, _cost(loss, judge))
        for decision, better, loss in costly_moves
    )
    rows = [
        (decision.step, decision.move, better, *loss) for decision, better, loss in costly_moves
    ]
    name = shorten(match.names[seat])
    return Review(
        DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS),
        _finding(name, len(decisions), mistakes, judge) + _caveat(match),
        {"mistakes": _plot(name, seat, costly_moves[:_MAX_PLOTTED], judge)},
        (charts.SIZE[0], height_for(min(len(costly_moves), _MAX_PLOTTED))),
        match=match,
        seat=seat,
        mistakes=mistakes,
        _judge=judge,
    )


def _judged(
    match: Match, seat: int, decisions: Sequence[Decision], report: Report, playouts: int, seed: int
) -> tuple[Judge, list[CostlyMove]]:
    start = decisions[0].state if decisions else match.states[0]
    judge: Judge
    with suppress(Unsolvable):
        judge = ExactJudge(start, seat)
        return judge, list(judge.costly_moves(decisions, report))
    teams = teams_of(match.game, [match.winners()] if match.states[-1].is_over else [])
    judge = PlayoutJudge(start, seat, teams, seed, playouts)
    return judge, list(judge.costly_moves(decisions, report))


def _cost(loss: Interval, judge: Judge) -> str:
    if judge.counts_wins:
        return with_range(loss, percent, "of the win")
    return with_range(loss, number, "points")


def _finding(name: str, decisions: int, mistakes: Sequence[Mistake], judge: Judge) -> str:
    if not decisions:
        return f"{name} has had no decision to review."
    kind = "mistake" if isinstance(judge, ExactJudge) else "clear mistake"
    count = counted(len(mistakes), kind) if mistakes else f"no {kind}"
    if judge.ran_out_of_tests:
        count = f"at least {count}"
    found = f"Judged by {judge.name}, {name} made {count} in {counted(decisions, 'decision')}."
    if not mistakes:
        return found
    step, move, better, cost = mistakes[0]
    start = "The costliest is at" if len(mistakes) > 1 else "It is at"
    return f"{found} {start} step {step}: {quoted(move)} loses {cost} against {quoted(better)}."


def _caveat(match: Match) -> str:
    features = features_of(match.states[0])
    if features.secrets and not features.redeal:
        return " The judge knew every secret: give the state a redeal method."
    return ""


def _plot(name: str, seat: int, costly_moves: Sequence[CostlyMove], judge: Judge) -> Panel:
    title = f"{name}: the costliest decisions"
    if not costly_moves:
        return partial(_plot_nothing, title)
    unit = "Share of the win" if judge.counts_wins else "Points"
    return ForestPlot(
        title,
        f"{unit} lost{'' if isinstance(judge, ExactJudge) else ', with 95% interval'}",
        [f"Step {costly.decision.step}: {costly.decision.move}" for costly in costly_moves],
        [costly.loss for costly in costly_moves],
        percent if judge.counts_wins else number,
        mark=0,
        colours=[seat_colour(seat)] * len(costly_moves),
    )


def _plot_nothing(title: str, ax: Axes) -> None:
    charts.label_axes(ax, title, "")
    ax.set_axis_off()
    ax.text(0.5, 0.5, "None found", ha="center", color=charts.ink(ax), **charts.text_style())
