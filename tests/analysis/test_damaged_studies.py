"""Whatever a study's file holds, under a right checksum, only our own errors come out."""

import base64
import json
import re
import zlib
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from tests.analysis.test_storage import rewrite
from tests.analysis.tiny import Shop, study_of

QUESTIONS = ("seat_advantage", "point_sources", "tension", "parts", "part_pairs")
NO_ANSWER = re.compile("The study is too small|No part of|No seat had|A game for one player")

numbers = st.integers(-1, 7) | st.sampled_from([2**64, 10**99, 10**400, 1e308, -1e308, -0.0])
leaves = numbers | st.floats() | st.text(max_size=3) | st.sampled_from([None, True, "\ud800"])
values = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


class SmallShop(Shop):
    """A game must bound its own rules: this one lists a move for each bonus up to `best`."""

    def __post_init__(self):
        super().__post_init__()
        if self.best > 9:
            raise bw.RuleError("best is at most 9.")


def places(data, path=()):
    """The keys that lead to each value in the data."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*path, key)
            yield from places(data[key], (*path, key))


def damage(data, draw):
    """Remove one value, or put another in its place: often one of its own type."""
    *path, key = draw(st.sampled_from(list(places(data))))
    for step in path:
        data = data[step]
    if draw(st.integers(0, 9)) == 9:
        del data[key]
    elif key == "moves":
        texts = json.loads(zlib.decompress(base64.b64decode(data[key])))
        at = draw(st.integers(0, len(texts)))
        texts[at : at + 1] = draw(st.lists(st.sampled_from(texts) | values, max_size=2))
        data[key] = base64.b64encode(zlib.compress(json.dumps(texts).encode())).decode()
    elif key == "turns" and draw(st.booleans()):
        data |= {"forfeit": [draw(numbers), "why"], "scores": []}
    else:
        data[key] = draw(numbers | values if isinstance(data[key], int) else values)


@contextmanager
def only_our_errors():
    try:
        yield
    except (bw.RecordError, bw.PlayError):
        pass
    except ValueError as error:
        assert NO_ANSWER.match(str(error))


@pytest.fixture(
    scope="module", params=[SmallShop(best=1), bw.Wolves(players=2)], ids=["tiny", "wolves"]
)
def healthy(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("studies") / "healthy.json"
    study_of(request.param, games=6).save(path)
    return path, type(request.param)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # Scores near 1e308 overflow.
@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.data())
def test_loading_replaying_and_asking(healthy, data):
    source, game = healthy
    path = source.with_name("damaged.json")
    path.write_bytes(source.read_bytes())
    rewrite(path, lambda content: damage(content, data.draw))
    try:
        study = bw.load_study(path, game)
    except bw.RecordError as error:
        assert "checksum" not in str(error)
        return
    assert len(study.results) == len(study) * study.game.players
    assert f"{len(study)} game" in repr(study)
    with only_our_errors():
        list(study.matches())
    with only_our_errors():
        assert getattr(study, data.draw(st.sampled_from(QUESTIONS)))().finding.endswith(".")
