import boardwidgets as bw
from low_tide import LowTide

bw.print_and_play(LowTide(), "prototype.pdf", paper="A4")  # or "Letter"

library = bw.Room("library", "Library", 200, "living", 2, "connected", 2, "sleeping", "W0 E1")
game = bw.Castles(rooms=[*bw.Castles().rooms, library], pass_money=3000)

bw.print_and_play(game, "rooms.pdf", cell=15)
library  # in a notebook, a room draws itself
