"""A student plays in JupyterLab, saves, exports, and the teacher opens the page offline."""

from playwright.sync_api import expect

from boardwidgets.cli import main
from tests.browser import hosts
from tests.browser.pages import open_page


def test_play_save_export_and_open(browser, page, tmp_path, capsys):
    command = ["export", str(tmp_path / "test.ipynb"), "-o", str(tmp_path / "work.html")]
    with open_page(browser, strict=False) as student, hosts.jupyter(student, tmp_path) as lab:
        board = lab.show("bw.Board(bw.Wolves(players=2), seed=1)")
        board.get_by_role("button", name="Hint", exact=True).click()
        board.get_by_role("button", name="Play hint").click()
        expect(board).not_to_have_attribute("data-step", "0")
        step = lab.ask("board.step")
        lab.command("docmanager:save")
        assert main(command) == 1
        assert "Settings > Save Widget State Automatically" in capsys.readouterr().err

        student.get_by_role("menuitem", name="Settings", exact=True).click()
        with student.expect_response(lambda reply: "settings/@jupyter-widgets" in reply.url):
            student.get_by_text("Save Widget State Automatically").click()
        student.wait_for_function(
            "jupyterapp.commands.isToggled('@jupyter-widgets/jupyterlab-manager:saveWidgetState')"
        )
        lab.command("docmanager:save")
    assert main(command) == 0
    page.goto((tmp_path / "work.html").as_uri())
    expect(page.locator(".bw-board")).to_have_attribute("data-step", str(step))
    expect(page.get_by_text("not live")).to_have_count(0)
