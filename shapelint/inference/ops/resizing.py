"""Interpolating a tensor to given sizes, or by given scales."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, at_least

from ..analysis import Fault, InputAxis
from ..contracts import replaced, widened
from ..elements import rounded, scaled
from ..facts import Resizes
from ..op import Op, Undetermined
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Element, Shape, write_size
from .formulas import size_of
from .reshaping import sizes_for_shape
from .windows import feature_map, spatial_axes

_USUAL_SIZES = 1 << 13


@shape_rule("Upsample", since=7)
@shape_rule("Resize", since=10)
def resize_by_scales(op: Op) -> Result:
    shape = op.shape()
    axes = tuple(range(len(shape)))
    if op.has(1):
        return _resized(op, shape, axes, _by_scales(op, shape, axes, op.input(1).values, 1))
    return _resized(op, shape, axes, _by_scales(op, shape, axes, op.attribute("scales", tuple), 1))


@shape_rule("Resize", since=11)
def resize(op: Op) -> Result:
    shape = op.shape()
    axes = op.axes(op.integers("axes", tuple(range(len(shape)))), len(shape))
    has_scales, has_sizes = (op.has(i) and op.input(i).shape != (0,) for i in (2, 3))
    if has_scales == has_sizes:
        if any(op.has(i) and not op.input(i).is_known for i in (2, 3)):
            raise Undetermined
        op.fail(Fault.SHAPE, "needs either scales or sizes")
    if has_scales:
        return _resized(op, shape, axes, _by_scales(op, shape, axes, op.input(2).values, 2))
    if op.input(3).values is None:
        return _resized(op, shape, axes, [op.unknown_from(3) for _ in axes])
    sizes = sizes_for_shape(op, 3)
    _check_count(op, len(sizes), "sizes", axes)
    policy = op.text("keep_aspect_ratio_policy", "stretch")
    if policy != "stretch":
        sizes = _keeping_aspect(op, [shape[axis] for axis in axes], sizes, policy == "not_larger")
    return _resized(op, shape, axes, sizes)


def _by_scales(
    op: Op, shape: Shape, axes: tuple[int, ...], scales: Sequence[Element] | None, index: int
) -> list[Size]:
    scales = [None] * len(axes) if scales is None else scales
    _check_count(op, len(scales), "scales", axes)
    if any(isinstance(scale, float) and not scale > 0 for scale in scales):
        op.fail(Fault.SHAPE, "has a scale that is not above 0")
    if op.node.op == "Upsample" and any(isinstance(scale, float) and scale < 1 for scale in scales):
        op.fail(Fault.SHAPE, "has a scale below 1, which needs Resize and opset 10")
    sizes = (scaled(shape[axis], scale) for axis, scale in zip(axes, scales, strict=True))
    return [op.unknown_from(index) if size is None else size for size in sizes]


def _keeping_aspect(op: Op, old: Sequence[Size], new: Shape, fits_inside: bool) -> Shape:
    pairs = [
        (a, b)
        for a, b in zip(old, new, strict=True)
        if isinstance(a, int) and isinstance(b, int) and a
    ]
    if not pairs or len(pairs) < len(old):
        return tuple(op.unknown() for _ in old)
    scale = rounded((min if fits_inside else max)(b / a for a, b in pairs), types.FLOAT)
    doubled = (scaled(2 * size, scale) for size, _ in pairs)
    return tuple(op.unknown() if size is None else (size + 1) // 2 for size in doubled)


def _check_count(op: Op, count: int, what: str, axes: tuple[int, ...]) -> None:
    if count != len(axes):
        op.fail(Fault.SHAPE, f"has {count} {what} for {len(axes)} axes")


def _resized(op: Op, shape: Shape, axes: tuple[int, ...], sizes: Sequence[Size]) -> Shape:
    changed = {axis: size for axis, size in zip(axes, sizes, strict=True) if size != shape[axis]}
    op.note(Resizes(tuple(sorted(changed))))
    return replaced(shape, changed)


def _resampled(op: Op, shape: Shape, sizes: dict[int, Size], may_shrink: Sequence[int]) -> Shape:
    """`shape` with other sizes on some axes. Unlike ONNX, a framework must keep a cell of each."""
    op.note(Resizes(tuple(sizes)))
    for axis in may_shrink:
        message = f"shrinks axis {axis} from {write_size(shape[axis])} to nothing"
        if not op.require(at_least(sizes[axis], 1), Fault.WINDOW, message, InputAxis(0, axis)):
            sizes[axis] = op.doubt()
    return replaced(shape, sizes)


@layer_rule("Resize")
def resize_layer(op: Op) -> Result:
    """The spatial axes get `sizes`, or are multiplied by `scales` and rounded down."""
    shape = feature_map(op)
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    stated = op.attribute("sizes", tuple, ()) or op.attribute("scales", tuple)
    given = dict(zip(axes, widened(stated, len(axes)), strict=True))
    if "sizes" in op.attributes:
        return _resampled(op, shape, given, ())
    sizes = {axis: _scaled(op, shape[axis], float(factor)) for axis, factor in given.items()}
    return _resampled(op, shape, sizes, [axis for axis in axes if given[axis] < 1])


@layer_rule("ResizeImage")
def resize_image(op: Op) -> Result:
    """An image or a batch of them. A second input holds the size, if it is not fixed."""
    shape = op.shape(0, min_rank=3)
    if len(shape) > 4:
        op.shape(0, rank=4)
    sizes = op.sizes_in(1) if op.has(1) else op.integers("sizes")
    if len(sizes) != 2:
        op.fail(Fault.SHAPE, f"needs a height and a width, but gets {len(sizes)} sizes")
    first = len(shape) - 2 - op.flag("channels_last")
    return _resampled(op, shape, dict(enumerate(sizes, first)), ())


def _scaled(op: Op, size: Size, factor: float) -> Size:
    """PyTorch multiplies in double precision and rounds down, so 0.29 of 100 is 28."""
    if isinstance(size, int):
        return int(size * factor)
    ratio = _ratio_for(factor)
    return op.unknown() if ratio is None else size * ratio[0] // ratio[1]


@lru_cache(64)
def _ratio_for(factor: float) -> tuple[int, int] | None:
    """A fraction that scales every usual size as the float does."""
    from fractions import Fraction  # slow to import, and seldom needed

    for ratio in (Fraction(factor).limit_denominator(1000), Fraction(repr(factor))):
        up, down = ratio.as_integer_ratio()
        if all(int(size * factor) == size * up // down for size in range(_USUAL_SIZES)):
            return up, down
    return None


@layer_rule("Interpolate")
def interpolate(op: Op) -> Result:
    """As `Resize`, with formulas for its `sizes` or `scales`."""
    stated = op.attribute("sizes", tuple, ()) or op.attribute("scales", tuple)
    shape, is_sized = op.shape(0, rank=len(stated) + 2), "sizes" in op.attributes
    source = op.attribute("reads", tuple)[0]
    sizes = {
        axis: size_of(
            op, formula if is_sized else ("floor", ("*", ("axis", source, axis), formula))
        )
        for axis, formula in enumerate(stated, 2)
    }
    return _resampled(op, shape, sizes, list(sizes))
