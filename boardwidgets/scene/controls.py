"""How a person makes the moves of one position on the table."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from .shapes import Shape


@dataclass(frozen=True)
class Target:
    """One way to make a move.

    With `piece`, a click on that piece makes it. With `onto` too, the piece is dragged onto that
    other piece, or the two are clicked in turn. Where several targets fit, their labels are offered
    as buttons. With no piece the target is a button; many buttons become a list that can be
    searched and filtered by `tags`.
    """

    move: object
    piece: str | None = None
    onto: str | None = None
    _: KW_ONLY
    label: str | None = None
    icon: Shape | None = None
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Action(Target):
    """A button on the card of the piece `card`, which shows while that piece is selected."""

    card: str
    #: Whether dragging the piece makes the move too. The move should start a placing.
    lifts: bool = False
    #: Whether the piece stays selected, so that the move can be made again.
    keeps_card: bool = False


class Cancel(Target):
    """A way out of a decision. It is a button however many moves there are, and Esc makes it."""


@dataclass(frozen=True)
class Spot:
    """Where a ghost may be put. With no `move` it may not, and `note` says why.

    Of a note such as "+5 = 4 and 1", only the part before " = " is written on the ghost.
    """

    x: float
    y: float
    turns: int
    note: str
    move: object = None


@dataclass(frozen=True)
class Placing:
    """A piece that follows the pointer over a panel, and snaps to a legal spot that is near.

    `ghosts[turns]` is the piece so turned, drawn at the origin. A spot moves it by `(x, y)`.
    With `within`, it is placed on the group that has this `piece`, and in that group's units.
    """

    panel: str
    ghosts: Sequence[Shape]
    spots: Sequence[Spot]
    within: str | None = None


class Region(NamedTuple):
    """Cells as the bits of an integer, row after row from the cell `(left, top)`."""

    left: int
    top: int
    width: int
    bits: int


@dataclass(frozen=True, kw_only=True)
class GridPlacing(Placing):
    """A placing on square cells, with a reason for every spot that is not among its `spots`."""

    cell: float
    #: For each ghost, the spots that `blocked_note` is for. `other_note` is for all the rest.
    blocked: Sequence[Region]
    blocked_note: str
    other_note: str


@dataclass(frozen=True)
class Controls:
    """What the seat to decide is asked. A legal move that nothing here makes gets a button.

    `refusals` pairs a piece that cannot be chosen with the reason, which a click on it shows.
    """

    prompt: str = "Choose a move."
    targets: Sequence[Target] = ()
    placing: Placing | None = None
    refusals: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True, kw_only=True)
class PreviewedControls(Controls):
    """While a piece on offer is pointed at, its placing shows, with the ghost on the first spot."""

    previews: Mapping[str, Placing]


class Revision(NamedTuple):
    """A change of mind, by taking a piece onto another: some moves of this turn are replaced."""

    piece: str
    onto: str
    label: str
    old_moves: tuple[object, ...]
    new_moves: tuple[object, ...]


@dataclass(frozen=True, kw_only=True)
class RevisableControls(Controls):
    """Controls for a turn whose moves may come in any order, and reveal nothing."""

    revisions: Sequence[Revision]
