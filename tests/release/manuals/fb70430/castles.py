import boardwidgets as bw

game = bw.Castles(players=3, pass_money=4000)  # every rule is a keyword
bw.Board(game, seats=["human", "greedy", "greedy"], seed=7)

castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
table = castle.explain()
table.groupby("room").points.sum()  # Parlor 4, Study 5
castle.plot_adjacency()

state = bw.Castles(players=2).position(
    castles=[["study 3,0", "stairs -3,1 r0"], bw.Castle().place("pantry", -2, 1)],
    market={"parlor": 4000, "crypt": (8000, 2000)},  # a price, or (price, marks on it)
    money=[9000, 20000],
    bonus=[["living", "round"]],
    player=0,
    builder=1,
)
