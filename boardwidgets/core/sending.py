"""A game's own code: finding it in the user's files and cells, and sending it elsewhere.

Another process gets a pickle with a copy of the user's modules. If it imported them, it would run
an older version after a reload, and a newer one after an edit. No pickle is ever stored.
A page runs another version of Python, and anyone may read it, so it gets source.
"""

import ast
import dis
import io
import linecache
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import EnumType
from functools import cache, cached_property, lru_cache, partial
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import module_from_spec, spec_from_file_location
from inspect import CO_OPTIMIZED, isclass, isfunction, isroutine, unwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple
from uuid import UUID, uuid4
from weakref import WeakKeyDictionary

import cloudpickle

from .data import classes_held, encode, fields_of
from .errors import brief, line_in
from .expansions import Part, parts_of
from .files import FilePath
from .game import Game
from .state import State

# Copies of modules travel with every batch of games, so large tables are better imported.
_MAX_MODULE_BYTES = 20_000_000
_NEVER_COPIED = ("boardwidgets", "__main__", "__mp_main__")
_MADE_BY_IMPORT = ("__builtins__", "__loader__", "__spec__")
_STANDARD_LIBRARY = Path(os.__file__).parent
_CACHED_FUNCTION = type(cache(len))
# The last protocol that writes out each place in the memo, and so can go on from another's memo.
_MEMO_PROTOCOL = 3

_HEADER = f"from __future__ import annotations\nfrom {encode.__module__} import decode as _decode"
_LOADS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")

_Globals = dict[str, Any]
#: Is told of each file that was used, so that a page can be built again when it changes.
NoteFile = Callable[[Path], object]


# Which modules are the user's.


def _own_modules() -> dict[str, ModuleType]:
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
        and not _is_installed(name, file)
    }
    # A package may be a folder with no file of its own.
    packages = {name.rsplit(".", up)[0] for name in own for up in range(name.count(".") + 1)}
    return {name: sys.modules[name] for name in packages & files.keys()}


@cache
def _is_installed(name: str, file: str) -> bool:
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


def _is_everywhere(module: str) -> bool:
    """Whether every Python that runs a game has this module, a page's too."""
    return module.partition(".")[0] in {"boardwidgets", *sys.stdlib_module_names}


def _is_library(module: str) -> bool:
    return _is_everywhere(module) or (module in sys.modules and module not in _own_modules())


# Running an author's files, for a site or a command.


@contextmanager
def importing_from(folder: Path, note: NoteFile | None = None) -> Iterator[None]:
    """Inside the block, `import` finds the folder's files, as they are now.

    Two folders may each have a `game.py`, so neither may stay among Python's modules.
    """
    folder = folder.resolve()
    names = {path.stem for path in folder.glob("*.py")} - {"__main__"}
    taken = [name for name in list(sys.modules) if name.partition(".")[0] in names]
    hidden = {name: sys.modules.pop(name) for name in taken if not _is_everywhere(name)}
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
        for name in _own_modules().keys() - known:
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
        game, modules = found if isinstance(found, Game) else found(), _own_modules()
    # Other processes and playable pages find the game's code through its modules.
    sys.modules.update({name: each for name, each in modules.items() if not _is_library(name)})
    return game


def _run(path: Path, name: str) -> ModuleType:
    source = path.read_bytes()
    file = str(path.parent.resolve() / path.name)
    module = _empty_module(name, file)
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


# To another process. A pickle holds the value, and then the attributes of each module and enum
# member in it.


class Unpacked(NamedTuple):
    value: Any
    #: Why the user's modules were imported from their files and not copied, if they were.
    why_imported: str = ""


@dataclass(frozen=True)
class Packed:
    """A value, pickled with copies of the user's modules and with their names, where possible."""

    with_copies: bytes = field(compare=False, repr=False)
    with_names: bytes = field(compare=False, repr=False)
    why_no_copies: str
    id: UUID = field(default_factory=uuid4)

    def unpack(self) -> Unpacked:
        process, value = _packed_here.get(self, (None, None))
        if process == os.getpid():
            # A thread has the value itself, and must leave the modules alone.
            return Unpacked(value)
        with _UNPACKING:
            return _unpack(self)


#: Each value with the number of its process, since a fork inherits these.
_packed_here = WeakKeyDictionary[Packed, tuple[int, Any]]()
_UNPACKING = threading.Lock()


def pack(value: object, *, whole_modules: bool = True) -> Packed:
    """Keep the result for as long as others may unpack it. Raises `PicklingError`.

    Without `whole_modules`, a function brings only the globals that it names, and so opens faster.
    """
    with_copies, with_names, why = b"", b"", ""
    try:
        with_copies = _dump(value, _own_modules(), whole_modules)
    except pickle.PicklingError as error:
        why = str(error)
    try:
        with_names = _dump(value, {}, whole_modules)
    except pickle.PicklingError:
        if not with_copies:
            raise
    if with_names and len(with_copies) - len(with_names) > _MAX_MODULE_BYTES:
        with_copies, why = b"", f"they hold over {_MAX_MODULE_BYTES:,} bytes"
    packed = Packed(with_copies, with_names, why)
    _packed_here[packed] = os.getpid(), value
    return packed


class _GlobalsOf(NamedTuple):
    """Stands for a module's globals, so that its copy and its functions share them."""

    module: ModuleType

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (self.module,)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(
        self,
        file: io.BytesIO,
        protocol: int | None,
        modules: Mapping[str, ModuleType] = {},
        whole: bool = False,
    ) -> None:
        super().__init__(file, protocol)
        if whole:
            self.globals_ref.update({id(vars(each)): _GlobalsOf(each) for each in modules.values()})
        self._modules, self._whole = modules, whole
        #: The modules and enum members whose attributes must follow, by identity.
        self.to_fill: dict[int, Any] = {}

    def dump(self, value: object) -> None:
        try:
            super().dump(value)
        except Exception as cause:
            raise pickle.PicklingError(f"{type(cause).__name__}: {cause}") from cause

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and self._modules.get(value.__name__) is value:
            self._include(value.__name__)
            return _empty_module, (value.__name__, vars(value).get("__file__"))
        if isinstance(value, CodeType):
            # A function may import a module when it is called, or reach it through its package.
            names = set(value.co_names)
            self._include(*(name for name in self._modules if _is_named(name, names)))
        # One holds a lock and the other is stored by name, so neither would arrive.
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _CACHED_FUNCTION) and self._is_copied(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, EnumType) and self._is_copied(value):
            members: Mapping[str, Any] = value.__members__
            self.to_fill.update({id(each): each for each in members.values()})
        if isinstance(value, type | FunctionType) and self._whole:
            self._include(str(value.__module__))
        return super().reducer_override(value)

    def _is_copied(self, value: Any) -> bool:
        return value.__module__ == "__main__" or value.__module__ in self._modules

    def _include(self, *names: str) -> None:
        for name in self._modules.keys() & names:
            self.to_fill[id(self._modules[name])] = self._modules[name]
            self._include(name.rpartition(".")[0])


def _dump(value: object, modules: Mapping[str, ModuleType], whole: bool) -> bytes:
    new = [modules[name] for name in modules.keys() - cloudpickle.list_registry_pickle_by_value()]
    file = io.BytesIO()
    pickler, filled = _Pickler(file, None, modules, whole), set[int]()
    for module in new:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler.dump(value)
        while waiting := [each for key, each in pickler.to_fill.items() if key not in filled]:
            filled.update(map(id, waiting))
            pickler.dump([(each, _attributes(each)) for each in waiting])
    finally:
        for module in new:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def _is_named(module: str, names: set[str]) -> bool:
    return module in names or module.rpartition(".")[2] in names


def _attributes(holder: object) -> dict[str, Any]:
    if isinstance(holder, ModuleType) and not vars(holder).get("__file__"):
        # A mere folder. Each module in it comes only if it is used.
        return {"__path__": list(vars(holder).get("__path__", ()))}
    return {name: value for name, value in vars(holder).items() if name not in _MADE_BY_IMPORT}


@lru_cache(maxsize=1)
def _unpack(packed: Packed) -> Unpacked:
    """Once in each process, so that the user's caches last from one batch to the next."""
    why = packed.why_no_copies
    if packed.with_copies:
        try:
            return Unpacked(_load(packed.with_copies))
        except Exception as error:
            if not packed.with_names:
                raise
            why = str(error)
    return Unpacked(_load(packed.with_names), why)


def _load(data: bytes) -> Any:
    for name in _own_modules():
        del sys.modules[name]
    invalidate_caches()
    file = io.BytesIO(data)
    unpickler = pickle.Unpickler(file)
    value = unpickler.load()
    while file.tell() < len(data):
        for holder, attributes in unpickler.load():
            vars(holder).update(attributes)
    for name, module in _own_modules().items():
        package, _, last = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).setdefault(last, module)
    return value


def _empty_module(name: str, file: str | None) -> ModuleType:
    spec = spec_from_file_location(name, file) if file else None
    sys.modules[name] = module_from_spec(spec) if spec else ModuleType(name)
    return sys.modules[name]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class PositionPacker:
    """Pickles a position for every move of a league, quickly.

    Most of a position is the same in every game: the rules, the classes and the cards. These are
    sent once, as a primer. Later pickles begin with the primer's memo, and refer to them by number.
    """

    def __init__(self, sample: State) -> None:
        """The sample is sent to the entries, so it must not be from a game that they play."""
        self.game = pack(sample.game)
        file = io.BytesIO()
        self._primed = _Pickler(file, _MEMO_PROTOCOL)
        self._primed.dump([type(sample), *vars(sample).values()])
        self.primer = file.getvalue()

    def pack(self, state: State) -> bytes:
        try:
            return self._dump(state, _QuickPickler)
        except (pickle.PicklingError, AttributeError, TypeError):
            # It holds code, such as a lambda, that is not in the primer.
            return self._dump(state, _Pickler)

    def _dump(self, state: State, kind: type[pickle.Pickler]) -> bytes:
        file = io.BytesIO()
        pickler = kind(file, _MEMO_PROTOCOL)
        pickler.memo = self._primed.memo
        pickler.dump(state)
        return file.getvalue()


class _QuickPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and value.__module__ == "__main__":
            raise pickle.PicklingError("An entry cannot import what a notebook's cell defined.")
        return NotImplemented


class PositionUnpacker:
    def __init__(self, primer: bytes) -> None:
        self._primed = pickle.Unpickler(io.BytesIO(primer))
        self._primed.load()

    def unpack(self, position: bytes) -> Any:
        unpickler = pickle.Unpickler(io.BytesIO(position))
        unpickler.memo = self._primed.memo
        return unpickler.load()


# To a page. Only the definitions that the game uses are taken. The code around them may need a
# kernel, and often holds the seed.


def game_source(game: type, parts: Sequence[Part] = ()) -> str:
    """A module's text that defines or imports the game under its own name, and lists `_parts`."""
    gathered = _Gathered(game.__module__.partition(".")[0])
    try:
        gathered.add(game.__name__, game, {})
        if written := [gathered.part(part) for part in parts]:
            gathered.statements.append(f"_parts = [{', '.join(written)}]")
    except _Missing as missing:
        raise ValueError(
            f"{game.__name__} cannot be made playable: {missing}. A replay works without it."
        ) from None
    return "\n".join([_HEADER, *gathered.statements])


class _Missing(Exception):
    """Something that the game needs cannot be sent."""


def _no_source(name: str) -> _Missing:
    return _Missing(f"the source of {name} cannot be found. Define it in a file or a notebook")


class _Gathered:
    """Statements for one namespace, each after those that it needs in order to run."""

    def __init__(self, package: str) -> None:
        self._package = package
        self.statements: list[str] = []
        self._values: dict[str, Any] = {}

    def add(self, name: str, value: Any, known: _Globals) -> None:
        """Give a value the name that it has among these globals."""
        if name in self._values:
            if self._values[name] is not value:
                raise _Missing(f"it uses two different things called {name}")
            return
        self._values[name] = value
        home = getattr(value, "__module__", None) or type(value).__module__
        file, package = getattr(sys.modules.get(home), "__file__", None), home.partition(".")[0]
        if file and package not in (self._package, "__main__") and _is_installed(home, file):
            _check_import(package)
        if isinstance(value, ModuleType):
            _check_import(value.__name__)
            self.statements.append(f"import {value.__name__} as {name}")
        elif statement := _import_of(name, value, home):
            self.statements.append(statement)
        elif (isclass(value) or isfunction(unwrap(value))) and value.__name__ != "<lambda>":
            self._add_definition(name, value, _home_of(value, known))
        else:
            self._add_constant(name, value, known)

    def part(self, part: Part) -> str:
        """An expression that makes a part of an expansion again."""
        try:
            return self._call_of(type(part), (), fields_of(part) or {}, {})
        except (_Missing, TypeError, RecursionError) as error:
            raise _Missing(f"in {part!r}, {str(error).rstrip('.')}") from None

    def _call_of(self, maker: type, given: Any, named: Mapping[str, Any], known: _Globals) -> str:
        self.add(maker.__name__, maker, known)
        arguments = [self._expression(value, known) for value in given]
        arguments += [f"{key}={self._expression(value, known)}" for key, value in named.items()]
        return f"{maker.__name__}({', '.join(arguments)})"

    def _expression(self, value: Any, known: _Globals) -> str:
        """For a value that no name stands for, such as a lambda or what it closes over."""
        if isinstance(value, partial):
            return self._call_of(partial, (value.func, *value.args), value.keywords, known)
        if isinstance(value, _CACHED_FUNCTION):
            value = value.__wrapped__
        if isfunction(value) and not _import_of("_", value, value.__module__):
            return self._function(value)
        if isinstance(value, ModuleType) or isclass(value) or isroutine(value):
            self.add(name := f"_value_{len(self._values)}", value, known)
            return name
        return self._written_out(value, known)

    def _function(self, function: FunctionType) -> str:
        """It is written inside another, which gives it the values that it closes over."""
        node, known = _definition_of(function.__code__), function.__globals__

        def parsed(value: Any) -> ast.expr:
            return _parsed(self._expression(value, known))

        node.args.defaults = list(map(parsed, function.__defaults__ or ()))
        named = {key: parsed(value) for key, value in (function.__kwdefaults__ or {}).items()}
        node.args.kw_defaults = [named.get(each.arg) for each in node.args.kwonlyargs]
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        held = {
            key: cell.cell_contents for key, cell in cells if cell.cell_contents is not function
        }
        values = ", ".join(self._expression(value, known) for value in held.values())
        maker = f"_function_{len(self._values)}"
        self._values[maker] = function
        body = f"return {ast.unparse(node)}"
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            body = f"{ast.unparse(node)}\nreturn {node.name}"
        outer: Any = ast.parse(f"def {maker}({', '.join(held)}): pass").body[0]
        outer.body = ast.parse(body).body
        self._add_statement(outer, known)
        return f"{maker}({values})"

    def _add_definition(self, name: str, value: Any, home: _Globals) -> None:
        if "." in value.__qualname__:
            raise _Missing(f"{value.__name__} is not defined at the top level of a file or cell")
        if name == value.__name__:
            self._add_statement(_statement(name, home, value), home)
        else:
            self.add(value.__name__, value, home)
            self.statements.append(f"{name} = {value.__name__}")

    def _add_constant(self, name: str, value: Any, known: _Globals) -> None:
        # Its present value is surer than the statements that built it.
        try:
            self.statements.append(f"{name} = {self._written_out(value, known)}")
        except TypeError:
            self._add_statement(_statement(name, known, None), known)

    def _written_out(self, value: Any, known: _Globals) -> str:
        data = encode(value)
        for cls in classes_held(value):
            if cls.__module__ != "builtins":
                self.add(cls.__name__, cls, known)
        return f"_decode({data!r}, globals())"

    def _replace_file_reading(self, statement: ast.stmt, known: _Globals) -> None:
        """A page has no files, so it gets what a call such as `read_pieces(...)` has given."""
        if isinstance(statement, ast.ClassDef):
            present = vars(self._values[statement.name])
            for line in statement.body:
                if isinstance(line, ast.Assign | ast.AnnAssign) and _file_readings(line, known):
                    for name in present.keys() & _defined_by(line):
                        line.value = _parsed(self._written_out(present[name], known))
        for call in _file_readings(statement, known):
            try:
                result = eval(ast.unparse(call), known)
            except (NameError, OSError) as error:
                raise _Missing(
                    f"it reads a file as it plays ({error}). Read it into a rule"
                ) from None
            vars(call).update(vars(_parsed(self._written_out(result, known))))

    def _add_statement(self, statement: ast.stmt, known: _Globals) -> None:
        self._replace_file_reading(statement, known)
        text = ast.unparse(statement)
        used = [use for use in _globals(compile(text, "<game>", "exec")) if use[0] in known]
        for name, at_once in used:
            if at_once:
                self.add(name, known[name], known)
        self.statements.append(text)
        for name, _ in used:
            self.add(name, known[name], known)


def _parsed(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def _file_readings(node: ast.AST, known: _Globals) -> list[ast.Call]:
    """The calls of a function such as `read_pieces`."""
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return [call for call in calls if hasattr(_named(call.func, known), "reads_a_file")]


def _named(node: ast.expr, known: _Globals) -> Any:
    """What a global name stands for, perhaps through modules, as in `tabletop.read_pieces`."""
    if isinstance(node, ast.Attribute):
        module = _named(node.value, known)
        return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
    return known.get(node.id) if isinstance(node, ast.Name) else None


def _globals(code: CodeType, at_once: bool = True) -> Iterator[tuple[str, bool]]:
    """The global names that code reads, each with whether its definition already does."""
    own = set()
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        if instruction.opname == "STORE_NAME":
            own.add(name)
        elif instruction.opname == "IMPORT_NAME":
            _check_import(name)
        elif instruction.opname in _LOADS and name not in own and not name.startswith("__"):
            yield name, at_once
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            is_function = inner.co_flags & CO_OPTIMIZED and inner.co_name not in _COMPREHENSIONS
            yield from _globals(inner, at_once and not is_function)


def _check_import(module: str) -> None:
    if not _is_everywhere(module):
        raise _Missing(
            f"it needs the module {module}, and the browser has only the standard library "
            "and boardwidgets"
        )


def _import_of(name: str, value: Any, home: str) -> str | None:
    """The import that gives this value, if the browser has it."""
    if not _is_everywhere(home):
        return None
    for own_name in (getattr(value, "__name__", name), name):
        if getattr(sys.modules.get(home), own_name, _Missing) is value:
            return f"from {home} import {own_name} as {name}"
    return None


def _home_of(value: Any, near: _Globals) -> _Globals:
    """The globals among which a class or function was defined."""
    # A file that was run by its path leaves no module, but its functions keep their globals.
    for known in (*(function.__globals__ for function in _functions(value)), near):
        if known.get("__name__") == value.__module__:
            return known
    return getattr(sys.modules.get(value.__module__), "__dict__", {})


def _functions(value: Any) -> list[Any]:
    members = vars(value).values() if isclass(value) else [unwrap(value)]
    return [member for member in members if isfunction(member)]


def _statement(name: str, known: _Globals, value: Any) -> ast.stmt:
    """The latest statement at the top level that defines the name."""
    paths = [function.__code__.co_filename for function in _functions(value)] if value else []
    paths.append(known.get("__file__") or "")
    texts = ["".join(linecache.getlines(path)) for path in dict.fromkeys(paths)]
    # IPython keeps the cells that were run in `_ih`.
    for text in [*texts, *reversed(known.get("_ih", []))]:
        try:
            statements = ast.parse(text).body
        except SyntaxError:
            continue
        for statement in reversed(statements):
            if name in _defined_by(statement):
                return statement
    raise _no_source(name)


def _definition_of(code: CodeType) -> ast.Lambda | ast.FunctionDef:
    """By its place, since a line may hold several lambdas, and a name may be used again."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and (column, end_column) != (0, 0)
    ]
    found: ast.Lambda | ast.FunctionDef | None = None
    with suppress(SyntaxError):
        # The walk comes to an inner function after the one that holds it.
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                if code.co_firstlineno in (node.lineno, *(at.lineno for at in node.decorator_list)):
                    found = node
            elif isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
                body: Any = node.body
                start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
                is_inside = any(start <= first and last <= end for first, last in spans)
                if is_inside and node.lineno == code.co_firstlineno:
                    found = node
    if not found:
        raise _no_source(code.co_name)
    return found


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []
