import boardwidgets as bw

match = bw.play(bw.Wolves(players=3), ["random", "greedy", "greedy"], seed=1)
review = bw.review(match, seat=0)
review.table

bw.Board(review)
