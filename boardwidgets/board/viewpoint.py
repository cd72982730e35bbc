"""Whose secrets are on show."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from boardwidgets.core.state import Stepwise, features_of, is_idle
from boardwidgets.matches.match import last_player
from boardwidgets.matches.referee import HUMAN
from boardwidgets.matches.tree import Node, Tree

from .session import Cursor


class Viewer(Enum):
    """The default viewer: the human's seat in play, and otherwise `None`."""

    AUTO = "auto"

    def __repr__(self) -> str:
        return "auto"


class _PassingChoice(NamedTuple):
    """A viewer that was chosen only until the line gets another end."""

    viewer: int | None
    end: Node


class Viewpoint:
    """The viewer follows the human to move, unless the user has chosen another."""

    def __init__(self, humans: Sequence[int], chosen: int | Viewer | None, start: Cursor) -> None:
        self._humans, tree = humans, start.tree
        self._default = self._chosen = chosen
        self._passing: _PassingChoice | None = None
        #: The end of the game, once nobody has a line of it left to finish.
        self._last = tree.ends[tree.played] if tree.finished_line == tree.played else None
        #: The positions that were reached on this board, or earlier by the people who sit at it.
        self._tried = set(tree.path if humans else ())
        if humans and all(last_player(start.match.seats[seat]) == HUMAN for seat in humans):
            self._tried.update(tree.nodes)

    def viewer(self, place: Cursor) -> int | None:
        if self._passing and self._passing.end is place.tree.end:
            return self._passing.viewer
        self._passing = None
        return self._human(place) if self._chosen is Viewer.AUTO else self._chosen

    def choose(self, viewer: int | None, place: Cursor) -> None:
        """A choice lasts, but not one of a human's seat, nor a look round a finished game."""
        end, is_human = place.tree.end, viewer in self._humans
        is_review = bool(self._humans) and end.state.is_over
        if is_human and self._default is Viewer.AUTO:
            self._chosen = Viewer.AUTO
        elif is_human or not is_review:
            self._chosen = viewer
        self._passing = None
        if is_review or viewer != self.viewer(place):
            self._passing = _PassingChoice(viewer, end)

    def needs_cover(self, place: Cursor) -> bool:
        """Whether several people share the screen, and still have secrets from each other."""
        takes_turns = self._chosen is Viewer.AUTO and len(self._humans) > 1
        return takes_turns and not self._is_game_over(place.tree) and _is_private(place.tree)

    def note_try(self, node: Node, viewer: int | None) -> None:
        """The moves that lead here were played. With nobody seated, only the viewer's count."""
        while node.parent and (self._humans or node.parent.state.player == viewer):
            self._tried.add(node)
            node = node.parent

    def hidden(self, tree: Tree, viewer: int | None, *, is_here: bool) -> set[Node]:
        """The variations that a viewer did not play. They may show cards that the game did not.

        Whoever is here, and not the reader of an export, has seen all that was played here.
        """
        if len(tree.ends) == 1 or viewer is None or not features_of(tree.end.state).secrets:
            return set()
        line = tree.finished_line
        shown = set(tree.ends[tree.played if line is None else line].back())
        saw_play = viewer in self._humans or (is_here and bool(self._humans))
        for node in filter(self._tried.__contains__, tree.nodes):
            if node.parent in shown and (saw_play or node.parent.state.player == viewer):
                shown.add(node)
        return tree.nodes.keys() - shown

    def _is_game_over(self, tree: Tree) -> bool:
        """A finished line is not enough, since the real game may still be on in another."""
        if all(end.state.is_over for end in tree.ends):
            self._last = tree.end
        return tree.end.state.is_over and self._last in tree.ends

    def _human(self, place: Cursor) -> int | None:
        """The human to move, or else the last one who did."""
        if not self._humans:
            return None
        players = (node.state.player for node in place.node.back() if not is_idle(node.state))
        return next((seat for seat in players if seat in self._humans), self._humans[0])


def _is_private(tree: Tree) -> bool:
    """A deck is no secret of one seat. A position that can tell has the cover come when needed."""
    if not isinstance(tree.end.state, Stepwise):
        return features_of(tree.end.state).secrets
    states = (node.state for node in tree.nodes)
    return any(isinstance(state, Stepwise) and state.has_private_view() for state in states)
