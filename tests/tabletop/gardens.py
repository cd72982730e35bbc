"""The tile game of tests/trials, written with `Area`."""

import boardwidgets as bw
from boardwidgets.tabletop import Area, Deck, Piece, Pile, Tabletop
from tests.trials import tiles

SHED = Piece("shed", bees=0, image="🏠")


def square(half):
    bees = int(half[1])
    return Piece(tiles.PLANTS[half[0]], colour=tiles.FILLS[half[0]], bees=bees, image="🐝" * bees)


class Gardens(Tabletop):
    """Lay the domino that you chose so that it touches your shed or a matching plant, and then
    choose the next. Lower dominoes choose first. An area scores its squares times its bees."""

    players: int = 4
    size: int = 5
    dominoes: tuple = tuple(
        Piece(number, number=number, cells=[square(text[:2]), square(text[2:])])
        for number, text in enumerate(tiles.DOMINOES.split(), 1)
    )

    def prepare(self, table):
        table.deck, table.offer, table.compost, table.round = Deck(self.dominoes), Pile(), Pile(), 0
        for seat in table.seats:
            seat.garden, seat.chosen = Area(), Pile()
            seat.garden.place(SHED, (0, 0))
        table.queue = table.seats
        table.deck.deal(table.offer, self.players)
        table.offer.sort()

    def turn(self, table, me):
        for domino in me.chosen:
            ways = [way for way in me.garden.placements(domino) if self.fits(me.garden, way)]
            if way := me.choose("lay", ways):
                me.garden.place(domino, way)
            else:
                me.chosen.move(domino, table.compost)
        if domino := me.choose("choose", table.offer):
            table.offer.move(domino, me.chosen)
        table.queue = table.queue[1:] or self.next_round(table)
        return table.queue[0]

    def fits(self, garden, way):
        xs, ys = zip(*garden, *way.cells, strict=True)
        is_inside = max(xs) - min(xs) < self.size and max(ys) - min(ys) < self.size
        return is_inside and any(
            garden[near].name in ("shed", half.name)
            for cell, half in way.cells.items()
            for near in garden.neighbours(cell)
            if near in garden
        )

    def next_round(self, table):
        if not table.seats[0].chosen:
            table.end()
        table.round += 1
        if table.round < self.size**2 // 2:
            table.deck.deal(table.offer, self.players)
            table.offer.sort()
        return tuple(sorted(table.seats, key=lambda seat: seat.chosen[0].number))

    def points(self, table, seat):
        garden = seat.garden
        for region in garden.regions("name"):
            plant, bees = garden[region[0]].name, sum(garden[cell].bees for cell in region)
            if bees:
                label = f"{plant.title()}: {len(region)} squares × {bees} bees"
                yield bw.Line(plant, label, len(region) * bees, region)
        if table.over and all(max(map(abs, cell)) <= self.size // 2 for cell in garden):
            yield bw.Line("bonus", "Shed in the centre", 10)
        if len(garden) == self.size**2:
            yield bw.Line("bonus", "A full garden", 5)
