"""Printing a game, and measuring the PDF as a printer would draw it. Lengths are millimetres."""

from dataclasses import dataclass

import numpy as np
import pypdfium2

import boardwidgets as bw
from tests.testing.manual import recipe

PAPERS = {"A4": (210, 297), "Letter": (8.5 * 25.4, 11 * 25.4)}
POINT = 25.4 / 72
DOTS = 5  # to a millimetre
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"
Nim = type(recipe("Nim"))


def game_of(components, rules="Roll and move."):
    @dataclass(frozen=True)
    class Kit(Nim):
        def paper_components(self):
            return components

        def how_to_play(self):
            return rules

    return Kit()


def printed(game, folder, *arguments, **options):
    path = folder / "game.pdf"
    bw.print_and_play(game, path, *arguments, **options)
    return list(pypdfium2.PdfDocument(path.read_bytes()))


def text_of(*pages):
    return " ".join(word for page in pages for word in page.get_textpage().get_text_range().split())


def letters(text):
    """A PDF reader guesses where the spaces are, so it may add some between letters."""
    return text.replace(" ", "")


def dots(page):
    return np.asarray(page.render(scale=DOTS * POINT).to_pil().convert("RGB"))


def where(page, colour):
    return (dots(page) == list(bytes.fromhex(colour[1:]))).all(axis=2)


def dark(page):
    return dots(page).max(axis=2) < 190


def extent(mask):
    """Left, top, right and bottom."""
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return [length / DOTS for length in (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)]


def size(mask):
    left, top, right, bottom = extent(mask)
    return [right - left, bottom - top]


def runs(line):
    """The start and the end of each stretch of dots along a line."""
    edges = np.flatnonzero(np.diff(line, prepend=False, append=False)) / DOTS
    return list(zip(edges[::2], edges[1::2], strict=True))
