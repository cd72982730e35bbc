"""A castle as a graph: which tiles are connected, and which share a wall."""

from itertools import combinations
from typing import NamedTuple

from ..tiles.tile import form_of
from .awards import ADJACENT, CONNECTED
from .layout import Layout


class Edge(NamedTuple):
    """Two tiles that meet, by their indexes, and what they score for each other."""

    older: int
    newer: int
    is_connected: bool
    door_points: tuple[int, ...]
    wall_points: tuple[int, ...]


def connections(castle: Layout) -> set[tuple[int, int]]:
    """The pairs of tiles that are connected, the older first."""
    doorways: dict[tuple[float, float, str], list[int]] = {}
    for index, tile in enumerate(castle.tiles):
        for door in castle.doors(tile):
            if door.connected:
                doorways.setdefault((door.x, door.y, door.level), []).append(index)
    return {(older, newer) for older, newer in doorways.values()}


def completion_steps(castle: Layout) -> dict[int, int]:
    """For a completed tile, the later tile that completed it. One that is missing did so itself."""
    return dict(sorted(connections(castle)))


def edges(castle: Layout) -> list[Edge]:
    """One for each pair of tiles that are connected or share a wall."""
    connected = connections(castle)

    def points(source: str, *pair: int) -> tuple[int, ...]:
        awards = (award for award in castle.awards if award.source == source)
        return tuple(a.points for a in awards if a.scorer in pair and a.counted in pair)

    found = []
    for older, newer in combinations(range(len(castle.tiles)), 2):
        tile, is_connected = castle.tiles[newer], (older, newer) in connected
        if is_connected or castle.plan.touched([older], tile.kind, form_of(tile), tile.x, tile.y):
            door, wall = points(CONNECTED, older, newer), points(ADJACENT, older, newer)
            found.append(Edge(older, newer, is_connected, door, wall))
    return found
