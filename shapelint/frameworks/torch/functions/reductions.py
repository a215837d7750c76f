"""Functions that fold some axes away."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from shapelint.frameworks.arrays.arguments import axis_of, integer, replaced, sequence
from shapelint.frameworks.arrays.dtypes import floated, need_floats, real, stated
from shapelint.frameworks.arrays.queries import not_known
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided, Unknown

from .elementwise import along
from .table import FUNCTIONS, lowers


class ValuesAndIndices(NamedTuple):
    values: Array
    indices: Array


def reduce(op: str, rec: Recorder, input: Argument, dim: Argument, keepdim: Argument) -> Array:
    array = rec.array(input)
    axes = () if dim is None else tuple(map(integer, sequence(dim)))
    if array.sizes is None and not axes and not keepdim:
        return rec.shaped(array, ())
    if array.sizes == ():
        return along(rec, array, dim)
    if array.sizes and len({axis_of(rec, axis, array.rank) for axis in axes}) < len(axes):
        rec.refuse(f"names an axis twice in {list(axes)}")
    return rec.onnx(op, array, axes=axes, keepdims=int(bool(keepdim)))


def _reduction(
    op: str,
    typed: Callable[[str | None], str | None],
    rec: Recorder,
    input: Argument,
    dim: Argument = None,
    keepdim: Argument = False,
    *,
    dtype: Argument = None,
) -> Array:
    result = reduce(op, rec, input, dim, keepdim)
    is_integral = result.dtype != floated(result.dtype)
    if op == "ReduceMean" and is_integral and dtype is None and rec.kind == "torch.Tensor":
        rec.refuse(f"needs floats, but gets {result.dtype}", fault="type")
    if op == "ReduceMean" and is_integral and dtype is None:
        return result.alias("float64")
    return result.alias(stated(dtype, typed(result.dtype)))


def _summed(dtype: str | None) -> str | None:
    return dtype if dtype == floated(dtype) else "int64"


for _names, _op, _typed in [
    ("sum nansum", "ReduceSum", _summed),
    ("prod", "ReduceProd", _summed),
    ("mean nanmean", "ReduceMean", floated),
    ("amax", "ReduceMax", lambda dtype: dtype),
    ("amin", "ReduceMin", lambda dtype: dtype),
    ("logsumexp", "ReduceLogSumExp", floated),
    ("argmax argmin count_nonzero", "ReduceL1", lambda dtype: "int64"),
]:
    lowers(both=_names)(partial(_reduction, _op, _typed))


@lowers(both="all any")
def truth_of(
    rec: Recorder, input: Argument, dim: Argument = None, keepdim: Argument = False
) -> Array:
    """Unlike the others, these take an empty list of axes for none."""
    is_none = isinstance(dim, tuple | list) and not dim
    result = along(rec, input, None) if is_none else reduce("ReduceL1", rec, input, dim, keepdim)
    return result.alias(
        "uint8" if result.dtype == "uint8" and rec.kind == "torch.Tensor" else "bool"
    )


@lowers(both="std var")
def spread_of(
    rec: Recorder,
    input: Argument,
    dim: Argument = None,
    unbiased: Argument = True,
    keepdim: Argument = False,
    *,
    correction: Argument = None,
) -> Array:
    result = reduce("ReduceL2", rec, input, None if isinstance(dim, bool) else dim, keepdim)
    if rec.kind == "torch.Tensor":
        need_floats(rec, result)
    return result.alias(real(result.dtype))


@lowers(torch="std_mean var_mean")
def spread_and_mean(rec: Recorder, input: Argument, *args: Argument, **kwargs: Argument) -> Any:
    spread = spread_of(rec, array := rec.array(input), *args, **kwargs)
    return spread, spread.alias(array.dtype)


@lowers(both="norm")
def norm(
    rec: Recorder,
    input: Argument,
    p: Argument = "fro",
    dim: Argument = None,
    keepdim: Argument = False,
    *,
    dtype: Argument = None,
) -> Array:
    result = reduce("ReduceL2", rec, input, dim, keepdim)
    if rec.kind == "torch.Tensor":
        need_floats(rec, result)
    return result.alias(real(stated(dtype, result.dtype)))


lowers(linalg="norm vector_norm")(
    lambda rec, x, ord=None, dim=None, keepdim=False, dtype=None: norm(
        rec, x, ord, dim, keepdim, dtype=dtype
    )
)


def _extreme(
    name: str,
    rec: Recorder,
    input: Argument,
    dim: Argument = None,
    keepdim: Argument = False,
    other: Argument = None,
) -> Any:
    if isinstance(dim, Unknown) and not dim.is_number:
        raise Undecided(dim.cause)
    if isinstance(dim, Array) or other is not None:
        return FUNCTIONS[f"torch.{name}imum"](rec, input, dim if other is None else other)
    values = reduce(
        {"max": "ReduceMax", "min": "ReduceMin"}.get(name, "ReduceL1"), rec, input, dim, keepdim
    )
    return values if dim is None else ValuesAndIndices(values, _indices(rec, values))


def _indices(rec: Recorder, values: Array) -> Array:
    return (values if rec.values(values) is None else rec.emit("Elementwise", values)).alias(
        "int64"
    )


for _name in ("max", "min", "median", "nanmedian"):
    lowers(both=_name)(partial(_extreme, _name))


@lowers(both="sort")
def sort(
    rec: Recorder,
    input: Argument,
    dim: Argument = -1,
    descending: Argument = False,
    stable: Argument = False,
) -> Any:
    values = along(rec, input, dim)
    return ValuesAndIndices(values, values.alias("int64"))


@lowers(both="topk")
def top(
    rec: Recorder,
    input: Argument,
    k: Argument,
    dim: Argument = -1,
    largest: Argument = True,
    sorted: Argument = True,
) -> Any:
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    k = rec.item(k) if isinstance(k, Array) else k
    if not isinstance(k, Unknown):
        size = array.shape[axis] if array.rank else 1
        rec.require(size >= k, "takes the top {} of only {}", k, size)
    values = rec.shaped(array, replaced(array.shape, axis, k) if array.rank else ())
    return ValuesAndIndices(values, values.alias("int64"))


@lowers(both="mode")
def mode(rec: Recorder, input: Argument, dim: Argument = -1, keepdim: Argument = False) -> Any:
    return _extreme("mode", rec, input, dim, keepdim)


@lowers(both="kthvalue")
def kth_value(
    rec: Recorder, input: Argument, k: Argument, dim: Argument = -1, keepdim: Argument = False
) -> Any:
    top(rec, input, k, dim)
    return mode(rec, input, dim, keepdim)


lowers(both="cummax cummin")(lambda rec, input, dim: sort(rec, input, dim))
lowers(both="aminmax")(
    lambda rec, input, dim=None, keepdim=False: (reduce("ReduceL1", rec, input, dim, keepdim),) * 2
)
lowers(special="logsumexp")(FUNCTIONS["torch.logsumexp"])
lowers(both="equal allclose is_nonzero")(
    lambda rec, *_, **__: not_known("the values of a tensor are not known", bool)
)


@lowers(both="quantile nanquantile")
def quantile(
    rec: Recorder,
    input: Argument,
    q: Argument,
    dim: Argument = None,
    keepdim: Argument = False,
    **_: Argument,
) -> Array:
    each = reduce("ReduceL1", rec, input, dim, keepdim)
    return each if isinstance(q, float | int) else rec.shaped(each, rec.array(q).shape + each.shape)
