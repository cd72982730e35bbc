"""Print and play: a game's components and its rules, as a PDF to cut out."""

from .printing import print_and_play

__all__ = ["print_and_play"]
