"""Board games in Jupyter notebooks, for teaching game design."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import bots, scene
from .core import (
    Chance,
    Game,
    IllegalMove,
    Line,
    PlayError,
    RecordError,
    RuleError,
    State,
    added_rule,
)
from .matches import Match, load, play

if TYPE_CHECKING:
    from . import testing
    from .analysis.balance import balance
    from .analysis.challenges import restricted_play, skill_or_luck
    from .analysis.chances import rank_moves, win_chances
    from .analysis.marking import mark
    from .analysis.plots import Analysis
    from .analysis.puzzles import find_puzzles
    from .analysis.review import review
    from .analysis.solving import solve
    from .analysis.study import Study, load_study, simulate
    from .analysis.variants import compare, sweep
    from .games.castles import Castle, Castles, Room
    from .games.castles.spreadsheet import read_rooms, rooms_table, write_rooms
    from .games.wolves import Wolves
    from .hall.hosting import Hall, host
    from .hall.results import Playtest, load_playtest
    from .league.tournaments import tournament
    from .paper import print_and_play
    from .puzzles import Puzzle, Verdict, load_puzzle
    from .widgets import Board

__version__ = "0.2.0"

__all__ = [
    "Analysis",
    "Board",
    "Castle",
    "Castles",
    "Chance",
    "Game",
    "Hall",
    "IllegalMove",
    "Line",
    "Match",
    "PlayError",
    "Playtest",
    "Puzzle",
    "RecordError",
    "Room",
    "RuleError",
    "State",
    "Study",
    "Verdict",
    "Wolves",
    "added_rule",
    "balance",
    "bots",
    "compare",
    "find_puzzles",
    "host",
    "load",
    "load_playtest",
    "load_puzzle",
    "load_study",
    "mark",
    "play",
    "print_and_play",
    "rank_moves",
    "read_rooms",
    "restricted_play",
    "review",
    "rooms_table",
    "scene",
    "simulate",
    "skill_or_luck",
    "solve",
    "sweep",
    "testing",
    "tournament",
    "win_chances",
    "write_rooms",
]

# Loaded on first use, so that importing the package needs only the standard library.
_LAZY = {
    "Analysis": ".analysis.plots",
    "Board": ".widgets",
    "Castle": ".games.castles",
    "Castles": ".games.castles",
    "Hall": ".hall.hosting",
    "Playtest": ".hall.results",
    "Puzzle": ".puzzles",
    "Room": ".games.castles",
    "Study": ".analysis.study",
    "Verdict": ".puzzles",
    "Wolves": ".games.wolves",
    "balance": ".analysis.balance",
    "compare": ".analysis.variants",
    "find_puzzles": ".analysis.puzzles",
    "host": ".hall.hosting",
    "load_playtest": ".hall.results",
    "load_puzzle": ".puzzles",
    "load_study": ".analysis.study",
    "mark": ".analysis.marking",
    "print_and_play": ".paper",
    "rank_moves": ".analysis.chances",
    "read_rooms": ".games.castles.spreadsheet",
    "restricted_play": ".analysis.challenges",
    "review": ".analysis.review",
    "rooms_table": ".games.castles.spreadsheet",
    "simulate": ".analysis.study",
    "skill_or_luck": ".analysis.challenges",
    "solve": ".analysis.solving",
    "sweep": ".analysis.variants",
    "testing": ".testing",
    "tournament": ".league.tournaments",
    "win_chances": ".analysis.chances",
    "write_rooms": ".games.castles.spreadsheet",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_LAZY[name], __name__)
    value = module if _LAZY[name] == f".{name}" else getattr(module, name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
