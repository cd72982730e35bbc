"""What a page needs so that its reader can take over. `takeover` unpacks it in the browser."""

import json
from hashlib import sha256
from typing import Any

from boardwidgets.core import State, brief
from boardwidgets.core.features import features_of
from boardwidgets.core.secrecy import without_secrets
from boardwidgets.core.sending import game_source
from boardwidgets.matches import Match
from boardwidgets.matches.match import tree_of
from boardwidgets.matches.records import to_record

from ..presenter.frames import pack
from ..presenter.presenter import Presenter
from .engine import _SMALLEST, copied_takeover
from .rules_check import OtherRules, compare_rules

#: The release that js/package.json names, and the tests run.
PYODIDE_URL = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"

_ID_DIGITS = 16
_ADVICE = (
    "A page gets the game's source as it is now. Was a file edited after its import, or a method "
    "or constant replaced? Write the change into your class, or into a subclass of one of our "
    "games. Then restart Python and play the match again. All chance must come from `chance`. "
    "A replay works without playable=True."
)


def play_data(board: Presenter, pyodide_url: str) -> dict[str, Any]:
    """The `PlayData` of js/src/standalone/messages.ts, less the engine, which boards can share."""
    folder = pyodide_folder(pyodide_url)
    match, first = board.place.match, board.first
    cls = type(match.game)
    game: dict[str, Any] = {"class": cls.__name__, "source": game_source(cls)}
    # A record tells every secret, and its seed tells what comes after a stretch.
    redealt = board.viewer is not None or board.is_stretch
    if redealt:
        game |= {"rules": match.game.to_rules(), "names": match.names, "first": first}
        game |= _positions(match, first, board.viewer)
    else:
        game["record"] = to_record(match)
    _check_rules(json.loads(json.dumps(game)), board)
    return {
        "id": _id_of(game),
        "pyodide": folder,
        "redealt": redealt,
        "players": [[state.player for state in line.states[first:]] for line in match.variations],
        "game": pack(game, _SMALLEST),
    }


def pyodide_folder(url: str) -> str:
    """The address as the page needs it, with a slash at its end."""
    if not isinstance(url, str) or not url.strip():
        raise ValueError(f"pyodide_url is the address of a folder, not {brief(url)}.")
    return url.strip().removesuffix("pyodide.mjs").rstrip("/") + "/"


def _id_of(game: dict[str, Any]) -> str:
    """It tells the boards of a page apart, so that each offers its own saved games."""
    record = game.get("record", {})
    # A board of a position gets a new seed each time that its site is built.
    lasting = record | {"comments": None} | ({"seed": None} if record.get("position") else {})
    text = json.dumps(game | {"record": lasting})
    return sha256(text.encode()).hexdigest()[:_ID_DIGITS]


def _positions(match: Match, first: int, viewer: int | None) -> dict[str, Any]:
    """Each position on its own, since the real moves do not replay on another deal."""
    tree = tree_of(match)
    nodes = [node for node in tree.nodes if node.step >= first]
    indexes = {node: index for index, node in enumerate(nodes)}
    positions = [None if n.state.is_over else _dealt_again(n.state, viewer) for n in nodes]
    paths = (tree.follow(line).path for line in range(len(tree.ends)))
    lines = [[indexes[node] for node in path[first:]] for path in paths]
    return {"positions": positions, "lines": lines}


def _dealt_again(state: State, viewer: int | None) -> dict[str, Any]:
    """The fields, dealt again for the viewer or the seat to move, and how other seats' differ."""

    def fields_for(seat: int | None) -> dict[str, Any]:
        return without_secrets(state, seat, "a playable page").to_data()

    fields, by_seat = fields_for(viewer), {}
    # With no viewer the replay shows every hand, and the reader may take any of them.
    if viewer is None and features_of(state).secrets:
        for seat in range(state.game.players):
            own = fields_for(seat).items()
            by_seat[seat] = {name: value for name, value in own if value != fields[name]}
    return {"fields": fields, "by_seat": by_seat}


def _check_rules(game: dict[str, Any], board: Presenter) -> None:
    """Play the game as the browser will, so that a fault meets the author and not the reader."""
    match, refusal = board.place.match, f"{game['class']} cannot be made playable"
    try:
        with copied_takeover() as page:
            rules = page.game_class(game).from_rules(match.game.to_rules())
            compare_rules(match, board.session.uncut or match, rules)
            if not match.states[board.first].is_over:
                page.opening(game, tree_of(match).following, board.first).states[-1].legal_moves()
    except OtherRules as difference:
        raise ValueError(
            f"{refusal}: the page would have other rules than the match. {difference}. {_ADVICE}"
        ) from None
    except Exception as error:
        raise ValueError(
            f"{refusal}, since it fails away from the code around it: "
            f"{type(error).__name__}: {error}\n{_ADVICE}"
        ) from error
