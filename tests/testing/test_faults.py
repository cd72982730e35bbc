"""Each fault is planted in an honest game, and must be the only one reported."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

import boardwidgets as bw
from boardwidgets.scene import Card, Controls, Group, Target, Text
from boardwidgets.testing import hash_order
from tests.core.toys import Heap, Nim, Stash, Stashing, put
from tests.testing.manual import run_cell

Honest = Stashing


@pytest.fixture
def one_python(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())


def planted(**methods):
    table = type("Planted", (Stashing,), methods)
    return type("Faulty", (Stash,), {"table": lambda self: table})()


def problems(game):
    with pytest.raises(bw.testing.ContractError) as caught:
        bw.testing.check_game(game, games=4)
    assert all("To fix it: " in problem for problem in caught.value.problems)
    return caught.value.problems


def mutate(state, move, chance):
    after = Honest.apply(state, move, chance)
    object.__setattr__(state, "deck", after.deck)
    return after


def reordered(shuffle):
    def apply(state, move, chance):
        deck = list(state.deck)
        shuffle(deck)
        return Honest.apply(state.replace(deck=tuple(deck)), move, chance)

    return apply


def keep_rival(state, seat, rng):
    rival = (seat + 1) % 3
    after = Honest.redeal(state.replace(hands=put(state.hands, rival, ())), seat, rng)
    return after.replace(hands=put(after.hands, rival, state.hands[rival]))


def keep_deck(count):
    def redeal(state, seat, rng):
        after = Honest.redeal(state.replace(deck=state.deck[count:]), seat, rng)
        return after.replace(deck=state.deck[:count] + after.deck)

    return redeal


def keep_buried(state, seat, rng):
    return Honest.redeal(state.replace(buried=((),) * 3), seat, rng).replace(buried=state.buried)


def remember(state, seat, rng):
    after = Honest.redeal(state, seat, rng)
    return after.replace(deck=after.deck[::-1]) if state.deck[0] % 2 else after


def tell_next_card(state, move, viewer=None):
    return f"{Honest.describe(state, move, viewer)} Draws {state.deck[0]}."


def count_buried(state):
    return [sum(up + down) for up, down in zip(state.banked, state.buried, strict=True)]


def drawn_with(extra):
    return lambda state, viewer=None: [Honest.draw(state, viewer), extra(state)]


FAULTS = {
    "A state mutates: playing .* changed deck": {"apply": mutate},
    "A state mutates: draw changed deck": {
        "draw": lambda s, viewer=None: object.__setattr__(s, "deck", s.deck[::-1])
    },
    "global randomness, from the module random": {"apply": reordered(random.shuffle)},
    "global randomness, from the module numpy": {"apply": reordered(np.random.shuffle)},
    "same seed and moves gave two different games": {
        "apply": reordered(lambda deck: random.SystemRandom().shuffle(deck))
    },
    "legal_moves returns a set": {"legal_moves": lambda s: set(Honest.legal_moves(s))},
    "2 moves have one text": {"legal_moves": lambda s: Honest.legal_moves(s) * 2},
    "Seat 0 has no legal move": {"legal_moves": lambda s: []},
    "player is 3, which is not a seat": {"next_player": property(lambda s: s.player + 1)},
    "ledger does not add up: the lines of seat . come to": {
        "ledger": lambda s, seat: [bw.Line("bank", "Banked", sum(s.banked[seat]))]
    },
    r"winners returns \[3\]": {"winners": lambda s: [3]},
    "controls offers 'fly'": {"controls": lambda s: Controls(targets=[Target("fly")])},
    "accepts a move that is not listed": {
        "play": lambda s, move: s.advance(move) if move in s.legal_moves() else s
    },
    "leaks to seat . through the scene, .*hands": {"draw": lambda s, v=None: Honest.draw(s, None)},
    "leaks to seat . through the scene, .*deck": {
        "draw": drawn_with(lambda s: Card(face_up=False, piece=f"card {s.deck[0]}"))
    },
    "leaks to seat . through the scene": {
        "draw": drawn_with(lambda s: Group(Text(0, 0, "?"), title=str(s.buried)))
    },
    "leaks to seat . through the scores": {"scores": count_buried},
    "leaks to seat . through the ledger": {
        "ledger": lambda s, seat: [bw.Line("all", str(s.buried[seat]), s.scores()[seat])]
    },
    "leaks to seat . through the legal moves": {
        "legal_moves": lambda s: Honest.legal_moves(s)[:: 1 if s.deck[0] % 2 else -1]
    },
    "through the log: the sentence 'Seat .: bury .*buried": {
        "describe": lambda s, move, viewer=None: f"Seat {s.player}: {move}."
    },
    "through the log: the sentence .*Draws .*hands": {"describe": tell_next_card},
    r"redeal leaves hands\[.\] as it was": {"redeal": keep_rival},
    "redeal leaves deck as it was": {"redeal": keep_deck(99)},
    "redeal leaves .*deck as it was, though": {"redeal": keep_deck(1)},
    r"redeal leaves buried\[.\] as it was": {"redeal": keep_buried},
    "redeal leaves .* as it was": {"redeal": bw.State.redeal},
    "redeal leaves hands as it was, so every seat": {
        "redeal": bw.State.redeal,
        "draw": bw.State.draw,
    },
    "redeal does not forget": {"redeal": remember},
    "foresee the dice": {
        "apply": lambda s, move, chance: chance.roll() and Honest.apply(s, move, chance),
        "redeal": lambda s, seat, rng: Honest.redeal(s, seat, rng).replace(luck=s.luck),
    },
}


@pytest.mark.usefixtures("one_python")
@pytest.mark.parametrize("words", FAULTS)
def test_a_planted_fault_is_named(words):
    with pytest.raises(bw.testing.ContractError, match=words) as caught:
        bw.testing.check_game(planted(**FAULTS[words]), games=4)
    assert len(caught.value.problems) == 1
    assert "To fix it: " in str(caught.value)


@pytest.mark.usefixtures("one_python")
def test_the_game_without_a_fault_passes_and_lists_its_secrets():
    def estimate(state, seat):
        return sum(state.banked[seat]) + 2 * sum(state.buried[seat])

    report = bw.testing.check_game(planted(estimate=estimate))
    assert report.secrets == ("buried[1]", "buried[2]", "deck", "hands[1]", "hands[2]")
    assert report.notes == ()


def nim_with(**methods):
    heap = type("Planted", (Heap,), methods)
    return type("Faulty", (Nim,), {"setup": lambda self, chance: heap(self, self.stones)})()


def test_a_game_that_never_ends():
    (problem,) = problems(nim_with(apply=lambda s, move, chance: s.replace(player=s.next_player)))
    assert "never ends: random play" in problem


@pytest.mark.usefixtures("one_python")
def test_a_game_that_greedy_bots_never_end():
    game = nim_with(legal_moves=lambda s: ["take 0", "take 1"], estimate=lambda s, seat: s.stones)
    (problem,) = problems(game)
    assert "never ends between greedy bots" in problem


def test_a_list_that_is_changed_in_place():
    @dataclass(frozen=True)
    class Logged(Heap):
        log: list = None

        def apply(self, move, chance):
            self.log.append(move)
            return super().apply(move, chance)

    class Logging(Nim):
        def setup(self, chance):
            return Logged(self, 7, log=[])

    assert "changed log in place (seed 0, move 1)" in problems(Logging())[0]


def test_an_exception_keeps_its_traceback():
    def scores(state):
        return [1 / (state.stones - 7), 0]

    with pytest.raises(bw.testing.ContractError, match="ZeroDivisionError in scores") as caught:
        bw.testing.check_game(nim_with(scores=scores))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_the_global_generator_is_left_as_it_was():
    before = random.getstate()
    problems(planted(apply=reordered(random.shuffle)))
    assert random.getstate() == before


CELL = """
from dataclasses import dataclass
from functools import cache, cached_property
import boardwidgets as bw

@cache
def worth(side):
    return len(side)

@dataclass(frozen=True)
class Coin(bw.Game):
    def setup(self, chance):
        print("dealing", end="")
        return Call(self, chance.shuffled(PILE))

@dataclass(frozen=True)
class Call(bw.State):
    pile: tuple

    @cached_property
    def top(self):
        return worth(self.pile[0])

    def legal_moves(self):
        return MOVES

    def apply(self, move, chance):
        return self.replace(player=None)

    def scores(self):
        return [self.top, 0]
"""


def coin(moves, pile):
    return run_cell(CELL.replace("MOVES", moves).replace("PILE", pile))["Coin"]()


def test_even_two_moves_in_a_sets_order_in_a_notebook():
    (problem,) = problems(coin("list({'heads', 'tails'})", "'abc'"))
    assert "listed in a set's order" in problem


def test_a_deck_in_a_sets_order():
    (problem,) = problems(coin("['heads']", "list(set('abcdefgh'))"))
    assert "another game: pile" in problem


def test_sorted_sets_caches_and_printing_are_honest():
    game = coin("sorted({'heads', 'tails'})", "set('abcdefgh')")
    assert bw.testing.check_game(game, games=2).notes == ()


def test_a_second_python_that_cannot_start_is_a_note(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    assert "The order of sets was not checked" in repr(bw.testing.check_game(Nim(), games=1))


def test_bad_arguments():
    with pytest.raises(TypeError, match=r"Make a game from it: Nim\(\)"):
        bw.testing.check_game(Nim)
    with pytest.raises(ValueError, match="games is at least 1"):
        bw.testing.check_game(Nim(), games=0)
