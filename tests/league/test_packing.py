"""A position arrives as it was sent."""

from dataclasses import dataclass
from typing import Any

import pytest

import boardwidgets as bw
from boardwidgets.league.packing import Packer, Unpacker


@pytest.mark.parametrize("game", [bw.Wolves(), bw.Castles(players=2)], ids=["wolves", "castles"])
def test_positions_arrive_whole(game):
    packer = Packer(game.start(-1))
    unpacker = Unpacker(packer.primer)
    for state in bw.play(game, "random", seed=1).states[::9]:
        arrived = unpacker.unpack(packer.pack(state))
        assert arrived.to_data() == state.to_data() and arrived.game == game


@dataclass(frozen=True)
class Holding(bw.State):
    card: Any = None


@pytest.mark.parametrize("first", [None, lambda: 0])
def test_a_position_may_hold_a_lambda(first):
    packer = Packer(Holding(bw.Game(), first))
    unpacker = Unpacker(packer.primer)
    assert unpacker.unpack(packer.pack(Holding(bw.Game(), lambda: 7))).card() == 7
    assert unpacker.unpack(packer.pack(Holding(bw.Game(), ("a", "b")))).card == ("a", "b")
