"""The pages of a report."""

import re

import pytest

import boardwidgets as bw
from tests.analysis.tiny import Dice
from tests.board.exports import contents

ADA = """
def bot(state, rng):
    print("<b>ada-print</b>", __file__)
    if rng.random() < 0.3:
        open(__file__ + "<i>ada-error")  # ada-code
    return rng.choice(state.legal_moves())
"""
OTHERS = ["<script>x</script>", "../up", "index", "ADA", "con", "猫", "?", "!"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("teacher")


@pytest.fixture(scope="module")
def pages(root):
    (root / "ada.py").write_text(ADA, encoding="utf-8")
    bots = {"ada": root / "ada.py", **dict.fromkeys(OTHERS, "random")}
    ranking = bw.tournament(Dice(best=3), bots, 90, seed=1, progress=False, seconds=60)
    return ranking.report(root / "results" / "week 1")


def test_each_bot_has_a_safe_file_of_its_own(pages, root):
    files = {*pages.values(), root / "results" / "week 1" / "index.html"}
    assert set(root.rglob("*.html")) == files
    assert len({file.name.lower() for file in files}) == len(OTHERS) + 2
    assert all(re.fullmatch(r"[\w-]+\.html", file.name) for file in files)
    assert pages["con"].name != "con.html"


def test_a_student_sees_their_own_results_as_text(pages):
    page = pages["ada"].read_text("utf-8")
    assert re.search(r"Rank \d of 9", page) and page.count('<div class="bw-embed">') == 3
    assert "&lt;b&gt;ada-print&lt;/b&gt; …/ada.py" in page
    assert "ada.py, line 5: FileNotFoundError" in page and "&lt;i&gt;ada-error" in page
    assert ">&lt;script&gt;x&lt;/script&gt;</th>" in page


def test_a_first_forfeit_is_replayed_even_if_a_rival_always_fails_sooner(tmp_path):
    def early(state, rng):
        raise ValueError("early-error")

    def late(state, rng):
        if state.turn >= 6:
            raise ValueError("late-error")
        return state.legal_moves()[0]

    bots = [early, late, "random"]
    ranking = bw.tournament(bw.Wolves(players=3), bots, 6, seed=1, jobs=1, progress=False)
    page = ranking.report(tmp_path)["late"].read_text("utf-8")
    held, first = contents(page), ranking.study.match(0)
    assert f"Your first forfeit</h2>\n<p>Seed {first.seed}." in page
    assert held["viewer"] == first.seats.index("late")
    assert held["step"] == len(held["frames"]) - 1 >= 6
    assert "late-error" in page and "early-error" not in page


@pytest.mark.parametrize(("players", "widths"), [(2, [100, 0]), (1, [100, 100 / 3])])
def test_the_chart_has_a_bar_for_the_measure_that_ranks(tmp_path, players, widths):
    # Each turn scores 1, and the bonus that is taken.
    bots = {"low": lambda state, rng: "take 0", "high": lambda state, rng: "take 2"}
    bw.tournament(Dice(players, sides=1, best=2), bots, 12, 1, 1, progress=False).report(tmp_path)
    bars = re.findall(r'class="own" x="0.0%" width="(.*?)%', (tmp_path / "index.html").read_text())
    assert list(map(float, bars)) == pytest.approx(widths, abs=0.1)


def test_no_page_shows_another_students_work_or_a_path(pages, root):
    for file in root.rglob("*.html"):
        page = file.read_text("utf-8")
        assert root.name not in page and "ada-code" not in page and "<script>x" not in page
        assert ("ada-print" in page) == ("ada-error" in page) == (file == pages["ada"])


def test_no_other_account_can_read_a_students_page(pages):
    assert {page.stat().st_mode & 0o077 for page in pages.values()} == {0}


def test_a_report_removes_the_last_rounds_pages_and_nothing_else(tmp_path):
    def report(*names):
        bots = dict.fromkeys(names, "random")
        return bw.tournament(Dice(), bots, 12, seed=1, jobs=1, progress=False).report(tmp_path)

    pages = report("ada", "Bo & <co>", "index")
    (tmp_path / "ada, round 1.html").write_bytes(pages["ada"].read_bytes())
    (tmp_path / "notes.html").write_text("<title>notes</title>")
    report("cy", "di")
    kept = {"index", "cy", "di", "ada, round 1", "notes"}
    assert {path.stem for path in tmp_path.iterdir()} == kept
    with pytest.raises(FileExistsError, match=r"notes\.html is not a report's page"):
        report("notes", "di")
    assert {path.stem for path in tmp_path.iterdir()} == kept


def test_no_name_in_a_table_is_a_formula(tmp_path):
    ranking = bw.tournament(Dice(), {"=1+1": lambda state, rng: "-", "@b": "random"}, 6, 1, 1)
    for table in (ranking.errors, ranking.forfeits):
        assert set(table["bot"]) == {"'=1+1"}
    for table in (ranking.table, ranking.study.results):
        assert set(table["bot"]) == {"'=1+1", "'@b"}
    assert "<h1>=1+1</h1>" in ranking.report(tmp_path)["=1+1"].read_text("utf-8")
