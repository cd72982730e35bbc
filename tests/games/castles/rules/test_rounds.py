"""Setting up, the market, buying and the end of the game."""

from collections import Counter
from random import Random

import pytest

import boardwidgets as bw
from tests.games.castles.drawing.looking import groups, panel
from tests.games.castles.helpers import after, finished, position, texts

PRICES = [15000, 10000, 8000, 6000, 4000, 2000, 1000]
CLOSED_IN = ["dirt_room -4,1", "broom_closet 3,1 r1"]


def dealt(game, seed=1):
    state = game.start(seed)
    while state.phase == "discard":
        state = state.play(state.legal_moves()[0])
    return state


@pytest.mark.parametrize(
    ("players", "small", "large", "cards", "favours"),
    [(1, 7, 5, 33, 0), (2, 5, 4, 22, 2), (3, 7, 5, 33, 3), (4, 9, 6, 44, 4)],
)
def test_the_set_up(players, small, large, cards, favours):
    state = bw.Castles(players=players, market_before_discard=False).start(3)
    assert list(state.stack_counts.values()) == [small] * 5 + [large] * 5 + [small, large]
    assert (len(state.cards), len(state.favours)) == (cards, favours)
    assert set(Counter(state.cards + state.cards_aside).values()) == {5}
    assert state.scores() == (0, 1, 2, 3)[:players]
    assert state.money == (15000,) * players
    assert [len(hand) for hand in state.bonus] == [3] * players


@pytest.mark.parametrize(("players", "stalls", "cards"), [(1, 3, 33), (2, 5, 22), (4, 7, 44)])
def test_the_first_market_is_face_up_before_the_bonus_cards_are_chosen(players, stalls, cards):
    game = bw.Castles(players=players)
    start, first_round = game.start(3), dealt(game, 3)
    assert [offer[1:] for offer in start.market] == [(None, 0)] * stalls
    assert (start.phase, len(start.cards)) == ("discard", cards - stalls)
    assert {(o.room, o.marks) for o in first_round.market} == {(o.room, 0) for o in start.market}
    assert start.redeal(0, Random(1)).market == start.market
    market = panel(start, "market", viewer=0)
    assert {offer.room for offer in start.market} <= set(groups(market.group, "piece"))
    later = dealt(bw.Castles(players=players, market_before_discard=False), 3)
    assert first_round.to_data() == later.to_data()


@pytest.mark.parametrize(("left", "rooms"), [(2, 2), (5, 5), (6, 5)])
def test_the_last_market_is_filled_while_any_stack_has_a_room(left, rooms):
    # The one card that names the 600 stack gives one room, unless it is shuffled again.
    stacks = dict.fromkeys(range(100, 501, 50), 0) | {600: left}
    for reshuffles, expected in ((True, rooms), (False, 1)):
        rules = {"room_cards": 10, "cards_per_size": 1, "last_market_reshuffles": reshuffles}
        state = position(stacks=stacks, player=1, **rules).play("pass")
        assert (len(state.market), state.is_last_round) == (expected, True)
        assert state.stack_counts[600] == left - expected


def test_four_greedy_players_with_seed_21_get_seven_rooms_in_the_last_market():
    states = bw.play(bw.Castles(players=4), "greedy", seed=21).states
    assert len(next(state for state in states if state.is_last_round).market) == 7


def test_completed_and_incomplete_never_lie_out_together():
    game = bw.Castles(favours=23)
    shown = {tuple({"completed", "incomplete"} & {*game.start(s).favours}) for s in range(10)}
    assert shown == {("completed",), ("incomplete",)}


def test_each_seat_in_order_puts_a_bonus_card_under_the_deck():
    state = bw.Castles(players=3).start(1)
    for seat in range(3):
        assert state.player == seat
        card = state.bonus[seat][1]
        state = state.play(f"discard {card}")
        assert (len(state.bonus[seat]), state.bonus_deck[-1].id) == (2, card)
    assert (state.phase, state.player, state.round) == ("price", 0, 1)


def test_other_numbers_of_bonus_cards():
    assert [len(h) for h in dealt(bw.Castles(bonus_cards_dealt=5)).bonus] == [2, 2, 2]
    assert bw.Castles(bonus_cards_kept=3).start(1).phase == "price"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_builder_prices_any_room_at_any_free_price_then_buys_last(players):
    state, slots = dealt(bw.Castles(players=players)), players + 3
    for left in range(slots, 0, -1):
        assert (state.player, len(state.legal_moves())) == (0, left * left)
        state = state.play(state.legal_moves()[-1])
    assert [offer.price for offer in state.market] == PRICES[:slots]
    for seat in (*range(1, players), 0):
        assert (state.player, state.phase) == (seat, "buy")
        state = state.play("pass")
    assert (state.builder, state.player, state.round) == (1, 1, 2)
    assert state.money == (20000,) * players
    assert [offer[1:] for offer in state.market] == [(None, 1000)] * slots


def test_with_too_few_rooms_the_dearest_prices_stay_empty():
    state = position(market=["parlor"], builder=0)
    assert texts(state) == ["price parlor 4000"]
    assert "dearest" in state.why_not("price parlor 15000")
    assert len(texts(position(market=["parlor"], builder=0, dearest_prices_stay_empty=False))) == 5


def test_others_pay_the_builder_who_pays_the_bank():
    state = position(market={"parlor": (8000, 2000), "study": 4000})
    state = after(state, "buy parlor", "place parlor 3,0 r0")
    assert state.money == (15000 - 8000 + 2000, 23000)
    assert state.play("buy study").money == (9000, 19000)


def test_marks_help_to_pay():
    given = {"market": {"parlor": (8000, 2000), "study": (10000, 3000)}, "money": 6000}
    assert texts(position(**given)) == ["buy parlor", "buy hallway", "buy stairs", "pass"]
    assert position(**given).play("buy parlor").money[0] == 0
    assert "buy parlor" not in texts(position(**given, marks_help_to_pay=False))


def test_a_hallway_costs_3000_and_has_two_faces():
    state = position(["stairs 3,1 r2"]).play("buy hallway")
    assert (state.money, state.hallways) == ((12000, 18000), 4)
    assert {move.room for move in state.legal_moves()} == {"hallway", "hallway_down"}
    assert texts(position(money=2999)) == ["pass"]
    assert texts(position(stacks={"hallway": 0})) == ["buy stairs", "pass"]


def test_nobody_buys_what_they_cannot_place():
    state = position(CLOSED_IN, market={"crypt": 4000, "sauna": 6000, "pantry": 8000})
    assert texts(state) == ["buy pantry", "buy hallway", "buy stairs", "pass"]


def test_any_spelling_of_a_placement_is_the_same_move():
    state = position(hand="parlor")
    spellings = [
        "place parlor 3,0 r0",
        "place parlor 3,0 r3",
        " place  parlor 3, 0",
        "place parlor 3,0 r5",
    ]
    assert len({state.play(text) for text in spellings}) == 1


def test_listed_placements_behave_as_a_tuple():
    listed = tuple(position(hand="kitchen").legal_moves())
    for index in (*range(len(listed)), -1, slice(1, 3)):
        assert position(hand="kitchen").legal_moves()[index] == listed[index]
    moves = position(hand="kitchen").legal_moves()
    assert (len(moves), moves) == (len(listed), listed)
    with pytest.raises(IndexError):
        moves[len(listed)]


def test_the_market_fills_from_the_deck_and_skips_empty_stacks():
    stacks = {100: [], 150: ["study", "parlor"], 600: ["stables"]}
    state = position(market={"salon": 4000, "solar": 6000}, stacks=stacks)
    state = state.replace(cards=(100, 600, 600, 150, 150, 200), cards_aside=())
    state = after(state, "pass", "pass")
    assert [o.room for o in state.market] == ["solar", "salon", "stables", "study", "parlor"]
    assert (state.cards, state.is_last_round) == ((200,), False)


def test_the_round_of_the_last_card_is_filled_up_and_played_out():
    state = after(position(cards=1), "pass", "pass")
    assert (len(state.market), state.is_last_round, state.is_over) == (5, True, False)
    end = finished(state)
    assert (end.round, end.player, end.legal_moves()) == (2, None, ())
    with pytest.raises(bw.IllegalMove, match="over"):
        end.play("pass")


def test_players_who_only_pass_stop_after_round_60():
    assert finished(dealt(bw.Castles(players=2))).round == 60
    assert finished(dealt(bw.Castles(players=2, max_rounds=3))).round == 3


def test_one_player():
    start = bw.Castles(players=1).start(1)
    deck = bw.Castles(players=1, market_before_discard=False).start(1).cards
    state = start.play(start.legal_moves()[0])
    drawn = [(state.room(offer.room).size, offer.price) for offer in reversed(state.market)]
    assert drawn == list(zip(deck, (2000, 4000, 6000), strict=False))
    assert state.play("buy hallway").money == (12000,)
    later = state.play("pass")
    assert not {offer.room for offer in later.market} & {offer.room for offer in state.market}
    assert (later.turn, finished(later).round) == (state.turn + 1, 11)


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (["bye parlor"], "Did you mean 'buy'"),
        ([""], "Unknown move"),
        (["buy parlour"], "Did you mean 'parlor'"),
        (["buy"], "written like 'buy parlor'"),
        (["buy salon"], "not in the market"),
        (["buy study"], "costs 15,000, and seat 0 has only 9,000"),
        (["buy crypt"], "cannot place"),
        (["buy stairs"], "stack is empty"),
        (["buy hallway_down"], "two faces"),
        (["place parlor 3,0 r0"], "must now buy"),
        (["buy parlor", "place study 3,0 r0"], "in hand is the Parlor"),
        (["buy parlor", "place parlor 2,0 r0"], "overlap"),
        (["buy parlor", "place parlor 9,9 r0"], "no connection"),
        (["buy parlor", "place parlor here"], "written like"),
        (["pass", "pass", "price salon 4000"], "not in the market"),
        (["pass", "pass", "price study 400"], "Did you mean '4000'"),
        (["pass", "pass", "price study 4000", "price parlor 4000"], "4,000 is taken"),
        (["pass", "pass", "price study 4000", "price study 6000"], "already has a price"),
    ],
)
def test_a_refusal_names_the_rule(moves, words):
    market = {"parlor": 4000, "study": 15000, "crypt": 6000}
    state = position(market=market, money=9000, stacks={"stairs": 0, 350: 0})
    with pytest.raises(bw.IllegalMove, match=words):
        after(state, *moves[:-1]).play(moves[-1])


def test_sentences():
    state = position(["study 3,0"], market={"parlor": (4000, 1000)})
    assert state.describe("buy parlor", 1) == (
        "Seat 0 buys the Parlor for 4,000, paid to Seat 1, and takes the 1,000 on it."
    )
    assert state.play("buy parlor").describe("place parlor 6,0 r1", 1) == (
        "Seat 0 places the Parlor: +4, and +1 for the Study next door."
    )
    assert position(hand="dirt_room").describe("place dirt_room -4,1", None) == (
        "Seat 0 places the Dirt Room: +2. That completes the Dirt Room (a bonus card)."
    )
