"""What a presenter and a page send each other. `make bundle` writes js/src/protocol.ts from it."""

from typing import Any, Literal, NamedTuple, NotRequired, TypeAlias, TypedDict, get_args

from boardwidgets.analysis.forecasts import Forecast
from boardwidgets.scene.panels import Arrival, Focus, Term

#: The values that the page may change.
INPUTS = ("_line", "step", "overlay", "selection", "viewer", "_uncovered", "_request")
#: The values that a replay needs.
REPLAY = (
    "_line",
    "step",
    "overlay",
    "selection",
    "viewer",
    "_frames",
    "_recent",
    "_outline",
    "_help",
)

RequestKind: TypeAlias = Literal[
    "move",
    "hint",
    "futures",
    "coach",
    "resume",
    "undo",
    "redo",
    "comment",
    "promote",
    "delete",
    "download",
    "saved",
]
#: Which points are drawn on the table.
Overlay: TypeAlias = Literal["last", "all", "off"]
#: As in SVG's `viewBox`: x, y, width and height.
Box: TypeAlias = tuple[float, float, float, float]
#: The markup of one SVG element, or the index of a group.
Child: TypeAlias = str | int

REQUESTS: tuple[str, ...] = get_args(RequestKind)
OVERLAYS: tuple[str, ...] = get_args(Overlay)

# Frames share these, and name them by their index in a batch.


class Group(NamedTuple):
    transform: str
    #: The markup of its other attributes, each after a space.
    attributes: str
    children: tuple[Child, ...]


class Item(NamedTuple):
    """A drawing, and the part of it to show."""

    drawing: int
    box: Box


class Panel(NamedTuple):
    name: str
    place: Literal["top", "main", "seat", "side", "bottom"]
    seat: int | None
    title: str
    note: str
    #: A tray has many, which wrap. Any other panel has one, which is scaled, and may have a
    #: second to show in its place on an upright screen.
    items: tuple[int, ...]
    is_tray: bool
    #: The tab that it waits in, if it is not always on show.
    tab: str
    reasons: tuple[int, ...]
    focus: int | None
    arrivals: tuple[int, ...]


class Line(NamedTuple):
    id: str
    source: str
    label: str
    points: float
    pieces: tuple[str, ...]


class Ledger(NamedTuple):
    lines: tuple[int, ...]
    #: An earlier ledger, a start and an end. This one is that one with `lines` in that stretch.
    splice: tuple[int, int, int] | None = None


class Reason(NamedTuple):
    piece: str
    title: str
    total: float | None
    terms: tuple[int, ...]
    notes: tuple[str, ...]
    #: Other pieces and lines that the notes speak of.
    concerns: tuple[str, ...]


class Parts(TypedDict):
    """Each part travels as a dict."""

    groups: list[Group]
    items: list[Item]
    panels: list[Panel]
    lines: list[Line]
    ledgers: list[Ledger]
    reasons: list[Reason]
    terms: list[Term]
    focuses: list[Focus]
    arrivals: list[Arrival]


#: The name of the list that holds each kind of part.
PARTS: dict[type, str] = {get_args(kind)[0]: name for name, kind in Parts.__annotations__.items()}


class Ending(TypedDict):
    result: str
    winners: list[int]


class Frame(TypedDict):
    """One position, as one viewer sees it."""

    parent: int | None
    turn: int
    player: int | None
    sentence: str
    scores: list[float]
    panels: list[int]
    #: Each seat's ledger, and the part of it that this turn has added.
    ledgers: list[int]
    fresh: list[int]
    ending: Ending | None
    #: Whether it stays on show for a while, though it is in the middle of a turn.
    pause: NotRequired[bool]
    last_round: NotRequired[bool]


class Batch(TypedDict):
    """Frames and their parts. Each viewer has an epoch, in which indexes start again."""

    epoch: int
    #: How many frames come before these.
    after: int
    frames: list[Frame]
    parts: Parts


class Dial(TypedDict):
    name: str
    labels: list[str]
    #: The index of the game's own value.
    own: int


class Setting(TypedDict):
    """The match with the dials at some values. Both lists have an item for each of its lines."""

    #: The last frame that is still legal. There are none if these rules have no such position.
    lines: list[int]
    notes: list[str]


class Dials(TypedDict):
    dials: list[Dial]
    #: Those that have been drawn, by the index of each dial's value, as in "2,0".
    settings: dict[str, Setting]
    #: The one on show.
    setting: str


class Outline(TypedDict):
    """The match, with a frame's index for each position."""

    epoch: int
    game: str
    names: list[str]
    seats: list[str]
    #: The seats of people. There are none in a replay, or when someone just explores.
    humans: list[int]
    #: The seat of the person at this screen, unless several share it.
    you: int | None
    #: The step of the first frame.
    first: int
    #: The last frame of each line.
    lines: list[int]
    #: By frame.
    comments: dict[str, str]
    chances: dict[str, list[float]]
    #: Whether the table stays covered until `_uncovered` is this epoch.
    cover: bool
    #: Kinds of request, "viewer" and "previews".
    withheld: list[str]
    dials: NotRequired[Dials]
    #: Whether it is a figure in a text, with no tools.
    small: NotRequired[bool]


class Picture(TypedDict):
    svg: str
    box: Box


class HelpRow(TypedDict):
    picture: Picture | None
    text: str


class HelpSection(TypedDict):
    heading: str
    rows: list[HelpRow]


class Target(TypedDict):
    move: str
    label: str
    piece: str | None
    onto: str | None
    icon: Picture | None
    tags: list[str]
    #: The piece on whose card it is a button, and whether dragging that piece makes it too.
    card: str | None
    lifts: bool
    #: Whether that piece stays selected after the move.
    keeps_card: bool
    #: Whether Esc makes it.
    cancels: bool


class Spot(TypedDict):
    x: float
    y: float
    #: Quarter turns.
    turns: int
    note: str
    #: `None` if the rules refuse this spot. The note then says why.
    move: str | None


class Region(TypedDict):
    """Cells as the bits of a hexadecimal number, row after row."""

    left: int
    top: int
    width: int
    bits: str


class Grid(TypedDict):
    """Why the spots that a placing does not list are refused."""

    cell: float
    #: By ghost, the spots that `blocked_note` is for. `other_note` is for all the rest.
    blocked: list[Region]
    blocked_note: str
    other_note: str


class Placing(TypedDict):
    panel: str
    #: The piece's picture, by quarter turns.
    ghosts: list[Picture]
    spots: list[Spot]
    #: The piece that it is placed on, if the spots are in that piece's units.
    within: str | None
    grid: Grid | None


class Choices(TypedDict):
    """A way to make each legal move, and no other."""

    prompt: str
    targets: list[Target]
    #: Changes of mind about this turn. Each is asked for as if it were a move.
    revisions: list[Target]
    #: The moves that groups in the drawing carry.
    drawn: list[str]
    placing: Placing | None
    #: Where a piece on offer would go, by piece. Its first spot is the best.
    previews: dict[str, Placing]
    #: Why a piece cannot be played, by piece.
    refusals: dict[str, str]


class CoachButton(TypedDict):
    name: str
    label: str
    primary: bool


class Mark(TypedDict):
    """A step of the line being followed, to which the timeline points."""

    step: int
    label: str


class Coaching(TypedDict):
    """What a coach says about the position on show."""

    task: str
    #: A few words in bold, whether they are good news, and the rest.
    verdict: str
    right: bool | None
    words: str
    buttons: list[CoachButton]
    marks: list[Mark]


class Press(TypedDict):
    """Where a coach's button leads, and what is said there from then on."""

    frame: int
    coaching: Coaching | None


class Stop(TypedDict):
    """A frame of a practice page."""

    coaching: Coaching
    choices: Choices | None
    #: The frame after each move.
    next: dict[str, int]
    presses: dict[str, Press]


class Practice(TypedDict):
    """All that a static page needs to set a puzzle."""

    #: By frame.
    stops: list[Stop]
    notice: str


class Download(TypedDict):
    name: str
    text: str


class Answer(TypedDict):
    """What a request asked for."""

    hint: NotRequired[str]
    hint_words: NotRequired[str]
    #: How many per cent of the forecasts are made. The page asks again until it gets them.
    progress: NotRequired[int]
    forecasts: NotRequired[list[Forecast]]
    #: For each forecast, the values of a replay of one possible future.
    futures: NotRequired[list[Any]]
    download: NotRequired[Download]


class Status(Answer):
    """What can be done in the position on show."""

    #: That position, as "epoch:frame".
    at: str
    #: The id of the last request that was handled.
    answered: str | None
    choices: Choices | None
    bot: Literal["thinking", "stopped"] | None
    error: str
    undo: bool
    redo: bool
    coaching: Coaching | None
    #: A coach's button that is shown in the prompt.
    offer: CoachButton | None
    #: Who gets the shared screen, once its viewer has seen their own move.
    next_viewer: NotRequired[int | None]


class BoardRequest(TypedDict):
    """A click. It names the position that it is meant for, so that a late one can be dropped."""

    id: str
    at: str
    kind: RequestKind
    text: str


class Values(TypedDict):
    """All that is synced."""

    step: int
    overlay: Overlay
    selection: str | None
    viewer: int | None
    #: Which of the outline's lines is followed.
    _line: int
    #: The bulk of the frames: a `Batch` as JSON, compressed by zlib, in base 64.
    _frames: str
    #: The frames that were drawn since.
    _recent: Batch
    _outline: Outline
    _help: list[HelpSection]
    #: `None` where there is no engine to ask.
    _status: Status | None
    #: The epoch in which the cover was last lifted.
    _uncovered: int
    _request: BoardRequest | None
    #: The setting of the dials that is wanted, if there are any.
    _setting: NotRequired[str]
