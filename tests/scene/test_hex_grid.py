import math
from itertools import combinations

import pytest

from boardwidgets.scene import Grid, Group, HexGrid, Polygon, Text


def neighbours(grid):
    """How many cells touch each cell. No two may be nearer than that."""
    cells = grid.shapes
    width = cells[0].bounds().width
    counts = {cell.move: 0 for cell in cells}
    for one, other in combinations(cells, 2):
        distance = math.dist((one.x, one.y), (other.x, other.y)) / width
        assert distance > 0.999
        for cell in (one, other):
            counts[cell.move] += distance < 1.001
    return counts


def place(a, b):
    return f"{a},{b}"


def test_rows_make_a_hexagon():
    counts = neighbours(HexGrid([[0] * length for length in (2, 3, 2)], move=place))
    assert counts == {"0,0": 3, "0,1": 3, "1,0": 3, "1,1": 6, "1,2": 3, "2,0": 3, "2,1": 3}


def test_equal_rows_make_a_rectangle_from_its_corner():
    grid = HexGrid([[None] * 3] * 4, 10, 20, move=place)
    assert list(neighbours(grid).values()) == [2, 4, 3, 5, 6, 3, 3, 6, 5, 3, 4, 2]
    assert grid.bounds()[:3] == pytest.approx((10, 20, 3.5 * grid.shapes[0].bounds().width))


def test_axial_coordinates_make_any_shape():
    grid = HexGrid(dict.fromkeys([(0, 0), (1, -1), (-1, 1), (1, 1)]), move=place)
    assert neighbours(grid) == {"0,0": 2, "1,-1": 1, "-1,1": 1, "1,1": 0}
    assert grid.bounds()[:2] == pytest.approx((0, 0))


def text_size(shape):
    if isinstance(shape, Group):
        return shape.scale * max(map(text_size, shape.shapes), default=0)
    return shape.size if isinstance(shape, Text) else 0


@pytest.mark.parametrize("label", [7, 128, "Forest", "two long words", "三隻小狼"])
def test_a_label_is_as_large_as_a_grids_and_inside_its_hexagon(label):
    grid = HexGrid([[label]])
    assert text_size(grid) >= text_size(Grid([[label]]))
    hexagon, text = grid.shapes[0].shapes
    assert isinstance(hexagon, Polygon) and len(hexagon.points) == 6
    radius = hexagon.bounds().height / 2
    assert all(abs(y) + abs(x) / math.sqrt(3) <= radius for x, y in text.bounds().corners())


def test_bad_cells_are_named():
    assert HexGrid([]).shapes == ()
    with pytest.raises(TypeError, match="1 is not a row"):
        HexGrid([1, 2])
    with pytest.raises(TypeError, match="two whole numbers"):
        HexGrid({"a1": 1})
