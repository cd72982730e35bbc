"""The worked example and the recipes, run from the docs."""

import pytest

import boardwidgets as bw
from boardwidgets.board.choices import choices_of, help_sections
from boardwidgets.matches.tree import Node
from boardwidgets.testing import hash_order, laws
from tests.testing.manual import ROOT, blocks, included, low_tide, recipe, run_cell
from tests.trials.endings import Golf, Lifeboat, Neighbours

CARDS, FIRST_GAME, POWERS, MEASURE, STYLE, BOT = blocks("own-game.md")
CONTROLS, HOW_TO_PLAY = blocks("methods.md")
(LOW_TIDE,) = included("methods.md")


def notes(game):
    return [note.partition(":")[0] for note in bw.testing.check_game(game, games=3).notes]


def played(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def caravan(*additions):
    """The first two cells, with the powers and any further methods."""
    game = FIRST_GAME.removesuffix("\n\nbw.Board(Caravan())\n")
    game = game.replace("        if not table.deck:", f"{POWERS}        if not table.deck:")
    return "\n\n".join([CARDS, game, *additions])


def test_the_steps_add_up_to_the_game_on_the_pages_board():
    source = (ROOT / "examples" / "caravan.py").read_text(encoding="utf-8")
    assert caravan() == f"import boardwidgets as bw\n{source}"


def test_the_first_game_plays_until_its_deck_is_empty():
    match = bw.play(run_cell(CARDS + FIRST_GAME)["Caravan"](), "random", seed=1)
    assert len(match.moves) == 18 - 3 * 2
    spices = match.moves.count("play Pepper") + 3 * match.moves.count("play Saffron")
    assert sum(match.scores()) == spices


def test_the_game_is_checked_and_measured_and_its_bot_plays_its_best_card(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    names = run_cell(
        caravan(MEASURE.replace("report(Caravan()", 'report(Caravan(), "random", 6, jobs=1'), BOT)
    )
    match = bw.play(names["Caravan"](), names["merchant"], seed=1)
    offered = zip(match.states, match.moves, strict=False)
    assert {move for state, move in offered if "play Saffron" in state.options} == {"play Saffron"}


def test_a_restyled_piece_and_zone_are_drawn():
    usual, own = (run_cell(cell)["Caravan"]() for cell in (caravan(), caravan(STYLE)))
    seed = next(seed for seed in range(50) if "play Saffron" in usual.start(seed).options)
    assert ["Rare" in game.start(seed).to_svg(0) for game in (usual, own)] == [False, True]
    assert "🌼" in own.start(seed).play("play Saffron").to_svg(1)


def test_with_the_declarations_a_seat_can_play_on_the_default_drawing():
    declarations = """
    seen_by_all = "dice places digging past"
    seen_by_owner = "cards"
    moves_seen_by_all = True
"""
    game = run_cell(LOW_TIDE.partition("    def draw(")[0] + declarations)["LowTide"]()
    assert notes(game) == []
    state = game.start(0).replace(cards=(2, 3, 4), dice=(5, 6))
    assert ">?, 3, ?<" in state.to_svg(1) and ">5, 6<" in state.to_svg(1)
    assert state.describe("wade 5", 1) == "Seat 0: wade 5."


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
    cell = LOW_TIDE.replace("    def setup(", f"{HOW_TO_PLAY}\n    def setup(")
    texts = help_texts(run_cell(cell)["LowTide"](days=7))
    assert texts["The goal"] == ["Have the highest score after 7 days."]
    assert len(texts["Key"]) == 2


def test_the_prompt_and_the_refusal_reach_the_board():
    game = run_cell(f"{LOW_TIDE}\n{CONTROLS}")["LowTide"]()
    state = game.start(0).replace(places=(15, 0, 0), dice=(4, 3))
    choices = choices_of(Node(state), 0, [], first=0)
    assert choices["prompt"] == "Click a die, or dig."
    assert choices["refusals"] == {"die 4": "4 more would be off the bar."}
    assert choices["drawn"] == ["dig", "wade 3"]
    assert "data-piece='die 4'" in state.to_svg(0)


@pytest.mark.parametrize("name", ["LowTide", "Auction", "Mine", "Bouquet"])
def test_a_recipe_keeps_the_contract_and_its_record_loads(name, tmp_path, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", (20_000,))
    monkeypatch.setattr(laws, "_MAX_GAMES", 0)  # How well greedy plays is no part of the contract.
    game = low_tide() if name == "LowTide" else recipe(name)
    assert notes(game) == []
    match = bw.play(game, seed=2)
    match.save(tmp_path / "match.json")
    assert bw.load(tmp_path / "match.json", game=type(game)) == match


def test_bids_stay_sealed_until_the_last():
    start = recipe("Auction").start(0)
    state = played(start, "bid 4", "bid 2")
    assert "4" not in start.describe("bid 4", 1)
    after, prize = state.play("bid 4"), start.table.prize
    assert [seat.coins for seat in after.table.seats] == [6, 8, 6]
    assert after.scores() == [prize, 0, prize]


@pytest.mark.parametrize("name", ["Nim", "NoughtsAndCrosses", "ConnectFour", "Pig", "Goofspiel"])
def test_a_classic_game_is_on_the_page_and_keeps_the_contract(name, monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    assert notes(recipe(name)) == []


def test_a_miner_scores_the_bag_unless_a_number_comes_up_twice():
    game, lost = recipe("Mine"), 0
    for seed in range(60):
        start = game.start(seed)
        after, (die,) = start.play("go deeper"), start.me.bag
        assert start.play("go home").scores() == [die, 0]
        bag = after.table.seats[0].bag
        assert (len(set(bag)), after.player, after.scores()) in [(0, 1, [0, 0]), (2, 0, [0, 0])]
        lost += not bag
    assert 3 <= lost <= 20  # One roll in six.


def test_a_drafter_passes_to_the_left_and_scores_squares():
    match = bw.play(recipe("Bouquet"), "random", seed=1)
    before, after = (match.states[step].table.seats for step in (0, 3))
    for seat, left in zip(before, [*after[1:], after[0]], strict=True):
        assert sorted([*left.hand, *after[seat].vase]) == list(seat.hand)
    vases = [seat.vase for seat in match.states[-1].table.seats]
    assert list(match.scores()) == [sum(v.count(card) ** 2 for card in set(v)) for v in vases]


def test_partners_win_together():
    end = played(Neighbours(size=2).start(0), 0, 2, 1, 3)
    assert end.scores() == [1, 1, 1, 1]
    end = played(Neighbours(size=3).start(0), 0, 2, 1, 6, 3, 8, 4, 5, 7)
    assert (end.scores(), end.winners()) == ([5, 2, 5, 2], (0, 2))


def test_the_lowest_score_wins():
    state = Golf(holes=1).start(0).replace(die=2).play("keep")
    assert state.replace(die=5).play("keep").winners() == (0,)


def test_the_crew_wins_or_loses_together():
    state = Lifeboat().start(0).replace(die=3, water=7)
    lost, won = state.play("row"), state.replace(rowed=16).play("row")
    assert (lost.is_over, lost.winners(), won.winners()) == (True, [], [0, 1])


@pytest.mark.parametrize("page", ["records.md", "bots.md"])
def test_the_other_pages_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_cell("\n".join(blocks(page)))["match"].states[-1].is_over
