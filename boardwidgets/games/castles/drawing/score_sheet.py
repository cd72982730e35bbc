"""The final scoring, as a score pad with a column for each seat."""

from collections.abc import Sequence
from typing import NamedTuple

from boardwidgets.core import signed
from boardwidgets.scene import Group, Rect, Shape, Text
from boardwidgets.scene.guides import Item, Tray

from ..engine.scoring import BONUS, EMPTY_STACKS, MONEY, final_lines, track_score
from ..model.position import Position
from ..text.words import listed
from .cards import ROW_WIDTH
from .icons import icon, seat_disc
from .lettering import ems, tray_size, wrapped

_HEAD = 34
_MIN_ROW = 21
_LABEL, _MIN_LABELS_WIDTH = 11, 75
_MAX_COLUMN = 36


class _Row(NamedTuple):
    label: str
    points: Sequence[str]
    piece: str | None = None


def score_sheet(state: Position) -> Tray:
    seats, winners = range(state.game.players), state.winners()
    rows = _rows(state)
    # The sheet is one item, so that its columns stay in line however the tray wraps.
    needed = max(ems(points, True) for row in rows for points in row.points) * _LABEL + 2
    column = max(needed, min(_MAX_COLUMN, (ROW_WIDTH - _MIN_LABELS_WIDTH) / len(seats)))
    width = max(ROW_WIDTH, _MIN_LABELS_WIDTH + column * len(seats))
    middles = [width - column * (len(seats) - seat - 0.5) for seat in seats]
    shapes: list[Shape] = [seat_disc(seat, middles[seat], _HEAD - 11, 19) for seat in seats]
    shapes += [icon("crown", middles[seat], 7, 15, "gold") for seat in winners]
    top = _HEAD
    for number, row in enumerate(rows):
        is_total = row is rows[-1]
        label = wrapped(row.label, middles[0] - column / 2 - 2, _LABEL + 2 * is_total)
        height = max(_MIN_ROW + 5 * is_total, round(label.height) + 4)
        band = "yellow" if is_total else "paper" if number % 2 else "table"
        cells = [
            _cell(points, x, height / 2, column, is_total)
            for points, x in zip(row.points, middles, strict=True)
        ]
        plate = Rect(0, 0, width, height, 4, fill=band)
        shapes.append(
            Group([plate, label.at(3, height / 2, "start"), cells], 0, top, piece=row.piece)
        )
        top += height
    sheet = Item(Group(shapes), width, top)
    return Tray("scoring", [sheet], title="Final scoring", note=_result(state))


def _cell(points: str, x: float, y: float, width: float, is_total: bool) -> Text:
    size = tray_size(points, width - 3, 16 if is_total else 13, is_total)
    scores = points != "0"
    return Text(x, y, points, size=size, bold=is_total, fill="ink" if scores else "muted")


def _result(state: Position) -> str:
    winners, scores = state.winners(), state.scores()
    if len(scores) == 1:
        return ""
    names = listed([f"Seat {seat}" for seat in winners])
    on_tie_break = " on the tie-break" * (len(winners) < scores.count(max(scores)))
    return f"{names} {'wins' if len(winners) == 1 else 'share the win'}{on_tie_break}"


def _rows(state: Position) -> list[_Row]:
    seats = range(state.game.players)
    lines = [final_lines(state, seat) for seat in seats]

    def points(source: str) -> list[str]:
        return [_plain(sum(line.points for line in own if line.source == source)) for own in lines]

    return [
        _Row("Score track", [_plain(track_score(state, seat)) for seat in seats]),
        *(_Row(f.text, [*map(_plain, f.points)], f"favour-{f.id}") for f in state.favour_standings),
        _Row("Bonus cards", points(BONUS)),
        _Row("Empty stacks", points(EMPTY_STACKS)),
        _Row("Money", points(MONEY)),
        _Row("Total", [*map(_plain, state.scores())]),
    ]


def _plain(points: float) -> str:
    return signed(points).removeprefix("+")
