"""Tabletop games, played as a person plays them."""

from dataclasses import dataclass
from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.scene import Card, Panel, Row, Scene, Text
from examples.games.bakery import Bakery
from examples.games.moonbase import Moonbase
from examples.games.reef import Reef
from tests.board.small import Heap, HeapState
from tests.browser import hands
from tests.browser.live import Live
from tests.browser.pages import open_page, stop_painting
from tests.tabletop.games import Caravan

PHONE, LAPTOP = {"width": 390, "height": 664}, {"width": 1280, "height": 720}


def point_at(live, move):
    """Move the mouse to a spot, which is given in the units of its area."""
    placing = live.choices["placing"]
    spot = next(spot for spot in placing["spots"] if spot["move"] == move)
    point = live.element.locator(f"[data-piece='{placing['within']}']").evaluate(
        "(area, {x, y}) => new DOMPoint(x, y).matrixTransform(area.getScreenCTM()).toJSON()", spot
    )
    live.page.mouse.move(point["x"], point["y"])


@pytest.mark.parametrize(
    ("game", "size"),
    [
        (Caravan(), LAPTOP),
        (Bakery(days=2), PHONE),
        (Reef(rounds=3), LAPTOP),
        (Reef(rounds=2), PHONE),
    ],
    ids=["cards", "workers", "tiles", "tiles on a phone"],
)
def test_a_whole_game_by_mouse(page, game, size):
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="reduce")
    live, rng = Live(page, bw.Board(game, "human", viewer=None, seed=4)), Random(1)
    stop_painting(page)
    while not (state := live.board.state).is_over:
        step, move = live.board.step, rng.choice(state.legal_moves())
        if live.choices["placing"]:
            point_at(live, move)
            expect(live.element.locator(".bw-ghost")).to_have_attribute("data-spot", move)
            gain = state.play(move).scores()[state.player] - state.scores()[state.player]
            said = live.element.locator(".bw-ghost > text").all_text_contents()
            assert int("".join(said).replace("−", "-") or 0) == gain
            page.mouse.down()
            page.mouse.up()
        else:
            hands.make(live.element, live.choices, move)
        # A move that leaves no choice may follow by itself.
        expect(live.element).not_to_have_attribute("data-step", str(step))
        assert live.settled().match.moves[step] == move
        hands.at_step(live.element, live.board.step)


def test_cards_travel_and_mats_have_their_seats_names(page):
    match = bw.play(Caravan(), "greedy", seed=1, names=["Ada", "<b>Bo", "Cy"])
    board = Live(page, bw.Board(match, step=0)).element
    expect(board.locator(".bw-main text", has_text="<b>Bo")).to_be_visible()
    page.evaluate(
        """() => new MutationObserver(() => {
            window.flown += document.querySelector(".bw-floating")?.textContent;
        }).observe(document.querySelector(".bw-board"), {childList: true})"""
    )
    page.wait_for_timeout(100)
    board.press("Shift+ArrowRight")
    page.wait_for_function("name => window.flown?.includes(name)", arg=match.moves[0].split()[1])
    expect(board.locator(".bw-floating")).to_have_count(0)


def test_a_finger_reads_a_small_card_before_it_buys_it(browser):
    with open_page(browser, viewport=PHONE, has_touch=True) as page:
        live = Live(page, bw.Board(Moonbase(), seed=1))
        target = next(each for each in live.choices["targets"] if each["move"] == "buy Airlock")
        hands.piece(live.element, target["piece"]).tap()
        expect(live.element.locator(".bw-card")).to_contain_text("Scrap at most 4 cards")
        assert live.settled().step == 0
        hands.piece(live.element, target["piece"]).tap()
        assert live.settled().match.moves[0] == "buy Airlock"


class WideSideState(HeapState):
    def draw(self, viewer):
        cards = Row([Card(number, note="points") for number in range(12)])
        return Scene(Text(0, 0, "Table"), Panel("market", cards, "side"))


@dataclass(frozen=True)
class WideSide(Heap):
    def setup(self, chance):
        return WideSideState(self, self.stones, (0, 0))


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_wide_side_panel_is_shown_whole(page, size):
    page.set_viewport_size(size)
    panel = Live(page, bw.Board(WideSide())).element.locator("[data-panel=market]")
    outer, inner = panel.bounding_box(), panel.locator(".bw-drawing").bounding_box()
    assert outer["x"] <= inner["x"] and inner["x"] + inner["width"] <= outer["x"] + outer["width"]
    assert inner["width"] > 360
