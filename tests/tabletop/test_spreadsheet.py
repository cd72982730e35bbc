import io

import pandas as pd
import pytest
from PIL import Image

import boardwidgets as bw
from boardwidgets.board.takeover import game_in
from boardwidgets.core.loading import game_from_file
from boardwidgets.core.source import game_source
from boardwidgets.tabletop import Piece, read_pieces
from tests.games.castles.spreadsheet.samples import workbook

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """\
name,cost,copies,Extra Cards,text
Café,0,2,,
Barge,3,,1.5,"Draw two, and keep one."
Unused,1,0,-1,No
"""
CAFE = Piece("Café", cost=0, extra_cards=0, text="")
PIECES = (CAFE, CAFE, Piece("Barge", cost=3, extra_cards=1.5, text="Draw two, and keep one."))
FRAME = pd.read_csv(io.StringIO(CLEAN))

SAVED = {
    "clean": CLEAN.encode(),
    "german excel": FRAME.to_csv(sep=";", decimal=",", index=False).encode("utf-8-sig"),
    "unicode text": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "pandas' index": FRAME.to_csv().encode(),
    "title and remark": f"My cards\n\n{CLEAN}# more to come\n".encode(),
    "typed": CLEAN.replace("name,", " NAME ,").replace(",3,", ", $3.0 ,").encode(),
    "dashes": CLEAN.replace("2,,", "2,-,n/a").encode(),
    "workbook": workbook(cards=[list(FRAME), *FRAME.astype(object).fillna("").to_numpy().tolist()]),
    "frame": FRAME,
}


def read(text):
    return read_pieces(io.StringIO(text))


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it(form):
    assert read_pieces(SAVED[form]) == PIECES


def test_names_are_enough():
    assert read("name\n7\nQueen of Hearts\n") == (Piece("7"), Piece("Queen of Hearts"))


def test_each_column_has_its_own_blank():
    first, second = read("name,Color,class,wild,owner,rank\nA,red,x,TRUE,1,K\nB,,,,,Q\nC,,,,,2")[:2]
    assert first == Piece("A", colour="red", class_="x", wild=True, owner=1, rank="K")
    assert second == Piece("B", colour="", class_="", wild=False, owner=None, rank="Q")


def test_text_keeps_its_lines_and_its_plus():
    (piece,) = read('name,text\nA,"\'+1 card\nThen, discard."\n')
    assert piece.text == "+1 card\nThen, discard."


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        (CLEAN + "Total,4,2\n", "row 5 is taken for a remark"),
        (CLEAN + "Made by Ada\n", "row 5 is taken for a remark"),
        (CLEAN.replace("-1", "l"), "row 4, column extra_cards: 'l' is read as text"),
    ],
)
def test_a_doubt_gets_a_warning(table, doubt):
    with pytest.warns(UserWarning, match=doubt) as caught:
        assert read(table) == PIECES
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        (CLEAN.replace(",3,", ",three,"), "row 3, column cost: 'three' is not a number"),
        (CLEAN.replace(",3,", ",1.000,"), "row 3, column cost: '1.000' could be 1 or 1000"),
        (CLEAN.replace(",2,", ",2.5,"), "row 2, column copies: '2.5' is not a whole number"),
        (CLEAN.replace(",2,", ",-2,"), "row 2, column copies: -2 is below 0"),
        (CLEAN.replace(",2,", ",999999999,"), "10,000 pieces"),
        (CLEAN.replace("Barge", ""), "row 3, column name: it is empty"),
        (CLEAN.replace("name", "title"), "row 1, column name: it is missing"),
        (CLEAN.replace("text", "extra-cards"), "row 1, column extra-cards: another column"),
        (CLEAN.replace("text", "2nd"), "row 1, column 2nd: a value cannot have this name"),
        (CLEAN.replace("No", "#NAME?"), "row 4, column text: its formula gives the error"),
        (CLEAN.replace('"', ""), "row 3, column 6: it has no heading"),
        (CLEAN.replace('one."', "one."), "opens in row 3"),
        ("name,image\nA,lost.png", "row 2, column image: .* no file 'lost.png'"),
        ("name,cost\n", "no pieces"),
    ],
)
def test_a_fault_names_its_place(table, fault):
    with pytest.raises(bw.RuleError, match=fault):
        read(table)


def test_an_image_lies_beside_the_table(tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "art" / "a.png")
    (tmp_path / "cards.csv").write_text("name,image\nA,art\\a.png\nB,🌶️\n", encoding="utf-8")
    images = [piece.image for piece in read_pieces(tmp_path / "cards.csv")]
    assert images == [(tmp_path / "art" / "a.png").as_posix(), "🌶️"]


GAME = """
from pathlib import Path
from boardwidgets import tabletop
from boardwidgets.tabletop import Pile, Tabletop, read_pieces

FILE = Path(__file__).parent / "cards.csv"

class Stall(Tabletop):
    cards: tuple = read_pieces(Path(__file__).parent / "cards.csv")[1:]

    def prepare(self, table):
        table.pile = Pile(self.cards + tabletop.read_pieces(FILE))

    def turn(self, table, me):
        me.choose("take", table.pile)
        table.end()
"""


def test_a_page_gets_the_pieces_and_needs_no_file(tmp_path):
    (tmp_path / "cards.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "stall.py").write_text(GAME, encoding="utf-8")
    with game_from_file(str(tmp_path / "stall.py")) as game:
        source = game_source(game)
    (tmp_path / "cards.csv").unlink()
    in_page = type(game_in({"source": source, "class": "Stall", "rules": {}}))
    assert tuple(in_page().start(0).table.pile) == PIECES[1:] + PIECES
    assert str(tmp_path) not in source
