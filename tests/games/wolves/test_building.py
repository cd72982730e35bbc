import pytest

import boardwidgets as bw
from boardwidgets.games.wolves import Wolves
from tests.games.wolves.tables import VARIANTS, after, card, states, texts


def holding(hand, houses="", rival="", **rules):
    return Wolves(players=2, **rules).position(hands={0: hand}, houses=[houses, rival])


@pytest.mark.parametrize(
    ("hand", "houses", "builds"),
    [
        ("red 8", "", ["start red 8"]),
        ("red 8", "red 4", ["build red 8 on house A"]),
        ("red 4", "red 8", []),
        ("red 8", "red 4, white 8", []),
        ("white 8", "red 4", ["build white 8 on house A", "start white 8"]),
        ("red 8", "green 4 / white 5", ["build red 8 on house B", "start red 8"]),
        ("red 8", "red 11 / white 5", []),
        ("white 4", "red 8 / green 8 / yellow 8", []),
        ("red 2", "", ["start red 2", "start red 2 as B2"]),
        ("red 2", "red 8", ["build red 2 as B2 under house A"]),
        ("red 2", "red 1", ["build red 2 on house A", "build red 2 as B2 under house A"]),
        ("red 2", "red B3", ["build red 2 on house A", "build red 2 as B2 on house A"]),
        ("red 2", "white B2, red 8", []),
        ("red 9", "red 4", ["build red 9 on house A", "build red 9 as 5 on house A"]),
        ("red 9", "red 5", ["build red 9 on house A"]),
        ("red 10", "red 3", ["build red 10 on house A", "build red 10 as 4 on house A"]),
        ("red 6", "red 9 as 5", ["build red 6 on house A"]),
    ],
)
def test_where_a_card_may_go(hand, houses, builds):
    assert texts(holding(hand, houses)) == [*builds, f"discard {hand}"]


def test_the_first_coloured_card_fixes_the_colour_and_a_basement_goes_beneath():
    state = holding("green 2", "white 5")
    assert state.houses[0][0].colour is None
    (house,) = state.play("build green 2 as B2 under house A").houses[0]
    assert house.colour == "green"
    assert house.floors == (("green", 2, -2), ("white", 5, 5))


def test_a_turn_ends_with_a_draw():
    start = Wolves().position(hands={0: "red 1 2 3 4 5"}, deck="green 14")
    state = start.play("start red 4")
    assert set(start.hands[0]) ^ set(state.hands[0]) == {card("red 4"), card("green 14")}
    assert (state.player, state.turn) == (1, 1)


def test_a_discard_lets_any_wolf_in_before_the_draw():
    state = holding("red 8", "green 4", "yellow 4").play("discard red 8")
    assert texts(state) == [*(f"wolf {value} to house D" for value in (3, 4, 5)), "no wolf"]
    assert (state.hands[0], state.discards, state.turn) == ((), (card("red 8"),), 0)
    state = state.play("wolf 4 to house D")
    assert (state.houses[1][0].wolves, state.waiting[0]) == (((0, 4),), (3, 5))


def test_the_lowest_wolf_ruling():
    state = holding("red 8", "", "yellow 4", any_wolf=False).play("discard red 8")
    assert texts(state) == ["wolf 3 to house D", "no wolf"]


@pytest.mark.parametrize(("bottom", "room"), [("B2", False), ("3", False), ("B3", True)])
def test_only_a_b3_makes_room_for_a_second_wolf(bottom, room):
    state = holding("red 8", "", f"yellow {bottom}, wolf 3 of seat 0").play("discard red 8")
    assert ("wolf 5 to house D" in texts(state)) == room


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        (["build red 4 on house A"], "4 is not higher than the 8 on top"),
        (["build red 4 under house A"], "only a basement"),
        (["build red 1 as B1 under house A"], "B1 is not lower than the B2"),
        (["build green 9 on house A"], "takes only red and white"),
        (["build green 9 as 4 on house B"], "only be played as 9 or 5"),
        (["build red 4 on house B"], "at most 1 red house"),
        (["start green 9"], "at most 3 houses"),
        (["build green 9 on house D"], "only on your own"),
        (["build green 9 on house F"], "no house F"),
        (["discard red 14"], "does not hold the red 14"),
        (["build red 4"], "written like"),
        (["wolf 5 to house E"], "must now build"),
        (["discard red 4", "wolf 5 to house A"], "another player's house"),
        (["discard red 4", "wolf 5 to house D"], "house D is full"),
        (["discard red 4", "wolf 3 to house E"], "no wolf 3 is waiting"),
    ],
)
def test_a_refusal_names_the_rule(moves, rule):
    own, rival = "red B2 8 / white 2 / yellow 5", "green 4, wolf 3 of 0 / red 5"
    state = after(holding("red 1 4, green 9", own, rival), *moves[:-1])
    with pytest.raises(bw.IllegalMove, match=rule):
        state.play(moves[-1])


def conceivable(state):
    houses = [f"house {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    yield "no wolf"
    for house in houses:
        yield from (f"{who} to {house}" for who in ("pig", "wolf 3", "wolf 4", "wolf 5"))
    for held in {*state.hands[state.player], card("red 6")}:
        yield from (f"discard {held}", f"pass {held}")
        others = [
            value for value in ("B1", "B2", "B3", "4", "5", "20") if value != str(held.number)
        ]
        for floor in (held, *(f"{held} as {value}" for value in others)):
            yield f"start {floor}"
            yield from (f"build {floor} {way} {h}" for way in ("on", "under") for h in houses)


@pytest.mark.parametrize("game", VARIANTS)
def test_each_move_is_either_listed_or_has_a_rule_against_it(game):
    for state in states(game, 1)[:-1:2]:
        listed, tried = texts(state), set(conceivable(state))
        assert len(set(listed)) == len(listed)
        assert set(listed) <= tried
        for move in state.legal_moves():
            assert state.play(str(move)) == state.advance(move)
        for text in tried - set(listed):
            assert state.why_not(text), text
        for text in listed:
            assert state.why_not(text) is None, text


def test_a_b3_never_takes_room_away():
    state = holding("red 8", "", "yellow B3", wolves_with_b3=0).play("discard red 8")
    assert "wolf 5 to house D" in texts(state)
