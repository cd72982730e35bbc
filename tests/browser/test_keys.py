"""Keys, wherever the focus is and whatever the keyboard."""

from playwright.sync_api import expect

import boardwidgets as bw
from tests.board.small import DrawnHeap, take_one
from tests.browser.hands import at_step, press
from tests.browser.live import Live

ALT, CTRL, SHIFT = 1, 2, 8


def replay(page, **options):
    return Live(page, bw.Board(bw.play(DrawnHeap(), take_one, seed=1), **options))


def strike(page, key, code, modifiers=0):
    """Press the key at the place `code`, on a keyboard where that gives `key`."""
    session = page.context.new_cdp_session(page)
    for kind in ("rawKeyDown", "keyUp"):
        event = {"type": kind, "key": key, "code": code, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", event)


def window_on(board):
    return board.locator(".bw-main .bw-drawing").first.get_attribute("viewBox")


def test_the_host_hears_its_chords_and_no_plain_key(page):
    board = replay(page, step=2).element
    press(board, "Log")
    page.evaluate(
        """window.heard = [];
        document.addEventListener("keydown", event => {
            if (!["Control", "Shift"].includes(event.key)) heard.push(event.key);
        })"""
    )
    places = [board, board.get_by_label("Zoom in"), board.get_by_role("slider")]
    for place in [*places, board.get_by_role("combobox"), board.get_by_role("textbox")]:
        for key in ["x", "r", "n", "Shift+M", "Delete", "ArrowDown", "Escape", "Control+s"]:
            place.press(key)
    board.get_by_role("textbox").press("Shift+Enter")
    assert page.evaluate("heard") == ["s"] * 5
    board.press("Shift+Enter")
    assert page.evaluate("heard.at(-1)") == "Enter"


def test_the_focus_stays_in_the_board_when_its_button_is_hidden(page):
    board = replay(page, step=2).element
    press(board, "Explain the score")
    press(board, "Stop explaining")
    expect(board).to_be_focused()


def test_space_presses_a_button_only_for_someone_who_tabbed_to_it(page):
    board = replay(page, step=0).element
    autoplay = board.get_by_label("Autoplay")
    press(board, "Zoom in")
    zoomed = window_on(board)
    page.keyboard.press("Space")
    expect(autoplay).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Space")
    expect(autoplay).to_have_attribute("aria-pressed", "false")
    assert window_on(board) == zoomed

    press(board, "Start (Home)")
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(board.get_by_label("Forward a move")).to_be_focused()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    at_step(board, 2)
    expect(autoplay).to_have_attribute("aria-pressed", "false")


def test_letters_are_read_on_any_keyboard(page):
    board = Live(page, bw.Board(DrawnHeap(), "human")).element
    board.locator("[data-move='take 1']").click()
    at_step(board, 1)
    undo_and_redo = {
        "Russian": [("\u044f", "KeyZ"), ("\u043d", "KeyY")],
        "Greek": [("\u03b6", "KeyZ"), ("\u03c5", "KeyY")],
        "Hebrew": [("\u05d6", "KeyZ"), ("\u05d8", "KeyY")],
        "QWERTZ": [("z", "KeyY"), ("y", "KeyZ")],
        "AZERTY": [("z", "KeyW"), ("y", "KeyY")],
        "Caps Lock": [("Z", "KeyZ"), ("Y", "KeyY")],
    }
    for keys in undo_and_redo.values():
        for step, key in enumerate(keys):
            strike(page, *key, CTRL)
            at_step(board, step)

    for key in [("\u0443", "KeyE"), ("E", "KeyE"), ("e", "KeyD")]:
        strike(page, *key)
        expect(board.locator(".bw-explainer")).to_be_visible()
        page.keyboard.press("Escape")
    for key in [("Dead", "KeyE"), ("€", "KeyE", CTRL | ALT), ("ę", "KeyE", CTRL | ALT)]:
        strike(page, *key)
        expect(board.locator(".bw-explainer")).to_be_hidden()
    strike(page, "\u0440", "KeyH")
    expect(board.get_by_role("button", name="Hint: take 3")).to_be_visible()


def test_signs_and_digits_are_read_on_any_keyboard(page):
    board = replay(page).element
    board.press("0")
    whole = window_on(board)
    zoom_and_fit = [
        [("+", "Equal", SHIFT), ("à", "Digit0")],
        [("=", "Equal"), ("0", "Digit0", SHIFT)],
        [("+", "NumpadAdd"), ("0", "Numpad0")],
        [("+", "NumpadAdd"), ("Insert", "Numpad0")],
        [("+", "Equal", SHIFT), ("-", "Digit6")],
        [("+", "Digit1", CTRL | ALT), ("é", "Digit0")],
    ]
    for zoom, fit in zoom_and_fit:
        strike(page, *zoom)
        assert window_on(board) != whole, zoom
        strike(page, *fit)
        assert window_on(board) == whole, fit
    strike(page, "?", "KeyM", SHIFT)
    expect(board.get_by_role("dialog")).to_be_visible()
    strike(page, "?", "KeyW", CTRL | ALT)
    expect(board.get_by_role("dialog")).to_be_hidden()


def test_enter_and_escape_belong_to_the_input_method_while_it_composes(page):
    live = replay(page, step=2)
    press(live.element, "Log")
    field = live.element.get_by_role("textbox")
    field.focus()
    session = page.context.new_cdp_session(page)
    session.send(
        "Input.imeSetComposition", {"text": "しろ", "selectionStart": 2, "selectionEnd": 2}
    )
    strike(page, "Enter", "Enter")
    strike(page, "Escape", "Escape")
    expect(field).to_be_focused()
    assert live.board.match.comments == {}
    session.send("Input.insertText", {"text": "城"})
    page.keyboard.press("Enter")
    expect(live.element.locator(".bw-log .bw-comment")).to_have_text("城")


def test_one_key_drives_the_walk_and_escape_closes_one_thing(page):
    page.set_viewport_size({"width": 700, "height": 560})
    match = bw.play(bw.Wolves(players=2, highest_card=8), "greedy", seed=3)
    board = Live(page, bw.Board(match, step=-1)).element
    said, walk = board.locator(".bw-explained"), board.locator(".bw-explainer")
    board.press("PageDown")
    first = said.text_content()
    for control, key in [("Zoom in", "Space"), ("Zoom out", "PageDown"), ("Fit", "Space")]:
        press(board, control)
        page.keyboard.press(key)
        expect(said).not_to_have_text(first)
        board.get_by_role("slider").press("PageUp")
        expect(said).to_have_text(first)

    press(board, "More")
    page.keyboard.press("?")
    open_parts = [board.locator(".bw-extras"), board.get_by_role("dialog"), walk]
    for count in range(1, 4):
        page.keyboard.press("Escape")
        assert [part.is_hidden() for part in open_parts] == [n < count for n in range(3)]


def test_escape_lets_go_of_the_piece_in_hand_before_the_selection(page):
    live = Live(page, bw.Board(bw.Wolves(players=2), ["human", "random"], seed=7))
    live.board.selection = "score-0"
    live.push()
    live.element.locator(".bw-movable").first.press("Enter")
    expect(live.element.locator(".bw-picked")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(live.element.locator(".bw-picked")).to_have_count(0)
    expect(live.element.locator(".bw-card")).to_be_visible()
    page.keyboard.press("Escape")
    expect(live.element.locator(".bw-card")).to_be_hidden()
