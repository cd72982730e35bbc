"""Which moves are legal."""

from functools import cache

from ..model.moves import NO_WOLF, PIG_MOVES, CardMoves, Move, card_moves, wolf_moves
from ..model.pieces import COLOURS, WHITE, Card
from ..model.position import Position
from .houses import colours_left, tallest_without_pig, vacancies


def legal_moves(state: Position) -> list[Move]:
    """The moves for the first step on the agenda."""
    seat, game = state.player, state.game
    if seat is None:
        return []
    kind = state.agenda[0].kind
    if kind == "wolf":
        plots, moves = vacancies(state, seat), []
        for value in dict.fromkeys(state.waiting[seat][: None if game.any_wolf else 1]):
            into = wolf_moves(value)
            for plot in plots:
                moves.append(into[plot])
        return [*moves, NO_WOLF]
    if kind == "token":
        return [PIG_MOVES[plot] for plot in tallest_without_pig(state)]
    by_card = card_moves(game.highest_card, game.basements, game.nine_as, game.ten_as)
    if kind == "act":
        return _builds_and_discards(state, seat, by_card)
    hand = state.hands[seat]
    if kind == "pass":
        return [by_card[card].passing for card in hand if card not in state.passing]
    return [by_card[card].discard for card in hand]


def _builds_and_discards(state: Position, seat: int, by_card: dict[Card, CardMoves]) -> list[Move]:
    # Random play spends much of its time here, so these are plain loops over plain tuples.
    game, sites = state.game, []
    plot = seat * game.max_houses
    built: tuple[str | None, ...] = ()
    for house in state.houses[seat]:
        floors = house.floors
        sites.append((plot, floors[0].played_as, floors[-1].played_as))
        built += (house.colour,)
        plot += 1
    fits = _fits_by_colour(built, game.houses_per_colour, game.max_houses)
    moves: list[Move] = []
    for card in state.hands[seat]:
        options = by_card[card]
        fitting, may_start = fits[options.colour]
        for index in fitting:
            plot, bottom, top = sites[index]
            for value, onto, under in options.builds:
                if value > top:
                    moves.append(onto[plot])
                elif under and value < bottom:
                    moves.append(under[plot])
        if may_start:
            moves += options.starts
        moves.append(options.discard)
    return moves


@cache
def _fits_by_colour(
    built: tuple[str | None, ...], houses_per_colour: int, max_houses: int
) -> dict[str, tuple[list[int], bool]]:
    """For each colour of card: which of these houses it fits, and whether it may start another."""
    free = (WHITE, *colours_left(built, houses_per_colour))
    return {
        own: (
            [i for i, colour in enumerate(built) if own in ((colour, WHITE) if colour else free)],
            own in free and len(built) < max_houses,
        )
        for own in COLOURS
    }
