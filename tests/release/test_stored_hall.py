"""A folder that `bw.host` wrote in version 1 of its formats is taken up whole."""

import shutil
from pathlib import Path

import boardwidgets as bw
from tests.classroom.hall.clients import Client
from tests.classroom.hall.games import Bidding, Bids

STORED = Path(__file__).with_name("stored") / "hall"


def test_its_ratings_and_decisions_are_read():
    playtest = bw.load_playtest(STORED)
    assert playtest.ratings.values.tolist() == [["plain", 0, 0, 0, "Ana", 4, "Too short"]]
    assert playtest.decisions.values.tolist()[3:] == [
        ["plain", 0, 0, 1, "Ben", 3, "bid card56x", "human", 0.064],
        ["generous", 1, 0, 0, "Cyd", 0, "bid card90x", "greedy", 0.352],
    ]


def test_its_tables_go_on_with_the_same_tokens(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    with bw.host({"plain": Bids(), "generous": Bids(bonus=7)}, records=tmp_path, port=0) as hall:
        assert hall.join_link.endswith("/kjcfvf77hp4e")
        assert hall.links[1][1].endswith("/uc_tBD_IqsYAiaqcXuDevw")
        dee = Client(hall.links[1][1]).at_step(1)
        dee.close()
    assert [(seat["name"], seat["bot"]) for seat in dee.table["seats"]] == [
        ("Cyd", "greedy"),
        ("Dee", None),
    ]
    assert len(dee.moves) == 3


def test_its_games_get_their_results_so_that_an_edit_is_noticed(tmp_path, monkeypatch):
    folder, variants = tmp_path / "class", {"plain": Bids(), "generous": Bids(bonus=7)}
    shutil.copytree(STORED, folder)
    with bw.host(variants, records=folder, port=0) as hall:
        assert hall.ratings.equals(bw.load_playtest(STORED).ratings)
        assert hall.decisions.equals(bw.load_playtest(STORED).decisions)
    scores = Bidding.scores
    monkeypatch.setattr(Bidding, "scores", lambda state: [-score for score in scores(state)])
    with bw.host(variants, records=folder, port=0) as hall:
        assert hall.ratings.empty and len(bw.load_playtest(f"{folder}-old-1").ratings) == 1


def test_its_seed_gives_the_same_deals(tmp_path):
    """Or a variant that begins after an upgrade would not share its deal."""
    shutil.copy(STORED / ".hall.json", tmp_path)
    with bw.host({"plain": Bids(), "generous": Bids(bonus=7)}, records=tmp_path, port=0) as hall:
        Client(hall.links[0][0]).at_step(0).close()
    assert bw.load(tmp_path / "table-00-game-00.json", Bids).seed == 1446478278980592


def test_a_finished_game_keeps_its_players_and_its_result(tmp_path):
    shutil.copytree(STORED.with_name("hall-wolves"), tmp_path, dirs_exist_ok=True)
    seats = ["human", "human", "greedy"]
    with bw.host(bw.Wolves(players=3), seats, tables=1, records=tmp_path, port=0) as hall:
        assert hall.links[0][0].endswith("/mCpxfNqPETjeNdwMNxVySQ")
    playtest = bw.load_playtest(tmp_path)
    assert playtest.ratings.values.tolist() == [["Wolves", 0, 0, 0, "Ana", 4, "'=Fun"]]
    assert list(playtest.decisions.query("seat == 1")["name"].unique()) == ["Ben", "Cy"]
    assert len(playtest.decisions) == 81
    assert list(bw.load_study(tmp_path).results["score"]) == [0, 0, 40]
