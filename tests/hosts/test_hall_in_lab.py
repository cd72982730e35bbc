"""A teacher hosts a game from a cell in JupyterLab."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import hands
from tests.browser.hosts import jupyter
from tests.browser.pages import open_page
from tests.classroom.hall import games
from tests.classroom.hall.clients import Client

CELL = 'hall = bw.host(Bids(), tables=4, records="class")\nhall'


def test_the_desk_is_live_and_the_cell_can_be_run_again(browser, tmp_path):
    with open_page(browser, strict=False) as page, jupyter(page, tmp_path) as notebook:
        notebook.execute(Path(games.__file__).read_text(encoding="utf-8"))
        notebook.run(CELL)
        desk, links = page.locator(".bw-hall"), notebook.ask("hall.links")
        expect(desk).to_contain_text("0 of 8 seats taken")
        saved = json.dumps(notebook.outputs())
        assert "Only this computer" in saved and "http://" not in saved

        ana = Client(links[0][0])
        ana.send("name", name="Ana")
        expect(desk).to_contain_text("1 of 8 seats taken")
        hands.press(desk, "Free seat")
        hands.press(desk, "Give it to a bot")
        ana.at_step(0).click("move", ana.moves[0])
        expect(desk).to_contain_text("2 moves")
        ana.close()
        hands.press(desk, "Add a table")
        expect(desk).to_contain_text("2 of 10 seats taken")
        links = notebook.ask("hall.links")
        state = notebook.ask("__import__('ipywidgets').Widget.get_manager_state()")
        assert "_request" in str(state) and "http://127" not in str(state)

        notebook.run(CELL)
        assert notebook.ask("hall.links") == links
        expect(desk).to_contain_text("2 moves")
        notebook.execute("hall.close()")
        expect(desk).to_contain_text("The hall is closed.")
