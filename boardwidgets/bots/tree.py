"""Information-set Monte Carlo tree search: playouts, the tree, and sharing out its budget."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice, takewhile
from math import fsum, inf, isqrt, sqrt
from random import Random
from typing import Any, NamedTuple

from ..core import State, choice, draw_luck, features_of, shuffled
from ..core.data import frozen
from .simple import Greedy

# What a seat knows, as a key under which the search can find a position again.


class Information:
    """The information sets of one game, for a search from `root`."""

    def __init__(self, root: State) -> None:
        self._root, self._redeals = root, features_of(root).redeal
        self._names: dict[type[State], list[str]] = {}

    def key(self, state: State, seat: int) -> Hashable:
        """Equal for positions that the seat cannot tell apart, by whatever moves they came."""
        if self._redeals:
            # A redeal forgets what the seat cannot see, so one fixed redeal stands for them all.
            state = state.redeal(seat, Random(0))
        cls = type(state)
        if cls not in self._names:
            self._names[cls] = [f.name for f in fields(cls) if f.name not in ("game", "luck")]
        key: tuple[object, ...] = (cls, *[getattr(state, name) for name in self._names[cls]])
        try:
            hash(key)
        except TypeError:
            return frozen(key)
        return key

    def is_common(self) -> bool:
        """Whether all seats know the same, now and a move later, as when only a deck is hidden."""
        seats = range(self._root.game.players)
        return not self._redeals or all(
            len({self.key(state, seat) for seat in seats}) == 1
            for state in (self._root, *_two_successors(self._root))
            if not state.is_over
        )

    def has_sealed_moves(self) -> bool:
        """Whether, in the coming round, a seat cannot see what the seat before it chose."""
        state = self._root
        for _ in range(state.game.players if self._redeals else 0):
            state, *others = _two_successors(state)
            if (seat := state.player) is None:
                break
            if any(
                other.player == seat and self.key(other, seat) == self.key(state, seat)
                for other in others
            ):
                return True
        return False


def _two_successors(state: State) -> list[State]:
    """The positions after the first two legal moves, or after the only one."""
    return [state.advance(move) for move in islice(state.legal_moves(), 2)]


# How a line of play turned out for each seat, and what that is worth.


class Payoff(NamedTuple):
    """How one seat stood where a line of play stopped. Higher is better."""

    #: Its share of a win, −1 for a loss, and 0 if the game goes on.
    result: float
    #: Its final score, or the game's guess at it.
    score: float
    #: How far that is ahead of the other seats' mean.
    lead: float


def payoffs_of(state: State) -> list[Payoff]:
    """Each seat's payoff, from the scores of a finished game or else from the estimates."""
    seats = range(state.game.players)
    if state.is_over:
        scores, winners = state.scores(), state.winners()
        results = [1 / len(winners) if seat in winners else -1 for seat in seats]
    else:
        scores, results = [state.estimate(seat) for seat in seats], [0.0] * len(seats)
    if state.game.lowest_wins:
        scores = [-score for score in scores]
    others = max(len(seats) - 1, 1)
    # The last digit of `sum` differs between versions of Python, and that of `fsum` does not.
    leads = [fsum([own - score for score in scores]) / others for own in scores]
    return list(map(Payoff, results, scores, leads))


@dataclass(slots=True)
class Tally:
    """The sums of one seat's payoffs after a move."""

    visits: int = 0
    result: float = 0.0
    score: float = 0.0
    lead: float = 0.0

    def add(self, payoff: Payoff) -> None:
        self.visits += 1
        self.result += payoff.result
        self.score += payoff.score
        self.lead += payoff.lead


class Scale:
    """Weighs points against wins, by the payoffs that one seat has had so far."""

    def __init__(self) -> None:
        # Until a seat leads, the game may be co-operative or solo, so the score itself counts.
        self._has_rivals = False
        self._low, self._high = inf, -inf
        #: The step from a loss to a win, which is 2, equals the widest gap in points so far.
        self.points_per_win = 1.0

    def note(self, payoff: Payoff) -> None:
        if payoff.lead and not self._has_rivals:
            self._has_rivals, self._low, self._high = True, inf, -inf
        points = payoff.lead if self._has_rivals else payoff.score
        if not self._low <= points <= self._high:
            self._low, self._high = min(self._low, points), max(self._high, points)
            self.points_per_win = (self._high - self._low) / 2 or 1.0

    def mean(self, tally: Tally) -> float:
        """The mean of a tally that has been visited, in wins."""
        points = tally.lead if self._has_rivals else tally.score
        return (tally.result + points / self.points_per_win) / tally.visits


# A line of play that the search tries: how it is played out, and where it is cut off.

#: A line is cut off here, since a game may never end between careless players.
MAX_MOVES = 120

# An earlier cut-off comes after whole rounds, so that all seats have had as many turns.
_MIN_ROUNDS = 2
# It takes so many turns if the game has an estimate.
_MIN_TURNS = 8
# If not, the scores stand in for one, provided that they have changed. They know nothing of what
# is to come, so the line takes so many moves. More random moves would add little but noise.
_MIN_MOVES = 24
# The default rating plays every move, which is too slow for a playout if there are many.
_MAX_RATED = 12

_GREEDY = Greedy()


class Policy(NamedTuple):
    """How the playouts of one search go."""

    move: Callable[[State, Random], Any]
    has_estimate: bool

    @property
    def is_random(self) -> bool:
        return self.move is _any_move


def policy_for(root: State) -> Policy:
    """Greedy moves where the game gives advice, and random ones where it gives none."""
    features = features_of(root)
    if features.ratings:
        return Policy(_GREEDY, features.estimate)
    # Of several sealed bids, only the last changes an estimate. That seat alone would play well.
    if features.estimate and not Information(root).has_sealed_moves():
        return Policy(_best_by_estimate, has_estimate=True)
    return Policy(_any_move, features.estimate)


def _any_move(state: State, rng: Random) -> Any:
    return choice(state.legal_moves(), rng)


def _best_by_estimate(state: State, rng: Random) -> Any:
    moves = state.legal_moves()
    if not 1 < len(moves) <= _MAX_RATED:
        return choice(moves, rng)
    # The default rating would see the dice and cards of this very line.
    return _GREEDY.choose(state.redeal(state.player or 0, rng), moves, rng)


class Playout:
    """One line of play from the root of a search."""

    def __init__(self, root: State, policy: Policy, rng: Random) -> None:
        self.state = self._root = root
        #: Each move so far, with the seat that made it.
        self.history: list[tuple[int, Any]] = []
        self.has_ended = False
        self._policy, self._rng = policy, rng
        self._horizon = root.turn + _MIN_ROUNDS * root.game.players

    def play(self, move: Any) -> None:
        self.history.append((self.state.player or 0, move))
        self.state = state = self.state.advance(move)
        if state.player is None or len(self.history) >= MAX_MOVES:
            self.has_ended = True
        elif state.turn >= self._horizon:
            self.has_ended = self._can_be_judged()
            self._horizon += state.game.players

    def play_by_policy(self) -> None:
        self.play(self._policy.move(self.state, self._rng))

    def _can_be_judged(self) -> bool:
        if self._policy.has_estimate:
            return self.state.turn - self._root.turn >= _MIN_TURNS
        return len(self.history) >= _MIN_MOVES and [*self.state.scores()] != [*self._root.scores()]


# All moves as first (AMAF): a move that does well later in a line is often good now.


class AllMovesAsFirst:
    """How each seat's moves have turned out, wherever in a line they were made.

    A move is known by its text and by how often the line has had it before. The second card from
    a pile is not the first, nor is the second disc in a column.
    """

    def __init__(self) -> None:
        self._tallies: defaultdict[tuple[int, str, int], Tally] = defaultdict(Tally)

    def records(
        self, seat: int, moves: Sequence[Any], history: Sequence[tuple[int, Any]]
    ) -> list[Tally]:
        """The running tally of each move that the seat could make after `history`."""
        earlier = [str(move) for _, move in history]
        return [self._tallies[seat, text, earlier.count(text)] for text in map(str, moves)]

    def add(self, history: Sequence[tuple[int, Any]], payoffs: Sequence[Payoff]) -> None:
        """Credit every move of a line with its seat's payoff."""
        counts: dict[str, int] = {}
        for seat, move in history:
            text = str(move)
            count = counts.get(text, 0)
            counts[text] = count + 1
            self._tallies[seat, text, count].add(payoffs[seat])


# Information-set Monte Carlo tree search: select, expand, play out and back up.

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


# Sequential halving: sharing a budget among the moves at the root of the tree.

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
