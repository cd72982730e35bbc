"""The Jupyter widget: traits on one side, and a presenter on the other."""

import gc
import os
import sys
import time
import warnings
import weakref
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from importlib import import_module
from typing import Any, AnyStr

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from ipywidgets.widgets import widget as widget_module

from ..analysis.forecasts import Reviewed
from ..bots.simple import BotLike
from ..core import Game, State, brief, unknown
from ..core.files import FilePath, write_atomically
from ..matches import Match
from ..matches.puzzles import Puzzle
from ..scene.picture import to_png
from .coaches import ReviewOffer, present_puzzle, present_review
from .dials import DialPresenter, Dials
from .export import excerpt, is_building_page, public_still, script, still, style, to_html
from .playable import PYODIDE_URL
from .presenter import Presenter, check_overlay
from .protocol import INPUTS
from .session import Cursor, Seats, Session, Source, open_session
from .viewpoint import Viewer

# Typed traits that refuse a bad value in our own words.


class _Refused(traitlets.TraitError, ValueError):
    """A bad value for a trait, as ipywidgets' users and as anyone else would catch it."""


# Colab's traitlets is too old for type arguments, here and in the board's annotations.
class _Checked(traitlets.TraitType):  # type: ignore[type-arg]
    """`check(owner, value)` comes before the type's own test, and gives the value to hold."""

    def __init__(self, check: Callable[[Any, Any], Any], default: Any = 0) -> None:
        super().__init__(default, allow_none=default is None)
        self._check = check

    def validate(self, owner: Any, value: Any) -> Any:
        try:
            value = self._check(owner, value)
        except (IndexError, ValueError) as error:
            raise _Refused(str(error)) from None
        return super().validate(owner, value)  # type: ignore[misc]


class CheckedInt(_Checked, traitlets.Int):  # type: ignore[type-arg]
    pass


class CheckedText(_Checked, traitlets.Unicode):  # type: ignore[type-arg]
    pass


# What a notebook shows where the widget cannot run: a picture, and one line of advice.

ADVICE = "This board is not live. Run its cell again. After %pip install, reload the page first."

_PICTURE_WIDTH = 720
# The line waits, to let the board load. The board's script then hides it, by its class.
_WAITING = (
    "<style>@keyframes bw-wait{from{position:absolute;visibility:hidden}}"
    ".bw-advice{animation:bw-wait 3s step-end}</style>"
)


def picture(board: Presenter) -> dict[str, str]:
    """By MIME type, the best picture that can be made. A live board needs none, so none may be."""
    made = {}
    with suppress(Exception):
        svg = public_still(board)
        made = {"image/svg+xml": svg}
        # An untrusted notebook shows no SVG, but Pyodide can make no PNG.
        made = {"image/png": b64encode(to_png(svg, _PICTURE_WIDTH)).decode()}
    return made


def show_advice(layout: Any) -> None:
    """Put the advice in an output of its own, if a person has this notebook open.

    A host that has widgets, but cannot load this one, shows nothing else of the widget's output.
    """
    # Jupyter's server names the notebook to its kernel. A tool that only runs notebooks does not.
    if layout.comm and ("JPY_SESSION_NAME" in os.environ or _is_jupyterlite()):
        # A board's script is not told its own id, but can read its layout's.
        html = f'{_WAITING}<div class="bw-advice bw-advice-{layout.model_id}">{ADVICE}</div>'
        publish({"text/html": html, "text/plain": ""}, {})


def publish(data: dict[str, Any], metadata: dict[str, Any]) -> None:
    """Add an output to the cell that is running, if there is one."""
    if shell := get_ipython():
        shell.display_pub.publish(data, metadata)


# JupyterLite hands messages over without JSON, so `None` is not `null`, in either direction.
# The page would get `undefined` for `None`, and Python gets Pyodide's `jsnull` for `null`.


def _is_jupyterlite() -> bool:
    return "pyodide_kernel" in sys.modules


def _null() -> Any:
    return getattr(import_module("pyodide.ffi"), "jsnull", None)


def _replaced(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(each, old, new) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_replaced(each, old, new) for each in value]
    return new if value is old else value


# A board's output when a page builder runs the notebook: its export, in place of the widget.

_PRINT_WIDTH = 1920
# A slide of reveal.js is 700 px tall in any window, and a swipe on it would turn the page.
_FOR_SLIDES = "<style>:where(.reveal){{--bw-height:570px}}</style><div data-prevent-swipe>{}</div>"


def _exported(board: Presenter) -> dict[str, str]:
    """By MIME type: HTML for pages and slides, and a picture for print."""
    shown = excerpt(board)
    png = b64encode(to_png(still(shown), _PRINT_WIDTH)).decode()
    return {"text/html": _FOR_SLIDES.format(_snippet(shown)), "image/png": png}


def _snippet(shown: Presenter) -> str:
    if not shown.place.tree.end.state.is_over and not isinstance(shown, DialPresenter):
        try:
            return to_html(shown, playable=True, snippet=True)
        except ValueError as error:
            warnings.warn(f"This board cannot be played on the page. {error}", stacklevel=2)
    return to_html(shown, snippet=True)


# Freeing the boards of a cell that was run again. ipywidgets would keep them for ever.

#: By board and then by cell, the request that showed it there. `None` stands for an unknown cell.
_SHOWN: "weakref.WeakKeyDictionary[Board, dict[str | None, str]]" = weakref.WeakKeyDictionary()


def _running() -> tuple[str | None, str]:
    """The ids of the cell that is running, and of the request to run it."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id", "")


def _note_shown(board: "Board") -> None:
    cell, request = _running()
    _SHOWN.setdefault(board, {})[cell] = request
    shell = get_ipython()
    if cell and shell and _free_replaced not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _free_replaced)


def _free_replaced(_: object) -> None:
    """Let go of each board that no cell shows. One that the notebook still holds stays live."""
    cell, request = _running()
    replaced = [cells for cells in _SHOWN.values() if cell and cells.get(cell, request) != request]
    for cells in replaced:
        del cells[cell]
    if not replaced:
        return
    # ipywidgets 7 has the registry on the class.
    registry = getattr(widget_module, "_instances", None) or widget_module.Widget.widgets
    unseen = weakref.WeakSet(_let_go(b, registry) for b in _SHOWN if b.comm and not _SHOWN[b])
    gc.collect()
    for board in unseen:
        registry[board.model_id] = board
        board.comm.on_msg(board._handle_msg)


def _let_go(board: "Board", registry: dict[str, Any]) -> "Board":
    del registry[board.model_id]
    board.comm.on_msg(None)
    # IPython keeps the value of each run of a cell, in `Out[3]` and in `_3`.
    shell: Any = get_ipython()
    results = shell.history_manager.output_hist
    for run in [run for run, result in results.items() if result is board]:
        shell.drop_by_id({f"_{run}": results.pop(run)})
    return board


# Seconds. The kernel and the browser often share a machine, and bots would hold up a click's paint.
_HEAD_START = 0.06
_KEYWORDS = "seats seed names step overlay selection viewer steps hint chances dials layout"
_INPUTS = (*INPUTS, "_setting")


def _check_step(board: "Board", step: Any) -> Any:
    # The page's step may belong to a line that comes in the same message.
    return step if board._from_page else board._presenter.checked_step(step)


def _check_selection(selection: Any) -> str | None:
    if selection is not None and not isinstance(selection, str):
        raise ValueError(f"selection is a piece's id or None, not {brief(selection)}.")
    return selection


class Board(anywidget.AnyWidget):
    """A table on which to replay a match, play a game, or explore from a state.

    Args:
        source: A match to replay, a game to play, a state to explore, a puzzle to solve, or a
            review to go through. An unfinished match with a human in it is taken up again.
        seats: `"human"` or a bot, for each seat. By default you play the bot of `bw.play`.
        seed: The seed of a new game. By default a fresh one.
        names: What to call each seat.
        step: The index into `match.states` to show. A negative one counts from the end.
        overlay: Which points are drawn on the table: `"last"`, `"all"` or `"off"`.
        selection: The id of the piece whose card is shown, or `None`.
        viewer: The seat whose secrets are shown, or `None` for all. In play, the human's seat.
        steps: `(first, last)`, to show and send only that stretch of a match.
        hint: The bot whose move is the first hint. By default the best forecast is.
        chances: The result of `bw.win_chances`, to draw on the timeline.
        dials: For some rules, the values to try on the same moves: `{"seven_points": [0, 2]}`.

    `step`, `overlay`, `selection` and `viewer` are traits that sync both ways. So is `dials`, a
    dict of each dial's value. `state` and `match` are traits to read and observe.
    """

    _esm = script()
    _css = style()

    step = CheckedInt(_check_step).tag(sync=True)
    overlay = CheckedText(lambda _, overlay: check_overlay(overlay), "last").tag(sync=True)
    selection = CheckedText(lambda _, piece: _check_selection(piece), None).tag(sync=True)
    viewer = CheckedInt(lambda board, seat: board._presenter.checked_viewer(seat), None).tag(
        sync=True
    )
    state: "traitlets.Instance[Any]" = traitlets.Instance(State, read_only=True)
    match = traitlets.Instance(Match, read_only=True)
    dials = traitlets.Dict()

    # protocol.py describes these.
    _line = traitlets.Int().tag(sync=True)
    _uncovered = traitlets.Int().tag(sync=True)
    _request = traitlets.Dict(None, allow_none=True).tag(sync=True, echo_update=False)
    _setting = traitlets.Unicode().tag(sync=True)
    _frames = traitlets.Unicode().tag(sync=True)
    _recent = traitlets.Dict().tag(sync=True)
    _outline = traitlets.Dict().tag(sync=True)
    _help: "traitlets.List[Any]" = traitlets.List().tag(sync=True)
    _status = traitlets.Dict().tag(sync=True)

    # Whether the traits are being set by a message from the page, or by the presenter.
    _from_page = _from_presenter = False

    def __init__(
        self,
        source: Source | Puzzle | Reviewed,
        seats: Seats | None = None,
        seed: int | None = None,
        *,
        names: Sequence[str] | None = None,
        step: int | None = None,
        overlay: str = "last",
        selection: str | None = None,
        viewer: int | Viewer | None = Viewer.AUTO,
        steps: tuple[int, int] | None = None,
        hint: BotLike | None = None,
        chances: Any = None,
        dials: Mapping[str, Iterable[Any]] | None = None,
        **widget_options: Any,
    ) -> None:
        for name in widget_options:
            if name.startswith("_") or not self.has_trait(name) or name in ("state", "match"):
                raise TypeError(unknown("keyword", name, _KEYWORDS.split()))
        self._presenter = _present(
            source,
            seats,
            seed,
            names,
            steps,
            dials,
            step=step,
            overlay=overlay,
            selection=_check_selection(selection),
            viewer=viewer,
            hint=hint,
            chances=_chances_by_step(chances, source),
            traceback_advice="For the traceback, run: raise board.error",
        )
        self._lock = self._presenter.session.lock
        self._observer_errors: list[Exception] = []
        self._show(self._presenter.values)
        super().__init__(**widget_options)
        self._presenter.on_change = self._show

    def play(self, move: Any) -> None:
        """Make a move at the step on show, and return once a human is to move or the game is over.

        A move that differs from the match's next one starts a variation.
        """
        with self._lock:
            # Under hold_trait_notifications, the presenter has not heard of a new step yet.
            self._send_inputs()
            self._presenter.play(move)
            self._raise_what_failed()

    def undo(self) -> None:
        """Take back the last change to the match: a move with its replies, or an edit."""
        self._presenter.undo()
        self._raise_what_failed()

    def redo(self) -> None:
        """Make the last undone change again."""
        self._presenter.redo()
        self._raise_what_failed()

    @property
    def error(self) -> Exception | None:
        """The exception that the board is showing, with its traceback."""
        return self._presenter.error

    def to_svg(self, path: FilePath | None = None, *, theme: str = "light") -> str | None:
        """Write the position on show as SVG. With no path, return the text."""
        return _written(still(self._presenter, theme), path)

    def to_png(
        self, path: FilePath | None = None, *, theme: str = "light", width: int = 1920
    ) -> bytes | None:
        """Write the position on show as PNG. With no path, return the bytes."""
        return _written(to_png(still(self._presenter, theme), width), path)

    def to_html(
        self,
        path: FilePath | None = None,
        *,
        playable: bool = False,
        snippet: bool = False,
        pyodide_url: str = PYODIDE_URL,
        step: int | None = None,
        steps: tuple[int, int] | None = None,
        viewer: int | Viewer | None = Viewer.AUTO,
        overlay: str | None = None,
    ) -> str | None:
        """Write one file that replays the match with no kernel. With no path, return the text.

        A puzzle gives a practice page, which needs no Pyodide and holds the answer.

        Args:
            playable: Let the reader take over and play, on Pyodide.
            snippet: Give a piece of HTML for another page, in place of a whole page.
            pyodide_url: The folder that holds `pyodide.mjs`, which may be relative to the page.

        `step`, `steps`, `viewer` and `overlay` are the board's, unless they are given here.
        """
        shown = excerpt(self._presenter, step=step, steps=steps, viewer=viewer, overlay=overlay)
        html = to_html(shown, playable=playable, snippet=snippet, pyodide_url=pyodide_url)
        return _written(html, path)

    def close(self) -> None:
        """Take the board off the page, and free it."""
        # ipywidgets keeps every widget alive until it is closed, a layout too.
        layout = self.layout if self.comm else None
        super().close()
        if layout is not None:
            layout.close()

    def __setattr__(self, name: str, value: Any) -> None:
        # A click may be under way on another thread, and would write over the new value.
        with self._lock if name in INPUTS else nullcontext():
            if name == "dials":
                self._turn(value)
            else:
                super().__setattr__(name, value)

    def _turn(self, wanted: Any) -> None:
        """The presenter sets the trait, so that its observers find the new position on show."""
        if not isinstance(self._presenter, DialPresenter):
            raise _Refused("This board has no dials. Make one with bw.Board(match, dials=…).")
        try:
            self._presenter.turn(wanted)
        except ValueError as error:
            raise _Refused(str(error)) from None
        self._raise_what_failed()

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
        state = super().get_state(key, drop_defaults)
        return _replaced(state, None, _null()) if _is_jupyterlite() else state

    def set_state(self, sync_data: dict[str, Any]) -> None:
        sync_data = _replaced(sync_data, _null(), None) if _is_jupyterlite() else sync_data
        with self._lock:
            self._from_page = True
            try:
                super().set_state({name: sync_data[name] for name in _INPUTS if name in sync_data})
                self._raise_observer_error()
            except Exception as error:
                # Left alone, it would go to a log where nobody looks.
                self._presenter.report(error)
                self._observer_errors.clear()
                self.send_state("viewer")
            finally:
                self._from_page = False

    def notify_change(self, change: traitlets.Bunch) -> None:
        if not self._from_presenter:
            super().notify_change(change)
        # An earlier observer may have changed the trait again, and told of that already.
        elif getattr(self, change.name) is change.new:
            try:
                super().notify_change(change)
            except Exception as error:
                # A user's observer must not stop the game halfway through a move.
                self._observer_errors.append(error)

    @traitlets.observe(*_INPUTS)
    def _tell_presenter(self, change: traitlets.Bunch) -> None:
        if self._send_inputs(clicked=change.name == "_request") and not self._from_page:
            self._raise_observer_error()

    def _send_inputs(self, *, clicked: bool = False) -> bool:
        """Hand the presenter all inputs, if any is news to it, and say whether one was.

        A line, a step and a click may change at once, and only make sense together.
        """
        inputs = {name: getattr(self, name) for name in _INPUTS}
        known = self._presenter.values
        is_news = clicked or any(known.get(name, value) != value for name, value in inputs.items())
        if is_news:
            self._presenter.receive(inputs)
        return is_news

    def _show(self, changes: dict[str, Any]) -> None:
        board, answered = self._presenter, self._status.get("answered")
        place = board.shown
        if isinstance(board, DialPresenter):
            turned = board.dials.at(board.shown_setting)
            changes = {**changes, "dials": turned, "_setting": board.values["_setting"]}
        was_showing, self._from_presenter = self._from_presenter, True
        try:
            # Observers run once every trait has its new value, and the page gets one message.
            with self.hold_sync(), self.hold_trait_notifications():
                for name, value in {"match": place.match, "state": place.state, **changes}.items():
                    self.set_trait(name, value)
        finally:
            self._from_presenter = was_showing
        if self._status["bot"] == "thinking" and self._status["answered"] != answered:
            time.sleep(_HEAD_START)

    def _raise_observer_error(self) -> None:
        errors, self._observer_errors = self._observer_errors, []
        if errors:
            raise errors[0]

    def _raise_what_failed(self) -> None:
        self._raise_observer_error()
        if self.error:
            raise self.error

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if is_building_page():
            return {**_exported(self._presenter), "text/plain": repr(self)}, {}
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        show_advice(self.layout)
        _note_shown(self)
        text = f"{self!r}\n{ADVICE}"
        return {**data, **picture(self._presenter), "text/plain": text}, metadata

    # Colab has ipywidgets 7, which shows a widget by this method and would leave the picture out.
    if hasattr(anywidget.AnyWidget, "_ipython_display_"):

        def _ipython_display_(self) -> None:
            publish(*self._repr_mimebundle_())

    def __repr__(self) -> str:
        game, last = type(self.match.game).__name__, len(self.match.moves)
        return f"<Board of {game} at step {self.step} of {last}>"


def _present(
    source: Source | Puzzle | Reviewed,
    seats: Seats | None,
    seed: int | None,
    names: Sequence[str] | None,
    steps: tuple[int, int] | None,
    dials: Any,
    **options: Any,
) -> Presenter:
    if dials is not None:
        if seats is not None or isinstance(source, Game | Puzzle | Reviewed):
            raise ValueError(
                "Dials are for a match, a position or a castle, and not for play, a puzzle or a "
                "review. Leave seats= out, and give one such as bw.play(game) or review.match."
            )
        position = source.sandbox() if hasattr(source, "sandbox") else source
        return _with_dials(open_session(position, None, seed, names, steps), dials, **options)
    is_plain = all(option is None for option in (seats, seed, steps))
    if isinstance(source, Puzzle):
        if not is_plain:
            raise ValueError(
                "A puzzle is one turn of one seat. Leave seats=, seed= and steps= out."
            )
        return present_puzzle(source, names, **options)
    if isinstance(source, Reviewed):
        if not is_plain:
            raise ValueError("A review has its own match. Leave seats=, seed= and steps= out.")
        return present_review(source, names, **options)
    session = open_session(source, seats, seed, names, steps)
    if steps is not None:
        return Presenter(session, **options)
    return ReviewOffer(session, **options).presenter


def _with_dials(session: Session, dials: Any, viewer: Any, **options: Any) -> Presenter:
    """It starts at the end, where the most has been scored. An unfinished game is only replayed."""
    match, humans = session.latest.match, session.humans
    replay = Session(Cursor(match, len(match.moves)), first=session.first)
    seat = humans[0] if humans and viewer is Viewer.AUTO else viewer
    return DialPresenter(replay, Dials(match.game, dials), viewer=seat, **options)


def _written(content: AnyStr, path: FilePath | None) -> AnyStr | None:
    if path is None:
        return content
    write_atomically(path, content)
    return None


def _chances_by_step(chances: Any, source: object) -> Any:
    if chances is None:
        return None
    if not hasattr(chances, "by_step"):
        raise TypeError(f"chances is the result of bw.win_chances(match), not {brief(chances)}.")
    match = source.match if isinstance(source, Reviewed) else source
    if getattr(match, "states", None) != chances.match.states:
        raise ValueError("These chances are of another match.")
    return chances.by_step
