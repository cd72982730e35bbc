"""Whether what a game lists for `print_and_play` can be printed."""

from ..core.features import lists_components
from ..paper.ink import grey_warning
from ..paper.layout import PAPERS, lay_out
from ..paper.pages import pages_of
from ..paper.pieces import pieces_of
from .random_games import Checkup
from .report import Breach


def components_can_be_printed(checkup: Checkup) -> None:
    """Each is a shape with a size. What depends on the paper or the printer is only a note."""
    if not lists_components(checkup.game):
        return
    checkup.where = "in paper_components"
    listed = checkup.game.paper_components()
    try:
        pieces = pieces_of(listed)
    except (TypeError, ValueError) as error:
        raise Breach(str(error), "change what paper_components gives.") from error
    if not pieces:
        raise Breach("paper_components lists nothing to print.", "list a shape, or remove it.")
    if warning := grey_warning(pieces):
        checkup.notes.append(warning)
    for paper in PAPERS:
        try:
            sheets = lay_out(pieces, paper)
        except ValueError as error:
            checkup.notes.append(f"It cannot be printed on {paper.name}. {error}")
        else:
            list(pages_of(sheets, paper, ""))  # An unknown colour is found only when it is drawn.
