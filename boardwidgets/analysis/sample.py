"""A study's games as the statistics need them, and who played them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..bots.learner import Learned
from ..bots.search import resolve
from ..bots.simple import BotLike, Greedy, Random, is_ours, name_of
from ..bots.solver import Perfect
from ..core import Game, PlayError, RecordError, State, features_of
from ..games import built_in_games
from ..matches import Match
from ..matches.match import EXPLORER
from ..matches.referee import HUMAN
from .arguments import MIN_SEEDS, check_count
from .default_bot import SEEDS
from .duels import survey, unclear_lead
from .stats import Array, Clusters
from .study import Study
from .wording import Interval, listed, shorten
from .workers import progress_bar

_MAX_NAMED = 6
_PEOPLE = {HUMAN, EXPLORER}
# Shorter games often run out of cards or cells, and that is no fault of the players.
_MIN_LIMIT = 20
_A_LIMIT = re.compile("max|limit")
# Lengths that differ by this share count as alike. So many games are replayed to see their ends.
_SAME_LENGTH, _GAMES_WATCHED = 0.05, 20
_MIN_SEEDS_TO_DOUBT = 20


class WhoPlayed(NamedTuple):
    """A finding holds only for these players. As text, it is their names: `greedy and random`."""

    names: tuple[str, ...]
    #: Whether a greedy bot played with nothing to go by but the score so far.
    unguided: bool
    #: Whether bots looked at positions whose secrets the game cannot hide from them.
    saw_secrets: bool
    #: What is wrong with the play itself, if anything.
    doubt: str = ""

    @classmethod
    def of(cls, state: State, bots: Iterable[tuple[str, BotLike]]) -> "WhoPlayed":
        """These named bots, in the game of this state."""
        named = dict(bots)
        kinds = [name_of(resolve(bot)) for bot in named.values()]
        return cls.of_names(state, kinds)._replace(names=tuple(named))

    @classmethod
    def of_names(cls, state: State, names: Iterable[str]) -> "WhoPlayed":
        """The players of a study, which keeps only their names."""
        unique, features = tuple(dict.fromkeys(names)), features_of(state)
        # A seat that changed hands names all who moved for it, as in "human+greedy".
        movers = {mover for name in unique for mover in name.split("+")}
        unguided = Greedy().name in movers and not (features.estimate or features.ratings)
        bots_look = bool(movers - _PEOPLE - {Random().name})
        return cls(unique, unguided, bots_look and features.secrets and not features.redeal)

    def __str__(self) -> str:
        names = dict.fromkeys("people" if name in _PEOPLE else name for name in self.names)
        if len(names) > _MAX_NAMED:
            bots = f"{len(set(self.names) - _PEOPLE)} bots"
            return f"people and {bots}" if _PEOPLE & set(self.names) else bots
        return listed([shorten(name) for name in names], _MAX_NAMED)

    @property
    def caveat(self) -> str:
        """A sentence to follow the finding, if the game left the bots without what they need."""
        if self.saw_secrets:
            return " The bots knew every secret: give the state a redeal method."
        doubt = f" Take care: {self.doubt}." if self.doubt else ""
        if not self.unguided:
            return doubt
        advice = "name no bot, or give the state an estimate method"
        return f"{doubt} Greedy had no estimate to go by: {advice}."


def doubt_about(
    study: Study, bots: Iterable[tuple[str, BotLike]], *, tries_bots: bool = True
) -> str:
    """Why the games of a study may not show good play. It may play some games to find out."""
    known = dict(bots)
    for name in dict.fromkeys(name for played in study._games for name in played.bots):
        with suppress(ValueError):
            known.setdefault(name, resolve(name))
    tried = {name: resolve(bot) for name, bot in known.items() if resolve(bot) != Random()}
    tried = tried if tries_bots else {}
    if any(isinstance(bot, Perfect) for bot in tried.values()):
        return ""
    # The study's own games stand, even if these others fail or are interrupted.
    with suppress(PlayError, RecordError, KeyboardInterrupt):
        return _hits_a_limit(study) or _no_better_than_random(study, tried)
    return ""


def _hits_a_limit(study: Study) -> str:
    """A limit shows as a counter that most games run to its top, though they need not."""
    indices = [index for index, played in enumerate(study._games) if not played.forfeit]
    if not indices:
        return ""
    lengths = np.array([study._games[index].turns for index in indices])
    usual = np.median(lengths)
    are_alike = np.mean(np.abs(lengths - usual) <= _SAME_LENGTH * usual) > 0.5
    if usual < _MIN_LIMIT or not are_alike or type(study.game) in built_in_games().values():
        return ""
    ends, others = [study.match(i).states[-1] for i in indices[:_GAMES_WATCHED]], survey(study.game)
    # Rivals' answers may add to `turn`, and then the game has a counter of its own.
    for name in (field.name for field in fields(ends[0])):
        lines: list[list[Any]] = [
            [getattr(state, name, None) for state in states] for states in others
        ]
        reached: list[Any] = [getattr(end, name, None) for end in ends]
        if not all(type(count) is int for line in (*lines, reached) for count in line):
            continue
        is_counter = all(set(np.diff(line)) <= {0, 1} for line in lines)
        finals = [*reached, *(line[-1] for line in lines)]
        top = max(finals)
        is_limit = min(finals) < (1 - 2 * _SAME_LENGTH) * top or _is_declared(study.game, top)
        if is_counter and is_limit and reached.count(top) > len(reached) / 2:
            return (
                f"most games stopped at about {usual:.0f} turns, which looks like a limit, so the "
                "players may not know how to end the game"
            )
    return ""


def _is_declared(game: Game, top: int) -> bool:
    """Whether a rule such as `max_rounds` sets this top. No player may be able to end sooner."""
    limits = [getattr(game, rule.name) for rule in fields(game) if _A_LIMIT.search(rule.name)]
    return any(top in (limit, limit * game.players) for limit in limits if type(limit) is int)


def _no_better_than_random(study: Study, bots: Mapping[str, BotLike]) -> str:
    game = study.game
    if not bots or (type(game) in built_in_games().values() and any(map(is_ours, bots.values()))):
        return ""
    # Other bots may be slow, so their test takes no longer than the study did.
    are_quick = all(isinstance(bot, Greedy | Learned) for bot in bots.values())
    seeds = SEEDS if are_quick else min(SEEDS, len(study) // len(bots))
    if seeds < _MIN_SEEDS_TO_DOUBT or (study.interrupted and not are_quick):
        return ""
    if not all(unclear_lead(game, study._teams, bot, seeds) for bot in bots.values()):
        return ""
    names = listed([shorten(name) for name in bots])
    return f"in {2 * seeds} test games, {names} did not do clearly better than random play"


class Sample:
    """A study's finished games, as arrays with a row for each game and a column for each seat."""

    def __init__(self, study: Study, games: int | None = None, progress: bool = True) -> None:
        """Take the first `games` that were not forfeited. Raises `ValueError` if too few."""
        limit = None if games is None else check_count("games", games, MIN_SEEDS)
        self._study, self._progress = study, progress
        self._indices = [i for i, o in enumerate(study._games) if o.forfeit is None][:limit]
        self.played = played_games = [study._games[index] for index in self._indices]
        self.clusters = Clusters.of([played.seed for played in played_games])
        if self.clusters.count < MIN_SEEDS:
            shared = (
                f" on only {self.clusters.count}" if self.clusters.count < len(played_games) else ""
            )
            raise ValueError(
                f"The study is too small: this needs at least {MIN_SEEDS} finished games on "
                f"different seeds, and it has {len(played_games)}{shared}. Play more games."
            )
        self.game = study.game
        self.players = study.game.players
        self.teams = study._teams
        self.scores: Array = np.array([played.scores for played in played_games], dtype=float)
        self.wins: Array = np.array([self.teams.win_shares(each.winners) for each in played_games])
        self.bots: Array = np.array([played.bots for played in played_games], dtype=object)
        self.turns: Array = np.array([played.turns for played in played_games])
        #: What makes a better score a higher number.
        self.sign = -1 if study.game.lowest_wins else 1

    def __len__(self) -> int:
        return len(self._indices)

    @property
    def known_bots(self) -> dict[str, BotLike]:
        """The bots that played, by name. A study from a file has none."""
        return dict(self._study._bots)

    @cached_property
    def who_played(self) -> WhoPlayed:
        names = tuple(dict.fromkeys(self.bots.flat))
        kinds = [name_of(resolve(bot)) for _, bot in self._study._bots]
        found = WhoPlayed.of_names(self.game.start(0), [*names, *kinds])
        return found._replace(names=names, doubt=self._study._doubt)

    @property
    def games(self) -> str:
        """The games, as a sentence names them."""
        which = "the first " if self._indices[-1] + 1 < len(self._study) else ""
        return f"{which}{len(self):,} games"

    @property
    def opening(self) -> str:
        """How a finding begins."""
        return f"In {self.games} played by {self.who_played}"

    @property
    def even(self) -> float:
        """Each seat's share of the wins, if all had the same."""
        return float(self.wins.mean())

    @property
    def is_contest(self) -> bool:
        return is_contest(self.wins)

    @property
    def has_points(self) -> bool:
        """If not, as in a duel or a race, only wins can tell how a seat fared."""
        return bool(self.scores.any())

    @property
    def margins(self) -> Array:
        """In each game, how far the best winner's score is from the best of the rest; 0 if tied."""
        points, won = self.sign * self.scores, self.wins > 0
        tops = np.where(won, points, -np.inf).max(axis=1)
        rest = np.where(won, -np.inf, points).max(axis=1)
        # Rivals who tie each have less than a whole win, however far behind a third is.
        decided = (self.wins.max(axis=1) == 1) & ~won.all(axis=1)
        return np.where(decided, tops - rest, 0.0)

    @property
    def seat_tests(self) -> int:
        # Partners are one test, and so are two teams, which mirror each other.
        return self.teams.count if self.teams.count > 2 else 1

    def seat_wins(self, looks: int = 1) -> list[Interval]:
        """Each seat's share of the wins. The intervals hold together, at so many looks at them."""
        return [self.clusters.share(wins).interval(looks * self.seat_tests) for wins in self.wins.T]

    def match(self, row: int) -> Match:
        return self._study.match(self._indices[row])

    def matches(self) -> Iterator[Match]:
        """Each game, replayed."""
        bar: dict[str, Any] = {"desc": "Replaying", "unit": "game", "delay": 3, "leave": False}
        for index in progress_bar(self._indices, shown=self._progress, **bar):
            yield self._study.match(index)


def is_contest(wins: Array) -> bool:
    """Whether the seats ever fare unalike. If not, wins cannot tell them apart."""
    return bool((wins != wins[..., :1]).any())
