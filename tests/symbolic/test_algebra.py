"""The algebra against plain integers: one random recipe is followed with both."""

import itertools
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapelint.symbolic import (
    Assumptions,
    TooComplex,
    at_least,
    bounds,
    ceil_divide,
    divisible,
    equal,
    indicator,
    maximum,
    minimum,
    negate,
    product,
    substitute,
    symbol,
)
from shapelint.symbolic.bounds import UNCONSTRAINED
from shapelint.symbolic.products import equal_products
from shapelint.symbolic.solve import solve
from tests.support.points import evaluate, holds_at

H, W = symbol("H"), symbol("W")
(HEIGHT,), (WIDTH,) = H.symbols, W.symbols
POINTS = [(1, 1), (2, 7), (3, 2), (8, 8), (13, 31), (64, 5), (225, 224)]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def recipes(leaves, operations):
    numbers = st.integers(-9, 9)
    return st.recursive(
        st.sampled_from(leaves) | numbers,
        lambda inner: (
            st.tuples(st.sampled_from(operations), inner, inner)
            | st.tuples(st.sampled_from(["//", "%", "*"]), inner, numbers.filter(bool))
        ),
        max_leaves=8,
    )


ANY = recipes("HW", ["+", "-", "*", "max", "min", "per"])
LINEAR = recipes("H", ["+", "-", "max", "min"])


def follow(recipe, height, width=0):
    if not isinstance(recipe, tuple):
        return {"H": height, "W": width}.get(recipe, recipe)
    largest, smallest = (max, min) if isinstance(height, int) else (maximum, minimum)
    operations = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}
    operations |= {"//": operator.floordiv, "max": largest, "min": smallest}
    operations["per"] = lambda left, right: left // largest(right, 1)
    return operations[recipe[0]](*(follow(part, height, width) for part in recipe[1:]))


@seeded
@given(ANY)
def test_a_size_evaluates_prints_and_is_bounded_as_integers_are(recipe):
    size = follow(recipe, H, W)
    low, high = bounds(size)
    for height, width in POINTS:
        value, point = follow(recipe, height, width), {HEIGHT: height, WIDTH: width}
        assert evaluate(size, point) == substitute(size, point) == value
        assert eval(str(size), {"H": height, "W": width}) == value
        assert low <= value <= high


@seeded
@given(ANY, ANY)
def test_conditions_hold_where_they_do_for_integers(left, right):
    a, b = follow(left, H, W), follow(right, H, W)
    for height, width in POINTS:
        x, y = follow(left, height, width), follow(right, height, width)
        point = {HEIGHT: height, WIDTH: width}
        pairs = [(equal(a, b), x == y), (at_least(a, b), x >= y), (divisible(a, 6), x % 6 == 0)]
        for condition, truth in pairs:
            assert holds_at(condition, point) == truth
            assert holds_at(negate(condition), point) != truth
            assert eval(str(condition), {"H": height, "W": width}) == truth
            assert evaluate(indicator(condition), point) == truth


@seeded
@given(LINEAR, LINEAR, st.sampled_from([(equal, operator.eq), (at_least, operator.ge)]))
def test_a_solved_set_holds_exactly_the_sizes_that_work(left, right, comparison):
    condition = comparison[0](follow(left, H), follow(right, H))
    sizes = None if isinstance(condition, bool) else solve(condition)
    for height in [*range(1, 200), *range(10**6, 10**6 + 50)]:
        truth = comparison[1](follow(left, height), follow(right, height))
        assert (condition if sizes is None else sizes.holds(height)) == truth


def test_a_stack_of_strided_layers_stays_short():
    size = H
    for _ in range(5):
        size = (size + 2 - 3) // 2 + 1
    assert str(size) == "(H + 31) // 32"


def test_two_spellings_of_rounding_up_are_one_size():
    assert ceil_divide(H, 2) is (H - 1) // 2 + 1


def test_an_open_condition_refuses_to_pass_for_an_answer():
    with pytest.raises(TypeError, match="not decided"):
        bool(equal(H, W))


def test_a_size_that_outgrows_the_limit_is_refused():
    size = H + W
    with pytest.raises(TooComplex):
        for _ in range(20):
            size = size * size + 1


def test_an_assumed_minimum_settles_later_conditions():
    known = Assumptions()
    assert known.decide(at_least(H // 4 - 3, 1)) == at_least(H, 16)
    known.assume(at_least(H, 32))
    assert known.decide(at_least(H // 4 - 3, 1)) is True


@pytest.mark.parametrize(
    ("condition", "least", "greatest"),
    [(equal(minimum(H, 131072), H), 0, 131072), (equal((H // 16) * (H // 16), 196), 224, 239)],
    ids=["a far limit", "a square"],
)
def test_conditions_beyond_sampling(condition, least, greatest):
    assert list(solve(condition).runs()) == [(least, greatest)]


def test_a_condition_that_cannot_be_solved_says_so():
    assert solve(divisible(H * H + 1, H // 3 + 1)) is None


def test_products_split_into_a_condition_per_symbol_only_where_that_is_the_same():
    split = equal_products([H, W], [H // 2, 2, W // 2, 2], UNCONSTRAINED)
    assert {len(part.symbols) for part in split.parts} == {1}
    opposed = [H // 2, 2, (W + 1) // 2, 2]
    for target in ([H // 2, 2, W // 2, 2], opposed):
        condition = equal_products([H, W], target, UNCONSTRAINED)
        for height, width in itertools.product(range(1, 12), repeat=2):
            point = {HEIGHT: height, WIDTH: width}
            assert holds_at(condition, point) == (
                height * width == evaluate(product(target), point)
            )
