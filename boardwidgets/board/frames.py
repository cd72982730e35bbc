"""Every position of a match as one viewer sees it, and the sentences that a board says."""

import gc
import json
import re
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import lru_cache
from itertools import compress, count
from operator import ne
from typing import Any, TypeVar

from boardwidgets.core import Line, PlayError, State, stream
from boardwidgets.core.state import Stepwise, features_of
from boardwidgets.matches import Match
from boardwidgets.matches.referee import game_error
from boardwidgets.matches.tree import Node, Tree
from boardwidgets.scene import Box, Group, Panel, Scene, Text
from boardwidgets.scene.names import You, named
from boardwidgets.scene.panels import Item, Reason, Subject, Tray
from boardwidgets.scene.picture import named_element

from . import protocol
from .protocol import Batch, Frame

# The sentences that a board says.

SENTENCE_END = re.compile(r"(?<=[.!?])\s")


def move_in_words(node: Node, names: Sequence[str]) -> str | None:
    """How the mover's log begins on the move that led here, if the game has words of its own."""
    if node.parent and type(state := node.parent.state).describe is not State.describe:
        # If the game fails here, drawing the position has reported that.
        with suppress(Exception):
            sentence = SENTENCE_END.split(state.describe(node.move, state.player))[0]
            return named(sentence, names) + "." * (not sentence.endswith((".", "!", "?")))
    return None


def result(state: State, names: Sequence[str]) -> str:
    """Who won a game that is over."""
    winners = [f"Seat {seat}" for seat in state.winners()]
    if not winners:
        return "Nobody wins."
    if len(names) == 1:
        return f"The final score is {state.scores()[0]:g}."
    if len(winners) == 1:
        return named(f"{winners[0]} wins.", names)
    return named(f"{', '.join(winners[:-1])} and {winners[-1]} share the win.", names)


def error_in_words(
    error: BaseException, viewer: int | None, names: Sequence[str], advice: str
) -> str:
    """An error as the page may show it: never with the seed, or with a rival's cards."""
    if not isinstance(error, PlayError):
        return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    cause = error.__cause__ or error
    who = f"The bot of {names[error.seat or 0]}" if error.blame == "bot" else "The game"
    detail = f": {cause}" if viewer is None and cause is not error else ""
    # Whoever can ask for the traceback may also read the line of their own rules.
    notes = getattr(cause, "__notes__", ()) if advice else ()
    line = "".join(f" {note}." for note in notes if re.match(r"In \S+, line \d", note))
    return (
        f"{who} failed at move {error.step + 1} with {type(cause).__name__}{detail}.{line} "
        f"No move is lost. {advice}"
    ).rstrip()


# What someone with no seat may see. A game draws only for seats, so it is what they all see.

#: In place of a seat, as a viewer.
ONLOOKER = -1

T = TypeVar("T")
_GROUP_OPTIONS = ("x", "y", "scale", "turn", "opacity", "piece", "line", "title")


def scene_for(state: State, viewer: int | None) -> Scene:
    if viewer != ONLOOKER or state.draws_for_onlookers:
        return Scene.of(state.draw(viewer))
    features = features_of(state)
    if features.secrets and not features.redeal and not state.is_over:
        return Scene(Text(0, 0, "To be watched, a game with secrets needs a redeal method."))
    seats, rng = range(state.game.players), stream(0, "onlooker")
    # Two hands may hold the same card in the same place, so no true hand is drawn at all.
    for seat in () if state.is_over else seats:
        state = state.redeal(seat, rng)
    scenes = [{panel.name: panel for panel in Scene.of(state.draw(s)).panels} for s in seats]
    names = _common([list(scene) for scene in scenes])
    panels = [_common_panel([scene[name] for scene in scenes]) for name in names]
    return Scene(panels if any(panels) else Text(0, 0, "Each seat sees a table of its own."))


def sentence_for(state: State, move: Any, viewer: int | None) -> str:
    if viewer != ONLOOKER or state.draws_for_onlookers:
        return state.describe(move, viewer)
    told = [SENTENCE_END.split(state.describe(move, seat)) for seat in range(state.game.players)]
    return " ".join(_common(told)) or f"Seat {state.player} moves."


def _common(lists: Sequence[Sequence[T]]) -> list[T]:
    return [item for item in lists[0] if all(item in other for other in lists[1:])]


def _agreed(panels: Sequence[Panel], name: str, otherwise: object = None) -> Any:
    first, *others = (getattr(panel, name, otherwise) for panel in panels)
    return first if all(other == first for other in others) else otherwise


def _common_panel(panels: Sequence[Panel]) -> Panel | None:
    first = panels[0]
    options = {
        "seat": first.seat,
        "title": _agreed(panels, "title", ""),
        "note": _agreed(panels, "note", ""),
        "reasons": _common([panel.reasons for panel in panels]),
    }
    if isinstance(first, Tray):
        items = _common([getattr(panel, "items", ()) for panel in panels])
        return Tray(first.name, items, first.place, tab=first.tab, **options) if items else None
    group, focus = _common_group([panel.group for panel in panels]), _agreed(panels, "focus")
    if not group.shapes and first.place != "seat":
        return None
    return Subject(first.name, group, first.place, focus=focus, box=first.box, **options)


def _common_group(groups: Sequence[Group]) -> Group:
    first = groups[0]
    if all(group == first for group in groups):
        return first
    shapes = []
    for index, shape in enumerate(first.shapes):
        if all(shape in group.shapes for group in groups):
            shapes.append(shape)
        elif isinstance(shape, Group):
            versions = (group.shapes[index] for group in groups if index < len(group.shapes))
            alike = [v for v in versions if isinstance(v, Group) and _options(v) == _options(shape)]
            if len(alike) == len(groups):
                shapes.append(_common_group(alike))
    return Group(shapes, **_options(first))


def _options(group: Group) -> dict[str, Any]:
    return {name: getattr(group, name) for name in _GROUP_OPTIONS}


# The parts that frames share. An equal part gets the same index, and is sent once.

_Result = TypeVar("_Result")

# A larger group travels in runs of this many children, so that a change costs only its own run.
_MAX_CHILDREN, _RUN = 256, 64
_MAX_OBJECTS = 10_000
#: The index of the empty ledger, which is the first part.
_NO_LINES = 0


class Parts:
    """Turns what a game draws and scores into indexes. Seats get their names on the way."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._held: dict[type, list[Any]] = {kind: [] for kind in protocol.PARTS}
        self._indexes: dict[type, dict[Any, int]] = {kind: {} for kind in protocol.PARTS}
        self._lines: dict[Line, int] = {}
        # By id, since drawings are slow to hash. Holding an object keeps its id from being reused.
        self._objects: dict[int, tuple[Any, object]] = {}
        self._older_objects: dict[int, tuple[Any, object]] = {}
        self.ledger(())

    def counts(self) -> Counter[str]:
        return Counter({name: len(self._held[kind]) for kind, name in protocol.PARTS.items()})

    def after(self, counts: Counter[str]) -> Any:
        """The parts that were added since there were so many of each kind."""
        return {
            name: [part._asdict() for part in self._held[kind][counts[name] :]]
            for kind, name in protocol.PARTS.items()
        }

    def forget_objects(self, above: int = 0) -> None:
        """Keep only those of the last drawings, which the next one is likely to use again."""
        if len(self._objects) > above:
            self._older_objects, self._objects = self._objects, {}

    def panel(self, panel: Panel) -> int:
        return self._once(panel, self._panel)

    def _panel(self, panel: Panel) -> int:
        arrivals: tuple[int, ...] = ()
        tab, focus = "", None
        if isinstance(panel, Tray):
            items = [self._once(item, self._tray_item) for item in panel.items]
            tab = panel.tab
        else:
            items = [self._item(panel.group, panel.box)]
        if isinstance(panel, Subject):
            focus = self._add(panel.focus) if panel.focus else None
            arrivals = tuple(map(self._add, panel.arrivals))
            if upright := panel.upright and panel.upright():
                items.append(self._item(upright.group, upright.box))
        part = protocol.Panel(
            panel.name,
            panel.place,
            panel.seat,
            named(panel.title, self._names),
            named(panel.note, self._names),
            tuple(items),
            isinstance(panel, Tray),
            tab,
            self._once(panel.reasons, self._reasons),
            focus,
            arrivals,
        )
        return self._add(part)

    def ledger(self, lines: Sequence[Line]) -> int:
        return self._add(protocol.Ledger(tuple(map(self._line, lines))))

    def changed_ledger(self, base: int, old: Sequence[Line], new: Sequence[Line]) -> list[int]:
        """A ledger as a change to the one with the index `base`, and one of the lines it adds."""
        if new == old:
            return [base, _NO_LINES]
        start = _common_length(old, new)
        after = _common_length(old[start:][::-1], new[start:][::-1])
        splice = (base, start, len(old) - after) if start or after else None
        held = len(self._held[protocol.Line])
        lines = tuple(map(self._line, new[start : len(new) - after]))
        # Most often every changed line is seen for the first time, and so cannot be an old one.
        known = set(map(self._line, old)) if min(lines, default=held) < held else ()
        added = tuple([line for line in lines if line not in known])
        return [self._add(protocol.Ledger(lines, splice)), self._add(protocol.Ledger(added))]

    def line_ids(self, ledger: int) -> list[str]:
        lines = self._held[protocol.Line]
        return [lines[at].id for at in self._held[protocol.Ledger][ledger].lines]

    def _add(self, part: Any) -> int:
        held = self._held[type(part)]
        index = self._indexes[type(part)].setdefault(part, len(held))
        if index == len(held):
            held.append(part)
        return index

    def _once(self, value: T, convert: Callable[[T], _Result]) -> _Result:
        """Games keep what has not changed, so the same object need not be converted again."""
        if (known := self._objects.get(key := id(value))) is None:
            known = self._objects[key] = self._older_objects.get(key) or (convert(value), value)
        result: _Result = known[0]
        return result

    def _item(self, group: Group, box: Box) -> int:
        return self._add(protocol.Item(self._once(group, self._group), rounded(box)))

    def _tray_item(self, item: Item) -> int:
        return self._item(item.group, Box(0, 0, item.width, item.height))

    def _group(self, group: Group) -> int:
        transform, attributes, children = group._element
        inner = [
            named_element(child, self._names)
            if isinstance(child, str)
            else self._once(child, self._group)
            for child in children
        ]
        if len(inner) > _MAX_CHILDREN:
            runs = (tuple(inner[at : at + _RUN]) for at in range(0, len(inner), _RUN))
            inner = [self._add(protocol.Group("", "", run)) for run in runs]
        return self._add(protocol.Group(transform, attributes, tuple(inner)))

    def _reasons(self, reasons: Sequence[Reason]) -> tuple[int, ...]:
        return tuple([self._once(reason, self._reason) for reason in reasons])

    def _reason(self, reason: Reason) -> int:
        piece, title, total, terms, notes, concerns = reason
        names = self._names
        rows = tuple([self._add(term._replace(label=named(term.label, names))) for term in terms])
        notes = tuple([named(note, names) for note in notes])
        return self._add(protocol.Reason(piece, named(title, names), total, rows, notes, concerns))

    def _line(self, line: Line) -> int:
        if type(line.pieces) is not tuple:
            line = line._replace(pieces=tuple(line.pieces))
        if line not in self._lines:
            label, points = named(line.label, self._names), json_number(line.points)
            part = protocol.Line(line.id, line.source, label, points, line.pieces)
            self._lines[line] = self._add(part)
        return self._lines[line]


def _common_length(one: Sequence[T], other: Sequence[T]) -> int:
    """For how many items the two begin alike."""
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


@lru_cache(maxsize=16)
def _ledgers(node: Node) -> list[list[Line]]:
    return [list(node.state.ledger(seat)) for seat in range(node.state.game.players)]


@lru_cache(maxsize=1024)
def rounded(box: Box) -> protocol.Box:
    x, y, width, height = (json_number(round(length, 1)) for length in box)
    return x, y, width, height


def json_number(number: Any) -> float:
    """A number of any type as a short JSON one."""
    return int(number) if number == int(number) else round(float(number), 6)


# A trait is always sent whole, so new frames travel apart until they and their parts are so many.
_MAX_RECENT = 300
# Frames of moves that were undone stay until there are so many more of them than of the others.
_MAX_UNUSED = 200
_OBJECTS_PER_COLLECTION = 50_000
_NOTICE_BOX = (-200, -60, 400, 120)


@contextmanager
def _few_collections() -> Iterator[None]:
    """Have Python search for cycles less often, as that would take up to a fifth of the time."""
    least, *others = gc.get_threshold()
    # Another thread may have done this already, and will then undo it.
    is_ours = 0 < least < _OBJECTS_PER_COLLECTION
    if is_ours:
        gc.set_threshold(_OBJECTS_PER_COLLECTION, *others)
    try:
        yield
    finally:
        if is_ours:
            gc.set_threshold(least, *others)


class Frames:
    """The frames drawn so far. They only grow, so an index always means the same position."""

    def __init__(self, epoch: int, viewer: int | None, match: Match, first: int) -> None:
        self.epoch, self.viewer = epoch, viewer
        self.indexes: dict[Node, int] = {}
        #: The nodes whose frames hold only a notice.
        self.hidden: set[Node] = set()
        #: How many frames of other trees are wanted too.
        self.others = 0
        self._names, self._seed, self._first = match.names, match.seed, first
        self._frames: list[Frame] = []
        self._parts = Parts(match.names)
        #: The packed batch, and how many frames and parts of each kind need not be sent again.
        self._packed, self._sent_frames, self._sent_parts = "", 0, Counter[str]()

    @_few_collections()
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
                self._parts.forget_objects(above=_MAX_OBJECTS)
        self._parts.forget_objects()
        return failure

    def can_show(self, tree: Tree, hidden: set[Node]) -> bool:
        """Whether just these nodes are hidden among those drawn, and most frames are in use."""
        is_lean = len(self._frames) <= 2 * len(tree.nodes) + self.others + _MAX_UNUSED
        return is_lean and hidden & self.indexes.keys() == self.hidden & tree.nodes.keys()

    def for_export(self, tree: Tree, viewer: int | None, first: int) -> "Frames | None":
        """A copy, if drawing these lines afresh would give the same frames and no others."""
        nodes = [node for node in tree.nodes if node.step >= first]
        speaks_to_player = any(isinstance(name, You) for name in self._names)
        if speaks_to_player or viewer != self.viewer or self.hidden or nodes != list(self.indexes):
            return None
        frames = copy(self)
        frames.epoch, frames._packed = 1, ""
        return frames

    def fresh_lines(self, node: Node) -> set[str]:
        """The ids of the ledger lines that the turn leading here has added or changed."""
        fresh = self._frames[self.indexes[node]]["fresh"]
        return {line for ledger in fresh for line in self._parts.line_ids(ledger)}

    def batches(self, repack: bool) -> tuple[str, Batch]:
        """A large batch that seldom changes, packed, and a small one of what came after."""
        parts = (self._parts.counts() - self._sent_parts).total()
        recent = parts + len(self._frames) - self._sent_frames
        if not self._packed or (repack and recent > _MAX_RECENT):
            self.packed()
        return self._packed, self._batch()

    @_few_collections()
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
        empty = [_NO_LINES] * len(self._names)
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
        self._score(frame, node)
        frame["scores"] = [json_number(score) for score in state.scores()]
        if node.parent and frame["parent"] is not None:
            sentence = sentence_for(node.parent.state, node.move, self.viewer)
            frame["sentence"] = named(sentence, names)
        if isinstance(state, Stepwise) and state.is_pause():
            frame["pause"] = True
        if state.is_over:
            winners = [int(seat) for seat in state.winners()]
            frame["ending"] = {"result": result(state, names), "winners": winners}
        elif getattr(state, "is_last_round", False) is True:
            frame["last_round"] = True

    def _score(self, frame: Frame, node: Node) -> None:
        """Each ledger travels as a change to the one with which the last turn began."""
        if node.parent not in self.indexes:
            frame["ledgers"] = list(map(self._parts.ledger, _ledgers(node)))
            return
        start = node.parent
        while start.parent in self.indexes and start.parent.state.turn == start.state.turn:
            start = start.parent
        # A position that could not be drawn has empty ledgers, whatever its state says.
        bases = self._frames[self.indexes[start]]["ledgers"]
        changes = [
            self._parts.changed_ledger(
                base, [] if base == _NO_LINES else _ledgers(start)[seat], new
            )
            for seat, (base, new) in enumerate(zip(bases, _ledgers(node), strict=True))
        ]
        frame["ledgers"], frame["fresh"] = map(list, zip(*changes, strict=True))


def drawing_error(error: Exception, node: Node, seed: int | None) -> PlayError:
    """The error for a game whose own code failed to show a position."""
    return game_error(error, node.state.player, node.step, seed, doing="to draw its position")


def pack(data: object, level: int = 5) -> str:
    """JSON data, compressed by zlib, in base 64."""
    text = json.dumps(data, separators=(",", ":"), check_circular=False)
    return b64encode(zlib.compress(text.encode(), level)).decode()
