"""A tile game, written with the four methods: draft a domino, and lay it in a 5 by 5 garden."""

from dataclasses import dataclass
from functools import lru_cache

import boardwidgets as bw
from boardwidgets.scene import (
    Column,
    Controls,
    Group,
    Panel,
    Placing,
    Rect,
    Scene,
    Spot,
    Text,
    Token,
)

PLANTS = {"d": "daisies", "f": "ferns", "l": "lilies", "c": "clover", "r": "reeds", "t": "thistles"}
FILLS = {
    "d": "yellow",
    "f": "teal",
    "l": "blue",
    "c": "green",
    "r": "brown",
    "t": "grey",
    "S": "paper",
}
# Each half is a plant and its bees. A domino's number is its place here, from 1.
DOMINOES = """d0d0 d0d0 f0f0 f0f0 f0f0 f0f0 l0l0 l0l0 l0l0 c0c0 c0c0 r0r0 d0f0 d0l0 d0c0 d0r0
f0l0 f0c0 d1f0 d1l0 d1c0 d1r0 d1t0 f1d0 f1d0 f1d0 f1d0 f1l0 f1c0 l1d0 l1d0 l1f0 l1f0 l1f0
l1f0 d0c1 l0c1 d0r1 c0r1 t1d0 d0c2 l0c2 d0r2 c0r2 t2d0 r0t2 r0t2 d0t3"""
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
CELL = 50


def put(items, index, value):
    return (*items[:index], value, *items[index + 1 :])


@lru_cache(maxsize=20000)
def regions(garden):
    """Each connected area of one plant, as (plant, cells, bees)."""
    left, found = {cell: half for cell, half in garden if half[0] != "S"}, []
    while left:
        start = next(iter(left))
        plant, bees, cells = left[start][0], int(left.pop(start)[1]), [start]
        for x, y in cells:
            for near in ((x + dx, y + dy) for dx, dy in STEPS):
                if near in left and left[near][0] == plant:
                    bees += int(left.pop(near)[1])
                    cells.append(near)
        found.append((plant, tuple(cells), bees))
    return found


def points(garden):
    return sum(len(cells) * bees for _, cells, bees in regions(garden))


def square(half, x=0, y=0, **options):
    shapes = [Rect(1, 1, CELL - 2, CELL - 2, 4, fill=FILLS[half[0]], stroke="ink")]
    shapes.append(Text(CELL / 2, CELL * 0.8, PLANTS.get(half[0], "shed"), size=10))
    shapes.append(Text(CELL / 2, CELL * 0.4, "🐝" * int(half[1]), size=15))
    return Group(shapes, x * CELL, y * CELL, **options)


@dataclass(frozen=True)
class Gardens(bw.Game):
    """Lay the domino that you chose so that it touches your shed or a matching plant, and then
    choose the next. Lower dominoes choose first. An area scores its squares times its bees."""

    players: int = 4
    size: int = 5
    dominoes: tuple = tuple(DOMINOES.split())
    centre_bonus: int = 10
    full_bonus: int = 5

    def setup(self, chance):
        n = self.players
        deck = chance.shuffled(range(1, len(self.dominoes) + 1))
        order = tuple((0, seat) for seat in range(n))  # domino 0 is none: only choose
        return Plots(
            self,
            ((((0, 0), "S0"),),) * n,
            deck[n:],
            order,
            tuple((d, None) for d in sorted(deck[:n])),
        )

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            if move[0] == "choose":
                yield {
                    "seat": state.player,
                    "part": f"{move[1]} {self.dominoes[move[1] - 1]}",
                    "number": move[1],
                }


class Move(tuple):
    def __str__(self):
        return "lay {},{} r{}".format(*self[1:]) if self[0] == "lay" else " ".join(map(str, self))


@dataclass(frozen=True)
class Plots(bw.State):
    gardens: tuple  # for each seat, ((x, y), half) in the order laid
    deck: tuple
    line: tuple  # (domino, seat), still to lay this round
    offer: tuple  # (domino, seat or None), for next round

    def halves(self, domino):
        text = self.game.dominoes[domino - 1]
        return text[:2], text[2:]

    def laid(self, move):
        (_, x, y, turns), (a, b) = move, self.halves(self.line[0][0])
        return (
            *self.gardens[self.player],
            ((x, y), a),
            ((x + STEPS[turns][0], y + STEPS[turns][1]), b),
        )

    def legal_moves(self):
        if not self.line[0][0]:
            return [Move(("choose", domino)) for domino, seat in self.offer if seat is None]
        cells, (a, b), size = (
            dict(self.gardens[self.player]),
            self.halves(self.line[0][0]),
            self.game.size,
        )
        xs, ys = zip(*cells, strict=True)
        free = {
            (x, y)
            for x in range(max(xs) - size + 1, min(xs) + size)
            for y in range(max(ys) - size + 1, min(ys) + size)
        } - set(cells)

        def joins(x, y, half):
            return any(cells.get((x + dx, y + dy), "?")[0] in ("S", half[0]) for dx, dy in STEPS)

        moves = [
            Move(("lay", x, y, turns))
            for x, y in sorted(free)
            for turns, (dx, dy) in enumerate(STEPS)
            if (x + dx, y + dy) in free and (joins(x, y, a) or joins(x + dx, y + dy, b))
        ]
        return moves or [Move(("discard",))]

    def apply(self, move, chance):
        me, s = self.player, self
        if move[0] == "choose":
            s = s.replace(offer=tuple((d, me if d == move[1] else seat) for d, seat in s.offer))
        else:
            garden = self.laid(move) if move[0] == "lay" else self.gardens[me]
            s = s.replace(gardens=put(s.gardens, me, garden), line=put(s.line, 0, (0, me)))
            if s.offer:
                return s
        s, n = s.replace(line=s.line[1:]), self.game.players
        if not s.line:
            dealt = len(self.game.dominoes) - len(s.deck)
            k = n if dealt < n * (self.game.size**2 // 2) else 0
            s = s.replace(
                line=s.offer, offer=tuple((d, None) for d in sorted(s.deck[:k])), deck=s.deck[k:]
            )
        return s.replace(player=s.line[0][1] if s.line else None)

    def ledger(self, seat):
        garden, game = self.gardens[seat], self.game
        lines = [
            bw.Line(
                PLANTS[plant],
                f"{PLANTS[plant].title()}: {len(cells)} squares × {bees} bees",
                len(cells) * bees,
                tuple(f"{seat}:{x},{y}" for x, y in cells),
            )
            for plant, cells, bees in regions(garden)
            if bees
        ]
        if self.is_over and all(max(map(abs, cell)) <= game.size // 2 for cell, _ in garden):
            lines.append(
                bw.Line("bonus", "Shed in the centre", game.centre_bonus, (f"{seat}:0,0",))
            )
        if len(garden) == game.size**2:
            lines.append(bw.Line("bonus", "A full garden", game.full_bonus, (f"{seat}:0,0",)))
        return lines

    def scores(self):
        if self.is_over or not self.offer:
            return [sum(line.points for line in self.ledger(s)) for s in range(self.game.players)]
        return [points(garden) for garden in self.gardens]

    def redeal(self, seat, rng):
        return super().redeal(seat, rng).replace(deck=bw.Chance(rng).shuffled(sorted(self.deck)))

    def describe(self, move, viewer=None):
        if move[0] == "lay":
            gain = points(self.laid(move)) - points(self.gardens[self.player])
            return f"Seat {self.player} lays domino {self.line[0][0]}, for {gain} points."
        what = f"chooses domino {move[1]}" if move[0] == "choose" else "cannot lay the domino"
        return f"Seat {self.player} {what}."

    def domino(self, number, turns=0, **options):
        a, b = self.halves(number)
        return Group([square(a), square(b, *STEPS[turns])], **options)

    def draw(self, viewer=None):
        panels = []
        for seat, garden in enumerate(self.gardens):
            shapes = [
                square(
                    half, x, y, piece=f"{seat}:{x},{y}", title=PLANTS.get(half[0], "shed").title()
                )
                for (x, y), half in garden
            ]
            for line in self.ledger(seat):
                x, y = map(int, line.pieces[0].split(":")[1].split(","))
                mark = Text(
                    x * CELL + 36, y * CELL + 10, f"+{line.points}", bold=True, halo="paper"
                )
                shapes.append(Group(mark, line=line.id))
            panels.append(Panel(f"garden {seat}", shapes, "seat", seat=seat))

        def shelf(pairs):
            return Column(
                [
                    [
                        str(d),
                        self.domino(d, move=Move(("choose", d))),
                        "" if s is None else Token(seat=s),
                    ]
                    for d, s in pairs
                    if d
                ]
            )

        return Scene(
            *panels,
            Panel(
                "dominoes",
                Column([shelf(self.line), shelf(self.offer)], gap=30),
                "side",
                title="Dominoes",
            ),
        )

    def controls(self):
        moves = self.legal_moves()
        if moves[0][0] != "lay":
            return Controls(
                "Choose your next domino." if moves[0][0] == "choose" else "It does not fit."
            )
        now = points(self.gardens[self.player])
        spots = [
            Spot(m[1] * CELL, m[2] * CELL, m[3], f"+{points(self.laid(m)) - now}", m) for m in moves
        ]
        ghosts = [self.domino(self.line[0][0], turns) for turns in range(4)]
        return Controls(
            "Lay your domino. R turns it.", placing=Placing(f"garden {self.player}", ghosts, spots)
        )
