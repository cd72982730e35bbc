"""Best play at noughts and crosses and at Pig, worked out from the rules apart from our bots."""

from functools import cache
from itertools import product

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]
TOLERANCE = 1e-8


@cache
def noughts_value(mine, theirs):
    """1, 0 or −1 for the player to move, given the cells that each holds, by negamax."""
    if any(theirs >= set(map(int, line)) for line in LINES):
        return -1
    empty = set(range(9)) - mine - theirs
    return max((-noughts_value(theirs, mine | {cell}) for cell in empty), default=0)


def perfect_noughts(state, rng):
    """Any of the moves that keep the best result."""
    mine, theirs = (
        frozenset(cell for cell, owner in enumerate(state.cells) if owner == seat)
        for seat in (state.player, state.next_player)
    )
    values = {cell: -noughts_value(theirs, mine | {cell}) for cell in state.legal_moves()}
    best = [cell for cell, value in values.items() if value == max(values.values())]
    return best[int(rng.random() * len(best))]


class OptimalPig:
    """The chances of winning two-player Pig, by value iteration. It is also a bot."""

    def __init__(self, goal):
        self.goal = goal
        scores = range(goal - 1, -1, -1)
        self.table = {key: 0.5 for key in product(scores, repeat=3) if key[0] + key[2] < goal}
        change = 1
        while change > TOLERANCE:
            change = 0
            for key, old in self.table.items():
                self.table[key] = max(self.after_each_move(*key).values())
                change = max(change, abs(self.table[key] - old))

    def chance(self, mine, theirs, pot):
        return 1 if mine + pot >= self.goal else self.table[mine, theirs, pot]

    def after_each_move(self, mine, theirs, pot):
        rolls = [self.chance(mine, theirs, pot + die) for die in range(2, 7)]
        return {
            "hold": 1 if mine + pot >= self.goal else 1 - self.chance(theirs, mine + pot, 0),
            "roll": (1 - self.chance(theirs, mine, 0) + sum(rolls)) / 6,
        }

    def chances(self, state):
        """The mover's chance of winning after each move, if both then play their best."""
        mine, theirs = state.banked[state.player], state.banked[state.next_player]
        return self.after_each_move(mine, theirs, state.pot)

    def __call__(self, state, rng):
        chances = self.chances(state)
        return max(chances, key=chances.get)
