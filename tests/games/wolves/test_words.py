"""The sentences, and the cards that give reasons."""

from random import Random

import pytest

from boardwidgets.games.wolves import Wolves
from boardwidgets.scene.panels import RESULT, score_id
from tests.games.wolves.tables import PROMOS, VARIANTS, inspected, states

GREENS = (
    "green 1 2 3, wolf 4 of seat 1",
    "green 4 5 6 11, pig 3, wolf 5 of seat 2",
    "green 8 9 10 14",
)


def reasons(state, viewer=None):
    return {r.piece: r for panel in state.draw(viewer).panels for r in panel.reasons}


def rows(reason):
    return [(term.seat, term.label, term.points) for term in reason.terms]


def test_a_fallen_house_says_what_it_was_measured_against():
    house = reasons(inspected(*GREENS))["house-A"]
    assert (house.title, house.total) == ("Seat 0’s green house A", -2)
    assert rows(house) == [(0, "it falls", -1), (1, "Seat 1’s wolf 4", -1)]
    assert house.notes[0] == (
        "It falls, because it is the shortest green house: 3 floors, against 4 and 5."
    )
    assert house.concerns == ("house-D", "house-G")


def test_a_standing_house_gives_each_seats_share():
    found = reasons(inspected(*GREENS))
    assert rows(found["house-D"]) == [
        (1, "it stands", 4),
        (1, "the 11 on top", 3),
        (1, "pig 3", 3),
        (2, "Seat 2’s wolf 5", 5),
    ]
    assert found["house-D"].notes == (
        "It stands, because it is not the shortest green house: 4 floors, against 3 and 5.",
        "Seat 1 gets +10 and Seat 2 gets +5.",
    )
    assert found["house-G"].total == 4 + 3
    assert found["house-G"].notes == (
        "It stands, because it is the tallest green house: 5 floors, against 3 and 4.",
        "The 14 on top counts as 2 floors.",
    )
    assert [found[piece].total for piece in ("wolf-A1", "wolf-D1", "pig-D")] == [-1, 5, 3]
    assert "The house falls, because it is the shortest" in found["wolf-A1"].notes[-1]


@pytest.mark.parametrize(
    ("houses", "rules", "why"),
    [
        (("white 4 5", "red 4"), {}, "It falls, because it is all white."),
        (("red 4", ""), {}, "It stands, because it is the only red house."),
        (("red 4", ""), {"only_house_stands": False}, "It falls, because it is the only red"),
        (("red 4", "red 5"), {}, "It falls, because it is tied for the shortest red house: 1 f"),
        (("red 4", "red 5"), {"tied_shortest_fall": False}, "It stands, because it is tied for"),
        (("red 4 5", "red 6 8", "red 9"), {}, "It ties for the tallest, so it gets no bonus."),
    ],
)
def test_each_verdict_has_its_own_words(houses, rules, why):
    assert why in " ".join(reasons(inspected(*houses, **rules))["house-A"].notes)


def test_scores_are_provisional_until_the_end():
    playing, over = Wolves().position(houses=GREENS), inspected(*GREENS)
    assert playing.draw().panels[0].title == "Provisional scores"
    assert all("provisional" in reasons(playing)[score_id(seat)].notes[0] for seat in range(3))
    assert reasons(playing)["house-A"].notes[0].startswith("It would fall now")
    assert over.draw().panels[0].note == "House A falls: it is the shortest of its colour."
    assert not {score_id(0), RESULT} & reasons(over).keys()


def test_a_tie_says_what_broke_it():
    # Seat 1 has wolves 4 and 5 in standing houses, and seat 2 has 3, 4 and 5.
    assert reasons(states(Wolves(players=3), 20, "greedy")[-1])[RESULT].notes == (
        "Seat 1 and Seat 2 tie on 26 points, so points from wolves decide: 12 against 9.",
    )
    assert reasons(inspected("red 4", "green 4"))[RESULT].notes == (
        "Seat 0 and Seat 1 tie on 7 points, and also on points from wolves: 0 each.",
    )


def test_a_move_says_which_houses_it_saves_and_endangers():
    table = {"hands": {0: "red 7 8, white 1"}, "houses": ["red 4", "red 5 6"], "deck": "green 1"}
    state = Wolves(players=2).position(**table)
    assert state.describe("build red 7 on house A").endswith(
        "high. That saves house A. House D would now fall: it is the shortest of its colour."
    )
    assert state.describe("start white 1").endswith("House B would now fall: it is all white.")
    assert state.describe("discard red 8") == "Seat 0 discards the red 8."
    last = Wolves(players=2).position(**table | {"deck": ""}, turns_left=0)
    assert last.describe("build red 8 on house A").endswith(
        "The pigs inspect the street. Houses A and D fall: each is the shortest of its colour."
    )


def test_cards_and_wolves_in_a_hand_tell_this_games_powers():
    found = reasons(Wolves(seven_points=-5).position(hands={0: "red 7 9"}), 0)
    assert found["red-7"].notes[1:] == (
        "It counts as 3 floors while it is on top.",
        "It scores −5 if it ends on top of a standing house.",
    )
    assert found["red-9"].notes[1:] == ("It can also be played as 5.",)
    assert "+4 for you if that house stands" in found["waiting-wolf-0-1"].notes[1]


@pytest.mark.parametrize("game", VARIANTS)
def test_the_houses_sums_are_the_ledgers_and_no_reason_tells_a_secret(game):
    for state in states(game, 6)[::-9]:
        found = reasons(state, 0)
        terms = [t for piece, r in found.items() if piece.startswith("house") for t in r.terms]
        lines = [(s, line) for s in range(game.players) for line in state.ledger(s)]
        assert sorted((t.seat, t.line, t.points) for t in terms) == sorted(
            (seat, line.id, line.points) for seat, line in lines
        )
        assert found == reasons(state.redeal(0, Random(1)), 0)


def test_how_to_play_has_this_games_numbers_and_rulings():
    def words(game):
        return " ".join(r for rows in game.how_to_play().values() for r in rows if type(r) is str)

    usual = words(Wolves())
    other = words(Wolves(standing_points=9, tied_shortest_fall=False, basements=0, pigs=PROMOS))
    for one, another in (
        ("A house that stands: +4", "A house that stands: +9"),
        ("shortest all fall", "shortest all stand"),
        ("basement", "hands now hold 6"),
    ):
        assert (one in usual, one in other) == (True, False)
        assert (another in usual, another in other) == (False, True)
