"""Editing a castle with a mouse, a finger and the keyboard."""

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from tests.browser.hands import at_step, middle
from tests.browser.live import Live

CASTLE = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
SCREEN_POINT = """(svg, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
    return [point.x, point.y];
}"""


@pytest.fixture
def live(page):
    page.set_viewport_size({"width": 700, "height": 560})
    return Live(page, bw.Board(CASTLE.sandbox()))


def button(live, name):
    return live.element.get_by_role("button", name=name, exact=True)


def room(live, name):
    return live.element.locator(f".bw-main [data-piece={name}]")


def moves(live):
    return [str(move) for move in live.board.match.moves]


def test_a_click_selects_a_room_and_its_card_removes_it(live):
    room(live, "study").hover()
    expect(live.element.locator(".bw-card")).to_contain_text("Study")
    expect(button(live, "Remove")).to_have_count(0)
    room(live, "study").click()
    expect(button(live, "Remove")).to_be_in_viewport(ratio=1)
    button(live, "Remove").click()
    at_step(live.element, 1)
    assert moves(live) == ["remove study"]
    room(live, "parlor").click()
    expect(live.element.locator(".bw-card")).to_contain_text("Parlor, cut off")


@pytest.mark.parametrize("action", ["Move", "Replace"])
def test_esc_puts_a_room_back(live, action):
    room(live, "study").click()
    button(live, action).click()
    expect(button(live, "Put it back")).to_be_visible()
    live.page.keyboard.press("Escape")
    at_step(live.element, 2)
    assert live.board.state.castle == CASTLE


def test_a_mouse_drags_a_room_to_another_door(live):
    mouse = live.page.mouse
    x, y = middle(room(live, "parlor"))
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 20, y, steps=4)
    at_step(live.element, 1)
    drawing = live.element.locator(".bw-placing")
    mouse.move(*drawing.evaluate(SCREEN_POINT, [-1.5 * CELL, 1.5 * CELL]), steps=8)
    mouse.up()
    at_step(live.element, 2)
    assert moves(live) == ["lift parlor", "place parlor -3,0 r0"]
    assert live.board.selection is None


def test_the_keyboard_turns_a_room_twice(page):
    live = Live(page, bw.Board(bw.Castle().place("dirt_room", 3, 0, 2).sandbox()))
    live.element.locator(".bw-main").get_by_role("button", name="Dirt").focus()
    page.keyboard.press("Enter")
    expect(button(live, "Move")).to_be_focused()
    page.keyboard.press("Tab")
    for step in (1, 2):
        expect(button(live, "Turn")).to_be_focused()
        page.keyboard.press("Enter")
        at_step(live.element, step)
    assert moves(live) == ["turn dirt_room"] * 2


def test_a_finger_replaces_a_room(browser):
    with browser.new_context(viewport={"width": 390, "height": 720}, has_touch=True) as context:
        live = Live(context.new_page(), bw.Board(CASTLE.sandbox()))
        room(live, "parlor").tap()
        button(live, "Replace").tap()
        at_step(live.element, 1)
        # A tap that comes at once after a move is taken for half of a double tap.
        live.page.wait_for_timeout(400)
        live.element.locator('[data-play="swap anteroom"]').tap()
        at_step(live.element, 2)
        assert [tile.room for tile in live.board.state.castle.tiles[1:]] == ["study", "anteroom"]
