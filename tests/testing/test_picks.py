"""Secret picks that `redeal` forgets, whichever way their author showed that they are secret."""

import pytest

import boardwidgets as bw
from boardwidgets.scene import Text
from boardwidgets.testing import hash_order, laws
from examples.games.goofspiel import Bids, Goofspiel

UNDECLARED = dict.fromkeys(["seen_by_all", "seen_by_owner", "moves_seen_by_all"])
UNDECLARED["describe"] = bw.State.describe


@pytest.fixture(autouse=True)
def one_python(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    monkeypatch.setattr(laws, "_MAX_GAMES", 0)


def check(players, **methods):
    class Game(Goofspiel):
        def setup(self, chance):
            return table(**vars(super().setup(chance)))

    table = type("Planted", (Bids,), UNDECLARED | methods)
    return bw.testing.check_game(Game(players=players, cards=4), games=3)


def face_down(state, viewer=None):
    bids = [bid if viewer in (None, seat) else "?" for seat, bid in enumerate(state.bids)]
    return Text(0, 0, (bids, [*map(sorted, state.hands)], state.prize, sorted(state.later_prizes)))


def face_up(state, viewer=None):
    return face_down(state)


def discreet(state, move, viewer=None):
    return f"Bids {move if viewer in (None, state.player) else 'a card'}."


def only_the_dice(state, seat, rng):
    return bw.State.redeal(state, seat, rng)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(
    "signs",
    [{"draw": face_down}, {"describe": discreet}, {"draw": face_down, "describe": discreet}],
)
def test_a_pick_that_is_hidden_from_people_must_be_hidden_from_bots(players, signs):
    with pytest.raises(bw.testing.ContractError, match=r"redeal leaves bids as it was"):
        check(players, redeal=bw.State.redeal, **signs)
    assert not [note for note in check(players, **signs).notes if "redeal" in note]


def test_with_no_other_sign_the_name_gives_a_note():
    assert "redeal leaves bids as it was" in check(2, redeal=only_the_dice).notes[0]


def test_bids_that_are_drawn_for_all_are_open():
    assert "redeal" not in repr(check(2, redeal=only_the_dice, draw=face_up))
