"""A study as JSON. docs/studies.md describes the format."""

import base64
import json
import math
import zlib
from collections.abc import Callable
from typing import Any

from ...core import Game, RecordError, brief
from ...core.files import FilePath, check_version, read_json, write_atomically
from ...matches import records
from ..arguments import MAX_GAMES
from ..running.outcomes import Outcome, PlayedGames

FORMAT = "boardwidgets study"
VERSION = 1
MAX_BYTES = 300_000_000


def save(study: PlayedGames, path: FilePath) -> None:
    """Write a study, with a game on each line. What cannot be loaded is not written."""
    data = {
        "format": FORMAT,
        "version": VERSION,
        "game": type(study.game).__name__,
        "rules": study.game.to_rules(),
        "seed": study.seed,
        "interrupted": study.interrupted,
        "skipped": study.skipped,
    }
    rows = [_to_row(outcome) for outcome in study.outcomes]
    data["checksum"] = _checksum({**data, "games": rows})
    head = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in data.items())
    games = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    text = f'{{\n{head}"games": [\n{games}\n]\n}}\n'
    if len(text) > MAX_BYTES:
        raise RecordError(
            f"The study is too large to save: the limit is {MAX_BYTES:,} bytes. "
            "study.results.to_csv(path) keeps the results without the moves."
        )
    write_atomically(path, text)


def load(path: FilePath, game: type[Game] | Game | None) -> PlayedGames:
    try:
        return _from_data(read_json(path, MAX_BYTES), game)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__


def _checksum(data: dict[str, Any]) -> int:
    """Of the data and not the text, so that new line ends or indents do no harm."""
    content = {key: value for key, value in data.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _to_row(outcome: Outcome) -> dict[str, Any]:
    row = outcome._asdict() | {"moves": base64.b64encode(outcome.moves).decode()}
    return {key: value for key, value in row.items() if value or key not in Outcome._field_defaults}


def _from_data(data: Any, game: type[Game] | Game | None) -> PlayedGames:
    kind = data.get("format") if isinstance(data, dict) else None
    if kind == records.FORMAT:
        raise RecordError("This is one match. Open it with bw.load, or pass its folder.")
    if kind != FORMAT:
        raise RecordError("This is not a study, or it is damaged.")
    version = _field(data, "version", lambda value: _is_count(value) and value > 0)
    check_version("study", version, VERSION)
    rows = _field(data, "games", lambda value: _is_list(value, dict))
    if len(rows) > MAX_GAMES:
        raise RecordError(f"The study is too large: the limit is {MAX_GAMES:,} games.")
    # Only replaying every game would otherwise show a changed score.
    if data.get("checksum") != _checksum(data):
        raise RecordError("The study is damaged: its checksum does not match what it holds.")
    rules = records.read_game(data, game)
    return PlayedGames(
        rules,
        [_from_row(row, rules.players, f" of game {index}") for index, row in enumerate(rows)],
        _field(data, "seed", lambda value: value is None or type(value) is int),
        interrupted=_field(data, "interrupted", lambda value: type(value) is bool),
        skipped=_field(
            data, "skipped", lambda value: type(value) is dict and _is_list([*value.values()], str)
        ),
    )


def _from_row(row: dict[str, Any], players: int, where: str) -> Outcome:
    def are_seats(value: Any) -> bool:
        return _is_list(value, int) and len(set(value) & set(range(players))) == len(value)

    def is_forfeit(value: Any) -> bool:
        return value is None or (
            type(value) is list and [*map(type, value)] == [int, str] and are_seats(value[:1])
        )

    def are_scores(value: Any) -> bool:
        count = 0 if row.get("forfeit") else players
        return _is_list(value, int, float) and len(value) == count and all(map(_is_finite, value))

    tests: dict[str, Callable[[Any], bool]] = {
        "seed": lambda value: type(value) is int,
        "bots": lambda value: _is_list(value, str) and len(value) == players,
        "scores": are_scores,
        "winners": are_seats,
        "turns": lambda value: _is_count(value) and value <= records.MOST_MOVES,
        "moves": lambda value: type(value) is str,
        "forfeit": is_forfeit,
        "origin": lambda value: (
            value is None or (_is_list(value, str) and len(value) == players + 1)
        ),
    }
    found = {key: _field(row, key, test, where) for key, test in tests.items()}
    try:
        found["moves"] = base64.b64decode(found["moves"], validate=True)
    except ValueError:
        raise RecordError(f"The study is damaged: the moves{where} are not base64.") from None
    fields: dict[str, Any] = {
        key: tuple(value) if type(value) is list else value
        for key, value in found.items()
        if value is not None
    }
    return Outcome(**fields)


def _field(source: dict[str, Any], key: str, test: Callable[[Any], bool], where: str = "") -> Any:
    value = source.get(key)
    if not test(value):
        fault = f"cannot be {brief(value)}" if key in source else "is missing"
        raise RecordError(f"The study is damaged: {key!r}{where} {fault}.")
    return value


def _is_list(value: Any, *kinds: type) -> bool:
    return type(value) is list and all(type(item) in kinds for item in value)


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_finite(number: float) -> bool:
    # Unlike math.isfinite, this takes a whole number of any size.
    return abs(number) < math.ldexp(1, 1023)
