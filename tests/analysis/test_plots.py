import io
import warnings
from pathlib import Path

import matplotlib
import nbformat
import pytest
from matplotlib import font_manager, pyplot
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
    "compare": lambda: bw.compare([Team(), Team(goal=3)], games=9, **QUIET),
    "sweep": lambda: bw.sweep(Dice(), "players", [1, 2], games=9, **QUIET),
    "restricted": lambda: bw.restricted_play(Team(best=1), "take 1", games=9, **QUIET),
    "skill": lambda: bw.skill_or_luck(Dice(sides=1), ["random", "greedy"], 9, **QUIET),
    "chances": lambda: bw.win_chances(bw.play(Dice(), seed=1), **QUIET),
    "moves": lambda: bw.rank_moves(Dice().start(1), **QUIET),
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


def test_chinese_names_have_their_letters():
    if not any("Noto Sans CJK" in name for name in font_manager.get_font_names()):
        pytest.skip("Noto Sans CJK is not installed")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        bw.play(Dice(), names=["三隻小狼", "b"]).plot_scores().figure.savefig(io.BytesIO())
    assert not [warning for warning in caught if "Glyph" in str(warning.message)]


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
