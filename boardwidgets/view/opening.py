"""What a board opens on, given a game, a state or a match."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from ..bots.base import BotLike
from ..bots.names import resolve
from ..core import Game, State, brief, check_seed
from ..matches import Match
from ..matches.match import check_step, tree_of, with_tree
from ..matches.playing import begin, rules_of, seat_names
from ..matches.table import HUMAN, Table

#: In a record, a seat that was moved by hand with all cards face up.
EXPLORER = "explorer"

Source = Game | State | Match
Seats = BotLike | Sequence[BotLike]


class Opening(NamedTuple):
    """`table` is `None` when nobody is seated, and whoever explores moves for every seat."""

    match: Match
    table: Table | None
    step: int = 0
    notice: str = ""


def open_source(
    source: Source, seats: Seats | None, seed: int | None, names: Sequence[str] | None
) -> Opening:
    """The match to show, who plays in it, and the step to show first."""
    if isinstance(source, Match):
        if seed is not None:
            raise ValueError("A match has its own seed. Leave seed= out.")
        if names is not None:
            source = replace(source, names=seat_names(names, source.game.players))
        return _resume(source) if seats is None else _reseat(source, seats)
    if not isinstance(source, Game | State | type):
        advice = " Try its .sandbox()." if hasattr(source, "sandbox") else ""
        if isinstance(source, str | PathLike):
            advice = " Open a record with bw.load(path)."
        raise TypeError(f"A board shows a match, a game or a state, not {brief(source)}.{advice}")
    players, seed = rules_of(source).players, check_seed(seed)
    if seats is None and isinstance(source, State):
        return Opening(begin(source, [EXPLORER] * players, seed, names), None)
    table = Table([HUMAN, *["greedy"] * (players - 1)] if seats is None else seats, players, seed)
    return Opening(begin(source, table.seats, seed, names), table)


def _reseat(match: Match, seats: Seats) -> Opening:
    table = Table(seats, match.game.players, match.seed)
    return Opening(replace(match, seats=table.seats), table, len(match.moves))


def _resume(match: Match) -> Opening:
    last = len(match.moves)
    if HUMAN not in match.seats or match.states[-1].is_over:
        return Opening(match, None, last if EXPLORER in match.seats else 0)
    # A record names a bot of the user's own, but cannot hold it.
    missing = sorted({seat for seat in match.seats if seat != HUMAN and not _is_ours(seat)})
    seats = ["greedy" if seat in missing else seat for seat in match.seats]
    notice = (
        f"Greedy stands in for {', '.join(map(repr, missing))}. To seat your own bot, pass seats=."
    )
    return Opening(match, Table(seats, len(seats), match.seed), last, notice if missing else "")


def _is_ours(name: str) -> bool:
    try:
        resolve(name)
    except ValueError:
        return False
    return True


def stretch(match: Match, steps: Any) -> tuple[Match, int]:
    """The match with nothing after the stretch `(first, last)`, and that first step."""
    if isinstance(steps, str) or not isinstance(steps, Sequence) or len(steps) != 2:
        raise ValueError(f"steps is a pair (first, last), not {brief(steps)}.")
    first, last = (check_step(step, len(match.moves)) for step in steps)
    if first > last:
        raise ValueError(f"steps={tuple(steps)} ends before it begins.")
    return with_tree(match, tree_of(match).cut(first, last)), first
