"""A game's own words on how to play, as the page shows them."""

import warnings
from collections.abc import Iterable, Mapping, Sequence

from boardwidgets.core import Game, brief
from boardwidgets.scene import Shape

from ..protocol import HelpRow, HelpSection
from .choices import picture
from .words import named


def help_sections(game: Game, names: Sequence[str]) -> list[HelpSection]:
    """A fault is a warning, and is shown in place of the text, since the game can be played."""
    try:
        written = game.how_to_play
        # A text in the class will do in place of the method.
        return sections_of(written() if callable(written) else written, names)
    except Exception as error:
        fault = f"{type(game).__name__}.how_to_play failed. {type(error).__name__}: {error}"
        warnings.warn(fault, stacklevel=2)
        return [{"heading": "Error", "rows": [{"picture": None, "text": fault}]}]


def sections_of(text: object, names: Sequence[str]) -> list[HelpSection]:
    """Anything that `how_to_play` may give, as rows under headings."""
    sections = text if isinstance(text, Mapping) else {"": text}
    return [
        {"heading": named(heading, names), "rows": rows}
        for heading, body in sections.items()
        if (rows := _rows(body, names))
    ]


def _rows(body: object, names: Sequence[str]) -> list[HelpRow]:
    match body:
        case str():
            paragraphs = (" ".join(paragraph.split()) for paragraph in body.split("\n\n"))
            return [{"picture": None, "text": named(text, names)} for text in paragraphs if text]
        case (Shape() as shape, str() as meaning):
            return [{"picture": picture(shape), "text": named(meaning, names)}]
        case Iterable() if not isinstance(body, Mapping | bytes):
            return [row for item in body for row in _rows(item, names)]
    raise TypeError(
        "It must give a text, a list of texts and (shape, text) pairs, or a dict from headings "
        f"to those, not {brief(body)}."
    )
