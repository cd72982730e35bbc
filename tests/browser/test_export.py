import re

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import policies
from tests.browser.pages import open_page

AWKWARD = "</script><!--<script><img src=x onerror=\"document.title='ran'\"> &amp; Zoë ${1} \\"


@pytest.fixture(scope="module")
def match():
    return bw.play(bw.Castles(players=2), "greedy", seed=7, names=[AWKWARD, "Ada"])


@pytest.fixture
def page(browser):
    with open_page(browser, reduced_motion="reduce") as page:
        yield page


@pytest.fixture(scope="module")
def short(match):
    return bw.Board(match, steps=(5, 15))


def show(page, folder, html):
    (folder / "page.html").write_text(html, encoding="utf-8")
    page.goto((folder / "page.html").as_uri())
    return page.locator(".bw-board")


def test_a_page_replays_from_a_file_and_asks_for_nothing(page, tmp_path, match):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    other = next(move for move in match.states[0].legal_moves() if move != match.moves[0])
    noted = match.comment(AWKWARD, 20).play(other, 0).follow(0)
    board = show(page, tmp_path, bw.Board(noted, step=20).to_html())
    expect(board).to_have_attribute("data-step", "20")
    expect(board.locator(".bw-said .bw-comment")).to_have_text(AWKWARD)
    expect(board.locator(".bw-chip").first).to_contain_text(AWKWARD)
    board.press("End")
    expect(board.locator(".bw-score")).to_have_text([str(score) for score in match.scores()])
    board.locator(".bw-branch").click()
    expect(board).to_have_attribute("data-step", "1")
    assert page.title() == "Castles"
    assert [url for url in asked if not url.startswith("data:")] == [page.url]


def test_a_page_fills_the_window_and_follows_the_theme(page, tmp_path, short):
    page.set_viewport_size({"width": 1400, "height": 900})
    complaints = policies.violations(page)
    board = show(page, tmp_path, policies.under(policies.REPLAY, short.to_html(playable=True)))
    expect(board).to_have_attribute("data-theme", "light")
    assert board.bounding_box() == {"x": 0, "y": 0, "width": 1400, "height": 900}
    assert page.evaluate("document.documentElement.scrollHeight") == 900
    page.emulate_media(color_scheme="dark")
    expect(board).to_have_attribute("data-theme", "dark")
    page.evaluate("document.body.className = 'vscode-high-contrast vscode-high-contrast-light'")
    expect(board).to_have_attribute("data-theme", "light")
    page.emulate_media(color_scheme="light")
    page.evaluate("document.body.className = 'vscode-high-contrast'")
    expect(board).to_have_attribute("data-theme", "dark")

    # Nothing has been clicked yet.
    page.keyboard.press("Shift+ArrowRight")
    expect(board).to_have_attribute("data-step", "6")
    expect(page.get_by_role("button", name="Full screen")).to_be_visible()
    assert not complaints


def test_without_scripts_there_is_a_picture(browser, tmp_path, match):
    with open_page(browser, java_script_enabled=False) as page:
        show(page, tmp_path, bw.Board(match, steps=(20, 20)).to_html())
        picture = page.get_by_role("img", name="Castles at step 20")
        assert picture.evaluate("image => image.naturalWidth") == 960


def test_snippets_neither_give_nor_take_styles(page, tmp_path, short):
    looks = """elements => elements.map((el) => {
        const style = getComputedStyle(el);
        return [...style].map((name) => `${name}:${style.getPropertyValue(name)}`).join();
    })"""
    loud = """<style>
        div, button, svg, b, .bw-chip { color: red !important; font: 40px serif; padding: 9px;
            letter-spacing: 4px; text-transform: uppercase; direction: rtl }
    </style>"""
    own = '<!doctype html><p><button class="bw-button bw-chip" id="own">Mine</button></p>'
    snippets = short.to_html(snippet=True) + short.to_html(snippet=True, step=9)
    show(page, tmp_path, own)
    own_look = page.locator("#own").evaluate_all(looks)

    boards = show(page, tmp_path, own + snippets)
    expect(boards).to_have_count(2)
    assert page.locator("#own").evaluate_all(looks) == own_look
    board_look = boards.locator(".bw-chip, .bw-said").evaluate_all(looks)

    (digest,) = set(re.findall('data-hash="(.*?)"', snippets))
    complaints = policies.violations(page)
    strictest = policies.REPLAY.replace("unsafe-inline", digest)
    show(page, tmp_path, policies.under(strictest, own.removeprefix("<!doctype html>") + snippets))
    expect(boards).to_have_count(2)
    assert boards.locator(".bw-chip, .bw-said").evaluate_all(looks) == board_look
    assert not complaints

    show(page, tmp_path, own + loud + snippets)
    expect(boards).to_have_count(2)
    assert boards.locator(".bw-chip, .bw-said").evaluate_all(looks) == board_look
    boards.first.press("End")
    expect(boards.first).to_have_attribute("data-step", "15")
    expect(boards.last).to_have_attribute("data-step", "9")


def test_a_policy_that_blocks_the_board_leaves_its_picture(page, tmp_path, short):
    html = short.to_html(snippet=True)
    for policy, has_picture in [
        ("default-src 'self'", False),
        ("default-src 'self'; img-src data:", True),
        ("require-trusted-types-for 'script'", True),
    ]:
        board = show(page, tmp_path, policies.under(policy, html))
        picture = page.get_by_role("img", name="Castles at step 5")
        expect(picture).to_be_visible()
        assert picture.evaluate("image => image.naturalWidth > 0") == has_picture
        assert page.evaluate("document.documentElement.scrollWidth") == 1280
        assert board.count() == 0


def test_a_frame_that_may_not_fill_the_screen_does_not_offer_to(page, tmp_path, short):
    short.to_html(tmp_path / "inner.html")
    frame = """<iframe src="inner.html" allow="fullscreen 'none'" width=1000 height=600></iframe>"""
    show(page, tmp_path, frame)
    board = page.frame_locator("iframe").locator(".bw-board")
    board.press("f")
    expect(board.get_by_role("button", name="Light or dark")).to_be_visible()
    board.press("?")
    expect(board.locator(".bw-help")).to_contain_text("Zoom in")
    expect(board).not_to_contain_text("Full screen")
    expect(board.locator('[title^="Full screen"]')).to_have_count(0)


@pytest.mark.parametrize(
    "age", ["delete window.DecompressionStream", "delete Document.prototype.adoptedStyleSheets"]
)
def test_an_old_safari_keeps_the_picture_and_is_told_why(page, tmp_path, short, age):
    page.add_init_script(age)
    board = show(page, tmp_path, short.to_html())
    expect(page.get_by_role("alert")).to_contain_text("iOS 16.4")
    expect(page.get_by_role("img", name="Castles at step 5")).to_be_visible()
    assert board.count() == 0
