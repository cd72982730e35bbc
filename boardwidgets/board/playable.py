"""What a page needs so that its reader can play on, and a check that its rules are the match's."""

import ast
import builtins
import json
import re
import sys
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from boardwidgets.core import Game, State, brief, stream
from boardwidgets.core.chance import choice
from boardwidgets.core.data import private_copy
from boardwidgets.core.expansions import parts_of
from boardwidgets.core.source import game_source
from boardwidgets.core.state import features_of, without_secrets
from boardwidgets.games import built_in_games
from boardwidgets.matches import Match
from boardwidgets.matches.match import quick_bot
from boardwidgets.matches.records import to_record
from boardwidgets.matches.tree import Node
from boardwidgets.scene.cards import embedded

from . import takeover
from .frames import pack
from .presenter import Presenter

# The engine: the part of this package that a page is sent, worked out from the imports.

_PACKAGE = "boardwidgets"
_ROOT = Path(__file__).parents[__name__.count(".")]
#: The copy lies beneath the package, so that it still knows its own classes from a user's.
_COPY = f"{_PACKAGE}._as_in_a_page"
_TABLETOP = f"{_PACKAGE}.tabletop"
_SMALLEST = 9


def packed_engine(game: Game | None = None) -> str:
    """The `EngineCode` of js/src/standalone/messages.ts. One of our games needs no other."""
    return _packed(type(game).__module__ if type(game) in built_in_games().values() else None)


@cache
def _packed(game_module: str | None) -> str:
    # Some Pythons are built without it, and only this needs it.
    import bz2

    files = {}
    for module in map(_read, sorted(_modules_for(game_module))):
        files[module.path] = module.code
        # A game may keep its data beside its code.
        if module.path.name == "__init__.py":
            tables = sorted(module.path.parent.glob("*.csv"))
            files |= {path: path.read_text(encoding="utf-8") for path in tables}
    by_name = {path.relative_to(_ROOT).as_posix(): text for path, text in files.items()}
    engine = json.dumps({"main": takeover.__name__, "files": by_name})
    # It makes source a fifth smaller than zlib does. No browser reads it, but Pyodide does.
    return b64encode(bz2.compress(engine.encode())).decode()


@cache
def _modules_for(game_module: str | None) -> set[str]:
    """What `takeover` and the game import, and what their functions import that a page can have."""
    ours = {cls.__module__ for cls in built_in_games().values()}
    sent = _loaded_with(takeover.__name__, *([game_module] if game_module else [*ours, _TABLETOP]))
    other_games, waiting = ours - sent, list(sent)
    while waiting:
        for name in _read(waiting.pop()).late_imports - sent:
            needed = _loaded_with(name) - sent
            if all(map(_path_of, needed)) and needed.isdisjoint(other_games):
                sent |= needed
                waiting += needed
    return sent


def _loaded_with(*names: str) -> set[str]:
    """These modules, and all that importing them loads from outside the standard library."""
    found, waiting = set[str](), set(names)
    while waiting:
        found.add(name := waiting.pop())
        waiting |= _read(name).imports - found if _path_of(name) else set()
    return found


class _Module(NamedTuple):
    path: Path
    #: Without its comments, docstrings and functions' types, which would make a page much larger.
    code: str
    imports: set[str]
    #: Those inside functions.
    late_imports: set[str]


@cache
def _path_of(name: str) -> Path | None:
    """The file of one of our modules."""
    stem = _ROOT.joinpath(*name.split("."))
    # Some disks ignore case, and would take the class `Game` for the module `game`.
    if name.partition(".")[0] != _PACKAGE or not name.islower():
        return None
    return next(filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))), None)


@cache
def _read(name: str) -> _Module:
    path, parent = _path_of(name), name.rpartition(".")[0]
    if not path:
        raise ModuleNotFoundError(f"A page needs {name}, but has only the standard library.")
    tree = ast.parse(path.read_bytes())
    package = name if path.name == "__init__.py" else parent
    imports, late_imports = {parent or name}, set[str]()

    def visit(node: ast.AST, found: set[str]) -> None:
        match node:
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                node.body = [ast.Pass()]
            case ast.Import():
                found.update(alias.name for alias in node.names)
            case ast.ImportFrom():
                found.add(base := resolve_name("." * node.level + (node.module or ""), package))
                found.update(filter(_path_of, (f"{base}.{alias.name}" for alias in node.names)))
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node):
                node.body = node.body[1:] or [ast.Pass()]
            case ast.arg():
                node.annotation = None
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                visit(child, late_imports if isinstance(node, ast.FunctionDef) else found)

    visit(tree, imports)
    return _Module(path, ast.unparse(tree), _not_standard(imports), _not_standard(late_imports))


def _not_standard(names: set[str]) -> set[str]:
    return {name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}


# A second copy of the engine in this Python, made from the very text that a page is sent. Nothing
# that was replaced in the first copy reaches it. A new process would do as much, but an export may
# itself be made on Pyodide, which has none.

_copied_modules: dict[str, ModuleType] = {}
_COPY_IN_USE = threading.Lock()


@contextmanager
def copied_takeover() -> Iterator[ModuleType]:
    """The copy of `takeover`. Python's import system knows of the copy only inside the block."""
    with _COPY_IN_USE:
        sys.meta_path.insert(0, _CopyLoader)
        sys.modules.update(_copied_modules)
        try:
            yield import_module(takeover.__name__.replace(_PACKAGE, _COPY, 1))
        finally:
            sys.meta_path.remove(_CopyLoader)
            for name in [name for name in list(sys.modules) if name.startswith(_COPY)]:
                _copied_modules[name] = sys.modules.pop(name)
            sys.modules.pop(takeover.GAME_MODULE, None)
            vars(sys.modules[_PACKAGE]).pop(_COPY.rpartition(".")[2], None)


class _CopyLoader(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(_COPY):
            return None
        real_name = name.replace(_COPY, _PACKAGE, 1)
        if real_name not in _modules_for(None):
            raise ModuleNotFoundError(f"A page does not have {real_name}.", name=name)
        file = str(_read(real_name).path)
        return spec_from_file_location(name, file, loader=cls(name, file))

    def exec_module(self, module: ModuleType) -> None:
        code = _read(self.name.replace(_COPY, _PACKAGE, 1)).code
        # Code that the copy runs with `exec`, such as a user's game, inherits these too.
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import_from_copy}
        exec(compile(code, f"<{self.name}>", "exec"), vars(module))


def _import_from_copy(
    name: str, scope: Any = None, local: Any = None, names: Sequence[str] = (), level: int = 0
) -> ModuleType:
    """The `import` statement, with the copy in place of the package."""
    if level or name.partition(".")[0] != _PACKAGE:
        return __import__(name, scope, local, names, level)
    module = __import__(name.replace(_PACKAGE, _COPY, 1), scope, local, names)
    return module if names else sys.modules[_COPY]


# Checks that the rules which a page is sent behave as those of its match do.
# Each position is reached twice: by the classes here, and by the copies that the page would have.

#: A match may be short or unfinished, so this many random moves are compared as well.
_RANDOM_MOVES = 250


class OtherRules(Exception):
    """The page's game differs from the match's. The message says where and how."""


#: A position here, and in the page.
_Pair = tuple[State, State]


@dataclass(frozen=True)
class _Failure:
    """A game that fails in the same way here and in the page has the same rules in both."""

    kind: str
    words: str = field(compare=False)

    def __repr__(self) -> str:
        return f"{self.kind}: {self.words}"


def compare_rules(match: Match, whole: Match, rules: Game) -> None:
    """Replay with the page's `rules` a match, and the `whole` one of which it is a stretch."""
    tree = match._tree
    pairs: dict[Node, _Pair] = {}
    for node in {**tree.nodes, **whole._tree.nodes}:
        if node.parent:
            there = _after(pairs[node.parent][1], str(node.move))
        elif tree.set_up:
            there = rules.from_data(node.state.to_data())
        else:
            there = rules.start(match.seed)
        pairs[node] = _compared(node.state, there, f"At step {node.step}")
    node = tree.path[0] if tree.end.state.is_over else tree.end
    if not node.state.is_over:
        _play_on(pairs[node], f"In a game played on from step {node.step}")


def _play_on(start: _Pair, where: str) -> None:
    rng, pair = stream(0, "rules check"), start
    for _ in range(_RANDOM_MOVES):
        # A faulty game may change a state in place, and this one is the match's.
        here, there = map(private_copy, pair)
        moves = _tried(_moves, here)
        move = choice(moves, rng) if isinstance(moves, list) and moves else ""
        after, after_there = _after(here, move), _after(there, move)
        if isinstance(after, _Failure):
            _check_same("the move's result", after, after_there, where)
            return
        pair = _compared(after, after_there, where)
        if after.is_over:
            pair = start


def _compared(here: State, there: Any, where: str) -> _Pair:
    if isinstance(there, _Failure):
        raise OtherRules(f"{where}, a move fails only in the page, with {there}")
    for what, read in (("the score", _scores), ("the list of winners", _winners)):
        _check_same(what, _tried(read, here), _tried(read, there), where)
    ours, theirs = _tried(_position, here), _tried(_position, there)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name in ours | theirs:
            _check_same(f"the position's {name}", ours.get(name), theirs.get(name), where)
    _check_same("the position", ours, theirs, where)
    ours, theirs = _tried(_moves, here), _tried(_moves, there)
    if isinstance(ours, list) and isinstance(theirs, list):
        move = min({*ours} ^ {*theirs}, default=None)
        if move is not None:
            side = "here" if move in ours else "in the page"
            raise OtherRules(f"{where}, the move {brief(move)} is legal only {side}")
    _check_same("the list of legal moves", ours, theirs, where)
    return here, there


def _check_same(what: str, here: object, there: object, where: str) -> None:
    # By their text too, since NaN is not equal to itself.
    if here != there and repr(here) != repr(there):
        raise OtherRules(f"{where}, {what} is {brief(here)} here, but {brief(there)} in the page")


def _tried(read: Callable[[State], Any], state: State) -> Any:
    try:
        return read(state)
    except Exception as error:
        return _Failure(type(error).__name__, str(error))


def _after(state: State, move: str) -> Any:
    return _tried(lambda before: before.play(move), state)


def _scores(state: State) -> list[float]:
    return list(state.scores())


def _winners(state: State) -> list[int]:
    return sorted(state.winners()) if state.is_over else []


def _position(state: State) -> dict[str, Any]:
    return state.to_data()


def _moves(state: State) -> list[str]:
    return [] if state.is_over else sorted(map(str, state.legal_moves()))


# What a page needs so that its reader can take over. `takeover` unpacks it in the browser.

#: The release that js/package.json names, and the tests run.
PYODIDE_URL = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"

_ID_DIGITS = 16
_IMAGE_FILE = re.compile(r"\.(png|jpe?g|gif|webp)$", re.IGNORECASE)
_ADVICE = (
    "A page gets the game's source as it is now. Was a file edited after its import, or a method "
    "or constant replaced? Write the change into your class, or into a subclass of one of our "
    "games. Then restart Python and play the match again. All chance must come from `chance`. "
    "A replay works without playable=True."
)


def play_data(board: Presenter, pyodide_url: str) -> dict[str, Any]:
    """The `PlayData` of js/src/standalone/messages.ts, less the engine, which boards can share."""
    folder = pyodide_folder(pyodide_url)
    match, first = board.place.match, board.first
    cls = type(match.game)
    game: dict[str, Any] = {"class": cls.__name__, "source": game_source(cls, parts_of(match.game))}
    if images := _images_named(f"{game['source']}\n{match.game.to_rules()!r}"):
        game["images"] = images
    # A record tells every secret, and its seed tells what comes after a stretch.
    redealt = board.viewer is not None or board.session.first is not None
    if redealt:
        game |= {"rules": match.game.to_rules(), "names": match.names, "first": first}
        game |= _positions(match, first, board.viewer)
    else:
        game["record"] = to_record(match)
    _check_rules(json.loads(json.dumps(game)), board)
    return {
        "id": _id_of(game),
        "pyodide": folder,
        "redealt": redealt,
        "bot": quick_bot(match.states[0]),
        "players": [[state.player for state in line.states[first:]] for line in match.variations],
        "game": pack(game, _SMALLEST),
    }


def _images_named(code: str) -> dict[str, str]:
    """The picture files that the game names, since a page cannot read them."""
    images: dict[str, str] = {}
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Constant) and _IMAGE_FILE.search(name := str(node.value)):
            with suppress(ValueError):
                images[name] = images.get(name) or embedded(name)
    return images


def pyodide_folder(url: str) -> str:
    """The address as the page needs it, with a slash at its end."""
    if not isinstance(url, str) or not url.strip():
        raise ValueError(f"pyodide_url is the address of a folder, not {brief(url)}.")
    return url.strip().removesuffix("pyodide.mjs").rstrip("/") + "/"


def _id_of(game: dict[str, Any]) -> str:
    """It tells the boards of a page apart, so that each offers its own saved games."""
    record = game.get("record", {})
    # A board of a position gets a new seed each time that its site is built.
    lasting = record | {"comments": None} | ({"seed": None} if record.get("position") else {})
    text = json.dumps(game | {"record": lasting})
    return sha256(text.encode()).hexdigest()[:_ID_DIGITS]


def _positions(match: Match, first: int, viewer: int | None) -> dict[str, Any]:
    """Each position on its own, since the real moves do not replay on another deal."""
    tree = match._tree
    nodes = [node for node in tree.nodes if node.step >= first]
    indexes = {node: index for index, node in enumerate(nodes)}
    positions = [None if n.state.is_over else _dealt_again(n.state, viewer) for n in nodes]
    paths = (tree.follow(line).path for line in range(len(tree.ends)))
    lines = [[indexes[node] for node in path[first:]] for path in paths]
    return {"positions": positions, "lines": lines}


def _dealt_again(state: State, viewer: int | None) -> dict[str, Any]:
    """The fields, dealt again for the viewer or the seat to move, and how other seats' differ."""

    def fields_for(seat: int | None) -> dict[str, Any]:
        return without_secrets(state, seat, "a playable page").to_data()

    fields, by_seat = fields_for(viewer), {}
    # With no viewer the replay shows every hand, and the reader may take any of them.
    if viewer is None and features_of(state).secrets:
        for seat in range(state.game.players):
            own = fields_for(seat).items()
            by_seat[seat] = {name: value for name, value in own if value != fields[name]}
    return {"fields": fields, "by_seat": by_seat}


def _check_rules(game: dict[str, Any], board: Presenter) -> None:
    """Play the game as the browser will, so that a fault meets the author and not the reader."""
    match, refusal = board.place.match, f"{game['class']} cannot be made playable"
    try:
        with copied_takeover() as page:
            rules = page.game_in(game)
            compare_rules(match, board.session.uncut or match, rules)
            if not match.states[board.first].is_over:
                page.opening(game, match._tree.following, board.first).states[-1].legal_moves()
    except OtherRules as difference:
        raise ValueError(
            f"{refusal}: the page would have other rules than the match. {difference}. {_ADVICE}"
        ) from None
    except Exception as error:
        raise ValueError(
            f"{refusal}, since it fails away from the code around it: "
            f"{type(error).__name__}: {error}\n{_ADVICE}"
        ) from error
