import boardwidgets as bw


def builder(state, rng):
    moves = state.legal_moves()
    builds = [move for move in moves if not str(move).startswith("discard")]
    return bw.Chance(rng).choice(builds or moves)


match = bw.play(bw.Wolves(players=3), [builder, "greedy", bw.bots.Search(playouts=8)], seed=1)
