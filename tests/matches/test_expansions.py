"""All that stores or sends a game carries its expansion, and no file holds its code."""

import json
import math
from dataclasses import replace
from functools import partial, wraps

import pytest

import boardwidgets as bw
from boardwidgets.board.takeover import game_in
from boardwidgets.cli import main
from boardwidgets.core.source import game_source
from boardwidgets.games.castles import Favour
from boardwidgets.games.wolves import Pig, Power, Scoring
from boardwidgets.matches.match import begin
from tests.classroom.hall.clients import Client


def wolves(points=7):
    return bw.Wolves(players=2, expansion=[Scoring("Mine", lambda house: points * house.height)])


def castles(points=7):
    favour = Favour("Mine", lambda castle: 9999 + points * sum(tile.x for tile in castle.tiles))
    return bw.Castles(players=2, room_cards=9, expansion=[favour])


@pytest.fixture(params=[wolves, castles])
def make(request):
    """Makes a game with a part called Mine, as running its cell would."""
    return request.param


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


def without(game):
    return replace(game, expansion=())


def test_a_record_opens_with_its_parts_and_says_why_not_otherwise(make, path):
    game = make()
    match = bw.play(game, "random", seed=1)
    match.save(path)
    assert "lambda" not in path.read_text() and "('Mine')" in repr(game)
    assert bw.load(path, game=game) == match
    assert bw.load(path, game=make()).states[-1].scores() == match.states[-1].scores()
    for other in (None, type(game), without(game)):
        with pytest.raises(bw.RecordError, match=r"needs an expansion with \w+\('Mine'\)"):
            bw.load(path, game=other)
    renamed = replace(game, expansion=[replace(game.expansion[0], name="Yours")])
    with pytest.raises(bw.RecordError, match=r"'Mine'.* that you passed has \w+\('Yours'\)"):
        bw.load(path, game=renamed)
    with pytest.raises(bw.RecordError, match=r"The code of \w+\('Mine'\) has changed"):
        bw.load(path, game=make(-1))
    assert bw.load(path, make(-1), rescore=True).states[-1].scores() != match.states[-1].scores()


def test_a_record_with_no_expansion_does_not_name_one(make, path):
    bw.play(without(make()), "random", seed=1).save(path)
    assert "expansion" not in path.read_text()
    with pytest.warns(UserWarning, match=r"expansion is \[\], not \['Mine'\]"):
        assert bw.load(path, game=make()).game == without(make())


def test_a_change_is_noticed_in_an_unfinished_game(path):
    begin(wolves(), ["human"] * 2, 3).play("start yellow 2").save(path)
    assert len(bw.load(path, wolves()).moves) == 1
    with pytest.raises(bw.RecordError, match=r"Scoring\('Mine'\) has changed"):
        bw.load(path, wolves(8))


def test_the_numbers_of_a_part_come_from_the_file(path):
    game = bw.Wolves(expansion=[Power("Gold", 8, points=5)])
    bw.play(game, "random", seed=1).save(path)
    with pytest.warns(UserWarning, match="expansion.Gold.points is 5, not 6"):
        assert bw.load(path, bw.Wolves(expansion=[Power("Gold", 8, points=6)])).game == game
    record = json.loads(path.read_text())
    part = record["rules"]["expansion"][0]
    for damage in (7, [7], [{"part": []}], [part | {"effect": "exit"}], [part | {"points": "x"}]):
        record["rules"]["expansion"] = damage
        path.write_text(json.dumps(record))
        with pytest.raises(bw.RecordError):
            bw.load(path, game)


def test_a_study_is_played_by_workers_and_saved(make, path):
    game = make()
    study = bw.simulate(game, "random", games=4, seed=1, jobs=2, progress=False)
    study.save(path)
    opened = bw.load_study(path, game=make())
    assert opened.results.equals(study.results)
    assert list(opened.match(0).states[-1].scores()) == list(study.results.score[:2])
    with pytest.raises(bw.RecordError, match="needs an expansion"):
        bw.load_study(path)
    with pytest.raises(bw.RecordError, match=r"'Mine'\) changed"):
        bw.load_study(path, game=make(-1))


def test_a_study_is_refused_if_an_edit_changes_only_its_last_game(path):
    study = bw.simulate(wolves(), "random", games=30, seed=1, jobs=1, progress=False)
    study.save(path)
    rare = max(study.match(-1).states[-1].verdicts, key=lambda house: house.height)
    edited = Scoring("Mine", lambda house: 7 * house.height + (house == rare))
    with pytest.raises(bw.RecordError, match="Game 29 does not replay"):
        bw.load_study(path, game=bw.Wolves(players=2, expansion=[edited]))


def test_variants_are_named_by_their_parts():
    game, options = wolves(), {"bots": "random", "games": 10, "seed": 1, "progress": False}
    names = ["expansion=none", "expansion=Mine"]
    assert list(bw.compare([without(game), game], **options).studies) == names
    assert list(bw.sweep(game, "expansion", [[], game.expansion], **options).studies) == names
    many = replace(game, expansion=[Scoring(f"Rule number {n}", n) for n in range(6)])
    assert list(bw.compare([without(game), many], **options).studies)[1] == "expansion=6 parts"
    flat = bw.Wolves(expansion=[Scoring("Flat", 1, per="seat")])
    low, high = bw.sweep(flat, "expansion.Flat.points", [1, 4], **options).studies.values()
    assert set(high.results.score - low.results.score) == {3}


def test_a_puzzle_is_saved_and_marked(make, path, tmp_path):
    state, plain = make().start(3), without(make()).start(4)
    move = str(state.legal_moves()[0])
    bw.Puzzle(state, "Begin.", answers=[move]).save(path)
    with pytest.raises(bw.RecordError, match="needs an expansion"):
        bw.load_puzzle(path)
    puzzle = bw.load_puzzle(path, game=make())
    (tmp_path / "class").mkdir()
    begin(state, ["human"] * 2, 0).play(move).save(tmp_path / "class" / "ada.json")
    other = bw.Puzzle(plain, "Begin.", answers=[str(plain.legal_moves()[0])])
    assert list(bw.mark([other, puzzle], tmp_path / "class").iloc[0, 1:3]) == [False, True]


def test_a_puzzle_is_refused_if_its_answer_scores_otherwise(path):
    bw.Puzzle(wolves().start(3), "Begin.", answers=["start yellow 2"]).save(path)
    with pytest.raises(bw.RecordError, match=r"Scoring\('Mine'\) changed"):
        bw.load_puzzle(path, game=wolves(8))


def test_an_entry_of_a_league_can_score_a_position(tmp_path):
    (tmp_path / "ada.py").write_text(
        "def bot(state, rng):\n"
        "    return max(state.legal_moves(), key=lambda m: state.play(m).scores()[state.player])"
    )
    ranking = bw.tournament(wolves(), [tmp_path, "random"], games=6, seed=1, progress=False)
    assert not len(ranking.errors)


def test_a_hall_goes_on_until_a_part_is_edited(tmp_path, capsys):
    host = partial(bw.host, seats=["human", "random"], records=tmp_path / "class", seed=1)
    with host(wolves()) as hall:
        ada = Client(hall.links[0][0])
        ada.send("name", name="Ada")
        ada.click("move", ada.at_step(0).moves[0])
        ada.at_step(2)
        ada.close()
    with host(wolves()) as hall:
        assert len(hall.decisions) >= 2
    with pytest.raises(ValueError, match=r"another playtest: its expansion is .*Mine"):
        host(without(wolves()))
    with host(wolves(8)) as hall:
        assert hall.decisions.empty and "class-old-1" in capsys.readouterr().out


# A page gets the source of each function.


def test_a_page_can_be_played_on(make, tmp_path):
    match = bw.play(make(), "random", seed=1)
    bw.Board(match, steps=(0, 3)).to_html(tmp_path / "page.html", playable=True)


BONUS = {"red": 2}


def doubled(function):
    @wraps(function)
    def wrapper(house):
        return 2 * function(house)

    return wrapper


@doubled
def by_colour(house):
    return BONUS.get(house.colour, 0)


def times(factor, house, *, less=1):
    return math.floor(factor * house.height) - less


def test_functions_reach_a_page_however_they_were_made():
    one, other = lambda house: 10, lambda house: (lambda: 200)()
    parts = [
        *(Scoring(f"Loop {n}", lambda house, n=n: n) for n in (1000, 2000)),
        Scoring("One", one),
        Scoring("Other", other, when=bool),
        Scoring("Wrapped", by_colour),
        Scoring("Partial", partial(times, 20_000.0)),
        Pig("Idle", lambda table: None, text='"Quoted"'),
    ]
    rules = bw.Wolves(players=2, expansion=parts).to_rules()
    game = game_in({"class": "Wolves", "source": game_source(bw.Wolves, parts), "rules": rules})
    assert game.position(houses=["red 1", ""]).scores()[0] == 7 + 3000 + 210 + 4 + 19_999
    with pytest.raises(ValueError, match=r"in Scoring\('Lost'\), the source of <lambda> cannot"):
        game_source(bw.Wolves, [Scoring("Lost", eval("lambda house: 1"))])


def test_the_command_takes_the_parts_from_a_file(path, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from boardwidgets.games.wolves import Scoring, Wolves\n"
        "game = Wolves(players=2, expansion=[Scoring('Mine', lambda house: 7 * house.height)])"
    )
    bw.play(wolves(), "random", seed=1).save(path)
    page = tmp_path / "page.html"
    main(["export", str(path), "--game", str(tmp_path / "mine.py"), "--playable", "-o", str(page)])
    assert page.exists()
