"""Scoring a finished table."""

import pytest

import boardwidgets as bw
from tests.games.castles.helpers import points
from tests.testing.manual import blocks, run_cell

GAME = bw.Castles(players=2)
# The Fungus Room scores 3, and 1 for each food room. The Kitchen comes after it is completed.
CELLARS = ["pantry -2,1", "stairs 3,1 r2", "fungus_room 6,0", "the_hole 6,-3"]


def table(*castles, **given):
    """The end of a game with no goals."""
    game = bw.Castles(players=2, favours=0, bonus_cards_kept=0, utility_cards=0)
    given = {"money": 0, "stacks": {}, "downstairs": [""]} | given
    return game.position(castles=[*castles, [], []][:2], finished=True, **given)


@pytest.mark.filterwarnings("error")
def test_the_example_in_the_docs():
    end = run_cell("\n".join(blocks("sandbox.md")))["end"]
    final = ("downstairs rewards", "favours", "bonus cards", "empty stacks", "money")
    assert [points(end, 0, source) for source in final] == [5, 8, 2 * 2 + 3, 2, 0]
    assert [points(end, 1, source) for source in final] == [0, 8, 2 * 2 + 21000 // 5000, 0, 2]
    assert f"# {end.scores()}" in "".join(blocks("sandbox.md"))


@pytest.mark.parametrize(("players", "seed"), [(1, 1), (2, 7), (2, 14), (3, 7)])
@pytest.mark.filterwarnings("error")
def test_a_copied_table_scores_as_its_game_did(players, seed):
    """In the last two of these games, a downstairs reward gives points."""
    end = bw.play(bw.Castles(players=players), "greedy", seed=seed).states[-1]
    rewards = [
        [castle.tiles[r.tile].room if r.type == "living" else r.type for r, _ in earned]
        for castle, earned in zip(end.castles, end.earned, strict=True)
    ]
    copy = end.game.position(
        castles=[castle.sandbox() for castle in end.castles],
        money=end.money,
        bonus=end.bonus,
        favours=end.favours,
        stacks={stack: 0 for stack, left in end.stack_counts.items() if not left},
        downstairs=rewards,
        finished=True,
    )
    assert (copy.scores(), copy.winners()) == (end.scores(), end.winners())


def test_nothing_is_dealt_and_nobody_is_paid():
    end = table(money=[9000, 10000])
    assert (end.is_over, end.market, end.favours, end.bonus) == (True, (), (), ((), ()))
    assert (end.money, end.scores()) == ((9000, 10000), (0, 1 + 1))


@pytest.mark.parametrize(
    ("reward", "gain"), [("activity", 5), ("fungus_room", 3 + 1), (("fungus_room", 9), 9)]
)
def test_a_room_is_scored_again_as_it_stood_when_it_was_completed(reward, gain):
    later = table(CELLARS).castles[0].placements("kitchen")[0]
    end = table([*CELLARS, later], downstairs=[[reward]])
    assert points(end, 0, "downstairs rewards") == gain


@pytest.mark.parametrize(
    ("reward", "dial", "gain"),
    [("activity", "activity_points", 8), ("fungus_room", "rooms.fungus_room.points", 8 + 1)],
)
def test_a_downstairs_reward_follows_a_dial(reward, dial, gain):
    board = bw.Board(table(CELLARS, downstairs=[[reward]], extra=[2]), dials={dial: [8]})
    board.dials = {dial: 8}
    assert points(board.state, 0, "downstairs rewards") == gain
    assert points(board.state, 0, "extra points") == 2


def test_it_is_stored_and_its_cards_add_up(tmp_path):
    end = table(CELLARS, downstairs=["fungus_room"], extra={1: -3}, money=0, market=["parlor"])
    assert (end.scores()[1], points(end, 1, "extra points")) == (1 - 3, -3)
    foyer = next(r for r in end.draw(None).panels[1].reasons if r.piece == "seat1-foyer")
    assert [term.points for term in foyer.terms] == [1, -3]
    bw.Board(end).match.save(tmp_path / "table.json")
    assert bw.load(tmp_path / "table.json").states == (end,)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"castles": [["study 3,0"]] * 2}, "only one room 'study'"),
        ({"castles": [bw.Castle().sandbox(cut_off=[("parlor", 9, 9, 0)]), []]}, "cut off.*parlor"),
        ({"castles": [bw.Castle().sandbox().play("pick study"), []]}, "in hand.*study"),
        ({"downstairs": ["activity activity"]}, "earn 1 reward, not 2"),
        ({"downstairs": ["", "activity"]}, "Seat 1's .* earn 0 rewards, not 1"),
        ({"downstairs": ["pantry"]}, r"\(fungus_room, the_hole\), not 'pantry'"),
        ({"downstairs": [[("the_hole", "x")]]}, "points of the_hole"),
        ({"downstairs": [[None]]}, "not None"),
        ({"extra": [1.5]}, "extra"),
        ({"bonus": ["food living round", ""], "downstairs": ["activity"]}, "only 0 more"),
        ({"bonus": ["food living round money", ""]}, "has 4 bonus cards.* only 1 more"),
        ({"favours": "food living round"}, "has 2 favours, not 3"),
        ({"stacks": {100: 5}}, "has 5 rooms of size 100, but 1 are on the table and 5 in"),
        ({"money": [1]}, "needs money for each of its 2 seats, but seat 1 is left out"),
        ({"money": {1: 1}}, "needs money .* seat 0 is left out"),
        ({"money": ()}, "needs money .* seat 0 is left out"),
        ({"castles": [CELLARS]}, "needs castles .* seat 1 is left out"),
        ({"castles": bw.Castle()}, "needs castles .* seat 1 is left out"),
        ({"bonus": ["food living"]}, "needs bonus .* seat 1 is left out"),
        ({"player": 0}, "nobody is to move"),
        ({"finished": "yes"}, "finished"),
    ],
)
def test_an_impossible_table_is_refused_with_the_cause(given, cause):
    with pytest.raises(bw.RuleError, match=cause):
        GAME.position(**{"castles": [CELLARS, []], "money": 0, "finished": True} | given)


@pytest.mark.parametrize(
    ("given", "gap"),
    [
        ({"bonus": ()}, "bonus"),
        ({"bonus": ["food", "living round"]}, "bonus"),
        ({"castles": [CELLARS, ["broom_closet 3,1 r1"]]}, r"bonus \(seat 1 has at least 3"),
        ({"favours": None}, "favours"),
        ({"favours": "food"}, "favours"),
        ({"stacks": None}, "stacks"),
        ({"downstairs": {1: ""}}, "downstairs"),
    ],
)
def test_what_a_real_game_would_have_scored_cannot_be_left_out(given, gap):
    whole = {"bonus": ["food money", "living round"], "favours": "food round", "stacks": {}}
    whole |= {"castles": [CELLARS, []], "money": 0, "downstairs": [""], "finished": True}
    assert GAME.position(**whole).is_over
    with pytest.raises(bw.RuleError, match=rf"missing: {gap} [^;]*$"):
        GAME.position(**whole | given)


def test_a_table_that_is_scored_again_tells_only_of_its_own_tie():
    game = table().game

    def tie_notes(extra):
        end = game.position(money=0, extra=extra, finished=True)
        reasons = [reason for panel in end.draw().panels for reason in panel.reasons]
        return [reason.notes[0] for reason in reasons if reason.piece == "result"]

    # Seat 1 starts one point ahead.
    assert tie_notes([1, 0]) == ["Seat 0 and Seat 1 tie on 1 point."]
    assert tie_notes([5, 0]) == []
    assert tie_notes([5, 4]) == ["Seat 0 and Seat 1 tie on 5 points."]
