"""Puzzles for any game, on the standard library alone. Users reach these through `bw`.

An `attempt` is some moves of the solver's turn. A `key` says which are right, and `feedback` what
one scored. `handed_in` finds the attempt in a match, and `storage` is the file.
"""

from .feedback import Verdict as Verdict
from .puzzle import Puzzle as Puzzle
from .puzzle import load_puzzle as load_puzzle
