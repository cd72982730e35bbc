"""The engine contract and its defaults, chance, and errors. Users reach these through `bw`."""

from .chance import Chance, add_up, check_seed, choice, draw_luck, shuffled, stream
from .errors import IllegalMove, PlayError, RecordError, RuleError, brief, unknown
from .game import Game, added_rule, between, check_seat
from .ledger import Line, capitalised, counted, listed, signed
from .state import State, check_viewer, features_of, outlook

__all__ = [
    "Chance",
    "Game",
    "IllegalMove",
    "Line",
    "PlayError",
    "RecordError",
    "RuleError",
    "State",
    "add_up",
    "added_rule",
    "between",
    "brief",
    "capitalised",
    "check_seat",
    "check_seed",
    "check_viewer",
    "choice",
    "counted",
    "draw_luck",
    "features_of",
    "listed",
    "outlook",
    "shuffled",
    "signed",
    "stream",
    "unknown",
]
