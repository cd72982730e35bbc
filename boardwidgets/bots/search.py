"""The search bot: it proves wins where it can, and simulates the other moves."""

from __future__ import annotations

import operator
import random
import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, isqrt
from typing import TYPE_CHECKING, Any, TypeGuard

from ..core import State, brief, choice, features_of, shuffled, unknown
from ..core.data import private_copy
from .simple import BotLike, BuiltIn, Greedy, Random, is_ours, name_of, rate
from .tree import MAX_MOVES, Budget, Candidate, Information, best_move, policy_for

if TYPE_CHECKING:
    from .learner import Learned

# Proving wins where nothing is hidden: an AND/OR search, by iterative deepening.

# Passing through a known position is about this many times quicker than making a move.
_VISITS_PER_MOVE = 4
# A game with no more lines of play than this may well be solved, since many of them meet.
_MAX_SMALL_LINES = 10**8
_PROBES = 4


def looks_small(root: State, rng: random.Random) -> bool:
    """Knuth's estimate of the game's size: multiply the numbers of moves along a random line."""
    for _ in range(_PROBES):
        state, lines = root, 1
        for _ in range(MAX_MOVES):
            moves = state.legal_moves()
            lines *= len(moves)
            if lines > _MAX_SMALL_LINES:
                return False
            state = state.advance(choice(moves, rng))
            if state.is_over:
                break
    return True


class _OutOfMoves(Exception):
    """The budget is spent."""


@dataclass(slots=True)
class _Position:
    """An entry of the transposition table."""

    state: State
    #: For each seat, a number of moves within which it can force a win; infinite if none is known.
    wins_within: list[float]
    #: For each seat, a number of moves within which it cannot; infinite if it never can.
    fails_within: list[float]
    #: The legal moves with their indices, the most promising first. Empty until they are needed.
    moves: list[tuple[int, Any]] = field(default_factory=list)
    #: Where each move that has been tried leads, by its index.
    children: dict[int, _Position] = field(default_factory=dict)


class Prover:
    """Looks for a seat that can win alone, whatever the other seats and the dice do."""

    def __init__(self, root: State, max_moves: float) -> None:
        self._root, self._max_moves, self._players = root, max_moves, root.game.players
        self._information = Information(root)
        self._known: dict[Hashable, _Position] = {}
        # Stands for any position after a roll. No proof may pass through it.
        self._uncertain = _Position(root, [inf] * self._players, [inf] * self._players)
        self._met_chance = self._met_winner = False
        # The killer heuristic: a move that settled one position may settle its neighbours too.
        self._killers: dict[int, Any] = {}
        #: The work done so far.
        self.moves_made = 0.0
        #: Whether the result of best play is known.
        self.is_complete = False

    def best_moves(self, moves: Sequence[Any]) -> list[int]:
        """The indices of the quickest proven wins, or else of the moves not proven to lose.

        If all are, it gives those that hold out longest.
        """
        seat = self._root.player or 0
        rivals = [other for other in range(self._players) if other != seat]
        kept = list(range(len(moves)))
        with suppress(_OutOfMoves):
            after = [self._after(self._root, move) for move in moves]
            for depth in range(MAX_MOVES):
                winning = [i for i in kept if self._wins(after[i], seat, depth)]
                safe = winning or [
                    i for i in kept if not any(self._wins(after[i], r, depth) for r in rivals)
                ]
                kept = safe or kept
                if winning or not safe or len(kept) == 1:
                    self.is_complete = True
                    break
                if all(min(after[i].fails_within) == inf for i in kept):
                    # Nobody can force a win. That is a draw only between two rivals without dice.
                    self.is_complete = (
                        len(rivals) == 1 and self._met_winner and not self._met_chance
                    )
                    break
        return kept

    def _wins(self, position: _Position, seat: int, depth: int) -> bool:
        """Whether the seat can force a win within `depth` moves."""
        if position.fails_within[seat] >= depth:
            return False
        if position.wins_within[seat] <= depth:
            return True
        self._spend(1 / _VISITS_PER_MOVE)
        if not position.moves:
            killer = self._killers.get(depth)
            legal = enumerate(position.state.legal_moves())
            position.moves = sorted(legal, key=lambda pair: pair[1] != killer)
        # The seat needs one move that wins. A rival needs one move that stops it.
        is_own = position.state.player == seat
        wins, fails_within = False, inf
        for place, (index, move) in enumerate(position.moves):
            if index not in position.children:
                position.children[index] = self._after(position.state, move)
            child = position.children[index]
            wins = self._wins(child, seat, depth - 1)
            if not wins:
                fails_within = min(fails_within, child.fails_within[seat] + 1)
            if wins == is_own:
                others = position.moves[:place] + position.moves[place + 1 :]
                position.moves, self._killers[depth] = [(index, move), *others], move
                break
        if wins:
            position.wins_within[seat] = depth
        else:
            position.fails_within[seat] = fails_within
        return wins

    def _after(self, state: State, move: Any) -> _Position:
        self._spend(1)
        after = state.advance(move)
        # A move renews the luck only if it drew on chance.
        if after.luck != state.luck:
            self._met_chance = True
            return self._uncertain
        key = self._information.key(after, 0)
        if key not in self._known:
            self._known[key] = self._new_position(after)
        return self._known[key]

    def _new_position(self, state: State) -> _Position:
        fails_within = inf if state.is_over else 0
        position = _Position(state, [inf] * self._players, [fails_within] * self._players)
        if state.is_over and len(winners := list(state.winners())) == 1:
            position.wins_within[winners[0]], position.fails_within[winners[0]] = 0, -1
            self._met_winner = True
        return position

    def _spend(self, moves: float) -> None:
        self.moves_made += moves
        if self.moves_made > self._max_moves:
            raise _OutOfMoves


# The search bot: which moves it tries, and what its budget buys.

MAX_PLAYOUTS = 10_000

# One unit of the budget buys `MAX_MOVES` moves, in a limited number of simulations. If playouts are
# random, that is one for each legal move, and these. If they are greedy, it is just one.
_EXTRA_SIMULATIONS = 2
# The share of the moves that may go on proofs.
_PROOF_SHARE = 0.07
_PROOF_SHARE_IF_SMALL = 0.5

# A move that the game rates this many points below the best is not tried.
_MAX_RATING_GAP = 6.0
# Moves with the same rating are often much alike, so they fill a shortlist only to this length.
_MAX_WITH_TIES = 3
# Ratings this close differ only by rounding.
_TIE = 1e-6


@dataclass(frozen=True)
class Search(BuiltIn):
    """Information-set Monte Carlo tree search, which proves wins where nothing is hidden.

    `playouts` is its budget for one move. Each unit buys one long playout, or several short ones.
    A `guide` is a bot that makes the moves of the playouts, and says which moves to try first.
    """

    playouts: int = 64
    guide: BotLike | None = None

    def __post_init__(self) -> None:
        count: Any = self.playouts
        if isinstance(count, bool) or not hasattr(count, "__index__"):
            raise TypeError(f"playouts is a whole number, not {brief(count)}.")
        if not 2 <= count <= MAX_PLAYOUTS:
            raise ValueError(f"playouts is from 2 to {MAX_PLAYOUTS:,}, not {brief(count)}.")
        object.__setattr__(self, "playouts", operator.index(count))
        if self.guide is not None:
            object.__setattr__(self, "guide", resolve(self.guide))

    @property
    def name(self) -> str:
        guide = "" if self.guide is None else f", guide={name_of(self.guide)}"
        return f"{super().name}(playouts={self.playouts}{guide})"

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        # The caller may have handed over the true cards and dice.
        root, features = state.redeal(state.player or 0, rng), features_of(state)
        candidates, policy = self._ranked(root, moves, rng), policy_for(root)
        if self.guide is not None:
            policy = policy._replace(move=self._ask_guide)
        per_unit = len(moves) + _EXTRA_SIMULATIONS if policy.is_random else 1
        simulations, max_moves = self.playouts * per_unit, float(self.playouts * MAX_MOVES)

        if not features.redeal and root.game.players > 1:
            share = _PROOF_SHARE_IF_SMALL if looks_small(root, rng) else _PROOF_SHARE
            prover = Prover(root, share * max_moves)
            candidates = [candidates[i] for i in prover.best_moves([c.move for c in candidates])]
            max_moves -= prover.moves_made
            if prover.is_complete:
                # The result is settled. What is left is the margin, or the chance of a blunder.
                simulations = self.playouts

        if features.ratings or _is_learned(self.guide):
            length = max(isqrt(self.playouts), 2)
            candidates = _shortlist(candidates)[:length]
            # A short list needs fewer simulations, and saves time.
            simulations = self.playouts * len(candidates) // (length + 1)
        if len(candidates) == 1:
            return candidates[0].move
        return best_move(root, candidates, policy, Budget(simulations, max_moves), rng)

    def _ranked(self, state: State, moves: Sequence[Any], rng: random.Random) -> list[Candidate]:
        """The moves worth a look, with the best rated first and ties in a random order."""
        guide = self.guide
        ratings = guide.rate(state, moves, rng) if _is_learned(guide) else rate(state, moves)
        rated = shuffled(zip(moves, ratings, strict=True), rng)
        if guide is not None and not _is_learned(guide):
            first, best = str(self._ask_guide(state, rng)), max(ratings)
            rated = [(move, best if str(move) == first else rating) for move, rating in rated]
            rated.sort(key=lambda pair: str(pair[0]) != first)
        rated.sort(key=lambda pair: -pair[1])
        if not features_of(state).ratings and not _is_learned(guide):
            # The default rating has seen one redeal and one move, so it only sets the order.
            return [Candidate(move) for move, _ in rated]
        best = rated[0][1]
        # An infinite rating cannot be taken from itself.
        gaps = [(move, 0 if rating == best else best - rating) for move, rating in rated]
        return [Candidate(move, gap) for move, gap in gaps if gap <= _MAX_RATING_GAP]

    def _ask_guide(self, state: State, rng: random.Random) -> Any:
        """A playout holds cards and dice that the seat to move must not see."""
        guide: Any = self.guide
        if is_ours(guide) and not guide.looks:
            return guide(state, rng)
        return state.find_move(guide(private_copy(state.redeal(state.player or 0, rng)), rng))


def _is_learned(guide: object) -> TypeGuard[Learned]:
    """Told without importing the learner, which every playable page would then carry."""
    return isinstance(guide, BuiltIn) and hasattr(guide, "rate")


def _shortlist(ranked: Sequence[Candidate]) -> list[Candidate]:
    """One move of each rating, and then a few more if those are few."""
    distinct, ties = [ranked[0]], list[Candidate]()
    for before, candidate in pairwise(ranked):
        (ties if candidate.gap - before.gap < _TIE else distinct).append(candidate)
    return distinct + ties[: max(_MAX_WITH_TIES - len(distinct), 0)]


# Bots by name.

_NAMED: dict[str, BuiltIn] = {"random": Random(), "greedy": Greedy(), "search": Search()}
_SEARCH = re.compile(r"search\(playouts=(-?[0-9]{1,20})\)")


def resolve(bot: BotLike) -> Callable[[Any, random.Random], Any]:
    """The callable that a bot or its name stands for."""
    if isinstance(bot, str):
        if budget := _SEARCH.fullmatch(bot):
            return Search(int(budget[1]))
        if bot not in _NAMED:
            raise ValueError(unknown("bot", bot, _NAMED))
        return _NAMED[bot]
    if isinstance(bot, type):
        raise TypeError(f"{bot.__name__} is a class. Make a bot from it: {bot.__name__}().")
    if not callable(bot):
        raise TypeError(f"A bot is a name or a callable (state, rng) -> move, not {brief(bot)}.")
    return bot
