"""The engine contract and its defaults, chance, and errors. Users reach these through `bw`."""

from .added_rules import added_rule
from .arithmetic import add_up
from .chance import Chance, check_seed, choice, draw_luck, shuffled, stream
from .errors import IllegalMove, PlayError, RecordError, RuleError, brief, unknown
from .features import Features, features_of
from .game import Game, check_seat
from .ledger import Line, capitalised, counted, listed, signed
from .rule_values import between
from .state import State, check_viewer, outlook

__all__ = [
    "Chance",
    "Features",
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
