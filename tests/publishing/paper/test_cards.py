"""Cards with real text, and tabletop games that list nothing to print."""

from collections import Counter
from functools import partial

import pytest
import typst
from PIL import Image

import boardwidgets as bw
from boardwidgets.scene import Card, Component, Group, Rect, Text
from boardwidgets.tabletop import Area, Deck, Hand, Piece, Pile, Tabletop
from boardwidgets.tabletop.components import components
from tests.board.exports import contents
from tests.publishing.paper.sheets import (
    BLUE,
    DOTS,
    POINT,
    RED,
    dark,
    extent,
    game_of,
    printed,
    text_of,
    where,
)


@pytest.fixture
def bundled_font_only(monkeypatch):
    """The tests must give the same on every computer."""
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))


def boxes_of(page, letters):
    """The left, bottom, right and top of each of these letters, in millimetres."""
    text = page.get_textpage()
    found = (at for at in range(text.count_chars()) if text.get_text_range(at, 1) in letters)
    return [[points * POINT for points in text.get_charbox(at)] for at in found]


def test_long_rules_use_the_width_of_a_card(tmp_path):
    sheet, _ = printed(game_of([Card("", note="Quiz quay " * 16)]), tmp_path)
    boxes = boxes_of(sheet, set("Qzy"))
    assert max(box[2] for box in boxes) - min(box[0] for box in boxes) > 40


@pytest.mark.filterwarnings("ignore:No font")
@pytest.mark.parametrize(
    "note", ["🛡️ 1 ❤️ 3", "🧱" * 7, "抽两张牌。" * 9, "ดูไพ่ในมือ" * 6, "दो पत्ते (Spy) " * 5, "﷽ " * 4]
)
def test_no_script_runs_off_its_card(note, tmp_path):
    sheet, _ = printed(game_of([Card("Knight", note=note)]), tmp_path)
    # The card lies from 9 to 73 mm, and this band of it has no crop marks.
    left, _, right, _ = extent(dark(sheet)[20 * DOTS : 90 * DOTS])
    assert (left, right) == pytest.approx((9 - 0.75, 73 + 0.75), abs=0.5)


@pytest.mark.filterwarnings("error")
def test_a_sentence_from_the_right_ends_on_the_left(tmp_path, bundled_font_only):
    for page in printed(game_of([Card("", note="בלבד!")], "בלבד!"), tmp_path):
        (mark,), word = boxes_of(page, {"!"}), boxes_of(page, set("בלד"))
        assert mark[2] <= min(box[0] for box in word)


@pytest.mark.parametrize("anchor", ["start", "middle", "end"])
def test_text_of_any_script_lies_where_it_was_drawn(anchor, tmp_path, bundled_font_only):
    def place(words):
        text = Group(Text(10, 5, words, size=20, fill=RED, anchor=anchor), 60, 50, turn=30, scale=2)
        board = Component(Group([Rect(0, 0, 240, 110), text]))
        return extent(where(printed(game_of([board]), tmp_path)[0], RED))

    # The joiner cannot be seen, but it makes Typst set the text.
    assert place("a\u2060a") == pytest.approx(place("aa"), abs=0.5)


@pytest.mark.parametrize(("label", "rules"), [("间", "Play."), ("Spy", "间")])
def test_a_letter_that_no_font_has_is_named(label, rules, tmp_path, bundled_font_only):
    with pytest.warns(UserWarning, match="No font on this computer has 间") as caught:
        printed(game_of([Card(label)], rules), tmp_path)
    assert caught[0].filename.endswith("sheets.py")


class Isles(Tabletop):
    """Lay a tile, and stand on it."""

    cards: tuple = (*[Piece("Gull", text="Fly.")] * 5, Piece("Spare"))
    tiles: tuple = (Piece("Cove", cells=[Piece("Sand"), Piece("Sea")]), *[Piece("Rock")] * 3)
    side: int = 4

    def prepare(self, table):
        table.tiles, table.map = Pile(self.tiles), Area(self.side)
        for seat in table.seats:
            seat.camp = Pile([Piece("Scout", owner=seat)] * 2)

    def turn(self, table, me):
        # Each turn has a new deck, while the old one is still there.
        table.deck, me.hand = Deck(self.cards[:5]), Hand()
        tile = me.choose("take", table.tiles)
        table.map.place(tile, me.choose("lay", table.map.placements(tile)[:5]))
        if len(table.tiles) == 1:
            table.end()


def test_a_tabletop_game_has_every_piece_once_with_its_board_and_rules(tmp_path):
    *sheets, rules = printed(Isles(), tmp_path)
    words = Counter(text_of(*sheets[::2]).split())
    expected = {"Gull": 5, "Fly.": 5, "Spare": 1, "Sand": 1, "Sea": 1, "Rock": 3, "Scout": 4}
    assert {word: words[word] for word in expected} == expected
    assert all(words[f"{x},{y}"] == 1 for x in range(4) for y in range(4))
    assert text_of(rules) == "Isles: how to play 2 players · side: 4 Lay a tile, and stand on it."


def test_tiles_fit_their_board_and_only_cards_and_tiles_have_backs():
    cove, gull, rock, scout, *_, board = components(Isles())
    assert [each.width for each in (cove, gull, rock)] == pytest.approx([72, 64, 36])
    assert board.front.bounds().width == 4 * 36
    assert [each.back is None for each in (cove, gull, scout, board)] == [False, False, True, True]


class Stones(Tabletop):
    hex: bool = False

    def prepare(self, table):
        table.board = Area(15, hex=self.hex)

    def turn(self, table, me):
        table.board.place(Piece("Stone", owner=me), me.choose("put", table.board.free()[:3]))
        if table.turn == 11:
            table.end()

    def draw_piece(self, piece):
        return Group([Rect(0, 0, 9, 9, fill=BLUE), Text(4, 4, f"s{piece.owner}", size=3)])


@pytest.mark.parametrize("hex", [False, True])
def test_a_large_board_comes_in_parts_with_stones_to_fill_it(hex, tmp_path):
    words = Counter(text_of(*printed(Stones(hex=hex), tmp_path, "Letter")).split())
    assert all(words[f"{x},{y}"] == 1 for x in range(15) for y in range(15))
    assert (words["s0"], words["s1"]) == (113, 113)


def test_a_picture_file_reaches_paper_and_a_playable_page(tmp_path):
    Image.new("RGB", (4, 4), RED).save(path := tmp_path / "gull.png")
    game = Isles(cards=(Piece("Gull", image=str(path)),))
    assert any(where(page, RED).any() for page in printed(game, tmp_path))
    page = contents(bw.Board(game.start(0)).to_html(playable=True))
    assert page["game"]["images"][str(path)].startswith("data:image/png;base64,")
