"""A match as readable JSON. docs/records.md describes the format."""

import json
from dataclasses import replace
from typing import Any

from ..core import Game, IllegalMove, RecordError, State, brief, check_seed, unknown
from ..core.files import FilePath, check_version, read_json, write_atomically
from ..games import built_in_games
from .match import Match, tree_of, with_tree
from .playing import begin
from .tree import Node

FORMAT = "boardwidgets match"
VERSION = 1

MOST_BYTES = 5_000_000
MOST_LINES = 500
MOST_MOVES = 50_000

_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}


def save(match: Match, path: FilePath) -> None:
    """Write the match's record."""
    write_atomically(path, to_text(match))


def load(path: FilePath, game: type[Game] | Game | None = None) -> Match:
    """Open a record, and replay and check each move. Pass the class of a game of your own."""
    try:
        return from_record(read_json(path, MOST_BYTES), game)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__


def to_text(match: Match) -> str:
    """The record's text. What `load` would refuse as too large is refused here."""
    record = to_record(match)
    text = json.dumps(record, indent=1, ensure_ascii=False) + "\n"
    _check_counts([record, *record["variations"]])
    if len(text.encode(errors="backslashreplace")) > MOST_BYTES:
        raise RecordError(f"The record is too large: the limit is {MOST_BYTES:,} bytes.")
    return text


def to_record(match: Match) -> dict[str, Any]:
    """The match as JSON data."""
    tree = tree_of(match)
    main, *variations = (
        {"line": line, "step": step, "moves": [str(node.move) for node in nodes]}
        for line, step, nodes in tree.branches()
    )
    comments = [
        {"line": line, "step": node.step, "text": tree.comments[node]}
        for node, line in tree.nodes.items()
        if node in tree.comments
    ]
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": type(match.game).__name__,
        "rules": match.game.to_rules(),
        "seed": match.seed,
        "position": match.states[0].to_data() if tree.set_up else None,
        "seats": list(match.seats),
        "names": list(match.names),
        "moves": main["moves"],
        "variations": variations,
        "comments": comments,
        "following": tree.following,
    }


def from_record(record: Any, game: type[Game] | Game | None = None) -> Match:
    """Undo `to_record`, checking everything."""
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise RecordError("This is not a record of a match, or it is damaged.")
    version = _field(record, "version", int)
    check_version("record", version, VERSION)
    if version < 1:
        raise _damaged(f"there is no format version {version}")
    variations = _field(record, "variations", list, dict)
    _check_counts([record, *variations])
    match = _start(record, read_game(record, game))
    lines = _Lines(tree_of(match).end)
    lines.add(lines.start, _field(record, "moves", list))
    for variation in variations:
        lines.add(lines.node(*_place(variation)), _field(variation, "moves", list))
    comments = {
        lines.node(*_place(comment)): _field(comment, "text", str)
        for comment in _field(record, "comments", list, dict)
    }
    following = _field(record, "following", int)
    if following not in range(len(lines.ends)):
        raise _damaged(f"it follows line {following}, which it does not hold")
    tree = replace(tree_of(match), ends=tuple(lines.ends), following=following, comments=comments)
    return with_tree(match, tree)


def read_game(record: dict[str, Any], game: type[Game] | Game | None) -> Game:
    """The game that stored data names in its `game` and `rules`."""
    name = _field(record, "game", str)
    cls = type(game) if isinstance(game, Game) else game
    if cls is None:
        known = built_in_games()
        if name not in known:
            advice = "For a game of your own, pass its class: game=YourGame."
            raise RecordError(f"{unknown('game', name, known)} {advice}")
        cls = known[name]
    elif not (isinstance(cls, type) and issubclass(cls, Game)):
        raise TypeError(f"game is a subclass of bw.Game, not {brief(game)}.")
    elif cls.__name__ != name:
        raise RecordError(f"The record is of {brief(name)}, not of {cls.__name__!r}.")
    rules = _field(record, "rules", dict)
    try:
        return cls.from_rules(rules)
    except Exception as error:
        raise _damaged(f"its rules are refused. {error}") from error


def _start(record: dict[str, Any], game: Game) -> Match:
    seats, names = (_field(record, key, list, str) for key in ("seats", "names"))
    if len(seats) != game.players or len(names) != game.players:
        raise _damaged(f"it needs {game.players} seats and {game.players} names")
    position = record.get("position")
    seedless = position is not None and record.get("seed") is None
    seed = None if seedless else _field(record, "seed", int)
    try:
        if seed is not None:
            check_seed(seed)
        start: Game | State = game if position is None else game.from_data(position)
        return begin(start, seats, seed, names)
    except Exception as error:
        raise _damaged(f"its start is refused. {error}") from error


class _Lines:
    """A record's lines, as they are replayed one by one."""

    def __init__(self, start: Node) -> None:
        self.start = start
        self.ends: list[Node] = []
        self._children: dict[Node, dict[str, Node]] = {}

    def node(self, line: int, step: int) -> Node:
        if line not in range(len(self.ends)) or not 0 <= step <= self.ends[line].step:
            raise _damaged(f"it names step {step} of line {line}, which it does not hold")
        return self.ends[line].at(step)

    def add(self, node: Node, texts: list[str]) -> None:
        """Replay a line from a node. It must leave the others, not repeat or extend one."""
        number = len(self.ends)
        branches = not number
        for text in texts:
            move, after = _replayed(node, text, f" of variation {number}" if number else "")
            children = self._children.setdefault(node, {})
            branches = branches or bool(children and str(move) not in children)
            node = children.setdefault(str(move), Node(after, node, move))
        if not branches:
            raise _damaged(f"variation {number} does not branch from the other lines")
        self.ends.append(node)


def _replayed(node: Node, text: Any, where: str) -> tuple[Any, State]:
    which = f"move {node.step + 1}{where}, {brief(text)},"
    if not isinstance(text, str):
        raise _damaged(f"{which} is not text")
    try:
        move = node.state.find_move(text)
        return move, node.state.advance(move)
    except IllegalMove as error:
        raise _damaged(f"{which} is illegal. {error}") from None
    except Exception as error:
        raise RecordError(f"The game failed on {which} with {error!r}.") from error


def _place(source: dict[str, Any]) -> tuple[int, int]:
    return _field(source, "line", int), _field(source, "step", int)


def _check_counts(lines: list[dict[str, Any]]) -> None:
    if len(lines) > MOST_LINES or sum(len(_field(x, "moves", list)) for x in lines) > MOST_MOVES:
        raise RecordError(
            f"The record is too large: the limits are {MOST_LINES} lines and {MOST_MOVES:,} moves."
        )


def _field(source: dict[str, Any], key: str, kind: type, each: type | None = None) -> Any:
    if key not in source:
        raise _damaged(f"{key!r} is missing")
    value = source[key]
    if type(value) is not kind:
        raise _damaged(f"{key!r} must be {_KINDS[kind]}, not {brief(value)}")
    if each and any(type(item) is not each for item in source[key]):
        raise _damaged(f"each of {key!r} must be {_KINDS[each]}")
    return value


def _damaged(fault: str) -> RecordError:
    return RecordError(f"The record is damaged: {fault}{'' if fault[-1] in '.?' else '.'}")
