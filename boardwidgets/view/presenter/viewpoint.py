"""Whose secrets are on show."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from boardwidgets.core.features import features_of
from boardwidgets.matches.tree import Node

from ..session.session import Place


class Viewer(Enum):
    """The default viewer: the human's seat in play, and otherwise `None`."""

    AUTO = "auto"

    def __repr__(self) -> str:
        return "auto"


class _Look(NamedTuple):
    """A viewer that was chosen only until the line gets another end."""

    viewer: int | None
    end: Node


class Viewpoint:
    """The viewer follows the human to move, unless the user has chosen another."""

    def __init__(self, humans: Sequence[int], chosen: int | Viewer | None) -> None:
        self._humans = humans
        self._default = self._chosen = chosen
        self._look: _Look | None = None

    def viewer(self, place: Place) -> int | None:
        if self._look and self._look.end is place.tree.end:
            return self._look.viewer
        self._look = None
        return self._human(place) if self._chosen is Viewer.AUTO else self._chosen

    def choose(self, viewer: int | None, place: Place) -> None:
        """A choice lasts, but not one of a human's seat, nor a look round a finished game."""
        end, is_human = place.tree.end, viewer in self._humans
        is_review = bool(self._humans) and end.state.is_over
        if is_human and self._default is Viewer.AUTO:
            self._chosen = Viewer.AUTO
        elif is_human or not is_review:
            self._chosen = viewer
        self._look = None
        if is_review or viewer != self.viewer(place):
            self._look = _Look(viewer, end)

    def needs_cover(self, place: Place) -> bool:
        """Whether several people share the screen, and still have secrets from each other."""
        takes_turns = self._chosen is Viewer.AUTO and len(self._humans) > 1
        return takes_turns and not place.tree.end.state.is_over and features_of(place.state).secrets

    def _human(self, place: Place) -> int | None:
        """The human to move, or else the last one who did."""
        if not self._humans:
            return None
        players = (node.state.player for node in place.node.back())
        return next((seat for seat in players if seat in self._humans), self._humans[0])
