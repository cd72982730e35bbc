"""A field with a name that the contract uses is refused when its class is defined."""

from dataclasses import dataclass, make_dataclass
from typing import ClassVar

import pytest

import boardwidgets as bw
from tests.core.toys import Heap, Nim


@pytest.mark.parametrize(
    ("base", "name", "advice"),
    [
        (bw.State, "scores", "points"),
        (bw.State, "draw", "another name"),
        (bw.State, "next_player", "another name"),
        (bw.State, "luck", "another name"),
        (bw.State, "turn", "For whose turn it is, use player"),
        (bw.State, "player", "Leave it out of your class"),
        (bw.State, "seen_by_all", "no type annotation"),
        (bw.Game, "start", "another name"),
        (bw.Game, "how_to_play", "another name"),
        (bw.Game, "paper_components", "another name"),
    ],
)
@pytest.mark.parametrize("default", [(), (0,)])
def test_a_reserved_name_is_refused_at_once(base, name, advice, default):
    with pytest.raises(TypeError, match=f"Mine has a field called {name}, .*{advice}"):
        make_dataclass("Mine", [(name, int, *default)], bases=(base,), frozen=True)


def test_the_game_and_the_declarations_may_have_a_type():
    @dataclass(frozen=True, slots=True)
    class Typed(Heap):
        game: Nim
        seen_by_all: ClassVar[str] = "stones"

    assert Typed(Nim(), 3).play("take 3").scores() == [1, 0]
