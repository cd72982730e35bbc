"""`boardwidgets host`."""

import gc
import json
import sys
import time
import traceback
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core import unknown
from ..core.sending import game_from_file
from ..games import built_in_games

if TYPE_CHECKING:
    from ..hall.hosting import Hall

# After each read or write, a thread waits this long for every bot that is computing.
_SWITCH_SECONDS = 0.001
# A full collection of garbage stops every table for up to half a second. Python's default, 10,
# would start one every few seconds in a full hall.
_PARTIAL_COLLECTIONS_FOR_A_FULL_ONE = 500
# A Mac's terminal allows 256, and each connection is one.
_OPEN_FILES = 4096


def _host_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="Castles, Wolves, or FILE.py[:CLASS]")
    rules: dict[str, Any] = {"type": _rule, "nargs": "+", "metavar": "NAME=VALUE"}
    add("--rules", default=[], action="extend", help="such as players=3", **rules)
    add("--variant", default=[], action="append", help="rules to compare with those", **rules)
    add("--seats", nargs="+", default=["human"], metavar="SEAT", help="'human' or a bot, for each")
    add("--tables", type=int, metavar="N", help="by default, one for each variant")
    add("--records", type=Path, metavar="DIR", help="by default, a folder in playtests/")
    add("--address", default="127.0.0.1", help="0.0.0.0 opens the tables to the network")
    add("--port", type=int, help="by default the same as before, or else a free one")
    add("--seed", type=int, help="by default a secret one")


def _rule(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"A rule is given as NAME=VALUE, not {text!r}.")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value


def _host(options: Namespace) -> None:
    from ..hall.hosting import host

    known = {name.lower(): cls for name, cls in built_in_games().items()}
    ours = known.get(options.game.lower())
    if not ours and ".py" not in options.game:
        raise ValueError(f"{unknown('game', options.game, known)} Give your own as FILE.py.")
    with nullcontext(ours) if ours else game_from_file(options.game) as cls:
        seats = options.seats if len(options.seats) > 1 else options.seats[0]
        rules = dict(options.rules)
        if len(options.seats) > 1:
            rules.setdefault("players", len(seats))
        variants = {cls.__name__: cls(**rules)} | {
            ", ".join(f"{name}={value}" for name, value in own): cls(**rules | dict(own))
            for own in options.variant
        }
        where = {name: getattr(options, name) for name in ("records", "address", "port", "seed")}
        try:
            hall = host(variants, seats, options.tables, **where)
        except ModuleNotFoundError as error:
            raise ValueError(str(error)) from None
        with hall, suppress(KeyboardInterrupt):
            _serve(hall)


def _serve(hall: "Hall") -> None:
    _tune_process()
    print(f"For the class: {hall.join_link}")
    print(f"For you alone, so not on the projector: {hall.teacher_link}")
    print(f"Each move is saved in {hall.records}. Press Ctrl+C to close the hall.", flush=True)
    told: dict[int, str] = {}
    while True:
        errors = hall.errors
        for table, error in errors.items():
            if told.get(table) != repr(error):
                print(f"Table {table} has stopped.", file=sys.stderr)
                traceback.print_exception(error)
        told = {table: repr(error) for table, error in errors.items()}
        time.sleep(1)


def _tune_process() -> None:
    """Keep moves quick. A hall in a notebook cannot do this, since that Python is the user's."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*gc.get_threshold()[:2], _PARTIAL_COLLECTIONS_FOR_A_FULL_ONE)
    with suppress(ImportError, OSError, ValueError):
        import resource

        allowed, maximum = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:
            wanted = _OPEN_FILES if maximum < 0 else min(_OPEN_FILES, maximum)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, maximum))
