"""The table that every tabletop game gets: what it shows to whom, and what is clicked."""

import re
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.board.frames import ONLOOKER, scene_for
from boardwidgets.scene import Text
from boardwidgets.tabletop import (
    Area,
    Deck,
    Hand,
    Piece,
    Pile,
    Tabletop,
    art,
    blocks,
    drawing,
    sight,
)
from examples.games.bakery import Bakery
from examples.games.forecast import Forecast
from examples.games.moonbase import Moonbase
from examples.games.reef import Reef
from tests.tabletop.games import Caravan, Jumble

STONE, GEM, RUBY = Piece("Stone"), Piece("Gem", points=2), Piece("Ruby", points=5)


def panel(state, viewer):
    return state.draw(viewer).panels[0]


def everything(shown):
    """All that a page is sent of a table, in both of its layouts."""
    return shown.group.svg(), shown.upright().group.svg(), shown.note, shown.reasons


def ids(markup):
    return set(re.findall("data-piece='([^']*)'", markup))


@pytest.mark.parametrize("plan", range(4))
def test_no_view_depends_on_a_piece_that_its_seat_has_not_seen(plan):
    states = bw.play(Jumble(plan=plan, turns=4), "random", seed=plan).states[:-1]
    for step, state in enumerate(states):
        seat = step % 3
        other = state.redeal(seat, Random(step))
        assert everything(panel(state, seat)) == everything(panel(other, seat))
        assert everything(panel(state, ONLOOKER)) == everything(panel(other, ONLOOKER))
        assert seat != state.player or state.controls() == other.controls()


class Peek(Tabletop):
    players: int = 3

    def prepare(self, table):
        table.deck = Deck([Piece("Opal"), Piece("Jade")])
        for seat, piece in zip(table.seats, (STONE, GEM, RUBY), strict=True):
            seat.hand, seat.coins = Hand(), 7
            Deck([piece, Piece("Dust")]).deal(seat.hand, 2)

    def turn(self, table, me):
        rival = me.choose("watch", me.rivals)
        table.deck.deal(rival.hand)
        rival.hand.show(me)
        rival.out = True
        table.say("Hush")
        table.all_choose("bid", [41, 42])
        table.end()


def test_a_seat_is_shown_what_it_remembers_and_others_are_not():
    state = Peek().start(1)
    state = state.play("watch Seat 1").play("bid 41")
    drawn = next(piece.name for piece in state.table.seats[1].hand if piece.name in "Opal Jade")
    assert drawn in panel(state, 0).group.svg() and drawn in panel(state, None).group.svg()
    assert drawn not in str(everything(panel(state, 2)))
    assert drawn not in scene_for(state, ONLOOKER).panels[0].group.svg()
    assert "bids 41" in panel(state, 0).note and "41" not in panel(state, 2).note
    assert "Hush." in panel(state, 2).note and ">out<" in panel(state, 2).group.svg()


def test_a_piece_that_is_dealt_in_secret_travels_face_down():
    state = Peek().start(1).play("watch Seat 1")
    deck, hand = (zone._number for zone in (state.table.deck, state.table.seats[1].hand))
    (arrival,) = panel(state, 2).arrivals
    assert (arrival.targets[0], arrival.sources[0]) == (f"{hand}-back", f"{deck}-back")


@pytest.mark.parametrize(
    "game",
    [Caravan(players=6), Bakery(days=2), Forecast(weeks=1, days=3), Moonbase(rounds=5)],
    ids=lambda game: type(game).__name__,
)
def test_whatever_is_chosen_is_on_the_table_in_both_layouts(game):
    for state in bw.play(game, "random", seed=2).states[:-1]:
        targets, shown = state.controls().targets, panel(state, state.player)
        assert {target.move for target in targets} == set(state.legal_moves())
        for target in targets:
            is_button = isinstance(state.options[target.move], str | int | None)
            assert (target.piece is None) == is_button
        wanted = {target.piece for target in targets} - {None}
        assert wanted <= ids(shown.group.svg()) & ids(shown.upright().group.svg())


def test_a_supply_is_a_stack_for_each_kind_and_is_bought_from_there():
    state = Moonbase().start(1)
    supply = state.table.supply._number
    assert sum(each.startswith(f"{supply}-") for each in ids(panel(state, 0).group.svg())) == 14
    controls = state.controls()
    assert controls.prompt == "Choose a card to buy."
    # The seat has played its Ice, which is no way to buy more.
    (ice,) = (target for target in controls.targets if target.move == "buy Ice")
    assert ice.piece.startswith(f"{supply}-")


class Quarry(Tabletop):
    """A stone scores its column at once, then a roll, and then a card from the deck."""

    players: int = 2
    rolls: bool = True

    def prepare(self, table):
        table.field, table.deck = Area((3, 1)), Deck([GEM, RUBY])

    def turn(self, table, me):
        way = me.choose("lay", table.field.placements(STONE))
        table.field.place(STONE, way)
        me.score(way.x, STONE)
        me.score(table.roll() if self.rolls else table.deck[0].points, "luck")

    def points(self, table, seat):
        yield bw.Line("stones", "Stones", 10 * len(table.field), tuple(table.field))


@pytest.mark.parametrize("rolls", [True, False])
def test_a_ghost_has_the_points_that_are_sure_and_none_that_luck_brings(rolls):
    controls = Quarry(rolls=rolls).start(1).controls()
    assert controls.prompt == "Choose where to lay the Stone."
    assert [spot.note for spot in controls.placing.spots] == ["+10", "+11", "+12"]


def test_every_line_has_a_mark_of_its_own_and_lights_what_it_names():
    state = bw.play(Reef(rounds=5), "random", seed=1).states[-1]
    lines = [line for seat in range(3) for line in state.ledger(seat)]
    markup = panel(state, 0).group.svg()
    assert len({line.id for line in lines}) == len(lines) == markup.count("data-line=") > 6
    assert all(set(line.pieces[1:]) <= ids(markup) for line in lines)


def test_a_score_is_tied_to_the_piece_of_that_name():
    state = bw.play(Caravan(), "greedy", seed=1).states[-1]
    stall = state.table.seats[0].stall
    (reason,) = (
        reason
        for reason in panel(state, 1).reasons
        if reason.title == "Saffron" and reason.piece.startswith(f"{stall._number}-")
    )
    assert reason.total == 3 * stall.count("Saffron") > 0


class Styled(Tabletop):
    players: int = 2

    def prepare(self, table):
        table.bag, table.shelf = Pile([STONE, RUBY]), Pile([GEM, RUBY])
        for seat in table.seats:
            seat.purse = Hand()
        Deck([Piece("Opal"), Piece("Jade")]).deal(table.seats[1].purse)

    def turn(self, table, me):
        me.choose("take", table.bag)

    def draw_piece(self, piece):
        return Text(0, 0, "sparkle") if piece == GEM else None

    def draw_zone(self, name, pieces):
        return None if name == "shelf" else Text(0, 0, f"{name}={list(map(str, pieces))}")


def test_a_game_restyles_a_piece_and_a_zone_and_is_handed_only_what_is_seen():
    state = Styled().start(1)
    markup = panel(state, 0).group.svg().replace("&#x27;", "")
    assert "sparkle" in markup and ">Gem<" not in markup and ">Ruby<" in markup
    assert "bag=[Stone, Ruby]" in markup and "purse=[None]" in markup
    assert {target.piece for target in state.controls().targets} <= ids(markup)


class Errands(Tabletop):
    """It asks for every kind of option, with long names and no room."""

    players: int = 1

    def prepare(self, table):
        table.map, table.deck = Area(3), Deck(Piece(f"<Card> {n}" * 9) for n in range(30))
        table.a_very_long_name_for_a_value_on_the_table = "word " * 40
        for seat in table.seats:
            seat.hand = Hand([GEM, RUBY])
        table.map.place(STONE, (0, 0))
        table.map.place(Piece("Scout", owner=0), (0, 0))

    def turn(self, table, me):
        scout, cells = table.map.pieces()[-1], [*table.map, *table.map.free()]
        me.choose("move", [(scout, cell) for cell in cells])
        me.choose("give", [(card, seat) for card in me.hand for seat in table.seats])
        me.choose("search", table.deck)
        me.choose("name", [Piece("Unicorn"), GEM])
        me.choose("empty", [table.deck, me.hand, table.map, Pile()])
        table.end()


@pytest.mark.parametrize("players", [1, 6])
def test_every_kind_of_option_is_clicked_on_the_table(players):
    for state in bw.play(Errands(players=players), "random", seed=1).states[:-1]:
        targets = state.controls().targets
        assert all(target.piece for target in targets)
        assert all(target.onto for target in targets) == (state.verb in ("move", "give"))
        wanted = {each for target in targets for each in (target.piece, target.onto) if each}
        for shown in (panel(state, 0), panel(state, None), panel(state, 0).upright()):
            assert wanted <= ids(shown.group.svg()) and "<Card>" not in shown.group.svg()


@pytest.mark.parametrize("game", [Moonbase(), Reef()], ids=["zones", "areas"])
def test_kept_drawings_are_those_that_each_viewer_would_get_afresh(game):
    states = bw.play(game, "random", seed=2).states[:16]
    views = [(state, viewer) for state in states for viewer in (None, 0, 1, ONLOOKER)]
    kept = [state.draw(viewer).panels[0].group for state, viewer in views]
    for (state, viewer), group in zip(views, kept, strict=True):
        for module in (art, blocks, drawing, sight):
            for function in vars(module).values():
                getattr(function, "cache_clear", list)()
        assert state.draw(viewer).panels[0].group == group
