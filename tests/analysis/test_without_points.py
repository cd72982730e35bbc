"""Games in which nobody scores, so that only wins can be measured."""

import pytest

import boardwidgets as bw
from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop
from tests.analysis.tiny import QUIET, study_of

WEAPONS = (Piece("Sword"), Piece("Stick"))


class Joust(Tabletop):
    """Each draws from a deck of their own. A Sword beats a Stick, and like weapons tie."""

    def prepare(self, table):
        for seat in table.seats:
            seat.deck, seat.hand = Deck(WEAPONS), Hand()
            seat.deck.deal(seat.hand)

    def turn(self, table, me):
        me.choose("ride", ["fast", "slowly"])
        table.end([seat for seat in table.seats if "Sword" in seat.hand] or table.seats)


class Dragon(Tabletop):
    """One seat takes a weapon for the party. All win with the Sword, and lose with the Stick."""

    def prepare(self, table):
        table.rack, table.seats[0].belt = Pile(WEAPONS), Pile()

    def turn(self, table, me):
        table.rack.move(me.choose("take", table.rack), me.belt)
        table.end(table.seats if "Sword" in me.belt else [])


def sword(state, rng):
    return max(state.legal_moves())


def stick(state, rng):
    return min(state.legal_moves())


def test_a_card_from_a_deck_of_ones_own_is_worth_the_wins_that_it_brings():
    """A Sword wins against a Stick and ties with a Sword, which is 75% beside the usual 50%."""
    parts = study_of(Joust(), games=600).parts()
    assert parts.table["part"].tolist() == ["Sword", "Stick"]
    assert parts.table["worth"].tolist() == pytest.approx([25, -25], abs=3)
    assert "percentage points of wins" in parts.finding


def test_a_chosen_card_is_tried_for_its_wins():
    table = study_of(Dragon(), sword, 8).parts().table.set_index("part")
    assert table["worth"]["Sword"] == 100


def test_a_ladder_of_partners_is_climbed_by_wins():
    ladder = bw.skill_or_luck(Dragon(), [stick, sword], 60, luck_bot=sword, **QUIET)
    assert "sword beats stick" in ladder.finding


def test_a_report_names_the_strongest_card_and_no_margin():
    report = bw.report(Joust(), "random", games=100, jobs=1, progress=False)
    assert any(problem.startswith("“Sword” stands out") for problem in report.problems)
    page = report._repr_html_()
    assert "nobody scored" in page and "winning margin" not in page


class Mole(Tabletop):
    """One of four is the mole. The others win together if a die shows 1 or 2."""

    players: int = 4

    def prepare(self, table):
        table.roles = Deck([Piece("Mole")] + [Piece("Loyal")] * 3)
        for seat in table.seats:
            seat.role = Hand()
            table.roles.deal(seat.role)

    def turn(self, table, me):
        me.choose("dig", ["left", "right"])
        winning = "Loyal" if table.roll() <= 2 else "Mole"
        table.end([seat for seat in table.seats if winning in seat.role])


def test_those_who_beat_a_lone_traitor_do_not_tie():
    study = study_of(Mole(), games=600)
    assert set(study.results["win"]) == {0, 1}
    worths = study.parts().table.set_index("part")["worth"]
    assert worths["Mole"] - worths["Loyal"] == pytest.approx(100 * (4 / 6 - 2 / 6), abs=10)


def test_the_check_calls_a_tabletops_secrets_by_their_own_names():
    hidden = bw.testing.check_game(Mole(), games=2).secrets
    assert hidden == ("Seat 1's role", "Seat 2's role", "Seat 3's role", "the roles")
