"""How a game of Castles differs from the box. Only the differences are ever printed."""

import dataclasses
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import cast

from ...core import brief, listed
from ...core.expansions import names_of
from ...games.castles import ROOMS, BonusCard, Castles, Favour, Room
from ...games.castles.drawing.faces import cut_out
from ...games.castles.rules import BY_PLAYERS
from ...games.castles.words import favour_rule, room_words
from ...scene import Card
from .pieces import Piece, pieces_of

#: In millimetres. The default is a guess, since we have measured no box. At the maximum, the
#: largest room just fits on Letter.
DEFAULT_CELL, MIN_CELL, MAX_CELL = 15, 5, 35


def new_tiles(game: Castles, cell: object) -> list[Piece]:
    """The rooms that the box lacks, with cells of so many millimetres, and any new goals."""
    size: object = DEFAULT_CELL if cell is None else cell
    if not isinstance(size, Real) or not MIN_CELL <= cast(float, size) <= MAX_CELL:
        raise ValueError(
            f"cell is a number of millimetres from {MIN_CELL} to {MAX_CELL}, not {brief(cell)}."
        )
    tiles = pieces_of(cut_out(room, float(size)) for room in _unmatched(game.rooms, ROOMS))
    # If two shared a wall, a cut that is a little off would give one a door of the other.
    return [tile._replace(apart=True) for tile in tiles] + pieces_of(_goal_cards(game))


def _goal_cards(game: Castles) -> Iterator[Card]:
    for part in game.expansion:
        if isinstance(part, Favour):
            note = f"{part.text} {favour_rule(game, part)}".strip()
            yield Card(part.name, kind="Favour", note=note, fill="yellow")
        elif isinstance(part, BonusCard):
            rule = part._rule.removeprefix(f"{part.name}: ")
            yield Card(part.name, kind="Bonus card", note=f"{rule}. {part.text}".strip())


def changes(game: Castles) -> dict[str, list[str]]:
    """What an owner of the box must do differently, by heading."""
    gone = [f"{room.name} ({room.size})" for room in _unmatched(ROOMS, game.rooms)]
    sections = {
        "Take these rooms out of the box": [f"{listed(gone)}."] if gone else [],
        "Add these rooms": [room_words(room) for room in _unmatched(game.rooms, ROOMS)],
        "Play with the expansion": [names_of(game.expansion)] if game.expansion else [],
        "Changed rules": list(_changed_rules(game)),
    }
    return {heading: rows for heading, rows in sections.items() if rows}


def _unmatched(rooms: Iterable[Room], others: Iterable[Room]) -> Iterator[Room]:
    """The rooms that are left when each of the others has stood in for one that looks the same."""
    spare = [_face(room) for room in others]
    for room in rooms:
        if (face := _face(room)) in spare:
            spare.remove(face)
        else:
            yield room


def _face(room: Room) -> Room:
    """A tile does not show its id, or the order in which its doors and targets were listed."""
    targets, doors = tuple(sorted(room.targets)), tuple(sorted(room.doors))
    return dataclasses.replace(room, id="", name=room.name.strip(), targets=targets, doors=doors)


def _changed_rules(game: Castles) -> Iterator[str]:
    box = Castles(players=game.players)
    for name in (
        field.name for field in dataclasses.fields(game) if field.name not in ("rooms", "expansion")
    ):
        label, ours = name.replace("_", " ").capitalize(), _in_words(game, name)
        if not hasattr(box, name):
            yield f"{label}: {ours}."
        elif ours != (usual := _in_words(box, name)):
            yield f"{label}: {ours} (normally {usual})."


def _in_words(game: Castles, rule: str) -> str:
    """The rule's value for this number of players."""
    value = getattr(game, rule)
    return _written(value[game.players - 1] if rule in BY_PLAYERS else value)


def _written(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case tuple():
            return " / ".join(map(_written, value)) or "none"
    return str(value)
