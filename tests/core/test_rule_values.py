from array import array
from collections import deque
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np
import pandas as pd
import pytest

import boardwidgets as bw
from boardwidgets.core import between

PRICES = (12000, 10000, 8000, 6000, 4000)


@dataclass(frozen=True)
class Loose(bw.Game):
    cards: tuple = ()
    rows: "tuple[tuple[int, ...], ...]" = ()
    span: range = range(3)


@pytest.mark.parametrize(
    "make",
    [
        lambda _: range(12000, 2000, -2000),
        iter,
        deque,
        np.array,
        pd.Series,
        lambda prices: array("l", prices),
        lambda prices: dict.fromkeys(prices).keys(),
        lambda prices: dict(enumerate(prices)).values(),
    ],
)
def test_any_ordered_iterable_does_for_a_tuple(make):
    assert bw.Castles(prices=make(PRICES)) == bw.Castles(prices=PRICES)
    assert bw.Castles(prices=(make(PRICES) for _ in range(4))).prices == (PRICES,) * 4
    assert Loose(cards=make(PRICES), rows=[make(PRICES)]) == Loose(cards=PRICES, rows=(PRICES,))


def test_wolves_takes_a_range():
    assert bw.Wolves(wolves=range(2, 5)).wolves == (2, 3, 4)


def test_a_range_stays_one_where_no_tuple_is_asked_for():
    game = Loose(cards=[range(2)], span=range(10**12))
    assert (game.cards, game.span) == ((range(2),), range(10**12))


@pytest.mark.parametrize("prices", [set(PRICES), dict.fromkeys(PRICES), "12345", b"12345"])
def test_what_has_no_order_or_is_text_is_refused(prices):
    with pytest.raises(bw.RuleError, match="prices"):
        bw.Castles(prices=prices)


@pytest.mark.parametrize("rows", [range(10**30), count(), repeat(range(1000))])
def test_an_endless_rule_is_refused(rows):
    with pytest.raises(bw.RuleError, match="rows is too long: the limit is 1,000,000 items"):
        Loose(rows=rows)


def test_a_rule_that_holds_itself_is_refused():
    cards = []
    cards.append(cards)
    with pytest.raises(bw.RuleError, match="cards is nested too deeply"):
        Loose(cards=cards)


def test_a_number_too_long_to_print_is_refused_by_name():
    with pytest.raises(bw.RuleError, match="players must be from 1 to 100"):
        Loose(players=10**5000)


@pytest.mark.parametrize("rules", [None, [1], {1: 2}])
def test_stored_rules_must_be_a_dict_of_names(rules):
    with pytest.raises(bw.RuleError, match="a dict from to_rules"):
        Loose.from_rules(rules)


@dataclass(frozen=True)
class Ranged(bw.Game):
    sides: int = between(2, 20, default=6)
    rows: tuple = between(0, 5000, default=((1, 2), (3,)))


@dataclass(frozen=True)
class Variant(Ranged):
    sides: float = 7.5


@pytest.mark.parametrize(
    ("game", "rules", "message"),
    [
        (Ranged, {"sides": 1}, "sides must be from 2 to 20, not 1"),
        (Ranged, {"rows": [[1], [5001]]}, "rows must be from 0 to 5,000, not 5001"),
        (Ranged, {"rows": [1.5]}, "rows takes whole numbers, not 1.5"),
        (Ranged, {"rows": [True]}, "rows takes whole numbers, not True"),
        (Variant, {"sides": 20.5}, "sides must be from 2 to 20, not 20.5"),
    ],
)
def test_a_rule_outside_its_range_is_refused(game, rules, message):
    with pytest.raises(bw.RuleError, match=message):
        game(**rules)


def test_a_range_includes_its_ends():
    assert Ranged(sides=2, rows=[0, [np.int64(5000)]]).rows == (0, (5000,))
    assert (Ranged(sides=20).sides, Variant().sides) == (20, 7.5)
