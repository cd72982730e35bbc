"""A class's tournament, and what it costs to run each entry in its own process."""

import os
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


def clocks():
    """The time of day, and the processor time of this process and of its children that ended."""
    return time.perf_counter(), sum(os.times()[:4])


def seconds(bots):
    start = clocks()
    ranking = bw.tournament(bw.Wolves(), bots, seed=1, progress=False)
    assert len(ranking.study) == 100 * ENTRIES and ranking.errors.empty
    return [now - then for now, then in zip(clocks(), start, strict=True)]


def figures():
    bw.tournament(bw.Wolves(), ["random", "greedy"], 6, progress=False)
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"student{n:02}.py") for n in range(ENTRIES)]
        for n, file in enumerate(files):
            file.write_text(ENTRY.format(keenness=n / ENTRIES), encoding="utf-8")
        isolated, cpu = seconds(folder)
        together, cpu_together = seconds({f.stem: run_path(str(f))["bot"] for f in files})
    detail = (
        f"isolation costs {isolated / together:.1f}× the time and {cpu / cpu_together:.1f}× the "
        f"processor time: as objects they take {together:.1f} s"
    )
    yield Figure("Thirty entries, 3,000 Wolves games", isolated, "s", most=120, detail=detail)
