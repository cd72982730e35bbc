"""Running an author's own Python files, and leaving no trace of them afterwards."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from inspect import isclass
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from ..core import Game, brief

#: Is told of each file that was used, so that a page can be built again when it changes.
NoteFile = Callable[[Path], object]


@contextmanager
def importing_from(folder: Path, note: NoteFile | None = None) -> Iterator[None]:
    """Inside the block, `import` finds the folder's files, as they are now.

    Two folders may each have a `game.py`, so neither may stay among Python's modules.
    """
    folder = folder.resolve()
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if _has_file(folder, name)}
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
        for name in [name for name in list(sys.modules) if name not in known]:
            if _is_from(folder, name) and (file := vars(sys.modules.pop(name)).get("__file__")):
                linecache.cache.pop(file, None)
                if note:
                    note(Path(file))
        sys.modules.update(hidden)


@contextmanager
def game_from_file(
    text: str, name: str | None = None, note: NoteFile | None = None
) -> Iterator[type[Game]]:
    """The class that "file.py:Class" names. Play and export it inside the block.

    With the file alone, it is the game called `name`, or else the file's only game.
    """
    file, colon, given = text.rpartition(":")
    # A path may hold a colon too, as it does on Windows.
    path, name = (Path(file), given) if colon and given.isidentifier() else (Path(text), name)
    if path.suffix != ".py":
        raise ValueError(f"A game is given as file.py or file.py:Class, not {brief(text)}.")
    with importing_from(path.parent, note):
        yield _game_in(_run(path), name, path)


def _is_reserved(module: str) -> bool:
    package = module.partition(".")[0]
    return package in ("boardwidgets", "__main__") or package in sys.stdlib_module_names


def _has_file(folder: Path, module: str) -> bool:
    return not _is_reserved(module) and (folder / f"{module.partition('.')[0]}.py").is_file()


def _is_from(folder: Path, module: str) -> bool:
    """A library that is installed somewhere beneath the folder does not count."""
    package = module.partition(".")[0]
    found = getattr(sys.modules[module], "__dict__", {})
    places = [Path(place) for place in (found.get("__file__"), *found.get("__path__", ())) if place]
    return not _is_reserved(module) and any(
        place.is_relative_to(folder / package) or (place.parent == folder and place.suffix == ".py")
        for place in places
    )


def _run(path: Path) -> ModuleType:
    source = path.read_bytes()
    file = str(path.parent.resolve() / path.name)
    name = f"{path.stem}_game" if _is_reserved(path.stem) else path.stem
    spec = spec_from_loader(name, SourceFileLoader(name, file))
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        where = path if error.filename == file else error.filename
        raise ValueError(f"{where}, line {error.lineno}: SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        line = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == file][-1]
        raise ValueError(f"{path}, line {line}: {type(error).__name__}: {error}") from error
    return module


def _game_in(module: ModuleType, name: str | None, path: Path) -> type[Game]:
    games = {
        key: value
        for key, value in vars(module).items()
        if isclass(value) and issubclass(value, Game) and value is not Game
    }
    if name in games:
        return games[name]
    own = {key: game for key, game in games.items() if game.__module__ == module.__name__}
    if not own:
        raise ValueError(f"{path} defines no game. A game is a subclass of bw.Game.")
    listed = ", ".join(own)
    if name:
        raise ValueError(f"{path} has no game called {brief(name)}. It has {listed}.")
    if len(set(own.values())) > 1:
        raise ValueError(f"{path} has several games: {listed}. Choose one, as in {path}:{max(own)}")
    return next(iter(own.values()))
