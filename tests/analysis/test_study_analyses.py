"""Two dice tie 6 times in 36. With a head start of 1, seat 0 wins 21 and ties 5."""

from dataclasses import dataclass, replace

import pytest

import boardwidgets as bw
from tests.analysis.tiny import Dice, Faces, Golf, Shop, Team, modest, study_of

HEAD_START_WINS = (21 + 5 / 2) / 36


@pytest.mark.parametrize(("game", "seat"), [(Dice(head_start=1), 0), (Golf(head_start=1), 1)])
def test_a_planted_bias_is_found(game, seat):
    fairness = study_of(game, games=600).seat_advantage()
    assert fairness.table["win"][seat] == pytest.approx(HEAD_START_WINS, abs=0.05)
    assert fairness.finding.startswith(f"The seats are unequal: in 600 games, seat {seat} wins")


def test_a_fair_game_with_unlike_bots_is_not_called_unfair():
    fairness = study_of(Dice(players=3, best=5), ["greedy", modest, modest], 300).seat_advantage()
    assert "cannot tell" in fairness.finding and not fairness.table["clear"].any()


def test_a_seat_is_not_blamed_for_who_always_sat_there(tmp_path):
    for seed in range(12):
        bw.play(Dice(best=9), ["greedy", modest], seed).save(tmp_path / f"{seed}.json")
    assert "unlike players" in bw.load_study(tmp_path, Dice).seat_advantage().finding


def test_games_with_no_rivals_get_a_clear_word():
    assert "together" in study_of(Team(), games=20).seat_advantage().finding
    with pytest.raises(ValueError, match="one seat"):
        study_of(Dice(players=1), games=20).seat_advantage()


@pytest.mark.parametrize("name", ["seat_advantage", "point_sources", "tension", "parts"])
def test_a_small_study_is_refused(name):
    with pytest.raises(ValueError, match=r"too small.*at least 6.*has 5"):
        getattr(study_of(Shop(), games=5), name)()


def test_sources_set_the_winners_beside_the_rest():
    sources = study_of(Dice(sides=1, best=4), ["greedy", modest], 20).point_sources()
    table = sources.table.set_index("source")[["points", "winners", "rest", "gap", "clear"]]
    assert table.T.to_dict("list") == {
        "bonus": [2, 4, 0, 4, True],
        "dice": [1, 1, 1, 0, False],
        "start": [0, 0, 0, 0, False],
    }
    assert "gap to the rest is in “bonus”, at +4.0" in sources.finding


def test_an_analysis_says_how_many_games_it_replayed():
    assert "the first 10 games" in study_of(Dice(), games=30).point_sources(games=10).finding


@pytest.mark.parametrize(
    ("game", "changes", "comebacks", "margin"),
    [
        # The scores run -1:0, 0:0, 0:1, 1:1, 1:2.
        (Dice(sides=1, best=2, rounds=2, head_start=-1), 0, 0, 1),
        (Golf(sides=1, best=2, rounds=2, head_start=-1), 0, 0, 1),
        # 0:0, 1:0, 1:1, 2:1, 2:2 ends in a tie.
        (Dice(sides=1, best=2, rounds=2), None, None, None),
    ],
)
def test_tension_in_games_with_one_course(game, changes, comebacks, margin):
    found = study_of(game, modest, 6).tension().table.set_index("measure")["value"]
    assert [found.get(name) for name in ("lead changes", "comebacks", "margin")] == [
        changes,
        comebacks,
        margin,
    ]
    assert (found["turns"], found["choices a turn"]) == (4, 3)


def test_a_win_that_rivals_share_has_no_margin():
    # Every game ends −9:1:1.
    study = study_of(Dice(players=3, sides=1, head_start=-10), games=6)
    assert study.tension().table.set_index("measure")["value"]["margin"] == 0


def test_a_comeback_is_a_lead_change():
    # Seat 0 leads at halfway, so each game that seat 1 wins alone is both.
    study = study_of(Dice())
    first, second = study.results["score"].to_numpy().reshape(-1, 2).T
    found = study.tension().table.set_index("measure")["value"]
    assert found["comebacks"] == found["lead changes"] == pytest.approx((second > first).mean())
    assert found["margin"] == pytest.approx(abs(second - first).mean())


def test_a_named_part_is_ranked_and_set_against_its_price():
    study = study_of(Shop(extra=6), games=600)
    parts = study.parts("item 6")
    top = parts.table.iloc[0]
    assert (top["part"], top["price"], top["points"]) == ("item 6", 6, 18)
    assert parts.table["surplus"].tolist() == pytest.approx([6, 0, 0, 0, 0, 0])
    assert "ranks 1 of 6" in parts.finding and "clearly stronger" in parts.finding
    with pytest.raises(ValueError, match="Did you mean 'item 6'"):
        study.parts("item6", games=30)


@pytest.mark.parametrize("players", [1, 3])
def test_a_parts_worth_is_what_it_adds_to_its_holders_lead(players):
    table = study_of(Faces(players, head_start=20), games=1000).parts().table
    assert table["number"].tolist() == [6, 5, 4, 3, 2, 1]
    assert table["worth"].tolist() == pytest.approx([2.5, 1.5, 0.5, -0.5, -1.5, -2.5], abs=0.2)


def test_the_matrix_counts_points_a_seat():
    table = study_of(Shop(sides=1), games=6).part_pairs().table
    assert table.values.tolist() == [["odd", "odd", 3, 3, 3]]
    with pytest.raises(ValueError, match="no matrix"):
        study_of(Faces(), games=6).part_pairs()


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ({"part": "a", "seat": 2}, "'seat' from 0 to 1"),
        ({"part": "a", "seat": 0, "prize": 1}, "Did you mean 'price'"),
        ({"part": "a", "seat": 0, "points": "1"}, "'points' is a number"),
    ],
)
def test_a_faulty_hook_is_named(use, message):
    @dataclass(frozen=True)
    class Faulty(Dice):
        def part_uses(self, states, moves):
            return [use]

    with pytest.raises(ValueError, match=message):
        study_of(Faulty(), games=6).parts()


def test_a_game_without_the_hook_is_told_of_it():
    with pytest.raises(TypeError, match="part_uses"):
        study_of(Dice(), games=6).parts()


def test_a_students_own_room_shows_as_too_strong():
    rooms = bw.Castles().rooms
    mine = replace(rooms[0], id="gold_room", name="Gold Room", points=40)
    study = study_of(bw.Castles(players=4, rooms=(mine, *rooms[1:])), games=40)
    parts = study.parts("gold_room")
    assert parts.table["name"][0] == "Gold Room" and parts.table["points"][0] >= 40
    assert "clearly stronger than usual, and beyond the best of the rest" in parts.finding


def test_castles_offers_each_rooms_price_and_points():
    game = bw.Castles(players=2)
    start = game.position(castles=[["parlor 3,0"]], market={"study": (6000, 1000)}, player=0)
    bought = start.play("buy study")
    moves = [start.find_move("buy study"), bought.find_move("place study 6,0 r0")]
    (use,) = game.part_uses([start, bought, bought.play(moves[1])], moves)
    # The Study is worth 4, and 1 for the living room next door.
    assert (use["seat"], use["part"], use["price"]) == (0, "study", 5000)
    assert (use["points"], use["with"]) == (5, {"living": 1})


def test_wolves_offers_each_card_once_to_the_seat_that_first_held_it():
    match = bw.play(bw.Wolves(), "random", 1)
    uses = list(match.game.part_uses(match.states, match.moves))
    holders = {use["part"]: use["seat"] for use in uses}
    assert len(uses) == len(holders) == 56 - len(match.states[-1].deck)
    for seat, hand in enumerate(match.states[0].hands):
        assert {holders[str(card)] for card in hand} == {seat}
