"""What the findings say, on games whose answers are known."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pytest
from matplotlib.container import ErrorbarContainer
from matplotlib.figure import Figure
from scipy.stats import binom

import boardwidgets as bw
from boardwidgets.analysis.runner import PlayedGame
from boardwidgets.analysis.stats import Clusters, against_leader
from examples.games.nim import Nim
from tests.analysis.tiny import QUIET, Dice, Golf, Market, Rolling, Shop, Toss, modest, study_of
from tests.testing.manual import recipe

# About half a minute, read aloud.
MAX_WORDS = 75


def analyses(game, bot):
    """One of each analysis, played by this bot."""
    study, match = study_of(game, bot, 12), bw.play(game, "greedy", seed=1)
    bans = {str(bonus): f"take {bonus}" for bonus in range(3)}
    return [
        *(study.seat_advantage(), study.point_sources(), study.tension()),
        *(study.parts(), study.parts("item 1"), study.part_pairs()),
        bw.compare([game, replace(game, head_start=9, sides=9)], bot, 40, **QUIET),
        bw.sweep(game, "head_start", [0, 4, 8], bot, 40, **QUIET),
        bw.restricted_play(game, bans, bot, 12, **QUIET),
        bw.skill_or_luck(game, ["random", bot], 12, luck_bot=bot, **QUIET),
        bw.tournament(game, ["random", bot], 12, **QUIET),
        bw.win_chances(match, bot, 12, **QUIET),
        bw.rank_moves(match.states[0], bot, 12, **QUIET),
    ]


@dataclass(frozen=True)
class Advised(Shop):
    def setup(self, chance):
        return Estimating(self, (0,) * self.players, (0,) * self.players)


@dataclass(frozen=True)
class Estimating(Rolling):
    def estimate(self, seat):
        return self.scores()[seat]


@pytest.mark.parametrize(
    ("game", "bot", "name", "warned"),
    [
        (Shop(players=4, best=2), "greedy", "greedy", True),
        (Advised(best=2), "greedy", "greedy", False),
        (Shop(best=2), modest, "modest", False),
    ],
)
def test_each_finding_is_short_and_names_its_bot_and_what_it_lacked(game, bot, name, warned):
    for analysis in analyses(game, bot):
        assert name in analysis.finding
        assert ("Greedy had no estimate to go by" in analysis.finding) == warned
        assert len(analysis.finding.split()) <= MAX_WORDS


@dataclass(frozen=True)
class Peeked(Shop):
    def setup(self, chance):
        return Hiding(self, (0,) * self.players, (0,) * self.players)


class Hiding(Rolling):
    seen_by_owner = ("rolled",)


def test_each_finding_says_if_the_bots_were_handed_secrets():
    game = Peeked(best=2)
    for analysis in (*analyses(game, "greedy"), bw.review(bw.play(game, "greedy"), progress=False)):
        assert "knew every secret" in analysis.finding
    assert "secret" not in study_of(game, "random", 6).tension().finding


def test_a_person_who_moves_for_every_seat_is_not_taken_for_a_bot():
    study = study_of(Peeked(best=2), dict.fromkeys(["human", "explorer"], "random"), 6)
    finding = study.tension().finding
    assert "played by people," in finding and "secret" not in finding


def test_greedy_is_known_in_a_seat_that_it_took_over():
    study = study_of(Shop(best=2), dict.fromkeys(["human", "human+greedy"], "random"), 6)
    assert "Greedy had no estimate" in study.tension().finding


def test_many_bots_with_long_names_still_make_a_short_finding():
    bots = {f"{'a very long name ' * 9}{number}": "random" for number in range(31)}
    finding = bw.tournament(Dice(), bots, 93, **QUIET).finding
    assert "played by 31 bots" in finding and len(finding.split()) <= MAX_WORDS


def test_a_folder_of_records_names_people_as_well_as_bots(tmp_path):
    for seed in range(6):
        board = bw.Board(Dice(), seats=["human", "random"], seed=seed)
        board.play("take 0")
        board.match.save(tmp_path / f"{seed}.json")
    assert "played by people and random" in bw.load_study(tmp_path, Dice).tension().finding


def won_by(winners, game, bot="random"):
    players = game.players
    outcomes = [
        PlayedGame(seed, (bot,) * players, (0,) * players, (winner,), 1, b"")
        for seed, winner in enumerate(winners)
    ]
    return bw.Study(game, outcomes)


def test_a_greedy_bots_quirk_in_a_symmetric_game_is_not_blamed_on_the_game():
    # Only the last bid of a round changes a score, so greedy bids at random in the other seats.
    game = recipe("Auction")
    finding = study_of(game, "greedy", 200).seat_advantage().finding
    assert "unequal" not in finding
    assert "may be the bot: it rates all moves alike in seats 0 and 1 only" in finding
    assert "cannot tell" in study_of(game, "random", 200).seat_advantage().finding


def test_uneven_seats_are_reported_even_if_the_games_no_longer_replay():
    finding = won_by([0] * 20, Dice(best=1), "greedy").seat_advantage().finding
    assert "seat 0 wins 100%" in finding and "may be the bot, and not the game" in finding


def plotted(analysis, panel=None):
    """The two ends of each interval of a panel."""
    ax = analysis.plot(Figure().add_subplot(), panel=panel)
    bars = [bar for bar in ax.containers if isinstance(bar, ErrorbarContainer)]
    return [
        ends[:, 0 if bar.has_xerr else 1]
        for bar in bars
        for ends in bar[2][0].get_segments()
        if len(ends)
    ]


def miss(intervals, line):
    return [not low - 1e-8 <= line <= high + 1e-8 for low, high in intervals]


@pytest.mark.parametrize(("players", "others", "tests"), [(2, 20, 1), (4, 45, 4)])
def test_a_seat_is_clear_just_when_its_plot_and_the_exact_test_say_so(players, others, tests):
    verdicts = set()
    for wins in range(24, 40, 2):
        winners = [0] * wins + [1 + game % (players - 1) for game in range(others)]
        fairness = won_by(winners, Dice(players)).seat_advantage()
        clear = fairness.table["clear"].tolist()
        assert clear == miss(plotted(fairness), 1 / players)
        assert clear[0] == (binom.sf(wins - 1, len(winners), 1 / players) < 0.025 / tests)
        assert any(clear) == ("unequal" in fairness.finding)
        verdicts.add(clear[0])
    assert verdicts == {True, False}


def test_near_the_border_each_plot_shows_what_its_finding_says():
    verdicts = defaultdict(set)

    def agree(name, shown, told):
        assert shown == told, name
        verdicts[name].add(told)

    for games in (10, 20, 30, 45, 70, 150):
        game, run = Dice(best=2), {"games": games, **QUIET}
        ranking = bw.tournament(game, [modest, "random"], **run)
        shown = miss(plotted(ranking), ranking.table["win"][0])[1]
        agree("tournament", shown, "clearly ahead" in ranking.finding)
        moves = bw.rank_moves(game.start(1), "random", games, **QUIET)
        shown = all(miss(plotted(moves), moves.table["win"][0])[1:])
        agree("moves", shown, "clearly ahead" in moves.finding)
        both = bw.compare([game, replace(game, head_start=1)], "random", **run)
        agree("compare", any(miss(plotted(both, "wins"), 0)), "’s wins by" in both.finding)
        sweep = bw.sweep(game, "head_start", [0, 1], "random", **run)
        base = sweep.table.query("measure == 'seat 0 wins'")["value"].iloc[0]
        agree("sweep", miss(plotted(sweep, "wins"), base)[1], "’s wins by" in sweep.finding)
        ban = bw.restricted_play(game, "take 2", "greedy", **run)
        agree("ban", miss(plotted(ban, "wins"), 0)[0], "” wins" in ban.finding)
        ladder = bw.skill_or_luck(game, [modest, "random"], luck_bot="greedy", **run)
        line = ladder.plot(Figure().add_subplot()).lines[-1].get_xdata()[0]
        agree("ladder", miss(plotted(ladder), line)[0], "beats" in ladder.finding)
    assert all(seen == {True, False} for seen in verdicts.values()), verdicts


def labels(analysis, panel):
    ax = analysis.plot(Figure().add_subplot(), panel=panel)
    return [label.get_text() for label in ax.get_yticklabels()]


def test_calling_a_coin_is_all_luck():
    ladder = bw.skill_or_luck(Toss(), ["random", "greedy"], 200, luck_bot="greedy", **QUIET)
    assert "it may be all luck" in ladder.finding and "later luck the rest" in ladder.finding
    assert labels(ladder, "luck") == ["Luck of the seed", "Later luck"]


def test_no_analysis_finds_anything_in_a_coin_toss():
    found = [
        study_of(Toss()).seat_advantage(),
        bw.restricted_play(Toss(), "heads", "greedy", games=200, **QUIET),
        bw.tournament(Toss(), ["random", "greedy"], **QUIET),
        bw.rank_moves(Toss().start(1), "greedy", **QUIET),
    ]
    assert all("cannot tell" in analysis.finding for analysis in found)


def perfect(state, rng):
    """In Nim, leave a multiple of four."""
    return state.stones % 4 or 1


def test_each_analysis_gives_the_solution_of_nim():
    assert "seat 0 wins 100%" in study_of(Nim(), perfect, 12).seat_advantage().finding
    assert "“1” does best" in bw.rank_moves(Nim().start(), perfect, 12, **QUIET).finding
    chances = bw.win_chances(bw.play(Nim(), perfect), perfect, 6, **QUIET)
    assert "Seat 0’s chance is 100% throughout" in chances.finding
    table = bw.sweep(Nim(), "stones", range(4, 9), perfect, 6, **QUIET).table
    assert table.query("measure == 'seat 0 wins'")["value"].tolist() == [0, 1, 1, 1, 0]
    # From 21 stones the one winning move is to take 1.
    assert "without “1” wins 0%" in bw.restricted_play(Nim(), "1", perfect, 40, **QUIET).finding
    ladder = bw.skill_or_luck(Nim(), ["random", perfect], 30, luck_bot=perfect, **QUIET)
    assert "perfect beats random" in ladder.finding and "luck" not in ladder.finding
    assert labels(ladder, "luck")[1] == "Random moves"


@pytest.mark.parametrize("game", [Dice(sides=1, best=9), Golf(1, sides=1, best=9)])
def test_a_ladder_in_the_wrong_order_is_said_to_be(game):
    assert (
        "random trails greedy"
        in bw.skill_or_luck(game, ["greedy", "random"], 30, luck_bot="greedy", **QUIET).finding
    )


@pytest.mark.parametrize("markup", [2, 15])
def test_an_overpriced_card_does_not_make_the_others_seem_off(markup):
    parts = study_of(Market(best=2, markup=markup), games=150).parts()
    named = re.search(r"weakest is card 3, at .*\(−(.+) to −(.+)\)", parts.finding)
    assert float(named[2]) - 0.1 < markup < float(named[1]) + 0.1
    assert parts.table.query("clear")["part"].tolist() == ["card 3"]


def test_cards_at_fair_prices_are_left_alone():
    assert "cannot tell any of 6" in study_of(Market(best=2), games=150).parts().finding


@dataclass(frozen=True)
class Guild(Market):
    """Odd cards score 5 less, and bring something that has no value in points."""

    def part_uses(self, states, moves):
        for use in super().part_uses(states, moves):
            odd = use["price"] % 2
            yield use | {"points": use["points"] - 5 * odd, "peers": "odd" if odd else "even"}


def test_a_part_is_compared_only_with_its_peers():
    parts = study_of(Guild(), games=30).parts()
    assert parts.table["surplus"].tolist() == pytest.approx([0] * 6)
    assert "cannot tell any of 6" in study_of(Guild(best=2), games=30).parts().finding


def test_no_type_of_room_is_weak_for_a_reward_that_is_not_counted():
    table = study_of(bw.Castles(players=2), games=6).parts().table
    by_type = (table["surplus"] * table["uses"]).groupby(table["kind"]).sum()
    assert by_type.tolist() == pytest.approx([0] * 8, abs=1e-6)


def test_a_clear_leader_among_many_bots_is_told_from_the_next():
    bots = {"best": lambda state, rng: "take 9"} | {f"bot {n}": "random" for n in range(30)}
    ranking = bw.tournament(Dice(3, sides=1, best=9), bots, 310, **QUIET)
    assert ranking.table["win"][0] < 0.93 and ranking.table["win"][1] > 0.45
    assert "best wins" in ranking.finding and "clearly ahead of the next" in ranking.finding


@pytest.mark.parametrize("odds", [[0.5] * 2, [0.5] * 31, [0.7, 0.7] + [0.2] * 10])
def test_a_leader_that_is_no_better_is_called_clear_about_one_time_in_twenty_at_most(odds):
    rng, games, called = np.random.default_rng(4), 20, 0
    rows, bots = Clusters.of(list(range(games * len(odds)))), np.repeat(range(len(odds)), games)
    for _ in range(150):
        wins = rng.random(len(bots)) < np.array(odds)[bots]
        shares = {bot: rows.share(wins, bots == bot) for bot in range(len(odds))}
        called += not against_leader(sorted(shares, key=lambda b: -shares[b].value), shares)[1]
    assert called <= 10


def test_a_sweep_leads_with_the_fairest_value_and_marks_even():
    sweep = bw.sweep(Dice(head_start=3), "head_start", [-2, 0, 3], "random", 200, **QUIET)
    assert sweep.finding.index("closest to even at head_start=0") < sweep.finding.index("differs")
    assert list(sweep.plot(panel="wins").lines[-1].get_ydata()) == [0.5, 0.5]
    unfair = bw.sweep(Dice(), "head_start", [2, 5], "random", 200, **QUIET)
    assert "closest to even at head_start=2, where seat 0 still wins" in unfair.finding
    seats = bw.sweep(Dice(), "players", [4, 2], "random", 6, **QUIET)
    assert list(seats.plot(panel="wins").lines[-1].get_ydata()) == pytest.approx([0.5, 0.25])
