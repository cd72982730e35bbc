"""Neither a forfeit nor an endless game distorts a ranking."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from tests.analysis.tiny import Dice, Golf, Team

QUIET = {"seed": 1, "progress": False}


def taking(bonus):
    return lambda state, rng: f"take {bonus}"


def crash(state, rng):
    raise RuntimeError("oops")


def wins(game, bots, games):
    return bw.tournament(game, bots, games, **QUIET).table.set_index("bot")["win"].to_dict()


def test_a_bot_that_fails_does_not_win_through_its_second_seat():
    assert wins(Dice(3), [crash, "random"], 20) == {"random": pytest.approx(2 / 3), "crash": 0}


@pytest.mark.parametrize(("game", "winner"), [(Dice, "high"), (Golf, "low")])
def test_the_others_are_still_compared(game, winner):
    bots = {"low": taking(2), "high": taking(5), "crash": crash}
    expected = dict.fromkeys(bots, 0) | {winner: 1}
    assert wins(game(3, sides=1, best=9), bots, 30) == expected


def test_a_team_game_is_ranked_by_score_even_if_every_game_is_forfeited():
    bots = {"low": taking(0), "high": taking(9), "crash": crash}
    ranking = bw.tournament(Team(3, sides=1, best=9), bots, 30, **QUIET)
    assert "mean score" in ranking.finding and ranking.table["bot"].iloc[-1] == "crash"


def test_an_error_has_its_file_and_line():
    errors = bw.tournament(Dice(), [crash, "random"], 6, **QUIET).errors
    line = crash.__code__.co_firstlineno + 1
    expected = ["crash", "test_forfeits.py", line, "RuntimeError: oops", 6]
    assert errors.drop(columns="seed").values.tolist() == [expected]


@dataclass(frozen=True)
class Staring(bw.Game):
    """The first to blink loses."""

    def setup(self, chance):
        return Stare(self)


@dataclass(frozen=True)
class Stare(bw.State):
    loser: int | None = None

    def legal_moves(self):
        return ["stare", "blink"]

    def apply(self, move, chance):
        if move == "blink":
            return self.replace(loser=self.player, player=None)
        return self.replace(player=self.next_player)

    def scores(self):
        return [int(seat != self.loser) for seat in range(2)]


def test_an_endless_game_is_a_draw():
    bots = {"a": lambda s, r: "stare", "b": lambda s, r: "stare", "c": lambda s, r: "blink"}
    ranking = bw.tournament(Staring(), bots, 9, **QUIET)
    assert ranking.table["win"].tolist() == [0.75, 0.75, 0]
    assert (len(ranking.endless), len(ranking.study), len(ranking.forfeits)) == (3, 6, 0)
    assert "3 games never ended" in ranking.finding
