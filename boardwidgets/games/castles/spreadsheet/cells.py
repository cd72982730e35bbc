"""A row of cells, and what a cell means, however it was typed."""

import numbers
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from boardwidgets.core import RuleError, brief
from boardwidgets.core.files import FORMULA

from ..tiles.rooms import MAX_POINTS

MAX_CELL_LENGTH = 500

#: These stand for a workbook's formula that no program has worked out, and for its dates.
UNSAVED, DATE = "#UNSAVED!", "#DATE!"

_ERRORS = re.compile(r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC|ERROR)!)|Err:5[0-9][0-9]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad\u200e\u200f]")
_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null")
_BETWEEN = re.compile(r"""[\s,;/|+&、()\[\]'"]+""")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}([.,][0-9]*)?(e[+-]?[0-9]{1,2})?")
# An accountant writes (1) or 1- for a number below zero.
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")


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


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise RuleError(f"The table is too large: the limit is {limit:,} {unit}.")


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


def read_cell(column: str, cell: object) -> Any:
    """The cell's value in this column, or a ValueError that says why it has none."""
    if len(_written(cell)) > MAX_CELL_LENGTH:
        raise ValueError(f"it is too long: the limit is {MAX_CELL_LENGTH} characters")
    written = text(cell)
    if written == UNSAVED:
        raise ValueError("its formula has no saved value: type one, or save it from Excel or Calc")
    if written == DATE:
        raise ValueError("it holds a date or a time: format the cell as text, and type it again")
    if _ERRORS.fullmatch(written):
        raise ValueError(f"its formula gives the error {written}")
    return _READERS[column](cell)


def _id(cell: object) -> str:
    return text(cell).lower().replace(" ", "_")


def _name(cell: object) -> str:
    if not isinstance(cell, str | numbers.Real | None):
        raise ValueError(f"{brief(text(cell))} is not text: format the cell as text")
    name = text(cell)
    return name[1:] if name.startswith("'") and FORMULA.match(name) else name


def _number(cell: object) -> int:
    written = re.sub("[−–—]", "-", word(cell)).lstrip("'")
    written = re.sub("^([+-]) ", r"\1", written)
    if negative := _NEGATIVE.fullmatch(written):
        written = f"-{negative[1] or negative[2]}"
    number = Decimal(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None
    if number is None or number != int(number):
        raise ValueError(f"{brief(text(cell))} is not a whole number")
    whole = int(number)
    if written.endswith((".000", ",000")) and 0 < abs(whole) * 1000 <= MAX_POINTS:
        raise ValueError(f"{written!r} could be {whole} or {whole * 1000}: write one of those")
    return whole


def _targets(cell: object) -> tuple[str, ...]:
    return tuple(kind for kind in _BETWEEN.split(word(cell)) if kind not in ("", "and", "or"))


def door_list(cell: object) -> str:
    """The doors in a cell as `N1 E0`, whether it says `n 1, e 0` or `N1E0`."""
    spaced = re.sub(r"(?<![A-Z])([NESW]) ?([0-9]+)(?![.0-9])", r"\1\2 ", word(cell).upper())
    return " ".join(door for door in _BETWEEN.split(spaced) if door not in ("", "AND"))


_READERS: dict[str, Callable[[object], object]] = {
    "id": _id,
    "name": _name,
    "size": _number,
    "type": word,
    "points": _number,
    "effect": word,
    "value": lambda cell: _number(cell) if word(cell) else 0,
    "targets": _targets,
    "doors": lambda cell: tuple(door_list(cell).split()),
}
