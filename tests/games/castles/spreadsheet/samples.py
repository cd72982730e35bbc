"""A small table of rooms, and ways to save and read it."""

import io
import zipfile

import openpyxl
import pytest

import boardwidgets as bw

HEADER = "id,name,size,type,points,effect,value,targets,doors\n"
CLEAN = (
    HEADER + "cafe,Café Süd,150,activity,3,adjacent,-1,living sleeping,E1 S1\n"
    "box_room,Box Room,100,utility,1,,,,S0\n"
)
ROOMS = (
    bw.Room("cafe", "Café Süd", 150, "activity", 3, "adjacent", -1, "living sleeping", "E1 S1"),
    bw.Room("box_room", "Box Room", 100, "utility", 1, doors="S0"),
)
ROWS = [line.split(",") for line in CLEAN.splitlines()]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def unpacked(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(book, part, old, new):
    parts = unpacked(book)
    assert old.encode() in parts[part]
    return packed(parts | {part: parts[part].replace(old.encode(), new.encode(), 1)})


def refusal(source, **options):
    with pytest.raises(bw.RuleError) as caught:
        bw.read_rooms(source.encode() if isinstance(source, str) else source, **options)
    return str(caught.value)


def read_with_warning(source):
    """The rooms, and the message of the one warning."""
    with pytest.warns(UserWarning) as caught:
        rooms = bw.read_rooms(source.encode() if isinstance(source, str) else source)
    (warning,) = caught
    assert warning.filename == __file__
    return rooms, str(warning.message)
