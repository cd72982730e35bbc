"""Measures a board at every step of a match."""

from pathlib import Path

FAULTS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

# A board draws its badges after it has painted a step, so each step gets two frames.
_EVERY_STEP = f"""async (board, placements) => {{
    const faultsOf = {FAULTS}, found = [];
    const press = key => board.dispatchEvent(new KeyboardEvent("keydown", {{key, shiftKey: true}}));
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    // Measuring needs no pixels, and painting them takes half of the time.
    board.style.opacity = 0;
    press("Home");
    for (const [step, placed] of placements.entries()) {{
        await painted();
        await painted();
        if (board.dataset.step !== String(step)) return [`step ${{step}} is not on show`];
        found.push(...faultsOf(board, placed).map(fault => `step ${{step}}: ${{fault}}`));
        press("ArrowRight");
    }}
    board.style.opacity = "";
    return found;
}}"""


def room_just_placed(before, after):
    """The piece and name of a new room of Castles, and whether it must have a mark."""
    if not hasattr(after, "castles") or after.is_over:
        return None
    old, new = before.castles[before.player], after.castles[before.player]
    if len(new.tiles) == len(old.tiles):
        return None
    tile = new.tiles[-1]
    name = "Hallway" if tile.room.startswith("hallway") else tile.kind.name
    return {"piece": tile.id, "name": name, "marks": int(tile.kind.points != 0)}


def faults_of_match(board, match):
    placements = [None, *map(room_just_placed, match.states, match.states[1:])]
    return board.evaluate(_EVERY_STEP, placements)


def faults_now(board):
    for _ in range(2):
        board.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return board.evaluate(FAULTS)
