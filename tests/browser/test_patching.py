"""However a position is reached, the page shows what Python drew and scored for it."""

from dataclasses import dataclass
from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.scene import Group
from tests.board import wire
from tests.board.small import Heap, HeapState, take_one
from tests.browser.hands import at_step, press
from tests.browser.pages import stop_painting
from tests.scene.trees import tree
from tests.trials.stones import Stones

# The panels on show that differ from a drawing made anew, and how many were compared. What a label
# or a badge holds depends on the zoom.
DIFFERENT = """(board, drawings) => {
    const deferred = "[data-detail], [data-badge]";
    const inside = `:not(:is(${deferred}) *)`;
    const own = ({name}) => !["class", "data-group"].includes(name);
    const shapes = el => JSON.stringify([...el.querySelectorAll(inside)].map(el => [
        el.tagName,
        el.matches(deferred) || el.children.length || el.textContent,
        [...el.attributes].filter(own).map(a => a.name + a.value).sort(),
    ]));
    const panels = [...board.querySelectorAll(".bw-panel")];
    const differs = panel => drawings[panel.dataset.panel].some((markup, item) => {
        const shown = panel.querySelectorAll(".bw-canvas > svg")[item].firstChild;
        const fresh = shown.cloneNode();
        fresh.innerHTML = markup;
        return shapes(shown) !== shapes(fresh);
    });
    return [panels.filter(differs).map(panel => panel.dataset.panel), panels.length];
}"""


class DoodleState(HeapState):
    def draw(self, viewer):
        # Some parts stay from step to step, in any order, and some are new.
        rng = Random(self.left)
        kept = [tree(Random(rng.randrange(8))) for _ in range(rng.randrange(9))]
        return Group([kept, tree(rng), kept[:2]])


@dataclass(frozen=True)
class Doodle(Heap):
    def setup(self, chance):
        return DoodleState(self, self.stones, (0,) * self.players)


@pytest.mark.parametrize(
    ("game", "bot"),
    [(bw.Castles(players=3), "greedy"), (bw.Wolves(), "greedy"), (Doodle(stones=60), take_one)],
    ids=["castles", "wolves", "doodles"],
)
def test_any_walk_through_a_match(page, tmp_path, game, bot):
    match = bw.play(game, bot, seed=7)
    bw.Board(match).to_html(tmp_path / "match.html")
    page.set_viewport_size({"width": 1450, "height": 900})
    page.goto((tmp_path / "match.html").as_uri())
    stop_painting(page)
    board = page.locator(".bw-board")
    expect(board).to_be_visible()
    if not board.locator(".bw-ledger").is_visible():
        press(board, "Ledger")
    rng, step, last = Random(1), 0, len(match.moves)
    for _ in range(40):
        step = (step + rng.choice([1, 1, 2, -1, 5, rng.randrange(last)])) % (last + 1)
        board.get_by_role("slider").fill(str(step))
        at_step(board, step)
        state = match.states[step]
        different, compared = board.evaluate(DIFFERENT, wire.drawings(state))
        assert compared and not different, step
        seat = int(board.locator(".bw-total .bw-disc").inner_text())
        points = board.locator(".bw-ledger .bw-row:visible b").all_inner_texts()
        shown = [float(text.replace("−", "-")) for text in points]
        assert shown == [line.points for line in state.ledger(seat)]


def test_a_step_on_a_large_grid_keeps_its_cells_and_those_of_its_map(page, tmp_path):
    match = bw.play(Stones(size=30, length=3), "random", seed=1)
    bw.Board(match, step=1).to_html(tmp_path / "grid.html")
    page.goto((tmp_path / "grid.html").as_uri())
    board = page.locator(".bw-board")
    expect(board.locator(".bw-map")).to_be_visible()
    board.evaluate("board => board.querySelectorAll('*').forEach(el => (el.isOld = true))")
    board.press("ArrowRight")
    at_step(board, 2)
    expect(board.locator(".bw-map circle")).to_have_count(2)
    new = board.evaluate("board => [...board.querySelectorAll('*')].filter(el => !el.isOld).length")
    assert new < 60


def test_a_turn_draws_no_card_again_that_a_hand_still_holds(page, tmp_path):
    match = bw.play(bw.Wolves(players=3), seed=7)
    bw.Board(match).to_html(tmp_path / "match.html")
    page.goto((tmp_path / "match.html").as_uri())
    board = page.locator(".bw-board")
    cards = board.locator(".bw-panel[data-panel^=hand] [data-piece]")
    mark = "cards => cards.map(el => [el.dataset.piece, el.seenAt ??= performance.now()])"
    seen, kept = {}, 0
    for step in range(1, 7):
        board.get_by_role("slider").fill(str(step))
        at_step(board, step)
        for piece, first_seen in cards.evaluate_all(mark):
            kept += piece in seen
            assert seen.setdefault(piece, first_seen) == first_seen, piece
    assert kept >= 12
