"""A study as JSON. docs/studies.md describes the format."""

import base64
import json
import zlib
from typing import TYPE_CHECKING, Any

from ...core import Game, RecordError, schema
from ...core.added_rules import corrections
from ...core.files import FilePath, write_atomically
from ...core.formats import STUDY, read_file, rule_differences
from ...core.schema import checked, list_of, optional, text, whole
from ...matches import records
from ..arguments import MAX_GAMES
from ..running.outcomes import Forfeit, PlayedGame

if TYPE_CHECKING:
    from .study import Study

VERSION = 1
MAX_BYTES = 300_000_000


def save(study: "Study", path: FilePath) -> None:
    """Write a study, with a game on each line. What cannot be loaded is not written."""
    data = {
        "format": STUDY.tag,
        "version": VERSION,
        "game": type(study.game).__name__,
        "rules": study.game.to_rules(),
        "seed": study.seed,
        "interrupted": study.interrupted,
        "skipped": study.skipped,
    }
    rows = [_to_row(played) for played in study._games]
    data["checksum"] = _checksum({**data, "games": rows})
    head = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in data.items())
    games = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    content = f'{{\n{head}"games": [\n{games}\n]\n}}\n'
    if len(content) > MAX_BYTES:
        raise RecordError(
            f"The study is too large to save: the limit is {MAX_BYTES:,} bytes. "
            "study.results.to_csv(path) keeps the results without the moves."
        )
    write_atomically(path, content)


def load(path: FilePath, game: type[Game] | Game | None) -> dict[str, Any]:
    """Read a study. A game's moves are checked only when it is replayed."""
    data = read_file(path, STUDY, MAX_BYTES)
    schema.check_version(data, VERSION, "study")
    # Only replaying every game would otherwise show a changed score.
    if data.get("checksum") != _checksum(data):
        raise RecordError("The study is damaged: its checksum does not match what it holds.")
    rules = records.read_game(data, game, "study")
    if isinstance(game, Game) and (differences := rule_differences(rules, game)):
        raise RecordError(
            f"The study has other rules than the game that you passed: {differences}. "
            f"To open it with its own rules, pass the class: game={type(game).__name__}."
        )
    readers = {
        "games": list_of(_played_game_reader(rules), max_length=MAX_GAMES, each="game"),
        "seed": optional(whole()),
        "interrupted": schema.boolean,
        "skipped": schema.dict_of(text),
    }
    found = schema.read(schema.fields(readers, ignore_others=True), data, "study")
    return {"game": rules, **found}


def _checksum(data: dict[str, Any]) -> int:
    """Of the data and not the text, so that new line ends or indents do no harm."""
    content = {key: value for key, value in data.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _to_row(played: PlayedGame) -> dict[str, Any]:
    row = played._asdict() | {"moves": base64.b64encode(played.moves).decode()}
    return {
        key: value for key, value in row.items() if value or key not in PlayedGame._field_defaults
    }


def _played_game_reader(game: Game) -> schema.Reader[PlayedGame]:
    players, corrected = game.players, set(corrections(game))
    seat = whole(0, players - 1)
    readers: dict[str, schema.Reader[Any]] = {
        # No larger than a float, or pandas cannot hold it.
        "seed": checked(schema.number, lambda seed: type(seed) is int, "a whole number"),
        "bots": list_of(text, length=players),
        "scores": list_of(schema.number),
        "winners": checked(list_of(seat), lambda s: len(set(s)) == len(s), "different seats"),
        "turns": whole(0, records.MAX_MOVES),
        "moves": _from_base64,
        "forfeit": optional(schema.row(Forfeit, seat, text)),
        "origin": list_of(text, length=players + 1),
        "rules": optional(checked(schema.any_object, corrected.issuperset, "only corrections")),
    }
    row = schema.fields(readers, defaults=PlayedGame._field_defaults, ignore_others=True)

    def read_played_game(data: Any) -> PlayedGame:
        played = PlayedGame(**row(data))
        if len(played.scores) != (count := 0 if played.forfeit else players):
            raise schema.Invalid(f"must be a list of {count}", "'scores'")
        return played

    return read_played_game


def _from_base64(data: Any) -> bytes:
    try:
        return base64.b64decode(text(data), validate=True)
    except ValueError:
        raise schema.Invalid("must be base64") from None
