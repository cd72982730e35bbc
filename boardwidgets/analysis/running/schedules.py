"""Which seed and which bots each game of a study has, and playing it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from ...bots.base import BotLike
from ...core import Game, PlayError, State, draw_luck, shuffled, stream
from ...matches.playing import begin
from ...matches.table import Referee
from .outcomes import Ending, Forfeit, PlayedGame, compress_moves, ending_of

# Short enough to type, and far enough apart that two studies almost never share a game.
_SEEDS = 10**12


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
        moves = compress_moves([str(move) for move in self.moves])
        return PlayedGame(self.seed, self.names, scores, winners, len(self._turns), moves, forfeit)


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

    def seating(self, index: int) -> list[int]:
        """For each seat of game `index`, its bot's place in `bots`."""
        count = len(self.bots)
        round_, start = divmod(index, count)
        ring = list(range(count))
        if round_ and count > 2:
            ring = shuffled(ring, stream(self.first_seed + round_, "seating"))
        return [ring[(start + seat) % count] for seat in range(self.game.players)]

    def seated(self, index: int) -> tuple[tuple[str, ...], tuple[BotLike, ...]]:
        """The names and the bots in the seats of game `index`."""
        names, bots = zip(*(self.bots[place] for place in self.seating(index)), strict=True)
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
