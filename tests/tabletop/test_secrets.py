"""A redeal is built from what a seat knows, and from nothing else."""

from random import Random

import pytest

import boardwidgets as bw
from tests.tabletop.games import Caravan, Jumble, WholeTricks

GAMES = [Caravan(), WholeTricks(), *(Jumble(plan=n, copies=1 + n % 3 * 2) for n in range(12))]


@pytest.mark.parametrize("seed", range(len(GAMES)))
def test_a_redeal_forgets_the_true_table_and_keeps_the_moves(seed):
    game = GAMES[seed]
    for step, state in enumerate(bw.play(game, "random", seed=seed).states[:-1]):
        seat = step % game.players
        dealt = state.redeal(seat, Random(step))
        assert dealt.redeal(seat, Random(0)) == state.redeal(seat, Random(0))
        assert seat != state.player or dealt.legal_moves() == state.legal_moves()
