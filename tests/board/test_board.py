import gc
import os
import subprocess
import sys
import weakref
from base64 import b64decode
from xml.etree import ElementTree

import ipywidgets
import numpy
import pytest
import traitlets

import boardwidgets as bw
from tests.board import wire
from tests.board.small import DrawnHeap, Heap, take_one


@pytest.fixture
def match():
    return bw.play(Heap(), take_one, seed=1)


def test_the_state_follows_the_step_from_either_side(match):
    board = bw.Board(match, step=2)
    assert board.match is match and board.state is match.states[2]
    board.step = -1
    assert (board.step, board.state) == (9, match.states[9])
    board.set_state({"step": 4})
    assert board.state is match.states[4]


def test_observers_see_a_board_whose_traits_agree():
    board = bw.Board(Heap(), ["human", take_one], seed=1)
    seen = []
    for name in ("step", "state", "match"):
        board.observe(lambda _: seen.append(board.match.states[board.step] is board.state), name)
    board.play("take 2")
    board.step = 0
    assert len(seen) == 8 and all(seen)


def test_link_and_interact_drive_a_board(match):
    board, other = bw.Board(match), bw.Board(match)
    slider = ipywidgets.IntSlider(max=9)
    ipywidgets.link((slider, "value"), (board, "step"))
    ipywidgets.link((board, "step"), (other, "step"))
    slider.value = 3
    assert other.state.left == 6
    other.set_state({"step": 5})
    assert slider.value == 5
    controls = ipywidgets.interactive(lambda step: setattr(board, "step", step), step=(0, 9))
    controls.children[0].value = 8
    assert board.state.left == 1


def test_a_linked_slider_follows_play():
    board = bw.Board(Heap(players=3), ["human", take_one, take_one], seed=1)
    slider = ipywidgets.IntSlider()
    ipywidgets.link((board, "step"), (slider, "value"))
    board.play("take 2")
    assert slider.value == board.step == 3


def test_a_failing_observer_shows_on_the_board_and_loses_no_move():
    board = bw.Board(Heap(), ["human", take_one], seed=1)
    board.observe(lambda _: 1 / 0, "state")
    board.set_state(wire.request(board.get_state(), "move", "take 3"))
    assert board.match.moves == ("take 3", "take 1")
    assert "ZeroDivisionError" in board.get_state()["_status"]["error"]
    with pytest.raises(ZeroDivisionError):
        board.play("take 2")
    assert board.step == 4


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("step", 10, "0 to 9"),
        ("step", "3", "0 to 9"),
        ("overlay", "al", "Did you mean 'all'"),
        ("viewer", 2, "0 to 1"),
        ("selection", 3, "piece's id"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(match, name, value, message):
    board = bw.Board(match)
    before = board.get_state()
    with pytest.raises(traitlets.TraitError, match=message):
        setattr(board, name, value)
    assert board.get_state() == before
    with pytest.raises((ValueError, IndexError), match=message):
        bw.Board(match, **{name: value})


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (Heap, {}, r"Heap\(\)"),
        ("match.json", {}, "a match, a game or a state"),
        ("match.json", {}, r"bw\.load"),
        (bw.Castle(), {}, "sandbox"),
        (Heap(), {"seats": ["human"]}, "2 seats"),
        (Heap(), {"seats": ["human", "gredy"]}, "Did you mean 'greedy'"),
        (Heap(), {"seats": ["Human", "greedy"]}, "Did you mean 'human'"),
        (Heap(), {"veiwer": 1}, "Did you mean 'viewer'"),
        (Heap(), {"steps": 3}, "a pair"),
        (Heap(), {"chances": {}}, "win_chances"),
    ],
)
def test_bad_arguments_are_named(source, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bw.Board(source, **options)


def test_an_illegal_move_from_python_raises(match):
    board = bw.Board(match)
    with pytest.raises(bw.IllegalMove, match="nearest legal move"):
        board.play("take 7")
    assert board.match is match


def test_a_state_is_explored_for_every_seat_and_saved(match, tmp_path):
    board = bw.Board(match.states[4])
    board.play("take 2")
    board.play("take 3")
    board.undo()
    assert (board.viewer, board.state.left) == (None, 3)
    board.redo()
    board.match.save(tmp_path / "position.json")
    assert bw.Board(bw.load(tmp_path / "position.json", game=Heap)).state.taken == (4, 5)


def test_pictures_keep_text_as_text(tmp_path):
    board = bw.Board(DrawnHeap(label='<b>&"'), names=["三隻小狼", "</svg>"])
    board.to_svg(tmp_path / "board.svg")
    words = " ".join(ElementTree.parse(tmp_path / "board.svg").getroot().itertext())
    assert '<b>&"' in words and "三隻小狼: 0" in words and "</svg>: 0" in words
    assert board.to_png(width=300)[:4] == b"\x89PNG"
    assert b64decode(board._repr_mimebundle_()[0]["image/png"])[:4] == b"\x89PNG"


@pytest.mark.parametrize("width", [0, -3, 300.5, "300", 10**6])
def test_a_bad_width_is_named(match, width):
    with pytest.raises(ValueError, match="width is a number of pixels from 1 to 16,384"):
        bw.Board(match).to_png(width=width)


def test_bots_do_not_play_past_a_stretch_of_an_unfinished_game():
    live = bw.Board(Heap(stones=30), ["human", "greedy"], seed=1)
    live.play("take 1")
    live.play("take 2")
    board = bw.Board(live.match, steps=(0, 1))
    assert (board.match.moves, board.viewer) == (("take 1",), 0)
    assert len(wire.frames(board.get_state())) == 2


def test_closed_boards_are_freed(match):
    before = len(ipywidgets.Widget.get_manager_state()["state"])
    boards = []
    for _ in range(200):
        board = bw.Board(match)
        board.step = 3
        boards.append(weakref.ref(board))
        board.close()
    del board
    gc.collect()
    assert not any(board() for board in boards)
    assert len(ipywidgets.Widget.get_manager_state()["state"]) == before


def run(code, folder, **env):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env={**os.environ, **env}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def test_a_board_and_a_record_under_a_locale_that_is_not_utf8(tmp_path):
    code = r"""
import locale, boardwidgets as bw
assert "utf" not in locale.getpreferredencoding().lower()
match = bw.play(bw.Castles(players=2), "random", seed=1, names=["\u4e09\u96bb", "Zo\xeb"])
match.save("match.json")
board = bw.Board(bw.load("match.json"), step=-1)
board._repr_mimebundle_(), board.to_html("match.html"), board.to_svg("match.svg")
"""
    run(code, tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert bw.load(tmp_path / "match.json").names == ("三隻", "Zoë")
    assert "Zoë" in (tmp_path / "match.svg").read_text(encoding="utf-8")


def test_playing_and_drawing_load_only_the_standard_library(tmp_path):
    code = """
import sys
before = set(sys.modules)
import boardwidgets as bw
from boardwidgets.board.presenter import Presenter
from boardwidgets.board.session import open_session
for game in bw.Castles(), bw.Wolves():
    Presenter(open_session(bw.play(game, "random", seed=1)))
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
assert loaded - sys.stdlib_module_names == {"boardwidgets"}, loaded
"""
    run(code, tmp_path)


def test_bots_wait_once_after_a_click_and_never_after_a_call(monkeypatch):
    board, waits = bw.Board(Heap(stones=20, players=3), ["human", take_one, take_one], seed=4), []
    monkeypatch.setattr("time.sleep", lambda _: waits.append(board.step))
    board.set_state(wire.request(board.get_state(), "move", "take 2"))
    board.play("take 2")
    assert waits == [1]


def test_every_trait_of_ours_has_a_type():
    ours = set(bw.Board.class_own_traits().values())
    assert len(ours) > 10
    assert not [
        t.name for t in ours if isinstance(t, traitlets.Any) or type(t) is traitlets.TraitType
    ]


@pytest.mark.parametrize("step", [numpy.int64(3), 3.0])
def test_a_step_may_be_a_whole_number_of_any_type(match, step):
    board = bw.Board(match)
    board.step = step
    assert (type(board.step), board.state.left) == (int, 6)
