"""Settings for the docs site."""

import dataclasses
import inspect
import os
import shutil
import sys
from pathlib import Path
from pkgutil import resolve_name

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.ext.napoleon import GoogleDocstring
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.docutils import SphinxDirective

import boardwidgets
from boardwidgets.core.expansions import Part
from boardwidgets.tabletop import Pile

project = "boardwidgets"
release = boardwidgets.__version__

extensions = ["myst_nb", "sphinx.ext.autodoc", "boardwidgets.sphinx"]
exclude_patterns = ["_build"]

myst_heading_anchors = 3
# Docstrings mark code with single backticks, as Markdown does.
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
toc_object_entries_show_parents = "hide"

# The lessons run in full, so that the site shows what their text claims.
nb_execution_timeout = 600
nb_execution_raise_on_error = True
nb_output_stderr = "remove"
os.environ["TQDM_DISABLE"] = "1"  # no progress bars
os.environ["BOARDWIDGETS_EXPORT"] = "1"  # boards that take moves
EXAMPLES = Path(__file__).parents[1] / "examples"
sys.path.insert(0, str(EXAMPLES))  # A page's board imports its game from there.

html_theme = "furo"
html_title = project
html_show_copyright = False


# The hooks of ipywidgets, and the steps of Wolves' engine.
_INTERNAL = {"get_state", "set_state", "notify_change", "after_move", "after_step", "plays_itself"}
_INTERNAL |= {"street", "free_colours", "known_cards", "points_from", "recipient", "vacancies"}
_INTERNAL |= {"tallest_without_pig", "verdicts"}
# What these inherit is shown with them, since their base classes are private.
_HEIRS = Pile, Part


class Names(SphinxDirective):
    """The reference's entries for these names of a module, in this order."""

    required_arguments = 1
    has_content = True

    def run(self):
        names = [f"{self.arguments[0]}.{name}" for name in " ".join(self.content).split()]
        return self.parse_text_to_nodes("\n".join(["```{eval-rst}", *map(entry, names), "```"]))


def entry(name):
    value = resolve_name(name)
    if not inspect.isclass(value):
        return f".. autofunction:: {name}" if inspect.isfunction(value) else f".. data:: {name}"
    rules = rules_of(value) if value in (boardwidgets.Castles, boardwidgets.Wolves) else {}
    lines = [f".. autoclass:: {name}", ":members:"]
    lines += [":inherited-members:"] * issubclass(value, _HEIRS)
    lines += [f":exclude-members: {', '.join([*_INTERNAL, *rules])}", ""]
    if rules:
        lines += [".. list-table::", "   :header-rows: 1", "", "   * - Rule", "     - Default"]
        lines += [f"   * - `{rule}`\n        - {default}" for rule, default in rules.items()]
    return "\n   ".join(lines) + "\n"


def rules_of(game):
    """Each rule's default, and its comment if it has one."""
    comments = ModuleAnalyzer.for_module(game.__module__).find_attr_docs()
    rules = {}
    for rule in dataclasses.fields(game):
        default = "ROOMS" if rule.name == "rooms" else repr(rule.default)
        comment = comments.get((game.__name__, rule.name), [])
        rules[rule.name] = " ".join([f"`{default}`", *comment])
    return rules


def tidy_docstring(app, what, name, value, options, lines):
    """Napoleon gets only the docstrings that need it, since it takes any colon for a type's."""
    if "Args:" in lines:
        lines[:] = GoogleDocstring(lines).lines()
    elif lines and lines[0].startswith("Alias for field"):
        lines.clear()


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
    # The lessons run there, beside their games, and must not find what an earlier run wrote.
    shutil.rmtree(lessons, ignore_errors=True)
    shutil.copytree(EXAMPLES, lessons, ignore=shutil.ignore_patterns("solutions", "games", ".*"))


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
    app.add_directive("names", Names)
    app.connect("doctree-read", note_on_lessons)
    app.connect("config-inited", copy_lessons)
    app.connect("config-inited", build_wheel)
    app.connect("autodoc-process-docstring", tidy_docstring)
    app.connect("autodoc-process-signature", class_signature)
