import base64
import json
import zlib

import pytest

import boardwidgets as bw
from boardwidgets.matches.match import begin
from tests.analysis.tiny import QUIET, Dice, Rolling, study_of

GAME = Dice(best=3, rounds=2)


@pytest.fixture
def saved(tmp_path):
    bots = {"三隻小狼": lambda state, rng: rng.choice(state.legal_moves()), "b": "greedy"}
    study = study_of(GAME, bots, games=8)
    study.save(tmp_path / "study.json")
    return study, tmp_path / "study.json"


def rewrite(path, change):
    """Change a saved study, and give it a fitting checksum by the documented rule."""
    data = json.loads(path.read_text("utf-8"))
    del data["checksum"]
    change(data)
    data["checksum"] = zlib.crc32(json.dumps(data, sort_keys=True, separators=(",", ":")).encode())
    path.write_text(json.dumps(data), "utf-8")


def test_a_study_comes_back_without_its_bots(saved):
    study, path = saved
    loaded = bw.load_study(path, game=Dice)
    assert loaded.results.equals(study.results)
    assert (loaded.game, repr(loaded), loaded.match(5)) == (GAME, repr(study), study.match(5))


@pytest.mark.parametrize("name", ["Castles", "Wolves"])
def test_a_built_in_game_needs_no_class(name, tmp_path):
    game = getattr(bw, name)(players=2)
    study = study_of(game, games=2)
    study.save(tmp_path / "s")
    assert bw.load_study(tmp_path / "s").match(1) == bw.play(game, "random", study.match(1).seed)


def test_forfeits_are_saved(tmp_path):
    study = bw.tournament(GAME, {"a": "random", "b": lambda s, r: 1 / 0}, 6, **QUIET).study
    study.save(tmp_path / "s")
    assert bw.load_study(tmp_path / "s", Dice).results.equals(study.results)


def test_windows_line_ends_and_encodings_do_no_harm(saved):
    study, path = saved
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert bw.load_study(path, Dice).results.equals(study.results)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "empty"),
        (lambda text: "[1]", "not a study"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"turns":4', '"turns":5', 1), "checksum"),
    ],
)
def test_a_damaged_file_is_named(saved, spoil, message):
    _, path = saved
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    with pytest.raises(bw.RecordError, match=f"study.json: .*{message}"):
        bw.load_study(path, Dice)


@pytest.mark.parametrize(
    "row",
    [
        {"seed": "1"},
        {"seed": 10**400},
        {"forfeit": [2, "no such seat"]},
        {"scores": []},
        {"bots": ["a"]},
        {"scores": [1, 10**400]},
        {"scores": [1, float("nan")]},
        {"winners": [0, 0]},
        {"winners": [2]},
        {"turns": -1},
        {"moves": "é"},
        {"origin": ["file"]},
    ],
)
def test_each_field_of_a_game_is_checked(saved, row):
    rewrite(saved[1], lambda data: data["games"][3].update(row))
    with pytest.raises(bw.RecordError, match=f"{next(iter(row))}'? of game 3"):
        bw.load_study(saved[1], Dice)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (b'["take 9"]', "Cannot play 'take 9'"),
        (b'["take 0"]', "stop before the end"),
        (b"[" * 6_000_000, "moves are damaged"),
        (json.dumps(["take 0"] * 50_001).encode(), "moves are damaged"),
    ],
    ids=["illegal", "short", "huge", "endless"],
)
def test_moves_are_checked_when_a_game_is_replayed(saved, moves, message):
    packed = base64.b64encode(zlib.compress(moves)).decode()
    rewrite(saved[1], lambda data: data["games"][3].update(moves=packed))
    with pytest.raises(bw.RecordError, match=f"Game 3 does not replay: .*{message}"):
        bw.load_study(saved[1], Dice).match(3)


def test_a_game_whose_code_has_changed_is_noticed(saved, monkeypatch):
    monkeypatch.setattr(Rolling, "scores", lambda state: [0, 0])
    with pytest.raises(bw.RecordError, match="code changed"):
        saved[0].match(0)


def test_a_game_that_raises_in_a_replay_is_blamed(saved, monkeypatch):
    monkeypatch.setattr(Rolling, "apply", lambda *_: 1 / 0)
    with pytest.raises(bw.PlayError, match=r"game failed on .*move 1, .*ZeroDivisionError"):
        saved[0].match(0)


def test_a_students_game_needs_its_class(saved):
    with pytest.raises(bw.RecordError, match="game=YourGame"):
        bw.load_study(saved[1])


def test_a_game_with_other_rules_is_refused_and_its_class_is_not(tmp_path):
    study_of(bw.Wolves(players=3), games=1).save(tmp_path / "s")
    with pytest.raises(bw.RecordError, match=r"players is 3, not 4\. .*class: game=Wolves"):
        bw.load_study(tmp_path / "s", bw.Wolves(players=4))
    for game in (bw.Wolves, bw.Wolves(players=3)):
        assert bw.load_study(tmp_path / "s", game).game == bw.Wolves(players=3)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("match.json", "a record of one match, not a study. Open it with bw.load,"),
        ("rooms.xlsx", "a workbook, not a study. .*bw.read_rooms"),
        ("rooms.csv", "a table, not a study. .*bw.read_rooms"),
    ],
)
def test_a_healthy_file_of_another_kind_is_named(name, message, tmp_path):
    if name == "match.json":
        bw.play(GAME, "random", 1).save(tmp_path / name)
    else:
        bw.write_rooms(tmp_path / name)
    with pytest.raises(bw.RecordError, match=f"{name}: This is {message}"):
        bw.load_study(tmp_path / name)


def test_a_study_too_large_to_load_is_not_saved(saved, monkeypatch):
    study, path = saved
    before = path.read_bytes()
    monkeypatch.setattr("boardwidgets.analysis.study.MAX_BYTES", 100)
    with pytest.raises(bw.RecordError, match="too large"):
        study.save(path)
    assert path.read_bytes() == before


def test_a_folder_gives_its_good_records_and_names_the_rest(tmp_path):
    matches = [bw.play(GAME, "random", seed, names=["Ann", "小狼"]) for seed in range(3)]
    for folder in ("week 2", ".ipynb_checkpoints"):
        (tmp_path / folder).mkdir()
    files = {
        "a.json": matches[0],
        "b.json": matches[1],
        "week 2/c.json": matches[2],
        "copy.json": matches[0],
        ".ipynb_checkpoints/b.json": matches[1],
        "0 other.json": bw.play(Dice(best=3), "random", 1),
        "begun.json": begin(GAME, ["human"] * 2, 1),
        "set up.json": bw.play(matches[0].states[1], "random", 1),
    }
    for name, match in files.items():
        match.save(tmp_path / name)
    (tmp_path / "cut.json").write_bytes((tmp_path / "a.json").read_bytes()[:90])
    with pytest.warns(UserWarning, match="cut.json"):
        study = bw.load_study(tmp_path, Dice)
    assert [study.match(index) for index in range(len(study))] == matches
    assert study.results["file"].unique().tolist() == ["a.json", "b.json", "week 2/c.json"]
    assert study.results["name"].tolist() == ["Ann", "小狼"] * 3
    reasons = {
        "0 other.json": "rounds is 1, not 2",
        "begun.json": "unfinished",
        "copy.json": "same game as a.json",
        "cut.json": "cut off",
        "set up.json": "set-up",
    }
    assert study.skipped.keys() == reasons.keys()
    assert all(reason in study.skipped[name] for name, reason in reasons.items())
    with pytest.warns(UserWarning, match="other rules"):
        assert len(bw.load_study(tmp_path, Dice(best=3))) == 1

    study.save(tmp_path / "study")
    loaded = bw.load_study(tmp_path / "study", Dice)
    assert loaded.results.equals(study.results) and loaded.skipped == study.skipped
    with pytest.raises(bw.RecordError, match="one match"):
        bw.load_study(tmp_path / "a.json", Dice)


def test_a_folder_with_nothing_to_use_says_why(tmp_path):
    (tmp_path / "notes.txt").write_text("hello", "utf-8")
    with pytest.raises(bw.RecordError, match=r"no record that can be used.\nLeft out notes.txt"):
        bw.load_study(tmp_path)


def test_a_message_names_twenty_files_and_the_study_names_all(saved):
    folder = saved[1].parent
    bw.play(GAME, "random", 1).save(folder / "good.json")
    for number in range(30):
        (folder / f"x{number}.txt").write_text("hello", "utf-8")
    with pytest.warns(UserWarning) as caught:
        study = bw.load_study(folder, Dice)
    *named, last = str(caught[0].message).splitlines()
    assert (len(named), last, len(study.skipped)) == (20, "Left out 11 more.", 31)
    assert "This is a study, not a record" in study.skipped["study.json"]
    assert caught[0].filename == __file__
