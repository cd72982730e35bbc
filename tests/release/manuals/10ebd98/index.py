import boardwidgets as bw

match = bw.play(bw.Castles(players=3), "greedy", seed=7)
bw.Board(match, step=61)
