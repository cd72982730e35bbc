"""Who plays together. Partners each have the whole of a win, and rivals who tie split it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from .chance import choice, stream
from .game import Game
from .state import State

# Seats that look like partners are watched for so many random games, or so many moves in all.
_GAMES_WATCHED, _MOVES_WATCHED = 40, 4000


@dataclass(frozen=True)
class Teams:
    #: For each seat, the first seat of its team. A seat with no partner is a team of one.
    of_seat: tuple[int, ...]
    #: Whether each game makes its own teams, as secret roles do. Its winners are then one team.
    are_dealt: bool = False

    @property
    def count(self) -> int:
        return len(set(self.of_seat))

    def among(self, seats: Iterable[int]) -> set[int]:
        """The teams that these seats play for."""
        return {self.of_seat[seat] for seat in seats}

    def win_shares(self, winners: Collection[int]) -> list[float]:
        """Each seat's share of the win: 1/k if its team is one of k that won."""
        seats = range(len(self.of_seat))
        tied = 1 if self.are_dealt and len(winners) < len(seats) else len(self.among(winners))
        return [1 / tied if seat in winners else 0.0 for seat in seats]


def teams_of(game: Game, known_winners: Iterable[Collection[int]] = ()) -> Teams:
    """Partners are seats that nothing sets apart: neither the known games, nor some random ones.

    The known games are not enough, since good rivals may draw every one of them.
    """
    return next(filter(None, finding_teams(game, known_winners)))


def finding_teams(game: Game, known_winners: Iterable[Collection[int]]) -> Iterator[Teams | None]:
    """`None` after each move that it watches, so that a board can pause there. Then the teams."""
    seats, winners = range(game.players), set(map(frozenset, known_winners))
    of_seat, scores = (0,) * game.players, set[tuple[float, ...]]()
    for won in winners:
        of_seat = _split(of_seat, [seat in won for seat in seats])
    rivals, has_own_winners = Teams(tuple(seats)), False
    # An error in the game's code is for the caller's own games to report.
    with suppress(Exception):
        for state in islice(_random_states(game), _MOVES_WATCHED):
            has_own_winners = type(state).winners is not State.winners
            scores.add(tuple(state.scores()))
            if not has_own_winners:
                # The best score wins, so a seat that is ever ahead of another is its rival.
                of_seat = _split(of_seat, state.scores())
            elif state.is_over:
                winners.add(won := frozenset(state.winners()))
                of_seat = _split(of_seat, [seat in won for seat in seats])
            may_be_dealt = has_own_winners and _could_be_teams(winners, len(seats))
            yield rivals if of_seat == rivals.of_seat and not may_be_dealt else None
    if has_own_winners:
        were_tested = any(winners) or (bool(winners) and len(scores) > 1)
    else:
        were_tested = len(scores) > 1
    # Where nothing is ever won or scored, seats that fare alike only draw.
    yield Teams(of_seat, are_dealt=of_seat == rivals.of_seat) if were_tested else rivals


def _could_be_teams(winners: Iterable[Collection[int]], players: int) -> bool:
    """Rivals who tie also win alone. But where two never tie, three or more are a team."""
    sizes = set(map(len, winners)) - {0, players}
    return players > 2 and (1 not in sizes or (players > 3 and sizes == {1, players - 1}))


def _split(of_seat: Sequence[int], results: Sequence[object]) -> tuple[int, ...]:
    """The teams, with the seats that had unlike results set apart."""
    pairs = list(zip(of_seat, results, strict=True))
    return tuple(map(pairs.index, pairs))


def _random_states(game: Game) -> Iterator[State]:
    for seed in range(_GAMES_WATCHED):
        state, rng = game.start(seed), stream(seed, "teams")
        yield state
        while not state.is_over:
            state = state.advance(choice(state.legal_moves(), rng))
            yield state
