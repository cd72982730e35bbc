"""The rules of the five tabletop games in examples/games, and of the tile game on an `Area`."""

import inspect
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.testing import hash_order, laws
from examples.games.bakery import Bakery
from examples.games.forecast import Forecast
from examples.games.moonbase import Moonbase
from examples.games.nightfall import ANIMALS, Nightfall
from examples.games.reef import CREATURES, Reef
from tests.tabletop.gardens import Gardens
from tests.trials import deckbuilder, tiles
from tests.trials.strategies import buyer

GAMES = [Nightfall, Moonbase, Forecast, Bakery, Reef]


def names(pieces):
    return [piece.name for piece in pieces]


def played(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def steps(match):
    return zip(match.states, match.moves, match.states[1:], strict=False)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_short_and_writes_only_its_rules(game):
    assert len(Path(inspect.getfile(game)).read_text(encoding="utf-8").splitlines()) <= 90
    assert not {"redeal", "draw", "describe"} & set(vars(game))


@pytest.mark.parametrize(
    "game",
    [
        Nightfall(nights=2),
        Moonbase(rounds=6),
        Forecast(weeks=2, days=3),
        Bakery(days=3),
        Reef(rounds=4),
        Gardens(players=2, size=3),
    ],
    ids=lambda game: type(game).__name__,
)
def test_a_game_keeps_the_contract(game, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    monkeypatch.setattr(laws, "_MAX_GAMES", 0)  # How well greedy plays is no part of the contract.
    bw.testing.check_game(game, games=2)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("players", [2, 5])
def test_a_game_ends_with_few_or_many_players(game, players):
    assert bw.play(game(players=players), "random", seed=1).winners()


# Nightfall.


def night(*wanted):
    """A start for two, at which Seat 0's animal, Seat 1's and the deck's top are those named."""
    animals = {animal.name: animal for animal in ANIMALS}
    game = Nightfall(players=2, nights=1, animals=[animals[name] for name in wanted])
    for seed in range(500):
        table = (state := game.start(seed)).table
        if names([*table.seats[0].hand, *table.seats[1].hand, *table.deck]) == list(wanted):
            return state
    raise AssertionError(f"No seed deals {wanted}.")


def test_a_pounce_knocks_a_rival_out_or_costs_points_and_shows_your_animal():
    state = night("Bear", "Owl", "Mouse", "Mouse").play("pounce on Seat 1")
    caught = state.play("name Owl")
    assert caught.table.seats[1].out and caught.play("go on").scores() == [2 + 6, 0]
    assert "Bear" in state.describe("name Mouse", 1)
    missed = state.play("name Mouse")
    assert not missed.table.seats[1].out and missed.scores() == [-1, 0]


@pytest.mark.parametrize(
    ("drawn", "hidden", "scores"),
    [
        ("Owl", "Mouse", [6, 1]),
        ("Fox", "Mouse", [1, 6]),
        ("Wolf", "Mouse", [2 + 6, 0]),
        ("Wolf", "Fox", [2 + 6, 0]),
        ("Wolf", "Owl", [6, 2]),
    ],
)
def test_a_visit_and_the_dawn_after_it(drawn, hidden, scores):
    state = night("Bear", hidden, drawn, "Hedgehog")
    end = played(state, state.legal_moves()[-1], f"play {drawn}", "visit Seat 1", "go on")
    assert end.is_over and end.scores() == scores


def test_a_hedgehog_keeps_you_safe_and_a_mouse_tells_only_you():
    state = night("Bear", "Owl", "Hedgehog", "Owl", "Owl")
    state = played(state, state.legal_moves()[-1], "play Hedgehog")
    assert list(state.options.values()) == [None]
    state = night("Bear", "Owl", "Mouse", "Fox", "Owl")
    state = state.play(state.legal_moves()[-1])
    assert ["Fox" in state.describe("play Mouse", seat) for seat in (0, 1)] == [True, False]


def test_each_night_deals_everyone_in_again():
    match = bw.play(Nightfall(players=4), "random", seed=1)
    dusks = [new.table for old, new in pairwise(match.states) if new.table.night > old.table.night]
    assert any(seat.out for state in match.states for seat in state.table.seats)
    assert [(len(table.deck), len(table.seats[0].rivals)) for table in dusks] == [(17 - 4, 3)] * 3


# Moonbase.


class SameShuffle:
    """Shuffles the trial's discards so that they leave the deck that the tabletop game has left."""

    def __init__(self, deck):
        self.deck = names(deck)

    def shuffled(self, cards):
        assert Counter(self.deck) <= Counter(cards)
        return (*(Counter(cards) - Counter(self.deck)).elements(), *self.deck)


def mat_of(seat):
    hand = sorted(names([*seat.hand, *seat.played]))
    return deckbuilder.Mat(tuple(names(seat.deck)), tuple(hand), tuple(names(seat.discards)))


def holdings(mat):
    """The trial leaves money in the hand, and the tabletop game lays it down."""
    return mat.deck, Counter(mat.hand + mat.played), Counter(mat.discard)


def action_lover(state, rng):
    """Random play buys too few actions to try them together."""
    wanted = [move for move, card in state.options.items() if card and card.kind == "action"]
    return rng.choice(wanted if wanted and rng.random() < 0.9 else state.legal_moves())


def test_moonbase_has_the_cards_of_the_hand_written_game():
    values = ("name", "kind", "cost", "coins", "points", "cards", "actions", "buys")
    ours = Counter(tuple(getattr(card, value) for value in values) for card in Moonbase().cards)
    theirs = deckbuilder.Moonbase().cards
    assert ours == {tuple(getattr(card, value) for value in values): card.copies for card in theirs}


@pytest.mark.parametrize(
    "bots", [["random"] * 2, [action_lover] * 3, [buyer("Meteor", 2), buyer("Shield", 2)]]
)
@pytest.mark.parametrize("seed", range(3))
def test_moonbase_has_the_rules_of_the_hand_written_game(bots, seed):
    match = bw.play(Moonbase(players=len(bots)), bots, seed=seed)
    mats = tuple(map(mat_of, match.states[0].table.seats))
    assert all(Counter(mat.all()) == {"Ice": 7, "Pod": 3} and len(mat.hand) == 5 for mat in mats)
    trial = deckbuilder.Moonbase(players=len(bots)).start(0).replace(mats=mats).begin(0)
    # The two differ in whether they ask a seat with an empty hand to give up a card.
    asked = [step for step in steps(match) if step[0].me.hand or step[0].verb in ("buy", "gain")]
    afters = [state for state, _, _ in asked[1:]] + [match.states[-1]]
    for (state, move, _), after in zip(asked, afters, strict=True):
        decline = {"play": "no action", "buy": "end turn"}.get(state.verb, "done")
        same = {each: each if card else decline for each, card in state.options.items()}
        assert (state.player, set(same.values())) == (trial.player, set(trial.legal_moves()))
        shuffle = SameShuffle(after.table.seats[trial.active].deck)
        trial = trial.apply(same[move], shuffle)
        if not trial.is_over and trial.legal_moves() == ["done"]:
            trial = trial.apply("done", shuffle)
        ours = [holdings(mat_of(seat)) for seat in after.table.seats]
        assert (ours, after.scores()) == (list(map(holdings, trial.mats)), trial.scores())
    assert trial.is_over and list(after.winners()) == trial.winners()


# Forecast.


@pytest.mark.parametrize("players", [3, 4, 6])
def test_tricks_and_forecasts_score_as_the_rules_say(players):
    match = bw.play(Forecast(players=players), "random", seed=players)
    scores, trick, forecasts = Counter(), [], {}
    for state, move, after in steps(match):
        me, chosen = state.player, state.options[move]
        if state.verb == "forecast":
            forecasts[me], taken, trump, leader = chosen, Counter(), "Sun", None
        elif state.verb == "call for":
            trump = chosen
        elif state.verb == "play":
            held = set(state.me.hand)
            following = {card for card in held if trick and card.suit == trick[0][0].suit}
            assert set(state.options.values()) == (following or held)
            assert leader is None or me == (leader + len(trick)) % players
            assert (after.verb == "call for") == (chosen.rank == 1)
            trick.append((chosen, me))
        else:
            suit = trump if any(card.suit == trump for card, _ in trick) else trick[0][0].suit
            _, leader = max((card.rank, seat) for card, seat in trick if card.suit == suit)
            taken[leader] += 1
            scores[leader] += 1
            assert len(trick) == players
            trick = []
            if not state.me.hand:
                scores.update({seat: 5 for seat in forecasts if forecasts[seat] == taken[seat]})
    assert match.states[-1].scores() == [scores[seat] for seat in range(players)]
    assert taken.total() == min(7, 36 // players) and after.table.week == 3


# Bakery.


def visits(state):
    return {state.table.town[cell].name: move for move, cell in state.options.items()}


def visited(state, *places):
    for place in places:
        state = state.play(visits(state)[place])
    return state


def goods(seat):
    return seat.flour, seat.eggs, seat.berries


def test_a_baker_blocks_a_place_for_the_day_and_the_clock_starts_the_next():
    state = visited(Bakery(players=2).start(0), "Mill", "Clock", "Wood")
    assert set(visits(state)) == {"Farm", "Shop", "Oven", "Stove", "Barn"}
    state = visited(state, "Shop")
    assert [goods(seat) for seat in state.table.seats] == [(1 + 3, 1, 2), (1 + 1, 1 + 1, 1)]
    assert (state.table.day, state.player, len(visits(state))) == (2, 1, 8)


def test_an_order_is_paid_for_and_scores():
    orders = [order for order in Bakery().orders if order.name in ("Loaf", "Cake")][2:6]
    state = visited(Bakery(players=2, days=1, orders=orders).start(0), "Mill", "Farm", "Oven")
    assert [order.name for order in state.options.values() if order] == ["Loaf"]
    state = state.play("bake Loaf")
    assert (state.verb, list(state.options.values())) == ("bake", [None])
    end = visited(state.play("do not bake"), "Wood")
    assert (end.is_over, end.scores(), goods(end.table.seats[0])) == (True, [3, 0], (1, 1, 0))


# Reef.


def test_creatures_score_for_their_neighbours_and_the_largest_group():
    wanted = ["Weed", "Weed", "Fish", "Shark", "Crab"]
    creatures = {creature.name: creature for creature in CREATURES}
    state = Reef(players=1, offered=5, creatures=[creatures[name] for name in wanted]).start(0)
    scores = []
    for name, cell in zip(wanted, ["1,0", "2,0", "1,1", "0,1", "-1,0"], strict=True):
        state = played(state, f"take {name}", f"lay {cell}")
        scores += state.scores()
    # The Weeds like each other, and are a group of two. The Fish touches both. The Shark touches
    # the Fish and the Rock, and the Crab touches the Rock.
    assert scores == [1, 2 + 2, 4 + 2 * 2, 8 + 3 - 3, 8 + 3]
    assert state.is_over


# The tile game.


@pytest.mark.parametrize(("players", "size"), [(4, 5), (2, 3)])
def test_an_area_gives_the_placements_and_scores_of_the_hand_written_game(players, size):
    match = bw.play(Gardens(players=players, size=size), "random", seed=1)
    table = match.states[0].table
    trial = tiles.Gardens(players=players, size=size).start(0)
    offer = tuple((domino.number, None) for domino in table.offer)
    trial = trial.replace(offer=offer, deck=tuple(domino.number for domino in table.deck))

    def covered(option):
        if hasattr(option, "number"):
            return option.number
        return frozenset((cell, f"{s.name[0]}{s.bees}") for cell, s in option.cells.items())

    for state, move, after in steps(match):
        same = {
            frozenset(trial.laid(each)[-2:]) if each[0] == "lay" else each[1]: each
            for each in trial.legal_moves()
        }
        assert (state.player, set(map(covered, state.options.values()))) == (
            trial.player,
            set(same),
        )
        trial = trial.play(same[covered(state.options[move])])
        while not trial.is_over and trial.legal_moves() == [("discard",)]:
            trial = trial.play(trial.legal_moves()[0])
        assert after.scores() == [
            sum(line.points for line in trial.ledger(seat)) for seat in range(players)
        ]
    assert trial.is_over


def log(game, seed=2):
    match = bw.play(game, "random", seed=seed)
    return [state.describe(move, 0) for state, move in zip(match.states, match.moves, strict=False)]


def test_the_log_joins_what_one_seat_does_and_leaves_out_what_is_only_reset():
    state = night("Bear", "Owl", "Mouse", "Mouse", "Fox").play("pounce on Seat 1")
    assert state.describe("name Mouse", 1) == (
        "Seat 0 names Mouse. Seat 0 loses 1 point for a miss, shows Bear and draws a card."
    )
    (dusk,) = (text for text in log(Nightfall(nights=2)) if "Night 2 begins." in text)
    assert "Seat 1 and Seat 2 each draw a card." in dusk
    assert "no forecast" not in " ".join(log(Forecast(weeks=2, days=2)))
    assert " ".join(log(Bakery(days=2))).count("6 pieces go home from the town.") == 1
    assert not any(re.search(r"1 buy\b", text) for text in log(Moonbase(rounds=2)))


def test_the_log_tells_what_a_tile_gains():
    told = re.findall(r"Seat 0 (gains|loses) (\d+) point", " ".join(log(Reef(rounds=4))))
    gained = sum(int(points) * (1 if verb == "gains" else -1) for verb, points in told)
    # The Rock alone is a group of one.
    assert told and 1 + gained == bw.play(Reef(rounds=4), "random", seed=2).scores()[0]
