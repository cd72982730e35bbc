"""Files from before two rules of Castles were corrected, alone and among newer ones."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.analysis.study import _checksum

STORED = Path(__file__).with_name("stored")
SHORT_MARKET = STORED / "castles-short-market.match.json"
BEFORE = {"market_before_discard": False, "last_market_reshuffles": False}

pytestmark = pytest.mark.filterwarnings("error")


def last_market(match):
    return next(state for state in match.states if state.is_last_round).market


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Four greedy players with seed 21, as the release played it and as it is played now."""
    folder = tmp_path_factory.mktemp("class")
    shutil.copy(SHORT_MARKET, folder / "a-old.json")
    bw.play(bw.Castles(players=4), "greedy", seed=21).save(folder / "b-new.json")
    return folder


def test_an_old_record_keeps_its_rules_and_gives_no_warning():
    match = bw.load(SHORT_MARKET, game=bw.Castles(players=4))
    assert match.game == bw.Castles(players=4, **BEFORE)
    assert (match.states[0].market, len(last_market(match))) == ((), 6)
    with pytest.warns(UserWarning, match=r"passed: pass_money is 5000, not 1\. "):
        bw.load(SHORT_MARKET, game=bw.Castles(players=4, pass_money=1))


def test_an_old_study_opens_with_the_corrected_game():
    path = STORED / "castles.study.json"
    players = json.loads(path.read_text(encoding="utf-8"))["rules"]["players"]
    study = bw.load_study(path, game=bw.Castles(players=players))
    assert study.match(0).game == bw.Castles(players=players, **BEFORE)


@pytest.mark.parametrize("game", [None, bw.Castles(players=4)], ids=str)
def test_old_and_new_records_make_one_study_and_each_replays_as_played(folder, game, tmp_path):
    study = bw.load_study(folder, game)
    assert (len(study), study.game) == (2, bw.Castles(players=4))
    study.save(tmp_path / "study.json")
    for each in (study, bw.load_study(tmp_path / "study.json")):
        assert [len(last_market(each.match(index))) for index in range(2)] == [6, 7]


def test_a_game_of_a_study_may_differ_only_in_corrections(folder, tmp_path):
    path = tmp_path / "study.json"
    bw.load_study(folder).save(path)
    data = json.loads(path.read_text(encoding="utf-8"))
    data["games"][0]["rules"] = {"pass_money": 1}
    path.write_text(json.dumps(data | {"checksum": _checksum(data)}), encoding="utf-8")
    with pytest.raises(bw.RecordError, match="only corrections"):
        bw.load_study(path)


def test_a_position_stored_during_the_discard_plays_on_under_either_rule():
    path = STORED / "castles-discard.match.json"
    stored, match = json.loads(path.read_text(encoding="utf-8"))["position"], bw.load(path)
    state = bw.Castles(players=2).from_data(stored)
    assert (state.phase, state.market) == ("discard", ())
    assert state.to_data() == stored | {"downstairs_used": False}
    for move in match.moves:
        state = state.play(move)
    assert state.to_data() == match.states[-1].to_data()


@dataclass(frozen=True)
class Windy(bw.Wolves):
    storms: int = bw.added_rule(2, before=0)


def test_an_added_rule_that_is_no_correction_counts_as_other_rules(tmp_path):
    for seed in (1, 2):
        bw.play(Windy(), "random", seed=seed).save(tmp_path / f"{seed}.json")
    old = json.loads((tmp_path / "2.json").read_text(encoding="utf-8"))
    del old["rules"]["storms"]
    (tmp_path / "2.json").write_text(json.dumps(old), encoding="utf-8")
    assert bw.load(tmp_path / "2.json", Windy).game == Windy(storms=0)
    with pytest.warns(UserWarning, match="2.json: It has other rules: storms is 0, not 2"):
        assert len(bw.load_study(tmp_path, Windy())) == 1
