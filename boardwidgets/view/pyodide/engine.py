"""The engine: the part of this package that a page is sent, worked out from the imports."""

import ast
import builtins
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from boardwidgets.core import Game
from boardwidgets.games import built_in_games

from ..presenter.frames import pack
from . import takeover

_PACKAGE = "boardwidgets"
_ROOT = Path(__file__).parents[__name__.count(".")]
#: The copy lies beneath the package, so that it still knows its own classes from a user's.
_COPY = f"{_PACKAGE}._as_in_a_page"
_SMALLEST = 9


def packed_engine(game: Game | None = None) -> str:
    """The `EngineCode` of js/src/standalone/messages.ts. One of our games needs no other."""
    return _packed(type(game).__module__ if type(game) in built_in_games().values() else None)


@cache
def _packed(game_module: str | None) -> str:
    files = {}
    for module in map(_read, sorted(_modules_for(game_module))):
        files[module.path] = module.code
        # A game may keep its data beside its code.
        if module.path.name == "__init__.py":
            tables = sorted(module.path.parent.glob("*.csv"))
            files |= {path: path.read_text(encoding="utf-8") for path in tables}
    by_name = {path.relative_to(_ROOT).as_posix(): text for path, text in files.items()}
    return pack({"main": takeover.__name__, "files": by_name}, _SMALLEST)


@cache
def _modules_for(game_module: str | None) -> set[str]:
    """What `takeover` and the game import, and what their functions import that a page can have."""
    ours = {cls.__module__ for cls in built_in_games().values()}
    sent = _loaded_with(takeover.__name__, *([game_module] if game_module else ours))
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
    #: Without its comments and docstrings, which are a fifth of the engine's size.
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
