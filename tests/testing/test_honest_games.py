"""Games that come close to a fault, and must raise no alarm."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.scene import Text
from boardwidgets.testing import hash_order
from tests.core.toys import Guess, Nim, Stash, Stashing, put


@dataclass(frozen=True)
class Duel(bw.Game):
    """All cards are dealt, so each seat can work out the other's hand."""

    def setup(self, chance):
        deck = chance.shuffled(range(8))
        return self.table()(self, (tuple(sorted(deck[:4])), tuple(sorted(deck[4:]))))

    def table(self):
        return Duelling


@dataclass(frozen=True)
class Duelling(bw.State):
    hands: tuple
    played: tuple = ()

    def legal_moves(self):
        return self.hands[self.player]

    def apply(self, move, chance):
        hands = put(self.hands, self.player, tuple(c for c in self.legal_moves() if c != move))
        player = self.next_player if any(hands) else None
        return self.replace(hands=hands, played=(*self.played, move), player=player)

    def scores(self):
        return [sum(self.played[:2]), 0]


class DrawnDuelling(Duelling):
    moves_seen_by_all = True

    def draw(self, viewer=None):
        # The cards that were played are public, though only the log has them.
        return Text(0, 0, self.hands if viewer is None else self.hands[viewer])


class DrawnDuel(Duel):
    def table(self):
        return DrawnDuelling


class Gossiping(Stashing):
    def describe(self, move, viewer=None):
        """Tells of a roll that the state does not keep, while other things stay secret."""
        return f"{super().describe(move, viewer)} Rolls {bw.Chance(self.luck).roll()}."


class Gossip(Stash):
    def table(self):
        return Gossiping


@pytest.mark.parametrize(
    "game", [Nim(), Nim(players=5), Guess(tosses=5), Duel(), DrawnDuel(), Gossip()], ids=repr
)
def test_no_false_alarm(game, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    assert bw.testing.check_game(game, games=5).games == 5


@pytest.mark.parametrize(
    ("name", "secrets"),
    [("Castles", {"bonus[1]", "bonus[2]", "stacks"}), ("Wolves", {"hands[1]", "hands[2]", "deck"})],
)
def test_our_games_keep_the_contract(name, secrets):
    report = bw.testing.check_game(getattr(bw, name)(players=3))
    assert secrets <= set(report.secrets)
    assert report.notes == ()
