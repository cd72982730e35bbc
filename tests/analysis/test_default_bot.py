"""The bot that plays when none is named, and what a finding says of bad play."""

from dataclasses import dataclass, replace

import pytest

import boardwidgets as bw
from boardwidgets.analysis import default_bot, training
from examples.games.bakery import Bakery
from examples.games.connect_four import ConnectFour
from examples.games.nim import Nim
from examples.games.pig import Pig
from tests.benchmarks.strength.exact import OptimalPig
from tests.trials.deckbuilder import Moonbase

from .tiny import QUIET, Dice, study_of

SONGS = {"hum": 0, "chant": 1, "croon": 2, "sing": 3, "trill": 4, "yodel": 5}


@dataclass(frozen=True)
class Seeds(bw.Game):
    """Each seat sows twice. Only the crop `best` pays, at the end. A song gives everyone points."""

    players: int = 3
    best: str = "oats"
    #: It changes nothing but which numbers the dice give.
    spare_rolls: int = 0

    def setup(self, chance):
        return Sowing(self)


@dataclass(frozen=True)
class Sowing(bw.State):
    made: tuple = ()
    weather: tuple = ()

    def legal_moves(self):
        return list(SONGS) if self.turn < self.game.players else ["oats", "rye", "corn"]

    def apply(self, move, chance):
        after = self.replace(made=(*self.made, move), player=self.next_player)
        if len(after.made) < 3 * self.game.players:
            return after
        rolls = [chance.roll(2) for _ in range(self.game.spare_rolls + self.game.players)]
        return after.replace(weather=tuple(rolls[self.game.spare_rolls :]), player=None)

    def scores(self):
        seats, songs = self.game.players, sum(SONGS.get(move, 0) for move in self.made)
        return [
            sun + harvest(self.made[seat::seats], self.game) + songs
            for seat, sun in enumerate(self.weather)
        ] or [0] * seats


def harvest(sown, game):
    return 2 * sown.count(game.best)


@pytest.fixture(autouse=True)
def lessons(monkeypatch):
    """Learning is kept short. This lists the bot that each lesson started from."""
    started, real = [], training.Training

    def short(game, games, seed, start, jobs):
        started.append(start)
        return real(game, 240 if games is None else max(games, 400), seed, start, jobs)

    monkeypatch.setattr(training, "Training", short)
    monkeypatch.setattr(default_bot, "_remembered", [])
    monkeypatch.setattr(default_bot, "_MAX_MOVES_SEARCHED", 0)
    return started


def bots_of(study):
    return set(study.results.bot)


def share_of(move, study):
    return sum(match.moves.count(move) for match in study.matches()) / len(study) / 6


def test_a_small_game_is_played_perfectly():
    # Whoever faces a multiple of four loses.
    for stones, winner in ((21, 0), (20, 1)):
        study = bw.simulate(Nim(stones=stones), games=20, **QUIET)
        assert {match.winners() for match in study.matches()} == {(winner,)}
        assert "perfect" in study.seat_advantage().finding


def test_balance_is_exact_for_a_game_that_is_solved():
    found, optimal = bw.balance(Pig(goal=12), "head_start", range(9), **QUIET), OptimalPig(12)
    truths = [optimal.chance(0, start, 0) for start in range(9)]
    assert list(found.table.win[found.table.seat == 0]) == pytest.approx(truths, abs=1e-4)
    assert found.value == min(range(9), key=lambda start: abs(truths[start] - 0.5))
    assert (
        found.finding.startswith("With perfect play, no value makes the seats even")
        and found.plot()
    )


def test_a_larger_game_is_learned_once_and_the_study_is_kept(lessons, tmp_path):
    study = bw.simulate(Seeds(), games=30, **QUIET)
    assert bots_of(study) == {"learned"} and share_of("oats", study) > 0.95
    assert "by learned" in bw.rank_moves(Seeds().start(1), playouts=6, **QUIET).finding
    assert study.results.equals(bw.simulate(Seeds(), games=30, jobs=2, **QUIET).results)
    assert lessons == [None]
    study.save(tmp_path / "study.json")
    opened = bw.load_study(tmp_path / "study.json", Seeds)
    assert opened.tension().finding == study.tension().finding
    assert bw.Board(opened.match(0)).match.moves == study.match(0).moves
    default_bot._remembered.clear()
    assert study.results.equals(bw.simulate(Seeds(), games=30, **QUIET).results)


def test_it_is_learned_again_when_the_code_changes(monkeypatch):
    bw.simulate(Seeds(), games=6, **QUIET)
    monkeypatch.setitem(globals(), "harvest", lambda sown, game: 2 * sown.count("rye"))
    assert share_of("rye", bw.simulate(Seeds(), games=30, **QUIET)) > 0.95


def test_a_variant_that_needs_other_play_gets_it():
    found = bw.compare([Seeds(), Seeds(best="corn")], games=30, **QUIET)
    usual, variant = found.studies.values()
    assert share_of("corn", usual) < 0.05 and share_of("corn", variant) > 0.8


def test_a_rule_that_does_nothing_is_not_called_clear(lessons):
    # Songs do not help to win, so each learned bot has its own habit, and with it a mean score.
    found = bw.sweep(Seeds(), "spare_rolls", [0, 1, 2], games=300, **QUIET)
    assert not found.table.clear.any()
    assert len({study._bots[0] for study in found.studies.values()}) == 1
    assert [start and start.games for start in lessons] == [None, 240, 240]


def test_the_search_plays_only_if_it_is_better_and_the_games_are_few(monkeypatch):
    monkeypatch.setattr(default_bot, "_MAX_MOVES_SEARCHED", 300_000)
    monkeypatch.setattr(default_bot._Chooser, "_learned", lambda *_: "random")
    assert bots_of(bw.simulate(Seeds(), games=6, **QUIET)) == {"search(playouts=16)"}
    assert default_bot.or_default(None, Seeds(), 1000, None, False) in ("random", "greedy")


def test_greedy_plays_if_it_beats_the_learned_bot(monkeypatch):
    monkeypatch.setattr(default_bot._Chooser, "_learned", lambda *_: "random")
    assert bots_of(bw.simulate(Dice(players=3, best=9), games=6, **QUIET)) == {"greedy"}


def test_our_games_and_their_subclasses_keep_greedy(lessons):
    class Mine(bw.Wolves):
        pass

    assert bots_of(bw.simulate(Mine(), games=1, **QUIET)) == {"greedy"} and not lessons


def test_play_that_starts_at_once_searches_where_there_is_no_advice(lessons):
    assert bw.play(Seeds(), seed=1).seats == ("search(playouts=16)",) * 3
    assert bw.Board(ConnectFour(), seed=1).match.seats == ("human", "search(playouts=16)")
    assert bw.Board(Bakery(), seed=1).match.seats[1] == "search(playouts=16)"
    assert bw.Board(bw.Wolves(players=2), seed=1).match.seats == ("human", "greedy")
    assert not lessons


@pytest.mark.parametrize("bots", ["greedy", dict.fromkeys("abc", "greedy")])
def test_bots_that_do_not_beat_random_are_doubted_whatever_the_estimate(bots, monkeypatch):
    monkeypatch.setattr(Sowing, "estimate", lambda state, seat: state.made[seat::3].count("rye"))
    for found in (
        study_of(Seeds(), bots, 20).tension(),
        bw.compare([Seeds(), Seeds(best="rye")], bots, 20, **QUIET),
    ):
        assert "did not do clearly better than random play" in found.finding


def test_own_bots_are_judged_by_their_play():
    def sower(crop):
        return lambda state, rng: "hum" if state.turn < 3 else crop

    assert "better than random" in study_of(Seeds(), sower("rye"), 40).tension().finding
    assert "Take care" not in study_of(Seeds(), sower("oats"), 40).tension().finding


@dataclass(frozen=True)
class Walk(bw.Game):
    goal: int = 20

    def setup(self, chance):
        return Walking(self)


@dataclass(frozen=True)
class Walking(bw.State):
    steps: int = 0

    def legal_moves(self):
        return [0, 1, 2]

    def apply(self, move, chance):
        is_over = self.steps + move >= self.game.goal or self.turn == 29
        return replace(self, steps=self.steps + move, player=None if is_over else self.next_player)

    def scores(self):
        return [self.steps, 0]


def test_games_that_hit_a_limit_are_told_from_games_of_one_length():
    def idle(state, rng):
        return 0

    assert "most games stopped at about 30 turns" in study_of(Walk(), idle, 10).tension().finding
    assert "stopped" not in study_of(Dice(rounds=15), games=10).tension().finding
    assert "stopped" not in study_of(Walk(), games=50).tension().finding


def test_a_tournament_judges_its_play(tmp_path):
    bots = {"idle": lambda state, rng: 0, "slow": lambda state, rng: int(state.turn < 4)}
    ranking = bw.tournament(Walk(), bots, 10, **QUIET)
    ranking.report(tmp_path)
    page = (tmp_path / "index.html").read_text("utf-8")
    for text in (ranking.finding, ranking.matchups.finding, page):
        assert "most games stopped at about 30 turns" in text

    def sowers(*crops):
        bots = {crop: lambda state, rng, c=crop: c if state.turn > 2 else "hum" for crop in crops}
        return bw.tournament(Seeds(), bots | {"chance": "random"}, 40, **QUIET).finding

    assert "rye did not do clearly better than random play" in sowers("rye")
    assert "Take care" not in sowers("rye", "oats")


def test_a_limit_shows_though_answers_to_attacks_add_to_the_turns():
    study = study_of(Moonbase(), "greedy", 10)
    assert len(set(study.results.turns)) > 1 and "like a limit" in study.seat_advantage().finding
