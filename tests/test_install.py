"""The package installs outside the checkout, without Node, and runs the README's first lines."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIRST_LINES = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
AND_THEN = """
from pathlib import Path
assert Path(bw.__file__).is_relative_to(Path.cwd()), bw.__file__
board = bw.Board(bw.play(bw.Wolves(), seed=1))
assert "bw-board" in board._css and board._repr_mimebundle_()[0]["image/png"]
board.to_html("match.html", playable=True)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command with nothing on the PATH but git."""
    tools = tmp_path_factory.mktemp("bin")
    (tools / "git").symlink_to(shutil.which("git"))

    def run(*command, cwd, **env):
        env = {**os.environ, "PATH": str(tools), **env}
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def clone(run, tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    clone = tmp_path_factory.mktemp("clone")
    for name in ("boardwidgets", "examples"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "All"]):
        run("git", *command, cwd=clone)
    return clone


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs(run, clone, tmp_path, source):
    python = sys.executable
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        # The install from git checks what a build needs.
        run(python, "-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=clone)
        package = next(tmp_path.glob("*.whl"))
    site = tmp_path / "site"
    run(python, "-m", "pip", "install", "--no-deps", "--target", site, package, cwd=tmp_path)
    installed = {"cwd": tmp_path, "PYTHONPATH": str(site)}
    run(python, "-c", FIRST_LINES + AND_THEN, **installed)
    run(python, site / "bin/boardwidgets", "examples", "course", **installed)
    assert len(list((tmp_path / "course").glob("*.ipynb"))) == 12
    course_game = "from games.moonbase import Moonbase; assert len(Moonbase().cards) == 220"
    run(python, "-c", course_game, cwd=tmp_path / "course", PYTHONPATH=str(site))
