"""Seats' names in place of "Seat 0", and "you" for the player who reads."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from .shapes import text_width

_SEAT = re.compile(r"\b[Ss]eat (\d{1,3})\b")
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = ("R", "AL", "AN")


class You(str):
    """The name of the seat whose player is spoken to. Its text serves where "you" will not."""


def named(text: object, names: Sequence[str]) -> str:
    """The text with each "Seat 0" replaced by that seat's name."""

    def name(found: re.Match[str]) -> str:
        seat = int(found[1])
        return names[seat] if seat < len(names) and names[seat] != f"Seat {seat}" else found[0]

    if "eat " not in (words := str(text)):
        return words
    for seat, each in enumerate(names):
        if isinstance(each, You):
            words = _addressed(words, seat)
    return _SEAT.sub(name, words)


def fitted(name: str, ems: float) -> str:
    """A name on one line, cut to about this width, that leaves the order of other words alone."""
    name = " ".join(_DIRECTION_CONTROLS.sub("", name).split())
    if text_width(name, 1) > ems:
        kept = ""
        while text_width(name[: len(kept) + 1] + "…", 1) <= ems:
            kept = name[: len(kept) + 1]
        name = kept.rstrip() + "…"
    if any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in name):
        return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
    return name


# A game writes "Seat 0 draws". Only the forms below become "You draw". Any other keeps the name,
# since a word such as "troops" may be a noun, and a game may be in another language.

_VERBS = """accept act add advance ask attack bake bank bet bid block break bring build bury buy
call cancel capture carry cast catch challenge check choose claim climb close collect complete cook
cross deal decline defend deliver destroy dig discard do draft draw drop earn end enter escape
exchange explore fail fall feed fight fill find finish fire fish flip fly fold follow forecast gain
gather get give go grow guess harvest heal hide hire hit hold invest join jump keep land lay lead
leave lift look lose make mark miss move name need offer open owe own pass pay peek pick place
plant play pounce predict price produce pull push put raise reach receive recruit recycle remove
repair reroll rest return reveal rob roll run sail save say score scrap search see sell send set
share shoot show shuffle skip spend stand start stay steal stop swap take throw tie trade trash
travel try turn use visit vote wade wait walk want watch win"""


def third_person(verb: str) -> str:
    """Such as "passes" for "pass"."""
    regular = re.sub("(?<=[^aeiou])y$", "ie", verb)
    regular += "es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s"
    return {"be": "is", "have": "has"}.get(verb, regular)


_AFTER_YOU = {third_person(verb): verb for verb in [*_VERBS.split(), "have"]}
_AFTER_YOU |= {"is": "are", "was": "were"}
_AFTER_YOU |= {verb: verb for verb in ("can", "cannot", "drew", "may", "must", "will")}

_SENTENCE_END = re.compile(r"((?<=[.!?])\s| · )")
_ADVERB = r"(?:(?:also|now|only|still|then) )?"
_CLAUSE = r"(?:^|(?<=[,:;] )|(?<= and )|(?<= but ))"
# Further verbs of the same subject, as in "passes and takes 5". A noun can look the same.
_JOINED = re.compile(rf"((?:,| and| but| or| then) {_ADVERB})([a-z]+s)\b")
_OTHER_SUBJECT = re.compile(
    r"\b(?:that|which|who|when|while|because|so|if)\b"
    r"|(?:[,:;]| and| but) (?:[A-Z]|(?:the|an?|it)\b)"
)
_OWN = re.compile(r"\b(in|into|on|from) their\b")
_PRONOUN = re.compile(r"\b(?:he|his|she|her|its|they|their|\w+sel(?:f|ves))\b")


@lru_cache(maxsize=1024)
def _addressed(text: str, seat: int) -> str:
    return "".join(_in_second_person(part, seat) for part in _SENTENCE_END.split(text))


def _in_second_person(sentence: str, seat: int) -> str:
    name = rf"\b[Ss]eat {seat}\b"
    said = sentence
    if found := re.search(rf"{_CLAUSE}{name} ({_ADVERB})(\w+)(.*)", sentence):
        adverb, verb, rest = found.groups()
        if verb in _AFTER_YOU:
            if (rest := _with_same_subject(rest)) is None:
                return sentence
            said = f"{sentence[: found.start()]}you {adverb}{_AFTER_YOU[verb]}{rest}"
    said = re.sub(rf"{name}['’]s (?=\w)", "your ", said)
    said = re.sub(rf"(?<!\bof ){name}(?=$|[.!?:]|(?:,| and) Seat)", "you", said)
    said = re.sub(rf"\b(against|at|by|from|on|over|to|with) {name}(?!['’])", r"\1 you", said)
    return f"Y{said[1:]}" if sentence.startswith("Seat") and said.startswith("you") else said


def _with_same_subject(rest: str) -> str | None:
    """What follows the first verb, as it is said to the player, or `None` if that is in doubt."""
    for joined in _JOINED.finditer(rest):
        is_doubtful = joined[2] not in _AFTER_YOU and joined[1] != " or "
        if is_doubtful or _OTHER_SUBJECT.search(rest, 0, joined.start()):
            return None
    rest = _JOINED.sub(lambda joined: joined[1] + _AFTER_YOU.get(joined[2], joined[2]), rest)
    rest = rest if _SEAT.search(rest) else _OWN.sub(r"\1 your", rest)
    return None if _PRONOUN.search(rest) else rest
