"""Changes of mind, and hints in words."""

from dataclasses import dataclass, fields

import pytest

import boardwidgets as bw
from examples.games.pig import Pig, Race
from examples.low_tide import LowTide
from tests.board import wire

ROOMS = ["parlor", "study", "crypt"]


@pytest.fixture
def pricing():
    """The Parlor costs 4,000 and the Study 6,000. The Crypt has no price, and 8,000 no room."""
    start = bw.Castles(players=2).position(market=ROOMS)
    presenter = wire.present(start, ["human", "greedy"], seed=1)
    presenter.play("price parlor 4000")
    presenter.play("price study 6000")
    return presenter


def drag(presenter, room, price):
    choices = presenter.values["_status"]["choices"]
    (move,) = (
        way["move"]
        for way in (*choices["targets"], *choices["revisions"])
        if (way["piece"], way["onto"]) == (room, f"price-{price}")
    )
    assert not wire.click(presenter, "move", move)["error"]


def prices(presenter):
    by_room = {offer.room: offer.price for offer in presenter.place.state.market}
    return [by_room[room] for room in ROOMS]


@pytest.mark.parametrize(
    ("room", "price", "expected"),
    [
        ("parlor", 8000, [8000, 6000, None]),
        ("parlor", 6000, [6000, 4000, None]),
        ("crypt", 4000, [None, 6000, 4000]),
    ],
)
def test_a_price_is_changed_and_leaves_no_variation(pricing, room, price, expected):
    drag(pricing, room, price)
    match = pricing.place.match
    assert prices(pricing) == expected
    assert (len(match.moves), len(match.variations)) == (2, 1)
    assert len(wire.frames(pricing.values)) == 3
    wire.click(pricing, "undo")
    assert prices(pricing) == [4000, 6000, None]


def test_a_change_of_price_keeps_the_comments(pricing):
    wire.click(pricing, "comment", "Too cheap?")
    drag(pricing, "parlor", 6000)
    assert pricing.place.match.comments == {2: "Too cheap?"}


def test_a_change_of_price_in_the_past_keeps_the_game_that_followed(pricing):
    drag(pricing, "crypt", 8000)
    played = pricing.place.match.moves
    pricing.receive({"step": 2})
    drag(pricing, "parlor", 6000)
    drag(pricing, "parlor", 8000)
    assert prices(pricing) == [8000, 4000, None]
    main, variation = pricing.place.match.variations
    assert (main.moves, len(variation.moves)) == (played, 2)


def test_a_price_that_no_move_on_show_has_set_stays(pricing):
    choices = wire.present(pricing.place.state, ["human", "greedy"]).values["_status"]["choices"]
    assert choices["revisions"] == []
    assert choices["refusals"]["parlor"] == "The Parlor already has a price."


def hint(source, move, **options):
    presenter = wire.present(source, "human", seed=1, viewer=None, hint=lambda *_: move, **options)
    return wire.click(presenter, "hint")["hint_words"]


def test_a_hint_has_the_words_of_its_target_or_its_spot():
    game = bw.Castles(players=2)
    assert hint(game.position(market=ROOMS), "price study 6000") == "Study for 6,000"
    placing = game.position(castles=[["study 3,0"]], hand="parlor", player=0)
    assert hint(placing, "place parlor 6,0 r0") == "Put it here (+5)"


def test_a_hint_does_not_tell_what_chance_will_bring():
    class Told(Race):
        def describe(self, move, viewer=None):
            return f"Seat 0 {move}s, and the pot is {self.play(move).pot}."

    start = Told(Pig(), (0, 0))
    assert hint(start, "hold") == "Seat 0 holds, and the pot is 0."
    assert hint(start, "roll") == "roll"


def test_a_hint_has_the_games_sentence_but_not_the_secret_after_it():
    @dataclass(frozen=True)
    class Bare(type(LowTide(players=2).start())):
        def controls(self):
            return bw.scene.Controls()

    last_to_dig = LowTide(players=2).start(seed=1).play("dig")
    assert "The sea comes in" in last_to_dig.describe("dig")
    bare = Bare(**{field.name: getattr(last_to_dig, field.name) for field in fields(Bare)})
    assert hint(bare, "dig", names=["Ada", "Bo"]) == "Bo digs at 0."
