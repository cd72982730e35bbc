"""A student's game on paper."""

import itertools
import random
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
import typst

import boardwidgets as bw
from boardwidgets.publishing.paper.pieces import pieces_of
from boardwidgets.publishing.paper.sheets import lay_out, paper_named
from boardwidgets.scene import Card, Component, Group, Path, Rect, Token
from boardwidgets.testing.checkup import Checkup
from boardwidgets.testing.laws import components_can_be_printed
from tests.publishing.paper.sheets import (
    BLUE,
    DOTS,
    GREEN,
    PAPERS,
    POINT,
    RED,
    Nim,
    dark,
    dots,
    extent,
    game_of,
    letters,
    printed,
    runs,
    size,
    text_of,
    where,
)
from tests.testing.manual import ROOT, blocks, low_tide, run_cell

each_paper = pytest.mark.parametrize("paper", PAPERS)


def near(lengths):
    """To within a dot at each end."""
    return pytest.approx(lengths, abs=2.01 / DOTS)


def plain(width, height, colour=RED):
    return Rect(0, 0, width, height, fill=colour)


def notes(game):
    """Of this one check, since all of `check_game` takes seconds."""
    sample = Checkup(game, 0, 1)
    components_can_be_printed(sample)
    return sample.notes


def flagged(width, height, colour, flag):
    """It has a stripe along its top."""
    return Group([plain(width, height, colour), plain(width, 5, flag)], 7, -30)


@each_paper
def test_the_page_the_ruler_and_the_margins(paper, tmp_path):
    width, height = PAPERS[paper]
    pages = printed(low_tide(), tmp_path, paper)
    for page in pages:
        assert [points * POINT for points in page.get_size()] == pytest.approx([width, height])
        left, top, right, bottom = extent(dots(page).min(axis=2) < 255)
        assert min(left, top, width - right, height - bottom) >= 6.35 - 1 / DOTS
    foot = dark(pages[0])[-15 * DOTS :]
    ruler = max(end - start for line in foot for start, end in runs(line))
    assert ruler == near(100.2)  # With half of each end's tick.


@each_paper
def test_cards_have_their_size_and_a_crop_mark_at_each_cut(paper, tmp_path):
    sheet, _ = printed(game_of([Component(Card(fill=RED), copies=6)]), tmp_path, paper)
    left, top, right, bottom = extent(where(sheet, RED))
    # The cut goes through the middle of an outline that is 1.5 mm wide.
    left, top, right, bottom = left - 0.75, top - 0.75, right + 0.75, bottom + 0.75
    assert [right - left, bottom - top] == near([3 * 64, 2 * 88])
    ink = dark(sheet)
    for y in (top - 2, bottom + 2):
        marks = [(start + end) / 2 for start, end in runs(ink[round(y * DOTS)])]
        assert marks == near([left + 64 * cut for cut in range(4)])
    for x in (left - 1.7, right + 1.7):
        marks = [(start + end) / 2 for start, end in runs(ink[: 250 * DOTS, round(x * DOTS)])]
        assert marks == near([top + 88 * cut for cut in range(3)])


def test_a_width_scales_a_piece_exactly(tmp_path):
    # A scale of 1.004 would be lost if it were rounded to three figures.
    sheet, _ = printed(game_of([Component(plain(150, 250), width=150.6)]), tmp_path)
    assert size(where(sheet, RED)) == near([150.6, 251])


@each_paper
def test_each_back_lies_behind_its_own_front(paper, tmp_path):
    pieces = [
        Component(plain(40, 60, RED), plain(4, 6, RED)),
        Component(plain(40, 60, GREEN), plain(80, 120, GREEN)),
        plain(40, 60, "#ffff00"),
        Component(plain(30, 20, BLUE), plain(30, 20, BLUE)),
    ]
    front, back, _ = printed(game_of(pieces), tmp_path, paper)
    across = PAPERS[paper][0]
    for colour in (RED, GREEN, BLUE):
        left, top, right, bottom = extent(where(front, colour))
        assert extent(where(back, colour)) == near([across - right, top, across - left, bottom])
    assert where(front, "#ffff00").any()
    assert not where(back, "#ffff00").any()
    assert letters("Flip on the long edge") in letters(text_of(front))


def test_a_wide_board_is_turned_and_its_back_is_the_same_way_up(tmp_path):
    board = Component(flagged(240, 100, RED, GREEN), flagged(240, 100, BLUE, GREEN))
    front, back, _ = printed(game_of([board]), tmp_path)
    assert size(where(front, RED)) == near([95, 240])
    left, top, right, bottom = extent(where(front, GREEN))
    assert extent(where(back, GREEN)) == near([210 - right, top, 210 - left, bottom])


@pytest.mark.parametrize(("paper", "sheets"), [("A4", 2), ("letter", 3)])
def test_copies_are_counted_and_need_no_back_pages(paper, sheets, tmp_path):
    cards = [Component(Card("Ace"), copies=np.int64(17)), Component(Card("Joker"), copies=0)]
    *fronts, rules = printed(game_of([cards, iter([Card("King")])]), tmp_path, paper)
    words = Counter(text_of(*fronts).split())
    assert (len(fronts), words["Ace"], words["King"], words["Joker"]) == (sheets, 17, 1, 0)
    assert "Roll and move." in text_of(rules)


@each_paper
def test_mixed_sizes_are_all_laid_out_and_never_overlap(paper):
    rng, paper = random.Random(1), paper_named(paper)
    for _ in range(20):
        sizes = [(rng.uniform(3, 230), rng.uniform(3, 120)) for _ in range(8)]
        pieces = pieces_of(Component(plain(*each), copies=rng.randint(1, 6)) for each in sizes)
        laid = Counter()
        for sheet in lay_out(pieces, paper):
            places = [place for block in sheet.blocks for place in block.places()]
            laid.update(piece.number for piece, _ in places)
            boxes = [box.padded(-1e-6) for _, box in places]
            for x, y, width, height in boxes:
                assert 9 <= x <= x + width <= paper.width - 9
                assert 11 <= y <= y + height <= paper.height - 22
            for a, b in itertools.combinations(boxes, 2):
                beside = a.x + a.width <= b.x or b.x + b.width <= a.x
                assert beside or a.y + a.height <= b.y or b.y + b.height <= a.y
        assert laid == Counter(piece.number for piece in pieces)


def test_low_tide_has_all_that_its_game_uses(tmp_path):
    *sheets, rules = printed(low_tide(players=4, days=3), tmp_path)
    on_fronts = [text_of(page).partition("This ruler")[0] for page in sheets[::2]]
    spaces, tokens, cards = range(25), range(4), [1, 2, 3, 4, 5, 6] * 3
    assert sorted(map(int, " ".join(on_fronts).split())) == sorted([*spaces, *tokens, *cards])
    assert text_of(rules).startswith("Low Tide: how to play 4 players · days: 3 · bonus: 3 Each")


def test_long_rules_flow_over_pages_with_their_key(tmp_path):
    lines = [f"Rule {number} applies." for number in range(120)]
    rules = {"Turns": lines, "Key": [(plain(4000, 1000), "The sea.")]}
    _, *pages = printed(game_of([Token()], rules), tmp_path)
    assert len(pages) > 1
    assert text_of(*pages).endswith(f"Turns {' '.join(lines)} Key The sea.")
    assert size(where(pages[-1], RED)) == near([60, 15])


def test_a_game_without_rules_is_told_where_to_write_them(tmp_path):
    assert "docstring" in text_of(printed(game_of([Token()], ""), tmp_path)[-1])


@pytest.mark.parametrize(
    "words", ['#panic("x")', "</text><b>&amp;", "*a*_b_$c$\\n//", "'var(--bw-paper)'", "Ψάρι Ёж ő"]
)
def test_text_stays_text(words, tmp_path):
    game = game_of([Card(words, width=190)], {words: [words, (Token(), words)]})
    sheet, rules = printed(game, tmp_path)
    assert letters(words) in letters(text_of(sheet))
    assert text_of(rules).count(words) == 3


def test_a_computer_needs_no_fonts_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    sheet, _ = printed(game_of([Card("Ace")]), tmp_path)
    assert text_of(sheet).startswith("Ace This ruler")
    fonts = re.findall(rb"/BaseFont ?/\w+\+(\w+)", (tmp_path / "game.pdf").read_bytes())
    assert set(fonts) == {b"DejaVuSans"}


def test_what_is_no_text_does_not_stop_the_printing(tmp_path):
    pages = printed(game_of([Card("a\0\ud800b")], "c\0\ud800d end"), tmp_path)
    assert text_of(pages[-1]).endswith("d end")


def test_colours_that_are_one_grey_get_a_warning_and_a_note(tmp_path):
    game = game_of([Card(1, fill="green"), Card(2, fill="green"), Card(1, fill="blue", move=1)])
    with pytest.warns(UserWarning, match="Components 1 and 3 differ only in colour"):
        printed(game, tmp_path)
    assert "Components 1 and 3" in notes(game)[0]


@pytest.mark.filterwarnings("error")
def test_black_and_white_pieces_get_no_warning(tmp_path):
    stones = [Token(fill="black"), Token(fill="#fff")] * 2
    assert len(printed(game_of(stones), tmp_path)) == 2


@pytest.mark.parametrize(
    ("components", "error", "message"),
    [
        (None, TypeError, "must give a list .* It gave None"),
        ([Card(), "Ace"], TypeError, "It gave 'Ace'"),
        ({"ace": Card()}, TypeError, "must give a list"),
        ([], ValueError, "lists nothing"),
        ([Card(), Path("M0 0h9v9z")], ValueError, "front of component 2 has no size"),
        ([Component(Card(), Group([]))], ValueError, "back of component 1 has no size"),
        ([plain(float("nan"), 9)], ValueError, "has no size"),
        ([plain(1, 1)], ValueError, "1 × 1 mm, and the minimum is 3"),
        ([plain(float("inf"), 9)], ValueError, "has no size"),
        ([plain(528, 200)], ValueError, r"528 × 200 mm, .* 192 × 264 mm.*width=264\)"),
        ([Component(Card(), copies=9 * 50 + 1)], ValueError, "more than 50 sheets"),
        ([Component(Card(), copies=10**12)], ValueError, "maximum is 2,000"),
        (itertools.repeat(Token()), ValueError, "maximum is 2,000"),
        ([Component(Card(), plain(9, 9, "bleu"))], ValueError, "Unknown colour 'bleu'"),
    ],
)
def test_a_bad_list_is_refused_and_the_old_file_stays(components, error, message, tmp_path):
    (tmp_path / "game.pdf").write_bytes(b"old")
    with pytest.raises(error, match=message):
        printed(game_of(components), tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Component("Ace"), "A front is one shape"),
        (lambda: Component(Card(), 4), "Give copies and width by name"),
        (lambda: Component(Card(), copies=-1), "copies is a whole number"),
        (lambda: Component(Card(), copies=2.5), "copies is a whole number"),
        (lambda: Component(Card(), width="6cm"), "width is a number"),
        (lambda: Component(Card(), width=0), "width is a number"),
        (lambda: Component(Card(), width=float("inf")), "width is a number"),
        (lambda: Component(Card(), count=2), "takes no count"),
    ],
)
def test_a_bad_component_is_refused(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_bad_call_is_refused(tmp_path):
    path = tmp_path / "game.pdf"
    with pytest.raises(TypeError, match=r"(?s)Nim does not say .* def paper_components\(self\)"):
        bw.print_and_play(Nim(), path)
    with pytest.raises(TypeError, match="is a class"):
        bw.print_and_play(type(low_tide()), path)
    with pytest.raises(ValueError, match="Unknown paper 'A3'"):
        bw.print_and_play(low_tide(), path, "A3")
    with pytest.raises(ValueError, match="only for Castles"):
        bw.print_and_play(low_tide(), path, cell=15)
    with pytest.raises(ValueError, match=r"must end in \.pdf"):
        bw.print_and_play(low_tide(), tmp_path / "notes.ipynb")
    with pytest.raises(ValueError, match="too long to print"):
        bw.print_and_play(game_of([Token()], "x" * 100_001), path)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        bw.print_and_play(low_tide(), tmp_path / "nowhere" / "game.pdf")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("components", "problem"),
    [
        (["Ace"], "It gave 'Ace'"),
        ([], "nothing"),
        ([Component(Card(), plain(9, 9, "x"))], "colour"),
    ],
)
def test_check_game_finds_a_bad_list(components, problem):
    with pytest.raises(bw.testing.ContractError, match=problem):
        bw.testing.check_game(game_of(components), games=1)


def test_check_game_notes_a_piece_that_fits_only_one_paper():
    (note,) = notes(game_of([plain(100, 260)]))
    assert note.startswith("It cannot be printed on Letter.")
    assert notes(low_tide()) == []


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    run_cell("\n".join(blocks("paper.md")))
    assert {path.name for path in tmp_path.iterdir()} == {"prototype.pdf", "rooms.pdf"}
