"""Rules, positions set up by hand, and stored positions."""

import dataclasses

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from boardwidgets.games.wolves import Card, Floor, House, Wolf, Wolves
from tests.games.wolves.tables import PROMOS, card, states

ALL_BUT_WHITE = [f"{colour} {n}" for colour in ("red", "green", "yellow") for n in range(1, 15)]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"players": 1}, "players must be from 2 to 4"),
        ({"players": 500}, "players must be from 2 to 4"),
        ({"hand_size": 0}, "hand_size must be from 1"),
        ({"hand_size": "5"}, "whole number"),
        ({"bottom_cards": 50}, "56 cards are too few"),
        ({"tallest_points": 1000}, "tallest_points must be"),
        ({"pigs": "left"}, "list of names"),
        ({"pigs": ["left", "right", "poky"]}, "Did you mean 'poki'"),
        ({"pigs": ["left", "left", "poki"]}, "only one pig 'left'"),
        ({"pigs": ["left"]}, "a value for each"),
        ({"wolves": [3, 4.5]}, "wolves takes whole numbers"),
        ({"wolves": 3}, "list of whole numbers"),
        ({"pig_tokens": [[3], 4, 5]}, "list of whole numbers"),
        ({"wolfs": [3]}, "Did you mean 'wolves'"),
    ],
)
def test_bad_rules(rules, message):
    with pytest.raises(bw.RuleError, match=message):
        dataclasses.replace(Wolves(), **rules)


def test_a_position_fills_in_what_is_not_given():
    state = Wolves().position(
        hands={1: "Red 7, white 2 3"},
        houses={0: "white B1, green 9 as 5 8, wolf 4 of seat 2, pig 4 / yellow 6"},
        player=1,
        deck="red 1",
        cards_left=8,
    )
    assert state.hands[1] == (card("red 7"), card("white 2"), card("white 3"))
    floors = (("white", 1, -1), ("green", 9, 5), ("green", 8, 8))
    assert state.houses[0][0] == ("green", floors, ((2, 4),), 4)
    assert (len(state.hands[0]), state.waiting[2], state.tokens) == (5, (3, 5), (5,))
    assert (state.deck[0], len(state.deck), len(state.discards)) == (card("red 1"), 9, 31)


def test_a_token_that_waits_for_a_house_is_not_dropped():
    game = Wolves(homeless_token_leaves=False)
    assert game.position(pigs=["left"]).tokens == (3, 4, 5)
    assert game.position(pigs=["left", "right"], houses={0: "red 4, pig 3"}).tokens == (4, 5)
    with pytest.raises(bw.RuleError, match="lowest first"):
        game.position(houses={0: "red 4, pig 4"})


def test_a_pig_in_the_deck_is_not_taken_to_be_drawn():
    state = Wolves().position(houses={0: "red 4, pig 3"}, deck="pig left")
    assert (state.pigs, state.deck[0]) == (("right",), "left")


def test_a_position_takes_another_states_pieces_and_can_be_played_and_saved(tmp_path):
    source = states(Wolves(), 1)[20]
    state = Wolves().position(hands=source.hands, houses=source.houses)
    assert (state.hands, state.houses) == (source.hands, source.houses)
    match = bw.play(state, "greedy", seed=1)
    match.save(tmp_path / "match.json")
    assert bw.load(tmp_path / "match.json").states == match.states


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hands": "red 4"}, "each of the 3 seats"),
        ({"hands": ["red 4"]}, "each of the 3 seats"),
        ({"houses": ["red 4", "red 5"], "player": None}, "each of the 3 seats"),
        ({"houses": {0: "red 4 / / green 5"}}, "needs a floor"),
        ({"houses": {0: House("green", (Floor("red", 4, 4),))}}, "is 'red', not 'green'"),
        ({"houses": {0: House("red", (Floor("white", 4, 4),))}}, "is None, not 'red'"),
        ({"discards": ALL_BUT_WHITE}, "Too few cards are left to deal seat 2"),
        ({"hands": {3: "red 4"}}, "from 0 to 2"),
        ({"hands": {0: 4}}, "written as text"),
        ({"hands": {0: "rde 4"}}, "Did you mean 'red'"),
        ({"hands": {0: "4 red"}}, "start with a colour"),
        ({"hands": {0: "red 4, green"}}, "'green' needs a number"),
        ({"hands": {0: "red 15"}}, "no red 15"),
        ({"hands": {0: "red 9 as 5"}}, "belong in houses"),
        ({"hands": {0: ""}}, "no card to play"),
        ({"hands": {0: "red 4"}, "discards": "red 4"}, "'red 4', but it is here 2 times"),
        ({"houses": {0: "red 5 4"}}, "values must rise"),
        ({"houses": {0: "red 4, green 5"}}, "cannot go in a red house"),
        ({"houses": {0: "red B4"}}, "cannot be played as B4"),
        ({"houses": {0: "red 4 / red 5"}}, "2 red houses"),
        ({"houses": {0: "white 1 / white 2 / white 3 / white 4"}}, "4 houses"),
        ({"houses": {0: "red 4, wolf 3"}}, "wolf 3 of seat 1"),
        ({"houses": {0: "red 4, wolf 3 of 0"}}, "another of the 3 seats"),
        ({"houses": {0: "red 4, wolf 6 of 1"}}, "wolves are worth"),
        ({"houses": {0: "red 4, wolf 3 of 1, wolf 3 of 2"}}, "too many wolves"),
        ({"houses": {0: "red 4, pig 6"}}, "pig tokens"),
        ({"houses": {0: "pig 3"}}, "needs a floor"),
        ({"pigs": ["poki"]}, "Unknown pig"),
        ({"pigs": ["left", "right"], "deck": "pig wolves"}, "last 6 cards"),
        ({"pigs": ["left"], "turns_left": 2}, "once the last pig is drawn"),
        ({"cards_left": 50}, "from 0 to 41"),
        ({"player": 3}, "from 0 to 2"),
    ],
)
def test_bad_positions(given, message):
    with pytest.raises(bw.RuleError, match=message):
        Wolves().position(**given)


def test_damaged_data_is_refused_or_plays_on():
    game = Wolves()
    state = next(state for state in states(game, 1) if state.passing)
    junk = [None, -1, 2, 99, 1.5, True, "", "red 4", "pig left", [], [[]] * 3, ["x"] * 3, {}]
    junk += [[[kind, 0, "left"]] for kind in ("token", "extra card", "effect", "fly")]
    refused = 0
    for name in state.to_data():
        for value in junk:
            try:
                loaded = game.from_data({**state.to_data(), name: value})
            except bw.RecordError:
                refused += 1
            else:
                assert bw.play(loaded, "random", seed=0).states[-1].is_over
    assert refused > 250


def test_data_from_a_newer_version():
    with pytest.raises(bw.RecordError, match="newer version"):
        Wolves().from_data({"version": 2})


@pytest.mark.parametrize("seat", [-1, 3, None])
def test_a_seat_that_is_not_at_the_table(seat):
    with pytest.raises(ValueError, match="The seats are 0 to 2"):
        Wolves().start(1).ledger(seat)


def test_a_viewer_that_is_not_at_the_table():
    state = Wolves().start(1)
    with pytest.raises(ValueError, match="viewer is a seat from 0 to 2"):
        state.describe(state.legal_moves()[0], 3)


# Whatever is given as cards, moves, rules or stored data, only our own short errors come out.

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
