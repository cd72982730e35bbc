"""A tabletop game, and its positions, which keep the contract of every other game."""

from __future__ import annotations

import dataclasses
import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NoReturn, Self, dataclass_transform

from ..core import Chance, Game, Line, RecordError, add_up, brief, counted, schema
from ..core.chance import LUCK_LIMIT
from ..core.data import decode, encode
from ..core.errors import MAX_ERROR_LENGTH
from ..core.state import Stepwise, check_viewer
from ..scene import Controls, Scene, Shape
from . import drawing
from .areas import Placement, squares_of
from .counting import OpenTable, count_of, forget_counts, sure_gain
from .events import (
    EVERYONE,
    GO_ON,
    SECRET,
    Answered,
    Event,
    Moved,
    Revealed,
    Shown,
    Shuffled,
    Swapped,
    ZoneInfo,
    all_seen_by,
)
from .memory import Memories, Memory
from .options import Link
from .pieces import Piece, in_order, told_apart
from .redealing import redealt
from .sight import Sight, with_ids
from .table import Seat, Table
from .turns import Start, Turn, play_on
from .uses import Style, style_of, uses_in
from .words import paragraph, sentences, value_in_words
from .zones import as_held, zone_in_words

_STORED = {cls.__name__: cls for cls in (Piece, Placement, ZoneInfo, Link, Memory)}


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Tabletop(Game):
    """Subclass this, with a field for each rule, and write `prepare` and `turn`.

    Both may return the seat that goes next. Otherwise it is the next one that is not `out`.
    """

    _held_in_rules = (Piece("piece"),)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        annotations = inspect.get_annotations(cls)
        rules = {rule.name: rule.type for rule in dataclasses.fields(cls)}
        written = dict(vars(cls))
        for name, value in written.items():
            if name in rules:
                annotations.setdefault(name, rules[name])
            if name in annotations and isinstance(value, list):
                setattr(cls, name, tuple(value))
        cls.__annotations__ = annotations
        dataclass(frozen=True)(cls)
        # A decorator that is written anyway must find the class as it was, with its ranges.
        del cls.__setattr__, cls.__delattr__
        for name, value in written.items():
            if isinstance(value, dataclasses.Field):
                setattr(cls, name, value)
        if "setup" in written and "table" in inspect.signature(cls.setup).parameters:
            raise TypeError(f"In {cls.__name__}, call the method prepare, and not setup.")

    def prepare(self, table: Table) -> Seat | None:
        """Put the zones and values on the table and on its seats. It may ask for choices too."""
        return None

    def turn(self, table: Table, me: Seat) -> Seat | None:
        """What happens in one turn, in order."""
        raise NotImplementedError(f"{type(self).__name__} needs a method turn(self, table, me).")

    def points(self, table: Table, seat: Seat) -> Iterable[Line]:
        """Yield a `bw.Line` for each thing that scores by where it lies.

        Lines that come after a look at a secret are kept from the scores until the game is over.
        """
        return ()

    def is_last_round(self, table: Table) -> bool:
        """Whether the board should announce the last round. Every seat is told."""
        return False

    def draw_piece(self, piece: Piece) -> Shape | None:
        """Your own drawing of a piece, on the board and on paper. `None` keeps the usual one."""
        return None

    def draw_zone(self, name: str, pieces: Any) -> Shape | None:
        """Your own drawing of the zone of this name. `None` keeps the usual one.

        `pieces` has `None` for each that the viewer does not see. An area's is a dict by cell.
        """
        return None

    def setup(self, chance: Chance) -> Position:
        forget_counts()
        memories = Memories(self.players, {EVERYONE: Memory()})
        start = Start(0, None, (), (), (), ((),) * self.players, frozenset(), memories)
        return Position.at(play_on(self, start, (), None, chance))

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterable[Mapping[str, Any]]:
        """Each piece that a seat gained, drafted, or drew from a deck that it does not build."""
        return uses_in(states, self._style)

    @cached_property
    def _style(self) -> Style:
        return style_of(self)

    def from_data(self, data: Any) -> Position:
        names = ("luck", "outcomes", *Start._fields)
        stored = schema.read(schema.fields(dict.fromkeys(names, schema.anything)), data, "position")
        luck, outcomes, *start, hidden, memories = (decode(stored[n], _STORED) for n in names)
        try:
            known = Memories(self.players, dict(enumerate(memories, EVERYONE)))
            turn = Turn(self, Start._make([*start, frozenset(hidden), known]), outcomes).run()
            if len(turn.outcomes) != len(outcomes) or not (turn.question or turn.ending):
                raise ValueError("its choices do not fit the turn")
            if type(luck) is not int or luck not in range(LUCK_LIMIT):
                raise ValueError(f"its luck is {brief(luck)}")
            _check_start(turn.start, self.players)
            state = Position.at(turn, luck)
            for seat in range(self.players):
                state.redeal(seat, Random(0)).scores()
        except Exception as error:
            cause = brief(error, MAX_ERROR_LENGTH)
            raise RecordError(f"The position breaks the game: {cause}.") from error
        return state


def _check_start(start: Start, players: int) -> None:
    """Stored data may be damaged in a way that this one turn does not run into."""
    if type(start.turn) is not int or start.turn < 0 or start.seat not in (None, *range(players)):
        raise ValueError("it is nobody's turn")
    hidden = {}
    for number, (zone, held) in enumerate(zip(start.zones, start.contents, strict=True)):
        if zone is not None:
            kind = Placement if zone.kind == "area" else Piece
            is_known = zone.kind in ("deck", "hand", "pile", "area") and zone.number == number
            is_known = is_known and zone.owner in (None, *range(players)) and type(zone.name) is str
            if not is_known or any(type(each) is not kind for each in held):
                raise ValueError(f"zone {number} is damaged")
            if zone.is_hidden:
                hidden[number] = held
    if not all(memory.fits(hidden) for memory in start.memories.all().values()):
        raise ValueError("what a seat remembers does not fit the table")


def _refuse_change(game: Tabletop, name: str, value: object = None) -> NoReturn:
    raise dataclasses.FrozenInstanceError(
        f"self.{name} cannot be set, since self holds only the rules. Keep what changes on the "
        f"table or on a seat: table.{name} = ..."
    )


Tabletop.__setattr__ = _refuse_change  # type: ignore[assignment, method-assign]


@dataclass(frozen=True)
class Position(Stepwise):
    """A moment of a tabletop game. A bot reads its `table`, and picks one of its `options`."""

    _now: Turn = field(repr=False)

    counts_turns = draws_for_onlookers = True

    @classmethod
    def at(cls, now: Turn, luck: int = 0) -> Self:
        player = now.question.seat if now.question else None
        # As in every game, the last position's turn is the number of turns that were taken.
        is_done = player is None and now.start.seat is not None
        return cls(now.game, now, player=player, turn=now.start.turn + is_done, luck=luck)

    @cached_property
    def _reader(self) -> Turn:
        return self._now.copy()

    @property
    def table(self) -> Table:
        """The table, as `turn` sees it. It can be read, but not changed."""
        return self._reader.table

    @property
    def me(self) -> Seat | None:
        """The seat to decide."""
        return None if self.player is None else self._reader.seats[self.player]

    @property
    def verb(self) -> str:
        """What the seat is asked to do, such as "play"."""
        return self._now.question.verb if self._now.question else ""

    @property
    def options(self) -> dict[str, Any]:
        """Each legal move, with what `choose` gives for it."""
        stored = self._now.question.options if self._now.question else {}
        # A restricted bot is handed a position with fewer legal moves.
        return {move: self._reader.live(stored[move]) for move in self.legal_moves()}

    @property
    def is_last_round(self) -> bool:
        return bool(self.game.is_last_round(self.table))

    def legal_moves(self) -> list[str]:
        return list(self._now.question.options) if self._now.question else []

    def apply(self, move: Any, chance: Chance) -> Self:
        now = self._now
        assert now.question is not None
        outcomes = [*now.outcomes, now.question.options[move]]
        # A solver finds out whether the rules read the turn, by putting a stand-in for it.
        start = now.start if now.start.turn is self.turn else now.start._replace(turn=self.turn)
        return self.at(play_on(self.game, start, outcomes, now, chance), self.luck)

    def events(self) -> list[Event]:
        """What has happened since the move before, secrets included."""
        return [event for events, first in self._now.news for event in events[first:]]

    # How a board asks.

    def is_pause(self) -> bool:
        return self.legal_moves() == [GO_ON]

    def has_nothing_to_choose(self) -> bool:
        return bool(question := self._now.question) and [*question.options.values()] == [None]  # type: ignore[union-attr]

    def has_private_view(self) -> bool:
        shown = (event for event in self.events() if isinstance(event, Shown))
        has_hand = any(zone and zone.kind == "hand" for zone in self._now.zones)
        return has_hand or self._now.is_private or any(event.seats for event in shown)

    def hidden_from(self, seat: int) -> list[str]:
        zones = filter(None, self._now.zones)
        return [zone_in_words(zone) for zone in zones if not zone.is_open_to(seat)]

    def can_take_back(self) -> bool:
        now, seat = self._now, self.player
        last = now.answered
        if len(now.news) != 1 or not last or last.seat != seat or last.answer == "":
            return False
        # What the rules did next may tell of any secret that they have met in this turn.
        met = [event for event in now.events if not isinstance(event, Shuffled)]
        sources = [now.zones[number] for number in now.read_sizes]
        for event in self.events():
            if isinstance(event, Shown | Swapped | Revealed):
                return False
            sources += [event.source] if isinstance(event, Moved) else []
        is_open = all_seen_by(met, seat) == met and all(zone.is_open_to(seat) for zone in sources)
        has_used_chance = now.outcomes_at_answer < len(now.outcomes)
        return is_open and not has_used_chance

    # Points.

    def scores(self) -> list[float]:
        return [add_up(line.points for line in ledger) for ledger in self._ledgers]

    def ledger(self, seat: int) -> list[Line]:
        return list(self._ledgers_with_ids[seat])

    def estimate(self, seat: int) -> float:
        """The seat's points, with its secret ones. A bot asks this of a redealt position."""
        total = add_up([points for _, _, points in self._now.scored[seat]])
        if type(self.game).points is not Tabletop.points:
            for line in count_of(self._now, seat, self._now.contents).lines:
                total += line.points
        return total

    def winners(self) -> Sequence[int]:
        named = self._now.ending.winners if self._now.ending else None
        return super().winners() if named is None else named

    @cached_property
    def _ledgers(self) -> list[list[Line]]:
        now, seats = self._now, range(self.game.players)
        if type(self.game).points is Tabletop.points:
            return [now.scored_lines(seat) for seat in seats]
        if self.is_over:
            return [now.scored_lines(s) + count_of(now, s, now.contents).lines for s in seats]
        table = OpenTable(now, self._memories)
        return [now.scored_lines(seat) + table.points(seat) for seat in seats]

    @cached_property
    def _ledgers_with_ids(self) -> list[list[Line]]:
        return [with_ids(lines, seat, self._now.zones) for seat, lines in enumerate(self._ledgers)]

    # Secrets.

    @cached_property
    def _memories(self) -> Memories:
        return self._now.start.memories.after(self._now.events)

    @cached_property
    def _hands_scored(self) -> set[int]:
        """The hands that `points` reads. They are turned over at the end, to explain the score."""
        now, seats = self._now, range(self.game.players) if self.is_over else ()
        read = (number for seat in seats for number in count_of(now, seat, now.contents).looked_at)
        return {number for number in read if now.zones[number].kind == "hand"}

    def seen(self, zone: ZoneInfo, viewer: int | None) -> tuple[Any, ...]:
        """What lies in a zone, with `None` for each piece that the viewer does not know."""
        if zone.is_open_to(viewer) or zone.number in self._hands_scored:
            return self._now.contents[zone.number]
        assert viewer is not None
        entries = dict(self._memories.of(viewer).zones)[zone.number]
        known = [entry for entry in entries if isinstance(entry, Piece)]
        if zone.kind == "hand":
            return (*as_held(zone, known), *[None] * (len(entries) - len(known)))
        return tuple(entry if isinstance(entry, Piece) else None for entry in entries)

    def to_observation(self, seat: int | None, rng: Random) -> dict[str, Any]:
        """The zones and values by name. This is much quicker than a redeal."""
        now, seats = self._now, range(self.game.players)
        held = {key: value for key, value in now.values.items() if type(value) is not Link}
        for zone in filter(None, now.zones):
            pieces: Any = now.contents[zone.number]
            owner, name = zone.owner, zone.name or zone.kind
            if zone.kind == "area":
                if zone.size:
                    held[owner, f"{name} at"] = {c: {p} for c, p in squares_of(pieces).items()}
                pieces = [laid.piece for laid in pieces]
            elif seat is not None and not zone.is_open_to(seat):
                pieces = self._memories.of(seat).likely_in(zone.number)
            elif owner is None and pieces and zone.kind == "pile":
                held[None, f"last of {name}"] = frozenset(pieces[-1:])
                if len(pieces) < len(seats):
                    # It may be the card that was led.
                    held[None, f"first of {name}"] = frozenset(pieces[:1])
            held[owner, name] = Counter(pieces)
        observation = {
            name: value if owner is None else tuple([held.get((each, name)) for each in seats])
            for (owner, name), value in held.items()
        }
        if seat is None:
            return observation
        answers = all_seen_by([each for each in now.events if type(each) is Answered], seat)
        told: list[Any] = [each for each in answers if each.answer is not SECRET]  # type: ignore[union-attr]
        return observation | {
            "this turn": frozenset([f"{e.verb} {value_in_words(e.answer)}" for e in told]),
            "turn": self.turn,
            "scores": tuple(self.scores()),
        }

    def redeal(self, seat: int, rng: Random) -> Self:
        state = super().redeal(seat, rng)
        return state if self.is_over else state.replace(_now=redealt(self._now, seat, rng))

    def describe(self, move: Any, viewer: int | None = None) -> str:
        after, told = self.play(move), list[str]()
        names = told_apart(in_order(after._now.hidden))
        for events, first in after._now.news:
            told += sentences(all_seen_by(events, viewer), first, self._noun, names)
        # The points follow the move's own sentence, unless the end has turned secret ones over.
        at = len(told) if after.is_over else 1
        told[at:at] = self._gains(after)
        return paragraph(told) or f"Seat {self.player} goes on."

    def _gains(self, after: Position) -> Iterator[str]:
        """What `points` gives the seats for a move. No event tells of that."""
        for seat in range(self.game.players):
            old, new = (s._ledgers[seat][len(s._now.scored[seat]) :] for s in (self, after))
            if gain := round(add_up(a.points for a in new) - add_up(b.points for b in old), 6):
                verb = "gains" if gain > 0 else "loses"
                yield f"Seat {seat} {verb} {counted(abs(gain), 'point')}."

    @property
    def _noun(self) -> str:
        return "tile" if any(zone and zone.kind == "area" for zone in self._now.zones) else "card"

    # Showing.

    def draw(self, viewer: int | None = None) -> Scene:
        is_onlooker = viewer == EVERYONE
        return drawing.draw(Sight(self, viewer if is_onlooker else check_viewer(self.game, viewer)))

    def controls(self) -> Controls:
        sight = Sight(self, self.player)
        return sight.controls(drawing.placing(sight, lambda way: sure_gain(self._guess, way)))

    @cached_property
    def _guess(self) -> Turn:
        """What a placement gains is worked out from what the seat to decide knows."""
        return redealt(self._now, self.player or 0, Random(0))

    # Storing.

    def to_data(self) -> dict[str, Any]:
        start = self._now.start
        stored = start._asdict() | {
            "hidden": in_order(start.hidden),
            "memories": tuple(start.memories.all().values()),
            "outcomes": tuple(self._now.outcomes),
            "luck": self.luck,
        }
        return {name: encode(value) for name, value in stored.items()}
