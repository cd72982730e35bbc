"""Worker placement."""

from boardwidgets.tabletop import Area, Deck, Piece, Pile, Tabletop

PLACES = (
    Piece("Mill", image="🌾", colour="yellow", text="Take 3 flour.", goods=(3, 0, 0)),
    Piece("Farm", image="🐔", colour="orange", text="Take 2 eggs.", goods=(0, 2, 0)),
    Piece("Wood", image="🍓", colour="green", text="Take 2 berries.", goods=(0, 0, 2)),
    Piece("Shop", image="🛒", colour="teal", text="Take 1 flour and 1 berry.", goods=(1, 0, 1)),
    Piece("Clock", image="⏰", colour="blue", text="Take 1 egg. Start tomorrow.", goods=(0, 1, 0)),
    Piece("Oven", image="🔥", colour="red", text="Bake up to 2 orders.", goods=(0, 0, 0)),
    Piece("Stove", image="🍳", colour="red", text="Bake 1 order.", goods=(0, 0, 0)),
    Piece("Barn", image="🐴", colour="brown", text="Take 2 flour.", goods=(2, 0, 0)),
)


def order(name, image, points, flour, eggs, berries):
    text = f"Needs {'🌾' * flour}{'🥚' * eggs}{'🍓' * berries}"
    needs = {"flour": flour, "eggs": eggs, "berries": berries}
    return Piece(name, image=image, points=points, colour="pink", text=text, **needs)


ORDERS = (
    *[order("Loaf", "🍞", 3, flour=3, eggs=0, berries=0)] * 4,
    *[order("Pancakes", "🥞", 4, flour=1, eggs=2, berries=0)] * 4,
    *[order("Pudding", "🍮", 5, flour=0, eggs=2, berries=1)] * 4,
    *[order("Pie", "🥧", 7, flour=2, eggs=0, berries=3)] * 4,
    *[order("Cake", "🎂", 12, flour=3, eggs=2, berries=2)] * 4,
)


class Bakery(Tabletop):
    """Send a baker to a place where nobody stands, and do what it says. To bake an order, pay what
    it needs and score its points. When all bakers are out, the day ends: they come home, and the
    orders are filled up to four. The highest score after the last day wins."""

    players: int = 3
    days: int = 6
    places: tuple = PLACES
    orders: tuple = ORDERS

    def prepare(self, table):
        table.day, table.starter = 1, table.seats[0]
        table.town, table.deck, table.orders = Area((4, 2)), Deck(self.orders), Pile()
        table.deck.deal(table.orders, 4)
        for place in self.places:
            table.town.place(place, table.town.free()[0])
        bakers = min(2, len(self.places) // self.players)
        for seat in table.seats:
            seat.flour, seat.eggs, seat.berries = 1, 1, 0
            seat.bakers, seat.baked = Pile([Piece("Baker", owner=seat)] * bakers), Pile()

    def turn(self, table, me):
        cell = me.choose("visit", [at for at in table.town if len(table.town.pieces(at)) == 1])
        table.town.place(me.bakers[0], cell)
        place = table.town[cell]
        flour, eggs, berries = place.goods
        me.flour, me.eggs, me.berries = me.flour + flour, me.eggs + eggs, me.berries + berries
        if place.name == "Clock":
            table.starter = me
        if place.name == "Stove":
            self.bake(table, me)
        if place.name == "Oven" and self.bake(table, me):
            self.bake(table, me)
        return me.rivals[0] if me.rivals[0].bakers else self.end_day(table)

    def bake(self, table, me):
        orders = [each for each in table.orders if each.flour <= me.flour and each.eggs <= me.eggs]
        orders = [each for each in orders if each.berries <= me.berries]
        order = me.choose("bake", orders, optional=True)
        if order:
            table.orders.move(order, me.baked)
            me.flour -= order.flour
            me.eggs -= order.eggs
            me.berries -= order.berries
            me.score(order.points, order)
        return order

    def is_last_round(self, table):
        return table.day == self.days

    def end_day(self, table):
        if self.is_last_round(table):
            table.end()
        for cell in table.town:
            for baker in table.town.pieces(cell)[1:]:
                table.town.move(cell, baker.owner.bakers)
        table.deck.deal(table.orders, 4 - len(table.orders))
        table.day += 1
        return table.starter
