"""Who sits where, and asking the bots among them for moves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from difflib import get_close_matches
from itertools import pairwise
from random import Random
from typing import Any, NoReturn

from ..bots.search import resolve
from ..bots.simple import BotLike, BuiltIn, is_ours, name_of
from ..core import IllegalMove, PlayError, State, brief, stream, unknown
from ..core.data import private_copy
from ..core.errors import IllegalBotMove, show_briefly
from ..core.state import is_idle

HUMAN = "human"

#: A game that is still going after this many moves is taken never to end.
MAX_MOVES = 20_000

# The seat whose turn it is makes more than this share of the moves. A trick's leader does not.
_MIN_OWN_MOVES = 0.6

_ASK_CHECK_GAME = "bw.testing.check_game(game) may say more of what is wrong."


def seat_list(seats: Any, players: int | None) -> list[BotLike]:
    """A list of bots. For so many `players`, it has one for each seat, or one stands for all."""
    is_one = isinstance(seats, str) or callable(seats)
    if is_one and players is not None:
        return [seats] * players
    if is_one or not isinstance(seats, Sequence):
        one = "" if players is None else "one bot for all seats, or "
        raise TypeError(f"Give {one}a list of bots, not {brief(seats)}.")
    if players not in (None, len(seats)):
        raise ValueError(
            f"The game has {players} seats, but the list has {len(seats)}. "
            "Give one bot for all seats, or one for each. bw.tournament takes any number."
        )
    return list(seats)


def _bot_in(seat: BotLike) -> Callable[[Any, Random], Any] | None:
    if seat == HUMAN:
        return None
    try:
        return resolve(seat)
    except ValueError:
        if get_close_matches(str(seat).lower(), [HUMAN]):
            raise ValueError(unknown("seat", seat, [HUMAN])) from None
        raise


class Referee:
    """Asks the bots of one game for their moves. Each has its own chance, and a redealt state."""

    def __init__(self, seats: BotLike | Sequence[BotLike], players: int, seed: int | None) -> None:
        listed = seat_list(seats, players)
        self.seed = seed
        self.seats = tuple(name_of(seat) for seat in listed)
        self._bots = [_bot_in(seat) for seat in listed]
        self._rngs = [stream(seed, f"bot {seat}") for seat in range(players)]
        self._ours = [bot if is_ours(bot) else None for bot in self._bots]
        self._dealer = stream(seed, "redeal")

    @property
    def humans(self) -> list[int]:
        return [seat for seat, bot in enumerate(self._bots) if bot is None]

    def bot_to_move(self, state: State) -> bool:
        """Whether `run` would move. It also declines for a person who has nothing to choose."""
        return state.player is not None and (self._bots[state.player] is not None or is_idle(state))

    def run(self, state: State, step: int = 0) -> Iterator[tuple[Any, State]]:
        """Each bot's move with the state after it, until a human is to move or the game ends."""
        bots, rngs = self._bots, self._rngs
        while (seat := state.player) is not None:
            blame, move = "game", None
            try:
                if not 0 <= seat < len(bots):
                    raise ValueError(f"player is {seat}, which is not a seat")
                bot = bots[seat]
                if bot is None and not is_idle(state):
                    return
                if step >= MAX_MOVES:
                    raise ValueError(f"the game has not ended after {MAX_MOVES:,} moves")
                moves = state.legal_moves()
                if not moves:
                    raise ValueError("there is no legal move. To end the game, set player=None")
                looks = not isinstance(bot, BuiltIn) or (bot.looks and len(moves) > 1)
                if bot is None:
                    move = moves[0]
                elif ours := self._ours[seat]:
                    seen = state.redeal(seat, self._dealer) if looks else state
                    move = ours.choose(seen, moves, rngs[seat])
                else:
                    # A subclass takes as many of the shared deals as the bot that it extends.
                    dealer = self._dealer if looks else stream(self.seed, f"redeal {step}")
                    seen = private_copy(state.redeal(seat, dealer))
                    blame = "bot"
                    chosen = bot(seen, rngs[seat])
                    blame = "illegal"
                    move = state.find_move(chosen)
                blame = "game"
                state = state.advance(move)
            except KeyboardInterrupt as stop:
                stop.add_note(f"Bot {self.seats[seat]!r} was playing ({self._where(seat, step)}).")
                raise
            except Exception as error:
                self._fail(error, blame, seat, step, move)
            step += 1
            yield move, state

    def _where(self, seat: int, step: int) -> str:
        return f"seat {seat}, move {step + 1}, seed {self.seed}"

    def _fail(self, error: Exception, blame: str, seat: int, step: int, move: Any) -> NoReturn:
        where = self._where(seat, step)
        if blame == "illegal" and isinstance(error, IllegalMove):
            message = f"Bot {self.seats[seat]!r} made an illegal move ({where}). {error}"
            raise IllegalBotMove(message, seat, step, self.seed, "bot") from error
        if blame == "bot":
            message = f"Bot {self.seats[seat]!r} failed ({where}): {type(error).__name__}: {error}"
            raise PlayError(message, seat, step, self.seed, "bot") from error
        raise game_error(error, seat, step, self.seed, move) from error


def game_error(
    error: Exception,
    seat: int | None,
    step: int,
    seed: int | None,
    move: Any = None,
    doing: str = "",
) -> PlayError:
    """The error for a game that raised, with all that it takes to get there again."""
    doing = doing if move is None else f"on {brief(str(move))}"
    where = f"seat {seat}, move {step + 1}, seed {seed}"
    message = f"The game failed {doing}".rstrip() + f" ({where}): {type(error).__name__}: {error}"
    failure = PlayError(message, seat, step, seed, "game")
    failure.__cause__ = error
    for note in getattr(error, "__notes__", [_ASK_CHECK_GAME]):
        failure.add_note(note)
    if hasattr(error, "_render_traceback_"):
        show_briefly(failure)
    return failure


def miscounted_turns(games: Sequence[Sequence[State]]) -> str:
    """Advice, if a field says whose turn it is, while the rivals' answers count as turns too."""
    steps = [pair for states in games for pair in pairwise(states) if not pair[1].is_over]
    if not steps or steps[0][0].counts_turns:
        return ""
    for name in (field.name for field in fields(steps[0][0]) if field.name != "player"):
        if not all(type(getattr(state, name, None)) is int for pair in steps for state in pair):
            continue
        own, starts, returns = 0, list[bool](), 0
        for before, after in steps:
            old, new = getattr(before, name), getattr(after, name)
            own += old == before.player
            starts += [new == after.player] * (old != new)
            returns += old == new == after.player != before.player
        if starts and all(starts) and returns and own > _MIN_OWN_MOVES * len(steps):
            return (
                f"It seems that {name} says whose turn it is, and that rivals answer within a "
                "turn. Each answer counts as a turn too, so the number of turns is too high. Set "
                "counts_turns = True in the state, and pass turn=self.turn + 1 when a turn ends."
            )
    return ""
