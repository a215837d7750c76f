from math import inf

from shapelint.symbolic import Ranges, symbol
from shapelint.symbolic.size import sole_factor

A, B, C = map(symbol, "ABC")


def test_narrowing_leaves_earlier_ranges_and_their_other_narrowings_alone():
    first = Ranges().narrowed(sole_factor(A), 2, 50)
    second = first.narrowed(sole_factor(A), 5, 40)
    third = second.narrowed(sole_factor(B), 7, 7)
    sibling = first.narrowed(sole_factor(B), 3, 4)
    assert [(each.bounds(A), each.bounds(B)) for each in (first, second, third, sibling)] == [
        ((2, 50), (1, inf)),
        ((5, 40), (1, inf)),
        ((5, 40), (7, 7)),
        ((2, 50), (3, 4)),
    ]


def test_an_extreme_cancels_only_against_its_own_symbols():
    ranges = Ranges()
    assert ranges.bounds(ranges.maximum(A, B) - A) == (0, inf)
    assert ranges.bounds(ranges.maximum(A, B) - C) == (-inf, inf)
