"""A full hall: each table moves once a second. Run as a module, it is the pages' process."""

import asyncio
import contextlib
import io
import json
import statistics
import subprocess
import sys
import time
from itertools import count
from random import Random
from tempfile import TemporaryDirectory

from websockets.asyncio.client import connect

import boardwidgets as bw
from tests.benchmarks.report import Figure
from tests.board import wire
from tests.classroom.hall.clients import socket_of

TABLES, SEATS, SECONDS = 40, 4, 60


class Page:
    """Keeps the little that it needs to move, and when each step arrived."""

    def __init__(self, socket, heard):
        self.socket, self.heard = socket, heard
        self.board, self.values, self.step, self.arrived = None, {}, None, 0.0
        self._numbers = count(1)

    async def listen(self):
        async for text in self.socket:
            now, message = time.perf_counter(), json.loads(text)
            if board := message.get("board"):
                self.board, self.game, self.values = board["id"], board["game"], board["values"]
                self.step = self.values["step"]
            if update := message.get("update"):
                self.values |= update["changes"]
                if update["last"] != self.step:
                    self.step, self.arrived = update["last"], now
            self.heard.set()

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"kind": kind, **fields}))

    async def move(self, rng):
        move = rng.choice(sorted(wire.offered(self.values["_status"])))
        changes = wire.request(self.values, "move", move)
        await self.send("board", board=self.board, number=next(self._numbers), changes=changes)


async def play(links, seated, seconds, rng):
    """The time from each move to its arrival at each other seat."""
    heard, delays = asyncio.Event(), []
    options = {"proxy": None, "max_size": None, "open_timeout": None, "ping_interval": None}
    pages = [Page(await connect(socket_of(link), **options), heard) for link in links]
    listeners = [asyncio.create_task(page.listen()) for page in pages]

    async def until_all_at(step):
        async with asyncio.timeout(SECONDS):
            while any(page.step != step for page in pages):
                heard.clear()
                await heard.wait()

    def mover():
        return next((page for page in pages if page.values["_status"]["choices"]), None)

    for seat, page in enumerate(pages):
        await page.send("name", name=f"Player {seat}")
    await until_all_at(0)
    await seated.wait()
    start = time.perf_counter() + rng.random()
    for second in range(seconds):
        if not mover():
            for page in pages:
                await page.send("again", game=page.game)
            await until_all_at(0)
        await asyncio.sleep(start + second - time.perf_counter())
        # From when the move was due, so that a hall that falls behind cannot slow its own load.
        page = mover()
        step = page.step + 1
        await page.move(rng)
        await until_all_at(step)
        delays += [other.arrived - (start + second) for other in pages if other is not page]
    for listener in listeners:
        listener.cancel()
    return delays


async def play_all(links, seconds):
    seated = asyncio.Barrier(len(links))
    tables = (play(row, seated, seconds, Random(number)) for number, row in enumerate(links))
    return [delay for delays in await asyncio.gather(*tables) for delay in delays]


def measure(game, tables=TABLES, seconds=SECONDS):
    """The delays, how many moves the records lack, and the hall's CPU time for each move."""
    with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        with bw.host(game, tables=tables, records=folder, seed=1) as hall:
            asked, start = json.dumps([hall.links, seconds]), time.process_time()
            pages = [sys.executable, "-m", __name__]
            delays = json.loads(subprocess.check_output(pages, input=asked, text=True))
            cpu = (time.process_time() - start) / (tables * seconds)
        return delays, tables * seconds - len(hall.decisions), cpu


def figures():
    for game in bw.Wolves(players=SEATS), bw.Castles(players=SEATS):
        delays, lost, cpu = measure(game)
        what, percentiles = (
            f"{TABLES} tables of {type(game).__name__}",
            statistics.quantiles(delays, n=100),
        )
        detail = f"median {1000 * percentiles[49]:.0f} ms, {1000 * cpu:.0f} ms of CPU a move"
        yield Figure(
            f"{what}, 95% of moves arrive", 1000 * percentiles[94], "ms", most=250, detail=detail
        )
        yield Figure(f"{what}, lost of {TABLES * SECONDS:,}", lost, "moves", most=0)


if __name__ == "__main__":
    print(json.dumps(asyncio.run(play_all(*json.load(sys.stdin)))))
