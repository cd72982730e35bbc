"""Reads a presenter's values as the page does."""

import itertools
import json
import re
import zlib
from base64 import b64decode

from boardwidgets.board.presenter import Presenter
from boardwidgets.board.session import open_session
from boardwidgets.scene import Scene
from boardwidgets.scene.names import named
from boardwidgets.scene.panels import Tray

_ids = itertools.count()


def present(source, seats=None, seed=None, *, names=None, steps=None, **options):
    """The presenter of a board with these arguments."""
    return Presenter(open_session(source, seats, seed, names, steps), **options)


def unpacked(values):
    """The values after a trip through JSON, with the packed frames opened."""
    values = json.loads(json.dumps(values))
    if "_frames" in values:
        values["_frames"] = json.loads(zlib.decompress(b64decode(values["_frames"])))
    return values


def frames(values, line=None):
    """What each step of a line shows, with every index looked up."""
    values = unpacked(values)
    packed, recent = values["_frames"], values["_recent"]
    held = {kind: parts + recent["parts"][kind] for kind, parts in packed["parts"].items()}
    held["frames"] = packed["frames"] + recent["frames"]

    def svg(index):
        group = held["groups"][index]
        children = group["children"][: 1 if "data-detail" in group["attributes"] else None]
        inner = "".join(part if isinstance(part, str) else svg(part) for part in children)
        moved = group["transform"] and f" transform={group['transform']!r}"
        return f"<g{moved}{group['attributes']}>{inner}</g>"

    def reason(index):
        found = held["reasons"][index]
        return found | {"terms": [held["terms"][term] for term in found["terms"]]}

    whole = []
    for ledger in held["ledgers"]:
        base, start, end = ledger["splice"] or (None, 0, 0)
        old = [] if base is None else whole[base]
        whole.append([*old[:start], *(held["lines"][at] for at in ledger["lines"]), *old[end:]])

    def ledgers(indexes):
        return [whole[index] for index in indexes]

    shown = []
    at = values["_outline"]["lines"][values["_line"] if line is None else line]
    while at is not None:
        frame = dict(held["frames"][at])
        at, panels = frame.pop("parent"), [held["panels"][index] for index in frame["panels"]]
        frame["panels"] = {
            panel["name"]: [svg(held["items"][item]["drawing"]) for item in panel["items"]]
            for panel in panels
        }
        frame["reasons"] = [reason(index) for panel in panels for index in panel["reasons"]]
        shown.append(frame | {name: ledgers(frame[name]) for name in ("ledgers", "fresh")})
    return shown[::-1]


def drawings(state, viewer=None, names=()):
    """What a frame should hold for each panel: the SVG of each of its items."""

    def svg(group):
        return re.sub("(?<=>)[^<]+", lambda words: named(words[0], names), group.svg())

    return {
        panel.name: [svg(item.group) for item in panel.items]
        if isinstance(panel, Tray)
        else [svg(panel.group)]
        for panel in Scene.of(state.draw(viewer)).panels
    }


def request(values, kind, text=""):
    """What the page sends for a click on the position on show, or on its line."""
    outline, at = values["_outline"], values["_status"]["at"]
    if kind in ("promote", "delete"):
        at = f"{outline['epoch']}:{outline['lines'][values['_line']]}"
    return {"_request": {"id": str(next(_ids)), "at": at, "kind": kind, "text": text}}


def is_covered(values):
    return values["_outline"]["cover"] and values["_uncovered"] != values["_outline"]["epoch"]


def uncover(values):
    return {"_uncovered": values["_outline"]["epoch"]}


def click(presenter, kind, text=""):
    """As the page does, it asks again while the bot of a hint thinks."""
    while True:
        presenter.receive(request(presenter.values, kind, text))
        status = presenter.values["_status"]
        if kind != "hint" or "hint" in status or "progress" not in status:
            return status


def offered(status):
    moves = status["choices"]
    spots = moves["placing"]["spots"] if moves["placing"] else []
    ways = [target["move"] for target in moves["targets"]] + [spot["move"] for spot in spots]
    return {*ways, *moves["drawn"]} - {None}
