from collections import Counter
from dataclasses import dataclass
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.bots import Greedy, Search
from boardwidgets.bots.search import resolve
from boardwidgets.bots.tree import SearchTree
from tests.benchmarks import strength
from tests.core.toys import Guess, Heap, Nim, Stash, Stashing, Tossing
from tests.trials.endings import Golf, Lifeboat


def choices(bot, state, count=10):
    return Counter(bot(state.redeal(state.player, Random(n)), Random(-n)) for n in range(count))


def test_random_takes_each_move_as_often():
    counts = choices(bw.bots.Random(), Nim().start(0), 900)
    assert len(counts) == 3
    assert all(250 < count < 350 for count in counts.values())


def test_greedy_takes_a_win_and_breaks_ties_by_chance():
    assert set(choices(Greedy(), Nim(stones=3).start(0))) == {"take 3"}
    assert len(choices(Greedy(), Nim().start(0), 30)) == 3


@pytest.mark.parametrize("bot", [Greedy(), Search()])
def test_a_bot_can_be_held_to_some_moves(bot):
    assert bot.choose(Nim(stones=3).start(0), ["take 1", "take 2"], Random(0)) != "take 3"


@pytest.mark.parametrize("base", [bw.bots.Random, Greedy, Search])
def test_a_subclass_never_sees_the_true_cards_even_with_one_move(base):
    seen = []

    class Forced(Stashing):
        def legal_moves(self):
            return super().legal_moves()[:1]

    class Spy(base):
        def choose(self, state, moves, rng):
            seen.append(state)
            return moves[0]

    match = bw.play(Forced(**vars(Stash().start(1))), Spy(), seed=1)
    assert len(seen) == 9 and match.seats[0].startswith("spy")
    for state, true in zip(seen, match.states, strict=False):
        assert state.deck != true.deck and state.luck != true.luck


def test_a_subclass_is_called_and_its_move_is_checked():
    class Cheat(Greedy):
        def __call__(self, state, rng):
            return "take 7"

    with pytest.raises(bw.IllegalMove, match="Bot 'cheat' made an illegal move"):
        bw.play(Nim(), Cheat())


def test_a_subclass_that_changes_nothing_plays_the_same_game():
    ours, theirs = bw.bots.Random(), type("Mine", (bw.bots.Random,), {})()
    games = (bw.play(Stash(), [bot, Search(2), Search(2)], seed=1) for bot in (ours, theirs))
    assert len({match.moves for match in games}) == 1


@pytest.mark.parametrize("stones", [5, 6, 7])
def test_search_leaves_a_multiple_of_four_in_nim(stones):
    assert set(choices(Search(), Nim(stones=stones).start(0))) == {f"take {stones % 4}"}


@pytest.mark.parametrize(("die", "move"), [(1, "keep"), (6, "roll")])
def test_search_plays_for_the_lowest_score(die, move):
    assert set(choices(Search(), Golf(holes=2).start(0).replace(die=die))) == {move}


def test_search_keeps_a_crew_alive():
    state = Lifeboat().start(0).replace(die=6, water=7, rowed=9)
    assert set(choices(Search(), state)) == {"bail"}


def test_search_cannot_foresee_the_dice():
    assert 15 < bw.play(Guess(tosses=50), Search(2), seed=1).scores()[0] < 35


@dataclass(frozen=True)
class Trap(Heap):
    """The game's advice prefers a move that loses."""

    ratings: tuple = ()

    def rate_moves(self):
        return self.ratings if self.stones == 5 else super().rate_moves()


def test_search_overrules_close_advice_and_follows_clear_advice():
    assert set(choices(Search(), Trap(Nim(), 5, ratings=(0, 1, 0)))) == {"take 1"}
    assert set(choices(Search(), Trap(Nim(), 5, ratings=(0, 50, 0)))) == {"take 2"}


@dataclass(frozen=True)
class Indifferent(Tossing):
    """Many moves, with ratings that are all close."""

    def legal_moves(self):
        return list(range(25))

    def rate_moves(self):
        return [move / 100 for move in self.legal_moves()]


@pytest.mark.parametrize("playouts", [2, 3, 7, 64])
def test_search_keeps_to_its_budget(playouts, monkeypatch):
    spent, simulate = [], SearchTree.simulate
    monkeypatch.setattr(SearchTree, "simulate", lambda *given: spent.append(1) or simulate(*given))
    Search(playouts)(Indifferent(Guess(tosses=1)), Random(0))
    assert playouts / 2 < len(spent) <= playouts


def test_search_does_not_depend_on_where_hidden_cards_lie():
    state = Stash().start(1)
    moves = {Search()(state.redeal(0, Random(n)), Random(5)) for n in range(5)}
    assert len(moves) == 1


@pytest.mark.parametrize("game", [bw.Castles, bw.Wolves])
def test_search_repeats_on_our_games(game):
    state = bw.play(game(players=2), "random", seed=1).states[12]
    first, again = (Search(8)(state, Random(3)) for _ in range(2))
    assert first == again
    assert first in state.legal_moves()


def test_a_name_gives_the_bot_back():
    assert Search(playouts=200).name == "search(playouts=200)"
    assert resolve("search(playouts=200)") == Search(200)
    assert resolve("search") == Search()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("search(playouts=10001)", "from 2 to 10,000"),
        ("search(playouts=-5)", "from 2 to 10,000"),
        ("search(playouts=2**99)", "Did you mean 'search'"),
    ],
)
def test_a_bad_name_is_refused(name, words):
    with pytest.raises(ValueError, match=words):
        resolve(name)


@pytest.mark.parametrize("playouts", [1.5, "9", True])
def test_a_budget_is_a_whole_number(playouts):
    with pytest.raises(TypeError, match="whole number"):
        Search(playouts)


def test_the_strength_script_counts_games_and_widens_for_like_seats(capsys):
    strength.main(["--games", "5", "--only", "wolves-greedy"])
    assert "of 6 games" in capsys.readouterr().out
    # Deals whose two games always agree are worth 100 games, and not 200.
    assert strength.interval([0, 1] * 50, 200) == pytest.approx((0.402, 0.598), abs=0.001)
