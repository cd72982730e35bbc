"""`make pictures`: make the README's picture and animation from real boards."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import boardwidgets as bw
from tests.browser import chromium
from tests.browser.live import Live

IMAGES = Path(__file__).parents[2] / "docs" / "images"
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


def open_board(browser, *, seed, step, width, height, scale):
    match = bw.play(bw.Castles(players=3), "greedy", seed=seed, names=["Ada", "Bo", "Cy"])
    page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
    return Live(page, bw.Board(match, step=step))


def photograph(page):
    # The board places its badges only after it has painted.
    for _ in range(2):
        page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def select(live, piece):
    live.board.selection = piece
    live.push()
    live.page.locator(".bw-card").wait_for()


def late_castle(browser):
    live = open_board(browser, seed=7, step=170, width=1000, height=700, scale=2)
    live.page.get_by_role("button", name="Ledger").click()
    live.page.mouse.move(0, 0)
    select(live, "observatory")
    photograph(live.page).save(IMAGES / "castles.png", optimize=True)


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
        late_castle(browser)
        room_being_scored(browser)
