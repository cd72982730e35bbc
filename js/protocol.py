"""Writes the script's types from Python's. With --check, it only fails if they are out of date."""

import ast
import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

#: The file in src/ that is written from each module.
FILES = {
    "boardwidgets.board.protocol": "protocol.ts",
    "boardwidgets.classroom.hall.pages": "hall/news.ts",
}
IMPORTS = {"hall/news.ts": ['import type { HelpSection, Picture } from "../protocol";']}

_WORDS = {
    "int": "number",
    "float": "number",
    "str": "string",
    "bool": "boolean",
    "None": "null",
    "Any": "unknown",
}


def typescript(node: ast.expr) -> str:
    """An annotation, as TypeScript writes it."""
    match node:
        case ast.BinOp(left, ast.BitOr(), right):
            return f"{typescript(left)} | {typescript(right)}"
        case ast.Subscript(ast.Name(kind), inner):
            return _generic(kind, inner.elts if isinstance(inner, ast.Tuple) else [inner])
        case ast.Constant(str(text)):
            return json.dumps(text)
    word = ast.unparse(node)
    return _WORDS.get(word, word)


def _generic(kind: str, arguments: list[ast.expr]) -> str:
    match kind, [typescript(argument) for argument in arguments]:
        case "Literal", values:
            return " | ".join(values)
        case "NotRequired", [value]:
            return value
        case "dict", [_, value]:
            return f"Record<string, {value}>"
        case ("list", [item]) | ("tuple", [item, "..."]):
            return f"({item})[]" if "|" in item else f"{item}[]"
        case "tuple", items:
            return f"[{', '.join(items)}]"
    raise ValueError(f"{kind} has no form in TypeScript.")


def interface(cls: type) -> str:
    """A typed dict, or a named tuple that travels as one."""
    (node,) = ast.parse(inspect.getsource(cls)).body
    assert isinstance(node, ast.ClassDef)
    bases = {ast.unparse(base) for base in node.bases} - {"TypedDict", "NamedTuple"}
    lines = [f"export interface {node.name} {'extends ' * bool(bases)}{', '.join(bases)}".strip()]
    lines[0] += " {"
    for field in node.body:
        if isinstance(field, ast.AnnAssign):
            name, kind = ast.unparse(field.target), field.annotation
            is_optional = name in getattr(cls, "__optional_keys__", ())
            lines.append(f"  {name}{'?' * is_optional}: {typescript(kind)};")
    return "\n".join([*lines, "}"])


def declarations(module: ModuleType) -> list[str]:
    """Of the module's public classes, type aliases, and constants that are numbers or tuples."""
    found = []
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case ast.ImportFrom(names=names):
                values = [getattr(module, each.name) for each in names]
                found += [interface(value) for value in values if _is_named_tuple(value)]
            case ast.ClassDef(name) if _is_message(cls := getattr(module, name)):
                found.append(interface(cls))
            case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), ast.expr() as value):
                found.append(f"export type {name} = {typescript(value)};")
            case ast.Assign([ast.Name(name)]) if re.fullmatch("[A-Z][A-Z_]*", name):
                if isinstance(constant := getattr(module, name), int | tuple):
                    found.append(f"export const {name} = {json.dumps(constant)} as const;")
    return found


def _is_named_tuple(value: Any) -> bool:
    return isinstance(value, type) and hasattr(value, "_fields")


def _is_message(cls: type) -> bool:
    return _is_named_tuple(cls) or issubclass(cls, dict)


def main() -> None:
    for name, file in FILES.items():
        source = name.replace(".", "/")
        head = f"// Written from {source}.py, which explains each field. Run: make bundle"
        parts = [head, *IMPORTS.get(file, []), *declarations(import_module(name))]
        text = "\n\n".join(parts) + "\n"
        path = Path(__file__).with_name("src") / file
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{file} is out of date. Run: make bundle")


if __name__ == "__main__":
    main()
