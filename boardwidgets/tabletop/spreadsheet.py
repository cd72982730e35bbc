"""Pieces from a spreadsheet. docs/rooms.md describes what is read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from keyword import iskeyword
from math import inf
from pathlib import Path
from typing import Any

from ..core import RuleError, brief
from ..core import spreadsheets as cells
from ..core.spreadsheets import Row, Table, text, word
from ..scene.cards import embedded, is_emoji
from .pieces import Piece
from .zones import MAX_PIECES

_COLUMNS = ("name", "copies", "cost", "points", "text", "colour", "image")
_ALWAYS_TEXT = ("name", "text", "colour", "image")
#: The columns that count something, each with what a blank means.
_COUNTS = {"copies": 1, "owner": None}
_TRUTH = {"true": True, "false": False}
_MAX_COLUMNS = 100
_MIN_SENTENCE_WORDS = 3


def read_pieces(
    source: Any, *, sheet: str | None = None, encoding: str | None = None
) -> tuple[Piece, ...]:
    """The pieces in a CSV or tab-separated file, an `.xlsx` workbook or a DataFrame.

    Each row is a piece with a `name`, repeated `copies` times. Every other column is a value. A
    `RuleError` lists the faults, with their rows and columns.
    """
    folder = Path(source).parent if isinstance(source, str | os.PathLike) else Path()
    pieces: list[Piece] = []
    with cells.reading(source, _COLUMNS, 1, sheet, encoding) as table:
        places, rows = _places(table), _entries(table)
        columns = {key: _column(table, rows, key, place) for key, place in places.items()}
        for row, *values in zip(rows, *columns.values(), strict=True):
            own = dict(zip(columns, values, strict=True))
            if own.get("image") and not is_emoji(own["image"]):
                with _fault_in(table, row, "image"):
                    own["image"] = _picture_file(folder, own["image"])
            if max(row.cells) >= table.header.width > 0:
                why = "it has no heading: put text that holds the separator in quotes"
                table.fault(row, str(max(row.cells) + 1), why)
            if not table.faults:
                copies = own.pop("copies", 1)
                cells.check_size(len(pieces) + copies, MAX_PIECES, "pieces")
                pieces += [Piece(**own)] * copies
    return tuple(pieces)


# A page has no files, so `game_source` sends the result in place of each call.
read_pieces.reads_a_file = True  # type: ignore[attr-defined]


@contextmanager
def _fault_in(table: Table, row: Row, column: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        table.fault(row, column, error)


def _places(table: Table) -> dict[str, int]:
    """The place of each column, by the name of its attribute."""
    cells.check_size(len(table.headings), _MAX_COLUMNS, "columns")
    places: dict[str, int] = {}
    for place, heading in table.headings.items():
        key = "_".join("".join(c if f"a{c}".isidentifier() else " " for c in heading).split())
        key = "colour" if key == "color" else key.strip("_") + "_" * iskeyword(key)
        if key in places:
            table.fault(table.header, heading, "another column has this heading too")
        elif not key.isidentifier() or key in ("cells", "replace", "cls"):
            table.fault(table.header, heading, "a value cannot have this name: choose another")
        else:
            places[key] = place
    if "name" not in places:
        table.fault(table.header, "name", "it is missing")
    return places


def _entries(table: Table) -> list[Row]:
    """The rows that are pieces, without remarks after `# ` and a footer."""

    def filled(row: Row) -> list[str]:
        return [text(cell) for at, cell in row.cells.items() if at in table.headings and text(cell)]

    rows = []
    for row in filter(filled, table.rows):
        is_remark = text(row.cells.get(0)).partition(" ")[0] == "#"
        if is_remark and len(filled(row)) > 1 and table.headings.get(0) == "name":
            table.leave_out(row, "piece")
        elif not is_remark or len(filled(row)) > 1:
            rows.append(row)
    # Where pieces have only names, a long name is no sentence.
    while rows and len(filled(rows[0])) > 1:
        first, *others = filled(rows[-1])
        is_sentence = len(first.split()) >= _MIN_SENTENCE_WORDS or ":" in first or first == "```"
        if first.lower().rstrip(":") != "total" and (others or not is_sentence):
            break
        table.leave_out(rows.pop(), "piece")
    if not rows:
        raise RuleError("The table has a header, but no pieces.")
    cells.check_size(len(rows), MAX_PIECES, "pieces")
    return rows


def _column(table: Table, rows: list[Row], key: str, place: int) -> list[Any]:
    """Each row's value. What most of the cells hold decides what a blank means."""
    values: dict[int, Any] = {}
    for at, row in enumerate(rows):
        if place in row.cells or key == "name":
            with _fault_in(table, row, key):
                if (value := _value(key, row.cells.get(place))) != "":
                    values[at] = value
    words = {at: value for at, value in values.items() if isinstance(value, str)}
    scores = key in ("cost", "points")
    has_numbers = 2 * len(words) <= len(values) and (bool(values) or scores)
    for at, odd in words.items() if has_numbers else ():
        if scores:
            table.fault(rows[at], key, f"{brief(odd)} is not a number")
        elif len(words) == 1:
            where = f"row {rows[at].number}, column {key}"
            table.doubts.append(f"{where}: {brief(odd)} is read as text, among numbers")
    is_truth = {type(value) for value in values.values()} == {bool}
    blank = _COUNTS.get(key, False if is_truth else 0 if has_numbers else "")
    return [values.get(at, blank) for at in range(len(rows))]


def _value(key: str, cell: object) -> object:
    """What the cell holds, or a ValueError that says why it cannot be used. A blank is ""."""
    cells.check_cell(cell)
    if key == "name":
        if not text(cell):
            raise ValueError("it is empty")
        return cells.unguarded(cell)
    if not word(cell):
        return ""
    if key in _COUNTS:
        if (count := cells.whole_number(cell, MAX_PIECES)) < 0:
            raise ValueError(f"{count} is below 0")
        return count
    value = None if key in _ALWAYS_TEXT else _TRUTH.get(word(cell), cells.number(cell, inf))
    if value is not None:
        return value
    lines = cell.strip().splitlines() if isinstance(cell, str) else [cell]
    return "\n".join(map(cells.unguarded, lines))


def _picture_file(folder: Path, name: str) -> str:
    path = name if "://" in name else (folder / name.replace("\\", "/")).as_posix()
    embedded(path)
    return path
