"""A page gets its own seat's view, and may do nothing but play that seat."""

import socket
import stat
import sys
from http.client import HTTPConnection
from threading import Barrier
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from websockets.exceptions import InvalidStatus

import boardwidgets as bw
from boardwidgets.board.protocol import REQUESTS
from boardwidgets.classroom.hall import server
from tests.classroom.hall.clients import in_plain_text, play_out
from tests.classroom.hall.games import Bids, DrawnBids

RECORD = "table-00-game-00.json"


def get(link, **headers):
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc)
    connection.request("GET", address.path, headers=headers)
    response = connection.getresponse()
    answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_nobody_is_sent_a_secret_of_another(host, sit, visit, tmp_path):
    hall = host(Bids(players=3))
    desk = visit(hall.teacher_link)
    players = sit(hall.links[0])
    watcher = visit(desk.next("desk")["tables"][0]["watch"]).at_step(0)
    assert players[0].click("move", "bid nothing")["error"] == "That is not a legal move."
    match = bw.load(tmp_path / RECORD, Bids)
    play_out(players)
    watcher.at_step(6)
    tokens = [link.rpartition("/")[2] for link in (*hall.links[0], hall.teacher_link)]
    start = match.states[0]
    for seat, page in enumerate([*players, watcher, desk]):
        # The last move turns the bids face up.
        heard = in_plain_text([m for m in page.heard if m.get("update", {}).get("last") != 6])
        for owner, hand in enumerate(start.hands):
            assert [card in heard for card in hand] == [owner == seat] * 3
        for secret in (*start.deck, str(match.seed), str(start.luck), *tokens):
            assert secret not in in_plain_text(page.heard)
    assert not any(token in (tmp_path / RECORD).read_text("utf-8") for token in tokens)
    for name in (".hall.json", RECORD):
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    (tmp_path / RECORD).chmod(0o644)
    visit(host(Bids(players=3)).links[0][0]).at_step(6)
    assert stat.S_IMODE((tmp_path / RECORD).stat().st_mode) == 0o600


def test_a_game_that_only_draws_its_secrets_keeps_them(host, sit, visit):
    hall = host(DrawnBids())
    players = sit(hall.links[0])
    watcher = visit(visit(hall.teacher_link).next("desk")["tables"][0]["watch"]).at_step(0)
    for step, mover in enumerate([*players, players[0]]):
        mover.click("move", mover.at_step(step).moves[0])
    for seat, page in enumerate([*players, watcher]):
        heard = in_plain_text(page.at_step(3).heard)
        # Both hands hold the joker, so it is in every seat's drawing.
        assert ("joker" in heard) == (page is not watcher)
        hands = bw.load(hall.records / RECORD, DrawnBids).states[0].hands
        for owner, hand in enumerate(hands):
            assert [card in heard for card in hand] == [owner == seat] * 3


def test_each_hall_has_its_own_seed_and_tokens(host, sit, tmp_path):
    halls = [host(records=tmp_path / name, tables=2) for name in "ab"]
    links = [row for hall in halls for row in hall.links]
    for row in links:
        sit(row)
    assert len({bw.load(path, Bids).seed for path in tmp_path.glob("*/table*")}) == 4
    tokens = {link.rpartition("/")[2] for row in links for link in row}
    assert len(tokens) == 8 and min(map(len, tokens)) >= 22


def test_a_player_may_only_move_and_only_in_turn(host, sit, tmp_path):
    ana, ben = sit(host().links[0])
    assert ben.click("move", ana.moves[0])["error"] == "It is not your move."
    ana.click("move", ana.moves[0])
    record = (tmp_path / RECORD).read_bytes()
    for kind in [*(set(REQUESTS) - {"move"}), "cheat"]:
        assert ben.at_step(1).click(kind)["error"] == f"This board does not allow {kind!r}."
    for viewer in (0, None):
        assert ben.change(viewer=viewer)["error"] == "This board shows only what seat 1 sees."
        assert ben.values["viewer"] == 1
    assert (tmp_path / RECORD).read_bytes() == record


def test_a_watcher_may_do_nothing(host, sit, visit):
    hall = host()
    ana, _ = sit(hall.links[0])
    watcher = visit(visit(hall.teacher_link).next("desk")["tables"][0]["watch"]).at_step(0)
    assert watcher.click("move", ana.moves[0])["error"] == "It is not your move."
    assert watcher.change(viewer=0)["error"] and watcher.values["viewer"] == -1
    watcher.send("name", name="Eve")
    assert "'kind' must be one of board" in watcher.next("refusal")


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("{", "it is not JSON"),
        ("[" * 5000, "it is not JSON"),
        ("[]", "it must be an object"),
        ('{"kind": "link", "table": 0, "seat": 1}', "'kind' must be one of name, board"),
        ('{"kind": "back", "table": 0, "seat": 1}', "has the unknown field 'table'"),
        ('{"kind": "name", "name": " \\u0000 "}', "at least one letter"),
        (f'{{"kind": "name", "name": "{"a" * 25}"}}', "at most 24 letters"),
        ('{"kind": "name", "name": "Eve"}', "This seat has a name already."),
        ('{"kind": "rate", "id": "", "game": 0, "rating": 6}', "a whole number from 1 to 5"),
        ('{"kind": "board", "board": 0, "number": 1, "changes": {"_frames": ""}}', "unknown field"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_message_is_refused_and_the_game_goes_on(host, sit, message, words):
    ana, ben = sit(host().links[0])
    ana.socket.send(message)
    assert words in ana.next("refusal")
    assert ana.click("move", ana.moves[0])["error"] == "" and ben.at_step(1)


def test_a_wrong_link_host_or_origin_is_refused(host, visit):
    hall = host()
    link = hall.links[0][0]
    assert get(link)[0] == get(link, Host=f"localhost:{urlsplit(link).port}")[0] == 200
    words = "This link leads to no seat. Ask your teacher for a new one."
    status, page = get(link + "x")
    assert status == 404 and page.endswith(words)
    assert visit(link + "x").closing() == (4000, words)
    for path in (link, link + "/socket"):
        status, reason = get(path, Host="games.example")
        assert status == 403 and "does not answer to this host name" in reason
    with pytest.raises(InvalidStatus, match="403"):
        visit(link, origin="http://games.example")
    assert visit(link, origin=link.rpartition("/")[0]).next("table")


def test_a_seat_is_open_on_one_page_and_a_freed_seat_gets_a_new_link(host, sit, visit):
    hall = host()
    first, _ = sit(hall.links[0])
    second = visit(old_link := hall.links[0][0]).at_step(0)
    assert first.closing() == (4000, "This seat is now open on another page.")
    visit(hall.teacher_link).send("free", table=0, seat=0)
    assert second.closing() == (4000, "Your teacher has freed this seat.")
    assert get(old_link)[0] == 404
    newcomer = visit(hall.links[0][0])
    newcomer.send("name", name="Dee")
    newcomer.until(lambda page: page.values and page.values["_outline"]["names"] == ["Dee", "Ben"])
    assert newcomer.moves == second.moves


def test_the_size_and_rate_of_messages_are_limited(host, visit, monkeypatch):
    hall = host()
    page = visit(hall.links[0][0])
    page.send("name", name="a" * 8192)
    assert page.closing() == (1009, "message too big")
    monkeypatch.setattr(server, "MAX_BURST", 5)
    monkeypatch.setattr(server, "MAX_RATE", 0)
    page = visit(hall.links[0][0])
    for _ in range(6):
        page.send("again")
    assert page.closing() == (4000, "Too many messages: the limit is 0 a second.")


def test_connections_are_limited(host, visit, closing, monkeypatch):
    # With four for each of the two seats, that makes twelve.
    monkeypatch.setattr(server, "SPARE_CONNECTIONS", 4)
    hall = host()
    for _ in range(8):
        visit(hall.teacher_link).next("desk")
    assert visit(hall.teacher_link).closing() == (1013, "Too many pages have this link open.")
    address = "127.0.0.1", urlsplit(hall.join_link).port
    idle = [closing.enter_context(socket.create_connection(address)) for _ in range(5)]
    answer = idle[-1].recv(1000)
    assert answer.startswith(b"HTTP/1.1 503") and answer.endswith(b"Too many connections.\n")


def test_on_loopback_there_is_no_qr_code_and_the_hall_says_why(host, visit, capsys):
    hall = host()
    assert 'To open them to the room, pass address="0.0.0.0"' in capsys.readouterr().out
    assert urlsplit(hall.join_link).hostname == "127.0.0.1"
    assert visit(hall.teacher_link).next("desk")["join"] == {"link": hall.join_link, "code": None}


def imitate_adapters(monkeypatch, cards):
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(server.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(server.psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize("real", ["Wi-Fi", "WLAN", "Ethernet", "en0"])
def test_the_links_pass_over_the_virtual_adapters_of_windows(monkeypatch, real):
    virtual = [
        "VirtualBox Host-Only Network",
        "VMware Network Adapter VMnet8",
        "vEthernet (WSL)",
        "OpenVPN Wintun",
        "ZeroTier One [8056c2e21c000001]",
    ]
    cards = {name: f"198.51.100.{number}" for number, name in enumerate(virtual, 1)}
    imitate_adapters(monkeypatch, cards | {"Ethernet 2": "192.168.56.1", real: "192.0.2.7"})
    assert server.address_of("0.0.0.0", "0.0.0.0", 8000).link("a") == "http://192.0.2.7:8000/a"


def test_on_windows_the_connections_fit_in_its_select(host, monkeypatch):
    hall = host(Bids(players=4), tables=40)
    assert hall._server.max_connections > 512
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert 40 * 4 < hall._server.max_connections < 510


def test_a_free_port_that_browsers_refuse_is_passed_over(host, monkeypatch):
    asked = []

    class FirstIsBlocked:
        def __contains__(self, port):
            asked.extend([port] if port else [])
            return len(asked) == 1 and port == asked[0]

    monkeypatch.setattr(server, "_BLOCKED_PORTS", FirstIsBlocked())
    assert urlsplit(host().join_link).port == asked[1]


def test_a_link_is_taken_as_people_type_it(host):
    hall = host()
    start, _, code = hall.join_link.rpartition("/")
    typed = [code.upper(), f"{code}/", f"/{code}.", f"{code[:4]}%20{code[4:8]}-{code[8:]}"]
    opener = build_opener(ProxyHandler({}))
    for link, meant in [
        *((f"{start}/{each}", hall.join_link) for each in typed),
        (hall.links[0][0] + "/", hall.links[0][0]),
    ]:
        with opener.open(link) as page:
            assert page.url == meant


def test_for_the_room_the_links_name_the_network_and_have_codes(host, visit, monkeypatch, capsys):
    """The hall still listens on loopback. It is only told that its socket is open to all."""
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.1", "wlan0": "192.0.2.7"}
    imitate_adapters(monkeypatch, cards)
    address_of = server.address_of
    monkeypatch.setattr(server, "address_of", lambda _, __, port: address_of("", "0.0.0.0", port))
    hall = host()
    notice = capsys.readouterr().out
    assert "Anyone on this network can reach http://192.0.2.7:" in notice
    assert "give another address: 172.17.0.1." in notice
    join = visit(hall.teacher_link.replace("192.0.2.7", "127.0.0.1")).next("desk")["join"]
    assert join["link"].startswith("http://192.0.2.7:")
    assert join["code"].startswith("data:image/svg+xml")


def test_a_page_that_leaves_at_once_prints_no_token(host, caplog):
    hall, pause = host(), Barrier(2)
    link = urlsplit(hall.links[0][0])
    page = HTTPConnection(link.netloc)
    page.connect()
    get(hall.join_link)
    # The hall is busy until the page has asked and gone.
    hall._server.soon(lambda: (pause.wait(), pause.wait()))
    pause.wait()
    page.request("GET", link.path)
    page.close()
    pause.wait()
    assert get(hall.join_link)[0] == 200
    hall.close()
    assert caplog.text == ""
