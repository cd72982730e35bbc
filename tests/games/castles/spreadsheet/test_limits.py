import zipfile

import pandas as pd
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

import boardwidgets as bw
from tests.games.castles.spreadsheet.samples import (
    CLEAN,
    HEADER,
    ROOMS,
    ROWS,
    SHEET,
    edited,
    packed,
    refusal,
    unpacked,
    workbook,
)

BOOK = workbook(rooms=ROWS)
ENTRY = '<sheet name="again" sheetId="1" r:id="rId1"/>'
END = "</sheetData>"


def shared_strings(xml):
    """The workbook with a table of strings, as Excel writes it."""
    entry = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
    parts = unpacked(edited(BOOK, "[Content_Types].xml", "<Override", entry + "<Override"))
    return packed(parts | {"xl/strings.xml": f'<sst xmlns="{SHEET_MAIN_NS}">{xml}</sst>'})


@pytest.mark.parametrize(
    ("part", "end", "repeated", "times", "limit"),
    [
        ("xl/workbook.xml", "</sheets>", ENTRY, 5_000, "100 sheets"),
        ("xl/workbook.xml", "</sheets>", ENTRY, 20_000, "20,000 XML elements"),
        ("xl/styles.xml", "</cellXfs>", "<xf/>", 500_000, "500,000 XML elements"),
        (SHEET, END, "<row/>", 500_000, "500,000 XML elements"),
        (SHEET, "</worksheet>", '<mergeCell ref="A1:A2"/>', 500_000, "500,000 XML elements"),
        (SHEET, END, f"<row>{'<c><v>1</v></c>' * 1000}</row>", 100, "100,000 cells"),
    ],
    ids=["sheets", "index", "styles", "rows", "merges", "cells"],
)
def test_a_workbook_with_too_much_of_anything(part, end, repeated, times, limit):
    assert limit in refusal(edited(BOOK, part, end, repeated * times + end))


def test_too_many_number_formats():
    formats = "".join(f'<numFmt numFmtId="{200 + n}" formatCode="0"/>' for n in range(1001))
    book = edited(BOOK, "xl/styles.xml", "<fonts", f"<numFmts>{formats}</numFmts><fonts")
    assert "1,000 number formats" in refusal(book)


def test_too_many_shared_strings():
    assert "500,000 XML elements" in refusal(shared_strings("<si/>" * 500_000))


def test_a_part_counts_each_time_that_it_is_unpacked():
    entries = "".join(ENTRY.replace("again", f"s{number}") for number in range(99))
    book = edited(BOOK, "xl/workbook.xml", "</sheets>", entries + "</sheets>")
    assert "unpacked" in refusal(edited(book, SHEET, END, " " * 1_000_000 + END))


def test_ways_to_grow_past_the_stated_size_are_refused():
    assert "damaged" in refusal(packed(unpacked(BOOK), zipfile.ZIP_BZIP2))
    entity = '<!DOCTYPE worksheet [<!ENTITY a "a">]><worksheet'
    assert "damaged" in refusal(edited(BOOK, SHEET, "<worksheet", entity))
    assert "damaged" in refusal(edited(BOOK, SHEET, END, f'{END}<a xmlns="{"a" * 500}"/>'))


def test_empty_cells_cost_nothing():
    far = '<row r="999999999"><c r="XFD999999999"><v>1</v></c></row>'
    merge = '<mergeCells><mergeCell ref="K2:K1048576"/><mergeCell ref="L1:XFD9"/></mergeCells>'
    assert bw.read_rooms(edited(BOOK, SHEET, END, far + END + merge)) == ROOMS
    assert bw.read_rooms(CLEAN.replace("\n", "," * 200_000 + "\n").encode()) == ROOMS


def test_a_shared_string_may_be_in_several_fonts():
    runs = "<si><r><t>Box </t></r><r><rPr><b/></rPr><t>Room</t></r><rPh><t>sound</t></rPh></si>"
    row = (
        '<row><c><v>7</v></c><c t="s"><v>0</v></c><c><v>100</v></c><c t="str"><v>food</v></c>'
        '<c><v>1</v></c><c/><c/><c/><c t="inlineStr"><is><t>N0</t></is></c></row>'
    )
    book = edited(shared_strings(runs), SHEET, END, row + END)
    assert bw.read_rooms(book)[2] == bw.Room("7", "Box Room", 100, "food", 1, doors="N0")


def test_too_many_cells_in_text_or_a_data_frame():
    assert "100,000 cells" in refusal(CLEAN + "a\n" * 100_000)
    assert "100,000 cells" in refusal(CLEAN + "a," * 100_000)
    assert "100,000 cells" in refusal(pd.DataFrame(1, range(1000), range(100)))
    assert "2,000,000 cells" in refusal(pd.DataFrame(index=range(10**9)))


def test_a_long_cell_is_one_short_fault_and_a_long_note_is_none():
    (fault,) = refusal(CLEAN.replace("S0", "N0 " * 40_000)).splitlines()[1:]
    assert fault == "row 3, column doors: it is too long: the limit is 500 characters"
    assert "has 1 fault" in refusal(CLEAN.replace("living sleeping", "x " * 200))
    assert "has 1 fault" in refusal(CLEAN.replace("S0", "N0 " * 150))
    noted = CLEAN.replace("doors", "doors,notes").replace("S0", "S0," + "word " * 20_000)
    assert bw.read_rooms(noted.encode()) == ROOMS


def test_an_error_lists_twenty_faults_and_counts_the_rest():
    rows = "".join(f"r{number},{'R' * 400},100,food,1,,,,N0\n" for number in range(27))
    title, *faults, rest = refusal(HEADER + rows).splitlines()
    assert title == "The table has 27 faults:"
    assert [fault.split(",")[0] for fault in faults] == [f"row {row}" for row in range(2, 22)]
    assert max(map(len, faults)) <= 250
    assert "7 more" in rest
