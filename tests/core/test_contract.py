import json
import math
import pickle
from dataclasses import FrozenInstanceError, dataclass, replace
from enum import Enum
from functools import cached_property
from random import Random
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

import boardwidgets as bw
from boardwidgets.core.data import decode, encode
from tests.core.toys import Guess, Heap, Nim, Stash, Stashing


class Suit(Enum):
    HEARTS = 1


class Pip(NamedTuple):
    suit: Suit
    rank: int


def test_an_unknown_rule_gets_the_nearest_name():
    with pytest.raises(bw.RuleError, match=r"Unknown rule 'stone'\. Did you mean 'stones'"):
        Nim(stone=3)


def test_a_missing_decorator_is_named():
    class Bare(Nim):
        limit: int = 3

    with pytest.raises(bw.RuleError, match=r"@dataclass\(frozen=True\) missing"):
        Bare(limit=4)


@pytest.mark.parametrize(
    "rules", [{"stones": "7"}, {"stones": 7.5}, {"stones": True}, {"players": 0}, {"players": 101}]
)
def test_a_variant_is_checked(rules):
    with pytest.raises(bw.RuleError, match=f"{next(iter(rules))} must be"):
        replace(Nim(), **rules)


def test_lists_and_numpy_numbers_become_plain_rules():
    @dataclass(frozen=True)
    class Priced(Nim):
        prices: tuple = ()

    game = Priced(stones=np.int64(5), prices=[[1], np.arange(2)])
    assert json.dumps(game.to_rules()) == (
        '{"players": 2, "stones": 5, "most": 3, "prices": [[1], [0, 1]]}'
    )
    assert Priced.from_rules(game.to_rules()) in {game}


def test_missing_methods_are_named():
    with pytest.raises(NotImplementedError, match=r"setup\(self, chance\)"):
        bw.Game().start(0)
    with pytest.raises(NotImplementedError, match="legal_moves"):
        bw.State(Nim()).play("go")


def test_play_takes_a_move_or_its_text_and_changes_nothing():
    start = Guess().start(0)
    assert start.play(2) == start.play("2") == start.play(" 2 ") != start
    assert start == Guess().start(0)
    with pytest.raises(FrozenInstanceError):
        start.right = 9


def test_an_illegal_move_gets_its_rule_and_the_nearest_legal_one():
    class Explained(Heap):
        def why_not(self, move):
            return "there are too few stones"

    with pytest.raises(bw.IllegalMove, match=r"'tak 2'.*seat 0.*nearest legal move is 'take 2'"):
        Nim().start(0).play("tak 2")
    with pytest.raises(bw.IllegalMove, match=r"too few stones\. The nearest"):
        Explained(Nim(), 1).play("take 2")
    with pytest.raises(bw.IllegalMove, match="the game is over"):
        Nim(stones=1).start(0).play("take 1").play("take 1")


def test_the_turn_rises_when_the_player_changes():
    class Twice(Heap):
        def apply(self, move, chance):
            return self.replace(stones=self.stones - 1, player=(9 - self.stones) // 2 % 2)

    state, turns = Twice(Nim(), 8), []
    for _ in range(4):
        state = state.play("take 1")
        turns.append(state.turn)
    assert turns == [0, 1, 1, 2]


def test_a_state_built_from_nothing_keeps_its_luck_and_turn():
    class Fresh(Heap):
        def apply(self, move, chance):
            return Fresh(self.game, 5, player=self.next_player)

    after = Fresh(Nim(), 7, luck=99, turn=4).play("take 1")
    assert (after.luck, after.turn) == (99, 5)


def test_replace_drops_cached_values_and_refuses_unknown_fields():
    class Cached(Heap):
        @cached_property
        def double(self):
            return 2 * self.stones

    state = Cached(Nim(), 7)
    assert (state.double, state.replace(stones=1).double) == (14, 2)
    with pytest.raises(TypeError, match="pebbles"):
        state.replace(pebbles=1)


def test_default_winners_ledger_sentence_and_redeal():
    start = Nim(stones=2).start(0)
    end = start.play("take 1").play("take 1")
    assert (start.winners(), end.winners()) == ((0, 1), (1,))
    assert [line.points for line in end.ledger(1)] == [1]
    assert start.describe("take 1", 1) == "Seat 0: take 1."
    redealt = start.redeal(0, Random(1))
    assert redealt != start == redealt.replace(luck=start.luck)


def test_the_default_drawing_hides_what_is_not_declared_open():
    class Plain(Stashing):
        draw = bw.State.draw
        seen_by_owner = "hands"

    state = Plain(Stash(), ((1, 2), (3, 4), (5, 6)), (7, 8), ((),) * 3, ((),) * 3)

    def texts(viewer):
        return list(ElementTree.fromstring(state.to_svg(viewer)).itertext())[:4]

    assert texts(None) == ["hands", "(1, 2), (3, 4), (5, 6)", "deck", "7, 8"]
    assert texts(1) == ["hands", "?, (3, 4), ?", "deck", "?"]
    with pytest.raises(ValueError, match="seat from 0 to 2"):
        state.to_svg(3)


@pytest.mark.parametrize(
    "value",
    [
        None,
        1.5,
        -math.inf,
        "三",
        ((), (1,)),
        [1],
        # The repr of a set changes from one process to the next.
        pytest.param(frozenset("ab"), id="frozenset"),
        {(1, 2): 3},
        Pip(Suit.HEARTS, 4),
    ],
    ids=repr,
)
def test_values_survive_json(value):
    text = json.dumps(encode(value), allow_nan=False)
    back = decode(json.loads(text), {"Pip": Pip, "Suit": Suit})
    assert (back, type(back)) == (value, type(value))


def test_data_names_only_classes_that_the_game_offers():
    with pytest.raises(bw.RecordError, match="not a value that this game holds"):
        decode({"type": "Path", "fields": {}}, {})
    with pytest.raises(TypeError, match="cannot be stored"):
        encode(object())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"extra": 1}, "has the fields"),
        ({"player": 2}, "player cannot be 2"),
        ({"turn": -1}, "turn cannot be -1"),
        ({"stones": "many"}, "breaks the game"),
        ({"stones": 0}, "needs a legal move"),
    ],
)
def test_a_bad_position_is_refused(change, words):
    with pytest.raises(bw.RecordError, match=words):
        Nim().from_data({**Nim().start(0).to_data(), **change})


def test_a_play_error_can_cross_to_another_process():
    error = pickle.loads(pickle.dumps(bw.PlayError("Oh.", 1, 2, 3, "bot")))
    assert (str(error), error.seat, error.step, error.seed, error.blame) == ("Oh.", 1, 2, 3, "bot")


def test_a_rule_without_a_type_is_shown_with_one():
    class Race(bw.Game):
        laps = 8

    with pytest.raises(bw.RuleError, match="write laps: int = 8"):
        Race(laps=6)
