"""The coaches of a puzzle and of a handout."""

from collections.abc import Sequence
from typing import Any

from boardwidgets.matches.match import EXPLORER
from boardwidgets.matches.playing import begin
from boardwidgets.matches.tree import Node
from boardwidgets.puzzles import Puzzle
from boardwidgets.puzzles.feedback import RIGHT, WRONG, quoted, scored
from boardwidgets.puzzles.handed_in import SHOWN, answer_name, answer_text
from boardwidgets.puzzles.puzzle import Judged

from ..protocol import CoachButton, Coaching, Download
from ..session.opening import Opening
from ..session.session import Cursor, Session
from .coach import PREVIEWS, VIEWER, Coach, button
from .presenter import Presenter
from .viewpoint import Viewer
from .words import move_in_words, named

HINT, AGAIN, SHOW = "hint", "again", "show"

# A bot's hint would tell the answer, and the others would rewrite which try was first.
_WITHHELD = frozenset({"hint", "undo", "redo", "comment", "promote", "delete", VIEWER, PREVIEWS})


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
            for text in self.puzzle.answers[0]:
                move = place.state.find_move(text)
                place = place.after(move, place.state.advance(move))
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
    opening = Opening(Session(_start(puzzle, names)))
    return Presenter(opening, viewer=seat, coach=coach_of(puzzle), **options)


def _start(puzzle: Puzzle, names: Sequence[str] | None) -> Cursor:
    # No bot is seated, so nothing happens after the solver's turn.
    return Cursor(begin(puzzle.state, [EXPLORER] * puzzle.state.game.players, None, names), 0)
