"""What the tests of Wolves share."""

from functools import cache

import boardwidgets as bw
from boardwidgets.games.wolves import Card, Wolves

PROMOS = ("poki", "smoox", "left")

#: Between them, these turn every house ruling the other way.
VARIANTS = [
    Wolves(players=2),
    Wolves(players=3),
    Wolves(players=4),
    Wolves(players=4, pigs=PROMOS),
    Wolves(pigs=PROMOS, discard_down=True, pigs_wait=False, effects_start_with_drawer=False),
    Wolves(drawer_breaks_ties=False, homeless_token_leaves=False, any_wolf=False, cards_passed=2),
    Wolves(basement_height=0, tied_shortest_fall=False, only_house_stands=False, final_turns=5),
    Wolves(max_houses=4, houses_per_colour=2, wolves=(4, 4), pig_tokens=(4, 4, 4), hand_size=1),
    Wolves(
        players=4, highest_card=7, bottom_cards=2, poki_cards=3, basements=0,
        pigs=("poki", "smoox", "left", "right", "wolves"), pig_tokens=(1, 2, 3, 4, 5),
    ),
    Wolves(players=2, nine_as=20, ten_as=20, final_turns=0, wolves_with_b3=0),
    Wolves(players=2, any_basement_makes_room=True),
]  # fmt: skip


@cache
def states(game, seed, bot="random"):
    return bw.play(game, bot, seed=seed).states


def card(text):
    colour, number = text.split()
    return Card(colour, int(number))


def after(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def texts(state, containing=""):
    return [str(move) for move in state.legal_moves() if containing in str(move)]


def inspected(*houses, **rules):
    """A finished game with these houses, a text for each seat."""
    return Wolves(players=len(houses), **rules).position(houses=houses, player=None)
