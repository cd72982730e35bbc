import boardwidgets as bw
from games.pig import Pig

solution = bw.solve(Pig(goal=30))
solution.chances  # about (0.5679, 0.4321)
solution.best_moves(Pig().start())  # ["roll"]
bw.Board(Pig(), seats=["human", solution.bot], hint=solution.bot)

def hold_at_20(state, rng):
    wins = state.banked[state.player] + state.pot >= state.game.goal
    return "hold" if wins or state.pot >= 20 else "roll"


found = bw.balance(Pig(), "head_start", range(13), hold_at_20, seed=1)
found.value, found.close  # 6, (4, 5, 6, 7)
