"""What a game offers beyond its rules. A game declares each by writing the method for it."""

from typing import NamedTuple

from .game import Game
from .state import State, has_secrets


class Features(NamedTuple):
    """Which of the contract's defaults a game has replaced."""

    #: Something may be hidden from a seat: the game has `redeal`, or shows seats different things.
    secrets: bool
    #: `State.redeal`: it can deal again what a seat cannot see.
    redeal: bool
    #: `State.estimate`: it can guess the final scores.
    estimate: bool
    #: `State.rate_moves`: it can tell good moves from bad without making them.
    ratings: bool
    #: `State.draw`: it has a drawing of its own.
    drawing: bool
    #: `Game.part_uses`: it lists the cards or tiles that each seat had.
    parts: bool


def features_of(state: State) -> Features:
    """What the game of this state offers."""
    # Not cached, since a notebook's cell may give a class a method after it was first used.
    cls = type(state)
    return Features(
        secrets=has_secrets(state),
        redeal=cls.redeal is not State.redeal,
        estimate=cls.estimate is not State.estimate,
        ratings=cls.rate_moves is not State.rate_moves,
        drawing=cls.draw is not State.draw,
        parts=type(state.game).part_uses is not Game.part_uses,
    )


def lists_components(game: Game) -> bool:
    """Whether the game has written `Game.paper_components`. Printing needs no state."""
    return type(game).paper_components is not Game.paper_components
