"""A match, its seats and its history of changes."""

from collections.abc import Callable, Sequence
from threading import RLock
from typing import Any, NamedTuple

from boardwidgets.core import RecordError, State
from boardwidgets.matches import Match, records
from boardwidgets.matches.match import by_hand, tree_of, with_move, with_tree
from boardwidgets.matches.table import HUMAN, Referee, game_error
from boardwidgets.matches.tree import Node, Tree


class Cursor(NamedTuple):
    """A step of the line that a match follows."""

    match: Match
    step: int

    @property
    def tree(self) -> Tree:
        return tree_of(self.match)

    @property
    def node(self) -> Node:
        return self.tree.end.at(self.step)

    @property
    def state(self) -> State:
        return self.node.state

    @property
    def is_end(self) -> bool:
        return self.step == self.tree.end.step

    def after(self, move: Any, state: State, by: str | None = None) -> "Cursor":
        """The place after a legal move. `by` made it, if that may not be the seat's own player."""
        return Cursor(with_move(self.match, self.step, move, state, by), self.step + 1)


class Session:
    """Makes each change to a match, lets the bots reply, and tells its listeners.

    With no `referee` nobody is seated, and whoever explores moves for every seat.
    """

    def __init__(self, latest: Cursor, referee: Referee | None = None) -> None:
        #: The match, at the step where it last changed.
        self.latest = latest
        self.referee = referee
        #: The match from which a stretch was cut, if one was. No viewer is sent any of it.
        self.uncut: Match | None = None
        self.humans = referee.humans if referee else []
        self.is_thinking = False
        self.past: list[Cursor] = []
        self.future: list[Cursor] = []
        #: Each is called after a change, and may itself make another.
        self.listeners: list[Callable[[], None]] = []
        #: Whoever reads a place and then acts on it holds this, since a click may come on a thread.
        self.lock = RLock()
        #: The bytes that the record surely has to spare. It is measured again when they run out.
        self._room = 0

    def awaits_bot(self, place: Cursor) -> bool:
        """Whether the line ends here with a bot still to move."""
        return place.is_end and self._bot_to_move(place)

    def play(self, place: Cursor, move: Any, *, replies: bool = True) -> None:
        """Make a move, and let the bots reply. An illegal one changes nothing."""
        state = place.state
        legal = state.find_move(move)
        try:
            after = state.advance(legal)
        except Exception as error:
            raise game_error(error, state.player, place.step, place.match.seed, legal) from error
        is_seated = state.player in self.humans
        moved = self._moved(
            place, legal, after, HUMAN if is_seated else by_hand(place.match, state)
        )
        if not self._completes_change(place):
            self._remember(place)
        go_on = self.let_bots_reply if replies else self.go
        go_on(moved)

    def revise(self, place: Cursor, moves: Sequence[Any]) -> None:
        """Replace the last moves by as many others. A line that goes on from here is kept."""
        after = place._replace(step=place.step - len(moves))
        for move in moves:
            after = after.after(move, after.state.play(move))
        if place.is_end:
            tree = after.tree.in_place_of(place.node)
            after = after._replace(match=with_tree(after.match, tree))
        self._edit(place, after)

    def let_bots_reply(self, place: Cursor) -> None:
        """Go on until a human is to move. The listeners hear before each turn of a bot."""
        while self._bot_to_move(place) and not place.is_end:
            place = place._replace(step=place.step + 1)
        self.latest, self.is_thinking = place, True
        try:
            if self.referee:
                self._run_bots(self.referee)
        finally:
            self.is_thinking = False
            self.go(self.latest)

    def comment(self, place: Cursor, text: str, node: Node) -> None:
        """Comment on a position of any line, and stay on the line being followed."""
        holder = next(line for line in place.match.variations if tree_of(line).holds(node))
        match = holder.comment(text, node.step).follow(place.tree.following)
        self._edit(place, Cursor(match, place.step))

    def promote(self, place: Cursor) -> None:
        self._edit(place, Cursor(place.match.promote(), place.step))

    def delete(self, place: Cursor) -> None:
        """Remove the line, and go back to where it branched."""
        match = place.match.delete()
        self._remember(place)
        self.go(Cursor(match, tree_of(match).fork(place.node)))

    def go(self, place: Cursor) -> None:
        """Take this as the match and the step, with no reply from the bots."""
        self.latest = place
        for listener in self.listeners:
            listener()

    def undo(self, place: Cursor) -> None:
        if self.past:
            self.future.append(place)
            self._room = 0
            self.go(self.past.pop())

    def redo(self, place: Cursor) -> None:
        if self.future:
            self.past.append(place)
            self._room = 0
            self.go(self.future.pop())

    def check_size(self, match: Match) -> None:
        """Refuse a change after which the match could not be saved."""
        try:
            self._room = records.room_left(match)
        except RecordError as error:
            raise RecordError(
                f"That could not be saved, so it was not done. {error} "
                "Delete a variation or a comment to make room."
            ) from None

    def _moved(self, place: Cursor, move: Any, after: State, by: str) -> Cursor:
        moved = place.after(move, after, by)
        self._room -= records.size_of(move)
        if self._room < 0 or after.is_over or len(moved.tree.ends) > records.MAX_LINES:
            self.check_size(moved.match)
        return moved

    def _bot_to_move(self, place: Cursor) -> bool:
        return self.referee is not None and self.referee.bot_to_move(place.state)

    def _run_bots(self, referee: Referee) -> None:
        place, turn = self.latest, None
        replies = referee.run(place.state, place.step)
        while True:
            if place.state.turn != turn and self._bot_to_move(place):
                turn = place.state.turn
                self.go(place)
                # A listener that played or undid has taken the game over.
                if self.latest is not place:
                    return
            if (reply := next(replies, None)) is None:
                return
            self.latest = place = self._moved(place, *reply, referee.seats[place.state.player or 0])

    def _edit(self, before: Cursor, after: Cursor) -> None:
        self.check_size(after.match)
        self._remember(before)
        self.go(after)

    def _completes_change(self, place: Cursor) -> bool:
        """Whether the sandbox has just lifted a room. One undo takes back both moves."""
        follows = place.is_end and bool(self.past) and self.past[-1].node is place.node.parent
        return follows and not self.future and getattr(place.state, "_is_halfway", False)

    def _remember(self, place: Cursor) -> None:
        self.past.append(place)
        self.future.clear()
