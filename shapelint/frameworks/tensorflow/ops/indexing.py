"""Functions that pick cells: subscripts, slices and gathers."""

from __future__ import annotations

from shapelint.frameworks.layers.kinds import AMOUNT, ANYTHING, INTEGER
from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.limits import MAX_INTEGER, MAX_RANK

from .table import AXIS, PLANE, X, function, operands, tensor_of

KEY = Parameter(ANYTHING, "key slice_spec")
INDICES = Parameter(ANYTHING, "indices ids")
BATCH_DIMS = Parameter(AMOUNT, "batch_dims")
ORDER = Parameter(AMOUNT, "n")
OFFSET = Parameter(INTEGER, "offset")
BEGIN = Parameter(ANYTHING, "begin start_indices")
SIZE = Parameter(ANYTHING, "size shape")


@function(X, KEY, ops="GetItem", tf="getitem")
def subscript(call: Call) -> Tensors:
    """In the node's `key`, a string names one of its inputs."""
    if call.spelling(KEY) not in call.layer.arguments:
        call.refuse(KEY, "is missing")
    stated, inputs = call.get(KEY), [*operands(call, X)]

    def bound(value: object) -> object:
        if value is None or (type(value) is int and abs(value) < MAX_INTEGER):
            return value
        inputs.append(tensor_of(call, value))
        return inputs[-1]

    def item(value: object) -> object:
        if isinstance(value, slice):
            return slice(bound(value.start), bound(value.stop), bound(value.step))
        return value if value is ... else bound(value)

    items = stated if isinstance(stated, list) else [stated]
    if len(items) > MAX_RANK:
        call.refuse(KEY, "is too long")
    key = tuple(map(item, items))
    return call.emit("Subscript", inputs, key=key)


@function(X, BEGIN, SIZE, ops="Slice", tf="slice")
def slice_by_size(call: Call) -> Tensors:
    return call.emit("SliceBySize", operands(call, X, BEGIN, SIZE))


@function(X, ops="Diff")
def difference(call: Call) -> Tensors:
    """Its shape is that of dropping the first `n` cells."""
    if call.get(ORDER) == 0:
        return call.emit("Elementwise", operands(call, X))
    bounds = ([call.get(ORDER, 1)], [MAX_INTEGER - 1], [call.get(AXIS, -1)])
    inputs = [*operands(call, X), *(tensor_of(call, each) for each in bounds)]
    return call.emit("Elementwise", call.piece(inputs).emit("Slice", domain=""))


@function(X, ops="Diagonal")
def diagonal(call: Call) -> Tensors:
    axes = (call.get(PLANE[0], 0), call.get(PLANE[1], 1))
    return call.emit("Diagonal", operands(call, X), axes=axes, offset=call.get(OFFSET, 0))


@function(X, ops="Trace")
def trace(call: Call) -> Tensors:
    return call.emit("ReduceL2", diagonal(call.piece()), domain="", axes=(-1,), keepdims=False)


@function(X, INDICES, ops="Take")
def take(call: Call) -> Tensors:
    (source, indices), axis = operands(call, X, INDICES), call.get(AXIS)
    if axis is None:
        (source,) = call.piece([source]).emit("Ravel")
    return call.emit("Gather", [source, indices], domain="", axis=axis or 0)


@function(X, INDICES, AXIS, tf="gather embedding_lookup")
def gather(call: Call) -> Tensors:
    inputs, shared = operands(call, X, INDICES), call.get(BATCH_DIMS, 0)
    if shared:
        return call.emit("GatherBatched", inputs, axis=call.get(AXIS, shared), batch_dims=shared)
    return call.emit("Gather", inputs, domain="", axis=call.get(AXIS, 0))


@function(X, INDICES, tf="gather_nd")
def gather_nd(call: Call) -> Tensors:
    inputs = operands(call, X, INDICES)
    return call.emit("GatherND", inputs, domain="", batch_dims=call.get(BATCH_DIMS, 0))


@function(X, INDICES, ops="TakeAlongAxis")
def take_along_axis(call: Call) -> Tensors:
    return call.emit("TakeAlongAxis", operands(call, X, INDICES), axis=call.need(AXIS))
