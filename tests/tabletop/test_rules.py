"""What the zones, the table and the seats do, as docs/own-game.md says."""

from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.tabletop import Area, Deck, Hand, Piece, Pile, Tabletop

ACE, KING, SPY = Piece("Ace", rank=1), Piece("King", rank=13), Piece("Spy", rank=0)
CALLS = []


def start(prepare, turn=None, players=2, seed=0, **methods):
    """The first position of a game with these rules. By default, each turn asks for one word."""

    def wait(self, table, me):
        me.choose("say", ["done"])

    methods |= {"players": players, "prepare": lambda self, table: prepare(table)}
    methods["turn"] = (lambda self, table, me: turn(table, me)) if turn else wait
    return type("Trial", (Tabletop,), methods)().start(seed)


def hands(state, seat, holder):
    """Every hand of `holder` that redeals for `seat` give."""
    dealt = (state.redeal(seat, Random(n)) for n in range(60))
    return {tuple(each.table.seats[holder].hand) for each in dealt}


def test_a_pile_keeps_its_order_and_deals_from_its_top():
    def prepare(table):
        table.pile, table.other = Pile([KING, ACE, SPY]), Pile()
        table.dealt = table.pile.deal(table.other, 2)
        table.short = table.pile.deal(table.other, 5)

    table = start(prepare).table
    assert (table.dealt, table.short) == ((SPY, ACE), (KING,))
    assert (list(table.pile), list(table.other)) == ([], [SPY, ACE, KING])


@pytest.mark.parametrize("by_name", [False, True])
def test_a_deck_that_runs_out_takes_in_its_refill(by_name):
    def prepare(table):
        table.used, table.out = Pile([KING, KING]), Pile()
        table.deck = Deck([ACE], refill="used" if by_name else table.used)
        table.deck.deal(table.out, 2)

    table = start(prepare).table
    assert (list(table.out), list(table.deck), list(table.used)) == ([ACE, KING], [KING], [])


def test_a_hand_is_sorted_and_stays_in_the_order_that_it_was_given():
    def prepare(table):
        table.pile = Pile([SPY])
        table.seats[0].hand, table.seats[1].hand = Hand([SPY, KING, ACE]), Hand([ACE, KING])
        table.seats[1].hand.sort(lambda card: card.rank)
        table.pile.deal(table.seats[1].hand)

    first, second = start(prepare).table.seats
    assert (list(first.hand), list(second.hand)) == ([ACE, KING, SPY], [SPY, ACE, KING])


def test_equal_options_are_one_move_and_namesakes_say_how_they_differ():
    ships = [Piece("Ship", size=1), Piece("Ship", size=2), ACE, ACE]
    state = start(lambda table: None, lambda table, me: me.choose("play", ships, True) and None)
    assert state.legal_moves() == [
        "play Ship (size 1)",
        "play Ship (size 2)",
        "play Ace",
        "do not play",
    ]


def test_no_options_give_none_but_an_optional_choice_is_always_asked():
    def turn(table, me):
        table.first = me.choose("play", [])
        table.second = me.choose("block", [], optional=True)

    state = start(lambda table: None, turn)
    assert state.table.first is None and state.legal_moves() == ["do not block"]
    assert state.play("do not block").table.second is None


def test_turns_pass_over_seats_that_are_out_unless_a_seat_is_returned():
    def prepare(table):
        table.seats[1].out = True
        return table.seats[2]

    def turn(table, me):
        return me if me.choose("go", ["again", "on"]) == "again" else None

    state, players = start(prepare, turn, players=4), []
    assert state.me.rivals == (3, 0)
    for move in ("go again", "go on", "go on", "go on"):
        players.append((state := state.play(move)).player)
    assert players == [2, 3, 0, 2] and state.turn == 4


def test_the_end_stops_the_turn_and_may_name_its_winners():
    def turn(table, me):
        me.score(me.choose("take", [5]), "Gold")
        table.end(me.rivals)
        me.score(1, "Never")

    end = start(lambda table: None, turn).play("take 5")
    assert (list(end.scores()), list(end.winners())) == ([5, 0], [1])


def test_all_choose_hides_each_choice_until_the_last():
    def turn(table, me):
        table.bids = table.all_choose("bid", lambda seat: [1, 2, 3])

    state = start(lambda table: None, turn)
    assert len({state.describe(move, 1) for move in state.legal_moves()}) == 1
    second = state.play("bid 3")
    guessed = {second.redeal(1, Random(n)).play("bid 2").table.bids for n in range(30)}
    assert guessed == {(1, 2), (2, 2), (3, 2)} and second.play("bid 2").table.bids == (3, 2)


def test_points_for_a_secret_wait_for_the_end():
    def prepare(table):
        table.deck = Deck([ACE, KING, SPY])
        for seat in table.seats:
            seat.hand = Hand()
            table.deck.deal(seat.hand)

    def points(self, table, seat):
        yield bw.Line("open", "Open", 100)
        yield bw.Line("hand", "Hand", seat.hand[0].rank)

    state = start(prepare, lambda table, me: table.end(), points=points)
    assert list(state.scores()) == [100 + seat.hand[0].rank for seat in state.table.seats]
    assert list(start(prepare, points=points).scores()) == [100, 100]


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (lambda table, seat: table.turn, [0, 1, 2, 2]),
        (lambda table, seat: len(table.pile), [3, 2, 1, 0]),
        (lambda table, seat: sum(card.rank for card in table.pile), [14, 14, 1, 0]),
        (lambda table, seat: seat.coins, [0, 2, 4, 6]),
        (lambda table, seat: seat.points, [0, 5, 10, 15]),
        (lambda table, seat: seat.out, [0, 0, 1, 1]),
        (lambda table, seat: getattr(seat, "medals", 0), [0, 0, 0, 7]),
        (lambda table, seat: table.over, [0, 0, 0, 1]),
    ],
)
def test_points_are_counted_again_when_anything_that_they_read_changes(read, expected):
    def prepare(table):
        table.pile, table.used = Pile([ACE, KING, SPY]), Pile()
        table.seats[1].coins, table.seats[1].out = 0, False

    def turn(table, me):
        me.choose("say", ["done"])
        other = table.seats[1]
        table.pile.deal(table.used)
        other.coins, other.out = other.coins + 2, table.turn > 0
        other.score(5, "waiting")
        if table.turn == 2:
            other.medals = 7
            table.end()

    def points(self, table, seat):
        return [bw.Line("read", "Read", read(table, seat))] if seat == 1 else []

    states = [start(prepare, turn, points=points)]
    for _ in range(3):
        states.append(states[-1].play("say done"))
    assert [state.ledger(1)[-1].points for state in states] == expected


def test_a_new_game_counts_with_a_global_that_was_changed_since_the_last():
    bonus = [1]
    first = start(lambda table: None, points=lambda *_: [bw.Line("bonus", "Bonus", bonus[0])])
    assert first.scores() == [1, 1]
    bonus[0] = 2
    assert first.game.start(0).scores() == [2, 2]


def test_a_domino_has_its_ways_to_lie_and_makes_regions():
    sea, land = Piece("Sea"), Piece("Land")
    mixed, plain = Piece("Mixed", cells=[sea, land]), Piece("Plain", cells=[sea, sea])

    def prepare(table):
        table.map = Area(2)
        # A 2 by 2 board has four pairs of cells, and two different halves lie either way round.
        table.ways = len(table.map.placements(mixed)), len(table.map.placements(plain))
        table.map.place(mixed, (0, 0))
        table.map.place(plain, table.map.placements(plain)[0])

    table = start(prepare).table
    assert table.ways == (8, 4)
    assert sorted(map(sorted, table.map.regions())) == [[(0, 0), (0, 1), (1, 1)], [(1, 0)]]


# What a seat knows.


def spied(table):
    """Seat 1 holds a Spy that seat 0 has seen, and one more card."""
    table.deck, table.pile, table.box = Deck([SPY, ACE, KING]), Pile([SPY]), Deck()
    table.seats[1].hand = hand = Hand()
    table.pile.deal(hand)
    table.deck.deal(hand)


def test_you_know_what_your_deck_holds_but_not_its_order():
    def prepare(table):
        table.seats[0].deck, table.seats[1].deck = Deck([ACE, KING]), Deck([SPY, SPY])

    state = start(prepare)
    decks = {tuple(state.redeal(0, Random(n)).table.seats[0].deck) for n in range(30)}
    assert decks == {(ACE, KING), (KING, ACE)}


@pytest.mark.parametrize("seed", range(6))
def test_one_of_two_spies_is_played_and_nobody_learns_which(seed):
    def prepare(table):
        spied(table)
        table.seats[1].hand.move(SPY, table.pile)

    assert hands(start(spied, seed=seed), 0, 1) == {(ACE, SPY), (KING, SPY), (SPY, SPY)}
    assert hands(start(prepare, seed=seed), 0, 1) == {(ACE,), (KING,), (SPY,)}


def test_a_card_that_leaves_a_hand_in_secret_may_have_been_the_known_one():
    def prepare(table):
        spied(table)
        table.seats[1].hand.deal(table.box)

    state = start(prepare)
    assert hands(state, 0, 1) == {(ACE,), (KING,), (SPY,)}
    assert hands(state, 1, 1) == {tuple(state.table.seats[1].hand)}


def test_a_guess_that_missed_in_this_turn_still_misses():
    def turn(table, me):
        if me.choose("guess", ["Ace", "King"]) in table.seats[1].hand:
            table.end(me)
        me.choose("say", ["done"])

    state = start(spied, turn)
    missed = "guess King" if ACE in state.table.seats[1].hand else "guess Ace"
    left = {(KING, SPY), (ACE, SPY)} - {(KING if missed == "guess King" else ACE, SPY)}
    assert hands(state.play(missed), 0, 1) == left | {(SPY, SPY)}


# Mistakes that running a turn again would hide.


def test_except_exception_does_not_swallow_a_question():
    def turn(table, me):
        try:
            me.score(me.choose("take", [1, 2]), "Gold")
        except Exception:
            me.score(100, "Swallowed")

    assert list(start(lambda table: None, turn).play("take 2").scores()) == [2, 0]


def test_a_global_that_changes_is_noticed_at_its_line():
    def turn(table, me):
        CALLS.append(me)
        table.calls = len(CALLS)
        me.choose("say", ["done"])

    with pytest.raises(bw.RuleError, match="ran again") as caught:
        start(lambda table: None, turn).play("say done")
    assert "table.calls = len(CALLS)" in caught.value.__notes__[0]
