"""A student plays in JupyterLab, saves, exports, and the teacher opens the page offline."""

from playwright.sync_api import expect

from boardwidgets.cli import main
from tests.browser import hands, hosts
from tests.browser.pages import open_page

CELL = """
import ipywidgets
board = bw.Board(bw.Wolves(players=2), seed=918273644 + 1)
boxed = bw.Board(bw.play(bw.Wolves(players=2), seed=1), step=3)
unshown = bw.Board(board.match, viewer=None, names=["Un" + "shown", "Bo"])
display(board, ipywidgets.VBox([boxed]))
"""


def play_a_move(lab):
    board, before = lab.page.locator(".bw-board").first, lab.ask("board.step")
    board.get_by_role("button", name="Hint", exact=True).click()
    board.get_by_role("button", name="Play hint").click()
    expect(board).not_to_have_attribute("data-step", str(before))
    return lab.ask("board.step")


def test_a_hand_in_outlasts_reloads_and_new_kernels(browser, page, tmp_path):
    notebook, work = tmp_path / "test.ipynb", tmp_path / "work.html"

    def save_and_check(step):
        lab.command("docmanager:save")
        assert main(["export", str(notebook), "-o", str(work)]) == 0
        page.goto(work.as_uri())
        expect(page.locator(".bw-board")).to_have_count(2)
        expect(page.locator(".bw-board").first).to_have_attribute("data-step", str(step))
        expect(page.locator(".bw-board").last).to_have_attribute("data-step", "3")
        expect(page.get_by_text("not live")).to_have_count(0)

    with open_page(browser, strict=False) as student, hosts.jupyter(student, tmp_path) as lab:
        lab.run(CELL)
        step = play_a_move(lab)
        with student.expect_download():
            hands.press(student, "Download")
        save_and_check(step)
        assert "918273645" not in notebook.read_text(encoding="utf-8")
        assert "Unshown" not in notebook.read_text(encoding="utf-8")

        hosts.load_board(student, student.reload)
        lab.wait_for_kernel()
        step = play_a_move(lab)
        lab.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")
        save_and_check(step)

        for _ in range(2):
            lab.shut_down_kernel()
            student.reload()
            lab.wait_for_kernel()
            save_and_check(step)

        lab.command("notebook:clear-all-cell-outputs")
        lab.command("docmanager:save")
        assert "_frames" not in notebook.read_text(encoding="utf-8")
