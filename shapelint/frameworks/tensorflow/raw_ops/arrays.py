"""Operators that make, rearrange, join, split, pad or index tensors."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.graph import LAYER, Constant

from .table import count, emit_along, flag, integer, integers, literal, raw_op, step, text

# Those that need only another name: ours, and how many inputs it takes.
_RENAMED = {
    "BatchToSpaceND": ("BatchToSpace", 3),
    "BroadcastTo": ("BroadcastTo", 2),
    "SpaceToBatchND": ("SpaceToBatch", 3),
    "Slice": ("SliceBySize", 3),
    "Tile": ("Tile", 2),
    "Transpose ConjugateTranspose": ("Permute", 2),
}
_AS_IN_ONNX = {
    "ExpandDims": ("Unsqueeze", 2),
    "GatherNd ResourceGatherNd": ("GatherND", 2),
    "Range": ("Range", 3),
    "Shape VariableShape": ("Shape", 1),
    "Size": ("Size", 1),
}
_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")

for _names, (_op, _inputs) in _RENAMED.items():
    raw_op(_names, _inputs)(partial(lambda op, call: call.emit(op), _op))
for _names, (_op, _inputs) in _AS_IN_ONNX.items():
    raw_op(_names, _inputs)(partial(lambda op, call: call.emit(op, domain=""), _op))


@raw_op("IdentityN")
def identities(call: Call) -> Tensors:
    return call.expose(call.inputs)


@raw_op("ShapeN")
def shapes(call: Call) -> Tensors:
    return call.expose(tuple(step(call, "Shape", each) for each in call.inputs))


@raw_op("Rank")
def rank(call: Call) -> Tensors:
    return call.emit("Size", [step(call, "Shape", call.inputs[0])], domain="")


@raw_op("Fill", 2)
def fill(call: Call) -> Tensors:
    return call.emit("Fill", call.inputs[1::-1])


def _fill_like(value: int, call: Call) -> Tensors:
    typed = step(call, "CastLike", literal(call, value), call.inputs[0])
    return call.emit("Fill", [typed, step(call, "Shape", call.inputs[0])])


raw_op("ZerosLike")(partial(_fill_like, 0))
raw_op("OnesLike")(partial(_fill_like, 1))


@raw_op("BroadcastArgs", 2)
def broadcast_shapes(call: Call) -> Tensors:
    blanks = [step(call, "ConstantOfShape", each) for each in call.inputs]
    return call.emit("Shape", [step(call, "BitwiseXor", *blanks)], domain="")


@raw_op("Reshape", 2)
def reshape(call: Call) -> Tensors:
    return call.emit("Reshape", domain="", allowzero=1)


@raw_op("Squeeze")
def squeeze(call: Call) -> Tensors:
    return call.emit("Squeeze", domain="", axes=integers(call, "squeeze_dims", ()) or None)


@raw_op("ConcatV2", 2)
def concatenate(call: Call) -> Tensors:
    return emit_along(call, "Concat", call.inputs[:-1], call.inputs[-1])


@raw_op("Concat", 2)
def concatenate_axis_first(call: Call) -> Tensors:
    return emit_along(call, "Concat", call.inputs[1:], call.inputs[0])


@raw_op("Pack")
def stack(call: Call) -> Tensors:
    return call.emit("Stack", axis=integer(call, "axis", 0))


@raw_op("Unpack")
def unstack(call: Call) -> Tensors:
    number = count(call, "num")
    return call.emit("Unstack", outputs=number, axis=integer(call, "axis", 0), count=number)


@raw_op("Split", 2)
def split(call: Call) -> Tensors:
    parts = count(call, "num_split")
    return emit_along(call, "Split", call.inputs[1:2], call.inputs[0], outputs=parts)


@raw_op("SplitV", 3)
def split_into(call: Call) -> Tensors:
    parts = count(call, "num_split")
    return emit_along(call, "SplitInto", call.inputs[:2], call.inputs[2], LAYER, outputs=parts)


@raw_op("StridedSlice", 4)
def strided_slice(call: Call) -> Tensors:
    masks = {name: integer(call, name, 0) for name in _MASKS}
    offset = flag(call, "offset")
    return call.emit("StridedSlice", outputs=1, domain=LAYER, offset=offset, **masks)


@raw_op("Gather GatherV2 ResourceGather", 2)
def gather(call: Call) -> Tensors:
    shared = integer(call, "batch_dims", 0)
    axis = call.inputs[2] if call.inputs[2:] else literal(call, integer(call, "axis", shared))
    if shared:
        return emit_along(call, "GatherBatched", call.inputs[:2], axis, LAYER, batch_dims=shared)
    return emit_along(call, "Gather", call.inputs[:2], axis)


@raw_op("OneHot", 2)
def one_hot(call: Call) -> Tensors:
    return call.emit("OneHot", call.inputs[:2], axis=integer(call, "axis", -1))


@raw_op("Where")
def positions(call: Call) -> Tensors:
    return call.emit("Transpose", [step(call, "NonZero", call.inputs[0])], domain="")


@raw_op("Pad PadV2 MirrorPad", 2)
def pad(call: Call) -> Tensors:
    fill = call.builder.constants.get(call.inputs[2], Constant(())) if call.inputs[2:] else None
    (value, *_) = (0,) if fill is None else fill.values or (None,)
    mode = text(call, "mode", "constant").lower()
    return call.emit(
        "PadAll", call.inputs[:2], mode=mode, value=None if value is None else float(value)
    )
