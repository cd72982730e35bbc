"""Whatever comes in, the result is rooms that a castle takes, or a short RuleError."""

import io
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boardwidgets as bw
from tests.games.castles.spreadsheet.samples import CLEAN, ROWS, packed, unpacked, workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
fuzz = settings(max_examples=40, derandomize=True, deadline=None, database=None)

BOOK = workbook(rooms=ROWS)
PIECES = [*",;\t|\"'\r\n#-+().e 019NEé\0\ufeff", "sep=", "# ", "1e99", "N0", "food", "id", ".000"]
texts = st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
plain = st.one_of(
    texts,
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.decimals(),
    st.fractions(),
    st.complex_numbers(),
    st.datetimes(),
    st.timedeltas(),
    st.binary(max_size=4),
)
cells = plain | st.lists(plain, max_size=3) | st.dictionaries(texts, plain, max_size=2)
splices = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 9), texts), max_size=4)


def check(source, **options):
    try:
        rooms = bw.read_rooms(source, **options)
    except bw.RuleError as error:
        assert len(str(error)) < 6000
    else:
        assert bw.Castle(rooms=rooms).rooms == rooms


def spliced(text, changes):
    for place, length, new in changes:
        place %= len(text) + 1
        text = text[:place] + new + text[place + length :]
    return text


@pytest.mark.parametrize("column", range(9))
@settings(fuzz, max_examples=15)
@given(cells)
def test_any_cell(column, cell):
    rows = [list(row) for row in ROWS[1:]]
    rows[0][column] = cell
    check(pd.DataFrame(rows, columns=ROWS[0], dtype=object))


@fuzz
@given(st.lists(plain, min_size=2, max_size=2), cells, st.sampled_from([None, "id", "notes", 0]))
def test_any_labels_in_a_data_frame(index, heading, index_name):
    rows = [[*row, "N1"] for row in ROWS[1:]]
    columns = pd.Index([*ROWS[0], heading], dtype=object)
    check(pd.DataFrame(rows, pd.Index(index, dtype=object, name=index_name), columns))


@fuzz
@given(splices)
def test_any_text(changes):
    check(io.StringIO(spliced(CLEAN, changes), newline=""))


@fuzz
@given(
    splices,
    st.sampled_from(["utf-8", "utf-16", "cp1252", "big5"]),
    st.binary(max_size=8),
    st.none() | st.sampled_from(["utf-16", "hex", "idna"]) | texts,
)
def test_any_bytes(changes, written_in, tail, encoding):
    check(spliced(CLEAN, changes).encode(written_in, "replace") + tail, encoding=encoding)


@fuzz
@given(st.sampled_from(sorted(unpacked(BOOK))), st.integers(0, 999), texts)
def test_any_value_in_a_workbook(part, place, new):
    parts = unpacked(BOOK)
    xml = parts[part].decode()
    values = list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', xml))
    old = values[place % len(values)]
    check(packed(parts | {part: xml[: old.start()] + new + xml[old.end() :]}))


@fuzz
@given(st.integers(0, len(BOOK)), st.binary(max_size=4), st.integers(0, 4))
def test_any_damage_to_a_workbook(place, new, length):
    check(BOOK[:place] + new + BOOK[place + length :])
