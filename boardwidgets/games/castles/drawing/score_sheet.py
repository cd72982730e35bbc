"""The final scoring, as a score pad with a column for each seat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import listed, signed
from boardwidgets.scene import Group, Rect, Shape, Text
from boardwidgets.scene.guides import Item, Tray

from ..engine.scoring import BONUS, EMPTY_STACKS, FAVOUR_POINTS, MONEY, final_lines, track_score
from .cards import ROW_WIDTH
from .icons import icon, seat_disc
from .lettering import ems, tray_size, wrapped

if TYPE_CHECKING:
    from ..rules import CastlesState


_HEAD, _CROWN = 23, 12
_MIN_ROW = 21
_LABEL, _MIN_LABELS_WIDTH = 11, 75
_MAX_COLUMN = 36


class _Row(NamedTuple):
    label: str
    points: Sequence[str]
    piece: str | None = None
    is_total: bool = False


def score_sheet(state: CastlesState) -> Tray:
    """Two tables, so that a phone can put them side by side: the sums, and each favour."""
    favours = [
        _Row(f.text.removeprefix("Most "), [*map(_plain, f.points)], f"favour-{f.id}")
        for f in state.favour_standings
    ]
    tables = [_score_table("", _sums(state), state.winners())]
    if favours:
        tables.append(_score_table("For most…", favours, ()))
    return Tray("scoring", tables, title="Final scoring", note=_result(state))


def _score_table(heading: str, rows: list[_Row], crowned: Sequence[int]) -> Item:
    seats = range(len(rows[0].points))
    needed = max(ems(points, True) for row in rows for points in row.points) * _LABEL + 2
    column = max(needed, min(_MAX_COLUMN, (ROW_WIDTH - _MIN_LABELS_WIDTH) / len(seats)))
    width = max(ROW_WIDTH, _MIN_LABELS_WIDTH + column * len(seats))
    middles = [width - column * (len(seats) - seat - 0.5) for seat in seats]
    top = _HEAD + _CROWN * bool(crowned)
    shapes: list[Shape] = [seat_disc(seat, middles[seat], top - _HEAD / 2, 19) for seat in seats]
    shapes += [icon("crown", middles[seat], 7, 15, "gold") for seat in crowned]
    if heading:
        shapes.append(Text(3, top - _HEAD / 2, heading, size=_LABEL, bold=True, anchor="start"))
    for number, row in enumerate(rows):
        label = wrapped(row.label, middles[0] - column / 2 - 2, _LABEL + 2 * row.is_total)
        height = max(_MIN_ROW + 5 * row.is_total, round(label.height) + 4)
        band = "yellow" if row.is_total else "paper" if number % 2 else "table"
        line: list[Shape] = [Rect(0, 0, width, height, 4, fill=band)]
        line += label.at(3, height / 2, "start")
        line += _cells(row, middles, height / 2, column)
        shapes.append(Group(line, 0, top, piece=row.piece))
        top += height
    return Item(Group(shapes), width, top)


def _cells(row: _Row, middles: list[float], y: float, width: float) -> list[Text]:
    bold = row.is_total
    size = min(tray_size(points, width - 3, 16 if bold else 13, bold) for points in row.points)
    return [
        Text(x, y, points, size=size, bold=bold, fill="muted" if points == "0" else "ink")
        for points, x in zip(row.points, middles, strict=True)
    ]


def _result(state: CastlesState) -> str:
    winners, scores = state.winners(), state.scores()
    if len(scores) == 1:
        return ""
    names = listed([f"Seat {seat}" for seat in winners])
    on_tie_break = " on the tie-break" * (len(winners) < scores.count(max(scores)))
    return f"{names} {'wins' if len(winners) == 1 else 'share the win'}{on_tie_break}"


def _sums(state: CastlesState) -> list[_Row]:
    seats = range(state.game.players)
    lines = [final_lines(state, seat) for seat in seats]

    def points(source: str) -> list[str]:
        return [_plain(sum(line.points for line in own if line.source == source)) for own in lines]

    return [
        _Row("Score track", [_plain(track_score(state, seat)) for seat in seats]),
        *[_Row("Favours", points(FAVOUR_POINTS))] * bool(state.favours),
        _Row("Bonus cards", points(BONUS)),
        _Row("Empty stacks", points(EMPTY_STACKS)),
        _Row("Money", points(MONEY)),
        _Row("Total", [*map(_plain, state.scores())], is_total=True),
    ]


def _plain(points: float) -> str:
    return signed(points).removeprefix("+")
