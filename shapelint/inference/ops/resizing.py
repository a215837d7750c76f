"""Interpolating a tensor to given sizes, or by given scales."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.graph import dtype as types
from shapelint.symbolic import Size

from ..analysis import Fault
from ..elements import rounded, scaled
from ..facts import Resizes
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from ..tensor import Element, Shape
from .reshaping import sizes_for_shape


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
