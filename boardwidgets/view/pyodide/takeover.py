"""The reader's own game. This runs on Pyodide, and the page's worker is its only caller there."""

import json
import sys
import zlib
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any

from boardwidgets.matches import Match
from boardwidgets.matches.playing import begin
from boardwidgets.matches.records import from_record
from boardwidgets.matches.table import HUMAN

from ..presenter.presenter import Presenter
from ..protocol import INPUTS
from ..session.opening import EXPLORER, open_session, stretch

_MODULE = "boardwidgets_game"


def opening(game: dict[str, Any], line: int, step: int) -> Match:
    """A match that ends at this position of a game that `kit` packed."""
    # Dataclasses look their module up by name.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    exec(game["source"], vars(module))
    cls = getattr(module, game["class"])
    if "record" in game:
        return stretch(from_record(game["record"], cls).follow(line), (step, step))[0]
    rules = cls.from_rules(game["rules"])
    state = rules.from_data(game["positions"][game["lines"][line][step - game["first"]]])
    return begin(state, [EXPLORER] * rules.players, 0, game["names"])


class Takeover:
    """Takes the page's requests and sends it values, both as JSON text."""

    _board: Presenter

    def __init__(self, game: str, send: Callable[[str], None]) -> None:
        self._game, self._send = json.loads(zlib.decompress(b64decode(game))), send
        self._request = 0

    def receive(self, text: str) -> None:
        """Handle an `EngineRequest` of js/src/standalone/messages.ts."""
        request = json.loads(text)
        self._request = request["number"]
        if "start" in request:
            self._start(**request["start"])
        else:
            self._board.receive(request["changes"])

    def _start(self, line: int, step: int, seat: int | None, bot: str, overlay: str) -> None:
        match = opening(self._game, line, step)
        players = match.game.players
        if seat is None:
            opened = open_session(replace(match, seats=(EXPLORER,) * players))
        else:
            opened = open_session(match, [HUMAN if at == seat else bot for at in range(players)])
        self._board = Presenter(opened, overlay=overlay)
        self._board.on_change = self._publish
        self._publish(self._board.values)

    def _publish(self, changes: dict[str, Any]) -> None:
        # The page drops inputs that answer an old request, so every message holds them all.
        inputs = {name: self._board.values[name] for name in INPUTS if name != "_request"}
        others = {name: value for name, value in changes.items() if name not in inputs}
        self._send(json.dumps({"number": self._request, "inputs": inputs, "changes": others}))
