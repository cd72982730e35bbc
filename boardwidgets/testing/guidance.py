"""Whether the greedy bot, which plays the studies by default, has anything to go by."""

from collections.abc import Iterator
from itertools import islice
from math import sqrt

from ..core import State, features_of, outlook
from ..matches.table import MAX_MOVES, Referee
from .random_games import Checkup

_MIN_GAMES, _MAX_GAMES = 30, 400
#: The games stop after so many positions, counting those that the default rating looks at.
_MAX_POSITIONS = 60_000
# In standard errors: a lead that ends the games early, and the width of an interval.
_CLEAR_LEAD, _INTERVAL = 3.2, 2.0
#: The note needs an interval that rules out this lead over an even share of the wins.
_USEFUL_LEAD = 0.12


def greedy_beats_random(checkup: Checkup) -> None:
    """Add a note if greedy is no better than random. Games that cannot tell add none."""
    ends = [steps[-1].after for steps in checkup.playouts if steps[-1].after.is_over]
    if not any(len(step.state.legal_moves()) > 1 for step in checkup.steps()):
        return
    players = checkup.game.players
    is_contest = any(len({outlook(end, seat) for seat in range(players)}) > 1 for end in ends)
    even = 1 / players if is_contest else 0.5
    trial = _Trial(checkup)
    games, lead, squares = 0, 0.0, 0.0
    for share in trial.against_rivals() if is_contest else trial.against_itself():
        games, lead, squares = games + 1, lead + share - even, squares + (share - even) ** 2
        if lead > _CLEAR_LEAD * sqrt(squares):
            return
    margin = _INTERVAL * sqrt(squares)
    if games < _MIN_GAMES or len(trial.results) == 1:
        return
    if lead < margin and (lead + margin) / games < _USEFUL_LEAD:
        did = "won" if is_contest else "did better than random in"
        checkup.notes.append(
            f"The greedy bot is no better than random: it {did} {even + lead / games:.0%} of "
            f"{games} games, where {even:.0%} is even. Studies use it by default, so they would "
            f"show its habits, and not your game. {_advice(checkup.playouts[0][0].state)}, or "
            'study with bots="search(playouts=16)".'
        )


def _advice(state: State) -> str:
    features = features_of(state)
    if features.ratings or features.estimate:
        return f"Improve {'rate_moves' if features.ratings else 'estimate'}"
    return "Write estimate(self, seat), a guess at the seat's final score"


class _Trial:
    """Greedy's share of each of some games, while the budget lasts."""

    def __init__(self, checkup: Checkup) -> None:
        self._sample, self._players = checkup, checkup.game.players
        self._positions_left = _MAX_POSITIONS
        #: The different endings. If there is only one, no bot could do better than another.
        self.results: set[object] = set()

    def against_rivals(self) -> Iterator[float]:
        """Greedy takes each seat in turn, among random bots."""
        for index in range(_MAX_GAMES):
            seat = index % self._players
            bots = ["greedy" if other == seat else "random" for other in range(self._players)]
            if (end := self._play(bots, index)) is None:
                return
            winners = list(end.winners())
            yield (seat in winners) / len(winners) if winners else 1 / self._players

    def against_itself(self) -> Iterator[float]:
        """For one player or one team: each deal is played by greedy bots, and by random ones."""
        for index in range(_MAX_GAMES):
            greedy = self._play(["greedy"] * self._players, index)
            random = self._play(["random"] * self._players, index)
            if greedy is None or random is None:
                return
            ours, theirs = outlook(greedy, 0), outlook(random, 0)
            yield 0.5 if ours == theirs else float(ours > theirs)

    def _play(self, bots: list[str], index: int) -> State | None:
        seed = self._sample.seed + index
        self._sample.where = f"seed {seed}, with the bots {', '.join(bots)}"
        state = self._sample.game.start(seed)
        for _, after in islice(Referee(bots, self._players, seed).run(state), MAX_MOVES):
            is_greedy = bots[state.player or 0] == "greedy"
            self._positions_left -= 1 + (len(state.legal_moves()) if is_greedy else 0)
            if self._positions_left < 0:
                return None
            state = after
        if not state.is_over:
            return None
        self.results.add((*state.scores(), *state.winners()))
        return state
