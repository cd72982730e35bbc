"""What a board costs to make, send, step and play, beside peers that are timed in the same way."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn
from playwright.sync_api import sync_playwright

import boardwidgets as bw
from tests.benchmarks.report import Figure
from tests.browser import chromium, hands, hosts
from tests.browser.pages import open_page

SEEDS = range(5)
ROUNDS = 3
PGN_VIEWER = hosts.ROOT / "js/node_modules/@lichess-org/pgn-viewer/dist/lichess-pgn-viewer"

# By name: the game, its bots, and the most that a position may cost.
GAMES = {
    "Castles": ("bw.Castles(players=4)", "greedy", {"most": 0.35}),
    "Wolves": ("bw.Wolves(players=3)", "greedy", {"most": 0.35}),
    "a grid of 19 by 19": ("Stones()", "random", {"most": 0.5}),
    "a grid of 60 by 60": ("Stones(size=60)", "random", {}),
    "tabletop Reef": ("Reef()", "random", {}),
}

# A process for each board, so that no drawing is cached. The board draws and packs every position
# before it returns. The peer is timed just before and just after.
MAKE = """
import json, random, time, chess, chess.svg, boardwidgets as bw
from examples.games.reef import Reef
from tests.trials.stones import Stones

middle, rng = chess.Board(), random.Random(1)
for _ in range(40):
    middle.push(rng.choice(list(middle.legal_moves)))

def seconds(work, times):
    start = time.process_time()
    for _ in range(times):
        result = work()
    return (time.process_time() - start) / times, result

match, Board = bw.play({game}, {bots!r}, seed={seed}), bw.Board
before, _ = seconds(lambda: chess.svg.board(middle), 50)
ours, board = seconds(lambda: Board(match), 1)
after, _ = seconds(lambda: chess.svg.board(middle), 50)
sent = json.dumps([board.get_state(), board._repr_mimebundle_()])
print(json.dumps([ours / len(match.states), (before + after) / 2, len(sent), len(board.to_html())]))
"""

# From the start of a frame to its end: the script, style, layout and paint. The next frame is timed
# too, since work can be put off until then. Steps come as fast as a person can press a key.
STEPS = """async (board, count) => {
    const frame = async work => {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        work?.();
        await scheduler.postTask(() => 0, {priority: "user-blocking"});
        return performance.now() - start;
    };
    const press = () => board.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    const shown = () => board.dataset.step ?? board.querySelector(".current")?.dataset.path;
    const times = [];
    while (times.length < count) {
        const before = shown();
        await new Promise(done => setTimeout(done, 100));
        // This callback is the frame's first, so the frame's time includes those of the step.
        let next;
        const first = frame(() => {
            next = frame();
            press();
        });
        times.push([await first, await next]);
        if (shown() === before) throw new Error("The key made no step.");
    }
    return times;
}"""

START_VIEWER = """async (place, [source, pgn]) => {
    const url = URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
    (await import(url)).default(place, {pgn});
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


# A click goes to Python, whose answer is shown.
BARE_WIDGET = """
import anywidget, traitlets
class Bare(anywidget.AnyWidget):
    _esm = '''export default {render({model, el}) {
        el.innerHTML = "<button class='bw-board' data-step='0'>0</button>";
        const button = el.firstChild;
        button.onclick = () => {
            model.set("asked", model.get("asked") + 1);
            model.save_changes();
        };
        model.on("change:step", () => button.textContent = button.dataset.step = model.get("step"));
    }}'''
    asked = traitlets.Int().tag(sync=True, echo_update=False)
    step = traitlets.Int().tag(sync=True)
    @traitlets.observe("asked")
    def answer(self, change):
        self.step = change.new
"""


def making():
    for name, (game, bots, target) in GAMES.items():
        programs = (MAKE.format(game=game, bots=bots, seed=seed) for seed in SEEDS)
        runs = [subprocess.check_output([sys.executable, "-c", program]) for program in programs]
        ours, theirs, sent, page = zip(*map(json.loads, runs), strict=True)
        ours, theirs = statistics.mean(ours), statistics.mean(theirs)
        what = f"A position of {name}, beside chess.svg"
        detail = f"{1000 * ours:.2f} and {1000 * theirs:.2f} ms"
        yield Figure(what, ours / theirs, "×", detail=detail, **target)
        if name == "Castles":
            worst = f"the worst of {len(SEEDS)} games"
            yield Figure("Sent with its picture", max(sent) / 1000, "KB", most=400, detail=worst)
            yield Figure("Its HTML export", max(page) / 1000, "KB", most=450, detail=worst)


def beside(what, ours, theirs, most):
    """The ratio of the medians of two lists of milliseconds."""
    medians = statistics.median(ours), statistics.median(theirs)
    highs = (statistics.quantiles(times, n=20)[-1] for times in (ours, theirs))
    detail = "medians {:.1f} and {:.1f} ms, 95th percentiles {:.0f} and {:.0f}"
    detail = f"{detail.format(*medians, *highs)}, of {len(ours)}"
    return Figure(what, medians[0] / medians[1], "×", most=most, detail=detail)


def show_viewer(page, place):
    """Put lichess's pgn-viewer there, with a game of 80 plies, and return its element."""
    board, rng = chess.Board(), random.Random(1)
    for _ in range(80):
        board.push(rng.choice(list(board.legal_moves)))
    page.add_style_tag(path=f"{PGN_VIEWER}.css")
    source = Path(f"{PGN_VIEWER}.min.js").read_text(encoding="utf-8")
    place.evaluate(START_VIEWER, [source, str(chess.pgn.Game.from_board(board))])
    return page.locator(".lpv")


def time_steps(board, count):
    """Each step's two frames, and the main thread's mean CPU time from one step to the next."""
    board.wait_for()
    tools = board.page.context.new_cdp_session(board.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    times = board.evaluate(STEPS, count)
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    return [(first, first + then, 1000 * metrics["TaskDuration"] / count) for first, then in times]


def stepping(where, match, show_ours, show_theirs):
    """The two take turns, each from the start of its game."""
    turns = len({state.turn for state in match.states[:-1]})
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += time_steps(show_ours(), turns)
        theirs += time_steps(show_theirs(), min(turns, 80))
    firsts, *longer = zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=True)
    figure = beside(f"A turn of {where}, beside pgn-viewer", *firsts, 1.5)
    both, whole = (statistics.median(a) / statistics.median(b) for a, b in longer)
    detail = f"{both:.2f} × with the next frame, {whole:.2f} × with all until the next step"
    return figure._replace(detail=f"{figure.detail}; {detail}")


def steps_in_exports(page, folder):
    def show_ours():
        page.goto(path.as_uri())
        return page.locator(".bw-board")

    def show_theirs():
        page.goto("about:blank")
        page.set_content("<!doctype html><div id='place'></div>")
        return show_viewer(page, page.locator("#place"))

    for game in (bw.Castles(players=4), bw.Wolves(players=3)):
        match, path = bw.play(game, seed=7), Path(folder, "match.html")
        bw.Board(match).to_html(path)
        yield stepping(f"{type(game).__name__} in a page", match, show_ours, show_theirs)


def steps_in_lab(lab):
    def show_theirs():
        lab.run("from IPython.display import HTML\nHTML('<div class=place></div>')")
        return show_viewer(lab.page, lab.page.locator(".place"))

    def show_ours():
        return lab.show("bw.Board(bw.play(bw.Castles(players=4), seed=7))")

    return stepping(
        "Castles in JupyterLab", bw.play(bw.Castles(players=4), seed=7), show_ours, show_theirs
    )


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


def bare_click_times(lab, count):
    button = lab.show("Bare()")
    button.evaluate(CLICKS)
    for _ in range(count):
        button.click()
        time.sleep(0.4)
    return button.evaluate("button => button.times")


def clicking(lab):
    lab.execute(LATE_GAME + BARE_WIDGET)
    ours, theirs = [], []
    for seed in range(ROUNDS):
        ours += click_times(lab, seed)
        theirs += bare_click_times(lab, len(ours) - len(theirs))
    return beside("A click in late Castles, beside a bare anywidget", ours, theirs, 1.3)


def figures():
    yield from making()
    screen = {"width": 1280, "height": 1000}
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        open_page(chromium.launch(playwright), strict=False, viewport=screen) as page,
    ):
        yield from steps_in_exports(page, folder)
        with hosts.jupyter(page, Path(folder)) as lab:
            yield steps_in_lab(lab)
            yield clicking(lab)
