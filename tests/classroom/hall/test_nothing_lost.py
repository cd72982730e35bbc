"""A killed process, a full disk, a hung bot and a failing game lose no move."""

import json
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from threading import Event
from urllib.parse import urlsplit

import pytest

import boardwidgets as bw
from boardwidgets.classroom.hall import hosting, tables
from tests.board import wire
from tests.classroom.hall import games
from tests.classroom.hall.clients import in_plain_text, play_out
from tests.classroom.hall.games import Bidding, Bids, BrokenBids

RECORD = "table-00-game-00.json"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def test_the_same_call_takes_up_a_killed_process(host, visit, sit, closing, tmp_path):
    command = ["host", f"{games.__file__}:Bids", "--rules", "bonus=2", "--records", tmp_path]
    run = [sys.executable, "-c", "from boardwidgets.cli import main; main()", *command]
    process = closing.enter_context(subprocess.Popen(run, stdout=subprocess.PIPE, text=True))
    closing.callback(process.kill)
    printed = "".join(process.stdout.readline() for _ in range(4))
    assert printed.startswith("Only this computer can reach the tables.")
    join_link, teacher_link = re.findall(r"http://\S+", printed)
    desk, links = visit(teacher_link), []
    for seat in range(2):
        desk.send("link", table=0, seat=seat)
        desk.until(lambda page: (page.last.get("desk", {}).get("shown") or {}).get("seat") == seat)  # noqa: B023
        links.append(desk.last["desk"]["shown"]["link"])
    ana, ben = sit(links)
    with pytest.raises(OSError, match="Another kernel or terminal is hosting"):
        host(Bids(bonus=2))
    ana.click("move", move := ana.moves[0])
    process.kill()
    process.wait()

    hall = host(Bids(bonus=2))
    assert (hall.links, hall.join_link, hall.teacher_link) == ([links], join_link, teacher_link)
    ana_again, ben = (visit(link).at_step(1) for link in links)
    assert wire.frames(ana_again.values) == wire.frames(ana.values)
    play_out([ana_again, ben])
    assert list(hall.decisions["name"]) == ["Ana", "Ben", "Ana", "Ben"]
    assert hall.decisions["move"][0] == move
    # Nobody knows for how long Ben thought while the hall was closed.
    assert list(hall.decisions["seconds"].isna()) == [False, True, False, False]


def test_running_the_cell_again_replaces_the_open_hall(host, visit, sit):
    old = host(seats=["human", "greedy"])
    (ana,) = sit(old.links[0])
    ana.click("move", ana.moves[0])
    ana.at_step(2)
    new = host(seats=["human", "greedy"])
    assert new.links == old.links and "closed" in repr(old)
    assert ana.closing() == (1013, "The hall is closed.")
    old.close()
    assert len(visit(new.links[0][0]).at_step(2).moves) == 2


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"game": Bids(bonus=1)}, "bonus is 0, not 1"),
        ({"game": bw.Wolves()}, r"it is of \['Bids'\], not \['Wolves'\]"),
        ({"game": {"Bids": bw.Wolves()}}, "it is of Bids, not Wolves"),
        ({"seats": ["human", "random"]}, r"seats is \['human', 'human'\]"),
        ({"seed": 5}, "it has another seed"),
    ],
)
def test_another_call_on_the_folder_changes_nothing(host, sit, tmp_path, changed, words):
    ana, _ = sit(host().links[0])
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"holds another playtest: {words}"):
        host(**changed)
    assert contents(tmp_path) == before
    ana.click("move", ana.moves[0])
    assert ana.values["step"] == 1


def test_a_port_in_use_is_named_and_another_can_be_given(host):
    with host() as hall:
        link = urlsplit(hall.links[0][0])
    with socket.create_server(("127.0.0.1", link.port)):
        with pytest.raises(OSError, match=f"Port {link.port} is in use"):
            host()
        assert urlsplit(host(port=0).links[0][0]).path == link.path


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"version": 2}, "comes from a newer version"),
        ({"port": "80"}, "'port' must be a whole number"),
        ({"chairs": [[]]}, "its chairs do not fit its tables"),
    ],
)
def test_a_damaged_list_of_seats_is_refused(host, tmp_path, damage, words):
    host().close()
    path = tmp_path / ".hall.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | damage), encoding="utf-8")
    with pytest.raises(bw.RecordError, match=words):
        host()


def test_a_damaged_record_stops_its_table_and_is_not_written_over(host, visit, sit, tmp_path):
    with host(tables=2) as hall:
        sit(hall.links[0])
    (tmp_path / RECORD).write_text("{", encoding="utf-8")
    hall = host(tables=2)
    hall.give_to_bot(0, 0)
    assert (
        visit(hall.links[0][1]).next("table")["error"] == "This table has stopped with RecordError."
    )
    play_out(sit(hall.links[1]))
    assert f"{RECORD}: The file is cut off" in str(hall.errors[0])
    assert (tmp_path / RECORD).read_bytes() == b"{"


def test_a_move_that_cannot_be_saved_is_not_made(host, sit, tmp_path):
    hall = host()
    ana, ben = sit(hall.links[0])
    (tmp_path / RECORD).chmod(0o444)
    assert (
        ana.click("move", ana.moves[0])["error"] == "That could not be saved, so it does not count."
    )
    assert ben.until(lambda page: page.table["error"]).values["step"] == ana.values["step"] == 0
    assert isinstance(hall.errors[0].__cause__, PermissionError)
    (tmp_path / RECORD).chmod(0o644)
    play_out([ana, ben])
    assert hall.errors == {} and len(hall.decisions) == 4


def test_a_hung_bot_holds_up_only_its_table_and_can_be_replaced(host, sit, visit, closing):
    release = Event()
    closing.callback(release.set)

    def sleepy(state, rng):
        release.wait()

    hall = host(seats=[sleepy, "human"], tables=2)
    for links in hall.links:
        sit(links)
    # Even its own table still takes a phone back.
    ana = visit(hall.links[1][1]).at_step(0)
    assert ana.status["bot"] == "thinking"
    hall.give_to_bot(1, 0, "random")
    ana.at_step(1)
    hall.close()
    assert hall.decisions[["table", "by"]].values.tolist() == [[1, "random"]]


def test_a_failing_game_stops_only_its_table_and_tells_no_secret(host, sit, tmp_path):
    hall = host({"broken": BrokenBids(), "sound": Bids()})
    ana, ben = sit(hall.links[0])
    words = "The game failed at move 1 with ValueError. No move is lost."
    assert ana.click("move", ana.moves[0])["error"] == words
    assert ben.until(lambda page: page.table["error"]).table["error"] == words
    play_out(sit(hall.links[1]))
    match = bw.load(tmp_path / RECORD, BrokenBids)
    assert list(hall.errors) == [0] and str(match.seed) in str(hall.errors[0])
    for secret in (str(match.seed), *match.states[0].hands[1]):
        assert secret not in in_plain_text(ana.heard)


def test_a_failing_bot_is_reported(host, sit):
    hall = host(seats=[lambda state, rng: 1 / 0, "human"])
    (ana,) = sit(hall.links[0])
    ana.until(lambda page: page.table["error"])
    assert ana.table["error"].startswith(
        "The bot of Bot 0 failed at move 1 with ZeroDivisionError."
    )
    assert ana.status["bot"] == "stopped" and hall.errors[0].blame == "bot"


def test_a_copy_without_its_hidden_file_goes_on(host, sit, visit, tmp_path, capsys):
    with host() as hall:
        ana, _ = sit(hall.links[0])
        ana.click("move", ana.moves[0])
    assert "go on" not in capsys.readouterr().out
    (tmp_path / ".hall.json").unlink()
    for other, words in [(bw.Wolves(), "it is of Bids, not Wolves"), (Bids(bonus=1), "bonus is 0")]:
        with pytest.raises(ValueError, match=f"holds another playtest: {words}"):
            host(other)
    ana = visit(host().links[0][0])
    assert ana.at_step(1).values["_outline"]["names"] == ["Ana", "Ben"]
    assert f"The games in {tmp_path} go on." in capsys.readouterr().out


def test_a_file_is_no_folder_for_the_records(host, tmp_path):
    (tmp_path / "class").touch()
    with pytest.raises(NotADirectoryError, match="class is a file"):
        host(records=tmp_path / "class")


@pytest.fixture
def full_disk(monkeypatch):
    """No record can be written while this is set."""
    is_full, write = Event(), tables.SavedGame._write

    def unless_full(*arguments, **options):
        if is_full.is_set():
            raise OSError(28, "No space left on device")
        write(*arguments, **options)

    monkeypatch.setattr(tables.SavedGame, "_write", unless_full)
    monkeypatch.setattr(tables, "RETRY_SECONDS", 0.02)
    return is_full


def test_a_table_goes_on_by_itself_when_it_can_save_again(host, visit, full_disk):
    def filling(state, rng):
        if not state.bids[1]:
            full_disk.set()
        return state.legal_moves()[0]

    def fails_and_then(condition):
        ana.until(lambda page: page.table and page.table["error"] == "The game cannot be saved.")
        full_disk.clear()
        ana.until(lambda page: condition(page.table) and not page.table["error"])

    hall = host(seats=["human", filling])
    full_disk.set()
    ana = visit(hall.links[0][0])
    ana.send("name", name="Ana")
    fails_and_then(lambda table: table["step"] == 0)
    ana.click("move", ana.moves[0])
    fails_and_then(lambda table: table["step"] == 2)
    ana.click("move", ana.moves[0])
    ana.at_step(4)
    full_disk.set()
    ana.send("rate", id="a", rating=3, comment="")
    ana.send("again")
    fails_and_then(lambda table: table["game"] == 1)
    assert hall.errors == {} and len(hall.decisions) == 4


def test_a_rating_is_answered_once_it_is_in_the_record_of_its_game(host, sit, full_disk):
    hall = host(seats=["human", "greedy"])
    (ana,) = sit(hall.links[0])
    hall.give_to_bot(0, 0)
    ana.at_step(4).send("again", game=0)
    ana.until(lambda page: page.table["game"] == 1)
    late = {"id": "late", "game": 0, "rating": 2, "comment": "Slow"}
    full_disk.set()
    ana.send("rate", **late)
    assert ana.next("refusal") == "Your rating cannot be saved yet." and "answered" not in ana.last
    full_disk.clear()
    ana.send("rate", **late)
    assert ana.next("answered") == "late"
    assert hall.ratings.values.tolist() == [["Bids", 0, 0, 0, "Ana", 2, "Slow"]]
    ana.send("rate", id="erased", game=0, rating=None, comment="")
    assert ana.next("answered") == "erased" and hall.ratings.empty
    (hall.records / RECORD).unlink()
    ana.send("rate", **late)
    assert ana.next("answered") == "late" and "record is gone" in ana.last["refusal"]


def test_a_call_that_fails_leaves_the_hall_working(host, sit, visit, tmp_path):
    hall = host()
    ana, ben = sit(hall.links[0])
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OSError, match="in use"):
        host(port=taken.getsockname()[1])
    with pytest.raises(ValueError, match="Browsers refuse port 6000"):
        host(port=6000)
    (tmp_path / ".hall.json").chmod(0o400)
    with pytest.raises(PermissionError):
        host()
    (tmp_path / ".hall.json").chmod(0o600)
    play_out([ana, ben])
    assert visit(hall.links[0][0]).at_step(4) and "open" in repr(hall)


@pytest.mark.parametrize("in_same_kernel", [True, False])
def test_a_hall_whose_folder_was_deleted_writes_no_more(host, sit, tmp_path, in_same_kernel):
    old = host()
    ana, _ = sit(old.links[0])
    shutil.rmtree(tmp_path)
    if not in_same_kernel:
        del hosting._open_halls[tmp_path]
    new = host()
    players, before = sit(new.links[0]), contents(tmp_path)
    if not in_same_kernel:
        assert "could not be saved" in ana.click("move", ana.moves[0])["error"]
    with pytest.raises((OSError, ValueError), match="The hall is closed"):
        old.give_to_bot(0, 0)
    old.close()
    assert contents(tmp_path) == before
    play_out(players)


EDITS = {
    "scores": lambda state, old: [-score for score in old(state)],
    "legal_moves": lambda state, old: [move.replace("bid", "play") for move in old(state)],
}


@pytest.mark.parametrize("method", EDITS)
def test_an_edited_game_starts_again_beside_its_old_games(
    host, sit, visit, tmp_path, monkeypatch, capsys, method
):
    folder = tmp_path / "class"
    old = host(records=folder)
    ana, ben = sit(old.links[0])
    play_out([ana, ben])
    ana.send("rate", rating=4, comment="")
    ana.next("answered")
    record, unedited = (folder / RECORD).read_bytes(), getattr(Bidding, method)

    # A slip of the finger moves nothing, and closes nothing.
    monkeypatch.setattr(Bidding, method, lambda state: 1 / 0)
    with pytest.raises(bw.RecordError, match=r"ZeroDivisionError.* Mend the game"):
        host(records=folder)
    assert "open" in repr(old)

    monkeypatch.setattr(Bidding, method, lambda state: EDITS[method](state, unedited))
    hall = host(records=folder)
    assert f"moved to {folder}-old-1." in capsys.readouterr().out
    assert (tmp_path / "class-old-1" / RECORD).read_bytes() == record
    assert hall.links == old.links and hall.ratings.empty
    assert len(bw.load_playtest(tmp_path / "class-old-1").ratings) == 1
    play_out([visit(link).at_step(0) for link in hall.links[0]])
    assert bw.load(folder / RECORD, Bids).seed != json.loads(record)["seed"]
    assert len(host(records=folder).decisions) == 4 and not (tmp_path / "class-old-2").exists()


@pytest.mark.parametrize("rule", ["bonus", "players"])
def test_an_edited_default_is_an_edited_game(host, sit, tmp_path, rule):
    sit(host(records=tmp_path / "class").links[0])
    edited = dataclass(frozen=True)(
        type("Bids", (Bids,), {rule: 3, "__annotations__": {rule: int}})
    )
    assert len(host(edited(), records=tmp_path / "class").links[0]) == edited().players
    assert bw.load(tmp_path / "class-old-1" / RECORD, Bids).game == Bids()
