"""`boardwidgets host`. test_nothing_lost.py runs it as a process."""

import subprocess
import sys
from textwrap import dedent

import pytest

import boardwidgets as bw
from boardwidgets import cli


def test_the_options_name_the_rules_the_variants_and_the_seats(monkeypatch, sit, tmp_path):
    def serve(hall):
        for links in hall.links:
            sit(links)
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "_serve", serve)
    options = "castles --seats human random random --variant market_before_discard=False --records"
    assert cli.main(["host", *options.split(), str(tmp_path)]) == 0
    usual, variant = (bw.load(path) for path in sorted(tmp_path.glob("table*")))
    assert usual.game == bw.Castles(players=3) and usual.seats == ("human", "random", "random")
    assert variant.game == bw.Castles(players=3, market_before_discard=False)
    assert usual.seed == variant.seed


def test_the_command_tunes_its_own_process():
    code = """
        import gc, resource, sys
        from boardwidgets import cli

        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
        cli._tune_process()
        files = resource.getrlimit(resource.RLIMIT_NOFILE)
        print(sys.getswitchinterval(), gc.get_threshold()[2], files)
    """
    printed = subprocess.check_output([sys.executable, "-c", dedent(code)], text=True)
    assert printed == "0.001 500 (1000, 1000)\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("wolfs", "Did you mean 'wolves'?"),
        ("wolves --rules player=3", "Did you mean 'players'?"),
        ("wolves --rules players=many", "players"),
        ("wolves --seats greedy", "seats has no 'human'"),
        ("missing.py", "missing.py"),
    ],
)
def test_a_mistake_gets_one_line(options, words, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["host", *options.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line and not list(tmp_path.iterdir())
