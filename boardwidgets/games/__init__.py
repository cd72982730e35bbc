"""The games that ship with the package."""

from ..core import Game
from ..core.expansions import parts_of

__all__: list[str] = []


def built_in_games() -> dict[str, type[Game]]:
    """The games that a record may name without its class being passed."""
    from .castles import Castles
    from .castles.sandbox import CastleSandbox
    from .wolves import Wolves

    return {game.__name__: game for game in (Castles, CastleSandbox, Wolves)}


def runs_only_our_code(game: Game) -> bool:
    """Whether it is one of our games, with no subclass and no expansion."""
    return type(game) in built_in_games().values() and not parts_of(game)
