"""The main panel: the street, with each seat's plot, towers and waiting wolves."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.scene import Box, Group, Panel, Path, Rect, Shape, Text, seat_colour

from ..engine.scoring import inspect
from ..model.pieces import LETTERS, house_id, waiting_id
from ..model.position import Position
from ..model.rules import Rules
from .figures import figure, seat_disc
from .hands import hidden_hand, open_hand
from .scenery import BUSH, landscape
from .towers import HEADROOM, FloorSize, Tower, draw_marks, draw_tower, floors_above_ground

_MIN_WIDTH, _MIN_PLOT_WIDTH, _MAX_TOWER_WIDTH = 900, 75, 104
_SEAT_GAP, _SEAT_MARGIN = 8, 2
# The heights of the rows beneath the ground: each basement, the strip with the houses' letters,
# the yard where wolves wait, and the hands if all are shown.
_BASEMENT, _LETTER_STRIP, _YARD, _HAND_ROW = 21, 16, 48, 58
#: Where the wolves start in a yard, to the right of the seat's disc.
_WOLVES_LEFT = 32
_FLOOR_HEIGHTS = (36, 32, 28, 24, 21, 18, 15, 12, 9, 6)


class Layout(NamedTuple):
    """The street's measures. They depend on the rules and the viewer, never on the position."""

    players: int
    plots_each: int
    width: float
    height: float
    ground: float
    #: Where the earth ends, and the strip with the houses' letters begins.
    strip_top: float

    @classmethod
    def of(cls, game: Rules, all_hands: bool) -> Layout:
        width = max(_MIN_WIDTH, _MIN_PLOT_WIDTH * game.players * game.max_houses)
        height = 510 if all_hands else 430
        strip_top = height - _LETTER_STRIP - _YARD - _HAND_ROW * all_hands
        ground = strip_top - max(game.basements, 1) * _BASEMENT - 6
        return cls(game.players, game.max_houses, width, height, ground, strip_top)

    @property
    def seat_width(self) -> float:
        return (self.width - _SEAT_GAP * (self.players - 1)) / self.players

    @property
    def plot_width(self) -> float:
        return (self.seat_width - 2 * _SEAT_MARGIN) / self.plots_each

    @property
    def tower_width(self) -> float:
        return min(round(self.plot_width * 0.86), _MAX_TOWER_WIDTH)

    def left(self, seat: int) -> float:
        return seat * (self.seat_width + _SEAT_GAP)

    def middle(self, plot: int) -> float:
        seat, index = divmod(plot, self.plots_each)
        return self.left(seat) + _SEAT_MARGIN + (index + 0.5) * self.plot_width


def street_panel(state: Position, viewer: int | None) -> Panel:
    game = state.game
    layout = Layout.of(game, all_hands=viewer is None)
    shapes: list[Shape] = [landscape(layout.width, layout.ground, layout.strip_top)]
    for seat, houses in enumerate(state.houses):
        shapes.append(_seat_ground(layout, seat, len(houses), seat == state.player))
        shapes.append(_yard(layout, seat, game.wolves, state.waiting[seat]))
        left, top = layout.left(seat), layout.strip_top + _LETTER_STRIP
        if viewer is None:
            hand = open_hand(state, seat, layout.seat_width - 12)
            shapes.append(Group(hand, left + layout.seat_width / 2, top + _YARD + 4))
        elif seat != viewer:
            yard_width = _WOLVES_LEFT + len(game.wolves) * _wolf_step(layout, game.wolves)
            hand = hidden_hand(state, viewer, seat, layout.seat_width - yard_width - 10)
            shapes.append(Group(hand, left + layout.seat_width - 6, top + 9))
    marks = []
    for tower in _towers(state, layout):
        x = layout.middle(tower.verdict.plot)
        shapes.append(Group(draw_tower(tower), x, layout.ground))
        marks.append(Group(draw_marks(game, tower), x, layout.ground))
    return Panel("street", [shapes, marks], box=Box(0, 0, layout.width, layout.height).padded(5))


def _towers(state: Position, layout: Layout) -> list[Tower]:
    """The towers, with floors of one height that lets the tallest fit."""
    game, verdicts = state.game, inspect(state)
    extras, tallest = [], 1
    for verdict in verdicts:
        top = verdict.house._replace(floors=verdict.house.floors[-1:])
        at_end = max(game.height(top, at_end=True) - 1, 0) if floors_above_ground(top) else 0
        extras.append((at_end, game.height(top) <= at_end))
        tallest = max(tallest, floors_above_ground(verdict.house) + at_end)
    fits = min((layout.ground - HEADROOM) / tallest, layout.tower_width * 0.52)
    height = next((height for height in _FLOOR_HEIGHTS if height <= fits), _FLOOR_HEIGHTS[-1])
    size = FloorSize(layout.tower_width, height, _BASEMENT)
    return [Tower(v, size, *extra) for v, extra in zip(verdicts, extras, strict=True)]


@lru_cache(maxsize=256)
def _seat_ground(layout: Layout, seat: int, built: int, to_move: bool) -> Group:
    """A seat's stretch of the street: the houses' letters, and its empty plots."""
    paint, left, top = seat_colour(seat), layout.left(seat), layout.strip_top
    width, depth = layout.seat_width, layout.height - top - 1.5
    shapes: list[Shape] = [
        Rect(left, top, width, depth, 4, fill=paint, opacity=0.2 if to_move else 0.08),
        Rect(left, top, width, _LETTER_STRIP, fill=paint),
    ]
    if to_move:
        frame = Rect(left + 1, top + 1, width - 2, depth - 1, 3, stroke=paint, stroke_width=2.5)
        shapes.append(frame)
    if seat:
        post = f"M{left - _SEAT_GAP / 2:g} {layout.ground - 16:g}V{top:g}"
        shapes.append(Path(post, stroke="muted", stroke_width=2, dash=4))
    for index in range(layout.plots_each):
        plot = seat * layout.plots_each + index
        x, y = layout.middle(plot), top + _LETTER_STRIP / 2
        shapes.append(Text(x, y, LETTERS[plot], size=13, fill="paper", bold=True))
        if index == built:
            site, title = _empty_plot(layout.tower_width), "An empty plot"
            shapes.append(Group(site, x, layout.ground, piece=house_id(plot), title=title))
        elif index > built:
            shapes.append(Group(BUSH, x, layout.ground))
    return Group(shapes)


@lru_cache(maxsize=16)
def _empty_plot(width: float) -> Group:
    """The outline of the next house to be started."""
    x = width / 2 - 4
    outline = f"M{-x:g} 0V-32L{12 - x:g}-54H{x - 12:g}L{x:g}-32V0z"
    return Group(
        [
            Path(outline, fill="paper", opacity=0.45),
            Path(outline, stroke="muted", stroke_width=1.2, dash=4),
            Path("M-7-24H7M0-31V-17", stroke="muted", stroke_width=2.5),
        ]
    )


def _wolf_step(layout: Layout, wolves: tuple[int, ...]) -> float:
    return min(34, layout.seat_width * 0.41 / max(len(wolves), 1))


@lru_cache(maxsize=256)
def _yard(layout: Layout, seat: int, wolves: tuple[int, ...], waiting: tuple[int, ...]) -> Group:
    """The seat's disc and wolves. One that has moved in leaves a faint shape behind."""
    step = _wolf_step(layout, wolves)
    scale = min(step / 30, 1)
    shapes = [Group(seat_disc(seat), 18, 25)]
    shown = 0
    for place, value in enumerate(wolves):
        x, drawn = _WOLVES_LEFT + (place + 0.5) * step, figure(value, seat)
        if waiting[shown : shown + 1] == (value,):
            piece, title = waiting_id(seat, shown), f"A waiting wolf, worth {value}"
            shapes.append(Group(drawn, x, 21, scale=scale, piece=piece, title=title))
            shown += 1
        else:
            shapes.append(Group(drawn, x, 21, scale=scale, opacity=0.16))
    return Group(shapes, layout.left(seat), layout.strip_top + _LETTER_STRIP)
