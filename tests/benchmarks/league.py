"""A class's tournament, and what it costs to run each entry in its own process."""

import time
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory

import boardwidgets as bw
from tests.benchmarks.report import Figure

ENTRIES = 30
ENTRY = """
def bot(state, rng):
    moves = state.legal_moves()
    builds = [move for move in moves if not str(move).startswith("discard")]
    return rng.choice(builds if builds and rng.random() < {keenness} else moves)
"""


def seconds(bots):
    start = time.perf_counter()
    ranking = bw.tournament(bw.Wolves(), bots, seed=1, progress=False)
    assert len(ranking.study) == 100 * ENTRIES and ranking.errors.empty
    return time.perf_counter() - start


def figures():
    bw.tournament(bw.Wolves(), ["random", "greedy"], 6, progress=False)
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"student{n:02}.py") for n in range(ENTRIES)]
        for n, file in enumerate(files):
            file.write_text(ENTRY.format(keenness=n / ENTRIES), encoding="utf-8")
        isolated = seconds(folder)
        together = seconds({file.stem: run_path(str(file))["bot"] for file in files})
    detail = f"isolation costs {isolated / together:.1f}×: as objects they take {together:.1f} s"
    yield Figure("Thirty entries, 3,000 Wolves games", isolated, "s", most=120, detail=detail)
