"""A castle as a graph: which tiles are connected, and which share a wall."""

from ..castle import Castle


def connections(castle: Castle) -> set[tuple[int, int]]:
    """The pairs of tiles that are connected, the older first."""
    doorways: dict[tuple[float, float, str], list[int]] = {}
    for index, tile in enumerate(castle.tiles):
        for door in castle.doors(tile):
            if door.connected:
                doorways.setdefault((door.x, door.y, door.level), []).append(index)
    return {(older, newer) for older, newer in doorways.values()}


def completion_steps(castle: Castle) -> dict[int, int]:
    """For a completed tile, the later tile that completed it. One that is missing did so itself."""
    return dict(sorted(connections(castle)))
