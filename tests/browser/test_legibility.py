"""Whole games can be read at every step, on a small laptop, in a column of docs and on a phone."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import pytest

import boardwidgets as bw
from boardwidgets.scene import Grid, Panel, Scene
from examples.games.moonbase import Moonbase
from examples.games.reef import Reef
from examples.low_tide import LowTide
from tests.board.small import DrawnHeap, Heap, HeapState
from tests.browser import hands, legibility
from tests.browser.live import Live
from tests.sweeps import swept

SIZES = {"docs": (700, 560), "laptop": (1280, 720), "phone": (390, 720)}
GAMES = {
    "castles": bw.Castles(players=4),
    "wolves": bw.Wolves(players=4),
    "low-tide": LowTide(),
    "moonbase": Moonbase(players=3, rounds=6),
    "reef": Reef(rounds=6),
}
SAMPLE = [("castles", "docs"), ("wolves", "phone"), ("low-tide", "laptop"), ("moonbase", "phone")]
SCROLLING = """() => {
    const {scrollWidth, scrollHeight} = document.documentElement;
    return [scrollWidth - innerWidth, scrollHeight - innerHeight];
}"""


@cache
def match_of(game):
    return bw.play(GAMES[game], "greedy", seed=7)


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), SIZES[size], strict=True)))


def export(page, folder, size, board):
    resize(page, size)
    page.emulate_media(reduced_motion="reduce")
    board.to_html(folder / "board.html")
    page.goto((folder / "board.html").as_uri())
    return page.locator(".bw-board")


@pytest.mark.parametrize(
    ("game", "size"), [case if case in SAMPLE else swept(*case) for case in product(GAMES, SIZES)]
)
def test_every_step_of_an_export(page, tmp_path, game, size):
    overlay = "all" if size == "docs" else "last"
    board = export(page, tmp_path, size, bw.Board(match_of(game), overlay=overlay))
    assert legibility.faults_of_match(board, match_of(game)) == []
    assert page.evaluate(SCROLLING) == [0, 0]
    assert board.bounding_box()["width"] == SIZES[size][0]


@pytest.mark.parametrize("size", ["docs", "phone"])
@pytest.mark.parametrize("game", [bw.Castles(players=2), bw.Wolves(players=3)], ids=["c", "w"])
def test_each_kind_of_decision_in_play(page, game, size):
    resize(page, size)
    page.emulate_media(reduced_motion="reduce")
    match = bw.play(game, "greedy", seed=7)
    own = [step for step, state in enumerate(match.states) if state.player == 0]
    latest = {str(match.moves[step]).split()[0]: step for step in own}
    assert len(latest) >= 4
    live = Live(page, bw.Board(match, seats="human", viewer=0))
    for verb, step in latest.items():
        live.board.step = step
        live.push()
        hands.at_step(live.element, step)
        live.element.locator(".bw-asking").wait_for()
        assert legibility.faults_now(live.element) == [], verb


def test_the_measuring_finds_faults(page, tmp_path):
    board = export(page, tmp_path, "docs", bw.Board(match_of("castles"), step=-9, overlay="all"))
    board.evaluate(
        """board => {
            board.querySelector(".bw-said").style.fontSize = "9px";
            for (const el of board.querySelectorAll(".bw-badge")) el.removeAttribute("transform");
        }"""
    )
    faults = " ".join(legibility.faults_now(board))
    assert "9.0 px" in faults and "covers" in faults


def test_a_small_game_fills_the_board(page, tmp_path):
    board = export(page, tmp_path, "laptop", bw.Board(DrawnHeap()))
    assert board.locator(".bw-main .bw-drawing > g").first.bounding_box()["width"] > 1100


class FieldState(HeapState):
    def draw(self, viewer):
        return Grid([[f"{row}-{column}" for column in range(19)] for row in range(19)])


@dataclass(frozen=True)
class Field(Heap):
    def setup(self, chance):
        return FieldState(self, self.stones, (0, 0))


def test_a_large_game_pans_on_a_phone_and_keeps_every_label(page, tmp_path):
    board = export(page, tmp_path, "phone", bw.Board(Field()))
    assert legibility.faults_now(board) == []
    assert board.locator(".bw-main .bw-drawing text:visible").count() == 19 * 19
    corner, canvas = board.get_by_text("18-18"), board.locator(".bw-main .bw-canvas")
    right, (x, y) = canvas.bounding_box()["width"], hands.middle(canvas)
    assert hands.middle(corner)[0] > right
    for _ in range(3):
        page.mouse.move(x + 150, y + 150)
        page.mouse.down()
        page.mouse.move(x - 150, y - 150, steps=3)
        page.mouse.up()
    assert hands.middle(corner)[0] < right


class FullTableState(HeapState):
    def draw(self, viewer):
        cards = Grid([[f"{row}-{column}" for column in range(8)] for row in range(6)])
        return Scene(Panel(place, cards, place) for place in ("top", "main", "bottom", "side"))


@dataclass(frozen=True)
class FullTable(Heap):
    def setup(self, chance):
        return FullTableState(self, self.stones, (0, 0))


def test_strips_and_a_column_leave_room_for_the_subject_on_a_phone(page, tmp_path):
    board = export(page, tmp_path, "phone", bw.Board(FullTable()))
    assert board.locator(".bw-main .bw-canvas").bounding_box()["height"] > 120
    assert board.locator(".bw-rest").bounding_box()["height"] > 40


@pytest.mark.parametrize("size", ["docs", "phone"])
def test_long_names_and_a_long_comment_leave_the_board_whole(page, tmp_path, size):
    names = ["Wolfeschlegelsteinhausen the Third", "محمد بن موسى الخوارزمي", "山田太郎" * 3, "Ada"]
    match = bw.play(GAMES["wolves"], "random", seed=7, names=names).comment("Look. " * 200, 0)
    board = export(page, tmp_path, size, bw.Board(match, step=0))
    assert board.locator(".bw-said").bounding_box()["height"] < 100
    board.press("Shift+ArrowRight")
    assert legibility.faults_now(board) == []
