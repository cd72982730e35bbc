import json
import pickle

import pytest

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from tests.games.castles.drawing.looking import ODD_NAME, groups, middle, panel, texts

STUDY = bw.Castle().place("study", 3, 0)


def test_pick_place_and_take_back():
    placed = STUDY.sandbox().play("pick crypt").play("pick parlor").play("place parlor 6,0 r3")
    assert placed.castle == placed.castles[0] == STUDY.place("parlor", 6, 0)
    assert placed.scores() == (9,)
    assert [line.points for line in placed.ledger(0)] == [4, 4, 1]
    back = placed.play("take back")
    assert (back.castle, back.chosen) == (STUDY, "parlor")
    assert back.play("put down").chosen is None
    assert back.play("take back").castle == bw.Castle()
    assert not placed.is_over


def test_the_repr_builds_it_again():
    state = STUDY.sandbox().play("pick parlor").play("place parlor 6,0").play("pick stairs")
    assert eval(repr(state.castle)) == state.castle
    assert eval(repr(state)) == state.replace(turn=0)


def test_the_palette_has_every_room_with_a_picture_and_tags():
    targets = [t for t in bw.Castle().sandbox().controls().targets if t.piece is None]
    assert len(targets) == 75 + 3
    assert all(target.icon for target in targets)
    parlor = next(target for target in targets if str(target.move) == "pick parlor")
    assert (parlor.label, parlor.tags) == ("Parlor: living, 4 points", ("living", "size 150"))


def test_the_controls_make_every_legal_move():
    state = STUDY.sandbox().play("pick shed")
    controls = state.controls()
    offered = [way.move for way in (*controls.targets, *controls.placing.spots) if way.move]
    assert sorted(map(str, offered)) == sorted(map(str, state.legal_moves()))
    drawn = groups(panel(state, "buttons").group, "piece")
    assert {target.piece for target in controls.targets if target.piece} == set(drawn)


def test_the_heat_map_has_a_number_at_the_middle_of_each_spot():
    state = STUDY.sandbox().play("pick parlor")
    numbers = panel(state, "castle0").group.shapes[-1]
    shown = {tuple(round(v / CELL, 1) for v in middle(box)): text for text, box in texts(numbers)}
    by_study = dict.fromkeys([(7.5, 1.5), (4.5, -1.5), (4.5, 4.5)], "+5")
    assert shown == by_study | dict.fromkeys([(-1.5, 1.5), (1.5, 4.5)], "+4")
    assert sorted(state.heat.values()) == [4, 4, 5, 5, 5]


def test_a_room_that_fits_nowhere_says_so():
    state = STUDY.sandbox().play("pick crypt")
    assert "fits nowhere" in state.controls().prompt
    assert "Crypt" not in state.to_svg()


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (["pick parlour"], "Did you mean 'parlor'"),
        (["pick foyer"], "one foyer"),
        (["place parlor 3,0"], "pick the Parlor first"),
        (["pick parlor", "place parlor 0,0"], "overlap"),
        (["pick parlor", "place parlor 9,9"], "no connection"),
        (["take back"], "other than the foyer"),
        (["put down"], "a room that is picked"),
        (["build"], "Unknown move"),
    ],
)
def test_a_refusal_names_its_cause(moves, cause):
    state = bw.Castle().sandbox()
    for move in moves[:-1]:
        state = state.play(move)
    with pytest.raises(bw.IllegalMove, match=cause):
        state.play(moves[-1])


def test_a_record_carries_its_rooms_rules_and_first_castle(tmp_path):
    rooms = [*STUDY.rooms, bw.Room("odd", ODD_NAME, 100, "activity", 3, doors="W1")]
    board = bw.Board(bw.Castle(rooms, activity_points=7).place("study", 3, 0).sandbox())
    board.play("pick odd")
    board.play("place odd 6,0")
    board.match.save(tmp_path / "sandbox.json")
    loaded = bw.load(tmp_path / "sandbox.json").states[-1]
    assert loaded == board.state == pickle.loads(pickle.dumps(loaded))
    assert loaded.scores() == (4 + 3 + 7,)
    board.close()


def test_a_castle_from_a_game_loses_its_seat():
    castle = bw.Castles(players=2).position(castles=[[], ["study 3,0"]]).castles[1]
    assert [tile.id for tile in castle.sandbox().castle.tiles] == ["foyer", "study"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer"),
        ({"castle": [["study", 0, 0, 0]]}, "overlap"),
        ({"castle": [["study"]]}, "tile 0 of 'castle' must be a list of 4"),
        ({"chosen": "parlour"}, "parlor"),
        ({"turn": "3"}, "damaged"),
    ],
)
def test_damaged_data_is_refused(change, cause):
    state = STUDY.sandbox()
    data = json.loads(json.dumps(state.to_data()))
    assert state.game.from_data(data) == state
    with pytest.raises(bw.RecordError, match=cause):
        state.game.from_data(data | change)


def test_a_legal_move_has_no_reason_against_it():
    state = STUDY.sandbox().play("pick parlor")
    for move in ("pick study", "place parlor 6,0 r3", "put down", "take back"):
        assert state.why_not(move) is None


def test_how_to_play_has_the_rules_of_this_sandbox():
    sections = bw.Castle(activity_points=7).sandbox().game.how_to_play()
    rows = [row if isinstance(row, str) else row[1] for rows in sections.values() for row in rows]
    assert "Activity: when completed, 7 points." in rows
    assert any("Move, Turn, Replace and Remove" in row for row in rows)
