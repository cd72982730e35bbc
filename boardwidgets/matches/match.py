"""A game that was played, with its variations and comments, and playing one out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..bots.search import Search
from ..bots.simple import BotLike
from ..core import Game, State, brief, check_seed, features_of
from ..core.files import FilePath, write_atomically
from ..core.state import Stepwise
from .referee import HUMAN, Referee, game_error
from .tree import Node, Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: In `seats`, a person who moved for a seat that was not theirs, or for every seat.
EXPLORER = "explorer"


@dataclass(frozen=True, repr=False)
class Match:
    """A game as it was played. It never changes: each method gives a new match.

    It holds a tree of lines. `moves` and `states` are those of the line being followed.
    Make one with `bw.play` or `bw.load`.
    """

    game: Game
    seed: int | None
    #: Who played each seat: `"human"`, a bot's name, or `"my_bot+greedy"` if another took over.
    seats: tuple[str, ...]
    #: What each seat is called on the board.
    names: tuple[str, ...]
    _tree: Tree
    #: As `seats`, with those too who only tried other moves after the game was finished.
    _movers: tuple[str, ...] | None = field(default=None, compare=False)

    @cached_property
    def moves(self) -> tuple[Any, ...]:
        return tuple([node.move for node in self._tree.path[1:]])

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """The start, and the state after each move."""
        return tuple([node.state for node in self._tree.path])

    @property
    def comments(self) -> dict[int, str]:
        """The comments along the line being followed, by step."""
        tree = self._tree
        return {node.step: text for node, text in tree.comments.items() if tree.holds(node)}

    @cached_property
    def variations(self) -> tuple[Match, ...]:
        """This match as it is when following each of its lines. The main line is first."""
        return tuple(replace(self, _tree=self._tree.follow(line)) for line in self._lines)

    @property
    def played(self) -> Match:
        """This match following the game that was played, whatever was tried after its end.

        While no line is finished, that is the line being followed.
        """
        line = self._tree.finished_line
        return self if line is None else self.follow(line)

    @property
    def _lines(self) -> range:
        return range(len(self._tree.ends))

    def scores(self) -> Sequence[float]:
        """The scores at the end of the line."""
        return self._tree.end.state.scores()

    def winners(self) -> Sequence[int]:
        """The winning seats, or none while the game is unfinished."""
        last = self._tree.end.state
        return last.winners() if last.is_over else ()

    def play(self, move: Any, step: int | None = None) -> Match:
        """Make a move at a step, by default the last. A new move there starts a variation."""
        step = self._step(step)
        state = self._tree.end.at(step).state
        legal = state.find_move(move)
        return with_move(self, step, legal, state.advance(legal), by_hand(self, state))

    def follow(self, variation: int) -> Match:
        """Follow `variations[variation]`. The main line is 0."""
        if variation not in self._lines:
            raise IndexError(f"The variations are 0 to {self._lines[-1]}, not {brief(variation)}.")
        return with_tree(self, self._tree.follow(int(variation)))

    def promote(self) -> Match:
        """Make the line being followed the main line."""
        return with_tree(self, self._tree.promoted())

    def delete(self) -> Match:
        """Remove the line being followed, back to where it leaves another, and follow that."""
        if len(self._lines) == 1:
            raise ValueError("The only line of a match cannot be deleted.")
        return with_tree(self, self._tree.deleted())

    def comment(self, text: str, step: int | None = None) -> Match:
        """Comment on the position at a step, by default the last. Empty text removes a comment."""
        if not isinstance(text, str):
            raise TypeError(f"A comment is text, not {brief(text)}.")
        return with_tree(self, self._tree.commented(self._step(step), text))

    def save(self, path: FilePath) -> None:
        """Write the record, which `bw.load` opens."""
        from .records import to_text

        write_atomically(path, to_text(self))

    def plot_scores(self, ax: Axes | None = None) -> Any:
        """Plot each seat's score, turn by turn."""
        from ..analysis.charts import plot_scores

        return plot_scores(self.states, self.names, ax)

    def _step(self, step: int | None) -> int:
        return check_step(-1 if step is None else step, self._tree.end.step)

    def __repr__(self) -> str:
        scores = ", ".join(f"{score:g}" for score in self.scores())
        ending = "final scores" if self.states[-1].is_over else "unfinished at"
        lines = f", {len(self._lines)} lines" if len(self._lines) > 1 else ""
        game = type(self.game).__name__
        return f"<Match of {game}: {len(self.moves)} moves, {ending} {scores}{lines}>"


def with_tree(match: Match, tree: Tree) -> Match:
    """The match with these lines in place of its own."""
    if tree is match._tree:
        return match
    if match._movers and not _is_same_finished_game(tree, match._tree):
        return replace(match, _tree=tree, seats=match._movers, _movers=None)
    return replace(match, _tree=tree)


def with_move(match: Match, step: int, move: Any, after: State, by: str | None) -> Match:
    """The match after a legal move, which `by` made. `None` stands for the seat's own player."""
    tree = match._tree.with_move(step, move, after)
    seat, movers = tree.end.at(step).state.player or 0, list(match._movers or match.seats)
    is_new = tree.end not in match._tree.ends
    if is_new and by and by not in (movers[seat], last_player(movers[seat])):
        earlier = movers[seat].split("+") if _has_moved(match, seat) else []
        movers[seat] = "+".join([*(name for name in earlier if name != by), by])
        match = replace(match, _movers=tuple(movers))
    return with_tree(match, tree)


def reseated(match: Match, seats: Sequence[str]) -> Match:
    """The match with other players. A seat that has moved names its new one when that moves."""
    named = (old if _has_moved(match, at) else seats[at] for at, old in enumerate(match.seats))
    return replace(match, seats=tuple(named))


def last_player(seat: str) -> str:
    """Who holds a seat now, from its entry in `seats`."""
    return seat.rpartition("+")[2]


def by_hand(match: Match, state: State) -> str:
    """What the person who moves here is called in `seats`."""
    return HUMAN if last_player(match.seats[state.player or 0]) == HUMAN else EXPLORER


def _has_moved(match: Match, seat: int) -> bool:
    return any(node.parent and node.parent.state.player == seat for node in match._tree.nodes)


def _is_same_finished_game(one: Tree, other: Tree) -> bool:
    ours, theirs = one.finished_line, other.finished_line
    return ours is not None and theirs is not None and one.ends[ours] is other.ends[theirs]


def check_step(step: Any, last: int) -> int:
    """The step as an index from 0. A negative one counts from the end."""
    if isinstance(step, bool) or step not in range(-last - 1, last + 1):
        raise IndexError(f"The steps are 0 to {last}, not {brief(step)}.")
    return int(step) % (last + 1)


# Starting a match, and playing one out.

#: Strong enough for many games, and quick enough to wait for.
LIGHT_SEARCH = Search(playouts=16)


def play(
    game: Game | State,
    bots: BotLike | Sequence[BotLike] | None = None,
    seed: int | None = None,
    *,
    names: Sequence[str] | None = None,
) -> Match:
    """Let bots play a game to its end, from the start or from a state.

    `bots` is one bot for all seats, or a list. By default it is greedy, or a light search in a game
    with no `estimate` or `rate_moves`. With no `seed`, the match gets a fresh one.
    """
    seed = check_seed(seed)
    bots = quick_bot(begin(game, (), seed).states[0]) if bots is None else bots
    referee = Referee(bots, rules_of(game).players, seed)
    if referee.humans:
        raise ValueError(f"bw.play seats only bots. For a {HUMAN!r}, use bw.Board(game, seats=…).")
    match = begin(game, referee.seats, seed, names)
    return extended(match, referee.run(match.states[0]))


def quick_bot(state: State) -> str:
    """The bot for play that must start at once. Greedy is only as good as the game's advice."""
    features = features_of(state)
    # A tabletop position has an estimate, but that is only its points so far.
    is_advised = features.ratings or (features.estimate and not isinstance(state, Stepwise))
    return "greedy" if is_advised else LIGHT_SEARCH.name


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
    return with_tree(match, match._tree.extended(played))
