"""Layers that pad or crop."""

from __future__ import annotations

from shapelint.symbolic import Size, at_most

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_size
from ..padding import pad
from .common import layer_rule, replaced, widened

_NONE = ((0, 0),)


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
            at_most(want, have), Fault.WINDOW, message, Place(0, axis), actual=have, expected=want
        )
        sizes[axis] = model[axis] if fits else op.doubt()
    return replaced(shape, sizes)


def _pad(op: Op, shape: Shape, pads: tuple[tuple[Size, Size], ...]) -> Shape:
    value = op.attributes.get("value")
    return pad(
        op, shape, pads, op.text("mode", "constant"), value if type(value) is float else None
    )
