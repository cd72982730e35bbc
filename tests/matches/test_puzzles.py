import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from tests.matches.puzzle_positions import BEST, Stall, played, stall

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", *BEST]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "items"]), inner)
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("puzzles") / "puzzle.json"
    stall().save(path)
    return path


def test_a_puzzle_comes_back_whole(saved):
    puzzle = bw.load_puzzle(saved, Stall)
    assert (puzzle.state, puzzle.answers) == (Stall().start(1), (tuple(BEST),))
    assert (puzzle.task, puzzle.hint) == ("Score the most.", "Go for size.")
    assert puzzle.explanation == "The dearest two."


def test_a_handout_is_the_same_whatever_the_answer_and_the_secrets(tmp_path):
    state = Stall().start(1)
    mine, *others = state.secrets
    other = state.replace(secrets=(mine, *others[::-1]), luck=5)
    bw.Puzzle(state, "Go.", [BEST], explanation="Why.").handout().save(tmp_path / "one")
    bw.Puzzle(other, "Go.", ["take fig"]).handout().save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
    handout = bw.load_puzzle(tmp_path / "one", Stall)
    assert handout.answers is None
    assert stall().check(played(handout.state, BEST))
    with pytest.raises(ValueError, match="This is a handout"):
        handout.check(BEST)


@pytest.mark.parametrize("game", [bw.Castles(players=2), bw.Wolves()], ids=["castles", "wolves"])
def test_a_saved_handout_of_our_games_can_be_answered(game, tmp_path):
    state = game.start(4)
    right, wrong = state.legal_moves()[:2]
    bw.Puzzle(state, "Open.", [right]).save(tmp_path / "puzzle.json")
    puzzle = bw.load_puzzle(tmp_path / "puzzle.json")
    puzzle.handout().save(tmp_path / "handout.json")
    dealt = bw.load_puzzle(tmp_path / "handout.json").state
    assert dealt.replace(luck=state.luck) != state
    for move in (right, wrong):
        played(dealt, [move]).save(tmp_path / "answer.json")
        assert bool(puzzle.check(tmp_path / "answer.json")) == (move is right)


def test_other_kinds_of_file_are_named(saved, tmp_path):
    played(stall().state).save(tmp_path / "match.json")
    with pytest.raises(bw.RecordError, match="a record of one match, not a puzzle"):
        bw.load_puzzle(tmp_path / "match.json")
    with pytest.raises(bw.RecordError, match=r"bw\.load_puzzle"):
        bw.load(saved)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "newer version"),
        ({"answers": []}, "needs a right answer"),
        ({"answers": [["take it"]]}, "Answer 1 is illegal"),
        ({"answers": [["take fig"]] * 5001}, "too large"),
        ({"task": "x" * 2001}, "task is too long"),
    ],
)
def test_damage_is_named(saved, tmp_path, change, words):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(saved.read_bytes()) | change))
    with pytest.raises(bw.RecordError, match=words):
        bw.load_puzzle(tmp_path / "bad.json", Stall)


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(st.data(), JSON)
def test_any_damage_is_refused_or_leaves_a_sound_puzzle(saved, data, value):
    stored = json.loads(saved.read_bytes())
    holder = data.draw(st.sampled_from([stored, stored["position"], stored["rules"]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = value
    path = saved.with_name("fuzzed.json")
    path.write_text(json.dumps(stored))
    try:
        puzzle = bw.load_puzzle(path, Stall)
    except bw.RecordError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert all(puzzle.check(list(answer)) for answer in puzzle.answers or ())
