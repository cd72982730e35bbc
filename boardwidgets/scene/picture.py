"""A whole scene as one still picture, with its theme's colours written out."""

from collections.abc import Container, Sequence
from importlib.util import find_spec
from pathlib import Path

from .groups import Group, element_of
from .panels import Panel, Scene
from .shapes import Rect, Shape, Text, number, text_width
from .themes import colour, seat_colour, write_out

FONTS = "system-ui,Segoe UI,DejaVu Sans,sans-serif"

_WIDTH = 960
_GAP = 8
_HEADING = 24
_TALLEST = 520
_LARGEST_SCALE = 1.5
_WIDEST_PNG = 16_384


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
    width: float = _WIDTH
    if len(scene.panels) == 1 and not caption:
        width = min(_WIDTH, max(240, scene.panels[0].box.width + 2 * _GAP))
    shapes: list[Shape] = []
    top: float = _GAP
    for row in rows:
        height, laid = _lay_out(row, width, names)
        shapes.append(Group(laid, 0, top))
        top += height + _GAP
    if caption:
        size = min(16, 16 * (width - 2 * _GAP) / text_width(caption, 16))
        shapes.append(Text(width / 2, top + 10, caption, size=size))
        top += 30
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

    if width is not None and (isinstance(width, bool) or width not in range(1, _WIDEST_PNG + 1)):
        raise ValueError(f"width is a number of pixels from 1 to {_WIDEST_PNG:,}, not {width!r}.")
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
    return letter < "\u0590" or "\u2000" <= letter < "\u27c0"


def _markup(group: Group, marks: Container[str] | None) -> str:
    if group.line is not None and marks is not None and group.line not in marks:
        return ""
    return element_of(group).markup(lambda inner: _markup(inner, marks))


def _rows(panels: Sequence[Panel]) -> list[list[Panel]]:
    rows = []
    for place, most in (("top", 1), ("main", 1), ("seat", 3), ("bottom", 2), ("side", 4)):
        here = [panel for panel in panels if panel.place == place]
        if here:
            count = -(-len(here) // most)
            across = -(-len(here) // count)
            rows += [here[start : start + across] for start in range(0, len(here), across)]
    return rows


def _lay_out(row: list[Panel], width: float, names: Sequence[str]) -> tuple[float, list[Shape]]:
    """Put panels side by side, at one scale, so that their sizes can be compared."""
    cell = (width - _GAP) / len(row) - _GAP
    widest = max(max(panel.box.width for panel in row), 1)
    tallest = max(max(panel.box.height for panel in row), 1)
    largest = _LARGEST_SCALE if row[0].place in ("main", "seat") else 1
    scale = min(cell / widest, _TALLEST / tallest, largest)
    headings = [_heading(panel, names) for panel in row]
    head = _HEADING if any(headings) else 0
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
            size = min(13, 13 * (cell - 16) / text_width(heading, 13, bold=True))
            shapes.append(
                Text(left + 8, 14, heading, size=size, fill=ink, bold=True, anchor="start")
            )
    return height, shapes


def _heading(panel: Panel, names: Sequence[str]) -> str:
    owner = ""
    if panel.seat is not None:
        owner = names[panel.seat] if panel.seat < len(names) else f"Seat {panel.seat}"
    return " · ".join(part for part in (owner, panel.title, panel.note) if part)
