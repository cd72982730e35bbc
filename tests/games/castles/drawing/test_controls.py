import re

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from boardwidgets.games.castles.pieces import PHASES, Claim
from tests.games.castles.drawing.looking import groups, match, sample_states

GAME = bw.Castles(players=2)


def with_rewards():
    pending = (Claim("utility", 0), Claim("sleeping", 0), Claim("food", 0))
    return GAME.position().replace(phase="reward", pending=pending)


def test_every_legal_move_and_no_other_is_made_on_the_table():
    states = [*sample_states(), with_rewards()]
    assert {state.phase for state in states} == set(PHASES)
    for state in states:
        controls = state.controls()
        spots = controls.placing.spots if controls.placing else ()
        offered = [str(way.move) for way in (*controls.targets, *spots) if way.move]
        assert sorted(offered) == sorted(map(str, state.legal_moves()))
        panels = state.draw(state.player).panels
        drawn = {piece for panel in panels for piece in groups(panel.group, "piece")}
        usable = {piece for t in controls.targets for piece in (t.piece, t.onto) if piece}
        refused = {piece for piece, _ in controls.refusals}
        assert usable | refused <= drawn
        assert not usable & refused
        assert all(target.label for target in controls.targets)
        assert not spots or controls.placing.panel == f"castle{state.player}"


def test_a_room_is_dragged_onto_a_price():
    state = GAME.position(market=["parlor", "crypt"])
    ways = {(t.piece, t.onto): str(t.move) for t in state.controls().targets}
    assert ways["parlor", "price-6000"] == "price parlor 6000"
    assert len(ways) == 4


def test_a_room_that_cannot_be_bought_says_why():
    market = {"parlor": 15000, "crypt": 4000, "study": 6000}
    state = GAME.position(market=market, money=7000, stacks={"stairs": 0})
    reasons = dict(state.controls().refusals)
    assert set(reasons) == {"parlor", "crypt", "stack-stairs"}
    assert "costs 15,000" in reasons["parlor"]
    assert "you have only 7,000" in reasons["parlor"]
    assert "fits nowhere" in reasons["crypt"]
    assert "empty" in reasons["stack-stairs"]


def test_a_food_turn_says_that_it_comes_last():
    reasons = dict(with_rewards().controls().refusals)
    assert reasons == {"choice-food": "A food turn comes after the other rewards."}


def test_spots_show_their_points_or_the_rule_against_them():
    state = GAME.position(castles=[["study 3,0"]], hand="parlor", player=0)
    notes = {(s.x / CELL, s.y / CELL): s.note for s in state.controls().placing.spots}
    assert notes[6, 0] == "+5 = +4 printed, +1 for the Study next door"
    assert notes[-3, 0] == "+4"
    state = GAME.position(castles=[["study 3,0", "parlor 3,3"]], hand="shed", player=0)
    refused = {s.note for s in state.controls().placing.spots if s.move is None}
    assert refused == {"It would overlap another tile.", "Nothing may touch a fence."}


def test_a_ghost_lies_where_its_move_puts_the_tile():
    state = GAME.position(castles=[["stairs -3,1"]], hand="hallway", player=0)
    placing = state.controls().placing
    legal = [spot for spot in placing.spots if spot.move]
    assert {spot.move.room for spot in legal} == {"hallway", "hallway_down"}
    for spot in legal:
        tile = state.play(spot.move).castles[0].tiles[-1]
        ghost = placing.ghosts[spot.turns]
        assert (spot.x, spot.y) == (tile.x * CELL, tile.y * CELL)
        assert (ghost.bounds().width > ghost.bounds().height) == (tile.width > tile.height)
        assert ("bw-slate" in ghost.svg()) == (tile.room == "hallway_down")


def test_a_buyer_sees_the_best_spot_of_each_room_that_can_be_bought():
    market = {"parlor": 4000, "crypt": 6000}
    state = GAME.position(castles=[[], ["study 3,0"]], market=market, player=1)
    previews = state.controls().previews
    # The Crypt is downstairs, and the castle has no stairs.
    assert set(previews) == {"parlor", "stack-hallway", "stack-stairs"}
    best, *dots = previews["parlor"].spots
    assert best.note == "+5 = +4 printed, +1 for the Study next door"
    bought = state.play("buy parlor")
    assert bought.play(best.move).scores()[1] == state.scores()[1] + 5
    tiles = (bought.play(move).castles[1].tiles[-1] for move in bought.legal_moves())
    middles = {(tile.x + tile.width / 2, tile.y + tile.height / 2) for tile in tiles}
    assert {(dot.x / CELL, dot.y / CELL) for dot in dots} == middles


def test_the_sum_of_every_spot_adds_up():
    for state in match().states[::3]:
        for spot in state.controls().placing.spots if state.phase == "place" else ():
            if spot.move:
                total, *terms = map(int, re.findall(r"[+-]\d+", spot.note.replace("−", "-")))
                gain = state.play(spot.move).castles[state.player].score - state._castle.score
                assert total == gain == sum(terms or [total]), spot.note
