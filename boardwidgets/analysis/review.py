"""Where did I go wrong? One seat's costliest decisions in a match."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from pandas import DataFrame

from ..bots.search import resolve
from ..bots.solver import QUICK_POSITIONS, Solver, Unsolvable, is_same, limit_for
from ..bots.tree import MAX_MOVES, Policy, policy_for
from ..core import State, brief, check_seed, counted, features_of, stream
from ..core.game import check_seat
from ..core.teams import teams_of
from ..matches import Match
from ..matches.match import quick_bot
from ..scene.themes import seat_colour
from . import charts
from .arguments import check_count
from .forecasts import Forecaster, Futures, Mistake, Retry, Trial, ratings_seen, would_leak
from .plots import Analysis, ForestPlot, Panel, height_for
from .stats import DIGITS, Clusters, misses
from .wording import Interval, number, percent, quoted, shorten, with_range
from .workers import progress_bar

_PLAYOUTS = 40
# With fewer, even playouts that all agree would hardly pass the test.
_MIN_PLAYOUTS, _MAX_PLAYOUTS = 12, 10_000
# How many decisions get a first look, and how many other moves in each.
_WITH_RATINGS, _WITHOUT_RATINGS = (24, 3), (30, 8)
# Each test allows for every decision of the longest shortlist (Bonferroni).
_COMPARISONS = _WITHOUT_RATINGS[0]
# So many decisions are put to the test. Past the minimum, it stops when a few in a row pass.
_MIN_TESTED, _MAX_TESTED, _PASSES_TO_STOP = 8, 14, 2
# The first look, which picks the tests, takes this share of a test's playouts for each move.
_FIRST_LOOK = 0.15
# A smaller loss says more about a game's estimate than about the move.
_MIN_ESTIMATED_POINTS = 0.5

#: Is told what share of the work is done.
Report = Callable[[float], object]


class _Decision(NamedTuple):
    step: int
    state: State
    move: str


class _CostlyMove(NamedTuple):
    decision: _Decision
    better: str
    loss: Interval


class _ExactJudge:
    """Judges by perfect play. It raises `Unsolvable` for a game that cannot be solved."""

    name = "perfect play"
    ran_out_of_tests = False

    def __init__(self, start: State, seat: int) -> None:
        self._solver, self._seat = Solver(start.game, limit_for(start, QUICK_POSITIONS)), seat

    @property
    def counts_wins(self) -> bool:
        """Whether losses are shares of the win, and not points."""
        return not self._solver.goal.sign

    def costly_moves(self, decisions: Sequence[_Decision], report: Report) -> Iterator[_CostlyMove]:
        for done, decision in enumerate(decisions):
            state, share = self._seen(decision), done / len(decisions)
            if not done:
                self._solver.starts(state, lambda _: report(0))
            report(share)
            better = str(self.bot(state))
            if loss := self.loss(decision, decision.move, better):
                yield _CostlyMove(decision, better, loss)

    def loss(self, decision: _Decision, move: str, better: str) -> Interval | None:
        """By how much a move is worse than another, if it is."""
        worse, best = self._worth(decision, move), self._worth(decision, better)
        gap = round(best - worse, DIGITS)
        return (gap, gap, gap) if gap > 0 and not is_same(best, worse) else None

    def bot(self, state: State, rng: Random | None = None) -> Any:
        return self._solver.quickest(state, state.legal_moves())[0]

    def forecasts(self, decision: _Decision, moves: Sequence[str]) -> Futures:
        state, futures = decision.state, []
        forecaster = Forecaster(self._seat, teams_of(state.game), Policy(self.bot, False))
        forecaster.counts_wins = self.counts_wins
        trials = {m: forecaster.play(state, m, stream(0, "review"), _PLAYOUTS) for m in moves}
        for found, trial in forecaster.compare(trials):
            # A count of the trials that were won would only blur the exact share.
            found = found._replace(rows={}, reason="") if self.counts_wins else found
            exact = forecaster.outlook(self._worth(decision, found.move), state)
            futures.append((found._replace(outlook=exact), trial))
        return futures

    def _worth(self, decision: _Decision, move: str) -> float:
        state = self._seen(decision)
        value = self._solver.rate(state, [state.find_move(move)])[0].value
        return 1 - value if self._seat else value

    def _seen(self, decision: _Decision) -> State:
        return decision.state.redeal(self._seat, stream(0, "review"))


class _PlayoutJudge:
    """Judges by the search's short playouts. The moves of a decision all get the same deals."""

    def __init__(self, start: State, seat: int, match: Match, seed: int, playouts: int) -> None:
        teams = teams_of(match.game, [match.winners()] if match.states[-1].is_over else [])
        self._seed, self.bot = seed, resolve(quick_bot(start))
        self._policy = policy_for(start.redeal(seat, stream(seed, "review")))
        self._forecaster = Forecaster(seat, teams, self._policy)
        self._has_ratings = features_of(start).ratings
        self._playouts = playouts * self._forecaster.repeats
        self._tested: dict[tuple[int, str], list[Trial]] = {}
        #: Whether losses are shares of the win, and not points.
        self.counts_wins = False
        #: Whether it was still finding mistakes when it had to stop.
        self.ran_out_of_tests = False
        self.name = f"{'random' if self._policy.is_random else 'greedy'} playouts"

    def costly_moves(self, decisions: Sequence[_Decision], report: Report) -> Iterator[_CostlyMove]:
        """A first look picks the likeliest mistakes. New playouts then test them without bias."""
        suspects = self._shortlist(decisions)
        deals = max(round(_FIRST_LOOK * self._playouts), 2)
        work = deals * sum(len(moves) for _, moves in suspects)
        work += 2 * self._playouts * min(len(suspects), _MAX_TESTED)
        looks, done, play = [], 0, self._forecaster.play
        for decision, moves in suspects:
            rng = partial(stream, self._seed, f"review look {decision.step}")
            looks.append((decision, {m: play(decision.state, m, rng(), deals) for m in moves}))
            done += deals * len(moves)
            report(done / work)
        self._forecaster.choose_unit([t for _, look in looks for run in look.values() for t in run])
        self.counts_wins, worth = self._forecaster.counts_wins, self._forecaster.worth
        guesses = []
        for decision, look in looks:
            means = {move: fmean(map(worth, ends)) for move, ends in look.items()}
            own = means.pop(decision.move)
            better = max(means, key=means.__getitem__)
            guesses.append((means[better] - own, decision, better))
        passes = 0
        for tested, (_, decision, better) in enumerate(sorted(guesses, key=lambda row: -row[0])):
            if tested >= _MIN_TESTED and passes >= _PASSES_TO_STOP:
                return
            if tested == _MAX_TESTED:
                self.ran_out_of_tests = True
                return
            loss = self.loss(decision, decision.move, better)
            passes = 0 if loss else passes + 1
            if loss:
                yield _CostlyMove(decision, better, loss)
            done += 2 * self._playouts
            report(done / work)

    def loss(self, decision: _Decision, move: str, better: str) -> Interval | None:
        """By how much a move is worse than another, if it clearly is."""
        worth = self._forecaster.worth
        worse, best = (list(map(worth, self._test(decision, text))) for text in (move, better))
        deals = Clusters.of(range(self._playouts))
        mean = deals.share if self.counts_wins else deals.mean
        gap = (mean(best) - mean(worse)).interval(_COMPARISONS)
        floor = _MIN_ESTIMATED_POINTS if self._policy.has_estimate and not self.counts_wins else 0
        return gap if gap[0] > floor and misses(gap) else None

    def _shortlist(self, decisions: Sequence[_Decision]) -> list[tuple[_Decision, list[str]]]:
        """The decisions that are rated worst, each with its own move and then its best rivals."""
        most_decisions, most_rivals = _WITH_RATINGS if self._has_ratings else _WITHOUT_RATINGS
        suspects, gaps = [], {}
        # Of equals the later come first, since they are easier to judge.
        for decision in reversed(decisions):
            step, state, played = decision
            ratings = ratings_seen(state, stream(self._seed, f"review rate {step}"))
            own = ratings.pop(played)
            # The default rating looks one move ahead, which is too little to rule a move out.
            rivals = [move for move in ratings if ratings[move] > own or not self._has_ratings]
            rivals.sort(key=lambda move: -ratings[move])
            if rivals:
                gaps[step] = max(ratings[rivals[0]] - own, 0)
                suspects.append((decision, [played, *rivals[:most_rivals]]))
        return sorted(suspects, key=lambda suspect: -gaps[suspect[0].step])[:most_decisions]

    def forecasts(self, decision: _Decision, moves: Sequence[str]) -> Futures:
        return self._forecaster.compare({move: self._test(decision, move) for move in moves})

    def _test(self, decision: _Decision, move: str) -> list[Trial]:
        if (key := (decision.step, move)) not in self._tested:
            rng = stream(self._seed, f"review test {decision.step}")
            self._tested[key] = self._forecaster.play(decision.state, move, rng, self._playouts)
        return self._tested[key]


_Judge = _ExactJudge | _PlayoutJudge

_MAX_PLOTTED = 12
_COLUMNS = {"step": int, "move": str, "better": str, "loss": float, "low": float, "high": float}
_CAVEAT = " The judge knew every secret: give the state a redeal method."
_BAR = "{l_bar}{bar}| {elapsed}"


@dataclass(eq=False, repr=False)
class Review(Analysis):
    match: Match = field(kw_only=True)
    seat: int = field(kw_only=True)
    #: The rows of the table, each with its loss in words.
    mistakes: Sequence[Mistake] = field(kw_only=True)
    _judge: _Judge = field(kw_only=True)

    def check(self, step: int, move: Any) -> Retry:
        """Judge another move at one of the table's steps."""
        mistake, decision = self._at(step)
        tried, it = str(decision.state.find_move(move)), "The forecast is that it"
        if tried == mistake.better:
            return Retry(True, f"{it} gains {mistake.cost}.")
        if tried == mistake.move:
            return Retry(False, f"That is the move of the game. {it} loses {mistake.cost}.")
        try:
            loss = self._judge.loss(decision, tried, mistake.better)
            gain = self._judge.loss(decision, mistake.move, tried)
        except Unsolvable:
            return Retry(None, "That move leads to too many positions to solve.")
        if loss:
            start = f"{it} beats the move of the game, but still" if gain else it
            return Retry(False, f"{start} loses {_cost(loss, self._judge)}.")
        if gain:
            return Retry(True, f"{it} gains {_cost(gain, self._judge)}.")
        return Retry(None, "It is not clearly better than the move of the game.")

    def forecasts(self, step: int, tried: str | None = None) -> Futures:
        """For a board: those of the better move, of the game's, and of one more."""
        mistake, decision = self._at(step)
        moves = dict.fromkeys([mistake.better, mistake.move, tried or mistake.move])
        return self._judge.forecasts(decision, list(moves))

    def better_turn(self, step: int) -> list[str]:
        """For a board: the better move and the rest of its turn, chosen by what the seat sees."""
        mistake, (_, start, _) = self._at(step)
        moves, rng = [mistake.better], stream(0, "review turn")
        state = start.play(mistake.better)
        while (state.player, state.turn) == (self.seat, start.turn) and len(moves) < MAX_MOVES:
            moves.append(str(self._judge.bot(state.redeal(self.seat, rng), rng)))
            state = state.play(moves[-1])
        return moves

    def _at(self, step: int) -> tuple[Mistake, _Decision]:
        for mistake in self.mistakes:
            if mistake.step == step:
                return mistake, _Decision(mistake.step, self.match.states[step], mistake.move)
        steps = sorted(each.step for each in self.mistakes)
        raise ValueError(f"The mistakes are at steps {brief(steps)}, not {brief(step)}.")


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
        _Decision(step, state, str(move))
        for step, (state, move) in enumerate(zip(match.states, match.moves, strict=False))
        if state.player == seat and len(state.legal_moves()) > 1
    ]
    start = decisions[0].state if decisions else match.states[0]
    exact = partial(_ExactJudge, start, seat)
    for make_judge in (exact, partial(_PlayoutJudge, start, seat, match, seed, playouts)):
        with suppress(Unsolvable):
            judge: _Judge = make_judge()
            costly_moves = list(judge.costly_moves(decisions, report))
            break
    report(1)
    costly_moves.sort(key=lambda costly: (-costly.loss[0], costly.decision.step))
    rows = [(at.step, at.move, better, *loss) for at, better, loss in costly_moves]
    mistakes = tuple(
        Mistake(at.step, at.move, better, _cost(loss, judge)) for at, better, loss in costly_moves
    )
    name = shorten(match.names[seat])
    return Review(
        DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS),
        _finding(name, len(decisions), mistakes, judge) + _CAVEAT * would_leak(match.states[0]),
        {"mistakes": _plot(name, seat, costly_moves[:_MAX_PLOTTED], judge)},
        (charts.SIZE[0], height_for(min(len(costly_moves), _MAX_PLOTTED))),
        match=match,
        seat=seat,
        mistakes=mistakes,
        _judge=judge,
    )


def _cost(loss: Interval, judge: _Judge) -> str:
    if judge.counts_wins:
        return with_range(loss, percent, "of the win")
    return with_range(loss, number, "points")


def _finding(name: str, decisions: int, mistakes: Sequence[Mistake], judge: _Judge) -> str:
    if not decisions:
        return f"{name} has had no decision to review."
    kind = "mistake" if isinstance(judge, _ExactJudge) else "clear mistake"
    count = counted(len(mistakes), kind) if mistakes else f"no {kind}"
    if judge.ran_out_of_tests:
        count = f"at least {count}"
    found = f"Judged by {judge.name}, {name} made {count} in {counted(decisions, 'decision')}."
    if not mistakes:
        return found
    step, move, better, cost = mistakes[0]
    start = "The costliest is at" if len(mistakes) > 1 else "It is at"
    loses = "loses" if isinstance(judge, _ExactJudge) else "is forecast to lose"
    return f"{found} {start} step {step}: {quoted(move)} {loses} {cost} against {quoted(better)}."


def _plot(name: str, seat: int, costly_moves: Sequence[_CostlyMove], judge: _Judge) -> Panel:
    title = f"{name}: the costliest decisions"
    if not costly_moves:
        return partial(_plot_nothing, title)
    unit = "Share of the win" if judge.counts_wins else "Points"
    return ForestPlot(
        title,
        f"{unit} lost{'' if isinstance(judge, _ExactJudge) else ', with 95% interval'}",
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
