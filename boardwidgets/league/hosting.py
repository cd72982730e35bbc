"""Keeping the entries' processes for the length of a tournament, and playing their games."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from itertools import filterfalse
from pathlib import Path
from pickle import PicklingError

from ..analysis.running.fixtures import Result, play_with_forfeits
from ..analysis.running.schedules import Schedule
from ..core import Game, listed
from ..core.sending import PositionPacker
from ..matches.playing import begin
from .entries import Entry, Venue
from .processes import Reaper
from .referee import Referee

# How many games may wait for each thread.
_GAMES_AHEAD = 4
# No game of a tournament has a negative seed.
_SAMPLE_SEED = -1


@contextmanager
def hosted(game: Game, files: Mapping[str, Path], seconds: float) -> Iterator[dict[str, Entry]]:
    """The entries, loaded. However the block ends, none of their processes is left."""
    try:
        packer = PositionPacker(begin(game, (), _SAMPLE_SEED).states[0])
    except PicklingError as error:
        error.add_note("Entries are sent the game and its positions. Keep open files out of them.")
        raise
    with ExitStack() as stack:
        reaper = stack.enter_context(closing(Reaper()))
        venue = Venue(packer, reaper, stack.enter_context(closing(Referee())), seconds)
        entries = {name: Entry(path, venue) for name, path in files.items()}
        for entry in entries.values():
            stack.callback(entry.close)
            entry.start()
        for name, entry in entries.items():
            try:
                entry.load()
            except KeyboardInterrupt as stop:
                stop.add_note(f"Bot {name!r} was being loaded.")
                raise
        yield entries


@contextmanager
def playing(schedule: Schedule, games: int, threads: int) -> Iterator[Callable[[int], Result]]:
    """A function that gives result 0, 1, 2 and on, with up to `threads` games played at once.

    A game waits for the earlier games of its bots. So each bot meets its games in one order, and
    neither what it remembers nor when it is withdrawn depends on `threads`.
    """
    order, pool = _order_of_play(schedule, games), ThreadPoolExecutor(threads)
    ahead = _GAMES_AHEAD * threads if threads > 1 else 0
    begun: dict[int, Future[Result]] = {}
    latest: dict[str, Future[Result]] = {}

    def play_after(earlier: list[Future[Result]], index: int) -> Result:
        wait(earlier)
        return _play(schedule, index)

    def result(place: int) -> Result:
        for index in filterfalse(begun.__contains__, order[place : place + ahead]):
            names, bots = schedule.seated(index)
            # A bot given as an object may never return, and only this thread can be interrupted.
            if not all(isinstance(bot, Entry | str) for bot in bots):
                break
            earlier = [latest[name] for name in names if name in latest]
            future = pool.submit(play_after, earlier, index)
            latest.update(dict.fromkeys(names, future))
            begun[index] = future
        if order[place] not in begun:
            return _play(schedule, order[place])
        try:
            return begun.pop(order[place]).result()
        except KeyboardInterrupt as stop:
            bots_named = listed([repr(name) for name in schedule.seated(order[place])[0]])
            stop.add_note(f"{bots_named} were playing (seed {schedule.first_seed + order[place]}).")
            raise

    try:
        yield result
    finally:
        # The games under way fail as soon as their entries are stopped.
        pool.shutdown(wait=False, cancel_futures=True)


def _order_of_play(schedule: Schedule, games: int) -> list[int]:
    """Neighbours in a schedule share bots. So each round is played in heats that share few."""
    bots, seats = len(schedule.bots), schedule.game.players
    return sorted(range(games), key=lambda index: (index // bots, index % bots % seats))


def _play(schedule: Schedule, index: int) -> Result:
    for bot in dict(zip(*schedule.seated(index), strict=True)).values():
        if isinstance(bot, Entry):
            bot.games += 1
    return play_with_forfeits(schedule, index)
