"""How a seat comes by a part, and how it fares when it is denied one, or made to take one.

A game only says which parts each seat had. Asked about a single move, it says what that move gives.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ..bots.simple import BotLike
from ..core import Game, State
from ..core.state import Ending
from ..matches import Match
from .runner import GameInPlay, PlayedGame, Restricted, replay

Use = Mapping[str, Any]

# A move that gives a part on so many other deals does not owe it to luck.
_DEALS = 2
# How many uses of each part are watched, and how many of the moves on offer at each.
_USES_WATCHED, _MOVES_WATCHED = 10, 100
# A part is passed over if it is offered so many times for each time that it is chosen.
_OFFERS_A_CHOICE = 5
# A seat that is made to take a part takes so many. One would be lost in the noise.
_COPIES = 3


def _gains(state: State, move: Any) -> dict[str, Use]:
    """The parts that a move gives its seat: at once, or whatever is chosen next in the turn."""
    after = state.advance(move)
    if found := _new_parts(state.player, state, move, after):
        return found
    last = _coming(state, after, -1)
    first = _coming(state, after, 0) if last else {}
    return {part: use for part, use in last.items() if part in first}


def _coming(start: State, state: State, place: int) -> dict[str, Use]:
    """What the seat gets by its own next choice, or once its rivals have all picked too."""
    is_own = state.player == start.player
    for _ in range(1 if is_own else start.game.players - 1):
        if state.is_over or state.turn != start.turn or (state.player == start.player) != is_own:
            break
        move = state.legal_moves()[place]
        before, state = state, state.advance(move)
        if found := _new_parts(start.player, before, move, state):
            return found
    return {}


def _new_parts(seat: int | None, state: State, move: Any, after: State) -> dict[str, Use]:
    def held(states: list[State], moves: list[Any]) -> list[Use]:
        return [use for use in state.game.part_uses(states, moves) or () if use["seat"] == seat]

    try:
        before, now = held([state], []), held([state, after], [move])
    except Exception:  # It may only know how to read a whole match.
        return {}
    new = Counter(use["part"] for use in now) - Counter(use["part"] for use in before)
    return {use["part"]: use for use in now if use["part"] in new}


def _taken(state: State, move: Any, among: Collection[str]) -> set[str]:
    """Those of the parts that the seat is sure to get by this move."""
    taken = _gains(state, move).keys() & among if among else set()
    for seed in range(_DEALS if taken else 0):
        taken &= _gains(state.redeal(state.player or 0, Random(seed)), move).keys()
    return taken


def _is_from_a_hand(state: State) -> bool:
    """Whether a rival cannot tell which moves the seat has."""
    moves = set(map(str, state.legal_moves()))
    deals = (state.redeal(state.next_player, Random(seed)) for seed in range(_DEALS))
    return any(set(map(str, deal.legal_moves())) != moves for deal in deals)


@dataclass
class Survey:
    """Watches the first uses of each part, to see how seats come by it."""

    #: A use of each part that some move would have given, whether or not the seat made it.
    offered: dict[str, Use] = field(default_factory=dict)
    _offers: Counter[str] = field(default_factory=Counter)
    _uses: Counter[str] = field(default_factory=Counter)
    _takes: Counter[str] = field(default_factory=Counter)
    _choices: Counter[str] = field(default_factory=Counter)
    _from_a_hand: int = 0

    def needs(self, parts: Iterable[str]) -> bool:
        return any(self._uses[part] < _USES_WATCHED for part in parts)

    def watch(self, match: Match, parts: Sequence[str]) -> None:
        """`parts` has an item for each use in the match."""
        self._uses.update(parts)
        for state, move in zip(match.states, match.moves, strict=False):
            for part in sorted(_taken(state, move, parts)):
                self._takes[part] += 1
                if self._choices[part] < _USES_WATCHED:
                    self._watch_choice(state, part)

    def _watch_choice(self, state: State, part: str) -> None:
        moves = state.legal_moves()
        offers = [_gains(state, move) for move in moves[:: 1 + len(moves) // _MOVES_WATCHED]]
        if not all(part in offer for offer in offers):
            offered = {name: use for offer in offers for name, use in offer.items()}
            self.offered |= offered
            self._offers.update(offered.keys())
            self._choices[part] += 1
            is_passed_on = any(use.get("drafted") for use in offered.values())
            self._from_a_hand += all(offers) and not is_passed_on and _is_from_a_hand(state)

    @property
    def chosen(self) -> list[str]:
        """The parts that seats get by choosing them, when they get them at all."""
        return [part for part in sorted(self.offered) if 2 * self._takes[part] >= self._uses[part]]

    def is_passed_over(self, part: str) -> bool:
        return self._offers[part] > _OFFERS_A_CHOICE * self._choices[part]

    @property
    def is_hand_played(self) -> bool:
        """Whether seats must play the parts from secret hands.

        A seat that is denied such a card is stuck with it, so even a useless one would seem vital.
        """
        return bool(self.chosen) and 2 * self._from_a_hand > self._choices.total()


def arrivals(matches: Iterable[Match]) -> Iterator[tuple[int, State, str]]:
    """Each time that a seat has a part to play that it did not keep from its move before."""
    known: dict[str, set[str]] = {}

    def played_by(state: State, move: Any) -> set[str]:
        parts = known.get(text := str(move)) or set(_gains(state, move))
        # A move such as "play 2" stands for another part in another hand.
        if all(part in text for part in parts):
            known[text] = parts
        return parts

    for row, match in enumerate(matches):
        kept = defaultdict[int | None, set[str]](set)
        for state, move in zip(match.states, match.moves, strict=False):
            hand = {part for each in state.legal_moves() for part in played_by(state, each)}
            yield from ((row, state, part) for part in sorted(hand - kept[state.player]))
            kept[state.player] = hand - played_by(state, move)


def _takes(part: str, state: State, move: Any) -> bool:
    return bool(_taken(state, move, [part]))


def _passes_over(part: str, state: State, move: Any) -> bool:
    return not _takes(part, state, move)


class Trial(NamedTuple):
    part: str
    seat: int
    #: How the game ended with more of the part, and with less.
    more: Ending
    less: Ending
    #: How many the seat was made to take, or 0 if it was denied the part.
    forced: int


@dataclass(frozen=True)
class Trials:
    """Goes back to where a seat first took a part, and plays on with that seat denied it.

    That cannot rate a part that the bots neglect, so the first seat that could take one is made to.
    Only what came before decides where a trial starts, so the game as played is a fair control.
    """

    game: Game
    #: Each a game, and the parts to try in it.
    plan: Sequence[tuple[PlayedGame, Sequence[str]]]
    neglected: set[str]
    #: A bot for each name in those games.
    bots: Mapping[str, BotLike]
    #: Whether these very bots played them. If not, they play the control too.
    are_the_players: bool

    def __call__(self, index: int) -> list[Trial]:
        played, parts = self.plan[index]
        match, left, found = replay(self.game, played), set(parts), []
        for state, move in zip(match.states, match.moves, strict=False):
            due = _taken(state, move, left - self.neglected)
            for offer in state.legal_moves() if left & self.neglected else ():
                due |= _taken(state, offer, left & self.neglected)
            left -= due
            found += [self._try(played, state, part) for part in sorted(due)]
        return found

    def _try(self, played: PlayedGame, state: State, part: str) -> Trial:
        seat = state.player or 0

        def play(**restriction: Any) -> tuple[Ending, int]:
            bots = [deepcopy(self.bots[name]) for name in played.bots]
            bots[seat] = restricted = Restricted(bots[seat], **restriction)
            game = GameInPlay(state, played.bots, played.seed)
            game.play(bots, "trial")
            return game.ending(), restricted.bans_left

        control = Ending(played.scores, played.winners) if self.are_the_players else play()[0]
        if part in self.neglected:
            forced, left = play(ban=partial(_passes_over, part), bans_left=_COPIES)
            return Trial(part, seat, forced, control, max(_COPIES - left, 1))
        return Trial(part, seat, control, play(ban=partial(_takes, part), asks_first=True)[0], 0)
