"""The game as its users meet it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from boardwidgets.core import Chance, RecordError, RuleError
from boardwidgets.scene import Shape

from .advice import parts
from .drawing.key import key
from .engine import dealing
from .model.pieces import Card
from .model.rules import Rules
from .positions import checks, setting_up, storage
from .positions.setting_up import BySeat
from .state import WolvesState
from .text.guide import rules_in_words


@dataclass(frozen=True)
class Wolves(Rules):
    """Three Little Wolves, for 2 to 4 players. Every rule is a keyword."""

    def start(self, seed: int | None = None) -> WolvesState:
        return cast(WolvesState, super().start(seed))

    def setup(self, chance: Chance) -> WolvesState:
        return WolvesState(self, **dealing.deal(self, chance))

    def position(
        self,
        *,
        hands: BySeat = None,
        houses: BySeat = None,
        player: int | None = 0,
        discards: str | Sequence[Card | str] = "",
        deck: str | Sequence[Card | str] = "",
        cards_left: int | None = None,
        pigs: Sequence[str] | None = None,
        turns_left: int | None = None,
        seed: int = 0,
    ) -> WolvesState:
        """A position set up by hand, at the start of `player`'s turn. `None` ends the game.

        `hands` and `houses` have an entry for each seat, or are dicts from some of the seats. A
        hand is written `"red 4 7, white 2"`. Houses are written from the bottom, with `/` between
        them: `"red B2 4 9 as 5, pig 3 / green 6, wolf 5 of seat 1"`.

        Hands that are not given are dealt from `seed`. `deck` is the top of the deck, such as
        `"red 3, pig left"`. The other cards lie beneath it, or with `cards_left`, so many floor
        cards are in the deck and the rest are discarded. `pigs` names the pig cards drawn so far,
        and `turns_left` counts the turns after this one, once all are drawn.
        """
        start = Wolves.setup(self, Chance(0))  # A variant's own `setup` may call this method.
        return setting_up.set_up(
            start, seed, hands=hands, houses=houses, player=player, discards=discards, deck=deck,
            cards_left=cards_left, pigs=pigs, turns_left=turns_left,
        )  # fmt: skip

    def how_to_play(self) -> Mapping[str, Iterable[str | tuple[Shape, str]]]:
        """The rules in short, with this game's own numbers, and the key to the table."""
        return {**rules_in_words(self), "The key": key(self)}

    def from_data(self, data: Any) -> WolvesState:
        try:
            return checks.check(self.start(0).replace(**storage.from_data(self, data)))
        except RuleError as error:
            raise RecordError(f"The position is damaged. {error}") from error

    def part_uses(
        self, states: Sequence[WolvesState], moves: Sequence[Any]
    ) -> Iterator[dict[str, Any]]:
        """Each card that was dealt or drawn in a match, for `study.parts()`."""
        return parts.part_uses(states, moves)
