# entries/ada.py
def bot(state, rng):
    return rng.choice(state.legal_moves())

import boardwidgets as bw

ranking = bw.tournament(bw.Wolves(players=3), ["entries/", "greedy"], seconds=1)
ranking.errors  # what went wrong, with its file and line
ranking.report("results/")
