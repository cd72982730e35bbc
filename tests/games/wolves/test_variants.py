"""A subclass that overrides a public method changes the game."""

import pickle

import pytest

from boardwidgets.games.wolves import Wolves, WolvesState

HOUSES = ["red 4", "red 5 6"]


class Bungalows(Wolves):
    def height(self, house, at_end=False):
        return 10 - len(house.floors)

    def top_points(self, house):
        return 1


class Prebuilt(Wolves):
    def setup(self, chance):
        return self.position(houses=HOUSES)


class Upset(WolvesState):
    def scores(self):
        return super().scores()[::-1]


def test_the_inspection_asks_the_game_for_heights_and_points():
    state = Bungalows(players=2).position(houses=HOUSES, player=None)
    assert state.scores() == (4 + 1 + 3, -1)
    assert pickle.loads(pickle.dumps(state)) == state


def test_a_game_may_start_from_a_position():
    state = Prebuilt(players=2).start(1)
    assert state.scores() == (-1, 7)
    assert state.game.from_data(state.to_data()) == state


def test_the_winners_and_the_last_estimate_follow_a_states_own_scores():
    state = Upset(**vars(Wolves(players=2).position(houses=HOUSES, player=None)))
    assert (state.winners(), state.estimate(0)) == ((0,), 7)


@pytest.mark.parametrize("any_basement", [False, True])
def test_any_basement_may_make_room_for_a_second_wolf(any_basement):
    game = Wolves(players=2, any_basement_makes_room=any_basement)
    houses = ["", "red B1 4, wolf 3 of seat 0 / green B3 5, wolf 4 of seat 0 / yellow 1 6"]
    state = game.position(houses=houses, hands={0: "white 8"}).play("discard white 8")
    assert [str(move)[-1] for move in state.legal_moves()[:-1]] == list("DEF"[not any_basement :])
    full = None if any_basement else "house D is full: it holds 1 wolf"
    assert state.why_not("wolf 5 to house D") == full
    basement = "basement" if any_basement else "B3"
    assert (
        f"A house with a {basement} has room for 2 wolves." in game.how_to_play()["Special cards"]
    )
