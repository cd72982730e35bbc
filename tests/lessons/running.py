"""Running the course's notebooks in a kernel, and checking what their text claims."""

import re
import tomllib
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"
LESSONS = sorted(path.stem for path in EXAMPLES.glob("*.ipynb"))
NOTEBOOKS = LESSONS + [f"solutions/{lesson}" for lesson in LESSONS]
CLAIMS = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))

_GAMES = re.compile(r"^GAMES = (\d+)", re.MULTILINE)
_FEWEST = 6  # for an analysis


def read(name):
    return nbformat.read(EXAMPLES / f"{name}.ipynb", as_version=4)


def use_few_games(notebook):
    first = _code(notebook)[0]
    first.source, found = _GAMES.subn(_fewer, first.source)
    assert found == 1, "A notebook's first cell of code must set GAMES."


def cells(name, *, full):
    """The notebook's code, and then a cell that fails if it does not bear out the text."""
    notebook = read(name)
    claims = dict(CLAIMS[name].get("always", {}))
    if full:
        claims |= CLAIMS[name].get("in_full", {})
    else:
        use_few_games(notebook)
    check = (
        f"untrue = [words for words, test in {claims!r}.items() if not eval(test, globals())]\n"
        f"assert not untrue, f'The cells of {name} do not show: {{untrue}}'"
    )
    return [*_code(notebook), nbformat.v4.new_code_cell(check)]


@contextmanager
def kernel():
    """Gives a function that runs cells in a folder, with no names left from its earlier calls.

    It returns all that the cells put out.
    """
    client = NotebookClient(nbformat.v4.new_notebook(), timeout=600)
    client.extra_arguments = ["--log-level=ERROR"]

    def run(cells, folder):
        start = nbformat.v4.new_code_cell(f"%reset -f\n__import__('os').chdir({str(folder)!r})")
        client.nb.cells = [start, *cells]
        for index, cell in enumerate(client.nb.cells):
            client.execute_cell(cell, index)
        return [output for cell in cells for output in cell.outputs]

    with client.setup_kernel():
        yield run


def _code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _fewer(found):
    return f"GAMES = {max(_FEWEST, int(found[1]) // 25)}"
