"""Entries that fail cost only themselves, and none sees more than its seat may."""

import ast
import subprocess
import sys
import threading
from contextlib import ExitStack

import psutil
import pytest

import boardwidgets as bw
from boardwidgets.analysis.runner import Schedule
from boardwidgets.classroom.league import entries, processes
from boardwidgets.classroom.league.entrants import read_entrants
from boardwidgets.classroom.league.entries import playing
from tests.analysis.tiny import Dice

# A bonus is worth more than any roll, so the bot that takes the most always wins.
GAME = Dice(players=2, sides=1, best=3)
QUIET = {"seed": 1, "progress": False}
HEAD = "import os, subprocess, sys, time\ndef bot(state, rng):\n"


def entry(body):
    """A file whose function's body begins on line 3."""
    return HEAD + "".join(f"    {line}\n" for line in body.split("\n"))


def folder_of(path, files):
    for name, source in files.items():
        (path / f"{name}.py").write_bytes(source if isinstance(source, bytes) else source.encode())
    return path


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


# Each has its source, and the line and some words of its error.
NOT_LOADING = {
    "syntax": ("x = 1\ndef bot(:\n", 2, "SyntaxError"),
    "nameless": ("def robot(state, rng): pass", None, "no function bot"),
    "latin": ("x = 1\nname = 'Zoë'\n".encode("latin-1"), 2, "SyntaxError"),
    "leaves": ("\n\nexit()", 3, "exit()"),
}
FAILING = {
    "raises": (entry("x = 0\nreturn 1 / x"), 4, "ZeroDivisionError"),
    "reads": (entry("return input()"), 3, "EOFError"),
    "junk": (entry("return (n for n in [])"), 2, "illegal move"),
    "cheats": (entry("object.__setattr__(state.game, 'best', 9)\nreturn 'take 9'"), 2, "illegal"),
    "vanishes": (entry("os._exit(7)"), 3, "exit code 7"),
    "hoards": (entry("x = 1\nheap = [b'x' * 10**8 for _ in range(3)]\ntime.sleep(5)"), 4, "memory"),
}
SOUND = {
    "noisy": entry("print('hello ' * 9999)\nos.write(1, b'\\xff[]\\n')\nreturn 'take 1'"),
    "wide é 猫": entry("return 'take 2'").encode("utf-16"),
    "greedy": entry(
        "print(subprocess.Popen(['sleep', '60']).pid, 'pandas' in sys.modules)\nreturn 'take 0'"
    ),
}


@pytest.fixture(scope="module", autouse=True)
def compiled_once(tmp_path_factory):
    """Where bytecode is not kept, each of these many processes would compile the package."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
            subprocess.run(
                [sys.executable, "-c", "import boardwidgets.classroom.league.worker"], check=True
            )
        yield


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    files = {name: case[0] for name, case in (NOT_LOADING | FAILING).items()} | SOUND
    folder = folder_of(tmp_path_factory.mktemp("entries"), files)
    (folder / "notes.txt").touch()
    (folder / "._ada.py").touch()
    (folder / "inner.py").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "MAX_MEMORY", 200_000_000)
        patch.setattr(entries, "LOAD_SECONDS", 60)
        return bw.tournament(GAME, [folder, "greedy"], 50, seconds=60, **QUIET)


@pytest.mark.parametrize("name", NOT_LOADING | FAILING)
def test_a_failure_is_reported_with_its_file_and_line(ranking, name):
    _, line, words = (NOT_LOADING | FAILING)[name]
    error = ranking.errors.fillna({"line": 0}).query("bot == @name").iloc[0]
    assert (error["file"], error["line"]) == (f"{name}.py", line or 0)
    assert words in error["error"]


def test_a_failure_costs_that_entry_alone(ranking):
    table = ranking.table.set_index("bot")
    assert table.loc["greedy", "win"] == 1
    assert (table.loc[["noisy", "wide é 猫", "greedy.py", "greedy"], "forfeits"] == 0).all()
    assert table.loc[[*FAILING], ["win", "games", "forfeits"]].values.tolist() == [[0, 10, 10]] * 6
    assert set(table.index[-4:]) == set(NOT_LOADING) and not table["games"][-4:].any()
    assert set(ranking.withdrawn) == {*NOT_LOADING, "vanishes", "hoards"}
    assert "raises.py, line 4" in ranking.forfeits.query("bot == 'raises'")["reason"].iloc[0]
    assert set(ranking.study.skipped) == {"notes.txt", "inner.py"}
    assert ranking._repr_png_()


def test_prints_are_kept_up_to_a_limit(ranking):
    assert ranking.prints["noisy"].startswith("hello hello")
    assert ranking.prints["noisy"].endswith("not kept.") and len(ranking.prints["noisy"]) < 21_000
    assert ranking.prints["raises"] == ""


def test_an_entry_is_light_and_its_children_end_with_it(ranking):
    pids, has_pandas = zip(*map(str.split, ranking.prints["greedy.py"].splitlines()), strict=True)
    assert has_pandas == ("False",) * 10
    assert not any(is_running(int(pid)) for pid in pids)


def test_an_entry_that_never_answers_is_withdrawn(tmp_path):
    files = {"loops": entry("x = 1\nsum(range(10**15))"), "sleeps": entry("time.sleep(600)")}
    ranking = bw.tournament(GAME, [folder_of(tmp_path, files), "greedy"], 12, seconds=0.1, **QUIET)
    assert "loops.py, line 4: Withdrawn, after it was stopped in 3" in ranking.withdrawn["loops"]
    assert "sleeps.py, line 3" in ranking.withdrawn["sleeps"]
    assert ranking.errors["error"].str.contains("out of time").all()
    assert ranking.table["win"].tolist() == [1, 0, 0]


def test_an_endless_import_leaves_the_others_to_play(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "LOAD_SECONDS", 0.1)
    folder_of(tmp_path, {"stuck": "\nwhile True: print('again')"})
    ranking = bw.tournament(GAME, [tmp_path, "greedy"], 6, seconds=0.1, **QUIET)
    assert "stuck.py, line 2: It did not load. It ran out of time" in ranking.withdrawn["stuck"]
    assert ranking.table["win"].tolist() == [1, 0]


class Process:
    """Stands for a process that has used so much processor time at each look."""

    def __init__(self, status, per_tick):
        self.status, self.per_tick, self.user, self.system, self.rss = (
            lambda: status,
            per_tick,
            0,
            0,
            0,
        )

    def cpu_times(self):
        self.user += self.per_tick
        return self

    def memory_info(self):
        return self

    def send_signal(self, number):
        pass


@pytest.mark.parametrize(
    ("status", "per_tick", "is_stopped"),
    [
        ("running", 0.05, True),
        ("running", 0.005, False),
        ("running", 0, False),
        ("sleeping", 0, True),
    ],
)
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_waiting_for_a_core_is_not_counted(monkeypatch, platform, status, per_tick, is_stopped):
    # On macOS, psutil says that an entry sleeps even while it waits for a core.
    monkeypatch.setattr(processes.sys, "platform", platform)
    is_stopped &= platform == "linux" or status == "running"
    clock = processes.Clock(Process(status, per_tick), seconds=1)
    for _ in range(60):
        clock.tick()
    assert bool(clock.verdict) == is_stopped


def test_a_sleeper_that_psutil_calls_running_is_stopped_in_the_end(monkeypatch):
    monkeypatch.setattr(processes.sys, "platform", "darwin")
    clock = processes.Clock(Process("running", 0), seconds=1)
    for _ in range(230):
        clock.tick()
    assert "out of time" in clock.verdict


POOL = """
import multiprocessing
{}
def double(number):
    return 2 * number
moves = []
def bot(state, rng):
    if not moves:
        with multiprocessing.Pool(1) as pool:
            moves.extend(pool.map(double, [1]))
    return f"take {{moves[0]}}"
"""


def test_an_entry_may_start_a_pool_in_any_way(tmp_path):
    # These are the defaults of Python 3.14, and of macOS and Windows.
    choice = "multiprocessing.set_start_method({!r}, force=True)"
    files = {way: POOL.format(choice.format(way)) for way in ("forkserver", "spawn")}
    files["plain"] = POOL.format("")
    ranking = bw.tournament(GAME, folder_of(tmp_path, files), 9, seconds=30, **QUIET)
    assert ranking.errors.empty


SPY = """
import gc, random
import boardwidgets as bw
asked = 0
def bot(state, rng):
    global asked
    asked += 1
    if asked == 1:
        states = [each for each in gc.get_objects() if isinstance(each, bw.State)]
        print([(s.luck, repr(s.hands[0]), repr(s.hands[1])) for s in states])
    moves = state.legal_moves()
    return moves[(asked + random.randrange(9) + rng.randrange(9) + hash("text")) % len(moves)]
"""


def test_an_entry_has_only_its_redeal_and_results_repeat(tmp_path):
    bots = [folder_of(tmp_path, {"spy": SPY, "twin": SPY}), "random", "greedy"]
    one, two = (
        bw.tournament(bw.Wolves(players=2), bots, 12, jobs=jobs, seconds=60, **QUIET)
        for jobs in (1, 2)
    )
    assert one.errors.empty and one.study.results.equals(two.study.results)
    [(luck, own, other)] = ast.literal_eval(one.prints["spy"])
    match = one.study.match(0)
    true = next(state for state in match.states if state.player == 0)
    assert match.seats[0] == "spy" and own == repr(true.hands[0]) and other != repr(true.hands[1])
    assert luck not in [state.luck for state in match.states]


@pytest.mark.parametrize(
    ("bots", "options", "error", "words"),
    [
        (".", {}, ValueError, "has no entries"),
        ("entries", {}, FileNotFoundError, "no folder"),
        (["entries/", "greedy"], {}, FileNotFoundError, "'entries/'"),
        (["random", "greedy"], {"seconds": 0}, ValueError, "seconds"),
        (["random", "greedy"], {"seconds": float("nan")}, ValueError, "seconds"),
        (["random", "greedy"], {"seconds": "1"}, TypeError, "seconds"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, monkeypatch, bots, options, error, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=words):
        bw.tournament(GAME, bots, **options)


def test_a_missing_return_is_one_error_however_many_games_it_costs(tmp_path):
    folder_of(tmp_path, {"ada": entry("rng.choice(state.legal_moves())")})
    ranking = bw.tournament(bw.Wolves(players=2), [tmp_path, "random"], 6, seconds=60, **QUIET)
    (error,) = ranking.errors.itertuples()
    assert (error.line, error.games) == (2, 6) and "return missing" in error.error


def test_a_folder_for_each_student_as_course_sites_export_them(tmp_path):
    for file in (
        "Ada L._17_file/work/mine.py",
        "Ada L._17_file/.ipynb_checkpoints/mine-checkpoint.py",
        "bo/bot.py",
        "bo/tools.py",
        "cy/one.py",
        "cy/two.py",
        "__MACOSX/bo/bot.py",
    ):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).touch()
    with ExitStack() as stack:
        entrants = read_entrants(tmp_path, stack)
    files = {name: path.name for name, path in entrants.files.items()}
    assert files == {"Ada L._17_file": "mine.py", "bo": "bot.py"}
    assert entrants.skipped == {"cy": "It must hold one .py file, or one bot.py, but has 2."}


def test_games_that_share_no_bot_are_played_at_once():
    meeting = threading.Barrier(2, timeout=60)

    class Waits(entries.Entry):
        games = 0

        def __init__(self):
            pass

        def __call__(self, state, rng):
            meeting.wait()
            return "take 0"

    # Of four bots in a ring, games 0 and 2 share none, and nor do 1 and 3.
    schedule = Schedule(GAME, [(name, Waits()) for name in "abcd"], 0)
    with playing(schedule, 4, threads=2) as play:
        assert [play(place).seed for place in range(4)] == [0, 2, 1, 3]
