"""Between a match and the page. It is plain Python, so a widget, a test or Pyodide can drive it."""

import time
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any

from ..bots.base import BotLike
from ..bots.names import resolve
from ..core import State, brief, unknown
from ..core.state import check_viewer
from ..matches.match import tree_of
from ..matches.records import to_text
from ..matches.tree import Node
from .explorer import Explorer
from .offer import offer_moves
from .opening import Seats, Source, open_source, stretch
from .reel import Reel, drawing_error
from .words import complaint

OVERLAYS = ("last", "all", "off")

#: The values that the page may change.
INPUTS = ("_line", "step", "overlay", "selection", "viewer", "_event")


class Viewer(Enum):
    """The default viewer: the human's seat in play, and otherwise `None`."""

    AUTO = "auto"

    def __repr__(self) -> str:
        return "auto"


class Controller:
    """Keeps `values`, which is all that the page gets, and hands each change to `on_change`.

    js/src/protocol.ts gives the layout of the values. The arguments are those of `Board`.
    """

    def __init__(
        self,
        source: Source,
        seats: Seats | None = None,
        seed: int | None = None,
        *,
        names: Sequence[str] | None = None,
        step: int | None = None,
        overlay: str = "last",
        selection: str | None = None,
        viewer: int | Viewer | None = Viewer.AUTO,
        steps: tuple[int, int] | None = None,
        hint: BotLike = "greedy",
        chances: Mapping[int, Sequence[float]] | None = None,
    ) -> None:
        match, table, start, self._notice = open_source(source, seats, seed, names)
        first = 0
        if steps is not None:
            match, first = stretch(match, steps)
            start = first if table is None else len(match.moves)
        self.explorer = explorer = Explorer(match, table, start, first)
        self.is_stretch = steps is not None
        self.overlay = check_overlay(overlay)
        self.error: Exception | None = None
        #: How to get a traceback in this host, if there is a way.
        self.traceback_advice = ""
        #: Seconds for which the bots wait after a click, so that the page can paint it first.
        self.head_start = 0.0
        self.values: dict[str, Any] = {}
        self.on_change: Callable[[dict[str, Any]], None] = lambda changes: None
        self._hint_bot = resolve(hint)
        self._chances = {
            tree_of(match).path[at]: [round(float(chance), 3) for chance in seat_chances]
            for at, seat_chances in (chances or {}).items()
            if first <= at <= len(match.moves)
        }
        self._viewer_follows = self._viewer_is_auto = viewer is Viewer.AUTO
        self.viewer = None if viewer is Viewer.AUTO else check_viewer(match.game, viewer)
        self._reel: Reel | None = None
        self._epoch = 0
        self._answered: object = None
        self._reply: dict[str, Any] = {}
        self._thinking = self._answering = False
        self._tree_of: object = None
        self._moves_at: dict[str, dict[str, Any]] = {}
        self._shown: list[int] = []

        # Bots that a match brings with it would play on past the stretch, and spoil it.
        if steps is None or seats is not None:
            for _ in explorer.replies():
                pass
        self._seat_viewer()
        if step is not None:
            explorer.step = explorer.checked_step(step)
        self.selection: str | None = selection
        self._publish()
        if self.error:
            raise self.error

    def play(self, move: Any) -> None:
        """Make a move, and let the bots reply."""
        self.error, self._reply, self._notice = None, {}, ""
        self.explorer.play(move)
        self._let_bots_reply()

    def undo(self) -> None:
        self.explorer.undo()
        self._show_afresh()

    def redo(self) -> None:
        self.explorer.redo()
        self._show_afresh()

    def receive(self, changes: Mapping[str, Any]) -> None:
        """Take new values of any of `INPUTS`. An error shows on the board, and is not raised."""
        explorer = self.explorer
        # The sender holds these already, so only a correction goes back.
        self.values.update({name: changes[name] for name in INPUTS[:-1] if name in changes})
        try:
            place = tree_of(explorer.match).following, explorer.step
            explorer.go(changes.get("_line", place[0]), changes.get("step", place[1]))
            if place != (tree_of(explorer.match).following, explorer.step):
                self.error, self._reply = None, {}
            self.overlay = check_overlay(changes.get("overlay", self.overlay))
            selected = self.selection
            self._choose_viewer(changes.get("viewer", self.viewer))
            if changes.get("selection", selected) != selected:
                self.selection = changes["selection"]
            event = changes.get("_event")
            if event and event["id"] != self._answered:
                self._answered, self._reply, self.error = event["id"], {}, None
                self._answering = True
                self._act(event)
        except Exception as error:
            self.error = error
        finally:
            self._answering = False
        self._publish()

    def report(self, error: Exception) -> None:
        """Show an error on the board."""
        self.error = error
        self._publish()

    def _act(self, event: Mapping[str, Any]) -> None:
        explorer, kind = self.explorer, event["kind"]
        if kind == "saved":
            return
        if kind == "download":
            name = f"{type(explorer.match.game).__name__.lower()}-match.json"
            self._reply = {"download": {"name": name, "text": to_text(explorer.match)}}
        elif event["at"] != self._place():
            raise ValueError("That click was made on an earlier position, so it was ignored.")
        elif kind in ("move", "hint") and not self._may_move():
            raise ValueError("It is not your move.")
        elif kind == "move":
            self.play(event["text"])
        elif kind == "hint":
            self._reply = {"hint": str(explorer.hint(self._hint_bot))}
        elif kind == "comment":
            explorer.change(explorer.match.comment(event["text"], explorer.step))
        elif kind == "promote":
            explorer.change(explorer.match.promote())
        else:
            actions = {
                "delete": explorer.delete,
                "undo": self.undo,
                "redo": self.redo,
                "resume": self._let_bots_reply,
            }
            actions[kind]()

    def _show_afresh(self) -> None:
        """Show another position, without the error or the hint of the last."""
        self.error, self._reply = None, {}
        self._seat_viewer()
        self._publish()

    def _let_bots_reply(self) -> None:
        self._thinking = True
        try:
            for turn, _ in enumerate(self.explorer.replies()):
                self._publish()
                if self._answering and not turn:
                    time.sleep(self.head_start)
        except Exception as error:
            self.error = error
            raise
        finally:
            self._thinking = False
            self._seat_viewer()
            self._publish()

    def _seat_viewer(self) -> None:
        """Show the table to the human who is to move."""
        humans, player = self.explorer.humans, self.explorer.state.player
        if self._viewer_follows and humans:
            if player in humans:
                self._set_viewer(player)
            elif self.viewer is None:
                self._set_viewer(humans[0])

    def _choose_viewer(self, viewer: Any) -> None:
        """Take the user's choice. It lasts, unless it is a human's seat and so can follow again."""
        viewer = check_viewer(self.explorer.match.game, viewer)
        if viewer != self.viewer:
            self._viewer_follows = self._viewer_is_auto and viewer in self.explorer.humans
            self._set_viewer(viewer)

    def _set_viewer(self, viewer: int | None) -> None:
        if viewer != self.viewer:
            # The selection may name a card that the new viewer cannot see.
            self.viewer, self._reel, self.selection, self._reply = viewer, None, None, {}

    def _may_move(self) -> bool:
        """Whether the page may offer moves, which can themselves be secrets."""
        player = self.explorer.state.player
        seated = self.explorer.table is None or player in self.explorer.humans
        return player is not None and seated and self.viewer in (None, player)

    def _place(self) -> str:
        """Names the position on show, so that a late click cannot land on another."""
        return f"{self._epoch}:{self._shown[self.explorer.step - self.explorer.first]}"

    def _publish(self) -> None:
        explorer = self.explorer
        match = explorer.match
        if self._reel is None:
            self._epoch += 1
            self._reel = Reel(self._epoch, self.viewer, match.names, explorer.first, match.seed)
            self._tree_of = None
        values = {
            "step": explorer.step,
            "_line": tree_of(match).following,
            "overlay": self.overlay,
            "selection": self.selection,
            "viewer": self.viewer,
        }
        if self._tree_of is not match:
            self._tree_of = match
            values["_tree"] = self._tree(self._reel)
        # Packing is slow, so it waits until a click has had its answer.
        values |= self._reel.parcels(repack=not self._answering)
        self.error, self._reel.failure = self._reel.failure or self.error, None
        values["_offer"] = self._offer()
        old = self.values
        changes = {
            name: value
            for name, value in values.items()
            if name not in old or (old[name] is not value and old[name] != value)
        }
        old.update(changes)
        self.on_change(changes)

    def _tree(self, reel: Reel) -> dict[str, Any]:
        explorer = self.explorer
        match, first = explorer.match, explorer.first
        lines = [reel.frames_of(line) for line in match.variations]
        self._shown = lines[tree_of(match).following]

        def by_frame(notes: Mapping[Node, Any]) -> dict[str, Any]:
            holders = tree_of(match).nodes
            return {
                str(lines[holders[node]][node.step - first]): note
                for node, note in notes.items()
                if node in holders
            }

        has_secrets = type(explorer.state).redeal is not State.redeal
        return {
            "epoch": reel.epoch,
            "game": type(match.game).__name__,
            "names": list(match.names),
            "seats": list(match.seats),
            "first": first,
            "lines": [frames[-1] for frames in lines],
            "comments": by_frame(tree_of(match).comments),
            "chances": by_frame(self._chances),
            "seated": bool(explorer.humans),
            "cover": has_secrets and self._viewer_follows and len(explorer.humans) > 1,
        }

    def _offer(self) -> dict[str, Any]:
        explorer = self.explorer
        state, match = explorer.state, explorer.match
        place = self._place()
        if not self._may_move():
            self._moves_at = {}
        elif place not in self._moves_at:
            try:
                self._moves_at = {place: offer_moves(state, self.viewer, match.names)}
            except Exception as error:
                self.error = self.error or drawing_error(error, state, explorer.step, match.seed)
        bot = "thinking" if self._thinking else "stopped"
        return {
            "at": place,
            "answered": self._answered,
            "moves": self._moves_at.get(place),
            "bot": bot if explorer.awaits_bot else None,
            "error": complaint(self.error, self.viewer, match.names, self.traceback_advice)
            if self.error
            else self._notice,
            "undo": bool(explorer.past),
            "redo": bool(explorer.future),
            **self._reply,
        }


def check_overlay(overlay: Any) -> str:
    """The overlay's name, if there is such a one."""
    if not isinstance(overlay, str):
        raise ValueError(f"overlay is 'last', 'all' or 'off', not {brief(overlay)}.")
    if overlay not in OVERLAYS:
        raise ValueError(unknown("overlay", overlay, OVERLAYS))
    return overlay
