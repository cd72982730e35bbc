"""Castles on paper, and a room in a notebook."""

from dataclasses import dataclass, replace
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import boardwidgets as bw
from boardwidgets.games.castles import ROOMS, BonusCard, Favour, Reward
from boardwidgets.games.castles.drawing.art import CELL
from boardwidgets.games.castles.drawing.faces import cut_out
from boardwidgets.games.castles.rooms import SIZES, TYPES
from boardwidgets.scene import Card
from boardwidgets.scene.themes import colour
from tests.publishing.paper.sheets import (
    DOTS,
    PAPERS,
    dots,
    extent,
    letters,
    printed,
    size,
    text_of,
    where,
)

LIBRARY = bw.Room("library", "Library", 200, "living", 2, "connected", 2, "sleeping", "W0 E1")
BUTTERY, LARDER, *OTHERS = ROOMS
CELLS = {
    100: (2, 2), 150: (3, 3), 200: (4, 2), 250: (5, 2), 300: (4, 4),
    350: (7, 2), 400: (4, 4), 450: (6, 3), 500: (5, 5), 600: (7, 4),
}  # fmt: skip


def with_room(room, **rules):
    return bw.Castles(rooms=[*ROOMS, room], **rules)


@pytest.mark.parametrize(
    ("area", "cell", "paper", "expected"),
    [
        (200, None, "A4", [60, 30]),
        (250, 12.7, "Letter", [63.5, 25.4]),
        (500, 20, "A4", [100, 100]),
        (300, 14, "Letter", [56, 56]),
        (600, 35, "Letter", [140, 245]),
    ],
)
def test_a_room_with_a_fence_has_its_size_and_its_back_behind_it(
    area, cell, paper, expected, tmp_path
):
    garden = bw.Room("garden", "Garden", area, "outdoor", 1, doors="S2")
    front, back, *_ = printed(with_room(garden), tmp_path, paper, cell=cell)
    walls = where(front, colour("ink"))[: -20 * DOTS]
    assert size(walls) == pytest.approx(expected, abs=0.5)
    behind, across = where(back, colour("grey"))[: -20 * DOTS], PAPERS[paper][0]
    left, top, right, bottom = extent(walls)
    # Only rows of flat grey: the edges of letters may have the same colour.
    behind[behind.sum(axis=1) < DOTS] = False
    behind[:, behind.sum(axis=0) < 2 * DOTS] = False
    assert extent(behind) == pytest.approx([across - right, top, across - left, bottom], abs=0.5)
    floor = where(front, colour("green"))
    assert (dots(back)[:, ::-1][floor] < 255).all()
    assert letters(text_of(back)).startswith(f"{area}Castles")


@pytest.mark.parametrize("area", SIZES)
def test_a_crowded_label_does_not_change_a_tiles_size(area):
    doors = next(room.doors for room in ROOMS if room.size == area)
    names = ["W" * 60, "圖" * 60, "Wide Words " * 5, "i"]
    boxes = {
        cut_out(
            bw.Room("a", name, area, "food", -1000, "each", -1000, TYPES, doors), 15
        ).front.bounds()
        for name in names
    }
    assert boxes == {(0, 0, *(CELL * cells for cells in CELLS[area]))}


def test_rooms_do_not_share_a_wall(tmp_path):
    front, *_ = printed(bw.Castles(rooms=[*ROOMS, LIBRARY, replace(LIBRARY, id="b")]), tmp_path)
    assert size(where(front, colour("ink"))[: -20 * DOTS]) == pytest.approx([130, 30], abs=0.5)


def test_only_the_differences_from_the_box_are_printed(tmp_path):
    same = replace(OTHERS[0], id="renamed", doors=OTHERS[0].doors[::-1])
    twin = replace(OTHERS[1], id="twin")
    rooms = [replace(BUTTERY, points=9), same, *OTHERS[1:], twin, LIBRARY]
    front, _, *rules = printed(bw.Castles(rooms=rooms), tmp_path)
    names = {room.name for room in (*ROOMS, LIBRARY) if room.name in text_of(front)}
    assert names == {"Buttery", "Focus Room", "Library"}
    text = text_of(*rules)
    assert "out of the box Buttery (100) and Larder (100). Add these rooms Buttery (food" in text
    assert "Changed rules" not in text
    assert "The goal" in text


def test_changed_rules_are_named_for_this_number_of_players(tmp_path):
    game = bw.Castles(
        players=2, pass_money=3000, hallways=3, stairs=(1, 4, 1, 1), marks_help_to_pay=False
    )
    text = text_of(*printed(game, tmp_path))
    assert text.startswith("Castles: how to play 2 players")
    assert (
        "Changed rules Hallways: 3 (normally 5). Marks help to pay: no (normally yes). "
        "Pass money: 3,000 (normally 5,000). The goal"
    ) in text


def test_a_variant_adds_its_own_rules_and_components(tmp_path):
    @dataclass(frozen=True, repr=False)
    class Haunted(bw.Castles):
        ghosts: int = 2

        def paper_components(self):
            return [Card("Boo")] * self.ghosts

    front, _, *rules = printed(Haunted(rooms=[*ROOMS, LIBRARY]), tmp_path)
    assert text_of(front).startswith("Boo Boo Library")
    assert "Changed rules Ghosts: 2. The goal" in text_of(*rules)


@pytest.mark.parametrize(
    "game", [bw.Castles(players=4), bw.Castles(rooms=ROOMS[::-1]), bw.Wolves()], ids=range(3)
)
def test_a_published_game_is_not_printed(game, tmp_path):
    with pytest.raises(ValueError, match=r"with the box\. It is a published game"):
        printed(game, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("cell", [0, 1.5, 36, "15", float("nan"), 10**400], ids=range(6))
def test_a_bad_cell_is_refused(cell, tmp_path):
    with pytest.raises(ValueError, match="cell is a number of millimetres from 5 to 35"):
        printed(with_room(LIBRARY), tmp_path, cell=cell)


def shown(room):
    data, _ = DisplayFormatter().format(room)
    assert data["text/plain"].startswith("Room(")
    return " ".join(ElementTree.fromstring(data["image/svg+xml"]).itertext())


def test_a_room_draws_itself_and_its_name_stays_text():
    assert shown(LIBRARY).startswith("Library 2 +2 Library (living, size 200, 2 doors)")
    assert "<b>&" in shown(replace(LIBRARY, name="<b>&"))
    assert shown(bw.Castle().tiles[0].kind).startswith("Foyer")


def test_a_room_with_faults_shows_them():
    text = shown(replace(LIBRARY, size=123, type="livng"))
    assert "size: 123 is not one of" in text
    assert "Did you mean 'living'?" in text


def test_an_expansion_prints_its_goals_as_cards_and_its_rewards_as_rules(tmp_path):
    east = Favour("Furthest east", lambda castle: 1, 100)
    north = BonusCard("North wing", lambda castle: 1, 3, text="Rooms above the foyer.")
    game = bw.Castles(expansion=[east, north, Reward("Feast", "food", 7)])
    front, *rules = printed(game, tmp_path)
    for text in ("Furthest east", "100, 0 and 0 points", "3 points each. Rooms above the foyer."):
        assert letters(text) in letters(text_of(front))
    assert "Food: Another turn; 7 points (Feast)." in text_of(*rules)
