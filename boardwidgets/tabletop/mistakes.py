"""Finding a beginner's mistake in the rules, and showing it at their own line."""

from __future__ import annotations

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType, ModuleType, TracebackType
from typing import Any

from ..core import RuleError, unknown
from ..core.errors import show_briefly
from .pieces import Piece
from .zones import Zone

ENDLESS = "The turn never ends. Does something in its loop make the loop stop?"
_MAX_LINES = 2_000_000
_NOT_THE_USERS = frozenset({"boardwidgets", *sys.stdlib_module_names})

_INSTEAD = {
    **dict.fromkeys(("append", "add", "extend", "insert"), "Use other.move(piece, zone)."),
    **dict.fromkeys(("remove", "discard", "play"), "Use zone.move(piece, to)."),
    **dict.fromkeys(("pop", "draw", "take"), "Use zone.deal(to)."),
    "clear": "Use zone.move_all(to).",
}


class Fault(BaseException):
    """A `RuleError` on its way out of the rules, where `except Exception` must not catch it."""


def at_the_rules_line(error: Exception) -> Exception:
    """The error, with a traceback that ends in the game's own code, and a note of that line."""
    if isinstance(error, AttributeError) and error.name and isinstance(error.obj, Piece | Zone):
        # A `__getattr__` could say this too, but would make every look at a piece slow.
        error.args, error.name = (_absence(error.obj, error.name),), None
    last: TracebackType | None = None
    entry = error.__traceback__
    while entry:
        if _is_the_users(entry.tb_frame.f_globals):
            last = entry
        entry = entry.tb_next
    if last and not hasattr(error, "__notes__"):
        last.tb_next, code = None, last.tb_frame.f_code
        source = linecache.getline(code.co_filename, last.tb_lineno).strip()
        error.add_note(f"In {code.co_name}, line {last.tb_lineno}: {source}".rstrip(": "))
        show_briefly(error)
    return error


def _absence(holder: Piece | Zone, name: str) -> str:
    if isinstance(holder, Piece):
        known = unknown("value", name, holder._asdict())
        return f"The piece {holder.name!r} has no {name}. {known}"
    methods = ", ".join(each for each in dir(type(holder)) if not each.startswith("_"))
    return f"A {type(holder).__name__} has no {name}. {_INSTEAD.get(name, f'It has {methods}.')}"


def _is_the_users(names: dict[str, Any]) -> bool:
    return str(names.get("__name__")).partition(".")[0] not in _NOT_THE_USERS


@contextmanager
def counting_lines() -> Iterator[None]:
    """Stop a loop that never touches the table. A debugger is left to do that itself."""
    lines = 0

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > _MAX_LINES:
            raise Fault(ENDLESS)
        return count

    is_free = sys.gettrace() is None
    if is_free:
        sys.settrace(lambda frame, *_: count if _is_the_users(frame.f_globals) else None)
    try:
        yield
    finally:
        if is_free:
            sys.settrace(None)


# What comes after a turn's last question runs only once, so running again cannot notice all.


def check_source(cls: type) -> None:
    """Refuse `random`, `global`, and an `except:` that would keep a loop from stopping."""
    methods = [each for base in cls.__mro__ for each in vars(base).values()]
    functions = [f for f in methods if isinstance(f, FunctionType) and _is_the_users(f.__globals__)]
    for function in functions:
        for node in _nodes(function):
            if fault := _fault_in(node, function, function in methods):
                raise _raised_at(RuleError(fault[0]), function, fault[1])
            helper = _named_by(node, function)
            is_beside = getattr(helper, "__globals__", None) is function.__globals__
            if isinstance(helper, FunctionType) and is_beside and helper not in functions:
                functions.append(helper)


def _fault_in(node: Any, function: FunctionType, is_method: bool) -> tuple[str, int] | None:
    generator = type(getattr(_named_by(node, function), "__self__", None)).__name__
    if generator in ("Random", "SystemRandom", "RandomState", "Generator"):
        advice = "A seed must give the same game again, so use table.roll(), or deal from a Deck."
        return f"The rules cannot use random, as in {ast.unparse(node)}. {advice}", node.lineno
    if isinstance(node, ast.Global) and is_method:
        advice = f"A turn runs again for each move, so keep it on the table: table.{node.names[0]}."
        return f"The rules cannot change a global variable. {advice}", node.lineno
    for inner in ast.walk(node) if isinstance(node, ast.While) else ():
        if isinstance(inner, ast.ExceptHandler) and inner.type is None:
            advice = "Write `except Exception:`."
            return f"In a loop, `except:` keeps choose from asking. {advice}", inner.lineno
    return None


def _nodes(function: FunctionType) -> Iterator[ast.AST]:
    """Each part of the function's source, if that can be found."""
    try:
        lines, first = inspect.getsourcelines(function.__code__)
        # A method is indented, so it needs a block to stand in.
        head = "if True:\n" if lines[0][0].isspace() else "\n"
        return ast.walk(ast.increment_lineno(ast.parse(head + "".join(lines)), first - 2))
    except (OSError, SyntaxError):
        return iter(())


def _named_by(node: ast.AST, function: FunctionType) -> object:
    """The value of a global name, or of something like `random.choice`."""
    if isinstance(node, ast.Name):
        code = function.__code__
        is_local = node.id in code.co_varnames + code.co_cellvars + code.co_freevars
        return None if is_local else function.__globals__.get(node.id)
    if isinstance(node, ast.Attribute):
        holder = _named_by(node.value, function)
        if isinstance(holder, ModuleType) or "random" in type(holder).__module__:
            return getattr(holder, node.attr, None)
    return None


def _raised_at(error: Exception, function: FunctionType, line: int) -> Exception:
    """The error, as if that line of the function had raised it."""
    code = compile("\n" * (line - 1) + "raise error", function.__code__.co_filename, "exec")
    try:
        exec(code.replace(co_name=function.__name__), {"error": error})
    except RuleError:
        at_the_rules_line(error)
    return error
