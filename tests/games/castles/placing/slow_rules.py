"""The rules of placing and scoring once more, plainly and slowly, sharing no code with the engine.

A straight-sided tile is a set of quarter cells, each cell being cut along both diagonals. Its walls
are the edges that belong to only one of these triangles. Circles are measured in floating point.
"""

import math
from collections import Counter
from functools import cache, lru_cache

BOXES = {100: (2, 2), 150: (3, 3), 200: (4, 2), 250: (5, 2), 300: (4, 4), 350: (7, 2)}
BOXES |= {400: (4, 4), 450: (6, 3), 500: (5, 5), 600: (7, 4)}
BOXES |= {"foyer": (3, 3), "hallway": (6, 1), "hallway_down": (6, 1), "stairs": (3, 1)}
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
TINY = 1e-9


def middle(points):
    return tuple(sum(axis) / len(points) for axis in zip(*points, strict=True))


@cache
def unturned(shape):
    w, h = BOXES[shape]

    def inside(x, y):
        return shape not in (600, "foyer") or min(x, w - x) + min(y, h - y) > 1

    cells = [(i, j) for i in range(w) for j in range(h) if shape != 300 or i < 2 or j > 1]
    triangles = []
    for i, j in cells:
        ring = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        quarters = [(ring[k - 1], ring[k], (i + 0.5, j + 0.5)) for k in range(4)]
        triangles += [t for t in quarters if inside(*middle(t))]
    edges = Counter(frozenset((t[k - 1], t[k])) for t in triangles for k in range(3))
    walls = [edge for edge, count in edges.items() if count == 1]
    fence = [edge for edge in walls if middle(edge)[1] < (1 if shape == 600 else TINY)]
    return cells, [middle(t) for t in triangles], walls, fence


class Laid:
    def __init__(self, room, x, y, turns):
        shape = room.id if room.id in BOXES else room.size
        w, h = BOXES[shape]

        def move(point):
            (px, py), height = point, (h, w)
            for turn in range(turns):
                px, py = height[turn % 2] - py, px
            return px + x, py + y

        cells, triangles, walls, fence = unturned(shape)
        self.room, self.fenced = room, room.type == "outdoor"
        self.radius = w / 2 if shape in (150, 500) else 0
        self.centre, self.top = move((w / 2, h / 2)), move((w / 2, 0))
        self.cells = {tuple(map(math.floor, move((i + 0.5, j + 0.5)))) for i, j in cells}
        self.triangles = {(round(px * 6), round(py * 6)) for px, py in map(move, triangles)}
        self.walls = {frozenset(map(move, edge)) for edge in walls}
        self.fence = {frozenset(map(move, edge)) for edge in fence} if self.fenced else set()
        self.doors = {}  # (middle, is downstairs) -> the cell in front
        for door in room.doors:
            (dx, dy), index = STEPS[door[0]], int(door[1])
            row = [cell for cell in cells if cell[0 if dy else 1] == index]
            i, j = max(row, key=lambda cell: cell[0] * dx + cell[1] * dy)
            down = room.type == "downstairs" or room.id == "hallway_down"
            down = down or (room.id, door) == ("stairs", "W0")
            front = tuple(map(math.floor, move((i + 0.5 + dx, j + 0.5 + dy))))
            self.doors[move((i + 0.5 + dx / 2, j + 0.5 + dy / 2)), down] = front

    def looks(self):
        return frozenset(self.cells), frozenset(self.doors), self.fenced and self.top

    def on_arc(self, point):
        (cx, cy), (tx, ty) = self.centre, self.top
        return self.fenced and (point[0] - cx) * (tx - cx) + (point[1] - cy) * (ty - cy) > TINY


laid = lru_cache(maxsize=500)(Laid)


def nearest_point(edge, point):
    (ax, ay), (bx, by) = edge
    along = ((point[0] - ax) * (bx - ax) + (point[1] - ay) * (by - ay)) / math.dist(*edge) ** 2
    along = min(1, max(0, along))
    return ax + along * (bx - ax), ay + along * (by - ay)


def meeting(a, b):
    """One of "overlap", "fence", "touch" and "apart"."""
    if math.dist(a.centre, b.centre) > 9:
        return "apart"
    if b.radius and not a.radius:
        a, b = b, a
    if not a.radius:
        if a.triangles & b.triangles:
            return "overlap"
        shared = a.walls & b.walls
        return "fence" if shared & (a.fence | b.fence) else "touch" if shared else "apart"
    if b.radius:
        gap = math.dist(a.centre, b.centre) - a.radius - b.radius
        fenced = a.on_arc(b.centre) or b.on_arc(a.centre)
    else:
        points = {wall: nearest_point(wall, a.centre) for wall in b.walls}
        gaps = {wall: math.dist(point, a.centre) - a.radius for wall, point in points.items()}
        gap = -1 if tuple(map(math.floor, a.centre)) in b.cells else min(gaps.values())
        fenced = any(w in b.fence or a.on_arc(points[w]) for w in b.walls if gaps[w] < TINY)
    if abs(gap) > TINY:
        return "overlap" if gap < 0 else "apart"
    return "fence" if fenced else "touch"


def doorways(a, b):
    both_stairs = a.room.id == b.room.id == "stairs"
    return set() if a is b or both_stairs else a.doors.keys() & b.doors.keys()


def ways_out(tiles):
    """For each door, the newest first: whether it is an external entrance."""
    taken = set().union(*(tile.cells for tile in tiles))
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*taken, strict=True))
    for front in (front for tile in reversed(tiles) for front in tile.doors.values()):
        todo, seen = [front], set(taken)
        while todo and todo[-1][0] in xs and todo[-1][1] in ys:
            x, y = cell = todo.pop()
            if cell not in seen:
                seen.add(cell)
                todo += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        yield bool(todo)


def refusal(tiles, new):
    meetings = {meeting(tile, new) for tile in tiles}
    if "overlap" in meetings:
        return "overlap"
    if not any(doorways(tile, new) for tile in tiles):
        return "no connection"
    if "fence" in meetings:
        return "fence"
    return None if any(ways_out([*tiles, new])) else "no external entrance"


def candidates(tiles, room):
    """Every (x, y, turns) at which some door of the room lies on some door of the castle."""
    theirs = {point for tile in tiles for point, _ in tile.doors}
    spots = {
        (tx - x, ty - y, turns)
        for turns in range(4)
        for (x, y), _ in laid(room, 0, 0, turns).doors
        for tx, ty in theirs
    }
    return sorted((int(x), int(y), turns) for x, y, turns in spots if x % 1 == y % 1 == 0)


def score(tiles):
    """For the built-in rooms, whose living rooms earn nothing once they are completed."""
    total = 0
    for tile in tiles:
        room = tile.room
        counts = {
            "connected": lambda other, tile=tile: bool(doorways(tile, other)),
            "adjacent": lambda other, tile=tile: meeting(tile, other) == "touch",
            "each": lambda other: True,
        }
        wanted = [other for other in tiles if other.room.type in room.targets]
        points = room.points + sum(room.value for other in wanted if counts[room.effect](other))
        if sum(len(doorways(tile, other)) for other in tiles) == len(tile.doors):
            points += {"living": points, "activity": 5}.get(room.type, 0)
        total += points
    return total
