"""The coaches of a puzzle, of a handout and of a review."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from boardwidgets.analysis.forecasts import Futures, Mistake, Retry, Reviewed, would_leak
from boardwidgets.core import counted, signed
from boardwidgets.matches.answers import RIGHT, WRONG, quoted, scored
from boardwidgets.matches.match import EXPLORER, Match, begin, last_player, with_tree
from boardwidgets.matches.puzzles import SHOWN, Judged, Puzzle, answer_name, answer_text
from boardwidgets.matches.referee import HUMAN
from boardwidgets.matches.tree import Node, Tree
from boardwidgets.scene.names import named

from .frames import move_in_words
from .presenter import VIEWER, Coach, Presenter, all_but, button
from .protocol import Choices, CoachButton, Coaching, Download, Mark
from .session import Cursor, Session, renamed
from .viewpoint import Viewer

# The coaches of a puzzle and of a handout.

HINT, AGAIN, SHOW = "hint", "again", "show"

# A bot's hint would tell the answer, and the others would rewrite which try was first.
_WITHHELD = all_but("move", "coach", "resume", "download", "saved")


class PuzzleCoach(Coach):
    """Judges each try. They all stay in the match, with the first as its main line."""

    # The record holds the hidden cards.
    withheld = _WITHHELD | {"download"}

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._hinted: set[Node] = set()

    def coaching(self, place: Cursor) -> Coaching:
        names, judged = place.match.names, self._judged(place)
        task = named(self.puzzle.task, names)
        if self._is_finished(judged):
            return self._on_finished(task, judged, place)
        is_hinted = place.node in self._hinted
        buttons = [button(HINT, "Hint")] if self.puzzle.hint and not is_hinted else []
        if self._has_begun(place):
            buttons.append(button(AGAIN, "Start again"))
        verdict, words = ("Hint:", named(self.puzzle.hint, names)) if is_hinted else ("", "")
        return self.say(task, words, verdict=verdict, buttons=[*buttons, *self._way_out()])

    def press(self, button: str, place: Cursor) -> Cursor:
        if button == HINT:
            self._hinted.add(place.node)
            return place
        place = place._replace(step=0)
        if button == SHOW and self.puzzle.answers:
            place = place.after_all(self.puzzle.answers[0])
            place = place._replace(match=place.match.comment(SHOWN, place.step))
        return place

    def offers_moves(self, place: Cursor) -> bool:
        return not self._is_finished(self._judged(place))

    def check_move(self, place: Cursor) -> None:
        start, state = self.puzzle.state, place.state
        if (state.player, state.turn) != (start.player, start.turn):
            raise ValueError("The solver's turn is over. To try again, set board.step = 0.")

    def _judged(self, place: Cursor) -> Judged:
        return self.puzzle._judge(place.match.moves[: place.step])

    def _is_finished(self, judged: Judged) -> bool:
        attempt, right = judged
        return right is not None or attempt.ends_turn or len(attempt.moves) == self.puzzle._length

    def _has_begun(self, place: Cursor) -> bool:
        return place.step > 0

    def _way_out(self) -> list[CoachButton]:
        return [button(SHOW, "Show me")]

    def _on_finished(self, task: str, judged: Judged, place: Cursor) -> Coaching:
        names, again = place.match.names, button(AGAIN, "Try again", primary=not judged.right)
        sentences = _sentences(judged, place)
        subject = f"{sentences} That" if sentences else quoted(judged.attempt)
        words = f"{subject} {named(scored(judged.attempt), names)}"
        if not judged.right:
            buttons = [again, *self._way_out()]
            return self.say(task, words, verdict=WRONG, right=False, buttons=buttons)
        words = f"{words} {named(self.puzzle.explanation, names)}".rstrip()
        if place.tree.comments.get(place.node) == SHOWN:
            return self.say(task, words, verdict="The answer:", buttons=[again])
        return self.say(task, words, verdict=RIGHT, right=True, buttons=[again])


class HandoutCoach(PuzzleCoach):
    """Has no answer to judge by. The match holds only the newest try, which is handed in."""

    withheld = _WITHHELD
    #: The last position of the try that was saved.
    _saved: Node | None = None

    def download(self, place: Cursor) -> Download:
        if not place.match.moves:
            raise ValueError("There is no answer to save yet. Make your move first.")
        return {"name": self._file_name, "text": answer_text(place.match)}

    def note_saved(self, place: Cursor) -> None:
        self._saved = place.tree.end

    def press(self, button: str, place: Cursor) -> Cursor:
        if button == AGAIN:
            return _start(self.puzzle, place.match.names)
        return super().press(button, place)

    def offers_moves(self, place: Cursor) -> bool:
        return place.is_end and super().offers_moves(place)

    def check_move(self, place: Cursor) -> None:
        if not place.is_end or self._judged(place).attempt.ends_turn:
            raise ValueError("A handout holds one answer. To change it, call board.undo().")

    @property
    def _file_name(self) -> str:
        return answer_name(self.puzzle._title, self.puzzle.state, self.puzzle.task)

    def _judged(self, place: Cursor) -> Judged:
        # The answer is the whole try, whichever of its steps is on show.
        return self.puzzle._judge(place.match.moves)

    def _has_begun(self, place: Cursor) -> bool:
        return bool(place.match.moves)

    def _way_out(self) -> list[CoachButton]:
        return []

    def _on_finished(self, task: str, judged: Judged, place: Cursor) -> Coaching:
        buttons = [button(AGAIN, "Change it")]
        # Where it cannot be saved, it is copied, so it is spelt as `check` takes it.
        words = f"{quoted(judged.attempt)}."
        if "download" in self.withheld:
            return self.say(task, words, verdict="Your answer:", buttons=buttons)
        words = _sentences(judged, place) or words
        if self._saved is place.tree.end:
            buttons.append(button("download", "Save again"))
            words = f"Hand in {self._file_name}, from your downloads. {words}"
            return self.say(task, words, verdict="Saved.", buttons=buttons)
        buttons.append(button("download", "Save it", primary=True))
        return self.say(task, words, verdict="Your answer:", buttons=buttons)


def _sentences(judged: Judged, place: Cursor) -> str:
    nodes = place.tree.path[1 : len(judged.attempt.moves) + 1]
    return " ".join(filter(None, (move_in_words(node, place.match.names) for node in nodes)))


def coach_of(puzzle: Puzzle) -> PuzzleCoach:
    return PuzzleCoach(puzzle) if puzzle.answers else HandoutCoach(puzzle)


def present_puzzle(
    puzzle: Puzzle,
    names: Sequence[str] | None = None,
    *,
    viewer: int | Viewer | None = Viewer.AUTO,
    **options: Any,
) -> Presenter:
    """The solver's view of a puzzle. The options are those of `Presenter`."""
    puzzle = puzzle._renewed()
    seat = puzzle.state.player
    if viewer not in (Viewer.AUTO, seat):
        raise ValueError(f"A puzzle shows only what seat {seat} sees. Leave the viewer out.")
    return Presenter(Session(_start(puzzle, names)), viewer=seat, coach=coach_of(puzzle), **options)


def _start(puzzle: Puzzle, names: Sequence[str] | None) -> Cursor:
    # No bot is seated, so nothing happens after the solver's turn.
    return Cursor(begin(puzzle.state, [EXPLORER] * puzzle.state.game.players, None, names), 0)


# The coach of a review, and the button that starts one at the end of a game.

REVIEW, NEXT, DONE, FUTURES = "review", "next", "done", "futures"

_VERDICTS = {True: "Better.", False: "Not the best.", None: "Too close to call."}
# Progress is told in steps of so many per cent, since each is a message to the page.
_PROGRESS_STEP = 5


class ReviewCoach(Coach):
    """Leads from mistake to mistake. Each try at one stays in the match, as a variation."""

    # A hint would tell the answer, and the others could remove the line that was reviewed.
    withheld = frozenset({"hint", "undo", "redo", "resume", "promote", "delete", VIEWER})
    lets_bots_reply = False

    def __init__(
        self, review: Reviewed, names: Sequence[str], dismiss: Callable[[], None] | None = None
    ) -> None:
        self.seat, self._review, self._names, self._dismiss = review.seat, review, names, dismiss
        tree = review.match._tree
        self._end = tree.end
        #: By the position before each, in the order of the game.
        self._mistakes = {tree.path[each.step]: each for each in sorted(review.mistakes)}
        self._retries: dict[Node, Retry] = {}
        self._forecasts = cache(review.forecasts)
        self._shown: set[Node] = set()

    def coaching(self, place: Cursor) -> Coaching:
        node, name = place.node, named(f"Seat {self.seat}", self._names)
        verdict, right, words = "", None, ""
        futures = [] if would_leak(node.state) else [button(FUTURES, "Why?")]
        if mistake := self._mistakes.get(node):
            made = self._told([self._end.at(node.step + 1)])
            task = f"{self._heading(node)} {made} Try another move."
            verdict, words = "Forecast:", self._loss(node, mistake)
            buttons = [button(SHOW, "Show me"), *futures, *self._ways_on(place)]
        elif tried := self._try(place):
            mistake, nodes = tried
            task = f"At step {mistake.step}: {self._told(nodes)}"
            right, words = self._retry(mistake, nodes[0])
            verdict = "A better move." if node in self._shown else _VERDICTS[right]
            buttons = [button(AGAIN, "Try again", primary=not right), *futures]
            buttons += self._ways_on(place, primary=bool(right))
            right = None if node in self._shown else right
        else:
            count = len(self._mistakes)
            task = f"{name}: {counted(count, 'mistake') if count else 'no mistake'} found."
            buttons = self._ways_on(place, primary=True)
        marks: list[Mark] = [
            {"step": at.step, "label": f"{self._heading(at)} {each.cost}"}
            for at, each in self._mistakes.items()
            if place.tree.holds(at)
        ]
        return self.say(task, words, verdict=verdict, right=right, buttons=buttons, marks=marks)

    def press(self, button: str, place: Cursor) -> Cursor:
        lines = (line for line in place.match.variations if line._tree.end is self._end)
        game = Cursor(next(lines, self._review.match), self._end.step)
        if button == NEXT:
            return game._replace(step=self._next_step(place))
        if button == AGAIN and (tried := self._try(place)):
            return game._replace(step=tried[0].step)
        if button == SHOW:
            better = game._replace(step=place.step).after_all(self._review.better_turn(place.step))
            self._shown.update(better.tree.path[place.step + 1 : better.step + 1])
            return better
        if self._dismiss:
            self._dismiss()
        return game

    def futures(self, place: Cursor) -> Futures:
        step, move = place.step, None
        if place.node not in self._mistakes and (tried := self._try(place)):
            step, move = tried[0].step, str(tried[1][0].move)
        found = [] if would_leak(place.state) else self._forecasts(step, move)
        labels = iter(["Better move", "Move of the game", "Your try"])
        return [(each._replace(label=next(labels)), trial) for each, trial in found]

    def annotated(self, match: Match) -> Match:
        """The match with a comment at each of its mistakes, and the better moves as variations."""
        tree = match._tree
        for node, mistake in self._mistakes.items():
            if node in tree.nodes:
                note = f"{self._heading(node)} the next move. Forecast: {self._loss(node, mistake)}"
                tree = _noted(tree.follow(tree.nodes[node]), node, note)
                place = Cursor(with_tree(match, tree), node.step)
                tree = place.after_all(self._review.better_turn(node.step)).tree
                tree = _noted(tree, tree.end.at(node.step + 1), "A better move.")
        return with_tree(match, tree.follow(match._tree.following))

    def offers_moves(self, place: Cursor) -> bool:
        return place.node in self._mistakes

    def check_move(self, place: Cursor) -> None:
        if not self.offers_moves(place):
            raise ValueError(
                "A review takes a move only at a mistake. To explore, use bw.Board(review.match)."
            )

    def shown_choices(self, choices: Choices) -> Choices:
        # A revision changes an earlier move, and not the one that is in question.
        return {**choices, "revisions": []}

    def _heading(self, node: Node) -> str:
        return f"Mistake {list(self._mistakes).index(node) + 1} of {len(self._mistakes)}:"

    def _loss(self, node: Node, mistake: Mistake) -> str:
        """A move that scores may still do worse than another, so the two are told apart."""
        after = self._end.at(node.step + 1).state
        gain = after.scores()[self._review.seat] - node.state.scores()[self._review.seat]
        start = f"It scores {signed(gain)} now, and in the end" if gain else "In the end"
        reason = "" if would_leak(after) else self._forecasts(node.step, None)[1][0].reason
        loss = f"{start} it does worse than another move by {mistake.cost}"
        return f"{loss}: {reason}." if reason else f"{loss}."

    def _try(self, place: Cursor) -> tuple[Mistake, Sequence[Node]] | None:
        """The mistake at which the moves that lead here were tried, and their positions."""
        start = place.tree.path[min(self._reached(place), max(place.step - 1, 0))]
        nodes = place.tree.path[start.step + 1 : place.step + 1]
        is_try = start in self._mistakes and (len(nodes) == 1 or place.node in self._shown)
        return (self._mistakes[start], nodes) if is_try else None

    def _ways_on(self, place: Cursor, *, primary: bool = False) -> list[CoachButton]:
        """After the last mistake comes the way out, if there is one, and else the first again."""
        if any(node.step > self._reached(place) for node in self._mistakes):
            return [button(NEXT, "Next", primary=primary)]
        if self._dismiss:
            return [button(DONE, "Done", primary=primary)]
        is_here = place.node in self._mistakes or self._try(place) is not None
        return [button(NEXT, "First", primary=primary)] if len(self._mistakes) > is_here else []

    def _reached(self, place: Cursor) -> int:
        """The last step of the reviewed game on the way to this place."""
        return self._review.match._tree.fork(place.node)

    def _next_step(self, place: Cursor) -> int:
        steps, reached = [node.step for node in self._mistakes], self._reached(place)
        return next((step for step in steps if step > reached), steps[0])

    def _retry(self, mistake: Mistake, node: Node) -> Retry:
        if node not in self._retries:
            try:
                self._retries[node] = self._review.check(mistake.step, node.move)
            except Exception as error:
                # Raised from here, it would keep the board from showing anything.
                failure = f"The game failed in a playout, with {type(error).__name__}."
                self._retries[node] = Retry(None, failure)
        return self._retries[node]

    def _told(self, nodes: Sequence[Node]) -> str:
        return " ".join(move_in_words(node, self._names) or f"“{node.move}”." for node in nodes)


def _noted(tree: Tree, node: Node, note: str) -> Tree:
    """A comment that is there already comes first."""
    return tree.commented(node.step, f"{tree.comments.get(node, '')} {note}".strip())


class _Waiting(Coach):
    """Shows how far a review has come."""

    def __init__(self, session: Session, place: Cursor) -> None:
        self._session, self._place = session, place
        self._percent: int | None = None

    def coaching(self, place: Cursor) -> Coaching:
        return self.say(f"Reviewing… {self._percent or 0}%")

    def report(self, share: float) -> None:
        percent = int(100 * share) // _PROGRESS_STEP * _PROGRESS_STEP
        if percent != self._percent:
            self._percent = percent
            self._session.go(self._place)


class ReviewOffer(Coach):
    """Stays out of the way, but for a button at the end of a game. It makes its own presenter."""

    def __init__(self, session: Session, **options: Any) -> None:
        self._reviews: dict[tuple[Node, int], Reviewed] = {}
        self.presenter = Presenter(session, coach=self, **options)

    def offer(self, place: Cursor) -> CoachButton | None:
        return button(REVIEW, "Review this game") if place.step and place.state.is_over else None

    def press(self, button: str, place: Cursor) -> Cursor:
        # Late, since pandas and matplotlib would slow down every first board.
        from boardwidgets.analysis.review import reviewed

        seats, seat = [last_player(each) for each in place.match.seats], self.presenter.viewer
        if seat is None:
            seat = seats.index(HUMAN) if HUMAN in seats else 0
        if (place.node, seat) not in self._reviews:
            self.presenter.coach = waiting = _Waiting(self.presenter.session, place)
            try:
                waiting.report(0)
                # The button reviews the line on show, even if that is not the game that was played.
                shown = with_tree(place.match, replace(place.tree, played=place.tree.following))
                self._reviews[place.node, seat] = reviewed(shown, seat, waiting.report)
            finally:
                self._come_back()
                self.presenter.session.go(place)
        review = self._reviews[place.node, seat]
        self.presenter.coach = ReviewCoach(review, self.presenter.names, self._come_back)
        return place._replace(step=_first_step(review))

    def _come_back(self) -> None:
        self.presenter.coach = self


def present_review(
    review: Reviewed,
    names: Sequence[str] | None = None,
    *,
    viewer: int | Viewer | None = Viewer.AUTO,
    **options: Any,
) -> Presenter:
    """The reviewed seat's view, at its first mistake. The options are those of `Presenter`."""
    if viewer not in (Viewer.AUTO, review.seat):
        raise ValueError(
            f"A review shows what seat {review.seat} saw. For another view, use "
            "bw.Board(review.match, viewer=...)."
        )
    session = Session(Cursor(renamed(review.match, names), _first_step(review)))
    coach = ReviewCoach(review, session.latest.match.names)
    return Presenter(session, coach=coach, **options)


def _first_step(review: Reviewed) -> int:
    return min((mistake.step for mistake in review.mistakes), default=len(review.match.moves))
