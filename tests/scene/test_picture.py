"""Seats' names and trays in a still picture."""

import io
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

import boardwidgets as bw
from boardwidgets.scene import Group, Panel, Rect, Scene, Text
from boardwidgets.scene.panels import Item, Tray
from boardwidgets.scene.picture import to_png, to_svg
from boardwidgets.scene.shapes import text_width

SQUARE = Rect(0, 0, 100, 100)


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(svg):
    return [text.text for text in elements(svg, "text")]


def test_names_stand_in_headings_drawn_text_and_the_caption():
    panel = Panel("a", Text(0, 0, "Seat 1 & seat 0"), seat=0, title="Seat 1 leads", note="Seat 5")
    svg = to_svg(Scene(panel), names=["Seat 1", "<B>"], caption="Seat 1 wins.")
    assert texts(svg) == ["<B> & Seat 1", "Seat 1 · <B> leads · Seat 5", "<B> wins."]


def test_drawn_text_takes_no_more_space_with_a_long_name():
    (text,) = elements(to_svg(Scene(Text(0, 0, "Seat 0")), names=["Bartholomew " * 3]), "text")
    assert text.text.startswith("Barthol")
    assert text_width(text.text, float(text.get("font-size"))) <= text_width("Seat 0", 14) + 0.1


@pytest.mark.parametrize("name", ["W" * 200, "Anna Maria " * 9, "三隻小狼" * 20, "שרה " * 30])
def test_long_names_leave_headings_and_the_caption_whole_and_readable(name):
    panels = [Panel(f"p{seat}", SQUARE, "side", seat=seat, note="9 marks") for seat in range(4)]
    caption = " · ".join(f"Seat {seat}: 77" for seat in range(4))
    svg = to_svg(Scene(panels), names=[name] * 4, caption=caption)
    assert (svg.count("9 marks"), svg.count(": 77")) == (4, 4)
    for text in elements(svg, "text"):
        size, is_heading = float(text.get("font-size")), "font-weight" in text.attrib
        assert size >= 13
        assert text_width(text.text, size, is_heading) <= (230 if is_heading else 960)


def test_a_name_cannot_change_the_order_of_the_words_round_it():
    names = ["שרה", "Bo\N{RIGHT-TO-LEFT OVERRIDE}b"]
    svg = to_svg(Scene(SQUARE), names=names, caption="Seat 0: 1 · Seat 1: 2")
    assert texts(svg) == ["\N{FIRST STRONG ISOLATE}שרה\N{POP DIRECTIONAL ISOLATE}: 1 · Bob: 2"]


def test_trays_keep_their_size_and_share_a_row_if_they_fit():
    def tray(name, count):
        return Tray(name, [Item(Group(Rect(0, 0, 180, 50)), 180, 50)] * count, tab="Goals")

    svg = to_svg(Scene(tray("a", 2), tray("b", 2), tray("c", 5)))
    papers = [rect.get("width") for rect in elements(svg, "rect") if rect.get("rx") == "6"]
    assert papers == ["468", "468", "944"]
    assert "scale(" not in svg


def test_a_drawing_is_cut_off_at_the_edges_of_its_panel():
    sky = Rect(-999, -999, 2000, 2000, fill="#0000ff")
    png = to_png(to_svg(Scene(Panel("a", sky, box=(0, 0, 50, 50))), caption="Beneath"))
    pixels = imread(io.BytesIO(png))[..., :3]
    assert pixels[40, 480].tolist() == [0, 0, 1]
    assert [0, 0, 1] not in (pixels[40, 2].tolist(), pixels[-12, 100].tolist())


def test_the_caption_of_a_finished_game_says_who_won_and_why():
    match = bw.play(bw.Castles(players=2), "greedy", seed=8, names=["Ada", "Bo"])
    words = texts(bw.Board(match, step=-1).to_svg())
    assert "Ada: 85 · Bo: 85" in words
    assert words[-1].startswith("Bo wins. Ada and Bo tie on 85 points. Bo has the larger castle")
    assert not any("Seat" in text for text in words)
    assert "wins" not in bw.Board(match, step=0).to_svg()
