"""All moves as first (AMAF): a move that does well later in a line is often good now."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from .outcomes import Payoff, Tally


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
