"""Padding and cropping as a layer of their own."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.graph import LAYER
from shapelint.graph import dtype as types
from shapelint.symbolic import Size, any_of, at_least, at_most, equal
from shapelint.symbolic.step_functions import tidied

from ..analysis import Fault, InputAxis
from ..arrays import trackable
from ..contracts import replaced, widened
from ..facts import Pads
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Basis, Shape, Tensor, write_size

_NONE = ((0, 0),)


def pad(
    op: Op,
    shape: Shape,
    pads: Sequence[tuple[Size, Size]],
    mode: str = "constant",
    value: float | None = 0.0,
) -> Shape:
    """The first input's shape with (before, after) added to each axis; negative pads crop."""
    pads = op.setting("pads", tuple(pads))
    op.note(Pads(pads, mode, value))
    return tuple(
        size if (before, after) == (0, 0) else _pad_axis(op, size, before, after, mode, axis)
        for axis, (size, (before, after)) in enumerate(zip(shape, pads, strict=True))
    )


def _pad_axis(op: Op, size: Size, before: Size, after: Size, mode: str, axis: int) -> Size:
    is_layer, place = op.node.domain == LAYER, InputAxis(0, axis)
    cropped = -before - after
    # ONNX graphs pass empty tensors around on purpose; layers do not.
    leaves_enough = at_least(size - cropped, int(is_layer))
    message = (
        f"crops {write_size(cropped)} cells from axis {axis}, which has only {write_size(size)}"
    )
    if not op.require(
        leaves_enough, Fault.WINDOW, message, place, actual=size, expected=cropped + 1
    ):
        return op.doubt()
    kept = size + op.minimum(before, 0) + op.minimum(after, 0)
    if mode == "reflect" or (is_layer and mode in ("symmetric", "wrap")):
        most, widest = kept - (mode == "reflect"), op.maximum(before, after)
        message = (
            f"pads axis {axis} by {write_size(widest)} in {mode} mode, "
            f"but an input of {write_size(kept)} allows only {write_size(most)}"
        )
        op.require(at_most(widest, op.maximum(most, 0)), Fault.PADDING, message, place, actual=size)
    elif mode != "constant":
        holds = any_of([at_least(kept, 1), equal(size - cropped, 0)])
        message = f"pads axis {axis} in {mode} mode, but has no cell there to copy"
        op.require(holds, Fault.PADDING, message, place, actual=size)
    return tidied(size - cropped)


@shape_rule("Pad", since=2)
def pad_op(op: Op) -> Result:
    source, shape, mode = op.input(0), op.shape(), op.text("mode", "constant")
    amounts: Sequence[Size | None] = op.values_in(1) if op.opset >= 11 else op.integers("pads")
    if op.has(3) and None in op.values_in(3):
        return tuple(op.unknown_from(3) for _ in shape)
    axes = op.axes(op.integers_in(3), len(shape)) if op.has(3) else range(len(shape))
    if len(amounts) != 2 * len(axes):
        op.fail(Fault.SHAPE, f"has {len(amounts)} pads, but {len(axes)} axes need {2 * len(axes)}")
    pads: list[tuple[Size, Size]] = [(0, 0)] * len(shape)
    untracked = set()
    for axis, before, after in zip(axes, amounts, amounts[len(axes) :], strict=False):
        if before is None or after is None:
            untracked.add(axis)
        else:
            pads[axis] = before, after
    fill = (op.input(2).values or (None,))[0] if op.has(2) else op.attributes.get("value", 0)
    padded = pad(op, shape, pads, mode, float(fill) if isinstance(fill, int | float) else None)
    if untracked:
        if op.input(1).basis is not Basis.DATA:
            op.unchecked()
        op.step.fact = None
        return tuple(op.unknown_from(1) if a in untracked else n for a, n in enumerate(padded))
    if source.values is None or len(shape) != 1 or mode != "constant" or not trackable(padded):
        return padded
    before, after = pads[0]
    if not (isinstance(before, int) and isinstance(after, int) and min(before, after) >= 0):
        return padded
    filler = (fill if isinstance(fill, int) and source.dtype in types.INTEGERS else None,)
    return Tensor(padded, source.dtype, filler * before + source.values + filler * after)


@layer_rule("PadSpatial")
def pad_spatial(op: Op) -> Result:
    pads = op.attribute("pads", tuple)
    shape = op.shape(0, rank=len(pads) + 2)
    return _pad(op, shape, _NONE + (pads + _NONE if op.flag("channels_last") else _NONE + pads))


@layer_rule("PadLast")
def pad_last(op: Op) -> Result:
    """PyTorch pads the last axes; where the channels come last, those before them."""
    pads = op.attribute("pads", tuple) + _NONE * op.flag("channels_last")
    shape = op.shape(0, min_rank=len(pads))
    return _pad(op, shape, _NONE * (len(shape) - len(pads)) + pads)


@layer_rule("PadAll")
def pad_all(op: Op) -> Result:
    """The second input holds a (before, after) for every axis, or one for them all."""
    shape, amounts = op.shape(), op.sizes_in(1)
    flat = widened(amounts, 2)
    pads = widened(tuple(zip(flat[::2], flat[1::2], strict=False)), len(shape))
    if len(pads) != len(shape):
        op.fail(Fault.SHAPE, f"has padding for {len(pads)} axes, but gets {len(shape)}")
    return _pad(op, shape, pads)


@layer_rule("CropLike")
def crop_like(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    model = op.shape(1, rank=len(shape))
    if "axis" in op.attributes:
        axes = range(op.axis(op.integer("axis"), len(shape)), len(shape))
    else:
        axes = range(1, len(shape) - 1) if op.flag("channels_last") else range(2, len(shape))
    offsets = widened(op.integers("offsets"), len(axes))
    if len(offsets) != len(axes):
        op.fail(Fault.SHAPE, f"has {len(offsets)} offsets for {len(axes)} axes")
    sizes = {}
    for axis, offset in zip(axes, offsets, strict=True):
        have, want = shape[axis], model[axis] + offset
        message = f"needs {write_size(want)} cells on axis {axis}, but gets {write_size(have)}"
        fits = op.require(
            at_most(want, have),
            Fault.WINDOW,
            message,
            InputAxis(0, axis),
            actual=have,
            expected=want,
        )
        sizes[axis] = model[axis] if fits else op.doubt()
    return replaced(shape, sizes)


def _pad(op: Op, shape: Shape, pads: tuple[tuple[Size, Size], ...]) -> Shape:
    value = op.attributes.get("value")
    return pad(
        op, shape, pads, op.text("mode", "constant"), value if type(value) is float else None
    )
