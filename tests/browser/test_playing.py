"""Taking a seat: the parts that are the same in every host."""

from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.scene.names import You, named
from tests.board.small import DrawnHeap, Heap, take_one
from tests.browser import hands
from tests.browser.hands import at_step, press
from tests.browser.live import Live
from tests.browser.pages import open_page

TOUCH_SCREEN = {"viewport": {"width": 1140, "height": 720}, "has_touch": True}


@pytest.fixture
def page(browser):
    with open_page(browser, **TOUCH_SCREEN) as page:
        yield page


def choice(board):
    return str(bw.bots.Greedy()(board.state, Random(1)))


def castles_at(page, verb):
    board = bw.Board(bw.Castles(players=2), seed=7)
    while not choice(board).startswith(verb):
        board.play(choice(board))
    return Live(page, board), board.step


def two_people(page):
    return Live(page, bw.Board(bw.Wolves(players=2), "human", seed=7, names=["A", "B"]))


def test_the_ghost_shows_points_and_says_why_a_spot_is_refused(page):
    castle = bw.Castle().place("study", 3, 0).place("shed", 3, 3, 3)
    live = Live(page, bw.Board(castle.sandbox()))
    board = live.element
    board.get_by_role("searchbox").fill("parlor")
    expect(board.locator(".bw-palette .bw-row:visible")).to_have_count(1)
    board.locator(".bw-palette .bw-row:visible").click()
    at_step(board, 1)
    placing = live.choices["placing"]
    allowed = next(spot for spot in placing["spots"] if spot["move"] == "place parlor 6,0 r0")
    page.mouse.move(*hands.on_screen(board, placing, allowed))
    # The Parlor's 4, and 1 for the Study.
    expect(board.locator(".bw-ghost > text")).to_have_text("+5")
    refused = next(s for s in placing["spots"] if s["note"] == "Nothing may touch a fence.")
    page.mouse.move(*hands.on_screen(board, placing, refused))
    expect(board.locator(".bw-prompt")).to_contain_text("Nothing may touch a fence")
    page.mouse.down()
    page.mouse.up()
    assert live.settled().step == 1
    hands.place(board, placing, "place parlor 6,0 r0")
    at_step(board, 2)
    assert live.board.state.castle == castle.place("parlor", 6, 0)
    expect(board.locator(".bw-ledger")).to_contain_text("Parlor")


def test_a_finger_prices(page):
    live, step = castles_at(page, "price")
    target = live.choices["targets"][3]
    hands.piece(live.element, target["piece"]).tap()
    page.touchscreen.tap(*hands.middle(hands.piece(live.element, target["onto"])))
    at_step(live.element, step + 1)
    assert str(live.board.match.moves[-1]) == target["move"]


def test_a_finger_places(page):
    live, step = castles_at(page, "place")
    board, placing = live.element, live.choices["placing"]
    spot = [spot for spot in placing["spots"] if spot["move"]][-1]
    page.touchscreen.tap(*hands.on_screen(board, placing, spot))
    shown = board.locator(".bw-ghost[data-spot]").get_attribute("data-spot")
    assert live.settled().step == step
    board.get_by_role("button", name="Place", exact=True).tap()
    expect(board).not_to_have_attribute("data-step", str(step))
    assert str(live.board.match.moves[step]) == shown


def test_a_hint_is_shown_and_can_be_played(page):
    live = Live(page, bw.Board(DrawnHeap(), ["human", take_one]))
    board = live.element
    press(board, "Hint")
    expect(board.locator(".bw-drawing .bw-hinted")).to_have_attribute("data-move", "take 3")
    press(board, "Hint: take 3")
    at_step(board, 2)
    assert live.board.match.moves == ("take 3", "take 1")


def test_a_cover_hides_the_hand_between_two_people(page):
    live = two_people(page)
    board = live.element
    press(board, "Show the table to A")
    expect(board.locator(".bw-movable")).to_have_count(5)
    hands.make(board, live.choices, choice(live.board))
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    expect(board.locator(".bw-panel")).to_have_count(0)
    expect(board.locator(".bw-moving")).to_contain_text("B")
    press(board, "Show the table to B")
    expect(board.locator(".bw-movable")).to_have_count(5)
    expect(board).to_be_focused()


def test_undo_works_under_the_cover_and_covers_again(page):
    live = two_people(page)
    board = live.element
    press(board, "Show the table to A")
    live.settled().play(choice(live.board))
    live.push()
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    press(board, "Undo")
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to A")
    assert (live.board.match.moves, live.board.error) == ((), None)


def test_undo_works_while_replies_are_shown(page):
    live = Live(page, bw.Board(Heap(players=4), ["human", *[take_one] * 3]))
    press(live.element, "take 2")
    at_step(live.element, 1)
    press(live.element, "Undo")
    at_step(live.element, 0)
    assert (live.board.match.moves, live.board.error) == ((), None)


def test_a_player_who_looks_as_a_bot_can_sit_down_again(page):
    board = Live(page, bw.Board(Heap(), ["human", take_one], viewer=1)).element
    press(board, "Play as Seat 0")
    press(board, "take 2")
    at_step(board, 2)


def test_a_game_without_targets_gets_a_list_to_search(page):
    live = Live(page, bw.Board(Heap(stones=40, most=30), "human"))
    live.element.get_by_role("searchbox").fill("17")
    live.element.locator(".bw-palette .bw-row:visible").click()
    at_step(live.element, 1)
    assert live.board.state.left == 23


def test_an_error_shows_on_the_board_and_loses_no_move(page):
    board = Live(page, bw.Board(Heap(), ["human", lambda state, rng: 1 / 0])).element
    press(board, "take 2")
    expect(board.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    at_step(board, 1)


def test_variations_are_made_entered_commented_promoted_and_deleted(page):
    live = Live(page, bw.Board(bw.play(Heap(), take_one, seed=1), step=2))
    board = live.element
    press(board, "Try another move")
    press(board, "take 3")
    at_step(board, 3)
    board.get_by_role("textbox").fill("</b> & more")
    board.get_by_role("textbox").press("Enter")
    expect(board.locator(".bw-said .bw-comment")).to_have_text("</b> & more")
    press(board, "Main line: Seat 0: take 1")
    expect(board.locator(".bw-counter")).to_contain_text("Step 3 of 9")
    press(board, "Variation 1: Seat 0: take 3")
    press(board, "Promote")
    press(board, "Variation 1: Seat 0: take 1")
    press(board, "Delete")
    expect(board.locator(".bw-branch")).to_have_count(0)
    assert live.settled().match.moves == ("take 1", "take 1", "take 3")
    assert live.board.match.comments == {3: "</b> & more"}
    board.press("Control+z")
    expect(board.locator(".bw-branch")).to_have_count(1)
    press(board, "Redo")
    expect(board.locator(".bw-branch")).to_have_count(0)


@pytest.mark.parametrize("keys", [[], ["Home"]], ids=["skip", "look back first"])
def test_skipping_while_a_bot_thinks_leaves_the_player_in_the_game(page, keys):
    heard = []

    def slow(state, rng):
        if state.player == 2:
            # The page is answered, but what it sends now is heard only after this move.
            live.push()
            live.board.set_state = heard.append
            for key in keys:
                live.element.press(key)
            press(live.element, "Back to the game" if keys else "Skip")
            page.wait_for_timeout(20)
            del live.board.set_state
        return "take 1"

    live = Live(page, bw.Board(Heap(players=3), ["human", slow, slow]))
    live.board.play("take 2")
    for changes in heard:
        live.board.set_state(changes)
    live.push()
    at_step(live.element, 3)
    expect(live.element.locator(".bw-asking")).to_be_visible()
    assert live.settled().step == 3


def played(board, is_there):
    while not is_there(board.state):
        board.play(choice(board))
    return board


def covered_by(element, selector):
    """The elements that fit the selector and lie under this one."""
    script = """(el, selector) => [...document.querySelectorAll(selector)].filter(other => {
        const [a, b] = [el, other].map(each => each.getBoundingClientRect());
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }).length"""
    return element.evaluate(script, selector)


def test_the_player_is_you_and_is_told_all_that_happened_since_their_last_turn(page):
    game = bw.Board(bw.Castles(players=4), seed=7)
    board = Live(page, played(game, lambda state: state.round == 4)).element
    expect(board.locator(".bw-chip").first).to_contain_text("You▶ your turn")
    expect(board.locator(".bw-prompt")).to_contain_text("Your turn")
    states, moves = game.match.states, game.match.moves
    own = max(step for step in range(len(moves)) if states[step].player == 0)
    told = [states[step].describe(moves[step], 0) for step in range(own, len(moves))]
    told = [named(words, [You("Seat 0")]) for words in told]
    assert told[0].startswith("You ")
    expect(board.locator(".bw-said")).to_contain_text(" ".join(told[-7:]))
    press(board, "Show all")
    assert " ".join(board.locator(".bw-recap .bw-told > :last-child").all_inner_texts()) == (
        " ".join(told)
    )


def test_a_mover_sees_the_move_land_before_the_cover_falls(page):
    live = two_people(page)
    board = live.element
    expect(board.locator(".bw-chips")).not_to_contain_text("You")
    press(board, "Show the table to A")
    expect(board.locator(".bw-movable")).to_have_count(5)
    page.clock.install()
    page.clock.pause_at(2**32)
    hands.make(board, live.choices, choice(live.board))
    at_step(board, 1)
    expect(board.locator(".bw-cover")).to_be_hidden()
    assert (live.board.viewer, live.choices) == (0, None)
    page.clock.run_for(2000)
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    assert live.board.viewer == 1


def test_the_last_round_is_announced_and_the_result_leads_to_the_final_scoring(page):
    game = played(bw.Board(bw.Castles(players=2, max_rounds=3), seed=7), lambda s: s.round == 2)
    live = Live(page, game)
    board = live.element
    expect(board).not_to_contain_text("Last round")
    played(game, lambda state: state.round == 3)
    live.push()
    board.press("End")
    expect(board.locator(".bw-herald")).to_have_text("Last round")
    expect(board.locator(".bw-said")).to_contain_text("Last round")
    end = played(game, lambda state: state.is_over).state
    live.push()
    board.press("End")
    (winner,), (low, high) = end.winners(), sorted(end.scores())
    result = board.locator(".bw-result")
    expect(result).to_contain_text(["You win!", "Seat 1 wins."][winner])
    expect(result.locator(".bw-standing b")).to_have_text([str(high), str(low)])
    expect(result).to_contain_text(f"is {high - low} point")
    press(result, "Explain")
    favour = next(line for line in end.ledger(winner) if line.source == "favours")
    expect(board.locator(".bw-explained")).to_contain_text(favour.label)
    expect(result).to_have_count(0)


def test_a_buyer_previews_a_room_and_then_places_it_among_readable_neighbours(page):
    state = bw.play(bw.Castles(players=2), "greedy", seed=1).states[164]
    board = Live(page, bw.Board(state, ["human", "greedy"])).element
    expect(board.locator("[data-piece^=bonus-]").first).to_be_in_viewport()
    room = state.market[2].room
    bought = state.play(f"buy {room}")
    best = max(state.castles[0].points(*move) for move in bought.legal_moves())
    hands.piece(board, room).hover()
    expect(board.locator(".bw-ghost > text")).to_have_text(f"+{best}")
    assert covered_by(board.locator(".bw-card"), ".bw-target, .bw-preview") == 0
    hands.piece(board, room).click()
    expect(board.locator(".bw-prompt")).to_contain_text(f"Here: +{best} = ")
    for _ in range(3):
        expect(board.locator(".bw-main .bw-ghost > .bw-art")).to_be_in_viewport(ratio=0.95)
        expect(board.locator(".bw-main [data-piece]:not(:has(text))")).to_have_count(0)
        press(board, "Next spot")


def test_a_finger_reads_a_room_that_it_prices_and_must_confirm_a_bonus_card(page):
    page.set_viewport_size({"width": 375, "height": 553})
    live = Live(page, bw.Board(bw.Castles(players=2), seed=7))
    board, target = live.element, live.choices["targets"][0]
    hands.piece(board, target["piece"]).tap()
    expect(board.locator(".bw-prompt")).to_contain_text(f"{target['label']}?")
    assert live.settled().step == 0
    board.get_by_role("button", name="Confirm").tap()
    at_step(board, 2)
    assert str(live.board.match.moves[0]) == target["move"]
    # Two taps so close together would count as one.
    page.wait_for_timeout(400)
    room = live.board.state.room(live.board.state.market[0].room)
    hands.piece(board, room.id).tap()
    card = board.locator(".bw-card:not(.bw-cut)")
    expect(card).to_contain_text(f"size {room.size}")
    assert covered_by(card, ".bw-target") == 0


def test_a_narrow_board_works_a_spots_sum_without_moving_the_table(page):
    page.set_viewport_size({"width": 375, "height": 553})
    state = bw.Castles(players=2).position(castles=[["study 3,0"]], hand="parlor", player=0)
    live = Live(page, bw.Board(state, ["human", "greedy"]))
    board, sums, tables = live.element, set(), []
    for _ in state.legal_moves():
        press(board, "Next spot")
        sums.add(board.locator(".bw-sum").text_content())
        tables.append(board.locator(".bw-main").bounding_box())
    assert sums == {"", "+5 = +4 printed, +1 for the Study next door"}
    assert all(table == tables[0] for table in tables)


def test_the_card_of_a_piece_in_hand_covers_no_place_that_takes_it(page):
    page.set_viewport_size({"width": 375, "height": 553})
    board = Live(page, bw.Board(bw.Wolves(players=4), seed=2)).element
    board.locator(".bw-movable").first.tap()
    expect(board.locator(".bw-taking")).to_have_count(2)
    assert covered_by(board.locator(".bw-card"), ".bw-taking") == 0
