"""Why a game cannot be solved, and what to use instead."""


class Unsolvable(ValueError):
    """The game is too large to solve, or of the wrong kind."""


_ESTIMATE = 'For an estimate, use bw.simulate(game, "search") or bw.rank_moves(state).'

SECRETS = (
    "This game has secrets: redeal changes {fields}. solve needs a game in which all is seen. "
    f"{_ESTIMATE} If only the order of a deck is hidden, keep the deck sorted, and draw each card "
    "with chance.choice."
)
SHOWN_DIFFERENTLY = (
    "This game seems to have secrets, since it may show the seats different things. solve needs a "
    "game in which all is seen. If nothing is hidden, set seen_by_all = True in the state's class. "
    f"Otherwise write redeal. {_ESTIMATE}"
)
SEATS = (
    "solve takes one player or two rivals, not {players} players: with more, a seat's best move "
    f"depends on whom the others choose to help. Try players=2. {_ESTIMATE}"
)
PARTNERS = (
    "solve takes one player or two rivals, but these seats win or lose together. Write the team "
    f"as one player, with players=1. {_ESTIMATE}"
)
OUTSIDE_CHANCE = (
    "The rules seem to use chance that is not from `chance`, so solve cannot list what may happen. "
    "Use chance.roll, chance.choice and chance.shuffled in setup and apply, and never the random "
    "module or `luck`."
)
NOT_REPEATABLE = (
    f"The same move gave different positions. {OUTSIDE_CHANCE} Also, all that a state holds must "
    "compare by value, as tuples and dataclasses do."
)
CHANGED_IN_PLACE = (
    "The rules change {fields} in place, so solve cannot try a second move from a position. In "
    "apply, copy a list or a dict before you change it."
)
TOO_MANY_DEALS = (
    "There are too many deals to try them all. Solve one of them, with bw.solve(game.start(seed)). "
    f"{_ESTIMATE}"
)
TOO_MANY_DRAWS = (
    "Chance has too many results to try them all, in the move {move}. Roll fewer dice at once, "
    "draw one card with chance.choice in place of a shuffle, or make each reroll a move. "
    f"{_ESTIMATE}"
)
TOO_LARGE = (
    "This game is too large to solve: {why}. Try smaller rules, a limit on any count or history "
    "that can grow for ever, a position near the end with bw.solve(state), or a higher "
    f"max_positions. {_ESTIMATE}"
)
