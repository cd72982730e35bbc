import boardwidgets as bw

bw.write_rooms("rooms.xlsx")
rooms = bw.read_rooms("rooms.xlsx")

bw.Board(bw.play(bw.Castles(players=3, rooms=rooms), "greedy", seed=7))
bw.Board(bw.Castle(rooms=rooms).sandbox())

library = bw.Room("library", "Library", 200, "living", 2, "connected", 2, "sleeping", "W0 E1")
game = bw.Castles(rooms=[*bw.Castle().rooms, library])
