"""The sandbox on a board: its table, heat map, controls and help."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import counted, signed
from boardwidgets.scene import (
    Circle,
    Controls,
    Group,
    Path,
    Placing,
    Rect,
    Scene,
    Shape,
    Target,
    Text,
)
from boardwidgets.scene.controls import Action, Cancel
from boardwidgets.scene.panels import Item, Reason, Subject, Tray
from boardwidgets.scene.shapes import Detail

from ..editing import Site, by_name, why_cut_off
from ..geometry import Cell, Point
from ..pieces import PUT_BACK, PUT_DOWN, TAKE_BACK, Move
from ..placing import Refusal, why_nowhere
from ..rooms import Placement, Room, Tile, form_of
from ..words import reward_words
from .art import CELL, castle_id, chip, outline
from .controls import Rows, expansion_rules, placing, placing_rules, scoring_rules
from .faces import room_face, thumbnail
from .floor_plan import floor_plan, newest_tile, view_box
from .reasons import bare_castle_reasons, room_reason

if TYPE_CHECKING:
    from ..sandbox import CastleSandbox, SandboxState


_BUTTON, _BUTTON_WIDTH, _BUTTON_HEIGHT = "take-back", 180, 26


def draw_sandbox(state: SandboxState) -> Scene:
    site, castle = state.site, state.castle
    spots = {site.lay(at): points for at, points in state.heat.items()}
    shading, numbers = _heat_map({} if state.game.for_puzzle else spots)
    lifted = [state.lifted.tile] if state.lifted else []
    # The layers keep their places, so the page keeps what it has already drawn.
    shapes = [
        shading,
        Group([_outline(tile, "accent") for tile in lifted]),
        Group([_cut_off(tile, tile.id) for tile in site.cut_off]),
        floor_plan(castle),
        numbers,
    ]
    plan = Subject(
        castle_id(0),
        shapes,
        "seat",
        seat=0,
        note=_note(state),
        box=view_box([*castle.tiles, *site.cut_off, *lifted, *spots]),
        reasons=(*bare_castle_reasons(castle), *(_reason(site, tile) for tile in site.cut_off)),
        focus=None if spots or lifted else newest_tile(castle),
    )
    if state.game.for_puzzle:
        return Scene(plan)
    return Scene(plan, _take_back_button(TAKE_BACK in state.building_moves))


def _cut_off_sign() -> Group:
    """A disc that is struck through, about the origin."""
    disc = Circle(0, 0, 12, fill="paper", stroke="loss", stroke_width=4)
    return Group([disc, Path("M-8 8L8-8", stroke="loss", stroke_width=4)])


def _note(state: SandboxState) -> str:
    """It is short, so that the heading keeps to one line and the table holds still."""
    if heat := state.heat:
        best = "" if state.game.for_puzzle else f", at best {signed(max(heat.values()))}"
        return counted(len(heat), "spot") + best
    if state.cut_off:
        return f"{counted(len(state.cut_off), 'room')} cut off"
    return counted(state.castle.external_entrances, "external entrance")


@lru_cache(maxsize=1024)
def _cut_off(tile: Tile, piece: str) -> Group:
    """A pale room in a dashed line, with a sign on its corner."""
    face = Group(room_face(tile.kind, tile.turns), tile.x * CELL, tile.y * CELL, opacity=0.6)
    x, y = min(tile.outline) if tile.outline else (tile.centre[0], tile.y)
    sign = Group(_cut_off_sign(), x * CELL + 6, y * CELL + 6)
    return Group([face, _outline(tile, "loss"), sign], piece=piece)


def _outline(tile: Tile, colour: str) -> Shape:
    style = {"stroke": colour, "stroke_width": 4, "dash": 9}
    return outline(form_of(tile), tile.x * CELL, tile.y * CELL, CELL, **style)


def _reason(site: Site, tile: Tile) -> Reason:
    printed = room_reason(tile.kind, site.castle._plan.rules, tile.id)
    why = "no door of it is connected to the castle"
    if why_cut_off(site.castle, tile) is Refusal.NO_ENTRANCE:
        why = "with it, the castle would have no external entrance"
    why = f"Cut off: {why}. It scores nothing until it is joined again."
    return Reason(tile.id, f"{printed.title}, cut off", 0, notes=(why, *printed.notes))


@cache
def _take_back_button(usable: bool) -> Tray:
    shapes = [
        Rect(1, 1, _BUTTON_WIDTH - 2, _BUTTON_HEIGHT - 2, 6, fill="table", stroke="muted"),
        Text(_BUTTON_WIDTH / 2, _BUTTON_HEIGHT / 2, "Take back the last room", size=12),
    ]
    button = Group(shapes, opacity=1 if usable else 0.4, piece=_BUTTON)
    return Tray("buttons", [Item(button, _BUTTON_WIDTH, _BUTTON_HEIGHT)])


# What a room would score at each spot where it may go.

# From the worst spots to the best.
_HEAT = ("blue", "teal", "yellow", "orange", "red")
_TEXT_SIZE, _FIGURE_WIDTH, _PILL_HEIGHT = 14, 8, 18
# The board shows the first of these sizes that can be read at its zoom.
_SCALES = (1, 1.4, 2, 2.8, 4)


def _heat_map(spots: Mapping[Tile, int]) -> tuple[Group, Group]:
    """Shading to lie under the castle, and numbers to lie over it.

    A cell is shaded for the best spot that covers it. Each number stands at the middle of its
    spot, and is the best of those that share that middle.
    """
    if not spots:
        return Group([]), Group([])
    cells: dict[Cell, int] = {}
    middles: dict[Point, int] = {}
    for tile, points in sorted(spots.items(), key=lambda spot: spot[1]):
        cells.update({(tile.x + x, tile.y + y): points for x, y in form_of(tile).cells})
        middles[tile.centre] = points
    scores = sorted(set(spots.values()))
    # A score's colour goes by its rank. A lone score has the middle one.
    ranks = [rank / (len(scores) - 1) for rank in range(len(scores))] if scores[1:] else [0.5]
    colours = {s: _HEAT[round((len(_HEAT) - 1) * r)] for s, r in zip(scores, ranks, strict=True)}
    squares = dict.fromkeys(colours.values(), "")
    for (x, y), points in sorted(cells.items()):
        square = f"M{x * CELL + 1} {y * CELL + 1}h{CELL - 2}v{CELL - 2}h{2 - CELL}z"
        squares[colours[points]] += square
    shading = [Path(data, fill=fill) for fill, data in squares.items() if data]
    numbers = Detail(*(_numbers(middles, colours, scale) for scale in _SCALES))
    return Group(shading, opacity=0.5), numbers


@lru_cache(maxsize=256)
def _number(points: int, colour: str) -> Group:
    """A spot's points on a pill, about the origin."""
    width, height = _pill_width(points), _PILL_HEIGHT
    pill = Rect(-width / 2, -height / 2, width, height, height / 2, fill=colour, stroke="ink")
    return Group([pill, Text(0, 0, signed(points), size=_TEXT_SIZE, bold=True)])


def _pill_width(points: int) -> int:
    return _FIGURE_WIDTH * len(signed(points)) + 4


def _numbers(middles: Mapping[Point, int], colours: dict[int, str], scale: float) -> list[Group]:
    """As many numbers as have space at this size, the best first."""
    shown: dict[Point, int] = {}
    for (x, y), points in sorted(middles.items(), key=lambda middle: -middle[1]):
        if all(
            abs(x - across) * CELL >= scale * (_pill_width(points) + _pill_width(other)) / 2
            or abs(y - down) * CELL >= scale * _PILL_HEIGHT
            for (across, down), other in shown.items()
        ):
            shown[x, y] = points
    return [
        Group(_number(points, colours[points]), x * CELL, y * CELL, scale=scale)
        for (x, y), points in shown.items()
    ]


# How a person edits a castle: from the palette, on a room's card, and with the ghost.

_BUTTONS = {"lift": "Move", "turn": "Turn", "replace": "Replace", "remove": "Remove"}


@lru_cache(maxsize=2048)
def _row(verb: str, room: Room) -> Target:
    return Target(
        Move(verb, room.id),
        label=f"{room.name}: {room.type}, {counted(room.points, 'point')}",
        icon=thumbnail(room),
        tags=(room.type, f"size {room.size}") if room.in_market else (room.type,),
    )


def sandbox_controls(state: SandboxState) -> Controls:
    castle, legal = state.castle, set(state.building_moves)
    targets = [_row("pick", r) for r in by_name(castle.rooms) if Move("pick", r.id) in legal]
    if TAKE_BACK in legal:
        label = f"Take back the last room: {castle.tiles[-1].kind.name}"
        button = None if state.game.for_puzzle else _BUTTON
        targets.append(Target(TAKE_BACK, button, label=label))
    if PUT_BACK in legal:
        targets.append(Cancel(PUT_BACK, label="Put it back"))
    elif PUT_DOWN in legal:
        targets.append(Cancel(PUT_DOWN, label="Put it away"))
    if state.chosen:
        prompt, spots = _placing(state, castle.room(state.chosen))
        return Controls(prompt, targets, spots)
    if state.lifted:
        targets += [_row("swap", tile.kind) for tile in state.replacements.values()]
        name = state.lifted.tile.kind.name
        prompt = f"Pick a room to replace the {name}. These fit in its place."
        if not state.replacements:
            prompt = f"No other room fits in place of the {name}."
        return Controls(prompt, targets)
    copies = Counter(tile.room for tile in state.site.rooms)
    for move in state.edits:
        # Copies are numbered in the order built, so after a turn an id may be another's.
        keeps = move.verb == "turn" and copies[state.editable[move.what].room] == 1
        label, lifts = _BUTTONS[move.verb], move.verb == "lift"
        targets.append(Action(move, label=label, card=move.what, lifts=lifts, keeps_card=keeps))
    edit = ", or select one in the castle to change it" if state.edits else ""
    return Controls(f"Pick a room from the list{edit}.", targets)


def _placing(state: SandboxState, room: Room) -> tuple[str, Placing]:
    """The prompt, and the castle's own spots as the cut-off rooms change them."""
    site, plan, spots = state.site, state.castle._plan, []
    alone = placing(state.castle, (room.id,), castle_id(0), site.ground())
    for spot in alone.spots:
        if not isinstance(spot.move, Placement):
            spots.append(spot)
        elif clash := site.in_the_way(spot.move):
            note = f"The {clash.other.kind.name} is in the way, though it is cut off."
            spots.append(replace(spot, move=None, note=note))
        else:
            spots.append(replace(spot, note=signed(state.heat[spot.move])))
    prompt = f"Place the {room.name} on a marked spot."
    if not state.spots:
        why = "cut-off rooms are in its way" if plan.fits(room) else why_nowhere(plan, [room])
        prompt = f"The {room.name} fits nowhere: {why}."
    elif state.lifted:
        before = counted(state.at_rest.castle.score, "point")
        prompt = f"Move the {room.name} to a marked spot. The change counts from {before}."
        # The ghost starts on the first spot.
        home = state.lifted.tile.placement
        spots.sort(key=lambda spot: spot.move != home)
    elsewhere = "No door meets a door of a joined room." if state.cut_off else alone.other_note
    return prompt, replace(alone, spots=spots, other_note=elsewhere)


# The "?" page of the sandbox.

_CUT_OFF = (
    "Cut off from the foyer. It still takes up its space, and scores nothing until it is joined "
    "again."
)


def sandbox_help(rules: CastleSandbox) -> dict[str, Rows]:
    types: Rows = ["Only the rewards that are points count here. The others need a game."]
    for kind, rewards in rules.foyer._rewards.items():
        gives = f": when completed, {text}" if (text := reward_words(rewards, None)) else ""
        types.append((chip(kind, 0, 0), f"{kind.capitalize()}{gives}."))
    editing: dict[str, Rows] = {
        "The sandbox": [
            "Build one castle freely, and see what it scores. There is no market, money or end.",
            "Pick a room from the list, and place it. Esc puts it away.",
            (Group(_number(5, "orange"), scale=1.2), "How the score would change on this spot."),
        ],
        "Changing a room": [
            "Select a room. Its card has Move, Turn, Replace and Remove. With a mouse you can also "
            "drag it. Esc puts a lifted room back, and Undo takes back any change.",
            (_cut_off_sign(), _CUT_OFF),
        ],
    }
    return {
        **({} if rules.for_puzzle else editing),
        "Placing a room": placing_rules(rules.stairs_connect_to_stairs),
        "Scoring": scoring_rules(),
        **expansion_rules(rules.foyer._plan.rules.expansion, None),
        "Types of room": types,
    }
