"""The course, with few games. `make lessons` checks the claims that need them all."""

import re
import shutil
from textwrap import indent

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from tests.lessons.running import CLAIMS, EXAMPLES, LESSONS, NOTEBOOKS, cells, kernel, read
from tests.sweeps import swept


def text(name):
    return "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")


@pytest.fixture(scope="module")
def run():
    """One kernel serves all, since it is slow to start. `make lessons` gives each its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Workers take longer to start than these games.
        with kernel() as run:
            yield run


def outputs_of(name, run, folder):
    course = shutil.copytree(EXAMPLES, folder / "course")
    return run(cells(name, full=False), (course / name).parent)


def warnings(outputs):
    """All but the one about fonts, which depends on the computer."""
    texts = [output.get("text", "") for output in outputs]
    return [text for text in texts if re.search("Warning: (?!No font on this computer)", text)]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_runs_and_bears_out_its_text(run, lesson, tmp_path):
    outputs = outputs_of(lesson, run, tmp_path)
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert warnings(outputs) == []


@pytest.mark.parametrize("lesson", [LESSONS[0], *map(swept, LESSONS[1:])])
def test_its_solutions_run_and_bear_out_their_text(run, lesson, tmp_path):
    assert warnings(outputs_of(f"solutions/{lesson}", run, tmp_path)) == []


def test_an_untrue_claim_fails(run, monkeypatch, tmp_path):
    claims = {"always": {"true": "GAMES == 1", "untrue": "GAMES == 2"}}
    monkeypatch.setitem(CLAIMS, "01-tour", claims)
    check = cells("01-tour", full=False)[-1]
    with pytest.raises(CellExecutionError, match=r"do not show: \['untrue'\]"):
        run([nbformat.v4.new_code_cell("GAMES = 1"), check], tmp_path)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_claim_quotes_its_notebook(name):
    said = " ".join(text(name).replace("*", "").split())
    quotes = [words for claims in CLAIMS[name].values() for words in claims]
    assert quotes
    assert [words for words in quotes if words not in said] == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_is_saved_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_twelve_lessons_ask_for_a_guess_and_each_exercise_has_a_solution():
    assert [lesson[:2] for lesson in LESSONS] == [f"{number:02}" for number in range(1, 13)]
    for lesson in LESSONS:
        taught, exercises = text(lesson).split("## Exercises")
        assert "Guess first" in taught
        solved = re.findall(r"^## (\d)\.", text(f"solutions/{lesson}"), re.MULTILINE)
        assert re.findall(r"^(\d)\.", exercises, re.MULTILINE) == solved != []


def test_the_card_games_file_is_the_lessons_class_with_the_seagulls_power():
    lesson = "10-a-card-game"
    (taught,) = [cell.source for cell in read(lesson).cells if cell.source.startswith("class ")]
    (power,) = re.findall(r"```python\n(.*?)```", text(lesson), re.DOTALL)
    saved = (EXAMPLES / "funfair.py").read_text(encoding="utf-8")
    saved = re.sub(r"= read_pieces.*", "= cards", saved[saved.index("class ") :])
    before, after = saved.split(indent(power, " " * 12))
    assert before + after == taught + "\n"


def test_each_lesson_is_cut_into_slides_and_has_the_same_style_for_them():
    """tests/hosts/test_slides.py measures the slides."""
    for lesson in LESSONS:
        assert all("slideshow" in cell.metadata for cell in read(lesson).cells), lesson
    assert len({text(lesson).split("<style>")[1] for lesson in LESSONS}) == 1
