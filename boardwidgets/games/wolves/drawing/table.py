"""The whole scene, and the panel of piles and pigs beside the street."""

from functools import lru_cache
from math import ceil

from boardwidgets.core import counted
from boardwidgets.scene import Group, Panel, Rect, Scene, Shape, Text

from ..model.pieces import DISCARD_ID, PIGS, Card
from ..model.position import Position
from ..text.sentences import pig_effect
from . import cards
from .figures import figure
from .hands import hand_panel
from .street import street_panel

_PIG_STEP = cards.PIG_WIDTH + 4
#: More pigs than this are drawn smaller.
_PIGS_THAT_FIT = 3
# The deck looks thicker for every so many cards.
_CARDS_PER_LAYER, _MAX_LAYERS = 14, 3
_EMPTY_PILE = Rect(
    0, 0, cards.WIDTH, cards.HEIGHT, cards.CORNER, fill="paper", stroke="muted", dash=4
)


def draw(state: Position, viewer: int | None) -> Scene:
    hand = None if viewer is None else hand_panel(state, viewer)
    return Scene(street_panel(state, viewer), hand, _supply_panel(state))


def _supply_panel(state: Position) -> Panel:
    game = state.game
    label = cards.powers(game, state.discards[-1]).label if state.discards else ""
    shapes = [_deck(len(state.deck)), _discard_pile(state.discards, label)]
    pigs = []
    for index in range(len(game.pigs)):
        pig = state.pigs[index] if index < len(state.pigs) else None
        title = "A pig still in the deck"
        if pig:
            last = index == len(game.pigs) - 1
            title = f"Drawn: {PIGS[pig]}, {'the last' if last else f'so {pig_effect(game, pig)}'}"
        pigs.append(Group(cards.pig_card(pig), index * _PIG_STEP, title=title))
    for index, value in enumerate(state.tokens, len(game.pigs) - len(state.tokens)):
        title = f"A pig token, worth {value}, for the tallest house without one"
        pigs.append(Group(figure(value), cards.PIG_WIDTH / 2 + index * _PIG_STEP, 82, title=title))
    shapes.append(Group(pigs, 152, 4, scale=min(_PIGS_THAT_FIT / len(game.pigs), 1)))
    return Panel("supply", shapes, "side", title=_progress(state), box=(-5, -1, 310, 118))


def _progress(state: Position) -> str:
    if state.is_over:
        return "The pigs have inspected"
    if (turns := state.turns_left) is not None:
        return f"{counted(turns, 'turn')} after this one" if turns else "Last turn"
    return f"{counted(len(state.game.pigs) - len(state.pigs), 'pig')} still in the deck"


def _caption(text: str) -> Text:
    return Text(cards.WIDTH / 2, cards.HEIGHT + 13, text, size=12, fill="muted", bold=True)


@lru_cache(maxsize=128)
def _deck(size: int) -> Group:
    depths = range(min(ceil(size / _CARDS_PER_LAYER), _MAX_LAYERS))
    layers = [Group(cards.back(), -depth, -depth) for depth in depths]
    return Group([layers or _EMPTY_PILE, _caption(f"Deck {size}")], 4, 4)


@lru_cache(maxsize=128)
def _discard_pile(discards: tuple[Card, ...], label: str) -> Group:
    top: Shape = cards.face(discards[-1], label) if discards else _EMPTY_PILE
    title = f"Discarded: {', '.join(map(str, sorted(discards))) or 'nothing yet'}"
    caption = _caption(f"Discard {len(discards)}" if discards else "Discard")
    return Group([top, caption], 78, 4, piece=DISCARD_ID, title=title)
