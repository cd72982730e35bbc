import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from boardwidgets.matches.records import from_record, to_record
from tests.core.toys import Nim

MAIN = bw.play(Nim(stones=4), lambda state, rng: "take 1", seed=0)


def lines(match):
    return ["".join(move[-1] for move in line.moves) for line in match.variations]


def test_a_new_move_starts_a_variation_and_the_old_match_stays():
    match = MAIN.play("take 2", step=1)
    assert (lines(match), lines(MAIN)) == (["1111", "12"], ["1111"])
    assert ([state.stones for state in match.states], match.winners()) == ([4, 3, 1], ())
    assert lines(match.play("take 1")) == ["1111", "121"]


def test_a_known_move_follows_its_line():
    match = MAIN.play("take 2", step=1).play("take 1", step=1)
    assert (match.moves, lines(match)) == (MAIN.moves, ["1111", "12"])


def test_promote():
    match = MAIN.play("take 3", 0).play("take 2", 0).promote()
    assert (lines(match), match.moves) == (["2", "1111", "3"], ("take 2",))


def test_delete_follows_the_closest_line_and_drops_only_its_own_comments():
    match = MAIN.play("take 2", 0).play("take 1").play("take 2", 1)
    match = match.comment("shared", 1).comment("own").delete()
    assert (lines(match), match.moves) == (["1111", "21"], ("take 2", "take 1"))
    assert match.play("take 2", 1).comments == {1: "shared"}


def played(match):
    saved = from_record(to_record(match), Nim)
    assert saved.moves == match.moves
    assert saved.played.moves == match.played.moves
    return "".join(move[-1] for move in saved.played.moves)


def test_what_is_tried_after_the_end_is_never_the_game():
    tried = MAIN.play("take 3", 1)
    assert played(tried) == played(tried.promote()) == "1111"
    assert played(MAIN.play("take 2", 0).promote().play("take 2")) == "1111"
    assert played(tried.promote().play("take 2", 1).promote().delete()) == "1111"
    assert played(tried.follow(0).delete()) == "13"


def test_a_player_who_goes_back_finishes_the_game_on_another_line():
    back = MAIN.play("take 2", 1).follow(0).delete().play("take 3", 0)
    assert (lines(back), played(back)) == (["12", "3"], "3")
    done = back.play("take 1")
    assert played(done.follow(0)) == played(done.play("take 3", 0).promote()) == "31"
    assert played(done.play("take 2", 0).play("take 2").promote()) == "31"
    # The later line was only a look ahead, if the first is finished after all.
    assert played(done.follow(0).play("take 1").follow(1)) == "121"


def test_a_record_with_no_mark_takes_its_first_finished_line():
    record = to_record(MAIN.play("take 3", 1).play("take 2", 0).promote())
    for key in ("played", "result", "movers"):
        del record[key]
    assert from_record(record, Nim).played.moves == MAIN.moves


def test_comments_belong_to_positions():
    match = MAIN.comment("start", 0).comment("end").comment("gone", 1).comment("", 1)
    assert match.comments == {0: "start", 4: "end"}
    assert match.play("take 2", 0).comments == {0: "start"}


@pytest.mark.parametrize(
    ("act", "error"),
    [
        (lambda: MAIN.delete(), ValueError),
        (lambda: MAIN.follow(1), IndexError),
        (lambda: MAIN.play("take 1", 5), IndexError),
        (lambda: MAIN.play("take 4", 0), bw.IllegalMove),
        (lambda: MAIN.comment(3), TypeError),
    ],
)
def test_bad_edits_are_refused(act, error):
    with pytest.raises(error):
        act()


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from("mmmmpdcf"), st.integers(0, 99)), max_size=25))
def test_any_tree_survives_its_record(edits):
    match = MAIN
    for edit, number in edits:
        step = number % len(match.states)
        if edit == "m" and (moves := match.states[step].legal_moves()):
            match = match.play(moves[number // 7 % len(moves)], step)
        elif edit == "p":
            match = match.promote()
        elif edit == "d" and len(match.variations) > 1:
            match = match.delete()
        elif edit == "c":
            match = match.comment(str(number), step)
        elif edit == "f":
            match = match.follow(number % len(match.variations))
    assert from_record(to_record(match), Nim) == match


def test_variations_share_the_nodes_before_they_part():
    match = MAIN.play("take 2", 2).follow(0).play("take 3", 1)
    assert len(match._tree.nodes) == len(MAIN.states) + 2
    assert len(from_record(to_record(match), Nim)._tree.nodes) == len(MAIN.states) + 2


def test_a_long_match_can_be_pickled_and_copied():
    match = bw.play(Nim(stones=3000), lambda state, rng: "take 1", seed=0).comment("late")
    assert pickle.loads(pickle.dumps(match)) == copy.deepcopy(match) == match
    assert hash(copy.deepcopy(match)) == hash(match)
    assert match != match.comment("")
