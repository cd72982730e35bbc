"""Every position of a match as one viewer sees it, with each shared part held once."""

import json
import zlib
from base64 import b64encode
from typing import Any, Generic, TypeVar

from boardwidgets.core import Line, PlayError, State
from boardwidgets.matches import Match
from boardwidgets.matches.table import game_error
from boardwidgets.matches.tree import Node, Tree
from boardwidgets.scene import Group, Panel, Scene, Text
from boardwidgets.scene.groups import element_of

from .. import protocol
from .words import named, result

# A trait is always sent whole, so new frames travel apart until they have this many groups.
_MAX_RECENT = 300

_Part = TypeVar("_Part", protocol.Group, protocol.Panel, protocol.Line, protocol.Ledger)


class _Pool(Generic[_Part]):
    """Parts of frames. An equal part gets the same index."""

    def __init__(self) -> None:
        self.parts: list[_Part] = []
        self.packed = 0
        self._indexes: dict[_Part, int] = {}

    def add(self, part: _Part) -> int:
        index = self._indexes.setdefault(part, len(self.parts))
        if index == len(self.parts):
            self.parts.append(part)
        return index

    def unpacked(self) -> list[dict[str, Any]]:
        return [part._asdict() for part in self.parts[self.packed :]]


class Frames:
    """The frames drawn so far. They only grow, so an index always means the same position."""

    def __init__(self, epoch: int, viewer: int | None, match: Match, first: int) -> None:
        self.epoch, self.viewer = epoch, viewer
        self.indexes: dict[Node, int] = {}
        self._names, self._seed, self._first = match.names, match.seed, first
        self._frames: list[protocol.Frame] = []
        self._groups: _Pool[protocol.Group] = _Pool()
        self._panels: _Pool[protocol.Panel] = _Pool()
        self._lines: _Pool[protocol.Line] = _Pool()
        self._ledgers: _Pool[protocol.Ledger] = _Pool()
        self._line_indexes: dict[Line, int] = {}
        # By id, since groups are slow to hash. Holding a group keeps its id from being used again.
        self._groups_seen: dict[int, tuple[int, Group]] = {}
        self._packed, self._packed_frames = "", 0

    def draw(self, tree: Tree) -> PlayError | None:
        """Draw the nodes that are new. Returns the first failure of the game's own code."""
        failure = None
        for node in tree.nodes:
            if node.step >= self._first and node not in self.indexes:
                frame = self._blank(node)
                try:
                    self._fill(frame, node)
                except Exception as error:
                    # The move stands, even if its position cannot be shown.
                    notice = Panel("table", Text(0, 0, "This position could not be drawn."))
                    frame["panels"] = [self._panel(notice)]
                    failure = failure or drawing_error(error, node, self._seed)
                self.indexes[node] = len(self._frames)
                self._frames.append(frame)
        self._groups_seen.clear()
        return failure

    def fresh_lines(self, node: Node) -> set[str]:
        """The ids of the ledger lines that the turn leading here has added or changed."""
        ledgers = (self._ledgers.parts[at] for at in self._frames[self.indexes[node]]["fresh"])
        return {self._lines.parts[line].id for ledger in ledgers for line in ledger.lines}

    def batches(self, repack: bool) -> tuple[str, protocol.Batch]:
        """A large batch that seldom changes, packed, and a small one of what came after."""
        recent = len(self._groups.parts) - self._groups.packed
        if not self._packed or (repack and recent > _MAX_RECENT):
            self._mark_packed(False)
            self._packed = pack(self._batch())
            self._mark_packed(True)
        return self._packed, self._batch()

    def _mark_packed(self, is_packed: bool) -> None:
        self._packed_frames = len(self._frames) if is_packed else 0
        for pool in (self._groups, self._panels, self._lines, self._ledgers):
            pool.packed = len(pool.parts) if is_packed else 0

    def _batch(self) -> protocol.Batch:
        return {
            "epoch": self.epoch,
            "after": self._packed_frames,
            "frames": self._frames[self._packed_frames :],
            "groups": self._groups.unpacked(),
            "panels": self._panels.unpacked(),
            "lines": self._lines.unpacked(),
            "ledgers": self._ledgers.unpacked(),
        }

    def _blank(self, node: Node) -> protocol.Frame:
        empty = [self._ledgers.add(protocol.Ledger(()))] * len(self._names)
        return {
            "parent": self.indexes.get(node.parent) if node.parent else None,
            "turn": node.state.turn,
            "player": node.state.player,
            "sentence": "",
            "scores": [0] * len(self._names),
            "panels": [],
            "ledgers": empty,
            "fresh": empty,
            "ending": None,
        }

    def _fill(self, frame: protocol.Frame, node: Node) -> None:
        state, names = node.state, self._names
        frame["panels"] = [self._panel(panel) for panel in Scene.of(state.draw(self.viewer)).panels]
        frame["ledgers"] = [self._ledger(state, seat) for seat in range(len(names))]
        frame["scores"] = [_plain(score) for score in state.scores()]
        if node.parent and frame["parent"] is not None:
            frame["sentence"] = named(node.parent.state.describe(node.move, self.viewer), names)
            before = self._turn_start(self._frames[frame["parent"]])["ledgers"]
            frame["fresh"] = list(map(self._added, before, frame["ledgers"]))
        if state.is_over:
            frame["ending"] = {
                "result": result(state, names),
                "winners": [*map(int, state.winners())],
            }

    def _turn_start(self, frame: protocol.Frame) -> protocol.Frame:
        while (
            frame["parent"] is not None and self._frames[frame["parent"]]["turn"] == frame["turn"]
        ):
            frame = self._frames[frame["parent"]]
        return frame

    def _added(self, before: int, now: int) -> int:
        ledgers = self._ledgers
        old = set(ledgers.parts[before].lines)
        return ledgers.add(
            protocol.Ledger(tuple(n for n in ledgers.parts[now].lines if n not in old))
        )

    def _panel(self, panel: Panel) -> int:
        title, note = named(panel.title, self._names), named(panel.note, self._names)
        box = tuple(_plain(round(length, 1)) for length in panel.box)
        drawing = self._group(panel.group)
        part = protocol.Panel(panel.name, panel.place, panel.seat, title, note, box, drawing)
        return self._panels.add(part)

    def _group(self, group: Group) -> int:
        if id(group) not in self._groups_seen:
            transform, attributes, children = element_of(group)
            inner = tuple([c if isinstance(c, str) else self._group(c) for c in children])
            index = self._groups.add(protocol.Group(transform, attributes, inner))
            self._groups_seen[id(group)] = index, group
        return self._groups_seen[id(group)][0]

    def _ledger(self, state: State, seat: int) -> int:
        return self._ledgers.add(protocol.Ledger(tuple(map(self._line, state.ledger(seat)))))

    def _line(self, line: Line) -> int:
        if type(line.pieces) is not tuple:
            line = line._replace(pieces=tuple(line.pieces))
        if line not in self._line_indexes:
            label, points = named(line.label, self._names), _plain(line.points)
            part = protocol.Line(line.id, line.source, label, points, line.pieces)
            self._line_indexes[line] = self._lines.add(part)
        return self._line_indexes[line]


def drawing_error(error: Exception, node: Node, seed: int | None) -> PlayError:
    """The error for a game whose own code failed to show a position."""
    return game_error(error, node.state.player, node.step, seed, doing="to draw its position")


def pack(data: object, level: int = 5) -> str:
    """JSON data, compressed by zlib, in base 64."""
    text = json.dumps(data, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode(), level)).decode()


def _plain(number: Any) -> float:
    """A number of any type as a short JSON one."""
    return int(number) if number == int(number) else round(float(number), 6)
