"""A beginner's slips, each of which must be named, with the way to fix it."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from tests.core.toys import Guess, Heap, Nim, Tossing


def nim_with(make):
    return type("Slipped", (Nim,), {"setup": lambda self, chance: make(self)})()


def heap_with(**methods):
    return nim_with(lambda game: type("Slipped", (Heap,), methods)(game, 7))


class Undecorated(bw.State):
    stones: int


def test_a_default_that_would_be_passed_over_is_refused():
    class NoDecorator(Nim):
        players: int = 3

    @dataclass(frozen=True)
    class NoType(Nim):
        players = 3

    for game in (NoDecorator, NoType):
        with pytest.raises(bw.RuleError, match=r"Write `players: int = 3`, with @dataclass"):
            game()


def test_a_game_with_slots_keeps_its_defaults():
    @dataclass(frozen=True, slots=True)
    class Slotted(Nim):
        players: int = 3

    assert (Slotted().players, Slotted().stones) == (3, 7)


@pytest.mark.parametrize(
    "make",
    [lambda game: Undecorated(game, 7), lambda game: Heap(stones=7), lambda game: Heap(7, 0)],
)
def test_a_state_that_is_made_wrongly_is_explained(make):
    advice = r"takes the game first.*@dataclass\(frozen=True\)"
    with pytest.raises(bw.PlayError, match=advice):
        bw.play(nim_with(make))
    with pytest.raises(bw.testing.ContractError, match=advice):
        bw.testing.check_game(nim_with(make))


def test_play_in_place_of_apply_is_named():
    game = heap_with(apply=bw.State.apply, play=lambda state, move: state)
    with pytest.raises(bw.PlayError, match="in place of play"):
        bw.play(game)


def test_scores_in_a_dict_never_pick_a_winner_by_their_keys():
    match = bw.play(heap_with(scores=lambda state: {0: 9, 1: 0}), "random", seed=1)
    with pytest.raises(TypeError, match="not a dict"):
        match.winners()


def test_a_failing_game_points_to_check_game():
    with pytest.raises(bw.PlayError, match="check_game"):
        bw.play(heap_with(legal_moves=lambda state: iter(["take 1"])))


@pytest.mark.parametrize(
    ("methods", "problem"),
    [
        ({"scores": lambda state: {0: 9, 1: 0}}, "a list with a number for each of the 2 seats"),
        ({"scores": lambda state: 3}, "scores returns 3"),
        ({"scores": lambda state: [3]}, r"scores returns \[3\]"),
        ({"winners": lambda state: 0}, "winners returns 0"),
        ({"ledger": lambda state, seat: [("a", "b", 0)]}, r"a list of bw\.Line"),
        ({"is_over": lambda state: not state.stones}, "leave is_over out"),
        ({"is_over": property(lambda state: state.stones < 4)}, "leave is_over out"),
    ],
)
def test_check_game_names_a_result_of_the_wrong_form(methods, problem):
    with pytest.raises(bw.testing.ContractError, match=problem):
        bw.testing.check_game(heap_with(**methods), games=3)


def test_check_game_finds_dice_that_ignore_the_seed():
    class Unseeded(Guess):
        def start(self, seed=None):
            return Tossing(self)

    with pytest.raises(bw.testing.ContractError, match="the same for every seed"):
        bw.testing.check_game(Unseeded(tosses=5), games=3)


def test_scores_that_mutate_are_blamed_by_name():
    def scores(state):
        object.__setattr__(state, "last", 1)
        return [0, 0]

    with pytest.raises(bw.testing.ContractError, match="mutates: scores changed"):
        bw.testing.check_game(heap_with(scores=scores), games=3)
