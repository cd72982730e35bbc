"""The reader's own game. This runs on Pyodide, and the page's worker is its only caller there."""

import json
import sys
import zlib
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any

from boardwidgets.core import Game
from boardwidgets.core.expansions import with_parts
from boardwidgets.matches import Match
from boardwidgets.matches.match import EXPLORER, begin
from boardwidgets.matches.records import from_record, to_record
from boardwidgets.matches.referee import HUMAN
from boardwidgets.scene.cards import SENT_IMAGES

from .frames import pack
from .presenter import Presenter
from .session import open_session, stretch

GAME_MODULE = "boardwidgets_game"


def game_in(game: dict[str, Any]) -> Game:
    """The game that `playable` packed."""
    # Dataclasses look their module up by name.
    module = sys.modules[GAME_MODULE] = ModuleType(GAME_MODULE)
    exec(game["source"], vars(module))
    cls: type[Game] = getattr(module, game["class"])
    rules = game.get("record", game)["rules"]
    parts = getattr(module, "_parts", ()) if cls._part_kinds else ()
    return cls.from_rules(with_parts(rules, parts) if parts else rules)


def opening(game: dict[str, Any], line: int, step: int, seat: int | None = None) -> Match:
    """A match that ends at this position of the game, with all that this seat knew there."""
    rules = game_in(game)
    if "record" in game:
        return stretch(from_record(game["record"], rules).follow(line), (step, step))[0]
    position = game["positions"][game["lines"][line][step - game["first"]]]
    state = rules.from_data(position["fields"] | position["by_seat"].get(str(seat), {}))
    return begin(state, [EXPLORER] * rules.players, 0, game["names"])


class Takeover:
    """Takes the page's requests and sends it values, both as JSON text."""

    _board: Presenter

    def __init__(self, game: str, send: Callable[[str], None]) -> None:
        self._game, self._send = unpack(game), send
        SENT_IMAGES.update(self._game.get("images", {}))
        self._request = 0
        self._last_saved: Match | None = None

    def receive(self, text: str) -> None:
        """Handle an `EngineRequest` of js/src/standalone/messages.ts."""
        request = json.loads(text)
        self._request = request["number"]
        if "start" in request:
            self._start(**request["start"])
        else:
            self._board.receive(request["changes"])

    def _start(
        self, line: int, step: int, seat: int | None, bot: str, overlay: str, record: str = ""
    ) -> None:
        if record:
            # The author may have changed the scoring since the reader's game was saved.
            match = from_record(unpack(record), game_in(self._game), rescore=True)
        else:
            match = opening(self._game, line, step, seat)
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
        inputs = self._board.inputs
        others = {name: value for name, value in changes.items() if name not in inputs}
        reply = {"number": self._request, "inputs": inputs, "changes": others}
        self._send(json.dumps({**reply, "record": self._new_record()}))

    def _new_record(self) -> str | None:
        """The game for the page to save, once the reader has made it their own."""
        session = self._board.session
        if not (session.past or session.future) or session.latest.match is self._last_saved:
            return None
        self._last_saved = session.latest.match
        return pack(to_record(self._last_saved))


def unpack(text: str) -> Any:
    return json.loads(zlib.decompress(b64decode(text)))
