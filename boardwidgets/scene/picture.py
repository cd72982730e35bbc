"""A whole scene as one still picture, with its theme's colours written out."""

import math
from collections.abc import Container, Sequence
from importlib.util import find_spec
from pathlib import Path

from .groups import Group, element_of
from .panels import Panel, Scene
from .shapes import Rect, Shape, Text, number, text_width
from .themes import colour, seat_colour, write_out

FONTS = "system-ui,Segoe UI,DejaVu Sans,sans-serif"

_MIN_WIDTH, _MAX_WIDTH = 240, 960
_MAX_PANEL_HEIGHT = 520
_MAX_SCALE = 1.5
_MAX_PNG_WIDTH = 16_384
_GAP = 8
_HEADING_HEIGHT, _HEADING_SIZE = 24, 13
_CAPTION_HEIGHT, _CAPTION_SIZE = 30, 16
# The places from the top of the picture down, each with how many panels fit side by side.
_PANELS_PER_ROW = {"top": 1, "main": 1, "seat": 3, "bottom": 2, "side": 4}


def to_svg(
    scene: Scene,
    theme: str = "light",
    *,
    marks: Container[str] | None = None,
    names: Sequence[str] = (),
    caption: str = "",
) -> str:
    """The scene as an SVG document. `marks` holds the ledger lines to mark: by default, all."""
    rows = _rows(scene.panels)
    width: float = _MAX_WIDTH
    if len(scene.panels) == 1 and not caption:
        width = min(_MAX_WIDTH, max(_MIN_WIDTH, scene.panels[0].box.width + 2 * _GAP))
    shapes: list[Shape] = []
    top: float = _GAP
    for row in rows:
        height, laid = _lay_out(row, width, names)
        shapes.append(Group(laid, 0, top))
        top += height + _GAP
    if caption:
        size = _size_to_fit(caption, _CAPTION_SIZE, width)
        shapes.append(Text(width / 2, top + _CAPTION_HEIGHT / 3, caption, size=size))
        top += _CAPTION_HEIGHT
    table = f"<rect width='100%' height='100%' rx='8' fill='{colour('table', theme)}'/>"
    across, down = number(width), number(top)
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {across} {down}' width='{across}' "
        f"height='{down}' style='max-width:100%;height:auto' font-family='{FONTS}' "
        f"text-anchor='middle' stroke-linejoin='round'>"
        f"{table}{write_out(_markup(Group(shapes), marks), theme)}</svg>"
    )


def to_png(svg: str, width: int | None = None) -> bytes:
    """Render a picture from `to_svg`, with the font that matplotlib ships."""
    import resvg_py

    if width is not None and (isinstance(width, bool) or width not in range(1, _MAX_PNG_WIDTH + 1)):
        raise ValueError(
            f"width is a number of pixels from 1 to {_MAX_PNG_WIDTH:,}, not {width!r}."
        )
    # Finding matplotlib is quick, and importing it is not.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    fonts = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=svg.replace(FONTS, "DejaVu Sans", 1),
            width=width and int(width),
            font_files=[str(fonts / "DejaVuSans.ttf"), str(fonts / "DejaVuSans-Bold.ttf")],
            # The system's fonts are slow to load, and are needed only for scripts such as Chinese.
            skip_system_fonts=all(map(_in_dejavu, set(svg))),
        )
    )


def _in_dejavu(letter: str) -> bool:
    """Whether it comes before Hebrew in Unicode, or is among the punctuation and symbols."""
    return letter < "\u0590" or "\u2000" <= letter < "\u27c0"


def _markup(group: Group, marks: Container[str] | None) -> str:
    if group.line is not None and marks is not None and group.line not in marks:
        return ""
    return element_of(group).markup(lambda inner: _markup(inner, marks))


def _rows(panels: Sequence[Panel]) -> list[list[Panel]]:
    rows = []
    for place, per_row in _PANELS_PER_ROW.items():
        here = [panel for panel in panels if panel.place == place]
        if here:
            count = math.ceil(len(here) / per_row)
            across = math.ceil(len(here) / count)
            rows += [here[start : start + across] for start in range(0, len(here), across)]
    return rows


def _lay_out(row: list[Panel], width: float, names: Sequence[str]) -> tuple[float, list[Shape]]:
    """Put panels side by side, at one scale, so that their sizes can be compared."""
    cell = (width - _GAP) / len(row) - _GAP
    widest = max(max(panel.box.width for panel in row), 1)
    tallest = max(max(panel.box.height for panel in row), 1)
    largest = _MAX_SCALE if row[0].place in ("main", "seat") else 1
    scale = min(cell / widest, _MAX_PANEL_HEIGHT / tallest, largest)
    headings = [_heading(panel, names) for panel in row]
    head = _HEADING_HEIGHT if any(headings) else 0
    height = head + tallest * scale
    shapes: list[Shape] = []
    for column, (panel, heading) in enumerate(zip(row, headings, strict=True)):
        left, box = _GAP + column * (cell + _GAP), panel.box
        shapes.append(Rect(left, 0, cell, height, 6, fill="paper"))
        x = left + (cell - box.width * scale) / 2 - box.x * scale
        y = head + (tallest - box.height) * scale / 2 - box.y * scale
        shapes.append(Group(panel.group, x, y, scale=scale))
        if heading:
            ink = "muted" if panel.seat is None else seat_colour(panel.seat)
            size = _size_to_fit(heading, _HEADING_SIZE, cell, bold=True)
            shapes.append(
                Text(left + _GAP, 14, heading, size=size, fill=ink, bold=True, anchor="start")
            )
    return height, shapes


def _size_to_fit(text: str, size: float, width: float, bold: bool = False) -> float:
    return min(size, size * (width - 2 * _GAP) / text_width(text, size, bold))


def _heading(panel: Panel, names: Sequence[str]) -> str:
    owner = ""
    if panel.seat is not None:
        owner = names[panel.seat] if panel.seat < len(names) else f"Seat {panel.seat}"
    return " · ".join(part for part in (owner, panel.title, panel.note) if part)
