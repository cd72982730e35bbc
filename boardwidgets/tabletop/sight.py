"""What one viewer sees of a position, why each piece has its points, and what can be clicked.

All secrets come through `Position.seen` and `seen_by`. Ids are made only of what is seen.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import Line, add_up, capitalised, counted
from ..scene import Controls, Group, Placing, Reason, Target, Term
from ..scene.panels import Arrival
from .areas import Cell, Placement, squares_of
from .events import (
    GO_ON,
    Answered,
    Moved,
    Placed,
    Revealed,
    Said,
    Swapped,
    ZoneInfo,
    all_seen_by,
)
from .options import zones_in
from .pieces import Piece
from .table import Seat
from .words import pieces_in_words, sentences, value_in_words
from .zones import Zone, is_done_with, zone_in_words

if TYPE_CHECKING:
    from .game import Position

#: The name of the one panel.
TABLE = "table"
#: The number of a pile that is only drawn. It holds options that lie nowhere in view.
_OFFER = -1
#: A pile with more kinds than this shows only its top. A supply, with its copies, may have more.
_MAX_SPREAD, _MAX_SUPPLY = 10, 24
_MAX_SINGLE_CARDS, _MAX_KNOWN_IN_DECK, _MAX_NEWS, _MAX_ARRIVALS = 8, 3, 3, 8


def zone_id(zone: int) -> str:
    return f"zone-{zone}"


def piece_id(zone: int, piece: Piece | None) -> str:
    """Copies share an id, as do all the backs in a zone."""
    return f"{zone}-{'back' if piece is None else hash(piece)}"


@lru_cache(maxsize=4096)
def cell_id(area: int, cell: tuple[int, int]) -> str:
    return f"{area}-at-{cell[0]},{cell[1]}"


def laid_id(laid: Placement) -> str:
    return f"{piece_id(laid.area, laid.piece)}-at-{laid.x},{laid.y}"


def seat_id(seat: int) -> str:
    return f"seat-{seat}"


def with_ids(lines: Iterable[Line], seat: int, zones: Sequence[ZoneInfo | None]) -> list[Line]:
    """The lines, with ids for what they name. The first id keeps one apart from other seats' lines.

    A piece is named as `seat:name`, which does not change or tell a secret when the piece moves.
    """
    areas = [zone for zone in zones if zone and zone.kind == "area" and zone.owner in (seat, None)]
    home = max(areas, key=lambda area: area.owner == seat, default=None)

    def ids(thing: object) -> list[str]:
        match thing:
            case Cell() if thing._area >= 0:
                return [cell_id(thing._area, thing)]
            case Placement():
                return [cell_id(thing.area, cell) for cell in thing.cells]
            case (int(x), int(y)):
                return [cell_id(home.number, (x, y))] if home else []
            case Zone():
                return [zone_id(thing._number)]
            case Iterable() if not isinstance(thing, str):
                return [each for part in thing for each in ids(part)]
        return [f"{seat}:{thing}"]

    return [
        Line(source, label, points, tuple(dict.fromkeys([f"{seat}:{label}", *ids(pieces)])))
        for source, label, points, pieces in lines
    ]


class Heap(NamedTuple):
    """So many pieces, drawn as one. The one on top is `None` if it is face down."""

    top: Piece | None
    pieces: int


@dataclass(frozen=True, eq=False)
class Place:
    """A zone as the viewer sees it."""

    zone: ZoneInfo
    seen: tuple[Any, ...]
    #: Whether there is something to choose in it.
    is_live: bool
    #: The ids in it that can be clicked, and the cells that some option would use.
    choosable: frozenset[str]
    open_cells: frozenset[Cell]
    #: Whether it refills a deck, or is a deck that the viewer sees whole. It stays a stack then.
    is_shut: bool
    #: The game's own drawing of it.
    own: Group | None

    @cached_property
    def heaps(self) -> list[Heap]:
        kind, seen = self.zone.kind, self.seen
        known = [piece for piece in seen if piece] if kind != "area" else []
        kinds = [Heap(*pair) for pair in Counter(known).items()]
        if kind == "pile":
            most = _MAX_SUPPLY if len(seen) >= 2 * len(kinds) else _MAX_SPREAD
            is_stack = len(kinds) > most or self.is_done or self.is_shut
            return [Heap(seen[-1], len(seen))] if seen and is_stack and not self.is_live else kinds
        if kind == "deck" and not self.is_live:
            faces = [] if self.is_shut else [Heap(piece, 1) for piece in known[:_MAX_KNOWN_IN_DECK]]
            return [Heap(None, len(seen)), *faces] if seen else []
        faces = [Heap(piece, 1) for piece in known] if len(known) <= _MAX_SINGLE_CARDS else kinds
        return faces + [Heap(None, len(seen) - len(known))] * (None in seen)

    @cached_property
    def has_faces(self) -> bool:
        return any(heap.top for heap in self.heaps)

    @cached_property
    def is_done(self) -> bool:
        return is_done_with(self.zone)

    @cached_property
    def is_stack(self) -> bool:
        """Whether it is a deck, or a pile of which only the top is drawn."""
        return self.zone.kind == "deck" or self.is_done or len(self.heaps) < len(set(self.seen))

    @cached_property
    def contents(self) -> str:
        """What the viewer knows to be in the zone, in words."""
        known = [piece for piece in self.seen if isinstance(piece, Piece)]
        if not known:
            return ""
        if self.zone.kind == "deck":
            places = (f"{at}. {piece}" for at, piece in enumerate(self.seen, 1) if piece)
            return f"From the top: {', '.join(places)}."
        start = "It holds" if len(known) == len(self.seen) else "Among them:"
        top = f" On top: {known[-1]}." if self.zone.kind == "pile" and len(known) > 1 else ""
        return f"{start} {pieces_in_words(known, '')}.{top}"

    @property
    def label(self) -> str:
        return capitalised(self.zone.name.replace("_", " ") or self.zone.kind)


#: A zone that looks as it did is the same object, so all that was drawn of it can be kept.
_kept_place = lru_cache(maxsize=256)(Place)


class Sight:
    """A position, for a seat, for `EVERYONE`, or with `None` for someone who sees all."""

    def __init__(self, position: Position, viewer: int | None) -> None:
        self.position, self.viewer, self.now = position, viewer, position._now
        self.events = all_seen_by(self.now.events, viewer)
        self.options = position.options if viewer in (None, position.player) else {}
        self.zones = [zone for zone in self.now.zones if zone]
        self.own = {zone.number: self._own_drawing(zone) for zone in self.zones}

    def _own_drawing(self, zone: ZoneInfo) -> Group | None:
        seen: Any = self.position.seen(zone, self.viewer)
        pieces = dict(squares_of(seen)) if zone.kind == "area" else seen
        drawing = self.position.game.draw_zone(zone.name, pieces)
        return None if drawing is None else Group(drawing)

    # What can be chosen.

    @cached_property
    def parts(self) -> list[Any]:
        """The options, with each pair taken apart."""
        return [part for option in self.options.values() for part in _parts(option)]

    @cached_property
    def homes(self) -> dict[Piece, list[int]]:
        """For each piece among the options, the numbers of the zones in which it is clicked."""
        wanted = dict.fromkeys(part for part in self.parts if isinstance(part, Piece))
        held = {
            zone.number: {
                each.piece if zone.kind == "area" else each
                for each in self.position.seen(zone, self.position.player)
            }
            for zone in (self.zones if wanted else ())
        }

        # Options are only pieces, so the zone that the rules have just read is the one meant.
        def rank(zone: int) -> tuple[bool, ...]:
            has_all = held[zone].issuperset(wanted)
            return has_all and zone == self.now.last_read, zone in self.now.looked_at, has_all

        homes = {}
        for piece in wanted:
            holders = [zone for zone in held if piece in held[zone]]
            best = max(map(rank, holders), default=())
            homes[piece] = [z for z in holders if rank(z) == best and not self.own[z] and any(best)]
        return homes if all(homes.values()) else {piece: [_OFFER] for piece in wanted}

    def ids_of(self, part: object) -> list[str]:
        """What to click for an option. There is nothing for a word or a number."""
        match part:
            case Piece():
                return [piece_id(zone, part) for zone in self.homes[part]]
            case Seat():
                return [seat_id(part.number)]
            case Zone():
                return [zone_id(part._number)]
            case Cell() if part._area in self.own and not self.own[part._area]:
                return [cell_id(part._area, part)]
        return []

    @cached_property
    def choosable(self) -> set[str]:
        return {each for part in self.parts for each in self.ids_of(part)}

    # What lies on the table.

    @cached_property
    def places(self) -> list[Place]:
        live = {zone for zones in self.homes.values() for zone in zones}
        live |= {part._number for part in self.parts if isinstance(part, Zone)}
        seen = {zone: self.position.seen(zone, self.viewer) for zone in self.zones}
        if _OFFER in live:
            seen[ZoneInfo(_OFFER, "pile", name=self.position.verb)] = tuple(self.homes)
        ways = (c for p in self.parts for c in (p.cells if isinstance(p, Placement) else [p]))
        cells = [cell for cell in ways if isinstance(cell, Cell)]
        refills, places = {zone.refill for zone in self.zones}, []
        for zone, pieces in seen.items():
            number, own = zone.number, self.own.get(zone.number)
            if pieces or zone.name or number in live:
                ids = [
                    at
                    for at in self.choosable
                    if at.startswith(f"{number}-") or at == zone_id(number)
                ]
                wanted = frozenset([cell for cell in cells if cell._area == number])
                is_refill = number in refills or zone.name in refills
                is_shut = self.viewer is None if zone.kind == "deck" else is_refill
                make = Place if own else _kept_place
                places.append(
                    make(zone, pieces, number in live, frozenset(ids), wanted, is_shut, own)
                )
        return places

    def values(self, owner: int | None) -> Iterator[tuple[str, str]]:
        """The name and the words of each plain value. A truth shows only while it holds."""
        for (holder, name), value in self.now.values.items():
            is_shown = value is not None and value is not False and name != "out"
            if holder == owner and is_shown and not zones_in(value):
                words = "" if value is True else value_in_words(value)
                yield name.replace("_", " "), words

    def news(self) -> str:
        """What was said in this turn, and the answers that have left no trace on the table."""
        moved, last = set[int | None](), None
        for at, event in enumerate(self.events):
            last = at if isinstance(event, Answered) else last
            if isinstance(event, Moved | Placed):
                moved.add(event.chosen_in if isinstance(event, Moved) else last)
        told = [
            event
            for at, event in enumerate(self.events)
            if isinstance(event, Said | Revealed)
            or (isinstance(event, Answered) and at not in moved and event.answer is not None)
        ]
        words = list(filter(None, sentences(told, 0, self.position._noun)))
        # The viewer's own secret answers stay, however much has been said since.
        secrets = [e for e in told if isinstance(e, Answered) and e.is_secret]
        own = set(sentences([e for e in secrets if e.seat == self.viewer], 0, ""))
        recent = len(words) - _MAX_NEWS
        return " ".join(text for at, text in enumerate(words) if at >= recent or text in own)

    def arrivals(self) -> list[Arrival]:
        """The pieces that the last move brought. Where one is not drawn, its zone stands in."""
        arrivals: dict[tuple[str, ...], tuple[str, ...]] = {}
        sources: tuple[str, ...] = ()
        events = all_seen_by(self.position.events(), self.viewer)
        for event in (each for e in events for each in (e if isinstance(e, Swapped) else [e])):
            if isinstance(event, Placed):
                arrivals[(laid_id(event.placement),)], sources = sources, ()
            elif isinstance(event, Moved):
                for piece in event.pieces:
                    sources = _stand_ins(event.source, piece)
                    if event.target.kind != "area":
                        arrivals[_stand_ins(event.target, piece)], sources = sources, ()
        return [Arrival(*ends) for ends in arrivals.items()][-_MAX_ARRIVALS:]

    # Reasons.

    @cached_property
    def terms(self) -> list[tuple[Term, dict[str, str]]]:
        """Each seat's lines. With each is where its ids lie: the id of what is drawn there."""
        found = []
        for seat in range(self.position.game.players):
            lying = self._by_name(seat)
            for line in self.position.ledger(seat):
                first, *others = line.pieces
                where = {
                    each: at for each in others if (at := lying.get(each) if ":" in each else each)
                }
                if not where:
                    named = lying.get(first) or lying.get(f"{seat}:{line.source}")
                    where = {first: named or seat_id(seat)}
                found.append((Term(line.label, line.points, line.id, seat), where))
        return found

    def _by_name(self, seat: int) -> dict[str, str]:
        """The id of a piece of each name: the seat's own if it shows one, or else the table's."""
        places = [p for p in self.places if p.zone.owner in (seat, None) and not p.is_done]
        lying = {}
        for place in sorted(places, key=lambda p: (p.zone.owner == seat, not p.zone.is_hidden)):
            # A stack in the middle is a supply, which scores for nobody.
            pieces = [top for top, count in place.heaps if count == 1 or place.zone.owner == seat]
            pieces += [laid.piece for laid in place.seen if isinstance(laid, Placement)]
            for piece in pieces:
                if piece and piece.owner in (seat, None):
                    lying[f"{seat}:{piece}"] = piece_id(place.zone.number, piece)
        return lying

    def reasons(self) -> list[Reason]:
        terms: dict[str, tuple[Term, ...]] = {}
        for term, where in self.terms:
            for at in dict.fromkeys(where.values()):
                terms[at] = (*terms.get(at, ()), term)
        cards = (card for place in self.places for card in _cards(place, self.position._noun))
        return [_reason(card, terms.get(card.piece, ())) for card in cards]

    # Controls.

    def controls(self, placing: Placing | None) -> Controls:
        placed = {spot.move for spot in placing.spots} if placing else set()
        ways = [(move, option) for move, option in self.options.items() if move not in placed]
        targets = [target for way in ways for target in self._targets(*way)]
        return Controls(self._prompt(), targets, placing)

    def _targets(self, move: str, option: object) -> list[Target]:
        label = capitalised(move)
        match [self.ids_of(part) for part in _parts(option)]:
            case [[*pieces]] | [[*pieces], []] | [[], [*pieces]] if pieces:
                return [Target(move, piece, label=label) for piece in pieces]
            case [[*pieces], [onto, *_]] if pieces and onto not in pieces:
                return [Target(move, piece, onto, label=label) for piece in pieces]
        return [Target(move, label=label)]

    def _prompt(self) -> str:
        verb, options = self.position.verb, [o for o in self.options.values() if o is not None]
        if verb == GO_ON:
            return next(event.text for event in reversed(self.events) if isinstance(event, Said))
        if not options:
            return f"There is nothing to {verb}." if verb else "The game is over."
        if pieces := {way.piece for way in options if isinstance(way, Placement)}:
            return f"Choose where to {verb} {_name_of(*pieces) if len(pieces) == 1 else 'a tile'}."
        if len(parts := _parts(options[0])) > 1 and all(map(self.ids_of, parts)):
            return f"Choose what to {verb}, and then where."
        nouns = {self._noun(option) for option in options}
        noun = nouns.pop() if len(nouns) == 1 else "what"
        if verb in ("choose", "pick", "select"):
            return f"Choose {'one' if noun in ('what', 'where') else noun}."
        return f"Choose {noun} to {verb}."

    def _noun(self, option: object) -> str:
        match option:
            case Piece():
                return f"a {self.position._noun if option.owner is None else 'piece'}"
            case Seat():
                return "a player"
            case Zone():
                return f"{'an' if option._kind == 'area' else 'a'} {option._kind}"
            case Cell():
                return "a place"
            case int() | float() if not isinstance(option, bool):
                return "a number"
        return "what"


@lru_cache(maxsize=256)
def _cards(place: Place, noun: str) -> list[Reason]:
    """What is said of a zone and of each thing in it, apart from points."""
    zone, seen = place.zone, place.seen
    if zone.kind == "area":
        squares = squares_of(seen).items()
        return [_card(cell_id(zone.number, cell), square) for cell, square in squares]
    title = f"{capitalised(zone_in_words(zone))}: {counted(len(seen), noun)}"
    whole = Reason(zone_id(zone.number), title, notes=(place.contents,) * bool(place.contents))
    cards = [whole]
    for top, count in place.heaps:
        at = piece_id(zone.number, top)
        is_mixed = top is None or (len(place.heaps) == 1 and count > seen.count(top))
        cards.append(whole._replace(piece=at) if is_mixed else _card(at, top))
    return cards


@lru_cache(maxsize=1024)
def _reason(card: Reason, terms: tuple[Term, ...]) -> Reason:
    total = add_up(term.points for term in terms)
    return card._replace(total=total, terms=terms) if terms else card


def _stand_ins(zone: ZoneInfo, piece: Piece | None) -> tuple[str, ...]:
    return piece_id(zone.number, piece), piece_id(zone.number, None), zone_id(zone.number)


def _name_of(piece: Piece) -> str:
    return f"tile {piece}" if piece.name.isdigit() else f"the {piece}"


def _parts(option: Any) -> Sequence[Any]:
    """A pair, such as a card and a seat, is chosen by taking the one onto the other."""
    return option if type(option) is tuple and len(option) == 2 else [option]


@lru_cache(maxsize=1024)
def _card(at: str, piece: Piece) -> Reason:
    """Its name, its rules text, and its values."""
    hidden = ("name", "text", "image", "colour", "cells", "owner")
    values = [
        f"{name.replace('_', ' ')} {value_in_words(value)}"
        for name, value in piece._asdict().items()
        if name not in hidden and value
    ]
    notes = str(piece.text or ""), capitalised(", ".join(values))
    return Reason(at, piece.name, notes=tuple(filter(None, notes)))
