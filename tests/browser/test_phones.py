"""Whole games on a phone, by real touch events. No needed piece is ever out of sight."""

from functools import partial
from itertools import count, product
from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from examples.games.bakery import Bakery
from examples.games.forecast import Forecast
from examples.games.moonbase import Moonbase
from examples.games.nightfall import Nightfall
from examples.games.reef import Reef
from examples.low_tide import LowTide
from tests.browser import hands, legibility
from tests.browser.live import Live
from tests.browser.pages import open_page, stop_painting
from tests.browser.test_legibility import Field
from tests.browser.test_tables import Phone
from tests.sweeps import swept

SIZES = {"small": (375, 553), "usual": (390, 664), "sideways": (750, 340)}
GAMES = {
    "castles": bw.Castles(players=4, max_rounds=4),
    "wolves": bw.Wolves(players=4),
    "low-tide": LowTide(days=2),
    "bakery": Bakery(days=3),
    "forecast": Forecast(),
    "moonbase": Moonbase(rounds=4),
    "nightfall": Nightfall(),
    "reef": Reef(rounds=5),
}
SAMPLE = [("castles", "sideways", "page"), ("low-tide", "small", "hall"), ("reef", "usual", "page")]

# A board takes a quick second tap for a slip. So each tap puts the page's clock on by a second.
UNHURRIED = """() => {
    const now = performance.now.bind(performance);
    let taps = 0;
    addEventListener("pointerdown", () => taps++, true);
    performance.now = () => now() + 1000 * taps;
}"""
# Skips the bots' turns, and says whether a move is asked for or the game is over.
NEXT_DECISION = """async (board, after) => {
    for (let tries = 0; tries < 600; tries++) {
        board.dispatchEvent(new KeyboardEvent("keydown", {key: "End"}));
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        const step = Number(board.dataset.step);
        if (board.querySelector(".bw-counter").textContent.includes("Game over")) return null;
        if (step > after && board.querySelector(".bw-asking")) return step;
    }
    throw new Error(`Stuck at step ${after}: ${board.querySelector(".bw-talk").innerText}`);
}"""
OUT_OF_SIGHT = """board => {
    const isInside = (a, b) => a.left > b.left - 3 && a.right < b.right + 3
        && a.top > b.top - 3 && a.bottom < b.bottom + 3;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const card = board.querySelector(".bw-card").getBoundingClientRect();
    const isSeen = el => {
        const rect = el.getBoundingClientRect();
        if (el.matches(".bw-taking") && isInside(rect, card)) return false;
        for (let box = el.parentElement; box !== board; box = box.parentElement) {
            const clips = getComputedStyle(box).overflowY !== "visible";
            if (clips && !isInside(rect, box.getBoundingClientRect())) return false;
        }
        return rect.width > 0 && isInside(rect, screen);
    };
    const needed = ".bw-target, .bw-ask button, .bw-prompt, .bw-question, .bw-score, .bw-tabs"
        + ", .bw-rest:not([hidden]) .bw-panel[data-panel=Goals] [data-piece]";
    return [...board.querySelectorAll(needed)]
        .filter(el => !isSeen(el))
        .map(el => el.dataset.piece ?? el.textContent);
}"""
# A point of a piece that nothing covers. A room may lie on the price that is to be tapped.
BARE_POINT = """el => {
    const {x, y, width, height} = el.getBoundingClientRect();
    const points = [0.5, 0.1, 0.9].map(part => [x + part * width, y + height / 2]);
    const found = point => document.elementFromPoint(...point).closest(".bw-target, button");
    return points.find(point => found(point) === el);
}"""
ON_SCREEN = """(el, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(el.getScreenCTM());
    return [point.x, point.y];
}"""


class Finger:
    def __init__(self, page):
        self.page, self._session = page, page.context.new_cdp_session(page)
        # Taps that are seconds apart are never a double tap.
        self._seconds = count(page.evaluate("Date.now() / 1000"), 1)
        page.evaluate(UNHURRIED)

    def _touch(self, kind, time, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        event = {"type": kind, "touchPoints": touches, "timestamp": time}
        self._session.send("Input.dispatchTouchEvent", event)

    def tap(self, point):
        time = next(self._seconds)
        self._touch("touchStart", time, point)
        self._touch("touchEnd", time + 0.05)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def drag(self, start, right, down):
        time, (x, y) = next(self._seconds), start
        self._touch("touchStart", time, start)
        for part in range(1, 11):
            self._touch(
                "touchMove", time + part / 20, (x + right * part / 10, y + down * part / 10)
            )
        self._touch("touchEnd", time + 0.9)


@pytest.fixture
def size():
    return "small"


@pytest.fixture
def page(browser, size):
    viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
    with open_page(browser, viewport=viewport, has_touch=True, reduced_motion="reduce") as page:
        yield page


def place(finger, board, placing, spot):
    x, y, width, height = placing["ghosts"][spot["turns"]]["box"]
    area = f"[data-piece='{placing['within']}']" if placing["within"] else ".bw-placing"
    middle = [spot["x"] + x + width / 2, spot["y"] + y + height / 2]
    if board.locator(".bw-zoomed").count():
        finger.tap(hands.middle(board.get_by_role("button", name="Fit")))
    finger.tap(board.locator(area).evaluate(ON_SCREEN, middle))
    if not board.locator("[data-confirm]").is_enabled():
        finger.tap(hands.middle(board.get_by_role("button", name="Next spot")))
    move = board.locator(".bw-ghost").get_attribute("data-spot")
    finger.tap(hands.middle(board.locator("[data-confirm]")))
    return move


def make_a_move(finger, board, choices, rng, step):
    """Returns the move that the player meant."""
    spots = [spot for spot in (choices["placing"] or {}).get("spots", []) if spot["move"]]
    if spots:
        return place(finger, board, choices["placing"], rng.choice(spots))
    if choices["drawn"]:
        move = rng.choice(choices["drawn"])
        finger.tap(board.locator(f".bw-target[data-move='{move}']").first.evaluate(BARE_POINT))
        return move
    target = rng.choice([target for target in choices["targets"] if not target["cancels"]])
    pieces = [hands.piece(board, target[part]) for part in ("piece", "onto") if target[part]]
    for piece in pieces:
        assert board.evaluate(OUT_OF_SIGHT) == [], f"step {step}"
        finger.tap(piece.evaluate(BARE_POINT))
    # If the tap has made the move, its piece stays selected until the answer comes.
    expect(board.locator(".bw-sending")).to_have_count(0)
    button = board.locator(f'.bw-ask [data-play="{target["move"]}"]')
    # A piece that must be read first, or that has several moves, takes one more tap.
    last = button.or_(board.locator(".bw-target.bw-selected")).last
    if board.get_attribute("data-step") == str(step) and last.count():
        finger.tap(last.evaluate(BARE_POINT))
    return target["move"]


def play_to_the_end(board, choices):
    finger, rng, step, meant = Finger(board.page), Random(1), -1, {}
    stop_painting(board.page)
    while (step := board.evaluate(NEXT_DECISION, step)) is not None:
        assert board.evaluate(OUT_OF_SIGHT) == [], f"step {step}"
        width, height = board.page.viewport_size.values()
        table = board.locator(".bw-body").bounding_box()
        assert table["width"] * table["height"] > width * height / 2, f"step {step}"
        meant[step] = make_a_move(finger, board, choices(), rng, step)
    return meant


@pytest.mark.parametrize(
    ("game", "size", "where"),
    [case if case in SAMPLE else swept(*case) for case in product(GAMES, SIZES, ("page", "hall"))],
)
def test_a_whole_game_by_touch(page, tmp_path, game, where):
    seats = ["human", *["random"] * (GAMES[game].players - 1)]
    if where == "page":
        live = Live(page, bw.Board(GAMES[game], seats, seed=3))
        meant, match = play_to_the_end(live.element, lambda: live.choices), live.settled().match
    else:
        with bw.host(GAMES[game], seats, records=tmp_path, seed=3) as hall:
            phone = Phone(page)
            phone.sit_down(hall.join_link, "Ana")
            meant = play_to_the_end(phone.board, partial(getattr, phone, "choices"))
        match = bw.load(tmp_path / "table-00-game-00.json", GAMES[game])
    assert match.states[-1].is_over and meant
    assert {step: str(match.moves[step]) for step in meant} == meant


def test_a_finger_drags_the_table_all_the_way_and_fit_shows_it_whole(page):
    board = Live(page, bw.Board(Field())).element
    finger, label = Finger(page), board.get_by_text("9-9", exact=True)
    assert legibility.faults_now(board) == []
    x, y = hands.middle(label)
    finger.drag((x, y), -120, -100)
    assert hands.middle(label) == pytest.approx((x - 120, y - 100), abs=15)
    finger.tap(hands.middle(board.get_by_role("button", name="Fit")))
    for corner in ("0-0", "18-18"):
        expect(board.get_by_text(corner, exact=True)).to_be_in_viewport(ratio=0.9)


def test_a_scroll_from_the_timeline_keeps_the_step_and_a_slide_changes_it(page):
    match = bw.play(LowTide(), "random", seed=1)
    live = Live(page, bw.Board(match, step=2))
    page.add_style_tag(content="body { height: 200vh }")
    finger, timeline = Finger(page), live.element.locator(".bw-timeline")
    finger.drag(hands.middle(timeline), 4, -150)
    page.wait_for_function("scrollY > 100")
    assert live.settled().step == 2
    finger.drag(hands.middle(timeline), 100, 3)
    hands.at_step(live.element, len(match.moves))


@pytest.mark.parametrize("size", ["small", "sideways"])
def test_forecasts_leave_the_pieces_and_the_prompt_in_sight(page, monkeypatch):
    monkeypatch.setattr("boardwidgets.board.choices._TRIALS", 1)
    board = Live(page, bw.Board(bw.Wolves(players=4), seed=1)).element
    board.get_by_role("button", name="Hint").tap()
    for forecast in range(3):
        expect(board.locator(".bw-forecast").nth(forecast)).to_be_in_viewport(ratio=1)
    assert board.evaluate(OUT_OF_SIGHT) == []


@pytest.mark.parametrize("size", ["small", "sideways"])
def test_a_review_shows_its_whole_task_and_every_piece_to_try(page):
    match = bw.play(bw.Wolves(players=2), "random", seed=1)
    board = Live(page, bw.Board(bw.review(match, playouts=12, progress=False))).element
    words = board.locator(".bw-coach-words")
    expect(words).to_contain_text("Mistake 1")
    legibility.faults_now(board)
    assert words.evaluate("el => el.scrollHeight <= el.clientHeight + 1")
    expect(board.get_by_role("button", name="Show me")).to_be_in_viewport(ratio=0.9)
    assert board.evaluate(OUT_OF_SIGHT) == []
    board.locator(".bw-target").first.tap()
    expect(board.get_by_role("button", name="Discard the")).to_be_visible()
    assert board.evaluate(OUT_OF_SIGHT) == []


@pytest.mark.parametrize("size", ["small", "sideways"])
def test_four_tokens_on_one_space_can_be_read_with_the_whole_table_in_view(page):
    board = Live(page, bw.Board(LowTide(players=4), seed=1)).element
    faults = legibility.faults_now(board)
    assert [fault for fault in faults if " px: " in fault and "Tides" not in fault] == []
    expect(board.locator(".bw-zoomed")).to_have_count(0)


def test_a_player_unfolds_the_timeline_and_is_told_of_no_keys(page):
    board = Live(page, bw.Board(LowTide(), seed=1)).element
    expect(board.locator(".bw-timeline")).to_be_hidden()
    for name in ("More", "Timeline", "How to play"):
        board.get_by_role("button", name=name).tap()
    expect(board.locator(".bw-timeline")).to_be_visible()
    expect(board.locator(".bw-help")).to_contain_text("Pinch")
    expect(board.locator("kbd")).to_have_count(0)


@pytest.mark.parametrize("size", ["small", "sideways"])
def test_a_page_keeps_the_top_number_of_each_house(page, tmp_path):
    state = bw.Wolves(players=4).position(houses={0: "red 3 11", 3: "green 4 13"})
    bw.Board(state).to_html(tmp_path / "board.html", playable=True)
    page.goto((tmp_path / "board.html").as_uri())
    for number in ("11", "13"):
        expect(page.locator(".bw-main").get_by_text(number, exact=True)).to_be_in_viewport(ratio=1)
