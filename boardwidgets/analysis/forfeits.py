"""A tournament's games, which neither a failing bot nor an endless game may stop."""

import traceback
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

from ..bots.simple import BotLike
from ..core import Game, PlayError, State
from ..core.errors import IllegalBotMove, shortened
from ..core.teams import teams_of
from ..matches.referee import MAX_MOVES
from .runner import Forfeit, PlayedGame, Schedule

# What went wrong in a bot, and where in its source.

MAX_REASON = 1000


class BotFailure(NamedTuple):
    """As text: `ada.py, line 3: ZeroDivisionError: division by zero`."""

    error: str
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.error}" if place else self.error


class BotFailed(Exception):
    """An isolated bot gave no move, through its own fault."""

    def __init__(self, fault: BotFailure) -> None:
        super().__init__(fault)
        self.fault = fault


class IsolatedBot:
    """A bot whose code runs in another process. It answers with a move's text, or `BotFailed`."""

    file: str
    #: Where its function begins.
    line: int | None = None

    def __call__(self, state: State, rng: Random) -> str:
        raise NotImplementedError

    def __deepcopy__(self, memo: Any) -> Self:
        # One process plays all its games.
        return self


def described(error: BaseException) -> str:
    """An exception in words, even if its own `__str__` fails."""
    if isinstance(error, SystemExit):
        return "It called exit()."
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    return shortened(f"{type(error).__name__}: {message}".removesuffix(": "), MAX_REASON)


def line_in(file: str, error: BaseException) -> int | None:
    """The last line of this file that ran before the exception."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or None
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


# Playing a tournament's games, which neither a failing bot nor an endless game may stop.

#: Takes over the seats of a bot that fails, so that the others are still compared.
STAND_IN = "random"


class TournamentGame(NamedTuple):
    """How one game of a tournament went."""

    seed: int
    bots: tuple[str, ...]
    #: The game to its end, with any stand-ins. `None` if it was endless, or every bot failed.
    whole: PlayedGame | None
    #: The game up to its first forfeit, if it had one.
    forfeited: PlayedGame | None
    #: The seats that count as winners. A bot that failed holds none of them.
    winners: tuple[int, ...]
    #: Why each bot that failed did so, by its name.
    failures: dict[str, BotFailure]
    #: Each seat's share of the win, from `with_wins`.
    wins: Sequence[float] = ()

    @property
    def kept(self) -> PlayedGame | None:
        """What a study keeps: only moves that the bots made themselves."""
        return self.forfeited or self.whole

    @property
    def is_endless(self) -> bool:
        return self.whole is None and bool(set(self.bots) - set(self.failures))


def with_wins(game: Game, results: Sequence[TournamentGame]) -> list[TournamentGame]:
    """The results with their shares of the win, which depend on the teams that all of them show."""
    teams = teams_of(game, (result.whole.winners for result in results if result.whole))
    return [result._replace(wins=teams.win_shares(result.winners)) for result in results]


def play_with_forfeits(schedule: Schedule, index: int) -> TournamentGame:
    """Play game `index`. A bot that fails cannot win it, and the others play on."""
    game, bots = schedule.deal(index)
    names, failures = game.names, dict[str, BotFailure]()
    whole = forfeited = None
    while whole is None and set(names) - set(failures):
        seats = [
            STAND_IN if name in failures else bot for name, bot in zip(names, bots, strict=True)
        ]
        try:
            # After a forfeit, the bots must not be handed the same chance a second time.
            game.play(seats, f"forfeit {len(failures)}" if failures else "")
        except PlayError as error:
            if len(game.moves) >= MAX_MOVES:
                break
            if error.blame != "bot":
                raise
            seat = game.state.player or 0
            failure = failures[names[seat]] = _failure(error, bots[seat])
            where = f"seat {seat}, move {len(game.moves) + 1}, seed {game.seed}"
            reason = shortened(f"Bot {names[seat]!r} failed ({where}): {failure}", MAX_REASON)
            forfeited = forfeited or game.played(Forfeit(seat, reason))
        else:
            whole = game.played()
    sound = [seat for seat, name in enumerate(names) if name not in failures]
    winners = _winners_among(sound, whole, schedule.game) if whole else tuple(sound)
    forfeited = forfeited and forfeited._replace(winners=winners)
    return TournamentGame(game.seed, names, whole, forfeited, winners, failures)


def _winners_among(seats: Sequence[int], whole: PlayedGame, game: Game) -> tuple[int, ...]:
    """Those of the seats that won. If only stand-ins did, those with the next best score."""
    winners = tuple(seat for seat in whole.winners if seat in seats)
    if winners or not whole.winners:
        return winners
    best = (min if game.lowest_wins else max)(whole.scores[seat] for seat in seats)
    return tuple(seat for seat in seats if whole.scores[seat] == best)


def _failure(error: PlayError, bot: BotLike) -> BotFailure:
    cause = error.__cause__ or error
    if isinstance(cause, BotFailed):
        return cause.fault
    is_illegal = isinstance(error, IllegalBotMove)
    text = f"It made an illegal move. {cause}" if is_illegal else described(cause)
    if isinstance(bot, IsolatedBot):
        if not is_illegal:
            # It is we who failed, in sending the position or in starting the process.
            raise cause
        return BotFailure(text, bot.file, bot.line)
    code = getattr(bot, "__code__", None) or getattr(type(bot).__call__, "__code__", None)
    if code is None:
        return BotFailure(text)
    line = line_in(code.co_filename, cause) or code.co_firstlineno
    return BotFailure(text, Path(code.co_filename).name, line)
