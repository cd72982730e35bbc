import math
import re

import numpy as np
import pytest

import boardwidgets as bw
from boardwidgets.core import schema as s

TABLE = s.fields(
    {
        "hands": s.list_of(
            s.list_of(s.row(complex, s.whole(1, 9), s.number)), length=2, each="hand"
        ),
        "names": s.list_of(s.checked(s.text, str.isalpha, "a word"), max_length=2),
        "turn": s.optional(s.whole(0)),
        "flags": s.dict_of(s.boolean),
    },
    defaults={"flags": {}},
)
DATA = {"hands": [[], [[9, 0.5]]], "names": ["Ada", "Bo"], "turn": None}


def test_good_data_becomes_values():
    values = {"hands": ((), (9 + 0.5j,)), "names": ("Ada", "Bo"), "turn": None, "flags": {}}
    assert s.read(TABLE, DATA, "table") == values


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ([], "it must be an object, not []"),
        ({"hands": [[], []]}, "'names' is missing"),
        (DATA | {"pigs": 1}, "it has the unknown field 'pigs'"),
        (DATA | {"hands": [[]]}, "'hands' must be a list of 2, not [[]]"),
        (DATA | {"hands": [[], 7]}, "hand 1 of 'hands' must be a list, not 7"),
        (DATA | {"hands": [[[1]], []]}, "item 0 of hand 0 of 'hands' must be a list of 2"),
        (DATA | {"hands": [[[10, 0]], []]}, "must be a whole number from 1 to 9, not 10"),
        (DATA | {"hands": [[[1, math.nan]], []]}, "item 1 of item 0 of hand 0 of 'hands' must be"),
        (DATA | {"hands": [[[1, 10**400]], []]}, "must be a finite number"),
        (DATA | {"names": [1, 2, 3]}, "'names' is too large: the limit is 2 items"),
        (DATA | {"names": ["A1"]}, "item 0 of 'names' must be a word, not 'A1'"),
        (DATA | {"turn": -1}, "'turn' must be a whole number from 0 up, not -1"),
        (DATA | {"turn": True}, "not True"),
        (DATA | {"turn": np.array([0, 1])}, "not array"),
        (DATA | {"turn": 1.0}, "not 1.0"),
        (DATA | {"flags": {"open": 1}}, "'open' of 'flags' must be true or false, not 1"),
    ],
)
def test_a_fault_is_named_with_its_place(data, fault):
    with pytest.raises(bw.RecordError, match=f"^The table is damaged: .*{re.escape(fault)}"):
        s.read(TABLE, data, "table")


@pytest.mark.parametrize(("version", "words"), [(3, "newer.*version 3"), (0, "damaged: 'version'")])
def test_only_known_versions_are_read(version, words):
    s.check_version({"version": 1, "other": 0}, 2, "table")
    with pytest.raises(bw.RecordError, match=words):
        s.check_version({"version": version}, 2, "table")


def test_a_bad_argument_is_a_rule_error():
    with pytest.raises(bw.RuleError, match=r"^player must be a whole number from 0 to 2, not 3\.$"):
        s.read_argument(s.whole(0, 2), 3, "player")
