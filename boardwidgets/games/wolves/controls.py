"""How a person makes each decision on the table, and why a piece refuses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core import capitalised
from ...scene import Controls, Target
from . import words
from .pieces import LETTERS, Move
from .words import DISCARD_ID, card_id, house_id, next_plot, waiting_id

if TYPE_CHECKING:
    from .rules import WolvesState

Refusals = Iterator[tuple[str, str]]


def controls(state: WolvesState) -> Controls:
    if state.is_over:
        return Controls("The game is over.")
    prompt = _prompt(state)
    targets = [target for move in state.legal_moves() for target in _targets(state, move)]
    refusals = [(piece, f"{capitalised(why)}.") for piece, why in _refusals(state, targets)]
    return Controls(prompt, targets, refusals=refusals)


def _prompt(state: WolvesState) -> str:
    kind, seat, cause, _ = state.agenda[0]
    part = state.game._effects.get(cause)
    why = ""
    if part and not (kind == "pass" and state.game.expansion):
        is_named = part in state.game.expansion or kind in ("act", "shed")
        why = f"{part.name}! " if is_named else "A pig! "
    if kind == "choose" and state._question:
        return why + (state._question.prompt or "Choose one.")
    if kind == "pass":
        return f"{why}Choose a card to pass to Seat {state.recipient(seat)}."
    if kind == "drop":
        return f"{why}Choose a card to discard."
    if kind == "token":
        return f"Several houses tie for tallest. Choose the one for pig {state.tokens[0]}."
    if kind == "shed":
        return f"{why}Choose cards to discard, until you hold {state.hand_size}."
    if kind == "wolf":
        return (
            f"{why}Choose a wolf, then a rival’s house. It scores if that house stands at the end."
        )
    places = ["on your house"] if state.houses[seat] else []
    places += ["on + to start a house"] if len(state.houses[seat]) < state.game.max_houses else []
    discard = "on Discard to send a wolf" if state.waiting[seat] else "on Discard"
    return f"{why}Choose a card. Put it {', '.join(places)}, or {discard}."


def _targets(state: WolvesState, move: Move) -> list[Target]:
    kind, seat, _, _ = state.agenda[0]
    if move.kind == "no wolf":
        return [Target(move, label="Move no wolf")]
    if move.kind == "choose" and move.plot < 0:
        return [Target(move, label=capitalised(move.text.removeprefix("choose ")))]
    if move.kind in ("pig", "choose"):
        return [Target(move, house_id(move.plot), label=f"House {LETTERS[move.plot]}")]
    if move.kind == "wolf":
        label = f"Wolf {move.value} into house {LETTERS[move.plot]}"
        return [
            Target(move, waiting_id(seat, index), house_id(move.plot), label=label)
            for index, value in enumerate(state.waiting[seat])
            if value == move.value
        ]
    card = card_id(move.card)
    if move.kind in ("pass", "discard"):
        onto = DISCARD_ID if kind == "act" else None
        return [Target(move, card, onto, label=f"{move.kind.title()} the {move.card}")]
    value = words.full_value_name(move.value)
    if move.kind == "start":
        plot = next_plot(state, seat)
        label = f"Start house {LETTERS[plot]} with {value}"
        return [Target(move, card, house_id(plot), label=label)]
    label = f"{'On' if move.kind == 'top' else 'Under'} house {LETTERS[move.plot]} as {value}"
    return [Target(move, card, house_id(move.plot), label=label)]


def _refusals(state: WolvesState, targets: list[Target]) -> Refusals:
    kind, seat, _, _ = state.agenda[0]
    chosen = {target.piece for target in targets}
    for piece, why in (*_house_refusals(state), *_wolf_refusals(state)):
        if piece not in chosen:
            yield piece, why
    for card in state.hands[seat]:
        if card_id(card) not in chosen:
            busy = "it is already being passed" if kind == "pass" else "no card is played just now"
            yield card_id(card), busy


def _wolf_refusals(state: WolvesState) -> Refusals:
    kind, seat, _, _ = state.agenda[0]
    for index, value in enumerate(state.waiting[seat]):
        why = "discard a card first, and then a wolf may move in"
        yield waiting_id(seat, index), (kind == "wolf" and words.against_wolf(state, value)) or why


def _house_refusals(state: WolvesState) -> Refusals:
    """Why each house is not a choice, or for the builder's own, what it would take."""
    game, (kind, seat, _, _) = state.game, state.agenda[0]
    for owner, plot, house in state.street():
        why: str | None = None
        if kind == "token":
            why = words.against_pig(state, plot)
        elif kind == "wolf":
            why = words.against_moving_in(state, plot)
        elif kind == "choose":
            why = "this house is not one of the options"
        elif kind == "act" and owner == seat:
            why = words.what_fits(state, house)
        elif kind == "act":
            why = "you build only on your own houses"
        if why:
            yield house_id(plot), why
    for owner, houses in enumerate(state.houses):
        if len(houses) < game.max_houses and kind in ("act", "wolf"):
            if kind == "wolf":
                why = "a wolf needs a house to move into"
            elif owner == seat:
                why = words.what_fits(state, None)
            else:
                why = "you build only on your own plots"
            yield house_id(next_plot(state, owner)), why
