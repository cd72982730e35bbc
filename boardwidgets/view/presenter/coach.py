"""Something that coaches: it sets a task on a board, gives verdicts and offers buttons."""

from collections.abc import Iterable

from boardwidgets.core import brief
from boardwidgets.matches.records import to_text

from ..protocol import REQUESTS, Choices, CoachButton, Coaching, Download, Mark
from ..session.session import Cursor

#: What a coach may withhold, besides the kinds of request: choosing another viewer, and being
#: told what a spot would score.
VIEWER, PREVIEWS = "viewer", "previews"


def all_but(*allowed: str) -> frozenset[str]:
    """What to withhold, so that only these are allowed."""
    return frozenset({*REQUESTS, VIEWER, PREVIEWS}) - set(allowed)


class Coach:
    """A presenter asks its coach about the place on show. This one stays out of the way."""

    #: What the page neither offers nor may ask for.
    withheld: frozenset[str] = frozenset()
    #: The seat whose view is shown, whoever the viewer would otherwise be.
    seat: int | None = None
    lets_bots_reply = True
    #: Whether someone who is looking back stays there when the game goes on.
    keeps_step = False

    def coaching(self, place: Cursor) -> Coaching | None:
        """What the page shows at this place. Make it with `say`."""
        return None

    def offer(self, place: Cursor) -> CoachButton | None:
        """A button for the prompt, which needs no bar of its own."""
        return None

    def press(self, button: str, place: Cursor) -> Cursor:
        """Where one of the buttons on show leads. The match there may have new lines."""
        return place

    def offers_moves(self, place: Cursor) -> bool:
        """Whether the page may offer moves here."""
        return True

    def check_move(self, place: Cursor) -> None:
        """Raise `ValueError` if not even a program may move here."""

    def download(self, place: Cursor) -> Download:
        """The file that the page saves."""
        name = f"{type(place.match.game).__name__.lower()}-match.json"
        return {"name": name, "text": to_text(place.match)}

    def note_saved(self, place: Cursor) -> None:
        """The page has saved that file."""

    def check_request(self, kind: str) -> None:
        if kind in self.withheld or kind not in REQUESTS:
            raise ValueError(f"This board does not allow {brief(kind)}.")

    def shown_choices(self, choices: Choices) -> Choices:
        """The choices, less what is withheld."""
        placing = choices["placing"]
        if not placing or PREVIEWS not in self.withheld:
            return choices
        spots = [{**spot, "note": ""} if spot["move"] else spot for spot in placing["spots"]]
        return {**choices, "placing": {**placing, "spots": spots}}  # type: ignore[typeddict-item]

    def say(
        self,
        task: str,
        words: str = "",
        *,
        verdict: str = "",
        right: bool | None = None,
        buttons: Iterable[CoachButton] = (),
        marks: Iterable[Mark] = (),
    ) -> Coaching:
        return {
            "task": task,
            "verdict": verdict,
            "right": right,
            "words": words,
            "buttons": list(buttons),
            "marks": list(marks),
        }


def button(name: str, label: str, *, primary: bool = False) -> CoachButton:
    """A button. The one named "download" saves the record, and is not passed to `press`."""
    return {"name": name, "label": label, "primary": primary}
