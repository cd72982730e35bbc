"""Favours, bonus cards and the rest of the final scoring."""

import pytest

import boardwidgets as bw
from boardwidgets.games.castles.goals import BONUS_CARDS, FAVOURS
from tests.games.castles.helpers import finished, points, position

# Rooms with doors at both ends, in one row to the east of the foyer: (id, size, type, doors).
ROW = [
    ("a", 100, "living", "W0 E0"),
    ("b", 150, "living", "W1 E1"),
    ("c", 200, "activity", "W1 E1"),
    ("d", 250, "sleeping", "W1 E1"),
    ("e", 300, "utility", "W2 E2"),
    ("f", 350, "food", "W1 E1"),
    ("g", 400, "outdoor", "W1 E1"),
    ("h", 450, "corridor", "W1 E1"),
    ("i", 500, "living", "W2 E2"),
    ("j", 600, "food", "W1 E1"),
    ("k", 100, "living", "W0 E0 S0"),
    ("m", 400, "downstairs", "E1"),
]
ROOMS = [bw.Room(name, name.upper(), size, kind, 0, doors=doors) for name, size, kind, doors in ROW]
CASTLE = [
    *("a 3,1", "b 5,0", "c 8,0", "d 12,0", "e 17,-1", "f 21,0", "g 28,0", "h 32,0", "i 38,-1"),
    *("j 43,0", "k 50,1", "stairs -3,1", "m -7,0", "hallway 52,1", "hallway 58,1"),
]
# Of 16 tiles, the foyer, k and both hallways are incomplete. The foyer and k have an entrance each.
COUNTS = {
    **{"living": 4, "activity": 1, "sleeping": 1, "outdoor": 1, "utility": 1, "food": 2},
    **{"corridor": 5, "downstairs": 1, "living_area": 850, "activity_area": 200},
    **{"sleeping_area": 250, "outdoor_area": 400, "utility_area": 300, "food_area": 950},
    **{"corridor_area": 125 + 450 + 75 + 300, "downstairs_area": 400, "money": 24000},
    **{"entrances": 2, "completed": 12, "incomplete": 4, "small": 6, "large": 6},
    **{"square": 4, "round": 2},
}
CARDS = {
    **{"living": 8, "activity": 2, "sleeping": 3, "outdoor": 2, "utility": 2, "food": 6},
    **{"corridor": 5, "downstairs": 2, "size_100": 4, "size_150": 2, "size_200": 2},
    **{"size_250": 2, "size_300": 2, "size_350": 3, "size_400": 6, "size_450": 3},
    **{"size_500": 3, "size_600": 3, "all_sizes": 8, "all_types": 7, "stairs": 2, "hallway": 2},
    **{"square": 4, "round": 2, "entrances": 1, "completed": 6, "money": 4},
}


def ending(*castles, **given):
    return finished(position(*castles, **{"cards": 0, "pass_money": 0} | given))


def long_castle(castle=CASTLE, **given):
    return ending(castle, rooms=ROOMS, money=[24000, 0], **given)


def test_every_goal_is_tested():
    assert (len(COUNTS), len(CARDS)) == (24, 27)
    assert (set(COUNTS), set(CARDS)) == (set(FAVOURS), set(BONUS_CARDS))


@pytest.mark.parametrize("favour", COUNTS)
def test_favour(favour):
    state = long_castle(favours=[favour])
    assert state.favour_standings[0].counts[0] == COUNTS[favour]
    # The rival's bare foyer has three entrances.
    assert points(state, 0, "favours") == (4 if favour == "entrances" else 8)


@pytest.mark.parametrize("card", CARDS)
def test_bonus_card(card):
    assert points(long_castle(bonus=[[card]]), 0, "bonus cards") == CARDS[card]


def test_a_set_must_be_whole():
    state = long_castle(CASTLE[:9], bonus=[["all_sizes", "all_types"]])
    assert points(state, 0, "bonus cards") == 0


@pytest.mark.parametrize(
    ("rules", "card", "expected"),
    [
        ({"entrance_goals_count_corridors": True}, "entrances", (2 + 12 + 13) // 2),
        ({"type_goals_count_corridors": False}, "corridor", 1),
        ({"type_goals_count_corridors": False}, "completed", 11 // 2),
        ({"size_goals_count_corridors": True}, "size_150", 3 * 2),
        ({"completed_card_per_point": 5}, "completed", 2),
        ({"entrances_card_per_point": 1}, "entrances", 2),
        ({"money_card_per_point": 1000}, "money", 24),
        ({"type_card_points": [9] * 8}, "food", 18),
        ({"size_card_points": [*range(10)]}, "size_400", 12),
        *(({f"{c}_card_points": 9}, c, 9) for c in ("all_sizes", "all_types", "stairs")),
        *(({f"{c}_card_points": 9}, c, 18) for c in ("hallway", "round")),
        ({"square_card_points": 9}, "square", 36),
    ],
    ids=str,
)
def test_rules_of_goals(rules, card, expected):
    assert points(long_castle(bonus=[[card]], **rules), 0, "bonus cards") == expected


@pytest.mark.parametrize(
    ("money", "rules", "expected"),
    [
        ([1, 4, 2, 3], {}, [1, 8, 2, 4]),
        ([5, 5, 2, 2], {}, [6, 6, 1, 1]),
        ([5, 5, 5, 0], {}, [4, 4, 4, 0]),
        ([0, 0, 0, 0], {}, [0, 0, 0, 0]),
        ([5, 5, 2, 2], {"favour_ties_share": False}, [8, 8, 2, 2]),
        ([5, 0, 0, 0], {"favour_minimum": 0}, [8, 2, 2, 2]),
        ([1, 4, 2, 3], {"favour_points": [9, 5, 0, 0]}, [0, 9, 0, 5]),
    ],
)
def test_favour_ranks(money, rules, expected):
    state = ending(players=4, money=money, favours=["money"], **rules)
    assert [points(state, seat, "favours") for seat in range(4)] == expected


def test_empty_stacks_and_money():
    castle = ["study 3,0", "parlor 6,0", "pantry -2,1", "stairs 1,3 r3", "hallway_down 1,6"]
    state = ending(castle, stacks={150: 0, "hallway": 0}, money=[29999, 10000])
    assert points(state, 0, "empty stacks") == 2 * 3
    assert [points(state, seat, "money") for seat in (0, 1)] == [2, 1]


def test_no_goal_is_counted_before_the_end():
    state = position(["study 3,0"], bonus=[["living"]], favours=["living"], cards=0)
    assert state.scores() == (4, 1)
    assert finished(state).scores()[0] == 4 + 8 + 2 + 2


@pytest.mark.parametrize(
    ("castles", "money", "rules", "winners"),
    [
        ([["stairs -3,1"]], [0, 900], {}, (0,)),
        ([], [0, 900], {}, (1,)),
        ([], [900, 900], {}, (0, 1)),
        ([["stairs -3,1"]], [0, 900], {"tie_breaks": ["money", "area"]}, (1,)),
        ([["stairs -3,1"]], [0, 900], {"tie_breaks": []}, (0, 1)),
    ],
)
def test_ties(castles, money, rules, winners):
    state = ending(*castles, money=money, bonus=[[], []], starting_scores=[0] * 4, **rules)
    assert (state.scores(), state.winners()) == ((0, 0), winners)
