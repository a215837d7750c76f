"""Interpolating a tensor to given sizes, or by given scales."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from shapelint.graph import dtype as types
from shapelint.graph.formula import compute
from shapelint.symbolic import Expression, Size, at_least

from ..analysis import Fault, InputAxis
from ..contracts import replaced, widened
from ..elements import rounded, scaled
from ..facts import Resizes
from ..op import Op, Undetermined
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Element, Shape, write_size
from .formulas import size_of, value_of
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
    return tuple(changed.get(axis, size) for axis, size in enumerate(shape))


@layer_rule("Scale")
def scale(op: Op) -> Result:
    shape = feature_map(op)
    axes = _resized_axes(op, shape)
    scales: tuple[float, ...] = widened(op.attribute("scales", tuple), len(axes))
    sizes = {}
    for axis, factor in zip(axes, scales, strict=True):
        size = _scaled(op, shape[axis], float(factor))
        message = f"shrinks axis {axis} from {write_size(shape[axis])} to nothing"
        fits = factor >= 1 or op.require(
            at_least(size, 1), Fault.WINDOW, message, InputAxis(0, axis)
        )
        sizes[axis] = size if fits else op.doubt()
    return replaced(shape, sizes)


@layer_rule("ResizeTo")
def resize_to(op: Op) -> Result:
    shape = feature_map(op)
    axes = _resized_axes(op, shape)
    return replaced(shape, dict(zip(axes, widened(op.integers("sizes"), len(axes)), strict=True)))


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
    op.note(Resizes((first, first + 1)))
    return replaced(shape, dict(enumerate(sizes, first)))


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


def _resized_axes(op: Op, shape: Shape) -> tuple[int, ...]:
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    op.note(Resizes(axes))
    return axes


@layer_rule("Interpolate")
def interpolate(op: Op) -> Result:
    """The last axes get `sizes`, or are multiplied by `scales` and rounded down."""
    stated = op.attribute("sizes", tuple, ()) or op.attribute("scales", tuple)
    shape = op.shape(0, rank=len(stated) + 2)
    op.note(Resizes(tuple(range(2, len(shape)))))
    sizes = []
    for axis, formula in enumerate(stated, 2):
        size = (
            size_of(op, formula)
            if "sizes" in op.attributes
            else _scaled_by_formula(op, shape[axis], formula)
        )
        message = f"shrinks axis {axis} from {write_size(shape[axis])} to nothing"
        fits = op.require(at_least(size, 1), Fault.WINDOW, message, InputAxis(0, axis))
        sizes.append(size if fits else op.doubt())
    return (*shape[:2], *sizes)


def _scaled_by_formula(op: Op, size: Size, formula: float) -> Size:
    scale, known = value_of(op, formula), op.propagator.assumptions
    try:
        result = (
            None if scale is None else compute("floor", [compute("*", [size, scale], known)], known)
        )
    except ArithmeticError:
        result = None
    return result if isinstance(result, int | Expression) else op.unknown()
