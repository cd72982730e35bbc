"""The coach of a review, and the button that starts one at the end of a game."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from boardwidgets.core import counted
from boardwidgets.matches.match import Match, last_player, tree_of, with_tree
from boardwidgets.matches.mistakes import Mistake, Retry, Reviewed, Reviewer
from boardwidgets.matches.table import HUMAN
from boardwidgets.matches.tree import Node, Tree

from ..protocol import Choices, CoachButton, Coaching, Mark
from ..session.opening import Opening, renamed
from ..session.session import Cursor, Session
from .coach import VIEWER, Coach, button
from .presenter import Presenter
from .puzzles import AGAIN, SHOW
from .viewpoint import Viewer
from .words import move_in_words

REVIEW, NEXT, DONE = "review", "next", "done"

_VERDICTS = {True: "Better.", False: "Not the best.", None: "Too close to call."}
# Progress is told in steps of so many per cent, since each is a message to the page.
_PROGRESS_STEP = 5


class ReviewCoach(Coach):
    """Leads from mistake to mistake. Each try at one stays in the match, as a variation."""

    # A hint would tell the answer, and the others could remove the line that was reviewed.
    withheld = frozenset({"hint", "undo", "redo", "resume", "promote", "delete", VIEWER})
    lets_bots_reply = False

    def __init__(self, review: Reviewed, dismiss: Callable[[], None] | None = None) -> None:
        self.seat, self._review, self._dismiss = review.seat, review, dismiss
        tree = tree_of(review.match)
        self._end = tree.end
        #: By the position before each, in the order of the game.
        self._mistakes = {tree.path[each.step]: each for each in sorted(review.mistakes)}
        self._retries: dict[Node, Retry] = {}
        self._shown: set[Node] = set()

    def coaching(self, place: Cursor) -> Coaching:
        node, name = place.node, place.match.names[self._review.seat]
        verdict, right, words = "", None, ""
        if mistake := self._mistakes.get(node):
            sentence = move_in_words(self._end.at(node.step + 1), place.match.names)
            subject = f"{sentence} That" if sentence else f"“{mistake.move}”"
            task = f"{self._heading(node)} {subject} loses {mistake.cost}. Try another move."
            buttons = [button(SHOW, "Show me"), *self._ways_on(place)]
        elif node.parent and (mistake := self._mistakes.get(node.parent)):
            sentence = move_in_words(node, place.match.names) or f"“{node.move}”"
            task = f"At step {mistake.step}: {sentence}"
            right, words = self._retry(mistake, node)
            verdict = "A better move." if node in self._shown else _VERDICTS[right]
            buttons = [button(AGAIN, "Try again", primary=not right)]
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
        lines = (line for line in place.match.variations if tree_of(line).end is self._end)
        game = Cursor(next(lines, self._review.match), self._end.step)
        if button == NEXT:
            return game._replace(step=self._next_step(place))
        if button == AGAIN:
            return game._replace(step=place.step - 1)
        if button == SHOW:
            move = place.state.find_move(self._mistakes[place.node].better)
            better = game._replace(step=place.step).after(move, place.state.advance(move))
            self._shown.add(better.node)
            return better
        if self._dismiss:
            self._dismiss()
        return game

    def annotated(self, match: Match) -> Match:
        """The match with a comment at each of its mistakes, and the better moves as variations."""
        tree = tree_of(match)
        for node, mistake in self._mistakes.items():
            if node in tree.nodes:
                move = node.state.find_move(mistake.better)
                tree = tree.follow(tree.nodes[node])
                tree = _noted(
                    tree, node, f"{self._heading(node)} the next move loses {mistake.cost}."
                )
                tree = tree.with_move(node.step, move, node.state.advance(move))
                tree = _noted(tree, tree.end.at(node.step + 1), "A better move.")
        return with_tree(match, tree.follow(tree_of(match).following))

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

    def _ways_on(self, place: Cursor, *, primary: bool = False) -> list[CoachButton]:
        """After the last mistake comes the way out, if there is one, and else the first again."""
        if any(node.step > self._reached(place) for node in self._mistakes):
            return [button(NEXT, "Next", primary=primary)]
        if self._dismiss:
            return [button(DONE, "Done", primary=primary)]
        is_only = list(self._mistakes) in ([], [place.node], [place.node.parent])
        return [] if is_only else [button(NEXT, "First", primary=primary)]

    def _reached(self, place: Cursor) -> int:
        """The last step of the reviewed game on the way to this place."""
        return tree_of(self._review.match).fork(place.node)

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
    """Stays out of the way, but for a button at the end of a game."""

    presenter: Presenter

    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer
        self._reviews: dict[tuple[Node, int], Reviewed] = {}

    def offer(self, place: Cursor) -> CoachButton | None:
        return button(REVIEW, "Review this game") if place.step and place.state.is_over else None

    def press(self, button: str, place: Cursor) -> Cursor:
        seats, seat = [last_player(each) for each in place.match.seats], self.presenter.viewer
        if seat is None:
            seat = seats.index(HUMAN) if HUMAN in seats else 0
        if (place.node, seat) not in self._reviews:
            self.presenter.coach = waiting = _Waiting(self.presenter.session, place)
            try:
                waiting.report(0)
                # The button reviews the line on show, even if that is not the game that was played.
                shown = with_tree(place.match, replace(place.tree, played=place.tree.following))
                self._reviews[place.node, seat] = self._reviewer(shown, seat, waiting.report)
            finally:
                self._come_back()
                self.presenter.session.go(place)
        review = self._reviews[place.node, seat]
        self.presenter.coach = ReviewCoach(review, self._come_back)
        return place._replace(step=_first_step(review))

    def _come_back(self) -> None:
        self.presenter.coach = self


def present_with_offer(opening: Opening, reviewer: Reviewer, **options: Any) -> Presenter:
    """A presenter that offers to review a finished game. The options are those of `Presenter`."""
    offer = ReviewOffer(reviewer)
    offer.presenter = Presenter(opening, coach=offer, **options)
    return offer.presenter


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
    return Presenter(Opening(session), coach=ReviewCoach(review), **options)


def _first_step(review: Reviewed) -> int:
    return min((mistake.step for mistake in review.mistakes), default=len(review.match.moves))
