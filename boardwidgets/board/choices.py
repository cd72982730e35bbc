"""What the page offers a player: the moves of one position, a hint, and how to play."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from random import Random

from boardwidgets.core import Game, State, brief
from boardwidgets.matches.tree import Node
from boardwidgets.scene import Controls, Group, Placing, Scene, Shape, Spot, Target
from boardwidgets.scene.controls import Action, Cancel, GridPlacing, RevisableControls, Revision

from . import protocol
from .frames import SENTENCE_END, named, rounded
from .protocol import Choices, HelpRow, HelpSection

# The moves of one position, as the page offers them.


def choices_of(
    node: Node, viewer: int | None, names: Sequence[str], first: int
) -> protocol.Choices:
    """A way to make every legal move, and no other. No move before step `first` may be revised."""
    state = node.state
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
        "revisions": [
            _target(Target(name, revision.piece, revision.onto, label=revision.label), names)
            for name, revision in _revisions(controls, node, first).items()
        ],
        "drawn": drawn,
        "placing": _placing(controls.placing) if controls.placing else None,
        "refusals": {piece: named(reason, names) for piece, reason in controls.refusals},
    }


def revised_turn(node: Node, name: str, first: int) -> list[object]:
    """The moves of this turn so far, as they are after the revision of this name."""
    revision = _revisions(node.state.controls(), node, first)[name]
    kept = [move for move in _turn_so_far(node, first) if move not in revision.old_moves]
    return [*kept, *revision.new_moves]


def _revisions(controls: Controls, node: Node, first: int) -> dict[str, Revision]:
    """Those that can be made, by name. A position that was set up has no moves to replace."""
    if not isinstance(controls, RevisableControls):
        return {}
    made = _turn_so_far(node, first)
    return {
        f"{revision.piece} onto {revision.onto}": revision
        for revision in controls.revisions
        if all(move in made for move in revision.old_moves)
    }


def _turn_so_far(node: Node, first: int) -> list[object]:
    def is_of_turn(later: Node) -> bool:
        before = later.parent
        return before is not None and before.step >= first and before.state.turn == node.state.turn

    return [later.move for later in takewhile(is_of_turn, node.back())][::-1]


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
        "card": target.card if isinstance(target, Action) else None,
        "lifts": isinstance(target, Action) and target.lifts,
        "keeps_card": isinstance(target, Action) and target.keeps_card,
        "cancels": isinstance(target, Cancel),
    }


def _placing(placing: Placing) -> protocol.Placing:
    grid = _grid(placing) if isinstance(placing, GridPlacing) else None
    # The grid tells of blocked spots in much less space.
    spots = [spot for spot in placing.spots if not grid or spot.note != grid["blocked_note"]]
    return {
        "panel": placing.panel,
        "ghosts": [picture(ghost) for ghost in placing.ghosts],
        "spots": [_spot(spot) for spot in spots],
        "within": placing.within,
        "grid": grid,
    }


def _grid(placing: GridPlacing) -> protocol.Grid:
    return {
        "cell": placing.cell,
        "blocked": [
            {"left": left, "top": top, "width": width, "bits": hex(bits)}
            for left, top, width, bits in placing.blocked
        ],
        "blocked_note": placing.blocked_note,
        "other_note": placing.other_note,
    }


def _spot(spot: Spot) -> protocol.Spot:
    move = None if spot.move is None else str(spot.move)
    return {"x": spot.x, "y": spot.y, "turns": spot.turns, "note": spot.note, "move": move}


def picture(shape: Shape) -> protocol.Picture:
    return {"svg": shape.svg(), "box": rounded(shape.bounds())}


# A game's own words on how to play, as the page shows them.


def help_sections(game: Game, names: Sequence[str]) -> list[HelpSection]:
    """A fault is a warning, and is shown in place of the text, since the game can be played."""
    try:
        written = game.how_to_play
        # A text in the class will do in place of the method.
        return sections_of(written() if callable(written) else written, names)
    except Exception as error:
        fault = f"{type(game).__name__}.how_to_play failed. {type(error).__name__}: {error}"
        warnings.warn(fault, stacklevel=2)
        return [{"heading": "Error", "rows": [{"picture": None, "text": fault}]}]


def sections_of(text: object, names: Sequence[str]) -> list[HelpSection]:
    """Anything that `how_to_play` may give, as rows under headings."""
    sections = text if isinstance(text, Mapping) else {"": text}
    return [
        {"heading": named(heading, names), "rows": rows}
        for heading, body in sections.items()
        if (rows := _rows(body, names))
    ]


def _rows(body: object, names: Sequence[str]) -> list[HelpRow]:
    match body:
        case str():
            paragraphs = (" ".join(paragraph.split()) for paragraph in body.split("\n\n"))
            return [{"picture": None, "text": named(text, names)} for text in paragraphs if text]
        case (Shape() as shape, str() as meaning):
            return [{"picture": picture(shape), "text": named(meaning, names)}]
        case Iterable() if not isinstance(body, Mapping | bytes):
            return [row for item in body for row in _rows(item, names)]
    raise TypeError(
        "It must give a text, a list of texts and (shape, text) pairs, or a dict from headings "
        f"to those, not {brief(body)}."
    )


# A suggested move in words. It tells no secret, and nothing that chance will bring.

#: A sentence counts as certain if it is the same in so many redeals.
_REDEALS = 12


def hint_words(state: State, move: str, choices: Choices, names: Sequence[str], rng: Random) -> str:
    """The label of the move's target, or its spot's note, or the game's sentence on it."""
    for target in choices["targets"]:
        if target["move"] == move and target["label"] != move:
            return target["label"]
    for spot in choices["placing"]["spots"] if choices["placing"] else ():
        if spot["move"] == move:
            return f"Put it here ({spot['note']})" if spot["note"] else "Put it here"
    return named(_certain_sentence(state, move, rng) or move, names)


def _certain_sentence(state: State, move: str, rng: Random) -> str | None:
    """The first sentence on a move, unless it depends on what the seat cannot know."""
    if type(state).describe is State.describe:
        return None
    seat, sentences = state.player or 0, set()
    # The true position is never asked, since its sentence may tell how the move turns out.
    for _ in range(_REDEALS):
        guess = state.redeal(seat, rng)
        sentences.add(SENTENCE_END.split(guess.describe(guess.find_move(move), seat))[0])
    return sentences.pop() if len(sentences) == 1 else None
