"""A position in a game of Castles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from boardwidgets.core import Chance, Line, State, brief
from boardwidgets.core.state import check_viewer
from boardwidgets.scene import Controls, Scene

from .advice import ratings
from .castle import Castle
from .drawing import draw_table
from .drawing.controls import table_controls
from .engine import dealing, legal, scoring, turns
from .engine.legal import AnyMove
from .model.goals import BonusCard, Favour, tally
from .model.pieces import PHASES, Buried, Offer, Reward
from .positions import storage
from .text import refusals, sentences
from .tiles.rooms import SIZES, Room

if TYPE_CHECKING:
    from .game import Castles


@dataclass(frozen=True, kw_only=True, repr=False)
class CastlesState(State):
    """A position. Get one from `Castles.start`, `Castles.position` or a move."""

    game: Castles
    #: What `player` is to decide, such as "price", "buy" or "place". It is "over" at the end.
    phase: str
    #: From 1. It is 0 while the first bonus cards are chosen.
    round: int = 0
    builder: int = 0

    # What everyone sees.
    castles: tuple[Castle, ...]
    money: tuple[int, ...]
    #: Dearest first, once all rooms have a price.
    market: tuple[Offer, ...] = ()
    hallways: int
    stairs: int
    favours: tuple[str, ...]
    #: For each seat, the rewards for downstairs rooms that it took as points.
    earned: tuple[tuple[tuple[Reward, int], ...], ...]

    # The turn under way.
    #: The tile to be placed. A hallway may be placed as `hallway_down`.
    hand: str | None = None
    #: The reward being taken, and those still to come.
    reward: Reward | None = None
    pending: tuple[Reward, ...] = ()
    #: The size of the stack being looked through, and how many more rooms may leave it.
    looking: int | None = None
    lays_left: int = 0
    corridors_taken: int = 0
    food_turn: bool = False

    # Secrets. Every pile has its top first.
    #: Each seat's bonus cards, and those that `player` has drawn to keep one.
    bonus: tuple[tuple[str, ...], ...]
    drawn: tuple[str, ...] = ()
    bonus_deck: tuple[Buried, ...]
    #: The rooms lying on the deck of room cards. Their sizes are no secret.
    laid: tuple[Buried, ...] = ()
    cards: tuple[int, ...]
    cards_aside: tuple[int, ...]
    #: For each size, the rooms in its stack and those that stayed in the box.
    stacks: tuple[tuple[str, ...], ...]
    boxed: tuple[tuple[str, ...], ...]

    counts_turns: ClassVar[bool] = True

    def __repr__(self) -> str:
        doing = "over" if self.is_over else f"seat {self.player} to {PHASES[self.phase]}"
        return f"<Castles, round {self.round}, {doing}, scores {list(self.scores())}>"

    # The table.

    @property
    def _seat(self) -> int:
        """`player`, for code that runs only before the end."""
        return self.player or 0

    def room(self, room: str) -> Room:
        """The row of the room table with this id."""
        return self.game._table.find(room)

    @property
    def is_last_round(self) -> bool:
        return not self.cards or self.round >= self.game.max_rounds

    @property
    def _prices_in_use(self) -> tuple[int, ...]:
        """The prices that the rooms in the market may be given, in the order of the rules."""
        prices = self.game._price_list
        if len(self.market) == len(prices) or not self.game.dearest_prices_stay_empty:
            return prices
        cheapest = sorted(prices)[: len(self.market)]
        return tuple(price for price in prices if price in cheapest)

    @property
    def _free_prices(self) -> tuple[int, ...]:
        """While pricing, the prices in use that have no room yet."""
        free = list(self._prices_in_use)
        for _, price, _ in self.market:
            if price in free:
                free.remove(price)
        return tuple(free)

    @property
    def stack_counts(self) -> dict[int | str, int]:
        """The tiles left in each stack: the ten sizes, then "hallway" and "stairs"."""
        counts: dict[int | str, int] = dict(zip(SIZES, map(len, self.stacks), strict=True))
        counts["hallway"], counts["stairs"] = self.hallways, self.stairs
        return counts

    def stack(self, size: int) -> tuple[str, ...]:
        """The rooms in a stack, which are a secret."""
        return self.stacks[SIZES.index(size)]

    @property
    def _looked_through(self) -> tuple[str, ...]:
        """The rooms that `player` is looking through, sorted. Only that seat sees them."""
        return () if self.looking is None else tuple(sorted(self.stack(self.looking)))

    def bonus_cards(self, seat: int) -> tuple[BonusCard, ...]:
        """A seat's bonus cards, which are its secret until the end."""
        return tuple(self.game._bonus_cards[card] for card in self.bonus[seat])

    @cached_property
    def _tallies(self) -> tuple[dict[str, int], ...]:
        """For each seat, how much it has of what each favour or bonus card counts, by their id."""
        pairs = zip(self.castles, self.money, strict=True)
        return tuple(tally(castle, money, self.game) for castle, money in pairs)

    @cached_property
    def favour_standings(self) -> tuple[Favour, ...]:
        return scoring.favour_standings(self)

    # Moving.

    def legal_moves(self) -> Sequence[AnyMove]:
        # By hand, since cached_property takes a lock on Python 3.11.
        listed: Sequence[AnyMove] | None = self.__dict__.get("_moves")
        if listed is None:
            listed = self.__dict__["_moves"] = legal.legal_moves(self)
        return listed

    def replace(self, **changes: Any) -> Self:
        """A short cut through `State.replace`, for when only the legal moves are cached."""
        values = self.__dict__ | changes
        values.pop("_moves", None)
        if len(values) != _FIELD_COUNT:
            return super().replace(**changes)
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", values)
        return copy

    def apply(self, move: AnyMove, chance: Chance) -> CastlesState:
        return turns.apply(self, move, chance)

    def find_move(self, move: Any) -> Any:
        for listed in self.legal_moves():
            if listed is move:
                return listed
        return super().find_move(legal.usual_spelling(self, move))

    def why_not(self, move: str) -> str | None:
        return refusals.why_not(self, str(move))

    def describe(self, move: Any, viewer: int | None = None) -> str:
        return sentences.describe(self, self.find_move(move), check_viewer(self.game, viewer))

    # Scoring.

    def scores(self) -> tuple[int, ...]:
        if self.is_over:
            return self._final_scores
        return tuple([scoring.track_score(self, seat) for seat in range(self.game.players)])

    @cached_property
    def _final_scores(self) -> tuple[int, ...]:
        return tuple(
            scoring.track_score(self, seat)
            + sum(int(line.points) for line in scoring.final_lines(self, seat))
            for seat in range(self.game.players)
        )

    def ledger(self, seat: int) -> tuple[Line, ...]:
        final = scoring.final_lines(self, self._checked(seat)) if self.is_over else []
        return (*scoring.track_lines(self, self._checked(seat)), *final)

    def winners(self) -> tuple[int, ...]:
        measures = {"area": [castle.area for castle in self.castles], "money": list(self.money)}
        breaks = [measures[name] for name in self.game.tie_breaks]
        ranks = list(zip(self.scores(), *breaks, strict=True))
        return tuple(seat for seat, rank in enumerate(ranks) if rank == max(ranks))

    def estimate(self, seat: int) -> float:
        return ratings.estimate(self, self._checked(seat))

    def rate_moves(self) -> list[float]:
        return ratings.rate_moves(self)

    # Showing.

    def _shows_money(self, seat: int, viewer: int | None) -> bool:
        return self.game.money_is_public or viewer in (None, seat) or self.is_over

    def draw(self, viewer: int | None = None) -> Scene:
        return draw_table(self, check_viewer(self.game, viewer))

    def controls(self) -> Controls:
        return table_controls(self)

    # Secrets and storing.

    def redeal(self, seat: int, rng: Random) -> CastlesState:
        return dealing.redeal(self, self._checked(seat), rng)

    def to_data(self) -> dict[str, Any]:
        return storage.to_data(self)

    def _checked(self, seat: int) -> int:
        if seat not in range(self.game.players):
            raise ValueError(f"A seat is from 0 to {self.game.players - 1}, not {brief(seat)}.")
        return seat


_FIELD_COUNT = len(fields(CastlesState))
