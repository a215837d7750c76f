"""Sizes in one normal form: a polynomial over symbols, floor divisions, minima and maxima.

A constant is always a plain `int`. Everything else is interned, so two sizes with the same
normal form are the same object. `==` therefore only says "written alike"; to ask whether two
sizes are equal, use `condition.equal`, which can also answer "it depends".
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache
from math import gcd
from typing import Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary

MAX_EXPRESSION_LENGTH = 4000
MAX_INTEGER_BITS = 256
CACHE_SIZE = 1 << 14


class TooComplex(ArithmeticError):
    """A size outgrew the limits, so it has to count as unknown."""


class Source(Enum):
    """What a symbol stands for."""

    INPUT = "input"
    DATA = "data"  # decided by values at run time, as the length of NonZero is
    UNKNOWN = "unknown"  # we lost track
    DOUBT = "doubt"  # came out of a node that failed


_KNOWN_SOURCES = (Source.INPUT, Source.DATA)


class Factor:
    """What terms are products of. `key` identifies it and orders it among the others."""

    __slots__ = ("__weakref__", "key", "symbols")
    key: str
    symbols: frozenset[Symbol]


class Symbol(Factor):
    __slots__ = ("least", "name", "source")

    def __init__(self, name: str, least: int | None, source: Source) -> None:
        self.name, self.least, self.source = name, least, source
        self.symbols = frozenset([self])

    def __repr__(self) -> str:
        return self.name


class Quotient(Factor):
    """`numerator // divisor`."""

    __slots__ = ("divisor", "numerator")

    def __init__(self, numerator: Size, divisor: Size) -> None:
        self.numerator, self.divisor = numerator, divisor
        self.symbols = symbols_of(numerator) | symbols_of(divisor)


class Extreme(Factor):
    """The largest or the smallest of several sizes."""

    __slots__ = ("is_max", "operands")

    def __init__(self, is_max: bool, operands: tuple[Size, ...]) -> None:
        self.is_max, self.operands = is_max, operands
        self.symbols = frozenset().union(*map(symbols_of, operands))


Monomial: TypeAlias = tuple[Factor, ...]
Terms: TypeAlias = dict[Monomial, int]


class Expression:
    """A size that is not constant. It takes `+ - * // %` with integers and its like.

    >>> height = symbol("H")
    >>> ((height + 1) // 2 + 1) // 2 is (height + 3) // 4
    True
    """

    __slots__ = ("__weakref__", "is_known", "key", "symbols", "terms")
    key: str

    def __init__(self, terms: Terms) -> None:
        self.terms = terms  # highest degree first; the constant is under `()`
        self.symbols: frozenset[Symbol] = frozenset().union(
            *(factor.symbols for monomial in terms for factor in monomial)
        )
        self.is_known = all(each.source in _KNOWN_SOURCES for each in self.symbols)

    def __add__(self, other: Size) -> Size:
        return _add(self, other, 1)

    __radd__ = __add__

    def __sub__(self, other: Size) -> Size:
        return _add(self, other, -1)

    def __rsub__(self, other: Size) -> Size:
        return _add(other, self, -1)

    def __neg__(self) -> Size:
        return _multiply(self, -1)

    def __mul__(self, other: Size) -> Size:
        return _multiply(self, other)

    __rmul__ = __mul__

    def __floordiv__(self, other: Size) -> Size:
        return _floor_divide(self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return _floor_divide(other, self)

    def __mod__(self, other: Size) -> Size:
        return self - other * (self // other)

    def __rmod__(self, other: Size) -> Size:
        return other - self * (other // self)

    def __repr__(self) -> str:
        return _write(self)


Size: TypeAlias = int | Expression

_Interned = TypeVar("_Interned", bound=Factor | Expression)
_interned: WeakValueDictionary[str, Any] = WeakValueDictionary()


def _intern(key: str, build: Callable[[], _Interned], is_name: bool = False) -> _Interned:
    found: _Interned | None = _interned.get(key)
    if found is None:
        if len(key) > MAX_EXPRESSION_LENGTH and not is_name:
            raise TooComplex
        built = build()
        built.key = key
        found = _interned.setdefault(key, built)
    assert found is not None
    return found


def symbol(name: str, least: int | None = 1, source: Source = Source.INPUT) -> Expression:
    """A named size of at least `least`, or of either sign if that is None."""
    marks = "" if (least, source) == (1, Source.INPUT) else f"'{least}{source.value[:2]}"
    return of_factor(_intern(name + marks, lambda: Symbol(name, least, source), is_name=True))


def extreme(is_max: bool, operands: Iterable[Size]) -> Expression:
    """A minimum or maximum as it stands; `bounds.minimum` and `maximum` simplify first."""
    ordered = tuple(sorted(operands, key=lambda size: (isinstance(size, int), key_of(size))))
    key = f"{'~max' if is_max else '~min'}{','.join(map(key_of, ordered))};"
    return of_factor(_intern(key, lambda: Extreme(is_max, ordered)))


def of_factor(factor: Factor) -> Expression:
    is_name = isinstance(factor, Symbol)
    return _intern(f"(1*{factor.key})", lambda: Expression({(factor,): 1}), is_name)


def of_terms(terms: Terms) -> Size:
    kept = [term for term in terms.items() if term[1]]
    if any(coefficient.bit_length() > MAX_INTEGER_BITS for _, coefficient in kept):
        raise TooComplex
    if not any(monomial for monomial, _ in kept):
        return kept[0][1] if kept else 0
    kept.sort(key=lambda term: _rank(term[0]))
    key = "+".join("*".join([str(c), *(f.key for f in monomial)]) for monomial, c in kept)
    return _intern(f"({key})", lambda: Expression(dict(kept)))


def terms_of(size: Size) -> Terms:
    return {(): size} if isinstance(size, int) else size.terms


def key_of(size: Size) -> str:
    return str(size) if isinstance(size, int) else size.key


def symbols_of(size: Size) -> frozenset[Symbol]:
    return frozenset() if isinstance(size, int) else size.symbols


def is_stated(size: Size) -> bool:
    """Whether the sizes of the input alone decide it."""
    return all(each.source is Source.INPUT for each in symbols_of(size))


def sole_factor(size: Size) -> Factor | None:
    """The factor that `size` is, if it is nothing more."""
    if isinstance(size, Expression) and len(size.terms) == 1:
        ((monomial, coefficient),) = size.terms.items()
        if coefficient == 1 and len(monomial) == 1:
            return monomial[0]
    return None


def is_known(size: Size) -> bool:
    """Whether `size` is worth stating: it rests on nothing that we lost track of or doubt."""
    return isinstance(size, int) or size.is_known


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    for size in sizes:
        result = result * size
    return result


def total(sizes: Iterable[Size]) -> Size:
    result: Size = 0
    for size in sizes:
        result = result + size
    return result


def ceil_divide(numerator: Size, divisor: Size) -> Size:
    """`numerator / divisor` rounded up, for a positive divisor."""
    return (numerator + divisor - 1) // divisor


def common_factors(monomials: Iterable[Monomial]) -> Monomial:
    shared, *others = monomials
    for monomial in others:
        shared = _without(shared, _without(shared, monomial))
    return shared


def divide_terms(size: Size, factors: Monomial, number: int = 1) -> Size:
    """Divide by a product that every term holds."""
    return of_terms({_without(m, factors): c // number for m, c in terms_of(size).items()})


def exact_quotient(numerator: Size, divisor: Size) -> Size | None:
    """The polynomial that gives `numerator` when multiplied by `divisor`, if there is one."""
    lead, lead_coefficient = next(iter(terms_of(divisor).items()))
    quotient: Size = 0
    # Invariant: quotient * divisor + numerator is unchanged, and numerator's first term shrinks.
    while numerator != 0:
        monomial, coefficient = next(iter(terms_of(numerator).items()))
        if not lead_coefficient or coefficient % lead_coefficient or _without(lead, monomial):
            return None
        step = of_terms({_without(monomial, lead): coefficient // lead_coefficient})
        quotient, numerator = quotient + step, numerator - step * divisor
    return quotient


def _rank(monomial: Monomial) -> tuple[int, list[str]]:
    return -len(monomial), [factor.key for factor in monomial]


def _without(monomial: Monomial, factors: Monomial) -> Monomial:
    left = list(monomial)
    for factor in factors:
        if factor in left:
            left.remove(factor)
    return tuple(left)


@lru_cache(CACHE_SIZE)
def _add(left: Size, right: Size, sign: int) -> Size:
    terms = dict(terms_of(left))
    for monomial, coefficient in terms_of(right).items():
        terms[monomial] = terms.get(monomial, 0) + sign * coefficient
    return of_terms(terms)


@lru_cache(CACHE_SIZE)
def _multiply(left: Expression, right: Size) -> Size:
    if len(left.terms) * len(terms_of(right)) > MAX_EXPRESSION_LENGTH:
        raise TooComplex
    terms: Terms = {}
    for first, a in left.terms.items():
        for second, b in terms_of(right).items():
            monomial = tuple(sorted(first + second, key=lambda factor: factor.key))
            terms[monomial] = terms.get(monomial, 0) + a * b
    return of_terms(terms)


@lru_cache(CACHE_SIZE)
def _floor_divide(numerator: Size, divisor: Size) -> Size:
    if isinstance(divisor, Expression):
        return _divide_by_expression(numerator, divisor)
    if divisor < 0:
        return -numerator // -divisor
    # (d*q + r) // d = q + r // d, which leaves every coefficient of r in [0, d).
    terms = terms_of(numerator)
    whole = of_terms({monomial: c // divisor for monomial, c in terms.items()})
    rest = numerator - whole * divisor
    if isinstance(rest, int):
        return whole
    # (g*x + c) // (g*d) = (x + c // g) // d
    shared = gcd(divisor, *(c for monomial, c in rest.terms.items() if monomial))
    if shared > 1:
        return whole + divide_terms(rest, (), shared) // (divisor // shared)
    # (n // b + r) // d = (n + b*r) // (b*d)
    for monomial, coefficient in rest.terms.items():
        inner = monomial[0] if len(monomial) == 1 and coefficient == 1 else None
        if isinstance(inner, Quotient) and isinstance(inner.divisor, int):
            merged = inner.numerator + inner.divisor * (rest - of_factor(inner))
            return whole + merged // (inner.divisor * divisor)
    return whole + _quotient(rest, divisor)


def _divide_by_expression(numerator: Size, divisor: Expression) -> Size:
    exact = exact_quotient(numerator, divisor)
    if exact is not None:
        return exact
    terms = [*terms_of(numerator).items(), *divisor.terms.items()]
    factors, number = common_factors(m for m, _ in terms), gcd(*(c for _, c in terms))
    if factors or number > 1:
        return divide_terms(numerator, factors, number) // divide_terms(divisor, factors, number)
    return _quotient(numerator, divisor)


def _quotient(numerator: Size, divisor: Size) -> Expression:
    key = f"|{key_of(numerator)}/{key_of(divisor)};"
    return of_factor(_intern(key, lambda: Quotient(numerator, divisor)))


@lru_cache(CACHE_SIZE)
def _write(size: Expression) -> str:
    """Python source for `size`, with the positive terms first and the constant last."""
    opens_well = any(monomial and weight > 0 for monomial, weight in size.terms.items())
    terms = sorted(size.terms.items(), key=lambda term: (opens_well and not term[0], term[1] < 0))
    text = ""
    for monomial, coefficient in terms:
        # `-H // 2` would round the other way, so a leading minus needs the brackets too.
        is_bare = len(monomial) == 1 and (coefficient == 1 or (coefficient == -1 and bool(text)))
        parts = [_write_factor(factor, is_bare) for factor in monomial]
        if abs(coefficient) != 1 or not parts:
            parts.insert(0, str(abs(coefficient)))
        sign = (" - " if coefficient < 0 else " + ") if text else "-" * (coefficient < 0)
        text += sign + " * ".join(parts)
    return text


def _write_factor(factor: Factor, is_bare: bool) -> str:
    if isinstance(factor, Quotient):
        text = f"{bracketed(factor.numerator)} // {bracketed(factor.divisor)}"
        return text if is_bare else f"({text})"
    if isinstance(factor, Extreme):
        return f"{'max' if factor.is_max else 'min'}({', '.join(map(str, factor.operands))})"
    return repr(factor)


def bracketed(size: Size) -> str:
    """`size` written so that it can stand beside any operator."""
    is_simple = isinstance(size, int) or isinstance(sole_factor(size), Symbol | Extreme)
    return str(size) if is_simple else f"({size})"
