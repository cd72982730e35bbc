"""The options of a question, and the text of the move for each."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import brief
from .areas import Cell, Placement, cell_names
from .pieces import Piece, told_apart
from .zones import Slice, Stack

if TYPE_CHECKING:
    from .turns import Turn

PREPOSITIONS = ("at", "by", "for", "from", "in", "into", "on", "onto", "to", "with")


class Link(NamedTuple):
    """Stands for a seat, a zone or a cell in a stored value, since each run has its own."""

    kind: str
    number: int
    cell: tuple[int, ...] = ()


def zones_in(value: Any) -> list[int]:
    if type(value) is Link:
        return [value.number] if value.kind == "zone" else []
    return [number for item in value for number in zones_in(item)] if type(value) is tuple else []


def moves_for(turn: Turn, verb: str, options: Sequence[Any], optional: bool) -> dict[str, Any]:
    """Each different option as it is stored, under the text of its move."""
    try:
        # A supply may hold hundreds of equal pieces in a row.
        different = dict.fromkeys([option for option, _ in groupby(options)])
    except TypeError:
        raise TypeError(f"An option to {verb} cannot be a list or dict. Use a tuple.") from None
    if None in different:
        raise TypeError("None is no option. To let the seat decline, pass optional=True.")
    verb, moves = " ".join(verb.split()), dict[str, Any]()
    for option in different:
        if type(option) is Piece:
            moves[f"{verb} {option.name}"] = option
        elif type(option) is Placement:
            moves[f"{verb} {option}"] = option
        else:
            moves[f"{verb} {in_words(turn, option)}".rstrip()] = turn.stored(option)
    if len(moves) < len(different):
        tiles = [option.piece for option in different if type(option) is Placement]
        names = told_apart([*tiles, *pieces_in(tuple(different))])
        moves = {f"{verb} {in_words(turn, o, names)}": turn.stored(o) for o in different}
        if len(moves) < len(different):
            raise ValueError(f"Two options to {verb} are different, but are written alike.")
    if optional:
        moves[f"do not {without_preposition(verb)}"] = None
    return moves


def in_words(turn: Turn, option: Any, names: dict[Piece, str] | None = None) -> str:
    """With `names`, it tells more, since the short words made two options alike."""
    if type(option) is Piece:
        return names[option] if names else option.name
    if type(option) is Placement:
        where = f" in {turn.zone(option.area)}" * bool(names and len(names) == 1)
        return f"{names[option.piece]} {option}{where}" if names else str(option)
    if type(option) is Cell and option._area >= 0:
        words = cell_names(turn.contents[option._area]).get(option) or str(option)
        return words if names is None else f"{words} in {turn.zone(option._area)}"
    if isinstance(option, tuple):
        is_pair = len(option) == 2 and all(type(part) is int for part in option)
        return ("," if is_pair else " ").join(in_words(turn, part, names) for part in option)
    return " ".join(str(option).split())


def without_preposition(verb: str) -> str:
    """The verb as it stands alone: "pounce" for "pounce on"."""
    start, _, last = verb.rpartition(" ")
    return start if start and last in PREPOSITIONS else verb


def pieces_in(option: Any) -> list[Piece]:
    """The pieces that an option is made of. A placement is only a place."""
    if type(option) is Piece:
        return [option]
    if isinstance(option, tuple) and type(option) not in (Placement, Cell, Link):
        return [piece for part in option for piece in pieces_in(part)]
    return []


def show_options(options: Stack | Slice, seat: int) -> None:
    """To choose from a deck or a rival's hand is to see it."""
    zone, some = (options.zone, options) if isinstance(options, Slice) else (options, None)
    if not zone._info.is_open_to(seat):
        held = list(zone._turn.contents[zone._number])
        # A slice may have been taken before some of its pieces moved on.
        if some is None or all(held.count(piece) >= some.count(piece) for piece in some):
            pointed = list(zone._turn.pointed)
            zone.show(seat, some)
            zone._turn.pointed = pointed


def listed_options(verb: Any, options: Any) -> Sequence[Any]:
    if not isinstance(verb, str) or not verb.strip():
        raise TypeError(
            f'choose takes a verb first, as in choose("play", hand), not {brief(verb)}.'
        )
    if type(options) is list:
        return options
    if isinstance(options, str) or not hasattr(options, "__iter__"):
        raise TypeError(f"The options to {verb} are a list or a zone, not {brief(options)}.")
    # A set of words has another order in each run of Python.
    return sorted(options, key=repr) if isinstance(options, set | frozenset) else tuple(options)
