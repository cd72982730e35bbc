"""Input past a limit is refused with a short message, and ids may be in any script."""

from dataclasses import replace
from itertools import repeat

import pytest

import boardwidgets as bw

GAME = bw.Castles(players=2)
DEN = bw.Room("den", "Den", 100, "living", 7, "each", 1, "food", "W0 E0")
LONG = "x" * 100_000


def refusal(error, action, *args, **keywords):
    with pytest.raises(error) as caught:
        action(*args, **keywords)
    return str(caught.value)


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("doors", "N0 " * 40_000, "40,000 doors, and the maximum is 18"),
        ("targets", "fod " * 1_000_000, "up to 8 types"),
        ("doors", LONG, "is not a side"),
        ("targets", LONG, "Unknown type"),
        ("id", LONG, "1 to 60"),
        ("name", LONG, "1 to 60"),
        ("name", "Den" + " " * 100_000, "1 to 60"),
        ("type", LONG, "Unknown type"),
        ("effect", LONG, "Unknown effect"),
        ("size", [100] * 100_000, "is not one of"),
        ("points", 10**5000, "whole number"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_huge_cell_in_a_stored_room_gives_one_short_fault(column, value, words):
    stored = {"rooms": [DEN.to_data() | {column: value}]}
    _, fault = refusal(bw.RuleError, bw.Castles.from_rules, stored).splitlines()
    assert f", {column}: " in fault
    assert words in fault
    assert len(fault) < 300


def test_a_room_may_have_a_door_in_every_wall():
    doors = [
        f"{side}{i}" for side, count in zip("NESW", (7, 2, 7, 2), strict=True) for i in range(count)
    ]
    game = replace(GAME, rooms=[replace(DEN, size=350, doors=doors)])
    state = game.position(hand="den", player=0)
    assert len(state.rate_moves()) == len(state.legal_moves()) > 0


def test_only_the_first_twenty_faults_are_listed():
    rooms = [replace(DEN, id=f"den{number}", size=1) for number in range(1000)]
    _, *faults, last = refusal(bw.RuleError, bw.Castle, rooms).splitlines()
    assert [fault.split()[1] for fault in faults] == [str(number) for number in range(1, 21)]
    assert last == "and more"
    assert "and more" not in refusal(bw.RuleError, bw.Castle, rooms[:20])


@pytest.mark.parametrize("name", GAME.to_rules())
def test_no_rule_takes_a_long_list(name):
    value = GAME.to_rules()[name]
    long = value * 1000 if isinstance(value, list) else [value] * 1000
    message = refusal(bw.RuleError, bw.Castles.from_rules, {name: long})
    assert name in message
    assert len(message) < 300


@pytest.mark.parametrize("name", ["castles", "market", "money", "bonus", "favours"])
def test_setting_up_refuses_an_endless_list(name):
    assert "limit is 1,200" in refusal(bw.RuleError, GAME.position, **{name: repeat("living")})


def test_no_list_in_a_stored_position_is_unbounded():
    data = GAME.position().to_data()
    for name in (name for name, value in data.items() if isinstance(value, list)):
        message = refusal(bw.RecordError, GAME.from_data, data | {name: [None] * 20_000})
        assert repr(name) in message
        assert "too large" in message or "must be a list of" in message


def test_a_castle_with_more_tiles_than_the_box_is_refused_before_it_is_built():
    data = GAME.position().to_data() | {"castles": [[["hallway", 0, 0, 0]] * 276, []]}
    assert "from 0 to 275, not 276" in refusal(bw.RecordError, GAME.from_data, data)


@pytest.mark.parametrize("id", ["कमरा", "ห้อง", "ọ\u0300rọ\u0300", "ශ්\u200dරී", "書房_2"])
def test_an_id_in_any_script_is_played_and_stored(id, tmp_path):
    game = replace(GAME, rooms=[replace(DEN, id=id)])
    state = game.position(market=[id], builder=0)
    for move in (f"price {id} 4000", f"buy {id}", f"place {id} 3,1"):
        state = state.play(move)
    assert state.scores() == (0, 1 + 7)
    assert game.from_data(state.to_data()) == state
    sandbox = bw.Castle(game.rooms).sandbox()
    assert sandbox.play(f"pick {id}").play(f"place {id} 3,1").scores() == (7,)
    bw.write_rooms(tmp_path / "rooms.csv", game.rooms)
    assert tuple(bw.read_rooms(tmp_path / "rooms.csv")) == game.rooms


@pytest.mark.parametrize("id", ["", "\u093e", "a-b", "a\u00a0b", "a\u202e", "a\n"], ids=ascii)
def test_an_id_is_still_one_word(id):
    assert "letters, digits or _" in refusal(bw.RuleError, bw.Castle, [replace(DEN, id=id)])
