"""Placements, entrances and scores against the slow rules."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import ROOMS
from boardwidgets.games.castles.geometry import contact
from boardwidgets.games.castles.rooms import form_of, lay
from tests.games.castles.placing import slow_rules as slow

CORRIDORS = [bw.Castle().room(name) for name in ("hallway", "hallway_down", "stairs")]
REASON = re.compile("overlap|no connection|fence|no external entrance")


def verdict(castle, room, spot):
    try:
        castle.points(room.id, *spot)
    except bw.IllegalMove as error:
        return REASON.search(str(error))[0]
    return None


def grow(castle, rooms, rng, seen):
    """Add each room that fits, checking every candidate for it on the way."""
    tiles = [slow.laid(castle.room("foyer"), 0, 0, 0)]
    for room in rooms:
        legal = set()
        for spot in slow.candidates(tiles, room):
            new = slow.laid(room, *spot)
            expected = slow.refusal(tiles, new)
            assert verdict(castle, room, spot) == expected, (castle, room.id, spot)
            seen[expected] += 1
            legal |= set() if expected else {new.looks()}
        listed = castle.placements(room.id)
        assert {slow.laid(room, *p[1:]).looks() for p in listed} == legal, (castle, room.id)
        assert len(listed) == len(legal)
        assert castle._plan.fits(castle.room(room.id)) == bool(legal)
        if listed:
            # Near the foyer, so that the castle grows crowded.
            chosen = min(rng.choices(listed, k=3), key=lambda p: abs(p.x) + abs(p.y))
            gain = castle.points(*chosen)
            before, castle = castle.score, castle.place(*chosen)
            tiles.append(slow.laid(room, *chosen[1:]))
            assert castle.score == before + gain == slow.score(tiles), castle
            assert castle.external_entrances == sum(slow.ways_out(tiles)), castle
    return castle


def test_random_castles_agree_with_the_slow_rules():
    seen = Counter()
    for seed in range(4):
        rng = Random(seed)
        rooms = [*rng.sample(ROOMS, 11), CORRIDORS[2], CORRIDORS[2]]
        rng.shuffle(rooms)
        grow(bw.Castle(), [*rooms, CORRIDORS[seed % 2]], rng, seen)
    assert set(seen) >= {None, "overlap", "no connection", "fence"}


def test_castles_with_few_doors_keep_an_entrance_as_the_slow_rules_do():
    seen = Counter()
    few = [room for room in ROOMS if len(room.doors) <= 2 and room.type != "downstairs"]
    for seed in range(12):
        grow(bw.Castle(), Random(seed).sample(few, 8), Random(seed), seen)
    assert seen["no external entrance"] > 0


def test_fences_on_shapes_that_the_box_lacks_agree_with_the_slow_rules():
    shapes = [(100, "E0 S1 W0"), (150, "E1 S1 W1"), (300, "N2 E0 E3 S0 W0"), (300, "N3 E1")]
    rooms = [
        bw.Room(f"yard{i}", "Yard", size, "outdoor", 1, doors=doors)
        for i, (size, doors) in enumerate(shapes * 2)
    ]
    seen = Counter()
    for seed in range(3):
        grow(bw.Castle(rooms=rooms), Random(seed).sample(rooms, 8), Random(seed), seen)
    assert seen["fence"] > 0


@pytest.mark.parametrize(
    "sizes", [*combinations_with_replacement((150, 300, 500, 600), 2)], ids=str
)
def test_curved_and_cut_outlines_meet_as_the_slow_rules_say_at_every_offset(sizes):
    a, b = (next(room for room in ROOMS if room.size == size) for size in sizes)
    a = replace(a, type="outdoor")
    for x, y, turns in product(range(-7, 8), range(-7, 8), (0, 3)):
        met = contact(form_of(lay(a, turns=turns)), form_of(lay(b)), x, y)
        ours = "overlap" if met.overlap else "fence" if met.fenced else "touch" * bool(met.walls)
        expected = slow.meeting(slow.laid(a, 0, 0, turns), slow.laid(b, x, y, 0))
        assert (ours or "apart") == expected, (x, y, turns)


def test_the_short_cuts_agree_with_the_full_check_in_castles_from_games():
    for seed in range(2):
        for whole in bw.play(bw.Castles(players=3), "random", seed=seed).states[-1].castles:
            castle = whole.first(len(whole.tiles) - 2 * seed)
            for room in (*ROOMS, *CORRIDORS):
                listed = castle.placements(room.id)
                assert {*listed} == {
                    (room.id, x - dx, y - dy, pose.turns)
                    for pose, (x, y, side, _) in product(room._poses, castle._plan.unconnected)
                    for dx, dy, facing, _ in pose.meetings
                    if facing == side and not castle._plan.refusal(room, pose, x - dx, y - dy)
                }
                assert castle._plan.fits(castle.room(room.id)) == bool(listed)
