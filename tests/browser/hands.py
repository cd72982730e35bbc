"""Makes moves as a person does, with the mouse or a finger."""

from playwright.sync_api import expect


def at_step(board, step):
    expect(board).to_have_attribute("data-step", str(step))


def press(board, name):
    """Press a button, after unfolding the menu or the timeline that it is in."""
    for folded, opener in [
        (".bw-menu:not(.bw-open)", "More"),
        (".bw-transport[hidden]", "Timeline"),
    ]:
        if board.locator(folded).get_by_role("button", name=name, include_hidden=True).count():
            press(board, opener)
    board.get_by_role("button", name=name).first.click()


def piece(board, name):
    return board.locator(f".bw-target[data-piece='{name}']").first


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(board, source, target):
    mouse = board.page.mouse
    x, y = middle(piece(board, source))
    mouse.move(x, y)
    mouse.down()
    # A room may lie on the very price that it is to get.
    mouse.move(x - 12, y)
    mouse.move(*middle(board.locator(f".bw-panel [data-piece='{target}']").first), steps=3)
    mouse.up()


def on_screen(board, placing, spot):
    """Where the middle of the ghost is, at that spot."""
    x, y, width, height = placing["ghosts"][spot["turns"]]["box"]
    return board.locator(".bw-placing").evaluate(
        """(svg, [x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
            return [point.x, point.y];
        }""",
        [spot["x"] + x + width / 2, spot["y"] + y + height / 2],
    )


def place(board, placing, move):
    spot = next(spot for spot in placing["spots"] if spot["move"] == move)
    mouse = board.page.mouse
    if board.locator(".bw-zoomed").count():
        board.press("0")
    mouse.move(*on_screen(board, placing, spot))
    for _ in placing["ghosts"]:
        if board.locator(".bw-ghost").get_attribute("data-spot") == move:
            break
        board.page.keyboard.press("r")
    mouse.down()
    mouse.up()


def make(board, moves, move):
    """Make the move in the way that the offer of `moves` gives for it."""
    target = next((target for target in moves["targets"] if target["move"] == move), None)
    if target is None:
        return place(board, moves["placing"], move)
    way = target.get("piece"), target.get("onto")
    if way[1]:
        drag(board, *way)
    elif way[0]:
        piece(board, way[0]).click()
    alike = [other for other in moves["targets"] if other.get("piece") == way[0]]
    if way[1]:
        alike = [other for other in alike if other.get("onto") == way[1]]
    if not way[0] or len(alike) > 1:
        board.locator(f"[data-play='{move}']").click()
    return None


def travel_to(board, name):
    """Press a button as a person does: the mouse crosses all that lies on the way."""
    mouse = board.page.mouse
    mouse.move(*middle(board.get_by_role("button", name=name, exact=True)), steps=12)
    mouse.down()
    mouse.up()
