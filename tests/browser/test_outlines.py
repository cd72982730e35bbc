"""Pieces are marked by shapes in their own outline."""

import io
import math
from dataclasses import dataclass

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.scene import Circle, Controls, Group, Polygon, Target, Text
from tests.browser.hands import at_step, middle, piece, press
from tests.browser.live import Live

RADIUS = 40
CORNERS = [
    (RADIUS * math.cos(n * math.pi / 3), RADIUS * math.sin(n * math.pi / 3)) for n in range(6)
]
HEXAGON = Polygon(CORNERS, fill="paper")


@dataclass(frozen=True)
class Hexes(bw.Game):
    """Take hex a onto hex b or c, three times. The last move scores a and b together."""

    def setup(self, chance):
        return HexesState(self, 0)


@dataclass(frozen=True)
class HexesState(bw.State):
    made: int

    def legal_moves(self):
        return ["b", "c"]

    def apply(self, move, chance):
        return self.replace(made=self.made + 1, player=0 if self.made < 2 else None)

    def scores(self):
        return [self.made, 0]

    def ledger(self, seat):
        return [bw.Line("pair", "A pair", self.made, pieces=("a", "b"))] if seat == 0 else []

    def controls(self):
        return Controls(targets=[Target(move, "a", move) for move in self.legal_moves()])

    def draw(self, viewer):
        dots = [Circle(x, x, 6, fill="teal") for x in (-20, 20)]
        return [
            Group(HEXAGON, 50 + 10 * self.made, 50, piece="a"),
            Group(Group(HEXAGON, scale=0.8, turn=1), 190, 50, piece="b"),
            Group(dots, 290, 50, piece="c"),
            Text(190, 82, "On the edge", size=12),
        ]


@pytest.fixture
def playing(page):
    return Live(page, bw.Board(Hexes(players=2), "human")).element


@pytest.fixture
def replay(page):
    return Live(page, bw.Board(bw.play(Hexes(players=2), seed=1), step=1)).element


def mark(board, name):
    return board.locator(f"[data-outline-of='{name}']")


def kinds(board):
    pairs = "marks => marks.map(({dataset}) => [dataset.outlineOf, dataset.kind])"
    return dict(board.locator(".bw-outline").evaluate_all(pairs))


def box(element):
    """Without the stroke, in pixels."""
    return element.evaluate(
        "el => { const r = el.getBoundingClientRect(); return [r.x, r.y, r.width, r.height]; }"
    )


def stroke(board, name):
    style = "el => [getComputedStyle(el).strokeWidth, getComputedStyle(el).strokeDasharray]"
    return tuple(mark(board, name).locator(".bw-outline-line").evaluate(style))


def painted(board):
    """A picture that is black except where the marks are."""
    pictures = [
        Image.open(io.BytesIO(board.page.screenshot(style=style))).convert("RGB")
        for style in ("", ".bw-outlines { display: none }")
    ]
    return ImageChops.difference(*pictures).convert("L")


def test_a_playable_hex_gets_a_hexagon_of_the_same_weight_at_any_zoom(playing):
    def weight():
        x, y, width, height = box(piece(playing, "a"))
        marks = painted(playing)
        assert marks.getpixel((x + width, y + height)) == 0, "the corner of its box is marked"
        across_edge = [marks.getpixel((x + width / 2, y + step)) for step in range(-9, 10)]
        return sum(shade > 40 for shade in across_edge)

    before = weight()
    large = box(piece(playing, "a"))[2]
    playing.page.set_viewport_size({"width": 500, "height": 720})
    expect(playing).to_have_attribute("data-shape", "phone")
    playing.page.screenshot()
    assert box(piece(playing, "a"))[2] < large / 1.5
    assert before >= 2
    assert abs(weight() - before) <= 1


def test_a_mark_follows_its_shape_or_else_goes_round_the_piece(playing):
    piece(playing, "a").click()
    for name, tag in [("a", "path"), ("b", "path"), ("c", "rect")]:
        line = mark(playing, name).locator(f"{tag}.bw-outline-line")
        assert box(line) == pytest.approx(box(piece(playing, name)), abs=1)
    piece(playing, "b").click()
    at_step(playing, 1)
    assert box(mark(playing, "a")) == pytest.approx(box(piece(playing, "a")), abs=1)
    assert playing.locator("[data-piece] .bw-outline").count() == 0


def test_the_kinds_differ_by_more_than_colour(playing):
    assert kinds(playing) == {"a": "playable"}
    strokes = [stroke(playing, "a")]
    piece(playing, "a").hover()
    strokes.append(stroke(playing, "a"))
    piece(playing, "a").click()
    assert kinds(playing) == {"a": "picked", "b": "taking", "c": "taking"}
    strokes.append(stroke(playing, "b"))
    press(playing, "Hint")
    expect(mark(playing, "a")).to_have_attribute("data-kind", "picked")
    expect(playing.locator("[data-kind=hinted]")).to_have_count(1)
    hinted = next(name for name, kind in kinds(playing).items() if kind == "hinted")
    strokes.append(stroke(playing, hinted))
    assert len(set(strokes)) == 4


def test_a_playable_piece_among_few_can_be_seen_from_afar(playing):
    x, y, width, _ = box(piece(playing, "a"))
    marks = painted(playing)
    assert sum(marks.getpixel((x + width / 2, y + step)) > 40 for step in range(-9, 10)) >= 10


def test_the_keyboards_focus_is_marked(playing):
    # A playable piece has a pale glow, so only strong shades count.
    unfocused = sum(painted(playing).histogram()[120:])
    playing.press("Tab")
    piece(playing, "a").focus()
    assert sum(painted(playing).histogram()[120:]) > 2 * unfocused
    playing.focus()
    expect(playing.locator(".bw-focused")).to_have_count(0)


def test_a_selection_outweighs_what_is_lit_with_it_and_hides_no_text(replay):
    assert replay.locator(".bw-outlines").count() == 0
    replay.page.mouse.click(*middle(replay.locator("[data-piece=b]")))
    assert kinds(replay) == {"b": "selected", "a": "lit"}
    marks = painted(replay)

    def weight(name):
        x, y, _, height = box(replay.locator(f"[data-piece={name}]"))
        row = [marks.getpixel((x + step, y + height / 2)) for step in range(-20, 20)]
        return sum(shade > 10 for shade in row)

    assert weight("b") > 2 * weight("a") > 0
    x, y, width, height = box(replay.get_by_text("On the edge"))
    assert marks.crop((x + 1, y + 0.2 * height, x + width - 1, y + 0.8 * height)).getbbox() is None
    assert marks.crop((x, y - height, x + width, y)).getbbox() is not None

    replay.page.mouse.move(0, 0)
    replay.press("Escape")
    expect(replay.locator(".bw-outlines")).to_have_count(0)
