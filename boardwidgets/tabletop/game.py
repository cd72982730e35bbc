"""A tabletop game, and its positions, which keep the contract of every other game."""

from __future__ import annotations

import dataclasses
import dis
import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from types import CodeType, ModuleType
from typing import Any, NoReturn, Self, dataclass_transform

from ..core import Chance, Game, Line, RecordError, RuleError, State, add_up, brief, schema
from ..core.chance import LUCK_LIMIT
from ..core.data import decode, encode
from ..core.errors import MAX_ERROR_LENGTH
from ..core.state import check_viewer
from ..scene import Controls, Scene, Shape
from . import drawing
from .areas import Placement, squares_of
from .events import (
    EVERYONE,
    SECRET,
    Answered,
    Ended,
    Event,
    Moved,
    Revealed,
    Swapped,
    ZoneInfo,
    all_seen_by,
)
from .memory import Memories, Memory
from .pieces import Piece, in_order
from .redealing import redealt
from .sight import Sight, with_ids
from .table import Seat, Table
from .turns import Link, Start, Turn, play_on
from .words import sentences, value_in_words
from .zones import as_held

_STORED = {cls.__name__: cls for cls in (Piece, Placement, ZoneInfo, Link, Memory)}


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Tabletop(Game):
    """Subclass this, with a field for each rule, and write `prepare` and `turn`.

    Both may return the seat that goes next. Otherwise it is the next one that is not `out`.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        annotations = inspect.get_annotations(cls)
        for name, value in list(vars(cls).items()):
            if name in cls.__dataclass_fields__:
                annotations.setdefault(name, cls.__dataclass_fields__[name].type)
            if name in annotations and isinstance(value, list):
                setattr(cls, name, tuple(value))
        cls.__annotations__ = annotations
        dataclass(frozen=True)(cls)
        # Ours say what to do instead, and leave room for a decorator that is written anyway.
        del cls.__setattr__, cls.__delattr__
        _refuse_other_chance(cls)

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

    def draw_piece(self, piece: Piece) -> Shape | None:
        """Your own drawing of a piece, on the board and on paper. `None` keeps the usual one."""
        return None

    def draw_zone(self, name: str, pieces: Any) -> Shape | None:
        """Your own drawing of the zone of this name. `None` keeps the usual one.

        `pieces` has `None` for each that the viewer does not see. An area's is a dict by cell.
        """
        return None

    def setup(self, chance: Chance) -> Position:
        memories = Memories(self.players, {EVERYONE: Memory()})
        start = Start(0, None, (), (), (), ((),) * self.players, frozenset(), memories)
        return Position.at(play_on(self, start, (), (), chance))

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterable[Mapping[str, Any]]:
        """Each time that a piece came to a seat from elsewhere."""
        for state in states:
            for event in state.events():
                for moved in event if isinstance(event, Swapped) else [event]:
                    if isinstance(moved, Moved) and moved.target.owner not in (
                        None,
                        moved.source.owner,
                    ):
                        yield from (_use(moved.target.owner, piece) for piece in moved.pieces)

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
            state = Position.at(turn).replace(luck=luck)
            for seat in range(self.players):
                state.redeal(seat, Random(0)).scores()
        except Exception as error:
            cause = brief(error, MAX_ERROR_LENGTH)
            raise RecordError(f"The position breaks the game: {cause}.") from error
        return state


def _refuse_change(game: Tabletop, name: str, value: object = None) -> NoReturn:
    raise dataclasses.FrozenInstanceError(
        f"self.{name} cannot be set, since self holds only the rules. Keep what changes on the "
        f"table or on a seat: table.{name} = ..."
    )


Tabletop.__setattr__ = _refuse_change  # type: ignore[assignment, method-assign]


@dataclass(frozen=True)
class Position(State):
    """A moment of a tabletop game. A bot reads its `table`, and picks one of its `options`."""

    _now: Turn = field(repr=False)

    counts_turns = draws_for_onlookers = True

    @classmethod
    def at(cls, now: Turn) -> Self:
        player = now.question.seat if now.question else None
        return cls(now.game, now, player=player, turn=now.start.turn)

    @property
    def table(self) -> Table:
        """The table, as `turn` sees it. It can be read, but not changed."""
        return self._now.table

    @property
    def me(self) -> Seat | None:
        """The seat to decide."""
        return None if self.player is None else self._now.seats[self.player]

    @property
    def verb(self) -> str:
        """What the seat is asked to do, such as "play"."""
        return self._now.question.verb if self._now.question else ""

    @property
    def options(self) -> dict[str, Any]:
        """Each legal move, with what `choose` gives for it."""
        return dict(self._now.question.options) if self._now.question else {}

    def legal_moves(self) -> list[str]:
        return list(self._now.question.options) if self._now.question else []

    def apply(self, move: Any, chance: Chance) -> Self:
        now = self._now
        assert now.question is not None
        outcomes = [*now.outcomes, now.stored(now.question.options[move])]
        return self.at(play_on(self.game, now.start, outcomes, now.events, chance))

    def events(self) -> list[Event]:
        """What has happened since the move before, secrets included."""
        return [event for events, first in self._now.news for event in events[first:]]

    # Points.

    def scores(self) -> list[float]:
        return [add_up(line.points for line in ledger) for ledger in self._ledgers]

    def ledger(self, seat: int) -> list[Line]:
        return [with_ids(line, seat, self._now.zones) for line in self._ledgers[seat]]

    def estimate(self, seat: int) -> float:
        """The seat's points, with its secret ones. A bot asks this of a redealt position."""
        return add_up(line.points for line in self._now.copy().ledger(seat))

    def winners(self) -> Sequence[int]:
        named = self._now.ending.winners if self._now.ending else None
        return super().winners() if named is None else named

    @cached_property
    def _ledgers(self) -> list[list[Line]]:
        seats = range(self.game.players)
        if self.is_over or type(self.game).points is Tabletop.points:
            return [list(self._now.copy().ledger(seat)) for seat in seats]
        return [_open_ledger(self._now, self._memories.of(EVERYONE), seat) for seat in seats]

    # Secrets.

    @cached_property
    def _memories(self) -> Memories:
        return self._now.start.memories.after(self._now.events)

    def seen(self, zone: ZoneInfo, viewer: int | None) -> tuple[Any, ...]:
        """What lies in a zone, with `None` for each piece that the viewer does not know."""
        if zone.is_open_to(viewer) or (self.is_over and zone.kind == "hand"):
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
            if zone.kind == "area":
                pieces = tuple(squares_of(pieces).items())
            elif seat is not None and not zone.is_open_to(seat):
                pieces = self._memories.of(seat).likely_in(zone.number)
            held[zone.owner, zone.name or zone.kind] = pieces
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
        told: list[str] = []
        for events, first in self.play(move)._now.news:
            told += sentences(all_seen_by(events, viewer), first, self._noun)
        return " ".join(filter(None, told)) or f"Seat {self.player} goes on."

    @property
    def _noun(self) -> str:
        return "tile" if any(zone and zone.kind == "area" for zone in self._now.zones) else "card"

    # Showing.

    def draw(self, viewer: int | None = None) -> Scene:
        is_onlooker = viewer == EVERYONE
        return drawing.draw(Sight(self, viewer if is_onlooker else check_viewer(self.game, viewer)))

    def controls(self) -> Controls:
        sight = Sight(self, self.player)
        return sight.controls(drawing.placing(sight, self._gain))

    def _gain(self, placement: Placement) -> float:
        """The points that a placement is sure to bring, by what the seat to decide knows."""
        now, before = self._guess
        outcomes = [*now.outcomes, placement]
        after = _Preview(self.game, now.start, outcomes, now.events).run()
        return self._open_points(after) - before

    @cached_property
    def _guess(self) -> tuple[Turn, float]:
        now = redealt(self._now, self.player or 0, Random(0))
        return now, self._open_points(now)

    def _open_points(self, now: Turn) -> float:
        memory = now.start.memories.after(now.events).of(EVERYONE)
        return add_up(line.points for line in _open_ledger(now, memory, self.player or 0))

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


class _Preview(Turn):
    """After its last answer, it stops at the first thing that chance or a secret decides."""

    def read(self, number: int) -> tuple[Any, ...]:
        is_new = self.is_open and self.answered and len(self.events) > len(self._past)
        if is_new and self.answered and not self.zones[number].is_open_to(self.answered.seat):
            self._stop()
        return super().read(number)

    def record(self, event: Event) -> None:
        if isinstance(event, Ended | Revealed) and len(self.events) > len(self._past):
            self._stop()
        super().record(event)

    def _dice(self) -> NoReturn:
        self._stop()


def _open_ledger(now: Turn, memory: Memory, seat: int) -> list[Line]:
    """The lines that follow from what everyone knows.

    They are counted on a table whose unseen pieces lie in a fixed order. That is the true count if
    `points` reads the whole of a group that one seat holds, as in a deck-builder.
    """
    table, groups = now.copy(), [iter(group) for group in memory.groups]
    for number, entries in memory.zones:
        table.contents[number] = tuple(
            entry if isinstance(entry, Piece) else next(groups[entry]) for entry in entries
        )
    unseen = {
        number: [e for e in entries if isinstance(e, int)] for number, entries in memory.zones
    }
    lines, sure = [], 0
    for line in table.ledger(seat):
        lines.append(line)
        if not any(unseen.get(number) for number in table.looked_at):
            sure = len(lines)
    read = [number for number in table.looked_at if unseen.get(number)]
    counts = Counter(group for number in read for group in unseen[number])
    owners = {now.zones[number].owner for number in read}
    is_whole = all(count == len(memory.groups[group]) for group, count in counts.items())
    return lines if is_whole and len(owners) <= 1 else lines[:sure]


def _use(seat: int | None, piece: Piece) -> dict[str, Any]:
    use: dict[str, Any] = {"seat": seat, "part": piece.name}
    values = piece._asdict()
    for key, value in (("points", values.get("points")), ("price", values.get("cost"))):
        if isinstance(value, int | float):
            use[key] = value
    return use


def _refuse_other_chance(cls: type) -> None:
    """Running a turn again cannot notice `random` after its last question, so look for it."""
    for name, method in vars(cls).items():
        if inspect.isfunction(method):
            for step in _instructions(method.__code__):
                found = (
                    method.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
                )
                is_module = isinstance(found, ModuleType) and found.__name__.endswith("random")
                if is_module or isinstance(getattr(found, "__self__", None), Random):
                    line = step.positions.lineno if step.positions else "?"
                    raise RuleError(
                        f"{cls.__name__}.{name} uses {step.argval}, on line {line}. A seed must "
                        "give the same game again, so use table.roll(), or deal from a Deck."
                    )


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
