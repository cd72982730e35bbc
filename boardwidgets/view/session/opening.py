"""The session that a board opens, given a game, a state or a match."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from boardwidgets.bots import Search
from boardwidgets.bots.base import BotLike
from boardwidgets.bots.names import resolve
from boardwidgets.core import Game, State, brief, check_seed
from boardwidgets.matches import Match
from boardwidgets.matches.match import (
    EXPLORER,
    check_step,
    last_player,
    reseated,
    tree_of,
    with_tree,
)
from boardwidgets.matches.playing import begin, rules_of, seat_names
from boardwidgets.matches.table import HUMAN, Referee

from .session import Cursor, Session

Source = Game | State | Match
Seats = BotLike | Sequence[BotLike]


class Opening(NamedTuple):
    session: Session
    #: The first step on show, if the board is of a stretch of the match.
    first: int | None = None
    notice: str = ""


def open_session(
    source: Source,
    seats: Seats | None = None,
    seed: int | None = None,
    names: Sequence[str] | None = None,
    steps: tuple[int, int] | None = None,
) -> Opening:
    """Seat the players, and let any bots move that should do so before the board shows."""
    notice = ""
    if not isinstance(source, Match):
        match, referee = _begin(source, seats, seed, names)
    elif seed is not None:
        raise ValueError("A match has its own seed. Leave seed= out.")
    else:
        match = renamed(source, names)
        if seats is None:
            referee, notice = _recorded_referee(match)
        else:
            referee = Referee(seats, match.game.players, match.seed)
            match = reseated(match, referee.seats)
    first, uncut = None, match
    step = len(match.moves) if referee or EXPLORER in match.seats else 0
    if steps is not None:
        match, first = stretch(match, steps)
        step = len(match.moves) if referee else first
    session = Session(Cursor(match, step), referee)
    session.uncut = None if steps is None else uncut
    if seats is not None or (steps is None and _may_play_on(match)):
        session.let_bots_reply(session.latest)
    return Opening(session, first, notice)


def renamed(match: Match, names: Sequence[str] | None) -> Match:
    return match if names is None else replace(match, names=seat_names(names, match.game.players))


def stretch(match: Match, steps: Any) -> tuple[Match, int]:
    """The match with nothing after the stretch `(first, last)`, and that first step."""
    if isinstance(steps, str) or not isinstance(steps, Sequence) or len(steps) != 2:
        raise ValueError(f"steps is a pair (first, last), not {brief(steps)}.")
    first, last = (check_step(step, len(match.moves)) for step in steps)
    if first > last:
        raise ValueError(f"steps={tuple(steps)} ends before it begins.")
    return with_tree(match, tree_of(match).cut(first, last)), first


def _begin(
    start: Game | State, seats: Seats | None, seed: int | None, names: Sequence[str] | None
) -> tuple[Match, Referee | None]:
    if not isinstance(start, Game | State | type):
        advice = " Try its .sandbox()." if hasattr(start, "sandbox") else ""
        if isinstance(start, str | PathLike):
            advice = " Open a record with bw.load(path)."
        raise TypeError(f"A board shows a match, a game or a state, not {brief(start)}.{advice}")
    players, seed = rules_of(start).players, check_seed(seed)
    if seats is None and isinstance(start, State):
        return begin(start, [EXPLORER] * players, seed, names), None
    referee = Referee(
        [HUMAN, *["greedy"] * (players - 1)] if seats is None else seats, players, seed
    )
    return begin(start, referee.seats, seed, names), referee


def _recorded_referee(match: Match) -> tuple[Referee | None, str]:
    """The seats of a game that a human left unfinished, and what to say about them."""
    players = [last_player(seat) for seat in match.seats]
    if HUMAN not in players or match.states[-1].is_over:
        return None, ""
    # A record names a bot of the user's own, but cannot hold it.
    missing = sorted({seat for seat in players if seat != HUMAN and not _our_bot(seat)})
    seats = ["greedy" if seat in missing else seat for seat in players]
    notice = (
        f"Greedy stands in for {', '.join(map(repr, missing))}. To seat your own bot, pass seats=."
    )
    return Referee(seats, len(seats), match.seed), notice if missing else ""


def _may_play_on(match: Match) -> bool:
    """Whether bots that nobody asked for may move: never in a finished game, and never slowly."""
    bots = (_our_bot(last_player(seat)) for seat in match.seats)
    is_slow = any(isinstance(bot, Search) and bot.playouts > Search().playouts for bot in bots)
    return not is_slow and tree_of(match).finished_line is None


def _our_bot(name: str) -> object:
    try:
        return resolve(name)
    except ValueError:
        return None
