"""One person's view of a session, as the values that a page needs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from boardwidgets.analysis.forecasts import Futures
from boardwidgets.bots.simple import BotLike
from boardwidgets.core import PlayError, brief, unknown
from boardwidgets.core.state import check_viewer, is_idle
from boardwidgets.matches.match import EXPLORER, begin, check_step
from boardwidgets.matches.records import to_text
from boardwidgets.matches.referee import game_error
from boardwidgets.matches.tree import Node
from boardwidgets.scene.names import You

from .choices import Hints, choices_of, help_sections, revised_turn, sent_forecasts
from .frames import Frames, drawing_error, error_in_words
from .protocol import (
    INPUTS,
    OVERLAYS,
    REPLAY,
    REQUESTS,
    Answer,
    BoardRequest,
    Choices,
    CoachButton,
    Coaching,
    Download,
    Mark,
    Outline,
    Status,
)
from .session import Cursor, Session
from .viewpoint import Viewer, Viewpoint

# A coach sets a task on a board, gives verdicts and offers buttons.

#: What a coach may withhold, besides the kinds of request: choosing another viewer, and being
#: told what a spot would score.
VIEWER, PREVIEWS = "viewer", "previews"


def all_but(*allowed: str) -> frozenset[str]:
    """What to withhold, so that only these are allowed."""
    return frozenset({*REQUESTS, VIEWER, PREVIEWS}) - set(allowed)


class Coach:
    """A presenter asks its coach about the place on show. This one stays out of the way."""

    #: What the page neither offers nor may ask for.
    withheld: frozenset[str] = frozenset()
    #: The seat whose view is shown, whoever the viewer would otherwise be.
    seat: int | None = None
    lets_bots_reply = True
    #: Whether someone who is looking back stays there when the game goes on.
    keeps_step = False

    def coaching(self, place: Cursor) -> Coaching | None:
        """What the page shows at this place. Make it with `say`."""
        return None

    def offer(self, place: Cursor) -> CoachButton | None:
        """A button for the prompt, which needs no bar of its own."""
        return None

    def press(self, button: str, place: Cursor) -> Cursor:
        """Where one of the buttons on show leads. The match there may have new lines."""
        return place

    def futures(self, place: Cursor) -> Futures:
        """Those that the button named "futures" compares."""
        return []

    def offers_moves(self, place: Cursor) -> bool:
        """Whether the page may offer moves here."""
        return True

    def check_move(self, place: Cursor) -> None:
        """Raise `ValueError` if not even a program may move here."""

    def download(self, place: Cursor) -> Download:
        """The file that the page saves."""
        name = f"{type(place.match.game).__name__.lower()}-match.json"
        return {"name": name, "text": to_text(place.match)}

    def note_saved(self, place: Cursor) -> None:
        """The page has saved that file."""

    def shown_choices(self, choices: Choices) -> Choices:
        """The choices, less what is withheld."""
        placing = choices["placing"]
        if PREVIEWS not in self.withheld:
            return choices
        if not placing:
            return {**choices, "previews": {}}
        spots = [{**spot, "note": ""} if spot["move"] else spot for spot in placing["spots"]]
        return {**choices, "placing": {**placing, "spots": spots}}  # type: ignore[typeddict-item]

    def say(
        self,
        task: str,
        words: str = "",
        *,
        verdict: str = "",
        right: bool | None = None,
        buttons: Iterable[CoachButton] = (),
        marks: Iterable[Mark] = (),
    ) -> Coaching:
        return {
            "task": task,
            "verdict": verdict,
            "right": right,
            "words": words,
            "buttons": list(buttons),
            "marks": list(marks),
        }


def button(name: str, label: str, *, primary: bool = False) -> CoachButton:
    """A button. The one named "download" saves the record, and is not passed to `press`."""
    return {"name": name, "label": label, "primary": primary}


# Between a session and one page. A widget, a test or Pyodide can drive it.

TAKE_BACK = "take back"
_TOO_LATE = "That click was made on an earlier position, so it was ignored."


class Presenter:
    """One person's view of a session. The keywords are those of `Board`.

    `values` is all that the page gets. It is derived from the session and from the place, overlay,
    selection and viewpoint held here, and each change to it is handed to `on_change`. If the frames
    are `streamed`, they are not among the values, and the host takes them from `frames`.
    """

    def __init__(
        self,
        session: Session,
        *,
        step: int | None = None,
        overlay: str = "last",
        selection: str | None = None,
        viewer: int | Viewer | None = Viewer.AUTO,
        hint: BotLike | None = None,
        chances: Mapping[int, Sequence[float]] | None = None,
        traceback_advice: str = "",
        coach: Coach | None = None,
        streamed: bool = False,
        hides_variations: bool = True,
        frames: Frames | None = None,
    ) -> None:
        self.coach, self._is_streamed = coach or Coach(), streamed
        self._hides_variations = hides_variations
        self.session, self.place, self.first = session, session.latest, session.first or 0
        if step is not None:
            self.place = self.place._replace(step=self.checked_step(step))
        match, path = self.place.match, self.place.tree.path
        self.overlay, self.selection = check_overlay(overlay), selection
        self.chances = {
            path[at]: [round(float(chance), 3) for chance in by_seat]
            for at, by_seat in (chances or {}).items()
            if self.first <= at < len(path)
        }
        self.error: Exception | None = None
        self.values: dict[str, Any] = {"_help": help_sections(match.game, match.names)}
        self.on_change: Callable[[dict[str, Any]], None] = lambda changes: None

        chosen = viewer if viewer is Viewer.AUTO else check_viewer(match.game, viewer)
        self._viewpoint = Viewpoint(session.humans, chosen, self.place)
        #: As sentences have them.
        self.names = tuple(You(n) if at == self._you else n for at, n in enumerate(match.names))
        self.frames = frames or self._new_frames(1, self._viewer_due())
        #: Those of each viewer so far. Only the current viewer's are ever sent.
        self._frames_by_viewer = {self.viewer: self.frames}
        self._indexes_by_epoch = {self.frames.epoch: self.frames.indexes}
        #: The epoch in which the cover was last lifted. Each change of viewer lowers it again.
        self._uncovered = 0
        self._hint_bot = None if hint is None else session.taking_turns(hint)
        self._hints: Hints | None = None
        self._traceback_advice = traceback_advice
        self._answered: str | None = None
        self._answer: Answer = {}
        self._is_answering = self._is_moving = False
        #: Where a click has ended a person's turn. They see it before the screen is passed on.
        self._landing: Node | None = None
        self._choices_at: dict[str, Choices] = {}
        self._publish()
        # Nobody is there to catch it for a stream, whose page shows it.
        if self.error and not streamed:
            raise self.error
        self.session.listeners.append(self._follow_session)

    @property
    def viewer(self) -> int | None:
        return self.frames.viewer

    @property
    def inputs(self) -> dict[str, Any]:
        """The values that the page may change."""
        return {name: self.values[name] for name in INPUTS if name != "_request"}

    @property
    def shown(self) -> Cursor:
        """The place that the page shows. Dials make it that of the same moves under other rules."""
        return self.place

    @property
    def needs_cover(self) -> bool:
        return self.coach.seat is None and self._viewpoint.needs_cover(self.place)

    @property
    def _you(self) -> int | None:
        """The seat of the person at this screen. People who share one are all called by name."""
        humans = self.session.humans
        seat = humans[0] if len(humans) == 1 else self.coach.seat
        return seat if seat in humans else None

    def hidden_from(self, viewer: int | None, *, is_here: bool = False) -> set[Node]:
        """The positions of the variations that this viewer may not see."""
        if not self._hides_variations:
            return set()
        return self._viewpoint.hidden(self.place.tree, viewer, is_here=is_here)

    def checked_step(self, step: Any) -> int:
        """The step as an index from 0, if it is on show."""
        last = self.place.tree.end.step
        index = check_step(step, last)
        if index < self.first:
            raise IndexError(f"The steps on show are {self.first} to {last}, not {brief(step)}.")
        return index

    def checked_viewer(self, viewer: Any) -> int | None:
        """The viewer, if this person may choose it."""
        seat = check_viewer(self.place.match.game, viewer)
        if seat != self.viewer and VIEWER in self.coach.withheld:
            raise ValueError(f"This board shows only what seat {self.viewer} sees.")
        return seat

    def play(self, move: Any) -> None:
        """Make a move, and let the bots reply."""
        with self._acting():
            self.coach.check_move(self.place)
            self.session.notice = ""
            self.session.play(self.place, move, replies=self.coach.lets_bots_reply)

    def undo(self) -> None:
        with self._acting():
            self.session.undo(self.place)

    def redo(self) -> None:
        with self._acting():
            self.session.redo(self.place)

    def receive(self, changes: Mapping[str, Any]) -> None:
        """Take new values of any of `INPUTS`. An error shows on the board, and is not raised."""
        with self.session.lock:
            request = changes.get("_request")
            known = self.inputs
            news = {name: new for name, new in changes.items() if known.get(name, new) != new}
            # The sender holds these already, so only a correction goes back.
            self.values.update(news)
            try:
                self._take(news)
                if request and request["id"] != self._answered:
                    self._answered, self._is_answering = request["id"], True
                    self._forget_last_action()
                    self._act(request)
            except Exception as error:
                self.error = error
            finally:
                self._is_answering = self._is_moving = False
            self._publish()

    def report(self, error: Exception) -> None:
        """Show an error on the board."""
        self.error = error
        self._publish()

    def close(self) -> None:
        """Stop following the session."""
        self.session.listeners.remove(self._follow_session)

    # What the page asks for.

    def _take(self, news: Mapping[str, Any]) -> None:
        if "_line" in news or "step" in news:
            match, step = self.place
            if news.get("_line") in range(len(self.place.tree.ends)):
                match = match.follow(news["_line"])
            self._landing = None
            step = min(news.get("step", step), len(match.moves))
            self.place = Cursor(match, max(self.first, step))
            self._forget_last_action()
        self.overlay = check_overlay(news.get("overlay", self.overlay))
        if "viewer" in news:
            self._landing = None
            self._viewpoint.choose(self.checked_viewer(news["viewer"]), self.place)
        self._draw()
        self.selection = news.get("selection", self.selection)
        if news.get("_uncovered") == self.frames.epoch:
            self._uncovered = self.frames.epoch

    def _act(self, request: BoardRequest) -> None:
        session, place, kind, at = self.session, self.place, request["kind"], request["at"]
        if kind == "coach" and request["text"] == TAKE_BACK:
            # Even a seat that may only move may do this.
            if at != self._name(place.node) or not (node := self._before_choice()):
                raise ValueError("That choice can no longer be taken back.")
            session.take_back(place, node)
            return
        if kind in self.coach.withheld or kind not in REQUESTS:
            raise ValueError(f"This board does not allow {brief(kind)}.")
        match kind:
            case "undo":
                session.undo(place)
            case "redo":
                session.redo(place)
            case "download":
                self._answer = {"download": self.coach.download(place)}
            case "saved":
                self.coach.note_saved(place)
            case "comment":
                self._comment(request["text"], at)
            # These two name their line by its end.
            case "promote" if at == self._name(place.tree.end):
                session.promote(place)
            case "delete" if at == self._name(place.tree.end):
                session.delete(place)
            case "resume" if at == self._name(place.node):
                session.let_bots_reply(place)
            case "move" | "hint" if at == self._name(place.node) and not self._may_move():
                raise ValueError("It is not your move.")
            case "move" if at == self._name(place.node):
                self._move(request["text"])
            case "hint" if at == self._name(place.node):
                self._answer = self._hint(request["text"])
            case "hint":
                # The page asks again by itself, and may have moved on meanwhile.
                pass
            case "futures" if at == self._name(place.node):
                self._answer = self._futures(request["text"])
            case "coach" if at == self._name(place.node) and self._offers(request["text"]):
                pressed = self.coach.press(request["text"], place)
                if pressed.tree.ends != place.tree.ends:
                    session.check_size(pressed.match)
                self._viewpoint.note_try(pressed.node, self.viewer)
                session.go(pressed)
            case _:
                raise ValueError(_TOO_LATE)

    def _move(self, text: str) -> None:
        choices = self._choices()
        if choices and any(revision["move"] == text for revision in choices["revisions"]):
            self.session.revise(self.place, revised_turn(self.place.node, text, self.first))
        else:
            self._is_moving = True
            self.play(text)

    def _before_choice(self) -> Node | None:
        node = self.session.before_choice(self.place) if self._may_move() else None
        return node if node and node.step >= self.first else None

    def _offer(self) -> CoachButton | None:
        if self._before_choice():
            return button(TAKE_BACK, "Take back")
        return None if self._is_hidden() else self.coach.offer(self.place)

    def _offers(self, button: str) -> bool:
        coaching = self.coach.coaching(self.place)
        offered = [self.coach.offer(self.place), *(coaching["buttons"] if coaching else ())]
        return any(each and each["name"] == button for each in offered)

    def _hint(self, chosen: str) -> Answer:
        if not (self._hints and self._hints.node is self.place.node):
            self._hints = Hints(self.place, self._choices(), self._hint_bot, self.names)
        try:
            return self._hints.answer(chosen)
        except Exception as error:
            raise game_error(
                error, self.viewer, self.place.step, None, doing="in a hint"
            ) from error

    def _futures(self, chosen: str) -> Answer:
        """The forecasts on show, each with a replay. That is a match of its own, from a redeal."""
        is_hint = "hint" not in self.coach.withheld and self._may_move()
        answer = self._hint(chosen) if is_hint else {}
        futures = self._hints.futures if is_hint and self._hints else self.coach.futures(self.place)
        replays = []
        for _, trial in futures:
            match = begin(trial.deal, [EXPLORER] * len(self.names), 0, None)
            start = Cursor(replace(match, names=self.names), 0)
            session = Session(start.after_all(trial.moves))
            values = Presenter(session, step=1, viewer=trial.deal.player).values
            values["_outline"]["you"] = self._you
            replays.append({name: values[name] for name in REPLAY})
        return {**answer, "forecasts": sent_forecasts(futures), "futures": replays}

    def _name(self, node: Node) -> str:
        return f"{self.frames.epoch}:{self.frames.indexes[node]}"

    def _comment(self, text: str, name: str) -> None:
        """Typing takes time, so the position may be on another line by now, or of an old epoch."""
        for epoch, indexes in self._indexes_by_epoch.items():
            for node, index in indexes.items():
                if name == f"{epoch}:{index}" and node in self.place.tree.nodes:
                    return self.session.comment(self.place, text, node)
        raise ValueError(f"That position is no longer in the game. Your comment on it was: {text}")

    @contextmanager
    def _acting(self) -> Iterator[None]:
        with self.session.lock:
            self._forget_last_action()
            try:
                yield
            except PlayError as error:
                self.report(error)
                raise

    def _forget_last_action(self) -> None:
        self.error, self._answer = None, {}

    # What the page is sent.

    def _follow_session(self) -> None:
        latest = self.session.latest
        if latest.node is not self.place.node:
            self._viewpoint.note_try(latest.node, self.viewer)
        stays = self.coach.keeps_step and not self.place.is_end
        step = min(self.place.step, latest.tree.end.step) if stays else latest.step
        self.place, self._answer = latest._replace(step=step), {}
        self._landing = None
        # The page passes the screen on only at the end of a line.
        lands = self._is_moving and self.place.is_end and self.needs_cover
        if lands and self._viewer_due() != self.viewer:
            self._landing, self._uncovered = self.place.node, self.frames.epoch
        self._publish()

    def _viewer_due(self) -> int | None:
        return self._viewpoint.viewer(self.place) if self.coach.seat is None else self.coach.seat

    def _new_frames(self, epoch: int, viewer: int | None) -> Frames:
        return Frames(epoch, viewer, replace(self.place.match, names=self.names), self.first)

    def _draw(self) -> None:
        viewer = self.viewer if self._landing is self.place.node else self._viewer_due()
        hidden, tree = self.hidden_from(viewer, is_here=True), self.place.tree
        frames = self._frames_by_viewer.get(viewer)
        if not frames or not frames.can_show(tree, hidden):
            frames = self._new_frames(len(self._indexes_by_epoch) + 1, viewer)
            self._frames_by_viewer[viewer] = frames
            self._indexes_by_epoch[frames.epoch] = frames.indexes
        if frames is not self.frames:
            stays_open = viewer == self.viewer and self._uncovered == self.frames.epoch
            self.frames, self._uncovered = frames, frames.epoch if stays_open else 0
            # These may name a card that the new viewer cannot see.
            self.selection, self._answer = None, {}
        self.error = self.frames.draw(tree, hidden) or self.error

    def _publish(self) -> None:
        self._draw()
        values: dict[str, Any] = {
            "step": self.place.step,
            "_line": self.place.tree.following,
            "overlay": self.overlay,
            "selection": self.selection,
            "viewer": self.viewer,
            "_uncovered": self._uncovered,
            "_outline": self._outline(),
            "_status": self._status(),
        }
        if not self._is_streamed:
            # Packing is slow, so it waits until a click has had its answer.
            values["_frames"], values["_recent"] = self.frames.batches(not self._is_answering)
        changes = {name: new for name, new in values.items() if self.values.get(name, ...) != new}
        self.values.update(changes)
        self.on_change(changes)

    def _outline(self) -> Outline:
        match, tree, indexes = self.place.match, self.place.tree, self.frames.indexes
        shown = tree.nodes.keys() - self.frames.hidden
        return {
            "epoch": self.frames.epoch,
            "game": type(match.game).__name__,
            "names": list(match.names),
            "seats": list((self.session.referee or match).seats),
            "humans": list(self.session.humans),
            "you": self._you,
            "first": self.first,
            "lines": [indexes[end] for end in tree.ends],
            "comments": {str(indexes[n]): text for n, text in tree.comments.items() if n in shown},
            "chances": {str(indexes[n]): odds for n, odds in self.chances.items() if n in shown},
            "cover": self.needs_cover,
            "withheld": sorted(self.coach.withheld),
        }

    def _status(self) -> Status:
        session, choices = self.session, self._choices() if self._may_move() else None
        awaits_bot = self.coach.lets_bots_reply and session.awaits_bot(self.place)
        # The others must not be told that a person has nothing to choose.
        awaits_bot = awaits_bot and self.place.state.player not in session.humans
        error = session.notice
        if self.error:
            error = error_in_words(
                self.error, self.viewer, self.place.match.names, self._traceback_advice
            )
        return {
            "at": self._name(self.place.node),
            "answered": self._answered,
            "choices": choices,
            "bot": ("thinking" if session.is_thinking else "stopped") if awaits_bot else None,
            "error": error,
            "undo": bool(session.past),
            "redo": bool(session.future),
            "coaching": self.coach.coaching(self.place),
            "offer": self._offer(),
            "next_viewer": self._viewer_due() if self._landing is self.place.node else None,
            **self._answer,
        }

    def _is_hidden(self) -> bool:
        return self.place.node in self.frames.hidden

    def _may_move(self) -> bool:
        """Whether the page may offer moves, which can themselves be secrets."""
        if self._is_hidden() or not self.coach.offers_moves(self.place):
            return False
        if self.session.is_thinking and is_idle(self.place.state):
            return False
        player = self.place.state.player
        is_seated = self.session.referee is None or player in self.session.humans
        is_covered = self.needs_cover and self._uncovered != self.frames.epoch
        return player is not None and is_seated and self.viewer in (None, player) and not is_covered

    def _choices(self) -> Choices | None:
        match, node = self.shown.match, self.shown.node
        if (name := self._name(node)) not in self._choices_at:
            try:
                choices = choices_of(node, self.viewer, self.names, self.first)
                self._choices_at = {name: self.coach.shown_choices(choices)}
            except Exception as error:
                self.error = self.error or drawing_error(error, node, match.seed)
        return self._choices_at.get(name)


def check_overlay(overlay: Any) -> str:
    """The overlay's name, if there is such a one."""
    if not isinstance(overlay, str):
        raise ValueError(f"overlay is 'last', 'all' or 'off', not {brief(overlay)}.")
    if overlay not in OVERLAYS:
        raise ValueError(unknown("overlay", overlay, OVERLAYS))
    return overlay
