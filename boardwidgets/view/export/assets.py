"""The page's scripts and style sheets, which `make bundle` builds from js/ into static/."""

from functools import cache
from importlib.resources import files
from typing import Literal

from boardwidgets.scene.picture import FONTS
from boardwidgets.scene.themes import css_variables

#: For the head of each page that we write. It fits a phone, has both themes and needs no icon.
HEAD_TAGS = """\
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">"""


def script(name: Literal["widget", "standalone", "worker", "hall", "desk"] = "widget") -> str:
    """A script with all that it imports, since anywidget cannot import a sibling file."""
    return _read(f"{name}.js")


def style(name: Literal["widget", "standalone", "hall", "desk"] = "widget") -> str:
    """A style sheet, with the variables of both themes."""
    light, dark = css_variables("light"), css_variables("dark")
    root = ":is(.bw-board,.bw-hall)" if name in ("hall", "desk") else ".bw-board"
    themes = f"{root}{{--bw-font:{FONTS};{light}}}{root}[data-theme=dark]{{{dark}}}"
    return themes + _read(f"{name}.css")


@cache
def _read(name: str) -> str:
    return (files("boardwidgets.view") / "static" / name).read_text(encoding="ascii").strip()
