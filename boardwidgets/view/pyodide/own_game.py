"""The source of a game, for a Python that has neither the user's files nor their notebook.

Only the definitions that the game uses are taken. The code around them may need a kernel, and
often holds the seed.
"""

import ast
import dis
import linecache
import sys
from collections.abc import Iterator
from inspect import CO_OPTIMIZED, isclass, isfunction, unwrap
from types import CodeType, ModuleType
from typing import Any

from boardwidgets.core.data import classes_held, encode

_Globals = dict[str, Any]

_HEADER = "from __future__ import annotations\nfrom boardwidgets.core.data import decode as _decode"
_LOADS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def game_source(game: type) -> str:
    """A module's text that defines or imports the game under its own name."""
    gathered = _Gathered(game.__module__.partition(".")[0])
    try:
        gathered.add(game.__name__, game, {})
    except _Missing as missing:
        raise ValueError(
            f"{game.__name__} cannot be made playable: {missing}. A replay works without it."
        ) from None
    return "\n".join([_HEADER, *gathered.statements])


class _Missing(Exception):
    """Something that the game needs cannot be sent."""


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
        if (library := _library_of(value)) not in (None, self._package):
            _check_import(str(library))
        if isinstance(value, ModuleType):
            _check_import(value.__name__)
            self.statements.append(f"import {value.__name__} as {name}")
        elif statement := _import_of(name, value):
            self.statements.append(statement)
        elif (isclass(value) or isfunction(unwrap(value))) and value.__name__ != "<lambda>":
            self._add_definition(name, value, _home_of(value, known))
        else:
            self._add_constant(name, value, known)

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
            data = encode(value)
        except TypeError:
            self._add_statement(_statement(name, known, None), known)
            return
        for cls in classes_held(value):
            if cls.__module__ != "builtins":
                self.add(cls.__name__, cls, known)
        self.statements.append(f"{name} = _decode({data!r}, globals())")

    def _add_statement(self, statement: ast.stmt, known: _Globals) -> None:
        text = ast.unparse(statement)
        used = [use for use in _globals(compile(text, "<game>", "exec")) if use[0] in known]
        for name, at_once in used:
            if at_once:
                self.add(name, known[name], known)
        self.statements.append(text)
        for name, _ in used:
            self.add(name, known[name], known)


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


def _is_there(module: str) -> bool:
    package = module.partition(".")[0]
    return package == "boardwidgets" or package in sys.stdlib_module_names


def _check_import(module: str) -> None:
    if not _is_there(module):
        raise _Missing(
            f"it needs the module {module}, and the browser has only the standard library "
            "and boardwidgets"
        )


def _module_name(value: Any) -> str:
    return getattr(value, "__module__", None) or type(value).__module__


def _library_of(value: Any) -> str | None:
    """The installed package that the value comes from, if any."""
    home = _module_name(value)
    path = getattr(sys.modules.get(home), "__file__", None) or ""
    return home.partition(".")[0] if "site-packages" in path or "dist-packages" in path else None


def _import_of(name: str, value: Any) -> str | None:
    """The import that gives this value, if the browser has it."""
    home = _module_name(value)
    if not _is_there(home):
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
    raise _Missing(f"the source of {name} cannot be found. Define it in a file or a notebook")


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []
