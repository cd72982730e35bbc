"""The lines of a match, as a tree of nodes. A variation costs only its own moves."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..core import State


class Node:
    """A position, and the move that led to it. Lines that begin alike share their nodes."""

    __slots__ = ("move", "parent", "state", "step")

    def __init__(self, state: State, parent: Node | None = None, move: Any = None) -> None:
        self.state, self.parent, self.move = state, parent, move
        self.step: int = parent.step + 1 if parent else 0

    def back(self) -> Iterator[Node]:
        """This node, and each before it as far as the start."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def at(self, step: int) -> Node:
        """The node at a step on the way here, or this one if the step is later."""
        return next(node for node in self.back() if node.step <= step)


class Branch(NamedTuple):
    """A line's own nodes, and where it leaves the first line that holds the node before them."""

    line: int
    step: int
    nodes: list[Node]


@dataclass(frozen=True, eq=False)
class Tree:
    """Lines from one start, of which one is followed. Each method gives a new tree."""

    #: The last node of each line. The main line is first, and no line is the start of another.
    ends: tuple[Node, ...]
    following: int = 0
    comments: Mapping[Node, str] = field(default_factory=dict)
    #: Whether the start was set up by hand, and not dealt from the seed.
    set_up: bool = False
    #: The line on which the game is played. It is the main line, until a promotion after its end.
    played: int = 0

    @property
    def end(self) -> Node:
        return self.ends[self.following]

    @property
    def finished_line(self) -> int | None:
        """The line of the finished game. It is a later one if the players left theirs."""
        lines = (self.played, *range(len(self.ends)))
        return next((line for line in lines if self.ends[line].state.is_over), None)

    @cached_property
    def path(self) -> tuple[Node, ...]:
        """The node at each step of the line being followed."""
        return tuple(self.end.back())[::-1]

    @cached_property
    def nodes(self) -> dict[Node, int]:
        """Each node, after its parent, with the first line that holds it."""
        lines: dict[Node, int] = {}
        for line, end in enumerate(self.ends):
            own = []
            for node in end.back():
                if node in lines:
                    break
                own.append(node)
            lines.update(dict.fromkeys(reversed(own), line))
        return lines

    def branches(self) -> list[Branch]:
        """A branch for each line. The main line's leaves the start."""
        branches = [Branch(0, 0, [])]
        for node, line in self.nodes.items():
            if node.parent:
                if line == len(branches):
                    branches.append(Branch(self.nodes[node.parent], node.parent.step, []))
                branches[line].nodes.append(node)
        return branches

    def holds(self, node: Node) -> bool:
        """Whether the node is on the line being followed."""
        return node.step <= self.end.step and self.path[node.step] is node

    def fork(self, end: Node) -> int:
        """The last step that the line to this node shares with the line being followed."""
        return next(filter(self.holds, end.back())).step

    def follow(self, line: int) -> Tree:
        return self if line == self.following else replace(self, following=line)

    def with_move(self, step: int, move: Any, after: State) -> Tree:
        """Follow the line that makes this move at this step, adding it if there is none."""
        node = self.end.at(step)
        if node is self.end:
            return self.extended([(move, after)])
        for line in (self.following, *range(len(self.ends))):
            known = self.ends[line].at(step + 1)
            if known.parent is node and str(known.move) == str(move):
                return self.follow(line)
        return replace(self, ends=(*self.ends, Node(after, node, move)), following=len(self.ends))

    def extended(self, played: Iterable[tuple[Any, State]]) -> Tree:
        """Add moves, each with the state after it, to the end of the line being followed."""
        ends, end = list(self.ends), self.end
        for move, state in played:
            end = Node(state, end, move)
        ends[self.following] = end
        return replace(self, ends=tuple(ends))

    def promoted(self) -> Tree:
        ends = (self.end, *self._other_ends())
        played = self.end if self.finished_line is None else self.ends[self.finished_line]
        return replace(self, ends=ends, following=0, played=ends.index(played))

    def deleted(self) -> Tree:
        """Without the line being followed, and following the line that was closest to it."""
        others = self._other_ends()
        return self._pruned(others, max(others, key=self.fork))

    def in_place_of(self, end: Node) -> Tree:
        """Drop the line with this end. The line being followed gets its rank and its comments."""
        ends = tuple(self.end if other is end else other for other in self._other_ends())
        tree = self._pruned(ends, self.end)
        lost = {self.path[n.step]: text for n, text in self.comments.items() if n not in tree.nodes}
        return replace(tree, comments={**lost, **tree.comments})

    def cut(self, first: int, last: int) -> Tree:
        """With nothing after the last step, and no line that leaves this one before the first."""
        kept = dict.fromkeys(end.at(last) for end in self.ends if self.fork(end) >= first)
        return self._pruned(tuple(kept), self.end.at(last), first)

    def without(self, nodes: Container[Node]) -> Tree:
        """With each line stopped before these nodes. They hold all that comes after them."""
        stops = [next(node for node in end.back() if node not in nodes) for end in self.ends]
        passed = {node for stop in stops for node in stop.back() if node is not stop}
        kept = tuple(dict.fromkeys(stop for stop in stops if stop not in passed))
        return self._pruned(kept, max(kept, key=self.fork))

    def commented(self, step: int, text: str) -> Tree:
        comments = {**self.comments, self.path[step]: text}
        return replace(self, comments={node: said for node, said in comments.items() if said})

    def _other_ends(self) -> tuple[Node, ...]:
        return tuple(end for end in self.ends if end is not self.end)

    def _pruned(self, ends: tuple[Node, ...], followed: Node, first: int = 0) -> Tree:
        played = ends.index(end) if (end := self.ends[self.played]) in ends else 0
        tree = replace(self, ends=ends, following=ends.index(followed), played=played)
        comments = {n: t for n, t in self.comments.items() if n in tree.nodes and n.step >= first}
        return replace(tree, comments=comments)

    def _contents(self) -> Iterator[object]:
        yield self.following, self.played, self.set_up, [end.step for end in self.ends]
        yield [branch[:2] for branch in self.branches()]
        for node in self.nodes:
            yield str(node.move), node.state, self.comments.get(node)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        pairs = zip(self._contents(), other._contents(), strict=True)
        return self is other or all(ours == theirs for ours, theirs in pairs)

    def __hash__(self) -> int:
        return hash((self.following, self.end.step, self.end.state))

    def __getstate__(self) -> dict[str, Any]:
        # Parents go first, or pickle and deepcopy would recurse as deep as the game is long.
        return {"nodes": self.nodes, **vars(self)}
