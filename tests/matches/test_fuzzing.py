"""Whatever stored data holds, only our own errors come out."""

import json
import runpy
from contextlib import suppress
from enum import Enum
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from boardwidgets.core import schema
from boardwidgets.core.data import decode
from boardwidgets.matches.records import to_record
from tests.core.test_schema import DATA, TABLE
from tests.testing.manual import ROOT

fuzz = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

LowTide = runpy.run_path(str(ROOT / "examples" / "low_tide.py"))["LowTide"]
GAMES = pytest.mark.parametrize("cls", [bw.Castles, bw.Wolves, LowTide])

KINDS = st.sampled_from(["dict", "set", "list", "float", "Suit", "Pip", "Beach", "LowTide", "Card"])
SCALARS = st.none() | st.booleans() | st.integers(-2, 12) | st.floats() | st.text(max_size=4)
JSON = st.recursive(
    SCALARS | KINDS | st.sampled_from([10**400, -(2**63), "HEARTS", "red 4", "study", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["suit", "rank", "type", "value", ""]), inner, max_size=2)
        | st.builds(
            lambda kind, key, value: {"type": kind, key: value},
            KINDS | inner,
            st.sampled_from(["items", "name", "fields"]),
            inner,
        )
    ),
    max_leaves=5,
)


class Suit(Enum):
    HEARTS = 1


class Pip(NamedTuple):
    suit: Suit
    rank: int


@st.composite
def mutated(draw, data, top=True):
    """The data with one value, at any depth, replaced, removed or copied over another."""
    if not (data and isinstance(data, dict | list)) or not (top or draw(st.integers(0, 4))):
        return draw(JSON)
    keys = st.sampled_from(list(data) if isinstance(data, dict) else range(len(data)))
    copy, key = data.copy(), draw(keys)
    match draw(st.sampled_from(["change"] * 6 + ["remove", "copy"])):
        case "change":
            copy[key] = draw(mutated(data[key], top=False))
        case "remove":
            del copy[key]
        case "copy":
            copy[key] = data[draw(keys)]
    return copy


@cache
def record_of(cls):
    """A short match from a position in the middle of a game, with a variation and a comment."""
    state = bw.play(cls(players=2), "random", seed=3).states[8]
    match = bw.play(state, "random", seed=3)
    record = to_record(match.play(state.legal_moves()[-1], 0).comment("Why?", 0))
    return record | {"moves": record["moves"][:4]}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "match.json"


@fuzz
@given(mutated(DATA) | JSON)
def test_the_validator(data):
    with suppress(bw.RecordError):
        assert len(schema.read(TABLE, data, "table")["hands"]) == 2


@fuzz
@given(JSON)
def test_decoding(data):
    with suppress(bw.RecordError):
        assert not isinstance(decode(data, {"Suit": Suit, "Pip": Pip}), type)


@GAMES
@fuzz
@given(st.data())
def test_a_position(cls, data):
    with suppress(bw.RecordError):
        state = cls(players=2).from_data(data.draw(mutated(record_of(cls)["position"])))
        assert state.is_over or state.legal_moves()


@GAMES
@fuzz
@given(st.data())
def test_a_record(path, cls, data):
    record = record_of(cls)
    rules = mutated(record["rules"]).map(lambda rules: record | {"rules": rules})
    path.write_text(json.dumps(data.draw(mutated(record) | rules)), "utf-8")
    with suppress(bw.RecordError):
        match = bw.load(path, game=cls)
        assert len(match.names) == match.game.players


@GAMES
def test_the_records_are_sound_before_they_are_changed(path, cls):
    path.write_text(json.dumps(record_of(cls)), "utf-8")
    assert bw.load(path, game=cls).comments == {0: "Why?"}


@fuzz
@given(st.data())
def test_the_bytes_of_a_record(path, data):
    content = json.dumps(record_of(LowTide)).encode()
    at = data.draw(st.integers(0, 4) | st.integers(0, len(content)))
    path.write_bytes(content[:at] + data.draw(st.binary(max_size=4)) + content[at + 1 :])
    with suppress(bw.RecordError):
        assert bw.load(path, game=LowTide).moves
