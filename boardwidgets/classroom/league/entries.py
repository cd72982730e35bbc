"""Students' files as bots, each in a process of its own, and playing their games."""

import os
import pickle
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from itertools import filterfalse
from pathlib import Path
from pickle import PicklingError
from random import Random
from threading import Thread
from typing import IO

import psutil

from ...analysis.runner import (
    BotFailed,
    BotFailure,
    IsolatedBot,
    Schedule,
    TournamentGame,
    play_with_forfeits,
)
from ...core import Game, State, draw_luck, listed
from ...core.sending import PositionPacker
from ...matches.hand_ins import printable
from ...matches.match import begin
from . import processes, worker
from .processes import Child, Clock, Supervisor
from .worker import MAX_REPLY_BYTES, Reply, read_reply

MAX_PRINTED_BYTES = 20_000
#: For running the file, unless a move may take longer.
LOAD_SECONDS = 5.0
# An entry is withdrawn once it has been stopped so often, and in over this share of its games.
_MAX_STOPS = 3
_MAX_SHARE_STOPPED = 0.1
_CHUNK_BYTES = 65_536
_DRAIN_SECONDS = 5.0
# How many games may wait for each thread.
_GAMES_AHEAD = 4
# No game of a tournament has a negative seed.
_SAMPLE_SEED = -1


class Entry(IsolatedBot):
    """A file that has so many `seconds` for a move."""

    def __init__(
        self, path: Path, packer: PositionPacker, supervisor: Supervisor, seconds: float
    ) -> None:
        self.file = printable(path.name)
        #: Why it plays no more, if so.
        self.withdrawn: BotFailure | None = None
        #: How many games it has begun.
        self.games = 0
        self._path, self._packer = path, packer
        self._supervisor, self._seconds = supervisor, seconds
        self._child: Child | None = None
        self._printed = bytearray()
        self._stops = 0

    @property
    def prints(self) -> str:
        """The start of all that it wrote to standard output and standard error."""
        text = self._printed[:MAX_PRINTED_BYTES].decode(errors="replace")
        return text + "\n… The rest was not kept." * self._has_printed_enough

    @property
    def _has_printed_enough(self) -> bool:
        return len(self._printed) > MAX_PRINTED_BYTES

    def start(self) -> Child:
        """Start its process, if it has none. This does not wait, so many can start together."""
        if self._child is None:
            self._child = self._supervisor.start(worker.__name__)
            self._drain = Thread(target=self._keep_prints, args=[self._child.stderr], daemon=True)
            self._drain.start()
        return self._child

    def load(self) -> None:
        """Run its file. If that fails, it is withdrawn."""
        child, packer = self.start(), self._packer
        child.send(pickle.dumps((packer.game, packer.primer, processes.MAX_MEMORY)))
        ready = read_reply(child.stdout.readline())
        if ready is None:
            self.stop()
            raise RuntimeError(f"No process could be started for {self.file}.\n{self.prints}")
        # On Windows, the child may be only a launcher of the real Python.
        self._process = psutil.Process(int(ready.text))
        try:
            seconds = max(LOAD_SECONDS, self._seconds)
            self.line = self._ask((str(self._path), self.file), seconds).line
        except BotFailed as failure:
            self.withdrawn = failure.fault._replace(error=f"It did not load. {failure.fault.error}")
            self.stop()

    def stop(self) -> int | None:
        """End its process, if it has one, and give the exit code."""
        child, self._child = self._child, None
        if child is None:
            return None
        code = self._supervisor.end(child)
        self._drain.join(_DRAIN_SECONDS)
        return code

    def close(self) -> None:
        """Stop for good. A game that is still under way in another thread cannot start it again."""
        self.withdrawn = self.withdrawn or BotFailure("The tournament is over.")
        self.stop()

    def __call__(self, state: State, rng: Random) -> str:
        if self._child is None and not self.withdrawn:
            self.load()
        if self.withdrawn:
            raise BotFailed(self.withdrawn)
        # A game's own `redeal` may forget the luck. And `rng` stays here: it would tell the seed.
        position = self._packer.pack(state.replace(luck=draw_luck(rng)))
        request = position, draw_luck(rng), self._has_printed_enough
        try:
            return self._ask(request, self._seconds).text
        except BotFailed as failure:
            if self._child is None:
                self._count_stop(failure.fault)
            raise

    def _count_stop(self, fault: BotFailure) -> None:
        self._stops += 1
        if self._stops >= _MAX_STOPS and self._stops > _MAX_SHARE_STOPPED * self.games:
            why = f"Withdrawn, after it was stopped in {self._stops} games. {fault.error}"
            self.withdrawn = fault._replace(error=why)

    def _ask(self, request: tuple[object, ...], seconds: float) -> Reply:
        """The reply, or `BotFailed`. After anything worse than an exception, the process ends."""
        child, clock = self.start(), Clock(self._process, seconds)
        self._supervisor.clocks.add(clock)
        try:
            child.send(pickle.dumps(request))
            answer = child.stdout.readline(MAX_REPLY_BYTES)
            reply = read_reply(answer)
            if reply is None:
                answer += child.stdout.read(MAX_REPLY_BYTES)
        finally:
            self._supervisor.clocks.discard(clock)
        if reply is None:
            code = self.stop()
            why = clock.verdict or f"Its process crashed or ended itself, with exit code {code}."
            raise self._fault(why, self._line_in_stack(answer))
        if clock.verdict or reply.out_of_memory or reply.seconds > seconds:
            self.stop()
            why = processes.too_large() if reply.out_of_memory else processes.too_slow(seconds)
            raise self._fault(clock.verdict or why, reply.line)
        if reply.error:
            raise self._fault(reply.error, reply.line)
        return reply

    def _fault(self, error: str, line: int | None) -> BotFailed:
        text = error.encode(errors="backslashreplace").decode()
        return BotFailed(BotFailure(text, self.file, line or self.line))

    def _line_in_stack(self, stack: bytes) -> int | None:
        """The file's innermost line, in a stack that `faulthandler` wrote."""
        file = re.escape(self.file.encode("ascii", "backslashreplace"))
        found = re.search(rb'File "%b", line (\d{1,9})' % file, stack)
        return int(found[1]) if found else None

    def _keep_prints(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _CHUNK_BYTES):
                if not self._has_printed_enough:
                    self._printed += chunk


@contextmanager
def loaded_entries(
    game: Game, files: Mapping[str, Path], seconds: float
) -> Iterator[dict[str, Entry]]:
    """The entries, loaded. However the block ends, none of their processes is left."""
    try:
        packer = PositionPacker(begin(game, (), _SAMPLE_SEED).states[0])
    except PicklingError as error:
        error.add_note("Entries are sent the game and its positions. Keep open files out of them.")
        raise
    with ExitStack() as stack:
        supervisor = stack.enter_context(closing(Supervisor()))
        entries = {name: Entry(path, packer, supervisor, seconds) for name, path in files.items()}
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
def playing(
    schedule: Schedule, games: int, threads: int
) -> Iterator[Callable[[int], TournamentGame]]:
    """A function that gives result 0, 1, 2 and on, with up to `threads` games played at once.

    A game waits for the earlier games of its bots. So each bot meets its games in one order, and
    neither what it remembers nor when it is withdrawn depends on `threads`.
    """
    order, pool = _order_of_play(schedule, games), ThreadPoolExecutor(threads)
    ahead = _GAMES_AHEAD * threads if threads > 1 else 0
    begun: dict[int, Future[TournamentGame]] = {}
    latest: dict[str, Future[TournamentGame]] = {}

    def play_after(earlier: list[Future[TournamentGame]], index: int) -> TournamentGame:
        wait(earlier)
        return _play(schedule, index)

    def result(place: int) -> TournamentGame:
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


def _play(schedule: Schedule, index: int) -> TournamentGame:
    for bot in dict(zip(*schedule.seated(index), strict=True)).values():
        if isinstance(bot, Entry):
            bot.games += 1
    return play_with_forfeits(schedule, index)
