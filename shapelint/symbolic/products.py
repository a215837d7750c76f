"""Comparing and dividing products factor by factor, as a reshape does with its axes."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from .bounds import Ranges
from .condition import Condition, all_of, equal
from .rewrite import substitute
from .size import Size, Symbol, of_factor, product, symbols_of, terms_of

# A size that every likely stride divides, at which nothing is rounded.
_ROUND_SIZE = 720720 << 16


def cancel(left: Sequence[Size], right: Sequence[Size]) -> tuple[list[Size], list[Size]]:
    """Two lists of factors without those that they share. A zero is never cancelled."""
    kept_left, kept_right = [], list(right)
    for factor in left:
        if factor != 0 and factor in kept_right:
            kept_right.remove(factor)
        else:
            kept_left.append(factor)
    return kept_left, kept_right


def equal_products(left: Sequence[Size], right: Sequence[Size], ranges: Ranges) -> Condition:
    """`product(left) == product(right)`, as one condition per symbol where that is the same.

    `H * W == 4 * (H // 2) * (W // 2)` needs both H and W even: each factor on the left is at
    least its counterpart on the right, so that none can make up for another.
    """
    left, right = cancel(left, right)
    whole = equal(product(left), product(right))
    if isinstance(whole, bool) or len(whole.symbols) < 2:
        return whole
    left, right = cancel(_taken_apart(left), _taken_apart(right))
    if any(len(symbols_of(n)) > 1 or ranges.bounds(n)[0] < 0 for n in [*left, *right]):
        return whole
    scale_left, scale_right = _part(left, None), _part(right, None)
    gaps = []
    for symbol in sorted(whole.symbols, key=lambda each: each.name):
        mine, theirs = _part(left, symbol), _part(right, symbol)
        a, b = (substitute(size, {symbol: _ROUND_SIZE}) for size in (mine, theirs))
        assert isinstance(a, int) and isinstance(b, int)
        if min(a, b) < 1 or max(ranges.bounds(mine)[0], ranges.bounds(theirs)[0]) < 1:
            return whole
        a, b = a // gcd(a, b), b // gcd(a, b)
        gaps.append(mine * b - theirs * a)
        scale_left, scale_right = scale_left * a, scale_right * b
    spans = [ranges.bounds(gap) for gap in gaps]
    is_one_sided = all(low >= 0 for low, _ in spans) or all(high <= 0 for _, high in spans)
    if scale_left == scale_right and is_one_sided:
        return all_of(equal(gap, 0) for gap in gaps)
    return whole


def _taken_apart(sizes: Sequence[Size]) -> list[Size]:
    """The same product, with each size that is itself a product split into its factors."""
    factors: list[Size] = []
    for size in sizes:
        if len(terms := terms_of(size)) == 1:
            ((monomial, coefficient),) = terms.items()
            factors += [coefficient, *map(of_factor, monomial)]
        else:
            factors.append(size)
    return factors


def _part(factors: Sequence[Size], symbol: Symbol | None) -> Size:
    wanted = set() if symbol is None else {symbol}
    return product(size for size in factors if symbols_of(size) == wanted)
