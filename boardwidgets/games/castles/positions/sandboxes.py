"""A sandbox's position as plain JSON data, and back."""

from typing import Any

from boardwidgets.core import IllegalMove, RuleError, schema

from ..building.layout import Layout
from ..building.site import Site, clash, join
from ..engine.editing import Editor
from ..model.moves import Move
from ..model.rules import MAX_TILES
from ..tiles.geometry import LONGEST
from ..tiles.tile import Tile
from .checks import build, known
from .storage import COUNT, PLACEMENTS

VERSION = 2
# A position with nothing cut off or lifted is written as this, which every release reads.
_PLAIN_VERSION = 1
# No castle reaches farther from its foyer, in cells.
_MAX_DISTANCE = LONGEST * (MAX_TILES + 1)

_FIELDS = schema.fields(
    {
        "castle": schema.anything,
        "cut_off": schema.anything,
        "chosen": schema.optional(schema.text),
        "lifted": schema.optional(schema.text),
        "turn": COUNT,
        "luck": COUNT,
    },
    defaults={"cut_off": [], "lifted": None},
    ignore_others=True,
)


def editor_data(editor: Editor) -> dict[str, Any]:
    """A lifted tile is stored in its old place, and named."""
    site = editor.at_rest
    data = {"castle": list(map(list, site.castle.built)), "chosen": editor.chosen}
    if not site.cut_off and not editor.lift:
        return {"version": _PLAIN_VERSION, **data}
    cut_off = [list(tile.placement) for tile in site.cut_off]
    lifted = editor.lift.tile.id if editor.lift else None
    return {"version": VERSION, **data, "cut_off": cut_off, "lifted": lifted}


def read_fields(data: Any) -> dict[str, Any]:
    schema.check_version(data, VERSION, "sandbox")
    return schema.read(_FIELDS, data, "sandbox")


def read_editor(foyer: Layout, values: dict[str, Any]) -> Editor:
    """Undo `editor_data`, or raise the RuleError or IllegalMove of the first fault."""
    castle = build(foyer, schema.read_argument(PLACEMENTS, values["castle"], "castle"))
    site, chosen, lifted = read_site(castle, values["cut_off"]), values["chosen"], values["lifted"]
    if chosen is not None:
        castle.buildable(chosen)
    if lifted is None:
        if chosen is not None and len(site.rooms) == MAX_TILES:
            raise RuleError(f"No room can be picked, since there are {MAX_TILES:,} tiles.")
        return Editor(site, chosen)
    editor = Editor(site)
    known("tile", [lifted], editor.tiles)
    if chosen not in (None, editor.tiles[lifted].room):
        raise RuleError(f"The tile {lifted!r} is lifted, so {chosen!r} cannot be picked.")
    return editor.after(Move("lift" if chosen else "replace", lifted))


def read_site(castle: Layout, cut_off: object) -> Site:
    """The castle with more tiles about it. Those that can join it do."""
    if isinstance(cut_off, list | tuple):
        cut_off = list(map(_as_row, cut_off))
    placements = schema.read_argument(PLACEMENTS, cut_off, "cut_off")
    tiles = list(castle.tiles)
    for number, at in enumerate(placements, 1):
        try:
            tile = Site(castle).lay(at)
        except IllegalMove as error:
            raise RuleError(f"cut_off, tile {number}: {error}") from None
        fault = f"cut_off, tile {number}: The {tile.kind.name} cannot go at {at.x},{at.y}"
        if len(tiles) > MAX_TILES:
            raise RuleError(f"{fault}: a sandbox holds at most {MAX_TILES:,} tiles.")
        if max(abs(at.x), abs(at.y)) > _MAX_DISTANCE:
            raise RuleError(f"{fault}: the maximum is {_MAX_DISTANCE:,} cells from the foyer.")
        if found := clash(tile, tiles, castle.plan.rules):
            raise RuleError(f"{fault}: {found.rule} (with the {found.other.kind.name}).")
        tiles.append(tile)
    return join(castle, tiles[len(castle.tiles) :])


def _as_row(tile: object) -> object:
    """A tile or a placement as it is stored. Anything else is left for the reader to refuse."""
    at = tile.placement if isinstance(tile, Tile) else tile
    return list(at) if isinstance(at, tuple) else at
