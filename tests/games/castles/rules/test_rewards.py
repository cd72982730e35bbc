"""The eight rewards, and their chains."""

import pytest

import boardwidgets as bw
from tests.games.castles.helpers import after, points, position, texts

CHOICES = ["living", "activity", "sleeping", "outdoor", "utility", "food", "corridor"]


def cell(name, kind, doors="W0"):
    """A room of 2×2 and 2 points, which one door completes."""
    return bw.Room(name, name.title(), 100, kind, 2, doors=doors)


ROOMS = [
    *bw.Castles().rooms,
    *(cell(kind, kind) for kind in (*CHOICES, "downstairs")),
    cell("passage", "food", "W0 E0"),
    cell("lobby", "corridor", "W0 E0"),
    cell("cellar", "downstairs", "W0 E0"),
]


def completing(kind, *castle, at="3,1", **given):
    """Seat 0 has just placed, and so completed, a room of this type."""
    return position(castle, hand=kind, rooms=ROOMS, **given).play(f"place {kind} {at}")


def two_downstairs(**given):
    """The Fungus Room completes the stairs first; then it and The Hole are completed together."""
    castle = ["pantry -2,1", "stairs 3,1 r2", "fungus_room 6,0"]
    return position(castle, hand="the_hole", **given).play("place the_hole 6,-3")


def test_living_scores_again():
    state = completing("living")
    assert (state.scores()[0], state.player) == (2 + 2, 1)


def test_activity_gives_5_points():
    assert completing("activity").scores()[0] == 2 + 5
    assert completing("activity", activity_points=1).scores()[0] == 2 + 1


def test_outdoor_gives_10000_marks():
    assert completing("outdoor").money == (25000, 15000)
    assert completing("outdoor", outdoor_money=1).money == (15001, 15000)


def test_utility_draws_two_cards_and_keeps_one():
    before = position(hand="utility", rooms=ROOMS)
    first, second = (card.id for card in before.bonus_deck[:2])
    state = before.play("place utility 3,1")
    assert sorted(texts(state)) == sorted([f"keep {first}", f"keep {second}"])
    state = state.play(f"keep {second}")
    assert {*state.bonus[0]} == {*before.bonus[0], second}
    assert (state.bonus_deck[-1].id, state.player) == (first, 1)


def test_sleeping_lays_up_to_two_rooms_which_fill_the_market_first():
    market = {"salon": 4000, "solar": 6000, "shed": 8000, "forum": 10000}
    stacks = {150: ["study", "parlor", "flute_room"], 600: 0}
    state = completing("sleeping", stacks=stacks, market=market)
    assert "the 600 stack is empty" in state.why_not("look 600")
    state = state.play("look 150")
    assert texts(state) == ["lay flute_room", "lay parlor", "lay study", "done"]
    assert len(state.play("done").stack(150)) == 3
    assert len(after(state, "lay study", "done").stack(150)) == 2
    state = after(state, "lay study", "lay parlor")
    assert (state.stack(150), state.player) == (("flute_room",), 1)
    later = state.play("pass")
    assert (later.market[-1].room, later.laid[0].id, later.cards) == (
        "parlor",
        "study",
        state.cards,
    )


def test_a_stack_is_shuffled_after_a_look():
    state = completing("sleeping").play("look 150")
    assert len({state.replace(luck=luck).play("done").stack(150) for luck in range(9)}) > 4


def test_a_reward_with_nothing_to_give_is_skipped():
    assert completing("sleeping", small_stack=0, large_stack=0).player == 1
    assert completing("corridor", stacks={"hallway": 0, "stairs": 0}).player == 1
    assert completing("utility", utility_cards=0).player == 1


def test_food_gives_another_turn_that_is_paid_for():
    state = completing("food")
    assert (state.player, state.phase, state.turn) == (0, "buy", 1)
    assert state.play("buy stairs").money == (12000, 18000)
    assert (state.play("pass").money, state.play("pass").player) == ((20000, 15000), 1)
    assert completing("food", food_turn_pays_builder=False).play("buy stairs").money == (
        12000,
        15000,
    )


def test_corridor_gives_a_free_hallway_or_stairs_if_wanted():
    state = completing("corridor")
    assert texts(state) == ["take hallway", "take stairs", "decline"]
    assert state.play("decline").player == 1
    state = after(state, "take stairs", "place stairs -3,1")
    assert (state.money, state.stairs, state.player) == ((15000, 15000), 3, 1)


@pytest.mark.parametrize(("limit", "phase"), [(1, "buy"), (2, "take")])
def test_one_free_corridor_a_turn(limit, phase):
    state = completing("corridor", "parlor 0,3", corridors_per_turn=limit)
    state = after(state, "take stairs", "place stairs -3,1")
    assert "foyer" in [tile.room for tile in state.castles[0].completed]
    assert state.phase == phase


def test_a_food_turn_comes_last_and_is_a_new_turn():
    state = completing("corridor", "passage 3,1", "parlor 0,3", at="5,1")
    assert state.phase == "take"
    state = after(state, "take hallway", "place hallway 0,6")
    assert (state.player, state.phase) == (0, "buy")
    assert after(state, "buy stairs", "place stairs -3,1").phase == "take"


def test_a_food_turn_may_come_first_by_a_ruling():
    state = completing("utility", "passage 3,1", at="5,1", food_turn_comes_last=False)
    assert texts(state) == ["reward food", "reward utility"]
    state = after(state, "reward food", "pass")
    assert (state.player, state.phase) == (0, "keep")


def test_the_player_orders_the_rewards():
    state = completing("utility", "lobby 3,1", at="5,1")
    assert texts(state) == ["reward corridor", "reward utility"]
    assert after(state, "reward corridor", "decline").phase == "keep"
    state = state.play("reward utility")
    assert state.play(state.legal_moves()[0]).phase == "take"
    assert completing("utility", "lobby 3,1", at="5,1", choose_reward_order=False).phase == "take"


def test_every_second_downstairs_room_gives_a_choice():
    first = completing("downstairs", "stairs 3,1 r2", at="6,1", corridors_per_turn=0)
    assert first.player == 1
    assert texts(two_downstairs()) == [f"choose {kind}" for kind in CHOICES]
    castle = ["stairs 3,1 r2", "downstairs 6,1", "stairs -3,1"]
    second = position(castle, hand="the_hole", rooms=ROOMS, corridors_per_turn=0)
    assert second.play("place the_hole -6,0 r3").phase == "choose"
    rules = {"corridors_per_turn": 0, "downstairs_per_reward": 1}
    assert completing("downstairs", "stairs 3,1 r2", at="6,1", **rules).phase == "choose"


@pytest.mark.parametrize(
    ("kind", "gain", "marks", "player", "phase"),
    [
        ("living", 3 + 1, 0, 1, "buy"),  # the Fungus Room, which counts the Pantry
        ("activity", 5, 0, 1, "buy"),
        ("sleeping", 0, 0, 0, "look"),
        ("outdoor", 0, 10000, 1, "buy"),
        ("utility", 0, 0, 0, "keep"),
        ("food", 0, 0, 0, "buy"),
        ("corridor", 0, 0, 0, "take"),
    ],
)
def test_each_downstairs_choice(kind, gain, marks, player, phase):
    before = two_downstairs()
    state = before.play(f"choose {kind}")
    assert state.scores()[0] - before.scores()[0] == gain == points(state, 0, "downstairs rewards")
    assert (state.money[0] - 15000, state.player, state.phase) == (marks, player, phase)
    assert state.castles[0].score == before.castles[0].score


@pytest.mark.parametrize("counts", [True, False])
def test_a_downstairs_corridor_counts_toward_the_limit(counts):
    state = two_downstairs(downstairs_corridor_counts=counts)
    assert ("choose corridor" in texts(state.replace(corridors_taken=1))) != counts
    # These stairs complete the foyer.
    state = after(state, "choose corridor", "take stairs", "place stairs 1,3 r3")
    assert state.phase == ("buy" if counts else "take")
