"""What JupyterLab and Notebook 7 must both do with the keys that are pressed in a board."""

from tests.browser.hands import at_step, press


def check_plain_keys_leave_the_cell_alone_and_saving_works(notebook):
    page = notebook.page
    notebook.execute("from tests.board.small import DrawnHeap, take_one")
    board = notebook.show("bw.Board(bw.play(DrawnHeap(), take_one), step=0)")
    press(board, "Zoom in")
    for key in ["r", "x", "m", "a", "d", "d", "Escape", "ArrowRight"]:
        page.keyboard.press(key)
    at_step(board, 1)
    board.get_by_role("slider").press("x")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "test.ipynb" in response.url
    ) as saved:
        page.keyboard.press("Control+s")
    cells = saved.value.request.post_data_json["content"]["cells"]
    assert [cell["cell_type"] for cell in cells] == ["code", "code"]
    assert "bw.Board" in cells[0]["source"]
