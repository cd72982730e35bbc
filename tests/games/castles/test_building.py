"""A castle on its own."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import ROOMS
from boardwidgets.games.castles.rooms import doorways, room_faults, shared_walls

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
STUDY = bw.Castle().room("study")


def built(steps, **rules):
    castle = bw.Castle(**rules)
    for step in steps:
        castle = castle.place(*step)
    return castle


def case(words):
    return next(case["build"] for case in CASES if words in case["shows"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["shows"])
def test_worked_case(case):
    if "last_refused" in case:
        castle, last = built(case["build"][:-1]), tuple(case["build"][-1])
        with pytest.raises(bw.IllegalMove, match=case["last_refused"]):
            castle.place(*last)
        assert last not in castle.placements(last[0])
    else:
        castle = built(case["build"])
        assert castle.score == case["score"] == sum(line.points for line in castle.ledger)
        assert castle.external_entrances == case["external_entrances"]


def test_the_ledger_has_a_line_for_each_room_pair_and_reward():
    castle = built(case("completed living"))
    assert [(line.source, line.points, line.pieces) for line in castle.ledger] == [
        ("rooms", 4, ("parlor",)),
        ("rooms", 6, ("theater",)),
        ("shared walls", -2, ("theater", "parlor")),
        ("connections", 1, ("parlor", "theater")),
        ("living rewards", 5, ("parlor",)),
    ]
    assert [tile.room for tile in castle.completed] == ["parlor"]
    assert castle.first(4).preview("stairs", -6, 1) == castle.ledger[-1:]


def test_a_symmetric_room_is_listed_once_and_any_spelling_places_it():
    castle = bw.Castle()
    assert set(castle.placements("parlor")) == {
        ("parlor", *at, 0) for at in ((3, 0), (-3, 0), (0, 3))
    }
    assert len({castle.place("parlor", 3, 0, turns) for turns in range(-1, 6)}) == 1
    assert len(castle.tiles) == 1


def test_what_a_drawing_needs():
    castle = built([("study", 3, 0), ("pantry", -2, 1)])
    foyer, study, pantry = castle.tiles
    assert pantry.outline == ((-2, 1), (0, 1), (0, 3), (-2, 3))
    assert (study.centre, study.radius, study.outline) == ((4.5, 1.5), 1.5, ())
    assert castle.doors(pantry) == ((0, 1.5, "E", "up", True), (-2, 2.5, "W", "up", False))
    assert doorways(study, foyer) == ((3, 1.5, "W", "up", True),)
    assert shared_walls(pantry, foyer) == (((0, 1), (0, 2)),)
    assert shared_walls(foyer, study) == (((3, 1.5), (3, 1.5)),)
    assert built([("coach_house", 0, 3, 2)]).tiles[1].fence == ((6, 6), (0, 6))


def test_stairs_connect_to_stairs_by_a_ruling():
    castle = built(case("stairs do not"), stairs_connect_to_stairs=True)
    assert [tile.id for tile in castle.completed] == ["stairs"]
    assert castle.tiles[-1].id == "stairs-2"


def test_levels_keep_tiles_apart_by_a_ruling():
    # The Oratory dislikes downstairs rooms, and the Crypt lies along its wall.
    steps = [("stairs", 3, 1, 2), ("crypt", 6, 0, 0), ("hallway", 0, 3, 0), ("oratory", 6, 2, 2)]
    assert built(steps).score == 2 + 4 - 1
    assert built(steps, touch_across_levels=False).score == 2 + 4


def test_the_activity_reward_is_a_rule():
    assert built(case("completed activity"), activity_points=8).score == 9 + 3


@pytest.mark.parametrize(
    "rules",
    [{}, {"activity_points": 2}, {"rooms": [replace(STUDY, name='it\'s "ours"')]}],
    ids=str,
)
def test_repr_and_pickle_give_the_castle_back(rules):
    castle = built([("study", 3, 0), ("stairs", 6, 1, 2)], **rules)
    for copy in (eval(repr(castle), {"bw": bw}), pickle.loads(pickle.dumps(castle))):
        assert (copy, hash(copy), copy.ledger) == (castle, hash(castle), castle.ledger)
    assert castle != castle.first(2) != castle.first(1) == castle.first(0)
    assert (castle == built([("study", 3, 0), ("stairs", 6, 1, 2)])) == (not rules)


def test_repr_is_short():
    assert repr(built([("stairs", 3, 1, 2)])) == "bw.Castle().place('stairs', 3, 1, turns=2)"
    extended = bw.Castle(rooms=[*ROOMS, replace(STUDY, id="den")])
    assert len(repr(extended)) < 250
    assert eval(repr(extended), {"bw": bw}) == extended


def test_two_tables_can_give_one_id_to_different_rooms():
    ours = bw.Castle(rooms=[replace(STUDY, size=100, points=9, doors="W0")])
    for castle, spot, score in [(bw.Castle(), (3, 0), 4), (ours, (3, 1), 18)] * 2:
        assert ("study", *spot, 0) in castle.placements("study")
        assert castle.place("study", *spot).score == score


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (("parlour", 3, 0), "Did you mean 'parlor'"),
        ((["parlor"], 3, 0), "Unknown room"),
        (("parlor", 3.0, 0), "x must be a whole number"),
        (("parlor", 3, 0, True), "turns must be a whole number"),
        (("parlor", 10**30, -(10**30)), "no connection"),
        (("foyer", 3, 0), "one foyer"),
        ((replace(STUDY, points=1), 3, 0), "rooms="),
    ],
)
def test_a_bad_placement_names_its_cause(step, words):
    with pytest.raises(bw.IllegalMove, match=words):
        bw.Castle().place(*step)


def test_a_refusal_names_the_nearest_spot_that_fits():
    with pytest.raises(bw.IllegalMove, match=r"no connection.*It fits at 3, 0, turns=0"):
        bw.Castle().place("study", 4, 0)


def test_the_built_in_table_is_whole_and_sound():
    assert sorted(room.size for room in ROOMS) == sorted(
        [100, 150, 200, 250, 300] * 9 + [350, 400, 450, 500, 600] * 6
    )
    assert [fault for room in ROOMS for fault in room_faults(room)] == []


@pytest.mark.parametrize(
    ("changes", "column", "words"),
    [
        ({"id": "my room"}, "id", "letters"),
        ({"id": "stairs"}, "id", "every game"),
        ({"name": " "}, "name", "1 to 60"),
        ({"name": "a\x00"}, "name", "control"),
        ({"size": 550}, "size", "100, 150"),
        ({"type": "livng"}, "type", "'living'"),
        ({"points": 2.5}, "points", "whole number"),
        ({"effect": "conected"}, "effect", "'connected'"),
        ({"effect": ""}, "effect", "need an effect"),
        ({"value": 0}, "value", "other than 0"),
        ({"targets": ""}, "targets", "needs a type"),
        ({"targets": "fod"}, "targets", "'food'"),
        ({"doors": ""}, "doors", "at least one"),
        ({"doors": "N0"}, "doors", "takes N1"),
        ({"doors": "N1 N1"}, "doors", "twice"),
        ({"doors": "up"}, "doors", "such as E1"),
        ({"type": "outdoor"}, "doors", "fence"),
    ],
)
def test_a_faulty_room_is_refused_by_column(changes, column, words):
    room = replace(STUDY, **changes)
    ((found, message),) = room_faults(room)
    assert found == column
    assert words in message
    with pytest.raises(bw.RuleError, match=f"room 1 .*{column}"):
        bw.Castle(rooms=[room])


@pytest.mark.parametrize("rooms", ["study", 3, ["study"], [STUDY, STUDY], [STUDY] * 1001])
def test_a_faulty_table_is_refused(rooms):
    with pytest.raises(bw.RuleError, match="rooms"):
        bw.Castles(rooms=rooms)
