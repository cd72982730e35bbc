"""An interrupt names the bot and the seed, and no process outlives its tournament."""

import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

import boardwidgets as bw
from boardwidgets.analysis.runner import first_seed
from tests.analysis.tiny import Dice
from tests.classroom.league.test_entries import is_running

QUIET = {"seed": 1, "progress": False}
PATIENCE = 120

# Its game is in `__main__`, as that of a notebook is, and it has no guard for `spawn`.
SCRIPT = """
import signal, sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
import boardwidgets as bw
signal.signal(signal.SIGINT, signal.default_int_handler)

@dataclass(frozen=True)
class Count(bw.Game):
    def setup(self, chance): return Counting(self)

@dataclass(frozen=True)
class Counting(bw.State):
    @cached_property
    def moves(self): return [1, 2]
    def legal_moves(self): return self.moves
    def apply(self, move, chance): return self.replace(player=None if self.turn else 1)
    def scores(self): return [0, 1]

def stuck(state, rng):
    Path("stuck").touch()
    while True: pass
"""
STUCK = """
import pathlib, subprocess
def bot(state, rng):
    assert state.legal_moves() == [1, 2]
    subprocess.Popen(["sleep", "600"], start_new_session=True)
    pathlib.Path("stuck").touch()
    sum(range(10**15))
"""


def stopper(state, rng):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("run", "seed"),
    [
        (lambda: bw.play(Dice(), ["random", stopper], seed=5), 5),
        (lambda: bw.tournament(Dice(), ["random", stopper], **QUIET), first_seed(1)),
        (lambda: bw.sweep(Dice(), "sides", [4, 6], ["random", stopper], **QUIET), first_seed(1)),
    ],
)
def test_an_interrupt_names_the_bot_and_the_seed(run, seed):
    with pytest.raises(KeyboardInterrupt) as stop:
        run()
    assert stop.value.__notes__ == [f"Bot 'stopper' was playing (seat 1, move 2, seed {seed})."]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("call", "ending"),
    [
        ("bw.tournament(Count(), ['entries', 'random'], seed=1, seconds=600)", signal.SIGINT),
        ("bw.tournament(Count(), ['entries', 'random'], seed=1, seconds=600)", signal.SIGKILL),
        ("bw.tournament(Count(), [stuck, 'entries/calm.txt'], seed=1, jobs=2)", signal.SIGINT),
        ("bw.simulate(Count(), [stuck, 'random'], seed=1, jobs=2)", signal.SIGINT),
    ],
)
def test_a_stuck_run_can_be_ended_and_leaves_no_process(tmp_path, call, ending):
    (tmp_path / "entries").mkdir()
    (tmp_path / "entries" / "stuck.py").write_text(STUCK, encoding="utf-8")
    (tmp_path / "entries" / "calm.txt").write_text("def bot(state, rng): return 1")
    command = [sys.executable, "-c", SCRIPT + call]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as teacher:
        try:
            wait_until(lambda: (tmp_path / "stuck").exists() or teacher.poll() is not None)
            family = psutil.Process(teacher.pid).children(recursive=True)
            teacher.send_signal(ending)
            said = teacher.communicate(timeout=PATIENCE)[1]
        finally:
            teacher.kill()
    assert len(family) >= 2
    wait_until(lambda: not any(is_running(process.pid) for process in family))
    if ending == signal.SIGINT:
        assert ("keeping the 0" if "simulate" in call else "KeyboardInterrupt") in said
    if ending == signal.SIGINT and "jobs" not in call:
        assert re.search(rf"'stuck'.* playing .*seed {first_seed(1)}\)", said)
