"""The sandbox as an editor. The foyer has a door to the west, the east and the south."""

import json
import pickle
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import boardwidgets as bw
from boardwidgets.games.castles.drawing.art import CELL
from tests.games.castles.drawing.looking import groups, panel

# Squares of two cells by two, with no effects or rewards.
ROOMS = [
    bw.Room("link", "Link", 100, "utility", 1, doors="W0 E0"),
    bw.Room("end", "End", 100, "food", 10, doors="W0"),
    bw.Room("cross", "Cross", 100, "sleeping", 30, doors="W0 E0 S0"),
    bw.Room("yard", "Yard", 100, "outdoor", 2, doors="W0"),
    bw.Room("pit", "Pit", 100, "downstairs", 3, doors="W0"),
]
FOYER = bw.Castle(ROOMS)
ROW = FOYER.place("link", 3, 1).place("end", 5, 1)
# The foyer's own doors are all used, and only the Link leads out.
NEARLY_SHUT = FOYER.place("end", -2, 0, 2).place("end", 0, 3, 1).place("link", 3, 1)
BRANCHING = (
    bw.Castle()
    .place("east_tapestry_chamber", -4, 0)
    .place("pumpkin_garden", -8, -1, turns=2)
    .place("kitchen", -12, 0, turns=3)
    .place("stairs", -8, -4, turns=1)
    .place("crypt", -12, -6)
    .place("stairs", 1, 3, turns=3)
    .place("billiards_room", -3, -5, turns=1)
)


def played(castle, *moves):
    state = castle.sandbox()
    for move in moves:
        state = state.play(move)
    return state


def where(tiles):
    return [tuple(tile.placement) for tile in tiles]


def test_a_removed_room_cuts_off_those_behind_it():
    state = played(ROW, "remove link")
    assert (state.castle, state.scores(), state.ledger(0)) == (FOYER, (0,), ())
    assert where(state.cut_off) == [("end", 5, 1, 0)]


def test_a_bridge_joins_them_again_and_its_spot_counts_their_points():
    state = played(ROW, "remove link", "pick cross")
    assert state.heat["cross", 3, 1, 0] == 30 + 10
    assert state.heat["cross", -2, 1, 0] == 30
    notes = {str(spot.move): spot.note for spot in state.controls().placing.spots}
    assert notes["place cross 3,1 r0"] == "+40"
    state = state.play("place cross 3,1")
    assert (state.castle, state.cut_off) == (FOYER.place("cross", 3, 1).place("end", 5, 1), ())


def test_a_cut_off_room_takes_up_its_space():
    state = played(ROW, "remove link", "pick hallway")
    assert ("hallway", 3, 1, 0) in state.castle.placements("hallway")
    assert ("hallway", 3, 1, 0) not in state.heat
    with pytest.raises(bw.IllegalMove, match=r"overlap \(it cuts into the End\), which is cut off"):
        state.play("place hallway 3,1")
    notes = {(s.x, s.y, s.turns): s.note for s in state.controls().placing.spots if not s.move}
    assert notes[3 * CELL, CELL, 0] == "The End is in the way, though it is cut off."


def test_a_ghost_over_a_cut_off_room_is_told_of_the_overlap():
    placing = FOYER.sandbox(cut_off=[("end", 30, 1, 0)]).play("pick link").controls().placing
    left, top, width, bits = placing.blocked[0]
    blocked = [x for x in range(26, 35) if bits >> (1 - top) * width + x - left & 1]
    assert blocked == [29, 30, 31]


def test_the_fence_of_a_cut_off_room_still_holds():
    state = FOYER.sandbox(cut_off=[("yard", 4, 3, 0)]).play("pick link")
    with pytest.raises(bw.IllegalMove, match="fence"):
        state.play("place link 3,1")


def test_a_room_that_would_close_the_last_entrance_waits_until_another_opens():
    state = NEARLY_SHUT.sandbox(cut_off=[("end", 5, 1, 0)])
    assert (state.castle, [tile.id for tile in state.cut_off]) == (NEARLY_SHUT, ["end-3"])
    card = next(r for r in panel(state, "castle0").reasons if r.piece == "end-3")
    assert card.total == 0
    assert "no external entrance" in card.notes[0]
    opened = state.play("remove end")
    assert (opened.cut_off, opened.scores()) == ((), (10 + 1 + 10,))


def test_rooms_join_in_whatever_order_builds_them():
    state = FOYER.sandbox(cut_off=[("end", 7, 1, 0), ("link", 5, 1, 0), ("cross", 3, 1, 0)])
    assert state.castle == FOYER.place("cross", 3, 1).place("link", 5, 1).place("end", 7, 1)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_the_rooms_changes_neither_what_joins_nor_the_score(seed):
    tiles = Random(seed).sample(BRANCHING.tiles[1:], len(BRANCHING.tiles) - 1)
    state = bw.Castle().sandbox(cut_off=tiles)
    assert (set(state.castle.tiles), state.scores()) == (set(BRANCHING.tiles), (BRANCHING.score,))


def test_a_lifted_room_moves_or_goes_back():
    lifted = played(ROW, "lift link")
    assert (lifted.chosen, lifted.castle, len(lifted.cut_off)) == ("link", FOYER, 1)
    assert lifted.play("put back") == ROW.sandbox()
    assert lifted.play("pick end") == played(ROW, "pick end")
    assert str(lifted.controls().placing.spots[0].move) == "place link 3,1 r0"
    moved = lifted.play("place link -2,1")
    assert (moved.castle, where(moved.cut_off)) == (FOYER.place("link", -2, 1), [("end", 5, 1, 0)])
    assert moved.play("lift end").play("place end 3,1").scores() == (11,)


def test_the_spots_of_a_lifted_room_show_the_net_change():
    lifted = played(ROW, "lift link")
    assert (lifted.heat["link", 3, 1, 0], lifted.heat["link", -2, 1, 0]) == (0, -10)
    notes = {str(spot.move): spot.note for spot in lifted.controls().placing.spots}
    assert (notes["place link 3,1 r0"], notes["place link -2,1 r0"]) == ("+0", "−10")
    assert panel(lifted, "castle0").note.endswith("at best +0")


@pytest.mark.parametrize("moves", [("replace end", "swap cross"), ("lift link", "place link -2,1")])
def test_a_change_in_two_moves_is_undone_and_redone_in_one_press(moves):
    board = bw.Board(ROW.sandbox())
    for move in moves:
        board.play(move)
    board.undo()
    assert (board.state, board.match.moves) == (ROW.sandbox(), ())
    board.redo()
    assert board.state == played(ROW, *moves)
    board.close()


def test_four_turns_bring_a_room_back():
    state, scores = ROW.sandbox(), []
    for _ in range(4):
        state = state.play("turn end")
        scores += state.scores()
    assert scores == [1, 1, 1, 11]
    assert state.castle == ROW


def test_a_turn_keeps_the_way_in_where_a_door_can():
    # Its south door comes round to the west, in the top row.
    assert played(FOYER.place("cross", 3, 1), "turn cross").castle == FOYER.place("cross", 3, 1, 1)


def test_a_replacement_keeps_the_doorways_that_it_can():
    state = played(ROW, "replace link")
    assert "swap pit" not in map(str, state.legal_moves())
    assert state.play("swap cross").castle == FOYER.place("cross", 3, 1).place("end", 5, 1)
    assert where(state.play("swap yard").cut_off) == [("end", 5, 1, 0)]
    assert state.play("put back") == ROW.sandbox()


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (["remove link"], "removes the Link: −11. 1 room is cut off."),
        (["turn end"], "turns the End: −10. 1 room is cut off."),
        (["lift end"], "lifts the End to move it."),
        (["lift link", "place link 3,1"], "moves the Link: +0."),
        (["lift link", "place link -2,1"], "moves the Link: −10. 1 room is cut off."),
        (["turn end", "lift end", "place end 5,1"], "moves the End: +10. No room is cut off now."),
        (["take back"], "takes back the End: −10."),
        (["lift end", "put back"], "puts the End back."),
        (["lift end", "pick pit"], "puts the End back, and picks the Pit."),
        (["replace end"], "lifts the End to replace it."),
        (["replace end", "swap cross"], "replaces the End with the Cross: +20."),
        (["replace end", "swap link"], "replaces the End with the Link: −9."),
        (["pick end", "put down"], "puts the End away."),
    ],
)
def test_each_move_has_a_sentence(moves, words):
    assert played(ROW, *moves[:-1]).describe(moves[-1]) == f"Seat 0 {words}"


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (["remove foyer"], "the foyer stays"),
        (["lift lnk"], "Did you mean 'link'"),
        (["pick end", "turn link"], "the End is picked"),
        (["lift end", "remove link"], "the End is lifted"),
        (["lift end", "put down"], "'put back'"),
        (["lift end", "take back"], "the End is lifted"),
        (["put back"], "a room that is lifted"),
        (["swap end"], "a room to replace"),
        (["replace end", "swap pit"], "no connection"),
        (["replace end", "swap end"], "to keep the End"),
        (["replace end", "pick link"], "'swap'"),
    ],
)
def test_a_refused_edit_names_its_rule(moves, cause):
    with pytest.raises(bw.IllegalMove, match=cause):
        played(ROW, *moves)


def test_a_room_that_looks_the_same_does_not_turn():
    with pytest.raises(bw.IllegalMove, match="the same at every turn"):
        played(bw.Castle().place("parlor", 3, 0), "turn parlor")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cut_off": [["end", 1, 1, 0]]}, "overlap .it cuts into the Foyer"),
        ({"cut_off": [["end", 9, 9, 0]] * 2}, "tile 2.*overlap"),
        ({"cut_off": [["foyer", 9, 9, 0]]}, "one foyer"),
        ({"cut_off": [["end", 10**8, 0, 0]]}, "cells from the foyer"),
        ({"cut_off": "end"}, "cut_off"),
        ({"lifted": "pit"}, "Unknown tile 'pit'"),
        ({"lifted": "end", "chosen": "link"}, "'end' is lifted"),
    ],
)
def test_damaged_edits_are_refused(change, cause):
    state = played(ROW, "remove link")
    with pytest.raises(bw.RecordError, match=cause):
        state.game.from_data(state.to_data() | change)


def test_a_hint_counts_the_rooms_that_a_bridge_joins():
    state = played(ROW, "remove link", "pick cross")
    ratings = dict(zip(map(str, state.legal_moves()), state.rate_moves(), strict=True))
    assert ratings["place cross 3,1 r0"] == max(ratings.values()) == 40


def test_each_edit_is_a_button_on_the_card_of_its_room():
    state = played(ROW, "remove link")
    buttons = {t.label: (t.card, str(t.move)) for t in state.controls().targets if not t.icon}
    assert buttons == {
        "Move": ("end", "lift end"),
        "Turn": ("end", "turn end"),
        "Replace": ("end", "replace end"),
        "Remove": ("end", "remove end"),
    }


def test_a_position_in_the_first_format_opens():
    data = {"version": 1, "castle": [["link", 3, 1, 0]], "chosen": "end", "turn": 0, "luck": 0}
    assert ROW.sandbox().game.from_data(data) == played(FOYER.place("link", 3, 1), "pick end")


def test_a_board_undoes_edits_and_its_record_replays_them(tmp_path):
    board = bw.Board(ROW.sandbox())
    for move in ("turn end", "replace link", "swap cross", "lift end", "put back", "remove cross"):
        board.play(move)
    board.match.save(tmp_path / "edits.json")
    assert bw.load(tmp_path / "edits.json").states[-1] == board.state
    board.undo()
    assert board.state.scores() == (30,)
    board.close()


class Edits(RuleBasedStateMachine):
    """Any edits of a castle, judged by `Castle.place` alone."""

    def __init__(self):
        super().__init__()
        self.states, self.moves = [BRANCHING.sandbox()], []

    @rule(data=st.data())
    def move(self, data):
        state = self.states[-1]
        by_verb = {}
        for move in state.legal_moves():
            by_verb.setdefault(str(move).split()[0], []).append(str(move))
        verb = data.draw(st.sampled_from(sorted(by_verb)))
        self.play(data.draw(st.sampled_from(by_verb[verb])))

    @precondition(lambda self: self.states[-1].heat)
    @rule(data=st.data())
    def place(self, data):
        state = self.states[-1]
        spot = data.draw(st.sampled_from(list(state.heat)))
        self.play(str(spot))
        lifted = "put back" in map(str, state.legal_moves())
        before = state.play("put back") if lifted else state
        assert self.states[-1].castle.score == before.castle.score + state.heat[spot]

    def play(self, move):
        before = self.states[-1]
        after = before.play(move)
        change = {"place": 1, "swap": 1, "lift": -1, "replace": -1, "remove": -1, "take": -1}
        was_lifted = "put back" in map(str, before.legal_moves())
        counts = [len(state.castle.tiles) + len(state.cut_off) for state in (before, after)]
        assert counts[1] - counts[0] == change.get(move.split()[0], int(was_lifted))
        self.states.append(after)
        self.moves.append(move)

    @invariant()
    def the_castle_is_legal_and_holds_all_that_can_join_it(self):
        state, castle = self.states[-1], bw.Castle()
        for tile in state.castle.tiles[1:]:
            castle = castle.place(*tile.placement)
        assert (castle, (castle.score,)) == (state.castle, state.scores())
        for tile in state.cut_off:
            with pytest.raises(bw.IllegalMove, match=r"no connection|no external entrance"):
                castle.place(*tile.placement)

    @invariant()
    def each_tile_is_drawn_once(self):
        state = self.states[-1]
        ids = [tile.id for tile in (*state.castle.tiles, *state.cut_off)]
        assert sorted(groups(panel(state, "castle0").group, "piece")) == sorted(ids)

    @invariant()
    def it_survives_being_stored(self):
        state = self.states[-1]
        assert state.game.from_data(json.loads(json.dumps(state.to_data()))) == state
        assert eval(repr(state)) == state.replace(turn=0)

    def teardown(self):
        assert played(BRANCHING, *self.moves) == pickle.loads(pickle.dumps(self.states[-1]))


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=6, stateful_step_count=20, derandomize=True, deadline=None, database=None
)
