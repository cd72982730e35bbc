import boardwidgets as bw

bw.Board(bw.play(bw.Castles(players=3), "greedy", seed=7))

game = bw.Wolves(players=3)  # every rule is a keyword
bw.Board(game, seats=["human", "greedy", "search"], seed=7)  # play

castle = bw.Castle().place("study", 3, 0).place("parlor", 6, 0)
castle.explain()  # each point and its reason, as a DataFrame
bw.Board(castle.sandbox())  # build, move, turn and replace rooms freely

study = bw.simulate(game, "greedy", games=200, seed=1, jobs=-1)
study.seat_advantage()  # is it fair? A plot, a table and a sentence

bw.host(game, tables=8, address="0.0.0.0")  # playtest: a QR code, and a seat on every phone

bw.Board(study.match(0)).to_html("match.html")  # one file, with no kernel or network
