"""A subclass that overrides a public method changes the game."""

import pickle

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
