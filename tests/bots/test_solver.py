"""The solver's answers, against answers that were worked out in other ways."""

import copy
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import boardwidgets as bw
from examples.games.nim import Nim
from examples.games.noughts_and_crosses import NoughtsAndCrosses
from examples.games.pig import Pig
from tests.bots.solver_shapes import game_of, solve


def test_nim_is_won_by_leaving_a_multiple_of_four():
    solution = solve(Nim())
    assert isinstance(solution, bw.Analysis)
    assert solution.chances == (1, 0)
    assert solution.table.values.tolist() == [["1", 1, True], ["2", 0, False], ["3", 0, False]]
    assert "seat 0 always wins" in solution.finding
    # Heaps over 21 were not reached, and neither were other rules.
    for stones in range(4, 30):
        best = solution.best_moves(Nim().start().replace(stones=stones))
        assert best == ([stones % 4] if stones % 4 else [1, 2, 3])
    assert solution.best_moves(Nim(stones=13, max_take=4).start()) == [3]
    assert solution.best_moves(bw.play(Nim(), solution.bot, seed=0).states[-1]) == []


def test_noughts_and_crosses_is_a_draw_and_a_corner_must_be_answered_in_the_centre():
    game = NoughtsAndCrosses()
    solution = solve(game)
    assert solution.chances == (0.5, 0.5)
    assert "a draw" in solution.finding
    assert solution.best_moves(game.start().play(0)) == [4]
    assert solve(game.start().play(0).play(1)).chances == (1, 0)


def chance_at_pig(goal):
    """The first player's chance, from the game's equations alone."""
    me, you, pot = np.ogrid[:goal, :goal, :goal]
    wins = np.ones((goal, goal, goal + 6))
    for _ in range(400):
        hold = 1 - wins[you, np.minimum(me + pot, goal - 1), 0]
        roll = (1 - wins[you, me, 0] + sum(wins[me, you, pot + die] for die in range(2, 7))) / 6
        best = np.where(pot > 0, np.maximum(hold, roll), roll)
        wins[:, :, :goal] = np.where(me + pot >= goal, 1, best)
    return wins[0, 0, 0]


def test_pig_to_30():
    solution, expected = solve(Pig()), chance_at_pig(30)
    assert round(expected, 4) == 0.5679
    assert solution.chances == pytest.approx((expected, 1 - expected), abs=1e-9)
    assert "56.79%" in solution.finding
    assert solution.best_moves(Pig().start().replace(pot=45)) == ["hold"]


@pytest.mark.parametrize(
    ("wins", "expected"),
    [
        (lambda chance: chance.roll() + chance.roll() == 7, 1 / 6),
        (lambda chance: chance.roll(chance.roll(2)) == 1, 3 / 4),
        (lambda chance: chance.choice("aab") == "a", 2 / 3),
        (lambda chance: chance.choice({1, 2, 3, 4}) == 4, 1 / 4),
        (lambda chance: chance.choice([[1], [1], [2]]) == [2], 1 / 3),
        (lambda chance: chance.shuffled(range(4))[:2] == (2, 3), 1 / 12),
        (lambda chance: chance.shuffled("x" * 18 + "oo")[:2] == ("o", "o"), 1 / 190),
        (lambda chance: chance.mix("ab", "cd")[0] in (("a", "b"), ("b", "a")), 1 / 6),
        # Roll again on a 6, for as long as it takes.
        (lambda chance: next(d for d in iter(chance.roll, None) if d < 6) == 1, 1 / 5),
    ],
)
def test_every_draw_has_its_exact_probability_in_a_move_and_in_setup(wins, expected):
    in_a_move = game_of(lambda state, move, chance: state.won_by(1 - wins(chance)))
    in_setup = game_of(lambda state, move, chance: state.won_by(1 - state.at), deal=wins)
    assert solve(in_a_move).chances[0] == pytest.approx(expected, abs=1e-11)
    solution = solve(in_setup)
    assert solution.chances[0] == pytest.approx(expected, abs=1e-11)
    deals = solution.table.set_index("deal")
    assert deals.loc["at=True"].tolist() == pytest.approx([expected, 1])


def wander(state, move, chance):
    """Either seat may pass for ever, and seat 0 wins by three steps forward."""
    at = max(state.at + move, 0) if state.player == 0 else state.at
    return state.won_by(0) if at == 3 else state.passed(at)


def from_nothing(state, move, chance):
    after = wander(state, move, chance)
    return type(state)(state.game, after.at, after.points, player=after.player)


def counting(state, move, chance):
    return wander(state, move, chance).replace(turn=state.turn + 1)


@pytest.mark.parametrize(
    "rules",
    [
        {"apply": wander},
        {"apply": from_nothing},
        {"apply": counting, "counts_turns": True},
        {"apply": lambda state, *rest: wander(copy.deepcopy(state), *rest)},
        {"apply": wander, "redeal": lambda state, seat, rng: state.replace(luck=rng.randrange(9))},
        {"apply": wander, "advance": lambda state, move: bw.State.advance(state, move)},
    ],
)
def test_positions_repeat_whatever_the_turn_and_the_bot_makes_progress(rules):
    game = game_of(moves=(0, -1, 1), **rules)
    solution = solve(game, max_positions=20)
    assert solution.chances == (1, 0)
    assert solution.best_moves(game.start()) == [0, -1, 1]
    assert len(bw.play(game, solution.bot, seed=0).moves) == 5


def swallowing(state):
    try:
        return state.turn >= 4
    except Exception:
        return False


@pytest.mark.parametrize(
    "is_late",
    [
        lambda state: state.turn == 4,
        lambda state: state.turn + 1 > 4,
        lambda state: 4 - state.turn == 0,
        lambda state: state.turn in {4, 5},
        lambda state: "....!"[state.turn] == "!",
        lambda state: f"{state.turn}" == "4",
        lambda state: divmod(state.turn, 4) == (1, 0),
        swallowing,
    ],
)
def test_rules_may_read_the_turn_in_any_way(is_late):
    def apply(state, move, chance):
        return state.won_by(1) if is_late(state) else state.passed(0)

    assert solve(game_of(apply)).chances == (0, 1)


def test_the_turn_may_be_read_in_any_method():
    def linger(state, move, chance):
        return state.won_by(state.player) if move == "win" else state.passed(0)

    late_move = game_of(linger, moves=lambda state: ["go", "win"][: 1 + (state.turn == 3)])
    assert solve(late_move).chances == (0, 1)

    def race(state, move, chance):
        # A step of 2 keeps the turn, so both ways end alike but for `turn`.
        at = state.at + move
        return state.replace(at=0, player=None) if at >= 2 else state.passed(at)

    for method in (
        {"scores": lambda state: (state.turn, 1.5)},
        {"winners": lambda state: (state.turn % 2,)},
    ):
        game = game_of(race, moves=(1, 2), **method)
        solution = solve(game)
        assert (solution.chances, solution.best_moves(game.start())) == ((1, 0), [1])


def test_the_lowest_score_may_win_after_several_moves_in_a_turn():
    def apply(state, move, chance):
        at = (*state.at, move)
        return state.end(sum(at), 2) if len(at) == 2 else state.replace(at=at)

    game = game_of(apply, moves=(1, 2), at=(), lowest=True)
    solution = solve(game)
    assert (solution.chances, solution.best_moves(game.start())) == ((0.5, 0.5), [1])


@pytest.mark.parametrize("box", [list, np.array, lambda heaps: dict(enumerate(heaps))])
def test_a_state_may_hold_what_cannot_be_hashed(box):
    def moves(state):
        return [(heap, n + 1) for heap in range(3) for n in range(state.at[heap])]

    def apply(state, move, chance):
        heaps = [int(state.at[heap]) - move[1] * (heap == move[0]) for heap in range(3)]
        return state.passed(box(heaps)) if any(heaps) else state.won_by(state.player)

    game = game_of(apply, moves, at=box([3, 4, 5]))
    # Bouton's theorem: leave heaps whose exclusive-or is 0.
    assert solve(game, max_positions=300).best_moves(game.start()) == [(0, 2)]


def test_a_sure_win_is_found_though_the_other_moves_lead_to_too_much():
    def apply(state, move, chance):
        if state.at == 0 and move == "win":
            return state.won_by(0)
        return state.passed(state.at + 1)

    game = game_of(apply, ("count", "win"))
    solution = solve(game, max_positions=100)
    assert (solution.chances, solution.best_moves(game.start())) == ((1, 0), ["win"])
    assert "“win” wins at once. The other moves lead to too many" in solution.finding


def test_the_bot_takes_any_sure_win_whatever_it_has_solved_before():
    def apply(state, move, chance):
        return state.end(move, 0) if state.at else state.passed(1).replace(player=0)

    game = game_of(apply, (1, 2))
    bot, state = solve(game).bot, game.start().replace(at=2)
    assert {bot(state, Random(seed)) for seed in range(20)} == {1, 2}


def test_a_deep_game_needs_no_recursion():
    assert solve(Nim(stones=5001, max_take=1)).chances == (1, 0)


@pytest.mark.parametrize(("lowest", "expected"), [(False, 14 / 3), (True, 7 / 3)])
def test_one_player_who_cannot_lose_plays_for_the_expected_score(lowest, expected):
    def apply(state, move, chance):
        die, left = state.at
        return state.end(die) if move == "keep" else state.replace(at=(chance.roll(), left - 1))

    game = game_of(
        apply,
        lambda state: ["keep", "roll"][: 1 + (state.at[1] > 0)],
        deal=lambda chance: (chance.roll(), 2),
        players=1,
        lowest=lowest,
    )
    solution = solve(game)
    assert (solution.score, solution.chances) == (pytest.approx(expected), (1,))
    assert f"{'lowest' if lowest else 'highest'} expected score" in solution.finding


def test_one_player_who_can_lose_plays_to_win():
    def apply(state, move, chance):
        points, needs = {"safe": (1, 3), "bold": (100, 5)}[move]
        return state.end(points * (chance.roll() >= needs))

    game = game_of(apply, ("bold", "safe"), players=1, winners=lambda s: (0,) * (s.points[0] > 0))
    solution = solve(game)
    assert (solution.chances, solution.score) == (pytest.approx((2 / 3,)), None)
    assert solution.best_moves(game.start()) == ["safe"]


def test_one_player_who_may_get_stuck_does_not_always_win():
    def apply(state, move, chance):
        return state.replace(at=1) if state.at or chance.roll(4) == 1 else state.end(8)

    solution = solve(game_of(apply, players=1))
    assert (solution.chances, solution.score) == ((0.75,), 6)
    assert "Endless play counts as a score of 0." in solution.finding


def test_endless_play_and_no_winner_are_draws():
    def apply(state, move, chance):
        return state.won_by(1 - state.player) if move == "resign" else state.passed(0)

    endless = solve(game_of(apply, ("resign", "wait")))
    assert endless.chances == (0.5, 0.5)
    assert "Endless play counts as a draw." in endless.finding
    nobody = solve(game_of(lambda state, *_: state.end(0, 0), winners=lambda state: ()))
    assert nobody.chances == (0.5, 0.5)
    assert "no winner counts as a draw" in nobody.finding


def test_the_bot_plays_in_other_processes_and_on_a_board():
    game = game_of(wander, moves=(0, -1, 1))
    bot = solve(game).bot
    one, two = (bw.simulate(game, bot, 8, seed=1, jobs=jobs, progress=False) for jobs in (1, 2))
    assert [m.moves for m in map(one.match, range(8))] == [
        m.moves for m in map(two.match, range(8))
    ]
    assert "played by perfect" in two.seat_advantage().finding
    bot = solve(Nim()).bot
    board = bw.Board(Nim(), seats=[bot, "human"], hint=bot, seed=0)
    board.play(2)
    assert list(board.match.moves) == [1, 2, 2]
    assert bot(Nim(stones=7).start(), Random(0)) == 3


def test_progress_is_shown_unless_it_is_turned_off(capsys):
    solve(Nim())
    assert capsys.readouterr() == ("", "")
    bw.solve(Nim())
    assert "positions" in "".join(capsys.readouterr())


def test_the_plots_show_the_values():
    solution = solve(Nim())
    moves, game = solution.plot().figure.axes
    assert [bar.get_width() for bar in moves.patches] == [1, 0, 0]
    best, mistakes = game.lines
    assert set(best.get_ydata()) == {1}
    assert mistakes.get_xydata().tolist() == [[move, 0] for move in range(1, 12, 2)]
    dealt = solve(game_of(lambda s, *_: s.won_by(int(s.at > 1)), deal=lambda c: c.roll(4)))
    assert [bar.get_height() for bar in dealt.plot().patches if bar.get_height()] == [0.75, 0.25]
    over = solve(Nim(stones=1).start().play(1))
    assert over.chances == (1, 0)
    assert over._repr_png_().startswith(b"\x89PNG")


def test_the_solver_needs_only_the_standard_library():
    code = (
        "from boardwidgets.bots.solver import Solver; from examples.games.nim import Nim; "
        "assert Solver(Nim(), 100).starts()[0].value == 1"
    )
    root = bw.__path__[0] + "/.."
    subprocess.run([sys.executable, "-S", "-c", code], cwd=root, check=True)
