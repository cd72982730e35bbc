from xml.etree import ElementTree

import pytest

from boardwidgets.scene import (
    Box,
    Card,
    Column,
    Die,
    Fan,
    Grid,
    Paragraph,
    Rect,
    Row,
    Stack,
    Token,
    Track,
    Tray,
)


def tree(part):
    return ElementTree.fromstring(part.svg())


def texts(part):
    return list(tree(part).itertext())


def by_move(part):
    return {g.get("data-move"): g for g in tree(part).iter() if g.get("data-move")}


@pytest.mark.parametrize("part", [Card, Token, Die, Paragraph, Row, Column])
def test_a_part_has_its_place_piece_and_move(part):
    shape = part("7", 30, 40, piece="p", move=0)
    assert shape.bounds()[:2] == pytest.approx((30, 40))
    assert (tree(shape).get("data-piece"), tree(shape).get("data-move")) == ("p", "0")


def test_a_card_face_down_holds_nothing_of_its_face():
    one = Card("Ace", note="wins", fill="red", face_up=False)
    assert one.svg() == Card(2, face_up=False).svg()
    assert texts(Card("Ace", note="wins")) == ["Ace", "wins"]


@pytest.mark.parametrize("label", ['<b>&"', "三隻小狼" * 5, "a very long name " * 9, 0, " "])
def test_a_label_stays_text_and_within_its_part(label):
    for part, size in (Card, (64, 88)), (Die, (48, 48)), (Token, (30, 30)):
        assert part(label).bounds() == pytest.approx(Box(0, 0, *size))
        assert "".join(texts(part(label))).replace(" ", "") == str(label).replace(" ", "")


def test_a_die_has_its_pips():
    pips = [len(tree(Die(value)).findall("circle")) for value in (None, 1, 2, 3, 4, 5, 6, 20)]
    assert pips == [0, 1, 2, 3, 4, 5, 6, 0]


def test_a_seats_token_has_its_number_and_colour():
    assert texts(Token(seat=0)) == ["0"]
    assert "--bw-seat2" in Token("K", seat=2).svg()


def test_a_paragraph_wraps_and_keeps_its_line_breaks():
    assert texts(Paragraph("one two three\nfour", width=70)) == ["one two", "three", "four"]
    assert texts(Paragraph("三隻小狼", width=30)) == ["三隻", "小狼"]


def test_rows_and_columns_lay_out_by_size():
    small, large = Rect(-5, -5, 10, 10), Rect(99, 99, 20, 30)
    row = Row([small, None, large], gap=5)
    assert [item.bounds() for item in row.shapes] == [(0, 10, 10, 10), (15, 0, 20, 30)]
    column = Column([small, [large, large]], gap=5, align="middle")
    assert [item.bounds() for item in column.shapes] == [(20, 0, 10, 10), (0, 15, 50, 30)]
    assert Row([]).bounds() == (0, 0, 0, 0)


def test_each_cell_of_a_grid_has_its_move():
    grid = Grid([["a", None, 0], "xyz"], size=50, move=lambda row, column: f"{row},{column}")
    cells = {move: "".join(cell.itertext()) for move, cell in by_move(grid).items()}
    assert cells == {"0,0": "a", "0,1": "", "0,2": "0", "1,0": "x", "1,1": "y", "1,2": "z"}
    assert grid.bounds() == (0, 0, 150, 100)


def test_a_track_winds_and_holds_the_seats():
    track = Track("abcde", positions=[3, None, 3, 99, -1], per_row=3, size=40, move=str)
    spaces = by_move(track)
    assert ["".join(space.itertext()) for space in spaces.values()] == ["a4", "b", "c", "d02", "e3"]
    assert spaces["3"].get("transform") == "translate(80 50)"


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Grid([1, 2]), "list of rows"),
        (lambda: Track(3, per_row=0), "per_row"),
        (lambda: Column([], align="left"), "'start' or 'middle'"),
    ],
)
def test_bad_parts_are_refused(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()


def test_a_fan_overlaps_its_cards_only_as_much_as_it_must():
    card = Rect(0, 0, 40, 60)
    assert Fan([card] * 2, width=200).bounds().width == 83
    assert Fan([card] * 20, width=200).bounds().width == pytest.approx(200)


def test_a_stack_shows_its_top_and_its_count_and_an_empty_one_neither():
    assert ">Spy<" in Stack(Card("Spy"), 37).svg() and ">37<" in Stack(Card("Spy"), 37).svg()
    assert "<text" not in Stack(Card("Spy"), 0).svg()


def test_a_tray_takes_shapes_and_wraps_them_at_their_own_size():
    tray = Tray("market", [Rect(-50, 7, 298, 98)] * 4)
    assert (tray.box.width, tray.box.height) == (3 * 300 + 2 * 4 + 8, 2 * 100 + 4 + 8)
