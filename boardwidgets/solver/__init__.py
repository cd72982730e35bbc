"""Exact values for small games with no secrets, on the standard library alone.

`graph` lists the positions, through `rules`, which tries every draw of chance. `values` works out
what each is worth, and `distances` how to get there. `solver` keeps the answers.
"""

from .refusals import Unsolvable
from .solver import MAX_POSITIONS, Perfect, Solver, Start, best_of

__all__ = ["MAX_POSITIONS", "Perfect", "Solver", "Start", "Unsolvable", "best_of"]
