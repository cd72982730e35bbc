"""Experiments on parts and kinds of move, and changing one value of a piece."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import pytest
from matplotlib.figure import Figure

import boardwidgets as bw
from boardwidgets.analysis.runner import Restricted
from boardwidgets.core.game import with_value
from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop
from examples.games.pig import Pig
from tests.analysis.tiny import QUIET, Dice, modest, study_of
from tests.trials.plants import GAMES
from tests.trials.strategies import buyer


@dataclass(frozen=True)
class Bonuses(Dice):
    """A bonus of n is "card n", which brings n points, though it has 3 − n printed on it."""

    sides: int = 1
    best: int = 3
    rounds: int = 3

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            n = int(move[-1])
            yield {"seat": state.player, "part": f"card {n}", "price": n, "points": 3 - n}


def last(state, rng):
    return state.legal_moves()[-1]


def worths(study, **options):
    table = study.parts(**options).table
    return dict(zip(table["part"], table["worth"], strict=True))


def test_a_card_is_denied_or_forced_and_not_judged_by_what_is_printed_on_it():
    parts = study_of(Bonuses(), last, 20).parts()
    assert parts.table["part"].tolist() == ["card 3", "card 2", "card 1", "card 0"]
    assert parts.table["worth"].tolist() == pytest.approx([3, -3, -6, -9])
    # A seat takes three cards, and the free one counts as costing 1.
    assert parts.table["per_price"].tolist() == pytest.approx([3 / 9, -3 / 6, -6 / 3, -9 / 3])
    assert "the strongest is card 3" in parts.finding and "No seat chose card 2" in parts.finding


def test_a_card_that_only_the_winning_bot_buys_keeps_its_worth():
    study = study_of(Bonuses(), [last, modest], 20)
    assert worths(study)["card 3"] == pytest.approx(3)
    assert worths(study, jobs=2) == worths(study)


@pytest.mark.parametrize("bot", ["greedy", modest])
def test_a_saved_study_is_tried_with_bots_that_can_be_had(bot, tmp_path):
    study_of(Bonuses(), bot, 20).save(tmp_path / "study.json")
    assert worths(bw.load_study(tmp_path / "study.json", Bonuses))["card 3"] >= 0
    assert worths(bw.load_study(tmp_path / "study.json", Bonuses))["card 0"] <= 0


class Stall(Tabletop):
    """A card moves only at the second choice of a turn."""

    cards: tuple = (Piece("Axe", cost=2, gain=5), Piece("Hat", gain=1)) * 6

    def prepare(self, table):
        table.stall = Pile(self.cards)
        for seat in table.seats:
            seat.left, seat.right = Pile(), Pile()

    def turn(self, table, me):
        card = me.choose("take", table.stall)
        table.stall.move(card, me.left if me.choose("side", [1, 2]) == 1 else me.right)
        me.score(card.gain, card)
        if table.turn == 5:
            table.end()


def first(state, rng):
    return min(state.legal_moves())


def test_a_tabletop_games_cards_are_tried():
    assert worths(study_of(Stall(), first, 8)) == pytest.approx({"Axe": 12, "Hat": -12})


class Beach(Tabletop):
    """A draft. Each hand has a Gem, a Coin and three unseen things that are worth nothing."""

    at_once: bool = True

    def prepare(self, table):
        table.sand = Deck([Piece(name, gain=0) for name in ("Pebble", "Shell", "Weed")] * 5)
        for seat in table.seats:
            seat.hand, seat.bag = Hand([Piece("Gem", gain=5), Piece("Coin", gain=2)]), Pile()
            table.sand.deal(seat.hand, 3)
        table.seats[0].score(1, "breaking ties")

    def turn(self, table, me):
        picks = table.all_choose("keep", lambda seat: seat.hand) if self.at_once else None
        for seat in table.seats:
            card = picks[seat] if picks else seat.choose("keep", seat.hand)
            seat.hand.move(card, seat.bag)
            seat.score(card.gain, card)
        passing = Hand()
        for seat in [*table.seats, table.seats[0]]:
            seat.hand.swap(passing)
        if not me.hand:
            table.end()


def richest(state, rng):
    return max(state.options, key=lambda move: state.options[move].gain)


@pytest.mark.parametrize("at_once", [True, False])
def test_a_drafted_card_counts_when_it_is_picked_and_is_tried_by_passing_it_on(at_once):
    """Both draft 7 points. With one denied the Gem it is 4 to 10, and the Coin, 5 to 9."""
    table = study_of(Beach(at_once=at_once), richest, 12).parts().table.set_index("part")
    assert table["worth"].to_dict() == {"Gem": 6, "Coin": 4, "Pebble": 0, "Shell": 0, "Weed": 0}
    assert table["uses"]["Gem"] == 2 * 12 and table["uses"].sum() == 2 * 5 * 12


def test_a_bot_that_reads_the_options_goes_on_to_its_next_best_one():
    denied = Restricted(richest, ban=lambda state, move: move == "keep Gem")
    assert {denied(Beach().start(seed), Random(seed)) for seed in range(10)} == {"keep Coin"}


@pytest.mark.parametrize(
    ("name", "bot", "games"),
    [
        ("deck-builder, Dragon pays", buyer("Dragon", 3), 30),
        ("deduction, Dragon scores", "random", 100),
    ],
)
def test_a_planted_card_ranks_top_and_a_useless_one_is_not_strong(name, bot, games):
    table = study_of(GAMES[name], bot, games).parts(trials=20).table
    strong = table.query("clear and worth > 0")["part"].tolist()
    assert table["part"][0] == "Dragon" and "Dud" not in strong
    assert len(strong) < len(table) / 2


def test_the_interval_of_a_rare_part_does_not_flatten_the_plot():
    parts = study_of(bw.Castles(players=2), "greedy", 6).parts()
    assert parts.table["surplus_high"].max() > 500
    assert parts.plot(Figure().add_subplot(), panel="prices").get_ylim()[1] < 50
    assert parts.plot(Figure().add_subplot(), panel="ranking").get_xlim()[1] < 50


def test_with_no_restriction_each_kind_is_tried_and_the_unused_are_listed():
    found = bw.restricted_play(Bonuses(players=1), bot=last, games=12, **QUIET)
    assert found.table["made"].tolist() == [0, 0, 0, 1]
    assert "without “take 3” changes its score by −3.0 points" in found.finding
    assert "hardly ever chooses “take 0”, “take 1” or “take 2”" in found.finding
    with pytest.raises(ValueError, match="No seat had a choice"):
        bw.restricted_play(Dice(), bot=last, games=6, **QUIET)


def test_a_ban_that_keeps_a_game_from_ending_is_lifted():
    table = bw.restricted_play(Pig(players=1), bot="random", games=6, **QUIET).table
    assert table["forbidden"].tolist() == ["hold", "roll"]


def test_a_restrictions_finding_gives_the_paired_interval():
    found = bw.restricted_play(Bonuses(sides=3), "take 3", last, 60, **QUIET)
    low, high = (abs(100 * found.table[f"change_{end}"][0]) for end in ("low", "high"))
    assert f"percentage points (−{low:.1f} to −{high:.1f})" in found.finding


def test_a_sweep_changes_every_copy_of_a_piece():
    table = bw.sweep(Stall(), "cards.Axe.gain", [5, 7], first, 6, **QUIET).table
    assert table.query("measure == 'score'")["value"].tolist() == [15, 21]
    assert bw.balance(Stall(), "cards.Hat.cost", [1, 2], first, 6, **QUIET).close == (1, 2)


class Tool(NamedTuple):
    name: str
    cost: int


@dataclass(frozen=True)
class Shed(Dice):
    tools: tuple = (Tool("No. 1", 1), Tool("Saw", 2), Tool("No. 1", 1))


def test_named_tuples_dataclasses_and_rooms_have_values_too():
    assert [tool.cost for tool in with_value(Shed(), "tools.No. 1.cost", 9).tools] == [9, 2, 9]
    game = GAMES["deck-builder, Dragon pays"]
    assert with_value(game, "cards.Dragon.cost", 9) == game.with_card("Dragon", cost=9)
    rooms = with_value(bw.Castles(), "rooms.parlor.points", 40).rooms
    assert [room.id for room in rooms if room.points == 40] == ["parlor"]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("tool.Saw.cost", 1, "Did you mean 'tools'"),
        ("tools.Sow.cost", 1, "Did you mean 'Saw'"),
        ("tools.Saw.cots", 1, "Did you mean 'cost'"),
        ("tools.Saw", 1, "a piece and one of its values"),
        ("sides.Saw.cost", 1, "sides holds no pieces"),
        ("tools.Saw.cost", "2", "must be a number"),
    ],
)
def test_a_wrong_name_or_value_is_explained(name, value, message):
    with pytest.raises(bw.RuleError, match=message):
        bw.sweep(Shed(), name, [value, 5])
