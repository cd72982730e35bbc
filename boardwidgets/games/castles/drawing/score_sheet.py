"""The final scoring, as a table with a row for each seat."""

from typing import NamedTuple

from boardwidgets.core import counted, signed
from boardwidgets.scene import Group, Panel, Rect, Shape, Text

from ..engine.scoring import BONUS, EMPTY_STACKS, MONEY, final_lines, track_score
from ..model.position import Position
from ..text.words import listed
from .icons import icon, seat_disc
from .lettering import fit, shrunk

_WIDTH = 900
_LEFT = 50
_SUM = 57
_HEAD = 34
_ROW = 25


class _Column(NamedTuple):
    heading: str
    points: list[str]
    #: What each seat had, to earn its points.
    counts: list[str] | None = None
    piece: str | None = None
    width: float = 105


def score_sheet(state: Position) -> Panel:
    seats, winners = range(state.game.players), state.winners()
    columns = _columns(state)
    needed = _LEFT + sum(column.width for column in columns)
    width = max(needed, _WIDTH)
    shapes: list[Shape] = []
    for seat in seats:
        y = _middle(seat)
        won = seat in winners
        band = "yellow" if won else "table"
        shapes += [Rect(0, y - _ROW / 2 + 1, width, _ROW - 2, 5, fill=band), seat_disc(seat, 16, y)]
        shapes += [icon("crown", 42, y, 18)] * won
    left, spare = float(_LEFT), (width - needed) / len(columns)
    for column in columns:
        shapes.append(_drawn(column, left + (column.width + spare) / 2))
        left += column.width + spare
    names = listed([f"Seat {seat}" for seat in winners])
    note = f"{names} {'wins' if len(winners) == 1 else 'share the win'}"
    if len(winners) < state.scores().count(max(state.scores())):
        note += " on the tie-break"
    box = (-4, 0, width + 8, _HEAD + _ROW * len(seats) + 4)
    return Panel(
        "scoring", shapes, "top", title="Final scoring", note=note * (len(seats) > 1), box=box
    )


def _middle(seat: int) -> float:
    return _HEAD + _ROW * (seat + 0.5)


def _columns(state: Position) -> list[_Column]:
    seats = range(state.game.players)
    lines = [final_lines(state, seat) for seat in seats]

    def points(source: str) -> list[str]:
        return [signed(sum(line.points for line in own if line.source == source)) for own in lines]

    favours = [
        _Column(f.text, [*map(signed, f.points)], [f"{n:,}" for n in f.counts], f"favour-{f.id}")
        for f in state.favour_standings
    ]
    emptied = [sum(len(x.pieces) for x in own if x.source == EMPTY_STACKS) for own in lines]
    return [
        _Column("Score track", [_plain(track_score(state, seat)) for seat in seats], width=_SUM),
        *favours,
        _Column("Bonus cards", points(BONUS), [counted(len(own), "card") for own in state.bonus]),
        _Column("Empty stacks", points(EMPTY_STACKS), [counted(n, "tile") for n in emptied]),
        _Column("Money", points(MONEY), [f"{marks:,}" for marks in state.money]),
        _Column("Total", [*map(_plain, state.scores())], width=_SUM),
    ]


def _plain(points: float) -> str:
    return signed(points).removeprefix("+")


def _drawn(column: _Column, x: float) -> Group:
    width = column.width
    shapes = fit(column.heading, width - 6, _HEAD - 4, 12, bold=False).at(0, _HEAD / 2)
    for seat, points in enumerate(column.points):
        y = _middle(seat)
        if column.counts is None:
            shapes.append(Text(0, y, points, size=18, bold=True))
        else:
            count = f"({column.counts[seat]})"
            size = shrunk(count, width / 2 + 10, 12, bold=False)
            shapes.append(Text(-14, y, points, size=16, bold=points != "+0", anchor="end"))
            shapes.append(Text(-10, y + 1, count, size=size, anchor="start"))
    return Group(shapes, x, piece=column.piece)
