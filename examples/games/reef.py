"""Tile-laying that scores by adjacency."""

import boardwidgets as bw
from boardwidgets.tabletop import Area, Deck, Piece, Pile, Tabletop


def creature(name, image, colour, likes, gain, fears, loss):
    text = f"+{gain} for each {likes} beside it, −{loss} for each {fears}."
    habits = {"likes": likes, "gain": gain, "fears": fears, "loss": loss}
    return Piece(name, image=image, colour=colour, text=text, **habits)


CREATURES = (
    *[creature("Weed", "🌿", "green", likes="Weed", gain=1, fears="Turtle", loss=1)] * 14,
    *[creature("Fish", "🐠", "yellow", likes="Weed", gain=2, fears="Octopus", loss=2)] * 14,
    *[creature("Crab", "🦀", "red", likes="Rock", gain=3, fears="Crab", loss=1)] * 10,
    *[creature("Turtle", "🐢", "teal", likes="Weed", gain=3, fears="Shark", loss=3)] * 6,
    *[creature("Octopus", "🐙", "purple", likes="Crab", gain=3, fears="Shark", loss=2)] * 6,
    *[creature("Shark", "🦈", "blue", likes="Fish", gain=3, fears="Rock", loss=3)] * 6,
)
ROCK = Piece("Rock", image="⛰️", colour="grey", text="Your reef starts here.")


class Reef(Tabletop):
    """Take one of the creatures on offer, and lay it so that it touches your reef. Each creature
    gains points for the neighbours that it likes, and loses some for those that it fears. Your
    largest group of one kind scores 1 more for each tile in it. The highest score wins."""

    players: int = 3
    rounds: int = 12
    offered: int = 3
    creatures: tuple = CREATURES

    def prepare(self, table):
        table.bag, table.offer = Deck(self.creatures), Pile()
        table.bag.deal(table.offer, self.offered)
        for seat in table.seats:
            seat.reef = Area(hex=True)
            seat.reef.place(ROCK, (0, 0))

    def turn(self, table, me):
        tile = me.choose("take", table.offer)
        me.reef.place(tile, me.choose("lay", me.reef.placements(tile)))
        table.bag.deal(table.offer)
        if table.turn + 1 == self.rounds * self.players or not table.offer:
            table.end()

    def points(self, table, seat):
        reef = seat.reef
        for cell, tile in reef.items():
            for near in reef.neighbours(cell):
                if tile != ROCK and reef[near]:
                    label = f"{tile} beside {reef[near]}"
                    if reef[near].name == tile.likes:
                        yield bw.Line(tile.name, label, tile.gain, (cell, near))
                    if reef[near].name == tile.fears:
                        yield bw.Line(tile.name, label, -tile.loss, (cell, near))
        group = max(reef.regions("name"), key=len)
        yield bw.Line("group", f"The largest group: {reef[group[0]]}", len(group), group)
