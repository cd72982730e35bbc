"""What the players of one match share. It knows no viewer, step on show or host."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from random import Random
from threading import RLock
from typing import Any, NamedTuple

from boardwidgets.bots import Search
from boardwidgets.bots.search import resolve
from boardwidgets.bots.simple import BotLike, is_ours, name_of
from boardwidgets.core import Game, RecordError, State, brief, check_seed
from boardwidgets.core.state import Stepwise, is_idle
from boardwidgets.matches import Match, records
from boardwidgets.matches.match import (
    EXPLORER,
    begin,
    by_hand,
    check_step,
    last_player,
    quick_bot,
    reseated,
    rules_of,
    seat_names,
    with_move,
    with_tree,
)
from boardwidgets.matches.referee import HUMAN, Referee, game_error
from boardwidgets.matches.tree import Node, Tree


class Cursor(NamedTuple):
    """A step of the line that a match follows."""

    match: Match
    step: int

    @property
    def tree(self) -> Tree:
        return self.match._tree

    @property
    def node(self) -> Node:
        return self.tree.end.at(self.step)

    @property
    def state(self) -> State:
        return self.node.state

    @property
    def is_end(self) -> bool:
        return self.step == self.tree.end.step

    def after(self, move: Any, state: State, by: str | None = None) -> "Cursor":
        """The place after a legal move. `by` made it, if that may not be the seat's own player."""
        return Cursor(with_move(self.match, self.step, move, state, by), self.step + 1)

    def after_all(self, moves: Sequence[Any]) -> "Cursor":
        """The place after these moves, or their texts."""
        place = self
        for text in moves:
            move = place.state.find_move(text)
            place = place.after(move, place.state.advance(move))
        return place


class Session:
    """Makes each change to a match, lets the bots reply, and tells its listeners.

    With no `referee` nobody is seated, and whoever explores moves for every seat.
    """

    def __init__(
        self, latest: Cursor, referee: Referee | None = None, first: int | None = None
    ) -> None:
        #: The match, at the step where it last changed.
        self.latest = latest
        self.referee = referee
        #: The first step of the stretch that was cut from the match, if one was.
        self.first = first
        #: What a board says until the first move.
        self.notice = ""
        #: The match from which a stretch was cut, if one was. No viewer is sent any of it.
        self.uncut: Match | None = None
        self.humans = referee.humans if referee else []
        self.is_thinking = False
        self.past: list[Cursor] = []
        self.future: list[Cursor] = []
        #: Each is called after a change, and may itself make another.
        self.listeners: list[Callable[[], None]] = []
        #: Whoever reads a place and then acts on it holds this, since a click may come on a thread.
        self.lock = RLock()
        self._bots_lock = RLock()
        #: The bytes that the record surely has to spare. It is measured again when they run out.
        self._room = 0

    def awaits_bot(self, place: Cursor) -> bool:
        """Whether the line ends here with a bot still to move."""
        return place.is_end and self._bot_to_move(place)

    def play(self, place: Cursor, move: Any, *, replies: bool = True) -> None:
        """Make a move, and let the bots reply. An illegal one changes nothing."""
        state = place.state
        legal = state.find_move(move)
        try:
            after = state.advance(legal)
        except Exception as error:
            raise game_error(error, state.player, place.step, place.match.seed, legal) from error
        by = HUMAN if state.player in self.humans else by_hand(place.match, state)
        moved = self._moved(place, legal, after, by)
        if not self._completes_change(place):
            self._remember(place)
        go_on = self.let_bots_reply if replies else self.go
        go_on(moved)

    def revise(self, place: Cursor, moves: Sequence[Any]) -> None:
        """Replace the last moves by as many others. A line that goes on from here is kept."""
        after = place._replace(step=place.step - len(moves)).after_all(moves)
        if place.is_end:
            tree = after.tree.in_place_of(place.node)
            after = after._replace(match=with_tree(after.match, tree))
        self._edit(place, after)

    def before_choice(self, place: Cursor) -> Node | None:
        """Where a person made their last choice, if they may still take it back."""
        node, tree = place.node, place.tree
        is_seated = place.is_end and node.state.player in self.humans
        while is_seated and node.parent and isinstance(node.state, Stepwise):
            others = (end for end in tree.ends if end is not tree.end)
            if not node.state.can_take_back() or any(tree.fork(e) >= node.step for e in others):
                break
            if not is_idle((node := node.parent).state):
                return node
        return None

    def take_back(self, place: Cursor, node: Node) -> None:
        """Go back to that choice, and leave no variation."""
        tree = place.tree.without(set(place.tree.path[node.step + 1 :]))
        self._remember(place)
        self.go(Cursor(with_tree(place.match, tree), node.step))

    def let_bots_reply(self, place: Cursor) -> None:
        """Go on until a human is to move. The listeners hear before each turn of a bot."""
        while self._bot_to_move(place) and not place.is_end:
            place = place._replace(step=place.step + 1)
        self.latest, self.is_thinking = place, True
        try:
            if self.referee:
                self._run_bots(self.referee)
        finally:
            self.is_thinking = False
            self.go(self.latest)

    def comment(self, place: Cursor, text: str, node: Node) -> None:
        """Comment on a position of any line, and stay on the line being followed."""
        holder = next(line for line in place.match.variations if line._tree.holds(node))
        match = holder.comment(text, node.step).follow(place.tree.following)
        self._edit(place, Cursor(match, place.step))

    def promote(self, place: Cursor) -> None:
        self._edit(place, Cursor(place.match.promote(), place.step))

    def delete(self, place: Cursor) -> None:
        """Remove the line, and go back to where it branched."""
        match = place.match.delete()
        self._remember(place)
        self.go(Cursor(match, match._tree.fork(place.node)))

    def go(self, place: Cursor) -> None:
        """Take this as the match and the step, with no reply from the bots."""
        self.latest = place
        for listener in self.listeners:
            listener()

    def undo(self, place: Cursor) -> None:
        if self.past:
            self.future.append(place)
            self._room = 0
            self.go(self.past.pop())

    def redo(self, place: Cursor) -> None:
        if self.future:
            self.past.append(place)
            self._room = 0
            self.go(self.future.pop())

    def taking_turns(self, given: BotLike) -> BotLike:
        """The bot for another thread. A user's own may keep notes, so its calls never overlap."""
        bot = resolve(given)
        is_seated = self.referee and name_of(bot) in self.referee.seats
        lock = self._bots_lock if is_seated else RLock()

        def in_turn(state: State, rng: Random) -> Any:
            with lock:
                return bot(state, rng)

        return bot if is_ours(bot) else in_turn

    def check_size(self, match: Match) -> None:
        """Refuse a change after which the match could not be saved."""
        try:
            self._room = records.room_left(match)
        except RecordError as error:
            raise RecordError(
                f"That could not be saved, so it was not done. {error} "
                "Delete a variation or a comment to make room."
            ) from None

    def _moved(self, place: Cursor, move: Any, after: State, by: str) -> Cursor:
        moved = place.after(move, after, by)
        self._room -= records.size_of(move)
        if self._room < 0 or after.is_over or len(moved.tree.ends) > records.MAX_LINES:
            self.check_size(moved.match)
        return moved

    def _bot_to_move(self, place: Cursor) -> bool:
        return self.referee is not None and self.referee.bot_to_move(place.state)

    def _run_bots(self, referee: Referee) -> None:
        place, turn = self.latest, None
        replies = referee.run(place.state, place.step)
        while True:
            is_bot = place.state.player not in self.humans and self._bot_to_move(place)
            if place.state.turn != turn and is_bot:
                turn = place.state.turn
                self.go(place)
                # A listener that played or undid has taken the game over.
                if self.latest is not place:
                    return
            with self._bots_lock:
                reply = next(replies, None)
            if reply is None:
                return
            self.latest = place = self._moved(place, *reply, referee.seats[place.state.player or 0])

    def _edit(self, before: Cursor, after: Cursor) -> None:
        self.check_size(after.match)
        self._remember(before)
        self.go(after)

    def _completes_change(self, place: Cursor) -> bool:
        """Whether the sandbox has just lifted a room. One undo takes back both moves."""
        follows = place.is_end and bool(self.past) and self.past[-1].node is place.node.parent
        return follows and not self.future and getattr(place.state, "_is_halfway", False)

    def _remember(self, place: Cursor) -> None:
        self.past.append(place)
        self.future.clear()


# The session that a board opens, given a game, a state or a match.

Source = Game | State | Match
Seats = BotLike | Sequence[BotLike]


def open_session(
    source: Source,
    seats: Seats | None = None,
    seed: int | None = None,
    names: Sequence[str] | None = None,
    steps: tuple[int, int] | None = None,
) -> Session:
    """Seat the players, and let any bots move that should do so before the board shows."""
    notice = ""
    if not isinstance(source, Match):
        match, referee = _begin(source, seats, seed, names)
    elif seed is not None:
        raise ValueError("A match has its own seed. Leave seed= out.")
    else:
        match = renamed(source, names)
        if seats is None:
            referee, notice = _recorded_referee(match)
        else:
            referee = Referee(seats, match.game.players, match.seed)
            match = reseated(match, referee.seats)
    first, uncut = None, match
    step = len(match.moves) if referee or EXPLORER in match.seats else 0
    if steps is not None:
        match, first = stretch(match, steps)
        step = len(match.moves) if referee else first
    session = Session(Cursor(match, step), referee, first)
    session.uncut, session.notice = None if steps is None else uncut, notice
    if seats is not None or (steps is None and _may_play_on(match)):
        session.let_bots_reply(session.latest)
    return session


def renamed(match: Match, names: Sequence[str] | None) -> Match:
    return match if names is None else replace(match, names=seat_names(names, match.game.players))


def stretch(match: Match, steps: Any) -> tuple[Match, int]:
    """The match with nothing after the stretch `(first, last)`, and that first step."""
    if isinstance(steps, str) or not isinstance(steps, Sequence) or len(steps) != 2:
        raise ValueError(f"steps is a pair (first, last), not {brief(steps)}.")
    first, last = (check_step(step, len(match.moves)) for step in steps)
    if first > last:
        raise ValueError(f"steps={tuple(steps)} ends before it begins.")
    return with_tree(match, match._tree.cut(first, last)), first


def _begin(
    start: Game | State, seats: Seats | None, seed: int | None, names: Sequence[str] | None
) -> tuple[Match, Referee | None]:
    if not isinstance(start, Game | State | type):
        advice = " Try its .sandbox()." if hasattr(start, "sandbox") else ""
        if isinstance(start, str | PathLike):
            advice = " Open a record with bw.load(path)."
        raise TypeError(f"A board shows a match, a game or a state, not {brief(start)}.{advice}")
    players, seed = rules_of(start).players, check_seed(seed)
    if seats is None and isinstance(start, State):
        return begin(start, [EXPLORER] * players, seed, names), None
    if seats is None:
        seats = [HUMAN, *[quick_bot(begin(start, (), seed).states[0])] * (players - 1)]
    referee = Referee(seats, players, seed)
    return begin(start, referee.seats, seed, names), referee


def _recorded_referee(match: Match) -> tuple[Referee | None, str]:
    """The seats of a game that a human left unfinished, and what to say about them."""
    players = [last_player(seat) for seat in match.seats]
    if HUMAN not in players or match.states[-1].is_over:
        return None, ""
    # A record names a bot of the user's own, but cannot hold it.
    missing = sorted({seat for seat in players if seat != HUMAN and not _our_bot(seat)})
    stand_in = quick_bot(match.states[0])
    seats = [stand_in if seat in missing else seat for seat in players]
    notice = (
        f"{stand_in.capitalize()} stands in for {', '.join(map(repr, missing))}. "
        "To seat your own bot, pass seats=."
    )
    return Referee(seats, len(seats), match.seed), notice if missing else ""


def _may_play_on(match: Match) -> bool:
    """Whether bots that nobody asked for may move: never in a finished game, and never slowly."""
    bots = (_our_bot(last_player(seat)) for seat in match.seats)
    is_slow = any(isinstance(bot, Search) and bot.playouts > Search().playouts for bot in bots)
    return not is_slow and match._tree.finished_line is None


def _our_bot(name: str) -> object:
    try:
        return resolve(name)
    except ValueError:
        return None
