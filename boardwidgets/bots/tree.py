"""Information-set Monte Carlo tree search: select, expand, play out and back up."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import inf, isqrt, sqrt
from random import Random
from typing import Any, NamedTuple

from ..core import State, features_of, shuffled
from .all_moves import AllMovesAsFirst
from .information import Information
from .outcomes import Payoff, Scale, Tally, payoffs_of
from .playouts import Playout, Policy

# How much a move gains, in wins, from having been tried less than the others.
_EXPLORATION = 0.5
# How many of its own visits a move's record from all other lines counts for.
_SHARED_WEIGHT = 5
# Progressive widening: a node with ratings tries its nth best move after this × (n − 1)² visits.
_WIDENING = 12


class Edge(NamedTuple):
    """A move from a node, and how it has turned out for the seat that makes it."""

    #: Its place among the node's moves.
    place: int
    tally: Tally
    #: Its record in all lines, wherever it was made.
    shared: Tally

    def value(self, scale: Scale, shared_weight: float) -> float:
        """Its mean, leaning on the shared record while its own visits are few (RAVE)."""
        visits = self.tally.visits
        if not self.shared.visits:
            return scale.mean(self.tally) if visits else inf
        own = visits * scale.mean(self.tally) if visits else 0
        return (own + shared_weight * scale.mean(self.shared)) / (visits + shared_weight)


@dataclass(slots=True)
class _Node:
    """An information set: the positions that the seat to move cannot tell apart."""

    visits: int = 0
    #: Empty until the node is expanded.
    edges: list[Edge] = field(default_factory=list)


class SearchTree:
    """What one search has learnt. Lines that reach the same information set share its node."""

    def __init__(self, root: State, moves: Sequence[Any], policy: Policy) -> None:
        self._moves, self._policy, self._seat = moves, policy, root.player or 0
        self._has_ratings, self._information = features_of(root).ratings, Information(root)
        self._nodes: dict[Hashable, _Node] = {}
        self._all_moves = AllMovesAsFirst()
        # Where seats have secrets, only the searcher gets nodes. At its own, a rival would learn
        # the searcher's hand or sealed bid, since no simulation redeals those.
        seats = range(root.game.players) if self._information.is_common() else [self._seat]
        #: For each seat that gets nodes.
        self.scales = {seat: Scale() for seat in seats}
        #: The root's edges, one for each of `moves`.
        self.edges = self._edges(self._seat, moves, [])
        #: The work done so far. A move in the tree counts twice, since it also has to be selected.
        self.simulations = self.moves_made = 0

    def simulate(self, deal: State, first: Edge, rng: Random) -> None:
        """Follow one line of play from an edge of the root, in the determinization `deal`."""
        playout = Playout(deal, self._policy, rng)
        playout.play(self._moves[first.place])
        path = [(self._seat, first), *self._descend(playout, rng)]
        while not playout.has_ended:
            playout.play_by_policy()
        self._back_up(path, playout, payoffs_of(playout.state))
        self.simulations += 1
        self.moves_made += len(playout.history) + len(path)

    def _descend(self, playout: Playout, rng: Random) -> list[tuple[int, Edge]]:
        """Play down the tree, and add the first node that it lacks. Gives each seat and edge."""
        path = []
        while not playout.has_ended:
            state = playout.state
            seat = state.player or 0
            if seat not in self.scales:
                playout.play_by_policy()
                continue
            moves = state.legal_moves()
            key = self._information.key(state, seat), len(moves)
            if (node := self._nodes.get(key)) is None:
                # Most nodes are never reached again, so one is expanded on its second visit.
                self._nodes[key] = _Node()
                break
            if not node.edges:
                node.edges = shuffled(self._edges(seat, moves, playout.history), rng)
                if self._has_ratings:
                    ratings = state.rate_moves()
                    node.edges.sort(key=lambda edge: -ratings[edge.place])
            edge = self._select(node, self.scales[seat])
            path.append((seat, edge))
            playout.play(moves[edge.place])
        return path

    def _edges(
        self, seat: int, moves: Sequence[Any], history: Sequence[tuple[int, Any]]
    ) -> list[Edge]:
        records = self._all_moves.records(seat, moves, history)
        return [Edge(place, Tally(), shared) for place, shared in enumerate(records)]

    def _select(self, node: _Node, scale: Scale) -> Edge:
        """The edge with the highest upper confidence bound (UCB)."""
        node.visits += 1
        edges = node.edges
        if self._has_ratings:
            edges = edges[: 1 + isqrt(node.visits // _WIDENING)]
        # The bit length stands in for the logarithm, whose last digit differs between machines.
        bonus = _EXPLORATION * sqrt(node.visits.bit_length())
        return max(
            edges,
            key=lambda edge: (
                edge.value(scale, _SHARED_WEIGHT) + bonus / sqrt(edge.tally.visits + 1)
            ),
        )

    def _back_up(
        self, path: Sequence[tuple[int, Edge]], playout: Playout, payoffs: Sequence[Payoff]
    ) -> None:
        for seat, scale in self.scales.items():
            scale.note(payoffs[seat])
        for seat, edge in path:
            edge.tally.add(payoffs[seat])
        # A greedy move is made only where it is good, so its record would say nothing of elsewhere.
        if self._policy.is_random:
            self._all_moves.add(playout.history, payoffs)
