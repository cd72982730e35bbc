from contextlib import ExitStack

import pytest

import boardwidgets as bw
from tests.classroom.hall.clients import Client
from tests.classroom.hall.games import Bids

NAMES = ("Ana", "Ben", "Cyd")


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def host(closing, tmp_path):
    def host(game=None, *arguments, **options):
        options.setdefault("records", tmp_path)
        return closing.enter_context(bw.host(game or Bids(), *arguments, **options))

    return host


@pytest.fixture
def visit(closing):
    def visit(link, **options):
        client = Client(link, **options)
        closing.callback(client.close)
        return client

    return visit


@pytest.fixture
def sit(visit):
    """Seats a person at each of a table's links, and waits for the game to begin."""

    def sit(links):
        players = [visit(link) for link in links if link]
        for player, name in zip(players, NAMES, strict=False):
            player.send("name", name=name)
        return [player.at_step(0) for player in players]

    return sit
