"""The moves of one position, as the page offers them."""

from collections.abc import Sequence

from boardwidgets.core import State
from boardwidgets.scene import Group, Placing, Scene, Shape, Spot, Target
from boardwidgets.scene.controls import GridPlacing

from .. import protocol
from .words import named


def choices_of(state: State, viewer: int | None, names: Sequence[str]) -> protocol.Choices:
    """A way to make every legal move, and no other."""
    controls = state.controls()
    legal = dict.fromkeys(map(str, state.legal_moves()))
    targets = [target for target in controls.targets if str(target.move) in legal]
    spots = controls.placing.spots if controls.placing else ()
    covered = {str(way.move) for way in targets} | {str(spot.move) for spot in spots}
    covered.add(str(_cancel(controls.placing)))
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
        "placing": _placing(controls.placing) if controls.placing else None,
        "refusals": {piece: named(reason, names) for piece, reason in controls.refusals},
    }


def _moves_in(group: Group) -> list[str]:
    inner = [
        move for shape in group.shapes if isinstance(shape, Group) for move in _moves_in(shape)
    ]
    return inner if group.move is None else [group.move, *inner]


def _target(target: Target, names: Sequence[str]) -> protocol.Target:
    return {
        "move": str(target.move),
        "label": named(target.label or target.move, names),
        "piece": target.piece,
        "onto": target.onto,
        "icon": picture(target.icon) if target.icon else None,
        "tags": [str(tag) for tag in target.tags],
    }


def _placing(placing: Placing) -> protocol.Placing:
    return {
        "panel": placing.panel,
        "ghosts": [picture(ghost) for ghost in placing.ghosts],
        "spots": [_spot(spot) for spot in placing.spots],
        "cancel": _cancel(placing),
    }


def _cancel(placing: Placing | None) -> str | None:
    move = placing.cancel if isinstance(placing, GridPlacing) else None
    return None if move is None else str(move)


def _spot(spot: Spot) -> protocol.Spot:
    move = None if spot.move is None else str(spot.move)
    return {"x": spot.x, "y": spot.y, "turns": spot.turns, "note": spot.note, "move": move}


def picture(shape: Shape) -> protocol.Picture:
    return {"svg": shape.svg(), "box": [round(length, 1) for length in shape.bounds()]}
