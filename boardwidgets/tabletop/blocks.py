"""Rows of things that wrap. A thing is measured often, and drawn only if it is used.

The rows of `scene` cannot serve, since they draw in order to measure.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..scene import Box, Group, Shape

GAP = 4

#: A block, and where its top left corner lies in another.
Part = tuple["Block", float, float]


@dataclass(eq=False)
class Block:
    """It is drawn about its own corner, so one that is kept serves wherever it comes to lie."""

    width: float
    height: float
    parts: Sequence[Part] = ()
    #: Makes one group from the shapes of its parts. A block with none only arranges them.
    paint: Callable[[list[Group]], Group] | None = None
    #: Gives the box of each id that `paint` draws.
    find: Callable[[], dict[str, Box]] = dict

    def shapes(self, x: float = 0, y: float = 0) -> list[Group]:
        """Its parts, drawn."""
        return [_placed(leaf, x + left, y + top) for leaf, left, top in self._leaves]

    @cached_property
    def boxes(self) -> dict[str, Box]:
        """Where each id lies in it."""
        boxes = self.find()
        for part in self._leaves:
            boxes |= _boxes_of(*part)
        return boxes

    @cached_property
    def _group(self) -> Group:
        assert self.paint is not None
        return self.paint(self.shapes())

    @cached_property
    def _leaves(self) -> list[Part]:
        return [
            (leaf, x + left, y + top)
            for part, x, y in self.parts
            for leaf, left, top in ([(part, 0, 0)] if part.paint else part._leaves)
        ]


NOTHING = Block(0, 0)


@lru_cache(maxsize=2048)
def _placed(block: Block, x: float, y: float) -> Group:
    return Group(block._group, x, y) if x or y else block._group


@lru_cache(maxsize=512)
def _boxes_of(block: Block, x: float, y: float) -> dict[str, Box]:
    return {at: Box(x + box.x, y + box.y, *box[2:]) for at, box in block.boxes.items()}


def column(blocks: Sequence[Block], gap: float = GAP) -> Block:
    blocks = [block for block in blocks if block.height]
    width, y, parts = max([block.width for block in blocks], default=0), 0.0, []
    for block in blocks:
        parts.append((block, (width - block.width) / 2, y))
        y += block.height + gap
    return Block(width, y - gap, parts) if parts else NOTHING


def row(blocks: Sequence[Block], gap: float = GAP) -> Block:
    blocks = [block for block in blocks if block.height]
    height, x, parts = max([block.height for block in blocks], default=0), 0.0, []
    for block in blocks:
        parts.append((block, x, (height - block.height) / 2))
        x += block.width + gap
    return Block(x - gap, height, parts) if parts else NOTHING


def wrapped(blocks: Sequence[Block], width: float, gap: float = GAP) -> Block:
    rows: list[list[Block]] = []
    left = 0.0
    for block in blocks:
        if not rows or block.width > left:
            rows, left = [*rows, []], width
        rows[-1].append(block)
        left -= block.width + gap
    return column([row(each, gap) for each in rows], min(gap, GAP))


def centred(block: Block, width: float, height: float) -> Block:
    width, height = max(width, block.width), max(height, block.height)
    return Block(width, height, [(block, (width - block.width) / 2, (height - block.height) / 2)])


def fixed(shape: Shape, box: Box | None = None) -> Block:
    left, top, width, height = box or shape.bounds()
    return Block(width, height, paint=lambda _: Group(shape, -left, -top))
