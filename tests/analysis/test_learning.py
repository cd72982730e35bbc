"""bw.learn, on games whose best play can be worked out by hand."""

import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from math import nan
from random import Random

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import boardwidgets as bw
from boardwidgets.analysis import learning, training
from boardwidgets.bots.learner import GAIN
from boardwidgets.tabletop import Tabletop
from examples.funfair import Funfair
from examples.games.connect_four import ConnectFour
from examples.games.forecast import Forecast
from examples.games.forecast import weather as weather_card
from examples.games.nightfall import Nightfall
from examples.games.pig import Pig
from examples.games.reef import CREATURES, Reef
from tests.tabletop.games import Jumble
from tests.trials.deduction import Backstage


@dataclass(frozen=True)
class Weather(bw.Game):
    """Dress for the sky, four times each. A right choice scores, but only at the end."""

    for_rain: str = "take umbrella"

    def setup(self, chance):
        return Day(self, chance.choice(["rain", "sun"]), (0,) * self.players)


@dataclass(frozen=True)
class Day(bw.State):
    sky: str
    right: tuple

    def legal_moves(self):
        return ["take umbrella", "take hat", "take skis"]

    def apply(self, move, chance):
        is_right = move == (self.game.for_rain if self.sky == "rain" else "take hat")
        right = tuple(n + (is_right and seat == self.player) for seat, n in enumerate(self.right))
        player = None if self.turn + 1 == 4 * self.game.players else self.next_player
        return self.replace(sky=chance.choice(["rain", "sun"]), right=right, player=player)

    def scores(self):
        return self.right if self.is_over else (0,) * self.game.players


@dataclass(frozen=True)
class Shells(bw.Game):
    """Each guesses once where the pea is. Only a cheat can do better than chance."""

    def setup(self, chance):
        return Pea(self, chance.choice(["left", "right"]), (0, 0))


@dataclass(frozen=True)
class Pea(bw.State):
    under: str
    points: tuple

    def legal_moves(self):
        return ["left", "right"]

    def apply(self, move, chance):
        points = [*self.points]
        points[self.player] += move == self.under
        under, player = chance.choice(["left", "right"]), None if self.player else 1
        return self.replace(under=under, points=tuple(points), player=player)

    def scores(self):
        return self.points

    def redeal(self, seat, rng):
        return super().redeal(seat, rng).replace(under=bw.Chance(rng).choice(["left", "right"]))


def learn(game, games, **options):
    return bw.learn(game, games=games, seed=1, progress=False, **options)


def favourite(bot, game, sky):
    state = game.start(0).replace(sky=sky)
    return max(zip(bot.rate_moves(state), state.legal_moves(), strict=True))[1]


@pytest.fixture(scope="module")
def weather():
    return learn(Weather(), 400)


def test_it_learns_which_move_suits_which_position(weather):
    assert favourite(weather.bot, Weather(), "rain") == "take umbrella"
    assert favourite(weather.bot, Weather(), "sun") == "take hat"
    match = bw.play(Weather(), [weather.bot, "random"], seed=5)
    assert (match.states[-1].scores()[0], match.seats[0]) == (4, "learned")


def test_the_table_and_the_finding_tell_it_in_the_games_words(weather):
    table = weather.table.set_index("move")
    # It plays at random at first, unless a move decides the game at once.
    assert 0.25 < table.at_first["take skis"] <= 0.333
    assert table.chosen["take skis"] < 0.02
    assert table.when["take umbrella"] in ("sky: rain > 0", "sky: sun ≤ 0")
    assert table.then["take umbrella"] > 0.95
    assert weather.has_learned and "avoid “take skis”" in weather.finding
    assert weather.panels == ("curve", "moves") and weather._repr_png_()


def test_it_goes_on_learning_under_a_variant_and_leaves_the_first_bot_alone(weather):
    variant = Weather(for_rain="take skis")
    bot = learn(variant, 600, start=weather.bot).bot
    assert (bot.games, weather.bot.games) == (1000, 400)
    assert favourite(bot, variant, "rain") == "take skis"
    assert favourite(weather.bot, variant, "rain") == "take umbrella"


def test_one_player_learns_for_the_score_even_if_the_lowest_wins():
    class Worst(Weather):
        lowest_wins = True

    best, worst = learn(Weather(players=1), 400), learn(Worst(players=1), 400)
    assert favourite(best.bot, Weather(players=1), "sun") == "take hat"
    assert favourite(worst.bot, Worst(players=1), "sun") != "take hat"
    assert best.has_learned and worst.has_learned and "scores" in best.finding


class Market(Tabletop):
    """Gold is worth twice as much as silver, but only the rich are offered it."""

    def prepare(self, table):
        for seat in table.seats:
            seat.silver = seat.gold = 0

    def turn(self, table, me):
        wares = ["dust", "mud", "sand", "silver", *["gold"] * (me.silver >= 4)]
        bought = me.choose("buy", wares)
        me.silver, me.gold = me.silver + (bought == "silver"), me.gold + (bought == "gold")
        if table.turn == 11:
            for seat in table.seats:
                seat.score(seat.silver + 2 * seat.gold, "metal")
            table.end()


def test_it_finds_a_better_move_that_a_beginner_is_seldom_offered():
    match = bw.play(Market(), learn(Market(), 600).bot, seed=1)
    assert list(match.states[-1].scores()) == [4 + 2 * 2] * 2


def test_it_blocks_a_rivals_win_and_takes_its_own():
    game = ConnectFour()
    bot, state = learn(game, 8).bot, game.start(0)
    for column in (6, 0, 6, 0, 6):
        state = state.play(column)
    assert bot(state, Random(1)) == 6
    assert bot(state.play(0), Random(1)) == 6


def traits_at(state):
    reader = training.Training(state.game, 4, 1, None, None).bot.reader
    moves = state.legal_moves()
    return dict(zip(map(str, moves), reader.look(state, moves, Random(1)).traits, strict=True))


def test_a_move_is_credited_with_what_the_next_one_of_its_turn_can_gain():
    crabs = [each for each in CREATURES if each.name in ("Crab", "Shark")]
    traits = traits_at(Reef(players=2, offered=16, rounds=3, creatures=tuple(crabs)).start(1))
    # The first tile lies beside the Rock, which a Crab likes and a Shark fears.
    assert (traits["take Crab"][GAIN], traits["take Shark"][GAIN]) == (3, -3)


def test_a_card_is_compared_with_those_of_its_suit_that_have_been_played():
    cards = tuple(weather_card("Rain", rank) for rank in (2, 3, 4, 5, 6, 7))
    state = Forecast(players=2, weeks=1, cards=cards).start(1)
    while not state.table.trick:
        state = state.play(state.legal_moves()[len(state.legal_moves()) // 2])
    for move, traits in traits_at(state).items():
        is_beaten = int(move[-1]) < state.table.trick[0].rank
        assert ("play: a higher one in trick" in traits) == is_beaten
        assert ("play: a lower one in trick" in traits) != is_beaten


def test_it_learns_nothing_from_a_secret_and_says_so():
    result = learn(Shells(), 1500)
    assert not result.has_learned and "learned nothing" in result.finding


@pytest.mark.parametrize("game", [Backstage(players=2), Nightfall(nights=1), bw.Wolves()], ids=type)
def test_it_rates_alike_the_positions_that_its_seat_cannot_tell_apart(game):
    course = training.Training(game, 4, 1, None, None)
    assert list(course) == [1]
    rated = set()
    for state in bw.play(game, "random", seed=2).states[:-1][:20]:
        ratings = course.bot.rate_moves(state)
        assert ratings == course.bot.rate_moves(state.redeal(state.player, Random(7)))
        rated.update(ratings)
    assert len(rated) > 10


@pytest.mark.parametrize("plan", range(3))
def test_a_tabletop_observation_is_that_of_any_redeal(plan):
    for state in bw.play(Jumble(plan=plan, turns=4), "random", seed=plan).states[:-1]:
        for seat in range(3):
            redealt = state.redeal(seat, Random(1))
            assert state.to_observation(seat, None) == redealt.to_observation(seat, None)


def test_a_seat_expects_in_a_hand_what_it_has_not_seen():
    state = Nightfall().start(1)
    own, left, _ = state.to_observation(0, None)["hand"]
    unseen = Counter(Nightfall().animals) - Counter(own)
    assert left == pytest.approx({animal: count / 16 for animal, count in unseen.items()})


def test_it_reads_whatever_a_state_holds():
    @dataclass(frozen=True)
    class Cluttered(Day):
        clutter: tuple = ([1, [2]], {"a": [1]}, {3}, np.eye(2), Enum("Suit", "A").A, 2**2000, nan)
        grid: list = field(default_factory=lambda: [[None, "x"], [0, 1.5], np.arange(2)])
        stock: dict = field(default_factory=lambda: {"wood": 2, (0, 1): 3})

    class Messy(Weather):
        def setup(self, chance):
            return Cluttered(self, "sun", (0, 0))

    assert learn(Messy(), 150).has_learned


def test_a_game_that_hides_things_but_cannot_redeal_is_refused(monkeypatch):
    monkeypatch.setattr(Day, "seen_by_owner", "right")
    with pytest.raises(ValueError, match="Write redeal"):
        learn(Weather(), 10)


def test_a_seed_repeats_for_any_number_of_jobs():
    one, two = learn(Pig(), 12), learn(Pig(), 12, jobs=2)
    assert one.bot.weights and (one.bot.weights, one.finding) == (two.bot.weights, two.finding)


def test_a_seed_repeats_for_any_number_of_threads():
    def weights(threads):
        with threadpool_limits(threads):
            course = training.Training(Funfair(), 60, 1, None, None)
            assert list(course)[-1] == 1
        return course.bot.weights

    assert weights(1) == weights(2)


def test_the_default_budget_is_a_count(monkeypatch):
    monkeypatch.setattr(training, "_WORK_OF_A_ROUND", 2000)
    short, long = (learn(Pig(goal=goal), None).bot.games for goal in (6, 30))
    assert short > 2 * long


def test_an_interrupt_keeps_the_bot(monkeypatch, capsys):
    play = training._self_play

    def interrupted(game, bot, whims, seed, index):
        if index == 10:
            raise KeyboardInterrupt
        return play(game, bot, whims, seed, index)

    monkeypatch.setattr(training, "_self_play", interrupted)
    assert learn(Weather(), 100).bot.games == 8
    assert "keeping the bot that learned from 8 games" in capsys.readouterr().err


def test_an_interrupt_of_its_test_keeps_the_bot_too(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(learning, "_test", interrupted)
    result = learn(Weather(), 8)
    assert result.bot.games == 8 and "interrupted" in result.finding


def test_the_bot_can_be_sent_to_a_python_with_only_the_standard_library():
    bot = learn(Pig(), 40).bot
    script = (
        "import pickle, sys, boardwidgets as bw; from examples.games.pig import Pig;"
        "print(bw.play(Pig(), pickle.load(sys.stdin.buffer), seed=3).moves)"
    )
    command = [sys.executable, "-S", "-c", script]
    done = subprocess.run(command, input=pickle.dumps(bot), capture_output=True, check=True)
    assert done.stdout.decode().strip() == str(bw.play(Pig(), bot, seed=3).moves)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="games must be"):
        learn(Pig(), 0)
    with pytest.raises(TypeError, match="start is the"):
        learn(Pig(), 5, start="greedy")


def test_the_search_takes_its_first_guesses_from_a_learned_guide(weather):
    search = bw.bots.Search(playouts=2, guide=weather.bot)
    match = bw.play(Weather(), [search, "random"], seed=5)
    assert match.states[-1].scores()[0] == 4
    assert match.seats[0] == "search(playouts=2, guide=learned)"


def test_a_guide_plays_the_playouts_and_sees_only_redeals(monkeypatch):
    seen, redeal, dealt = [], Pea.redeal, []

    def noted(state, seat, rng):
        dealt.append((seat, redeal(state, seat, rng)))
        return dealt[-1][1]

    def peeker(state, rng):
        seen.append(state.player)
        assert dealt[-1] == (state.player, state)
        return state.under

    monkeypatch.setattr(Pea, "redeal", noted)
    bw.bots.Search(playouts=8, guide=peeker)(Shells().start(1), Random(1))
    assert seen[0] == 0 and 1 in seen


def test_a_guide_that_makes_an_illegal_move_is_blamed():
    with pytest.raises(bw.PlayError, match="Cannot play 'middle'") as failure:
        bw.play(Shells(), bw.bots.Search(guide=lambda state, rng: "middle"), seed=1)
    assert failure.value.blame == "bot"
