"""A student's own favours, bonus cards, effects and rewards."""

import pickle
import re
from dataclasses import replace

import cloudpickle
import pytest

import boardwidgets as bw
from boardwidgets.games.castles import ROOMS, BonusCard, Effect, Favour, Reward
from tests.games.castles.helpers import after, points, position


def furthest_east(castle):
    return max(tile.x for tile in castle.tiles)


def in_the_north(castle):
    return [tile for tile in castle.tiles if tile.y < 0]


EAST = Favour("Furthest east", furthest_east)
NORTH = BonusCard("North wing", in_the_north, points=2)
ROW = Effect("in the same row", lambda room, other: room.y == other.y)
GALLERY = bw.Room("gallery", "Gallery", 200, "living", 2, ROW, 1, doors="W1 E1")
WISDOM = Reward("Wisdom", "library", lambda castle, room: len(castle.tiles), text="1 a tile.")
LIBRARY = bw.Room("library", "Library", 100, "library", 1, doors="W1")
WITH_GALLERY, WITH_LIBRARY = [*ROOMS, GALLERY], [*ROOMS, LIBRARY]
ALL = {"rooms": [*ROOMS, GALLERY, LIBRARY], "expansion": [EAST, NORTH, ROW, WISDOM]}
# The foyer is at 0,0. These reach x = 3 and x = 6.
NEAR, FAR = ["study 3,0"], ["parlor 3,0", "sitting_room 6,0"]


def ended(*castles, **given):
    return position(*castles, cards=0, pass_money=0, **given).replace(phase="over", player=None)


def cards(state, viewer=None):
    return {r.piece: r for panel in state.draw(viewer).panels for r in panel.reasons}


def help_text(game):
    rows = [row for section in game.how_to_play().values() for row in section]
    return " ".join(row if isinstance(row, str) else row[1] for row in rows)


# Scoring.


@pytest.mark.parametrize(
    ("favour", "expected"),
    [
        (EAST, (4, 8)),
        (replace(EAST, points=100), (0, 100)),
        (replace(EAST, points=[30, -5]), (-5, 30)),
        (Favour("Tied", lambda castle: 1, points=[9, 2]), (5, 5)),
        (Favour("Nobody has any", in_the_north), (0, 0)),
        (Favour("Fewest rooms", lambda castle: 2 - len(castle.tiles)), (8, 4)),
        (Favour("A share", lambda castle: 1 / len(castle.tiles)), (8, 4)),
        (Favour("Poorest", lambda castle, money: -money), (4, 8)),
        (
            Favour("With a default", lambda castle, x=6: [t for t in castle.tiles if t.x == x]),
            (0, 8),
        ),
    ],
)
def test_a_favour_ranks_the_seats(favour, expected):
    end = ended(NEAR, FAR, expansion=[favour], favours=[favour], money=[9000, 2000])
    assert (points(end, 0, "favours"), points(end, 1, "favours")) == expected
    assert end.favour_standings[0].points == expected
    assert favour.name in end.to_svg()


def test_a_bonus_card_scores_and_lights_the_tiles_that_it_counts():
    castle = ["study 3,0", "parlor 3,-3", "sitting_room 6,-3"]
    end = ended(castle, expansion=[NORTH], bonus=[[NORTH], []])
    (line,) = [line for line in end.ledger(0) if line.source == "bonus cards"]
    assert line[1:3] == ("North wing: 2, at 2 points each", 4)
    assert line.pieces == ("bonus-north_wing", "parlor", "sitting_room")
    assert end.bonus_cards(0)[0].text == "North wing: 2 points each"


def test_an_effect_counts_old_tiles_and_new_ones():
    castle = bw.Castle(WITH_GALLERY, expansion=[ROW]).place("gallery", 3, 0)
    assert [line[1:3] for line in castle.ledger] == [
        ("Gallery", 2),
        ("Gallery: counts the Foyer, in the same row", 1),
    ]
    # The Study scores 4 + 1. It completes the Gallery, which then scores its 2 + 1 + 1 again.
    assert castle.points("study", 7, 0) == 5 + 1 + 4
    assert castle.points("study", 0, 3) == 4
    table = castle.place("study", 7, 0).explain()
    assert list(table.other_room.dropna()) == ["Foyer", "Gallery", "Study"]
    assert all(
        f'data-line="{line.id}"' in castle.to_svg().replace("'", '"') for line in castle.ledger
    )


def test_an_effect_may_keep_to_some_types_and_to_neighbours():
    larger = Effect("that is larger", lambda a, b: b.kind.size > a.kind.size, among="connected")
    den = bw.Room("den", "Den", 100, "utility", 0, larger, 3, "living", "W1 E1 S0")
    castle = bw.Castle([*ROOMS, den], expansion=[larger]).place("den", 3, 0)
    assert castle.score == 0  # The foyer is larger, but is no living room.
    assert castle.points("study", 5, 0) == 4 + 3
    assert castle.points("study", -3, 0) == 4
    assert castle.points("focus_room", 5, 1) == 5


def test_a_reward_brings_a_new_type_of_room():
    state = position(NEAR, rooms=WITH_LIBRARY, expansion=[WISDOM], hand="library")
    assert "That completes the Library (+3)." in state.describe("place library 6,0 r0")
    assert "Reward when all its doors are connected: some points (Wisdom). 1 a tile." in (
        cards(state)["library"].notes
    )
    assert state.play("place library 6,0 r0").ledger(0)[-1][:3] == (
        "reward: Wisdom",
        "Library: completed, so Wisdom",
        3,
    )


def test_a_reward_adds_to_that_of_the_box():
    tips = Reward("Tips", "utility", 2, marks=lambda castle, room: room.kind.size, then="food")
    state = position(expansion=[tips], hand="powder_room", money=0)
    move = next(m for m in state.legal_moves() if m.x > 0)
    assert "(+2, 100 marks, a bonus card, another turn)" in state.describe(move)
    state = state.play(move)
    assert (state.phase, state.money[0], state.scores()[0]) == ("keep", 100, 1 + 2)
    state = state.game.from_data(state.to_data())
    state = state.play(state.legal_moves()[0])
    assert (state.phase, state.player, state.food_turn) == ("buy", 0, True)


def test_the_sandbox_scores_an_expansion():
    state = bw.Castle(**ALL).sandbox().play("pick gallery")
    assert state.heat[state.find_move("place gallery 3,0 r0")] == 3
    state = after(state, "place gallery 3,0 r0", "pick library", "place library 7,0 r0")
    assert state.scores() == (2 * (2 + 1 + 1) + 1 + 3,)
    assert state.play("remove library").scores() == (3,)
    assert "Library: when completed, some points (Wisdom)." in help_text(state.game)
    assert state.game.from_data(state.to_data()) == state


# Dealing.


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_every_part_turns_up_and_the_box_is_dealt_as_before(players):
    game, holders = bw.Castles(players=players, **ALL), set()
    for seed in range(20):
        state, plain = game.start(seed), bw.Castles(players=players).start(seed)
        assert state.favours == ("furthest_east", *plain.favours)
        assert {"gallery", "library"} <= {offer.room for offer in state.market}
        holders |= {seat for seat, hand in enumerate(state.bonus) if "north_wing" in hand}
        assert set(sum(state.bonus, ())) - set(sum(plain.bonus, ())) == {"north_wing"}
        assert len(state.bonus_deck) == len(plain.bonus_deck) + 1
    assert holders == set(range(players))


def test_a_game_with_every_kind_of_part_keeps_the_contract():
    game = bw.Castles(players=2, max_rounds=2, **ALL)
    bw.testing.check_game(game, games=1)


def test_a_record_names_the_parts_and_plays_again_with_them(tmp_path):
    game = bw.Castles(players=2, max_rounds=4, **ALL)
    match = bw.play(game, "greedy", seed=1)
    match.save(tmp_path / "match.json")
    assert bw.load(tmp_path / "match.json", game=game).scores() == match.scores()
    richer = replace(game, expansion=[replace(EAST, points=100), *game.expansion[1:]])
    with pytest.warns(UserWarning, match="is None, not 100"):
        assert bw.load(tmp_path / "match.json", game=richer).game == game
    bw.play(richer, seed=1).save(tmp_path / "richer.json")
    with pytest.warns(UserWarning, match="is 100, not None"):
        assert bw.load(tmp_path / "richer.json", game=game).game == richer
    with pytest.raises(ValueError, match="Furthest east"):
        bw.load(tmp_path / "match.json")
    assert pickle.loads(cloudpickle.dumps(match.states[-1])).scores() == match.scores()


# Bots.


def greedy_castles(part):
    game = bw.Castles(players=2, max_rounds=6, expansion=[part])
    ends = [bw.play(game, "greedy", seed=seed).states[-1] for seed in range(3)]
    return [(end.castles[seat], end.bonus[seat]) for end in ends for seat in range(2)]


def test_greedy_plays_for_a_favour_worth_100_points():
    def reach(worth):
        return sum(furthest_east(c) for c, _ in greedy_castles(replace(EAST, points=worth)))

    assert reach(100) > 1.5 * reach(0)


def test_greedy_keeps_a_rich_bonus_card_and_builds_for_it():
    rich = BonusCard("North wing", lambda castle: 100 * len(in_the_north(castle)))
    holders = [castle for castle, hand in greedy_castles(rich) if "north_wing" in hand]
    assert len(holders) == 3
    assert all(len(in_the_north(castle)) > len(castle.tiles) / 2 for castle in holders)
    assert not any("north_wing" in hand for _, hand in greedy_castles(replace(rich, points=-1)))


def best_spot(state):
    ratings = state.rate_moves()
    return state.legal_moves()[ratings.index(max(ratings))]


@pytest.mark.parametrize("value", [100, -100])
def test_greedy_places_for_an_effect(value):
    rooms = [*ROOMS, replace(GALLERY, value=value)]
    state = position(["gallery 3,0"], rooms=rooms, expansion=[ROW], hand="study")
    assert (best_spot(state).y == 0) == (value > 0)


@pytest.mark.parametrize("gift", [{"points": 100}, {"marks": lambda castle, room: 10**6}])
def test_greedy_buys_for_a_reward(gift):
    def choice(**rules):
        state = position(market={"powder_room": 15000, "parlor": 4000}, **rules)
        return str(best_spot(state))

    assert choice() == "buy parlor"
    assert choice(expansion=[Reward("Tips", "utility", **gift)]) == "buy powder_room"


def test_greedy_completes_a_room_where_a_function_pays():
    south = Reward("Sun", "utility", lambda castle, room: 100 * (room.y >= 3))
    assert best_spot(position(hand="powder_room")).y < 3
    assert best_spot(position(hand="powder_room", expansion=[south])).y == 3


# What is shown.


def test_the_help_and_the_cards_state_the_parts_own_numbers():
    east = replace(EAST, points=100, text="Build toward the sunrise.")
    game = bw.Castles(players=2, **ALL | {"expansion": [east, NORTH, ROW, WISDOM]})
    for text in ("score 100 and 0 points", "the sunrise.", "North wing: 2 points each", "1 a tile"):
        assert text in help_text(game)
    assert "Furthest east (100)" in game.start(0).to_svg()
    notes = " ".join(cards(game.start(0))["favour-furthest_east"].notes)
    assert "score 100 and 0 points" in notes and "the sunrise." in notes


def test_a_favour_that_reads_secret_money_is_hidden():
    poorest = Favour("Poorest", lambda castle, money: -money)
    rules = {"expansion": [poorest], "favours": [poorest], "money_is_public": False}
    one, other = (position(money=[5000, rival], **rules) for rival in (1000, 9000))
    assert (one.to_svg(0), cards(one, 0)) == (other.to_svg(0), cards(other, 0))
    assert cards(one)["favour-poorest"] != cards(other)["favour-poorest"]


def test_parts_of_one_name_share_no_answers():
    def answers(game):
        state = game.position(castles=[["gallery 3,0"], FAR], hand="study", player=0)
        return state.scores(), state.favour_standings[0].counts, state.rate_moves(), cards(state)

    def game(sign):
        row = Effect(ROW.name, lambda room, other: (room.y == other.y) == (sign[0] > 0))
        east = Favour(EAST.name, lambda castle: sign[0] * furthest_east(castle))
        return bw.Castles(players=2, rooms=WITH_GALLERY, expansion=[east, row])

    variable = [1]
    first = game(variable)
    before, written_again = answers(first), answers(game([-1]))
    assert (before[1], written_again[1]) == ((3, 6), (-3, -6))
    assert all(old != new for old, new in zip(before, written_again, strict=True))
    variable[0] = -1
    scores, counts, _, shown = answers(first)
    assert (scores, counts, shown) == (*written_again[:2], written_again[3])


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_spreadsheet_holds_new_effects_and_types(ending, tmp_path):
    odd = Effect("=Near the Foyer", among="adjacent")
    rooms, path = (replace(GALLERY, effect=odd), LIBRARY), tmp_path / f"rooms.{ending}"
    bw.write_rooms(path, rooms)
    assert bw.read_rooms(path, expansion=[odd, WISDOM]) == rooms
    with pytest.raises(bw.RuleError, match=re.escape("expansion=[...]")):
        bw.read_rooms(path)


# Mistakes.


def with_parts(*parts, **rules):
    return bw.Castles(expansion=parts, **rules)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Favour("East", 3), "needs a function"),
        (lambda: Favour("East", lambda: 3), "lambda castle:"),
        (lambda: Favour("???", len), "a letter or a digit"),
        (lambda: Favour("East", furthest_east, points=2.5), "points must be"),
        (lambda: Favour("East", furthest_east, points=[5, 4, 3, 2, 1]), "the limit is 4"),
        (lambda: BonusCard("North", in_the_north, per=0), "per must be"),
        (lambda: Effect("near", lambda room: True), "lambda room, other:"),
        (lambda: Effect("near", among="conected"), "Did you mean 'connected'"),
        (lambda: Reward("Feast", "food"), "gives nothing"),
        (lambda: Reward("Feast", lambda castle, room: 1), "needs a type of room"),
        (lambda: Reward("Feast", "food", then="downstairs"), "The choices are"),
        (lambda: Reward("Feast", "food", marks=-1), "marks must be"),
        (lambda: with_parts(Favour("East", lambda castle: castle.east)), "'East' failed with"),
        (lambda: with_parts(Favour("East", lambda castle: None)), "`return` missing"),
        (lambda: with_parts(Favour("East", lambda c: [t.x for t in c.tiles])), "must give a num"),
        (lambda: with_parts(Favour("East", lambda castle: float("nan"))), "must give a number"),
        (lambda: with_parts(Favour("N", lambda c: max(t.x for t in c.tiles[1:]))), "default=0"),
        (lambda: with_parts(Favour("Most money", furthest_east)), "Rename it"),
        (lambda: with_parts(BonusCard("Living", in_the_north)), "Rename it"),
        (lambda: with_parts(EAST, BonusCard("furthest-east", in_the_north)), "Rename it"),
        (lambda: with_parts(Effect("Adjacent")), "Rename it"),
        (lambda: with_parts(Reward("Food", "food", 1)), "Rename it"),
        (lambda: with_parts(Reward("Feast", "fod", 1)), "Did you mean 'food'"),
        (lambda: with_parts(ROW), "is on no room"),
        (lambda: with_parts(ROW, GALLERY), r"rooms=\[\*ROOMS, room\]"),
        (lambda: with_parts(rooms=WITH_GALLERY), "needs its Effect in expansion"),
        (lambda: with_parts(rooms=WITH_LIBRARY), "needs a Reward for it in expansion"),
    ],
)
def test_a_mistake_is_named_before_the_game_starts(make, words):
    with pytest.raises(bw.RuleError, match=words):
        make()


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([Effect(ROW.name, lambda room, other: room.row)], "effect 'in the same row' failed"),
        ([ROW, Reward("Tips", "utility", lambda castle, room: 0.5)], "'Tips' must give a whole"),
        ([ROW, Reward("Tips", "utility", marks=lambda castle, room: -1)], "0 or more marks"),
        ([ROW, Favour("Late", lambda c: 1 // (3 - len(c.tiles)))], "'Late' failed with ZeroDiv"),
    ],
)
def test_a_function_that_fails_in_play_is_named(parts, words):
    with pytest.raises(bw.PlayError, match=words):
        bw.play(with_parts(*parts, rooms=WITH_GALLERY), "greedy", seed=0)
