"""Which classes a record may build."""

import json
import sys
from dataclasses import replace
from types import ModuleType

import pytest

import boardwidgets as bw

HELPER = """
from dataclasses import dataclass
from enum import Enum

class Metal(Enum):
    GOLD = 1

@dataclass(frozen=True)
class Token:
    metal: "Metal"
"""
GAME = """
from dataclasses import dataclass, field
from functools import cache
from typing import *
import boardwidgets as bw
from boardwidgets.scene import Token, Track
import box_of_pieces as helper

BUILT = []

class Checked:
    def __post_init__(self):
        BUILT.append(type(self).__name__)

class Piece: ...
class Valued(Protocol):
    value: int

@dataclass(frozen=True)
class Sword(Checked, Piece):  # Has code, and the game never names it.
    value: int

@dataclass
class Printer:  # The same, by another method.
    value: int
    def __init__(self, value):
        BUILT.append("Printer")
        self.value = value

@dataclass(frozen=True)
class Gem(Checked):  # Has code, and the game names it.
    value: int

@dataclass(frozen=True)
class Coin:  # Has no code, and the game never names it.
    value: int

class Pearl(NamedTuple):  # Has no code, and the game names it.
    value: int

class Bag(NamedTuple):
    sword: "Sword | None"

KINDS = dict(gem=Gem)

@cache
def found(kind):
    return KINDS[kind](1)

@dataclass(frozen=True)
class Dig(bw.Game):
    extras: ANNOTATION = field(default_factory=tuple)

    def setup(self, chance):
        return Site(self)

@dataclass(frozen=True)
class Site(bw.State):
    finds: ANNOTATION = ()

    def legal_moves(self):
        return ["dig"]

    def apply(self, move, chance):
        return Deeper(self.game, self.finds)

    def scores(self):
        return [0, 0]

    def draw(self, viewer=None):
        return Track(3)

class Deeper(Site):
    def apply(self, move, chance):
        return self.replace(finds=(*self.loot, Pearl(1)), player=None)

    @property
    def loot(self):
        return [found(kind) for kind in KINDS]
"""


@pytest.fixture(params=["", "from __future__ import annotations"], ids=["objects", "strings"])
def cell(request, monkeypatch):
    """Runs the game's code as a notebook does, and gives its globals."""
    helper, notebook = ModuleType("box_of_pieces"), ModuleType("__main__")
    for module in (helper, notebook):
        monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(HELPER, vars(helper))

    def run(annotation):
        exec(request.param + GAME.replace("ANNOTATION", annotation), vars(notebook))
        return vars(notebook)

    return run


def matches_holding(names, value):
    game = names["Dig"]()
    yield bw.play(game.start(0).replace(finds=(value,)), seed=0)
    yield bw.play(replace(game, extras=(value,)), seed=0)


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        ("tuple[helper.Token, ...]", "helper.Token(helper.Metal.GOLD)"),
        ("Optional[Sequence['helper.Token']]", "helper.Token(helper.Metal.GOLD)"),
        ("tuple[Literal[helper.Metal.GOLD], ...]", "helper.Metal.GOLD"),
        ("tuple[Bag, ...]", "Bag(Sword(1))"),
        ("tuple[Piece, ...]", "Sword(1)"),
        ("tuple[NewType('Blade', Sword), ...]", "Sword(1)"),
        ("tuple", "Gem(1)"),
        ("tuple", "Coin(1)"),
        ("Any", "Gem(1)"),
        ("tuple[Valued, ...]", "Coin(1)"),
        ("'tuple[Undefined, ...]'", "Gem(1)"),
        ("tuple[int, ...]", "Pearl(1)"),
    ],
)
def test_what_a_field_can_hold_comes_back(cell, tmp_path, annotation, value):
    cell(annotation)
    names = cell(annotation)  # The classes of the first run must not be taken.
    for match in matches_holding(names, eval(value, names)):
        match.save(tmp_path / "dig.json")
        assert bw.load(tmp_path / "dig.json", game=names["Dig"]) == match


@pytest.mark.parametrize(
    ("annotation", "kind"),
    [
        ("tuple[helper.Token, ...]", "Sword"),
        ("tuple[helper.Token, ...]", "Gem"),
        ("tuple[helper.Token, ...]", "Coin"),
        ("tuple", "Sword"),
        ("Any", "Printer"),
        ("tuple", "Track"),
        ("tuple", "Checked"),
    ],
)
@pytest.mark.parametrize(("part", "field"), [("rules", "extras"), ("position", "finds")])
def test_no_other_class_is_built(cell, tmp_path, annotation, kind, part, field):
    names, path = cell(annotation), tmp_path / "dig.json"
    next(matches_holding(names, 1)).save(path)
    record = json.loads(path.read_bytes())
    record[part][field] = [{"type": kind, "fields": {"spaces" if kind == "Track" else "value": 1}}]
    path.write_text(json.dumps(record), "utf-8")
    names["BUILT"].clear()
    with pytest.raises(bw.RecordError, match=f"{kind}.*not a value that this game holds.*annotat"):
        bw.load(path, game=names["Dig"])
    assert names["BUILT"] == []


def test_a_class_whose_cell_was_run_again_is_the_new_one(cell):
    names = cell("tuple[Coin, ...]")
    exec("@dataclass(frozen=True)\nclass Coin:\n    value: int", names)
    state = names["Dig"]().start(0).replace(finds=(names["Coin"](1),))
    assert state.game.from_data(state.to_data()) == state
