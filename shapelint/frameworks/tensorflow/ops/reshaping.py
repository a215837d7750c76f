"""Functions that rearrange, join, split, pad or make tensors."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.layers.kinds import (
    ANYTHING,
    COUNT,
    INTEGER,
    INTEGERS,
    TEXT,
    either,
    list_of,
)
from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.limits import MAX_NODES
from shapelint.tracing.builder import Operand

from .table import AXES, AXIS, PLANE, X, Y, each_operand, function, operands, tensor_of

SHAPE = Parameter(ANYTHING, "shape newshape dims", role="shape")
ORDER = Parameter(INTEGERS, "perm axes")
SOURCE, DESTINATION = Parameter(INTEGERS, "source"), Parameter(INTEGERS, "destination")
PARTS = Parameter(
    either(COUNT, list_of(INTEGER, "", MAX_NODES), "a count or a list"),
    "indices_or_sections num_or_size_splits num_split",
)
TURNS = Parameter(INTEGER, "k")
NUMBER = Parameter(COUNT, "num")
TIMES = Parameter(ANYTHING, "repeats multiples")
PADDINGS = Parameter(ANYTHING, "pad_width paddings", role="padding")
MODE = Parameter(TEXT, "mode")
FILL = Parameter(ANYTHING, "constant_values")
MANY = Parameter(ANYTHING, "xs x values")
RANGE = [Parameter(ANYTHING, names) for names in ("start", "limit stop", "delta step")]


@function(X, SHAPE, ops="Reshape", tf="reshape")
def reshape(call: Call) -> Tensors:
    return call.emit("Reshape", [*operands(call, X), _vector(call, SHAPE)], domain="", allowzero=1)


@function(X, ops="Ravel")
def ravel(call: Call) -> Tensors:
    return call.emit("Ravel", operands(call, X))


@function(X, ORDER, ops="Transpose", tf="transpose")
def transpose(call: Call) -> Tensors:
    return call.emit("Transpose", operands(call, X), domain="", perm=call.get(ORDER))


@function(X, ops="Swapaxes", tf="matrix_transpose")
def swap_axes(call: Call) -> Tensors:
    axes = (call.get(PLANE[0], -2), call.get(PLANE[1], -1))
    return call.emit("SwapAxes", operands(call, X), axes=axes)


@function(X, ops="Rot90")
def rotate(call: Call) -> Tensors:
    first, second = call.per_axis(AXES, call.get(AXES, (0, 1)), 2)
    axes = (first, second if call.get(TURNS, 1) % 2 else first)
    return call.emit("SwapAxes", operands(call, X), axes=axes)


@function(X, tf="image.transpose image.rot90")
def rotate_image(call: Call) -> Tensors:
    axes = (-3, -2 if call.get(TURNS, 1) % 2 else -3)
    return call.emit("SwapAxes", operands(call, X), axes=axes)


@function(X, tf="keras.backend.batch_flatten")
def batch_flatten(call: Call) -> Tensors:
    return call.emit("Flatten", operands(call, X), start=1, end=-1, pads_vectors=True)


@function(X, ops="Moveaxis")
def move_axes(call: Call) -> Tensors:
    sources, targets = call.need(SOURCE), call.need(DESTINATION)
    return call.emit("MoveAxes", operands(call, X), sources=sources, targets=targets)


@function(X, AXES, ops="ExpandDims", tf="expand_dims")
def expand_dims(call: Call) -> Tensors:
    return call.emit("Unsqueeze", operands(call, X), domain="", axes=call.need(AXES))


@function(X, AXES, ops="Squeeze", tf="squeeze")
def squeeze(call: Call) -> Tensors:
    return call.emit("Squeeze", operands(call, X), domain="", axes=call.get(AXES))


@function(MANY, AXIS, ops="Concatenate", tf="concat")
def concatenate(call: Call) -> Tensors:
    return call.emit("Concat", each_operand(call, MANY), domain="", axis=call.need(AXIS))


def concatenate_along(axis: int, call: Call) -> Tensors:
    return call.emit("StackAlong", each_operand(call, MANY), axis=axis)


for _axis, _name in enumerate(["Vstack", "Hstack", "Dstack"]):
    function(MANY, ops=_name)(partial(concatenate_along, _axis))


@function(X, Y, ops="Append")
def append(call: Call) -> Tensors:
    return call.emit("Concat", operands(call, X, Y), domain="", axis=call.need(AXIS))


@function(MANY, ops="Stack", tf="stack")
def stack(call: Call) -> Tensors:
    return call.emit("Stack", each_operand(call, MANY), axis=call.get(AXIS, 0))


@function(X, ops="Split")
def split_at(call: Call) -> Tensors:
    """NumPy's, where a list holds the places to cut at."""
    parts = call.need(PARTS)
    if isinstance(parts, int):
        return split(call)
    axis = call.get(AXIS, 0)
    return call.emit("SplitAt", operands(call, X), outputs=len(parts) + 1, cuts=parts, axis=axis)


@function(X, ops="ArraySplit")
def split_evenly(call: Call) -> Tensors:
    parts = call.need(PARTS)
    if not isinstance(parts, int):
        return split_at(call)
    return call.emit("SplitEvenly", operands(call, X), outputs=parts, axis=call.get(AXIS, 0))


@function(X, PARTS, AXIS, tf="split")
def split(call: Call) -> Tensors:
    parts, axis = call.need(PARTS), call.get(AXIS, 0)
    if isinstance(parts, int):
        return call.emit("Split", operands(call, X), outputs=parts, domain="", axis=axis)
    return call.emit(
        "SplitInto", [*operands(call, X), tensor_of(call, [*parts])], outputs=len(parts), axis=axis
    )


@function(X, ops="Unstack", tf="unstack")
def unstack(call: Call) -> Tensors:
    """The count of outputs was fixed when the model was built, though not always written down."""
    source, axis = call.need(X), call.get(AXIS, 0)
    recorded = (source.sizes if isinstance(source, Operand) else None) or ()
    count = call.get(NUMBER) or call.built_size(axis)
    size = recorded[axis] if -len(recorded) <= axis < len(recorded) else None
    count = count or (size if isinstance(size, int) else None)
    outputs = count or call.outputs_read
    return call.emit("Unstack", operands(call, X), outputs=outputs, axis=axis, count=count)


@function(X, TIMES, ops="Tile")
def tile(call: Call) -> Tensors:
    return call.emit("Tile", [*operands(call, X), _vector(call, TIMES)])


@function(X, TIMES, tf="tile")
def tile_each_axis(call: Call) -> Tensors:
    """Unlike NumPy's, it needs a count for each axis."""
    return call.emit("Tile", [*operands(call, X), _vector(call, TIMES)], domain="")


@function(X, TIMES, ops="Repeat", tf="repeat")
def repeat(call: Call) -> Tensors:
    inputs, axis = operands(call, X), call.get(AXIS)
    if axis is None:
        inputs = call.piece(inputs).emit("Ravel")
    return call.emit("Repeat", [*inputs, _vector(call, TIMES)], axis=axis or 0)


@function(X, SHAPE, ops="BroadcastTo", tf="broadcast_to")
def broadcast_to(call: Call) -> Tensors:
    return call.emit("BroadcastTo", [*operands(call, X), _vector(call, SHAPE)])


@function(X, ops="Pad")
@function(X, PADDINGS, FILL, tf="pad")
def pad(call: Call) -> Tensors:
    fill = call.get(FILL, 0)
    return call.emit(
        "PadAll",
        operands(call, X, PADDINGS),
        mode=call.get(MODE, "constant").lower(),
        value=float(fill) if isinstance(fill, int | float) and abs(fill) < 1e308 else None,
    )


@function(SHAPE, tf="zeros ones fill random.normal random.uniform random.truncated_normal")
def filled(call: Call) -> Tensors:
    return call.emit("ConstantOfShape", [_vector(call, SHAPE)], domain="")


@function(*RANGE, ops="Arange", tf="range")
def arange(call: Call) -> Tensors:
    start, limit, delta = call.need(RANGE[0]), call.get(RANGE[1]), call.get(RANGE[2], 1)
    bounds = (0, start, delta) if limit is None else (start, limit, delta)
    return call.emit("Range", [tensor_of(call, each) for each in bounds], domain="")


def _vector(call: Call, parameter: Parameter[object]) -> str:
    """A list of sizes, where a lone number stands for a list of one."""
    value = call.need(parameter)
    return tensor_of(call, [value] if isinstance(value, int) else value)
