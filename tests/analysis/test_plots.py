import io
import subprocess
import sys
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import pyplot
from matplotlib.figure import Figure
from nbclient import NotebookClient

import boardwidgets as bw
from boardwidgets.scene.themes import colour, seat_colour
from tests.analysis.tiny import QUIET, Dice, Faces, Shop, Team, study_of

ANALYSES = {
    "seats": lambda: study_of(Dice(3), games=9).seat_advantage(),
    "sources": lambda: study_of(Dice(1), games=9).point_sources(),
    "tension": lambda: study_of(Dice(), games=9).tension(),
    "prices": lambda: study_of(Shop(), games=9).parts("item 1"),
    "worth": lambda: study_of(Faces(), games=9).parts(),
    "pairs": lambda: study_of(Shop(), games=9).part_pairs(),
    "compare": lambda: bw.compare([Team(), Team(goal=3)], "greedy", games=9, **QUIET),
    "sweep": lambda: bw.sweep(Dice(), "players", [1, 2], "greedy", games=9, **QUIET),
    "restricted": lambda: bw.restricted_play(Team(best=1), "take 1", "greedy", games=9, **QUIET),
    "skill": lambda: bw.skill_or_luck(
        Dice(sides=1), ["random", "greedy"], 9, luck_bot="greedy", **QUIET
    ),
    "chances": lambda: bw.win_chances(bw.play(Dice(), seed=1), "greedy", **QUIET),
    "moves": lambda: bw.rank_moves(Dice().start(1), "greedy", **QUIET),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ANALYSES)
def test_each_panel_draws_on_the_axes_given_and_leaves_the_settings_alone(name):
    before = matplotlib.rcParams.copy()
    analysis = ANALYSES[name]()
    for panel in analysis.panels:
        ax = Figure().add_subplot()
        assert analysis.plot(ax, panel=panel) is ax
        assert ax.has_data() and ax.get_title() and ax.get_xlabel()
    assert matplotlib.rcParams == before and not pyplot.get_fignums()
    assert analysis.finding.endswith(".") and "?" not in analysis.finding


def test_the_race_has_a_line_for_each_seat_in_its_colour():
    ax = bw.play(Dice(sides=1, rounds=2), seed=1).plot_scores()
    assert [list(line.get_ydata()) for line in ax.lines] == [[0, 1, 1, 2, 2], [0, 0, 1, 1, 2]]
    assert [line.get_color() for line in ax.lines] == [colour(seat_colour(s)) for s in (0, 1)]


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text():
    names = ["_Ann", r"$\oops{$"]
    ax = bw.play(Dice(), names=names).plot_scores()
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names
    ranking = bw.tournament(Dice(), dict.fromkeys(names, "random"), 6, **QUIET)
    assert ranking._repr_png_().startswith(b"\x89PNG")


def write_font(path, letter):
    """A font that has only this letter, under the name of a common one."""
    pen, font = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "letter"], pen.glyph())
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Noto Sans TC", "styleName": "Regular"})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    font.save(path)


def test_a_common_font_gives_the_letters_that_are_missing_and_no_font_is_added(tmp_path):
    # A rare Chinese letter, so that the fonts of this computer are unlikely to have it.
    letter = "\U0002a6a5"
    write_font(tmp_path / "lone.ttf", letter)
    program = f"""
import io, matplotlib.font_manager as fonts, boardwidgets as bw
from tests.analysis.tiny import QUIET, Dice
fonts.fontManager.addfont({str(tmp_path / "lone.ttf")!r})
before = list(fonts.fontManager.ttflist)
fonts.mpl.rcParams.update({{"backend": "agg", "font.family": ["Not Installed", "serif"]}})
name = {letter!a}
bw.play(Dice(), names=[name, "b"]).plot_scores().figure.savefig(io.BytesIO())
bw.tournament(Dice(), dict.fromkeys([name, "b"], "random"), 6, **QUIET)._repr_png_()
assert fonts.fontManager.ttflist == before
"""
    root = Path(__file__).parents[2]
    ran = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


AWKWARD = {
    "font.size": 30,
    "font.weight": "light",
    "text.usetex": True,
    "figure.autolayout": True,
    "figure.constrained_layout.hspace": 0.6,
    "axes.prop_cycle": matplotlib.cycler(color=["y", "k"], marker=["x", "+"]),
    "axes.grid": True,
    "axes.formatter.use_mathtext": True,
    "lines.linewidth": 9,
    "xtick.labelsize": 40,
    "image.origin": "lower",
}


def pixels(figure):
    figure.savefig(raw := io.BytesIO(), format="rgba", dpi=37)
    return raw.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["sources", "pairs", "sweep", "moves"])
def test_awkward_settings_neither_change_a_figure_nor_are_changed(name, caplog):
    analysis = ANALYSES[name]()
    usual = pixels(analysis.plot().figure)
    with matplotlib.rc_context(AWKWARD):
        before = matplotlib.rcParams.copy()
        assert pixels(analysis.plot().figure) == usual
        assert matplotlib.rcParams == before
    assert not caplog.records


def test_axes_made_for_tex_are_drawn_without_it():
    with matplotlib.rc_context({"text.usetex": True}):
        ax = ANALYSES["sources"]().plot(Figure().add_subplot())
        pixels(ax.figure)
    assert not any(label.get_usetex() or "$" in label.get_text() for label in ax.get_xticklabels())


@pytest.mark.parametrize("name", ["seats", "sources", "tension", "chances"])
def test_on_a_dark_style_every_line_and_word_is_light(name):
    with matplotlib.style.context("dark_background"):
        ax = ANALYSES[name]().plot()
    legend = ax.get_legend().get_texts() if ax.get_legend() else []
    colours = [text.get_color() for text in (*ax.texts, *legend, ax.title, *ax.figure.texts)]
    colours += [line.get_markeredgecolor() for line in ax.lines]
    assert ax.get_facecolor() == (0, 0, 0, 1)
    assert min(np.mean(matplotlib.colors.to_rgb(each)) for each in colours) > 0.5


def test_a_plot_that_is_dark_already_is_not_turned_light_by_a_dark_page():
    with matplotlib.style.context("dark_background"):
        assert '<img class="bw-plot" ' in ANALYSES["seats"]()._repr_mimebundle_()["text/html"]


def test_a_wrong_panel_or_axes_is_named():
    analysis = ANALYSES["tension"]()
    with pytest.raises(ValueError, match="Did you mean 'margin'"):
        analysis.plot(panel="margins")
    with pytest.raises(TypeError, match="one matplotlib Axes"):
        analysis.plot(Figure())


def test_in_a_kernel_cells_define_games_for_workers_and_each_plot_shows_once(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    cells = {
        Path(__file__).with_name("tiny.py").read_text("utf-8"): 0,
        "study = study_of(Dice(best=1), [modest, 'greedy'], 12, jobs=2)\n"
        "assert study.results.equals(study_of(Dice(best=1), [modest, 'greedy'], 12).results)": 0,
        "study.seat_advantage()": 1,
        "study.match(0).plot_scores()": 1,
        "study.match(0).plot_scores()\nprint('done')": 1,
        "import boardwidgets as bw\nbw.Castle().place('study', 3, 0).plot_adjacency()": 1,
        "fairness = study.seat_advantage()": 0,
        "fairness.plot()": 1,
        "from matplotlib import pyplot\nfairness.plot(pyplot.subplots()[1]);": 1,
    }
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    NotebookClient(notebook, timeout=120, kernel_name="python3").execute()
    shown = [
        sum("image/png" in output.get("data", ()) for output in cell.outputs)
        for cell in notebook.cells
    ]
    assert shown == list(cells.values())
    # Only the figure that the user made is left as it is on a dark page.
    assert [str(cell.outputs).count("bw-plot bw-light") for cell in notebook.cells] == [
        *shown[:-1],
        0,
    ]
