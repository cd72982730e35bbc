"""The tray with the deck, the discard pile and the pigs."""

from functools import lru_cache
from math import ceil

from boardwidgets.core import counted
from boardwidgets.scene import Group, Rect, Text
from boardwidgets.scene.guides import Item, Reason, Tray

from ..model.pieces import COLOURS, DISCARD_ID, PIGS, Card
from ..model.position import Position
from ..model.rules import Rules
from ..text.sentences import pig_effect
from ..text.verdicts import listed
from . import cards
from .figures import figure, pig_head

_DECK_ID = "deck"
_HEIGHT = cards.HEIGHT + 2
_PILE_WIDTH, _PIG_WIDTH = 52, 42
_PIG_STEP = _PIG_WIDTH + 2
# The deck looks thicker for every so many cards.
_CARDS_PER_LAYER, _MAX_LAYERS = 14, 3
_PILE_LEFT, _PILE_TOP = (_PILE_WIDTH - cards.SMALL_WIDTH) / 2, 5


def supply_tray(state: Position) -> Tray:
    game = state.game
    pigs_left = len(game.pigs) - len(state.pigs)
    things = [
        _deck(len(state.deck), pigs_left, game.final_turns),
        _discard_pile(state.discards),
    ]
    items, reasons = zip(*things, strict=True)
    pigs, pig_reasons = _pigs(game, state.pigs, state.tokens)
    title = _progress(state, pigs_left)
    return Tray("supply", (*items, pigs), "bottom", reasons=reasons + pig_reasons, title=title)


def _progress(state: Position, pigs_left: int) -> str:
    if state.is_over:
        return "The pigs have inspected"
    if (turns := state.turns_left) is not None:
        return f"{counted(turns, 'turn')} after this one" if turns else "Last turn"
    return f"{counted(pigs_left, 'pig')} still in the deck"


@lru_cache(maxsize=128)
def _place(width: int, caption: str, fill: str = "paper", stroke: str | None = None) -> Group:
    """The outline of a thing in the tray, with a word at its foot."""
    dash = 4 if stroke == "muted" else 0
    outline = Rect(1, 1, width - 2, cards.HEIGHT, cards.CORNER, fill=fill, stroke=stroke, dash=dash)
    return Group([outline, Text(width / 2, _HEIGHT - 9, caption, size=cards.SMALL_TEXT)])


@lru_cache(maxsize=256)
def _deck(size: int, pigs_left: int, final_turns: int) -> tuple[Item, Reason]:
    layers = _layers(min(ceil(size / _CARDS_PER_LAYER), _MAX_LAYERS))
    drawn = Group([_place(_PILE_WIDTH, f"Deck {size}"), layers], piece=_DECK_ID)
    note = "The last pig has been drawn, so nobody draws again."
    if pigs_left:
        note = (
            f"You draw after each turn. It still hides {counted(pigs_left, 'pig')}. "
            f"After the last pig, everyone has {counted(final_turns, 'more turn')}."
        )
    reason = Reason(_DECK_ID, f"The deck: {counted(size, 'card')}", notes=(note,))
    return Item(drawn, _PILE_WIDTH, _HEIGHT), reason


@lru_cache(maxsize=_MAX_LAYERS + 1)
def _layers(count: int) -> Group:
    layers = [Group(cards.small_back(), -1.5 * depth, -1.5 * depth) for depth in range(count)]
    return Group(layers, _PILE_LEFT + 1, _PILE_TOP)


@lru_cache(maxsize=128)
def _discard_pile(discards: tuple[Card, ...]) -> tuple[Item, Reason]:
    top = Group(cards.small_face(discards[-1]), _PILE_LEFT, _PILE_TOP) if discards else None
    drawn = Group([_place(_PILE_WIDTH, "Discard", stroke="muted"), top], piece=DISCARD_ID)
    notes = ["Put a card here instead of building. Then you may send a wolf into a rival’s house."]
    for colour in COLOURS:
        if numbers := sorted(card.number for card in discards if card.colour == colour):
            notes.append(f"{colour.capitalize()}: {listed(numbers)}")
    reason = Reason(DISCARD_ID, f"Discards: {counted(len(discards), 'card')}", notes=tuple(notes))
    return Item(drawn, _PILE_WIDTH, _HEIGHT), reason


@lru_cache(maxsize=64)
def _pigs(
    game: Rules, drawn: tuple[str, ...], tokens: tuple[int, ...]
) -> tuple[Item, tuple[Reason, ...]]:
    """A place for each pig: its token until that is used, and its card once that is drawn."""
    places, reasons = [], []
    for index, value in enumerate(game.pig_tokens):
        is_last, is_left = index == len(game.pigs) - 1, index >= len(game.pigs) - len(tokens)
        if index < len(drawn):
            pig = drawn[index]
            effect = "the last turns began" if is_last else pig_effect(game, pig)
            place = _place(_PIG_WIDTH, "last" if is_last else pig, "pink", "black")
            notes = [f"Its card was {PIGS[pig]}: {effect}."]
        else:
            place = _place(_PIG_WIDTH, "?")
            notes = ["Its card is still in the deck." + " It starts the last turns." * is_last]
        if is_left:
            notes.append(
                "It will move into the tallest house that has no pig. "
                f"The owner scores {value} if that house stands at the end."
            )
        token = Group(figure(value) if is_left else pig_head(), _PIG_WIDTH / 2, 18, scale=0.9)
        piece = f"pig-token-{index}"
        places.append(Group([place, token], index * _PIG_STEP, piece=piece))
        reasons.append(Reason(piece, f"Pig {value}", notes=tuple(notes)))
    return Item(Group(places), len(places) * _PIG_STEP, _HEIGHT), tuple(reasons)
