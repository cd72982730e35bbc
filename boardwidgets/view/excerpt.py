"""The part of a board that an export holds."""

from dataclasses import replace

from ..core import brief
from ..core.state import check_viewer
from ..matches.match import tree_of
from ..matches.table import HUMAN
from .controller import Controller, Viewer
from .opening import EXPLORER, stretch


def excerpt(
    board: Controller,
    *,
    step: int | None = None,
    steps: tuple[int, int] | None = None,
    viewer: int | Viewer | None = Viewer.AUTO,
    overlay: str | None = None,
) -> Controller:
    """A replay of the board, with these changes.

    It is drawn afresh, since the board's own frames include those of lines that were undone.
    """
    explorer = board.explorer
    match, first = explorer.match, explorer.first
    if steps is not None:
        match, first = stretch(match, steps)
        if first < explorer.first:
            raise IndexError(f"The board begins at step {explorer.first}, so not {brief(steps)}.")
    last = len(match.moves)
    if step is None:
        step = explorer.step if first <= explorer.step <= last else first
    seen_by = board.viewer if viewer is Viewer.AUTO else check_viewer(match.game, viewer)
    # The selection and the chances may tell of cards that another viewer cannot see.
    trusted = seen_by in (None, board.viewer)
    tree = tree_of(match)
    chances = {node.step: odds for node, odds in board._chances.items() if tree.holds(node)}
    # With no human seated, no bot plays on.
    seats = tuple(EXPLORER if seat == HUMAN else seat for seat in match.seats)
    return Controller(
        replace(match, seats=seats),
        step=step,
        steps=(first, last) if steps is not None or board.is_stretch else None,
        viewer=seen_by,
        overlay=board.overlay if overlay is None else overlay,
        selection=board.selection if trusted and step == explorer.step else None,
        chances=chances if trusted else None,
    )


def read_viewer(text: str | None) -> int | None:
    """A viewer as a command or a directive writes it."""
    word = (text or "").strip().lower()
    if word in ("all", "none"):
        return None
    if not word.isdecimal():
        raise ValueError(f"A viewer is a seat's number or 'all', not {brief(text or '')}")
    return int(word)
