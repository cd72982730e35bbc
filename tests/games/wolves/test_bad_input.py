"""Whatever is given as cards, moves, rules or stored data, only our own short errors come out."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from boardwidgets.games.wolves import Card, Floor, House, Wolf, Wolves
from tests.games.wolves.tables import PROMOS, states

quick = settings(derandomize=True, deadline=None, database=None, max_examples=120)

GAME = Wolves(pigs=PROMOS, discard_down=True)
#: A position at each kind of decision, one with cards being passed, and the end.
POSITIONS = list(
    {
        (state.agenda and state.agenda[0].kind, bool(state.passing)): state
        for seed in range(6)
        for state in states(GAME, seed)
    }.values()
)
MAX_MESSAGE = 400
MILLION = 10**6


def phrases(words):
    word = st.sampled_from(words.split()) | st.integers(0, 15).map(str) | st.text(max_size=2)
    return st.lists(word, max_size=8).map(" ".join)


numbers = st.integers(-1, 15)
scalars = st.none() | st.booleans() | numbers | st.integers() | st.floats() | st.text(max_size=4)
junk = st.recursive(
    scalars | st.sampled_from([*PROMOS, "type", "items", "name", "fields", "set", "dict"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)
colours = st.sampled_from(["red", "green", "white"])
floors = st.builds(Floor, colours, numbers, numbers | junk)
pieces = st.one_of(
    st.builds(Card, colours | junk, numbers | junk),
    st.builds(House, junk, st.tuples(floors) | junk, st.tuples(st.builds(Wolf, junk, junk)) | junk),
    floors,
)
notation = phrases("red green white B1 b3 B0 as , / wolf of seat pig left poki ٣ 1000")
cards = notation | st.builds("{} {}".format, colours, notation) | pieces | st.lists(pieces) | junk
by_seat = st.dictionaries(st.integers(0, 2), cards, max_size=2) | cards


def unless_refused(error, action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except error as refusal:
        assert len(str(refusal)) < MAX_MESSAGE
        return None


def assert_playable(state):
    assert state.game.from_data(state.to_data()) == state
    assert len(state.rate_moves()) == len({target.move for target in state.controls().targets})
    assert state.draw(0).panels
    assert bw.play(state, "random", seed=0).states[-1].is_over


KEYWORDS = {
    **dict.fromkeys(["hands", "houses"], by_seat),
    **dict.fromkeys(["deck", "discards"], cards),
    **dict.fromkeys(["player", "cards_left", "turns_left"], numbers | junk),
    "pigs": st.lists(st.sampled_from(PROMOS)) | junk,
}


@quick
@given(
    st.lists(
        st.one_of(st.tuples(st.just(name), value) for name, value in KEYWORDS.items()), max_size=2
    ).map(dict)
)
@example({"houses": {0: House("red", None)}})
@example({"houses": {0: House("red", (Floor("red", 4, 4),), ((1, 3),))}})
@example({"pigs": [np.array(PROMOS)]})
def test_any_position_is_refused_or_can_be_played(keywords):
    if state := unless_refused(bw.RuleError, GAME.position, **keywords):
        assert_playable(state)


@quick
@given(st.sampled_from(POSITIONS), st.data())
def test_any_move_is_legal_or_refused(state, data):
    legal = [str(move) for move in state.legal_moves()]
    words = data.draw(st.sampled_from(legal or ["no wolf"])).split()
    at = data.draw(st.integers(0, len(words)))
    words[at : at + 1] = [data.draw(phrases("start build wolf pig no as on under house A Z B2"))]
    for move in (" ".join(words), data.draw(junk)):
        is_legal = " ".join(str(move).split()) in legal
        assert bool(unless_refused(bw.IllegalMove, state.find_move, move)) == is_legal
        assert bool(unless_refused(bw.IllegalMove, state.play, move)) == is_legal
        reason = state.why_not(move)
        assert reason is None or (not is_legal and len(reason) < MAX_MESSAGE)


steps = st.tuples(
    st.sampled_from(["act", "wolf", "pass", "shed", "token", "draw", "extra card", "effect"]),
    st.integers(0, 2),
    st.sampled_from(["", *PROMOS]),
).map(list)


@quick
@given(st.sampled_from(POSITIONS), st.data())
def test_any_stored_position_is_refused_or_can_be_played(state, data):
    stored = state.to_data()
    name = data.draw(st.sampled_from(list(stored)) | st.just("agenda"))
    old, values = stored[name], steps if name == "agenda" else numbers | notation | junk
    new = data.draw(values | st.just(old))
    if isinstance(old, list):
        at = data.draw(st.integers(0, len(old)))
        new = [*old[:at], new, *old[at + data.draw(st.integers(0, 1)) :]]
    elif isinstance(old, str) and data.draw(st.booleans()):
        new = f"{old}, {new}"
    if loaded := unless_refused(bw.RecordError, GAME.from_data, {**stored, name: new}):
        assert_playable(loaded)


def test_a_stored_card_cannot_be_passed_twice():
    stored = next(state for state in POSITIONS if state.passing).to_data()
    with pytest.raises(bw.RecordError, match="passed, once"):
        GAME.from_data({**stored, "passing": f"{stored['passing']}, {stored['passing']}"})


@quick
@given(st.dictionaries(st.sampled_from(list(GAME.to_rules())), numbers | junk, max_size=2))
def test_any_stored_rules_are_refused_or_can_be_played(rules):
    if game := unless_refused((bw.RuleError, bw.RecordError), Wolves.from_rules, rules):
        assert_playable(game.start(0))


@pytest.mark.parametrize(
    ("keyword", "huge", "message"),
    [
        ("deck", lambda: "red 1, " * MILLION, "too long"),
        ("discards", lambda: ["red 1"] * MILLION, "too long"),
        ("hands", lambda: [""] * MILLION, "each of the 3 seats"),
        ("houses", lambda: {0: "red 1 / " * MILLION}, "1000000 houses"),
        ("pigs", lambda: ["left"] * MILLION, "The pigs are"),
    ],
)
def test_a_huge_position_is_refused(keyword, huge, message):
    with pytest.raises(bw.RuleError, match=message) as refusal:
        GAME.position(**{keyword: huge()})
    assert len(str(refusal.value)) < MAX_MESSAGE


def test_a_huge_word_is_not_repeated_in_a_refusal():
    with pytest.raises(bw.IllegalMove, match="written like") as refusal:
        GAME.start(0).play(f"discard {'red' * MILLION} 4")
    assert len(str(refusal.value)) < MAX_MESSAGE
