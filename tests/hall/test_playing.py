"""A class sits down, plays, rates and plays again, and the teacher reads what happened."""

import gc
import json
import sys
import time

import pytest

import boardwidgets as bw
from tests.hall.clients import play_out
from tests.hall.games import Bids
from tests.view import wire


def test_one_link_fills_the_tables_one_by_one(host, visit):
    hall = host(Bids(players=3), ["human", "greedy", "human"], tables=2)
    assert [[link is None for link in row] for row in hall.links] == [[False, True, False]] * 2
    # Someone who came by a seat's own link keeps that seat while typing a name.
    visit(hall.links[0][0]).next("table")
    tokens = []
    for name in ("Ana", "Ben", "Cyd"):
        door = visit(hall.join_link)
        door.send("name", name=name)
        tokens.append(door.next("token"))
    seats = hall.links[0][2], hall.links[1][0], hall.links[1][2]
    assert tokens == [link.rpartition("/")[2] for link in seats]
    door.send("name", name="Cyd again")
    assert door.next("token") == tokens[-1]
    late = visit(hall.join_link)
    late.send("name", name="Dee")
    assert late.next("refusal") == "Every seat is taken. Ask your teacher."
    assert visit(seats[1]).at_step(0).values["_outline"]["names"] == ["Ben", "Bot 1", "Cyd"]


def test_a_table_plays_rates_and_plays_again(host, sit, tmp_path):
    hall = host()
    ana, ben = sit(hall.links[0])
    ana.send("rate", rating=5, comment="")
    assert ana.next("refusal") == "A game can be rated when it is over."
    time.sleep(0.05)
    play_out([ana, ben])
    ana.send("rate", rating=2, comment="first thoughts")
    ana.send("rate", rating=4, comment="=1+1 <b>fun</b>\n\u202ereally")
    ben.send("rate", rating=None, comment="Too short")
    ana.send("again")
    assert ben.until(lambda page: page.table["seats"][0]["wants_again"]).table["game"] == 0
    ben.send("again")
    ana.until(lambda page: page.table["game"] == 1)
    hall.close()

    playtest = bw.load_playtest(tmp_path)
    assert playtest.ratings.fillna(0).values.tolist() == [
        ["Bids", 0, 0, 0, "Ana", 4, "'=1+1 <b>fun</b> really"],
        ["Bids", 0, 0, 1, "Ben", 0, "Too short"],
    ]
    first, second = (bw.load(path, Bids) for path in sorted(tmp_path.glob("table*")))
    assert first.seed != second.seed and not second.moves
    decisions = playtest.decisions
    assert list(decisions["move"]) == list(first.moves)
    assert list(decisions["name"]) == ["Ana", "Ben", "Ana", "Ben"]
    assert set(decisions["by"]) == {"human"} and decisions["seconds"][0] >= 0.05
    with pytest.warns(
        UserWarning, match="^Left out table-00-game-01.json: The game is unfinished.$"
    ):
        assert list(bw.load_study(tmp_path, Bids).results["name"]) == ["Ana", "Ben"]


def test_a_page_is_sent_what_a_board_of_its_seat_shows(host, sit, tmp_path):
    ana, ben = sit(host().links[0])
    play_out([ana, ben])
    board = wire.present(bw.load(tmp_path / "table-00-game-00.json", Bids), viewer=1)
    assert wire.frames(ben.values) == wire.frames(board.values)


def test_a_player_who_looks_back_stays_there_and_cannot_move_there(host, sit):
    ana, ben = sit(host().links[0])
    ana.click("move", ana.moves[0])
    assert ana.change(step=0)["choices"] is None
    assert ana.click("move", "bid anything")["error"] == "It is not your move."
    ben.click("move", ben.at_step(1).moves[0])
    assert ana.at_step(2).values["step"] == 0
    assert ana.change(step=99)["choices"] and ana.values["step"] == 2


def test_a_change_of_price_replaces_the_move_in_the_record(host, sit, tmp_path):
    hall = host(bw.Castles(players=2), seed=1)
    players = sit(hall.links[0])
    while True:
        step, mover = players[0].table["step"], players[players[0].table["player"]]
        if revisions := mover.status["choices"]["revisions"]:
            break
        mover.click("move", mover.moves[0])
        assert all(player.at_step(step + 1) for player in players)
    before = bw.load(tmp_path / "table-00-game-00.json")
    assert mover.click("move", revisions[0]["move"])["error"] == ""
    after = bw.load(tmp_path / "table-00-game-00.json")
    assert after.moves != before.moves and len(after.variations) == 1
    assert list(hall.decisions["move"]) == [str(move) for move in after.moves]
    assert len(after.moves) == len(before.moves)


def test_a_seat_given_to_a_bot_shows_in_the_data(host, sit, visit, tmp_path):
    hall = host()
    ana, ben = sit(hall.links[0])
    ana.click("move", ana.moves[0])
    visit(hall.teacher_link).send("bot", table=0, seat=1)
    ana.at_step(2)
    ben.send("back")
    for player in (ana, ben):
        player.until(lambda page: page.table["step"] == 2 and not page.table["seats"][1]["bot"])
    play_out([ana, ben])
    assert list(hall.decisions["by"]) == ["human", "greedy", "human", "human"]
    assert list(bw.load_study(tmp_path, Bids).results["bot"]) == ["human", "human+greedy"]


def test_variants_share_their_deals_and_are_compared(host, sit, tmp_path):
    variants = {"plain": Bids(), "generous": Bids(bonus=7)}
    hall = host(variants, tables=13)
    for links in hall.links[:11]:
        play_out(sit(links))
    with pytest.raises(
        ValueError, match="needs 6 deals that every variant has finished, and there are 5"
    ):
        hall.compare()
    for links in hall.links[11:]:
        play_out(sit(links))
    found = bw.load_playtest(tmp_path, Bids).compare()
    plain, generous = (found.studies[name].results for name in variants)
    assert plain["seed"].nunique() == 6 and list(plain["seed"]) == list(generous["seed"])
    change = found.table.set_index(["variant", "measure"]).loc["generous", "score"]["change"]
    assert change == pytest.approx(7)
    assert found.finding.startswith("On the same 6 seeds, played by people")


def test_a_notebook_shows_the_tables_and_holds_a_seats_link_only_on_request(host):
    hall = host(seats=["human", "greedy"])
    shown, _ = hall._repr_mimebundle_()
    assert shown["text/plain"] == "<Hall of Bids: 1 table, open>"
    desk = hall._desk

    def click(kind, **fields):
        desk.set_state({"_request": {"id": kind, "message": {"kind": kind, **fields}}})
        return json.dumps(desk.get_state("_news"))

    assert hall.links[0][0] in click("link", table=0, seat=0)
    hidden = click("hide")
    assert hall.join_link in hidden
    assert hall.links[0][0] not in hidden and hall.teacher_link not in hidden
    assert "That is a bot's seat." in click("free", table=0, seat=1)
    hall.close()
    assert desk.get_state("_news")["_news"]["desk"]["closed"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"game": Bids}, r"Make a game from it: Bids\(\)"),
        ({"game": {}}, "The dict of variants is empty"),
        ({"game": {"a": Bids(), "b": Bids()}, "tables": 1}, "2 variants need 2 tables"),
        ({"seats": "greedy"}, "seats has no 'human'"),
        ({"seats": ["human", "humen"]}, "Did you mean 'human'"),
        ({"seats": ["human"]}, "has 2 seats, but the list has 1"),
        ({"tables": 101}, "tables must be from 1 to 100"),
        ({"address": ""}, "address is text such as"),
        ({"port": -1}, "port must be from 0 to 65,535"),
        ({"seed": "secret"}, "A seed is a whole number"),
    ],
)
def test_a_wrong_argument_is_refused_before_anything_is_written(arguments, words, tmp_path):
    with pytest.raises((TypeError, ValueError), match=words):
        bw.host(**{"game": Bids(), **arguments}, records=tmp_path / "class")
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("boardwidgets.hall.hosting.find_spec", lambda name: name != "segno")
    with pytest.raises(ModuleNotFoundError, match=r"need segno\. Run: pip install segno$"):
        bw.host(Bids())


def test_with_no_folder_each_set_of_rules_gets_its_own(host, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    first, changed, again = (host(Bids(bonus=bonus), records=None) for bonus in (0, 1, 0))
    assert first.records == again.records != changed.records
    assert first.records.parent == tmp_path / "playtests"


def test_a_name_is_given_once_and_a_double_tap_is_no_fault(host, visit):
    hall = host(tables=2)
    ana = visit(hall.links[0][0])
    for _ in range(2):
        ana.send("name", name="Ana")
    ana.until(lambda page: page.table and page.table["seats"][0]["name"])
    for page in (visit(hall.join_link), visit(hall.links[0][1])):
        page.send("name", name="ANA")
        assert page.next("refusal").startswith("ANA has a seat already.")
    page.send("name", name="\N{ZERO WIDTH SPACE}")
    assert "at least one letter" in page.next("refusal")
    page.send("name", name="\N{WOLF FACE}")
    assert ana.at_step(0).values["_outline"]["names"] == ["Ana", "\N{WOLF FACE}"]
    assert "refusal" not in ana.last


def replace_player(hall, visit, seat, name):
    desk, old_link = visit(hall.teacher_link), hall.links[0][seat]
    desk.send("free", table=0, seat=seat)
    desk.until(lambda _: hall.links[0][seat] != old_link)
    newcomer = visit(hall.links[0][seat])
    newcomer.send("name", name=name)
    return newcomer.until(lambda page: page.table and page.table["seats"][seat]["name"] == name)


def test_a_decision_stays_with_the_person_who_made_it(host, sit, visit):
    hall = host()
    ana, ben = sit(hall.links[0])
    ana.click("move", ana.moves[0])
    dee = replace_player(hall, visit, 0, "Dee")
    ben.until(lambda page: page.values["_outline"]["names"][0] == "Dee")
    play_out([dee, ben])
    assert list(hall.decisions["name"]) == ["Ana", "Ben", "Dee", "Ben"]


def test_whoever_sits_down_at_a_finished_game_gets_the_next(host, sit, visit):
    hall = host()
    ana, ben = sit(hall.links[0])
    play_out([ana, ben])
    ana.send("again")
    assert replace_player(hall, visit, 1, "Dee").table["game"] == 1


def test_playing_again_takes_the_seat_back_from_a_bot(host, sit, tmp_path):
    hall = host(seats=["human", "random"])
    (ana,) = sit(hall.links[0])
    hall.give_to_bot(0, 0)
    ana.at_step(4).send("again")
    assert ana.until(lambda page: page.table["game"] == 1).table["seats"][0]["bot"] is None
    # No person made a move in the first game, so it says nothing about people.
    assert bw.load(tmp_path / "table-00-game-00.json", Bids).seats == ("greedy", "random")


def test_a_copy_counts_once_and_a_damaged_game_is_left_out(host, sit, tmp_path):
    hall = host({"plain": Bids(), "generous": Bids(bonus=7)}, tables=16)
    # The first table never begins, yet its variant is the one to compare with.
    for links in hall.links[1:]:
        play_out(sit(links))
    record = (tmp_path / "table-02-game-00.json").read_text("utf-8")
    (tmp_path / "copy of table-02-game-00.json").write_text(record, "utf-8")
    damaged = tmp_path / "table-04-game-00.json"
    damaged.write_text(damaged.read_text("utf-8").replace("bid card", "bad card"), "utf-8")
    with pytest.warns(UserWarning, match="^Left out copy of table-02.* the same game as table-02"):
        assert len(hall.decisions) == 15 * 4
    (tmp_path / "copy of table-02-game-00.json").unlink()
    with pytest.warns(UserWarning, match="^Left out table-04-game-00.json: The record is damaged"):
        studies = hall.compare().studies
    assert list(studies) == ["plain", "generous"]
    assert studies["plain"].results["seed"].nunique() == 6
    with pytest.raises(bw.RecordError, match="pass its class"):
        bw.load_playtest(tmp_path).compare()


def test_python_is_tuned_until_the_last_hall_closes(host, tmp_path):
    def settings():
        return sys.getswitchinterval(), gc.get_threshold()

    usual = settings()
    first, second = host(), host(records=tmp_path / "other")
    first.close()
    first.close()
    assert settings()[0] < usual[0]
    second.close()
    assert settings() == usual
