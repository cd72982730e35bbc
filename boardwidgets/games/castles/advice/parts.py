"""The rooms that were bought in a game, with what each cost and scored, for `study.parts()`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..building.awards import CASTLE_SOURCES
from ..engine.scoring import DOWNSTAIRS, track_lines
from ..model.moves import AnyMove
from ..tiles.rooms import COLOURS
from ..tiles.tile import Placement

if TYPE_CHECKING:
    from ..rules import CastlesState


def part_uses(states: Sequence[CastlesState], moves: Sequence[AnyMove]) -> Iterator[dict[str, Any]]:
    """A room's points are those that it scores itself. Final goals belong to no one room.

    Most rewards, such as an extra turn, have no value in points. Rooms of one type have the same
    reward, so a room is compared only with those.
    """
    prices = {}
    for state, move in zip(states, moves, strict=False):
        if not isinstance(move, Placement) and move.verb == "buy":
            offer = state._offer(move.what)
            prices[move.what] = (offer.price or 0) - offer.marks
    for seat, castle in enumerate(states[-1].castles):
        rooms = {tile.id: tile.kind for tile in castle.tiles}
        uses: dict[str, dict[str, Any]] = {
            tile: {
                "seat": seat,
                "part": room.id,
                "name": room.name,
                "kind": room.type,
                "peers": room.type,
                "colour": COLOURS[room.type],
                "price": prices[room.id],
                "points": 0,
                "with": {},
            }
            for tile, room in rooms.items()
            if room.in_market and room.id in prices
        }
        for line in track_lines(states[-1], seat):
            if line.source in (*CASTLE_SOURCES, DOWNSTAIRS) and (use := uses.get(line.pieces[0])):
                use["points"] += line.points
                for counted in line.pieces[1:]:
                    kind = rooms[counted].type
                    use["with"][kind] = use["with"].get(kind, 0) + line.points
        yield from uses.values()
