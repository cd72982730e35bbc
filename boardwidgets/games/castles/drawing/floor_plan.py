"""A castle as an architect's floor plan."""

from collections.abc import Iterable
from functools import lru_cache

from boardwidgets.core import Line, counted
from boardwidgets.scene import Box, Group, Panel, Scene
from boardwidgets.scene.guides import Focus

from ..castle import Castle, per_castle
from ..text.words import room_words
from ..tiles.poses import Opening
from ..tiles.rooms import Room, shape_of
from ..tiles.tile import Door, Tile, openings
from .ids import stack_id
from .labels import label
from .overlay import marks
from .shells import CELL, doorway, floor_colour, shell

# The least that a seat's panel shows, in cells, so that a lone foyer is not huge.
_MIN_VIEW = (14, 10)
# In cells. It holds a fence's spikes.
_VIEW_MARGIN = 0.3


def draw_castle(castle: Castle) -> Scene:
    """A castle on its own, with its score."""
    box = view_box(castle.tiles, (0, 0))
    note = counted(castle.score, "point")
    return Scene(
        Panel("castle", floor_plan(castle, titled=True), title="Castle", note=note, box=box)
    )


@lru_cache(maxsize=1024)
def room_face(room: Room, turns: int) -> Group:
    """A turned room with all that is printed on it, at the origin."""
    return Group([shell(room, turns), label(room, turns).group])


@per_castle
def castle_view(castle: Castle) -> Box:
    """What the castle's panel shows on the table."""
    return view_box(castle.tiles)


@per_castle
def newest_tile(castle: Castle) -> Focus | None:
    """The tile placed last. It came from the hand or the market, or else from its stack."""
    if len(castle.tiles) == 1:
        return None
    tile, shape = castle.tiles[-1], shape_of(castle.tiles[-1].kind)
    box = Box(tile.x * CELL, tile.y * CELL, tile.width * CELL, tile.height * CELL)
    in_hand = tile.room if tile.kind.in_market else str(shape)
    return Focus(tile.id, box, (in_hand, stack_id(shape)))


def view_box(tiles: Iterable[Tile], least: tuple[int, int] = _MIN_VIEW) -> Box:
    """A box about the tiles, of at least so many cells."""
    corners = (c for t in tiles for c in ((t.x, t.y), (t.x + t.width, t.y + t.height)))
    x, y, width, height = Box.around(corners).padded(_VIEW_MARGIN)
    across, down = max(width, least[0]), max(height, least[1])
    left, top = x - (across - width) / 2, y - (down - height) / 2
    return Box(left * CELL, top * CELL, across * CELL, down * CELL)


@per_castle
def floor_plan(castle: Castle, rewards: tuple[Line, ...] = (), titled: bool = False) -> Group:
    """The castle and its overlay. `rewards` are more lines, each about one of its rooms.

    A picture has no cards to explain its rooms, so there they are `titled`.
    """
    done = {tile.id for tile in castle.completed}
    rooms, doorways = [], []
    waiting: dict[tuple[float, float, str], Tile] = {}
    for tile in castle.tiles:
        rooms.append(_laid(tile, tile.id, tile.id in done, titled))
        for door, opening in _doors(tile):
            other = waiting.setdefault((door.x, door.y, door.level), tile)
            if other is not tile and opening not in castle._plan.unconnected:
                doorways.append(doorway(door, floor_colour(tile.kind), floor_colour(other.kind)))
    overlay = marks(castle.tiles, done, (*castle.ledger, *rewards))
    # Each layer grows at its end, so the page keeps what it has already drawn.
    return Group([Group(rooms), Group(doorways), Group(overlay)])


@lru_cache(maxsize=1024)
def _doors(tile: Tile) -> list[tuple[Door, Opening]]:
    return list(zip(tile.doors, openings(tile), strict=True))


@lru_cache(maxsize=1024)
def _laid(tile: Tile, piece: str, completed: bool, titled: bool) -> Group:
    shapes = [shell(tile.kind, tile.turns), label(tile.kind, tile.turns, completed).group]
    title = room_words(tile.kind) + " Completed." * completed if titled else None
    return Group(shapes, tile.x * CELL, tile.y * CELL, piece=piece, title=title)
