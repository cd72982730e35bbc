"""Playing one game of an analysis. Workers import this, so it needs only the standard library."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

from ..bots.search import resolve
from ..bots.simple import BotLike, BuiltIn, name_of
from ..core import Game, State, brief, choice, draw_luck, schema, shuffled, stream
from ..core.errors import IllegalBotMove, IllegalMove, PlayError, RecordError, line_in, shortened
from ..core.game import from_rules
from ..core.state import Ending, Stepwise, ending
from ..core.teams import teams_of
from ..matches import Match, records
from ..matches.match import begin, extended
from ..matches.referee import MAX_MOVES, Referee, game_error

# Short enough to type, and far enough apart that two studies almost never share a game.
_SEEDS = 10**12


class Forfeit(NamedTuple):
    seat: int
    reason: str


class PlayedGame(NamedTuple):
    """The little that a study keeps of a game. A forfeited one has no scores."""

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
    try:
        return ending(state)
    except Exception as error:
        raise game_error(error, None, step, seed) from error


def played_game(match: Match, file: str) -> PlayedGame:
    """Of the finished game that a record holds."""
    match = match.played
    if match._tree.set_up or match.seed is None:
        raise RecordError("The game starts from a set-up position.")
    if not match.states[-1].is_over:
        raise RecordError("The game is unfinished.")
    scores, winners = ending_of(match.states[-1], len(match.moves), match.seed)
    turns = _turns_taken({state.turn for state in match.states[:-1]}, match.states[-1])
    moves, origin = compress_moves(match.moves), (file, *match.names)
    return PlayedGame(match.seed, match.seats, scores, winners, turns, moves, None, origin)


def _turns_taken(with_moves: set[int], end: State) -> int:
    """A tabletop turn counts even if nobody had a choice in it."""
    return max(len(with_moves), end.turn if isinstance(end, Stepwise) else 0)


def compress_moves(moves: Iterable[Any]) -> bytes:
    return zlib.compress(json.dumps(list(map(str, moves)), separators=(",", ":")).encode())


def _decompress_moves(packed: bytes) -> Sequence[str]:
    try:
        texts = json.loads(zlib.decompressobj().decompress(packed, records.MAX_BYTES))
        return schema.list_of(schema.text, max_length=records.MAX_MOVES)(texts)
    except (zlib.error, ValueError, RecursionError, schema.Invalid):
        raise RecordError("its moves are damaged") from None


def replay(game: Game, played: PlayedGame) -> Match:
    """The match again, with each move and the result checked."""
    if played.rules:
        game = from_rules(game, {**game.to_rules(), **played.rules})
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


class GameInPlay:
    """Bots play a game on from a state, and its moves are noted. Every analysis plays with this."""

    def __init__(self, state: State, names: tuple[str, ...], seed: int) -> None:
        self.state, self.names, self.seed = state, names, seed
        self.moves: list[Any] = []
        self._turns: set[int] = set()

    def play(self, bots: Sequence[BotLike], bots_stream: str = "") -> None:
        """Play to the end. After a `PlayError`, other bots can go on with new chance."""
        bots_seed = draw_luck(stream(self.seed, bots_stream)) if bots_stream else self.seed
        referee = Referee(bots, len(bots), bots_seed)
        # Its messages name the game's own bots and seed.
        referee.seats, referee.seed = self.names, self.seed
        try:
            for move, after in referee.run(self.state, len(self.moves)):
                self.moves.append(move)
                self._turns.add(self.state.turn)
                self.state = after
        except SystemExit as stop:
            seat = self.state.player or 0
            message = f"Bot {self.names[seat]!r} called exit() (seat {seat}, seed {self.seed})."
            raise PlayError(message, seat, len(self.moves), self.seed, "bot") from stop

    def ending(self) -> Ending:
        return ending_of(self.state, len(self.moves), self.seed)

    def played(self, forfeit: Forfeit | None = None) -> PlayedGame:
        """What a study keeps of it, once it has ended or a bot has forfeited."""
        scores, winners = ((), ()) if forfeit else self.ending()
        moves = compress_moves(self.moves)
        turns = _turns_taken(self._turns, self.state)
        return PlayedGame(self.seed, self.names, scores, winners, turns, moves, forfeit)


def first_seed(seed: int) -> int:
    """The seed of a study's game 0. Game `i` has this plus `i`."""
    return draw_luck(stream(seed, "study")) % _SEEDS


@dataclass(frozen=True)
class Schedule:
    """Plays game `i` of a study, which depends on nothing but `i`.

    The bots stand in a ring, and each game seats those from the next place on. So in a round, of
    as many games as bots, each bot takes each seat once. Each round shuffles the ring, so that
    no bot always follows the same rival.
    """

    game: Game
    bots: Sequence[tuple[str, BotLike]]
    first_seed: int
    #: Names another stream of chance for the bots, on the same deals.
    bots_stream: str = ""

    @classmethod
    def one_against(
        cls, game: Game, one: tuple[str, BotLike], rest: tuple[str, BotLike], first_seed: int
    ) -> Schedule:
        """One bot among copies of another. It has the same seats in any such schedule."""
        return cls(game, [one, *[rest] * (game.players - 1)], first_seed)

    def seated(self, index: int) -> tuple[tuple[str, ...], tuple[BotLike, ...]]:
        """The names and the bots in the seats of game `index`."""
        count = len(self.bots)
        round_, start = divmod(index, count)
        ring = list(range(count))
        if round_ and count > 2:
            ring = shuffled(ring, stream(self.first_seed + round_, "seating"))
        places = [ring[(start + seat) % count] for seat in range(self.game.players)]
        names, bots = zip(*(self.bots[place] for place in places), strict=True)
        return names, bots

    def deal(self, index: int) -> tuple[GameInPlay, tuple[BotLike, ...]]:
        """Game `index` at its start, and the bots for its seats."""
        seed, (names, bots) = self.first_seed + index, self.seated(index)
        # Copies, so that what a bot remembers cannot depend on which games its process played.
        return GameInPlay(begin(self.game, names, seed).states[0], names, seed), deepcopy(bots)

    def __call__(self, index: int) -> PlayedGame:
        game, bots = self.deal(index)
        game.play(bots, self.bots_stream)
        return game.played()


def play_each(schedules: Sequence[Schedule], index: int) -> list[PlayedGame]:
    """Game `index` of each schedule: common random numbers, and as many after an interrupt."""
    return [schedule(index) for schedule in schedules]


@dataclass(frozen=True)
class Playouts:
    """Playout `i` from each start, redealt. They share a seed, to steady their differences."""

    #: Each a state, and the text of a move to make first, if there is one.
    starts: Sequence[tuple[State, str | None]]
    #: The seats whose knowledge is kept, one after another.
    viewers: Sequence[int]
    bot: BotLike
    first_seed: int

    def __call__(self, index: int) -> list[Ending]:
        seed, viewer = self.first_seed + index, self.viewers[index % len(self.viewers)]
        return [self._play(state, move, viewer, seed) for state, move in self.starts]

    def _play(self, state: State, move: str | None, viewer: int, seed: int) -> Ending:
        players = state.game.players
        if not state.is_over:
            state = state.redeal(viewer, stream(seed, "playout"))
        if move is not None:
            state = state.play(move)
        game = GameInPlay(state, (name_of(self.bot),) * players, seed)
        game.play([deepcopy(self.bot)] * players)
        return game.ending()


# Bots that are held back on purpose.

#: Whether a move is forbidden in a state.
Ban = Callable[[Any, Any], object]

# How often a user's bot is asked for an allowed move.
_TRIES = 10
# The share of its moves that a trembling hand makes at random.
_SLIPS = 0.1


@dataclass(frozen=True)
class PrefixBan:
    """Forbids the moves whose text begins with the words of one of these."""

    prefixes: tuple[str, ...]

    def __call__(self, state: State, move: Any) -> bool:
        return f"{move} ".startswith(self.prefixes)


def read_ban(forbid: Any) -> tuple[str, Ban]:
    """A name and a test for some words, a list of them, or a function `(state, move) -> bool`."""
    if callable(forbid):
        name = getattr(forbid, "__name__", "<")
        return "these moves" if name.startswith("<") else name, forbid
    texts = [forbid] if isinstance(forbid, str) or not isinstance(forbid, Iterable) else [*forbid]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise TypeError(
            "forbid is the first words of some moves, a list of such texts, or a function "
            f"(state, move) -> bool, not {brief(forbid)}."
        )
    return ", ".join(texts), PrefixBan(tuple(" ".join(text.split()) + " " for text in texts))


@dataclass
class Restricted:
    """A bot that makes a forbidden move only when it has no other."""

    bot: BotLike
    ban: Ban | None = None
    #: Whether the ban is slow, so that the bot's own choice is tested before any other move.
    asks_first: bool = False
    #: How many more times the ban holds. It must be lifted at last, or a game might never end.
    bans_left: int = 1000

    def __call__(self, state: State, rng: Random) -> Any:
        bot, moves = resolve(self.bot), state.legal_moves()
        if not self.ban or not self.bans_left or len(moves) == 1:
            return bot(state, rng)
        if self.asks_first and not self.ban(state, move := state.find_move(bot(state, rng))):
            return move
        allowed = [move for move in moves if not self.ban(state, move)]
        if len(allowed) in (0, len(moves)):
            return bot(state, rng)
        self.bans_left -= 1
        if isinstance(bot, BuiltIn) and type(bot).__call__ is BuiltIn.__call__:
            return bot.choose(state, allowed, rng)
        if (move := state.find_move(bot(state, rng))) in allowed:
            return move
        # A bot with a list of wishes goes on to its next one if it sees only the allowed moves.
        narrowed = copy(state)
        vars(narrowed)["legal_moves"] = allowed.copy
        for _ in range(_TRIES):
            with suppress(Exception):  # It may count on a move that is gone.
                if (move := state.find_move(bot(narrowed, rng))) in allowed:
                    return move
        return choice(allowed, rng)


@dataclass(frozen=True)
class TremblingHand:
    """A bot that now and then moves at random, so that it does not play one deal the same twice."""

    bot: BotLike

    def __call__(self, state: State, rng: Random) -> Any:
        if rng.random() < _SLIPS:
            return choice(state.legal_moves(), rng)
        return resolve(self.bot)(state, rng)


# A tournament's games, which neither a failing bot nor an endless game may stop.

# It takes over the seats of a bot that fails, so that the others are still compared.
_STAND_IN = "random"
_MAX_REASON = 1000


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
    return shortened(f"{type(error).__name__}: {message}".removesuffix(": "), _MAX_REASON)


class TournamentGame(NamedTuple):
    """How one game of a tournament went."""

    seed: int
    bots: tuple[str, ...]
    #: The game to its end, with any stand-ins. `None` if it was endless, or every bot failed.
    whole: PlayedGame | None
    #: The game up to each forfeit, by the name of the bot that failed.
    forfeited: dict[str, PlayedGame]
    #: The seats that count as winners. A bot that failed holds none of them.
    winners: tuple[int, ...]
    #: Why each bot that failed did so, by its name.
    failures: dict[str, BotFailure]
    #: Each seat's share of the win, from `with_wins`.
    wins: Sequence[float] = ()

    @property
    def kept(self) -> PlayedGame | None:
        """What a study keeps: only moves that the bots made themselves."""
        return next(iter(self.forfeited.values()), self.whole)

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
    whole, stops = None, dict[str, PlayedGame]()
    while whole is None and set(names) - set(failures):
        seats = [
            _STAND_IN if name in failures else bot for name, bot in zip(names, bots, strict=True)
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
            reason = shortened(f"Bot {names[seat]!r} failed ({where}): {failure}", _MAX_REASON)
            stops[names[seat]] = game.played(Forfeit(seat, reason))
        else:
            whole = game.played()
    sound = [seat for seat, name in enumerate(names) if name not in failures]
    winners = _winners_among(sound, whole, schedule.game) if whole else tuple(sound)
    forfeited = {name: played._replace(winners=winners) for name, played in stops.items()}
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
