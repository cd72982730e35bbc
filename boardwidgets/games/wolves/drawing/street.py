"""The subject: the street, with each seat's plots and towers."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.scene import Box, Circle, Group, Path, Rect, Shape, Text, seat_colour
from boardwidgets.scene.groups import Detail
from boardwidgets.scene.guides import Reason, Subject

from ..engine.scoring import Verdict, inspect
from ..model.pieces import LETTERS, house_id
from ..model.position import Position
from ..model.rules import Rules
from ..text.reasons import result_reasons, street_reasons
from ..text.verdicts import inspection
from .figures import LARGE_TEXT
from .scenery import BUSH, landscape
from .towers import BASEMENT, HEADROOM, Site, draw_marks, draw_tower, floors_drawn

_HEIGHT = 290
#: Up to this width, all large text can be read on a phone of 360 pixels, with no panning.
_USUAL_WIDTH, _MIN_WIDTH = 612, 528
_MIN_PLOT_WIDTH, _MAX_PLOT_WIDTH, _MAX_TOWER_WIDTH = 51, 88, 80
_SEAT_GAP = 4
#: The height of the pavement, which has the seats' numbers and the houses' letters.
_PAVEMENT = 22
#: Floors get lower as the tallest tower grows. Few steps keep the street still.
_FLOOR_HEIGHTS = (24, 20, 16, 13, 9, 6, 4)


class Layout(NamedTuple):
    """The street's measures. They depend on the rules, never on the position."""

    players: int
    plots_each: int
    width: float
    ground: float

    @classmethod
    def of(cls, game: Rules) -> Layout:
        plots = game.players * game.max_houses
        width = max(_MIN_WIDTH, _MIN_PLOT_WIDTH * plots, min(_USUAL_WIDTH, _MAX_PLOT_WIDTH * plots))
        ground = _HEIGHT - _PAVEMENT - max(game.basements, 1) * BASEMENT - 1
        return cls(game.players, game.max_houses, width, ground)

    @property
    def seat_width(self) -> float:
        return self.width / self.players - _SEAT_GAP

    @property
    def plot_width(self) -> float:
        return self.seat_width / self.plots_each

    @property
    def tower_width(self) -> float:
        return min(round(self.plot_width * 0.88), _MAX_TOWER_WIDTH)

    def left(self, seat: int) -> float:
        return seat * self.width / self.players + _SEAT_GAP / 2

    def middle(self, plot: int) -> float:
        seat, index = divmod(plot, self.plots_each)
        return self.left(seat) + (index + 0.5) * self.plot_width


def street_panel(state: Position) -> Subject:
    game = state.game
    layout = Layout.of(game)
    verdicts = tuple(inspect(state))
    houses, reasons = _houses(game, verdicts, state.is_over)
    plots = _plots(layout, tuple(map(len, state.houses)), state.player)
    shapes = [landscape(layout.width, layout.ground, _HEIGHT - _PAVEMENT / 2), plots, houses]
    title, note = "Provisional scores", "The shortest house of each colour will fall."
    if state.is_over:
        title, note = "Final scores", inspection(verdicts)
        reasons += result_reasons(state)
    box = Box(0, 0, layout.width, _HEIGHT)
    return Subject("street", shapes, reasons=reasons, title=title, note=note, box=box)


@lru_cache(maxsize=256)
def _houses(
    game: Rules, verdicts: tuple[Verdict, ...], is_over: bool
) -> tuple[Group, tuple[Reason, ...]]:
    """The towers, with floors of one height that lets the tallest fit, and the reasons for them."""
    layout = Layout.of(game)
    tallest = max((floors_drawn(game, verdict.house) for verdict in verdicts), default=0)
    room = layout.ground - HEADROOM
    floor = next((h for h in _FLOOR_HEIGHTS if h * tallest <= room), _FLOOR_HEIGHTS[-1])
    width, towers, marks = layout.tower_width, [], []
    for verdict in verdicts:
        site = Site(layout.middle(verdict.plot), layout.ground, width, floor)
        towers.append(draw_tower(game, verdict, site))
        marks.append(draw_marks(game, verdict, site))
    return Group([Group(towers), Group(marks)]), tuple(street_reasons(game, verdicts, is_over))


@lru_cache(maxsize=256)
def _plots(layout: Layout, built: tuple[int, ...], player: int | None) -> Group:
    return Group(
        [_seat_plots(layout, seat, count, seat == player) for seat, count in enumerate(built)]
    )


@lru_cache(maxsize=128)
def _seat_plots(layout: Layout, seat: int, built: int, to_move: bool) -> Group:
    """A seat's stretch of the street. The seat to move sees where its next house would stand."""
    shapes = [_pavement(layout, seat)]
    for index in range(built, layout.plots_each):
        plot = seat * layout.plots_each + index
        x = layout.middle(plot)
        if index == built:
            site = _empty_plot(layout.tower_width) if to_move else BUSH
            title = f"Empty plot {LETTERS[plot]}"
            shapes.append(Group(site, x, layout.ground, piece=house_id(plot), title=title))
        else:
            shapes.append(Group(BUSH, x, layout.ground))
    return Group(shapes)


@lru_cache(maxsize=32)
def _pavement(layout: Layout, seat: int) -> Group:
    paint, left, y = seat_colour(seat), layout.left(seat), _HEIGHT - _PAVEMENT / 2
    shapes: list[Shape] = [
        Rect(left, _HEIGHT - _PAVEMENT, layout.seat_width, _PAVEMENT, _PAVEMENT / 2, fill=paint),
        Circle(left + 11, y, 9.5, fill="paper"),
    ]
    if seat:
        fence = f"M{left - _SEAT_GAP / 2:g} {layout.ground + 6:g}V{_HEIGHT - _PAVEMENT:g}"
        shapes.append(Path(fence, stroke="muted", stroke_width=1.5, dash=4))
    texts = [Text(left + 11, y, seat, size=LARGE_TEXT, fill=paint, bold=True)]
    for plot in range(seat * layout.plots_each, (seat + 1) * layout.plots_each):
        x = max(layout.middle(plot), left + 30)
        texts.append(Text(x, y, LETTERS[plot], size=LARGE_TEXT, fill="paper", bold=True))
    return Group([shapes, Detail(texts)])


@lru_cache(maxsize=16)
def _empty_plot(width: float) -> Group:
    """The outline of the next house to be started."""
    x = width / 2
    outline = f"M{-x:g} 0V-30L{10 - x:g}-54H{x - 10:g}L{x:g}-30V0z"
    return Group(
        [
            Path(outline, fill="paper", stroke="muted", stroke_width=1.5, dash=4, opacity=0.7),
            Path("M-7-24H7M0-31V-17", stroke="muted", stroke_width=2.5),
        ]
    )
