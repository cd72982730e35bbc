"""The part of a board that an export holds."""

from boardwidgets.core import brief
from boardwidgets.core.state import check_viewer
from boardwidgets.matches.match import tree_of, with_tree

from ..presenter.presenter import Presenter
from ..presenter.puzzles import PuzzleCoach, present_puzzle
from ..presenter.reviews import ReviewCoach
from ..presenter.viewpoint import Viewer
from ..session.opening import Opening, stretch
from ..session.session import Cursor, Session


def excerpt(
    board: Presenter,
    *,
    step: int | None = None,
    steps: tuple[int, int] | None = None,
    viewer: int | Viewer | None = Viewer.AUTO,
    overlay: str | None = None,
) -> Presenter:
    """A replay of the board, with these changes.

    It is drawn again, since the board's own frames include those of lines that were undone.
    """
    (match, shown), first = board.place, board.first
    if isinstance(board.coach, PuzzleCoach):
        if step or steps is not None:
            raise ValueError("A puzzle's page starts at its position. Leave step and steps out.")
        overlay = board.overlay if overlay is None else overlay
        return present_puzzle(board.coach.puzzle, match.names, viewer=viewer, overlay=overlay)
    seen_by = board.viewer if viewer is Viewer.AUTO else check_viewer(match.game, viewer)
    # A review, the selection and the chances may tell of cards that another viewer cannot see.
    trusted = seen_by in (None, board.viewer)
    if hidden := board.hidden_from(seen_by):
        match = with_tree(match, tree_of(match).without(hidden))
    if isinstance(board.coach, ReviewCoach) and trusted:
        match = board.coach.annotated(match)
    if steps is not None:
        match, first = stretch(match, steps)
        if first < board.first:
            raise IndexError(f"The board begins at step {board.first}, so not {brief(steps)}.")
    if step is None:
        step = shown if first <= shown <= len(match.moves) else first
    chances = {
        node.step: odds for node, odds in board.chances.items() if tree_of(match).holds(node)
    }
    is_stretch = steps is not None or board.is_stretch
    session = Session(Cursor(match, first))
    session.uncut = board.session.uncut or board.place.match
    return Presenter(
        Opening(session, first if is_stretch else None),
        step=step,
        viewer=seen_by,
        overlay=board.overlay if overlay is None else overlay,
        selection=board.selection if trusted and step == shown else None,
        chances=chances if trusted else None,
        hides_variations=False,
    )


def read_viewer(text: str | None) -> int | None:
    """A viewer as a command or a directive writes it."""
    word = (text or "").strip().lower()
    if word in ("all", "none"):
        return None
    if not word.isdecimal():
        raise ValueError(f"A viewer is a seat's number or 'all', not {brief(text or '')}")
    return int(word)
