"""The lessons as slides, by the command in docs/teaching.md, in the reveal.js of nbconvert."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import hands
from tests.browser.pages import open_page
from tests.lessons.running import EXAMPLES, LESSONS, read, use_few_games

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
VARIABLE, COMMAND = re.search(r"\$ (\w+)=1 (jupyter nbconvert --to slides .*) \S+", MANUAL).groups()

#: How each progress bar begins. With all the games, its updates would fill many slides.
BAR = "[00:00"

PACKAGES = ROOT / ".venv/slides"
#: What the slides ask a CDN for, and the package on npm that has it. They work without the rest.
CDN = {
    r"/reveal\.js@4\.0\.2/(.*)": "reveal.js@4.0.2",
    r"/require\.js/2\.1\.10/(.*)": "requirejs@2.1.10",
    r"/html-manager@[^/]*/(.*)": "@jupyter-widgets/html-manager@1.0.15",
    r"/anywidget@[^/]*/(.*)": f"anywidget@{version('anywidget')}",
}

#: The parts of the slide on show that leave reveal's frame, or that hide some of their content.
OVERFLOWING = """() => {
  const frame = document.querySelector(".slides").getBoundingClientRect();
  const slide = document.querySelector("section.present section.present");
  const leaves = ({ width, left, right, top, bottom }) => width &&
    Math.max(frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom) > 1;
  const hides = (el) => getComputedStyle(el).overflow !== "visible" &&
    Math.max(el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight) > 2;
  return [...slide.querySelectorAll(":not(.bw-board *, svg *)")]
    .filter((el) => leaves(el.getBoundingClientRect()) || hides(el))
    .map((el) => `${el.className || el.tagName}: ${el.innerText?.slice(0, 60)}`);
}"""


def from_npm(package):
    folder = PACKAGES / package.replace("/", "-")
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
        shutil.unpack_archive(next(folder.glob("*.tgz")), folder)
    return folder / "package"


def convert(notebook, course, *, live):
    shutil.copytree(EXAMPLES, course)
    nbformat.write(notebook, course / "lesson.ipynb")
    env = {**os.environ, VARIABLE: "1" if live else "", "LOKY_MAX_CPU_COUNT": "1"}
    command = [sys.executable, "-m", *COMMAND.split(), "lesson.ipynb"]
    subprocess.run(command, cwd=course, env=env, check=True)
    return course / "lesson.slides.html"


@pytest.fixture
def page(browser):
    def answer(pattern, folder, route):
        name = re.search(pattern, route.request.url)[1]
        route.fulfill(path=folder / name.replace("require.min.js", "require.js"))

    # A tall window, in which a board would grow beyond its slide if it could.
    size = {"width": 1920, "height": 1080}
    with open_page(browser, strict=False, viewport=size, reduced_motion="reduce") as page:
        for pattern, package in CDN.items():
            page.route(re.compile(pattern), partial(answer, pattern, from_npm(package)))
        yield page


def each_slide(page, file):
    """Turn the pages as a speaker does, and give each slide when its board is drawn."""
    page.goto(file.as_uri())
    expect(page.locator(".reveal.ready")).to_be_attached(timeout=60_000)
    page.add_style_tag(content=".reveal section { transition: none !important; }")
    for slide in page.locator(".slides > section").all():
        expect(slide).to_have_class(re.compile(r"\bpresent\b"))
        if slide.locator(".jp-InputArea-editor", has_text=re.compile(r"bw\.Board\(")).count():
            expect(slide.locator(".bw-frame")).to_be_visible(timeout=60_000)
        yield slide
        page.keyboard.press("ArrowRight")


@pytest.mark.parametrize("live", [True, False], ids=["live", "plain"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_slide_holds_all_that_is_on_it(page, tmp_path, lesson, live):
    notebook = read(lesson)
    use_few_games(notebook)
    file = convert(notebook, tmp_path / "course", live=live)
    faults = [page.evaluate(OVERFLOWING) for _ in each_slide(page, file)]
    assert len(faults) >= 8
    assert {number: found[-1] for number, found in enumerate(faults) if found} == {}
    assert page.locator(f".jp-Cell:not(.celltag_progress-bar):has-text('{BAR}')").count() == 0
    if live:
        assert "127.0.0.1:" not in file.read_text(encoding="utf-8"), "It holds a link to a hall."


def test_a_live_board_steps_and_too_much_content_is_found(page, tmp_path):
    sources = [
        "import boardwidgets as bw\nbw.Board(bw.play(bw.Wolves(), 'random', seed=1))",
        "print('tall\\n' * 40)",
        f"'{'wide' * 40}';",
    ]
    slide = {"slideshow": {"slide_type": "slide"}}
    cells = [nbformat.v4.new_code_cell(source, metadata=slide) for source in sources]
    (style,) = re.findall(r"<style>.*</style>", read(LESSONS[0]).cells[-2].source, re.DOTALL)
    cells.append(nbformat.v4.new_markdown_cell(style))
    file = convert(nbformat.v4.new_notebook(cells=cells), tmp_path / "course", live=True)
    assert [bool(page.evaluate(OVERFLOWING)) for _ in each_slide(page, file)] == [False, True, True]
    board = next(each_slide(page, file)).locator(".bw-board")
    board.press("Shift+ArrowRight")
    hands.at_step(board, 1)
