"""Reads a presenter's values as the page does."""

import itertools
import json
import zlib
from base64 import b64decode

from boardwidgets.view.presenter.presenter import Presenter
from boardwidgets.view.session.opening import open_session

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
    held = {
        kind: values["_frames"][kind] + values["_recent"][kind]
        for kind in ("frames", "groups", "panels", "lines", "ledgers")
    }

    def svg(index):
        group = held["groups"][index]
        inner = "".join(part if isinstance(part, str) else svg(part) for part in group["children"])
        moved = group["transform"] and f" transform={group['transform']!r}"
        return f"<g{moved}{group['attributes']}>{inner}</g>"

    def ledgers(indexes):
        return [[held["lines"][at] for at in held["ledgers"][index]["lines"]] for index in indexes]

    shown = []
    at = values["_outline"]["lines"][values["_line"] if line is None else line]
    while at is not None:
        frame = dict(held["frames"][at])
        at, panels = frame.pop("parent"), [held["panels"][index] for index in frame["panels"]]
        frame["panels"] = {panel["name"]: svg(panel["drawing"]) for panel in panels}
        shown.append(frame | {name: ledgers(frame[name]) for name in ("ledgers", "fresh")})
    return shown[::-1]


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
    presenter.receive(request(presenter.values, kind, text))
    return presenter.values["_status"]


def offered(status):
    moves = status["choices"]
    spots = moves["placing"]["spots"] if moves["placing"] else []
    ways = [target["move"] for target in moves["targets"]] + [spot["move"] for spot in spots]
    return {*ways, *moves["drawn"]} - {None}
