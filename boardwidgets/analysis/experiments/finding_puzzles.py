"""Puzzles from games that were played."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...bots.solver import Solver, Unsolvable
from ...core import IllegalMove, State, brief, check_seed, counted, stream
from ...matches import Match
from ...puzzles import Puzzle
from ..arguments import check_count
from ..studies.study import Study
from .best_turns import Find, scoring_find, solved_find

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

    def interest(step: int, find: Find) -> float:
        played = tuple(map(str, match.moves[step:]))
        was_missed = all(played[: len(moves)] != moves for moves in find.answers)
        return find.interest * (_IF_MISSED if was_missed else 1)

    turns = set()
    for step, rough in sorted(_finds(match, solver, seed), key=lambda pair: -interest(*pair)):
        state, rng = rough.state, stream(seed, f"confirm {step}")
        if state.turn in turns:
            continue
        if find := rough if rough.is_exact else scoring_find(state, rng, _REDEALS):
            # The true deal may be one of the few on which the answer cannot be played.
            with suppress(IllegalMove):
                answers = [list(moves) for moves in find.answers]
                puzzle = Puzzle(state, find.task, answers, explanation=find.explanation)
                turns.add(state.turn)
                yield _Candidate(interest(step, find), puzzle)


def _finds(match: Match, solver: Solver | None, seed: int) -> Iterator[tuple[int, Find]]:
    """From the end backwards, since an ending can often be solved when the whole game cannot."""
    for step, state in reversed(list(enumerate(match.states))):
        if state.is_over or len(state.legal_moves()) < 2:
            continue
        rng, find = stream(seed, f"puzzle {step}"), None
        try:
            find = None if solver is None else solved_find(state, solver, rng)
        except Unsolvable:
            solver = None
        if solver is None:
            # One deal rules out most positions, at a fraction of the cost.
            find = scoring_find(state, rng, 1)
        if find:
            yield step, find
