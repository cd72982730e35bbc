"""What a hall and a page send each other. js/src/hall/messages.ts says the same."""

import unicodedata
from collections.abc import Mapping
from typing import Any, Protocol, TypedDict

from ..core import schema
from ..core.schema import checked, fields, optional, text, whole
from .notes import MAX_RATING

MAX_NAME_LENGTH = 24
MAX_COMMENT_LENGTH = 1000

_CONTROL_CATEGORIES = ("Cc", "Cs")
#: Letters, numbers, punctuation and symbols.
_VISIBLE_CATEGORIES = "LNPS"
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

Message = dict[str, Any]


class Connection(Protocol):
    """The way to one open page. Any thread may call these."""

    def send(self, message: Message) -> None: ...

    def dismiss(self, reason: str) -> None:
        """End the connection, so that the page shows the reason and does not try again."""


class SeatNews(TypedDict):
    #: Empty while the seat is free.
    name: str
    #: The bot that plays here now, and whether the seat is meant for a person.
    bot: str | None
    for_person: bool
    connected: bool
    #: False if the game is over, and the seat has been freed or has changed hands since.
    has_played: bool
    wants_again: bool
    score: float | None
    wins: bool


class TableNews(TypedDict):
    """What anyone may know of a table."""

    title: str
    number: int
    game: int
    seats: list[SeatNews]
    #: `None` until the game begins.
    step: int | None
    player: int | None
    error: str


def _line(max_length: int) -> schema.Reader[str]:
    """Text on one line, with nothing in it that could disturb the words around it."""

    def is_kept(letter: str) -> bool:
        is_control = unicodedata.category(letter) in _CONTROL_CATEGORIES
        return not is_control and unicodedata.bidirectional(letter) not in _DIRECTION_OVERRIDES

    def cleaned(data: Any) -> str:
        words = unicodedata.normalize("NFC", text(data)).split()
        return "".join(filter(is_kept, " ".join(words))).strip()

    return checked(cleaned, lambda line: len(line) <= max_length, f"at most {max_length} letters")


def _is_visible(name: str) -> bool:
    return any(unicodedata.category(letter)[0] in _VISIBLE_CATEGORIES for letter in name)


_INPUTS: dict[str, schema.Reader[Any]] = {
    "step": whole(0),
    "_line": whole(0, 0),
    "overlay": text,
    "selection": optional(text),
    "viewer": optional(whole()),
    "_request": optional(fields(dict.fromkeys(("id", "at", "kind", "text"), text))),
}


def _changes(data: Any) -> Message:
    given = schema.any_object(data)
    return fields({name: reader for name, reader in _INPUTS.items() if name in given})(given)


#: The fields of each kind of message that a page may send.
Kinds = Mapping[str, Mapping[str, schema.Reader[Any]]]

_NAME = checked(_line(MAX_NAME_LENGTH), _is_visible, "at least one letter")

JOINING: Kinds = {"name": {"name": _NAME}}
WATCHING: Kinds = {"board": {"board": whole(), "number": whole(), "changes": _changes}}
PLAYING: Kinds = {
    **JOINING,
    **WATCHING,
    "rate": {
        "id": text,
        "game": whole(0),
        "rating": optional(whole(1, MAX_RATING)),
        "comment": _line(MAX_COMMENT_LENGTH),
    },
    "again": {"game": whole(0)},
    "back": {},
}
TEACHING: Kinds = {
    **{kind: {"table": whole(0), "seat": whole(0)} for kind in ("link", "bot", "back", "free")},
    "hide": {},
    "add": {},
}


def read_message(data: Any, kinds: Kinds) -> Message:
    """The message, if it is of one of these kinds. Raises `ValueError` if not."""
    kind = checked(text, kinds.__contains__, f"one of {', '.join(kinds)}")
    try:
        known = fields({"kind": kind}, ignore_others=True)(data)["kind"]
        return fields({"kind": text, **kinds[known]}, defaults={"id": "", "game": None})(data)
    except schema.Invalid as fault:
        raise ValueError(f"That was refused: {fault}.") from None
