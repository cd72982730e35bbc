"""A board as a picture, or as HTML that needs no kernel."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import punctuation
from typing import Any, Literal
from urllib.parse import quote

from boardwidgets.core import State, brief, unknown
from boardwidgets.core.state import check_viewer, features_of
from boardwidgets.matches.answers import MAX_POSITIONS
from boardwidgets.matches.match import with_tree
from boardwidgets.matches.tree import Node
from boardwidgets.scene import Panel, Scene, Text
from boardwidgets.scene.panels import RESULT
from boardwidgets.scene.picture import FONTS, SEPARATOR, to_svg
from boardwidgets.scene.themes import css_variables

from .choices import choices_of
from .coaches import AGAIN, HINT, SHOW, PuzzleCoach, ReviewCoach, coach_of, present_puzzle
from .dials import DialPresenter, Dials
from .frames import ONLOOKER, Frames, pack, result, scene_for
from .playable import PYODIDE_URL, packed_engine, play_data
from .presenter import Presenter
from .protocol import REPLAY, Practice, Press, Stop
from .session import Cursor, Session, stretch
from .takeover import unpack
from .viewpoint import Viewer

# The page's scripts and style sheets, which `make bundle` builds from js/ into static/.

#: For the head of each page that we write. It fits a phone, has both themes and needs no icon.
HEAD_TAGS = """\
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">"""


def script(name: Literal["widget", "standalone", "worker", "hall", "desk"] = "widget") -> str:
    """A script with all that it imports, since anywidget cannot import a sibling file."""
    return _read(f"{name}.js")


def style(name: Literal["widget", "standalone", "hall", "desk"] = "widget") -> str:
    """A style sheet, with the variables of both themes."""
    light, dark = css_variables("light"), css_variables("dark")
    root = ":is(.bw-board,.bw-hall)" if name in ("hall", "desk") else ".bw-board"
    themes = f"{root}{{--bw-font:{FONTS};{light}}}{root}[data-theme=dark]{{{dark}}}"
    return themes + _read(f"{name}.css")


@cache
def _read(name: str) -> str:
    return (files("boardwidgets.board") / "static" / name).read_text(encoding="ascii").strip()


# Telling whether a tool runs the notebook to make a page, whose readers will have no kernel.

#: Ours, and one that Quarto sets in each kernel that it starts.
_SIGNS = ("BOARDWIDGETS_EXPORT", "QUARTO_FIG_FORMAT")


def is_building_page() -> bool:
    return any(os.environ.get(name, "") not in ("", "0") for name in _SIGNS)


# The part of a board that an export holds.


def excerpt(
    board: Presenter,
    *,
    step: int | None = None,
    steps: tuple[int, int] | None = None,
    viewer: int | Viewer | None = Viewer.AUTO,
    overlay: str | None = None,
    dials: Any = None,
) -> Presenter:
    """A replay of the board, with these changes.

    It is drawn again if the board's own frames hold anything more, such as lines that were undone.
    """
    (match, shown), first = board.place, board.first
    overlay = board.overlay if overlay is None else overlay
    if isinstance(board.coach, PuzzleCoach):
        if step or steps is not None:
            raise ValueError("A puzzle's page starts at its position. Leave step and steps out.")
        if dials is not None:
            raise ValueError("A puzzle has no dials.")
        return present_puzzle(board.coach.puzzle, match.names, viewer=viewer, overlay=overlay)
    seen_by = board.viewer if viewer is Viewer.AUTO else check_viewer(match.game, viewer)
    # A review, the selection and the chances may tell of cards that another viewer cannot see.
    trusted = seen_by in (None, board.viewer)
    if hidden := board.hidden_from(seen_by):
        match = with_tree(match, match._tree.without(hidden))
    if isinstance(board.coach, ReviewCoach) and trusted:
        match = board.coach.annotated(match)
    if steps is not None:
        match, first = stretch(match, steps)
        if first < board.first:
            raise IndexError(f"The board begins at step {board.first}, so not {brief(steps)}.")
    if step is None:
        step = shown if first <= shown <= len(match.moves) else first
    chances = {node.step: odds for node, odds in board.chances.items() if match._tree.holds(node)}
    is_stretch = steps is not None or board.session.first is not None
    session = Session(Cursor(match, first), first=first if is_stretch else None)
    session.uncut = board.session.uncut or board.place.match
    frames = board.frames.for_export(match._tree, seen_by, first)
    present: Callable[..., Presenter] = partial(Presenter, frames=frames)
    if dials is not None:
        present = partial(DialPresenter, dials=Dials(match.game, dials), for_page=True)
    elif isinstance(board, DialPresenter):
        present = partial(DialPresenter, dials=board.dials, setting=board.setting, for_page=True)
    return present(
        session,
        step=step,
        viewer=seen_by,
        overlay=overlay,
        selection=board.selection if trusted and step == shown else None,
        chances=chances if trusted else None,
        hides_variations=False,
    )


def read_viewer(text: str | None) -> int | None:
    """A viewer as a command or a directive writes it."""
    word = (text or "").strip().lower()
    if word in ("all", "none"):
        return None
    if not word.isdecimal():
        raise ValueError(f"A viewer is a seat's number or 'all', not {brief(text or '')}")
    return int(word)


# The position that a board shows, as a picture.

_COVER = Scene(
    Panel("cover", Text(0, 0, "The table is covered.", size=20), box=(-320, -60, 640, 120))
)


def still(board: Presenter, theme: str = "light") -> str:
    """An SVG document with the board's viewer and overlay, and the scores and result beneath."""
    node = _last_outside(board.shown.node, board.frames.hidden)
    return _picture(board, node, Scene.of(node.state.draw(board.viewer)), theme)


def public_still(board: Presenter) -> str:
    """Only what every seat sees. A notebook keeps this picture, whoever the viewer becomes."""
    features = features_of(board.place.state)
    if not features.secrets or isinstance(board.coach, PuzzleCoach):
        return still(board)
    # Another seat's variation or a turned dial may bring secret cards to the table.
    node = _last_outside(board.place.node, board.hidden_from(ONLOOKER))
    is_drawn = features.redeal or node.state.draws_for_onlookers
    return _picture(board, node, scene_for(node.state, ONLOOKER) if is_drawn else _COVER)


def _last_outside(node: Node, hidden: set[Node]) -> Node:
    return next(each for each in node.back() if each not in hidden)


def _picture(board: Presenter, node: Node, scene: Scene, theme: str = "light") -> str:
    fresh = board.frames.fresh_lines(node) if node in board.frames.indexes else set()
    marks = {"last": fresh, "all": None, "off": set()}[board.overlay]
    words = _caption(node.state, scene)
    if isinstance(board, DialPresenter) and node.state.game != board.place.match.game:
        turned, before = board.dials.in_words(board.setting), board.place.node.at(node.step)
        words += f"\nStep {node.step} with {turned}. Before: {_scores(before.state)}"
    return to_svg(scene, theme, marks=marks, names=board.place.match.names, caption=words)


def _scores(state: State) -> str:
    return SEPARATOR.join(f"Seat {seat}: {score:g}" for seat, score in enumerate(state.scores()))


def _caption(state: State, scene: Scene) -> str:
    """It says "Seat 0" and so on, since the picture fits the names to its lines."""
    if not state.is_over:
        return _scores(state)
    seats = [f"Seat {seat}" for seat in range(state.game.players)]
    why = next((r.notes for panel in scene.panels for r in panel.reasons if r.piece == RESULT), ())
    return f"{_scores(state)}\n{' '.join([result(state, seats), *why])}"


# A puzzle on a page with no Python: every try is played, drawn and judged beforehand.

_NOTICE = "A practice page: the answer is in its source."


def practice_values(board: Presenter) -> dict[str, Any]:
    """The values of an excerpt. For a puzzle, they hold all its tries and its `Practice`."""
    if not isinstance(board.coach, PuzzleCoach):
        return board.values
    puzzle, names = board.coach.puzzle, board.place.match.names
    coach = coach_of(puzzle)
    coach.withheld |= {"download"}
    ends = dict.fromkeys(_ends(board.place, coach))
    tree = replace(board.place.tree, ends=tuple(ends))
    match = with_tree(board.place.match, tree)
    frames = Frames(board.frames.epoch, board.viewer, match, 0)
    if failure := frames.draw(tree):
        raise failure

    def pressed(button: str, place: Cursor) -> Press:
        after = coach.press(button, place._replace(match=match.follow(tree.nodes[place.node])))
        return {"frame": frames.indexes[after.node], "coaching": coach.coaching(after)}

    stops: list[Stop] = []
    shown: Press | None = None
    for node in tree.nodes:
        place = _ending_at(board.place, node)
        stop: Stop = {"coaching": coach.coaching(place), "choices": None, "next": {}, "presses": {}}
        if node not in ends:
            choices = coach.shown_choices(choices_of(node, board.viewer, names, 0))
            stop["choices"] = {**choices, "revisions": []}
        for name in (each["name"] for each in stop["coaching"]["buttons"]):
            if name == HINT:
                stop["presses"][name] = pressed(name, place)
            elif name == SHOW:
                stop["presses"][name] = shown = shown or pressed(name, place)
            elif name == AGAIN:
                stop["presses"][name] = {"frame": 0, "coaching": None}
        if node.parent:
            stops[frames.indexes[node.parent]]["next"][str(node.move)] = len(stops)
        stops.append(stop)
    practice: Practice = {"stops": stops, "notice": _NOTICE if puzzle.answers else ""}
    packed, recent = frames.batches(repack=True)
    outline = {**board.values["_outline"], "withheld": sorted(coach.withheld)}
    own = {"_frames": packed, "_recent": recent, "_outline": outline, "practice": pack(practice)}
    return {**board.values, **own}


def _ending_at(start: Cursor, node: Node) -> Cursor:
    return Cursor(with_tree(start.match, replace(start.tree, ends=(node,))), node.step)


def _ends(start: Cursor, coach: PuzzleCoach) -> list[Node]:
    """The last node of each try."""
    ends, waiting, count = [], [start.node], 0
    while waiting:
        node = waiting.pop()
        if not coach.offers_moves(_ending_at(start, node)):
            ends.append(node)
            continue
        moves = node.state.legal_moves()
        count += len(moves)
        if count > MAX_POSITIONS:
            raise ValueError(
                f"This puzzle has too many choices for a static page: they lead to more than "
                f"{MAX_POSITIONS:,} positions. Start later in the turn, give shorter answers, or "
                "show it in a notebook."
            )
        waiting += [Node(node.state.advance(move), node, move) for move in reversed(moves)]
    return ends


# A board as HTML that needs no kernel: a whole page, or a snippet for someone else's.

#: The still picture is left out of a file that it would take beyond this size.
MAX_BYTES = 450_000
#: What a site calls the files that hold `shared_script` and `shared_engine`.
SHARED_SCRIPT, SHARED_ENGINE = "boardwidgets.js", "boardwidgets-engine.js"

#: A board's values, and its `play_data` if the reader may play.
BoardData = tuple[dict[str, Any], dict[str, Any] | None]

_SAFE_IN_URL = " " + re.sub(r'["#%&]', "", punctuation)
_PAGE = f"""\
<!doctype html>
<html lang="en">
<head>
{HEAD_TAGS}
<title>{{title}}</title>
</head>
<body>
<main class="bw-whole-page">{{board}}</main>
</body>
</html>
"""


def to_html(
    board: Presenter,
    *,
    playable: bool = False,
    snippet: bool = False,
    pyodide_url: str = PYODIDE_URL,
) -> str:
    """An excerpt with its script. It is all ASCII, so the encoding of its host does not matter."""
    game = board.place.match.game
    values, play = board_data(board, playable, pyodide_url)
    start = opening_tags(values, play and {**play, "engine": packed_engine(game)})
    end = f"{_inline(_program('mountHere'))}</div>"
    title = _text(type(game).__name__)

    def around(stand_in: str) -> str:
        html = start + stand_in + end
        return html + "\n" if snippet else _PAGE.format(title=title, board=html)

    words = _text(caption(board))
    picture = quote(still(board), _SAFE_IN_URL, errors="replace")
    # Without the class, Quarto's slides would take the picture out of the board.
    image = f'<img class="nostretch" alt="{words}" width="100%" src="data:image/svg+xml,{picture}">'
    html = around(image)
    return html if len(html) <= MAX_BYTES else around(f"<p>{words} The board needs scripts.</p>")


def board_data(board: Presenter, playable: bool, pyodide_url: str) -> BoardData:
    """A puzzle's page holds all its tries, so it needs no Python even if it is `playable`."""
    if playable and isinstance(board, DialPresenter):
        raise ValueError("A page has dials or is playable, but not both. Leave one of them out.")
    values = practice_values(board)
    return values, play_data(board, pyodide_url) if playable and "practice" not in values else None


def as_figure(values: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """The values of a small board: the large panels and the named ones, with no help or tools."""
    batch = unpack(values["_frames"])
    panels = batch["parts"]["panels"]
    known = dict.fromkeys(panel["name"] for panel in panels)
    for name in set(names) - known.keys():
        raise ValueError(unknown("panel", name, known))
    wanted = set()
    for at, panel in enumerate(panels):
        if panel["name"] in names or panel["place"] in ("main", "seat"):
            wanted.add(at)
            panel["tab"] = ""
    for frame in batch["frames"]:
        frame["panels"] = [at for at in frame["panels"] if at in wanted] or frame["panels"]
    outline = {**values["_outline"], "small": True}
    return {**values, "_frames": pack(batch), "_help": [], "_outline": outline}


def opening_tags(values: Mapping[str, Any], play: Mapping[str, Any] | None = None) -> str:
    """An open `div` with a board's data. Whatever else it holds shows until the script runs."""
    data = {"values": {name: values.get(name) for name in REPLAY}, "play": play}
    if "practice" in values:
        data["practice"] = values["practice"]
    # Site builders index the text of a script element, and some run it. They leave attributes be.
    quoted = re.sub("['&>]", lambda found: f"\\u{ord(found[0]):04x}", _json(data))
    return f"<div class=\"bw-embed\"><span hidden data-board='{quoted}'></span>"


def read_snippet(html: str) -> BoardData:
    """What `opening_tags` was given."""
    data = json.loads(html.partition(" data-board='")[2].partition("'")[0])
    # In a notebook that release 0.2.0 ran, the key is "kit".
    return {**data.pop("values"), **data}, data.get("play") or data.get("kit")


def shared_script() -> str:
    """The script that starts every board of a page. A site keeps it one folder below its root."""
    return _program("mountAll")


def shared_engine() -> str:
    """A script that holds the engine for all playable boards of a site."""
    return f'globalThis.boardwidgetsEngine="{packed_engine()}";'


def caption(board: Presenter) -> str:
    """The position on show in words, for those who cannot see its picture."""
    place = board.shown
    scores = zip(place.match.names, place.state.scores(), strict=True)
    listed = ", ".join(f"{name} has {score:g}" for name, score in scores)
    return f"{type(place.match.game).__name__} at step {place.step}. {listed}."


@cache
def _program(start: str) -> str:
    """The standalone bundle and a call of its function `start`, with no global left behind."""
    assets = _json({"style": style("standalone"), "worker": script("worker")})
    return f"(()=>{{{script('standalone')}boardwidgets.{start}({assets})}})()"


def _inline(program: str) -> str:
    """A `script` element that tells the hash by which a Content Security Policy can allow it."""
    digest = b64encode(sha256(program.encode()).digest()).decode()
    return f'<script data-hash="sha256-{digest}">{program}</script>'


def _json(data: Any) -> str:
    """JSON that cannot end the `script` element around it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _text(words: str) -> str:
    return escape(" ".join(words.split())).encode("ascii", "xmlcharrefreplace").decode()
