import json
import os
import shutil
import subprocess
import sys
import zlib
from functools import reduce

import pytest

import boardwidgets as bw
from tests.core.toys import Nim, Stash
from tests.testing.manual import ROOT

EXAMPLES = ROOT / "examples"
NAMES = ('<b>&"', "三隻小狼")
MATCH = (
    bw.play(Nim(stones=3), lambda state, rng: "take 1", seed=7, names=NAMES)
    .play("take 2", 1)
    .comment("}\n[ 好 \\", 1)
)
CHECKSUM = zlib.crc32(
    b'[{"most": 3, "players": 2, "stones": 3}, 7, null, ["take 1", "take 1", "take 1"]]'
)
ONE_LINE = {"variations": [], "following": 0}
RECORD = {
    "format": "boardwidgets match",
    "version": 1,
    "game": "Nim",
    "rules": {"players": 2, "stones": 3, "most": 3},
    "seed": 7,
    "position": None,
    "seats": ["<lambda>", "<lambda>"],
    "names": list(NAMES),
    "moves": ["take 1", "take 1", "take 1"],
    "variations": [{"line": 0, "step": 1, "moves": ["take 2"]}],
    "comments": [{"line": 0, "step": 1, "text": "}\n[ 好 \\"}],
    "following": 1,
    "played": 0,
    "result": {"line": 0, "scores": [1, 0], "winners": [0], "checksum": CHECKSUM},
    "movers": ["<lambda>", "<lambda>+explorer"],
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.json"


def load(path, record, game=Nim):
    path.write_text(json.dumps(record), encoding="utf-8")
    return bw.load(path, game=game)


def test_the_format(path):
    MATCH.save(path)
    assert json.loads(path.read_bytes()) == RECORD
    assert NAMES[1].encode() in path.read_bytes()
    assert load(path, RECORD) == MATCH


@pytest.mark.parametrize(
    ("method", "changed", "words"),
    [
        ("scores", lambda self: (1, 5), r"scores \[1, 0\] and winners \[0\], .* scores \[1, 5\]"),
        ("winners", lambda self: (1,), r"now give scores \[1, 0\] and winners \[1\]"),
        ("apply", lambda self, move, chance: self, "now give an unfinished game"),
    ],
)
def test_changed_code_is_noticed(path, monkeypatch, method, changed, words):
    MATCH.save(path)
    monkeypatch.setattr(type(MATCH.states[0]), method, changed)
    with pytest.raises(bw.RecordError, match=f"code has changed.*{words}.*rescore=True"):
        bw.load(path, game=Nim)
    assert bw.load(path, game=Nim, rescore=True).moves == MATCH.moves


def test_a_record_that_was_edited_into_another_game_opens(path):
    assert load(path, RECORD | {"moves": ["take 1", "take 2"], **ONE_LINE}).played.winners() == (1,)
    assert load(path, RECORD | {"rules": {"stones": 9}}).played.winners() == ()


def test_the_moves_are_saved_when_the_game_cannot_score_them(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(type(MATCH.states[0]), "winners", lambda self: 1 / 0)
        MATCH.save(path)
    assert bw.load(path, game=Nim) == MATCH


def test_a_set_up_position_and_its_dice_come_back(path):
    match = bw.play(Stash().start(1).replace(deck=tuple(range(30, 40))), seed=2)
    match.save(path)
    assert bw.load(path, game=Stash) == match


def test_the_files_rules_win_and_a_missing_one_takes_its_default(path):
    with pytest.warns(UserWarning, match="stones is 3, not 9; most is 3, not 1.*game=Nim") as seen:
        assert load(path, {**RECORD, "rules": {"stones": 3}}, Nim(stones=9, most=1)) == MATCH
    assert seen[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_game_with_the_files_rules_gives_no_warning(path):
    assert load(path, RECORD, Nim(stones=3)) == MATCH


def write_study(path, padding=0):
    bw.simulate(Nim(), games=2, seed=1, jobs=1).save(path)
    path.write_bytes(path.read_bytes() + b" " * padding)


@pytest.mark.parametrize(
    ("name", "write", "words"),
    [
        ("a.json", write_study, "a study.*bw.load_study"),
        ("a.json", lambda path: write_study(path, 5_000_000), "a study.*bw.load_study"),
        ("a.xlsx", bw.write_rooms, "a workbook.*bw.read_rooms"),
        ("a.csv", bw.write_rooms, "a table.*bw.read_rooms"),
        ("a.tsv", bw.write_rooms, "a table.*bw.read_rooms"),
        ("a.ipynb", lambda path: path.write_bytes(b'{"cells": [], "nbformat": 4}'), "a notebook"),
        ("a.zip", lambda path: shutil.make_archive(path.with_suffix(""), "zip", EXAMPLES), "a zip"),
    ],
    ids=["study", "large study", "workbook", "csv", "tsv", "notebook", "zip"],
)
def test_a_healthy_file_of_another_kind_is_not_called_damaged(tmp_path, name, write, words):
    write(tmp_path / name)
    with pytest.raises(bw.RecordError, match=f"{name}: This is {words}"):
        bw.load(tmp_path / name)


@pytest.mark.parametrize(
    "change",
    [
        {"game": "x" * 100_000},
        {"rules": {"x" * 100_000: 1}},
        {"rules": {"stones": [0] * 100_000}},
        {"rules": {"players": 10**4000}},
        {"position": {**Nim().start(0).to_data(), "stones": "x" * 100_000}},
        {"position": {"x" * 100_000: 1}},
        {"moves": ["x" * 100_000]},
        {"comments": [{"line": 10**4000, "step": 10**4000, "text": ""}]},
        {"following": 10**4000},
        {"version": 10**4000},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_huge_value_gets_a_short_message(path, change):
    with pytest.raises(bw.RecordError) as refusal:
        load(path, RECORD | change)
    assert len(str(refusal.value)) < len(str(path)) + 400


def test_what_is_too_deep_to_load_is_not_saved(path):
    deep = reduce(lambda inner, _: (inner,), range(40), ())
    with pytest.raises(bw.RecordError, match="nested too deeply"):
        bw.play(Nim().start(0).replace(last=deep), seed=0).save(path)
    assert not path.exists()


def test_a_position_deeper_than_python_can_read_is_refused():
    deep = reduce(lambda inner, _: [inner], range(5000), [])
    with pytest.raises(bw.RecordError, match="nested too deeply"):
        Nim().from_data(Nim().start(0).to_data() | {"last": deep})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2, "moves": None}, "newer.*version 2"),
        ({"version": "1"}, "damaged: 'version' must be a whole number"),
        ({"format": "other"}, "not a record"),
        ({"game": "Stash"}, "of 'Stash', not of 'Nim'"),
        ({"rules": {"stone": 3}}, "Did you mean 'stones'"),
        ({"rules": {"stones": "3"}}, "stones must be a whole number"),
        ({"seed": None}, "damaged: 'seed'"),
        ({"seed": 10**200}, "at most 100 digits"),
        ({"names": ["one"]}, "2 seats and 2 names"),
        ({"position": {"stones": 3}}, "start is refused"),
        ({"moves": ["take 1", "take 3", "take 8"]}, "move 2, 'take 3', is illegal"),
        ({"moves": ["take 3", "take 1"]}, "move 2.*the game is over"),
        ({"moves": [1]}, "move 1, 1, is not text"),
        ({"variations": [{"line": 0, "step": 1, "moves": ["x"]}]}, "move 2 of variation 1"),
        ({"variations": [{"line": 1, "step": 0, "moves": []}]}, "step 0 of line 1"),
        ({"variations": [{"line": 0, "step": 0, "moves": ["take 1"]}]}, "does not branch"),
        ({"comments": [{"line": 0, "step": 9, "text": ""}]}, "step 9 of line 0"),
        ({"following": 2}, "follows line 2"),
        ({"played": 2}, "played on line 2"),
        ({"movers": ["one"]}, "2 seats"),
        ({"moves": ["x"] * 50_001}, "too large.*50,000 moves"),
        ({"variations": RECORD["variations"] * 500}, "too large.*500 lines"),
        ({"padding": "x" * 5_000_000}, "too large.*5,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_says_what_is_wrong(path, change, words):
    with pytest.raises(bw.RecordError, match=rf"match\.json: .*{words}"):
        load(path, {**RECORD, **change})


@pytest.mark.parametrize("key", RECORD)
def test_any_wrong_kind_of_value_is_a_record_error(path, key):
    for value in (True, 1.5, "x", [[]], [None], {"a": {}}):
        with pytest.raises(bw.RecordError):
            load(path, {**RECORD, key: value})


@pytest.mark.parametrize("indent", [None, 1])
def test_a_record_cut_off_at_any_byte_says_so(path, indent):
    whole = json.dumps(RECORD, indent=indent, ensure_ascii=False).encode()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(bw.RecordError, match="is cut off" if size else "is empty"):
            bw.load(path, game=Nim)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"seed":', b'"seed"', "damaged: it is not JSON at line 10"),
        (b'"seed"', b'"se\xffd"', "damaged: byte .* is not UTF-8"),
        (b": 7", b": " + b"7" * 5000, "damaged: it holds a number that is too long"),
        (b"null", b"[" * 100_000, "nested too deeply: the limit is 32"),
    ],
    ids=["colon", "byte", "digits", "depth"],
)
def test_a_damaged_file_says_so(path, old, new, words):
    MATCH.save(path)
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(bw.RecordError, match=words):
        bw.load(path, game=Nim)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_again_on_windows(path, encoding):
    text = json.dumps(RECORD, indent=1, ensure_ascii=False)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert bw.load(path, game=Nim) == MATCH


def test_a_record_never_imports_what_it_names(path):
    with pytest.raises(bw.RecordError, match=r"Unknown game 'this'.*game=YourGame"):
        load(path, {**RECORD, "game": "this"}, None)
    assert "this" not in sys.modules


def test_a_failed_save_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    MATCH.save(path)
    with pytest.raises(bw.RecordError, match="too large"):
        MATCH.comment("x" * 5_000_000).save(path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*match\.json"):
        MATCH.promote().save(path)
    assert bw.load(path, game=Nim) == MATCH
    assert list(path.parent.iterdir()) == [path]


def test_any_text_can_be_saved(path):
    match = MATCH.comment("\ud800 \\\udc00 \0 [" * 40)
    match.save(path)
    assert bw.load(path, game=Nim) == match


def test_a_locale_that_is_not_utf8(path):
    MATCH.save(path)
    saved = path.read_bytes()
    script = (
        "import locale, sys, boardwidgets as bw; from tests.core.toys import Nim;"
        "assert 'utf' not in locale.getpreferredencoding().lower();"
        "bw.load(sys.argv[1], game=Nim).save(sys.argv[1] + '2')"
    )
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, env=env, check=True)
    assert path.with_suffix(".json2").read_bytes() == saved
