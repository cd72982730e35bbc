"""The worked example and the recipes, run from the docs."""

from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.board.choices import choices_of, help_sections
from boardwidgets.matches.tree import Node
from boardwidgets.testing import hash_order
from tests.testing.manual import ROOT, blocks, low_tide, recipe, run_cell

*STEPS, USE, CONTROLS, HOW_TO_PLAY = blocks("own-game.md")
DECLARATIONS = STEPS.pop(2)
UNGUIDED = "The greedy bot is no better than random"


def notes(game):
    return [note.partition(":")[0] for note in bw.testing.check_game(game, games=3).notes]


def played(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def test_the_steps_add_up_to_the_example_in_under_100_lines():
    source = (ROOT / "examples" / "low_tide.py").read_text(encoding="utf-8")
    assert "\n".join(STEPS) == source
    assert len(source.splitlines()) < 100


@pytest.mark.parametrize("count", range(1, len(STEPS)))
def test_the_game_plays_and_draws_after_each_step(count):
    match = bw.play(run_cell("\n".join(STEPS[:count]))["LowTide"](), seed=1)
    assert len(match.states[-1].past) == 4
    assert "<text" in match.states[3].to_svg(0)


def test_with_the_declarations_a_seat_can_play_on_the_default_drawing():
    game = run_cell("\n".join([*STEPS[:2], DECLARATIONS]))["LowTide"]()
    assert set(notes(game)) <= {UNGUIDED}
    state = game.start(0).replace(cards=(2, 3, 4), dice=(5, 6))
    assert ">?, 3, ?<" in state.to_svg(1) and ">5, 6<" in state.to_svg(1)
    assert state.describe("wade 5", 1) == "Seat 0: wade 5."


def test_the_example_is_checked_played_saved_and_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_cell("\n".join([*STEPS, USE]))
    assert bw.load("low_tide.json", game=names["LowTide"]) == names["match"]


def test_a_day_of_low_tide():
    state = low_tide().start(0).replace(cards=(2, 3, 4), places=(9, 10, 5))
    assert "beyond 9" in played(state, "dig", "dig").describe("dig", 0)
    assert played(state, "dig", "dig", "dig").scores() == [12, 0, 5]


def test_nobody_wades_off_the_bar():
    state = low_tide().start(0).replace(places=(15, 0, 0), dice=(4, 3))
    assert state.legal_moves() == ["dig", "wade 3"]


def help_texts(game):
    sections = help_sections(game, [])
    return {section["heading"]: [row["text"] for row in section["rows"]] for section in sections}


def test_the_docstring_tells_how_to_play():
    ((text,),) = help_texts(low_tide()).values()
    assert text.startswith("Each day, wade out")
    assert text.endswith("the highest score wins.")


def test_the_method_tells_how_to_play_with_a_variants_numbers():
    cell = "\n".join(STEPS).replace("    def setup(", f"{HOW_TO_PLAY}\n    def setup(")
    texts = help_texts(run_cell(cell)["LowTide"](days=7))
    assert texts["The goal"] == ["Have the highest score after 7 days."]
    assert len(texts["Key"]) == 2


def test_the_prompt_and_the_refusal_reach_the_board():
    game = run_cell("\n".join([*STEPS, CONTROLS]))["LowTide"]()
    state = game.start(0).replace(places=(15, 0, 0), dice=(4, 3))
    choices = choices_of(Node(state), 0, [], first=0)
    assert choices["prompt"] == "Click a die to wade that far, or dig here."
    assert choices["refusals"] == {"die 4": "4 more would be off the bar."}
    assert choices["drawn"] == ["dig", "wade 3"]
    assert "data-piece='die 4'" in state.to_svg(0)


@pytest.mark.parametrize(
    "name", ["Auction", "Mine", "Bouquet", "Meadow", "Neighbours", "Golf", "Lifeboat"]
)
def test_a_recipe_keeps_the_contract_and_its_record_loads(name, tmp_path, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", (20_000,))
    game = recipe(name)
    assert notes(game) == ([UNGUIDED] if name == "Auction" else [])
    match = bw.play(game, seed=2)
    match.save(tmp_path / "match.json")
    assert bw.load(tmp_path / "match.json", game=type(game)) == match


def test_bids_stay_sealed_until_the_last():
    start = recipe("Auction").start(0).replace(prize=5)
    state = played(start, 4, 2)
    assert start.describe(4, 1) == "Seat 0 bids in secret."
    assert {state.redeal(2, Random(n)).bids[0] for n in range(200)} == set(range(11))
    after = state.play(4)
    assert (after.coins, after.scores()) == ((6, 8, 6), (5, 0, 5))


@pytest.mark.parametrize("name", ["Nim", "NoughtsAndCrosses", "ConnectFour", "Pig", "Goofspiel"])
def test_a_classic_game_is_on_the_page_and_keeps_the_contract(name, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    assert notes(recipe(name)) == ([UNGUIDED] if name in ("Pig", "Goofspiel") else [])


def test_the_log_tells_each_roll_and_a_double_loses_the_bag():
    start = recipe("Mine").start(0).replace(bag=(2, 5))
    rolled = set()
    for luck in range(40):
        state = start.replace(luck=luck)
        after = state.play("dig")
        rolled.add(after.die)
        lost = after.die in (2, 5)
        assert (after.bag, after.player) == (((), 1) if lost else ((2, 5, after.die), 0))
        ending = ", and loses the bag." if lost else "."
        assert state.describe("dig", 1) == f"Seat 0 rolls {after.die}{ending}"
    assert rolled == {1, 2, 3, 4, 5, 6}
    assert start.play("leave").scores() == (7, 0)


def test_a_drafter_remembers_the_hand_that_it_passed():
    hands = (("blue", "red"), ("pink", "red"), ("blue", "pink"))
    state = played(recipe("Bouquet", cards=2).start(0).replace(hands=hands), "red", "red", "pink")
    assert state.hands == (("blue",), ("blue",), ("pink",))
    guesses = [state.redeal(0, Random(seed)).hands for seed in range(30)]
    assert [len(set(held)) > 1 for held in zip(*guesses, strict=True)] == [False, False, True]
    assert played(state, "blue", "blue", "pink").scores() == [2, 2, 4]


def test_a_sheep_eats_from_its_empty_neighbours():
    start = recipe("Meadow").start(0)
    start = start.replace(grass=tuple((cell, 1) for cell in start.legal_moves()))
    assert len(start.legal_moves()) == 19
    assert played(start, (0, 0), (2, 0)).scores() == [6, 3]
    assert played(start, (0, 0), (1, 0)).scores() == [5, 5]
    assert "data-move='(2, -1)'" in start.to_svg()


def test_partners_win_together():
    end = played(recipe("Neighbours", size=2).start(0), 0, 2, 1, 3)
    assert end.scores() == [1, 1, 1, 1]
    end = played(recipe("Neighbours", size=3).start(0), 0, 2, 1, 6, 3, 8, 4, 5, 7)
    assert (end.scores(), end.winners()) == ([5, 2, 5, 2], (0, 2))


def test_the_lowest_score_wins():
    state = recipe("Golf", holes=1).start(0).replace(die=2).play("keep")
    assert state.replace(die=5).play("keep").winners() == (0,)


def test_the_crew_wins_or_loses_together():
    state = recipe("Lifeboat").start(0).replace(die=3, water=7)
    lost, won = state.play("row"), state.replace(rowed=16).play("row")
    assert (lost.is_over, lost.winners(), won.winners()) == (True, [], [0, 1])


@pytest.mark.parametrize("page", ["records.md", "bots.md"])
def test_the_other_pages_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_cell("\n".join(blocks(page)))["match"].states[-1].is_over
