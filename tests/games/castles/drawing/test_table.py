import re
from itertools import pairwise
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import in_thousands
from boardwidgets.scene import Box
from boardwidgets.scene.panels import Tray
from tests.games.castles.drawing.looking import (
    EVERY_TYPE,
    ODD_NAME,
    groups,
    match,
    middle,
    panel,
    sample_states,
    text_sizes,
    texts,
    within,
    words,
)


def test_until_the_end_a_seat_sees_the_same_whatever_the_secrets_are():
    for state in sample_states():
        for seat in range(state.game.players):
            assert state.redeal(seat, Random(1)).to_svg(seat) == state.to_svg(seat), state


def test_bonus_cards_show_to_their_owner_and_at_the_end_to_all():
    state = bw.Castles(players=2).position(bonus=[["food", "stairs"], ["round", "money"]])
    for viewer, sees in ((0, True), (None, True), (1, False)):
        assert ("3 points for each food tile" in state.to_svg(viewer)) == sees
        assert ("bonus-food" in state.to_svg(viewer)) == sees
    end = match().states[-1]
    assert all(card.text in end.to_svg(1) for card in end.bonus_cards(0))


def test_only_the_seat_that_looks_through_a_stack_sees_it():
    state = next(
        state for state in sample_states() if state.phase == "lay" and len(state.money) > 1
    )
    rival = state.next_player
    assert set(groups(panel(state, "choice", state.player).group, "piece")) == {
        *state._looked_through()
    }
    assert words(panel(state, "choice", rival).group) == []
    room = state.room(state._looked_through()[0])
    after = state.play(f"lay {room.id}")
    assert f"On the deck: {room.name}" in panel(after, "stacks", state.player).group.svg()
    assert f"On the deck: a room of size {room.size}" in panel(after, "stacks", rival).group.svg()


def rows(state):
    """The pieces in each item of the market."""
    return [groups(item.group, "piece") for item in panel(state, "market").items]


def test_rooms_lie_beside_their_prices_with_their_marks():
    game = bw.Castles(players=2)
    state = game.position(market={"parlor": (8000, 2000), "crypt": 4000}, player=1)
    found = {piece: words(group) for row in rows(state) for piece, group in row.items()}
    assert found["parlor"] == ["8k", "Parlor", "4", "+1", "+2k"]
    assert found["crypt"] == ["4k", "Crypt", "2", "+1"]


def test_the_market_shows_every_room_in_an_item_of_its_own():
    for state in sample_states():
        if not state.is_over:
            on_sale = {offer.room for offer in state.market}
            shown = [tuple(on_sale & set(row)) for row in rows(state)]
            assert sorted(filter(None, shown)) == [(room,) for room in sorted(on_sale)]


def test_favours_show_what_each_seat_has():
    game = bw.Castles(players=2)
    state = game.position(castles=[["study 3,0"]], favours=["round", "money"], money=[12500, 900])
    pieces = groups(panel(state, "favours").group, "piece")
    # Each count follows its seat's disc.
    assert words(pieces["favour-round"]) == ["Most round rooms", "0", "1", "1", "0"]
    assert words(pieces["favour-money"]) == ["Most money", "0", "12.5k", "1", "900"]


def columns(table):
    found = {}
    for text, box in texts(table.group):
        if text.lstrip("+−").isdigit():
            found.setdefault(round(middle(box)[0]), []).append(int(text.replace("−", "-")))
    return list(found.values())


@pytest.mark.parametrize(("players", "seed"), [(1, 1), (4, 7)])
def test_each_column_of_the_final_scoring_adds_up_to_the_seat_s_score(players, seed):
    end = match(players, seed).states[-1]
    sums, *favours = (columns(item) for item in panel(end, "scoring").items)
    assert len(sums) == players
    assert len(favours) == bool(end.favours)
    for seat, *points, total in sums:
        assert sum(points) == total == end.scores()[seat]
        assert all(sum(table[seat][1:]) == points[1] for table in favours)


def test_nothing_is_written_outside_its_panel():
    odd = bw.Room("odd", ODD_NAME, 500, "living", -100, "adjacent", -12, EVERY_TYPE, "S2")
    game = bw.Castles(rooms=[odd], prices=(10**9, 5), corridor_price=10**8)
    for state in (*sample_states(), game.position(market={"odd": (5, 10**6)})):
        for shown in state.draw().panels:
            for text, box in texts(shown.group):
                assert within(box, shown.box, slack=1), (state, shown.name, text)


def test_a_reward_for_downstairs_rooms_is_marked_on_the_room():
    state = next(state for state in match().states if state.phase == "choose")
    after = state.play("choose activity")
    line = next(
        line for line in after.ledger(state.player) if line not in state.ledger(state.player)
    )
    assert words(groups(panel(after, f"castle{state.player}").group, "line")[line.id]) == ["+5"]


def trays(state):
    return [shown for shown in state.draw().panels if isinstance(shown, Tray)]


def test_each_item_of_a_tray_fits_the_narrowest_column_and_can_be_read():
    odd = bw.Room("odd", ODD_NAME, 500, "living", -100, "adjacent", -12, EVERY_TYPE, "S2")
    crowded = bw.Castles(rooms=[odd]).position(market={"odd": (8000, 12_500)})
    states = (*sample_states(), crowded)
    items = {id(item): item for state in states for tray in trays(state) for item in tray.items}
    for group, width, height in items.values():
        assert width <= 183
        assert min(text_sizes(group), default=11) >= 10.05, words(group)
        for text, box in texts(group):
            assert within(box, Box(0, 0, width, height), slack=2.5), text


def test_the_market_opens_for_pricing_and_buying_and_the_stacks_come_out_to_be_chosen():
    for state in sample_states():
        on_table = {tray.name: tray for tray in trays(state) if not tray.tab}
        assert ("stacks" in on_table) == (state.phase == "look")
        if not state.is_over:
            market = on_table["market"]
            assert any("price-" in piece for piece in groups(market.group, "piece")) == (
                state.phase == "price"
            )
            for offer in state.market:
                is_named = state.room(offer.room).name in words(market.group)
                assert is_named == (state.phase in ("discard", "price", "buy"))


def test_a_room_with_no_price_yet_bears_a_question_mark():
    state = next(state for state in match().states if state.phase == "price")
    state = state.play(state.legal_moves()[0])
    pieces = groups(panel(state, "market").group, "piece")
    marked = {offer.room for offer in state.market if "?" in words(pieces[offer.room])}
    assert marked == {offer.room for offer in state.market if offer.price is None}
    for room in marked:
        [row] = [i.group for i in panel(state, "market").items if room in groups(i.group, "piece")]
        assert not any(re.fullmatch(r"\d+k", text) for text in words(row))
    assert len(marked) == len(state.market) - 1


def test_the_tile_just_placed_is_the_focus_and_comes_from_the_hand():
    for before, after in pairwise(match().states):
        if before.phase == "place":
            focus = panel(after, f"castle{before.player}").focus
            assert focus.piece == after.castles[before.player].tiles[-1].id
            assert focus.sources[0] in groups(panel(before, "choice").group, "piece")


def test_what_a_position_shows_does_not_depend_on_what_was_drawn_before():
    game = bw.Castles(players=2)
    poor = game.position(favours=["money"], money=[1000, 2000])
    poor.draw()
    rich = poor.replace(money=(3000, 2000))
    assert panel(rich, "castle0").note == "3,000 marks"
    assert "3k" in words(panel(rich, "favours").group)


@pytest.mark.parametrize(
    ("amount", "text"),
    [(0, "0"), (999, "999"), (2000, "2k"), (12_500, "12.5k"), (999_999, "1M"), (10**9, "1B")],
)
def test_marks_are_written_in_thousands(amount, text):
    assert in_thousands(amount) == text


def test_an_empty_stack_tells_how_many_of_its_cards_were_drawn():
    # With no rooms at all, the first market draws every card, and nothing else would show it.
    state = bw.Castles(rooms=[], cards_per_size=4, room_cards=9).start(1)
    stack = groups(panel(state, "stacks", viewer=0).group, "piece")["stack-300"]
    assert "4 room cards of this size drawn so far." in str(stack)


def test_a_buyer_has_their_goals_on_the_table_but_no_hint_of_secret_money():
    game = bw.Castles(players=2, money_is_public=False)
    state = game.position(
        castles=[["study 3,0"], []],
        market={"parlor": 4000},
        favours=["round", "money"],
        bonus=[["living", "stairs"], ["food", "outdoor"]],
        player=0,
    )
    goals = groups(panel(state, "Goals", 0).group, "piece")
    assert {piece: words(group)[-1] for piece, group in goals.items()} == {
        "favour-round": "+8",
        "favour-money": "?",
        "bonus-living": "+2",
        "bonus-stairs": "+0",
    }
    assert "Goals" not in [each.name for each in state.draw(1).panels]


def test_the_final_scoring_reads_as_plain_words():
    state = bw.Castles(players=2, max_rounds=1).position(
        castles=[["study 3,0"], []],
        market={"parlor": 4000},
        favours=["living", "corridor"],
        bonus=[["living", "size_100"], ["all_types", "completed"]],
        player=1,
    )
    end = state.play("pass").play("pass")
    labels = [line.label for seat in (0, 1) for line in end.ledger(seat)]
    assert {
        "Most living tiles: first place, with 1",
        "Most corridor tiles: joint first place, with 1",
        "1 living tile, at 2 points each",
        "0 rooms of size 100, at 2 points each",
        "7 points for all eight types, with 1 of the 8",
        "0 completed tiles, at 1 point for every 2",
    } <= set(labels)
