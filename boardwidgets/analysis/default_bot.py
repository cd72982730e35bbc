"""Which bot plays when none is named.

All work here is counted and never timed, and has seeds of its own. So a game gets the same bot in
every analysis and in every run. Libraries are imported late, since our own games need none.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import isfunction
from typing import Any, TypeVar

from ..bots.learner import Learned
from ..bots.simple import BotLike, name_of
from ..bots.solver import QUICK_POSITIONS, Perfect, Solver, limit_for
from ..bots.tree import MAX_MOVES as MOVES_OF_A_PLAYOUT
from ..core import Game, features_of
from ..core.teams import teams_of
from ..games import built_in_games
from ..matches.match import LIGHT_SEARCH
from .duels import duel, is_ahead, survey
from .workers import count_workers, progress_bar, run

T = TypeVar("T")

# A contest has so many seeds, with two games on each. The search is slow, and gets fewer.
SEEDS, _SEEDS_OF_THE_SEARCH = 100, 40
# The search plays only if its contest and all the games that were asked for take no more moves.
_MAX_MOVES_SEARCHED = 4_000_000
# A variant gets at most this share of the games that the bot first learned from.
_MAX_SHARE_FOR_A_VARIANT = 1 / 4
_MAX_REMEMBERED = 64


def default_bots(
    game: Game, variants: Sequence[Game], games: int, jobs: int | None, progress: bool
) -> list[BotLike]:
    """A bot for each variant of a game, to play so many `games` of each."""
    ours = tuple(built_in_games().values())
    own = [variant for variant in variants if not isinstance(variant, ours)]
    if not own:
        return ["greedy"] * len(variants)
    # A bad argument must not wait for a minute of learning.
    count_workers(jobs)
    base = _recall(own[0] if isinstance(game, ours) else game)
    bots = iter(_Chooser(jobs, progress).bots(base, own, games * len(own)))
    return ["greedy" if isinstance(variant, ours) else next(bots) for variant in variants]


def or_default(bot: T | None, game: Game, games: int, jobs: int | None, progress: bool) -> Any:
    """The bots that were named, or else the game's default."""
    return default_bots(game, [game], games, jobs, progress)[0] if bot is None else bot


# What has been worked out for a game is kept until its code changes.


@dataclass(eq=False)
class _Known:
    game: Game
    #: What its classes hold, and how some random games go, which covers the code that those call.
    code: list[Any]
    #: About how many moves the search makes to play one game.
    search_cost: float
    found: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self.found:
            self.found[key] = work()
        result: T = self.found[key]
        return result


_remembered: list[_Known] = []


def _recall(game: Game) -> _Known:
    games = survey(game)
    classes = (*type(game).__mro__, *type(games[0][0]).__mro__)
    code: list[Any] = [each for cls in classes for each in vars(cls).values() if isfunction(each)]
    searched = 0
    for states in games:
        for left, state in enumerate(reversed(states)):
            moves = [] if state.is_over else list(map(str, state.legal_moves()))
            code.append(hash((*moves, *state.scores(), state.is_over or state.estimate(0))))
            searched += min(len(moves) * left, MOVES_OF_A_PLAYOUT) * (len(moves) > 1)
    new = _Known(game, code, LIGHT_SEARCH.playouts * searched / len(games))
    known = next((each for each in _remembered if each.game == game and each.code == code), new)
    _remembered[:] = [known, *(each for each in _remembered if each is not known)][:_MAX_REMEMBERED]
    return known


@dataclass(frozen=True)
class _Chooser:
    jobs: int | None
    progress: bool

    def bots(self, base: _Known, variants: Sequence[Game], games: int) -> list[BotLike]:
        known = [base if variant is base.game else _recall(variant) for variant in variants]
        if all(each.once("perfect", partial(self._perfect, each.game)) for each in known):
            return [each.found["perfect"] for each in known]
        best = base.once("best", partial(self._learned_or_greedy, base))
        cost = max(each.search_cost for each in known) * (games + _SEEDS_OF_THE_SEARCH)
        if 0 < cost <= _MAX_MOVES_SEARCHED:
            contest = partial(self._gains, base.game, LIGHT_SEARCH, best, _SEEDS_OF_THE_SEARCH)
            if is_ahead(base.once("search", contest)):
                best = LIGHT_SEARCH
        if not isinstance(best, Learned):
            return [best] * len(known)
        more = max(round(best.games * min(1 / len(known), _MAX_SHARE_FOR_A_VARIANT)), 1)
        return [
            each.once((best, more), partial(self._adapted, best, base.game, each.game, more))
            if each is not base
            else best
            for each in known
        ]

    def _perfect(self, game: Game) -> Perfect | None:
        bar = progress_bar(desc="Solving", unit=" positions", leave=False, shown=self.progress)
        # The solver also visits positions that nobody reaches, so an error may never matter.
        with bar, suppress(Exception):
            solver = Solver(game, limit_for(game.start(0), QUICK_POSITIONS))
            solver.starts(None, bar.update)
            return None if solver.can_be_endless else Perfect(solver)
        return None

    def _learned_or_greedy(self, known: _Known) -> BotLike:
        game, features = known.game, features_of(known.game.start(0))
        # There is nothing to choose, or the learner could not be kept from the secrets.
        if not known.search_cost or (features.secrets and not features.redeal):
            return "greedy"
        learned = self._learned(game)
        return "greedy" if is_ahead(self._gains(game, "greedy", learned)) else learned

    def _adapted(self, bot: Learned, base: Game, variant: Game, games: int) -> Learned:
        """The bot after more learning, if that helps clearly more in the variant than in the base.

        Any two learned bots have unlike habits, which would pass for effects of the rule. So the
        same bot plays both, unless the rule is shown to change what good play is.
        """
        adapted = self._learned(variant, bot, games)
        if not is_ahead(here := self._gains(variant, adapted, bot)):
            return bot
        there = self._gains(base, adapted, bot)
        return adapted if is_ahead([a - b for a, b in zip(here, there, strict=True)]) else bot

    def _learned(
        self, game: Game, start: Learned | None = None, games: int | None = None
    ) -> Learned:
        from .training import Training

        training = Training(game, games, 1, start, self.jobs)
        what = "a variant" if start else f"{type(game).__name__}, as no bot is named"
        layout = "{l_bar}{bar}| {elapsed}<{remaining}"
        options: dict[str, Any] = {"total": 100, "bar_format": layout, "leave": not start}
        with progress_bar(desc=f"Learning {what}", shown=self.progress, **options) as bar:
            for spent in training:
                bar.update(int(100 * spent) - bar.n)
        return training.bot

    def _gains(self, game: Game, one: BotLike, other: BotLike, seeds: int = SEEDS) -> list[float]:
        task, keep = partial(duel, game, teams_of(game), one, other), ("", lambda _: None)
        bar = {"desc": f"Trying {name_of(one)} against {name_of(other)}", "leave": False}
        return run(task, seeds, self.jobs, self.progress, keep=keep, minimum=seeds, bar=bar)
