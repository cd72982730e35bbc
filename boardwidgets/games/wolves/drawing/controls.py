"""How a person makes each decision on the table, and why a piece refuses."""

from collections.abc import Iterator

from boardwidgets.scene import Controls, Target

from ..engine.houses import next_plot
from ..engine.turns import recipient
from ..model.moves import NO_WOLF, Move
from ..model.pieces import DISCARD_ID, LETTERS, card_id, house_id, waiting_id
from ..model.position import Position, street
from ..text.refusals import against_moving_in, against_pig, against_wolf, what_fits
from ..text.sentences import full_value_name

Refusals = Iterator[tuple[str, str]]


def controls(state: Position) -> Controls:
    if state.is_over:
        return Controls("The game is over.")
    prompt = _prompt(state)
    targets = [target for move in state.legal_moves() for target in _targets(state, move)]
    refusals = [(piece, f"{why[0].upper()}{why[1:]}.") for piece, why in _refusals(state, targets)]
    return Controls(prompt, targets, refusals=refusals)


def _prompt(state: Position) -> str:
    kind, seat, pig = state.agenda[0]
    if kind == "pass":
        return f"A pig! Choose a card to pass to Seat {recipient(state, seat)}."
    if kind == "token":
        return f"Several houses tie for tallest. Choose the one for pig {state.tokens[0]}."
    if kind == "shed":
        return f"Smoox! Choose cards to discard, until you hold {state.hand_size}."
    if kind == "wolf":
        return (
            f"{'A pig! ' if pig else ''}Choose a wolf, then a rival’s house. "
            "It scores if that house stands at the end."
        )
    places = ["on your house"] if state.houses[seat] else []
    places += ["on + to start a house"] if len(state.houses[seat]) < state.game.max_houses else []
    discard = "on Discard to send a wolf" if state.waiting[seat] else "on Discard"
    return f"{'Smoox! ' if pig else ''}Choose a card. Put it {', '.join(places)}, or {discard}."


def _targets(state: Position, move: Move) -> list[Target]:
    kind, seat, _ = state.agenda[0]
    if move is NO_WOLF:
        return [Target(move, label="Move no wolf")]
    if move.kind == "pig":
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
    value = full_value_name(move.value)
    if move.kind == "start":
        plot = next_plot(state, seat)
        label = f"Start house {LETTERS[plot]} with {value}"
        return [Target(move, card, house_id(plot), label=label)]
    label = f"{'On' if move.kind == 'top' else 'Under'} house {LETTERS[move.plot]} as {value}"
    return [Target(move, card, house_id(move.plot), label=label)]


def _refusals(state: Position, targets: list[Target]) -> Refusals:
    kind, seat, _ = state.agenda[0]
    chosen = {target.piece for target in targets}
    for piece, why in (*_house_refusals(state), *_wolf_refusals(state)):
        if piece not in chosen:
            yield piece, why
    for card in state.hands[seat]:
        if card_id(card) not in chosen:
            busy = "it is already being passed" if kind == "pass" else "no card is played just now"
            yield card_id(card), busy


def _wolf_refusals(state: Position) -> Refusals:
    kind, seat, _ = state.agenda[0]
    for index, value in enumerate(state.waiting[seat]):
        why = "discard a card first, and then a wolf may move in"
        yield waiting_id(seat, index), (kind == "wolf" and against_wolf(state, value)) or why


def _house_refusals(state: Position) -> Refusals:
    """Why each house is not a choice, or for the builder's own, what it would take."""
    game, (kind, seat, _) = state.game, state.agenda[0]
    for owner, plot, house in street(state):
        why: str | None = None
        if kind == "token":
            why = against_pig(state, plot)
        elif kind == "wolf":
            why = against_moving_in(state, plot)
        elif kind == "act":
            why = what_fits(state, house) if owner == seat else "you build only on your own houses"
        if why:
            yield house_id(plot), why
    for owner, houses in enumerate(state.houses):
        if len(houses) < game.max_houses and kind in ("act", "wolf"):
            why = "a wolf needs a house to move into"
            if kind == "act":
                why = (
                    what_fits(state, None) if owner == seat else "you build only on your own plots"
                )
            yield house_id(next_plot(state, owner)), why
