"""The two rewards that other sources give differently."""

from random import Random

import pytest

import boardwidgets as bw
from tests.games.castles.drawing.looking import groups
from tests.games.castles.helpers import after, points, texts
from tests.games.castles.rules.test_rewards import CHOICES, completing, two_downstairs


def reloaded(state):
    return state.game.from_data(state.to_data())


@pytest.mark.parametrize(("once", "gain"), [(False, 5 + 5), (True, 5)])
def test_two_downstairs_rewards_from_one_placement(once, gain):
    state = two_downstairs(downstairs_per_reward=1, downstairs_once_a_turn=once)
    while state.phase == "choose":
        state = state.play("choose activity")
    assert (points(state, 0, "downstairs rewards"), state.player) == (gain, 1)
    assert not state.downstairs_used


def test_the_one_downstairs_reward_goes_to_the_room_that_has_scored_more():
    state = two_downstairs(downstairs_per_reward=1, downstairs_once_a_turn=True)
    assert points(state.play("choose living"), 0, "downstairs rewards") == 3 + 1


@pytest.mark.parametrize(
    ("once", "again", "rewarded"),
    [
        (False, ("choose corridor", "take hallway"), True),
        (True, ("choose corridor", "take hallway"), False),
        (True, ("choose food", "buy hallway"), True),
    ],
)
def test_a_later_placement_earns_another_only_in_a_new_turn(once, again, rewarded):
    # The Cellar has one door left, and the room in hand completes only itself and the stairs.
    castle = ["stairs -3,1", "cellar -5,1", "stairs 3,1 r2"]
    rules = {"downstairs_per_reward": 1, "downstairs_once_a_turn": once, "corridors_per_turn": 1}
    state = completing("downstairs", *castle, at="6,1", **rules).play("reward downstairs")
    state = reloaded(after(state.replace(pending=()), *again))
    move = "place hallway_down -11,1"
    assert (texts(state.play(move))[0] == f"choose {CHOICES[0]}") == rewarded
    assert ("only one downstairs reward" in state.describe(move)) != rewarded


def test_the_sleeping_reward_takes_no_corridors_by_default():
    with pytest.raises(bw.IllegalMove, match="takes no hallways or stairs"):
        completing("sleeping").play("look hallway")


def test_laid_hallways_are_priced_and_bought_like_rooms():
    state = completing("sleeping", sleeping_lays_corridors=True)
    assert texts(state)[-2:] == ["look hallway", "look stairs"]
    seen = [state]
    for move in ("look hallway", "lay hallway", "lay hallway", "pass"):
        seen.append(seen[-1].play(move))
    assert texts(seen[1]) == ["lay hallway", "done"]
    assert seen[1].describe("lay hallway", viewer=1) == "Seat 0 lays a hallway on the deck."
    assert seen[3].redeal(1, Random(1)).laid == seen[3].laid
    state = seen[-1]
    assert ([o.room for o in state.market[:2]], state.hallways) == (["hallway-4", "hallway-5"], 3)
    state = after(state, "price hallway-4 4000", "price hallway-5 8000")
    while state.phase == "price":
        state = state.play(state.legal_moves()[0])
    assert state.describe("buy hallway-4") == "Seat 1 buys a hallway for 4,000, paid to Seat 0."
    bought = state.play("buy hallway-4")
    assert (bought.hand, bought.hallways) == ("hallway", 3)
    assert bought.money == (15000 + 4000, 15000 + 5000 - 4000)
    rating = dict(zip(texts(state), state.rate_moves(), strict=True))
    assert rating["buy hallway"] > rating["buy hallway-4"] > rating["buy hallway-5"]
    for each in (*seen, state, bought):
        assert reloaded(each) == each
        assert len(each.rate_moves()) == len(each.legal_moves())
        drawn = {
            piece for panel in each.draw(None).panels for piece in groups(panel.group, "piece")
        }
        assert {target.piece for target in each.controls().targets} <= {None, *drawn}


def test_laying_the_last_stairs_empties_their_stack():
    state = completing("sleeping", sleeping_lays_corridors=True, stacks={"stairs": 1, "hallway": 0})
    assert state.why_not("look hallway") == "the hallway stack is empty"
    state = after(state, "look stairs", "lay stairs")
    assert (state.player, state.stairs, state.laid[0].id) == (1, 0, "stairs-1")


def test_a_corridor_cannot_be_both_on_sale_and_in_its_stack():
    with pytest.raises(bw.RuleError, match="stairs-1 is still in its stack"):
        bw.Castles(sleeping_lays_corridors=True).position(market=["stairs-1"])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("downstairs_once_a_turn", "completed (maximum 1 in a turn)"),
        ("sleeping_lays_corridors", "hallways and stairs too"),
    ],
)
def test_how_to_play_tells_the_ruling(rule, words):
    assert words in str(bw.Castles(**{rule: True}).how_to_play())
    assert words not in str(bw.Castles().how_to_play())
