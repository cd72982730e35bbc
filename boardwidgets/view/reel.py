"""Every position of a match as one viewer sees it, with each fragment held once."""

import json
import zlib
from base64 import b64encode
from collections.abc import Hashable, Sequence
from typing import Any

from ..core import Line, PlayError, State
from ..matches import Match
from ..scene import Group, Panel, Scene, Text
from ..scene.groups import element_of
from .words import named, result, sentence

# A trait is always sent whole, so new entries travel apart until there are this many.
_MOST_RECENT = 400


class Pool:
    """JSON values that refer to each other by index. An equal value gets the same index."""

    def __init__(self) -> None:
        self.entries: list[Any] = []
        self._indexes: dict[Hashable, int] = {}

    def add(self, entry: tuple[Any, ...]) -> int:
        index = self._indexes.setdefault(entry, len(self.entries))
        if index == len(self.entries):
            self.entries.append(entry)
        return index

    def add_group(self, group: Group, seen: dict[int, tuple[int, Group]]) -> int:
        """Add a group, with an index for each inside it. `seen` spares walking one twice."""
        if id(group) not in seen:
            transform, attributes, children = element_of(group)
            parts = [c if isinstance(c, str) else self.add_group(c, seen) for c in children]
            # Holding the group keeps its id from being used again.
            seen[id(group)] = self.add((transform, attributes, *parts)), group
        return seen[id(group)][0]


class Reel:
    """The frames drawn so far. It only grows, so an index always means the same position.

    js/src/protocol.ts gives the layout of a frame and of the pool's entries.
    """

    def __init__(
        self, epoch: int, viewer: int | None, names: Sequence[str], first: int, seed: int | None
    ) -> None:
        self.epoch = epoch
        #: The first failure of the game's own code that nobody has been told of.
        self.failure: PlayError | None = None
        self._viewer, self._names, self._first, self._seed = viewer, names, first, seed
        self._pool = Pool()
        self._frames: list[tuple[Any, ...]] = []
        self._children: dict[tuple[int, str], int] = {}
        self._ledger_lines: dict[Line, int] = {}
        self._settled = ""
        self._settled_counts = 0, 0

    def frames_of(self, line: Match) -> list[int]:
        """The frame of each step from the first one shown, drawing any that are new."""
        seen: dict[int, tuple[int, Group]] = {}
        frames: list[int] = []
        parent = -1
        for step in range(self._first, len(line.states)):
            key = parent, str(line.moves[step - 1]) if frames else ""
            if key not in self._children:
                self._frames.append(self._frame(line, step, parent, seen))
                self._children[key] = len(self._frames) - 1
            parent = self._children[key]
            frames.append(parent)
        return frames

    def parcels(self, repack: bool) -> dict[str, Any]:
        """What the page needs: a large part that seldom changes, packed, and what came after."""
        entries = len(self._pool.entries)
        if not self._settled or (repack and entries - self._settled_counts[0] > _MOST_RECENT):
            text = json.dumps(self._since(0, 0), separators=(",", ":"))
            self._settled = b64encode(zlib.compress(text.encode(), 5)).decode()
            self._settled_counts = entries, len(self._frames)
        return {"_reel": self._settled, "_recent": self._since(*self._settled_counts)}

    def _since(self, entry: int, frame: int) -> dict[str, Any]:
        pool, frames = self._pool.entries[entry:], self._frames[frame:]
        return {"epoch": self.epoch, "after": frame, "pool": pool, "frames": frames}

    def _frame(
        self, line: Match, step: int, parent: int, seen: dict[int, tuple[int, Group]]
    ) -> tuple[Any, ...]:
        state, names = line.states[step], self._names
        try:
            say = sentence(line, step, self._viewer, names) if parent >= 0 else ""
            panels = [self._panel(p, seen) for p in Scene.of(state.draw(self._viewer)).panels]
            ledgers = [self._ledger(state, seat) for seat in range(len(names))]
            scores = [_plain(score) for score in state.scores()]
            ending = [result(state, names), list(map(int, state.winners()))] if state.is_over else 0
        except Exception as error:
            # The move stands, even if its position cannot be shown.
            self.failure = self.failure or drawing_error(error, state, step, self._seed)
            notice = Panel("table", Text(0, 0, "This position could not be drawn."))
            say, panels, ending = "", [self._panel(notice, seen)], 0
            ledgers, scores = [self._pool.add(())] * len(names), [0] * len(names)
        table = self._pool.add(tuple(panels)), self._pool.add(tuple(ledgers))
        return parent, state.turn, state.player, say, scores, *table, ending

    def _panel(self, panel: Panel, seen: dict[int, tuple[int, Group]]) -> int:
        title, note = named(panel.title, self._names), named(panel.note, self._names)
        box = tuple(_plain(round(length, 1)) for length in panel.box)
        # The heading changes far less often than the drawing.
        head = self._pool.add((panel.name, panel.place, panel.seat, title, box))
        return self._pool.add((head, note, self._pool.add_group(panel.group, seen)))

    def _ledger(self, state: State, seat: int) -> int:
        return self._pool.add(tuple(map(self._ledger_line, state.ledger(seat))))

    def _ledger_line(self, line: Line) -> int:
        if type(line.pieces) is not tuple:
            line = line._replace(pieces=tuple(line.pieces))
        if line not in self._ledger_lines:
            entry = line.source, named(line.label, self._names), _plain(line.points), line.pieces
            # Without pieces, the id holds the label as the game wrote it.
            self._ledger_lines[line] = self._pool.add(entry if line.pieces else (*entry, line.id))
        return self._ledger_lines[line]


def drawing_error(error: Exception, state: State, step: int, seed: int | None) -> PlayError:
    """The error for a game whose own code failed to show a position."""
    where = f"seat {state.player}, after move {step}, seed {seed}"
    message = f"The game failed to draw its position ({where}): {type(error).__name__}: {error}"
    failure = PlayError(message, state.player, step, seed, "game")
    failure.__cause__ = error
    return failure


def new_lines(line: Match, step: int, first: int = 0) -> set[str]:
    """The ids of the ledger lines that the turn leading to this step has added or changed."""
    if step <= first:
        return set()
    start = step - 1
    while start > first and line.states[start - 1].turn == line.states[step - 1].turn:
        start -= 1
    before, now = line.states[start], line.states[step]
    ledgers = [(before.ledger(seat), now.ledger(seat)) for seat in range(now.game.players)]
    return {entry.id for old, new in ledgers for entry in new if entry not in old}


def _plain(number: Any) -> float:
    """A number of any type as a short JSON one."""
    return int(number) if number == int(number) else round(float(number), 6)
