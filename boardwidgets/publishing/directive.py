"""The `board` directive, apart from the site builder that reads it."""

import ast
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, suppress
from hashlib import sha256
from html import unescape
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin

import boardwidgets

from ..board import export
from ..board.coaches import present_puzzle
from ..board.export import excerpt, read_viewer, still
from ..board.presenter import Presenter
from ..board.session import open_session
from ..board.widget import Board
from ..core import RecordError, brief, unknown
from ..core.errors import line_in
from ..core.files import PUZZLE, RECORD, kind_of_file, read_json
from ..core.loading import NoteFile, game_from_file, importing_from
from ..games import built_in_games
from ..matches.puzzles import Puzzle, load_puzzle
from ..matches.records import MAX_BYTES, load
from ..scene.picture import to_png

_CODE, _MODULE = "<board directive>", "boardwidgets_directive"
_PICTURE_WIDTH = 1440
_OF_AN_EXCERPT = ("step", "steps", "viewer", "overlay", "dials")
_LINK = re.compile(r"""<\w[^<>]*?\s(?:href|src)=("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


def _text(text: str | None) -> str:
    if not text or not text.strip():
        raise ValueError("it needs a value")
    return text.strip()


def _flag(text: str | None) -> bool:
    if text and text.strip():
        raise ValueError(f"it takes no value, so not {brief(text)}")
    return True


def _step(text: str | None) -> int:
    if not re.fullmatch(r"[-+]?\d+", _text(text)):
        raise ValueError(f"step is a whole number, not {brief(text)}")
    return int(_text(text))


def _steps(text: str | None) -> tuple[int, int]:
    found = re.fullmatch(r"\(?(-?\d+)(?: *[,:] *| +)(-?\d+)\)?", _text(text))
    if not found:
        raise ValueError(f"steps is a first and a last step, such as 10 20, not {brief(text)}")
    return int(found[1]), int(found[2])


def _height(text: str | None) -> int:
    if not _text(text).isdecimal() or not int(_text(text)):
        raise ValueError(f"height is a number of pixels, such as 560, not {brief(text)}")
    return int(_text(text))


def _dials(text: str | None) -> dict[str, Any]:
    """Such as `seven_points = range(-4, 5, 2); tied_shortest_fall = True, False`."""
    dials = {}
    for dial in filter(str.strip, _text(text).split(";")):
        name, _, code = map(str.strip, dial.partition("="))
        if name in dials:
            raise ValueError(f"{name} has two dials")
        try:
            values = eval(f"[{code}]", {})
        except Exception:
            values = []
        if not values:
            wanted = "a rule and its values, such as seven_points = -2, 0, 2"
            raise ValueError(f"a dial is {wanted}, not {brief(dial.strip())}")
        is_whole_list = len(values) == 1 and isinstance(values[0], range | list)
        dials[name] = values[0] if is_whole_list else values
    return dials


#: What reads each option's text.
OPTIONS: dict[str, Callable[[str | None], Any]] = {
    "step": _step,
    "steps": _steps,
    "viewer": read_viewer,
    "overlay": _text,
    "dials": _dials,
    "playable": _flag,
    "small": lambda text: (text or "").replace(",", " ").split(),
    "height": _height,
    "code": _flag,
    "game": _text,
}


class Embed(NamedTuple):
    """A board for a page, and the picture that stands in for it."""

    #: From `export.opening_tags`.
    opening_tags: str
    needs_engine: bool
    svg: str
    caption: str
    height: int | None

    @property
    def picture_name(self) -> str:
        return f"board-{sha256(self.svg.encode(errors='replace')).hexdigest()[:16]}.png"

    def picture(self) -> bytes:
        return to_png(self.svg, _PICTURE_WIDTH)


def embed(
    record: Path | None,
    code: str,
    options: Mapping[str, Any],
    folder: Path,
    pyodide_url: str,
    note: NoteFile,
) -> Embed:
    """Run a directive of a page in this folder. It has a record or a puzzle, or else some Python.

    The author's code may raise anything, which `fault` puts into words.
    """
    if bool(record) == bool(code.strip()):
        raise ValueError("Give either a record's path or some Python.")
    if record and "code" in options:
        raise ValueError(":code: shows a directive's Python, but this one has a record.")
    if record:
        note(record)
        game = str(folder / options["game"]) if "game" in options else None
        opened = presented(record, game, option=":game:", note=note)
    elif "game" in options:
        raise ValueError(":game: is for a record. In Python, import the game.")
    else:
        opened = _evaluated(code, folder, note)
    chosen = {key: options[key] for key in _OF_AN_EXCERPT if key in options}
    with opened as whole:
        if "dials" in options and not whole.place.step:
            chosen.setdefault("step", -1)
        if "small" in options and whole.overlay == "last" and not whole.place.match.moves:
            chosen.setdefault("overlay", "all")
        board = excerpt(whole, **chosen)
        values, play = export.board_data(board, "playable" in options, pyodide_url)
        if "small" in options:
            values = export.as_figure(values, options["small"])
        tags = export.opening_tags(values, play)
        return Embed(tags, bool(play), still(board), export.caption(board), options.get("height"))


def frame_tag(height: int | None) -> str:
    """An open `div` that sets a board apart from the text."""
    return f'<div style="margin:1em 0{f";--bw-height:{height}px" if height else ""}">'


def fault(error: BaseException) -> str:
    """What went wrong, and where in a directive's Python."""
    if isinstance(error, SyntaxError):
        where = "the Python" if error.filename == _CODE else error.filename
        return f"SyntaxError in line {error.lineno} of {where}: {error.msg}"
    if line := line_in(_CODE, error):
        return f"{type(error).__name__} in line {line} of the Python: {error}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def remove_unlinked(site: Path, address: str, files: Iterable[Path]) -> list[Path]:
    """Delete those of a built site's files to which none of its pages links, and return them.

    `address` is where the site will be, if that is known.
    """
    root = address.rstrip("/") + "/"

    def address_of(path: Path) -> str:
        return unquote(root) + path.relative_to(site).as_posix()

    unlinked = {address_of(path): path for path in files if path.is_file()}
    for html in site.rglob("*.html") if unlinked else ():
        for link in _LINK.findall(html.read_text(encoding="utf-8", errors="replace")):
            target = re.split("[?#]", unescape(link.strip("\"'")))[0]
            # A malformed address links to nothing.
            with suppress(ValueError):
                unlinked.pop(urljoin(address_of(html), unquote(target)), None)
    for path in unlinked.values():
        path.unlink()
    return list(unlinked.values())


@contextmanager
def _evaluated(text: str, folder: Path, note: NoteFile) -> Iterator[Presenter]:
    """A board of the value on the last line. The source stays at hand, for a playable game."""
    code = ast.parse(text, _CODE)
    for node in ast.walk(code):
        # Unlike Path.is_file, this takes any text without raising.
        if isinstance(node, ast.Constant) and os.path.isfile(folder / str(node.value)):  # noqa: PTH113
            note(folder / str(node.value))
    last = code.body.pop() if code.body else None
    if not isinstance(last, ast.Expr):
        raise ValueError("The last line must be what to show, such as a match or a board.")
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    vars(module).update(bw=boardwidgets, __file__=_CODE)
    linecache.cache[_CODE] = len(text), None, text.splitlines(keepends=True), _CODE
    try:
        with importing_from(folder, note):
            with chdir(folder):
                exec(compile(code, _CODE, "exec"), vars(module))
                value = eval(compile(ast.Expression(last.value), _CODE, "eval"), vars(module))
            yield _presenter(value)
    finally:
        del sys.modules[_MODULE]
        linecache.cache.pop(_CODE, None)


def _presenter(source: Any) -> Presenter:
    if isinstance(source, Board):
        source.close()
        return source._presenter
    if isinstance(source, Puzzle):
        return present_puzzle(source)
    return Presenter(
        open_session(source.sandbox() if isinstance(source, boardwidgets.Castle) else source)
    )


@contextmanager
def presented(
    path: Path, game: str | None, *, option: str, note: NoteFile | None = None
) -> Iterator[Presenter]:
    """A board of a record or a puzzle. `game` is the file that the author gave with `option`."""
    kind = kind_of_file(path)
    name = _game_named_in(path) if kind in (RECORD, PUZZLE) else None
    if name and not game and name not in built_in_games():
        advice = f"For a game of your own, give its file: {option} your_game.py"
        raise RecordError(f"{path}: {unknown('game', name, built_in_games())} {advice}")
    with game_from_file(game, name, note) if game else nullcontext() as cls:
        if kind is PUZZLE:
            yield present_puzzle(load_puzzle(path, cls))
        else:
            yield Presenter(open_session(load(path, cls)))


def _game_named_in(path: Path) -> str | None:
    # Loading the file will say what is wrong with it.
    with suppress(RecordError):
        match read_json(path, MAX_BYTES):
            case {"game": str(name)}:
                return name
    return None
