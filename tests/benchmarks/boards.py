"""What a board of four-player Castles costs to make, send, step and play."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.report import Figure
from tests.browser import chromium, hands, hosts
from tests.browser.pages import open_page

SEEDS = range(5)

# A process for each board, so that no drawing is cached.
MAKE = """
import json, sys, time, boardwidgets as bw
match, Board = bw.play(bw.Castles(players=4), "greedy", seed=int(sys.argv[1])), bw.Board
start = time.perf_counter()
board = Board(match)
made = time.perf_counter()
shown = board._repr_mimebundle_()
sizes = len(json.dumps([board.get_state(), shown])), len(board.to_html().encode())
print(made - start, *sizes)
"""

# From the start of a frame to its end: the script, style, layout and paint. Steps come as fast as
# a person can press a key.
STEP = """async (board, shiftKey) => {
    const press = key => board.dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey}));
    const times = [];
    press("Home");
    for (let before; before !== board.dataset.step; ) {
        before = board.dataset.step;
        await new Promise(done => setTimeout(done, 100));
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        press("ArrowRight");
        await scheduler.postTask(() => 0, {priority: "user-blocking"});
        times.push(performance.now() - start);
    }
    return times;
}"""

# From the release of the button to the end of the frame that shows the new position.
CLICKS = """board => {
    let clicked;
    board.times = [];
    board.addEventListener("pointerup", event => (clicked = event.timeStamp), true);
    new MutationObserver(() => {
        const start = clicked;
        clicked = undefined;
        const painted = () => board.times.push(performance.now() - start);
        if (start) requestAnimationFrame(() => setTimeout(painted));
    }).observe(board, {attributeFilter: ["data-step"]});
}"""

LATE_GAME = """
from random import Random
def choice():
    return str(bw.bots.Greedy()(board.state, Random(1)))
def late_game(seed):
    global board
    board = bw.Board(bw.Castles(players=4), seed=seed)
    while board.state.round < 8:
        board.play(choice())
    return board
"""


def percentile_95(times):
    return statistics.quantiles(times, n=20)[-1]


def cpu_ticks():
    """Ticks that this machine worked, and that a virtual machine's host kept it waiting."""
    stat = Path("/proc/stat")
    ticks = stat.read_text(encoding="ascii").split()[1:9] if stat.exists() else [0] * 8
    user, nice, system, *_, stolen = map(int, ticks)
    return user + nice + system, stolen


def timed(what, measure, judge, most):
    """A figure from a list of times, with how disturbed the machine was."""
    before = cpu_ticks()
    times = measure()
    worked, stolen = (now - then for now, then in zip(cpu_ticks(), before, strict=True))
    middle, high = statistics.median(times), percentile_95(times)
    detail = f"median {middle:.1f} ms, 95th percentile {high:.1f}, of {len(times)}"
    if stolen:
        detail += f"; {stolen / (worked + stolen):.0%} of CPU time lost to the host"
    return Figure(what, judge(times), "ms", most=most, detail=detail)


def step_figure(where, board, stride):
    what = f"Stepping by a {stride} in {where}, median"
    return timed(what, lambda: board.evaluate(STEP, stride == "move"), statistics.median, 16)


def click_times(lab, seed):
    board = lab.show(f"late_game({seed})")
    board.evaluate(CLICKS)
    while not lab.ask("board.state.is_over"):
        step, move, moves = lab.ask("board.step, choice(), board._status['choices']")
        board.press("End")
        hands.at_step(board, step)
        time.sleep(0.2)
        hands.make(board, moves, move)
        # Playwright's own waiting runs in the page, and would be timed with the board.
        time.sleep(0.4)
    return board.evaluate("board => board.times")


def figures():
    runs = [subprocess.check_output([sys.executable, "-c", MAKE, str(seed)]) for seed in SEEDS]
    make, sent, page = (max(map(float, c)) for c in zip(*map(bytes.split, runs), strict=True))
    worst = f"the worst of {len(SEEDS)} games"
    yield Figure("Board(match), to make", 1000 * make, "ms", most=300, detail=worst)
    yield Figure(
        "Board(match), to send with its picture", sent / 1000, "KB", most=400, detail=worst
    )
    yield Figure("Its HTML export", page / 1000, "KB", most=450, detail=worst)

    screen = {"width": 1280, "height": 1000}
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        open_page(chromium.launch(playwright), strict=False, viewport=screen) as page,
        hosts.jupyter(page, Path(folder)) as lab,
    ):
        for stride in ("move", "turn"):
            board = lab.show("bw.Board(bw.play(bw.Castles(players=4), seed=7))")
            yield step_figure("JupyterLab", board, stride)
        lab.execute("board.to_html('match.html', step=0)")
        export = page.context.new_page()
        export.goto(Path(folder, "match.html").as_uri())
        yield step_figure("the export", export.locator(".bw-board"), "move")
        export.close()
        lab.execute(LATE_GAME)
        yield timed(
            "Click to repaint from round 8 on, 95th percentile",
            lambda: [ms for seed in SEEDS for ms in click_times(lab, seed)],
            percentile_95,
            100,
        )
