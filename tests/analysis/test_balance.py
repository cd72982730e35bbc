"""`bw.balance`, on a game whose even value is known exactly."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw


@dataclass(frozen=True)
class Raffle(bw.Game):
    """Seat 0 holds `tickets`, and each other seat holds 6. So 6 is even."""

    tickets: int = 1
    #: Changes nothing.
    colour: str = "red"

    def setup(self, chance):
        return Hat(self)


@dataclass(frozen=True)
class Hat(bw.State):
    winner: int | None = None

    def legal_moves(self):
        return ["draw"]

    def apply(self, move, chance):
        hat = [0] * self.game.tickets + [*range(1, self.game.players)] * 6
        return self.replace(winner=chance.choice(hat), player=None)

    def scores(self):
        return [int(seat == self.winner) for seat in range(self.game.players)]


def balance(values, players=2, bots="random", games=800, seed=1, **options):
    game = Raffle(players=players)
    return bw.balance(game, "tickets", values, bots, games, seed, progress=False, **options)


@pytest.mark.parametrize("players", [2, 3])
def test_it_finds_the_even_value_and_spends_its_games_on_the_close_ones(players):
    found = balance([0, 2, 6, 18, 30], players, seed=2)
    assert found.value == 6
    assert found.close == (6,)
    assert "Every other value is clearly less even." in found.finding
    assert "played by random, the seats are most even at tickets=6" in found.finding
    assert "edge" not in found.finding
    first = found.table[found.table.seat == 0].set_index("setting")
    assert first.games[6] == len(found.studies["tickets=6"]) == 800
    assert first.games[0] <= 200
    for tickets, row in first.iterrows():
        assert row.low <= tickets / (tickets + 6 * (players - 1)) <= row.high
    lines = [list(line.get_ydata()) for line in found.plot().lines]
    assert pytest.approx([1 / players] * 2) in lines


def test_its_intervals_allow_for_stopping_early():
    found = balance([0, 6])
    plain = found.studies["tickets=6"].seat_advantage().table.iloc[0]
    row = found.table.query("setting == 6").iloc[0]
    assert row.win == plain.win
    # Four looks: 2.498 standard errors in place of 1.960.
    assert (row.high - row.low) / (plain.high - plain.low) == pytest.approx(1.274, abs=0.01)


def test_it_says_when_no_value_is_even_and_the_best_is_at_the_edge():
    found = balance([1, 2, 3])
    assert found.value == 3
    assert "no value makes the seats even" in found.finding
    assert "a higher value may be better" in found.finding


def test_it_says_which_values_it_cannot_tell_apart():
    found = balance([0, 5, 6, 7], games=60)
    assert found.close == (5, 6, 7)
    others = [str(value) for value in found.close if value != found.value]
    assert f"cannot tell it from {' or '.join(others)}." in found.finding
    same = bw.balance(
        Raffle(tickets=6), "colour", ["red", "blue"], "greedy", games=20, progress=False
    )
    assert same.close == ("red", "blue")
    assert "edge" not in same.finding
    assert same.plot().get_title() == "Most even: colour='red'"


def test_processes_do_not_change_the_result():
    assert balance([0, 6], games=80, jobs=2).table.equals(balance([0, 6], games=80).table)


def failing(error, calls):
    left = iter(range(calls))

    def bot(state, rng):
        if next(left, None) is None:
            raise error
        return "draw"

    return bot


def test_an_error_or_an_interrupt_keeps_the_finished_games():
    # The first round is 100 seeds of both values, and rules out 0.
    with pytest.raises(bw.PlayError) as caught:
        balance([0, 6], bots=failing(RuntimeError, 203))
    assert [len(study) for study in caught.value.studies.values()] == [100, 103]
    found = balance([0, 6], bots=failing(KeyboardInterrupt, 203))
    assert (found.value, found.table.games.tolist()) == (6, [100, 100, 103, 103])


def test_bad_arguments():
    with pytest.raises(ValueError, match="one player"):
        balance([1, 2], players=1)
    with pytest.raises(bw.RuleError, match="Did you mean 'tickets'"):
        bw.balance(Raffle(), "ticket", [1, 2], "greedy")
    with pytest.raises(ValueError, match="2 to 50"):
        balance(range(10**9))
