import os
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.core import files
from tests.core.toys import Nim

MATCH = bw.play(Nim(), seed=1)
WRITERS = {
    "match.json": MATCH.save,
    "study.json": lambda path: bw.simulate(Nim(), games=2, seed=1, jobs=1).save(path),
    "rooms.csv": lambda path: bw.write_rooms(path),
    "rooms.xlsx": lambda path: bw.write_rooms(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_read_only_file_is_left_as_it_was(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(b"marked")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=f"read-only.*{name}"):
        WRITERS[name](path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"marked", [path])
    path.chmod(0o640)
    WRITERS[name](path)
    assert path.read_bytes() != b"marked"
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_file_that_only_its_owner_may_write_is_left(tmp_path, monkeypatch):
    path = tmp_path / "match.json"
    path.write_bytes(b"theirs")
    # The system refuses an administrator nothing, and the tests may run as one.
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    with pytest.raises(PermissionError, match="read-only"):
        MATCH.save(path)
    assert path.read_bytes() == b"theirs"


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(PermissionError, match="pipe cannot be replaced"):
        MATCH.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_windows_holds_is_tried_again(tmp_path, monkeypatch, name):
    path, replace, refusals = tmp_path / name, Path.replace, [99]

    def as_on_windows(draft, target):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    path.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "_PAUSES", (0, 0, 0))
    with pytest.raises(PermissionError, match=f"Access is denied.*{name}"):
        WRITERS[name](path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
    refusals[0] = 3
    WRITERS[name](path)
    assert path.read_bytes() != b"old"


def test_on_windows_a_private_file_begins_in_a_private_folder(tmp_path, monkeypatch):
    modes, replace = [], Path.replace

    def noting(draft, target):
        modes.extend(each.stat().st_mode & 0o777 for each in (draft.parent, draft))
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", noting)
        patch.setattr("sys.platform", "win32")
        files.write_atomically(tmp_path / "seed", "1", private=True)
    assert modes == [0o700, 0o600] and list(tmp_path.iterdir()) == [tmp_path / "seed"]
