"""A match as readable JSON. docs/records.md describes the format."""

import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..core import (
    Game,
    IllegalMove,
    RecordError,
    State,
    brief,
    capitalised,
    check_seed,
    listed,
    schema,
    unknown,
)
from ..core.data import encode
from ..core.errors import MAX_ERROR_LENGTH, shortened
from ..core.expansions import MissingParts, PartError, parts_of
from ..core.files import RECORD, FilePath, json_text, naming, read_file, warn_of_other_rules
from ..core.game import from_rules
from ..core.schema import any_object, anything, fields, list_of, optional, text, whole
from ..games import built_in_games
from .match import Match, begin
from .tree import Branch, Node, Tree

VERSION = 1

MAX_BYTES = 5_000_000
MAX_LINES = 500
MAX_MOVES = 50_000

_GAME = fields({"game": text, "rules": any_object}, ignore_others=True)
_MOVES = list_of(anything)  # A bad move is named by its number, when its line is replayed.
_VARIATION = fields({"line": whole(), "step": whole(), "moves": _MOVES}, ignore_others=True)
_COMMENT = fields({"line": whole(), "step": whole(), "text": text}, ignore_others=True)
_RESULT = fields(
    {
        "line": whole(),
        "scores": list_of(anything),
        "winners": list_of(whole()),
        "checksum": whole(),
    },
    ignore_others=True,
)
_MATCH = fields(
    {
        "rules": any_object,
        "seed": optional(whole()),
        "position": anything,
        "seats": list_of(text),
        "names": list_of(text),
        "moves": _MOVES,
        "variations": list_of(_VARIATION),
        "comments": list_of(_COMMENT),
        "following": whole(),
        "played": whole(),
        "result": optional(_RESULT),
        "so_far": optional(_RESULT),
        "movers": optional(list_of(text)),
    },
    defaults={"seed": None, "position": None, "played": 0}
    | dict.fromkeys(("result", "so_far", "movers")),
    ignore_others=True,
)


def load(path: FilePath, game: type[Game] | Game | None = None, *, rescore: bool = False) -> Match:
    """Open a record, and replay and check each move. Pass the class of a game of your own.

    For a record with an expansion, pass a game that has its parts.
    The rules come from the file. If you pass a game with other rules, a warning says so.
    If the game's code has changed so that the result differs, the record is refused, unless you
    pass `rescore=True`.
    """
    with naming(path):
        match = from_record(read_file(path, RECORD, MAX_BYTES), game, rescore=rescore)
    warn_of_other_rules(path, match.game, game)
    return match


def to_text(match: Match) -> str:
    return text_of(to_record(match))


def text_of(record: dict[str, Any], indent: int | None = 1) -> str:
    """The record's text. What `load` would refuse as too large is refused here."""
    _check_counts(record)
    return json_text(record, "record", MAX_BYTES, indent)


def room_left(match: Match) -> int:
    """How many bytes may surely be added to the record, if a move counts as `size_of` it."""
    try:
        size = len(to_text(match).encode(errors="backslashreplace"))
    except RecordError:
        raise
    except Exception:
        # The game holds a value that no record can, so no limit is to blame.
        return MAX_BYTES
    return min(MAX_BYTES - size, (MAX_MOVES + 1 - len(match._tree.nodes)) * size_of(""))


def size_of(move: Any) -> int:
    """More bytes than this move can add to a record, even if it starts a line."""
    return 200 + 6 * len(str(move))


def to_record(match: Match, rules: dict[str, Any] | None = None) -> dict[str, Any]:
    """The match as JSON data. Whoever saves it at every move passes its `to_rules()`."""
    tree = match._tree
    main, *variations = (
        {"line": line, "step": step, "moves": [str(node.move) for node in nodes]}
        for line, step, nodes in tree.branches()
    )
    comments = [
        {"line": line, "step": node.step, "text": tree.comments[node]}
        for node, line in tree.nodes.items()
        if node in tree.comments
    ]
    record = {
        "format": RECORD.tag,
        "version": VERSION,
        "game": type(match.game).__name__,
        "rules": rules or match.game.to_rules(),
        "seed": match.seed,
        "position": match.states[0].to_data() if tree.set_up else None,
        "seats": list(match.seats),
        "names": list(match.names),
        "moves": main["moves"],
        "variations": variations,
        "comments": comments,
        "following": tree.following,
        "played": tree.played,
        "result": None,
        "movers": match._movers and list(match._movers),
    }
    key, line = "result", tree.finished_line
    if line is None and parts_of(match.game):
        # A part is often edited, and nothing else would show that in an unfinished game.
        key, line = "so_far", tree.following
    if line is not None:
        end = tree.ends[line]
        # The moves must be saved even if the game fails to score them.
        with suppress(Exception):
            record[key] = {"line": line, **_result(end), "checksum": _checksum(record, end)}
    return record


def from_record(
    data: Any, game: type[Game] | Game | None = None, *, rescore: bool = False
) -> Match:
    """Undo `to_record`, checking everything."""
    schema.check_version(data, VERSION, "record")
    record = schema.read(_MATCH, data, "record")
    _check_counts(record)
    match = _start(record, read_game(data, game))
    lines = _Lines(match._tree.end)
    for line in ({"line": 0, "step": 0, "moves": record["moves"]}, *record["variations"]):
        lines.add(**line)
    comments = {lines.node(each["line"], each["step"]): each["text"] for each in record["comments"]}
    for key, verb in (("following", "follows"), ("played", "was played on")):
        if record[key] not in range(len(lines.ends)):
            raise _damaged(f"it {verb} line {brief(record[key])}, which it does not hold")
    is_set_up = record["position"] is not None
    tree = Tree(tuple(lines.ends), record["following"], comments, is_set_up, record["played"])
    if (record["result"] or record["so_far"]) and not rescore:
        _check_result(record, tree)
    return replace(match, _tree=tree, _movers=record["movers"])


def read_game(data: Any, game: type[Game] | Game | None, what: str = "record") -> Game:
    """The game that a record or a study names, with its stored rules. `game` lends its code."""
    name, rules = schema.read(_GAME, data, what).values()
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
        raise RecordError(f"The {what} is of {brief(name)}, not of {cls.__name__!r}.")
    try:
        return from_rules(game if isinstance(game, Game) else cls, rules)
    except (MissingParts, PartError) as error:
        raise MissingParts(f"The {what} cannot be opened. {error}") from None
    except Exception as error:
        raise _damaged(f"its rules are refused. {error}", what) from error


def _start(record: dict[str, Any], game: Game) -> Match:
    seats, names = record["seats"], record["names"]
    if {len(seats), len(names), len(record["movers"] or seats)} != {game.players}:
        raise _damaged(f"it needs {game.players} seats and {game.players} names")
    position, seed = record["position"], record["seed"]
    if position is None and seed is None:
        raise _damaged("'seed' must be a whole number, since there is no 'position'")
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
        self._start = start
        self._branches: list[Branch] = []
        self.ends: list[Node] = []
        self._children: dict[Node, dict[str, Node]] = {}

    def node(self, line: int, step: int) -> Node:
        if line not in range(len(self.ends)) or not 0 <= step <= self.ends[line].step:
            raise _damaged(
                f"it names step {brief(step)} of line {brief(line)}, which it does not hold"
            )
        if step == 0:
            return self._start
        # By whole branches, since a long line may have a comment on every step.
        while step <= self._branches[line].step:
            line = self._branches[line].line
        branch = self._branches[line]
        return branch.nodes[step - branch.step - 1]

    def add(self, line: int, step: int, moves: Iterable[Any]) -> None:
        """Replay moves from a step of a line. They must branch, not repeat or extend a line."""
        number = len(self.ends)
        node = self.node(line, step) if number else self._start
        branches, nodes = not number, []
        for written in moves:
            move, after = _replayed(node, written, f" of variation {number}" if number else "")
            children = self._children.setdefault(node, {})
            branches = branches or bool(children and str(move) not in children)
            node = children.setdefault(str(move), Node(after, node, move))
            nodes.append(node)
        if not branches:
            raise _damaged(f"variation {number} does not branch from the other lines")
        self.ends.append(node)
        self._branches.append(Branch(line, step, nodes))


def _replayed(node: Node, written: Any, where: str) -> tuple[Any, State]:
    which = f"move {node.step + 1}{where}, {brief(written)},"
    if not isinstance(written, str):
        raise _damaged(f"{which} is not text")
    try:
        move = node.state.find_move(written)
        return move, node.state.advance(move)
    except IllegalMove as error:
        if parts_of(game := node.state.game):
            changed = f"{capitalised(whose_code(game))} has changed, or the record is damaged"
            raise RecordError(f"{changed}: {which} is illegal. {error}") from None
        raise _damaged(f"{which} is illegal. {error}") from None
    except Exception as error:
        cause = brief(error, MAX_ERROR_LENGTH)
        raise RecordError(f"The game failed on {which} with {cause}.") from error


def _result(end: Node) -> dict[str, list[Any]]:
    # Rounded, since the last digits of a sum differ between versions of Python.
    scores = (round(float(score), 6) for score in end.state.scores())
    return {
        "scores": [int(score) if score.is_integer() else encode(score) for score in scores],
        "winners": sorted(int(seat) for seat in end.state.winners()) if end.state.is_over else [],
    }


def _checksum(record: dict[str, Any], end: Node) -> int:
    """Of all in the record that decides how this line ends."""
    moves = [str(node.move) for node in end.back() if node.parent][::-1]
    deciding = [record["rules"], record["seed"], record["position"], moves]
    return zlib.crc32(json.dumps(deciding, sort_keys=True).encode())


def _check_result(record: dict[str, Any], tree: Tree) -> None:
    stored = record["result"] or record["so_far"]
    end = tree.ends[stored["line"]] if stored["line"] in range(len(tree.ends)) else None
    # The result says nothing about a game that was edited by hand into another.
    if end is None or stored["checksum"] != _checksum(record, end):
        return
    before = {key: list(stored[key]) for key in ("scores", "winners")}
    try:
        now = _result(end) if end.state.is_over or not record["result"] else None
    except Exception as error:
        cause = brief(error, MAX_ERROR_LENGTH)
        raise RecordError(f"The game failed to give the result, with {cause}.") from error
    if now != before:
        raise RecordError(
            f"{capitalised(whose_code(end.state.game))} has changed since this was played. It "
            f"ended with {_in_words(before)}, but the same moves now give {_in_words(now)}. "
            "To score it by today's code, pass rescore=True to bw.load or bw.load_study."
        )


def whose_code(game: Game) -> str:
    """What to suspect when a stored game goes otherwise than it did."""
    parts = parts_of(game)
    return f"the code of {listed(parts, 'or')}" if parts else "the game's code"


def _in_words(result: dict[str, list[Any]] | None) -> str:
    if result is None:
        return "an unfinished game"
    return f"scores {brief(result['scores'])} and winners {brief(result['winners'])}"


def _check_counts(record: dict[str, Any]) -> None:
    lines = [record, *record["variations"]]
    if len(lines) > MAX_LINES or sum(len(line["moves"]) for line in lines) > MAX_MOVES:
        raise RecordError(
            f"The record is too large: the limits are {MAX_LINES} lines and {MAX_MOVES:,} moves."
        )


def _damaged(fault: str, what: str = "record") -> RecordError:
    fault = shortened(fault, MAX_ERROR_LENGTH)
    return RecordError(f"The {what} is damaged: {fault}{'' if fault[-1] in '.?…' else '.'}")
