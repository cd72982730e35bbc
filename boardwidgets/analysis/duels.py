"""Trial games, and whether one bot is clearly ahead of another in them."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import islice

from ..bots.simple import BotLike
from ..core import Game, State
from ..core.teams import Teams
from ..matches.match import begin
from ..matches.referee import Referee
from .wording import Interval

# Careless players may never end a game, so a trial game is cut off here, with no winner.
_MAX_MOVES = 1500
_SURVEY_MOVES, _SURVEY_GAMES = 1000, range(3, 41)
# A good bot shows itself early. The looks overlap, so they count as fewer tests than they are.
_SEEDS_A_LOOK, _LOOKS = 10, 4


def states_of(game: Game, seats: BotLike | Sequence[BotLike], seed: int) -> list[State]:
    start, referee = begin(game, (), seed).states[0], Referee(seats, game.players, seed)
    return [start, *(state for _, state in islice(referee.run(start), _MAX_MOVES))]


def winners_of(last: State) -> Sequence[int]:
    return tuple(last.winners()) if last.is_over else ()


def survey(game: Game) -> list[list[State]]:
    """A few random games, always the same."""
    games: list[list[State]] = []
    for seed in range(_SURVEY_GAMES[-1]):
        games.append(states_of(game, "random", seed))
        if len(games) in _SURVEY_GAMES and sum(map(len, games)) > _SURVEY_MOVES:
            break
    return games


def duel(game: Game, teams: Teams, one: BotLike, other: BotLike, seed: int) -> float:
    """From −1 to 1: how much more one bot wins among copies of the other than the other way round.

    Partners play alike. With no rivals, the score decides between two wins or two losses.
    """
    seat, results = seed % game.players, []
    for bot, rival in ((one, other), (other, one)):
        seats = [bot if team == teams.of_seat[seat] else rival for team in teams.of_seat]
        last = states_of(game, deepcopy(seats), seed)[-1]
        win = teams.win_shares(winners_of(last))[seat]
        results.append((win, last.scores()[seat] * (-1 if game.lowest_wins else 1)))
    ours, theirs = results
    if teams.count > 1:
        return ours[0] - theirs[0]
    return float(ours > theirs) - float(ours < theirs)


def _lead(gains: Sequence[float], tests: int = 1) -> Interval:
    from .stats import Clusters

    return Clusters.of(range(len(gains))).mean(gains).interval(tests)


def is_ahead(gains: Sequence[float], tests: int = 1) -> bool:
    """Whether the results of some duels are clearly above 0."""
    return _lead(gains, tests)[1] > 0


def unclear_lead(game: Game, teams: Teams, bot: BotLike, seeds: int) -> Interval | None:
    """A bot's mean `duel` with random play, unless it is clearly ahead or no seat has a choice."""
    gains = []
    for seed in range(seeds):
        gains.append(duel(game, teams, bot, "random", seed))
        if len(gains) % _SEEDS_A_LOOK == 0 and is_ahead(gains, _LOOKS):
            return None
    states = (state for states in survey(game) for state in states[:-1])
    if is_ahead(gains) or all(len(state.legal_moves()) == 1 for state in states):
        return None
    return _lead(gains)
