"""A castle's score as a table and as a graph, and the rules in a game's own numbers."""

import io
from itertools import combinations

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import boardwidgets as bw
from boardwidgets.board.choices import help_sections
from boardwidgets.games.castles.drawing.adjacency import edges

CASTLE = (
    bw.Castle()
    .place("parlor", -3, 0)
    .place("theater", -4, -5, 1)
    .place("hallway", -6, 3)
    .place("stairs", -6, 1)
)


@pytest.fixture(scope="module")
def late_castle():
    return bw.play(bw.Castles(players=1), "greedy", seed=2).states[-1].castles[0]


def test_the_table_has_a_row_for_each_line():
    table = CASTLE.explain().fillna("")
    columns = ["step", "room", "reason", "other_room", "points", "running_total"]
    assert table[columns].values.tolist() == [
        [1, "Parlor", "printed", "", 4, 4],
        [2, "Theater", "printed", "", 6, 10],
        [2, "Theater", "wall shared with the Parlor (living)", "Parlor", -2, 8],
        [2, "Parlor", "door to the Theater (activity)", "Theater", 1, 9],
        [4, "Parlor", "completed, so all of it again", "", 5, 14],
    ]
    assert table.groupby("type").points.sum().to_dict() == {"activity": 4, "living": 10}


def test_the_table_follows_the_ledger_and_the_order_of_building(late_castle):
    table = late_castle.explain()
    assert [(row.source, row.points, row.piece) for row in table.itertuples()] == [
        (line.source, line.points, line.pieces[0]) for line in late_castle.ledger
    ]
    for count in range(1, len(late_castle.tiles) + 1):
        assert table[table.step < count].points.sum() == late_castle.first(count).score


def test_a_foyer_alone_has_the_same_columns_and_a_plot():
    table = bw.Castle().explain()
    assert (len(table), list(table)) == (0, list(CASTLE.explain()))
    assert table.points.dtype == "int64"
    ax = bw.Castle().plot_adjacency(Figure().add_subplot())
    assert [text.get_text() for text in ax.texts] == ["Foyer\ncorridor +0"]


def test_the_graph_tells_doors_from_shared_walls():
    castle = bw.Castle().place("meat_locker", 0, 3, 1).place("vestibule", -4, -2, 1)
    found = {edge[:2]: edge.is_connected for edge in edges(castle)}
    assert found == {(0, 1): True, (0, 2): True, (1, 2): False}


def test_the_plot_shows_the_points_of_rooms_doors_and_walls():
    ax = Figure().add_subplot()
    assert CASTLE.plot_adjacency(ax) is ax
    texts = {text.get_text() for text in ax.texts}
    assert texts >= {"Parlor\nliving +10", "Theater\nactivity +4", "door +1\nwall −2"}
    assert "14 points" in ax.get_title()
    with pytest.raises(TypeError, match="one matplotlib Axes"):
        CASTLE.plot_adjacency(Figure())


def test_no_label_of_a_late_castle_covers_another(late_castle):
    ax = late_castle.plot_adjacency()
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    pyplot.close(ax.figure)
    assert len(boxes) > len(late_castle.tiles) > 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert min(text.get_fontsize() for text in ax.texts) >= 9


def test_a_rooms_name_is_not_read_as_mathematics():
    room = bw.Room("den", r"$\oops{$", 100, "living", 1, doors="W0")
    ax = bw.Castle([room]).place("den", 3, 1).plot_adjacency(Figure().add_subplot())
    ax.figure.savefig(io.BytesIO())
    assert ax.texts[-1].get_text().startswith(room.name)


def how_to_play(**rules):
    sections = help_sections(bw.Castles(**rules), [])
    return " ".join(row["text"] for section in sections for row in section["rows"])


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"pass_money": 1234}, "pass and take 1,234 marks"),
        ({"activity_points": 9}, "Activity: 9 points"),
        ({"players": 2}, "deck of 22 room cards"),
        ({"players": 2}, "the places score 8 and 4 points"),
        ({"marks_per_point": 50}, "each full 50 marks"),
        ({"tie_breaks": ("money",)}, "A tie goes to more money."),
        ({"marks_help_to_pay": False}, "takes them after paying"),
        ({"players": 1}, "They cost 2,000, 4,000 and 6,000 marks"),
    ],
)
def test_how_to_play_has_the_games_own_numbers(rules, words):
    assert words in how_to_play(**rules)
    assert words not in how_to_play()


def test_one_player_is_told_nothing_of_rivals():
    assert not any(word in how_to_play(players=1) for word in ("builder", "favour", "tie", "wins"))
