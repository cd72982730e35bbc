"""Partners each have the whole of a win, rivals split a tie, and no ranking peeks at a secret."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from tests.analysis.test_review import played
from tests.analysis.tiny import QUIET, Dice, Pooling, Rolling, Team, modest, study_of


@dataclass(frozen=True)
class Variant(Team):
    """The game of dice, with one of the states below."""

    kind: str = ""

    def setup(self, chance):
        return globals()[self.kind](self, (0,) * self.players, (0,) * self.players)


class OneScore(Pooling):
    winners = bw.State.winners


class OwnScores(Rolling):
    def winners(self):
        return range(self.game.players) if sum(self.scores()) >= self.game.goal else ()


class Pairs(Rolling):
    def scores(self):
        own = super().scores()
        return [sum(own[seat % 2 :: 2]) for seat in range(4)]


class SecretPairs(Rolling):
    """Seat 0's roll picks its partner, and the two win."""

    def winners(self):
        return 0, 1 + self.rolled[0] % 3


class Verdict(Rolling):
    """Rivals whose scores tell nothing, and who share the win if they tie."""

    def scores(self):
        return [0, 0]

    def winners(self):
        return [seat for seat in (0, 1) if self.taken[seat] == max(self.taken)]


class Silent(OwnScores):
    """All win if seat 0 takes 1, which no score shows."""

    def scores(self):
        return [0] * self.game.players

    def winners(self):
        return range(self.game.players) if self.taken[0] else ()


SURE = [
    (Team(goal=0, best=1), [1, 1]),
    (Team(3, goal=99, best=1), [0, 0, 0]),
    (Variant(kind="OneScore", best=1), [1, 1]),
    (Variant(3, kind="OwnScores", goal=0, best=1), [1, 1, 1]),
    (Variant(4, kind="Pairs", head_start=20, best=1), [1, 0, 1, 0]),
    (Variant(4, kind="Pairs", sides=1, best=1), [0.5] * 4),
    (Variant(kind="Verdict", best=1), [0.5, 0.5]),
    (Dice(3, sides=1, best=1), [1 / 3] * 3),
]


@pytest.mark.parametrize(("game", "wins"), SURE)
def test_every_analysis_gives_a_sure_result_the_same_share(game, wins):
    study, wins = study_of(game, modest, 12), pytest.approx(wins)
    assert study.results.query("game == 0")["win"].tolist() == wins
    assert study.seat_advantage().table["win"].tolist() == wins
    assert bw.win_chances(study.match(0), modest, 6, **QUIET).by_step[0] == wins
    first, mean = wins.expected[0], pytest.approx(sum(wins.expected) / game.players)
    assert bw.rank_moves(game.start(1), modest, 6, moves=["take 0"], **QUIET).table["win"][
        0
    ] == pytest.approx(first)
    assert bw.tournament(game, dict.fromkeys("ab", modest), 12, **QUIET).table["win"].mean() == mean
    assert bw.restricted_play(game, "take 1", modest, 12, **QUIET).table["win"][0] == mean
    assert (
        bw.skill_or_luck(game, [modest] * 2, 12, luck_bot="greedy", **QUIET).table["win"][0] == mean
    )


def test_a_comparison_counts_a_teams_whole_win():
    table = bw.sweep(
        Variant(4, kind="Pairs"), "head_start", [20, -20], "greedy", games=6, **QUIET
    ).table
    assert table.query("measure == 'seat 2 wins'")["value"].tolist() == [1, 0]
    table = bw.sweep(Team(), "goal", [0, 1], "greedy", games=6, **QUIET).table
    assert table.query("measure == 'games won'")["value"].tolist() == [1, 1]


def test_partners_that_change_from_game_to_game_each_win():
    results = study_of(Variant(4, kind="SecretPairs"), games=12).results
    assert set(results["win"]) == {0, 1} and results["win"].sum() == 24


def test_the_lead_changes_between_teams():
    # The teams' scores run 1:0, 1:3, 2:3 and 2:4.
    game = Variant(4, kind="Pairs", sides=1, best=2)
    bot = lambda state, rng: "take 2" if state.player == 1 else "take 0"  # noqa: E731
    found = study_of(game, bot, 6).tension().table.set_index("measure")["value"]
    assert found["lead changes"] == 1


def test_a_review_counts_the_whole_win_that_partners_lost():
    found = bw.review(
        played(Variant(kind="Silent", best=1).start(0), ["take 0"] * 2), progress=False
    )
    assert found.table["loss"].tolist() == [1] and "100% of the win" in found.finding


def test_the_solver_tells_partners_from_rivals_by_the_whole_game():
    for goal in (0, 99):
        with pytest.raises(ValueError, match="win or lose together"):
            bw.solve(Team(sides=1, goal=goal), progress=False)
    assert bw.solve(Dice(sides=1), progress=False).chances == (0.5, 0.5)


@dataclass(frozen=True)
class Boxes(bw.Game):
    players: int = 1

    def setup(self, chance):
        return Shelf(self, chance.roll(20))


@dataclass(frozen=True)
class Shelf(bw.State):
    prize: int
    won: int = 0

    def legal_moves(self):
        return list(range(1, 21))

    def apply(self, move, chance):
        return self.replace(won=int(move == self.prize), player=None)

    def scores(self):
        return [self.won]

    def redeal(self, seat, rng):
        return super().redeal(seat, rng).replace(prize=bw.Chance(rng).roll(20))


def test_no_analysis_of_a_position_depends_on_what_its_seat_cannot_see():
    def tables(state):
        match = played(state, [1])
        chances = bw.win_chances(match, "greedy", playouts=20, **QUIET)
        found = (
            bw.rank_moves(state, "greedy", playouts=10, **QUIET),
            bw.review(match, progress=False),
        )
        return [each.table.to_dict() for each in (chances, *found)]

    one, other = (Boxes().start(seed).replace(prize=prize) for seed, prize in ((1, 12), (2, 17)))
    assert tables(one) == tables(other)


def test_a_held_back_bot_does_not_see_the_prize():
    def peeker(state, rng):
        return state.prize

    ban = lambda state, move: move == state.prize  # noqa: E731
    for bot in (peeker, "greedy"):
        table = bw.restricted_play(Boxes(), ban, bot, 60, **QUIET).table
        assert abs(table["score_change"][0]) < 0.2
    ladder = bw.skill_or_luck(Boxes(), ["random", peeker], 60, luck_bot=peeker, **QUIET)
    assert not ladder.table["clear"][0]


def test_names_do_not_become_formulas_in_a_table():
    ranking = bw.tournament(Dice(), dict.fromkeys(["=1+1", "@b"], "random"), 6, **QUIET)
    assert set(ranking.table["bot"]) == set(ranking.study.results["bot"]) == {"'=1+1", "'@b"}
