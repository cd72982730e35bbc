"""The little that is kept of each game of a study, and replaying a game from it."""

import json
import math
import operator
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...core import Game, IllegalMove, RecordError, State, brief, schema
from ...matches import Match
from ...matches.match import tree_of
from ...matches.playing import begin, extended
from ...matches.records import MAX_BYTES, MAX_MOVES
from ...matches.table import game_error

#: A finished game's scores, and its winners.
Ending = tuple[tuple[float, ...], tuple[int, ...]]


class Forfeit(NamedTuple):
    seat: int
    reason: str


class PlayedGame(NamedTuple):
    """How a game went. A forfeited one has no scores."""

    seed: int
    bots: tuple[str, ...]
    scores: tuple[float, ...]
    winners: tuple[int, ...]
    turns: int
    #: The moves' texts, from `compress_moves`.
    moves: bytes
    forfeit: Forfeit | None = None
    #: For a game from a record: the file's name, then the seats' names.
    origin: tuple[str, ...] = ()
    #: The corrections in which its record differs from the study's rules, as stored data.
    rules: Mapping[str, Any] | None = None


def ending_of(state: State, step: int, seed: int) -> Ending:
    """The scores and winners of a last state, as plain numbers."""
    players = state.game.players
    try:
        scores = tuple(map(_plain, state.scores()))
        if len(scores) != players or not all(map(math.isfinite, scores)):
            raise ValueError(f"scores() must give {players} finite numbers, not {brief(scores)}")
        winners = tuple(sorted(set(map(operator.index, state.winners()))))
        if not all(0 <= seat < players for seat in winners):
            raise ValueError(f"winners() must give seats, not {brief(winners)}")
    except Exception as error:
        raise game_error(error, None, step, seed) from error
    return scores, winners


def played_game(match: Match, file: str) -> PlayedGame:
    """Of the finished game that a record holds."""
    match = match.played
    if tree_of(match).set_up or match.seed is None:
        raise RecordError("The game starts from a set-up position.")
    if not match.states[-1].is_over:
        raise RecordError("The game is unfinished.")
    scores, winners = ending_of(match.states[-1], len(match.moves), match.seed)
    turns = len({state.turn for state in match.states[:-1]})
    moves, origin = compress_moves([str(move) for move in match.moves]), (file, *match.names)
    return PlayedGame(match.seed, match.seats, scores, winners, turns, moves, None, origin)


def _plain(score: Any) -> float:
    return int(score) if hasattr(score, "__index__") else float(score)


def compress_moves(texts: Sequence[str]) -> bytes:
    return zlib.compress(json.dumps(texts, separators=(",", ":")).encode())


def _decompress_moves(packed: bytes) -> Sequence[str]:
    try:
        texts = json.loads(zlib.decompressobj().decompress(packed, MAX_BYTES))
        return schema.list_of(schema.text, max_length=MAX_MOVES)(texts)
    except (zlib.error, ValueError, RecursionError, schema.Invalid):
        raise RecordError("its moves are damaged") from None


def replay(game: Game, played: PlayedGame) -> Match:
    """The match again, with each move and the result checked."""
    if played.rules:
        game = game.from_rules({**game.to_rules(), **played.rules})
    match = begin(game, played.bots, played.seed, played.origin[1:] or None)
    state, steps = match.states[0], list[tuple[Any, State]]()
    for text in _decompress_moves(played.moves):
        try:
            move = state.find_move(text)
            state = state.advance(move)
        except IllegalMove:
            raise
        except Exception as error:
            raise game_error(error, state.player, len(steps), played.seed, text) from error
        steps.append((move, state))
    if played.forfeit is None:
        if not state.is_over:
            raise RecordError("its moves stop before the end")
        scores, winners = ending_of(state, len(steps), played.seed)
        if winners != played.winners or not all(map(math.isclose, scores, played.scores)):
            raise RecordError(
                f"it ends on {scores} with the winners {winners}, "
                f"not on {played.scores} with {played.winners}"
            )
    return extended(match, steps)
