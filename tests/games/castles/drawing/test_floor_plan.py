import re
from collections import Counter
from xml.etree import ElementTree

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import ROOMS
from boardwidgets.games.castles.drawing.art import CELL, WALL, shell
from boardwidgets.games.castles.drawing.faces import label, room_face
from boardwidgets.games.castles.drawing.floor_plan import floor_plan
from boardwidgets.games.castles.rooms import CORRIDORS, FOYER, SIZES, lay
from boardwidgets.scene import Box, Path, Polygon, Rect
from tests.games.castles.drawing.looking import (
    EVERY_TYPE,
    ODD_NAME,
    groups,
    match,
    middle,
    overlap,
    panel,
    text_sizes,
    texts,
    walk,
    within,
    words,
)

NEAR, MIDDLE, FAR = range(3)
ODD_ROOMS = [
    bw.Room(
        f"odd{size}",
        name,
        size,
        "living",
        -100,
        "adjacent",
        -12,
        EVERY_TYPE,
        f"S{1 + (size == 500)}",
    )
    for size in SIZES
    for name in (ODD_NAME, "W" * 60)
]


def inside(tile, x, y):
    x, y = x / CELL, y / CELL
    if tile.radius:
        return (x - tile.centre[0]) ** 2 + (y - tile.centre[1]) ** 2 <= tile.radius**2
    crossings = 0
    for (ax, ay), (bx, by) in zip(tile.outline, tile.outline[1:] + tile.outline[:1], strict=True):
        crossings += (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
    return crossings % 2 == 1


@pytest.mark.parametrize("turns", range(4))
def test_all_that_is_written_on_a_room_lies_within_its_outline(turns):
    for room in (*ROOMS, *ODD_ROOMS):
        tile = lay(room, turns=turns)
        for text, box in texts(label(room, tile.turns, True).group):
            assert all(inside(tile, *corner) for corner in box.corners()), (room.id, text)


def test_a_room_shows_its_whole_name_its_points_and_its_effect():
    castle = bw.Castle()
    assert words(room_face(castle.room("parlor"), 0)) == ["Parlor", "4", "+1"]
    assert words(room_face(castle.room("forum"), 0)) == ["Forum", "6", "−2"]
    for room in (*ROOMS, *ODD_ROOMS):
        written = "".join(words(room_face(room, 0)))
        assert written.replace(" ", "").startswith(room.name.replace(" ", ""))


@pytest.mark.parametrize("letter", ["कि", "กำ", "👩\u200d🍳"])
def test_a_long_name_is_never_broken_inside_a_letter(letter):
    for size in SIZES:
        name = letter * 20
        room = bw.Room("long", name, size, "living", 1, doors=f"S{1 + (size == 500)}")
        lines = [line for line in words(room_face(room, 0)) if line in name]
        assert "".join(lines).startswith(name)
        assert all(line == letter * line.count(letter) for line in lines), size


def test_a_long_name_may_start_with_a_sign_of_no_width():
    name = "\N{LEFT-TO-RIGHT MARK}Donaudampfschifffahrtskabine"
    room = bw.Room("cabin", name, 100, "living", 1, doors="S1")
    assert "".join(words(room_face(room, 0))).startswith(name)


def test_no_built_in_name_is_broken_inside_a_word():
    for room in ROOMS:
        for pose in room._poses:
            assert " ".join(words(room_face(room, pose.turns))).startswith(room.name)


def test_a_tooltip_says_it_in_words_and_tells_when_it_is_completed():
    castle = bw.Castle().place("dirt_room", -4, 1).place("study", 3, 0)
    pieces = groups(castle.draw().panels[0].group, "piece")
    assert (
        pieces["dirt_room"].title == "Dirt Room (utility, size 200, 1 door): 2 points. Completed."
    )
    assert pieces["study"].title == (
        "Study (living, size 150, 4 doors): 4 points, +1 for each living room connected to it."
    )
    assert "gold" in pieces["dirt_room"].svg()
    assert "gold" not in pieces["study"].svg()


def test_an_arrow_points_through_the_doorway_into_the_room_that_scores():
    castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
    arrow = groups(floor_plan(castle), "line")["connections:study+parlor"]
    assert words(arrow) == ["+1"]
    assert within(Box(6 * CELL, 1.5 * CELL, 0, 0), arrow.bounds())
    outline = next(shape for shape, *_ in walk(arrow) if isinstance(shape, Polygon))
    assert min(outline.points)[1] == 0


def test_the_offending_stretch_of_wall_is_hatched():
    # The Billiards Room meets the south wall of the Buttery from x = 3 to 4.
    castle = bw.Castle().place("buttery", 3, 1).place("billiards_room", -1, 3)
    hatching = groups(floor_plan(castle), "line")["shared walls:billiards_room+buttery"]
    assert words(hatching) == ["−1"]
    assert hatching.shapes[0].bounds() == pytest.approx((3 * CELL, 3 * CELL - WALL, CELL, 2 * WALL))


def test_a_ray_ends_at_each_room_that_a_downstairs_room_counts():
    castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0).place("stairs", -3, 1)
    castle = castle.place(*castle.placements("crypt")[0])
    marks = groups(floor_plan(castle), "line")
    for room, left in (("study", 3), ("parlor", 6)):
        [(text, box)] = texts(marks[f"whole castle:crypt+{room}"])
        assert text == "+1"
        assert within(box, Box(left * CELL, 0, 3 * CELL, 3 * CELL), slack=10)


def test_each_line_has_one_mark_that_shows_its_points_and_keeps_off_the_names():
    for castle in match().states[-1].castles:
        plan = floor_plan(castle)
        marks = groups(plan, "line")
        assert set(marks) == {line.id for line in castle.ledger}
        pieces = groups(plan, "piece")
        names = [
            box
            for tile in castle.tiles
            for text, box in texts(pieces[tile.id], NEAR)
            if text[-1].isalpha()
        ]
        for line in castle.ledger:
            [(text, box)] = texts(marks[line.id])
            assert int(text.replace("−", "-")) == line.points
            assert not any(within(Box(*middle(box), 0, 0), name, 4) for name in names), line


def test_a_castle_draws_itself_with_its_score_and_overlay():
    castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
    assert "9 points" in castle._repr_svg_()
    assert "data-line" in castle._repr_svg_()
    assert "data-line" not in castle.to_svg(overlay=False)
    assert castle.to_svg(theme="dark") != castle.to_svg()
    assert castle.to_png(width=200).startswith(b"\x89PNG")


def test_an_odd_name_stays_text():
    room = bw.Room("odd", ODD_NAME, 600, "living", 1, doors="W1")
    root = ElementTree.fromstring(bw.Castle([room]).place("odd", 3, 0).to_svg())
    assert not any(element.tag.endswith("}b") for element in root.iter())
    assert any(ODD_NAME in (element.text or "") for element in root.iter())


def test_a_label_goes_from_name_and_signs_to_the_name_and_then_to_no_text():
    for room in (*ROOMS, FOYER, *CORRIDORS):
        for turns in range(4):
            versions = label(room, turns).group
            assert room.name.endswith(" ".join(text for text, _ in texts(versions, MIDDLE)))
            assert texts(versions, MIDDLE) and not texts(versions, FAR)
            # When the signs have grown to 10 px and appear, the name is 12 px or more.
            name, *rest = text_sizes(versions, NEAR)
            assert name >= 1.2 * min(rest), room.id


def test_names_have_three_sizes():
    labels = [label(room, turns).group for room in (*ROOMS, FOYER, *CORRIDORS) for turns in (0, 1)]
    sizes = [text_sizes(each, version)[0] for each in labels for version in (NEAR, MIDDLE)]
    commonest = Counter(sizes).most_common(3)
    assert sum(count for _, count in commonest) >= 0.97 * len(sizes)


def test_most_names_can_be_read_in_a_late_castle_in_a_notebook_column():
    sizes = []
    for seat, castle in enumerate(match().states[-1].castles):
        shown = panel(match().states[-1], f"castle{seat}")
        scale = min(455 / shown.box.width, 390 / shown.box.height)
        pieces = groups(shown.group, "piece")
        sizes += [scale * max(text_sizes(pieces[tile.id])) for tile in castle.tiles]
    assert sum(size >= 10 for size in sizes) > 2 / 3 * len(sizes)


def test_the_doors_lie_within_the_floor_so_that_a_board_outlines_the_floor():
    for room in (*ROOMS, FOYER, *CORRIDORS):
        (floor, *_), *_, doors = (part.shapes for part in shell(room, 1).shapes)
        for x, y, way, length in re.findall(r"M(\S+) (\S+?)([hv])(\d+)", doors[0].data):
            sides = (int(length), 0) if way == "h" else (0, int(length))
            assert within(Box(float(x), float(y), *sides), floor.bounds(), slack=-0.1), room.id


def test_no_ray_or_painted_wall_crosses_a_name_or_an_effect_at_any_zoom():
    rays = walls = 0
    for castle in match().states[-1].castles:
        plan = floor_plan(castle)
        pieces = groups(plan, "piece").values()
        # The box of a text is taller than its letters.
        names = [
            box.padded(-0.15 * min(box.width, box.height))
            for piece in pieces
            for text, box in texts(piece)
        ]
        for line, mark in groups(plan, "line").items():
            points = []
            for part in mark.shapes[:-1]:
                if isinstance(part, Path):
                    rays += 1
                    for stretch in part.data.split("M")[1:]:
                        ax, ay, bx, by = map(float, stretch.split())
                        parts = [step / 20 for step in range(21)]
                        points += [(ax + (bx - ax) * t, ay + (by - ay) * t) for t in parts]
                elif isinstance(part, Rect) or part.turn % 90 == 0:
                    walls += 1
                    x, y, width, height = part.bounds()
                    parts = [(t / 10, u / 10) for t in range(11) for u in range(11)]
                    points += [(x + t * width, y + u * height) for t, u in parts]
            near = [name for name in names if points and overlap(name, Box.around(points))]
            assert not any(within(Box(*at, 0, 0), name) for at in points for name in near), line
    assert rays and walls
