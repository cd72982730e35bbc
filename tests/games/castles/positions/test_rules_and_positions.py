"""The checks on rules, on positions set up by hand and on stored positions."""

import json
import pickle
from contextlib import suppress
from dataclasses import fields, replace
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest

import boardwidgets as bw
from tests.games.castles.helpers import finished, texts

GAME = bw.Castles(players=2)
DEN = bw.Room("den", "Den", 100, "living", 7, "each", 1, "food", "W0 E0")
ODD_VALUES = [None, True, -1, 1.5, 10**20, "x", [], [None], [[None]], [["x"] * 4], {"x": 1}]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"players": 5}, "from 1 to 4"),
        ({"players": "3"}, "whole number"),
        ({"pass_mony": 1}, "Did you mean 'pass_money'"),
        ({"marks_per_point": 0}, "from 1 to"),
        ({"room_cards": (22, 33)}, "for 1, 2, 3 and 4 players"),
        ({"room_cards": 51}, "makes only 50"),
        ({"prices": [4000, 4000]}, "twice"),
        ({"bonus_cards_kept": 4}, "only 3"),
        ({"bonus_cards_dealt": 10}, "share 27"),
        ({"favour_points": (8, 4)}, "4 numbers"),
        ({"tie_breaks": ["aera"]}, "Did you mean 'area'"),
    ],
)
def test_a_bad_rule_names_its_cause(rules, words):
    with pytest.raises(bw.RuleError, match=words):
        bw.Castles(**rules)


def test_a_table_in_place_of_rooms_points_to_the_reader():
    for table in ("rooms.csv", Path("rooms.csv"), bw.rooms_table()):
        with pytest.raises(bw.RuleError, match="read_rooms"):
            bw.Castles(rooms=table)


def test_endless_rooms_are_refused():
    with pytest.raises(bw.RuleError, match="1,000 rooms"):
        bw.Castles(rooms=repeat(DEN))


def test_a_room_takes_numpy_integers_and_commas():
    den = replace(DEN, size=np.int64(100), points=np.int64(7), doors="W0, E0")
    assert json.dumps(den.to_data()) == json.dumps(DEN.to_data())
    assert bw.Castle([den]).place("den", 3, 1).score == 7


@pytest.mark.parametrize("public", [True, False])
def test_money_is_hidden_by_a_ruling(public):
    game = replace(GAME, money_is_public=public)
    poor, rich = (game.position(money=[9000, m], favours=["money"]) for m in (2000, 31000))
    assert (poor.to_svg(0) != rich.to_svg(0)) == public
    assert "9,000 marks" in poor.to_svg(0)
    for viewer in (1, None):
        assert "31,000 marks" in rich.to_svg(viewer)
        assert "31k" in rich.to_svg(viewer)
    end = finished(rich)
    assert end.to_svg(0) == end.to_svg()


def test_every_rule_is_checked():
    for field in fields(GAME):
        for value in (-(10**4), 1.5, "x", [None] * 4, *[None] * (field.name != "expansion")):
            with pytest.raises(bw.RuleError, match=field.name):
                bw.Castles(**{field.name: value})


def test_rules_hold_every_count_of_players():
    assert len(replace(GAME, players=4).start(1).cards) == 44 - 7
    assert bw.Castles(room_cards=9).room_cards == (9, 9, 9, 9)
    assert bw.Castles(prices=[5, 9]).prices == ((5, 9),) * 4


def test_a_game_comes_back_with_its_own_rooms(tmp_path):
    game = bw.Castles(players=2, rooms=[*GAME.rooms[9:], DEN], room_cards=8, pass_money=4000)
    assert bw.Castles.from_rules(json.loads(json.dumps(game.to_rules()))) == game
    assert eval(repr(game), {"bw": bw}) == pickle.loads(pickle.dumps(game)) == game
    match = bw.play(game.position(market={"den": 4000}), "greedy", seed=1)
    assert "den" in {tile.room for castle in match.states[-1].castles for tile in castle.tiles}
    match.save(tmp_path / "match.json")
    assert bw.load(tmp_path / "match.json").states == match.states


@pytest.mark.parametrize("rooms", [None, [3], [{"id": "den"}], [DEN.to_data() | {"doors": [[]]}]])
def test_damaged_stored_rooms_are_refused(rooms):
    with pytest.raises(bw.RuleError, match="rooms"):
        bw.Castles.from_rules({"rooms": rooms})


def test_a_position_holds_what_it_is_given():
    state = GAME.position(
        castles=[bw.Castle().place("study", 3, 0), [("pantry", -2, 1), "stairs 3,1 r2"]],
        market={"parlor": 4000, "salon": (8000, 2000)},
        money={1: 700},
        bonus=[["living", "money"]],
        favours="round square",
        stacks={150: ["flute_room"], 600: 0},
        cards=3,
        round=5,
    )
    assert state.scores() == (4, 1 + 2)
    assert state.market == (("salon", 8000, 2000), ("parlor", 4000, 0))
    assert (state.money, state.bonus[0]) == ((15000, 700), ("living", "money"))
    assert (state.favours, len(state.cards), state.round) == (("round", "square"), 3, 5)
    assert (state.stack(150), state.stack(600), len(state.stack(100))) == (("flute_room",), (), 4)
    assert (state.stairs, state.player, texts(state)) == (3, 1, ["pass"])
    assert GAME.from_data(json.loads(json.dumps(state.to_data()))) == state
    assert finished(state).round == 6


def test_what_a_position_leaves_out_is_dealt_from_its_seed():
    assert GAME.position() == GAME.position(seed=0) != GAME.position(seed=1)
    assert (GAME.position().phase, len(GAME.position().market)) == ("price", 5)
    assert GAME.position(market="parlor study", player=1).builder == 1
    assert GAME.position(hand="parlor", player=0).phase == "place"
    assert bw.Castles(players=1).position().phase == "buy"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"castles": [["study 2,0"]]}, "Seat 0's castle, tile 1: .*overlap"),
        ({"castles": [["study"]]}, "A tile is written"),
        ({"castles": [[], [], []]}, "up to 2 seats"),
        ({"castles": [["study 3,0"], ["study 3,0"]]}, "only one room 'study'"),
        ({"castles": [["study 3,0"]], "market": ["study"]}, "only one room 'study'"),
        ({"market": ["parlour"]}, "Did you mean 'parlor'"),
        ({"market": {"parlor": 5000}}, "5000 is not a price"),
        ({"market": {"parlor": 4000, "study": 4000}}, "only one price"),
        ({"market": "parlor study salon solar shed forum"}, "at most 5"),
        ({"market": ["parlor"], "builder": 0, "player": 1}, "Only the master builder"),
        ({"money": -1}, "money"),
        ({"bonus": [["livin"]]}, "Did you mean 'living'"),
        ({"bonus": [["living"], ["living"]]}, "only one bonus card"),
        ({"favours": ["completed", "incomplete"]}, "never"),
        ({"hand": "crypt"}, "no legal move"),
        ({"stacks": {100: ["study"]}}, "room of size 100"),
        ({"stacks": {"stairs": 9}}, "has 4 stairs"),
        ({"player": 2}, "from 0 to 1"),
    ],
)
def test_a_bad_position_names_its_cause(given, words):
    with pytest.raises(bw.RuleError, match=words):
        GAME.position(**given)


@pytest.mark.parametrize(
    "name",
    [
        "castles",
        "market",
        "money",
        "bonus",
        "favours",
        "hand",
        "player",
        "builder",
        "round",
        "stacks",
        "cards",
    ],
)
def test_no_odd_value_gets_past_the_checks_of_a_position(name):
    for value in ODD_VALUES:
        with suppress(bw.RuleError):
            state = GAME.position(**{name: value})
            assert GAME.from_data(state.to_data()) == state


def test_damaged_data_is_refused_or_else_plays():
    data = GAME.position(castles=[["study 3,0"]], market={"parlor": 4000}, cards=0).to_data()
    del data["downstairs_used"]  # Files of a release may lack it.
    for name in data:
        with pytest.raises(bw.RecordError, match=name):
            GAME.from_data({key: value for key, value in data.items() if key != name})
        for value in ODD_VALUES:
            with suppress(bw.RecordError):
                state = GAME.from_data(data | {name: value})
                assert state.to_data()[name] == value
                assert finished(state).winners()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 2}, "newer"),
        ({"extra": 1}, "unknown field 'extra'"),
        ({"money": [1, 2, 3]}, "'money' must be a list of 2"),
        ({"bonus_deck": []}, "27 bonus cards"),
        ({"phase": "keep"}, "drawn|needs a price"),
        ({"pending": [["food", 9]]}, "tile"),
    ],
)
def test_damaged_data_names_its_cause(changes, words):
    with pytest.raises(bw.RecordError, match=words):
        GAME.from_data(GAME.position().to_data() | changes)
