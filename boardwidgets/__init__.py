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
    from . import testing as testing
    from .analysis.challenges import restricted_play as restricted_play
    from .analysis.challenges import skill_or_luck as skill_or_luck
    from .analysis.chances import rank_moves as rank_moves
    from .analysis.chances import win_chances as win_chances
    from .analysis.fairness import balance as balance
    from .analysis.learning import learn as learn
    from .analysis.plots import Analysis as Analysis
    from .analysis.puzzles import find_puzzles as find_puzzles
    from .analysis.review import review as review
    from .analysis.solving import solve as solve
    from .analysis.study import Study as Study
    from .analysis.study import load_study as load_study
    from .analysis.study import simulate as simulate
    from .analysis.variants import compare as compare
    from .analysis.variants import sweep as sweep
    from .board.widget import Board as Board
    from .classroom.hall.hosting import Hall as Hall
    from .classroom.hall.hosting import host as host
    from .classroom.hall.results import Playtest as Playtest
    from .classroom.hall.results import load_playtest as load_playtest
    from .classroom.league.tournaments import tournament as tournament
    from .classroom.marking import mark as mark
    from .core.loading import load_game as load_game
    from .games.castles import Castle as Castle
    from .games.castles import Castles as Castles
    from .games.castles import Room as Room
    from .games.castles.spreadsheet import read_rooms as read_rooms
    from .games.castles.spreadsheet import rooms_table as rooms_table
    from .games.castles.spreadsheet import write_rooms as write_rooms
    from .games.wolves import Wolves as Wolves
    from .matches.puzzles import Puzzle as Puzzle
    from .matches.puzzles import Verdict as Verdict
    from .matches.puzzles import load_puzzle as load_puzzle
    from .publishing.paper import print_and_play as print_and_play
    from .publishing.report import report as report

__version__ = "0.2.0"

# Loaded on first use, so that importing the package needs only the standard library.
_LAZY = {
    ".analysis.challenges": ["restricted_play", "skill_or_luck"],
    ".analysis.chances": ["rank_moves", "win_chances"],
    ".analysis.fairness": ["balance"],
    ".analysis.learning": ["learn"],
    ".analysis.plots": ["Analysis"],
    ".analysis.puzzles": ["find_puzzles"],
    ".analysis.review": ["review"],
    ".analysis.solving": ["solve"],
    ".analysis.study": ["Study", "load_study", "simulate"],
    ".analysis.variants": ["compare", "sweep"],
    ".board.widget": ["Board"],
    ".classroom.hall.hosting": ["Hall", "host"],
    ".classroom.hall.results": ["Playtest", "load_playtest"],
    ".classroom.league.tournaments": ["tournament"],
    ".classroom.marking": ["mark"],
    ".core.loading": ["load_game"],
    ".games.castles": ["Castle", "Castles", "Room"],
    ".games.castles.spreadsheet": ["read_rooms", "rooms_table", "write_rooms"],
    ".games.wolves": ["Wolves"],
    ".matches.puzzles": ["Puzzle", "Verdict", "load_puzzle"],
    ".publishing.paper": ["print_and_play"],
    ".publishing.report": ["report"],
}
_HOMES = {name: module for module, names in _LAZY.items() for name in names}

__all__ = ["Chance", "Game", "IllegalMove", "Line", "Match", "PlayError", "RecordError"]
__all__ += ["RuleError", "State", "added_rule", "bots", "load", "play", "scene", "testing", *_HOMES]


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module(".testing", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
