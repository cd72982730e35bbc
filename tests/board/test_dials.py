"""Dials: the same moves under other rules."""

import json
from dataclasses import dataclass
from itertools import count

import numpy as np
import pytest

import boardwidgets as bw
from boardwidgets.scene import Text
from boardwidgets.tabletop import Hand, Piece, Pile, Tabletop
from tests.board import exports, wire
from tests.board.small import Heap, short_wolves

STREET = ["red 2 7 / green 3 4", "red 3 5 / green 5 8"]
WOLVES = {"seven_points": range(-4, 5, 2), "tied_shortest_fall": [True, False]}
CASTLE = bw.Castle().place("study", 3, 0)


def played(game, *moves):
    match = bw.Board(game, "human", seed=1).match
    for move in moves:
        match = match.play(move)
    return match


HEAP = played(Heap(), "take 2", "take 1", "take 3", "take 3")


def sent(values, key=None):
    """The frames and the note of a setting, as the page reads them."""
    outline = values["_outline"]
    setting = outline["dials"]["settings"][key or outline["dials"]["setting"]]
    shown = {**values, "_outline": {**outline, "lines": setting["lines"]}}
    return wire.frames(shown) if setting["lines"] else [], "".join(setting["notes"][:1])


def values_of(board):
    return board._presenter.values


def exported(board, **options):
    return exports.contents(board.to_html(**options))


def test_a_position_is_scored_again():
    board = bw.Board(bw.Wolves(players=2).position(houses=STREET), dials=WOLVES)
    assert board.dials == {"seven_points": -2, "tied_shortest_fall": True}
    # Seat 0's red house stands (4), is tallest (3) and has the 7. Each other house costs 1.
    assert board.state.scores() == (4 + 3 - 2 - 1, -2)
    board.dials = {"seven_points": 4}
    assert board.state.scores() == (4 + 3 + 4 - 1, -2)
    board.dials = {"tied_shortest_fall": False}
    assert board.state.scores() == (4 + 3 + 4 + 4, -1 + 4)
    assert sent(values_of(board))[0][0]["scores"] == [15, 3]
    assert sent(values_of(board), "1,0")[0][0]["scores"] == [4, -2]


def test_the_trait_follows_the_page_and_its_observers_see_the_new_position():
    board, heard = bw.Board(bw.Wolves(players=2).position(houses=STREET), dials=WOLVES), []
    board.observe(lambda change: heard.append((change.new, board.state.scores())), "dials")
    board.set_state({"_setting": "2,0"})
    assert heard == [({"seven_points": 0, "tied_shortest_fall": True}, (6, -2))]
    board.dials = {"seven_points": 2}
    assert (board.get_state()["_setting"], heard[1][1]) == ("3,0", (8, -2))


def test_the_moves_are_replayed_while_they_are_legal_and_the_step_stays():
    board = bw.Board(HEAP, dials={"most": [2, 3], "stones": [9, 12]})
    board.dials = {"most": 2}
    assert (board.step, board.match.moves) == (4, ("take 2", "take 1"))
    assert board.state.scores() == (2, 1)
    note = sent(values_of(board))[1]
    assert "up to step 2 of 4. Nobody has adapted their play. Cannot play 'take 3'" in note
    with pytest.raises(ValueError, match="do not reach this step"):
        board.play("take 1")
    board.dials = {"most": 3, "stones": 12}
    assert (board.step, board.state.left) == (4, 3)
    assert sent(values_of(board))[1].startswith("The game would go on.")
    board.dials = {"stones": 9}
    assert board.match == HEAP


def test_variations_and_comments_are_replayed_too():
    match = HEAP.comment("Bold.", 1).play("take 1", 0).play("take 2")
    board = bw.Board(match, dials={"most": [2]})
    board.dials = {"most": 2}
    assert [line.moves for line in board.match.variations] == [
        ("take 2", "take 1"),
        ("take 1", "take 2"),
    ]
    assert board.match.follow(0).comments == {1: "Bold."}
    assert list(values_of(board)["_outline"]["comments"].values()) == ["Bold."] * 2


def test_a_castle_is_scored_with_another_value_of_a_room_and_can_still_be_built():
    board = bw.Board(CASTLE, dials={"rooms.study.points": np.array([0, 9])})
    assert values_of(board)["_outline"]["dials"]["dials"][0]["labels"] == ["0", "4", "9"]
    board.dials = {"rooms.study.points": 9}
    assert board.state.scores() == (9,)
    wire.click(board._presenter, "move", "pick parlor")
    assert "place parlor 6,0 r0" in wire.offered(values_of(board)["_status"])
    board.play("place parlor 6,0 r0")
    # Both rooms are living rooms. With its own 4, the Study makes this castle worth 9.
    assert board.state.scores() == (9 + 5,)
    board.dials = {"rooms.study.points": 4}
    assert board.state.scores() == (9,)


def test_a_position_that_the_rules_do_not_allow_is_not_scored():
    state = bw.Wolves(players=2).position(houses=STREET)
    board = bw.Board(state, dials={"max_houses": [1]})
    with pytest.raises(ValueError, match=r"no such position.*Seat 0 has 2 houses"):
        board.dials = {"max_houses": 1}
    board.set_state({"_setting": "0"})
    assert sent(values_of(board))[0] == []
    assert (board.dials, board.state) == ({"max_houses": 3}, state)


class Shop(Tabletop):
    players: int = 2
    cards: tuple = (Piece("Dragon", cost=2, points=5), Piece("Imp", cost=1, points=1))

    def prepare(self, table):
        table.shop = Pile(self.cards)
        for seat in table.seats:
            seat.bought, seat.hand = Pile(), Hand()

    def turn(self, table, me):
        table.shop.move(me.choose("buy", [c for c in table.shop if c.cost <= 3]), me.bought)
        if not table.shop:
            table.end()

    def points(self, table, seat):
        for card in seat.bought:
            yield bw.Line(card.name, card.name, card.points)


@pytest.mark.parametrize("viewer", [None, 1])
def test_a_piece_changes_in_a_match_and_in_a_position(viewer):
    match = played(Shop(), "buy Dragon", "buy Imp")
    for source in (match, match.states[1]):
        board = bw.Board(source, dials={"cards.Dragon.points": [8]}, viewer=viewer)
        board.dials = {"cards.Dragon.points": 8}
        assert board.state.scores()[0] == 8
    assert "banked stay as they are" in sent(values_of(board))[1]
    board = bw.Board(match, dials={"cards.Dragon.cost": [4]}, viewer=viewer)
    assert "up to step 0 of 2" in sent(values_of(board), "1")[1]


def test_an_unfinished_game_is_replayed_as_its_player_saw_it():
    match = bw.Board(short_wolves(2), seed=1).match
    board = bw.Board(match, dials={"seven_points": [0]})
    assert (board.viewer, values_of(board)["_outline"]["humans"]) == (0, [])


def test_a_notebook_draws_many_combinations_only_as_they_are_wanted():
    board = bw.Board(HEAP, dials={"stones": range(9, 209), "most": range(3, 203)})
    for stones in range(9, 209):
        board.dials = {"stones": stones}
    board.dials = {"most": 202}
    assert sent(values_of(board))[0][-1]["scores"] == [5, 4]
    assert board.state.left == 208 - 9
    with pytest.raises(ValueError, match=r"40,000 combinations.* at most 100"):
        board.to_html()


def test_an_export_holds_every_combination_and_starts_at_the_boards():
    board = bw.Board(HEAP, dials={"most": [2, 3], "stones": range(9, 59)})
    board.dials = {"stones": 11}
    dials = exported(board)["_outline"]["dials"]
    assert (len(dials["settings"]), dials["setting"]) == (100, "1,2")
    assert "stones = 11. Before: Seat 0: 5" in board.to_svg()
    with pytest.raises(ValueError, match="dials or is playable"):
        board.to_html(playable=True)


def test_a_stretch_tells_nothing_of_an_earlier_move():
    page = exported(bw.Board(HEAP, dials={"most": [1]}), steps=(3, 4))
    assert page["_outline"]["dials"]["settings"]["0"]["lines"] == []
    assert "take" not in json.dumps(page["_outline"])


@pytest.mark.parametrize(
    ("dials", "cause"),
    [
        ({"seven_point": [1]}, "Unknown rule 'seven_point'. Did you mean 'seven_points'"),
        ({}, "dials gives rules their values"),
        (["seven_points"], "dials gives rules their values"),
        ({"seven_points": []}, "seven_points takes 1 to 200 values, but has none"),
        ({"seven_points": count()}, "but has more"),
        ({"seven_points": 3}, "seven_points takes a list of values"),
        ({"seven_points": "123"}, "takes a list of values.*not '123'"),
        ({"seven_points": [1, 500]}, "seven_points must be from -99 to 99, not 500"),
        ({"tied_shortest_fall": ["yes"]}, "must be True or False, not 'yes'"),
        ({"players": [2, 3]}, "cannot change players"),
    ],
)
def test_a_bad_dial_is_refused_with_its_cause(dials, cause):
    with pytest.raises(ValueError, match=cause):
        bw.Board(bw.Wolves().start(1), dials=dials)


def test_a_dial_takes_only_its_own_values_and_no_game_in_play():
    board = bw.Board(HEAP, dials={"most": [2, 3]})
    for wanted, cause in [({"most": 7}, r"has \[2, 3\], not 7"), ({"m": 2}, "'m'"), (2, "a dict")]:
        with pytest.raises(ValueError, match=cause):
            board.dials = wanted
    with pytest.raises(ValueError, match="has no dials"):
        bw.Board(HEAP).dials = {"most": 2}
    for source, seats in [(Heap(), None), (HEAP, "human")]:
        with pytest.raises(ValueError, match="not for play"):
            bw.Board(source, seats, dials={"most": [2]})


# With a viewer. Each rule of this game but `prize` gives a secret away in a way of its own.


@dataclass(frozen=True)
class Leaky(bw.Game):
    prize: int = 1
    skip: int = 0
    draws: int = 0
    open_hands: bool = False
    told: bool = False
    per_pip: int = 0
    top_scores: int = 0
    needed: int = 0
    may_whisper: bool = True

    def setup(self, chance):
        cards = chance.shuffled(range(1, 10))
        cards = cards[self.skip :] + cards[: self.skip]
        return LeakyState(self, cards[:2], cards[2:])


@dataclass(frozen=True)
class LeakyState(bw.State):
    hands: tuple
    deck: tuple
    won: int = 0

    def legal_moves(self):
        may_knock = self.hands[self.player] >= self.game.needed
        return ["wait", *["knock"] * may_knock, *["whisper"] * self.game.may_whisper]

    def apply(self, move, chance):
        game, hands, deck = self.game, self.hands, self.deck
        if game.draws:
            hands, deck = (deck[0], hands[1]), (*deck[1:], hands[0])
        won = self.won + game.prize + game.top_scores * deck[0]
        return self.replace(hands=hands, deck=deck, won=won, player=self.next_player)

    def scores(self):
        return [self.won, self.game.per_pip * self.hands[1]]

    def redeal(self, seat, rng):
        (other,), deck = bw.Chance(rng).mix([self.hands[1 - seat]], self.deck)
        hands = (other, self.hands[1]) if seat else (self.hands[0], other)
        return super().redeal(seat, rng).replace(hands=hands, deck=deck)

    def describe(self, move, viewer=None):
        is_open = move != "whisper" or viewer in (None, self.player)
        top = f" The top card is {self.deck[0]}." if self.game.told else ""
        return f"Seat {self.player} makes {move if is_open else 'a move'}.{top}"

    def draw(self, viewer):
        is_open = self.game.open_hands or viewer is None
        return [
            Text(0, 20 * seat, card if is_open or seat == viewer else "?")
            for seat, card in enumerate(self.hands)
        ]


LEAKY = played(Leaky(), "wait", "knock", "wait", "whisper")
LEAKS = {
    "skip": 1,
    "draws": 1,
    "open_hands": True,
    "told": True,
    "per_pip": 1,
    "top_scores": 1,
    "needed": LEAKY.states[0].hands[1] + 1,
    "may_whisper": False,
}


@pytest.mark.parametrize("rule", LEAKS)
def test_a_viewer_gets_no_dial_that_tells_a_secret(rule):
    dials = {"prize": [1, 5], rule: [LEAKS[rule]]}
    with pytest.raises(ValueError, match=f"{rule} = .* seat 0, could learn"):
        bw.Board(LEAKY, dials=dials, viewer=0)
    board = bw.Board(LEAKY, dials=dials, viewer=None)
    with pytest.raises(ValueError, match="could learn"):
        board.to_html(viewer=0)
    with pytest.raises(ValueError, match="could learn"):
        board.viewer = 0
    assert board.viewer is None


def test_a_viewer_gets_a_dial_that_changes_only_points():
    board = bw.Board(LEAKY, dials={"prize": [1, 5]}, viewer=0)
    frames, _ = sent(exported(board), "1")
    assert frames[-1]["scores"] == [20, 0]
    assert all(">?<" in frame["panels"]["table"][0] for frame in frames)


def test_a_leak_between_the_ends_of_a_large_dial_is_refused_when_it_is_reached():
    board = bw.Board(LEAKY, dials={"prize": range(200), "skip": [0, 1, 9]}, viewer=0)
    with pytest.raises(ValueError, match="could learn"):
        board.dials = {"skip": 1}
    board.set_state({"_setting": "1,1"})
    assert "could learn" in values_of(board)["_status"]["error"]
    assert list(values_of(board)["_outline"]["dials"]["settings"]) == [board._setting] == ["1,0"]


@pytest.mark.parametrize(
    ("game", "safe", "unsafe"),
    [
        (short_wolves(2), {"standing_points": [9]}, [{"hand_size": [3]}, {"bottom_cards": [4]}]),
        (
            bw.Castles(players=2, max_rounds=2, money_is_public=False),
            {"favour_points": [(1, 1, 1, 1)], "rooms.parlor.points": [9]},
            [{"money_is_public": [True]}, {"max_rounds": [1]}, {"bonus_cards_dealt": [4]}],
        ),
    ],
)
def test_our_games_with_a_viewer(game, safe, unsafe):
    match = bw.play(game, "random", seed=1)
    assert bw.Board(match, dials=safe, viewer=1).viewer == 1
    for dials in unsafe:
        with pytest.raises(ValueError, match="could learn"):
            bw.Board(match, dials=dials, viewer=1)


def test_a_variation_that_is_hidden_stays_hidden_under_a_dial():
    match = bw.play(short_wolves(2), "random", seed=1)
    other = next(move for move in match.states[0].legal_moves() if move != match.moves[0])
    board = bw.Board(match.play(other, 0), dials={"standing_points": [9]}, viewer=1)
    assert sent(values_of(board), "1")[0][-1]["sentence"] == "A hidden move."
