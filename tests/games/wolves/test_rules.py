"""The rules, in the order of play, and variants of them."""

import json
import pickle
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.games.wolves import Card, Wolves, WolvesState
from tests.games.wolves.tables import PROMOS, VARIANTS, after, card, inspected, states, texts

# Building, discarding and wolves.


def holding(hand, houses="", rival="", **rules):
    return Wolves(players=2, **rules).position(hands={0: hand}, houses=[houses, rival])


@pytest.mark.parametrize(
    ("hand", "houses", "builds"),
    [
        ("red 8", "", ["start red 8"]),
        ("red 8", "red 4", ["build red 8 on house A"]),
        ("red 4", "red 8", []),
        ("red 8", "red 4, white 8", []),
        ("white 8", "red 4", ["build white 8 on house A", "start white 8"]),
        ("red 8", "green 4 / white 5", ["build red 8 on house B", "start red 8"]),
        ("red 8", "red 11 / white 5", []),
        ("white 4", "red 8 / green 8 / yellow 8", []),
        ("red 2", "", ["start red 2", "start red 2 as B2"]),
        ("red 2", "red 8", ["build red 2 as B2 under house A"]),
        ("red 2", "red 1", ["build red 2 on house A", "build red 2 as B2 under house A"]),
        ("red 2", "red B3", ["build red 2 on house A", "build red 2 as B2 on house A"]),
        ("red 2", "white B2, red 8", []),
        ("red 9", "red 4", ["build red 9 on house A", "build red 9 as 5 on house A"]),
        ("red 9", "red 5", ["build red 9 on house A"]),
        ("red 10", "red 3", ["build red 10 on house A", "build red 10 as 4 on house A"]),
        ("red 6", "red 9 as 5", ["build red 6 on house A"]),
    ],
)
def test_where_a_card_may_go(hand, houses, builds):
    assert texts(holding(hand, houses)) == [*builds, f"discard {hand}"]


def test_the_first_coloured_card_fixes_the_colour_and_a_basement_goes_beneath():
    state = holding("green 2", "white 5")
    assert state.houses[0][0].colour is None
    (house,) = state.play("build green 2 as B2 under house A").houses[0]
    assert house.colour == "green"
    assert house.floors == (("green", 2, -2), ("white", 5, 5))


def test_a_turn_ends_with_a_draw():
    start = Wolves().position(hands={0: "red 1 2 3 4 5"}, deck="green 14")
    state = start.play("start red 4")
    assert set(start.hands[0]) ^ set(state.hands[0]) == {card("red 4"), card("green 14")}
    assert (state.player, state.turn) == (1, 1)


def test_a_discard_lets_any_wolf_in_before_the_draw():
    state = holding("red 8", "green 4", "yellow 4").play("discard red 8")
    assert texts(state) == [*(f"wolf {value} to house D" for value in (3, 4, 5)), "no wolf"]
    assert (state.hands[0], state.discards, state.turn) == ((), (card("red 8"),), 0)
    state = state.play("wolf 4 to house D")
    assert (state.houses[1][0].wolves, state.waiting[0]) == (((0, 4),), (3, 5))


def test_the_lowest_wolf_ruling():
    state = holding("red 8", "", "yellow 4", any_wolf=False).play("discard red 8")
    assert texts(state) == ["wolf 3 to house D", "no wolf"]


@pytest.mark.parametrize(("bottom", "room"), [("B2", False), ("3", False), ("B3", True)])
def test_only_a_b3_makes_room_for_a_second_wolf(bottom, room):
    state = holding("red 8", "", f"yellow {bottom}, wolf 3 of seat 0").play("discard red 8")
    assert ("wolf 5 to house D" in texts(state)) == room


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        (["build red 4 on house A"], "4 is not higher than the 8 on top"),
        (["build red 4 under house A"], "only a basement"),
        (["build red 1 as B1 under house A"], "B1 is not lower than the B2"),
        (["build green 9 on house A"], "takes only red and white"),
        (["build green 9 as 4 on house B"], "only be played as 9 or 5"),
        (["build red 4 on house B"], "at most 1 red house"),
        (["start green 9"], "at most 3 houses"),
        (["build green 9 on house D"], "only on your own"),
        (["build green 9 on house F"], "no house F"),
        (["discard red 14"], "does not hold the red 14"),
        (["build red 4"], "written like"),
        (["wolf 5 to house E"], "must now build"),
        (["discard red 4", "wolf 5 to house A"], "another player's house"),
        (["discard red 4", "wolf 5 to house D"], "house D is full"),
        (["discard red 4", "wolf 3 to house E"], "no wolf 3 is waiting"),
    ],
)
def test_a_refusal_names_the_rule(moves, rule):
    own, rival = "red B2 8 / white 2 / yellow 5", "green 4, wolf 3 of 0 / red 5"
    state = after(holding("red 1 4, green 9", own, rival), *moves[:-1])
    with pytest.raises(bw.IllegalMove, match=rule):
        state.play(moves[-1])


def conceivable(state):
    houses = [f"house {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    yield "no wolf"
    for house in houses:
        yield from (f"{who} to {house}" for who in ("pig", "wolf 3", "wolf 4", "wolf 5"))
    for held in {*state.hands[state.player], card("red 6")}:
        yield from (f"discard {held}", f"pass {held}")
        others = [
            value for value in ("B1", "B2", "B3", "4", "5", "20") if value != str(held.number)
        ]
        for floor in (held, *(f"{held} as {value}" for value in others)):
            yield f"start {floor}"
            yield from (f"build {floor} {way} {h}" for way in ("on", "under") for h in houses)


@pytest.mark.parametrize("game", VARIANTS)
def test_each_move_is_either_listed_or_has_a_rule_against_it(game):
    for state in states(game, 1)[:-1:2]:
        listed, tried = texts(state), set(conceivable(state))
        assert len(set(listed)) == len(listed)
        assert set(listed) <= tried
        for move in state.legal_moves():
            assert state.play(str(move)) == state.advance(move)
        for text in tried - set(listed):
            assert state.why_not(text), text
        for text in listed:
            assert state.why_not(text) is None, text


def test_a_b3_never_takes_room_away():
    state = holding("red 8", "", "yellow B3", wolves_with_b3=0).play("discard red 8")
    assert "wolf 5 to house D" in texts(state)


# The pigs.

HANDS = ["red 1 2 3 4 5", "green 1 2 3 4 5", "yellow 1 2 3 4 5"]
HOUSES = ["white 4 5 6", "white 8 9", ""]
OPENING = "start green 5"


def before_drawing(deck, houses=HOUSES, drawn=(), cards_left=None, **rules):
    """Seat 1 is to move, and to draw from this deck."""
    return Wolves(**rules).position(
        hands=HANDS, houses=houses, player=1, deck=deck, pigs=drawn, cards_left=cards_left
    )


def drawing(*arguments, **keywords):
    return before_drawing(*arguments, **keywords).play(OPENING)


def sizes(state):
    return [len(hand) for hand in state.hands]


@pytest.mark.parametrize(("side", "holders"), [("left", [2, 0, 1]), ("right", [0, 1, 2])])
def test_passed_cards_arrive_together_and_then_the_token_and_the_draw(side, holders):
    start = drawing(f"pig {side}, red 14")
    state = after(start, "pass green 1", "pass yellow 1")
    assert (state.player, state.hands, state.houses[0][0].pig) == (0, start.hands, None)
    state = state.play("pass red 1")
    for passed, holder in zip(("green 1", "yellow 1", "red 1"), holders, strict=True):
        assert card(passed) in state.hands[holder]
    assert card("red 14") in state.hands[1]
    assert (state.houses[0][0].pig, sizes(state), state.player, state.turn) == (3, [5] * 3, 2, 1)


@pytest.mark.parametrize(("from_drawer", "order"), [(True, [1, 2, 0]), (False, [2, 0, 1])])
def test_everyone_may_move_a_wolf_in(from_drawer, order):
    state = drawing("pig wolves", effects_start_with_drawer=from_drawer)
    for seat in order:
        assert state.player == seat
        state = state.play("wolf 5 to house D" if seat == 2 else "no wolf")
    assert (state.houses[1][0].wolves, state.turn) == (((2, 5),), 1)


def last_pig(houses, **rules):
    return drawing("pig wolves", houses, ["left", "right"], cards_left=5, **rules)


@pytest.mark.parametrize(
    ("houses", "owner"),
    [
        (["white 4 14", "", "white 5 6 8"], 2),
        (["white 4 7", "", "white 5 6 8"], 0),
        (["white 4 9", "", "white 5 6 8, pig 3"], 0),
    ],
)
def test_the_token_takes_the_tallest_house_with_no_pig(houses, owner):
    assert last_pig(houses).houses[owner][0].pig == 5


def test_the_drawer_breaks_a_tie():
    tied = ["white 4 5", "", "white 6 8"]
    state = last_pig(tied)
    assert (state.player, texts(state)) == (1, ["pig to house A", "pig to house G"])
    assert state.play("pig to house G").houses[2][0].pig == 5
    state = last_pig(tied, drawer_breaks_ties=False)
    assert (state.houses[0][0].pig, state.houses[2][0].pig, state.tokens) == (None, None, ())


@pytest.mark.parametrize(("leaves", "tokens"), [(True, (4, 5)), (False, (3, 4, 5))])
def test_a_token_with_no_house(leaves, tokens):
    start = before_drawing("pig wolves, red 14", None, homeless_token_leaves=leaves)
    assert start.play("discard green 5").tokens == tokens


def test_the_last_pig_has_no_effect_and_leaves_two_turns_each_with_no_draws():
    state, seats = last_pig(HOUSES), []
    while not state.is_over:
        seats.append(state.player)
        state = state.play(texts(state, "discard")[0])
        state = state.play("no wolf") if "no wolf" in texts(state) else state
    assert (seats, sizes(state), len(state.deck)) == ([2, 0, 1, 2, 0, 1], [3, 2, 3], 5)


def test_poki_deals_a_card_each_and_then_the_drawer_fills_up_to_six():
    state = drawing("pig poki, red 11 12 13 14", pigs=PROMOS)
    assert (sizes(state), state.hand_size, state.houses[0][0].pig) == ([6, 6, 6], 6, 3)
    for number, seat in ((11, 1), (12, 2), (13, 0), (14, 1)):
        assert card(f"red {number}") in state.hands[seat]


def test_a_pig_drawn_during_poki_waits_and_has_its_own_drawer():
    deck = "pig poki, red 11, pig left, red 12 13 14"
    state = drawing(deck, pigs=PROMOS)
    assert (state.player, sizes(state), state.tokens) == (2, [6, 5, 5], (4, 5))
    state = after(state, "pass yellow 1", "pass red 1", "pass green 1")
    assert (state.houses[1][0].pig, sizes(state), state.player, state.turn) == (4, [6] * 3, 2, 1)
    assert card("red 13") in state.hands[2]
    eager = drawing(deck, pigs=PROMOS, pigs_wait=False)
    assert (eager.player, sizes(eager), eager.tokens) == (2, [5, 5, 5], (3, 4, 5))


def test_smoox_makes_everyone_play_and_nobody_discards_down():
    state = drawing("pig smoox", pigs=PROMOS)
    state = after(state, "discard green 1", "wolf 3 to house A", "start yellow 1", "start red 1")
    assert (sizes(state), state.hand_size, state.player, state.turn) == ([4, 3, 4], 3, 2, 1)
    state = after(state, "build yellow 2 on house G", "build red 2 on house B")
    assert sizes(state.play("build green 2 as B2 under house E")) == [3, 3, 3]
    assert state.deck == drawing("pig smoox", pigs=PROMOS).deck


def test_the_ruling_that_smoox_makes_everyone_discard_down():
    state = drawing("pig smoox", pigs=PROMOS, discard_down=True)
    state = after(state, "build green 1 as B1 under house E", "start yellow 1", "start red 1")
    assert texts(state) == [f"discard yellow {number}" for number in (2, 3, 4, 5)]
    assert sizes(after(state, "discard yellow 2", "discard red 2")) == [3, 3, 3]


def test_sentences_tell_what_followed():
    start = before_drawing("pig left, red 14")
    assert start.describe(OPENING, 0) == (
        "Seat 1 starts house E with the green 5. Seat 1 draws the pass-left pig! "
        "Now everyone passes 1 card to the left."
    )
    state = after(start, OPENING, "pass green 1", "pass yellow 1")
    followed = "The cards go to the left. Pig 3 moves into Seat 0’s white house A."
    for viewer, picked in ((0, "the red 1"), (None, "the red 1"), (2, "a card")):
        sentence = state.describe("pass red 1", viewer)
        assert sentence == f"Seat 0 picks {picked} to pass to the left. {followed}"


# The inspection.


def test_the_published_example_scores_34():
    state = inspected(
        "red 4 / green 4 6 11, pig 3 / yellow 4 6 11, pig 4",
        "red 5 6, wolf 3 of seat 0 / green 5",
        "red 1 2 8, wolf 5 of seat 0 / yellow 5",
    )
    assert state.scores()[0] == 34
    assert [(line.source, line.points) for line in state.ledger(0)] == [
        ("fallen house", -1),
        *[("standing house", 4), ("top card", 3), ("tallest", 3), ("pig", 3)],
        *[("standing house", 4), ("top card", 3), ("tallest", 3), ("pig", 4)],
        *[("wolf", 3), ("wolf", 5)],
    ]


@pytest.mark.parametrize(
    ("houses", "rules", "scores"),
    [
        (["red 4", ""], {}, (7, 0)),
        (["red 4", ""], {"only_house_stands": False}, (-1, 0)),
        (["white 4 5 6", ""], {}, (-1, 0)),
        (["red 4", "red 5"], {}, (-1, -1)),
        (["red 4", "red 5"], {"tied_shortest_fall": False}, (4, 4)),
        (["red 4", "red 5 6", "red 8 9"], {}, (-1, 4, 4)),
        (["red 4", "red 5", "red 8 9"], {}, (-1, -1, 7)),
        (["red 4, pig 3, wolf 5 of 1", "red 5 6"], {}, (-2, 6)),
        (["red B1 4", "red 5"], {}, (7, -1)),
        (["red B1 4", "red 5"], {"basement_height": 0}, (-1, -1)),
        # A 7 on top is three floors, and costs 2. Covered, it is a floor like any other.
        (["red 7", "red 4 5"], {}, (5, -1)),
        (["red 7", "red 4 5 6"], {}, (-1, -1)),
        (["red 7 8", "red 4 5 6"], {}, (-1, 7)),
        (["red 7 8", "red 4"], {}, (7, -1)),
        (["red 11", "green 12"], {}, (10, 9)),
        (["red 11 12", "green 12 13"], {}, (9, 7)),
        (["red 11", "red 4 5"], {}, (-1, 7)),
        (["red 13", "red 4"], {}, (7, -1)),
        (["red 14", "red 4 5"], {}, (-1, -1)),
        (["red 13 14", "red 4 5 6"], {}, (-1, -1)),
        (["red 11", ""], {"standing_points": 10, "tallest_points": 1, "eleven_points": 0}, (11, 0)),
    ],
)
def test_scores(houses, rules, scores):
    assert inspected(*houses, **rules).scores() == scores


@pytest.mark.parametrize(
    ("houses", "scores", "winners"),
    [
        (["red 4", "green 4"], (7, 7), (0, 1)),
        (["red 4, wolf 3 of 1", "green 4 / white 5 / white 6"], (7, 8), (1,)),
        (["red 11, wolf 3 of 1", "green 4"], (10, 10), (1,)),
        # The fallen wolf counts against its owner.
        (["red 4 / white 5, wolf 5 of 1", "green 4"], (6, 6), (0,)),
    ],
)
def test_a_tie_goes_to_the_wolves(houses, scores, winners):
    state = inspected(*houses)
    assert (state.scores(), state.winners()) == (scores, winners)


@pytest.mark.parametrize("game", VARIANTS)
def test_the_ledger_adds_up_and_each_line_has_one_mark_and_its_pieces(game):
    for state in states(game, 2, "greedy")[::7]:
        picture = state.to_svg(overlay=True)
        for seat, score in enumerate(state.scores()):
            assert sum(line.points for line in state.ledger(seat)) == score
            for line in state.ledger(seat):
                assert picture.count(f"data-line='{line.id}'") == 1
                assert all(picture.count(f"data-piece='{id}'") == 1 for id in line.pieces)


# What a seat cannot see.

CHOOSING = after(
    Wolves().position(
        hands=["red 4 5 6 8 9", "green 4 5 6 8 9", "yellow 4 5 6 8 9"], deck="pig left"
    ),
    "start red 9",
    "pass red 4",
    "pass green 4",
)
PASSED = CHOOSING.play("pass yellow 4")


def redeals(state, seat):
    return [state.redeal(seat, Random(seed)) for seed in range(150)]


def markup(state, viewer):
    return [(p.title, p.note, p.box, p.group.svg()) for p in state.draw(viewer).panels]


@pytest.mark.parametrize("game", VARIANTS)
def test_a_redeal_forgets_and_changes_nothing_that_the_seat_sees(game):
    for step, state in enumerate(states(game, 5)):
        for seat in {state.player or 0, step % game.players}:
            other = state.redeal(seat, Random(step))
            assert other.redeal(seat, Random(0)) == state.redeal(seat, Random(0))
            assert markup(other, seat) == markup(state, seat)
            if seat == state.player:
                assert other.legal_moves() == state.legal_moves()
                assert other.controls() == state.controls()
        assert game.from_data(other.to_data()) == other


def test_each_secret_varies():
    dealt = redeals(Wolves().start(1), 0)
    assert len({state.hands[0] for state in dealt}) == 1
    for rival in (1, 2):
        assert len({card for state in dealt for card in state.hands[rival]}) == 51
    assert len({state.deck[0] for state in dealt}) > 40


def test_one_pig_of_those_unseen_lies_among_the_last_six_cards():
    bottoms = [state.deck[-6:] for state in redeals(PASSED, 0)]
    pigs = [[(c, at) for at, c in enumerate(bottom) if isinstance(c, str)] for bottom in bottoms]
    assert {found for (found,) in pigs} == {(p, at) for p in ("right", "wolves") for at in range(6)}


def test_a_seat_keeps_its_own_choice_and_not_a_rivals():
    dealt = redeals(CHOOSING, 0)
    assert all(card("red 4") in state.passing and len(state.passing) == 2 for state in dealt)
    assert len({card for state in dealt for card in state.passing}) > 40


def test_a_seat_follows_the_card_it_passed_and_no_other():
    dealt = redeals(PASSED, 0)
    assert all(card("red 4") in state.hands[1] for state in dealt)
    assert not all(card("green 4") in state.hands[2] for state in dealt)
    assert all(card("green 4") not in state.passed[1] for state in dealt)


def test_a_passed_card_that_is_played_is_no_longer_in_the_hand():
    state = PASSED.play("start red 4")
    assert all(card("red 4") not in other.hands[1] for other in redeals(state, 0))


def test_a_viewer_sees_only_the_cards_that_it_knows():
    for viewer, shown in ((0, {"red 4", "red 5"}), (1, {"red 4", "green 4"})):
        picture = PASSED.to_svg(viewer).lower().replace("-", " ")
        assert {
            name for name in ("red 4", "red 5", "green 4", "yellow 5") if name in picture
        } == shown
    assert "Yellow 5" in PASSED.to_svg()


def test_rivals_cannot_tell_which_card_is_being_passed():
    moves = CHOOSING.legal_moves()
    assert len({CHOOSING.describe(move, 0) for move in moves}) == 1
    assert len({CHOOSING.describe(move, 2) for move in moves}) == 5
    assert len({CHOOSING.play(move).to_svg(1) for move in moves}) == 1


# Whole games.


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_length_of_a_game(players):
    seen = set()
    for seed in range(40):
        start, *_, end = states(Wolves(players=players), seed)
        above = [isinstance(card, str) for card in start.deck[-6:]].index(True)
        assert end.turn == 52 - 3 * players + above
        seen.add(above)
    assert seen == set(range(6))


@pytest.mark.parametrize("game", VARIANTS)
def test_every_card_is_accounted_for_at_every_move(game):
    colours, numbers = ("red", "green", "yellow", "white"), range(1, game.highest_card + 1)
    box = Counter([*game.pigs, *(Card(colour, n) for colour in colours for n in numbers)])
    for seed in range(12):
        for state in states(game, seed):
            built = [f.card for houses in state.houses for house in houses for f in house.floors]
            held = [card for hand in state.hands for card in hand]
            assert Counter([*held, *built, *state.deck, *state.discards, *state.pigs]) == box


@pytest.mark.parametrize("game", VARIANTS)
def test_every_position_comes_back_from_its_data(game):
    for state in (*states(game, 3), *states(game, 4)):
        assert game.from_data(json.loads(json.dumps(state.to_data()))) == state


def test_a_stored_game_still_plays_the_same():
    """The record and its outcome were written by the engine. A failure here means drift."""
    match = bw.load(Path(__file__).with_name("stored_game.json"))
    assert match.game == Wolves(players=3)
    assert (match.states[-1].turn, match.states[-1].scores()) == (45, (22, 14, 20))
    assert sum(len(state.legal_moves()) for state in match.states) == 651


# A subclass that overrides a public method changes the game.

TWO_HOUSES = ["red 4", "red 5 6"]


class Bungalows(Wolves):
    def height(self, house, at_end=False):
        return 10 - len(house.floors)

    def top_points(self, house):
        return 1


class Prebuilt(Wolves):
    def setup(self, chance):
        return self.position(houses=TWO_HOUSES)


class Upset(WolvesState):
    def scores(self):
        return super().scores()[::-1]


@dataclass(frozen=True)
class TidyState(WolvesState):
    """Each discard costs a point."""

    fines: tuple[int, ...] = (0, 0)

    @cached_property
    def cards_discarded(self):
        return len(self.discards)

    def apply(self, move, chance):
        fines = list(self.fines)
        fines[self.player] += move.kind == "discard"
        return super().apply(move, chance).replace(fines=tuple(fines))


@dataclass(frozen=True)
class Tidy(Wolves):
    players: int = 2
    state_class = TidyState


class Upside(Wolves):
    def values(self, number):
        return (6, 9) if number == 6 else super().values(number)


def test_a_states_own_apply_plays_every_move():
    match = bw.play(Tidy(), "random", seed=1)
    moves = zip(match.states, match.moves, strict=False)
    discarders = [state.player for state, move in moves if move.kind == "discard"]
    assert match.states[-1].fines == (discarders.count(0), discarders.count(1))
    assert min(match.states[-1].fines) > 0


def test_a_states_cached_properties_are_fresh_after_a_move():
    state = Tidy().position(hands={0: "red 4 5"}, houses=["red 1", "red 2 3"])
    assert (state.cards_discarded, state.scores()) == (0, (-1, 7))
    assert state.play("discard red 4").cards_discarded == 1
    assert state.play("build red 4 on house A").scores() == (-1, -1)


def test_a_variant_keeps_its_own_fields_when_it_is_stored_or_pickled():
    state = Tidy().position(hands={0: "red 4"}).play("discard red 4")
    assert state.fines == (1, 0)
    assert Tidy().from_data(json.loads(json.dumps(state.to_data()))) == state
    assert pickle.loads(pickle.dumps(state)) == state


def test_a_variant_keeps_the_contract_and_the_ranges_of_its_rules():
    bw.testing.check_game(Tidy(), games=1)
    with pytest.raises(bw.RuleError, match="players must be from 2 to 4"):
        Tidy(players=5)


def test_the_legal_moves_ask_the_game_what_a_card_may_be_played_as():
    state = Upside().position(hands={0: "red 6"}, houses={0: "red 8"})
    assert texts(state) == ["build red 6 as 9 on house A", "discard red 6"]


def test_the_inspection_asks_the_game_for_heights_and_points():
    state = Bungalows(players=2).position(houses=TWO_HOUSES, player=None)
    assert state.scores() == (4 + 1 + 3, -1)
    assert pickle.loads(pickle.dumps(state)) == state


def test_a_game_may_start_from_a_position():
    state = Prebuilt(players=2).start(1)
    assert state.scores() == (-1, 7)
    assert state.game.from_data(state.to_data()) == state


def test_the_winners_and_the_last_estimate_follow_a_states_own_scores():
    state = Upset(**vars(Wolves(players=2).position(houses=TWO_HOUSES, player=None)))
    assert (state.winners(), state.estimate(0)) == ((0,), 7)


@pytest.mark.parametrize("any_basement", [False, True])
def test_any_basement_may_make_room_for_a_second_wolf(any_basement):
    game = Wolves(players=2, any_basement_makes_room=any_basement)
    houses = ["", "red B1 4, wolf 3 of seat 0 / green B3 5, wolf 4 of seat 0 / yellow 1 6"]
    state = game.position(houses=houses, hands={0: "white 8"}).play("discard white 8")
    assert [str(move)[-1] for move in state.legal_moves()[:-1]] == list("DEF"[not any_basement :])
    full = None if any_basement else "house D is full: it holds 1 wolf"
    assert state.why_not("wolf 5 to house D") == full
    basement = "basement" if any_basement else "B3"
    assert (
        f"A house with a {basement} has room for 2 wolves." in game.how_to_play()["Special cards"]
    )
