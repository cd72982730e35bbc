"""The moves of a match played again under other rules, and whether that tells a seat's secrets."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..core import Game, IllegalMove, State, stream
from ..core.data import encode, fields_of
from ..scene import Scene
from .match import Match
from .tree import Node, Tree

# So many redeals are shared among the positions of a match, and each gets at least one.
_GUESSES = 24
# An illegal move is tried in so many redeals, since few of them give a rival the same card.
_GUESSES_AT_A_STOP = 100


class Replay:
    """Each node of a match has a twin under the other rules, as far as its moves stay legal."""

    def __init__(self, match: Match, make_game: Callable[[], Game]) -> None:
        self.twins: dict[Node, Node] = {}
        #: The first node of each line that has no twin, and why.
        self.stops: dict[Node, str] = {}
        #: The seats and nodes that are known to keep their secrets.
        self.safe: set[tuple[int, Node]] = set()
        #: Each piece that the rules have changed, before and after, as data.
        self.pieces: list[tuple[Any, Any]] = []
        start = match._tree.path[0]
        try:
            self.game = game = make_game()
            self.pieces = list(_changed_pieces(match.game, game))
            if match._tree.set_up:
                state = game.from_data(self.data(start.state))
                # Stored points would stay as they are, unless the game can count them again.
                count_again = getattr(state, "_banked_again", lambda _: state)
                self.twins[start] = Node(count_again(start.state))
            else:
                self.twins[start] = Node(game.start(match.seed))
        except Exception as error:
            self.stops[start] = _reason(error).removeprefix("The position is damaged. ")

    def data(self, state: State) -> Any:
        """A position of the match as data, with the changed pieces in place of its own."""
        return _exchanged(state.to_data(), self.pieces) if self.pieces else state.to_data()

    def reached(self, node: Node) -> Node | None:
        """The node's twin, or else the last one on the way to it."""
        if node not in self.twins:
            for each in reversed(list(node.back())):
                self._play(each)
        return next((self.twins[each] for each in node.back() if each in self.twins), None)

    def why_not(self, node: Node) -> str:
        return next(self.stops[each] for each in node.back() if each in self.stops)

    def match(self, match: Match) -> Match:
        """The match under the other rules. Its start must have a twin."""
        tree, twins = match._tree, self.twins
        for end in tree.ends:
            self.reached(end)
        legal = tree.without(tree.nodes.keys() - twins.keys())
        comments = {twins[node]: text for node, text in legal.comments.items()}
        ends = tuple(twins[end] for end in legal.ends)
        return replace(match, game=self.game, _tree=replace(legal, ends=ends, comments=comments))

    def _play(self, node: Node) -> None:
        if node.parent in self.twins and node not in self.twins and node not in self.stops:
            before = self.twins[node.parent]
            try:
                move = before.state.find_move(str(node.move))
                self.twins[node] = Node(before.state.advance(move), before, move)
            except Exception as error:
                self.stops[node] = _reason(error)


def _reason(error: Exception) -> str:
    if isinstance(error, IllegalMove):
        return str(error).partition(" The nearest legal move")[0]
    return str(error) if isinstance(error, ValueError) else f"The game fails with {error!r}."


def _changed_pieces(old: Game, new: Game) -> Iterator[tuple[Any, Any]]:
    for rule, pieces in (fields_of(old) or {}).items():
        others = getattr(new, rule)
        if type(pieces) is tuple and type(others) is tuple and pieces != others:
            for piece, other in zip(pieces, others, strict=False):
                row, its_row = fields_of(piece) or {}, fields_of(other) or {}
                names = [row[key] == its_row.get(key) for key in ("id", "name") if key in row]
                if any(names) and piece not in others:
                    # A part of an expansion holds code, so no position holds it.
                    with suppress(TypeError):
                        yield encode(piece), encode(other)


def _exchanged(data: Any, pieces: list[tuple[Any, Any]]) -> Any:
    if isinstance(data, dict):
        new = next((new for old, new in pieces if data == old), None)
        return new or {key: _exchanged(value, pieces) for key, value in data.items()}
    return [_exchanged(item, pieces) for item in data] if isinstance(data, list) else data


# Whether a seat could learn from a replay what the match kept from it.


def shows_secrets(replay: Replay, tree: Tree, seat: int) -> bool:
    """In doubt it does, as when the game fails on the way. The game must have a `redeal`."""
    with suppress(Exception):
        guesses = range(max(1, _GUESSES // len(tree.nodes)))
        for node in tree.nodes:
            if (seat, node) not in replay.safe:
                replay.reached(node)
                if node in replay.twins:
                    is_safe = all(_keeps_secrets(replay, node, seat, each) for each in guesses)
                else:
                    is_safe = node not in replay.stops or _stops_openly(replay, node, seat)
                if not is_safe:
                    return True
                replay.safe.add((seat, node))
        return False
    return True


def _keeps_secrets(replay: Replay, node: Node, seat: int, guess: int) -> bool:
    """The twin may differ only in numbers, and only in ways that no hidden card decides."""
    twin = replay.twins[node]

    def redealt(each: Node) -> State:
        return each.state.redeal(seat, stream(guess, f"dial {node.step}"))

    changes = list(_changes(replay.data(node.state), twin.state.to_data()))
    if not all(type(value) in (int, float) for _, *values in changes for value in values):
        return False
    guessed, its_guess = redealt(node), redealt(twin)
    if changes != list(_changes(replay.data(guessed), its_guess.to_data())):
        return False
    seen, now_seen = _sight(node, seat), _sight(twin, seat)
    if not _veiled(node, seen) <= _veiled(twin, now_seen):
        return False
    # Where another deal looks the same to the seat, it must do so under the other rules too.
    others = [(Node(guessed), Node(its_guess))]
    if node.parent and twin.parent and (played := _after(redealt(node.parent), node.move)):
        others.append((played, _after(redealt(twin.parent), node.move)))  # type: ignore[arg-type]
    return all(
        other and _sight(other, seat).items() <= now_seen.items()
        for same, other in others
        if _sight(same, seat).items() <= seen.items()
    )


def _stops_openly(replay: Replay, node: Node, seat: int) -> bool:
    """Whether the seat saw the move that is illegal, and it would be so with any hidden cards."""
    if not node.parent:
        return False
    state, move = replay.twins[node.parent].state, node.move
    told = {node.parent.state.describe(move, each).partition(". ")[0] for each in (seat, None)}
    guesses = (state.redeal(seat, stream(n, "dial")) for n in range(_GUESSES_AT_A_STOP))
    is_open = len({text.rstrip(".") for text in told}) == 1
    return is_open and not any(_after(guess, move) for guess in guesses)


def _after(state: State, move: Any) -> Node | None:
    legal = next((each for each in state.legal_moves() if str(each) == str(move)), None)
    return None if legal is None else Node(state.advance(legal), Node(state), legal)


def _changes(old: Any, new: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any, Any]]:
    """Where two pieces of JSON data differ, and what each has there."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from _changes(old[key], new[key], (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _changes(*pair, path=(*path, at))
    else:
        yield path, old, new


def _sight(node: Node, viewer: int | None) -> dict[Any, Any]:
    """All that a board shows of a position, part by part."""
    state = node.state
    parts: dict[Any, Any] = {"ledgers": [list(state.ledger(s)) for s in range(state.game.players)]}
    if node.parent:
        parts["sentence"] = node.parent.state.describe(node.move, viewer)
    for panel in Scene.of(state.draw(viewer)).panels:
        parts[panel.name] = getattr(panel, "items", None) or panel.group
        for name in ("title", "note", "reasons"):
            parts[panel.name, name] = getattr(panel, name)
    return parts


def _veiled(node: Node, seen: dict[Any, Any]) -> set[Any]:
    """The parts of which a seat does not see all."""
    return {name for name, whole in _sight(node, None).items() if seen.get(name) != whole}
