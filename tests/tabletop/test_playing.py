"""Mistakes, boards and records of tabletop games."""

import random
import traceback
from dataclasses import dataclass, replace

import pytest

import boardwidgets as bw
from boardwidgets.core import between
from boardwidgets.tabletop import Piece, Tabletop
from tests.board import wire
from tests.tabletop.games import Caravan, scene


def absent(table, me, *_):
    me.hand.move(Piece("Ghost"), table.pile)


def misspelt(table, me, *_):
    return me.hand[0].rnak


def listed(table, me, *_):
    table.seen = []


def endless(table, me, *_):
    while True:
        pass


def unseeded(table, me, *_):
    table.luck = random.random()


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (absent, "Ghost is not in Seat 0's hand"),
        (misspelt, "Did you mean 'rank'"),
        (listed, "cannot be a list"),
        (endless, "never ends"),
        (unseeded, "random"),
    ],
)
def test_a_mistake_is_shown_at_its_own_line(act, words):
    with pytest.raises(bw.PlayError, match=words) as caught:
        bw.play(scene(act), seed=0)
    assert traceback.extract_tb(caught.value.__cause__.__traceback__)[-1].name == act.__name__
    _, line = caught.value._render_traceback_()  # All that a notebook shows
    assert line.startswith(f"In {act.__name__}, line ")


def test_a_board_declines_for_a_person_and_counts_the_turns():
    game = scene(lambda table, me, left, right: left.choose("block", [], optional=True))
    board = wire.present(game, ["human"] * 3, seed=0)
    assert board.place.match.moves == ("do not block",) and board.viewer == 0
    board.play("say done")
    board.play("say done")
    assert board.place.state.is_over and board.place.state.turn == 2


@pytest.mark.parametrize("draws", [False, True])
def test_a_choice_can_be_taken_back_until_it_reveals_something(draws):
    def act(table, me, *_):
        me.hand.move(me.choose("play", me.hand), table.pile)
        table.deck.deal(me.hand, draws)

    board = wire.present(scene(act), ["human", "random", "random"], seed=0)
    board.play(board.place.state.legal_moves()[0])
    assert bool(board.values["_status"]["offer"]) != draws
    wire.click(board, "coach", "take back")
    assert len(board.place.match.moves) == draws


def test_rules_may_hold_pieces_that_no_default_does():
    @dataclass(frozen=True)
    class Empty(Tabletop):
        size: int = between(1, 5, default=2)
        cards: tuple = ()

    game = replace(Empty(), cards=[Piece("Ace", rank=1)])
    assert Empty.from_rules(game.to_rules()) == game
    with pytest.raises(bw.RuleError, match="from 1 to 5"):
        Empty(size=6)


@pytest.mark.parametrize("name", ["turn", "seat", "zones", "contents", "memories", "outcomes"])
def test_a_damaged_position_is_refused(name):
    with pytest.raises(bw.RecordError):
        Caravan().from_data(Caravan().start(0).to_data() | {name: ["x"]})


@pytest.mark.parametrize(("last_turn", "chance"), [(None, 2 / 3), (2, 1 / 2 + 1 / 8)])
def test_a_dice_game_is_solved_though_its_turns_can_repeat_for_ever(last_turn, chance):
    class Toss(Tabletop):
        players: int = 2

        def turn(self, table, me):
            me.choose("toss", ["a coin"])
            if table.roll(2) == 2:
                table.end(me)
            if last_turn and table.turn == last_turn:
                table.end(me.rivals)

    # With no limit, the first seat wins 1/2 + 1/8 + 1/32 + ... of the games.
    assert bw.solve(Toss(), progress=False).chances[0] == pytest.approx(chance)
