"""The Jupyter widget. Users reach it as `bw.Board`."""

from .board import Board as Board
