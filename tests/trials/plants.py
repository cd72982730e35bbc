"""The trial games with two more cards: an overpowered Dragon, and a useless Dud."""

from dataclasses import dataclass

from .deckbuilder import Kind, Moonbase
from .deduction import Backstage, Play, Stage


def moonbase(dragon, dud):
    return Moonbase(cards=(*Moonbase().cards, dragon, dud))


@dataclass(frozen=True)
class Planted(Play):
    name: str = ""

    def __str__(self):
        return self.name


@dataclass(frozen=True)
class PlantedBackstage(Backstage):
    """The Dragon puts the next rival out, or else wins a token. The two Duds do nothing."""

    dragon: float = 1.5
    dud: float = 0.5
    wins_a_token: bool = False

    def setup(self, chance):
        return PlantedStage(self, tokens=()).new_round(0, chance)

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            yield {"seat": state.player, "part": str(move).split()[0]}


@dataclass(frozen=True)
class PlantedStage(Stage):
    def new_round(self, first, chance):
        s, game = super().new_round(first, chance), self.game
        deck = (*s.deck, game.dragon, game.dud, game.dud)
        deck, burnt, removed, *hands = chance.mix(deck, s.burnt, s.removed, *s.hands)
        return s.replace(deck=deck, burnt=burnt, removed=removed, hands=tuple(hands))

    def legal_moves(self):
        names = {self.game.dragon: "Dragon", self.game.dud: "Dud"}
        return [
            Planted(move.card, name=names[move.card]) if move.card in names else move
            for move in super().legal_moves()
        ]

    def resolve(self, move):
        s, me, seats = super().resolve(move), self.player, self.game.players
        if move.card != self.game.dragon:
            return s
        if self.game.wins_a_token:
            return s.replace(tokens=(*s.tokens, (me, "the Dragon")))
        return s.shed(next(t % seats for t in range(me + 1, me + seats) if s.hands[t % seats]))


GAMES = {
    "deck-builder, Dragon draws": moonbase(
        Kind("Dragon", "action", 3, cards=3, actions=1, coins=2), Kind("Dud", "action", 2)
    ),
    "deck-builder, Dragon pays": moonbase(
        Kind("Dragon", "money", 5, coins=6), Kind("Dud", "home", 1)
    ),
    "deduction, Dragon attacks": PlantedBackstage(),
    "deduction, Dragon scores": PlantedBackstage(dragon=4.5, dud=2.5, wins_a_token=True),
}
