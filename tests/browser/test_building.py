"""Placing, pricing and hints, with a mouse that travels and with a finger."""

from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from boardwidgets.scene import Circle, Controls, Panel, Placing, Rect, Spot
from tests.browser import hands
from tests.browser.live import Live
from tests.browser.pages import open_page

GAME = bw.Castles(players=2)
NOTEBOOK = {"viewport": {"width": 700, "height": 560}, "reduced_motion": "reduce"}
PHONE = {**NOTEBOOK, "viewport": {"width": 390, "height": 720}, "has_touch": True}
BY_THE_STUDY = "place parlor 6,0 r0"
REST_MS = 300

_UNREADABLE = """svg => [...svg.querySelectorAll(".bw-ghost text")].filter(text => {
    const [own, panel] = [text.getBoundingClientRect(), svg.getBoundingClientRect()];
    const {a, b} = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < 10
        || own.left < panel.left || own.right > panel.right
        || own.top < panel.top || own.bottom > panel.bottom;
}).map(text => text.textContent)"""


@pytest.fixture
def page(browser):
    with open_page(browser, **NOTEBOOK) as page:
        yield page


@pytest.fixture
def phone(browser):
    with open_page(browser, **PHONE) as page:
        yield page


def seated(page, start, **options):
    return Live(page, bw.Board(start, "human", seed=1, viewer=None, **options))


def holding(page, room="parlor", built=("study 3,0", "stairs -3,1"), **options):
    return seated(page, GAME.position(castles=[list(built)], hand=room, player=0), **options)


def point_of(live, move):
    placing = live.choices["placing"]
    spot = next(spot for spot in placing["spots"] if spot["move"] == move)
    return hands.on_screen(live.element, placing, spot)


def point_at(live, x, y, turns=0):
    spot = {"x": x * CELL, "y": y * CELL, "turns": turns}
    return hands.on_screen(live.element, live.choices["placing"], spot)


def ghost(live):
    return live.element.locator(".bw-ghost")


def note(live):
    return live.element.locator(".bw-ghost > text")


def stop_the_mouses_clock(page):
    """On a busy machine a passing mouse would seem to rest. Add to `mouseTime` for a real rest."""
    page.evaluate(
        """window.mouseTime = 0;
        const stamp = event => Object.defineProperty(event, "timeStamp", {value: mouseTime});
        for (const type of ["pointermove", "pointerleave"]) addEventListener(type, stamp, true);"""
    )


def first_move(live):
    expect(live.element).not_to_have_attribute("data-step", "0")
    return str(live.board.match.moves[0])


def test_the_ghost_stays_under_the_pointer_and_can_be_read(page):
    live = holding(page)
    svg = live.element.locator(".bw-placing")
    box = svg.bounding_box()
    for across in (0.01, 0.25, 0.5, 0.75, 0.99):
        for down in (0.01, 0.4, 0.6, 0.99):
            x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
            page.mouse.move(x, y)
            art = live.element.locator(".bw-ghost > .bw-art").bounding_box()
            assert art["x"] <= x <= art["x"] + art["width"]
            assert art["y"] <= y <= art["y"] + art["height"]
            assert note(live).count() > 0
            assert svg.evaluate(_UNREADABLE) == []


def test_an_illegal_spot_gives_its_own_reason_and_a_click_builds_nothing(page):
    live = holding(page)
    page.mouse.click(*point_at(live, 0, 0))
    expect(note(live)).to_have_text("It would overlap another tile.")
    page.mouse.click(*point_at(live, -4, -4))
    expect(note(live)).to_have_text("No door meets a door.")
    page.mouse.click(*point_at(live, -6, 0))
    expect(note(live)).to_have_text("That door is downstairs.")
    expect(live.element.get_by_role("button", name="Place", exact=True)).to_be_disabled()
    page.mouse.move(*point_of(live, BY_THE_STUDY))
    # The Parlor's 4, and 1 for the Study.
    expect(note(live)).to_have_text("+5")
    page.mouse.click(*point_of(live, BY_THE_STUDY))
    assert first_move(live) == BY_THE_STUDY


def test_place_and_turn_act_on_the_spot_where_the_mouse_rested(page):
    live = holding(page, "shed")
    stop_the_mouses_clock(page)
    placing = live.choices["placing"]
    top = min((spot for spot in placing["spots"] if spot["move"]), key=lambda spot: spot["y"])
    page.mouse.move(*point_of(live, top["move"]), steps=5)
    page.evaluate(f"mouseTime += {REST_MS}")
    rested = ghost(live).get_attribute("data-spot")
    hands.travel_to(live.element, "Turn (R)")
    turned = ghost(live).get_attribute("data-spot")
    before, after = (next(s for s in placing["spots"] if s["move"] == m) for m in (rested, turned))
    assert before["turns"] != after["turns"]
    # Both are above the Study, at its top door.
    assert before["y"] < 0 and after["y"] < 0
    page.mouse.move(*point_at(live, 3, -3), steps=5)
    hands.travel_to(live.element, "Place")
    assert first_move(live) == turned


def test_the_spot_chosen_by_a_key_is_kept_on_the_way_to_place(page):
    live = holding(page)
    stop_the_mouses_clock(page)
    page.mouse.move(*point_at(live, -4, -4))
    live.element.press("n")
    live.element.press("n")
    chosen = ghost(live).get_attribute("data-spot")
    hands.travel_to(live.element, "Place")
    assert first_move(live) == chosen


def test_a_tap_shows_the_ghost_and_a_second_tap_builds(phone):
    live = holding(phone)
    waiting = ghost(live).get_attribute("data-spot")
    for move in (waiting, BY_THE_STUDY):
        phone.touchscreen.tap(*point_of(live, move))
        expect(ghost(live)).to_have_attribute("data-spot", move)
        assert live.element.locator(".bw-placing").evaluate(_UNREADABLE) == []
    phone.touchscreen.tap(*point_of(live, BY_THE_STUDY))
    assert first_move(live) == BY_THE_STUDY


def test_a_finger_reads_a_room_before_it_buys_it(phone):
    live = seated(phone, GAME.position(market={"parlor": 4000, "study": 6000}))
    for room in ("study", "parlor"):
        hands.piece(live.element, room).tap()
        expect(live.element.locator(".bw-card")).to_contain_text(room.title())
    expect(live.element.locator(".bw-prompt")).to_contain_text("Buy the Parlor for 4,000?")
    hands.piece(live.element, "parlor").tap()
    assert first_move(live) == "buy parlor"
    assert live.board.selection is None


def test_a_drag_pans_and_builds_nothing(page):
    live = holding(page)
    for _ in range(2):
        hands.press(live.element, "Zoom in")
    x, _ = point_of(live, BY_THE_STUDY)
    page.mouse.move(*hands.middle(live.element.locator(".bw-placing")))
    page.mouse.down()
    page.mouse.move(20, 200, steps=4)
    page.mouse.up()
    assert point_of(live, BY_THE_STUDY)[0] < x
    assert live.board.match.moves == ()


def test_looking_at_a_rival_builds_nothing_and_the_prompt_leads_back(page):
    page.set_viewport_size({"width": 1360, "height": 900})
    live = holding(page)
    board = live.element
    for way_back in (".bw-thumb[data-seat='0']", ".bw-owner", "text=Back to your move"):
        board.locator(".bw-owner").nth(1).click()
        expect(board.locator(".bw-prompt")).to_contain_text("You have a piece to place")
        board.press("Enter")
        board.locator(way_back).first.click()
        expect(ghost(live)).to_be_visible()
    assert live.board.match.moves == ()


def test_priced_rooms_are_swapped_by_dragging(page):
    live = seated(page, GAME.position(market=["parlor", "study", "crypt"]))
    board = live.element
    hands.piece(board, "crypt").click()
    board.press("Escape")
    expect(board.locator(".bw-picked")).to_have_count(0)
    for step, (room, price) in enumerate([("parlor", 4000), ("study", 6000)], 1):
        hands.drag(board, room, f"price-{price}")
        hands.at_step(board, step)
    hands.drag(board, "parlor", "study")
    expect(board.locator(".bw-said")).to_contain_text("prices the Parlor at 6,000")
    hands.press(board, "Finish")
    hands.at_step(board, 3)
    prices = {offer.room: offer.price for offer in live.board.state.market}
    assert prices == {"study": 4000, "parlor": 6000, "crypt": 8000}
    assert len(live.board.match.variations) == 1


def test_the_keyboard_is_led_past_rooms_that_have_their_price(page):
    live = seated(page, GAME.position(market=["parlor", "study", "crypt"]))
    hands.piece(live.element, "parlor").focus()
    for step in (1, 2, 3):
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        hands.at_step(live.element, step)
    assert live.board.state.phase == "buy"


def test_a_hint_is_said_in_words_and_shown_on_the_table(page):
    live = holding(page, hint=lambda *_: BY_THE_STUDY)
    hands.press(live.element, "Hint")
    expect(live.element.locator(".bw-prompt")).to_contain_text("Hint: Put it here (+5)")
    expect(ghost(live)).to_have_attribute("data-spot", BY_THE_STUDY)
    hands.press(live.element, "Play hint")
    assert first_move(live) == BY_THE_STUDY


def test_a_hint_marks_the_room_and_its_price(page):
    start = GAME.position(market=["parlor", "study"])
    board = seated(page, start, hint=lambda *_: "price study 4000").element
    hands.press(board, "Hint")
    expect(board.locator(".bw-prompt")).to_contain_text("Hint: Study for 4,000")
    marks = board.locator(".bw-outline[data-kind='hinted']")
    marked = marks.evaluate_all("marks => marks.map(mark => mark.dataset.outlineOf)")
    assert sorted(marked) == ["price-4000", "study"]


@pytest.mark.parametrize(("screen", "tallest"), [(NOTEBOOK, 44), (PHONE, 92)])
def test_the_prompt_bar_fits_in_every_phase(browser, screen, tallest):
    match = bw.play(GAME, "greedy", seed=3)
    steps = {state.phase: step for step, state in enumerate(match.states[:-1])}
    with open_page(browser, **screen) as page:
        live = Live(page, bw.Board(match))
        hands.press(live.element, "Try another move")
        bar = live.element.locator(".bw-asking")
        for step in steps.values():
            live.board.step = step
            live.push()
            hands.at_step(live.element, step)
            assert bar.bounding_box()["height"] <= tallest, bar.inner_text()
            assert bar.evaluate("bar => bar.scrollWidth <= bar.clientWidth")


@dataclass(frozen=True)
class Pegs(bw.Game):
    players: int = 1

    def setup(self, chance):
        return PegsState(self)


@dataclass(frozen=True)
class PegsState(bw.State):
    """One peg goes in one of two holes, which are far apart."""

    def legal_moves(self):
        return [] if self.is_over else [20, 380]

    def apply(self, move, chance):
        return self.replace(player=None)

    def scores(self):
        return [0]

    def draw(self, viewer=None):
        return Panel("board", Rect(0, 0, 400, 200, fill="table"))

    def controls(self):
        spots = [Spot(x, 100, 0, "", x) for x in self.legal_moves()]
        return Controls(placing=Placing("board", [Circle(0, 0, 12)], spots))


def test_a_students_piece_is_not_placed_far_from_the_pointer(page):
    live = Live(page, bw.Board(Pegs()))
    page.mouse.click(*hands.middle(live.element.locator(".bw-placing")))
    expect(note(live)).to_have_text("It cannot go here.")
    page.mouse.click(*point_of(live, "380"))
    assert first_move(live) == "380"
