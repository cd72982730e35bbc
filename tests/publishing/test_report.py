"""The one page on a game: what it leads with, and what it leaves unsaid."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from pandas import DataFrame

import boardwidgets as bw
from boardwidgets.analysis import study
from boardwidgets.publishing import report as reports
from tests.analysis.tiny import Dice, Team, Toss, study_of

WORTHS = {"<b>Axe</b>": 30, "Bow": 2, "Cap": 2, "Dud": -5}


@dataclass(frozen=True)
class Fair(bw.Game):
    """Three times, each seat takes one of two goods that chance offers it."""

    def setup(self, chance):
        return Stall(self, (0, 0), chance.shuffled(WORTHS)[:2])

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            yield {"seat": state.player, "part": move.removeprefix("take ")}


@dataclass(frozen=True)
class Stall(bw.State):
    points: tuple
    offer: tuple

    def legal_moves(self):
        return [f"take {good}" for good in self.offer]

    def apply(self, move, chance):
        points = list(self.points)
        points[self.player] += WORTHS[move.removeprefix("take ")] + chance.roll()
        player = self.next_player if self.turn < 5 else None
        return self.replace(points=tuple(points), offer=chance.shuffled(WORTHS)[:2], player=player)

    def scores(self):
        return self.points

    def estimate(self, seat):
        return self.points[seat]


def report(game, bot="greedy", games=120):
    return bw.report(game, bot, games, jobs=1, progress=False)


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(reports, "_plots", lambda *_: [])


def test_the_page_names_a_strong_and_an_unused_card_and_keeps_their_names_as_text(tmp_path):
    found = report(Fair())
    assert any("“<b>Axe</b>” stands out as the strongest" in each for each in found.problems)
    assert any("unused" in each and "“Dud”" in each for each in found.problems)
    found.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<b>Axe" not in page and "&lt;b&gt;Axe" in page
    assert page.count('class="bw-embed"') == 2 and page.count("data:image/png") >= 5
    assert page.startswith("<!doctype") and page.endswith(found._repr_html_())


@pytest.mark.parametrize(("worth", "leads"), [(20, False), (40, True)])
def test_a_cheap_card_stands_out_only_if_no_other_is_clearly_worth_more(worth, leads):
    ends = ["per_price_low", "per_price_high", "worth_low", "worth_high"]
    table = DataFrame([[2, 3, worth - 2, worth + 2], [1, 1.5, 38, 42]], columns=ends)
    assert reports._leads_all(table, "per_price") == leads


def test_the_evidence_for_a_strong_card_is_the_measure_that_sets_it_apart():
    measures = [name + end for name in ("per_price", "worth") for end in ("", "_low", "_high")]
    rows = [["Tower", 1.2, 0.8, 1.4, 40, 38, 42], ["Ore", 1.1, 0.3, 1.8, 5, 3, 7]]
    table = DataFrame(rows, columns=["part", *measures]).assign(tried=True, uses=6)
    sample = study_of(Dice(), games=6)._sample()
    (problem,) = reports._card_problems(SimpleNamespace(table=table, panels=()), sample)
    assert "40.0 (38.0 to 42.0), and the next, “Ore”, 5.0 (3.0 to 7.0)" in problem.evidence


def test_a_head_start_leads_the_page_and_each_game_is_replayed_once(monkeypatch, no_plots):
    replayed, replay = [], study.replay
    monkeypatch.setattr(study, "replay", lambda *args: replayed.append(args[1]) or replay(*args))
    found = report(Dice(head_start=5, rounds=2), "random")
    assert found.problems[0].startswith("Seat 0 wins too often.")
    assert [replayed.count(game) for game in found.study._games] == [1] * 120


def test_a_fair_game_gets_no_made_up_problem(no_plots):
    found = report(Toss(), "random")
    assert not found.problems and "no clear problem" in found._repr_html_()


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        (Dice(sides=2), "Many games are undecided"),
        (Dice(sides=100), "Luck decides most"),
        (Team(goal=13), "It is almost never won"),
    ],
)
def test_a_planted_problem_is_found(game, problem, no_plots):
    assert any(each.startswith(problem) for each in report(game, "random").problems)
