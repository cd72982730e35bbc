"""What is printed for a game, and writing it to a PDF."""

import cmath
import dataclasses
import json
import math
import re
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ...board.choices import help_sections, sections_of
from ...board.protocol import HelpSection, Picture
from ...core import Game, brief, counted
from ...core.files import FilePath, write_atomically
from ...core.ledger import spaced
from ...core.state import lists_components
from ...games.castles import Castles
from ...games.wolves import Wolves
from ...games.wolves.drawing import cut_outs
from ...matches.match import rules_of
from ...scene import Box
from ...scene.cards import channels
from ...scene.picture import BUNDLED_FONT, bundled_font_files
from ...scene.shapes import text_width
from ...tabletop import Tabletop
from ...tabletop.components import components
from . import castles
from .pieces import Piece, grey_warning, pieces_of
from .sheets import Paper, document, lay_out, pages_of, paper_named

_NO_COPIES = "It is a published game, and print_and_play makes no copy of one."
_WHAT_TO_WRITE = """Add a method like this to its class. All these names are in bw.scene.

    def paper_components(self):
        return [Component(Card("Ace"), back=Card(face_up=False), copies=4), Token(seat=0)]"""
_NO_RULES = "Write the rules in the game's docstring, or in how_to_play, and they are printed here."


class Rulebook(NamedTuple):
    """The pages on how to play."""

    title: str
    subtitle: str
    sections: Sequence[HelpSection]


def print_and_play(
    game: Game, path: FilePath, paper: str = "A4", *, cell: float | None = None
) -> None:
    """Write a PDF of sheets to cut out, at true size. It ends with how to play.

    `paper` is `"A4"` or `"Letter"`. A `Tabletop` game needs no more code, and any other lists
    what to print in `paper_components`. For Castles it prints only the rooms that were added or
    changed, to use with the box. `cell` is then the side of a cell in millimetres, by default 15.
    """
    game, size = rules_of(game), paper_named(paper)
    if Path(path).suffix.lower() != ".pdf":
        raise ValueError(f"The file's name must end in .pdf, and {brief(str(path))} does not.")
    pieces = _pieces(game, cell)
    sheets, rulebook = lay_out(pieces, size), _rulebook(game)
    if warning := grey_warning(pieces):
        warnings.warn(warning, stacklevel=2)
    write_atomically(path, to_pdf(pages_of(sheets, size, rulebook.title), rulebook, size))


def _pieces(game: Game, cell: float | None) -> list[Piece]:
    name = type(game).__name__
    pieces = pieces_of(game.paper_components()) if lists_components(game) else []
    if isinstance(game, Castles):
        pieces += castles.new_tiles(game, cell)
        if pieces or castles.changes(game):
            return pieces
        raise ValueError(
            f"Nothing in this game of Castles is changed, so play with the box. {_NO_COPIES} "
            "It prints the rooms that you add or change, as in bw.Castles(rooms=...)."
        )
    if cell is not None:
        raise ValueError(
            f"cell is only for Castles. In {name}, give a size with Component(shape, width=...)."
        )
    if isinstance(game, Wolves):
        pieces += pieces_of(cut_outs(game))
    if pieces:
        return pieces
    if lists_components(game):
        raise ValueError(f"{name}.paper_components lists nothing to print.")
    if isinstance(game, Tabletop):
        return pieces_of(components(game))
    if isinstance(game, Wolves):
        raise ValueError(f"Play Three Little Wolves with the box. {_NO_COPIES}")
    raise TypeError(f"{name} does not say what to print. {_WHAT_TO_WRITE}")


def _rulebook(game: Game) -> Rulebook:
    title, players = spaced(type(game).__name__), counted(game.players, "player")
    sections = help_sections(game, ()) or sections_of(_NO_RULES, ())
    if isinstance(game, Castles):
        sections = sections_of(castles.changes(game), ()) + sections
    if isinstance(game, Castles) or (isinstance(game, Wolves) and game.expansion):
        return Rulebook(title, f"{players} · You also need the box.", sections)
    # The rules' values tell the prints of two variants apart.
    rules = {f.name: brief(getattr(game, f.name)) for f in dataclasses.fields(game) if f.repr}
    values = (
        f"{name.replace('_', ' ')}: {value}"
        for name, value in rules.items()
        if name != "players" and "Piece(" not in value
    )
    return Rulebook(title, " · ".join([players, *values]), sections)


# The sheets and the rules as one PDF, by Typst.

MAX_RULES_LENGTH = 100_000
# The pictures of a key, in millimetres: the size of a unit, and the maximum for a whole picture.
_KEY_SCALE, _MAX_KEY_WIDTH, _MAX_KEY_HEIGHT = 0.26, 60, 24
# In units. A shape's bounds leave out half of its outline.
_OUTLINE = 2

# Typst's SVG reader overlaps the letters of some scripts, and prints boxes where a line needs two
# fonts. So text with more than the alphabets of Europe is lifted out, and set by Typst itself.
_NEEDS_SETTING = re.compile("[^\0-\u04ff\u2010-\u2027−]")
_SVG = "{http://www.w3.org/2000/svg}"
_STEP = re.compile(r"(translate|rotate|scale)\(([^ )]+) ?([^)]*)\)")
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}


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
        "pages": [_drawing(page, 1) for page in pages],
        "font": BUNDLED_FONT,
    }
    # A lone surrogate is not text, and Typst would refuse it.
    text = json.dumps(data, ensure_ascii=False).encode(errors="replace").decode()
    template = resources.files(__package__).joinpath("booklet.typ").read_bytes()
    # Typst takes only whole folders, and matplotlib's also holds fonts that must not stand in for
    # other scripts, such as one with a box for every letter.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for font in bundled_font_files():
            shutil.copyfile(font, Path(folder, Path(font).name))
        fonts = typst.Fonts(font_paths=[folder])
        _warn_of_missing_letters(text, fonts)
        return typst.compile(template, font_paths=fonts, sys_inputs={"data": text})


def _warn_of_missing_letters(text: str, fonts: Any) -> None:
    """The standard PDF/A allows no box in place of a letter, so Typst names the first."""
    import typst

    given = {"x": " ".join(sorted(filter(_NEEDS_SETTING.match, set(text))))}
    try:
        typst.compile(b"#sys.inputs.x", font_paths=fonts, sys_inputs=given, pdf_standards="a-2b")
    except typst.TypstError as error:
        if missing := re.search('"(.+?)".* could not be displayed', str(error)):
            warnings.warn(
                f"No font on this computer has {missing[1]}, so it and letters like it are printed "
                "as boxes. Install a font for them, such as a Noto font, and print again.",
                stacklevel=4,
            )


def _drawing(svg: str, scale: float) -> dict[str, object]:
    """An SVG at so many millimetres to a unit, and the lines of text that are set over it."""
    root = ElementTree.fromstring(svg)
    x, y, width, height = (scale * float(length) for length in root.attrib["viewBox"].split())
    lines = list(_lifted(root, -complex(x, y), scale, 1))
    svg = ElementTree.tostring(root, "unicode")
    return {"svg": svg, "width": width, "height": height, "lines": lines}


def _lifted(
    element: ElementTree.Element, origin: complex, unit: complex, opacity: float
) -> Iterator[dict[str, object]]:
    """A point is a complex number here, so that one product both turns and scales it."""
    get = element.attrib.get
    for step, first, second in _STEP.findall(get("transform", "")):
        if step == "translate":
            origin += unit * complex(float(first), float(second))
        else:
            unit *= float(first) if step == "scale" else cmath.rect(1, math.radians(float(first)))
    opacity *= float(get("opacity", 1))
    for child in element:
        yield from _lifted(child, origin, unit, opacity)
    if element.tag == _SVG + "title":
        element.text = ""
    if element.tag == _SVG + "text" and _NEEDS_SETTING.search(words := element.text or ""):
        element.text, weight = "", int(get("font-weight", 400))
        at = origin + unit * complex(float(get("x", 0)), float(get("y", 0)))
        size = abs(unit) * float(get("font-size", 0))
        yield {
            "text": " ".join(words.split()), "x": at.real, "y": at.imag, "angle": cmath.phase(unit),
            "size": size, "weight": weight, "anchor": _ANCHORS[get("text-anchor", "middle")],
            "fill": (channels(get("fill", "black")) + bytes([round(255 * opacity)])).hex(),
            "room": text_width(words, size, weight > 400),
        }  # fmt: skip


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
    return _drawing(document(picture["svg"], box), scale)
