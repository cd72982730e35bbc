"""What a player reads in place of "Seat 0"."""

import pytest

import boardwidgets as bw
from boardwidgets.board.export import excerpt
from boardwidgets.scene.names import You, named
from boardwidgets.scene.picture import named_element
from examples.games.moonbase import Moonbase
from examples.games.nightfall import Nightfall
from examples.low_tide import LowTide
from tests.board import wire

NAMES = [You("Ana"), "Bo"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Seat 0 passes and takes 5. Seat 0 is out!", "You pass and take 5. You are out!"),
        ("Seat 0 buys it, paid to Seat 1, and tries.", "You buy it, paid to Bo, and try."),
        ("Seat 1 robs Seat 0 and runs from Seat 0.", "Bo robs Ana and runs from you."),
        ("Seat 1 gets 7 and Seat 0 gets 4.", "Bo gets 7 and you get 4."),
        ("Seat 0 and Seat 1 share the win.", "You and Bo share the win."),
        ("Seat 0 has 0 buys and 2 coins.", "You have 0 buys and 2 coins."),
        ("Seat 0 puts Ice on their deck.", "You put Ice on your deck."),
        ("Round 3 · Seat 0’s turn", "Round 3 · Your turn"),
        ("seat 0 does not hold it", "you do not hold it"),
        ("Seat 10 wins.", "Seat 10 wins."),
    ],
)
def test_the_player_is_spoken_to(written, read):
    assert named(written, NAMES) == read


@pytest.mark.parametrize(
    "written",
    [
        "Seat 0 troops move north.",
        "Seat 0 takes wood and bricks.",
        "Seat 0 plays a card that falls and breaks the roof.",
        "Seat 0 plays Spy, and the guard wakes and takes it.",
        "Seat 0 returns the cards to their owners.",
        "Seat 0 hurts themselves.",
        "Seat 0, who leads, draws.",
        "Seat 0 nimmt drei.",
        "Baker of Seat 0",
    ],
)
def test_a_sentence_whose_grammar_is_in_doubt_keeps_the_name(written):
    assert named(written, NAMES) == written.replace("Seat 0", "Ana")


def test_a_name_in_a_drawing_stays_text_and_is_cut_to_fit():
    names = ["<b>", "Maximiliana"]
    drawn = [named_element(bw.scene.Text(0, 0, f"Seat {seat}").svg(), names) for seat in (0, 1)]
    assert ">&lt;b&gt;</text>" in drawn[0] and "Max" in drawn[1] and "…</text>" in drawn[1]


@pytest.mark.parametrize("game", [bw.Castles(max_rounds=3), bw.Wolves(), LowTide(), Nightfall()])
def test_a_live_board_never_names_its_player_and_an_export_always_does(game):
    match = bw.play(game, "random", seed=1)
    board = bw.Board(match, ["human", *["random"] * (game.players - 1)])
    live = str(wire.frames(board._presenter.values))
    assert "You " in live and "Seat 0" not in live
    exported = wire.frames(excerpt(board._presenter, viewer=0).values)
    assert not any("You " in frame["sentence"] for frame in exported)


def test_people_who_share_a_screen_are_called_by_name():
    board = wire.present(Moonbase(), "human", seed=1, names=["Ana", "Bo"], viewer=None)
    board.play(board.place.state.legal_moves()[0])
    assert wire.frames(board.values)[1]["sentence"].startswith("Ana ")
