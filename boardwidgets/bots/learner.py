"""A bot that plays by learned weights, and how it reads a game that it knows nothing about.

A position becomes *facts*, such as "my hand: Gold", and a move becomes *traits*, such as
"buy Gold". A trait's worth is a weighted sum of the facts, and a move is worth its traits.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import accumulate, combinations
from math import exp, fsum, log1p
from operator import itemgetter, mul
from random import Random
from typing import Any, ClassVar, NamedTuple

from ..core import State, features_of, outlook, stream
from ..core.data import fields_of, frozen
from .simple import BuiltIn, rate

#: Numbers by name. A name that is missing stands for 0.
Numbers = dict[str, float]

# The traits that come from trying a move.
GAIN, RIVALS_GAIN, BEST = "(my gain)", "(rivals' gain)", "(what gains most at once)"
WINS, LOSES, AGAIN = "(wins)", "(loses)", "(moves again)"
#: How a trait starts if it is a fact that the move changes, or one of the seat that it names.
DETAIL = "· "

_SEQUENCES, _SETS = (tuple, list), (set, frozenset)
# A longer text is a sentence for people, such as a card's rules.
_MAX_WORD = 24
# In a row of numbers, a larger one is an amount, and not the code for what stands on a cell.
_MAX_CODE = 4
# A larger number is a seed or a set of bits.
_MAX_AMOUNT = 10**9
_PLACE = re.compile(r"-?\d+, ?-?\d+")
_SEAT, _NUMBER = re.compile(r"Seat (\d+)"), re.compile(r"\d{1,6}")
# A verb's moves are tried if more than this share of them did not gain what they had before.
_MAX_SURPRISES = 0.02
_MOVES_SURVEYED, _MAX_COMPARED = 8, 5
_MAX_RATING_GAP = 1000


class Look(NamedTuple):
    """A decision, as the bot sees it."""

    facts: Numbers
    #: For each move.
    traits: list[Numbers]


class Reader:
    """Turns the positions of one game into numbers. It learns their shape from some examples."""

    def __init__(self, examples: Sequence[State], rng: Random) -> None:
        #: The fields that have an item for each seat, and the others whose length is fixed.
        self._by_seat: set[str] = set()
        self._by_place: set[str] = set()
        #: The first words of the moves whose text says what they gain, so that none need be tried.
        self._plain_verbs: set[str] = set()
        #: Whether what a move gains can depend on a secret or on chance.
        self.is_uncertain = False
        observations = [state.to_observation(state.player, rng) for state in examples]
        for name in {name for observation in observations for name in observation}:
            values = [observation[name] for observation in observations if name in observation]
            self._survey_field(name, values, examples[0].game.players)
        if not features_of(examples[0]).ratings:
            self._survey_moves(examples, rng)

    def _survey_field(self, path: str, values: list[Any], players: int | None) -> None:
        if records := [record for value in values if (record := fields_of(value))]:
            for name in records[0]:
                self._survey_field(f"{path} {name}", [each.get(name) for each in records], players)
        elif all(isinstance(value, _SEQUENCES) for value in values):
            lengths = set(map(len, values))
            if lengths == {players}:
                self._by_seat.add(path)
                self._survey_field(path, [item for value in values for item in value], None)
            elif len(lengths) == 1:
                if players is None:
                    path += " of a seat"
                self._by_place.add(path)

    def _survey_moves(self, examples: Sequence[State], rng: Random) -> None:
        gains: dict[tuple[str, str], float] = {}
        surprises = defaultdict[str, list[bool]](list)
        for state in examples:
            seat, moves = state.player or 0, state.legal_moves()[-_MOVES_SURVEYED:]
            deal, other_deal = state.redeal(seat, rng), state.redeal(seat, rng)
            outlooks = [outlook(deal.advance(move), seat) for move in moves]
            self.is_uncertain |= outlook(other_deal.advance(moves[0]), seat) != outlooks[0]
            for move, worth in zip(moves, outlooks, strict=True):
                pair, gain = (str(move), str(moves[-1])), worth - outlooks[-1]
                if pair in gains:
                    surprises[_verb(move)].append(abs(gains[pair] - gain) > 1e-6)
                gains.setdefault(pair, gain)
        self._plain_verbs = {
            verb for verb, each in surprises.items() if sum(each) <= _MAX_SURPRISES * len(each)
        }

    def look(self, state: State, moves: Sequence[Any], rng: Random) -> Look:
        """This reads only the seat's observation and a redeal, so the state may be the true one."""
        seat, players = state.player or 0, state.game.players
        observation = state.to_observation(seat, rng)
        # These are amounts in every game.
        observation["turn"] = float(state.turn)
        observation["scores"] = [*map(float, observation.get("scores", ()))]
        facts = _Count(self, seat, players)
        for name, value in observation.items():
            facts.add("", name, value)
            if type(value) is tuple and value and not self.layout("", name):
                facts.add("", f"last of {name}", value[-1])
        # A weighted sum cannot tell whether one number has reached another, as tricks do a bid.
        own = [item for item in self._of_seat(observation, seat) if type(item[1]) is int]
        for (name, value), (other, mark) in combinations(own[:_MAX_COMPARED], 2):
            facts.numbers[f"my {name} − {other}: {min(max(value - mark, -2), 2)}"] = 1.0

        traits = [dict(words_of(str(move), seat, players)) for move in moves]
        for move, found in zip(moves, traits, strict=True):
            # The facts have only the rivals' mean, which cannot say whom to pick.
            if players > 2 and (named := _SEAT.search(str(move))):
                its = _Count(self, seat, players)
                for name, value in self._of_seat(observation, int(named[1])):
                    its.add(f"{DETAIL}{_verb(move)} its ", name, value)
                found.update(its.numbers)
        if features_of(state).ratings:
            _add_ratings(traits, rate(state.redeal(seat, rng), moves))
        elif self.tries(moves):
            self._try(state.redeal(seat, rng), moves, traits, rng)
        return Look(facts.numbers, traits)

    def _of_seat(self, observation: Mapping[str, Any], seat: int) -> list[tuple[str, Any]]:
        fields = [item for item in observation.items() if item[0] in self._by_seat]
        return [(name, v[seat]) for name, v in fields if type(v) in _SEQUENCES and seat < len(v)]

    def tries(self, moves: Sequence[Any]) -> bool:
        """Whether it makes these moves on a redeal, to see what they do."""
        return not self._plain_verbs.issuperset(map(_verb, moves))

    def _try(self, deal: State, moves: Sequence[Any], traits: list[Numbers], rng: Random) -> None:
        seat, players = deal.player or 0, deal.game.players
        has_estimate = features_of(deal).estimate
        # What else a move changes is mostly noise, if it depends on the deal.
        is_telling = not self.is_uncertain or is_place(str(moves[0]))
        before = deal.to_observation(None, rng) if is_telling else {}
        (own, rivals), leads = _standing(deal, seat, has_estimate), []
        for move, found in zip(moves, traits, strict=True):
            after = deal.advance(move)
            own_after, rivals_after = _standing(after, seat, has_estimate)
            found[GAIN], found[RIVALS_GAIN] = own_after - own, rivals_after - rivals
            leads.append(own_after - rivals_after)
            if after.is_over:
                found[WINS if seat in after.winners() else LOSES] = 1.0
            elif after.player == seat:
                found[AGAIN] = 1.0
            if is_telling:
                changes = _Count(self, seat, players)
                for name, value in after.to_observation(None, rng).items():
                    changes.add("", name, value, before.get(name))
                    changes.add("", name, before.get(name), value, -1)
                found.update({DETAIL + name: by for name, by in changes.numbers.items() if by})
        _mark_best(traits, leads)

    def layout(self, owner: str, path: str) -> str | None:
        """Whether a sequence is read by "seat", by "place", or only by what it holds."""
        if not owner and path in self._by_seat:
            return "seat"
        return "place" if (f"{path} of a seat" if owner else path) in self._by_place else None


_NOTHING = object()


class _Count:
    """Adds up the facts of some values, as one seat would name them."""

    def __init__(self, reader: Reader, seat: int, players: int) -> None:
        self._reader, self._seat, self._players = reader, seat, players
        self.numbers: Numbers = defaultdict(float)

    def add(
        self, owner: str, path: str, value: Any, other: Any = _NOTHING, weight: float = 1
    ) -> None:
        """Parts that the value shares with `other` may be left out, since they will cancel."""
        if value is other:
            return
        if type(value) in _SEQUENCES:
            self._add_sequence(owner, path, value, other, weight)
        elif isinstance(value, int | float | str | Enum | None):
            for name, number in _facts_of(owner + path, value, self._seat):
                self.numbers[name] += number * weight
        elif isinstance(value, _SETS):
            self._add_sequence(owner, path, sorted(value, key=repr), None, weight)
        elif isinstance(value, Mapping):
            if all(isinstance(count, int | float) for count in value.values()):
                self.numbers[f"size of {owner}{path}"] += fsum(value.values()) * weight
                most = max(value.values(), default=0)
                self.numbers[f"most of a kind in {owner}{path}"] += most * weight
                self._add_items(owner, path, value, weight)
            else:
                self._add_sequence(owner, path, list(value.items()), None, weight)
        elif (record := fields_of(value)) is not None:
            for name, part in record.items():
                self.add(owner, f"{path} {name}", part, getattr(other, name, _NOTHING), weight)
        elif isinstance(value, tuple):
            self.add(owner, path, tuple(value), _NOTHING, weight)
        elif hasattr(value, "tolist"):
            self.add(owner, path, value.tolist(), _NOTHING, weight)

    def _add_sequence(
        self, owner: str, path: str, items: Sequence[Any], other: Any, weight: float
    ) -> None:
        layout = self._reader.layout(owner, path)
        other = other if type(other) is type(items) else ()
        if layout:
            for at, item in enumerate(items):
                old = other[at] if len(other) == len(items) else _NOTHING
                if layout == "place":
                    is_amount = type(item) is int and _MAX_CODE < item < _MAX_AMOUNT
                    self.add(
                        owner, f"{path}[{at}]", float(item) if is_amount else item, old, weight
                    )
                elif at == self._seat:
                    self.add("my ", path, item, old, weight)
                else:
                    self.add("rivals' ", path, item, old, weight / max(self._players - 1, 1))
            if layout == "seat" or (items and type(items[0]) in _SEQUENCES):
                return
        self.numbers[f"size of {owner}{path}"] += len(items) * weight
        shared = min(len(items), len(other))
        if shared and isinstance(items, tuple) and items[:shared] == other[:shared]:
            items = items[shared:]
        try:
            counts = Counter(items)
        except TypeError:
            counts = Counter(map(frozen, items))
        self._add_items(owner, path, counts, weight)

    def _add_items(self, owner: str, path: str, counts: Mapping[Any, float], weight: float) -> None:
        numbers, seat = self.numbers, self._seat
        for item, count in counts.items():
            for name, number in _facts_of_item(owner, path, item, seat):
                numbers[name] += number * count * weight


@lru_cache(maxsize=20_000, typed=True)
def _facts_of_item(owner: str, path: str, item: Any, seat: int) -> tuple[tuple[str, float], ...]:
    """One item of a collection. A seat's item also counts toward all that the seat has."""
    facts = _facts_of(owner + path, item, seat)
    label = getattr(item, "name", item)
    return (*facts, (f"{owner}{label} in all", 1.0)) if owner and type(label) is str else facts


@lru_cache(maxsize=20_000, typed=True)
def _facts_of(path: str, value: Any, seat: int) -> tuple[tuple[str, float], ...]:
    return tuple(_leaves(path, value, seat))


def _leaves(path: str, value: Any, seat: int, is_amount: bool = False) -> Iterator[Any]:
    """A whole number may be an amount, the name of a card or a seat, so it is read as all three."""
    if isinstance(value, str | Enum | None):
        if len(word := str(getattr(value, "name", value))) <= _MAX_WORD:
            yield f"{path}: {word}", 1.0
    elif isinstance(value, int | float):
        if 0 < abs(value) < _MAX_AMOUNT:
            yield path, float(value)
        if type(value) is int and not is_amount:
            yield f"{path}: {value}", 1.0
            if value == seat:
                yield f"{path}: my seat", 1.0
    elif (record := fields_of(value)) is not None:
        for name, part in record.items():
            inner = path if name == "name" else f"{path} {name}"
            yield from _leaves(inner, part, seat, "name" in record and name != "owner")
    elif isinstance(value, tuple):
        for at, part in enumerate(value):
            yield from _leaves(f"{path}[{at}]" if len(value) <= 4 else path, part, seat, is_amount)


def _verb(move: Any) -> str:
    return str(move).partition(" ")[0]


@lru_cache(maxsize=20_000)
def words_of(text: str, seat: int, players: int) -> Numbers:
    """The traits in a move's text, with the whole of it first. The result is shared."""

    def relative(match: re.Match[str]) -> str:
        return f"seat+{away}" if (away := (int(match[1]) - seat) % players) else "myself"

    text = _SEAT.sub(relative, text)
    verb, *others = text.split() or [""]
    traits = {text: 1.0, f"{verb} …": 1.0} if others else {text: 1.0}
    if len(others) > 1:
        traits |= {f"{verb} … {word}": 1.0 for word in others}
    if not is_place(text) and (number := _NUMBER.search(text)):
        traits[f"{verb if others else ''} (how much)"] = float(number[0])
    return traits


def is_place(trait: str) -> bool:
    """Whether it names a cell, as in "lay 2,1"."""
    return _PLACE.search(trait) is not None


def _standing(state: State, seat: int, has_estimate: bool) -> tuple[float, float]:
    """The seat's points and the others' mean. Higher is better."""
    seats = range(state.game.players)
    guesses = has_estimate and not state.is_over
    points = [state.estimate(each) for each in seats] if guesses else state.scores()
    sign = -1 if state.game.lowest_wins else 1
    return sign * points[seat], sign * (fsum(points) - points[seat]) / max(len(seats) - 1, 1)


def _add_ratings(traits: list[Numbers], ratings: Sequence[float]) -> None:
    best = max(ratings)
    for found, rating in zip(traits, ratings, strict=True):
        found[GAIN] = 0.0 if rating == best else -log1p(min(best - rating, _MAX_RATING_GAP))
    _mark_best(traits, ratings)


def _mark_best(traits: list[Numbers], worths: Sequence[float]) -> None:
    best = max(worths)
    for found, worth in zip(traits, worths, strict=True):
        if worth == best:
            found[BEST] = 1.0


# The bot.

#: It learns by trying many moves. In play it keeps this much closer to those that it prefers.
SHARPNESS = 4.0
# Where a move's gain is uncertain, it is the mean over so many redeals.
_DEALS = 6


@dataclass(frozen=True, eq=False, repr=False)
class Learned(BuiltIn):
    """The bot of `bw.learn`. It draws a move by its ratings, so that it can mix its play."""

    reader: Reader
    #: How many games it has learned from.
    games: int = 0
    #: What each trait is worth, whatever the facts.
    biases: Mapping[str, float] = field(default_factory=dict)
    #: For some traits, what each fact adds. `columns` has each fact's place in these lists.
    weights: Mapping[str, Sequence[float]] = field(default_factory=dict)
    columns: Mapping[str, int] = field(default_factory=dict)

    # Its reader makes its own redeals, where it needs any.
    looks: ClassVar[bool] = False

    def choose(self, state: State, moves: Sequence[Any], rng: Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        return moves[draw(chances(self.rate(state, moves, rng), SHARPNESS), rng)]

    def rate_moves(self, state: State) -> list[float]:
        """A number for each legal move. Higher is better, and only the differences mean much."""
        return [] if state.is_over else self.rate(state, state.legal_moves(), stream(0, "rating"))

    def rate(self, state: State, moves: Sequence[Any], rng: Random) -> list[float]:
        deals = _DEALS if self.reader.is_uncertain and self.reader.tries(moves) else 1
        ratings = [self.weigh(self.reader.look(state, moves, rng)) for _ in range(deals)]
        return [fsum(each) / deals for each in zip(*ratings, strict=True)]

    def weigh(self, look: Look) -> list[float]:
        """Each move's worth."""
        columns, weights, biases = self.columns, self.weights, self.biases
        known = [name for name in look.facts if name in columns]
        worths = {trait: biases.get(trait, 0.0) for traits in look.traits for trait in traits}
        if known:
            values = [look.facts[name] for name in known]
            # One more, so that this gives a tuple even for a single fact.
            pick = itemgetter(*[columns[name] for name in known], 0)
            for trait in worths.keys() & weights.keys():
                worths[trait] += fsum(map(mul, pick(weights[trait]), values))
        return [fsum(map(mul, map(worths.__getitem__, t), t.values())) for t in look.traits]

    def __deepcopy__(self, _: object) -> Learned:
        return self

    def __repr__(self) -> str:
        return f"<bot learned from {self.games:,} games>"


def chances(worths: Sequence[float], sharpness: float = 1.0) -> list[float]:
    """How likely each move is to be made: the softmax of their worths."""
    best = max(worths)
    odds = [exp(sharpness * (worth - best)) for worth in worths]
    total = fsum(odds)
    return [each / total for each in odds]


def draw(likelihoods: Sequence[float], rng: Random) -> int:
    """One of the places, each as likely as its number says."""
    point = rng.random()
    passed = (at for at, total in enumerate(accumulate(likelihoods)) if point < total)
    return next(passed, len(likelihoods) - 1)
