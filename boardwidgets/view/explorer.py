"""A place in a match, and all that changes the match from there. It knows no page."""

from collections.abc import Iterator
from typing import Any

from ..bots.base import BotLike
from ..bots.names import resolve
from ..core import State, brief, stream
from ..matches import Match
from ..matches.match import check_step, tree_of, with_tree
from ..matches.table import Table, game_error


class Explorer:
    """The match, the step on show, and the way back. Steps before `first` are out of reach."""

    def __init__(self, match: Match, table: Table | None, step: int, first: int = 0) -> None:
        self.match, self.table, self.step, self.first = match, table, step, first
        self.past: list[tuple[Match, int]] = []
        self.future: list[tuple[Match, int]] = []

    @property
    def state(self) -> State:
        state: State = self.match.states[self.step]
        return state

    @property
    def humans(self) -> list[int]:
        return self.table.humans if self.table else []

    @property
    def awaits_bot(self) -> bool:
        """Whether the line ends here with a bot still to move."""
        return self.step == len(self.match.moves) and self._bot_to_move

    @property
    def _bot_to_move(self) -> bool:
        return self.table is not None and self.table.bot_to_move(self.state)

    def checked_step(self, step: Any) -> int:
        """The step as an index from 0, if it is on show."""
        last = len(self.match.moves)
        index = check_step(step, last)
        if index < self.first:
            raise IndexError(f"The steps on show are {self.first} to {last}, not {brief(step)}.")
        return index

    def go(self, line: int, step: int) -> None:
        """Follow a line, at the nearest step that it has."""
        if line in range(len(tree_of(self.match).ends)):
            self.match = self.match.follow(line)
        self.step = max(self.first, min(step, len(self.match.moves)))

    def play(self, move: Any) -> None:
        """Make one move. An illegal one changes nothing."""
        state = self.state
        legal = state.find_move(move)
        try:
            after = state.advance(legal)
        except Exception as error:
            raise game_error(error, state.player, self.step, self.match.seed, legal) from error
        self.change(with_tree(self.match, tree_of(self.match).with_move(self.step, legal, after)))
        self.step += 1

    def replies(self) -> Iterator[None]:
        """Let the bots move until a human is to, pausing before each of their turns."""
        while self._bot_to_move and not self.awaits_bot:
            self.step += 1
        if self.table is None:
            return
        moves, turn = self.table.run(self.state, self.step), None
        while True:
            match, step = self.match, self.step
            if self.state.turn != turn and self._bot_to_move:
                turn = self.state.turn
                yield
                # Observers run in the pause. One that played or undid has taken the game over.
                if self.match is not match:
                    return
                self.step = step
            if (made := next(moves, None)) is None:
                return
            self.match, self.step = (
                with_tree(match, tree_of(match).with_move(step, *made)),
                step + 1,
            )

    def hint(self, bot: BotLike) -> Any:
        """The move that the bot would make here, knowing only what the seat knows."""
        state, rng = self.state, stream(self.match.seed, f"hint {self.step}")
        return state.find_move(resolve(bot)(state.redeal(state.player or 0, rng), rng))

    def change(self, match: Match) -> None:
        """Take a new match, as one action that can be undone."""
        self.past.append((self.match, self.step))
        self.future.clear()
        self.match = match

    def delete(self) -> None:
        """Remove the line being followed, and go back to where it branched."""
        gone = tree_of(self.match).end
        self.change(self.match.delete())
        self.step = min(self.step, tree_of(self.match).fork(gone))

    def undo(self) -> None:
        if self.past:
            self.future.append((self.match, self.step))
            self.match, self.step = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append((self.match, self.step))
            self.match, self.step = self.future.pop()
