"""Playing a tournament's games, which neither a failing bot nor an endless game may stop."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...bots.base import BotLike
from ...core import Game, PlayError, State, draw_luck, stream
from ...core.errors import IllegalBotMove, shortened
from ...core.teams import teams_of
from ...matches.playing import begin
from ...matches.table import MAX_MOVES, Table
from .faults import MAX_REASON, BotFault, Fault, IsolatedBot, described, line_in
from .outcomes import Forfeit, Outcome, compress_moves, result_of
from .schedules import Schedule

#: Takes over the seats of a bot that fails, so that the others are still compared.
STAND_IN = "random"


class Result(NamedTuple):
    """How one game of a tournament went."""

    seed: int
    bots: tuple[str, ...]
    #: The game to its end, with any stand-ins. `None` if it was endless, or every bot failed.
    whole: Outcome | None
    #: The game up to its first forfeit, if it had one.
    forfeited: Outcome | None
    #: The seats that count as winners. A bot that failed holds none of them.
    winners: tuple[int, ...]
    #: Why each bot that failed did so, by its name.
    faults: dict[str, Fault]
    #: Each seat's share of the win, from `with_wins`.
    wins: Sequence[float] = ()

    @property
    def outcome(self) -> Outcome | None:
        """What a study keeps: only moves that the bots made themselves."""
        return self.forfeited or self.whole

    @property
    def is_endless(self) -> bool:
        return self.whole is None and bool(set(self.bots) - set(self.faults))


def with_wins(game: Game, results: Sequence[Result]) -> list[Result]:
    """The results with their shares of the win, which depend on the teams that all of them show."""
    teams = teams_of(game, (result.whole.winners for result in results if result.whole))
    return [result._replace(wins=teams.win_shares(result.winners)) for result in results]


@dataclass(frozen=True)
class Fixtures:
    """Plays game `i` of a schedule. A bot that fails cannot win it, and the others play on."""

    schedule: Schedule

    def __call__(self, index: int) -> Result:
        game, seed = self.schedule.game, self.schedule.first_seed + index
        names, bots = self.schedule.seated(index)
        bots, state = deepcopy(bots), begin(game, names, seed).states[0]
        texts, turns, faults = list[str](), set[int](), dict[str, Fault]()
        whole = forfeited = None

        def so_far(scores: tuple[float, ...], winners: tuple[int, ...]) -> Outcome:
            return Outcome(seed, names, scores, winners, len(turns), compress_moves(texts))

        while whole is None and set(names) - set(faults):
            table = _table(names, bots, faults, seed)
            try:
                for move, after in table.run(state, len(texts)):
                    texts.append(str(move))
                    turns.add(state.turn)
                    state = after
            except (PlayError, SystemExit) as error:
                if len(texts) >= MAX_MOVES:
                    break
                seat = state.player or 0
                if isinstance(error, PlayError) and error.blame != "bot":
                    raise
                fault = faults[names[seat]] = _fault(error, bots[seat])
                where = f"seat {seat}, move {len(texts) + 1}, seed {seed}"
                reason = shortened(f"Bot {names[seat]!r} failed ({where}): {fault}", MAX_REASON)
                forfeited = forfeited or so_far((), ())._replace(forfeit=Forfeit(seat, reason))
            else:
                whole = so_far(*result_of(state, len(texts), seed))
        sound = [seat for seat, name in enumerate(names) if name not in faults]
        winners = _winners_among(sound, whole, state) if whole else tuple(sound)
        forfeited = forfeited and forfeited._replace(winners=winners)
        return Result(seed, names, whole, forfeited, winners, faults)


def _table(
    names: tuple[str, ...], bots: Sequence[BotLike], failed: Collection[str], seed: int
) -> Table:
    seats = [STAND_IN if name in failed else bot for name, bot in zip(names, bots, strict=True)]
    # After a forfeit, the bots must not be handed the same chance a second time.
    bots_seed = draw_luck(stream(seed, f"forfeit {len(failed)}")) if failed else seed
    table = Table(seats, len(seats), bots_seed)
    table.seats, table.seed = names, seed
    return table


def _winners_among(seats: Sequence[int], whole: Outcome, end: State) -> tuple[int, ...]:
    """Those of the seats that won. If only stand-ins did, those with the next best score."""
    winners = tuple(seat for seat in whole.winners if seat in seats)
    if winners or not whole.winners:
        return winners
    best = (min if end.game.lowest_wins else max)(whole.scores[seat] for seat in seats)
    return tuple(seat for seat in seats if whole.scores[seat] == best)


def _fault(error: BaseException, bot: BotLike) -> Fault:
    cause = (error.__cause__ or error) if isinstance(error, PlayError) else error
    if isinstance(cause, BotFault):
        return cause.fault
    is_illegal = isinstance(error, IllegalBotMove)
    text = f"It made an illegal move. {cause}" if is_illegal else described(cause)
    if isinstance(bot, IsolatedBot):
        if not is_illegal:
            # It is we who failed, in sending the position or in starting the process.
            raise cause
        return Fault(text, bot.file, bot.line)
    code = getattr(bot, "__code__", None) or getattr(type(bot).__call__, "__code__", None)
    if code is None:
        return Fault(text)
    line = line_in(code.co_filename, cause) or code.co_firstlineno
    return Fault(text, Path(code.co_filename).name, line)
