"""Cards, the walk through a score, motion, zoom and how to play."""

from dataclasses import dataclass
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.scene import Circle, Group
from tests.board.small import Heap, HeapState
from tests.browser import axe, hands, legibility
from tests.browser.hands import at_step, press
from tests.browser.live import Live

MATCH = bw.play(bw.Castles(players=2), "greedy", seed=8, names=["Ada", "Bo"])
PLACED = [step + 1 for step, move in enumerate(MATCH.moves) if str(move).startswith("place")]
FINAL = ("favours", "bonus cards", "empty stacks", "money")
# The Study prints 4, and scores 1 for a door to the Parlor, which prints 4.
CASTLE = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)


@pytest.fixture
def page(page):
    page.set_viewport_size({"width": 700, "height": 560})
    return page


def room(board, name):
    return board.locator(f".bw-main [data-piece={name}]")


def window(board):
    drawing = board.locator(".bw-main .bw-drawing").first
    return [float(length) for length in drawing.get_attribute("viewBox").split()]


def test_a_card_follows_the_pointer_and_a_click_keeps_it(page):
    live = Live(page, bw.Board(CASTLE.sandbox()))
    board, card = live.element, live.element.locator(".bw-card")
    room(board, "study").hover()
    expect(card.locator(".bw-card-title")).to_have_text("Study5")
    expect(card.locator(".bw-row b")).to_have_text(["+4", "+1"])
    expect(board.locator(".bw-main [data-piece].bw-lit")).to_have_count(2)
    board.locator(".bw-steps").hover()
    expect(card).to_be_hidden()

    room(board, "study").click()
    room(board, "parlor").hover()
    expect(card.locator(".bw-card-title")).to_contain_text("Study")
    expect(room(board, "study")).to_contain_class("bw-selected")
    assert live.board.selection == "study"
    assert axe.serious_faults(board) == []
    press(card, "Clear the selection")
    expect(card).to_be_hidden()
    assert live.board.selection is None


def test_a_selection_from_python_brings_its_castle_into_view(page):
    live = Live(page, bw.Board(MATCH, step=PLACED[20]))
    for seat, castle in enumerate(live.board.state.castles):
        live.board.selection = castle.tiles[1].id
        live.push()
        expect(live.element.locator(".bw-main")).to_have_attribute("data-seat", str(seat))
        expect(live.element.locator(".bw-card")).to_contain_text(castle.tiles[1].kind.name)


def test_the_card_for_a_score_adds_up_to_it_and_a_tie_is_explained(page):
    board = Live(page, bw.Board(MATCH, step=-1)).element
    assert MATCH.scores()[0] == MATCH.scores()[1]
    expect(board.locator(".bw-said")).to_contain_text("tie", ignore_case=True)
    board.locator(".bw-score").nth(1).click()
    expect(board.locator(".bw-card-total")).to_have_text(str(MATCH.scores()[1]))
    rows = board.locator(".bw-card .bw-row b").all_inner_texts()
    assert sum(int(text.replace("−", "-")) for text in rows) == MATCH.scores()[1]


class PebbleState(HeapState):
    def draw(self, viewer):
        return Group(Circle(0, 0, 20, fill="teal"), piece="pebble", title="The lucky pebble")

    def ledger(self, seat):
        return [bw.Line("luck", "Found it", 2, ("pebble",))] * (seat == 0)


@dataclass(frozen=True)
class Pebble(Heap):
    """Take the <b>last</b> stone.

    Seat 0 starts.
    """

    def setup(self, chance):
        return PebbleState(self, self.stones, (2, 0))


def test_a_students_piece_gets_a_card_from_the_ledger_and_its_game_a_page_of_help(page):
    board = Live(page, bw.Board(Pebble(), names=["Ada", "Bo"])).element
    room(board, "pebble").hover()
    expect(board.locator(".bw-card")).to_have_text("The lucky pebble2Found it+2")
    press(board, "How to play")
    paragraphs = board.get_by_role("dialog").locator("section").first.locator("p")
    expect(paragraphs).to_have_text(["Take the <b>last</b> stone.", "Ada starts."])
    assert axe.serious_faults(board) == []
    page.keyboard.press("Escape")
    expect(board.get_by_role("dialog")).to_be_hidden()


def test_one_key_walks_through_a_final_scoring_with_the_view_following(page):
    board = Live(page, bw.Board(MATCH, step=-1)).element
    press(board, "Explain the score")
    state, (winner,) = MATCH.states[-1], MATCH.winners()
    in_view = """board => {
        const canvas = board.querySelector(".bw-main .bw-canvas").getBoundingClientRect();
        return [...board.querySelectorAll(".bw-main [data-piece].bw-lit")].every(piece => {
            const {left, right, top, bottom} = piece.getBoundingClientRect();
            const margins = [left - canvas.left, canvas.right - right];
            return Math.min(...margins, top - canvas.top, canvas.bottom - bottom) > -1;
        });
    }"""
    for seat in (winner, 1 - winner):
        # The walk starts at the final scoring, and a click in the ledger leads back.
        total = sum(line.points for line in state.ledger(seat) if line.source not in FINAL)
        first = next(line for line in state.ledger(seat) if line.source in FINAL)
        expect(board.locator(".bw-running-total b")).to_have_text(f"= {total + first.points}")
        board.locator(".bw-ledger .bw-list:not(.bw-away) .bw-row").first.click()
        total = 0
        for line in state.ledger(seat):
            total += line.points
            expect(board.locator(".bw-running-total b")).to_have_text(f"= {total}")
            expect(board.locator(".bw-explained")).to_contain_text(line.label)
            assert legibility.faults_now(board) == []
            assert board.evaluate(in_view), line
            page.keyboard.press("Space")
        assert total == MATCH.scores()[seat]
    expect(board.locator(".bw-explainer")).to_be_hidden()
    at_step(board, len(MATCH.moves))


def test_a_room_travels_and_its_points_follow_but_not_when_scrubbing_or_unwanted(page):
    step = PLACED[12]
    board = Live(page, bw.Board(MATCH, step=step - 1)).element
    # Each animation's delay, and whether it moves, just after the key.
    stepped = """async board => {
        await new Promise(done => setTimeout(done, 100));
        board.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", shiftKey: true}));
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        return board.getAnimations({subtree: true}).map(({effect}) =>
            [effect.getTiming().delay, "transform" in effect.getKeyframes()[0]]);
    }"""
    animations = board.evaluate(stepped)
    assert [0, True] in animations
    assert max(delay for delay, _ in animations) >= 400
    expect(board.locator(".bw-floating")).to_have_count(0)

    board.get_by_role("slider").fill(str(step - 1))
    page.wait_for_timeout(100)
    board.get_by_role("slider").fill(str(step))
    assert board.evaluate("board => board.getAnimations({subtree: true}).length") == 0
    board.get_by_role("slider").fill(str(step - 1))
    page.emulate_media(reduced_motion="reduce")
    assert board.evaluate(stepped) == []


def test_the_users_zoom_lasts_from_seat_to_seat_and_a_map_shows_the_place(page):
    board = Live(page, bw.Board(MATCH, step=PLACED[20])).element
    for _ in range(3):
        press(board, "Zoom in")
    expect(board.locator(".bw-map")).to_be_visible()
    width, seats = window(board)[2], set()
    for _ in range(4):
        board.press("ArrowRight")
        seats.add(board.locator(".bw-main").get_attribute("data-seat"))
        assert window(board)[2] == pytest.approx(width)
    assert len(seats) == 2
    zoom, canvas = (
        board.locator(f".bw-main {p}").bounding_box() for p in (".bw-zoom", ".bw-canvas")
    )
    assert zoom["y"] + zoom["height"] <= canvas["y"]

    before, (x, y) = window(board), hands.middle(board.locator(".bw-main .bw-canvas"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 40, steps=3)
    page.mouse.move(x + 20, y - 30, steps=3)
    page.mouse.up()
    assert window(board) != before
    expect(board.locator(".bw-card.bw-selected")).to_have_count(0)
    board.press("0")
    assert window(board)[2] > width


def test_the_ledger_opens_at_its_newest_line(page):
    page.set_viewport_size({"width": 1100, "height": 440})
    board = Live(page, bw.Board(MATCH, step=PLACED[-1])).element
    press(board, "Ledger")
    rows = board.locator(".bw-ledger .bw-list:not(.bw-away) .bw-row")
    expect(rows.last).to_be_in_viewport()
    expect(rows.first).not_to_be_in_viewport()


def test_a_selected_score_shows_its_castle_and_the_walk_can_turn_back(page):
    board = Live(page, bw.Board(MATCH, step=-1)).element
    expect(board.locator(".bw-main")).to_have_attribute("data-seat", "1")
    press(board, "Ada has 85")
    expect(board.locator(".bw-main")).to_have_attribute("data-seat", "0")
    press(board.locator(".bw-card"), "Explain the score")
    board.locator(".bw-ledger .bw-list:not(.bw-away) .bw-row").last.click()
    press(board.locator(".bw-explainer"), "Next")
    expect(board.locator(".bw-main")).to_have_attribute("data-seat", "1")
    board.locator(".bw-ledger .bw-list:not(.bw-away) .bw-row").first.click()
    press(board, "Previous line")
    expect(board.locator(".bw-running-total b")).to_have_text("= 85")


def test_the_score_can_be_explained_while_someone_is_to_move(page):
    board = Live(page, bw.Board(CASTLE.sandbox().play("pick shed"))).element
    press(board, "Ledger")
    press(board, "Explain the score")
    expect(board.locator(".bw-running-total b")).to_have_text("= 4")
    expect(board.locator(".bw-ghost")).to_have_count(0)
    board.press("Escape")
    expect(board.locator(".bw-ghost")).to_have_count(1)


def test_a_closed_log_keeps_nothing_of_the_last_viewer(page):
    live = Live(page, bw.Board(MATCH, viewer=0))
    rows = live.element.locator(".bw-log .bw-row")
    for _ in range(2):
        press(live.element.locator(".bw-tabs"), "Log")
    expect(rows).to_have_count(len(MATCH.states))
    live.board.viewer = 1
    live.push()
    expect(rows).to_have_count(0)


def test_a_step_lets_go_of_the_selection_so_that_a_replay_follows_the_game(page):
    live = Live(page, bw.Board(MATCH, step=PLACED[20]))
    live.element.locator(".bw-main [data-piece]").first.click()
    assert live.settled().selection is not None
    seats = set()
    for _ in range(4):
        live.element.press("ArrowRight")
        seats.add(live.element.locator(".bw-main").get_attribute("data-seat"))
    assert (seats, live.settled().selection) == ({"0", "1"}, None)


def test_a_long_card_is_shown_whole(page):
    end = MATCH.states[-1]
    reasons = [reason for panel in end.draw().panels[:2] for reason in panel.reasons]
    longest = max(reasons, key=lambda reason: 30 * len(reason.terms) + len("".join(reason.notes)))
    card = Live(page, bw.Board(MATCH, step=-1, selection=longest.piece)).element.locator(".bw-card")
    expect(card.locator("p").last).to_be_in_viewport(ratio=1)
    assert card.evaluate("card => card.scrollHeight - card.clientHeight") <= 1


@pytest.mark.parametrize(("light", "table"), [("true", (236, 228, 211)), ("false", (27, 31, 38))])
def test_a_castles_own_picture_fits_a_narrow_column_and_follows_the_theme(page, light, table):
    picture = MATCH.states[-1].castles[0]._repr_html_()
    page.set_content(f"<body data-jp-theme-light={light}><div style='width:300px'>{picture}</div>")
    shot = Image.open(BytesIO(page.locator("img").screenshot()))
    assert (shot.width, shot.getpixel((150, 1))[:3]) == (300, table)
