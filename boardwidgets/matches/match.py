"""A game that was played, with its variations and comments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..core import Game, brief
from ..core.files import FilePath
from .tree import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Match:
    """A game as it was played. It never changes: each method gives a new match.

    It holds a tree of lines. `moves` and `states` are those of the line being followed.
    Make one with `bw.play` or `bw.load`.
    """

    game: Game
    seed: int | None
    #: What sits in each seat: `"human"`, or a bot's name.
    seats: tuple[str, ...]
    #: What each seat is called on the board.
    names: tuple[str, ...]
    _tree: Tree

    @cached_property
    def moves(self) -> tuple[Any, ...]:
        return tuple([node.move for node in self._tree.path[1:]])

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """The start, and the state after each move."""
        return tuple([node.state for node in self._tree.path])

    @property
    def comments(self) -> dict[int, str]:
        """The comments along the line being followed, by step."""
        tree = self._tree
        return {node.step: text for node, text in tree.comments.items() if tree.holds(node)}

    @cached_property
    def variations(self) -> tuple[Match, ...]:
        """This match as it is when following each of its lines. The main line is first."""
        return tuple(replace(self, _tree=self._tree.follow(line)) for line in self._lines)

    @property
    def _lines(self) -> range:
        return range(len(self._tree.ends))

    def scores(self) -> Sequence[float]:
        """The scores at the end of the line."""
        return self._tree.end.state.scores()

    def winners(self) -> Sequence[int]:
        """The winning seats, or none while the game is unfinished."""
        last = self._tree.end.state
        return last.winners() if last.is_over else ()

    def play(self, move: Any, step: int | None = None) -> Match:
        """Make a move at a step, by default the last. A new move there starts a variation."""
        step = self._step(step)
        state = self._tree.end.at(step).state
        legal = state.find_move(move)
        return with_tree(self, self._tree.with_move(step, legal, state.advance(legal)))

    def follow(self, variation: int) -> Match:
        """Follow `variations[variation]`. The main line is 0."""
        if variation not in self._lines:
            raise IndexError(f"The variations are 0 to {self._lines[-1]}, not {brief(variation)}.")
        return with_tree(self, self._tree.follow(int(variation)))

    def promote(self) -> Match:
        """Make the line being followed the main line."""
        return with_tree(self, self._tree.promoted())

    def delete(self) -> Match:
        """Remove the line being followed, back to where it leaves another, and follow that."""
        if len(self._lines) == 1:
            raise ValueError("The only line of a match cannot be deleted.")
        return with_tree(self, self._tree.deleted())

    def comment(self, text: str, step: int | None = None) -> Match:
        """Comment on the position at a step, by default the last. Empty text removes a comment."""
        if not isinstance(text, str):
            raise TypeError(f"A comment is text, not {brief(text)}.")
        return with_tree(self, self._tree.commented(self._step(step), text))

    def save(self, path: FilePath) -> None:
        """Write the record, which `bw.load` opens."""
        from .records import save

        save(self, path)

    def plot_scores(self, ax: Axes | None = None) -> Any:
        """Plot each seat's score, turn by turn."""
        from ..analysis.plotting.scores import plot_scores

        return plot_scores(self.states, self.names, ax)

    def _step(self, step: int | None) -> int:
        return check_step(-1 if step is None else step, self._tree.end.step)

    def __repr__(self) -> str:
        scores = ", ".join(f"{score:g}" for score in self.scores())
        ending = "final scores" if self.states[-1].is_over else "unfinished at"
        lines = f", {len(self._lines)} lines" if len(self._lines) > 1 else ""
        game = type(self.game).__name__
        return f"<Match of {game}: {len(self.moves)} moves, {ending} {scores}{lines}>"


def tree_of(match: Match) -> Tree:
    """The match's lines, which users do not see as a tree."""
    return match._tree


def with_tree(match: Match, tree: Tree) -> Match:
    """The match with these lines in place of its own."""
    return match if tree is match._tree else replace(match, _tree=tree)


def check_step(step: Any, last: int) -> int:
    """The step as an index from 0. A negative one counts from the end."""
    if isinstance(step, bool) or step not in range(-last - 1, last + 1):
        raise IndexError(f"The steps are 0 to {last}, not {brief(step)}.")
    return int(step) % (last + 1)
