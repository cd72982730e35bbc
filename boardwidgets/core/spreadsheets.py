"""The rows of any table: a text file, an .xlsx workbook or a DataFrame. It knows no game.

docs/rooms.md describes what is read, and its limits.
"""

import csv
import io
import os
import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from decimal import ExtendedContext, localcontext
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from .errors import RuleError, brief, shortened, unknown
from .files import FORMULA
from .ledger import counted

MAX_BYTES = 2_000_000
MAX_FRAME_CELLS = 2_000_000
MAX_FILLED_CELLS = 100_000
MAX_CELL_LENGTH = 500
_MAX_LINES, _MAX_LINE_LENGTH = 20, 250

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^"\r\n])', re.IGNORECASE)
# The header is looked for in the first rows, and the separator in the first characters.
_TITLE_ROWS = 100
_TITLE_CHARACTERS = 100_000
_XLSX_START, _XLS_START, _DOS_END = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", "\x1a"
_SAVE_AGAIN = "Save it as .xlsx, without a password, or as .csv."
_NAME_THE_ENCODING = (
    "Save it as 'CSV UTF-8' or .xlsx, or name its encoding, such as encoding=\"cp1250\", "
    'encoding="big5" or, for a file from a Mac, encoding="mac_roman".'
)


class Row(NamedTuple):
    #: As its owner counts it: from 1 in a file, and by the index in a DataFrame.
    number: object
    #: The cells that are not empty, by their place from 0.
    cells: dict[int, Any]
    #: The number of cells in a line of text, with the empty ones.
    width: int = 0

    def headings(self) -> dict[int, str]:
        found = ((place, word(cell).strip(" '\"#*:")) for place, cell in self.cells.items())
        return {place: heading for place, heading in found if heading}


class Table:
    """The rows below the header, and the faults and doubts that are found in them."""

    def __init__(self, header: Row, *rows: Row) -> None:
        self.header, self.headings = header, header.headings()
        self.rows = [row for row in rows if row.headings() != self.headings]
        self.faults: list[str] = []
        self.doubts: list[str] = []

    def fault(self, row: Row, column: str, why: object) -> None:
        self.faults.append(f"row {row.number}, column {column}: {why}")

    def leave_out(self, row: Row, noun: str) -> None:
        remark = brief(text(list(row.cells.values())))
        self.doubts.append(f"row {row.number} is taken for a remark, not a {noun}: {remark}")


@contextmanager
def reading(
    source: Any, columns: Collection[str], needed: int, sheet: str | None, encoding: str | None
) -> Iterator[Table]:
    """The table in a path, an open file, bytes or a DataFrame. The block's end reports on it.

    `columns` are the headings to expect, in lower case, and a header has at least `needed` of them.
    They tell the header from a title above it, and show which separator or sheet is meant.
    """
    where = f"{source}: " if isinstance(source, str | os.PathLike) else ""
    try:
        rows, guess = _rows(source, columns, sheet, encoding)
        if not rows:
            raise RuleError("The table is empty.")
        known = _known_columns(rows, columns)
        if max(known) < needed:
            raise RuleError(f"No row is a header with columns such as {', '.join(columns)}.")
        yield (table := Table(*rows[known.index(max(known)) :]))
        # The warnings come first, since a wrong guess may be the cause of a fault.
        if table.doubts:
            doubts = _listed("Check how these rows were read:", table.doubts)
            warnings.warn(where + doubts, stacklevel=4)
        if guess:
            cells = (text(cell) for row in rows for cell in row.cells.values())
            sample = next((cell for cell in cells if not cell.isascii()), "")
            warnings.warn(
                f"{where}The file is not Unicode, so its encoding was guessed: {guess}. "
                f"That gives {brief(sample)}. If this is wrong: {_NAME_THE_ENCODING}",
                stacklevel=4,
            )
        if table.faults:
            title = f"The table has {counted(len(table.faults), 'fault')}:"
            raise RuleError(_listed(title, table.faults))
    except RuleError as error:
        raise RuleError(f"{where}{error}") from error.__cause__


def _listed(title: str, lines: list[str]) -> str:
    shown = [shortened(line, _MAX_LINE_LENGTH) for line in lines[:_MAX_LINES]]
    rest = [f"… and {len(lines) - _MAX_LINES:,} more."] if len(lines) > _MAX_LINES else []
    return "\n".join((title, *shown, *rest))


def _rows(
    source: Any, columns: Collection[str], sheet: str | None, encoding: str | None
) -> tuple[list[Row], str | None]:
    """The rows that are not empty, and the file's encoding if that is a guess."""
    content, guess = None if hasattr(source, "itertuples") else _content(source), None
    if isinstance(content, bytes) and content.startswith(_XLSX_START):
        return _workbook_rows(content, columns, sheet), None
    if sheet is not None:
        raise RuleError("Only an .xlsx file has sheets.")
    if content is None:
        return _limited(_frame_rows(source)), None
    if isinstance(content, bytes):
        if content.startswith(_XLS_START):
            raise RuleError(f"This is an .xls workbook, or has a password. {_SAVE_AGAIN}")
        content, guess = _decoded(content, encoding)
    return _text_rows(content, columns), guess


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise RuleError(f"The table is too large: the limit is {limit:,} {unit}.")


def _known_columns(rows: Iterable[Row], columns: Collection[str]) -> list[int]:
    """For each of the first rows, how many of the columns it names."""
    headings = (row.headings().values() for row in islice(rows, _TITLE_ROWS))
    return [len(set(columns).intersection(named)) for named in headings] or [0]


def _content(source: Any) -> bytes | str:
    content = source
    if isinstance(source, str) and "\n" in source:
        raise TypeError("Text is taken for a path. For a table in text, pass io.StringIO(text).")
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    elif hasattr(source, "read"):
        try:
            content = source.read(MAX_BYTES + 1)
        except UnicodeError as error:
            advice = "Pass its path, or open it with 'rb'."
            raise RuleError(
                f"The file is not in the encoding it was opened in. {advice}"
            ) from error
    elif not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(
            f"A table comes from a path, an open file or a DataFrame, not {brief(source)}."
        )
    check_size(len(content), MAX_BYTES, "bytes")
    return content if isinstance(content, str) else bytes(content)


def _limited(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not empty."""
    filled, cells = [], 0
    for row in filter(lambda row: row.cells, rows):
        cells += len(row.cells)
        check_size(cells, MAX_FILLED_CELLS, "cells that are not empty")
        filled.append(row)
    return filled


def _frame_rows(frame: Any) -> Iterator[Row]:
    check_size(max(frame.size, *frame.shape), MAX_FRAME_CELLS, "cells")
    labels = frame.index
    if named := [n for n in labels.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named, allow_duplicates=True)
    yield Row("of headings", dict(enumerate(frame.columns)))
    with localcontext(ExtendedContext):  # Else pandas raises on a Decimal that is sNaN.
        values, filled = frame.astype(object).to_numpy(), frame.notna().to_numpy(bool)
    for row in filled.any(axis=1).nonzero()[0]:
        yield Row(labels[row], {place: values[row, place] for place in filled[row].nonzero()[0]})


# Text files.


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding if that is a guess."""
    from bs4 import UnicodeDammit

    try:
        if encoding or not content:
            return content.decode(encoding or "utf-8"), None
    except LookupError:
        raise RuleError(f"There is no encoding {brief(encoding)}.") from None
    except ValueError as error:
        raise RuleError(
            f"This is not a table in the encoding {brief(encoding)}: {error}. {_NAME_THE_ENCODING}"
        ) from None
    found = UnicodeDammit(content, user_encodings=["utf-8"])
    if found.contains_replacement_characters:
        raise RuleError(f"The file's encoding cannot be told. {_NAME_THE_ENCODING}")
    taken = found.original_encoding or ""
    return found.unicode_markup or "", None if taken.startswith("utf") else taken


def _text_rows(text: str, columns: Collection[str]) -> list[Row]:
    if "\0" in text:
        raise RuleError(f"This is not a table in text. {_NAME_THE_ENCODING}")
    text = text.lstrip("\ufeff").rstrip(_DOS_END)
    stated = _SEPARATOR_LINE.match(text)
    separator = max(
        stated[1] + _SEPARATORS if stated else _SEPARATORS,
        key=lambda mark: max(_known_columns(_split(text[:_TITLE_CHARACTERS], mark), columns)),
    )
    rows, end = _limited(_split(text, separator)), 0
    for row in rows:
        # An open quote would swallow the next rows unseen.
        for cell in (cell for cell in row.cells.values() if "\n" in cell or "\r" in cell):
            end = text.find('"' + cell.replace('"', '""') + '"', end)
            later = cell.splitlines()[1:]
            if end < 0 or any(line.count(separator) >= len(columns) - 1 for line in later):
                raise RuleError(f'A quote (") opens in row {row.number} and is not closed there.')
    return rows


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(lines, 1):
            if any(cells):
                yield Row(number, {at: cell for at, cell in enumerate(cells) if cell}, len(cells))
    except csv.Error as error:
        raise RuleError(f"The file cannot be read as a table: {error}.") from None


# Workbooks. openpyxl finds the sheets. Their cells are read here, because its quick reader gives a
# merged cell and a formula with no value as empty, and can spend minutes on a small file's styles.

MAX_UNPACKED_BYTES = 20_000_000
MAX_SHEETS = 100
MAX_NUMBER_FORMATS = 1000
MAX_ELEMENTS = 500_000
MAX_INDEX_ELEMENTS = 20_000

_NS = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# A parser repeats a namespace's name for each element, so a long one makes a small file huge.
_LONG_NAMESPACE = re.compile(rb"""xmlns(?<=\sxmlns)[^=\s]*+\s*=\s*("[^"]{500}|'[^']{500})""")


def _workbook_rows(content: bytes, columns: Collection[str], sheet: str | None) -> list[Row]:
    try:
        sheets = _Workbook(content).sheets(sheet)
        tops = {name: list(islice(rows, _TITLE_ROWS)) for name, rows in sheets.items()}
        strengths = {name: max(_known_columns(top, columns)) for name, top in tops.items()}
        whole = [name for name in sheets if strengths[name] == len(columns)]
        if len(whole) > 1:
            advice = f"Choose one: sheet={brief(whole[0])}."
            raise RuleError(f"The sheets {brief(whole)} all hold such a table. {advice}")
        best = max(sheets, key=strengths.__getitem__, default=None)
        return [] if best is None else _limited(chain(tops[best], sheets[best]))
    except RuleError:
        raise
    except Exception as error:
        # The zip and XML readers, and openpyxl, raise errors of many kinds.
        raise RuleError(f"This is not an .xlsx workbook, or is damaged. {_SAVE_AGAIN}") from error


class _Archive(ZipFile):
    """A workbook's parts, each measured before it is parsed."""

    unpacked = elements = 0

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl calls this for the lists of parts and sheets, which it parses slowly."""
        xml = self._unpack(name)
        check_size(self.elements, MAX_INDEX_ELEMENTS, "XML elements in its list of contents")
        return xml

    def parse(self, name: str) -> Element:
        return fromstring(self._unpack(name))

    def count(self, elements: int) -> None:
        self.elements += elements
        check_size(self.elements, MAX_ELEMENTS, "XML elements")

    def _unpack(self, name: str) -> bytes:
        part = self.getinfo(name)
        self.unpacked += part.file_size
        check_size(self.unpacked, MAX_UNPACKED_BYTES, "bytes once unpacked")
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("Other methods do not stop at the stated size.")
        with self.open(part) as file:
            xml = file.read(part.file_size)
        markup = xml.replace(b"\0", b"")  # XML may be in UTF-16.
        if b"<!DOCTYPE" in markup or _LONG_NAMESPACE.search(markup):
            raise BadZipFile("This XML could grow without limit as it is parsed.")
        self.count(markup.count(b"<") - markup.count(b"</"))
        return xml


class _Workbook:
    """The cells of a workbook, as its owner sees them."""

    def __init__(self, content: bytes) -> None:
        from openpyxl.reader.excel import ExcelReader
        from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS

        reader = ExcelReader(io.BytesIO(content), keep_links=False)
        self._archive = reader.archive = archive = _Archive(io.BytesIO(content))
        stated = sum(part.file_size for part in archive.infolist())
        check_size(stated, MAX_UNPACKED_BYTES, "bytes once unpacked")
        reader.read_manifest()
        reader.read_workbook()
        check_size(len(reader.parser.sheets), MAX_SHEETS, "sheets")
        self._sheets = {
            sheet.name[:MAX_CELL_LENGTH]: (link.target, sheet.state == "visible")
            for sheet, link in reader.parser.find_sheets()
            if link.target in reader.valid_files
        }
        shared = reader.package.find(SHARED_STRINGS)
        self._strings = list(map(_string, archive.parse(shared.PartName[1:]))) if shared else []
        styled = ARC_STYLE in reader.valid_files
        self._date_styles = _date_styles(archive.parse(ARC_STYLE)) if styled else set()

    def sheets(self, only: str | None) -> dict[str, Iterator[Row]]:
        """The rows of each visible sheet, or of the one that is named."""
        if only is not None and only not in self._sheets:
            raise RuleError(unknown("sheet", only, self._sheets))
        return {
            name: self._rows(self._archive.parse(path))
            for name, (path, visible) in self._sheets.items()
            if name == only or (only is None and visible)
        }

    def _rows(self, sheet: Element) -> Iterator[Row]:
        merges = _merges(sheet)
        merged: dict[int, tuple[int, object]] = {}  # by column: the last row, and the value
        number = 0
        for row in sheet.iter(_NS + "row"):
            number = int(float(row.get("r", number + 1)))
            # A row that holds nothing of its own stays empty.
            if cells := dict(self._cells(row)):
                self._archive.count(len(merged))
                cells |= {place: cell for place, (last, cell) in merged.items() if number <= last}
                merged |= {place: (last, cells.get(place)) for place, last in merges[number]}
                yield Row(number, cells)

    def _cells(self, row: Element) -> Iterator[tuple[int, object]]:
        from openpyxl.utils.cell import coordinate_to_tuple

        column = 0
        for cell in row.findall(_NS + "c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            if (value := self._value(cell)) != "":
                yield column - 1, value

    def _value(self, cell: Element) -> object:
        kind, value = cell.get("t", "n"), cell.findtext(_NS + "v")
        if kind == "inlineStr":
            return "".join(map(_string, cell.findall(_NS + "is")))
        if not value:
            # A formula that gives "" has no value either, but has the type of text.
            return _UNSAVED if kind != "str" and cell.find(_NS + "f") is not None else ""
        if kind == "d" or (kind == "n" and cell.get("s", "0") in self._date_styles):
            return _DATE
        if kind == "s":
            return self._strings[int(value)]
        return float(value) if kind == "n" else bool(int(value)) if kind == "b" else value


def _string(element: Element) -> str:
    """Text, perhaps in several runs of different fonts."""
    runs = (element, *element.findall(_NS + "r"))
    return "".join(run.findtext(_NS + "t", "") for run in runs).replace("_x005F_", "_")


def _date_styles(styles: Element) -> set[str]:
    """The styles that show a number as a date or a time."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

    formats = BUILTIN_FORMATS | {
        int(own.get("numFmtId", 0)): own.get("formatCode", "")[:MAX_CELL_LENGTH]
        for own in styles.iterfind(f"{_NS}numFmts/*")
    }
    check_size(len(formats) - len(BUILTIN_FORMATS), MAX_NUMBER_FORMATS, "number formats")
    dates = {str(number) for number, code in formats.items() if is_date_format(code)}
    in_cells = enumerate(styles.iterfind(f"{_NS}cellXfs/*"))
    return {str(index) for index, style in in_cells if style.get("numFmtId") in dates}


def _merges(sheet: Element) -> dict[int, list[tuple[int, int]]]:
    """By the row where they start, the place and last row of the merges down one column."""
    from openpyxl.utils.cell import range_boundaries

    merges = defaultdict(list)
    for merge in sheet.iter(_NS + "mergeCell"):
        left, top, right, bottom = range_boundaries(merge.get("ref"))
        if left and left == right:
            merges[top].append((left - 1, bottom))
    return merges


# What a cell means, however it was typed.

#: These stand for a workbook's formula that no program has worked out, and for its dates.
_UNSAVED, _DATE = "#UNSAVED!", "#DATE!"

_ERRORS = re.compile(r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC|ERROR)!)|Err:5[0-9][0-9]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad\u200e\u200f]")
_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null")
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_BE_CLEAR = "write it without the sign, or with another number of decimals"
# An accountant writes (1) or 1- for a number below zero.
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")


def text(cell: object) -> str:
    """The cell as text, without stray spaces. A very long one is cut."""
    return _tidy(_written(cell)[:MAX_CELL_LENGTH])


@lru_cache(maxsize=1024)  # A workbook can show one long text in all of its cells.
def _tidy(written: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", written)).split())


def _written(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return " ".join(map(text, cell[:MAX_CELL_LENGTH]))
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)


def word(cell: object) -> str:
    """The cell in lower case and plain letters. Empty if it holds a sign for nothing."""
    plain = unicodedata.normalize("NFKC", text(cell)).lower()
    return "" if plain in _NOTHING else plain


def unguarded(cell: object) -> str:
    """The cell as text, without the apostrophe that keeps it from being run as a formula."""
    written = text(cell)
    return written[1:] if written.startswith("'") and FORMULA.match(written) else written


def check_cell(cell: object) -> None:
    """Raise a ValueError that says why, if the cell has no value that can be used."""
    if len(_written(cell)) > MAX_CELL_LENGTH:
        raise ValueError(f"it is too long: the limit is {MAX_CELL_LENGTH} characters")
    written = text(cell)
    if written == _UNSAVED:
        raise ValueError("its formula has no saved value: type one, or save it from Excel or Calc")
    if written == _DATE:
        raise ValueError("it holds a date or a time: format the cell as text, and type it again")
    if _ERRORS.fullmatch(written):
        raise ValueError(f"its formula gives the error {written}")


def number(cell: object, maximum: float) -> int | float | None:
    """The number, if the cell holds one. `maximum` tells whether 1.000 could mean a thousand."""
    written = re.sub("[−–—]", "-", word(cell)).lstrip("'").strip("$€£¥ ")
    written = re.sub("^([+-]) ", r"\1", written)
    if negative := _NEGATIVE.fullmatch(written):
        written = f"-{negative[1] or negative[2]}"
    if not _NUMBER.fullmatch(written):
        return None
    value = float(written.replace(",", "."))
    if isinstance(cell, str) and _THOUSANDS.fullmatch(written) and abs(value) * 1000 <= maximum:
        raise ValueError(f"{written!r} could be {value:g} or {value * 1000:.0f}: {_BE_CLEAR}")
    return int(value) if value.is_integer() else value


def whole_number(cell: object, maximum: float) -> int:
    if not isinstance(value := number(cell, maximum), int):
        raise ValueError(f"{brief(text(cell))} is not a whole number")
    return value
