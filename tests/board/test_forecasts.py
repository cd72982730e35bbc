"""Forecasts, their reasons and their futures, in hints and in reviews."""

from dataclasses import dataclass
from random import Random
from threading import Event

import pytest

import boardwidgets as bw
from boardwidgets.board import choices
from examples.games.bakery import Bakery
from examples.games.forecast import Forecast
from examples.games.moonbase import Moonbase
from examples.games.nightfall import Nightfall
from examples.games.reef import Reef
from examples.low_tide import LowTide
from tests.matches.puzzle_positions import played, stall

from .wire import click, frames, present, request


@dataclass(frozen=True)
class Orchard(bw.Game):
    """Seat 0 sells for 3, gives each rival 2, or plants and then waters for a harvest of 7."""

    players: int = 3

    def setup(self, chance):
        return Season(self)


@dataclass(frozen=True)
class Season(bw.State):
    done: tuple = ()

    def legal_moves(self):
        if self.player:
            return ["wait"]
        return ["forget", "water"] if self.done else ["give", "plant", "sell"]

    def apply(self, move, chance):
        player = 0 if move == "plant" else None if self.player else 1
        return self.replace(done=(*self.done, move), player=player)

    def ledger(self, seat):
        if seat:
            return [bw.Line("gifts", "A gift", 2)] * ("give" in self.done)
        harvest = [bw.Line("harvest", "Plums", 7)] * (self.is_over and "water" in self.done)
        return [bw.Line("market", "A sale", 3)] * ("sell" in self.done) + harvest

    def scores(self):
        return [sum(line.points for line in self.ledger(seat)) for seat in range(3)]

    def rate_moves(self):
        return [move in ("plant", "water") for move in self.legal_moves()]


@dataclass(frozen=True)
class GolfOrchard(Orchard):
    lowest_wins = True


@dataclass(frozen=True)
class SecretOrchard(Orchard):
    def setup(self, chance):
        return SecretSeason(self)


@dataclass(frozen=True)
class SecretSeason(Season):
    seen_by_all = ""


@pytest.fixture
def few_trials(monkeypatch):
    monkeypatch.setattr(choices, "_TRIALS", 1)


def hints(presenter):
    """Ask until the forecasts are made, as the page does."""
    while "progress" in (status := click(presenter, "hint")):
        pass
    return status


def told(status, *names):
    return [tuple(each[name] for name in names) for each in status["forecasts"]]


def test_the_hint_is_the_best_forecast_and_the_reasons_come_from_the_ledger():
    presenter = present(Orchard(), "human")
    status = hints(presenter)
    assert status["hint"] == "plant"
    assert told(status, "move", "outlook", "reason") == [
        ("plant", "7.0 ahead", "harvest +7, market −3"),
        ("sell", "3.0 ahead", "harvest −7, market +3"),
        ("give", "2.0 behind", "harvest −7, rivals +2"),
    ]
    rows = {"harvest": "0.0", "market": "3.0", "own total": "3.0", "rivals": "0.0"}
    assert status["forecasts"][1]["rows"] == rows
    assert click(presenter, "hint", "give")["hint"] == "give"


def test_where_the_lowest_score_wins_points_are_told_as_they_are_scored():
    status = hints(present(GolfOrchard(), "human"))
    assert told(status, "move", "outlook", "reason")[0] == (
        "give",
        "2.0 ahead",
        "market −3, rivals +2",
    )
    # The forecast overrules the game's ratings.
    assert status["hint"] == "give"


def test_a_reason_begins_with_what_explains_the_gap_and_not_with_the_largest_row(monkeypatch):
    own = [("fame", 5), ("tax", -4), ("fines", -3)]
    lines = [bw.Line(source, source, points) for source, points in own]
    monkeypatch.setattr(Season, "ledger", lambda at, seat: lines * (not seat and "sell" in at.done))
    last = told(hints(present(Orchard(), "human")), "move", "reason")[-1]
    assert last == ("sell", "tax −4, fines −3, fame +5")


def test_the_move_of_a_bot_that_was_passed_stays_first():
    status = hints(present(Orchard(), "human", hint=lambda *_: "give"))
    assert told(status, "move") == [("give",), ("plant",), ("sell",)]


def test_a_move_is_made_while_the_bot_of_a_hint_still_thinks():
    may_answer = Event()
    presenter = present(Orchard(), "human", hint=lambda *_: may_answer.wait(20) and "give")
    presenter.receive(request(presenter.values, "hint"))
    assert presenter.values["_status"]["progress"] == 0
    click(presenter, "move", "plant")
    assert presenter.place.match.moves == ("plant",)
    may_answer.set()
    presenter.undo()
    assert hints(presenter)["hint"] == "give"


def test_a_seated_bot_that_thinks_of_a_hint_finishes_before_it_moves():
    is_thinking, is_asked_again, calls = Event(), Event(), []

    def careful(state, rng):
        calls.append(f"seat {state.player} begins")
        if state.player == 0:
            is_thinking.set()
            is_asked_again.wait(0.3)
        is_asked_again.set()
        calls.append(f"seat {state.player} ends")
        return state.legal_moves()[0]

    presenter = present(Orchard(), ["human", careful, "random"], hint=careful)
    presenter.receive(request(presenter.values, "hint"))
    assert is_thinking.wait(20)
    click(presenter, "move", "sell")
    assert calls == ["seat 0 begins", "seat 0 ends", "seat 1 begins", "seat 1 ends"]


@pytest.mark.parametrize(("seats", "you"), [(["human", "random", "random"], 0), ("human", None)])
def test_a_future_speaks_to_the_player_as_the_board_does(seats, you, few_trials):
    presenter = present(Orchard(), seats)
    hints(presenter)
    boards = [presenter.values, *click(presenter, "futures")["futures"]]
    assert [values["_outline"]["you"] for values in boards] == [you] * 4


def test_the_work_comes_in_slices_and_a_move_or_a_late_request_ends_it(monkeypatch):
    monkeypatch.setattr(choices, "_SLICE", 0)
    presenter = present(GolfOrchard(), "human")
    status = click(presenter, "hint")
    assert (status["hint"], status["progress"], "forecasts" in status) == ("plant", 0, False)
    late = request(presenter.values, "hint")
    click(presenter, "move", "plant")
    presenter.receive(late)
    assert presenter.error is None and "hint" not in presenter.values["_status"]


@pytest.mark.parametrize(
    "game",
    [bw.Castles(), bw.Wolves(), LowTide(), Forecast(), Nightfall()]
    + [pytest.param(game, marks=pytest.mark.sweep) for game in (Bakery(), Moonbase(), Reef())],
    ids=lambda game: type(game).__name__,
)
def test_hints_and_futures_depend_only_on_what_the_seat_sees(game, few_trials):
    state, rng = game.start(1), Random(1)
    while state.turn < 2 or len(state.legal_moves()) < 2:
        state = state.play(rng.choice(state.legal_moves()))
    twin, answers = state.redeal(state.player, rng), []
    assert twin != state
    for start in (state, twin):
        # Even a board that shows all must not use it.
        presenter = present(start, seed=1, viewer=None)
        hints(presenter)
        status = click(presenter, "futures")
        answers.append((status["error"], status["forecasts"], status["futures"]))
        assert {future["viewer"] for future in status["futures"]} == {state.player}
        assert presenter.place.match.moves == () and len(status["futures"]) > 1
    assert answers[0] == answers[1]


def test_a_game_that_cannot_deal_its_secrets_again_gets_no_forecast():
    presenter = present(SecretOrchard(), "human", viewer=0)
    assert (hints(presenter)["forecasts"], click(presenter, "futures")["futures"]) == ([], [])
    review = bw.review(played(SecretOrchard().start(0), ["give"]), progress=False)
    assert click(bw.Board(review)._presenter, "futures")["futures"] == []


def test_a_puzzle_and_a_seat_that_is_not_to_move_get_no_futures():
    status = click(bw.Board(stall())._presenter, "futures")
    assert status["error"] and "futures" not in status
    presenter = present(Orchard().start(0), viewer=0)
    hints(presenter)
    presenter.receive({"viewer": 1})
    status = click(presenter, "futures")
    assert (status["forecasts"], status["futures"], "hint" in status) == ([], [], False)


def test_a_review_says_why_a_move_that_scores_is_worse_and_shows_the_whole_turn():
    match = played(Orchard().start(0), ["sell", "wait"])
    review = bw.review(match, progress=False)
    board = bw.Board(review)
    presenter = board._presenter
    said = presenter.values["_status"]["coaching"]
    assert f"{said['verdict']} {said['words']}" == (
        "Forecast: It scores +3 now, and in the end it does worse than another move by "
        f"{review.mistakes[0].cost}: harvest −7, market +3."
    )
    assert review.table["loss"].tolist() == [4]
    futures = click(presenter, "futures")["futures"]
    assert [frames(future)[-1]["scores"][0] for future in futures] == [7, 3]
    assert board.match == match

    assert click(presenter, "coach", "show")["coaching"]["verdict"] == "A better move."
    assert (board.match.moves, board.step) == (("plant", "water"), 2)
    click(presenter, "coach", "again")
    click(presenter, "move", "give")
    labels = [("Better move",), ("Move of the game",), ("Your try",)]
    assert told(click(presenter, "futures"), "label") == labels


def test_the_futures_of_a_review_come_from_a_redeal():
    state = bw.Wolves().start(1)
    futures = []
    for start in (state, state.redeal(0, Random(5))):
        review = bw.review(played(start, ["discard white 11"]), playouts=12, progress=False)
        futures.append(click(bw.Board(review)._presenter, "futures")["futures"])
    assert futures[0] == futures[1] != []


def test_a_game_that_fails_in_a_forecast_says_so_and_still_gives_its_hint(monkeypatch):
    presenter = present(Orchard(), "human")
    monkeypatch.setattr(Season, "winners", lambda self: 1 / 0)
    assert "The game failed" in hints(presenter)["error"]
    assert hints(presenter)["hint"] == "plant"
