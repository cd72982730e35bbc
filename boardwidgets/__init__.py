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
    from .analysis.experiments.balancing import balance
    from .analysis.experiments.chances import win_chances
    from .analysis.experiments.finding_puzzles import find_puzzles
    from .analysis.experiments.moves import rank_moves
    from .analysis.experiments.restricted import restricted_play
    from .analysis.experiments.reviewing import review
    from .analysis.experiments.skill import skill_or_luck
    from .analysis.experiments.solving import solve
    from .analysis.experiments.variants import compare, sweep
    from .analysis.plotting.report import Analysis
    from .analysis.studies.marking import mark
    from .analysis.studies.simulation import simulate
    from .analysis.studies.study import Study, load_study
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
    "Analysis": ".analysis.plotting.report",
    "Board": ".widgets",
    "Castle": ".games.castles",
    "Castles": ".games.castles",
    "Hall": ".hall.hosting",
    "Playtest": ".hall.results",
    "Puzzle": ".puzzles",
    "Room": ".games.castles",
    "Study": ".analysis.studies.study",
    "Verdict": ".puzzles",
    "Wolves": ".games.wolves",
    "balance": ".analysis.experiments.balancing",
    "compare": ".analysis.experiments.variants",
    "find_puzzles": ".analysis.experiments.finding_puzzles",
    "host": ".hall.hosting",
    "load_playtest": ".hall.results",
    "load_puzzle": ".puzzles",
    "load_study": ".analysis.studies.study",
    "mark": ".analysis.studies.marking",
    "print_and_play": ".paper",
    "rank_moves": ".analysis.experiments.moves",
    "read_rooms": ".games.castles.spreadsheet",
    "restricted_play": ".analysis.experiments.restricted",
    "review": ".analysis.experiments.reviewing",
    "rooms_table": ".games.castles.spreadsheet",
    "simulate": ".analysis.studies.simulation",
    "skill_or_luck": ".analysis.experiments.skill",
    "solve": ".analysis.experiments.solving",
    "sweep": ".analysis.experiments.variants",
    "testing": ".testing",
    "tournament": ".league.tournaments",
    "win_chances": ".analysis.experiments.chances",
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
