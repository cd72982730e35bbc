"""A game's own words on how to play, as the page shows them."""

from collections.abc import Iterable, Mapping, Sequence

from boardwidgets.core import Game, brief
from boardwidgets.scene import Shape

from ..protocol import HelpRow, HelpSection
from .choices import picture
from .words import named


def help_sections(game: Game, names: Sequence[str]) -> list[HelpSection]:
    written = game.how_to_play
    # A text in the class will do in place of the method.
    text = written() if callable(written) else written
    sections = text if isinstance(text, Mapping) else {"": text}
    return [
        {"heading": str(heading), "rows": rows}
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
        case Iterable():
            return [row for item in body for row in _rows(item, names)]
    raise TypeError(f"how_to_play gives texts, or pairs of a shape and a text, not {brief(body)}.")
