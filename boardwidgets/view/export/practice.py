"""A puzzle on a page with no Python: every try is played, drawn and judged beforehand."""

from dataclasses import replace
from typing import Any

from boardwidgets.matches.match import with_tree
from boardwidgets.matches.tree import Node
from boardwidgets.puzzles.attempts import MAX_POSITIONS

from ..presenter.choices import choices_of
from ..presenter.frames import Frames, pack
from ..presenter.presenter import Presenter
from ..presenter.puzzles import AGAIN, HINT, SHOW, PuzzleCoach, coach_of
from ..protocol import Practice, Press, Stop
from ..session.session import Cursor

_NOTICE = "A practice page: the answer is in its source."


def practice_values(board: Presenter) -> dict[str, Any]:
    """The values of an excerpt. For a puzzle, they hold all its tries and its `Practice`."""
    if not isinstance(board.coach, PuzzleCoach):
        return board.values
    puzzle, names = board.coach.puzzle, board.place.match.names
    coach = coach_of(puzzle)
    coach.withheld |= {"download"}
    ends = dict.fromkeys(_ends(board.place, coach))
    tree = replace(board.place.tree, ends=tuple(ends))
    match = with_tree(board.place.match, tree)
    frames = Frames(board.frames.epoch, board.viewer, match, 0)
    if failure := frames.draw(tree):
        raise failure

    def pressed(button: str, place: Cursor) -> Press:
        after = coach.press(button, place._replace(match=match.follow(tree.nodes[place.node])))
        return {"frame": frames.indexes[after.node], "coaching": coach.coaching(after)}

    stops: list[Stop] = []
    shown: Press | None = None
    for node in tree.nodes:
        place = _ending_at(board.place, node)
        stop: Stop = {"coaching": coach.coaching(place), "choices": None, "next": {}, "presses": {}}
        if node not in ends:
            choices = coach.shown_choices(choices_of(node, board.viewer, names, 0))
            stop["choices"] = {**choices, "revisions": []}
        for name in (each["name"] for each in stop["coaching"]["buttons"]):
            if name == HINT:
                stop["presses"][name] = pressed(name, place)
            elif name == SHOW:
                stop["presses"][name] = shown = shown or pressed(name, place)
            elif name == AGAIN:
                stop["presses"][name] = {"frame": 0, "coaching": None}
        if node.parent:
            stops[frames.indexes[node.parent]]["next"][str(node.move)] = len(stops)
        stops.append(stop)
    practice: Practice = {"stops": stops, "notice": _NOTICE if puzzle.answers else ""}
    packed, recent = frames.batches(repack=True)
    outline = {**board.values["_outline"], "withheld": sorted(coach.withheld)}
    own = {"_frames": packed, "_recent": recent, "_outline": outline, "practice": pack(practice)}
    return {**board.values, **own}


def _ending_at(start: Cursor, node: Node) -> Cursor:
    return Cursor(with_tree(start.match, replace(start.tree, ends=(node,))), node.step)


def _ends(start: Cursor, coach: PuzzleCoach) -> list[Node]:
    """The last node of each try."""
    ends, waiting, count = [], [start.node], 0
    while waiting:
        node = waiting.pop()
        if not coach.offers_moves(_ending_at(start, node)):
            ends.append(node)
            continue
        moves = node.state.legal_moves()
        count += len(moves)
        if count > MAX_POSITIONS:
            raise ValueError(
                f"This puzzle has too many choices for a static page: they lead to more than "
                f"{MAX_POSITIONS:,} positions. Start later in the turn, give shorter answers, or "
                "show it in a notebook."
            )
        waiting += [Node(node.state.advance(move), node, move) for move in reversed(moves)]
    return ends
