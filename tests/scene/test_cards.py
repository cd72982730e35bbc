import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from PIL import Image

from boardwidgets.scene import Box, Card, Group, Paragraph, Text
from boardwidgets.scene.shapes import Detail
from boardwidgets.scene.text import letters
from boardwidgets.tabletop import Piece
from boardwidgets.tabletop.faces import face, square, tile

RULES = "When you play this card, draw two cards and then discard one. " * 3


def texts(shape):
    return [each.text for each in ElementTree.fromstring(shape.svg()).iter("text")]


def within(shape, kind):
    if isinstance(shape, kind):
        yield shape
    elif isinstance(shape, Group):
        for inner in shape.shapes:
            yield from within(inner, kind)


@pytest.mark.parametrize(
    "note", ["Draw.", RULES, "抽两张牌、然后弃一张。" * 5, "🧱" * 30, "x" * 300]
)
@pytest.mark.parametrize("image", [None, "🌶️"])
def test_a_card_holds_all_its_words_within_its_edge(note, image):
    card = Card("Harbour Master", note=note, kind="ally", cost=12, points=-3, image=image)
    assert card.bounds() == pytest.approx(Box(0, 0, 64, 88))
    expected = f"Harbour Master ally {image or ''} {note} 12 −3"
    assert "".join(texts(card)).replace(" ", "") == expected.replace(" ", "")


def test_a_card_that_shrinks_loses_its_rules_before_its_picture_and_keeps_its_numbers():
    card = Card("Spy", note="Look.", cost=2, points=1, image="👀", shrinks=True)
    (detail,) = within(card, Detail)
    full, abridged, *smaller, _ = map(texts, detail.shapes)
    assert full == abridged == ["Spy", "👀", "Look.", "2", "1"]
    assert all(words[0] == "Spy" and words[-2:] == ["2", "1"] for words in smaller)
    assert min(text.size for text in within(detail.shapes[-2], Text)) >= 20
    assert not list(within(Card("Spy", note=RULES), Detail))


@pytest.mark.parametrize("note", ["Draw.", "Draw two cards, and discard one.", RULES * 3])
def test_a_card_shows_its_rules_before_its_picture_and_all_lose_them_at_one_size(note):
    (detail,) = within(Card("Harbour Master", note=note, cost=2, image="👀", shrinks=True), Detail)
    with_rules = [face for face in detail.shapes if note[:4] in "".join(texts(face))]
    assert "👀" in texts(with_rules[0])
    assert ("👀" in texts(with_rules[-1])) == (note == "Draw.")
    # A board shows a face once its smallest text can be read.
    assert max(min(text.size for text in within(face, Text)) for face in with_rules) == 9.5


def test_a_small_card_cuts_its_suit_and_keeps_its_rank():
    (detail,) = within(Card("Storm 12", image="⚡", shrinks=True), Detail)
    assert all("12" in "".join(texts(face)) for face in detail.shapes[:-1])


def test_a_back_holds_nothing_of_the_face():
    card = Card("Spy", note=RULES, cost=2, image="missing.png", fill="navy", face_up=False)
    assert card.svg() == face(None).svg()


@pytest.mark.parametrize(
    ("fill", "ink"),
    [
        ("red", "var(--bw-ink)"),
        ("seat1", "var(--bw-paper)"),
        ("Navy", "var(--bw-white)"),
        ("dark green", "var(--bw-white)"),
        ("black", "var(--bw-white)"),
        ("white", "#000"),
        ("lightblue", "#000"),
        ("#FE0", "#000"),
    ],
)
def test_the_ink_can_be_read_on_any_colour(fill, ink):
    assert ElementTree.fromstring(Card("A", fill=fill).svg()).find(".//text").get("fill") == ink


def test_a_picture_is_embedded(tmp_path):
    Image.new("RGB", (2, 2)).save(path := tmp_path / "a.png")
    (address,) = re.findall("href='data:image/png;base64,(.*?)'", Card("A", image=path).svg())
    assert b64decode(address) == path.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"<svg><script/></svg>", "not a PNG"), (b"\x89PNG\r\n" + bytes(300_000), "too large")],
    ids=["script", "size"],
)
def test_a_file_that_is_no_small_picture_is_refused(content, cause, tmp_path):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        Card("A", image=tmp_path / "a.png")


@pytest.mark.parametrize("address", ["https://art.invalid/a.png", "javascript:1", "data:,a"])
def test_an_address_is_no_picture(address):
    with pytest.raises(ValueError, match="is an address"):
        Card("A", image=address)


def test_a_piece_whose_picture_is_lost_is_still_drawn():
    with pytest.warns(UserWarning, match="Lost is drawn without its picture"):
        assert texts(face(Piece("Lost", image="lost.png"))) == ["Lost"]


def test_lines_break_as_each_script_needs():
    assert letters("e\u0301👩🏽‍🚀🇳🇴🇸🇪क्षिเก้") == ["e\u0301", "👩🏽‍🚀", "🇳🇴", "🇸🇪", "क्षि", "เก้"]
    assert texts(Card("★★★")) == ["★★★"]
    assert texts(Paragraph("抽两张。再弃", width=45)) == ["抽两", "张。再", "弃"]
    assert texts(Paragraph("קח 2 בלבד.", width=60)) == ["\u202bקח 2\u202c", "\u202bבלבד.\u202c"]


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        (Piece("Ace"), "Ace"),
        (Piece(7, colour="red"), "7 red"),
        (Piece("Q", suit="hearts", rank=12), "Q ♥ rank\xa012"),
        (Piece("Ship 3", rank=3, cargo=0, text="Sail."), "Ship 3 Sail."),
        (Piece("Mill", kind="farm", cost=0, points=0, grain=2), "Mill farm grain\xa02 0"),
    ],
)
def test_a_face_tells_each_value_once(piece, words):
    assert " ".join(texts(face(piece))) == words


def test_a_tile_has_its_squares_and_a_pawn_its_seat():
    domino = tile(Piece("Domino", cells=[Piece("Lake", points=2), Piece("Wood")]), 40)
    assert domino.bounds() == pytest.approx(Box(-20, -20, 80, 40))
    assert texts(domino) == ["Lake", "2", "Wood"]
    worker = square(Piece("Worker", owner=2))
    assert texts(worker) == ["Worker", "2"]
    assert "--bw-seat2" in worker.svg()
