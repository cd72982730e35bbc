"""Puzzles from games that were played."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import log
from random import Random
from statistics import fmean
from typing import NamedTuple

from ..bots.solver import Solver, Unsolvable, best_of
from ..core import IllegalMove, State, brief, check_seed, counted, outlook, stream
from ..matches import Match
from ..matches.answers import MAX_TURN_MOVES, Attempt, Moves
from ..matches.puzzles import Puzzle
from .arguments import check_count
from .study import Study
from .wording import percent

# The best move must add this much to the share of the win, or score so many more points.
_MIN_SHARE_GAP, _MIN_POINTS_GAP = 0.1, 1
# A guess must not be likely to hit it.
_MAX_CHANCE_OF_GUESS = 0.5
_MIN_TURNS_PER_ANSWER = 4
# Turns that tie, such as a room and its mirror image, are all right.
_MAX_ANSWERS = 6
_MAX_TURNS = 400
# Of a position with more turns than that, only the first moves are asked for.
_HORIZONS = {MAX_TURN_MOVES: "this turn", 1: "with your next move", 2: "with your next two moves"}


class _Find(NamedTuple):
    state: State
    task: str
    answers: list[Moves]
    explanation: str
    #: It grows with the lead over the next best, and with the wrong turns for each right one.
    interest: float
    is_exact: bool = False


def _solved_find(state: State, solver: Solver, rng: Random) -> _Find | None:
    """The moves that are best under perfect play, unless looking one move ahead finds them."""
    seat, moves = state.player or 0, state.legal_moves()
    worths = solver.rate(state, moves)
    values = [worth.value for worth in worths]
    best = {str(worth.move) for worth in best_of(worths, state.player)}
    # Beside a move that wins at once, the others may be left unrated.
    if len(worths) < len(moves) or len(best) > _MAX_CHANCE_OF_GUESS * len(moves):
        return None
    is_share = not solver.goal.sign
    if is_share and seat:
        values = [1 - value for value in values]
    top = max(values)
    second = max(v for move, v in zip(moves, values, strict=True) if str(move) not in best)
    if top - second < (_MIN_SHARE_GAP if is_share else _MIN_POINTS_GAP):
        return None
    rated = dict(zip(map(str, moves), state.redeal(seat, rng).rate_moves(), strict=True))
    highest = max(rated.values())
    if all(move in best for move, rating in rated.items() if rating == highest):
        return None
    explanation = f"With perfect play, any other move is worse by {top - second:.3g} or more."
    if is_share:
        explanation = (
            f"With perfect play, it gives {percent(top)} of the win, "
            f"and the next best move gives {percent(second)}."
        )
    answers: list[Moves] = [(move,) for move in rated if move in best]
    interest = (top - second) * log(len(moves)) / len(best)
    return _Find(state, "Find the best move.", answers, explanation, interest, is_exact=True)


def _scoring_find(state: State, rng: Random, redeals: int) -> _Find | None:
    """The turn that scores best on every redeal, if the game's estimate agrees."""
    starts = [Attempt.of(state.redeal(state.player or 0, rng)) for _ in range(redeals)]
    for horizon, when in _HORIZONS.items():
        with suppress(_TooManyTurns):
            turns = list(_turns(starts, horizon, 1))
            if horizon == MAX_TURN_MOVES or len({turn.low for turn in turns}) > 1:
                return _best_turn(state, turns, when)
    return None


class _Turn(NamedTuple):
    """The same moves on each deal, with the lowest and highest that they score."""

    attempts: Sequence[Attempt]
    low: float
    high: float

    @property
    def moves(self) -> Moves:
        return self.attempts[0].moves

    @property
    def outlook(self) -> float:
        return fmean(outlook(attempt.state, attempt.seat) for attempt in self.attempts)


class _TooManyTurns(Exception):
    pass


def _best_turn(state: State, turns: Sequence[_Turn], when: str) -> _Find | None:
    # A turn that ends the game would get the final scoring, which is not its own doing.
    if len({turn.attempts[0].state.is_over for turn in turns}) > 1:
        return None
    top = max(turn.low for turn in turns)
    right = [turn for turn in turns if turn.low == top]
    wrong = [turn for turn in turns if turn.low != top]
    if len(turns) < _MIN_TURNS_PER_ANSWER * len(right):
        return None
    gap = top - max(turn.high for turn in wrong)
    if gap < _MIN_POINTS_GAP or max(t.outlook for t in right) <= max(t.outlook for t in wrong):
        return None
    answers = list(dict.fromkeys(_decisive_moves(turn, wrong) for turn in right))
    if len(answers) > _MAX_ANSWERS:
        return None
    task = f"Score the {'fewest' if state.game.lowest_wins else 'most'} points {when}."
    explanation = f"The next best is worse by {counted(round(gap, 2), 'point')}."
    return _Find(state, task, answers, explanation, gap * log(len(wrong)) / len(answers))


def _decisive_moves(turn: _Turn, wrong: Sequence[_Turn]) -> Moves:
    """The turn's moves, less those at its end that neither score nor can go wrong."""
    whole, moves = turn.attempts[0], turn.moves
    while len(shorter := moves[:-1]) > 0:
        can_go_wrong = any(other.moves[: len(shorter)] == shorter for other in wrong)
        if can_go_wrong or Attempt.of(whole.start, shorter).points != whole.points:
            break
        moves = shorter
    return moves


def _turns(attempts: Sequence[Attempt], horizon: int, estimate: int) -> Iterator[_Turn]:
    """Each way on, until the turn or the horizon ends, or the deals differ in their moves.

    `estimate` is Knuth's guess at the number of turns: the product of the choices so far.
    """
    first = attempts[0]
    stops = len(first.moves) == horizon or any(attempt.ends_turn for attempt in attempts)
    options = [] if stops else [attempt.state.legal_moves() for attempt in attempts]
    if len({tuple(map(str, moves)) for moves in options}) != 1:
        sign = -1 if first.start.game.lowest_wins else 1
        points = [sign * attempt.points for attempt in attempts]
        yield _Turn(attempts, min(points), max(points))
        return
    estimate *= len(options[0])
    if estimate > _MAX_TURNS:
        raise _TooManyTurns
    for same_move in zip(*options, strict=True):
        yield from _turns(list(map(Attempt.after, attempts, same_move)), horizon, estimate)


_MAX_COUNT = 100
# Of a study, so many games are searched for each puzzle that is asked for, if need be.
_GAMES_PER_PUZZLE = 4
# The search stops once it has so many to choose each puzzle from.
_FINDS_PER_PUZZLE = 2
_MAX_SOLVED_POSITIONS = 10_000
_REDEALS = 8
# An answer that the seat missed in the match is less obvious, and so many times as interesting.
_IF_MISSED = 2


class _Candidate(NamedTuple):
    interest: float
    puzzle: Puzzle


def find_puzzles(source: Match | Study, count: int = 5, seed: int | None = 0) -> list[Puzzle]:
    """Find positions in which one turn is clearly best and not obvious, the best puzzle first.

    Where the game can be solved, the task is the best move. Elsewhere it is the turn that scores
    best, whatever the hidden cards are. A warning says if fewer than `count` were found.
    """
    count, seed = check_count("count", count, maximum=_MAX_COUNT), check_seed(seed)
    if not isinstance(source, Match | Study):
        raise TypeError(f"find_puzzles takes a match or a study, not {brief(source)}.")
    matches: Iterable[Match] = [source] if isinstance(source, Match) else source.matches()
    solver = None
    with suppress(Unsolvable):
        solver = Solver(source.game, _MAX_SOLVED_POSITIONS)
    found: list[_Candidate] = []
    spare: list[_Candidate] = []
    for match in islice(matches, _GAMES_PER_PUZZLE * count):
        enough = len(found) + count
        for candidate in _candidates(match, solver, seed):
            known = [each.puzzle for each in (*found, *spare)]
            alike = [other for other in known if _share_an_answer(candidate.puzzle, other)]
            if not alike:
                found.append(candidate)
            elif all(_may_repeat(candidate.puzzle.state, other.state) for other in alike):
                spare.append(candidate)
            if len(found) == enough:
                break
        if len(found) >= _FINDS_PER_PUZZLE * count:
            break
    for candidates in (found, spare):
        candidates.sort(key=lambda each: each.interest, reverse=True)
    found = sorted([*found, *spare][:count], key=lambda each: each.interest, reverse=True)
    if len(found) < count:
        warnings.warn(
            f"Found {counted(len(found), 'puzzle')}, not {count}. A study of more games may hold "
            "more, if the game scores during play or is small enough to solve.",
            stacklevel=2,
        )
    return [candidate.puzzle for candidate in found]


def _share_an_answer(one: Puzzle, other: Puzzle) -> bool:
    """A good move that nobody makes stays the best for several turns."""
    first_moves = {moves[0] for moves in one.answers or ()}
    return any(moves[0] in first_moves for moves in other.answers or ())


def _may_repeat(one: State, other: State) -> bool:
    """Whether they are two positions of a game that always offers the same moves, as Nim does."""
    # Games often pass through one position, and differ only in their luck.
    if one == other.replace(luck=one.luck):
        return False
    opening = one.game.start(0)
    offers = [{str(move) for move in state.legal_moves()} for state in (opening, one, other)]
    return offers[0] >= offers[1] | offers[2]


def _candidates(match: Match, solver: Solver | None, seed: int) -> Iterator[_Candidate]:
    """The most promising first. A turn gives only one, or its later move would tell the earlier."""

    def interest(step: int, find: _Find) -> float:
        played = tuple(map(str, match.moves[step:]))
        was_missed = all(played[: len(moves)] != moves for moves in find.answers)
        return find.interest * (_IF_MISSED if was_missed else 1)

    turns = set()
    for step, rough in sorted(_finds(match, solver, seed), key=lambda pair: -interest(*pair)):
        state, rng = rough.state, stream(seed, f"confirm {step}")
        if state.turn in turns:
            continue
        if find := rough if rough.is_exact else _scoring_find(state, rng, _REDEALS):
            # The true deal may be one of the few on which the answer cannot be played.
            with suppress(IllegalMove):
                answers = [list(moves) for moves in find.answers]
                puzzle = Puzzle(state, find.task, answers, explanation=find.explanation)
                turns.add(state.turn)
                yield _Candidate(interest(step, find), puzzle)


def _finds(match: Match, solver: Solver | None, seed: int) -> Iterator[tuple[int, _Find]]:
    """From the end backwards, since an ending can often be solved when the whole game cannot."""
    for step, state in reversed(list(enumerate(match.states))):
        if state.is_over or len(state.legal_moves()) < 2:
            continue
        rng, find = stream(seed, f"puzzle {step}"), None
        try:
            find = None if solver is None else _solved_find(state, solver, rng)
        except Unsolvable:
            solver = None
        if solver is None:
            # One deal rules out most positions, at a fraction of the cost.
            find = _scoring_find(state, rng, 1)
        if find:
            yield step, find
