"""What one viewer sees of a position, why each piece has its points, and what can be clicked.

All secrets come through `Position.seen` and `seen_by`. Ids are made only of what is seen.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
    Rolled,
    Said,
    Swapped,
    ZoneInfo,
    all_seen_by,
)
from .options import Link
from .pieces import Piece
from .table import Seat
from .words import pieces_in_words, sentences, value_in_words
from .zones import Zone, zone_in_words

if TYPE_CHECKING:
    from .game import Position

#: The name of the one panel.
TABLE = "table"
#: The number of a pile that is only drawn. It holds options that lie nowhere in view.
_OFFER = -1
#: A pile with more kinds than this shows only its top. A supply, with its copies, may have more.
_MAX_SPREAD, _MAX_SUPPLY = 10, 24
#: So does one whose name says that its pieces are done with.
_DONE_WITH = frozenset({"trash", "scrap", "waste", "past", "taken", "used", "spent", "compost"})
_LAST_PREPOSITION = re.compile(r"(?<!not) (at|for|from|on|to|with)$")
_MAX_SINGLE_CARDS, _MAX_KNOWN_IN_DECK, _MAX_NEWS, _MAX_ARRIVALS = 8, 3, 3, 8


def zone_id(zone: int) -> str:
    return f"zone-{zone}"


def piece_id(zone: int, piece: Piece | None) -> str:
    """Copies share an id, as do all the backs in a zone."""
    return f"{zone}-{'back' if piece is None else hash(piece)}"


def cell_id(area: int, cell: tuple[int, int]) -> str:
    return f"{area}-at-{cell[0]},{cell[1]}"


def laid_id(laid: Placement) -> str:
    return f"{piece_id(laid.area, laid.piece)}-at-{laid.x},{laid.y}"


def seat_id(seat: int) -> str:
    return f"seat-{seat}"


def with_ids(line: Line, seat: int, zones: Sequence[ZoneInfo | None]) -> Line:
    """The line, with ids for what it names. Its first id keeps it apart from other seats' lines.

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

    return line._replace(pieces=tuple(dict.fromkeys(ids([line.label, line.pieces]))))


class Heap(NamedTuple):
    """So many pieces, drawn as one. The one on top is `None` if it is face down."""

    top: Piece | None
    pieces: int


class Place(NamedTuple):
    """A zone as the viewer sees it."""

    zone: ZoneInfo
    seen: tuple[Any, ...]
    heaps: tuple[Heap, ...]
    #: The game's own drawing of it.
    own: Group | None
    #: Whether there is something to choose in it.
    is_live: bool

    @property
    def is_done(self) -> bool:
        return _is_done(self.zone)

    @property
    def is_stack(self) -> bool:
        """Whether it is a deck, or a pile of which only the top is drawn."""
        return self.zone.kind == "deck" or self.is_done or len(self.heaps) < len(set(self.seen))

    @property
    def contents(self) -> str:
        """What the viewer knows to be in the zone, in words."""
        return _contents(self.zone.kind, self.seen)

    @property
    def label(self) -> str:
        return capitalised(self.zone.name.replace("_", " ") or self.zone.kind)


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

    def open_cells(self, area: int) -> set[Cell]:
        """The cells of an area that some option would use."""
        cells = (c for p in self.parts for c in (p.cells if isinstance(p, Placement) else [p]))
        return {cell for cell in cells if isinstance(cell, Cell) and cell._area == area}

    # What lies on the table.

    @cached_property
    def places(self) -> list[Place]:
        live = {zone for zones in self.homes.values() for zone in zones}
        live |= {part._number for part in self.parts if isinstance(part, Zone)}
        places = []
        for zone in self.zones:
            seen, is_live = self.position.seen(zone, self.viewer), zone.number in live
            heaps = () if zone.kind == "area" else tuple(self._heaps(zone, seen, is_live))
            if seen or zone.name or is_live:
                places.append(Place(zone, seen, heaps, self.own[zone.number], is_live))
        if _OFFER in live:
            offer = ZoneInfo(_OFFER, "pile", name=self.position.verb)
            heaps = tuple(Heap(piece, 1) for piece in self.homes)
            places.append(Place(offer, tuple(self.homes), heaps, None, True))
        return places

    def _heaps(self, zone: ZoneInfo, seen: tuple[Any, ...], is_live: bool) -> list[Heap]:
        known = [piece for piece in seen if piece]
        kinds = [Heap(*pair) for pair in Counter(known).items()]
        if zone.kind == "pile":
            most = _MAX_SUPPLY if len(seen) >= 2 * len(kinds) else _MAX_SPREAD
            is_stack = len(kinds) > most or _is_done(zone) or self._refills(zone)
            return [Heap(seen[-1], len(seen))] if seen and is_stack and not is_live else kinds
        if zone.kind == "deck" and not is_live:
            known = [] if self.viewer is None else known[:_MAX_KNOWN_IN_DECK]
            faces = [Heap(piece, 1) for piece in known]
            return [Heap(None, len(seen)), *faces] if seen else []
        faces = [Heap(piece, 1) for piece in known] if len(known) <= _MAX_SINGLE_CARDS else kinds
        return faces + [Heap(None, len(seen) - len(known))] * (None in seen)

    def _refills(self, pile: ZoneInfo) -> bool:
        return any(deck.refill in (pile.number, pile.name) for deck in self.zones)

    def values(self, owner: int | None) -> Iterator[tuple[str, str]]:
        """The name and the words of each plain value. A truth shows only while it holds."""
        for (holder, name), value in self.now.values.items():
            is_shown = value is not None and value is not False and name != "out"
            if holder == owner and is_shown and _is_plain(value):
                words = "" if value is True else value_in_words(value)
                yield name.replace("_", " "), words

    def dice(self) -> list[Rolled]:
        return [event for event in self.events if isinstance(event, Rolled)]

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
    def lines(self) -> list[tuple[int, Line, dict[str, str]]]:
        """Each seat's lines. With each is where its ids lie: the id of what is drawn there."""
        found = []
        for seat in range(self.position.game.players):
            lying = self._by_name(seat)
            for line in self.position.ledger(seat):
                first, *others = line.pieces
                where = {each: lying.get(each) if ":" in each else each for each in others}
                if not any(where.values()):
                    named = lying.get(first) or lying.get(f"{seat}:{line.source}")
                    where = {first: named or seat_id(seat)}
                found.append((seat, line, {each: at for each, at in where.items() if at}))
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
        terms: dict[str, list[Term]] = {}
        for seat, line, where in self.lines:
            for at in dict.fromkeys(where.values()):
                terms.setdefault(at, []).append(Term(line.label, line.points, line.id, seat))

        def reason(at: str, title: str, *notes: str) -> Reason:
            own = tuple(terms.get(at, ()))
            total = add_up(term.points for term in own) if own else None
            return Reason(at, title, total, own, tuple(filter(None, notes)))

        reasons = []
        for place in self.places:
            zone, contents = place.zone, place.contents
            title = f"{capitalised(zone_in_words(zone))}: {self.count(place)}"
            if zone.kind == "area":
                for cell, square in squares_of(place.seen).items():
                    reasons.append(reason(cell_id(zone.number, cell), square.name, *_notes(square)))
                continue
            reasons.append(reason(zone_id(zone.number), title, contents))
            for top, count in place.heaps:
                at = piece_id(zone.number, top)
                if top is None or count > place.seen.count(top):
                    reasons.append(reason(at, title, contents))
                else:
                    reasons.append(reason(at, top.name, *_notes(top)))
        return reasons

    def count(self, place: Place) -> str:
        return counted(len(place.seen), self.position._noun)

    # Controls.

    def controls(self, placing: Placing | None) -> Controls:
        placed = {spot.move for spot in placing.spots} if placing else set()
        ways = [(move, option) for move, option in self.options.items() if move not in placed]
        targets = [target for way in ways for target in self._targets(*way)]
        return Controls(self._prompt(), targets, placing)

    def _targets(self, move: str, option: object) -> list[Target]:
        # "Do not pounce on" would lack its end.
        label = capitalised(_LAST_PREPOSITION.sub("", move) if option is None else move)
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
def _contents(kind: str, seen: tuple[Any, ...]) -> str:
    known = [piece for piece in seen if isinstance(piece, Piece)]
    if not known:
        return ""
    if kind == "deck":
        places = (f"{at}. {piece}" for at, piece in enumerate(seen, 1) if piece)
        return f"From the top: {', '.join(places)}."
    start = "It holds" if len(known) == len(seen) else "Among them:"
    top = f" On top: {known[-1]}." if kind == "pile" and len(known) > 1 else ""
    return f"{start} {pieces_in_words(known, '')}.{top}"


def _stand_ins(zone: ZoneInfo, piece: Piece | None) -> tuple[str, ...]:
    return piece_id(zone.number, piece), piece_id(zone.number, None), zone_id(zone.number)


def _is_done(zone: ZoneInfo) -> bool:
    return not _DONE_WITH.isdisjoint(zone.name.split("_"))


def _name_of(piece: Piece) -> str:
    return f"tile {piece}" if piece.name.isdigit() else f"the {piece}"


def _parts(option: Any) -> Sequence[Any]:
    """A pair, such as a card and a seat, is chosen by taking the one onto the other."""
    return option if type(option) is tuple and len(option) == 2 else [option]


def _is_plain(value: object) -> bool:
    if isinstance(value, Link):
        return value.kind != "zone"
    return all(map(_is_plain, value)) if type(value) is tuple else True


@lru_cache(maxsize=1024)
def _notes(piece: Piece) -> tuple[str, str]:
    """Its rules text, and its values."""
    hidden = ("name", "text", "image", "colour", "cells", "owner")
    values = [
        f"{name.replace('_', ' ')} {value_in_words(value)}"
        for name, value in piece._asdict().items()
        if name not in hidden and value
    ]
    return str(piece.text or ""), capitalised(", ".join(values))
