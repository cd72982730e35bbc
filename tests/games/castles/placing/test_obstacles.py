from itertools import product

import pytest

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from boardwidgets.games.castles.drawing.controls import placing
from boardwidgets.games.castles.placing import why_nowhere

# What the ghost says, and what the error for the same spot says.
IN_ERRORS = {
    "It would overlap another tile.": ": overlap",
    "Nothing may touch a fence.": ": fence",
    "It would close the castle's last entrance.": ": no external entrance",
    "No door meets a door.": ": no connection (no door meets a door)",
    "That door is downstairs.": ": no connection (that door is downstairs)",
    "That door is upstairs.": ": no connection (that door is upstairs)",
    "Stairs may not lead to stairs.": ": no connection (stairs may not lead to stairs)",
}


def built(castle, *rooms):
    for room in rooms:
        castle = castle.place(*castle.placements(room)[0])
    return castle


def one_entrance():
    """The foyer's side doors lead to rooms that have no other."""
    return bw.Castle().place("dirt_room", -4, 1).place("utility_room", 3, 1, 2)


def notes_on_the_table(castle, room):
    """The note for each spot round the castle, as the page finds it."""
    offer = placing(castle, (room,), "castle")
    listed = {(spot.x // CELL, spot.y // CELL, spot.turns): spot for spot in offer.spots}
    xs, ys = [t.x for t in castle.tiles], [t.y for t in castle.tiles]
    around = range(min(xs) - 8, max(xs) + 8), range(min(ys) - 8, max(ys) + 8)
    for x, y, (ghost, pose) in product(*around, enumerate(castle.room(room)._poses)):
        left, top, width, bits = offer.blocked[ghost]
        blocked = bits >> (y - top) * width + x - left & 1
        spot = listed.get((x, y, ghost))
        note = spot.note if spot else offer.blocked_note if blocked else offer.other_note
        yield (room, x, y, pose.turns), note


def test_every_spot_has_the_reason_that_the_rules_give():
    large = next(room.id for room in bw.Castle().rooms if room.size == 500)
    small = next(room.id for room in bw.Castle().rooms if room.size == 150)
    mixed = built(bw.Castle().place("study", 3, 0).place("parlor", 3, 3), large, "stairs")
    cases = [(mixed, room) for room in (small, "shed", "crypt", "stairs")]
    seen = set()
    for castle, room in [*cases, (one_entrance(), "broom_closet")]:
        for at, note in notes_on_the_table(castle, room):
            try:
                points = castle.points(*at)
            except bw.IllegalMove as error:
                assert IN_ERRORS[note] in str(error), at
                seen.add(note)
            else:
                assert int(note.split()[0].replace("−", "-")) == points
    assert seen == set(IN_ERRORS)


def test_a_room_that_would_close_the_last_entrance_says_so_everywhere():
    castle, reason = one_entrance(), "fits nowhere: it would close the castle's last entrance"
    with pytest.raises(bw.IllegalMove, match=reason):
        castle.place("broom_closet", 20, 20)
    market = {"broom_closet": 4000}
    state = bw.Castles(players=2).position(
        castles=[castle, castle.first(1)], market=market, player=0
    )
    assert reason in state.why_not("buy broom_closet")
    assert reason in dict(state.controls().refusals)["broom_closet"]


def nowhere(castle, room):
    return why_nowhere(castle._plan, [castle.room(room)])


def test_a_room_with_no_door_to_meet_says_which_is_lacking():
    assert nowhere(bw.Castle(), "crypt") == "the castle has no free door downstairs"
    below = built(one_entrance(), "stairs")
    assert nowhere(below, "parlor") == "the castle has no free door upstairs"
    assert nowhere(below, "stairs").startswith("only stairs have a free door")
