"""The parts that frames share. An equal part gets the same index, and is sent once."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from boardwidgets.core import Line
from boardwidgets.scene import Box, Group, Panel
from boardwidgets.scene.groups import element_of
from boardwidgets.scene.guides import Item, Reason, Subject, Tray

from .. import protocol
from .words import named

_Object = TypeVar("_Object")
_Result = TypeVar("_Result")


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

    def counts(self) -> Counter[str]:
        return Counter({name: len(self._held[kind]) for kind, name in protocol.PARTS.items()})

    def after(self, counts: Counter[str]) -> Any:
        """The parts that were added since there were so many of each kind."""
        return {
            name: [part._asdict() for part in self._held[kind][counts[name] :]]
            for kind, name in protocol.PARTS.items()
        }

    def forget_objects(self) -> None:
        """Keep only those of the last drawings, which the next one is likely to use again."""
        if self._objects:
            self._older_objects, self._objects = self._objects, {}

    def panel(self, panel: Panel) -> int:
        return self._once(panel, self._panel)

    def _panel(self, panel: Panel) -> int:
        reasons: tuple[int, ...] = ()
        tab, focus = "", None
        if isinstance(panel, Tray):
            items = [self._once(item, self._tray_item) for item in panel.items]
            tab = panel.tab
        else:
            items = [self._item(panel.group, panel.box)]
        if isinstance(panel, Subject) and panel.focus:
            focus = self._add(panel.focus)
        if isinstance(panel, Subject | Tray):
            reasons = self._once(panel.reasons, self._reasons)
        part = protocol.Panel(
            panel.name,
            panel.place,
            panel.seat,
            named(panel.title, self._names),
            named(panel.note, self._names),
            tuple(items),
            isinstance(panel, Tray),
            tab,
            reasons,
            focus,
        )
        return self._add(part)

    def ledger(self, lines: Iterable[Line]) -> int:
        return self._add(protocol.Ledger(tuple(map(self._line, lines))))

    def added(self, before: int, now: int) -> int:
        """A ledger of the lines that one ledger has, and an earlier one lacks."""
        old, new = (self._held[protocol.Ledger][index].lines for index in (before, now))
        known = set(old)
        return self._add(protocol.Ledger(tuple([line for line in new if line not in known])))

    def line_ids(self, ledger: int) -> list[str]:
        return [
            self._held[protocol.Line][at].id for at in self._held[protocol.Ledger][ledger].lines
        ]

    def _add(self, part: Any) -> int:
        held = self._held[type(part)]
        index = self._indexes[type(part)].setdefault(part, len(held))
        if index == len(held):
            held.append(part)
        return index

    def _once(self, value: _Object, convert: Callable[[_Object], _Result]) -> _Result:
        """Games keep what has not changed, so the same object need not be converted again."""
        if id(value) not in self._objects:
            self._objects[id(value)] = self._older_objects.get(id(value)) or (convert(value), value)
        result: _Result = self._objects[id(value)][0]
        return result

    def _item(self, group: Group, box: Box) -> int:
        return self._add(protocol.Item(self._once(group, self._group), rounded(box)))

    def _tray_item(self, item: Item) -> int:
        return self._item(item.group, Box(0, 0, item.width, item.height))

    def _group(self, group: Group) -> int:
        transform, attributes, children = element_of(group)
        inner = [c if isinstance(c, str) else self._once(c, self._group) for c in children]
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


def rounded(box: Box) -> protocol.Box:
    x, y, width, height = (json_number(round(length, 1)) for length in box)
    return x, y, width, height


def json_number(number: Any) -> float:
    """A number of any type as a short JSON one."""
    return int(number) if number == int(number) else round(float(number), 6)
