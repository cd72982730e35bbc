"""Cost follows what changes. These tests count work and bytes, and never time anything."""

import itertools
import json
import random
import sys
import weakref
from collections import Counter
from dataclasses import dataclass

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import boardwidgets as bw
from boardwidgets.board import widget
from boardwidgets.scene import Die, Grid, Group, HexGrid, Rect, Text, Token
from boardwidgets.testing import check_game, checkup
from tests.board import wire
from tests.board.small import Heap, HeapState, short_wolves, take_one
from tests.trials.stones import Field, Stones


def calls_of(monkeypatch, cls, name):
    """The list to which each call of a method adds its arguments."""
    calls, method = [], getattr(cls, name)

    def counted(*values, **options):
        calls.append(values)
        return method(*values, **options)

    monkeypatch.setattr(cls, name, counted)
    return calls


def hexes(state, viewer=None):
    n = state.game.size
    cells = [None if seat is None else Token(seat=seat) for seat in state.cells]
    return HexGrid([cells[i : i + n] for i in range(0, n * n, n)], move=lambda r, c: r * n + c)


def loose_squares(state, viewer=None):
    n, fills = state.game.size, {None: "table", 0: "red", 1: "blue"}
    return [Rect(i % n, i // n, 1, 1, fill=fills[seat]) for i, seat in enumerate(state.cells)]


@pytest.mark.parametrize("draw", [Field.draw, hexes])
def test_a_move_on_a_large_grid_makes_a_few_groups(monkeypatch, draw):
    monkeypatch.setattr(Field, "draw", draw)
    match = bw.play(Stones(size=30, length=40), "random", seed=1)
    match.states[0].draw()
    made = calls_of(monkeypatch, Group, "__init__")
    wire.present(match)
    assert len(made) < 10 * len(match.states)


@pytest.mark.parametrize("draw", [Field.draw, hexes, loose_squares])
def test_a_move_on_a_large_grid_sends_a_small_part_of_it(monkeypatch, draw):
    monkeypatch.setattr(Field, "draw", draw)
    match = bw.play(Stones(size=30, length=10), "random", seed=1)
    sizes = [
        len(json.dumps(wire.unpacked(wire.present(match, steps=(0, last)).values)["_frames"]))
        for last in (0, 10)
    ]
    assert (sizes[1] - sizes[0]) / 10 < sizes[0] / 10


def test_a_kept_cell_is_never_one_that_only_compares_equal():
    items = [1, True, 1.0, Token(1), Token(True), Die(1), Die(True), Text(0, 0, 1), Text(0, 0, 1.0)]
    pictures = [Grid([[item]]).svg() for item in items]
    pictures += [Grid([[None]], move=move).svg() for move in (1, True, [1])]
    assert len(set(pictures)) == len(pictures)


def test_an_export_draws_only_its_picture_again(monkeypatch):
    board = bw.Board(bw.play(Stones(size=5, length=12), "random", seed=1))
    drawn = calls_of(monkeypatch, Field, "draw")
    board.to_html()
    assert len(drawn) <= 2


def test_two_people_on_one_screen_draw_each_position_once_for_each(monkeypatch):
    game, rng = short_wolves(2), random.Random(1)
    drawn = calls_of(monkeypatch, type(game.start(1)), "draw")
    presenter = wire.present(game, ["human", "human"], seed=1)
    while not (state := presenter.place.state).is_over:
        presenter.play(rng.choice(state.legal_moves()))
    assert max(Counter((id(state), viewer) for state, viewer in drawn).values()) == 1
    assert {viewer for _, viewer in drawn} == {0, 1}


def test_a_returning_viewer_finds_the_cover_down_and_only_their_own_frames():
    presenter, rng = wire.present(short_wolves(2), ["human", "human"], seed=1), random.Random(1)
    presenter.receive(wire.uncover(presenter.values))
    for seat in (1, 0, 1, 0):
        while presenter.viewer != seat:
            presenter.play(rng.choice(presenter.place.state.legal_moves()))
        assert wire.is_covered(presenter.values)
        alone = wire.present(presenter.place.match, ["human", "human"], viewer=seat)
        assert wire.frames(presenter.values) == wire.frames(alone.values)


def test_messages_stay_small_after_many_moves_and_undos():
    presenter, sizes = wire.present(Heap().start(1)), []
    presenter.on_change = lambda changes: sizes.append(len(json.dumps(changes)))
    for _ in range(700):
        wire.click(presenter, "move", "take 1")
        wire.click(presenter, "undo")
    assert max(sizes) < 45_000
    assert len(wire.unpacked(presenter.values)["_frames"]["frames"]) < 300
    wire.click(presenter, "redo")
    assert [frame["scores"] for frame in wire.frames(presenter.values)] == [[0, 0], [1, 0]]


ORDERS = {
    "oldest first": lambda lines: lines,
    "newest first": lambda lines: lines[::-1],
    "before a line that changes": lambda lines: [*lines, bw.Line("sum", f"{len(lines)} so far", 0)],
}


@dataclass(frozen=True)
class Itemised(Heap):
    order: str = "oldest first"

    def setup(self, chance):
        return ItemisedState(self, self.stones, (0, 0))


class ItemisedState(HeapState):
    def ledger(self, seat):
        lines = [bw.Line("stone", f"Stone {n}", 1) for n in range(self.taken[seat])]
        return ORDERS[self.game.order](lines)


@pytest.mark.parametrize("order", ORDERS)
def test_a_ledger_line_for_each_move_is_sent_a_few_times(order):
    match = bw.play(Itemised(stones=200, order=order), take_one, seed=1)
    values = wire.present(match).values
    ledgers = wire.unpacked(values)["_frames"]["parts"]["ledgers"]
    assert sum(len(ledger["lines"]) for ledger in ledgers) < 5 * 200
    for frame, state in zip(wire.frames(values), match.states, strict=True):
        for seat, lines in enumerate(frame["ledgers"]):
            assert [line["label"] for line in lines] == [line.label for line in state.ledger(seat)]
    assert [[line["label"] for line in lines[:1]] for lines in frame["fresh"]] == [[], ["Stone 99"]]


def test_checking_a_game_with_many_moves_rates_a_limited_number(monkeypatch):
    monkeypatch.setattr(checkup, "_MAX_RATED_LETTERS", 1_000_000)
    applied = calls_of(monkeypatch, Field, "apply")
    report = check_game(Stones(size=12, length=40), games=1)
    # Greedy bots alone would try more than 40 × 100 moves.
    assert len(applied) < 3000
    assert any("too many moves to rate" in note for note in report.notes)


def test_a_board_is_freed_once_its_cell_is_run_again(monkeypatch):
    # A shell puts its own module in place of this one.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    monkeypatch.setattr(widget, "get_ipython", lambda: shell)
    requests = itertools.count()

    def run(cell, source):
        shell.parent_header = {"metadata": {"cellId": cell}, "header": {"msg_id": next(requests)}}
        shell.run_cell(source, store_history=True).raise_error()

    made = weakref.WeakSet()
    shell.push({"new": lambda: made.add(board := bw.Board(Heap(), seed=1)) or board})
    run("other", "new()")
    run("again", "kept = new(); kept")
    for _ in range(10):
        run("again", "new()")
    # Two are on show, one has a name, and IPython holds the two results before the last.
    assert len(made) <= 5
    kept, other = shell.user_ns["kept"], shell.user_ns["Out"][1]
    for board in (kept, other):
        message = {"method": "update", "state": {"overlay": "off"}}
        board.comm.handle_msg({"content": {"data": message}, "buffers": []})
        assert board.overlay == "off"
