"""Exports in Firefox and WebKit, on a laptop and on a phone."""

from random import Random

import pytest
from selenium.webdriver import Keys

import boardwidgets as bw
from tests.browser.serving import serve
from tests.hosts import drivers

LAPTOP, PHONE = (1280, 720), (390, 720)
SIZES = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


@pytest.fixture(scope="module", params=drivers.BROWSERS)
def tab(request):
    with drivers.launch(request.param) as tab:
        yield tab


@pytest.fixture(scope="module")
def castles():
    return bw.play(bw.Castles(players=2), "greedy", seed=7)


@pytest.fixture
def show(tab, tmp_path):
    with serve(tmp_path) as site:

        def show(board, size):
            board.to_html(tmp_path / "board.html", playable=True, pyodide_url="pyodide")
            tab.open(f"{site.url}/board.html", size)
            tab.at_step(board.step)

        yield show


def scores(state):
    return [str(score).replace("-", "−") for score in state.scores()]


def share(picture, box):
    """How much of the box is white."""
    part = picture.crop(box)
    return part.histogram()[255] / (part.width * part.height)


@SIZES
def test_a_replay_steps_by_mouse_and_keys_and_fits(tab, show, castles, size):
    show(bw.Board(castles), size)
    tab.press("Forward a move")
    tab.at_step(1)
    tab.key(Keys.END)
    tab.at_step(len(castles.moves))
    assert tab.each(".bw-score") == scores(castles.states[-1])
    for part in (".bw-board", ".bw-steps", ".bw-takeover"):
        left, top, right, bottom = tab.box(part)
        assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1], part


@SIZES
def test_points_and_the_selection_are_painted(tab, show, castles, size):
    show(bw.Board(castles, step=30, overlay="all"), size)
    assert share(tab.painted(".bw-badges"), tab.box(".bw-badge")) > 0.3

    room = ".bw-middle .bw-panel [data-piece]"
    tab.click(room)
    left, top, right, bottom = tab.box(".bw-outline[data-kind=selected]")
    marks = tab.painted(".bw-outline[data-kind=selected]")
    # A line 2 px wide, round half of the room, would paint this many pixels.
    assert marks.histogram()[255] > 2 * (right - left + bottom - top)
    assert marks.getbbox() == pytest.approx(tab.box(room), abs=15)


def take_over(tab, show, match, step, size):
    """Start to play from that step, and give a board that does the same here."""
    seat = match.states[step].player
    show(bw.Board(match, step=step), size)
    # With no graphics card, its animation takes the processor from Python.
    tab.each("progress", "el.style.display = 'none'")
    tab.press("Play from here")
    tab.wait(lambda: "Your game" in "".join(tab.each(".bw-news")) and tab.each(".bw-asks"))
    seats = ["human" if each == seat else "greedy" for each in range(match.game.players)]
    return bw.Board(bw.Board(match, steps=(step, step)).match, seats)


def target(piece):
    return f".bw-target[data-piece='{piece}']"


def both_agree(tab, here):
    tab.at_step(here.step)
    assert tab.each(".bw-score") == scores(here.state)


def test_a_card_is_dragged_onto_a_house_on_pyodide(tab, show):
    here = take_over(tab, show, bw.play(bw.Wolves(players=2), "greedy", seed=7), 6, PHONE)
    move = next(each for each in here._status["choices"]["targets"] if each["onto"])
    card = tab.box(target(move["piece"]))
    assert share(tab.painted(".bw-outline[data-kind=playable]"), card) > 0.02

    x, y = tab.middle(target(move["piece"]))
    tab.stroke((x, y), (x - 12, y), tab.middle(f".bw-panel [data-piece='{move['onto']}']"))
    here.play(move["move"])
    both_agree(tab, here)


def test_a_room_is_placed_on_pyodide(tab, show, castles):
    step = next(n for n, move in enumerate(castles.moves) if str(move).startswith("place"))
    here = take_over(tab, show, castles, step, LAPTOP)
    placing = here._status["choices"]["placing"]
    spot = Random(1).choice([spot for spot in placing["spots"] if spot["turns"] == 0])
    x, y, width, height = placing["ghosts"][0]["box"]
    centre = f"new DOMPoint({spot['x'] + x + width / 2}, {spot['y'] + y + height / 2})"
    on_screen = f"(p => [p.x, p.y])({centre}.matrixTransform(el.getScreenCTM()))"
    tab.stroke(*tab.each(".bw-placing", on_screen))
    here.play(spot["move"])
    both_agree(tab, here)


def test_a_player_joins_a_table_and_moves(tab, tmp_path):
    with bw.host(bw.Wolves(players=2), ["human", "greedy"], 1, records=tmp_path, seed=1) as hall:
        tab.open(hall.join_link)
        tab.click("form input")
        tab.key("Ada" + Keys.ENTER)
        tab.wait(lambda: tab.each(".bw-hall-state") == ["Your turn"] and tab.each(".bw-asks"))
        tab.click(".bw-target")
        tab.click("[data-kind=taking]")
        # The first card of this deal can be played in two ways.
        move = tab.wait(lambda: tab.each("[data-play]", "el.dataset.play"))[0]
        tab.click("[data-play]")
        tab.wait(lambda: not tab.each(".bw-board[data-step='0']"))
        (record,) = tmp_path.glob("table-*.json")
        tab.wait(lambda: bw.load(record).moves, "the move was not saved")
        assert (bw.load(record).names[0], str(bw.load(record).moves[0])) == ("Ada", move)
