"""The user's own modules: which they are, and running an author's files for a site or a command."""

import linecache
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isclass
from pathlib import Path
from types import ModuleType

from .errors import brief, line_in
from .expansions import parts_of
from .files import FilePath
from .game import Game

_NEVER_COPIED = ("boardwidgets", "__main__", "__mp_main__")
_STANDARD_LIBRARY = Path(os.__file__).parent
CACHED_FUNCTION = type(cache(len))

#: Is told of each file that was used, so that a page can be built again when it changes.
NoteFile = Callable[[Path], object]


def own_modules() -> dict[str, ModuleType]:
    """The modules in this Python that are plain source, and belong to no installed library."""
    files = {
        name: str(vars(module).get("__file__"))
        for name, module in sys.modules.copy().items()
        if type(module) is ModuleType and vars(module).get("__name__") == name
    }
    suffixes = tuple(EXTENSION_SUFFIXES)
    compiled = {name.partition(".")[0] for name, file in files.items() if file.endswith(suffixes)}
    left_out = compiled.union(_NEVER_COPIED)
    own = {
        name
        for name, file in files.items()
        if file.endswith(".py")
        and name.partition(".")[0] not in left_out
        and not is_installed(name, file)
    }
    # A package may be a folder with no file of its own.
    packages = {name.rsplit(".", up)[0] for name in own for up in range(name.count(".") + 1)}
    return {name: sys.modules[name] for name in packages & files.keys()}


@cache
def is_installed(name: str, file: str) -> bool:
    path = Path(file)
    depth = name.count(".") + (path.name == "__init__.py")
    return depth >= len(path.parents) or _holds_libraries(path.parents[depth])


@cache
def _holds_libraries(folder: Path) -> bool:
    return (
        folder.is_relative_to(_STANDARD_LIBRARY)
        or not {"site-packages", "dist-packages"}.isdisjoint(folder.parts)
        or any(folder.glob("*.dist-info"))
    )


def is_everywhere(module: str) -> bool:
    """Whether every Python that runs a game has this module, a page's too."""
    return module.partition(".")[0] in {"boardwidgets", *sys.stdlib_module_names}


def _is_library(module: str) -> bool:
    return is_everywhere(module) or (module in sys.modules and module not in own_modules())


def empty_module(name: str, file: str | None) -> ModuleType:
    spec = spec_from_file_location(name, file) if file else None
    sys.modules[name] = module_from_spec(spec) if spec else ModuleType(name)
    return sys.modules[name]


@contextmanager
def importing_from(folder: Path, note: NoteFile | None = None) -> Iterator[None]:
    """Inside the block, `import` finds the folder's files, as they are now.

    Two folders may each have a `game.py`, so neither may stay among Python's modules.
    """
    folder = folder.resolve()
    names = {path.stem for path in folder.glob("*.py")} - {"__main__"}
    taken = [name for name in list(sys.modules) if name.partition(".")[0] in names]
    hidden = {name: sys.modules.pop(name) for name in taken if not is_everywhere(name)}
    # Cached bytecode would litter a site, and misses an edit made within the same second.
    wrote_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_no_bytecode
        for name in own_modules().keys() - known:
            if file := vars(sys.modules.pop(name)).get("__file__"):
                linecache.cache.pop(file, None)
                if note:
                    note(Path(file))
        sys.modules.update(hidden)


@contextmanager
def game_from_file(
    text: str, name: str | None = None, note: NoteFile | None = None
) -> Iterator[type[Game] | Game]:
    """The class that "file.py:Class" names. Play and export it inside the block.

    With the file alone, it is the game called `name`, or else the file's only game. A game that
    the file makes with an expansion is given whole, since it holds the code of its parts.
    """
    file, colon, given = text.rpartition(":")
    # A path may hold a colon too, as it does on Windows.
    file, name = (file, given) if colon and given.isidentifier() else (text, name)
    path = Path(file).expanduser()
    if path.suffix != ".py":
        raise ValueError(f"A game is given as file.py or file.py:Class, not {brief(text)}.")
    module = f"{path.stem}_game" if _is_library(path.stem) else path.stem
    with importing_from(path.parent, note):
        yield _game_in(_run(path, module), name, path)


def load_game(file: FilePath) -> Game:
    """The game in "file.py" or "file.py:Class", with its usual rules. Unlike `import`, each call
    runs the file again, so it follows every edit to it and to the files that it reads.
    """
    with game_from_file(os.fspath(file)) as found:
        game, modules = found if isinstance(found, Game) else found(), own_modules()
    # Other processes and playable pages find the game's code through its modules.
    sys.modules.update({name: each for name, each in modules.items() if not _is_library(name)})
    return game


def _run(path: Path, name: str) -> ModuleType:
    source = path.read_bytes()
    file = str(path.parent.resolve() / path.name)
    module = empty_module(name, file)
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        where = path if error.filename == file else error.filename
        raise ValueError(f"{where}, line {error.lineno}: SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        line = line_in(file, error)
        raise ValueError(f"{path}, line {line}: {type(error).__name__}: {error}") from error
    return module


def _game_in(module: ModuleType, name: str | None, path: Path) -> type[Game] | Game:
    games = {
        key: value
        for key, value in vars(module).items()
        if isclass(value) and issubclass(value, Game) and value is not Game
    }
    made = {k: v for k, v in vars(module).items() if isinstance(v, Game) and parts_of(v)}
    if name in made:
        return made[name]
    own: dict[str, type[Game] | Game]
    if own := {key: game for key, game in made.items() if name in (None, type(game).__name__)}:
        name = None
    elif name in games:
        return games[name]
    else:
        own = {key: game for key, game in games.items() if game.__module__ == module.__name__}
    if not own:
        raise ValueError(
            f"{path} defines no game. A game is a subclass of bw.Game, "
            "or one that is made with an expansion."
        )
    listed = ", ".join(own)
    if name:
        raise ValueError(f"{path} has no game called {brief(name)}. It has {listed}.")
    if len(set(own.values())) > 1:
        raise ValueError(f"{path} has several games: {listed}. Choose one, as in {path}:{max(own)}")
    return next(iter(own.values()))
