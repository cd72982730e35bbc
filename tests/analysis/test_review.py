"""A review of one seat's decisions."""

from dataclasses import dataclass
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.matches.match import begin
from examples.games.connect_four import ConnectFour
from examples.games.nim import Nim
from examples.games.pig import Pig


def review(match, seat=0, **options):
    return bw.review(match, seat, progress=False, **options)


def played(start, moves):
    match = begin(start, ["human"] * start.game.players, 0, None)
    for move in moves:
        match = match.play(move)
    return match


@dataclass(frozen=True)
class Doors(bw.Game):
    """Each door pays its own die, and the top one `extra` more. Three seats cannot be solved."""

    players: int = 3
    rounds: int = 2
    extra: int = 0

    def setup(self, chance):
        return Hall(self, (0,) * self.players)


@dataclass(frozen=True)
class Hall(bw.State):
    points: tuple
    opened: int = 0

    def legal_moves(self):
        return ["left", "middle", "right", "top"] if self.player == 0 else ["wait"]

    def apply(self, move, chance):
        pays = {door: chance.roll() for door in ("left", "middle", "right", "top")}
        pays |= {"wait": 0, "top": pays["top"] + self.game.extra}
        opened = self.opened + (self.player == 0)
        return self.replace(
            points=(self.points[0] + pays[move], *self.points[1:]),
            opened=opened,
            player=None if opened == self.game.rounds else self.next_player,
        )

    def scores(self):
        return self.points


@dataclass(frozen=True)
class GolfDoors(Doors):
    lowest_wins = True


def test_a_solved_game_gives_the_exact_loss_of_either_seat():
    # Whoever leaves a multiple of 4 wins. The stones go 10, 9, 6, 4, 3, 0.
    match = played(Nim(stones=10).start(0), [1, 3, 2, 1, 3])
    assert review(match).table.values.tolist() == [[0, "1", "2", 1, 1, 1]]
    second = review(match, 1)
    assert second.table.values.tolist() == [[1, "3", "1", 1, 1, 1]]
    assert second.finding == (
        "Judged by perfect play, Seat 1 made 1 mistake in 2 decisions. "
        "It is at step 1: “3” loses 100% of the win against “1”."
    )
    assert [second.check(1, move).right for move in (1, 2, 3)] == [True, False, False]


def test_the_game_that_was_played_is_judged_and_not_a_later_try():
    match = played(Nim(stones=10).start(0), [1, 3, 2, 1, 3])
    found = review(match.play(2, 0))
    assert found.table["move"].tolist() == ["1"] and found.match.moves == match.moves


@pytest.mark.parametrize("game", [Nim(), Pig(goal=8)])
def test_nothing_is_found_against_a_perfect_player(game):
    bot = bw.solve(game, progress=False).bot
    for seat in (0, 1):
        found = review(bw.play(game, bot, seed=3), seat)
        assert list(found.table) == ["step", "move", "better", "loss", "low", "high"]
        assert found.table.empty
    assert found._repr_png_().startswith(b"\x89PNG")


def test_luck_is_no_mistake():
    # All doors are alike, so each of these 72 decisions has a rival that only looks better.
    matches = [bw.play(Doors(rounds=12), "random", seed=seed) for seed in range(6)]
    false_alarms = sum(len(review(m, seed=m.seed, playouts=12).table) for m in matches)
    assert false_alarms <= 1


@pytest.mark.parametrize("game", [Doors(extra=3), GolfDoors(extra=-3)])
def test_a_game_with_no_ratings_is_judged_in_points_even_if_unfinished(game):
    found = review(played(game.start(0), ["left"]))
    (row,) = found.table.itertuples()
    assert (row.step, row.move, row.better) == (0, "left", "top")
    assert row.low < 3 < row.high < row.low + 1.5
    assert found.finding.startswith("Judged by random playouts")
    assert found.check(0, "top").right
    assert found.check(0, "right").right is False
    assert found._repr_png_().startswith(b"\x89PNG")


def test_a_large_game_with_no_points_is_judged_in_wins():
    # Three in the first column, and then the win is passed up.
    found = review(played(ConnectFour().start(0), [1, 2, 1, 2, 1, 2, 6]), playouts=12)
    assert found.mistakes[0][:3] == (6, "6", "1")
    assert "of the win" in found.finding


def test_a_planted_placement_is_found():
    match, step = bw.play(bw.Castles(players=2), "greedy", seed=8), 57
    state, planted = match.states[step], "place vestibule 6,-5 r0"
    seat = state.player
    thrown_away = match.states[step + 1].scores()[seat] - state.play(planted).scores()[seat]
    assert thrown_away >= 8
    game = played(match.states[0], [*match.moves[:step], planted])
    first = review(game, seat, playouts=20).table.iloc[0]
    assert (first.step, first.move) == (step, planted)
    assert first.loss == pytest.approx(thrown_away, abs=3)


def test_only_what_the_seat_could_see_counts():
    state = bw.Wolves().start(1)
    twin = state.redeal(0, Random(5))
    assert twin.hands != state.hands
    one, other = (review(played(start, ["discard white 11"])) for start in (state, twin))
    assert len(one.table) == 1
    assert one.table.equals(other.table)
    assert not one.table.equals(review(one.match, seed=1).table)


def test_a_match_with_no_decision_says_so_and_progress_ends(capsys):
    assert "no decision" in bw.review(played(Nim().start(0), [])).finding
    assert "100%" in capsys.readouterr().err


def test_bad_arguments_are_named():
    match = played(Nim(stones=10).start(0), [1])
    with pytest.raises(TypeError, match="takes a match"):
        review(Nim())
    with pytest.raises(ValueError, match="seats are 0 to 1"):
        review(match, 2)
    with pytest.raises(ValueError, match="playouts must be from 12"):
        review(match, playouts=2)
    with pytest.raises(ValueError, match=r"at steps \[0\], not 1"):
        review(match).check(1, 1)
    with pytest.raises(bw.IllegalMove):
        review(match).check(0, 9)
