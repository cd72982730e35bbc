"""A session in which a move counts once it is saved, and no bot holds the others up."""

from __future__ import annotations

from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, Any

from ..core import State
from ..matches import Match
from ..matches.table import Referee, game_error
from ..view.session.session import Place, Session

if TYPE_CHECKING:
    from .tables import HostedTable


class HostedSession(Session):
    """Only the table's thread calls it. A bot thinks on another, so it can be left behind."""

    table: Referee

    def __init__(self, match: Match, table: Referee, hosted: HostedTable) -> None:
        super().__init__(Place(match, len(match.moves)), table)
        self._hosted, self._is_abandoned = hosted, False

    def abandon(self) -> None:
        """Ignore the bot that is thinking."""
        self._is_abandoned = True

    def play(self, place: Place, move: Any, *, replies: bool = True) -> None:
        # The game's own words, in an error or a refusal, might speak of a rival's cards.
        try:
            is_legal = move in map(str, place.state.legal_moves())
        except Exception as error:
            raise game_error(error, place.state.player, place.step, place.match.seed) from error
        if not is_legal:
            raise ValueError("That is not a legal move.")
        super().play(place, move, replies=replies)

    def go(self, place: Place) -> None:
        if place.node is not self.latest.node:
            self._hosted.save_move(place.match)
        # Nobody may undo.
        self.past.clear()
        super().go(place)

    def let_bots_reply(self, place: Place) -> None:
        self.is_thinking = self.awaits_bot(place)
        try:
            self.go(place)
        except Exception:
            self.is_thinking = False
            raise
        if self.is_thinking:
            Thread(target=self._think, args=[place], name="boardwidgets bot", daemon=True).start()

    def _think(self, place: Place) -> None:
        try:
            move, state = next(self.table.run(place.state, place.step))
        except Exception as error:
            self._hosted.post(partial(self._stop, error))
        else:
            self._hosted.post(partial(self._reply, move, state))

    def _reply(self, move: Any, state: State) -> None:
        if not self._is_abandoned:
            self.let_bots_reply(self.latest.after(move, state))

    def _stop(self, error: Exception) -> None:
        if not self._is_abandoned:
            self.is_thinking = False
            self.go(self.latest)
            raise error
