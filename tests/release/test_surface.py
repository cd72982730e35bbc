"""Programs written against a release keep working. surface.json was written by commit 10ebd98."""

import json
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.cli import main
from boardwidgets.sphinx.directive import BoardDirective
from tests.release.surface import surface

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text(encoding="utf-8"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def accepts(now, released):
    """Whether every call that fitted the released parameters fits these, and means the same."""
    by_position = [each for each in released if each[1] in POSITIONAL]
    added = [each for each in now if each not in released]
    return (
        now[: len(by_position)] == by_position
        and all(each in now for each in released)
        and all(len(each) == 3 or each[1].startswith("VAR") for each in added)
    )


def test_released_names_take_the_released_arguments():
    now = surface()
    assert [name for name in RELEASED if name not in now] == []
    calls = {name: given for name, given in RELEASED.items() if given is not None}
    assert [name for name, given in calls.items() if not accepts(now[name] or [], given)] == []


def test_a_changed_signature_is_noticed():
    seed, names = ["seed", "POSITIONAL_OR_KEYWORD", "None"], ["names", "KEYWORD_ONLY", "None"]
    assert accepts([seed, names], [seed])
    assert not accepts([names], [seed, names])
    assert not accepts([[*seed[:2], "0"]], [seed])
    assert not accepts([["bots", "POSITIONAL_OR_KEYWORD", "None"], seed], [seed])
    assert not accepts([seed, names[:2]], [seed])


def test_the_board_keeps_its_traits():
    board = bw.Board(bw.Wolves(players=2), seed=1)
    assert {"step", "overlay", "selection", "viewer"} <= set(board.trait_names(sync=True))
    assert {"state", "match"} <= set(board.trait_names())


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("examples", "--solutions"),
        ("export", "--output --step --steps --viewer --overlay --playable --snippet --pyodide-url"),
    ],
)
def test_the_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(flags.split()) <= set(capsys.readouterr().out.split())


def test_the_directive_keeps_its_options():
    released = {"step", "steps", "viewer", "overlay", "playable", "height"}
    assert released <= set(BoardDirective.option_spec)
