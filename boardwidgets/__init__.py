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
    from .analysis.challenges import restricted_play, skill_or_luck
    from .analysis.chances import rank_moves, win_chances
    from .analysis.fairness import balance
    from .analysis.learning import learn
    from .analysis.plots import Analysis
    from .analysis.puzzles import find_puzzles
    from .analysis.review import review
    from .analysis.solving import solve
    from .analysis.study import Study, load_study, simulate
    from .analysis.variants import compare, sweep
    from .board.widget import Board
    from .classroom.hall.hosting import Hall, host
    from .classroom.hall.results import Playtest, load_playtest
    from .classroom.league.tournaments import tournament
    from .classroom.marking import mark
    from .games.castles import Castle, Castles, Room
    from .games.castles.spreadsheet import read_rooms, rooms_table, write_rooms
    from .games.wolves import Wolves
    from .matches.puzzles import Puzzle, Verdict, load_puzzle
    from .publishing.paper import print_and_play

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
    "learn",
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
    "Board": ".board.widget",
    "Castle": ".games.castles",
    "Castles": ".games.castles",
    "Hall": ".classroom.hall.hosting",
    "Playtest": ".classroom.hall.results",
    "Puzzle": ".matches.puzzles",
    "Room": ".games.castles",
    "Study": ".analysis.study",
    "Verdict": ".matches.puzzles",
    "Wolves": ".games.wolves",
    "balance": ".analysis.fairness",
    "compare": ".analysis.variants",
    "find_puzzles": ".analysis.puzzles",
    "host": ".classroom.hall.hosting",
    "learn": ".analysis.learning",
    "load_playtest": ".classroom.hall.results",
    "load_puzzle": ".matches.puzzles",
    "load_study": ".analysis.study",
    "mark": ".classroom.marking",
    "print_and_play": ".publishing.paper",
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
    "tournament": ".classroom.league.tournaments",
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
