"""The default sentence on a move tells what a viewer may know, and no more."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.testing import guidance, hash_order
from examples.games.goofspiel import Goofspiel
from tests.core.toys import Stash, Stashing


class Plain(Stashing):
    describe = bw.State.describe


class Remembering(Plain):
    def redeal(self, seat, rng):
        """It depends on where the cards lay."""
        return super().redeal(seat, type(rng)(f"{rng.random()} {self.deck} {self.buried}"))


def stash(table):
    return type("Game", (Stash,), {"table": lambda self: table})()


@pytest.mark.parametrize("table", [Plain, Remembering])
def test_a_buried_card_is_secret_and_a_banked_one_is_told(table):
    for state in bw.play(stash(table), "random", seed=3).states[:-2]:
        for move in state.legal_moves():
            told = f"Seat {state.player}: {move}."
            secret = f"Seat {state.player} moves in secret."
            assert state.describe(move) == state.describe(move, state.player) == told
            assert state.describe(move, state.next_player) == (secret if "bury" in move else told)


def test_the_only_card_in_a_hand_is_still_a_secret():
    class Forced(Plain):
        def legal_moves(self):
            return super().legal_moves()[-1:]

    state = stash(Forced).start(1)
    assert state.describe(state.legal_moves()[0], 1) == "Seat 0 moves in secret."


def test_bids_are_sealed_until_the_last_shows_them_all():
    start = Goofspiel().start(1)
    assert start.describe(4, 2) == start.describe("1", 1) == "Seat 0 moves in secret."
    assert start.play(4).describe(6, 0) == "Seat 1 moves in secret."
    assert start.play(4).play(6).describe(2, 0) == "Seat 2: 2."


@dataclass(frozen=True)
class Minefield(bw.State):
    """A mine's place is public, and its strength is secret."""

    mine: tuple = ()

    def legal_moves(self):
        return [(strength, place) for strength in range(3) for place in range(50)]

    def apply(self, move, chance):
        return self.replace(mine=move, player=1)

    def redeal(self, seat, rng):
        return self.replace(mine=self.mine and (bw.Chance(rng).roll(3) - 1, self.mine[1]))


def test_a_move_with_one_secret_word_is_not_told():
    assert Minefield(Stash()).describe((1, 25), 1) == "Seat 0 moves in secret."


def test_the_check_finds_no_leak_in_the_default_log(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    monkeypatch.setattr(guidance, "_MAX_GAMES", 0)
    assert bw.testing.check_game(stash(Plain), games=3).notes == ()
