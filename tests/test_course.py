"""`boardwidgets examples`."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from boardwidgets.cli import main

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def files(folder):
    found = [*folder.glob("*.*"), *folder.glob("solutions/*.*")]
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in found if p.is_file()}


def test_it_copies_the_lessons_and_on_request_the_solutions(tmp_path):
    folder = tmp_path / "new" / "cours d’été"
    assert main(["examples", str(folder)]) == 0
    assert len(list(folder.glob("*.ipynb"))) == 12
    assert all((folder / name).is_file() for name in ("low_tide.py", "funfair.py", "funfair.csv"))
    assert files(folder / "games") == files(EXAMPLES / "games") != {}
    assert not (folder / "solutions").exists()
    assert main(["examples", str(folder), "--solutions"]) == 0
    assert len(list(folder.glob("solutions/*.ipynb"))) == 12
    assert files(folder).items() <= files(EXAMPLES).items()


def test_it_keeps_a_students_work_and_says_so(tmp_path, capsys):
    (tmp_path / "01-tour.ipynb").write_bytes(b"my work")
    (tmp_path / "02-adjacency.ipynb").symlink_to(tmp_path / "moved away")
    assert main(["examples", str(tmp_path)]) == 0
    assert (tmp_path / "01-tour.ipynb").read_bytes() == b"my work"
    assert not (tmp_path / "moved away").exists()
    assert capsys.readouterr().out.splitlines()[:3] == [
        "Skipped 01-tour.ipynb, which is already there",
        "Skipped 02-adjacency.ipynb, which is already there",
        "Copied 03-i-price-you-choose.ipynb",
    ]


def test_a_file_in_the_folders_place_is_named(tmp_path, capsys):
    (tmp_path / "notes").write_bytes(b"my work")
    assert main(["examples", str(tmp_path / "notes")]) == 1
    assert "notes: this is a file, not a folder" in capsys.readouterr().err
    assert (tmp_path / "notes").read_bytes() == b"my work"


def test_a_failed_copy_leaves_no_half_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert main(["examples", str(tmp_path)]) == 1
    assert list(tmp_path.iterdir()) == []


def test_the_wheel_carries_the_course(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    # With -S, Python cannot fall back on the checkout.
    command = [sys.executable, "-S", "-m", "boardwidgets", "examples", "../course", "--solutions"]
    env = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    subprocess.run(command, cwd=tmp_path / "site", env=env, check=True)
    assert files(tmp_path / "course") == files(EXAMPLES)
