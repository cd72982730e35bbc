"""Whatever the parsers are given, only our own errors come out."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from boardwidgets.games.castles.pieces import PHASES

fuzz = settings(max_examples=50, derandomize=True, deadline=None, database=None)

DEN = bw.Room("den", "Den", 100, "living", 7, "each", 1, "food", "W0 E0")
GAME = bw.Castles(players=2, rooms=[DEN], room_cards=2)
SANDBOX = bw.Castle([DEN]).place("den", 3, 1).sandbox()

WORDS = st.sampled_from(
    [
        *PHASES,
        *("pass", "done", "decline", "pick", "put", "down", "back"),
        *("den", "parlor", "foyer", "hallway", "hallway_down", "stairs", "living", "food", "each"),
        *("N0", "E1", "S9", "W", "100", "4000", "-1", "3,1", "5,1", "r1", "r-7", ",", "²", "٣"),
    ]
)
TEXTS = st.lists(WORDS | st.text(max_size=3), max_size=4).map(" ".join)
ATOMS = st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | WORDS | TEXTS
VALUES = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=6,
)


@cache
def states():
    """A state of each phase of the game, and two of the sandbox."""
    match = bw.play(bw.Castles(players=3), "random", seed=11)
    by_phase = {state.phase: state for state in match.states}
    return [*by_phase.values(), SANDBOX, SANDBOX.play("pick den")]


def damaged(data, draw):
    """A copy of JSON data with one value changed or left out, at any depth."""
    if not isinstance(data, dict | list) or not data or draw(st.integers(0, 5)) == 5:
        return draw(VALUES)
    copy = data.copy()
    key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
    if draw(st.integers(0, 7)) == 7:
        del copy[key]
    else:
        copy[key] = damaged(data[key], draw)
    return copy


def plays_on(state):
    for _ in range(3):
        if not state.is_over:
            move = state.legal_moves()[0]
            assert state.describe(move)
            state = state.play(move)
    assert state.draw().panels


@fuzz
@given(st.sampled_from(list(DEN.to_data())), VALUES)
def test_a_room_is_refused_or_else_can_be_built_with(column, value):
    room = replace(DEN, **{column: value})
    try:
        castle = bw.Castle([room])
    except bw.RuleError as error:
        assert str(error).startswith("rooms has faults:\nroom 1 ")
    else:
        assert bw.Room(**json.loads(json.dumps(room.to_data()))) == room
        plays_on(castle.sandbox().play(f"pick {room.id}"))


@fuzz
@given(st.data())
def test_a_move_is_refused_with_a_reason_or_else_is_legal(data):
    for state in states():
        legal = state.legal_moves()
        words = str(legal[0] if legal else "pass").split()
        move = " ".join([*words[: data.draw(st.integers(0, 3))], data.draw(TEXTS)])
        try:
            found = state.find_move(move)
        except bw.IllegalMove:
            assert state.why_not(move)
        else:
            assert state.why_not(move) is None
            assert state.play(move) == state.advance(found)


@fuzz
@given(st.data())
def test_any_value_is_refused_as_a_move_or_else_is_played(data):
    state, move = data.draw(st.sampled_from(states())), data.draw(VALUES)
    with suppress(bw.IllegalMove):
        assert state.play(move) in map(state.advance, state.legal_moves())


@fuzz
@given(st.data())
def test_a_damaged_position_is_refused_or_else_plays(data):
    state = data.draw(st.sampled_from(states()))
    try:
        loaded = state.game.from_data(damaged(state.to_data(), data.draw))
    except bw.RecordError:
        return
    plays_on(loaded)


@fuzz
@given(st.sampled_from([GAME, SANDBOX.game]), st.data())
def test_damaged_rules_are_refused_or_else_play(game, data):
    rules = game.to_rules()
    name = data.draw(st.just("rooms") | st.sampled_from(list(rules)))
    try:
        loaded = type(game).from_rules(rules | {name: damaged(rules[name], data.draw)})
    except (bw.RuleError, bw.RecordError):
        return
    plays_on(loaded.start(1))


@fuzz
@given(VALUES.filter(lambda value: value != {}))
def test_any_other_value_is_refused_as_the_rules(value):
    with pytest.raises(bw.RuleError):
        bw.Castles.from_rules(value)
