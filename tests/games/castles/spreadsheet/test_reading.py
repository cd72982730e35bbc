import datetime
import io
import re
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import boardwidgets as bw
from tests.games.castles.spreadsheet.samples import (
    CLEAN,
    HEADER,
    ROOMS,
    ROWS,
    read_with_warning,
    refusal,
    workbook,
)

pytestmark = pytest.mark.filterwarnings("error")

SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "case": CLEAN.upper().replace("CAFÉ SÜD", "Café Süd").replace("BOX ROOM", "Box Room"),
    "small doors": CLEAN.replace("E1 S1", "e1 s1"),
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "title": "My rooms; by size, type, name\n\n" + CLEAN,
    "remark": CLEAN + "# to do\n",
    "room behind #": CLEAN + "# attic,Attic,100,food,1,,,,N0\n",
    "note with no heading": CLEAN.replace("S0", "S0,N1 would be better"),
    "header again": CLEAN.replace("box_room", HEADER + "box_room"),
    "extra columns": "".join(f"note,{line},more\n" for line in CLEAN.splitlines()),
    "reordered": "".join(",".join(reversed(row)) + "\n" for row in ROWS),
    "points": CLEAN.replace(",3,", ",3.0,").replace("-1", "−1.00").replace("150", "1.5E+02"),
    "decimal comma": CLEAN.replace(",", ";").replace(";3;", ";3,0;"),
    "accounts": CLEAN.replace("-1", "(1)"),
    "dashes": CLEAN.replace(",,,,", ",-,–,n/a,"),
    "commas": CLEAN.replace("E1 S1", '"E1, S1"').replace("living sleeping", '"living,sleeping"'),
    "spaced id": CLEAN.replace("box_room", "Box Room"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it(form):
    assert bw.read_rooms(io.StringIO(SAVED[form])) == ROOMS


def test_a_workbook_with_a_title_and_other_sheets():
    numbers = [[float(cell) if cell.lstrip("-").isdigit() else cell for cell in r] for r in ROWS]
    assert bw.read_rooms(workbook(notes=[["Read me"]], rooms=[["Rooms"], [], *numbers])) == ROOMS


def test_one_of_two_sheets_must_be_chosen():
    book = workbook(old=ROWS[:2], new=ROWS)
    assert "'old', 'new'" in refusal(book)
    assert "Did you mean 'new'" in refusal(book, sheet="neu")
    assert bw.read_rooms(book, sheet="new") == ROOMS


def test_cells_merged_down_a_column_count_for_each_row():
    twins = [replace(ROOMS[0], id=name) for name in ("a", "b")] + [ROOMS[1]]
    file = io.BytesIO()
    bw.rooms_table(twins).set_index(["size", "type", "id"]).to_excel(file)
    assert "A2:A3" in openpyxl.load_workbook(file).active.merged_cells
    assert bw.read_rooms(file.getvalue()) == tuple(twins)


def test_a_formula_counts_only_with_its_saved_value():
    unsaved = workbook(rooms=[*ROWS[:2], [*ROWS[2][:4], "=2+2", "=K1", "", "", "S0", "=K2"]])
    faults = refusal(unsaved).splitlines()[1:]
    assert [line.split(": ")[:2] for line in faults] == [
        [f"row 3, column {column}", "its formula has no saved value"]
        for column in ("points", "effect")
    ]
    assert "row 4, column id: its formula" in refusal(workbook(rooms=[*ROWS, ["=A1"] * 9]))
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(unsaved)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            xml = re.sub(rb"(2\+2</f>)<v ?(/>|></v>)", rb"\1<v>4</v>", old.read(name))
            new.writestr(name, xml.replace(b"><f>K1", b' t="str"><f>K1'))
    assert bw.read_rooms(saved.getvalue()) == (ROOMS[0], replace(ROOMS[1], points=4))


def test_data_frames():
    frame = pd.read_csv(io.StringIO(CLEAN))
    assert bw.read_rooms(frame) == ROOMS
    assert bw.read_rooms(frame.set_index("id")) == ROOMS
    assert bw.read_rooms(frame.set_index(["type", "id"])) == ROOMS
    assert bw.read_rooms(frame.convert_dtypes()) == ROOMS
    assert bw.read_rooms(frame.assign(doors=[["E1", "S1"], ("S0",)])) == ROOMS
    assert bw.read_rooms(pd.DataFrame(ROWS)) == ROOMS
    assert "row 1, column size: 99 is not" in refusal(frame.assign(size=[150, 99]))


def test_one_message_lists_every_fault(tmp_path):
    path = tmp_path / "rooms.csv"
    rows = "a,A,120,livng,2.5,,,,N0\n\na,,100,food,1,each,1.000,food,N5\nb,B,100,food,1,each,2,,\n"
    path.write_text("Title\n" + HEADER + rows, encoding="utf-8")
    first, *lines = refusal(path).splitlines()
    assert first == f"{path}: The table has 9 faults:"
    assert [line.split(":")[0] for line in lines] == [
        *(f"row 3, column {column}" for column in ("size", "type", "points")),
        *(f"row 5, column {column}" for column in ("id", "name", "value", "doors")),
        *(f"row 6, column {column}" for column in ("targets", "doors")),
    ]
    assert "Did you mean 'living'" in lines[1]
    assert "also the id in row 3" in lines[3]
    assert "could be 1 or 1000" in lines[5]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rooms"),
        ("a,b\n1,2\n", "No row is a header"),
        (CLEAN.replace("points", "pionts"), "row 1, column points: it is missing. Is it 'pionts'"),
        (CLEAN.replace("doors", "doors,Size"), "column size: 2 columns"),
        (CLEAN.replace("doors", "doors,note").replace("E1 S1", "E1,S1,new"), "in quotes"),
        (CLEAN.replace("doors", "doors,note").replace("E1 S1", 'E1 S1,"5 inch'), "opens in row 2"),
        (CLEAN.replace("Box Room", "#NAME?"), "row 3, column name: its formula gives the error"),
        (io.TextIOWrapper(io.BytesIO(CLEAN.encode("cp1252")), "utf-8"), "Pass its path"),
        (b"\xd0\xcf\x11\xe0 old", ".xls"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"%PDF-1.4\0\0", "not a table"),
    ],
)
def test_what_is_not_a_table_of_rooms_says_so(source, cause):
    assert cause in refusal(source)


def test_size_limits():
    assert "2,000,000 bytes" in refusal(CLEAN + " " * 2_000_000)
    rows = "".join(f"r{number},R,100,food,1,,,,N0\n" for number in range(1001))
    assert "1,000 rooms" in refusal(HEADER + rows)
    file = io.BytesIO(workbook(rooms=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 20_000_001)
    assert "unpacked" in refusal(file.getvalue())


def test_a_source_of_the_wrong_kind():
    with pytest.raises(TypeError, match="a path, an open file or a DataFrame"):
        bw.read_rooms(3)
    with pytest.raises(TypeError, match="StringIO"):
        bw.read_rooms(CLEAN)


def with_notes(*notes):
    lines = zip(("notes", *notes), CLEAN.splitlines(), strict=True)
    return "".join(f"{note},{line}\n" for note, line in lines)


@pytest.mark.parametrize("note", ["# too strong", "#", "# 2"])
def test_a_note_that_starts_as_a_remark_does_not_hide_its_room(note):
    table = with_notes(note, "") + "# a real remark\n"
    assert bw.read_rooms(table.encode()) == ROOMS
    assert bw.read_rooms(workbook(rooms=[line.split(",") for line in table.splitlines()])) == ROOMS
    assert "row 5, column doors: it is empty" in refusal(table + f"{note},attic,Attic,100\n")


def test_a_remark_that_may_be_a_room_is_not_left_out_in_silence():
    rooms, warning = read_with_warning(with_notes("", "") + "# to do,attic,Attic\n")
    assert rooms == ROOMS
    assert "row 4 is taken for a remark, not a room: '# to do attic Attic'" in warning
    assert read_with_warning(with_notes("", "") + "# more of these,living,100\n")[0] == ROOMS
    name_first = "".join(",".join([row[1], row[0], *row[2:]]) + "\n" for row in ROWS)
    rooms, warning = read_with_warning(name_first + "# 1 Suite,suite,100,food,1,,,,N0\n")
    assert rooms == ROOMS
    assert "row 4 is taken for a remark" in warning


@pytest.mark.parametrize("cells", ["E1, S1", "E1,s 1,a note", "E1,,S1"])
@pytest.mark.parametrize("saved", ["text", "workbook"])
def test_doors_in_a_column_with_no_heading_count_with_a_warning(cells, saved):
    table = CLEAN.replace("E1 S1", cells)
    rows = [line.split(",") for line in table.splitlines()]
    rooms, warning = read_with_warning(table if saved == "text" else workbook(rooms=rows))
    assert rooms == ROOMS
    assert "row 2: 'S1' has no heading, and is added to the doors" in warning


def test_a_note_under_a_heading_is_never_a_door():
    table = CLEAN.replace("doors", "doors,notes").replace("S0", "S0,N1")
    assert bw.read_rooms(table.encode()) == ROOMS


@pytest.mark.parametrize(
    "footer",
    [
        "Made by Ada",
        "\nAda Lovelace,,,,,,,,",
        "Made by Ada, May 2024\nSource: our class",
        "By:,Ada",
        "Total,Ada,,,4",
    ],
)
def test_a_footer_is_left_out_with_a_warning(footer):
    rows = [line.split(",") for line in (CLEAN + footer).splitlines()]
    frame = pd.read_csv(io.StringIO(CLEAN + footer))
    for source in (CLEAN + footer, workbook(rooms=rows), frame):
        rooms, warning = read_with_warning(source)
        assert rooms == ROOMS
        assert "is taken for a remark, not a room" in warning
        assert "Ada" in warning


@pytest.mark.parametrize(
    "row",
    [
        "attic",
        "attic,Attic",
        "Wine Cellar,Wine Cellar",
        ",Wine Cellar",
        "The Wine Cellar,,100",
        "The Wine Cellar,,,,,,,,N0 E1",
        "Wine Cellar\nattic,Attic,100,food,1,,,,N0",
    ],
)
def test_a_half_filled_room_is_no_footer(row):
    assert "row 4, column type: it is empty" in refusal(CLEAN + row)


def test_an_id_may_be_in_any_script():
    assert bw.read_rooms(CLEAN.replace("box_room", "कमरा").encode())[1].id == "कमरा"


def test_a_date_is_not_read_as_the_number_behind_it():
    day = datetime.date(1900, 1, 3)
    faults = refusal(workbook(rooms=[*ROWS, ["a", day, 100, "food", day, "", "", "", "N0"]]))
    assert "row 4, column name: it holds a date" in faults
    assert "row 4, column points: it holds a date" in faults
