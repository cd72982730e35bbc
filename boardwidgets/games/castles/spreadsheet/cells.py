"""What a cell means, however it was typed."""

import numbers
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from boardwidgets.core import brief

from ..tiles.rooms import MAX_POINTS

#: Text that a spreadsheet would run as a formula, perhaps behind the apostrophes that prevent it.
FORMULA = re.compile(r"'*\s*[=+\-@]")

#: Stands for a formula in a workbook that no spreadsheet program has worked out.
UNSAVED = "#UNSAVED!"

_ERRORS = re.compile(r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC|ERROR)!)|Err:5[0-9][0-9]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad\u200e\u200f]")
_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null")
_BETWEEN = re.compile(r"""[\s,;/|+&、()\[\]'"]+""")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}([.,][0-9]*)?(e[+-]?[0-9]{1,2})?")
# An accountant writes (1) or 1- for a number below zero.
_OWED = re.compile(r"\((.+)\)|(.+)-")


def text(cell: object) -> str:
    """The cell as text, without stray spaces."""
    if isinstance(cell, list | tuple):
        return " ".join(map(text, cell))
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    written = "" if cell is None else unicodedata.normalize("NFC", str(cell))
    return " ".join(_INVISIBLE.sub("", written).split())


def word(cell: object) -> str:
    """The cell in lower case and plain letters. Empty if it holds a sign for nothing."""
    plain = unicodedata.normalize("NFKC", text(cell)).lower()
    return "" if plain in _NOTHING else plain


def check_formula(cell: object) -> None:
    """Raise a ValueError if the cell holds a formula that gave no value."""
    if text(cell) == UNSAVED:
        raise ValueError("its formula has no saved value: type one, or save it from Excel or Calc")
    if _ERRORS.fullmatch(text(cell)):
        raise ValueError(f"its formula gives the error {text(cell)}")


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
    if owed := _OWED.fullmatch(written):
        written = f"-{owed[1] or owed[2]}"
    number = Decimal(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None
    if number is None or number != int(number):
        raise ValueError(f"{brief(text(cell))} is not a whole number")
    whole = int(number)
    if written.endswith((".000", ",000")) and 0 < abs(whole) * 1000 <= MAX_POINTS:
        raise ValueError(f"{written!r} could be {whole} or {whole * 1000}: write one of those")
    return whole


def _targets(cell: object) -> tuple[str, ...]:
    return tuple(kind for kind in _BETWEEN.split(word(cell)) if kind not in ("", "and", "or"))


def doors(cell: object) -> tuple[str, ...]:
    spaced = re.sub(r"(?<![A-Z])([NESW]) ?([0-9]+)(?![.0-9])", r"\1\2 ", word(cell).upper())
    return tuple(door for door in _BETWEEN.split(spaced) if door not in ("", "AND"))


#: For each column, what turns a cell into its value. Each may raise a ValueError that says why not.
READERS: dict[str, Callable[[object], object]] = {
    "id": _id,
    "name": _name,
    "size": _number,
    "type": word,
    "points": _number,
    "effect": word,
    "value": lambda cell: _number(cell) if word(cell) else 0,
    "targets": _targets,
    "doors": doors,
}
