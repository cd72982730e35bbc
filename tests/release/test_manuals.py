"""A program that follows a released manual keeps working.

manuals/ has a folder for each release, with the examples of each page as one program. They must
never be edited. manuals/course/ has the released files that those examples import.
"""

import dataclasses
import inspect
import shutil
import sys
from functools import wraps
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import boardwidgets as bw
from boardwidgets.cli import main
from boardwidgets.sphinx import BoardDirective

MANUALS = Path(__file__).with_name("manuals")
PAGES = sorted(path for path in MANUALS.glob("*/*.py") if path.parent.name != "course")
SAMPLE = {"bots", "castles", "own-game", "records", "sandbox", "scoring", "wolves"}
#: The most that an example may ask for, so that it is quick.
MOST = {"games": 12, "playouts": 6, "positions": 3}
ANALYSES = "balance compare rank_moves restricted_play simulate sweep tournament win_chances"
ENTRY = "def bot(state, rng):\n    return rng.choice(state.legal_moves())\n"


def first_move(state, rng):
    return state.legal_moves()[0]


def with_less_work(analysis):
    signature = inspect.signature(analysis)

    @wraps(analysis)
    def call(*arguments, **options):
        bound = signature.bind(*arguments, **options)
        for name in MOST.keys() & signature.parameters.keys():
            bound.arguments[name] = MOST[name]
        # One example gives the search bot a thousand games.
        if bound.arguments.get("bots") == "search":
            bound.arguments["bots"] = bw.bots.Search(playouts=2)
        return analysis(*bound.args, **bound.kwargs)

    return call


def hand_in_a_class(folder):
    for name in ("class", "entries", "answers/ada"):
        (folder / name).mkdir(parents=True)
    for name in ("ada", "bo"):
        (folder / "entries" / f"{name}.py").write_text(ENTRY, encoding="utf-8")
    for seed, name in enumerate(["ada", "bo", "cy", "dee", "eve", "fay"]):
        bw.play(bw.Wolves(players=3), seed=seed).save(folder / "class" / f"{name}.json")


def what_the_text_assumes(page):
    """The names that a page's examples use, and that only its words introduce."""
    match = bw.play(bw.Wolves(players=3), seed=1)
    names = {"bw": bw, "match": match, "game": match.game, "display": lambda *_: None}
    names |= {"MyGame": bw.Wolves, "anns_bot": first_move, "bos_bot": first_move}
    if page.parts[-2:] == ("10ebd98", "analyses.py"):
        mine = dataclasses.replace(bw.Castles().rooms[0], id="my_room", name="My Room")
        game = bw.Castles(rooms=[mine, *bw.Castles().rooms[1:]])
        names |= {"study": bw.simulate(game), "variant": bw.Wolves(players=3, hand_size=4)}
    return names


@pytest.fixture
def halls(monkeypatch):
    """The halls that an example opens, on this computer only, with a class's games to read."""
    opened, host = [], bw.host

    def host_here(*arguments, **options):
        opened.append(host(*arguments, **options | {"address": "127.0.0.1", "port": 0}))
        if options.get("records") == "class/":
            for seed in range(6):
                bw.play(arguments[0], seed=seed).save(f"class/{seed}.json")
        return opened[-1]

    monkeypatch.setattr(bw, "host", host_here)
    yield
    for hall in opened:
        hall.close()


def case(page):
    marks = [] if page.stem in SAMPLE else [pytest.mark.sweep]
    return pytest.param(page, id=f"{page.parent.name}-{page.stem}", marks=marks)


@pytest.mark.parametrize("page", [case(page) for page in PAGES])
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch, halls):
    shutil.copytree(MANUALS / "course", tmp_path, dirs_exist_ok=True)
    if page.stem in ("teaching", "league", "studies"):
        hand_in_a_class(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ANALYSES.split():
        monkeypatch.setattr(bw, name, with_less_work(getattr(bw, name)))
    names = {"__name__": "__main__", **what_the_text_assumes(page)}
    names["match"].save("match.json")
    try:
        exec(compile(page.read_text(encoding="utf-8"), page, "exec"), names)
    finally:
        plt.close("all")
        for module in ("games", "games.pig", "low_tide"):
            sys.modules.pop(module, None)

    classes = [each for each in names.values() if inspect.isclass(each)]
    games = [each for each in classes if issubclass(each, bw.Game) and "setup" in vars(each)]
    for game in games:
        match = bw.play(game(), "random", seed=1)
        assert match.states[-1].is_over
        assert "<svg" in bw.Board(match, viewer=0).to_svg()


def test_the_board_keeps_its_traits():
    board = bw.Board(bw.Wolves(players=2), seed=1)
    assert {"step", "overlay", "selection", "viewer"} <= set(board.trait_names(sync=True))
    assert {"state", "match"} <= set(board.trait_names())


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("examples", "--solutions"),
        ("export", "--output --step --steps --viewer --overlay --playable --snippet --pyodide-url"),
        ("export", "--game"),
        ("host", "--seats --tables --records --address --rules --variant"),
    ],
)
def test_the_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(flags.split()) <= set(capsys.readouterr().out.split())


def test_the_directive_keeps_its_options():
    released = {"step", "steps", "viewer", "overlay", "playable", "height"}
    assert released <= set(BoardDirective.option_spec)
