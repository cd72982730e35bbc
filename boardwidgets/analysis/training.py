"""Self-play, and the arithmetic that turns its games into a better bot.

Each round plays some games, judges every move by a critic, and takes one step of the natural
policy gradient. Both are linear, so that they can be solved for, and need few games.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, repeat
from math import fsum
from random import Random
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.signal import lfilter
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from threadpoolctl import threadpool_limits

from ..bots.facts import Numbers
from ..bots.learner import DETAIL, Learned, Look, Reader, chances, is_place
from ..bots.simple import BuiltIn
from ..core import Game, State, draw_luck, features_of, stream
from ..core.chance import weighted_place
from ..core.state import Stepwise
from ..core.teams import teams_of
from .duels import states_of, winners_of
from .stats import Array
from .workers import run

# Playing.

_MIN_EXAMPLES, _MAX_EXAMPLES, _MAX_GAMES_SURVEYED = 300, 500, 100
# Before it goes on learning, a bot's preferences shrink to this share.
_SURENESS = 1 / 5
# A move that is seldom on offer falls behind before it has been tried, and so would never be.
# So each has a chance of its own, which fades once it has lately been made about so many times.
_TRIES, _TRIES_MEMORY = 20, 0.95
# Such whims take at most this share of a choice, and die away over this last share of the budget.
_MAX_WHIMS, _SETTLING = 0.3, 1 / 3

# Work is counted and never timed, so that a seed repeats. A unit is about a microsecond.
_WORK_OF_A_MOVE, _WORK_OF_A_CHOICE, _WORK_OF_A_NUMBER = 30, 80, 2
_WORK_OF_A_TRY, _WORK_OF_AN_ESTIMATE = 40, 60
_ROUNDS, _WORK_OF_A_ROUND, _WORK_OF_A_TABLETOP_ROUND = 75, 800_000, 1_200_000
_MIN_ROUNDS, _MIN_GAMES_A_ROUND, _MAX_GAMES_A_ROUND = 30, 4, 300


class Choice(NamedTuple):
    seat: int
    turn: int
    look: Look
    chances: list[float]
    chosen: int
    #: How much of its game's choices came before it, from 0 to 1.
    lateness: float = 0.0


class Episode(NamedTuple):
    """One game."""

    choices: list[Choice]
    scores: Sequence[float]
    winners: Sequence[int]
    work: int


@dataclass(frozen=True)
class _Explorer(BuiltIn):
    """Plays as the bot does while it learns, and notes each choice."""

    bot: Learned
    #: For some moves, a chance of being tried, however poor the bot thinks them.
    whims: Numbers
    choices: list[Choice] = field(default_factory=list)

    looks: ClassVar[bool] = False

    def choose(self, state: State, moves: Sequence[Any], rng: Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        look = self.bot.reader.look(state, moves, rng)
        whims = [self.whims.get(text_of(traits), 0.0) for traits in look.traits]
        scale = min(_MAX_WHIMS / (fsum(whims) or 1), 1)
        rest, liked = 1 - scale * fsum(whims), chances(self.bot.weigh(look))
        likely = [rest * own + scale * whim for own, whim in zip(liked, whims, strict=True)]
        chosen = weighted_place(likely, rng)
        self.choices.append(Choice(state.player or 0, state.turn, look, likely, chosen))
        return moves[chosen]


def text_of(traits: Numbers) -> str:
    """A move's whole text is its first trait."""
    return next(iter(traits))


def seed_of(seed: int, purpose: str, index: int) -> int:
    return draw_luck(stream(seed, f"{purpose} {index}"))


def _self_play(game: Game, bot: Learned, whims: Numbers, seed: int, index: int) -> Episode:
    explorer = _Explorer(bot, whims)
    *earlier, last = states_of(game, explorer, seed_of(seed, "self-play", index))
    work, features = _WORK_OF_A_MOVE * (len(earlier) + 1), features_of(last)
    # A game's own ratings stand in for a try, and its estimates are asked for each seat.
    estimates = game.players if features.estimate and not features.ratings else 0
    work_of_a_try = _WORK_OF_A_TRY + _WORK_OF_AN_ESTIMATE * estimates
    for facts, traits, tried in (choice.look for choice in explorer.choices):
        work += _WORK_OF_A_CHOICE + work_of_a_try * tried
        work += _WORK_OF_A_NUMBER * (len(facts) + sum(map(len, traits)))
    count = len(explorer.choices)
    choices = [each._replace(lateness=at / count) for at, each in enumerate(explorer.choices)]
    return Episode(choices, tuple(last.scores()), winners_of(last), work)


def _beginner(game: Game, seed: int) -> Learned:
    """A bot that has seen some random games, and plays at random."""
    examples: list[State] = []
    for index in range(_MAX_GAMES_SURVEYED):
        states = states_of(game, "random", seed_of(seed, "survey", index))
        examples += [state for state in states if not state.is_over]
        if index and len(examples) >= _MIN_EXAMPLES:
            break
    if not examples:
        raise ValueError("The game is over before anyone moves, so there is nothing to learn.")
    every = 1 + len(examples) // _MAX_EXAMPLES
    return Learned(Reader(examples[::every], stream(seed, "survey")))


def _less_sure(bot: Learned) -> Learned:
    """A bot that never tries a move cannot find out that a new rule has made it good."""
    biases = {trait: _SURENESS * bias for trait, bias in bot.biases.items()}
    weights = {trait: [_SURENESS * each for each in row] for trait, row in bot.weights.items()}
    return replace(bot, biases=biases, weights=weights)


# Learning.

# A fact is used once it is seen in this share of a round's choices, if there is room.
# Room is added round by round, since some facts come only with good play.
_MIN_SHARE, _FIRST_FACTS, _MORE_FACTS, _MAX_FACTS = 0.02, 240, 2, 450
# A trait gets a weight for each fact once a round has it so often, if there is room.
_MIN_COUNT, _MAX_WEIGHTED = 8, 200
# If moves name more cells than this, there are too many to learn when each is good.
_MAX_PLACES = 30
# What a win adds to a payoff, beside points that vary by 1.
_WIN_WEIGHT = 0.7
# How far ahead a choice is judged by what happened, and not by the critic's guess.
_LAMBDA, _CRITIC_LAMBDA = 0.7, 0.8
# The share of its evidence that the critic keeps from each round to the next.
_CRITIC_MEMORY = 0.88
# Roughly, how many choices it takes to move a weight of each kind.
_CRITIC_RIDGE, _BIAS_RIDGE, _DETAIL_RIDGE, _FACT_RIDGE = 60, 3, 150, 1500
_FREEDOM, _MAX_RELEVANCE = 0.5, 40
# A step's size, the most that it may change the worths, and how much it shrinks by the end.
_STEP, _MAX_CHANGE, _SLOWING = 3, 0.4, 0.6
# All weights fade by this share in a round, so that a move that once was bad gets another try.
_FADING = 0.03
_ITERATIONS = 12


class Training:
    """Iterate over it to learn. `bot` is whole after each round, and if a round is interrupted."""

    def __init__(
        self, game: Game, games: int | None, seed: int, start: Learned | None, jobs: int | None
    ) -> None:
        self.game, self._budget, self._seed, self._jobs = game, games, seed, jobs
        self.bot = _less_sure(start) if start else _beginner(game, seed)
        self.teams = teams_of(game)
        #: Those of the latest round.
        self.choices: list[Choice] = []
        self.games = 0
        # A bot that can already play takes small steps, so that noise does not undo its skill.
        self._pace = 0.4 if start else 1.0
        self._critic = _Critic()
        #: How often each move has lately been made.
        self._tries: Numbers = {}

    def __iter__(self) -> Iterator[float]:
        """The share of the budget that is spent, after each round."""
        size, work, spent = _MIN_GAMES_A_ROUND, 0, 0.0
        is_tabletop = isinstance(self.game.start(self._seed), Stepwise)
        work_of_a_round = _WORK_OF_A_TABLETOP_ROUND if is_tabletop else _WORK_OF_A_ROUND
        while spent < 1:
            if self._budget:
                size = min(size, max(self._budget // _MIN_ROUNDS, _MIN_GAMES_A_ROUND))
                size = min(size, self._budget - self.games)
            task = partial(_self_play, self.game, self.bot, self._whims(spent), self._seed)
            end = self.games + size
            keep = "bot", lambda _: self.bot
            episodes = run(task, end, self._jobs, False, keep=keep, first=self.games, minimum=end)
            work += (done := sum(episode.work for episode in episodes))
            # More threads would round differently, and so give another bot for the same seed.
            with threadpool_limits(1):
                bot = self._improved(episodes, spent, min(done / work_of_a_round, 1))
            self.bot, self.games = replace(bot, games=bot.games + size), end
            self.choices = [choice for episode in episodes for choice in episode.choices]
            full = min(_MAX_GAMES_A_ROUND, work_of_a_round * size // done)
            size = max(full, _MIN_GAMES_A_ROUND)
            by_default = max(work / work_of_a_round, end / _MAX_GAMES_A_ROUND) / _ROUNDS
            spent = min(end / self._budget if self._budget else by_default, 1.0)
            yield spent

    def _whims(self, spent: float) -> Numbers:
        made = Counter(text_of(each.look.traits[each.chosen]) for each in self.choices)
        self._tries = {
            text: _TRIES_MEMORY * self._tries.get(text, 0) + made[text] for text in self.bot.weights
        }
        share = min((1 - spent) / _SETTLING, 1)
        return {text: share * (1 + n / _TRIES) ** -2 for text, n in self._tries.items()}

    def _improved(self, episodes: list[Episode], spent: float, fullness: float) -> Learned:
        seats = range(self.game.players)
        lines = [[c for c in each.choices if c.seat == seat] for each in episodes for seat in seats]
        choices = list(chain.from_iterable(lines))
        if not choices:
            return self.bot
        all_facts = [choice.look.facts for choice in choices]
        columns = _with_new_facts(self.bot, all_facts)
        facts = numbers_matrix(all_facts, columns).toarray()
        advantages = self._critic.judge(lines, facts, self._payoffs(episodes).ravel())
        pace = self._pace * (1 - _SLOWING * spent)
        return _stepped(self.bot, columns, choices, facts, advantages, pace, pace * fullness)

    def _payoffs(self, episodes: list[Episode]) -> Array:
        """For each game and seat: its result and its points, both measured from its rivals'."""
        sign = -1 if self.game.lowest_wins else 1
        points = sign * np.array([episode.scores for episode in episodes], dtype=float)
        wins = np.array([self.teams.win_shares(episode.winners) for episode in episodes])
        rivals = np.not_equal.outer(self.teams.of_seat, self.teams.of_seat)
        lead = np.eye(len(rivals)) - rivals / np.maximum(rivals.sum(axis=0), 1)
        points, wins = points @ lead, wins @ lead
        # Points show small gains that wins do not, but only count as far as they go with winning.
        trust = 1.0
        if wins.std() and points.std():
            trust = max(np.corrcoef(wins.ravel(), points.ravel())[0, 1], 0)
        payoffs: Array = _WIN_WEIGHT * wins + trust * points / self._critic.spread(points)
        return payoffs


def _with_new_facts(bot: Learned, all_facts: list[Numbers]) -> dict[str, int]:
    """The facts in use, and then the commonest others that vary and do not repeat another."""
    columns, counts = bot.columns, Counter(chain.from_iterable(all_facts))
    new = [n for n, count in counts.items() if count >= _MIN_SHARE * len(all_facts)]
    unwanted = columns.keys() | bot.reader.fields.misreadings(counts)
    new = sorted(set(new) - unwanted, key=lambda name: (-counts[name], len(name), name))
    names, room = list(columns), min(max(_FIRST_FACTS, len(columns) + _MORE_FACTS), _MAX_FACTS)
    if len(names) < room:
        sample = all_facts[:: 1 + len(all_facts) // 500]
        values = numbers_matrix(sample, _numbered(names + new)).toarray().T
        seen = {row.tobytes() for row in values[: len(names)]}
        for name, row in zip(new, values[len(names) :], strict=True):
            if len(names) < room and row.std() > 1e-9 and row.tobytes() not in seen:
                names.append(name)
                seen.add(row.tobytes())
    return _numbered(names)


def _numbered(names: Any) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}


def numbers_matrix(rows: Sequence[Numbers], columns: Mapping[str, int]) -> Any:
    """A sparse matrix of the numbers that have a column."""
    places = np.fromiter(map(columns.get, chain.from_iterable(rows), repeat(-1)), int)
    values = np.fromiter(chain.from_iterable(row.values() for row in rows), float)
    owners, kept = np.repeat(np.arange(len(rows)), list(map(len, rows))), places >= 0
    return csr_array((values[kept], (owners[kept], places[kept])), (len(rows), len(columns)))


def _spreads(facts: Array) -> Array:
    """What to divide each fact by. A rare one is not blown up."""
    spreads: Array = np.sqrt(facts.var(axis=0) + 0.1)
    return spreads


class _Critic:
    """Predicts a seat's payoff from the facts and the turn, by least-squares TD(λ)."""

    def __init__(self) -> None:
        self._matrix, self._target, self._sizes = np.zeros((0, 0)), np.zeros(0), np.zeros(0)
        self._turns, self._variance = 0.0, 0.0

    def spread(self, points: Array) -> float:
        """How much the points vary, in this round and the last few."""
        self._variance = 0.8 * (self._variance or points.var()) + 0.2 * points.var()
        return float(np.sqrt(self._variance)) or 1.0

    def judge(self, lines: list[list[Choice]], facts: Array, payoffs: Array) -> Array:
        """How much better than expected each choice turned out. A line is one seat's in a game."""
        turns = np.array([choice.turn for line in lines for choice in line], dtype=float)
        self._turns = self._turns or turns.max() + 1
        lateness = turns / (turns + self._turns)
        plain = np.column_stack([np.ones(len(facts)), facts])
        # Side by side, so that the columns keep their places as facts are added.
        inputs = np.stack([plain, plain * lateness[:, None]], axis=2).reshape(len(facts), -1)
        ends = np.cumsum(list(map(len, lines)))
        spans = [slice(end - len(line), end) for line, end in zip(lines, ends, strict=True)]
        drops, rewards, traces = inputs.copy(), np.zeros(len(facts)), np.zeros_like(inputs)
        for span, payoff in zip(spans, payoffs, strict=True):
            if span.start < span.stop:
                drops[span][:-1] -= inputs[span][1:]
                rewards[span.stop - 1] = payoff
                traces[span] = lfilter([1], [1, -_CRITIC_LAMBDA], inputs[span], axis=0)
        new, kept = (0, inputs.shape[1] - len(self._target)), _CRITIC_MEMORY
        self._matrix = kept * np.pad(self._matrix, new) + traces.T @ drops
        self._target = kept * np.pad(self._target, new) + traces.T @ rewards
        ridge = _CRITIC_RIDGE * np.outer(np.r_[1e-3, _spreads(facts) ** 2], [1, 0.03]).ravel()
        errors = rewards - drops @ np.linalg.solve(self._matrix + np.diag(ridge), self._target)
        for span in spans:
            if span.start < span.stop:
                errors[span] = lfilter([1], [1, -_LAMBDA], errors[span][::-1])[::-1]
        advantages: Array = (errors - errors.mean()) / (errors.std() + 1e-9)
        return advantages


def _stepped(
    bot: Learned,
    columns: dict[str, int],
    choices: list[Choice],
    facts: Array,
    advantages: Array,
    pace: float,
    fading: float,
) -> Learned:
    """The bot, moved toward a ridge regression of the advantages on what it weighs."""
    moves = [traits for choice in choices for traits in choice.look.traits]
    counts = Counter(chain.from_iterable(moves))
    wanted = [t for t, n in counts.most_common() if n >= _MIN_COUNT and t not in bot.weights]
    wanted = [trait for trait in wanted if not trait.startswith(DETAIL)]
    if sum(map(is_place, counts)) > _MAX_PLACES:
        wanted = [trait for trait in wanted if not is_place(trait)]
    weighted = [*bot.weights, *wanted][:_MAX_WEIGHTED] if columns else []
    names = list(dict.fromkeys([*weighted, *counts]))
    old = np.zeros((len(weighted), len(columns)))
    for row, known in zip(old, bot.weights.values(), strict=False):
        row[: len(known)] = known

    # Traits and facts are brought to like sizes, so that one ridge suits them all.
    traits = numbers_matrix(moves, _numbered(names))
    sizes = np.sqrt((traits**2).sum(axis=0) / np.maximum((traits != 0).sum(axis=0), 1)).clip(1)
    traits = csr_array(traits.multiply(1 / sizes))
    means, spreads = facts.mean(axis=0), _spreads(facts)
    inputs = ((facts - means) / spreads).astype(np.float32)
    units = np.outer(1 / sizes[: len(weighted)], 1 / spreads)

    lengths = np.array([len(choice.chances) for choice in choices])
    firsts, choice_of = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(choices)), lengths)
    likely = np.concatenate([choice.chances for choice in choices])
    some = traits[:, : len(weighted)].tocoo()
    cells = choice_of[some.row] * len(weighted) + some.col
    spread_out = csr_array((some.data, (some.row, cells)), (len(moves), len(choices) * len(old)))

    def worths(step: Array) -> Any:
        """What a step adds to each move, less the mean for its choice."""
        by_facts = inputs @ step[len(names) :].reshape(old.shape).T.astype(np.float32)
        added = traits @ step[: len(names)] + spread_out @ by_facts.ravel()
        return added - np.add.reduceat(likely * added, firsts)[choice_of]

    def blame(amounts: Array, power: int = 1) -> Any:
        """An amount for each move, shared out among the weights that make up its worth."""
        own, out, by = (traits, spread_out, inputs)
        if power > 1:
            own, out, by = own**2, out**2, by**2
        by_choice = (out.T @ amounts).reshape(len(choices), len(old)).astype(np.float32)
        return np.r_[own.T @ amounts, (by_choice.T @ by).ravel()]

    pulls = -likely * advantages[choice_of]
    pulls[firsts + [choice.chosen for choice in choices]] += advantages
    # Few facts matter to a trait. Those that have mattered so far may move faster.
    so_far = (old / units) ** 2
    relevance = so_far / (so_far.mean() + 1e-12) if so_far.size else so_far
    freedom = 1 + _FREEDOM * (relevance + relevance.mean(axis=0)).clip(0, _MAX_RELEVANCE)
    bias_ridge = [_DETAIL_RIDGE if n.startswith(DETAIL) else _BIAS_RIDGE for n in names]
    ridge = np.r_[bias_ridge, (_FACT_RIDGE / freedom).ravel()]
    diagonal, shape = blame(likely * (1 - likely), 2) + ridge, (len(ridge), len(ridge))
    fisher = LinearOperator(shape, lambda s: blame(likely * worths(s)) + ridge * s, dtype=float)
    jacobi = LinearOperator(shape, lambda step: step / diagonal, dtype=float)
    step, _ = cg(fisher, blame(pulls), M=jacobi, maxiter=_ITERATIONS, rtol=0.02)
    change = np.sqrt(likely @ worths(step) ** 2 / len(choices))
    step *= pace * min(_STEP, _MAX_CHANGE / (change + 1e-9))

    kept = 1 - _FADING * fading
    added = step[len(names) :].reshape(old.shape) * units
    shifts = step[: len(names)] / sizes
    shifts[: len(weighted)] -= added @ means
    biases = {name: kept * bias for name, bias in bot.biases.items()}
    for name, shift in zip(names, shifts.tolist(), strict=True):
        biases[name] = biases.get(name, 0.0) + shift
    weights = dict(zip(weighted, (kept * old + added).tolist(), strict=True))
    return replace(bot, biases=biases, weights=weights, columns=columns)
