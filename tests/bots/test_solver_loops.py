"""Random mazes with dice and loops, against trying every pair of strategies."""

from itertools import product
from random import Random

import numpy as np
import pytest

from tests.bots.solver_shapes import game_of, solve

ROOMS = 6
# The rooms after these end the game, with this lead for seat 0. Endless play gives 0.
LEADS = (1, -1, 0)


def maze(seed):
    """For each room, its seat, and for each of two moves the rooms that a die picks among."""
    rng = Random(seed)
    places = [*range(ROOMS), *range(ROOMS), ROOMS, ROOMS, ROOMS + 1, ROOMS + 1, ROOMS + 2]
    seats = [0] + [rng.randrange(2) for _ in range(ROOMS - 1)]
    doors = [[rng.choices(places, k=rng.choice((1, 1, 2, 3))) for _ in "ab"] for _ in seats]
    return seats, doors


def leads(doors, plan):
    """Seat 0's expected lead from each room, if each room always gets the plan's move."""
    steps = np.zeros((ROOMS + 3, ROOMS + 3))
    steps[ROOMS:, ROOMS:] = np.eye(3)
    for room, move in enumerate(plan):
        for other in doors[room][move]:
            steps[room, other] += 1 / len(doors[room][move])
    return np.linalg.matrix_power(steps, 2**16)[:ROOMS, ROOMS:] @ LEADS


def check(seed):
    seats, doors = maze(seed)

    def apply(state, move, chance):
        room = chance.choice(doors[state.at][move])
        if room >= ROOMS:
            return state.end(LEADS[room - ROOMS], 0)
        return state.replace(at=room, player=seats[room])

    table = np.array([leads(doors, plan) for plan in product((0, 1), repeat=ROOMS)])
    table = table.reshape((2,) * ROOMS + (ROOMS,))
    own = [tuple(room for room in range(ROOMS) if seats[room] == seat) for seat in (0, 1)]
    values = table.min(own[1], keepdims=True).max(own[0], keepdims=True).ravel()
    game = game_of(apply, (0, 1))
    solution = solve(game)
    assert solution.chances[0] == pytest.approx((1 + values[0]) / 2, abs=1e-9), seed
    # The bot gets the value from every room, against every strategy.
    states = [game.start().replace(at=room, player=seats[room]) for room in range(ROOMS)]
    plan = [solution.bot(state, Random(seed)) for state in states]
    for seat, worst in enumerate((np.min, np.max)):
        replies = table[tuple(plan[r] if seats[r] == seat else slice(None) for r in range(ROOMS))]
        assert worst(replies.reshape(-1, ROOMS), 0) == pytest.approx(values, abs=1e-9), seed


def test_values_and_the_bot_are_exact_in_random_mazes():
    for seed in range(60):
        check(seed)


def test_a_seat_that_can_wait_gains_nothing_from_a_loss_that_comes_late():
    def apply(state, move, chance):
        if state.at:
            return state.won_by(1) if chance.roll() == 1 else state
        if move == "wait":
            return state
        return state.won_by(0) if chance.roll(3) == 1 else state.replace(at=1)

    game = game_of(apply, ("gamble", "wait"))
    solution = solve(game)
    assert solution.table.win.tolist() == pytest.approx([1 / 3, 1 / 2])
    assert solution.best_moves(game.start()) == ["wait"]
