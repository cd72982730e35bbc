"""A board as HTML that needs no kernel: a whole page, or a snippet for someone else's."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from html import escape
from string import punctuation
from typing import Any
from urllib.parse import quote

from ..presenter.presenter import Presenter
from ..protocol import REPLAY
from ..pyodide.engine import packed_engine
from ..pyodide.playable import PYODIDE_URL, play_data
from .assets import HEAD_TAGS, script, style
from .practice import practice_values
from .still import still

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
    values = practice_values(board)
    return values, play_data(board, pyodide_url) if playable and "practice" not in values else None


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
    place = board.place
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
