import boardwidgets as bw

match = bw.play(bw.Wolves(players=3), "greedy", seed=7)
bw.Board(match)

board = bw.Board(bw.play(bw.Castles(players=3), "greedy", seed=7))
board.step = 40
board.play(board.state.legal_moves()[-1])  # as a click does
board.match.variations
board.undo()

import ipywidgets
import matplotlib.pyplot as plt


def plot_money(step):
    plt.bar(board.match.names, board.match.states[step].money)
    plt.show()


slider = ipywidgets.IntSlider(max=len(board.match.moves))
ipywidgets.link((board, "step"), (slider, "value"))
display(board, ipywidgets.interactive(plot_money, step=slider))
