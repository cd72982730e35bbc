"""The Content Security Policies that docs/embedding.md states, read from that page."""

import re
from pathlib import Path

from boardwidgets.board.playable import PYODIDE_URL

_DOCS = (Path(__file__).parents[2] / "docs" / "embedding.md").read_text(encoding="utf-8")
REPLAY, _PLAY = re.findall(r"```text\n(default-src[^`]*)```", _DOCS)


def for_play(pyodide_url):
    """The policy for play, with this folder in place of the CDN's."""
    return _PLAY.replace(PYODIDE_URL, pyodide_url)


def under(policy, html):
    """The page or the snippets with a policy, which comes before all that it applies to."""
    meta = f'<meta http-equiv="Content-Security-Policy" content="{" ".join(policy.split())}">'
    return f"<!doctype html>{meta}{html.removeprefix('<!doctype html>')}"


def violations(page):
    """A list that gets each of the browser's complaints about the policy."""
    found = []
    page.on("console", lambda said: "Security Policy" in said.text and found.append(said.text))
    return found
