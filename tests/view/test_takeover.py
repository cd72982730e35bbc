"""The reader's own game, as the page's worker drives it."""

import pytest

import boardwidgets as bw
from boardwidgets.view.pyodide.takeover import opening
from tests.view.exports import Page, contents, unpacked


@pytest.fixture(scope="module")
def match():
    return bw.play(bw.Wolves(players=3), "random", seed=918273645)


@pytest.fixture(scope="module")
def stretch(match):
    return contents(bw.Board(match, steps=(10, 12)).to_html(playable=True))


@pytest.mark.parametrize("seat", range(3))
def test_any_seat_of_a_stretch_keeps_the_hand_on_show(match, stretch, seat):
    real, start = match.states[10], Page(stretch["kit"], step=10, seat=seat).match().states[0]
    assert start.hands[seat] == real.hands[seat]
    assert start.deck != real.deck


def test_any_seat_of_a_stretch_keeps_its_bonus_cards():
    state = bw.Castles(players=3).start(1)
    game = contents(bw.Board(state, steps=(0, 0)).to_html(playable=True))["game"]
    for seat in range(3):
        assert opening(game, 0, 0, seat).states[0].bonus[seat] == state.bonus[seat]


@pytest.mark.parametrize("seat", [1, None])
def test_a_saved_game_goes_on_where_it_was_left(stretch, seat):
    page = Page(stretch["kit"], step=10, seat=seat)
    assert page.record is None
    page.move()
    page.move()
    page.click("undo")
    again = Page(stretch["kit"], step=10, seat=seat, record=page.record)
    assert again.match() == page.match()
    assert (again.values["step"], again.values["viewer"]) == (page.values["step"], seat)
    again.move()
    assert len(unpacked(again.record)["moves"]) > len(page.match().moves)


def test_other_rules_give_a_kit_another_id():
    def id_of(game):
        return contents(bw.Board(game.start(1)).to_html(playable=True))["kit"]["id"]

    assert (
        id_of(bw.Wolves(2)) == id_of(bw.Wolves(2)) != id_of(bw.Wolves(2, only_house_stands=False))
    )
