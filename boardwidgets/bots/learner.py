"""A bot that plays by learned weights, and how it reads the moves of a game that is new to it.

A move becomes *traits*, such as "buy Gold". A trait's worth is a weighted sum of the position's
facts, and a move is worth its traits.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import exp, fsum, log1p
from operator import itemgetter, mul
from random import Random
from typing import Any, ClassVar, NamedTuple

from ..core import State, features_of, outlook, stream
from ..core.chance import weighted_place
from .facts import Fields, Numbers
from .simple import BuiltIn, rate

# The traits that come from trying a move.
GAIN, RIVALS_GAIN, BEST = "(my gain)", "(rivals' gain)", "(what gains most at once)"
WINS, LOSES, AGAIN = "(wins)", "(loses)", "(moves again)"
# Where nothing is hidden these two are certain, so their worth need not be learned.
SURE_WIN, OPENS = "(wins for sure)", "(lets a rival win)"
_CERTAIN = {SURE_WIN: 100.0, OPENS: -100.0}
#: How a trait starts if it is a fact that the move changes, or one of the seat that it names.
DETAIL = "· "

_PLACE = re.compile(r"-?\d+, ?-?\d+")
_SEAT, _NUMBER = re.compile(r"Seat (\d+)"), re.compile(r"\d{1,6}")
# A verb's moves are tried if more than this share of them did not gain what they had before.
# The next moves of the turn are tried too if so many of those did not, since that costs more.
_MAX_SURPRISES, _MAX_LATER_SURPRISES = 0.02, 0.1
_MOVES_SURVEYED, _MAX_NEXT_MOVES = 8, 40
# Replies are tried if this share of the positions can be won at once, and if they are few enough.
_MIN_SUDDEN_WINS, _MAX_REPLIES = 0.03, 400
_MAX_RATING_GAP = 1000


class Look(NamedTuple):
    """A decision, as the bot sees it."""

    facts: Numbers
    #: For each move.
    traits: list[Numbers]
    #: How many moves were tried or rated to find them.
    tried: int = 0


class _Gains:
    """What some moves gained, each beside another that was on offer with it."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], float] = {}
        #: For each verb, whether each of its moves gained something else than it had before.
        self.surprises = defaultdict[str, list[bool]](list)
        #: Whether a gain has depended on a secret or on chance.
        self.is_uncertain = False

    def note(self, moves: Sequence[Any], worths: Sequence[float], first_again: float) -> None:
        """`first_again` is the worth of the first move on another deal."""
        self.is_uncertain |= first_again != worths[0]
        for move, worth in zip(moves, worths, strict=True):
            pair, gain = (str(move), str(moves[-1])), worth - worths[-1]
            if pair in self._known:
                self.surprises[_verb(move)].append(abs(self._known[pair] - gain) > 1e-6)
            self._known.setdefault(pair, gain)

    def varying(self, share: float) -> set[str]:
        return {verb for verb, each in self.surprises.items() if sum(each) > share * len(each)}


def _next_in_turn(before: State, after: State) -> list[State]:
    """Where the seat's next move can lead, if its turn goes on. Otherwise just `after`."""
    if (after.player, after.turn) != (before.player, before.turn):
        return [after]
    moves = after.legal_moves()
    return [after.advance(move) for move in moves[:: 1 + len(moves) // _MAX_NEXT_MOVES]]


def _is_won_by(seat: int, state: State) -> bool:
    return state.is_over and [*state.winners()] == [seat]


def _gain_to_come(before: State, after: State) -> float:
    seat = before.player or 0
    return max(outlook(end, seat) for end in _next_in_turn(before, after)) - outlook(after, seat)


class Reader:
    """Turns the decisions of one game into numbers. Some examples show it what to look for."""

    def __init__(self, examples: Sequence[State], rng: Random) -> None:
        #: The first words of the moves whose text says what they gain, so that none need be tried.
        self._plain_verbs: set[str] = set()
        #: Those of the moves whose gain comes with the next move of the turn.
        self._leading_verbs: set[str] = set()
        #: Whether what a move gains can depend on a secret or on chance.
        self.is_uncertain = False
        #: Whether nothing is hidden, and a careless move can let a rival win at once.
        self._has_threats = False
        observations = [state.to_observation(state.player, rng) for state in examples]
        self.fields = Fields(observations, examples[0].game.players)
        if not features_of(examples[0]).ratings:
            self._survey_moves(examples, rng)

    def _survey_moves(self, examples: Sequence[State], rng: Random) -> None:
        now, later, sudden_wins = _Gains(), _Gains(), 0
        for state in examples:
            seat, moves = state.player or 0, state.legal_moves()[-_MOVES_SURVEYED:]
            deal, other_deal = state.redeal(seat, rng), state.redeal(seat, rng)
            afters, other = [deal.advance(move) for move in moves], other_deal.advance(moves[0])
            outlooks = [outlook(after, seat) for after in afters]
            now.note(moves, outlooks, outlook(other, seat))
            sudden_wins += 0 < sum(map(partial(_is_won_by, seat), afters)) < len(afters)
            gains = [_gain_to_come(deal, after) for after in afters]
            later.note(moves, gains, _gain_to_come(deal, other))
        self.is_uncertain = now.is_uncertain
        is_open = not self.is_uncertain and not features_of(examples[0]).redeal
        self._has_threats = is_open and sudden_wins > _MIN_SUDDEN_WINS * len(examples)
        if not later.is_uncertain:
            self._leading_verbs = later.varying(_MAX_LATER_SURPRISES)
        varying = now.varying(_MAX_SURPRISES) | self._leading_verbs
        self._plain_verbs = now.surprises.keys() - varying

    def look(self, state: State, moves: Sequence[Any], rng: Random) -> Look:
        """This reads only the seat's observation and a redeal, so the state may be the true one."""
        seat, players = state.player or 0, state.game.players
        observation = state.to_observation(seat, rng)
        # These are amounts in every game.
        observation["turn"] = float(state.turn)
        observation["scores"] = [*map(float, observation.get("scores", ()))]
        facts = self.fields.facts(observation, seat)
        traits = [dict(words_of(str(move), seat, players)) for move in moves]
        _add_mentions(moves, traits, facts)
        for move, found in zip(moves, traits, strict=True):
            # The facts have only the rivals' mean, which cannot say whom to pick.
            if players > 2 and (named := _SEAT.search(str(move))):
                its = self.fields.facts_of_rival(observation, seat, int(named[1]))
                found.update({f"{DETAIL}{_verb(move)} {name}": n for name, n in its.items()})
        if features_of(state).ratings:
            _add_ratings(traits, rate(state.redeal(seat, rng), moves))
            return Look(facts, traits, len(moves))
        tried = self._try(state.redeal(seat, rng), moves, traits, rng) if self.tries(moves) else 0
        return Look(facts, traits, tried)

    def tries(self, moves: Sequence[Any]) -> bool:
        """Whether it makes these moves on a redeal, to see what they do."""
        return not self._plain_verbs.issuperset(map(_verb, moves))

    def _try(self, deal: State, moves: Sequence[Any], traits: list[Numbers], rng: Random) -> int:
        """Add the traits that show only when a move is made. Gives how many moves that took."""
        seat, has_estimate = deal.player or 0, features_of(deal).estimate
        # What else a move changes is mostly noise, if it depends on the deal.
        is_telling = not self.is_uncertain or is_place(str(moves[0]))
        is_telling &= _verb(moves[0]) not in self._leading_verbs
        before = deal.to_observation(None, rng) if is_telling else {}
        (own, rivals), leads, tried = _standing(deal, seat, has_estimate), [], 0
        for move, found in zip(moves, traits, strict=True):
            after = deal.advance(move)
            ends = _next_in_turn(deal, after) if _verb(move) in self._leading_verbs else [after]
            tried += len(ends)
            standings = [_standing(end, seat, has_estimate) for end in ends]
            own_after, rivals_after = max(standings, key=lambda pair: pair[0] - pair[1])
            found[GAIN], found[RIVALS_GAIN] = own_after - own, rivals_after - rivals
            leads.append(own_after - rivals_after)
            if after.is_over:
                found[WINS if seat in after.winners() else LOSES] = 1.0
            elif after.player == seat:
                found[AGAIN] = 1.0
            elif self._has_threats and len(moves) ** 2 <= _MAX_REPLIES:
                replies = [after.advance(reply) for reply in after.legal_moves()]
                found[OPENS] = any(_is_won_by(after.player or 0, end) for end in replies)
                tried += len(replies)
            if self._has_threats and _is_won_by(seat, after):
                found[SURE_WIN] = 1.0
            if is_telling:
                changes = self.fields.changes(before, after.to_observation(None, rng), seat)
                found.update({DETAIL + name: by for name, by in changes.items()})
        _mark_best(traits, leads)
        return tried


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


def _add_mentions(moves: Sequence[Any], traits: list[Numbers], facts: Numbers) -> None:
    """Where else the things that a move names are, so that what is learned of one serves all.

    With a Sun 9 in the trick, "play Sun 7" gets the trait "play: a higher one in trick".
    """
    mentions = defaultdict[str, list[tuple[str, int | None, float]]](list)
    for fact, amount in facts.items():
        if mention := _mention_in(fact):
            mentions[mention[0]].append((mention[1], mention[2], amount))
    for move, found in zip(moves, traits, strict=True):
        verb, _, thing = str(move).partition(" ")
        name, number = _name_and_number(thing)
        for path, other, amount in mentions.get(name, ()):
            how = "one"
            if number is not None and other is not None and number != other:
                how = "a higher one" if other > number else "a lower one"
            trait = f"{verb}: {how} in {path}"
            found[trait] = found.get(trait, 0.0) + amount


@lru_cache(maxsize=20_000)
def _mention_in(fact: str) -> tuple[str, str, int | None] | None:
    path, _, thing = fact.partition(": ")
    name, number = _name_and_number(thing)
    return (name, path, number) if name else None


@lru_cache(maxsize=20_000)
def _name_and_number(thing: str) -> tuple[str, int | None]:
    numbers = _NUMBER.findall(thing)
    return _NUMBER.sub("", thing).strip(), int(numbers[0]) if numbers else None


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
        return moves[weighted_place(chances(self.rate(state, moves, rng), SHARPNESS), rng)]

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
        for trait in worths.keys() & _CERTAIN.keys():
            worths[trait] += _CERTAIN[trait]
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
