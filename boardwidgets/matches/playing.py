"""Starting a match, and playing one out."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..bots.base import BotLike
from ..core import Game, State, brief, check_seed
from .match import Match, tree_of, with_tree
from .table import HUMAN, Referee, game_error
from .tree import Node, Tree


def play(
    game: Game | State,
    bots: BotLike | Sequence[BotLike] = "greedy",
    seed: int | None = None,
    *,
    names: Sequence[str] | None = None,
) -> Match:
    """Let bots play a game to its end, from the start or from a state.

    `bots` is one bot for all seats, or a list. With no `seed`, the match gets a fresh one.
    """
    seed = check_seed(seed)
    referee = Referee(bots, rules_of(game).players, seed)
    if referee.humans:
        raise ValueError(f"bw.play seats only bots. For a {HUMAN!r}, use bw.Board(game, seats=…).")
    match = begin(game, referee.seats, seed, names)
    return extended(match, referee.run(match.states[0]))


def rules_of(start: object) -> Game:
    """The game of a game or a state, with a clear error for anything else."""
    game = start.game if isinstance(start, State) else start
    if isinstance(game, type) and issubclass(game, Game):
        raise TypeError(f"{game.__name__} is a class. Make a game from it: {game.__name__}().")
    if not isinstance(game, Game):
        raise TypeError(f"A game is a bw.Game, such as bw.Castles(players=3), not {brief(game)}.")
    return game


def begin(
    start: Game | State, seats: Sequence[str], seed: int | None, names: Sequence[str] | None = None
) -> Match:
    """A match with no moves yet."""
    game = rules_of(start)
    called = seat_names(names, game.players)
    try:
        state = start if isinstance(start, State) else game.start(seed)
    except Exception as error:
        raise game_error(error, 0, 0, seed, "setup") from error
    return Match(game, seed, tuple(seats), called, Tree((Node(state),), set_up=state is start))


def seat_names(names: Sequence[str] | None, players: int) -> tuple[str, ...]:
    """A name for each seat."""
    if names is None:
        return tuple(f"Seat {seat}" for seat in range(players))
    listed = () if isinstance(names, str) or not isinstance(names, Iterable) else tuple(names)
    if len(listed) != players or not all(isinstance(name, str) for name in listed):
        raise ValueError(f"names is a list of {players} texts, not {brief(names)}.")
    return listed


def extended(match: Match, played: Iterable[tuple[Any, State]]) -> Match:
    """The match with these moves, each with the state after it, added to the end of its line."""
    return with_tree(match, tree_of(match).extended(played))
