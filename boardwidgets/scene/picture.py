"""A whole scene as one still picture, with its theme's colours written out."""

import math
import re
from base64 import b64encode
from collections.abc import Container, Sequence
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from .names import fitted, named
from .panels import Panel, Scene, Tray
from .shapes import Box, Group, Rect, Text, escape, number, text_width
from .themes import ROLES, colour, seat_colour, write_out

FONTS = "system-ui,Segoe UI,DejaVu Sans,sans-serif"
#: It comes with matplotlib, so a file looks the same on every machine.
BUNDLED_FONT = "DejaVu Sans"
#: Between the parts of a heading or a caption. A line breaks there if it can.
SEPARATOR = " · "

_MIN_WIDTH, _MAX_WIDTH = 240, 960
_MAX_PANEL_HEIGHT = 520
_MAX_SCALE = 1.5
_MAX_PNG_WIDTH = 16_384
_GAP = 8
_MIN_TRAY_WIDTH = 160
# A longer name is cut: in a heading or the caption, as a share of its line, and in a drawing.
_MAX_NAME_EMS, _MAX_NAME_SHARE, _DRAWN_NAME_EMS = 40, 0.8, 7
#: About the width of "Seat 10".
_SEAT_EMS = 4
# The places from the top of the picture down, each with how many panels fit side by side.
_PANELS_PER_ROW = {"top": 1, "main": 1, "seat": 3, "bottom": 2, "side": 4}
_TEXT = re.compile(
    r"(?P<start><text [^>]*?font-size=')(?P<size>[\d.]+)(?P<rest>'[^>]*>)(?P<words>[^<]*)"
)
_WORDS = re.compile(r"(?<=>)[^<]+")
_CAPTION_TEXT = re.compile(r" data-ems='(?P<ems>[\d.]+)'>(?P<words>[^<]*)")
# Where a line may break: not inside "Seat 0".
_SPACE = re.compile(r"(?<!\b[Ss]eat) ")


class _Font(NamedTuple):
    size: float
    #: From one line to the next.
    pitch: float
    bold: bool


_HEADING, _CAPTION = _Font(13, 16, bold=True), _Font(16, 22, bold=False)


class _Cell(NamedTuple):
    """A panel, and the width that it gets in its row."""

    panel: Panel
    width: float


def to_svg(
    scene: Scene,
    theme: str = "light",
    *,
    marks: Container[str] | None = None,
    names: Sequence[str] = (),
    caption: str = "",
) -> str:
    """The scene as an SVG document. `marks` holds the ledger lines to mark: by default, all.

    `names` stand for "Seat 0" and so on, in the scene and in the caption.
    """
    width: float = _MAX_WIDTH
    if len(scene.panels) == 1 and not caption:
        width = min(_MAX_WIDTH, max(_MIN_WIDTH, scene.panels[0].box.width + 2 * _GAP))
    top, body = float(_GAP), ""
    for row in _rows(scene.panels, width):
        height, markup = _lay_out(row, names, marks)
        body += f"<g transform='translate(0 {number(top)})'>{markup}</g>"
        top += height + _GAP
    for words, size in _lines(caption, names, width, _CAPTION):
        body += Text(width / 2, top + _CAPTION.pitch / 2, words, size=size).svg()
        top += _CAPTION.pitch
    top += _GAP if caption else 0
    table = f"<rect width='100%' height='100%' rx='8' fill='{colour('table', theme)}'/>"
    across, down = number(width), number(top)
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {across} {down}' width='{across}' "
        f"height='{down}' style='max-width:100%;height:auto' font-family='{FONTS}' "
        f"text-anchor='middle' stroke-linejoin='round'>"
        f"{table}{write_out(body, theme)}</svg>"
    )


_DARK_HOSTS = (
    "[data-jp-theme-light=false],[theme=dark],[data-theme=dark],.vscode-dark,.quarto-dark,.dark"
)


def to_html(svg: str) -> str:
    """A light picture as an image that fits a narrow column, and turns dark with the notebook."""
    rules = "".join(
        f"[{paint}='{light}']{{{paint}:{dark}}}"
        for light, dark in ROLES.values()
        for paint in ("fill", "stroke")
        if f"{paint}='{light}'" in svg
    )
    # Inside an image, this query follows the `color-scheme` of its element.
    themed = svg.replace(">", f"><style>@media(prefers-color-scheme:dark){{{rules}}}</style>", 1)
    return (
        f"<style>.bw-picture{{color-scheme:only light}}:is({_DARK_HOSTS}) .bw-picture"
        "{color-scheme:dark}</style><img class='bw-picture' style='max-width:100%' "
        f"alt='A picture of the game' src='data:image/svg+xml;base64,"
        f"{b64encode(themed.encode()).decode()}'>"
    )


def to_png(svg: str, width: int | None = None) -> bytes:
    """Render a picture from `to_svg`, with the font that matplotlib ships."""
    try:
        import resvg_py
    except ImportError as error:
        error.add_note("A PNG needs resvg-py, which JupyterLite cannot run. There, use to_svg.")
        raise

    if width is not None and (isinstance(width, bool) or width not in range(1, _MAX_PNG_WIDTH + 1)):
        raise ValueError(
            f"width is a number of pixels from 1 to {_MAX_PNG_WIDTH:,}, not {width!r}."
        )
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=svg.replace(FONTS, BUNDLED_FONT, 1),
            width=width and int(width),
            font_files=bundled_font_files(),
            # The system's fonts are slow to load, and are needed only for scripts such as Chinese.
            skip_system_fonts=all(map(_in_dejavu, set(svg))),
        )
    )


def bundled_font_files() -> list[str]:
    """The files of `BUNDLED_FONT`, regular and bold."""
    # Finding matplotlib is quick, and importing it is not.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    fonts = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return [str(fonts / "DejaVuSans.ttf"), str(fonts / "DejaVuSans-Bold.ttf")]


def _in_dejavu(letter: str) -> bool:
    """Whether it comes before Hebrew in Unicode, or is among the punctuation and symbols."""
    return letter < "\u0590" or "\u2000" <= letter < "\u27c0"


def _markup(group: Group, marks: Container[str] | None) -> str:
    if group.line is not None and marks is not None and group.line not in marks:
        return ""
    element = group._element
    if group.opacity != 1:
        # LibreOffice would fade each shape inside a second time.
        element = element._replace(children=("<g opacity='1'>", *element.children, "</g>"))
    return element.markup(lambda inner: _markup(inner, marks))


def _captioned(markup: str, names: Sequence[str]) -> str:
    """The markup with the seats' names in each `Caption`."""

    def rewritten(found: re.Match[str]) -> str:
        return ">" + escape(fitted(named(unescape(found["words"]), names), float(found["ems"])))

    return _CAPTION_TEXT.sub(rewritten, markup) if " data-ems=" in markup else markup


def named_element(markup: str, names: Sequence[str]) -> str:
    """One element of a board, with names. They are cut, since small text would crop the table."""
    if " data-ems=" in markup or "eat " not in markup:
        return _captioned(markup, names)
    if not markup.startswith("<title"):
        names = [type(name)(fitted(name, _SEAT_EMS)) for name in names]
    return _WORDS.sub(lambda found: escape(named(unescape(found[0]), names)), markup)


def _with_names(markup: str, names: Sequence[str]) -> str:
    """Put the names into drawn text, which shrinks so as to take no more space than it had."""
    short = [fitted(name, _DRAWN_NAME_EMS) for name in names]

    def rewritten(found: re.Match[str]) -> str:
        old = unescape(found["words"])
        if (new := named(old, short)) == old:
            return found[0]
        size = float(found["size"]) * min(1, text_width(old, 1) / max(text_width(new, 1), 1))
        return f"{found['start']}{number(size)}{found['rest']}{escape(new)}"

    return _TEXT.sub(rewritten, _captioned(markup, names)) if names else markup


def _rows(panels: Sequence[Panel], width: float) -> list[list[_Cell]]:
    rows = []
    for place, per_row in _PANELS_PER_ROW.items():
        here = [panel for panel in panels if panel.place == place]
        if plain := [panel for panel in here if not isinstance(panel, Tray)]:
            across = math.ceil(len(plain) / math.ceil(len(plain) / per_row))
            for start in range(0, len(plain), across):
                rows.append([_Cell(panel, 0) for panel in plain[start : start + across]])
        trays = [panel for panel in here if isinstance(panel, Tray) and not panel.repeats]
        rows += _tray_rows(trays, width)
    return [_widened(row, width) for row in rows]


def _tray_rows(trays: Sequence[Tray], width: float) -> list[list[_Cell]]:
    """Trays keep their size, so as many share a row as fit."""
    rows: list[list[_Cell]] = []
    for tray in trays:
        cell = _Cell(tray, max(tray.box.width, _MIN_TRAY_WIDTH))
        if not rows or _spare([*rows[-1], cell], width) < 0:
            rows.append([])
        rows[-1].append(cell)
    return rows


def _spare(row: Sequence[_Cell], width: float) -> float:
    return width - _GAP - sum(cell.width + _GAP for cell in row)


def _widened(row: Sequence[_Cell], width: float) -> list[_Cell]:
    share = _spare(row, width) / len(row)
    return [_Cell(cell.panel, cell.width + share) for cell in row]


def _lay_out(
    row: Sequence[_Cell], names: Sequence[str], marks: Container[str] | None
) -> tuple[float, str]:
    """Put panels side by side, at one scale, so that their sizes can be compared."""
    tallest = max(max(panel.box.height for panel, _ in row), 1)
    first = row[0].panel
    largest = _MAX_SCALE if first.place in ("main", "seat") else 1
    if not isinstance(first, Tray):
        largest = min(largest, _MAX_PANEL_HEIGHT / tallest)
    scale = min(largest, *(width / max(panel.box.width, 1) for panel, width in row))
    headings = [_lines(_heading(panel), names, width, _HEADING) for panel, width in row]
    head = max(map(len, headings)) * _HEADING.pitch + _GAP * any(headings)
    height, left, markup = head + tallest * scale, float(_GAP), ""
    for (panel, width), heading in zip(row, headings, strict=True):
        box = panel.box
        margin = (width - box.width * scale) / 2
        # A tray's items start under its heading.
        x = (min(margin, _GAP / 2) if isinstance(panel, Tray) else margin) - box.x * scale
        y = (tallest - box.height) * scale / 2 - box.y * scale
        drawing = _with_names(_markup(Group(panel.group, x, y, scale=scale), marks), names)
        markup += Rect(left, 0, width, height, 6, fill="paper").svg()
        markup += _clipped(drawing, Box(left, head, width, height - head))
        ink = "muted" if panel.seat is None else seat_colour(panel.seat)
        for index, (words, size) in enumerate(heading):
            y = _GAP * 0.75 + (index + 0.5) * _HEADING.pitch
            line = Text(left + _GAP, y, words, size=size, fill=ink, bold=True, anchor="start")
            markup += line.svg()
        left += width + _GAP
    return height, markup


def _clipped(markup: str, cell: Box) -> str:
    """The markup moved into a cell, and cut off at its edges as on a board."""
    x, y, width, height = map(number, cell)
    return f"<svg x='{x}' y='{y}' width='{width}' height='{height}'>{markup}</svg>"


def _heading(panel: Panel) -> str:
    owner = "" if panel.seat is None else f"Seat {panel.seat}"
    return SEPARATOR.join(str(part) for part in (owner, panel.title, panel.note) if part)


def _lines(text: str, names: Sequence[str], width: float, font: _Font) -> list[tuple[str, float]]:
    """The text with the seats' names, in lines that fit the width, each with its size."""
    ems = (width - 2 * _GAP) / font.size
    short = [fitted(name, min(_MAX_NAME_EMS, ems * _MAX_NAME_SHARE)) for name in names]

    def length(words: str) -> float:
        return text_width(named(words, short), 1, font.bold)

    def packed(parts: Sequence[str], joint: str) -> list[str]:
        lines = [parts[0]]
        for part in parts[1:]:
            if length(joined := lines[-1] + joint + part) <= ems:
                lines[-1] = joined
            else:
                lines.append(part)
        return lines

    phrases = (
        line for row in text.splitlines() for line in packed(row.split(SEPARATOR), SEPARATOR)
    )
    lines = (line for phrase in phrases for line in packed(_SPACE.split(phrase), " "))
    return [(named(line, short), font.size * ems / max(ems, length(line))) for line in lines]
