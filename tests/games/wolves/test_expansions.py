import pickle
import random
import re
from dataclasses import dataclass, replace

import pytest

import boardwidgets as bw
from boardwidgets.games.wolves import Pig, Power, Scoring, Wolves

from .tables import after, card, states, texts


def huff(table):
    rivals = [house for house in table.houses if house.owner != table.seat]
    table.blow(table.choose(rivals, "Choose a house to blow on."))


def market(table):
    for seat in table.seats:
        if table.choose(["points", "a card"], "What will you take?", seat) == "points":
            table.score(2, seat)
        else:
            table.draw(seat)


def muddle(table):
    table.evict(table.house)
    table.discard(table.seats[1])
    table.pass_cards("left")
    table.draw()
    table.play()
    table.send_wolf()


HUFF, MARKET = Power("Huff", 8, huff), Pig("Market pig", market, token=6, text="Everyone shops.")
EVERYTHING = Wolves(
    expansion=[
        HUFF,
        MARKET,
        Pig("Échange", lambda table: table.pass_cards("left", 2), hand_size=7),
        Power("Muddle", 6, muddle, played_as=-2, room=3),
        Power("Loft", 5, points=lambda house: len(house.floors), height=2, only_at_end=True),
        Scoring("Tower", 5, when=lambda house: house.stands and house.height >= 3),
        Scoring("Snug", lambda wolf, house: len(house.wolves), per="wolf"),
        Scoring("Idle <b>", lambda seat: -len(seat.waiting), per="seat"),
    ]
)


def two(*parts, **position):
    return Wolves(players=2, expansion=parts).position(**position)


def lines(state, seat):
    return [(line.label, line.points) for line in state.ledger(seat)]


def help_of(game):
    rows = [row for rows in game.how_to_play().values() for row in rows]
    return " ".join(row for row in rows if isinstance(row, str))


def greedy(state):
    return str(bw.bots.Greedy()(state, random.Random(0)))


# Ways of scoring and powers, with points that are worked out by hand.


def test_each_way_of_scoring_has_its_lines():
    houses = ["red 2 4 6, wolf 3 of seat 1", "red 5"]
    state = Wolves(players=2, expansion=EVERYTHING.expansion[-3:]).position(houses=houses)
    assert lines(state, 0) == [
        ("Red house A stands", 4),
        ("Red house A is the tallest", 3),
        ("Tower: red house A", 5),
        ("Idle <b>", -3),
    ]
    assert lines(state, 1) == [
        ("Red house D falls", -1),
        ("Wolf 3 in red house A", 3),
        ("Snug: wolf 3 in red house A", 1),
        ("Idle <b>", -2),
    ]
    assert state.scores() == (9, 1)


def test_a_power_adds_to_those_that_a_card_has():
    power = Power("Spire", 7, points=5, height=2, played_as=1, room=2)
    state = two(power, hands={0: "green 7"}, houses=["red 2 7", ""])
    house = state.houses[0][0]
    assert (state.game.height(house), state.game.top_points(house)) == (2 + 2 + 1, -2 + 5)
    assert texts(state, "start") == ["start green 7", "start green 7 as 1"]
    assert state.game.wolf_capacity(house) == 1
    assert state.game.wolf_capacity(state.play("start green 7 as 1").houses[0][1]) == 2


def test_a_power_with_no_choice_takes_effect_when_it_is_built():
    tithe = Power("Tithe", 8, lambda table: table.score(table.house.height), text="You score.")
    state = two(tithe, hands={0: "red 8"}, houses=["red 2 4", ""])
    assert "Tithe! Now you score. Seat 0 scores +3." in state.describe("build red 8 on house A")
    built = state.play("build red 8 on house A")
    assert (built.player, lines(built, 0)[-1]) == (1, ("Tithe", 3))
    assert not state.play("discard red 8").earned


def test_a_power_with_a_choice():
    houses = ["", "white 1, red 4 / green 2 9"]
    asked = two(HUFF, hands={0: "red 8"}, houses=houses).play("start red 8")
    assert (asked.player, texts(asked)) == (0, ["choose house D", "choose house E"])
    assert asked.controls().prompt == "Huff! Choose a house to blow on."
    assert asked.describe("choose house D").startswith(
        "Seat 0 chooses house D. House D loses the red 4."
    )
    with pytest.raises(bw.IllegalMove, match="must now choose house D or choose house E"):
        asked.play("choose house A")
    blown = asked.play("choose house D")
    assert (blown.houses[1][0].colour, blown.discards[-1]) == (None, card("red 4"))
    assert (blown.player, len(blown.hands[0])) == (1, 5)


def test_a_seat_is_chosen_by_its_name():
    tax = Power("Tax", 8, lambda table: table.score(-3, table.choose(table.seats[1:])))
    asked = Wolves(expansion=[tax]).position(hands={0: "red 8"}).play("start red 8")
    assert texts(asked) == ["choose Seat 1", "choose Seat 2"]
    assert asked.play("choose Seat 2").to_data()["earned"] == [[2, "Tax", -3]]


def test_a_wolf_goes_home_when_its_room_is_blown_away():
    houses = ["", "red 2 6, wolf 3 of seat 0, wolf 5 of seat 0"]
    state = two(HUFF, Power("Den", 6, room=2), hands={0: "red 8"}, houses=houses)
    assert "Seat 0’s wolf 5 leaves house D." in state.describe("start red 8")
    assert state.play("start red 8").waiting[0] == (4, 5)


def test_a_card_that_a_power_draws_is_one_more_than_usual():
    state = two(Power("Find", 8, lambda table: table.draw()), hands={0: "red 1 2 3 4 8"})
    assert len(state.play("start red 8").hands[0]) == 6


def test_a_card_that_a_pig_gives_its_own_drawer_is_one_more_than_usual():
    harvest = Pig("Harvest", lambda table: [table.draw(seat) for seat in table.seats])
    deck = "pig harvest, green 1 2 3"
    state = two(harvest, hands=["red 1 2 3 4 5", "red 6 7 8 9 10"], deck=deck)
    assert list(map(len, state.play("start red 1").hands)) == [6, 6]


def test_any_card_that_is_played_as_a_b3_makes_room():
    state = two(Power("Cellar", 6, played_as=-3), houses=["red 6 as B3", ""])
    assert state.game.wolf_capacity(state.houses[0][0]) == 2


def test_a_powers_points_see_the_house_as_a_scoring_does():
    loft = Power("Loft", 8, points=lambda house: house.height + 10 * house.tallest)
    state = two(loft, houses=["red 2 4 8 / green 8 9", "red 5 / green 1"])
    assert [line for line in lines(state, 0) if "Loft" in line[0]] == [("Loft: red house A", 13)]
    assert two(loft, houses=["red 8", "red 1 2"]).scores() == (-1, 7)


def test_a_pig_joins_the_deck_with_its_token_and_asks_each_seat():
    state = two(MARKET, hands=["red 1 2 3 4 5", None], deck="pig market_pig")
    assert state.tokens == (3, 4, 5, 6)
    assert "draws Market pig! Now everyone shops." in state.describe("start red 1")
    first = state.play("start red 1")
    second = first.play("choose points")
    assert (first.player, second.player, texts(second)) == (
        0,
        1,
        ["choose points", "choose a card"],
    )
    end = second.play("choose a card")
    assert (end.earned, end.houses[0][0].pig) == (((0, "Market pig", 2),), 3)
    assert list(map(len, end.hands)) == [5, 6]


# All else follows.


@pytest.mark.parametrize("seed", range(3))
def test_every_position_is_drawn_marked_and_stored(seed):
    for state in states(EVERYTHING, seed):
        assert EVERYTHING.from_data(state.to_data()) == state
    picture = state.to_svg(overlay=True)
    assert "<b>" not in picture
    marks = state.draw().panels[0].group.svg()
    for seat, score in enumerate(state.scores()):
        assert sum(line.points for line in state.ledger(seat)) == score
    assert marks.count("data-line=") == sum(len(state.ledger(seat)) for seat in range(3))


@pytest.mark.parametrize(
    "game",
    [
        replace(EVERYTHING, players=2, highest_card=8, final_turns=1),
        pytest.param(EVERYTHING, marks=pytest.mark.sweep),
    ],
)
def test_the_contract_is_kept(game):
    bw.testing.check_game(game, games=1)


def test_a_game_that_was_played_can_be_pickled():
    state = states(Wolves(expansion=[HUFF]), 0)[-1]
    assert pickle.loads(pickle.dumps(state)).scores() == state.scores()


def test_a_card_that_is_passed_on_is_lost_from_sight():
    game = Wolves(
        expansion=[Power("Round", 8, lambda table: [table.pass_cards("left") for _ in "ab"])]
    )
    hands = ["red 1 2 8", "green 1 2", "yellow 1 2"]
    state = after(game.position(hands=hands), "start red 8", "pass red 1", "pass green 1")
    state = state.play("pass yellow 1")
    assert state.known_cards(0, 1) == [card("red 1")]
    ends = [
        after(state, "pass red 2", pick, "pass yellow 2") for pick in ("pass red 1", "pass green 2")
    ]
    assert ends[0].known_cards(0, 2) == []
    assert ends[0].to_svg(0) == ends[1].to_svg(0)
    assert ends[0].redeal(0, random.Random(1)) == ends[1].redeal(0, random.Random(1))


def test_the_help_gives_only_numbers_that_always_hold():
    @dataclass(frozen=True)
    class Lofts(Wolves):
        def top_points(self, house):
            return len(house.floors) if house.floors[-1].number == 8 else 0

    loft = Power("Loft", 8, points=lambda house: 9 * (len(house.wolves) == 2))
    for game in (Lofts(), Wolves(expansion=[loft])):
        assert re.search(r"The 8 scores if \D*, and the points depend on that house", help_of(game))
    assert "The 8 scores +6 if" in help_of(Wolves(expansion=[replace(loft, points=6)]))
    assert (
        "hides 5 pigs. When one is drawn, the next pig token (3, then 4, then 4, then 5, then 6)"
        in help_of(EVERYTHING)
    )


def test_a_drawing_follows_a_value_that_a_function_reads():
    worth = {"points": 61}
    game = Wolves(players=2, expansion=[Scoring("Flat", lambda house: worth["points"])])
    for worth["points"] in (61, 62):
        assert f"+{worth['points']}" in game.position(houses=["red 1", ""]).to_svg(overlay=True)


# Greedy goes for what is worth a lot.

TABLE = {"hands": {0: "red 4, yellow 8"}, "houses": ["red 2 3", "red 1 5 / yellow 1 2"]}


def gift(table):
    for house in table.houses:
        table.score(100 * (house.colour == "yellow"), house.owner)


@pytest.mark.parametrize(
    "part",
    [
        Scoring("Sunny", 100, when=lambda house: house.colour == "yellow"),
        Scoring("Spread", lambda seat: 100 * len(seat.houses), per="seat"),
        Power("Prize", 8, lambda table: table.score(100)),
        Power("Bet", 8, lambda table: table.score(table.choose([-100, 100]))),
        Pig("Gift", gift),
    ],
    ids=repr,
)
def test_greedy_changes_its_play(part):
    assert greedy(two(**TABLE)) == "build red 4 on house A"
    assert greedy(two(part, **TABLE)) == "start yellow 8"


def test_greedy_keeps_a_card_that_is_worth_a_lot_for_the_top():
    table = {"hands": {0: "red 8 11"}, "houses": ["red 2 3 4", "red 1"]}
    gold = Power("Gold", 8, points=100)
    assert greedy(two(**table, turns_left=0)) == "build red 11 on house A"
    assert greedy(two(gold, **table, turns_left=0)) == "build red 8 on house A"
    topped = {"hands": {0: "red 11"}, "houses": ["red 2 3 8", "red 1"], "turns_left": 0}
    assert greedy(two(**topped)) == "build red 11 on house A"
    assert "house A" not in greedy(two(gold, **topped))


def test_greedy_discards_for_a_wolf_that_is_worth_a_lot():
    state = two(Scoring("Pack", 100, per="wolf"), **TABLE)
    assert greedy(state).startswith("discard")


def test_greedy_and_the_search_take_the_best_option():
    bet = Power("Bet", 8, lambda table: table.score(table.choose([1, 100, 2])))
    asked = two(bet, **TABLE).play("start yellow 8")
    assert greedy(asked) == "choose 100"
    assert str(bw.bots.Search(playouts=12)(asked, random.Random(0))) == "choose 100"


# Mistakes.


def forever(table):
    while True:
        table.draw()


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (Scoring("Odd", lambda house: house.size), r"'Odd' failed .* It has colour.*\nLine \d+"),
        (Scoring("Odd", 1, when=lambda house: 1 / 0), r"'Odd' failed with Zero.*\nLine .*1 / 0"),
        (Scoring("Odd", lambda house: None), "must give a number.*`return` missing"),
        (Scoring("Odd", lambda house: float("nan")), "must give a number"),
        (Power("Odd", 8, points=lambda house: 0.5), "power 'Odd' must give a whole number"),
        (Power("Odd", 8, lambda table: 3), "an effect gives nothing"),
        (Power("Odd", 8, lambda table: table.hands), "shows no hand or deck"),
        (Power("Odd", 8, lambda table: table.score("3")), "points must be a whole number"),
        (Power("Odd", 8, lambda table: table.draw(2)), "seat must be .* to 1, not 2"),
        (Power("Odd", 8, lambda table: table.blow("A")), "one of table.houses"),
        (Power("Odd", 8, lambda table: table.choose([(1,), (2,)])), "An option is a house"),
        (Power("Odd", 8, lambda table: table.pass_cards("up")), "Unknown side 'up'"),
        (Power("Odd", 8, forever), "Does its loop end"),
    ],
)
def test_a_function_that_goes_wrong_is_named(part, message):
    with pytest.raises(bw.RuleError, match=message):
        two(part, hands={0: "yellow 8"}).play("start yellow 8").scores()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: [Pig("Odd", 3)], "needs a function for effect, as in `lambda table"),
        (lambda: [Scoring("Odd", lambda house: 1, per="wolf")], "`lambda wolf, house"),
        (lambda: [Scoring("Odd", 1, per="houses")], "Did you mean 'house'"),
        (lambda: [Scoring(huff, 1)], "The name of a scoring is text"),
        (lambda: [Power("Odd", 15)], "needs highest_card=15"),
        (lambda: [Power("Odd", 8, height=0)], "height of Power.'Odd'. must be"),
        (lambda: [HUFF, Scoring("huff", 1)], "two parts called 'Huff'"),
        (lambda: [Scoring("Top card", 1)], "is taken"),
        (lambda: [Scoring("Odd", lambda house: random.randint(1, 6))], "cannot use random"),
        (lambda: [huff], "each a Pig, Power or Scoring"),
    ],
)
def test_a_bad_part_is_refused(make, message):
    with pytest.raises(bw.RuleError, match=message):
        Wolves(expansion=make())


@pytest.mark.parametrize(
    "damage", [{"answers": ["gold"]}, {"earned": [[0, "Gold", 9]]}, {"answers": ["points"] * 2}]
)
def test_a_damaged_choice_is_refused(damage):
    asked = two(MARKET, hands=["red 1 2 3 4 5", None], deck="pig market_pig").play("start red 1")
    with pytest.raises(bw.RecordError, match="damaged"):
        asked.game.from_data(asked.to_data() | damage)
