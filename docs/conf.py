"""Settings for the docs site."""

import inspect
import os
import shutil
import sys
from pathlib import Path

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder

import boardwidgets

project = "boardwidgets"
release = boardwidgets.__version__

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "boardwidgets.sphinx"]
exclude_patterns = ["_build"]

myst_heading_anchors = 3
# Docstrings mark code with single backticks, as Markdown does.
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_default_options = {"exclude-members": "set_state"}
autodoc_typehints = "none"

# The lessons run in full, so that the site shows what their text claims.
nb_execution_timeout = 600
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_output_stderr = "remove"
os.environ["TQDM_DISABLE"] = "1"  # no progress bars
os.environ["BOARDWIDGETS_EXPORT"] = "1"  # boards that take moves
# They run in an empty folder, and one imports the game that lies beside it.
_paths = [str(Path(__file__).parents[1] / "examples"), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _paths))
sys.path.insert(0, _paths[0])  # A page's board imports its game from there too.

html_theme = "furo"
html_title = project
html_show_copyright = False


def class_signature(app, what, name, cls, *_):
    """Take it from `__init__`, which `__new__` would hide, and leave out the private fields."""
    if what != "class" or not inspect.isfunction(cls.__init__):
        return None
    if issubclass(cls, boardwidgets.Game):
        return f"(players={cls.players}, **rules)", None
    _, *parameters = inspect.signature(cls.__init__).parameters.values()
    public = [p.replace(annotation=p.empty) for p in parameters if not p.name.startswith("_")]
    # The table of rooms is too long to show as a default.
    short = [p.replace(default=...) if len(repr(p.default)) > 80 else p for p in public]
    return str(inspect.Signature(short)).replace("=Ellipsis", "=..."), None


def copy_lessons(app, _):
    """Sphinx reads only its own folder. The copies keep their dates, so that few run again."""
    lessons = Path(app.srcdir, "lessons")
    lessons.mkdir(exist_ok=True)
    notebooks = lessons.parents[1].glob("examples/*.ipynb")
    copies = {Path(shutil.copy2(notebook, lessons)) for notebook in notebooks}
    for stale in set(lessons.glob("*.ipynb")) - copies:
        stale.unlink()


def build_wheel(app, _):
    """The first page offers it, since the package is not on PyPI."""
    docs = Path(app.srcdir)
    list(WheelBuilder(str(docs.parent)).build(directory=str(docs / "_build")))


def note_on_lessons(app, doctree):
    if app.env.docname.startswith("lessons/"):
        text = "To make moves, press Play from here. To run the cells, get this notebook with "
        command = nodes.literal(text="boardwidgets examples DIR")
        note = nodes.note("", nodes.paragraph("", text, command, nodes.Text(".")))
        doctree.next_node(nodes.section).insert(1, note)


def setup(app):
    app.connect("doctree-read", note_on_lessons)
    app.connect("config-inited", copy_lessons)
    app.connect("config-inited", build_wheel)
    app.connect("autodoc-process-signature", class_signature)
