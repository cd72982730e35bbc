"""A class sits down, plays, rates and plays again, and the teacher reads what happened."""

import gc
import json
import resource
import sys
import time
from types import SimpleNamespace

import pytest

import boardwidgets as bw
from boardwidgets.classroom.hall import saving
from tests.board import wire
from tests.classroom.hall.clients import play_out
from tests.classroom.hall.games import Bids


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
    late.until(lambda page: page.last.get("door", {}).get("place") == 1)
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
    board = wire.present(bw.load(tmp_path / "table-00-game-00.json", Bids), ["random", "human"])
    assert wire.frames(ben.values) == wire.frames(board.values)


def test_a_player_who_looks_back_stays_there_and_cannot_move_there(host, sit):
    ana, ben = sit(host().links[0])
    ana.click("move", ana.moves[0])
    assert ana.change(step=0)["choices"] is None
    assert ana.click("move", "bid anything")["error"] == "It is not your move."
    ben.click("move", ben.at_step(1).moves[0])
    assert ana.at_step(2).values["step"] == 0
    assert ana.change(step=99)["choices"] and ana.values["step"] == 2


def test_after_a_change_of_price_each_time_stays_with_its_room(host, sit, tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(saving, "time", SimpleNamespace(monotonic=lambda: clock.now))
    hall = host(bw.Castles(players=2), seed=1)
    players = sit(hall.links[0])

    def click(move, seconds):
        step, mover = players[0].table["step"], players[players[0].table["player"]]
        clock.now += seconds
        assert mover.click("move", move or mover.moves[0])["error"] == ""
        assert all(player.at_step(step + (not move)) for player in players)
        return mover

    def times():
        priced = hall.decisions[hall.decisions["move"].str.startswith("price")]
        return {row.move.split()[1]: row.seconds for row in priced.itertuples()}

    while len(times()) < 3:
        mover = click(None, 10 * 2 ** len(times()))
    first, second, third = times()
    assert times() == {first: 10, second: 20, third: 40}
    before = bw.load(tmp_path / "table-00-game-00.json")
    swap = f"{first} onto price-{str(before.moves[-2]).split()[2]}"
    assert swap in [each["move"] for each in mover.status["choices"]["revisions"]]
    click(swap, 5)
    after = bw.load(tmp_path / "table-00-game-00.json")
    assert after.moves != before.moves and len(after.variations) == 1
    assert list(hall.decisions["move"]) == [str(move) for move in after.moves]
    assert times() == {first: 15, second: 20, third: 40}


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


def test_a_notebook_shows_the_links_and_stores_none(host, monkeypatch, capsys):
    hall = host(seats=["human", "greedy"])
    sent = []
    monkeypatch.setattr("anywidget.AnyWidget.send", lambda desk, message: sent.append(message))
    shown, _ = hall._repr_mimebundle_()
    assert shown["text/plain"] == "<Hall of Bids: 1 table, open>"
    desk = hall._server.desk

    def click(kind, **fields):
        sent.clear()
        desk.set_state({"_request": {"id": kind, "message": {"kind": kind, **fields}}})
        return json.dumps(sent)

    assert hall.links[0][0] in click("link", table=0, seat=0)
    stored = json.dumps([shown, desk.get_state(), repr(desk)]) + capsys.readouterr().out
    for link in (hall.links[0][0], hall.join_link, sent[-1]["desk"]["tables"][0]["watch"]):
        assert link.rpartition("/")[2] not in stored
    click("hide")
    hidden = json.dumps(sent[-1])
    assert hall.join_link in hidden
    assert hall.links[0][0] not in hidden and hall.teacher_link not in hidden
    assert "That is a bot's seat." in click("free", table=0, seat=1)
    hall.close()
    assert sent[-1]["desk"]["closed"]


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
    monkeypatch.setattr(
        "boardwidgets.classroom.hall.hosting.find_spec", lambda name: name != "segno"
    )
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


def test_a_newcomer_has_no_part_in_the_last_game(host, sit, visit):
    hall = host()
    players = sit(hall.links[0])
    play_out(players)
    winner = [seat["wins"] for seat in players[0].table["seats"]].index(True)
    dee = replace_player(hall, visit, winner, "Dee")
    dee.send("rate", rating=5, comment="")
    assert dee.next("refusal") == "Only its players can rate a game."
    reopened = visit(host().links[0][winner]).at_step(4)
    for page in (dee, reopened):
        own, other = page.table["seats"][winner], page.table["seats"][1 - winner]
        assert (own["wins"], own["score"], own["wants_again"]) == (False, None, True)
        assert other["score"] > 0


def join(visit, hall, name, browser=None):
    door = visit(hall.join_link, browser=browser or name)
    door.send("name", name=name)
    return door.until(lambda page: "token" in page.last or page.last.get("door", {}).get("place"))


def test_those_who_wait_are_seated_at_a_new_table(host, visit):
    hall = host({"plain": Bids(), "generous": Bids(bonus=7)}, ["human", "greedy"])
    _, _, cyd, dee, eve = (join(visit, hall, name) for name in ("Ana", "Ben", "Cyd", "Dee", "Eve"))
    assert hall.waiting == ["Cyd", "Dee", "Eve"] and eve.last["door"]["place"] == 3
    twin = visit(hall.join_link)
    twin.send("name", name="dee")
    assert twin.next("refusal").startswith("dee is waiting already.")

    # Cyd's phone sleeps. She keeps her place, and holds nobody up.
    cyd.close()
    desk = visit(hall.teacher_link)
    desk.until(
        lambda page: page.last.get("desk") and not page.last["desk"]["waiting"][0]["connected"]
    )
    assert hall.add_table() == 2
    assert hall.links[2][0].endswith(dee.next("token"))
    desk.send("add")
    assert (token := eve.next("token")) and hall.links[3][0].endswith(token)
    visit(hall.links[3][0]).at_step(0)

    again = host({"plain": Bids(), "generous": Bids(bonus=7)}, ["human", "greedy"])
    assert again.links == hall.links and again.waiting == ["Cyd"]
    assert bw.load(hall.records / "table-03-game-00.json", Bids).game.bonus == 7
    cyd = visit(again.join_link, browser="Cyd")
    visit(again.teacher_link).send("free", table=0, seat=0)
    assert (token := cyd.next("token")) and again.links[0][0].endswith(token)
    assert again.waiting == []


def test_a_call_with_more_tables_adds_them_up_to_the_limit(host):
    links = host().links
    hall = host(tables=100)
    assert hall.links[:1] == links and len(hall.links) == 100
    with pytest.raises(ValueError, match="at most 100 tables"):
        hall.add_table()


def test_a_browser_gets_one_seat(host, visit):
    hall = host(tables=2)
    tabs = [visit(hall.join_link, browser="phone") for _ in range(2)]
    for tab, name in zip(tabs, ("Ana", "Ana again"), strict=True):
        tab.send("name", name=name)
        assert hall.links[0][0].endswith(tab.next("token"))
    # The teacher gives the link to a phone that had lost it.
    visit(hall.links[0][0], browser="other").next("table")
    hall = host(tables=2)
    for browser in ("phone", "other"):
        assert hall.links[0][0].endswith(visit(hall.join_link, browser=browser).next("token"))
    assert visit(hall.join_link).next("door")["free"] == 3


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Zoë", "zoe\N{COMBINING DIAERESIS}"),
        ("Mary Ann", " mary\N{NO-BREAK SPACE} ann "),
        ("O'Neil", "O’Neil"),
        ("Ana", "\N{FULLWIDTH LATIN CAPITAL LETTER A}na\N{ZERO WIDTH SPACE}"),
    ],
)
def test_a_name_is_the_same_on_every_keyboard(host, visit, name, typed):
    hall = host()
    join(visit, hall, name, "first")
    door = visit(hall.join_link)
    door.send("name", name=typed)
    assert "has a seat already" in door.next("refusal")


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


def test_a_hall_leaves_the_users_python_as_it_was(host, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 10_000))
    monkeypatch.setattr(resource, "setrlimit", lambda *_: pytest.fail("The limit was changed."))
    usual = sys.getswitchinterval(), gc.get_threshold()
    hall = host(tables=40)
    assert (sys.getswitchinterval(), gc.get_threshold()) == usual
    assert hall._server.max_connections == 192
