"""What cannot be solved is refused, with what to use instead."""

import random

import pytest

import boardwidgets as bw
from boardwidgets.tabletop import Tabletop
from examples.games.connect_four import ConnectFour
from examples.games.goofspiel import Goofspiel
from examples.games.nim import Nim
from tests.bots.solver_shapes import game_of, solve


def tossing(heads):
    return game_of(lambda state, move, chance: state.won_by(int(heads(state))))


def drawing(draw):
    return game_of(lambda state, move, chance: state.won_by(int(draw(chance) == 0)))


def in_place(state, move, chance):
    state.at.append(move)
    return state.won_by(0)


def together(**methods):
    return game_of(lambda state, move, chance: state.end(move, move), (0, 1), **methods)


OWN_DICE = random.Random(0)
REFUSED = {
    "too large.*bw.solve.state.*search": [game_of(lambda state, *_: state.passed(state.at + 1))],
    "seems to have secrets.*seen_by_all": [
        game_of(None, draw=lambda state, viewer=None: bw.scene.Card(face_up=viewer == 0))
    ],
    "`at` keeps growing": [game_of(lambda state, *_: state.passed(state.at + "x" * 99), at="")],
    "secrets: redeal changes.*bw.simulate": [
        Goofspiel(players=2),
        bw.Castles(players=2),
        bw.Wolves(players=2).start(1),
    ],
    "not 3 players": [Nim(players=3)],
    "win or lose together": [together(), together(winners=lambda s: (0, 1) * s.points[0])],
    "not from `chance`": [
        tossing(lambda state: random.random() < 1e-9),
        tossing(lambda state: OWN_DICE.random() < 0.5),
        tossing(lambda state: random.Random(state.luck).random() < 0.5),
        tossing(lambda state: state.luck % 2),
        game_of(lambda state, *_: state.won_by(0), deal=lambda chance: OWN_DICE.randrange(2)),
    ],
    "too many results.*'go'": [
        drawing(lambda chance: chance.shuffled(range(52))[0]),
        drawing(lambda chance: chance.roll(10**9)),
    ],
    "change at in place": [game_of(in_place, deal=lambda chance: [])],
}


@pytest.mark.parametrize(
    ("message", "game"), [(message, game) for message in REFUSED for game in REFUSED[message]]
)
def test_refusals(message, game):
    with pytest.raises(ValueError, match=message):
        solve(game, max_positions=5000)


def test_a_wide_game_is_refused_before_the_limit_unless_it_is_near_its_end():
    with pytest.raises(ValueError, match="on its way to more than 50,000 positions"):
        solve(ConnectFour(), max_positions=50_000)

    def apply(state, move, chance):
        if len(state.at) == 6:
            return state.replace(at=()).won_by(1 - state.player)
        return state.passed((*state.at, move))

    # It has 1 + 4 + 16 + ... + 4,096 positions, and one ending.
    assert solve(game_of(apply, range(4), at=()), max_positions=5462).chances == (0, 1)


def test_a_tabletop_game_has_a_tenth_of_the_usual_limit(monkeypatch):
    class Counting(Tabletop):
        players: int = 1

        def prepare(self, table):
            table.total = 0

        def turn(self, table, me):
            table.total += me.choose("add", [1, 2])

    monkeypatch.setattr("boardwidgets.analysis.solving.MAX_POSITIONS", 1000)
    for limit, options in ((100, {}), (150, {"max_positions": 150})):
        with pytest.raises(ValueError, match=f"more than {limit} positions"):
            solve(Counting(), **options)


def test_one_of_too_many_deals_can_be_solved():
    game = game_of(
        lambda state, move, chance: state.won_by(state.at[move] % 2),
        deal=lambda chance: chance.shuffled(range(52)),
        moves=(0,),
    )
    with pytest.raises(ValueError, match=r"solve\(game.start\(seed\)\)"):
        solve(game)
    for start in map(game.start, range(4)):
        assert solve(start).chances[1] == start.at[0] % 2


def test_a_count_that_never_repeats_meets_the_limit():
    with pytest.raises(ValueError, match=r"more than 500 positions.*a limit on any count"):
        solve(game_of(lambda state, *_: state.passed(state.at + 1)), max_positions=500)
    with pytest.raises(ValueError, match="rules read `turn`"):
        solve(game_of(lambda state, *_: state.passed(state.turn % 2)), max_positions=500)


def test_an_error_in_the_rules_is_shown_with_its_position():
    with pytest.raises(ZeroDivisionError) as caught:
        solve(game_of(lambda state, *_: state.passed(state.at - 1 + 0 // state.at), at=3))
    assert "at=0" in caught.value.__notes__[0]
    with pytest.raises(ValueError, match="no legal move"):
        solve(game_of(None, moves=()))
    with pytest.raises(TypeError, match="apply must return the next state"):
        solve(game_of(lambda *_: None))


def test_bad_arguments():
    with pytest.raises(TypeError, match="Nim is a class"):
        solve(Nim)
    with pytest.raises(ValueError, match="max_positions must be from 1"):
        solve(Nim(), max_positions=0)
    with pytest.raises(TypeError, match="takes a state"):
        solve(Nim()).best_moves(Nim())
