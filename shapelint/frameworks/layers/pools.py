"""Pools: sliding, global and adaptive."""

from __future__ import annotations

from shapelint.graph import WindowKind

from .catalog import layer_type
from .kinds import COUNT, FLAG, choice, one_or_more, optional
from .layer import Call, Tensors
from .parameters import DATA_FORMAT, KEEPDIMS, Parameter
from .windows import (
    CEIL_MODE,
    COUNTS_PADDING,
    PADDING,
    POOL_SIZE,
    ROUND_MODE,
    SLIDING,
    STRIDE,
    emit_sliding,
    read_window,
)

METHOD = Parameter(choice("max", "ave", "avg", "stochastic"), "pool")
IS_GLOBAL = Parameter(FLAG, "global_pooling")
OUTPUT_SIZE = Parameter(one_or_more(optional(COUNT)), "output_size")
RETURNS_INDICES = Parameter(FLAG, "return_indices")
_POOL = (POOL_SIZE, *SLIDING, CEIL_MODE, ROUND_MODE, IS_GLOBAL)


@layer_type(
    *_POOL,
    RETURNS_INDICES,
    keras="MaxPooling#D MaxPool#D",
    torch="MaxPool#d",
    other="MaxPool MaxPooling",
)
def max_pool(call: Call) -> Tensors:
    return _pool(call, WindowKind.MAX_POOL)


@layer_type(
    *_POOL,
    COUNTS_PADDING,
    keras="AveragePooling#D AvgPool#D",
    torch="AvgPool#d LPPool#d",
    other="AveragePool AvgPool AveragePooling",
    ignores="divisor_override norm_type",
)
def average_pool(call: Call) -> Tensors:
    return _pool(call, WindowKind.AVERAGE_POOL)


@layer_type(METHOD, *_POOL, other="Pooling")
def caffe_pool(call: Call) -> Tensors:
    is_average = call.get(METHOD) in ("ave", "avg")
    return _pool(call, WindowKind.AVERAGE_POOL if is_average else WindowKind.MAX_POOL)


@layer_type(POOL_SIZE, STRIDE, PADDING, OUTPUT_SIZE, torch="MaxUnpool#d", inputs=range(1, 3))
def max_unpool(call: Call) -> Tensors:
    window = read_window(call, WindowKind.MAX_POOL)._replace(kind=WindowKind.TRANSPOSED)
    sizes = call.get(OUTPUT_SIZE)
    return call.emit("Unpool", window=window, output_size=sizes, channels_last=call.channels_last)


@layer_type(
    DATA_FORMAT, KEEPDIMS, keras="GlobalMaxPooling#D GlobalMaxPool#D", other="GlobalMaxPool"
)
def global_max_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.MAX_POOL)


@layer_type(
    DATA_FORMAT,
    KEEPDIMS,
    keras="GlobalAveragePooling#D GlobalAvgPool#D",
    other="GlobalAveragePool GlobalAvgPool",
)
def global_average_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.AVERAGE_POOL)


@layer_type(
    OUTPUT_SIZE,
    DATA_FORMAT,
    RETURNS_INDICES,
    keras="AdaptiveMaxPooling#D",
    torch="AdaptiveMaxPool#d",
)
def adaptive_max_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.MAX_POOL, call.need(OUTPUT_SIZE))


@layer_type(OUTPUT_SIZE, DATA_FORMAT, keras="AdaptiveAveragePooling#D", torch="AdaptiveAvgPool#d")
def adaptive_average_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.AVERAGE_POOL, call.need(OUTPUT_SIZE))


def _outputs(call: Call) -> int:
    return 2 if call.get(RETURNS_INDICES) else 1


def _pool(call: Call, kind: WindowKind) -> Tensors:
    if call.get(IS_GLOBAL):
        return _pool_all(call, kind, (1,))
    return emit_sliding(call, "Pool", read_window(call, kind), outputs=_outputs(call))


def _pool_all(call: Call, kind: WindowKind, sizes: tuple[int | None, ...] | None = None) -> Tensors:
    """A pool to `sizes`, or else a global one: Keras's drop the spatial axes, and ONNX's do not."""
    rank = call.layer.type.rank
    if sizes is None and call.get(KEEPDIMS, rank is None and not call.is_keras):
        sizes = (1,)
    if sizes is not None:
        sizes = call.per_axis(OUTPUT_SIZE, sizes, rank or len(sizes) or 1)
    return call.emit(
        "PoolAll",
        outputs=_outputs(call),
        kind=kind,
        rank=rank,
        sizes=sizes,
        channels_last=call.channels_last,
    )
