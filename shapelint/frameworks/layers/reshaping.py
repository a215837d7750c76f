"""Layers that rearrange or reduce axes."""

from __future__ import annotations

from shapelint.graph import LAYER, Framework

from .catalog import layer_type
from .kinds import BLOB_SHAPE, COUNT, DIMENSION, INTEGER, INTEGERS, either, one_or_more
from .layer import Call, Tensors
from .parameters import AXES, AXIS, DATA_FORMAT, KEEPDIMS, NUM_AXES, Parameter

START = Parameter(INTEGER, "start_dim", caffe="axis")
END = Parameter(INTEGER, "end_dim", caffe="end_axis")
_SIZES = one_or_more(DIMENSION)
SHAPE = Parameter(either(_SIZES, BLOB_SHAPE, _SIZES.description), "shape", role="shape")
FIRST_AXIS = Parameter(INTEGER, "axis")
TARGET_SHAPE = Parameter(_SIZES, "target_shape", role="shape")
PARTS = Parameter(INTEGERS, "unflattened_size sizes", role="shape")
ORDER = Parameter(INTEGERS, "dims perm order")
SWAPPED = (Parameter(INTEGER, "dim0"), Parameter(INTEGER, "dim1"))
TIMES = Parameter(COUNT, "n")


@layer_type(START, END, DATA_FORMAT, keras="Flatten", torch="Flatten")
def flatten(call: Call) -> Tensors:
    """Told that channels come first, Keras moves them last before it flattens.

    ONNX's always gives a matrix, whose rows are the axes before `axis`.
    """
    if call.framework is Framework.ONNX and call.spelling(START) == "axis":
        return call.emit("Flatten", domain="", axis=call.get(START, 1))
    if call.is_keras and not call.channels_last:
        call = call._replace(inputs=call.piece().emit("MoveAxes", sources=(1,), targets=(-1,)))
    return call.emit(
        "Flatten", start=call.get(START, 1), end=call.get(END, -1), pads_vectors=call.is_keras
    )


@layer_type(SHAPE, TARGET_SHAPE, FIRST_AXIS, NUM_AXES, keras="Reshape", other="View")
def reshape(call: Call) -> Tensors:
    shape, per_sample = call.get(SHAPE), call.get(TARGET_SHAPE)
    if (shape is None) == (per_sample is None):
        call.fail("give either shape (with the batch) or target_shape (without it)")
    axis, count = call.get(FIRST_AXIS, 0), call.get(NUM_AXES, -1)
    if (axis, count) != (0, -1):
        return call.emit("ReshapeAxes", target=shape, axis=axis, count=count)
    return call.emit(
        "Reshape",
        target=per_sample if shape is None else shape,
        keeps_batch=shape is None,
        copies_zeros=call.framework in (Framework.CAFFE, Framework.ONNX),
    )


@layer_type(AXIS, PARTS, torch="Unflatten")
def unflatten(call: Call) -> Tensors:
    return call.emit("Unflatten", axis=call.need(AXIS), sizes=call.need(PARTS))


@layer_type(ORDER, *SWAPPED, keras="Permute", other="Transpose")
def permute(call: Call) -> Tensors:
    """Keras leaves the batch out of the order, which then lacks a 0."""
    if any(call.get(each) is not None for each in SWAPPED):
        return call.emit("SwapAxes", axes=tuple(map(call.need, SWAPPED)))
    order = call.need(ORDER)
    return call.emit("Permute", order=(0, *order) if min(order, default=1) > 0 else order)


@layer_type(AXES, other="Squeeze")
def squeeze(call: Call) -> Tensors:
    domain = LAYER if call.framework is Framework.PYTORCH else ""
    return call.emit("Squeeze", domain=domain, axes=call.get(AXES))


@layer_type(AXES, other="Unsqueeze ExpandDims")
def unsqueeze(call: Call) -> Tensors:
    return call.emit("Unsqueeze", domain="", axes=call.need(AXES))


@layer_type(AXES, KEEPDIMS, other="Mean ReduceMean")
def mean(call: Call) -> Tensors:
    keepdims = call.get(KEEPDIMS, call.framework is Framework.ONNX)
    return call.emit("ReduceMean", domain="", axes=call.get(AXES), keepdims=keepdims)


@layer_type(TIMES, keras="RepeatVector")
def repeat_vector(call: Call) -> Tensors:
    return call.emit("RepeatVector", times=call.need(TIMES))
