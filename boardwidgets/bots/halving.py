"""Sequential halving: sharing a budget among the moves at the root of the tree."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from ..core import State, draw_luck
from .playouts import Policy
from .tree import Edge, SearchTree

# How many of a move's own simulations the game's rating of it counts for.
_RATING_WEIGHT = 1.5
# The same for its record from all other lines.
_SHARED_WEIGHT_AT_ROOT = 25
# Moves that have had no simulation when this share of the budget is spent are left out.
_FIRST_ROUND_SHARE = 1 / 3


class Candidate(NamedTuple):
    move: Any
    #: How many points the game's own rating puts it behind the best move.
    gap: float = 0.0


class Budget(NamedTuple):
    """The search stops at whichever limit it reaches first."""

    simulations: int
    moves: float

    def share_spent(self, tree: SearchTree) -> float:
        return max(tree.simulations / self.simulations, tree.moves_made / self.moves)


def best_move(
    root: State, candidates: Sequence[Candidate], policy: Policy, budget: Budget, rng: Random
) -> Any:
    """Simulate the candidates, drop the worse half, and go on until one is left.

    They come with the most promising first. Each stage gets an equal share of the budget.
    """
    seat, tree = (
        root.player or 0,
        SearchTree(root, [candidate.move for candidate in candidates], policy),
    )
    scale = tree.scales[seat]

    def play_round(edges: Iterable[Edge]) -> float:
        """Simulate each edge once. Gives the share of the budget that this took."""
        # Common random numbers: all get the same cards and dice, so that luck cancels out.
        deal, luck, before = root.redeal(seat, rng), draw_luck(rng), budget.share_spent(tree)
        for edge in edges:
            tree.simulate(deal, edge, Random(luck))
        return budget.share_spent(tree) - before

    def is_affordable(edge: Edge) -> bool:
        return edge.place < 2 or budget.share_spent(tree) <= _FIRST_ROUND_SHARE

    def worth(edge: Edge) -> float:
        handicap = _RATING_WEIGHT * candidates[edge.place].gap / scale.points_per_win
        return edge.value(scale, _SHARED_WEIGHT_AT_ROOT) - handicap / edge.tally.visits

    cost = play_round(takewhile(is_affordable, tree.edges))
    alive = [edge for edge in tree.edges if edge.tally.visits]
    spent = 0.0
    while len(alive) > 1:
        stages = (len(alive) - 1).bit_length()
        limit = spent + (1 - spent) / stages
        # A round is played if most of it fits.
        while budget.share_spent(tree) + cost / 2 < limit:
            cost = play_round(alive)
        alive = sorted(alive, key=worth, reverse=True)[: (len(alive) + 1) // 2]
        spent, cost = budget.share_spent(tree), cost / 2
    return candidates[alive[0].place].move
