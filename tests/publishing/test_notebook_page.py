"""`boardwidgets export` of a saved notebook."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import boardwidgets as bw
from boardwidgets.cli import main
from tests.board.exports import contents

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def view(model, text="<Board of Wolves at step 0 of 0>"):
    data = {VIEW: {"model_id": model}, "text/plain": text, "image/png": "b2xkIHBpY3R1cmU="}
    return new_output("display_data", data)


def save(outputs, text="", **models):
    cells = [new_markdown_cell(text), *(new_code_cell("1 / 0", outputs=[o]) for o in outputs)]
    state = {name: {"state": state} for name, state in models.items()}
    metadata = {"widgets": {STATE: {"state": state}}} if models else {}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), "work.ipynb")


def exported():
    assert main(["export", "work.ipynb", "-o", "work.html"]) == 0
    return Path("work.html").read_text(encoding="utf-8")


def played():
    board = bw.Board(bw.Wolves(players=2), seed=987654321, names=["Zoë's <b>", "Bo"])
    board.play(board.state.legal_moves()[0])
    return board


def test_the_page_has_the_play_and_nothing_else_of_the_state():
    board = played()
    state = board.get_state()
    state["_status"] = {**state["_status"], "download": {"text": "seed 987654321"}}
    unshown = bw.Board(board.match, viewer=None, names=["Unshown", "Bo"]).get_state()
    advice = new_output("display_data", {"text/html": '<div class="bw-advice x">Not live</div>'})
    save([advice, view("a")], "# Work\n\nSo $x^2$.", a=state, b=unshown)
    html = exported()
    held = contents(html)
    assert (held["step"], held["viewer"]) == (len(board.match.moves), 0)
    assert len(held["frames"]) == len(board.match.states) > 1
    assert held["_outline"]["names"] == ["Zoë's <b>", "Bo"]
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in html
    for left_out in ("987654321", "Unshown", "b2xkIHBpY3R1cmU", "Not live", "ZeroDivision"):
        assert left_out not in html
    assert not re.search(r"<script[^>]* src=|<link|import\(['\"]http", html)


def test_boards_and_outputs_inside_other_widgets():
    printed = {"output_type": "stream", "name": "stdout", "text": "Printed inside"}
    box = {"children": ["IPY_MODEL_out", "IPY_MODEL_box", "IPY_MODEL_a"]}
    out = {"outputs": [printed, view("a")]}
    outputs = [view("box", "VBox()"), new_output("display_data", {"text/plain": "IntSlider()"})]
    save(outputs, a=played().get_state(), box=box, out=out)
    html = exported()
    assert html.count('<div class="bw-embed">') == 2
    assert "Printed inside" in html
    assert "IntSlider()" in html


def test_a_puzzle_keeps_its_task_and_verdict():
    state = bw.Wolves(players=2).start(1)
    right, wrong = state.legal_moves()[:2]
    board = bw.Board(bw.Puzzle(state, "Find <it>.", [[right]], explanation="Since it is safe."))
    board.play(wrong)
    save([view("a")], a=board.get_state())
    html = exported()
    assert f"Find &lt;it&gt;.<br/><b>{board._status['coaching']['verdict']}</b>" in html
    assert "Since it is safe" not in html


def test_colab_saves_the_models_one_level_higher():
    board = played()
    save([view("a")], a=board.get_state())
    notebook = nbformat.read("work.ipynb", 4)
    notebook.metadata.widgets[STATE] = notebook.metadata.widgets[STATE]["state"]
    nbformat.write(notebook, "work.ipynb")
    assert contents(exported())["step"] == board.step > 0


@pytest.mark.parametrize("has_older_state", [False, True])
def test_a_board_that_is_saved_in_its_cell(has_older_state):
    board = played()
    saved = {"shown_in": "a", "layout": "IPY_MODEL_l", "values": json.dumps(board.get_state())}
    output = new_output("display_data", {"text/html": ""}, metadata={"boardwidgets": saved})
    older = {**board.get_state(), "step": 0, "layout": "IPY_MODEL_l"}
    save([view("a"), output, output], **({"a": older} if has_older_state else {}))
    html = exported()
    assert html.count('<div class="bw-embed">') == 1
    assert contents(html)["step"] == board.step > 0


def test_a_game_for_two_at_one_screen_opens_on_its_table():
    state = bw.Board(bw.Wolves(players=2), seats=["human", "human"], seed=1).get_state()
    assert state["_outline"]["cover"]
    save([view("a")], a=state)
    held = contents(exported())
    assert (held["_outline"]["cover"], held["viewer"]) == (False, 0)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("$\\displaystyle x^2\n\n$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        (r"$\begin{aligned} a&=b \\ c&=d \end{aligned}$", "<mtr>"),
        (r"\begin{align} a&=b \end{align}", "<mtr>"),
        (r"\[ x \]", '<math display="block"'),
        (r"<b> costs \$5 or \$6 if \(x\)", "&lt;b&gt; costs $5 or $6 if <math"),
    ],
)
def test_a_formula_in_an_output_is_set(latex, expected):
    save([new_output("display_data", {"text/latex": latex, "text/plain": "<Math object>"})])
    assert expected in exported()


def test_the_page_is_named_after_the_notebook_and_replaces_only_an_export(capsys):
    page = Path("work.html")
    for text in ("First try", "Second try"):
        save([], text)
        assert main(["export", "work.ipynb"]) == 0
        assert text in page.read_text("utf-8")
    page.write_text("My essay", encoding="utf-8")
    assert main(["export", "work.ipynb"]) == 1
    assert (
        page.read_text(encoding="utf-8") == "My essay"
        and "Name the output with -o" in capsys.readouterr().err
    )


def test_boards_without_state_are_named(capsys):
    save([view("a"), view("gone")], a=played().get_state())
    assert "b2xkIHBpY3R1cmU" in exported()
    assert "only a picture, in cell 3. In JupyterLab" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda data: data, [], "turn on Settings > Save Widget State Automatically"),
        (lambda data: data, ["--step", "0"], "Give only -o"),
        (lambda data: {**data, "cells": [{"cell_type": "code"}]}, [], "not a valid notebook"),
        (lambda data: [data], [], "not a valid notebook"),
        (lambda data: {**data, "metadata": {"widgets": {STATE: 3}}}, [], "state is damaged"),
    ],
)
def test_a_fault_is_one_line_and_writes_nothing(change, options, words, capsys):
    save([view("a")])
    path = Path("work.ipynb")
    path.write_text(json.dumps(change(json.loads(path.read_bytes()))), encoding="utf-8")
    assert main(["export", "work.ipynb", "-o", "work.html", *options]) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert words in said
    assert not Path("work.html").exists()
