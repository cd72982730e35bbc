"""Two phones play a whole game in a hall, and the teacher's page hands a seat to a bot."""

import json
import re
from contextlib import ExitStack
from contextlib import closing as closed_after
from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from examples.low_tide import LowTide
from tests.board.small import short_wolves
from tests.browser import hands
from tests.browser.pages import open_page
from tests.classroom.hall.clients import Client, in_plain_text
from tests.classroom.hall.games import Bids

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "reduced_motion": "reduce"}
LONGEST_RETRY_MS = 2000
NAMES = ["Ana", "<img src=x>Ben"]
HIDE = "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true})"
# While `isDead` is set, the connection swallows what is sent, and the page cannot tell.
WEAK_WIFI = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        if (window.isDead) window.deadSocket = this;
        else send.call(this, text);
    };
"""


class Phone:
    """A page, and all that the hall has sent it."""

    def __init__(self, page):
        self.page, self.heard, self.files = page, [], []
        self.board, self.bar = page.locator(".bw-board"), page.locator(".bw-hall-bar")
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        page.on("response", lambda response: self.files.append(response.url.rpartition("/")[2]))

    def _hear(self, text):
        self.heard.append(json.loads(text))

    def sit_down(self, link, name):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        hands.press(self.page, "Sit down")
        expect(self.bar).to_contain_text(name)

    @property
    def choices(self):
        sent = (
            m.get("update", {}).get("changes") or m.get("board", {}).get("values")
            for m in self.heard
        )
        return [values["_status"] for values in sent if values and "_status" in values][-1][
            "choices"
        ]


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack


def names_card(text, card):
    return re.search(rf"(?i)\b{card.colour}[- ]{card.number}\b", text) is not None


def test_two_phones_play_a_whole_game_and_get_no_secret(browser, closing, tmp_path):
    options = {"game": short_wolves(2), "records": tmp_path, "seed": 1}
    hall = closing.enter_context(bw.host(**options))
    phones = [Phone(closing.enter_context(open_page(browser, **PHONE))) for _ in NAMES]
    for phone, name in zip(phones, NAMES, strict=True):
        phone.sit_down(hall.join_link, name)
    assert [phone.page.url for phone in phones] == hall.links[0]
    hands.at_step(phones[0].board, 0)
    for name in ("Undo", "Hint", "Download"):
        expect(phones[0].page.get_by_role("button", name=name)).to_have_count(0)

    held = [set(), set()]
    while not (match := bw.load(tmp_path / "table-00-game-00.json")).states[-1].is_over:
        state, step = match.states[-1], len(match.moves)
        if step == 2:
            phones[0].page.reload()
        if step == 3:
            hall.close()
            for phone in phones:
                expect(phone.page.get_by_text("Trying again")).to_be_visible()
            hall = closing.enter_context(bw.host(**options))
            for phone in phones:
                expect(phone.page.get_by_text("Trying again")).to_be_hidden()
        for seat, phone in enumerate(phones):
            hands.at_step(phone.board, step)
            held[seat] |= set(state.hands[seat])
            sent = in_plain_text(phone.heard)
            assert all(names_card(sent, card) for card in state.hands[seat])
            secrets = {*state.hands[1 - seat], *state.deck} - held[seat]
            cards = [each for each in secrets if hasattr(each, "colour")]
            assert not any(names_card(sent, card) for card in cards)
        mover, other = phones[state.player], phones[1 - state.player]
        expect(mover.page).to_have_title("▶ Your turn")
        expect(other.bar).to_contain_text(f"Waiting for {NAMES[state.player]}")
        hands.make(mover.board, mover.choices, str(bw.bots.Greedy()(state, Random(1))))
        hands.at_step(mover.board, step + 1)

    for phone, link in zip(phones, hall.links[0], strict=True):
        assert str(match.seed) not in in_plain_text(phone.heard)
        own_links = {each.rpartition("/")[2] for each in (link, hall.join_link)}
        assert set(phone.files) == {"hall.js", "hall.css", *own_links}
        expect(phone.page.locator("img")).to_have_count(0)
        phone.page.get_by_role("radio", name="4").check()
        phone.page.get_by_label("What would you change?").fill("More wolves")
        phone.page.get_by_role("button", name="Play again", exact=True).click()
    hands.at_step(phones[0].board, 0)
    assert hall.ratings[["name", "rating", "comment"]].values.tolist() == [
        [name, 4, "More wolves"] for name in NAMES
    ]


@pytest.fixture
def small_phone(browser):
    with open_page(browser, **PHONE | {"viewport": {"width": 375, "height": 550}}) as page:
        yield Phone(page)


def test_a_small_phone_shows_the_whole_market_to_its_builder(small_phone, closing, tmp_path):
    game = bw.Castles(players=4, bonus_cards_dealt=2)
    hall = closing.enter_context(bw.host(game, ["human", *["random"] * 3], records=tmp_path))
    small_phone.sit_down(hall.join_link, "Ana")
    for last in (
        small_phone.board.locator("[data-piece='price-1000']"),
        small_phone.page.locator(".bw-talk"),
    ):
        expect(last).to_be_in_viewport(ratio=0.95)


def test_waiting_to_play_again_and_a_forgotten_tab(small_phone, closing, tmp_path):
    hall, page = closing.enter_context(bw.host(Bids(), records=tmp_path)), small_phone.page
    small_phone.sit_down(hall.join_link, "W" * 24)
    ben = Client(hall.links[0][1])
    ben.send("name", name="Ben")
    ben.at_step(0).close()
    for seat in range(2):
        hall.give_to_bot(0, seat)
    expect(page.get_by_role("button", name="Rate, or play again")).to_be_in_viewport(ratio=1)
    hall.give_to_bot(0, 1, None)
    page.get_by_role("button", name="Play again", exact=True).dblclick()
    expect(page.get_by_text("Waiting for Ben. If someone has left")).to_be_visible()
    expect(page.get_by_label("What would you change?")).to_be_disabled()

    page.evaluate(HIDE, True)
    hall.close()
    closing.enter_context(bw.host(Bids(), records=tmp_path))
    page.wait_for_timeout(LONGEST_RETRY_MS)
    expect(page.get_by_text("Trying again")).to_be_visible()
    page.evaluate(HIDE, False)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("Trying again")).to_be_hidden()


def test_a_projector_shows_forty_tables_and_no_variant(browser, closing, tmp_path):
    variants = {"plain": Bids(players=4), "generous": Bids(players=4, bonus=7)}
    hall = closing.enter_context(bw.host(variants, tables=40, records=tmp_path))
    page = closing.enter_context(open_page(browser, viewport={"width": 1280, "height": 720}))
    page.goto(hall.teacher_link)
    last = page.locator(".bw-hall-table").nth(39)
    expect(last).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("generous")).to_have_count(0)
    hands.press(last, "Free seat")
    expect(page.get_by_text("generous")).to_be_visible()


def test_the_teacher_sees_progress_and_gives_a_seat_to_a_bot(page, closing, tmp_path):
    hall = closing.enter_context(bw.host(Bids(), ["human", "greedy"], records=tmp_path))
    page.goto(hall.teacher_link)
    expect(page.get_by_text("0 of 1 seat taken")).to_be_visible()
    page.reload()
    hands.press(page, "Free seat")
    for link in (hall.teacher_link, hall.links[0][0]):
        assert link.rpartition("/")[2] not in page.url + page.content()
    hands.press(page, "Give it to a bot")
    expect(page.get_by_text("Finished")).to_be_visible()
    page.goto(page.get_by_role("link", name="Watch").get_attribute("href"))
    hands.at_step(page.locator(".bw-board"), 4)


def test_the_desk_opens_a_seat_in_sight_in_a_frame_that_is_many_screens_tall(
    page, closing, tmp_path
):
    hall = closing.enter_context(bw.host(Bids(), records=tmp_path))
    page.set_viewport_size({"width": 1000, "height": 5000})
    page.goto(hall.teacher_link)
    page.add_style_tag(content="body {padding-top: 1000px}")
    seat = page.get_by_role("button", name="Free seat").first
    seat.click()
    assert abs(hands.middle(page.get_by_role("dialog"))[1] - hands.middle(seat)[1]) < 150


def test_people_read_the_rules_while_they_wait_and_the_desk_keeps_the_results(
    page, small_phone, closing, tmp_path
):
    options = {"game": LowTide(players=2, days=1), "records": tmp_path}
    hall, phone = closing.enter_context(bw.host(**options)), small_phone.page
    for arrive in (phone.goto, lambda link: small_phone.sit_down(link, "Ana")):
        arrive(hall.join_link)
        expect(phone.get_by_role("heading", name="Low Tide")).to_be_in_viewport()
        expect(phone.locator(".bw-hall-poster")).to_contain_text("Dig")
        expect(phone.get_by_text("the highest score wins")).to_be_visible()
    for seat in (1, 0):
        hall.give_to_bot(0, seat)
    phone.get_by_role("radio", name="4").check()
    phone.get_by_label("What would you change?").fill("<b>More days")
    expect(phone.get_by_text("Saved. Thank")).to_be_visible()
    hall.close()
    page.goto(closing.enter_context(bw.host(**options)).teacher_link)
    page.get_by_text("1 result · ★ 4.0 from 1").click()
    ana, bot = bw.load(tmp_path / "table-00-game-00.json", LowTide).states[-1].scores()
    for words in (f"Ana {ana}, Bot 1 {bot}", "<b>More days"):
        expect(page.get_by_text(words)).to_be_visible()


def lose(page, action):
    page.evaluate("isDead = true; deadSocket = null")
    action()
    page.wait_for_function("() => deadSocket")


def reconnect(page):
    page.evaluate("isDead = false; deadSocket.close()")


def test_a_move_and_a_comment_outlive_a_dead_connection(small_phone, closing, tmp_path):
    options = {"game": Bids(), "seats": ["human", "greedy"], "records": tmp_path}
    hall, page = closing.enter_context(bw.host(**options)), small_phone.page
    page.add_init_script(WEAK_WIFI)
    small_phone.sit_down(hall.join_link, "Ana")
    made = []
    for step, come_back in [(0, reconnect), (2, lambda page: page.reload())]:
        hands.at_step(small_phone.board, step)
        made.append(small_phone.choices["targets"][1]["move"])
        lose(page, lambda: hands.make(small_phone.board, small_phone.choices, made[-1]))
        assert len(hall.decisions) == step
        come_back(page)
    comment, saved = page.get_by_label("What would you change?"), page.get_by_text("Saved. Thank")
    page.get_by_role("radio", name="4").check()
    expect(saved).to_be_visible()
    assert list(hall.decisions.query("by == 'human'")["move"]) == made

    lose(page, lambda: comment.fill("More"))
    expect(page.get_by_text("Saving…")).to_be_visible()
    expect(saved).to_be_hidden()
    reconnect(page)
    expect(saved).to_be_visible()
    assert list(hall.ratings["comment"]) == ["More"]

    page.evaluate("isDead = true")
    comment.fill("More cards")
    page.reload()
    expect(comment).to_have_value("More cards")
    expect(saved).to_be_visible()
    assert hall.ratings[["rating", "comment"]].values.tolist() == [[4, "More cards"]]


def test_a_comment_outlives_the_next_deal(small_phone, closing, tmp_path):
    hall, page = closing.enter_context(bw.host(Bids(), records=tmp_path)), small_phone.page
    small_phone.sit_down(hall.join_link, "Ana")
    ben = closing.enter_context(closed_after(Client(hall.links[0][1])))
    ben.send("name", name="Ben")
    ben.at_step(0)
    for seat in range(2):
        hall.give_to_bot(0, seat)
    hands.press(page, "Rate, or play again")
    page.get_by_label("What would you change?").fill("Too")
    ben.send("again")
    expect(page.get_by_text("The next game has begun.")).to_be_visible()
    page.keyboard.type(" short")
    expect(page.get_by_text("Saved. Thank you!")).to_be_visible()
    assert hall.ratings[["game", "comment"]].values.tolist() == [[0, "Too short"]]
    hands.press(page, "See the board")
    expect(page.get_by_role("button", name="Play myself")).to_be_visible()


def test_a_late_student_waits_and_one_phone_gets_one_seat(page, small_phone, closing, tmp_path):
    hall = closing.enter_context(bw.host(Bids(), ["human", "greedy"], records=tmp_path))
    hall.give_to_bot(0, 0)
    page.goto(hall.teacher_link)
    phone, second_tab = small_phone.page, small_phone.page.context.new_page()
    second_tab.goto(hall.join_link)
    phone.goto(hall.join_link.upper() + "/")
    phone.get_by_label("Your name").fill("Ana")
    hands.press(phone, "Sit down")
    phone.reload()
    for tab in (phone, second_tab):
        expect(tab.get_by_text("Ana, you are number 1 in the queue.")).to_be_visible()
    second_tab.close()
    expect(page.get_by_text("Waiting: Ana")).to_be_visible()
    hands.press(page, "Add a table")
    expect(small_phone.bar).to_contain_text("Your turn")
    expect(page.get_by_text("Waiting: Ana")).to_be_hidden()
    hall.add_table()
    phone.goto(hall.join_link)
    expect(phone).to_have_url(hall.links[1][0])


@pytest.mark.parametrize(
    ("imitation", "words"),
    [
        ("delete window.DecompressionStream", "An iPhone needs iOS 16.4"),
        (
            # The hall refuses this socket, as Private Relay fails the right one.
            "WebSocket = class extends WebSocket { constructor(url) { super(url + '/x'); } }",
            "turn off iCloud Private Relay",
        ),
        (f"({HIDE})(true)", ""),
    ],
    ids=["old iPhone", "Private Relay", "preview"],
)
def test_a_page_that_cannot_play_takes_no_seat(page, closing, tmp_path, imitation, words):
    hall = closing.enter_context(bw.host(Bids(), ["human", "greedy"], records=tmp_path))
    ana = closing.enter_context(closed_after(Client(hall.links[0][0])))
    ana.send("name", name="Ana")
    ana.at_step(0)
    sockets = []
    page.on("websocket", lambda opened: sockets.append(opened.url))
    page.add_init_script(imitation)
    page.goto(hall.links[0][0])
    expect(page.locator(".bw-hall")).to_contain_text(words)
    assert ana.click("move", ana.moves[0])["error"] == ""
    assert not any(url.endswith("/socket") for url in sockets)


def test_a_page_connects_to_a_hall_at_an_ipv6_address(browser, closing, tmp_path):
    hall = closing.enter_context(bw.host(Bids(), records=tmp_path, address="::1"))
    phone = Phone(closing.enter_context(browser.new_context()).new_page())
    phone.sit_down(hall.join_link, "Ana")
