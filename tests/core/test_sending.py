"""A game's own code, and its positions, arrive as they were sent."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import pytest

import boardwidgets as bw
from boardwidgets.core.sending import PositionPacker, PositionUnpacker
from boardwidgets.core.source import game_source
from tests.sites import write

STALL = """
from pathlib import Path
from boardwidgets.tabletop import Tabletop, read_pieces

class Stall(Tabletop):
    players: int = 2
    cards: tuple = read_pieces(Path(__file__).with_suffix(".csv"))

    def prepare(self, table):
        pass

    def turn(self, table, me):
        me.score(me.choose("sell", self.cards).points + 10, "sale")
        table.end()
"""


@pytest.mark.parametrize("name", ["stall", "pytest", "random"])
def test_a_loaded_game_follows_its_files_and_leaves_libraries_alone(tmp_path, monkeypatch, name):
    library, file = sys.modules.get(name), tmp_path / f"{name}.py"
    monkeypatch.setitem(sys.modules, "stall", None)
    monkeypatch.delitem(sys.modules, "stall")
    write(tmp_path, {file.name: STALL, f"{name}.csv": "name,points\nFig,1"})
    first = bw.load_game(file)
    edited = STALL.replace("+ 10", "+ 20").replace("Stall", "Shop")
    write(tmp_path, {file.name: edited, f"{name}.csv": "name,points\nFig,2"})
    second = bw.load_game(str(file))
    write(tmp_path, {file.name: "x = 1\nif x"})
    with pytest.raises(ValueError, match="line 2: SyntaxError"):
        bw.load_game(file)
    with pytest.raises(ValueError, match=r"given as file\.py"):
        bw.load_game(tmp_path / f"{name}.csv")
    assert [bw.play(game, "random").scores()[0] for game in (first, second)] == [11, 22]
    assert library in (None, sys.modules[name])


def test_a_loaded_game_is_chosen_by_name_and_follows_the_file_beside_it(tmp_path):
    rules = "from fee import FEE\n" + STALL.replace("+ 10", "+ FEE") + "class Shop(Stall): pass"
    write(tmp_path, {"market.py": rules, "market.csv": "name,points\nFig,1"})
    with patch.dict(sys.modules):
        for fee in (10, 20):
            write(tmp_path, {"fee.py": f"FEE = {fee}"})
            game = bw.load_game(f"{tmp_path}/market.py:Shop")
            assert type(game).__name__ == "Shop"
            assert bw.play(game, "random").scores()[0] == 1 + fee


def test_a_page_gets_the_source_of_the_game_that_was_loaded_last(tmp_path):
    with patch.dict(sys.modules):
        for bonus in ("+ 10", "+ 20"):
            rules = STALL.replace("+ 10", bonus)
            write(tmp_path, {"market.py": rules, "market.csv": "name,points\nFig,1"})
            assert bonus in game_source(type(bw.load_game(tmp_path / "market.py")))


@pytest.mark.parametrize("game", [bw.Wolves(), bw.Castles(players=2)], ids=["wolves", "castles"])
def test_positions_arrive_whole(game):
    packer = PositionPacker(game.start(-1))
    unpacker = PositionUnpacker(packer.primer)
    for state in bw.play(game, "random", seed=1).states[::9]:
        arrived = unpacker.unpack(packer.pack(state))
        assert arrived.to_data() == state.to_data() and arrived.game == game


@dataclass(frozen=True)
class Holding(bw.State):
    card: Any = None


@pytest.mark.parametrize("first", [None, lambda: 0])
def test_a_position_may_hold_a_lambda(first):
    packer = PositionPacker(Holding(bw.Game(), first))
    unpacker = PositionUnpacker(packer.primer)
    assert unpacker.unpack(packer.pack(Holding(bw.Game(), lambda: 7))).card() == 7
    assert unpacker.unpack(packer.pack(Holding(bw.Game(), ("a", "b")))).card == ("a", "b")


CELLS = """
from dataclasses import dataclass
from enum import Enum
import boardwidgets as bw

class Coin(Enum):
    GOLD = 5

@dataclass(frozen=True)
class Purse(bw.State):
    coins: tuple[Coin, ...] = ()
    def legal_moves(self):
        return ["take"] if all(coin is Coin.GOLD for coin in self.coins) else []
    def apply(self, move, chance):
        coins = (*self.coins, Coin.GOLD)
        return self.replace(coins=coins, player=None if len(coins) == 3 else self.next_player)
    def scores(self):
        return [sum(coin.value for coin in self.coins[seat::2]) for seat in (0, 1)]

@dataclass(frozen=True)
class Grab(bw.Game):
    def setup(self, chance):
        return Purse(self)

study = bw.simulate(Grab(), "random", games=2, jobs=2, progress=False)
assert list(study.results["score"]) == [10, 5, 10, 5]

ranking = bw.tournament(Grab(), ["entries", "random"], 6, progress=False)
assert ranking.errors.empty and sorted(ranking.study.results["score"]) == [5] * 6 + [10] * 6

assert bw.Board(Grab().start(1)).to_html(playable=True)
"""
NOTEBOOK = """
import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in sys.stdin.read().split("\\n\\n"):
    shell.run_cell(cell, store_history=True).raise_error()
"""


def test_a_game_in_a_notebooks_cells_reaches_workers_entries_and_pages(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    write(tmp_path, {"entries/ann.py": "def bot(state, rng):\n    return state.legal_moves()[0]"})
    subprocess.run(
        [sys.executable, "-c", NOTEBOOK], input=CELLS, cwd=tmp_path, text=True, check=True
    )
