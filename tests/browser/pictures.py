"""`make pictures`: make the README's pictures from real boards and a real report."""

import inspect
import sys
from base64 import b64encode
from importlib import import_module
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import boardwidgets as bw
from tests.browser import chromium
from tests.browser.live import Live

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"
#: The animation runs at half speed: each frame is shown for twice this long.
FRAME_MS = 25
#: How long it rests before the turn, on the points, and on the card.
BEFORE_MS, POINTS_MS, CARD_MS = 1200, 1500, 4500
#: A GIF has 256, and one is needed for "as in the last frame".
COLOURS = 255

# Animations are held and wound on by hand, so the frames do not depend on the machine's speed.
HOLD_ANIMATIONS = """() => {
    const {animate} = Element.prototype;
    Element.prototype.animate = function (...args) {
        const animation = animate.apply(this, args);
        animation.pause();
        return animation;
    };
}"""
WIND_TO = """time => {
    for (const animation of document.getAnimations()) {
        if (time < animation.effect.getComputedTiming().endTime) animation.currentTime = time;
        else animation.finish();
    }
    return document.getAnimations().length > 0;
}"""
DRAWS_EMOJI = """() => {
    const pen = new OffscreenCanvas(20, 20).getContext("2d");
    pen.fillText("🍕", 0, 15);
    return pen.getImageData(0, 0, 20, 20).data.some((value, at) => at % 4 === 0 && value > 0);
}"""
THREE_PANES = """<style>
body {{ display: grid; grid: auto minmax(0, 1fr) / minmax(0, 1fr) 520px; gap: 6px }}
body {{ margin: 0; padding: 6px; height: calc(100vh - 12px); background: #ebe4d2 }}
body > * {{ width: 100%; max-height: 100%; border-radius: 8px; object-fit: contain }}
div {{ grid-row: span 2; overflow: hidden }}
pre {{ margin: 6px 8px; font-size: 8.3px }}
</style>{code}<img src="{table}"><img src="{report}" style="height: 100%; background: white">"""


def open_board(browser, *, seed, step, width, height, scale):
    match = bw.play(bw.Castles(players=3), "greedy", seed=seed, names=["Ada", "Bo", "Cy"])
    page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
    return Live(page, bw.Board(match, step=step))


def photograph(page, **options):
    # The board places its badges only after it has painted.
    for _ in range(2):
        page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return Image.open(BytesIO(page.screenshot(**options))).convert("RGB")


def save(picture, name):
    (picture,) = with_one_palette([picture])
    picture.save(IMAGES / name, optimize=True)


def inline(picture):
    file = BytesIO()
    picture.save(file, "png")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def select(live, piece):
    live.board.selection = piece
    live.push()
    live.page.locator(".bw-card").wait_for()


def late_castle(browser):
    live = open_board(browser, seed=7, step=170, width=1100, height=520, scale=1.5)
    live.page.get_by_role("button", name="Ledger").click()
    live.page.mouse.move(0, 0)
    select(live, "observatory")
    # The timeline is left off, so that the README's first screen has room for both pictures.
    body = live.page.locator(".bw-body").bounding_box()
    above = {"x": 0, "y": 0, "width": 1100, "height": body["y"] + body["height"] + 6}
    save(photograph(live.page, clip=above), "castles.png")


def students_game(browser):
    """The game of the last lessons: its code, its table, and the top of its report."""
    sys.path.insert(0, str(ROOT / "examples"))
    game = import_module("funfair").Funfair()
    page = browser.new_page(viewport={"width": 780, "height": 640}, device_scale_factor=2)
    if not page.evaluate(DRAWS_EMOJI):
        sys.exit("The cards need a font with emoji, such as Debian's fonts-noto-color-emoji.")
    match = bw.play(game, "greedy", seed=3, names=["Ada", "Bo"])
    Live(page, bw.Board(match, step=8, viewer=0))
    table = photograph(page, clip=page.locator(".bw-main .bw-canvas").bounding_box())

    page = browser.new_page(viewport={"width": 640, "height": 640}, device_scale_factor=2)
    page.set_content(bw.report(game)._repr_html_())
    top = page.get_by_role("heading", name="Most worth fixing").bounding_box()["y"] + 4
    first = page.locator(".bw-report > ol > li").first.bounding_box()
    worst = {"x": 0, "y": top, "width": 640, "height": first["y"] + first["height"] + 8 - top}
    report = photograph(page, clip=worst)

    code = highlight(inspect.getsource(type(game)), PythonLexer(), HtmlFormatter(noclasses=True))
    page = browser.new_page(viewport={"width": 1100, "height": 460}, device_scale_factor=1.5)
    page.set_content(THREE_PANES.format(code=code, table=inline(table), report=inline(report)))
    save(photograph(page), "own-game.png")


def room_being_scored(browser):
    live = open_board(browser, seed=4, step=67, width=820, height=560, scale=1.5)
    page = live.page
    page.get_by_title("Keep Ada in view").click()
    page.mouse.move(0, 0)
    frames = [photograph(page)]

    page.evaluate(HOLD_ANIMATIONS)
    page.keyboard.press("ArrowRight")
    page.locator(".bw-badge").first.wait_for(state="attached")
    time, is_moving = 0, True
    while is_moving:
        is_moving = page.evaluate(WIND_TO, time)
        frames.append(photograph(page))
        time += FRAME_MS
    durations = [BEFORE_MS, *[2 * FRAME_MS] * (len(frames) - 2), POINTS_MS, CARD_MS]

    select(live, "forum")
    first, *rest = with_one_palette([*frames, photograph(page)])
    first.save(
        IMAGES / "scoring.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def with_one_palette(frames):
    """With no dithering and the same colours throughout, what stands still is stored once."""
    width, height = frames[0].size
    boxes = [(0, index * height, width, (index + 1) * height) for index in range(len(frames))]
    strip = Image.new("RGB", (width, height * len(frames)))
    for frame, box in zip(frames, boxes, strict=True):
        strip.paste(frame, box)
    strip = strip.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    return [strip.crop(box) for box in boxes]


if __name__ == "__main__":
    with sync_playwright() as playwright, chromium.launch(playwright) as browser:
        students_game(browser)
        late_castle(browser)
        room_being_scored(browser)
