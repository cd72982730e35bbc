"""The moves of one position, as the page offers them."""

from collections.abc import Sequence
from typing import Any

from ..core import State
from ..scene import Group, Placing, Scene, Shape, Target
from .words import named


def offer_moves(state: State, viewer: int | None, names: Sequence[str]) -> dict[str, Any]:
    """A way to make every legal move, and no other. js/src/protocol.ts gives the layout."""
    controls = state.controls()
    legal = dict.fromkeys(map(str, state.legal_moves()))
    targets = [target for target in controls.targets if str(target.move) in legal]
    spots = controls.placing.spots if controls.placing else ()
    covered = {str(way.move) for way in targets} | {str(spot.move) for spot in spots}
    drawn = []
    if not covered.issuperset(legal):
        groups = (panel.group for panel in Scene.of(state.draw(viewer)).panels)
        on_table = {move for group in groups for move in _moves_in(group)}
        drawn = [move for move in legal if move in on_table and move not in covered]
        targets += [Target(move) for move in legal if move not in covered and move not in on_table]
    return {
        "prompt": named(controls.prompt, names),
        "targets": [_target(target, names) for target in targets],
        "drawn": drawn,
        "placing": controls.placing and _placing(controls.placing),
        "refusals": {piece: named(reason, names) for piece, reason in controls.refusals},
    }


def _moves_in(group: Group) -> list[str]:
    inner = [
        move for shape in group.shapes if isinstance(shape, Group) for move in _moves_in(shape)
    ]
    return inner if group.move is None else [group.move, *inner]


def _target(target: Target, names: Sequence[str]) -> dict[str, Any]:
    data = {
        "move": str(target.move),
        "label": named(target.label or target.move, names),
        "piece": target.piece,
        "onto": target.onto,
        "icon": target.icon and _picture(target.icon),
        "tags": [str(tag) for tag in target.tags] or None,
    }
    return {key: value for key, value in data.items() if value is not None}


def _placing(placing: Placing) -> dict[str, Any]:
    return {
        "panel": placing.panel,
        "ghosts": [_picture(ghost) for ghost in placing.ghosts],
        "spots": [
            [spot.x, spot.y, spot.turns, spot.note, None if spot.move is None else str(spot.move)]
            for spot in placing.spots
        ],
    }


def _picture(shape: Shape) -> dict[str, Any]:
    return {"svg": shape.svg(), "box": [round(length, 1) for length in shape.bounds()]}
