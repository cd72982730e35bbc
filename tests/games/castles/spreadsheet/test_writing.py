import csv
from importlib import resources

import openpyxl
import pytest

import boardwidgets as bw

NAMES = ["=1+1", "+A1", "-2", "@SUM(A1)", "'=quoted", "'Tis", "#N/A", "007", '<b>&", 三隻小狼']
ODD = tuple(bw.Room(f"r{i}", name, 100, "food", -1, doors="N0") for i, name in enumerate(NAMES))


@pytest.mark.parametrize("ending", ["csv", "tsv", "XLSX"])
@pytest.mark.parametrize("rooms", [None, ODD], ids=["built in", "odd"])
def test_what_is_written_reads_back_the_same(tmp_path, ending, rooms):
    bw.write_rooms(tmp_path / f"rooms.{ending}", rooms)
    assert bw.read_rooms(tmp_path / f"rooms.{ending}") == (rooms or bw.Castle().rooms)


def test_the_built_in_table_is_written_as_it_ships(tmp_path):
    bw.write_rooms(tmp_path / "rooms.csv")
    shipped = resources.files("boardwidgets.games.castles") / "rooms.csv"
    assert (tmp_path / "rooms.csv").read_text("utf-8") == shipped.read_text("utf-8")


def test_no_name_is_written_as_a_formula(tmp_path):
    bw.write_rooms(tmp_path / "rooms.csv", ODD)
    with (tmp_path / "rooms.csv").open(encoding="utf-8-sig", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    assert names[:4] == ["'=1+1", "'+A1", "'-2", "'@SUM(A1)"]
    bw.write_rooms(tmp_path / "rooms.xlsx", ODD)
    cells = openpyxl.load_workbook(tmp_path / "rooms.xlsx").active["B"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert cells[1].value == "=1+1"


def test_a_refusal_leaves_the_old_file(tmp_path):
    path = tmp_path / "rooms.csv"
    path.write_bytes(b"old")
    with pytest.raises(bw.RuleError, match="size"):
        bw.write_rooms(path, [bw.Room("a", "A", 7, "food", 1, doors="N0")])
    with pytest.raises(ValueError, match=r"Did you mean '\.xlsx'"):
        bw.write_rooms(tmp_path / "rooms.xls")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_the_rooms_as_a_data_frame():
    table = bw.rooms_table()
    assert table.shape == (75, 9)
    study = table.set_index("id").loc["study"]
    assert list(study) == ["Study", 150, "living", 4, "connected", 1, "living", "N1 E1 S1 W1"]
    assert bw.read_rooms(table) == bw.Castle().rooms
    assert bw.read_rooms(bw.rooms_table(ODD)) == ODD


@pytest.mark.parametrize("edit", [("Study,", "Den,"), ("Study,", ",")], ids=["renamed", "faulty"])
def test_running_the_first_cell_again_keeps_an_edited_table(tmp_path, edit):
    path = tmp_path / "rooms.csv"
    bw.write_rooms(path)
    bw.write_rooms(path)
    path.write_text(edited := path.read_text().replace(*edit))
    with pytest.raises(FileExistsError, match="rooms of your own"):
        bw.write_rooms(path)
    assert path.read_text() == edited
