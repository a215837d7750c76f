"""Pools."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import fixed, need_rank, need_shape, per_axis, sequence
from shapelint.frameworks.arrays.dtypes import floated
from shapelint.graph import WindowKind
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder
from shapelint.tracing.unknown import Undecided

from .table import lowers
from .windows import at_any_sides, window_of


def _pool(
    kind: WindowKind,
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel: Argument,
    stride: Argument,
    padding: Argument,
    dilation: Argument,
    **more: bool,
) -> Array:
    array, sizes = rec.array(input), per_axis(rec, kernel, rank, "kernel_size")
    is_own = [
        isinstance(k, Dim) and array.sizes and k.value == array.sizes[at - rank]
        for at, k in enumerate(sizes)
    ]
    if (
        all(is_own)
        and type(padding) is int
        and padding == 0
        and any(fixed(k) is None for k in sizes)
    ):
        return rec.emit("PoolAll", array, kind=kind, rank=rank, sizes=(1,) * rank)
    is_default = stride is None or (isinstance(stride, list | tuple) and not stride)
    try:
        window = window_of(
            rec, kind, rank, sizes, sizes if is_default else stride, padding, dilation
        )
    except Undecided as error:
        return at_any_sides(rec, error, array, rank)
    return rec.emit("Pool", array, window=window._replace(**more))  # type: ignore[arg-type]


def max_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    dilation: Argument = 1,
    ceil_mode: Argument = False,
    return_indices: Argument = False,
) -> Any:
    window = kernel_size, stride, padding, dilation
    result = _pool(WindowKind.MAX_POOL, rank, rec, input, *window, ceil_mode=bool(ceil_mode))
    return (result, result.alias("int64")) if return_indices else result


def average_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    ceil_mode: Argument = False,
    count_include_pad: Argument = True,
    divisor_override: Argument = None,
) -> Array:
    more = {"ceil_mode": bool(ceil_mode), "counts_padding": bool(count_include_pad)}
    return _pool(WindowKind.AVERAGE_POOL, rank, rec, input, kernel_size, stride, padding, 1, **more)


def adaptive_pool(
    kind: WindowKind,
    rank: int,
    rec: Recorder,
    input: Argument,
    output_size: Argument,
    return_indices: Argument = False,
) -> Any:
    array, sizes = rec.array(input), per_axis(rec, output_size, rank, "output_size")
    is_mean = kind is WindowKind.AVERAGE_POOL and all(type(n) is int and n == 1 for n in sizes)
    if (
        is_mean
        and rank > 1
        and array.sizes
        and array.rank - rank not in (1, 2)
        and array.rank >= rank
    ):
        result = rec.shaped(array, (*array.shape[:-rank], *sizes))  # a mean takes any rank
    elif all(each is None or type(each) is int for each in sizes):
        result = rec.emit("PoolAll", array, kind=kind, rank=rank, sizes=sizes)
    else:
        need_rank(rec, array, rank + 1, rank + 2)
        kept = [
            own if size is None else size
            for size, own in zip(sizes, array.shape[-rank:], strict=True)
        ]
        result = rec.shaped(array, (*array.shape[:-rank], *kept))
    return (result, result.alias("int64")) if return_indices else result


for _rank in (1, 2, 3):
    for _name, _function in {
        "max_pool": partial(max_pool, _rank),
        "avg_pool": partial(average_pool, _rank),
        "adaptive_avg_pool": partial(adaptive_pool, WindowKind.AVERAGE_POOL, _rank),
        "adaptive_max_pool": partial(adaptive_pool, WindowKind.MAX_POOL, _rank),
    }.items():
        lowers(F=f"{_name}{_rank}d", torch=f"{_name}{_rank}d")(_function)


def _lp_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    norm_type: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    ceil_mode: Argument = False,
) -> Array:
    result = average_pool(rank, rec, input, kernel_size, stride, 0, ceil_mode)
    return result.alias(floated(result.dtype))


def _max_unpool(
    rank: int,
    rec: Recorder,
    input: Argument,
    indices: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    output_size: Argument = None,
) -> Array:
    need_rank(rec, array := rec.array(input), rank + 1, rank + 2)
    need_shape(rec, rec.array(indices), array.shape, "indices", "merge")
    stride = kernel_size if stride is None else stride
    window = window_of(rec, WindowKind.TRANSPOSED, rank, kernel_size, stride, padding)
    natural = rec.emit("Unpool", array, window=window)
    if output_size is None:
        return natural
    sizes = sequence(output_size)[-rank:]
    for size, wanted, step in zip(natural.shape[-rank:], sizes, window.stride, strict=True):
        is_near = (size - step < wanted) & (wanted < size + step)
        rec.require(is_near, "cannot unpool to {}, where {} is natural", wanted, size)
    return rec.shaped(natural, (*natural.shape[:-rank], *sizes))


def _fractional_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    output_size: Argument = None,
    output_ratio: Argument = None,
    return_indices: Argument = False,
) -> Any:
    need_rank(rec, array := rec.array(input), rank + 1, rank + 2)
    if output_size is None:
        ratios = per_axis(rec, output_ratio, rank, "output_ratio")
        output_size = [
            rec.compute("int", size * ratio)
            for size, ratio in zip(array.shape[-rank:], ratios, strict=True)
        ]
    result = rec.shaped(
        array, (*array.shape[:-rank], *per_axis(rec, output_size, rank, "output_size"))
    )
    return (result, result.alias("int64")) if return_indices else result


for _rank in (1, 2, 3):
    lowers(F=f"lp_pool{_rank}d")(partial(_lp_pool, _rank))
    lowers(F=f"max_unpool{_rank}d")(partial(_max_unpool, _rank))
    lowers(F=f"max_pool{_rank}d_with_indices")(partial(max_pool, _rank, return_indices=True))
    lowers(F=f"adaptive_max_pool{_rank}d_with_indices")(
        partial(adaptive_pool, WindowKind.MAX_POOL, _rank, return_indices=True)
    )
for _rank in (2, 3):
    lowers(F=f"fractional_max_pool{_rank}d")(partial(_fractional_pool, _rank))
