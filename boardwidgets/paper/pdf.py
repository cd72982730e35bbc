"""The sheets and the rules as one PDF, by Typst, which keeps our SVG as lines and text."""

import json
import shutil
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..board.protocol import HelpSection, Picture
from ..scene import Box
from ..scene.picture import BUNDLED_FONT, bundled_font_files
from .layout import Paper
from .pages import document

MAX_RULES_LENGTH = 100_000
# The pictures of a key, in millimetres: the size of a unit, and the maximum for a whole picture.
_KEY_SCALE, _MAX_KEY_WIDTH, _MAX_KEY_HEIGHT = 0.26, 60, 24
# In units. A shape's bounds leave out half of its outline.
_OUTLINE = 2


class Rulebook(NamedTuple):
    """The pages on how to play."""

    title: str
    subtitle: str
    sections: Sequence[HelpSection]


def to_pdf(pages: Iterable[str], rulebook: Rulebook, paper: Paper) -> bytes:
    """A page for each SVG, and then as many as the rulebook needs."""
    try:
        import typst
    except ImportError as error:
        raise ImportError(
            "Printing needs the package typst. It does not run in a browser, as on JupyterLite. "
            "Elsewhere, install it with: pip install typst"
        ) from error

    data = {
        **paper._asdict(),
        **rulebook._asdict(),
        "sections": _sections(rulebook.sections),
        "pages": list(pages),
        "font": BUNDLED_FONT,
    }
    # A lone surrogate is not text, and Typst would refuse it.
    text = json.dumps(data, ensure_ascii=False).encode(errors="replace").decode()
    template = resources.files("boardwidgets.paper").joinpath("booklet.typ").read_bytes()
    # Typst takes only whole folders, and matplotlib's also holds fonts that must not stand in for
    # other scripts, such as one with a box for every letter.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for font in bundled_font_files():
            shutil.copyfile(font, Path(folder, Path(font).name))
        fonts = typst.Fonts(font_paths=[folder])
        return typst.compile(template, font_paths=fonts, sys_inputs={"data": text})


def _sections(sections: Sequence[HelpSection]) -> list[dict[str, object]]:
    length = sum(len(s["heading"]) + sum(len(row["text"]) for row in s["rows"]) for s in sections)
    if length > MAX_RULES_LENGTH:
        raise ValueError(
            f"how_to_play is too long to print: the maximum is {MAX_RULES_LENGTH:,} characters."
        )
    return [
        {**section, "rows": [{**row, "picture": _key(row["picture"])} for row in section["rows"]]}
        for section in sections
    ]


def _key(picture: Picture | None) -> dict[str, object] | None:
    if picture is None:
        return None
    box = Box(*picture["box"]).padded(_OUTLINE)
    scale = min(_KEY_SCALE, _MAX_KEY_WIDTH / box.width, _MAX_KEY_HEIGHT / box.height)
    return {"svg": document(picture["svg"], box), "width": box.width * scale}
