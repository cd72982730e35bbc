import re

import pytest

import boardwidgets as bw
from boardwidgets.games.wolves import Card, Wolves
from boardwidgets.games.wolves.art import LARGE_TEXT, face
from tests.games.wolves.tables import VARIANTS, inspected, states


@pytest.mark.parametrize("game", VARIANTS)
def test_every_move_can_be_made_on_pieces_that_are_drawn_once(game):
    for step, state in enumerate(states(game, 6)[:-1]):
        controls = state.controls()
        pieces = re.findall("data-piece='(.*?)'", state.to_svg(state.player if step % 2 else None))
        assert len(pieces) == len(set(pieces))
        assert {target.move for target in controls.targets} == set(state.legal_moves())
        named = {piece for target in controls.targets for piece in (target.piece, target.onto)}
        assert named - {None} | dict(controls.refusals).keys() <= set(pieces)
        ways = [(target.piece, target.onto, target.label) for target in controls.targets]
        assert len(ways) == len(set(ways))


def test_labels_tell_the_ways_to_play_a_card_apart_and_refusals_say_why():
    state = Wolves().position(hands={0: "red 2"}, houses={0: "red 1", 1: "green 4"})
    controls = state.controls()
    assert [(target.onto, target.label) for target in controls.targets] == [
        ("house-A", "On house A as 2"),
        ("house-A", "Under house A as basement B2"),
        ("discard-pile", "Discard the red 2"),
    ]
    refusals = dict(controls.refusals)
    assert refusals["house-B"] == "Your next house starts with a green, yellow or white card."
    assert refusals["house-D"] == "You build only on your own houses."
    assert refusals["waiting-wolf-0-0"].startswith("Discard a card first")


@pytest.mark.parametrize("number", range(1, 21))
def test_a_card_has_as_many_windows_as_its_number(number):
    assert face(Card("red", number), ()).shapes[-1].data.count("z") == number


def test_the_houses_that_would_fall_are_marked():
    picture = inspected("red 4 / white 5", "red 5 6 / green 4").to_svg()
    assert picture.count(">falls<") == 2
    assert picture.count("is the tallest") == 2


@pytest.mark.parametrize("viewer", [None, 0])
def test_the_tallest_tower_fits_and_panels_keep_their_size(viewer):
    state = inspected("red B3 B2 B1, white 1 2 3, red 4 5 6 7 8 9 10 11 12 13 14", "")
    street = state.draw(viewer).panels[0]
    assert street.group.bounds().y >= street.box.y
    start = state.game.start(1)
    assert [p.box for p in state.draw(viewer).panels] == [p.box for p in start.draw(viewer).panels]


def test_a_passed_card_is_told_from_one_that_is_drawn_in_the_same_move():
    state = bw.play(bw.Wolves(players=3), "random", seed=3).states[34]
    assert "<title>Red 13, from Seat 2</title>" in state.to_svg(1)
    assert "<title>Red 11</title>" in state.to_svg(1)
    assert "Red 13" not in state.to_svg(0)


def test_the_top_number_of_a_tall_house_stays_large():
    state = inspected("white 1 2 3, red 4 5 6 7 8 9 10 11 12 13 14", "")
    picture = state.draw(None).panels[0].group.svg()
    below, top = map(int, re.findall(r"font-size='(\d+)'[^>]*>1[34]<", picture)[:2])
    assert below < top == LARGE_TEXT
