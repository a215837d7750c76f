"""Random draws. A name with a `_` before it is a method that only a `Generator` has."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from shapelint.frameworks.arrays.arguments import (
    axis_of,
    fixed,
    multiplied,
    need_rank,
    need_stretch,
    replaced,
    sequence,
)
from shapelint.frameworks.arrays.indexing import drawn_below
from shapelint.frameworks.arrays.spans import counting
from shapelint.frameworks.torch.functions.elementwise import along
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

from .operands import as_array, into, scalar, stretched
from .promotion import is_number, named
from .table import lowers


def _drawn(rec: Recorder, size: Argument, dtype: str | None, *parameters: Argument) -> Any:
    """Without a size, the parameters give the shape."""
    shaped = [each for each in parameters if each is not None and not is_number(each)]
    if size is None:
        return scalar(rec, rec.create(stretched(rec, *shaped).shape if shaped else (), dtype))
    made = rec.create(sequence(size), dtype)
    for each in shaped:
        with suppress(Undecided):
            if not isinstance(each, Unknown):
                need_stretch(rec, as_array(rec, each), made.shape, "a parameter")
    return made


@lowers(
    random="random random_sample ranf sample standard_normal standard_exponential standard_cauchy"
)
def standard(
    rec: Recorder, size: Argument = None, dtype: Argument = None, *, out: Argument = None
) -> Any:
    return _drawn(rec, size, named(dtype, "float64")) if out is None else into(rec, out, out)


lowers(random="rand randn")(lambda rec, *args: _drawn(rec, args or None, "float64"))
lowers(random="normal laplace logistic gumbel")(
    lambda rec, loc=0.0, scale=1.0, size=None: _drawn(rec, size, "float64", loc, scale)
)
lowers(random="lognormal")(
    lambda rec, mean=0.0, sigma=1.0, size=None: _drawn(rec, size, "float64", mean, sigma)
)
lowers(random="uniform")(
    lambda rec, low=0.0, high=1.0, size=None: _drawn(rec, size, "float64", low, high)
)
lowers(random="beta")(lambda rec, a, b, size=None: _drawn(rec, size, "float64", a, b))
lowers(random="gamma")(
    lambda rec, shape, scale=1.0, size=None: _drawn(rec, size, "float64", shape, scale)
)
lowers(random="exponential rayleigh")(
    lambda rec, scale=1.0, size=None: _drawn(rec, size, "float64", scale)
)
lowers(random="chisquare standard_t")(lambda rec, df, size=None: _drawn(rec, size, "float64", df))
lowers(random="poisson")(lambda rec, lam=1.0, size=None: _drawn(rec, size, "int64", lam))
lowers(random="geometric")(lambda rec, p, size=None: _drawn(rec, size, "int64", p))
lowers(random="binomial")(lambda rec, n, p, size=None: _drawn(rec, size, "int64", n, p))


@lowers(random="randint _integers")
def integers(
    rec: Recorder,
    low: Argument,
    high: Argument = None,
    size: Argument = None,
    dtype: Argument = None,
    endpoint: Argument = False,
) -> Any:
    own = named(dtype, "int64")  # NumPy does not always hold these bounds to a size
    low, high = (0, low) if high is None else (low, high)
    if size is None:
        made = _drawn(rec, size, own, low, high)
    else:
        span = counting(low, high) if endpoint is False else None
        made = rec.create(sequence(size), own, span)
    return drawn_below(made, low, high) if endpoint is False else made


def _vectors(rec: Recorder, like: Argument, size: Argument, dtype: str) -> Array:
    need_rank(rec, array := as_array(rec, like), 1)
    return rec.create((*(() if size is None else sequence(size)), *array.shape), dtype)


lowers(random="multivariate_normal")(
    lambda rec, mean, cov, size=None: _vectors(rec, mean, size, "float64")
)
lowers(random="dirichlet")(lambda rec, alpha, size=None: _vectors(rec, alpha, size, "float64"))


@lowers(random="multinomial")
def multinomial(rec: Recorder, n: Argument, pvals: Argument, size: Argument = None) -> Any:
    if not is_number(n) or as_array(rec, pvals).rank > 1:
        raise Undecided("several experiments at once are not modelled")
    return _vectors(rec, pvals, size, "int64")


def _population(rec: Recorder, a: Argument) -> Array:
    """A count stands for the numbers below it."""
    array = rec.create((a,), "int64") if is_integer(a) else as_array(rec, a)
    return rec.create((rec.item(array),), "int64") if array.sizes == () else array


@lowers(random="permutation")
def permutation(rec: Recorder, x: Argument, axis: Argument = 0) -> Any:
    return _population(rec, x) if is_integer(x) else along(rec, _population(rec, x), axis)


lowers(random="_permuted")(
    lambda rec, x, *, axis=None, out=None: into(rec, out, along(rec, as_array(rec, x), axis))
)


@lowers(random="_choice")
def choose_rows(
    rec: Recorder,
    a: Argument,
    size: Argument = None,
    replace: Argument = True,
    p: Argument = None,
    axis: Argument = 0,
    shuffle: Argument = True,
) -> Any:
    array, sizes = _population(rec, a), () if size is None else sequence(size)
    at = (
        axis_of(rec, axis, array.rank)
        if not is_integer(a) and getattr(a, "sizes", None) != ()
        else 0
    )
    count = array.shape[at]
    if isinstance(p, Array) and p.sizes is not None:
        need_rank(rec, p, 1, what="p")
        rec.require(p.shape[0] == count, "has {} probabilities for {} items", p.shape[0], count)
    if (
        replace is False
        and type(wanted := multiplied(sizes) if all(type(x) is int for x in sizes) else None) is int
        and fixed(count) is not None
    ):
        rec.require(count >= wanted, "draws {} of only {} without replacement", wanted, count)
    made = rec.create(replaced(array.shape, at, *sizes), array.dtype)
    return scalar(rec, made) if size is None else made


@lowers(random="choice")
def choice(
    rec: Recorder, a: Argument, size: Argument = None, replace: Argument = True, p: Argument = None
) -> Any:
    if isinstance(a, Unknown) and not a.is_number:  # it has one axis, or is a count
        a, replace, p = rec.create((a.derived(int),), None), True, None
    if not is_integer(a):
        need_rank(rec, a := _population(rec, a), 1)
    return choose_rows(rec, a, size, replace, p)
