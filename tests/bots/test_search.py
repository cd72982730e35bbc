"""The search on games that give it no advice, and whose answers are known."""

from collections import Counter
from dataclasses import dataclass
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.bots import Search
from boardwidgets.bots.search import Prover
from boardwidgets.bots.tree import MAX_MOVES, Information, SearchTree, policy_for
from examples.games.connect_four import ConnectFour
from examples.games.goofspiel import Bids, Goofspiel
from examples.games.nim import Nim
from examples.games.noughts_and_crosses import NoughtsAndCrosses
from examples.games.pig import Pig
from tests.benchmarks.strength.exact import noughts_value
from tests.bots.test_bots import choices
from tests.bots.test_small_games import after


@dataclass(frozen=True)
class Chart(bw.Game):
    """A game written as a table of places: a seat with its moves, or the final scores.

    A move leads to the place of its name. One named "a|b" leads to either, by chance.
    """

    def setup(self, chance):
        return Place(self, "start", player=self.places["start"][0])


@dataclass(frozen=True)
class Place(bw.State):
    name: str

    def legal_moves(self):
        return self.game.places[self.name][1].split()

    def apply(self, move, chance):
        name = chance.choice(move.split("|")) if "|" in move else move
        place = self.game.places[name]
        return self.replace(name=name, player=None if isinstance(place, list) else place[0])

    def scores(self):
        return self.game.places[self.name] if self.is_over else [0] * self.game.players


def chart(players=2, lowest_wins=False, **places):
    return type("Charted", (Chart,), {"places": places, "lowest_wins": lowest_wins})(players).start(
        0
    )


def proven(state):
    moves = state.legal_moves()
    return [moves[index] for index in Prover(state, 10_000).best_moves(moves)]


def picks(state, playouts=16, count=5):
    return set(choices(Search(playouts), state, count))


def test_it_finds_every_win_in_nim():
    for stones in range(1, 22):
        if stones % 4:
            assert picks(Nim(stones=stones).start(0), 64, count=1) == {stones % 4}


@pytest.mark.parametrize("line", ["0", "1", "4", "7", "01", "048", "143", "408"])
def test_it_keeps_the_best_result_at_noughts_and_crosses(line):
    state = after(NoughtsAndCrosses().start(0), line)
    cells = [int(cell) for cell in reversed(line)]
    theirs, mine = frozenset(cells[::2]), frozenset(cells[1::2])
    value = noughts_value(mine, theirs)
    best = {move for move in state.legal_moves() if -noughts_value(theirs, mine | {move}) == value}
    assert picks(state, 64, count=1) <= best
    assert value > 0 or set(proven(state)) == best


def test_it_sees_a_double_threat_in_a_game_too_large_to_solve():
    # Two discs side by side on the floor become three with both ends open, unless one is blocked.
    assert picks(after(ConnectFour().start(0), "223"), 64, count=2) <= {1, 4}
    assert picks(after(ConnectFour().start(0), "2233"), 64, count=2) <= {1, 4}


def test_a_line_that_needs_a_roll_is_not_proven():
    ends = {"won": [1, 0], "lost": [0, 1], "drawn": [0, 0]}
    state = chart(start=(0, "won|lost drawn lost"), **ends)
    for luck in range(10):
        assert proven(state.replace(luck=luck)) == ["won|lost", "drawn"]
    state = chart(
        start=(0, "won|won|won|lost slow"), slow=(1, "last"), last=(0, "lost won"), **ends
    )
    assert picks(state) == {"slow"}


def test_it_wins_quickly_and_loses_slowly():
    ends = {"won": [1, 0], "lost": [0, 1]}
    assert proven(chart(start=(0, "start wait won"), wait=(1, "start"), **ends)) == ["won"]
    assert proven(chart(start=(0, "lost wait"), wait=(1, "won lost"), **ends)) == ["wait"]


def test_a_win_that_needs_a_third_seats_favour_is_not_proven():
    ends = {"first": [1, 0, 0], "second": [0, 1, 0], "shared": [1, 1, 0]}
    state = chart(3, start=(0, "ask shared second"), ask=(2, "first second"), **ends)
    assert proven(state) == ["ask", "shared"]


def test_of_two_sure_wins_it_takes_the_wider():
    ends = {"narrow": [5, 4], "wide": [5, 1], "lost": [9, 10]}
    assert picks(chart(start=(0, "narrow wide lost"), **ends)) == {"wide"}
    assert picks(chart(lowest_wins=True, start=(0, "narrow wide lost"), **ends)) == {"lost"}


@pytest.mark.parametrize(
    ("players", "chooser", "scores", "best"),
    [
        pytest.param(1, 0, lambda points: [points], "risk", id="solo"),
        pytest.param(2, 0, lambda points: [points, 3], "risk", id="two moves in a turn"),
        pytest.param(2, 1, lambda points: [points, points], "risk", id="co-operative"),
        pytest.param(2, 1, lambda points: [points, 3], "safe", id="rivals"),
        pytest.param(4, 2, lambda points: [points, 3] * 2, "risk", id="a partner"),
        pytest.param(4, 1, lambda points: [points, 3] * 2, "safe", id="the other team"),
    ],
)
def test_it_expects_each_seat_to_play_for_itself(players, chooser, scores, best):
    # At random, the next choice is worth 3 points, which is less than the safe 5. Chance stands
    # before each ending, so that the tree has to find this and no proof can.
    ends = {"safe": scores(5), "a": scores(9), "b": scores(0), "c": scores(0)}
    if best == "safe":
        ends |= {"b": scores(9)}
    start = (0, "safe|safe risk|risk")
    state = chart(players, start=start, risk=(chooser, "a|a b|b c|c"), **ends)
    assert picks(state, 32) == {f"{best}|{best}"}


def test_it_chooses_after_a_roll_by_what_was_rolled():
    # Whoever cannot tell heads from tails in the tree values the toss at 5 points, and not 10.
    tosses = {"heads": (0, "right wrong"), "tails": (0, "wrong right")}
    state = chart(1, start=(0, "safe heads|tails"), safe=[7], right=[10], wrong=[0], **tosses)
    assert picks(state, 32) == {"heads|tails"}


def test_it_copes_with_a_game_that_may_never_end():
    places = {"start": (0, "start loop lost"), "loop": (1, "start loop"), "lost": [0, 1]}
    assert picks(chart(**places), 4) <= {"start", "loop"}


def test_it_does_not_read_the_true_luck():
    state = Pig().start(0).replace(pot=19)
    for seed in range(3):
        assert len({Search(2)(state.replace(luck=luck), Random(seed)) for luck in range(8)}) == 1


@pytest.mark.parametrize(
    ("banked", "pot", "move"), [((0, 0), 0, "roll"), ((0, 0), 4, "roll"), ((20, 28), 11, "hold")]
)
def test_it_makes_the_clear_choices_in_pig(banked, pot, move):
    assert picks(Pig().start(0).replace(banked=banked, pot=pot), 64, count=1) == {move}


def test_it_keeps_to_the_moves_that_it_is_given():
    # Taking 1 of 5 stones would win. Of the others, neither does.
    assert Search().choose(Nim(stones=5).start(0), [2, 3], Random(0)) in (2, 3)
    assert Search().choose(Nim(stones=6).start(0), [3, 2], Random(0)) == 2


class Opaque:
    __hash__ = None


@dataclass(frozen=True)
class Piles(bw.State):
    """Nim with a list, a dict and whatever else a first draft may hold."""

    stones: list
    notes: dict

    def legal_moves(self):
        return [[take] for take in (1, 2, 3) if take <= self.stones[0]]

    def apply(self, move, chance):
        left = self.stones[0] - move[0]
        notes = {**self.notes, "last": self.player}
        return self.replace(stones=[left], notes=notes, player=self.next_player if left else None)

    def scores(self):
        return [int(self.is_over and self.notes["last"] == seat) for seat in range(2)]


@pytest.mark.parametrize(("stones", "notes"), [(21, {"seen": {1}}), (9, {"thing": Opaque()})])
def test_states_and_moves_need_no_hash(stones, notes):
    state = Piles(Nim(), [stones], notes)
    assert Search()(state, Random(0)) == [1]
    assert Search(2)(state.replace(stones=[200]), Random(0)) in state.legal_moves()


@dataclass(frozen=True)
class EstimatedBids(Bids):
    def estimate(self, seat):
        return self.points[seat]


@pytest.mark.parametrize("kind", [Bids, EstimatedBids])
@pytest.mark.parametrize("bids", ["", "1", "16"])
def test_no_seat_is_simulated_as_seeing_a_sealed_bid(kind, bids):
    state = after(kind(**vars(Goofspiel().start(0))), bids)
    policy = policy_for(state)
    assert policy.is_random
    assert list(SearchTree(state, state.legal_moves(), policy).scales) == [len(bids)]


def test_the_last_bidder_does_not_see_the_earlier_bids():
    first, second = (after(Goofspiel().start(0), bids) for bids in ("11", "56"))
    assert choices(Search(2), first) == choices(Search(2), second)
    information = Information(first)
    assert information.key(first, 2) == information.key(second, 2)
    assert information.key(first, 0) != information.key(second, 0)


@pytest.mark.parametrize("playouts", [4, 16])
@pytest.mark.parametrize("game", [ConnectFour(), Pig(goal=100), Nim(stones=9000, max_take=40)])
def test_a_unit_of_the_budget_buys_a_fixed_number_of_moves(game, playouts, monkeypatch):
    state, calls, advance = game.start(0), Counter(), bw.State.advance
    monkeypatch.setattr(bw.State, "advance", lambda *given: calls.update("a") or advance(*given))
    Search(playouts)(state, Random(0))
    assert 0.5 < calls["a"] / (playouts * MAX_MOVES) < 1.25
