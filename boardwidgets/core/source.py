"""A game's code as source, for a page. That runs another Python, and anyone may read it.

Only the definitions that the game uses are taken. The code around them may need a kernel, and often
holds the seed.
"""

import ast
import dis
import linecache
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import CO_OPTIMIZED, isclass, isfunction, isroutine, unwrap
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .data import classes_held, encode, fields_of
from .expansions import Part
from .loading import CACHED_FUNCTION, is_everywhere, is_installed

_HEADER = f"from __future__ import annotations\nfrom {encode.__module__} import decode as _decode"
_LOADS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")

_Globals = dict[str, Any]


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
        if file and package not in (self._package, "__main__") and is_installed(home, file):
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
        if isinstance(value, CACHED_FUNCTION):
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
    if not is_everywhere(module):
        raise _Missing(
            f"it needs the module {module}, and the browser has only the standard library "
            "and boardwidgets"
        )


def _import_of(name: str, value: Any, home: str) -> str | None:
    """The import that gives this value, if the browser has it."""
    if not is_everywhere(home):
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
