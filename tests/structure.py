"""Circles of imports, and uses of other files' private names: `python -m tests.structure`."""

import ast
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parents[1] / "boardwidgets"
MAX_CIRCLE = 3
# Public names of named tuples, and what IPython and ipywidgets ask subclasses to override.
_NOT_PRIVATE = {"_asdict", "_field_defaults", "_fields", "_make", "_replace", "_repr_mimebundle_"}


def circles():
    """Each group of modules that all import one another, type-only and late imports counted."""
    graph = grimp.build_graph(PACKAGE.name, cache_dir=None)
    reach = {module: graph.find_upstream_modules(module) for module in graph.modules}
    groups = {
        frozenset({module, *(other for other in reached if module in reach[other])})
        for module, reached in reach.items()
    }
    return sorted(sorted(group) for group in groups if len(group) > 1)


def foreign_private_names(source):
    """The line and name of each `_private` name that the source uses, and does not define."""
    nodes = list(ast.walk(ast.parse(source)))
    definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    own = {node.name for node in nodes if isinstance(node, definition)}
    used = []
    for node in nodes:
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store())
            ):
                own.add(name)
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.keyword(arg=str(name)):
                used.append((node.lineno, name))
    return [
        (line, name)
        for line, name in used
        if name.startswith("_") and not name.endswith("__") and name not in own | _NOT_PRIVATE
    ]


def trespasses():
    return [
        f"{path.relative_to(PACKAGE)}:{line}: {name}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for line, name in foreign_private_names(path.read_text(encoding="utf-8"))
    ]


if __name__ == "__main__":
    for circle in circles():
        print(f"A circle of {len(circle)}: {', '.join(circle)}")
    print(*trespasses(), sep="\n")
