"""Replaying a match: the parts that are the same in every host."""

from playwright.sync_api import expect

import boardwidgets as bw
from tests.board.small import DrawnHeap, Heap
from tests.browser import hands
from tests.browser.hands import at_step, press
from tests.browser.live import Live


def test_the_overlay_and_the_ledger_light_each_other(page):
    page.set_viewport_size({"width": 1140, "height": 720})
    live = Live(page, bw.Board(bw.Castle().place("study", 3, 0).sandbox(), overlay="off"))
    board = live.element
    live.board.play("pick parlor")
    live.board.play("place parlor 6,0 r0")
    live.push()
    at_step(board, 2)
    press(board, "Ledger")
    marks, rows = board.locator(".bw-main .bw-badge"), board.locator(".bw-ledger .bw-row")
    expect(marks).to_have_count(0)
    # The lines are the Study's 4, the Parlor's 4, and the Study's 1 for the Parlor.
    board.locator(".bw-main [data-piece=parlor]").hover()
    expect(board.locator(".bw-ledger .bw-row.bw-lit b")).to_have_text(["+4", "+1"])
    rows.filter(has_text="+1").hover()
    expect(board.locator(".bw-main [data-piece].bw-lit")).to_have_count(2)
    expect(marks).to_have_count(1)
    press(board, "last")
    expect(marks).to_have_count(2)
    live.settled().overlay = "all"
    live.push()
    expect(marks).to_have_count(3)
    board.locator(".bw-main [data-piece=study]").click()
    assert live.settled().selection == "study"


def test_zoom_and_pan(page):
    live = Live(page, bw.Board(bw.play(bw.Castles(players=3), "greedy", seed=7), step=100))
    board = live.element
    drawing = board.locator(".bw-main .bw-drawing").first

    def box():
        return [float(length) for length in drawing.get_attribute("viewBox").split()]

    whole = box()
    for _ in range(2):
        press(board, "Zoom in")
    zoomed = box()
    assert zoomed[2] < whole[2]
    x, y = hands.middle(drawing)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=3)
    page.mouse.up()
    assert box()[0] < zoomed[0]
    assert live.settled().selection is None
    board.press("0")
    assert box() == whole


def test_names_and_labels_stay_text(page):
    odd = '<b>&"<img src=x>'
    match = bw.play(DrawnHeap(label=odd), names=[odd, "三隻小狼"])
    board = Live(page, bw.Board(match, step=1)).element
    press(board, "Ledger")
    for part in (".bw-chips", ".bw-said", ".bw-ledger", ".bw-main"):
        expect(board.locator(part)).to_contain_text(odd)
    expect(board.locator(".bw-chips")).to_contain_text("三隻小狼")
    expect(board.locator("img")).to_have_count(0)


def test_the_chance_to_win_is_drawn_on_the_timeline(page):
    short = bw.play(Heap(stones=3), seed=1)
    board = Live(page, bw.Board(short, step=-1, chances=bw.win_chances(short))).element
    expect(board.locator(".bw-counter")).to_contain_text("100% · 0%")
    press(board, "Chance to win")
    expect(board.get_by_role("button", name="Score", exact=True)).to_be_visible()
