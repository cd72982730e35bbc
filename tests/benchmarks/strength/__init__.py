"""How strong the bots are: `python -m tests.benchmarks.strength`."""

from .command import main
from .measuring import interval

__all__ = ["interval", "main"]
