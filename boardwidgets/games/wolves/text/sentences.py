"""The sentence on each move, and on what followed it."""

from boardwidgets.core import counted

from ..engine import turns
from ..engine.houses import next_plot
from ..engine.scoring import inspect
from ..model.moves import Move
from ..model.pieces import LETTERS, PIGS, House, value_name
from ..model.position import Position
from ..model.rules import Rules
from .verdicts import changes_of_fate, inspection


def describe(state: Position, move: Move, viewer: int | None) -> str:
    """What `viewer` may read of a legal move. Only a card being passed is a secret."""
    seat = state.agenda[0].seat
    events: list[turns.Event] = []
    after = turns.apply(state, move, events)
    sentences = [_event(after, event) for event in events]
    if move.kind != "pig":
        sentences.insert(0, f"Seat {seat} {_action(state, after, move, viewer in (None, seat))}.")
    else:
        sentences[0] = f"Seat {seat} breaks the tie. {sentences[0]}"
    if after.is_over:
        sentences.append(f"The pigs inspect the street. {inspection(inspect(after))}")
    elif move.kind in ("start", "top", "under"):
        sentences[1:1] = changes_of_fate(state, after)
    return " ".join(sentences)


def full_value_name(value: int) -> str:
    """`5`, `basement B2`."""
    return f"{'basement ' * (value < 0)}{value_name(value)}"


def house_name(house: House, plot: int) -> str:
    return f"{house.colour or 'white'} house {LETTERS[plot]}"


def pig_effect(game: Rules, pig: str) -> str:
    """What a pig card makes everyone do."""
    if pig == "wolves":
        return "everyone may move a wolf in"
    if pig == "poki":
        drawn = counted(game.poki_cards, "more card")
        return f"everyone draws {drawn}, and hands now hold {game.poki_hand_size}"
    if pig == "smoox":
        return f"everyone plays without drawing, and hands now hold {game.smoox_hand_size}"
    return f"everyone passes {counted(game.cards_passed, 'card')} to the {pig}"


def _action(state: Position, after: Position, move: Move, sees: bool) -> str:
    step = state.agenda[0]
    if move.kind == "pass":
        return f"picks {f'the {move.card}' if sees else 'a card'} to pass to the {step.pig}"
    if move.kind == "discard":
        return f"discards the {move.card}"
    if move.kind == "no wolf":
        return "moves no wolf in"
    if move.kind == "wolf":
        return f"moves wolf {move.value} into {_owned_house_name(after, move.plot)}"
    card = f"the {move.card}"
    if move.value != move.card.number:
        card += f" as {'a ' * (move.value > 0)}{full_value_name(move.value)}"
    if move.kind == "start":
        return f"starts house {LETTERS[next_plot(state, step.seat)]} with {card}"
    height = counted(state.game.height(after.house_at(move.plot)), "floor")
    where = "on" if move.kind == "top" else "under"
    return f"builds {card} {where} house {LETTERS[move.plot]}, now {height} high"


def _owned_house_name(state: Position, plot: int) -> str:
    owner = plot // state.game.max_houses
    return f"Seat {owner}’s {house_name(state.house_at(plot), plot)}"


def _event(after: Position, event: turns.Event) -> str:
    game = after.game
    if event.kind == "drawn":
        return f"Seat {event.seat} draws {PIGS[event.pig]}!"
    if event.kind == "effect":
        return f"Now {pig_effect(game, event.pig)}."
    if event.kind == "last pig":
        left = counted(game.final_turns, "more turn")
        return f"It is the last pig: nobody draws again, and everyone has {left}."
    if event.kind == "arrive":
        return f"The cards go to the {event.pig}."
    if event.kind == "housed":
        return f"Pig {event.token} moves into {_owned_house_name(after, event.plot)}."
    fate = "leaves the game" if game.homeless_token_leaves else "waits"
    return f"Pig {event.token} finds no house, and {fate}."
