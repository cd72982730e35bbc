"""What a page needs so that its reader can take over. `takeover` unpacks it in the browser."""

import ast
import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from boardwidgets.core import Game, brief
from boardwidgets.core.secrecy import without_secrets
from boardwidgets.games import built_in_games
from boardwidgets.matches import Match
from boardwidgets.matches.match import tree_of
from boardwidgets.matches.records import to_record

from ..presenter.frames import pack
from ..presenter.presenter import Presenter
from .own_game import game_source
from .takeover import opening

#: The release that js/package.json names, and the tests run.
PYODIDE_URL = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"

_ENGINE = ("__init__.py", "scene", "core", "games", "bots", "matches", "view")
_NOT_FOR_PLAY = (
    "__pycache__",
    "static",
    "spreadsheet",
    "export",
    "own_game.py",
    "puzzles.py",
    "mistakes.py",
    "reviews.py",
    "secrecy.py",
    "kit.py",
    "sending.py",
)
_SMALLEST = 9


def play_kit(board: Presenter, pyodide_url: str) -> dict[str, Any]:
    """The `Kit` of js/src/standalone/messages.ts, less the engine, which boards can share."""
    if not isinstance(pyodide_url, str) or not pyodide_url.strip():
        raise ValueError(f"pyodide_url is the address of a folder, not {brief(pyodide_url)}.")
    match, first = board.place.match, board.first
    cls = type(match.game)
    game: dict[str, Any] = {"class": cls.__name__, "source": game_source(cls)}
    # A record tells every secret, and its seed tells what comes after a stretch.
    redealt = board.viewer is not None or board.is_stretch
    if redealt:
        game |= {"rules": match.game.to_rules(), "names": match.names, "first": first}
        game |= _positions(match, first, board.viewer)
    else:
        game["record"] = to_record(match)
    _rehearse(json.loads(json.dumps(game)), match, first)
    return {
        "pyodide": pyodide_url.strip().removesuffix("pyodide.mjs").rstrip("/") + "/",
        "redealt": redealt,
        "players": [[state.player for state in line.states[first:]] for line in match.variations],
        "game": pack(game, _SMALLEST),
    }


def engine(game: Game | None = None) -> str:
    """The package's files that run on the standard library alone, by path, packed.

    One of our games needs none of the others.
    """
    folders = {cls: "/".join(cls.__module__.split(".")[:3]) for cls in built_in_games().values()}
    own = folders.get(type(game)) if game else None
    return _packed_without(tuple(sorted(set(folders.values()) - {own})) if own else ())


@cache
def _packed_without(folders: tuple[str, ...]) -> str:
    root = files("boardwidgets")
    sources = (file for name in _ENGINE for file in _files(root / name, "boardwidgets"))
    return pack({path: text for path, text in sources if not path.startswith(folders)}, _SMALLEST)


def _files(entry: Traversable, folder: str) -> Iterator[tuple[str, str]]:
    path = f"{folder}/{entry.name}"
    if entry.name in _NOT_FOR_PLAY or entry.name.startswith("."):
        return
    if entry.is_dir():
        for child in sorted(entry.iterdir(), key=lambda child: child.name):
            yield from _files(child, path)
    else:
        text = entry.read_text(encoding="utf-8")
        yield path, _code_alone(text) if path.endswith(".py") else text


def _code_alone(source: str) -> str:
    """Without its comments and docstrings, which are a fifth of the engine's size."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def _positions(match: Match, first: int, viewer: int | None) -> dict[str, Any]:
    """Each position on its own, since the real moves do not replay on another deal."""
    tree = tree_of(match)
    nodes = [node for node in tree.nodes if node.step >= first]
    indexes = {node: index for index, node in enumerate(nodes)}
    positions = [
        None if n.state.is_over else without_secrets(n.state, viewer, "a playable page").to_data()
        for n in nodes
    ]
    paths = (tree.follow(line).path for line in range(len(tree.ends)))
    lines = [[indexes[node] for node in path[first:]] for path in paths]
    return {"positions": positions, "lines": lines}


def _rehearse(game: dict[str, Any], match: Match, first: int) -> None:
    """Open the game as the browser will, so that a fault meets the author and not the reader."""
    if match.states[first].is_over:
        return
    try:
        opening(game, tree_of(match).following, first).states[-1].legal_moves()
    except Exception as error:
        raise ValueError(
            f"{game['class']} cannot be made playable, since it fails away from the code "
            f"around it: {type(error).__name__}: {error}"
        ) from error
