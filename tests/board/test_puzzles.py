import json
import uuid

import pytest

import boardwidgets as bw
from boardwidgets.board import export
from tests.board.wire import unpacked
from tests.matches.puzzle_positions import BEST, Stall, played, stall


def click(board, kind, text=""):
    at = board.get_state()["_status"]["at"]
    board.set_state({"_request": {"id": str(uuid.uuid4()), "at": at, "kind": kind, "text": text}})
    return board.get_state()["_status"]


def test_trying_again_and_giving_up():
    puzzle = stall()
    board = bw.Board(puzzle)
    assert click(board, "coach", "hint")["coaching"]["words"] == "Go for size."
    assert click(board, "move", "take fig")["coaching"]["right"] is None
    status = click(board, "move", "take apple")
    assert (status["coaching"]["right"], status["choices"]) == (False, None)
    click(board, "coach", "again")
    click(board, "move", "take plum")
    assert click(board, "move", "take pear")["coaching"]["right"] is True
    assert "first finished try counts" in puzzle.check(board).feedback
    assert not puzzle.check(board)


def test_being_shown_earns_nothing():
    board = bw.Board(stall())
    coaching = click(board, "coach", "show")["coaching"]
    assert list(board.match.moves) == BEST
    assert coaching["words"].endswith("The dearest two.")
    assert not stall().check(board.match)


def test_the_page_can_get_neither_the_answer_nor_a_secret():
    puzzle = stall()
    board = bw.Board(puzzle)
    board.play("take fig")
    board.play("take apple")
    for kind in ("hint", "download", "undo", "promote", "delete", "comment", "move"):
        assert click(board, kind, "take plum")["error"]
    board.set_state({"viewer": None})
    sent = unpacked({name: board.get_state()[name] for name in ("_frames", "_recent", "_status")})
    mine, *others = puzzle.state.secrets
    assert str(mine) in json.dumps(sent)
    for secret in (*others, "plum", "dearest"):
        assert str(secret) not in json.dumps(sent)
    assert board.viewer == 0
    with pytest.raises(ValueError, match="turn is over"):
        board.play("take plum")
    with pytest.raises(ValueError, match="only what seat 0 sees"):
        board.viewer = 1
    with pytest.raises(ValueError, match="only what seat 0 sees"):
        board.to_html(viewer=None)


def test_a_spot_does_not_tell_what_it_would_score():
    state = bw.Castles(players=2).start(3)
    while not state.controls().placing:
        state = state.play(state.legal_moves()[0])
    board = bw.Board(bw.Puzzle(state, "Place it.", [state.legal_moves()[0]]))
    spots = board.get_state()["_status"]["choices"]["placing"]["spots"]
    assert {spot["note"] for spot in spots if spot["move"]} == {""}
    assert all(spot["note"] for spot in spots if not spot["move"])


def test_a_room_on_sale_does_not_tell_its_best_spot():
    state = bw.Castles(players=2).position(market={"parlor": 4000}, player=1)
    boards = bw.Board(state), bw.Board(bw.Puzzle(state, "Buy one.", ["buy parlor"]))
    previews = [board.get_state()["_status"]["choices"]["previews"] for board in boards]
    assert ["parlor" in each for each in previews] == [True, False]


def test_a_handout_saves_only_its_newest_try(tmp_path):
    board = bw.Board(stall().handout())
    assert click(board, "coach", "show")["error"]
    for moves in (["take fig", "take apple"], BEST):
        click(board, "coach", "again")
        for move in moves:
            assert click(board, "move", move)["coaching"]["right"] is None
    (tmp_path / "answer.json").write_text(click(board, "download")["download"]["text"])
    assert stall().check(tmp_path / "answer.json")


def test_a_handout_names_its_file_and_says_that_it_was_saved(tmp_path):
    stall().handout().save(tmp_path / "week 1.json")
    names = []
    other = bw.Puzzle(stall().state, "Go on.", [BEST]).handout()
    for handout in (bw.load_puzzle(tmp_path / "week 1.json", Stall), other):
        board = bw.Board(handout)
        assert "no answer to save" in click(board, "download")["error"]
        for move in BEST:
            board.play(move)
        names.append(click(board, "download")["download"]["name"])
        assert names[-1] in click(board, "saved")["coaching"]["words"]
    assert names[0].startswith("week-1-answer-") and names[1].startswith("stall-answer-")
    assert names[0][-9:] != names[1][-9:]
    board.step = 0
    buttons = board.get_state()["_status"]["coaching"]["buttons"]
    assert [button["label"] for button in buttons] == ["Change it", "Save again"]
    click(board, "coach", "again")
    for move in BEST[::-1]:
        status = click(board, "move", move)
    assert status["coaching"]["verdict"] == "Your answer:"


@pytest.mark.parametrize("is_right", [True, False])
def test_the_last_save_counts_whatever_the_files_are_called(tmp_path, is_right):
    board, tries = bw.Board(stall().handout()), [["take fig", "take apple"], BEST]
    (tmp_path / "ada").mkdir()
    for name, moves in zip(["b (1)", "b"], tries if is_right else tries[::-1], strict=True):
        click(board, "coach", "again")
        for move in moves:
            board.play(move)
        (tmp_path / f"ada/{name}.json").write_text(click(board, "download")["download"]["text"])
    played(board.match.states[0], ["take fig"]).save(tmp_path / "ada/b (2).json")
    with pytest.warns(UserWarning, match=r"b \(1\).json: It is an older answer"):
        assert bw.mark(stall(), tmp_path).score.tolist() == [is_right]


def test_a_page_refuses_too_many_choices(monkeypatch):
    # Four first moves, and three second ones after each.
    monkeypatch.setattr(export, "MAX_POSITIONS", 16)
    assert '"play":null,"practice":' in bw.Board(stall()).to_html(playable=True)
    monkeypatch.setattr(export, "MAX_POSITIONS", 15)
    with pytest.raises(ValueError, match="too many choices for a static page"):
        bw.Board(stall()).to_html()


def test_a_verdict_is_in_the_games_own_words():
    puzzle = bw.Puzzle(bw.Wolves().start(3), "Start low.", ["start yellow 2 as B2"])
    board = bw.Board(puzzle, names=["Ada", "Bo", "Cy"])
    words = click(board, "coach", "show")["coaching"]["words"]
    assert words.startswith("Ada starts house A with the yellow 2 as basement B2. That scores")


@pytest.mark.filterwarnings("error")
def test_a_sandbox_puzzle_opens_with_its_game_and_warns_only_of_real_rules(tmp_path):
    sandbox, key = bw.Castle().sandbox().play("pick parlor"), tmp_path / "key.json"
    bw.Puzzle(sandbox, "Place it.", [next(iter(sandbox.heat))]).save(key)
    assert bw.load_puzzle(key, game=sandbox.game).state.game.for_puzzle
    with pytest.warns(UserWarning, match=r"passed: activity_points is 5, not 9\."):
        bw.load_puzzle(key, game=bw.Castle(activity_points=9).sandbox().game)


def test_a_sandbox_neither_tells_the_answer_nor_offers_another_room(tmp_path):
    sandbox = bw.Castle().sandbox().play("pick parlor")
    spot = next(iter(sandbox.heat))
    bw.Puzzle(sandbox, "Place it.", [spot]).save(tmp_path / "key.json")
    puzzle = bw.load_puzzle(tmp_path / "key.json")

    def sent(board):
        return json.dumps(unpacked({key: board.get_state()[key] for key in ("_frames", "_help")}))

    # A parlor is worth 4 wherever it meets the foyer.
    for tell in ("at best", ">+4<", "would change"):
        assert tell in sent(bw.Board(sandbox)) and tell not in sent(bw.Board(puzzle))
    assert bw.Board(puzzle).get_state()["_status"]["choices"]["targets"] == []
    assert "the Parlor in hand must be placed" in puzzle.check("pick study").feedback
    assert puzzle.check(played(sandbox, [spot]))
    assert len(bw.Puzzle(sandbox, "Score.", goal=lambda after: after.scores()[0]).answers) == 3
