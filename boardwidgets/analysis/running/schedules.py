"""Which seed and which bots each game of a study has, and playing it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from ...bots.base import BotLike
from ...core import Game, PlayError, draw_luck, shuffled, stream
from ...matches.playing import begin
from ...matches.table import Table
from .outcomes import Outcome, compress_moves, result_of

# Short enough to type, and far enough apart that two studies almost never share a game.
_SEEDS = 10**12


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

    def __call__(self, index: int) -> Outcome:
        seed = self.first_seed + index
        names, bots = self.seated(index)
        bots_seed = draw_luck(stream(seed, self.bots_stream)) if self.bots_stream else seed
        # Copies, so that what a bot remembers cannot depend on which games its process played.
        table = Table(deepcopy(bots), self.game.players, bots_seed)
        table.seats, table.seed = names, seed
        state = begin(self.game, names, seed).states[0]
        texts, turns = [], set()
        try:
            for move, after in table.run(state):
                texts.append(str(move))
                turns.add(state.turn)
                state = after
        except SystemExit:
            seat, step = state.player, len(texts)
            message = f"Bot {names[seat]!r} called exit() (seat {seat}, seed {seed})."
            raise PlayError(message, seat, step, seed, "bot") from None
        scores, winners = result_of(state, len(texts), seed)
        return Outcome(seed, names, scores, winners, len(turns), compress_moves(texts))


@dataclass(frozen=True)
class PairedSchedules:
    """Plays game `i` of each schedule: common random numbers, and as many after an interrupt."""

    schedules: Sequence[Schedule]

    def __call__(self, index: int) -> list[Outcome]:
        return [schedule(index) for schedule in self.schedules]
