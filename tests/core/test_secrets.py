"""Which games have secrets, and what the default log and drawing show of them."""

import functools
import re
from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.core import features_of
from boardwidgets.scene import Card, Column
from boardwidgets.testing import hash_order, laws
from examples.games.goofspiel import Bids, Goofspiel
from tests.core.toys import Heap, Nim, Stash, Stashing


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    monkeypatch.setattr(laws, "_MAX_GAMES", 0)


def stash(**declarations):
    defaults = {"describe": bw.State.describe, "draw": bw.State.draw}
    plain = type("Plain", (Stashing,), defaults | declarations)
    return type("Game", (Stash,), {"table": lambda self: plain})()


def texts(state, viewer):
    return [text for text in re.findall(r">([^<>]*)</text>", state.to_svg(viewer)) if text]


def logged(method):
    return functools.wraps(method)(lambda *arguments: method(*arguments))


class Framed(Heap):
    def draw(self, viewer=None):
        return Column([super().draw(viewer).panels[0].group, "A frame"])


class Wordy(Heap):
    def describe(self, move, viewer=None):
        return f"{super().describe(move, viewer)} Well played."


class Handed(Heap):
    def draw(self, viewer=None):
        return [super().draw(viewer), self.hand.draw(viewer)]


class Late(Heap):
    def draw(self, viewer=None):
        return Card(self.stones, face_up=self.turn < 1000 or viewer is None)


@pytest.mark.parametrize(
    ("base", "members", "secrets"),
    [
        (Heap, {}, False),
        (Heap, {"draw": lambda self, viewer=None: Card("viewer")}, False),
        (Heap, {"draw": logged(lambda self, viewer=None: Card(1))}, False),
        (Heap, {"describe": lambda self, move, viewer=None: move}, False),
        (Heap, {"moves_seen_by_all": True}, False),
        (Framed, {}, False),
        (Wordy, {}, False),
        (Handed, {}, True),
        (Late, {"seen_by_all": True}, False),
        (Late, {}, True),
        (Heap, {"draw": lambda self, who=None: [Card(face_up=who == s) for s in (0, 1)]}, True),
        (Heap, {"draw": lambda self, *arguments: Late.draw(self, *arguments)}, True),
        (Heap, {"describe": lambda self, move, viewer=None: "?" if viewer else move}, True),
        (Heap, {"seen_by_all": "last"}, True),
        (Heap, {"moves_seen_by_all": False}, True),
        (Heap, {"redeal": lambda self, seat, rng: self, "seen_by_all": True}, True),
    ],
)
def test_a_game_has_secrets_if_it_could_ever_hide_something(base, members, secrets):
    state = type("Mine", (base,), members)(Nim(), 7)
    assert features_of(state).secrets == secrets
    if "describe" not in members:
        assert ("take 2" not in state.describe("take 2", 1)) == secrets


def test_nothing_shows_until_it_is_declared_and_the_board_says_how():
    start = stash().start(1)
    assert texts(start, 0)[:8] == ["hands", "?", "deck", "?", "banked", "?", "buried", "?"]
    assert "seen_by_all" in start.to_svg(0) and "seen_by_owner" in start.to_svg(0)
    assert "?" not in texts(start, None)
    (told,) = {start.describe(move, 1) for move in start.legal_moves()}
    assert told.startswith("Seat 0 moves in secret. If all moves are open, set moves_seen_by_all")


@pytest.mark.parametrize("owned", ["hands buried", "hands, buried", ("hands", "buried")])
def test_a_seat_sees_the_open_fields_and_its_own_items(owned):
    state = stash(seen_by_all="banked", seen_by_owner=owned).start(1)
    state = state.replace(hands=((1, 2), (3, 4), (5, 6)), banked=((7,), (), ()))
    assert texts(state, 1) == [
        *("hands", "?, (3, 4), ?", "deck", "?"),
        *("banked", "(7), (), ()", "buried", "?, (), ?"),
    ]


def test_only_the_declared_moves_are_told():
    for state in bw.play(stash(moves_seen_by_all="bank"), "random", seed=3).states[:-1]:
        for move in state.legal_moves():
            told = f"Seat {state.player}: {move}."
            secret = f"Seat {state.player} moves in secret."
            assert state.describe(move) == state.describe(move, state.player) == told
            assert state.describe(move, state.next_player) == (secret if "bury" in move else told)


def test_bids_are_sealed_until_the_last_shows_them_all():
    start = Goofspiel().start(1)
    assert start.describe(4, 2) == start.describe("1", 1) == "Seat 0 moves in secret."
    assert texts(start.play(4).play(6), 1)[-2:] == ["bids", "?, 6"]
    assert start.play(4).play(6).describe(2, 0) == "The bids were 4, 6, 2."


def test_the_check_passes_true_declarations_and_notes_missing_ones():
    game = stash(seen_by_all="banked", seen_by_owner="hands buried", moves_seen_by_all="bank")
    assert bw.testing.check_game(game, games=3).notes == ()
    fields, moves = bw.testing.check_game(stash(), games=3).notes
    assert "seen_by_owner" in fields and "moves_seen_by_all" in moves


@pytest.mark.parametrize(
    ("declarations", "problem"),
    [
        ({"seen_by_all": "banked deck"}, "deck is declared to be seen by seat"),
        ({"seen_by_all": True}, "hands is declared to be seen by seat"),
        ({"seen_by_all": "bankd"}, "Did you mean 'banked'"),
        ({"seen_by_owner": "deck"}, "an item for each seat"),
        ({"moves_seen_by_all": "bank bury"}, "through the log: the sentence 'Seat .: bury"),
        ({"seen_by_owner": "hands", "redeal": bw.State.redeal}, "redeal leaves .* as it was"),
    ],
)
def test_the_check_refuses_a_false_declaration(declarations, problem):
    with pytest.raises(bw.testing.ContractError, match=problem):
        bw.testing.check_game(stash(**declarations), games=3)


@dataclass(frozen=True)
class Minefield(bw.State):
    """A mine's place is public, and its strength is secret."""

    mine: tuple = ()

    moves_seen_by_all = True

    def legal_moves(self):
        return [(strength, place) for strength in range(3) for place in range(50)]

    def apply(self, move, chance):
        return self.replace(mine=move, player=None if self.player else 1)

    def scores(self):
        return [0, 0]

    def redeal(self, seat, rng):
        return self.replace(mine=self.mine and (bw.Chance(rng).roll(3) - 1, self.mine[1]))


class OpenBids(Bids):
    moves_seen_by_all = True


@pytest.mark.parametrize(
    "setup",
    [
        lambda game, chance: Minefield(game),
        lambda game, chance: OpenBids(game, (frozenset({1, 2}),) * 2, (0, 0), 1, frozenset({2})),
    ],
)
def test_the_check_finds_a_partly_secret_move_or_a_bid_that_is_declared_open(setup):
    with pytest.raises(bw.testing.ContractError, match="keep the move out of moves_seen_by_all"):
        bw.testing.check_game(type("Game", (bw.Game,), {"setup": setup})(), games=3)
