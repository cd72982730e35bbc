"""Playing a game out, variations, and records. Users reach these through `bw`."""

from .match import Match, play
from .records import load

__all__ = ["Match", "load", "play"]
