"""Every position of a match as one viewer sees it."""

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Container

from boardwidgets.core import PlayError
from boardwidgets.matches import Match
from boardwidgets.matches.table import game_error
from boardwidgets.matches.tree import Node, Tree
from boardwidgets.scene import Panel, Text

from ..protocol import Batch, Frame
from .onlooker import scene_for, sentence_for
from .parts import Parts, json_number
from .words import named, result

# A trait is always sent whole, so new frames travel apart until they have this many parts.
_MAX_RECENT = 500
_NOTICE_BOX = (-200, -60, 400, 120)


class Frames:
    """The frames drawn so far. They only grow, so an index always means the same position."""

    def __init__(self, epoch: int, viewer: int | None, match: Match, first: int) -> None:
        self.epoch, self.viewer = epoch, viewer
        self.indexes: dict[Node, int] = {}
        #: The nodes whose frames hold only a notice.
        self.hidden: set[Node] = set()
        self._names, self._seed, self._first = match.names, match.seed, first
        self._frames: list[Frame] = []
        self._parts = Parts(match.names)
        #: The packed batch, and how many frames and parts of each kind need not be sent again.
        self._packed, self._sent_frames, self._sent_parts = "", 0, self._parts.counts()

    def draw(self, tree: Tree, hidden: Container[Node] = ()) -> PlayError | None:
        """Draw the nodes that are new. Returns the first failure of the game's own code."""
        failure = None
        for node in tree.nodes:
            if node.step >= self._first and node not in self.indexes:
                frame = self._blank(node)
                try:
                    (self._hide if node in hidden else self._fill)(frame, node)
                except Exception as error:
                    # The move stands, even if its position cannot be shown.
                    frame["panels"] = self._notice("This position could not be drawn.")
                    failure = failure or drawing_error(error, node, self._seed)
                self.indexes[node] = len(self._frames)
                self._frames.append(frame)
        self._parts.forget_objects()
        return failure

    def fresh_lines(self, node: Node) -> set[str]:
        """The ids of the ledger lines that the turn leading here has added or changed."""
        fresh = self._frames[self.indexes[node]]["fresh"]
        return {line for ledger in fresh for line in self._parts.line_ids(ledger)}

    def batches(self, repack: bool) -> tuple[str, Batch]:
        """A large batch that seldom changes, packed, and a small one of what came after."""
        recent = self._parts.counts() - self._sent_parts
        if not self._packed or (repack and recent.total() > _MAX_RECENT):
            self.packed()
        return self._packed, self._batch()

    def packed(self) -> str:
        """All frames so far, with which a stream begins."""
        self._sent_frames, self._sent_parts = 0, Counter()
        self._packed = pack(self.unsent())
        return self._packed

    def unsent(self) -> Batch:
        """The next batch of a stream: the frames since the last one."""
        batch = self._batch()
        self._sent_frames, self._sent_parts = len(self._frames), self._parts.counts()
        return batch

    def _batch(self) -> Batch:
        after, parts = self._sent_frames, self._parts.after(self._sent_parts)
        return {"epoch": self.epoch, "after": after, "frames": self._frames[after:], "parts": parts}

    def _blank(self, node: Node) -> Frame:
        empty = [self._parts.ledger(())] * len(self._names)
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

    def _notice(self, words: str) -> list[int]:
        return [self._parts.panel(Panel("table", Text(0, 0, words), box=_NOTICE_BOX))]

    def _hide(self, frame: Frame, node: Node) -> None:
        self.hidden.add(node)
        frame["panels"] = self._notice("This variation is hidden: it could show secret cards.")
        frame["sentence"] = "A hidden move."
        if frame["parent"] is not None:
            frame["scores"] = self._frames[frame["parent"]]["scores"]

    def _fill(self, frame: Frame, node: Node) -> None:
        state, names, parts = node.state, self._names, self._parts
        frame["panels"] = [parts.panel(panel) for panel in scene_for(state, self.viewer).panels]
        frame["ledgers"] = [parts.ledger(state.ledger(seat)) for seat in range(len(names))]
        frame["scores"] = [json_number(score) for score in state.scores()]
        if node.parent and frame["parent"] is not None:
            frame["sentence"] = named(
                sentence_for(node.parent.state, node.move, self.viewer), names
            )
            before = self._turn_start(self._frames[frame["parent"]])["ledgers"]
            frame["fresh"] = list(map(parts.added, before, frame["ledgers"]))
        if state.is_over:
            winners = [int(seat) for seat in state.winners()]
            frame["ending"] = {"result": result(state, names), "winners": winners}

    def _turn_start(self, frame: Frame) -> Frame:
        while (at := frame["parent"]) is not None and self._frames[at]["turn"] == frame["turn"]:
            frame = self._frames[at]
        return frame


def drawing_error(error: Exception, node: Node, seed: int | None) -> PlayError:
    """The error for a game whose own code failed to show a position."""
    return game_error(error, node.state.player, node.step, seed, doing="to draw its position")


def pack(data: object, level: int = 5) -> str:
    """JSON data, compressed by zlib, in base 64."""
    text = json.dumps(data, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode(), level)).decode()
