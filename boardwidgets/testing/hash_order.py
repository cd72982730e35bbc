"""A set of texts has another order in each run of Python, so replay the games in other runs."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from ..core import Game, IllegalMove, State, brief
from ..core.sending import Packed, pack
from .checkup import Breach, Checkup, differences, move_texts

# A set of two keeps its order in half of all runs, so one other run is not enough.
# Each replays until it has seen this much data: all of a small game, or the opening of a large one.
_BUDGETS = (800_000, 100_000, 50_000, 50_000, 50_000, 50_000)
_TIMEOUT_SECONDS = 120
_MARK = "\x1e"

_REPLAY = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import answer; answer(pickle.load(sys.stdin.buffer), int(sys.argv[1]))"
)

#: A game's seed, and the texts of its moves.
Route = tuple[int, list[str]]


def order_is_fixed(checkup: Checkup) -> None:
    """The games have the same states and lists of moves under other hash seeds."""
    routes = [(steps[0].seed, [str(step.move) for step in steps]) for steps in checkup.playouts]
    ours = [(step.where, step.data, move_texts(step.state)) for step in checkup.steps()]
    for theirs in _other_runs(checkup, routes):
        for (where, data, moves), (other_data, other_moves) in zip(ours, theirs, strict=False):
            if json.dumps(data, sort_keys=True) != json.dumps(other_data, sort_keys=True):
                raise Breach(
                    f"In another run of Python the same seed gives another game: "
                    f"{differences(data, other_data)} differed ({where}). The usual cause is a "
                    "set's order, or hash().",
                    "loop over sorted(the_set), and do not call hash().",
                )
            if moves != other_moves:
                raise Breach(
                    f"The moves are listed in a set's order: {brief(moves)} in this run of Python, "
                    f"but {brief(other_moves)} in another ({where}). So a seed would not give the "
                    "same game tomorrow.",
                    "return sorted(moves), or loop over sorted(the_set).",
                )


def answer(job: Packed, budget: int) -> None:
    """The other run's part: replay, and print each position with its moves."""
    for state in _replay(*job.unpack().value):
        seen = json.dumps([state.to_data(), move_texts(state)])
        print(_MARK + seen + _MARK)
        budget -= len(seen)
        if budget < 0:
            return


def _replay(game: Game, routes: list[Route]) -> Iterator[State]:
    for seed, texts in routes:
        state = game.start(seed)
        for text in texts:
            yield state
            try:
                state = state.play(text)
            except IllegalMove:
                return


def _other_runs(checkup: Checkup, routes: list[Route]) -> Iterator[Any]:
    """What each other run saw. If one cannot be made, the report says so."""
    try:
        packed = pack((checkup.game, routes), whole_modules=False)
        job = pickle.dumps(sys.path) + pickle.dumps(packed)
        for hash_seed, budget in enumerate(_BUDGETS, 1):
            run = subprocess.run(
                [sys.executable, "-c", _REPLAY, str(budget)],
                input=job,
                capture_output=True,
                env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
            if run.returncode:
                raise RuntimeError(run.stderr.decode(errors="replace").strip().rpartition("\n")[2])
            # The marks set our answers apart from whatever the game prints.
            yield map(json.loads, run.stdout.split(_MARK.encode())[1::2])
    except Exception as error:
        checkup.notes.append(
            f"The order of sets was not checked, since the game would not run in a second "
            f"Python: {error}"
        )
