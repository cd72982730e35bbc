"""The cards that work each sum. The numbers are worked out from the rules and the room table."""

import pytest

import boardwidgets as bw
from boardwidgets.games.castles.drawing.reasons import (
    bare_castle_reasons,
    castle_reasons,
    room_reason,
    score_reasons,
)
from boardwidgets.games.castles.placing import is_dead_end
from boardwidgets.games.castles.rooms import CORRIDORS
from tests.games.castles.helpers import finished, position

# The Parlor's four doors lead to the foyer, the Theater, a hallway and stairs.
FULL_PARLOR = (("parlor", -3, 0), ("theater", -4, -5, 1), ("hallway", -6, 3), ("stairs", -6, 1))


def built(*placements):
    castle = bw.Castle()
    for placement in placements:
        castle = castle.place(*placement)
    return castle


def by_piece(reasons):
    return {reason.piece: reason for reason in reasons}


def cards(*placements):
    return by_piece(bare_castle_reasons(built(*placements)))


def sum_of(card):
    return [(term.label, term.points) for term in card.terms], card.total


def test_a_completed_living_room_scores_its_sum_again_and_costs_its_neighbour():
    parlor = cards(*FULL_PARLOR)["parlor"]
    door, again = "door to the Theater (activity)", "completed, so all of it again"
    assert sum_of(parlor) == ([("printed", 4), (door, 1), (again, 5)], 10)
    assert parlor.notes[:2] == ("It costs its neighbours −2 (Theater).", "It is completed.")
    assert "theater" in parlor.concerns


def test_a_wall_costs_the_room_whose_effect_it_is():
    theater = cards(*FULL_PARLOR)["theater"]
    assert sum_of(theater) == ([("printed", 6), ("wall shared with the Parlor (living)", -2)], 4)
    assert "It gives its neighbours +1 (Parlor)." in theater.notes
    assert "Connect 2 more doors to complete it. Reward: 5 points." in theater.notes


def test_a_room_that_counts_the_whole_castle():
    dungeon = cards(("stairs", 3, 1, 2), ("dungeon", 6, -1, 1))["dungeon"]
    assert sum_of(dungeon) == ([("printed", 1), ("counts itself", 2)], 3)
    foyer = cards(("stairs", 3, 1, 2), ("venus_grotto", 6, -1))["foyer"]
    assert "It gives other rooms +1 (Venus Grotto)." in foyer.notes


def test_open_doors_tell_what_they_could_earn():
    assert cards(("study", 3, 0), ("parlor", 6, 0))["study"].notes[:2] == (
        "Each of its 2 open doors can earn +1, with a new living room.",
        "Connect 2 more doors to complete it. Reward: score the room again (+5 so far).",
    )


def test_a_door_against_a_wall_ends_the_hope_of_completing():
    # The Dirt Room lies along the Study's south door, with no door there.
    study = cards(("study", 3, 0), ("hallway", 1, 3, 1), ("dirt_room", 2, 3, 2))["study"]
    assert study.notes[:2] == (
        "Each of its 2 open doors can earn +1, with a new living room.",
        "One door is blocked, so it can no longer be completed.",
    )


@pytest.fixture(scope="module")
def match():
    return bw.play(bw.Castles(players=2), "greedy", seed=8)


def test_no_tile_can_be_connected_to_a_dead_end():
    narrow = 0
    for castle in bw.play(bw.Castles(players=4), seed=3).states[-1].castles:
        plan = castle._plan
        dead_ends = {door for door in plan.unconnected if is_dead_end(plan, door)}
        narrow += sum(not plan.taken & plan.grid.cell(x, y) for x, y, _, _ in dead_ends)
        for room in (*castle.rooms, *CORRIDORS):
            for spot in castle.placements(room):
                assert dead_ends <= castle._extended(spot)._plan.unconnected.keys()
    assert narrow, "No dead end here has a free cell in front."


@pytest.mark.parametrize("seed", [1, 2])
def test_the_cards_add_up_to_the_ledger_through_a_game(seed):
    game = bw.Castles(players=3, downstairs_per_reward=1)
    for state in bw.play(game, "greedy", seed=seed).states:
        goals = score_reasons(state, None)
        for seat, score in enumerate(state.scores()):
            rooms, ledger = castle_reasons(state, seat), state.ledger(seat)
            terms = [term for room in rooms for term in room.terms]
            total = sum(room.total for room in rooms)
            assert {(t.line, t.points) for t in terms} <= {(x.id, x.points) for x in ledger}
            if state.is_over:
                own = {f"seat{seat}-money", *(f"bonus-{card}" for card in state.bonus[seat])}
                total += sum(goal.total for goal in goals if goal.piece in own)
                total += sum(t.points for goal in goals for t in goal.terms if t.seat == seat)
                total += sum(line.points for line in ledger if line.source == "empty stacks")
            assert total == score


def test_a_card_that_has_not_changed_is_the_same_object():
    state = position(["study 3,0"], hand="parlor")
    after = state.play("place parlor 6,0 r0")
    assert castle_reasons(state, 1) is castle_reasons(after, 1)
    assert castle_reasons(state, 0)[0] is castle_reasons(after, 0)[0]


def test_a_room_on_offer_has_the_games_own_reward():
    game = bw.Castles(outdoor_money=700)
    card = room_reason(bw.Castle().room("porch"), game._components, "porch")
    assert sum_of(card) == ([("printed", 1)], None)
    assert card.notes == (
        "Outdoor room, size 250, 2 doors.",
        "It scores +1 for each sleeping room connected to it.",
        "Reward when all its doors are connected: 700 marks.",
    )


def test_goals_are_worked_out_and_rivals_cards_stay_secret():
    state = position(["study 3,0", "parlor 6,0"], favours=["round"], bonus=[["living"], ["food"]])
    seen = by_piece(score_reasons(state, 0))
    assert sum_of(seen["favour-round"]) == ([("Seat 0 has 2", 8), ("Seat 1 has 0", 0)], None)
    assert (seen["bonus-living"].total, seen["bonus-living"].concerns) == (4, ("study", "parlor"))
    assert "bonus-food" not in seen
    assert "favours, bonus cards, empty stacks and money" in seen["score-1"].notes[0]


def test_goals_keep_up_with_money_and_with_a_rivals_castle():
    def counts(state, piece):
        return [term.label for term in by_piece(score_reasons(state, None))[piece].terms]

    state = position(favours=["money"], money=[100, 200])
    assert counts(state, "favour-money") == ["Seat 0 has 100", "Seat 1 has 200"]
    assert counts(state.play("pass"), "favour-money") == ["Seat 0 has 5,100", "Seat 1 has 200"]
    state = position(favours=["round"], hand="study", player=1, builder=0)
    assert counts(state, "favour-round")[1] == "Seat 1 has 0"
    assert counts(state.play("place study 3,0 r0"), "favour-round")[1] == "Seat 1 has 1"


def test_secret_money_stays_secret_on_its_favour():
    def reasons(rivals_money):
        money = [5000, rivals_money]
        return score_reasons(position(favours=["money"], money=money, money_is_public=False), 0)

    assert reasons(1000) == reasons(9000)


def test_a_tie_says_what_broke_it(match):
    end = match.states[-1]
    areas = [sum(tile.kind.size for tile in castle.tiles) for castle in end.castles]
    assert (end.scores(), areas) == ((85, 85), [3725, 4150])
    assert by_piece(score_reasons(end, 0))["result"].notes == (
        "Seat 0 and Seat 1 tie on 85 points.",
        "Seat 1 has the larger castle: area 4,150, against 3,725.",
    )


@pytest.mark.parametrize(
    ("money", "last"),
    [
        ([300, 200], "Seat 0 has more money: 300 marks, against 200."),
        ([200, 200], "Each has 200 marks."),
    ],
)
def test_a_tie_goes_through_the_tie_breaks_in_order(money, last):
    rules = {"starting_scores": (0,) * 4, "pass_money": 0}
    end = finished(position(money=money, bonus=[["food"], ["living"]], cards=0, **rules))
    assert by_piece(score_reasons(end, 0))["result"].notes[1:] == ("Each has area 125.", last)
