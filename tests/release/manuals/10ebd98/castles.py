import boardwidgets as bw

game = bw.Castles(players=3, pass_money=4000)  # every rule is a keyword
castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
castle.score  # 9

state = bw.Castles(players=2).position(
    castles=[["study 3,0", "stairs -3,1 r0"], bw.Castle().place("pantry", -2, 1)],
    market={"parlor": 4000, "crypt": (8000, 2000)},  # a price, or (price, marks on it)
    money=[9000, 20000],
    bonus=[["living", "round"]],
    player=0,
    builder=1,
)

den = bw.Room("den", "Den", 200, "living", 2, "connected", 3, targets="food", doors="W0 E1")
game = bw.Castles(rooms=[*bw.Castles().rooms, den])
