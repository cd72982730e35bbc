"""The code blocks of the docs, run as a notebook would run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    opening = r"python\n|\{board\}\n(?=(?::[^\n]*\n)*:code:)(?::[^\n]*\n)*\n"
    return re.findall(rf"^```(?:{opening})(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def run_cell(source):
    names = {"__name__": "__main__"}
    exec(compile(source, "<cell>", "exec"), names)
    return names


def included(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    paths = re.findall(r"^```\{literalinclude\} (.*)$", text, re.MULTILINE)
    return [(ROOT / "docs" / path).read_text(encoding="utf-8") for path in paths]


def recipe(name, **rules):
    cells = ["\n".join(blocks("recipes.md")), *included("recipes.md")]
    return run_cell(next(cell for cell in cells if f"class {name}(" in cell))[name](**rules)


def low_tide(**rules):
    source = (ROOT / "examples" / "low_tide.py").read_text(encoding="utf-8")
    return run_cell(source)["LowTide"](**rules)
