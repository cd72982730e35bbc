"""A position on the table: the street, and the hands and piles beneath it.

Most functions here are cached, so a step of a board draws only what has changed.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from ...core import counted, listed, signed
from ...core.errors import shortened
from ...scene import (
    Box,
    Circle,
    Component,
    Fan,
    Group,
    Mark,
    Panel,
    Path,
    Reason,
    Rect,
    Scene,
    Shape,
    Stack,
    Text,
    Token,
    Tray,
    seat_colour,
)
from ...scene import Card as PaperCard
from ...scene.panels import Item
from . import art, words
from .expansions import Pig, Power
from .pieces import COLOURS, LETTERS, WHITE, Award, Card, House, Verdict
from .words import (
    DECK_ID,
    DISCARD_ID,
    Legend,
    card_id,
    house_id,
    pig_id,
    seat_id,
    waiting_id,
    wolf_id,
)

if TYPE_CHECKING:
    from .rules import Wolves, WolvesState


def draw(state: WolvesState, viewer: int | None) -> Scene:
    return Scene(_street(state), *_hands(state, viewer), _supply(state))


# The street, with each seat's plots and towers.

_HEIGHT = 290
#: Up to this width, all large text can be read on a phone of 360 pixels, with no panning.
_USUAL_WIDTH, _MIN_WIDTH = 612, 528
_MIN_PLOT_WIDTH, _MAX_PLOT_WIDTH, _MAX_TOWER_WIDTH = 51, 88, 80
_SEAT_GAP = 4
#: The height of the pavement, which has the seats' numbers and the houses' letters.
_PAVEMENT = 22
#: Floors get lower as the tallest tower grows. Few steps keep the street still.
_FLOOR_HEIGHTS = (24, 20, 16, 13, 9, 6, 4)
#: The top floor is never lower than this, since the next card must beat its number.
_TOP_FLOOR = art.LARGE_TEXT - 2


class Layout(NamedTuple):
    """The street's measures. They depend on the rules, never on the position."""

    players: int
    plots_each: int
    width: float
    ground: float

    @classmethod
    def of(cls, game: Wolves) -> Layout:
        plots = game.players * game.max_houses
        width = max(_MIN_WIDTH, _MIN_PLOT_WIDTH * plots, min(_USUAL_WIDTH, _MAX_PLOT_WIDTH * plots))
        ground = _HEIGHT - _PAVEMENT - max(game.basements, 1) * art.BASEMENT - 1
        return cls(game.players, game.max_houses, width, ground)

    @property
    def seat_width(self) -> float:
        return self.width / self.players - _SEAT_GAP

    @property
    def plot_width(self) -> float:
        return self.seat_width / self.plots_each

    @property
    def tower_width(self) -> float:
        return min(round(self.plot_width * 0.88), _MAX_TOWER_WIDTH)

    def left(self, seat: int) -> float:
        return seat * self.width / self.players + _SEAT_GAP / 2

    def middle(self, plot: int) -> float:
        seat, index = divmod(plot, self.plots_each)
        return self.left(seat) + (index + 0.5) * self.plot_width


def _street(state: WolvesState) -> Panel:
    game = state.game
    layout = Layout.of(game)
    verdicts = state.verdicts
    houses, reasons = _houses(game, verdicts, state._awards, state.is_over)
    scorers = frozenset([award.seat for award in words.awards_at(state._awards, None)])
    plots = _plots(layout, tuple(map(len, state.houses)), state.player, scorers)
    shapes = [art.landscape(layout.width, layout.ground, _HEIGHT - _PAVEMENT / 2), plots, houses]
    title, note = "Provisional scores", "The shortest house of each colour will fall."
    if state.is_over:
        title, note = "Final scores", words.inspection(verdicts)
        reasons += words.result_reasons(state)
    box = Box(0, 0, layout.width, _HEIGHT)
    return Panel("street", shapes, reasons=reasons, title=title, note=note, box=box)


@lru_cache(maxsize=256)
def _houses(
    game: Wolves, verdicts: tuple[Verdict, ...], awards: tuple[Award, ...], is_over: bool
) -> tuple[Group, tuple[Reason, ...]]:
    """The towers, with floors of one height that lets the tallest fit, and the reasons for them."""
    layout = Layout.of(game)
    tallest = max((_floors_drawn(game, verdict.house) for verdict in verdicts), default=0)
    room = layout.ground - art.HEADROOM
    floor = next((h for h in _FLOOR_HEIGHTS if h * tallest + _extra(h) <= room), _FLOOR_HEIGHTS[-1])
    width, towers, marks = layout.tower_width, [], []
    for verdict in verdicts:
        site = Site(layout.middle(verdict.plot), layout.ground, width, floor)
        towers.append(_tower(game, verdict, site))
        marks.append(_marks(game, verdict, words.awards_at(awards, verdict.plot), site))
    for seat in range(game.players):
        # Points that no house earns lie above the seat's stretch of pavement.
        own = [award for award in words.awards_at(awards, None) if award.seat == seat]
        for at, award in enumerate(own):
            x = layout.left(seat) + (at + 0.5) * layout.seat_width / len(own)
            line = words.line_for(None, award)
            marks.append(Mark(line.id, award.points, x, _HEIGHT - _PAVEMENT - 10, seat=seat))
    reasons = words.street_reasons(game, verdicts, awards, is_over)
    return Group([Group(towers), Group(marks)]), tuple(reasons)


@lru_cache(maxsize=256)
def _plots(
    layout: Layout, built: tuple[int, ...], player: int | None, scorers: frozenset[int]
) -> Group:
    """The pavement is a piece for the `scorers`, who have points that no house earns."""
    return Group(
        [_seat_plots(layout, s, count, s == player, s in scorers) for s, count in enumerate(built)]
    )


@lru_cache(maxsize=128)
def _seat_plots(layout: Layout, seat: int, built: int, to_move: bool, has_points: bool) -> Group:
    """A seat's stretch of the street. The seat to move sees where its next house would stand."""
    shapes = [_pavement(layout, seat)]
    if has_points:
        shapes = [Group(shapes, piece=seat_id(seat), title=f"Seat {seat}’s other points")]
    for index in range(built, layout.plots_each):
        plot = seat * layout.plots_each + index
        x = layout.middle(plot)
        if index == built:
            site = art.empty_plot(layout.tower_width) if to_move else art.BUSH
            title = f"Empty plot {LETTERS[plot]}"
            shapes.append(Group(site, x, layout.ground, piece=house_id(plot), title=title))
        else:
            shapes.append(Group(art.BUSH, x, layout.ground))
    return Group(shapes)


@lru_cache(maxsize=32)
def _pavement(layout: Layout, seat: int) -> Group:
    paint, left, y = seat_colour(seat), layout.left(seat), _HEIGHT - _PAVEMENT / 2
    shapes: list[Shape] = [
        Rect(left, _HEIGHT - _PAVEMENT, layout.seat_width, _PAVEMENT, _PAVEMENT / 2, fill=paint),
        Circle(left + 11, y, 9.5, fill="paper"),
    ]
    if seat:
        fence = f"M{left - _SEAT_GAP / 2:g} {layout.ground + 6:g}V{_HEIGHT - _PAVEMENT:g}"
        shapes.append(Path(fence, stroke="muted", stroke_width=1.5, dash=4))
    texts = [Text(left + 11, y, seat, size=art.LARGE_TEXT, fill=paint, bold=True)]
    for plot in range(seat * layout.plots_each, (seat + 1) * layout.plots_each):
        x = max(layout.middle(plot), left + 30)
        texts.append(Text(x, y, LETTERS[plot], size=art.LARGE_TEXT, fill="paper", bold=True))
    return Group([shapes, texts])


# One house as a tower, and its scoring marks.

_MAX_RESIDENT_WIDTH = 28
_MARK_STEP = 22


class Site(NamedTuple):
    """Where a tower stands, and the size of its floors."""

    x: float
    ground: float
    width: float
    floor_height: float


def _extra(floor_height: float) -> float:
    """How much higher the top floor is than the others."""
    return max(_TOP_FLOOR - floor_height, 0)


def _height_of(floors: int, site: Site) -> float:
    """Of so many floors, with the top floor among them."""
    return floors and floors * site.floor_height + _extra(site.floor_height)


def _floors_above_ground(house: House) -> int:
    return sum(floor.played_as > 0 for floor in house.floors)


@lru_cache(maxsize=512)
def _floors_drawn(game: Wolves, house: House) -> int:
    """The floors above the ground, with those that the top card adds."""
    built = _floors_above_ground(house)
    return built and built + max(words.top_height(game, house, at_end=True) - 1, 0)


@lru_cache(maxsize=512)
def _tower(game: Wolves, verdict: Verdict, site: Site) -> Group:
    house, width, height = verdict.house, site.width, site.floor_height
    colour, leans = house.colour or WHITE, not verdict.stands
    up, levels = _floors_above_ground(house), _floors_drawn(game, house)
    down, eaves = len(house.floors) - up, -_height_of(levels, site)
    reach = art.ROOF + art.SIGN - eaves
    # Unpainted, it is what a board outlines.
    shapes: list[Shape] = [
        Rect(-width / 2 - 2, -reach, width + 4, reach + down * art.BASEMENT, 6, fill="none")
    ]
    for level, floor in enumerate(house.floors, -down):
        usual = height if level >= 0 else art.BASEMENT
        is_top = level == up - 1
        own = max(usual, _TOP_FLOOR) if is_top else usual
        sway = (-1) ** level * 2 if leans and level >= 0 else 0
        shapes.append(art.floor_at(floor, level * usual, width, own, sway, is_top))
    if levels > up:
        only_at_end = words.top_height(game, house, at_end=False) <= levels - up
        added = art.added_floors(levels - up, width, height, only_at_end)
        shapes.append(Group(added, 0, -_height_of(up, site)))
    is_empty = not house.wolves and house.pig is None
    shapes.append(Group(art.roof(colour, width, is_empty), 0, eaves, turn=-300 / width * leans))
    shapes += _residents(verdict, width, eaves)
    board = art.sign(colour, verdict.height, verdict.stands, verdict.tallest)
    shapes.append(Group(board, 0, eaves - art.ROOF - art.SIGN / 2))
    fate = "is the tallest" if verdict.tallest else "stands" if verdict.stands else "falls"
    title = f"The {words.house_name(house, verdict.plot)} {fate}"
    return Group(shapes, site.x, site.ground, piece=house_id(verdict.plot), title=title)


def _place_in_roof(house: House, width: float, index: int) -> tuple[float, float]:
    """The middle of a resident's place, and its width. A pig comes after the wolves."""
    count = len(house.wolves) + (house.pig is not None)
    step = min((width + 6) / count, _MAX_RESIDENT_WIDTH)
    return (index - (count - 1) / 2) * step, step


def _residents(verdict: Verdict, width: float, eaves: float) -> list[Group]:
    house, plot = verdict.house, verdict.plot
    living: list[tuple[str, int | None, int]] = [
        (wolf_id(plot, index), owner, value) for index, (owner, value) in enumerate(house.wolves)
    ]
    if house.pig is not None:
        living.append((pig_id(plot), None, house.pig))
    shapes = []
    for index, (piece, seat, value) in enumerate(living):
        x, room = _place_in_roof(house, width, index)
        shapes.append(Group(art.resident(value, seat, room), x, eaves, piece=piece))
    return shapes


@lru_cache(maxsize=512)
def _marks(game: Wolves, verdict: Verdict, awards: tuple[Award, ...], site: Site) -> Group:
    """The points of each ledger line, by the part of the tower that earns them."""
    eaves = -_height_of(_floors_drawn(game, verdict.house), site)
    marks, added = [], [part.name for part in game.expansion]
    # The expansion's marks climb the left side.
    heights = count(0, -_MARK_STEP)
    for award in awards:
        if award.source in added:
            x, y = 8 - site.width / 2, float(next(heights))
        else:
            x, y = _place_of(verdict.house, award, site, eaves)
        marks.append(Mark(words.line_for(verdict, award).id, award.points, x, y, seat=award.seat))
    return Group(marks, site.x, site.ground)


def _place_of(house: House, award: Award, site: Site, eaves: float) -> tuple[float, float]:
    if award.source in ("wolf", "pig"):
        index = len(house.wolves) if award.wolf is None else award.wolf
        middle, room = _place_in_roof(house, site.width, index)
        return middle + room / 2 + 6, eaves - 8
    if award.source == "tallest":
        return 24, eaves - art.HEADROOM + art.CROWN / 2
    top = -(_floors_above_ground(house) - 0.5) * site.floor_height
    return site.width / 2 - 8, top if award.source == "top card" else 0.0


# Hands: one in the strip beneath the street, with its waiting wolves, and all of them in a tab.

_TAB = "Hands"
_WOLF_WIDTH = 32
#: So many fit across a card.
_MAX_LETTERS = 7
_SLOT_HEIGHT = art.CARD_HEIGHT + 2
_NO_CARD = Item.of(
    Rect(0, 0, art.CARD_WIDTH, art.CARD_HEIGHT, art.CARD_CORNER, stroke="faint", dash=4)
)
_FAN_WIDTH = 6 * art.SMALL_WIDTH


def _hands(state: WolvesState, viewer: int | None) -> list[Tray]:
    """With no viewer each seat has a strip, and the board shows that of the seat in focus."""
    game, strips, rows = state.game, [], []
    for seat, (hand, waiting) in enumerate(zip(state.hands, state.waiting, strict=True)):
        passing = tuple([card for card in state.passing if card in hand])
        passed_to = state.recipient(seat) if passing else None
        if viewer in (None, seat):
            held = tuple((card, _giver(state, seat, card)) for card in _by_colour(hand))
            strips.append(_strip(game, seat, viewer is None, held, waiting, passing, passed_to))
        if viewer != seat:
            known = hand if viewer is None else tuple(state.known_cards(viewer, seat))
            has_strip = viewer is None
            rows.append(_row(seat, len(hand), known, waiting, passed_to, has_strip))
    return strips + rows


def _giver(state: WolvesState, seat: int, card: Card) -> int | None:
    """The rival who passed this seat the card, and so knows where it is."""
    givers = (giver for giver, cards in enumerate(state.passed) if card in cards and giver != seat)
    return next(givers, None)


def _by_colour(hand: tuple[Card, ...]) -> list[Card]:
    return sorted(hand, key=lambda card: COLOURS.index(card.colour))


@lru_cache(maxsize=256)
def _strip(
    game: Wolves,
    seat: int,
    follows_focus: bool,
    hand: tuple[tuple[Card, int | None], ...],
    waiting: tuple[int, ...],
    passing: tuple[Card, ...],
    passed_to: int | None,
) -> Tray:
    held = [
        _card(card, words.legends(game, card.number), giver, passed_to if card in passing else None)
        for card, giver in hand
    ]
    # Empty places keep the wolves and the piles still.
    empty = [_NO_CARD] * (game.hand_size - len(hand))
    wolves, wolf_reasons = _wolves(seat, game.wolves, waiting, game.fallen_wolf_points)
    return Tray(
        f"hand-{seat}" if follows_focus else "hand",
        [*(item for item, _ in held), *empty, wolves],
        "bottom",
        reasons=(*(reason for _, reason in held), *wolf_reasons),
        seat=seat if follows_focus else None,
        title="" if follows_focus else f"Seat {seat}’s cards and wolves",
        note="cards and wolves" if follows_focus else "",
    )


@lru_cache(maxsize=512)
def _card(
    card: Card, legends: tuple[Legend, ...], giver: int | None, passed_to: int | None
) -> tuple[Item, Reason]:
    # A card has room for two short rows. Its notes tell all.
    labels = [shortened(legend.label, _MAX_LETTERS) for legend in legends]
    shapes = [art.face(card, tuple(labels if len(labels) < 3 else [labels[0], "more…"]))]
    if passed_to is not None:
        shapes.append(Group(art.passing_tag(passed_to), art.CARD_WIDTH / 2, 34))
    piece, name = card_id(card), str(card).capitalize()
    name += "" if giver is None else f", from Seat {giver}"
    item = Item(Group(shapes, 1, 1, piece=piece, title=name), art.CARD_WIDTH + 2, _SLOT_HEIGHT)
    return item, Reason(piece, name, notes=words.card_notes(card, legends))


@lru_cache(maxsize=128)
def _wolves(
    seat: int, wolves: tuple[int, ...], waiting: tuple[int, ...], fallen_points: int
) -> tuple[Item, tuple[Reason, ...]]:
    """A seat's wolves. One that has moved in leaves a faint shape behind."""
    outline = Rect(2 - _WOLF_WIDTH / 2, -21, _WOLF_WIDTH - 4, 53, art.CARD_CORNER, fill="paper")
    shapes: list[Group] = []
    reasons: list[Reason] = []
    for place, value in enumerate(wolves):
        x, y, index = (place + 0.5) * _WOLF_WIDTH, 24, len(reasons)
        if waiting[index : index + 1] != (value,):
            shapes.append(Group(art.wolf_head(seat), x, y, opacity=0.16))
            continue
        piece, name = waiting_id(seat, index), f"Wolf {value}"
        shapes.append(Group([outline, art.figure(value, seat)], x, y, piece=piece, title=name))
        notes = (
            "After you discard a card, you may send it into another player’s house.",
            f"It scores {signed(value)} for you if that house stands at the end, "
            f"and {signed(fallen_points)} if it falls.",
        )
        reasons.append(Reason(piece, f"{name}, waiting", notes=notes))
    return Item(Group(shapes), max(len(wolves) * _WOLF_WIDTH, 1), _SLOT_HEIGHT), tuple(reasons)


@lru_cache(maxsize=256)
def _row(
    seat: int,
    size: int,
    known: tuple[Card, ...],
    waiting: tuple[int, ...],
    passed_to: int | None,
    has_strip: bool,
) -> Tray:
    """A hand as the viewer knows it: backs, and then the cards that it can see."""
    items: list[Item | Shape] = [_small_card(card) for card in _by_colour(known)]
    if size > len(known):
        items.insert(0, Fan([art.small_back()] * (size - len(known)), width=_FAN_WIDTH))
    note = f"{'wolves' if len(waiting) > 1 else 'wolf'} {listed(waiting)}" if waiting else ""
    if passed_to is not None:
        note = f"is passing to Seat {passed_to}"
    return Tray(
        f"cards-{seat}", items, tab=_TAB, repeats=has_strip, title=f"Seat {seat}", note=note
    )


@lru_cache(maxsize=512)
def _small_card(card: Card) -> Item:
    face = Group(art.small_face(card), 1, 1, title=str(card).capitalize())
    return Item(face, art.SMALL_WIDTH + 2, art.SMALL_HEIGHT + 2)


# The tray with the deck, the discard pile and the pigs.

_PILE_WIDTH, _PIG_WIDTH = 52, 42
_PIG_STEP = _PIG_WIDTH + 2
_PILE_CORNER = (_PILE_WIDTH - art.SMALL_WIDTH) / 2, 2


def _supply(state: WolvesState) -> Tray:
    game = state.game
    pigs_left = len(game._pigs) - len(state.pigs)
    deck, deck_reason = _deck(len(state.deck), pigs_left, game.final_turns)
    pile, pile_reason = _discard_pile(state.discards)
    pigs, pig_reasons = _pigs(game, state.pigs, state.tokens)
    title, reasons = _progress(state, pigs_left), (deck_reason, pile_reason, *pig_reasons)
    return Tray("supply", (deck, pile, pigs), "bottom", reasons=reasons, title=title)


def _progress(state: WolvesState, pigs_left: int) -> str:
    if state.is_over:
        return "The pigs have inspected"
    if (turns := state.turns_left) is not None:
        return f"{counted(turns, 'turn')} after this one" if turns else "Last turn"
    return f"{counted(pigs_left, 'pig')} still in the deck"


@lru_cache(maxsize=128)
def _place(width: int, caption: str, fill: str = "paper", stroke: str | None = None) -> Group:
    """The outline of a thing in the tray, with a word at its foot."""
    dash = 4 if stroke == "muted" else 0
    outline = Rect(
        1, 1, width - 2, art.CARD_HEIGHT, art.CARD_CORNER, fill=fill, stroke=stroke, dash=dash
    )
    return Group([outline, Text(width / 2, _SLOT_HEIGHT - 7.5, caption, size=art.SMALL_TEXT)])


@lru_cache(maxsize=256)
def _deck(size: int, pigs_left: int, final_turns: int) -> tuple[Item, Reason]:
    cards = Stack(art.small_back(), size, *_PILE_CORNER)
    drawn = Group([_place(_PILE_WIDTH, "Deck"), cards], piece=DECK_ID)
    note = "The last pig has been drawn, so nobody draws again."
    if pigs_left:
        note = (
            f"You draw after each turn. It still hides {counted(pigs_left, 'pig')}. "
            f"After the last pig, everyone has {counted(final_turns, 'more turn')}."
        )
    reason = Reason(DECK_ID, f"The deck: {counted(size, 'card')}", notes=(note,))
    return Item(drawn, _PILE_WIDTH, _SLOT_HEIGHT), reason


@lru_cache(maxsize=128)
def _discard_pile(discards: tuple[Card, ...]) -> tuple[Item, Reason]:
    top = Stack(art.small_face(discards[-1]), len(discards), *_PILE_CORNER) if discards else None
    drawn = Group([_place(_PILE_WIDTH, "Discard", stroke="muted"), top], piece=DISCARD_ID)
    notes = ["Put a card here instead of building. Then you may send a wolf into a rival’s house."]
    for colour in COLOURS:
        if numbers := sorted(card.number for card in discards if card.colour == colour):
            notes.append(f"{colour.capitalize()}: {listed(numbers)}")
    reason = Reason(DISCARD_ID, f"Discards: {counted(len(discards), 'card')}", notes=tuple(notes))
    return Item(drawn, _PILE_WIDTH, _SLOT_HEIGHT), reason


@lru_cache(maxsize=64)
def _pigs(
    game: Wolves, drawn: tuple[str, ...], tokens: tuple[int, ...]
) -> tuple[Item, tuple[Reason, ...]]:
    """A place for each pig: its token until that is used, and its card once that is drawn."""
    places, reasons = [], []
    for index, value in enumerate(game._tokens):
        is_last, is_left = index == len(game._pigs) - 1, index >= len(game._pigs) - len(tokens)
        if index < len(drawn):
            pig = game._pigs[drawn[index]]
            effect = "the last turns began" if is_last else words.effect_of(pig)
            name = shortened(pig.name, _MAX_LETTERS - 2) if pig in game.expansion else drawn[index]
            place = _place(_PIG_WIDTH, "last" if is_last else name, "pink", "black")
            notes = [f"Its card was {pig.name}: {effect}."]
        else:
            place = _place(_PIG_WIDTH, "?")
            notes = ["Its card is still in the deck." + " It starts the last turns." * is_last]
        if is_left:
            notes.append(
                "It will move into the tallest house that has no pig. "
                f"The owner scores {value} if that house stands at the end."
            )
        token = Group(
            art.figure(value) if is_left else art.pig_head(), _PIG_WIDTH / 2, 18, scale=0.9
        )
        piece = f"pig-token-{index}"
        places.append(Group([place, token], index * _PIG_STEP, piece=piece))
        reasons.append(Reason(piece, f"Pig {value}", notes=tuple(notes)))
    return Item(Group(places), len(places) * _PIG_STEP, _SLOT_HEIGHT), tuple(reasons)


# The cards of an expansion, on paper.

_TOKEN_MILLIMETRES = 20


def cut_outs(game: Wolves) -> Iterator[Component]:
    """A card for each part, and a token for each pig."""
    for part in game.expansion:
        note, is_pig = words.part_in_words(game, part), isinstance(part, Pig)
        kind = f"Power of the {part.number}" if isinstance(part, Power) else type(part).__name__
        yield Component(
            PaperCard(part.name, note=note, kind=kind, fill="pink" if is_pig else "white")
        )
        if isinstance(part, Pig):
            yield Component(Token(part.token, fill="pink"), width=_TOKEN_MILLIMETRES)
