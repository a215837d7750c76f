"""Demands that many operators make of their inputs."""

from __future__ import annotations

from typing import TypeVar

from shapelint.graph import Framework
from shapelint.symbolic import Size, divisible, equal

from .analysis import Fault, InputAxis
from .op import Op
from .tensor import Basis, Shape, write_shape, write_size

_Value = TypeVar("_Value")


def expect_input(
    op: Op, index: int, what: str, wanted: tuple[Size | None, ...], fault: Fault = Fault.SHAPE
) -> None:
    """Demand a shape of an input, if it is given. None in `wanted` allows any size."""
    if not op.has(index):
        return
    shape = op.input(index).shape
    if shape is None:
        op.unchecked()
        return

    def message() -> str:
        written = write_shape(tuple(op.unknown() if size is None else size for size in wanted))
        return f"needs {what} of {written}, but gets {write_shape(shape)}"

    is_weight = op.is_in_onnx_file and op.input(index).basis is Basis.CONSTANT
    advice = f"give it {what} of that shape" if is_weight else ""
    # An earlier violation of this node has usually spoilt `wanted`, and one error is enough.
    if op.step.violations or not op.require(
        len(shape) == len(wanted), fault, message, advice=advice
    ):
        return
    for axis, (actual, expected) in enumerate(zip(shape, wanted, strict=True)):
        if expected is not None and actual != expected:
            holds, place = equal(actual, expected), InputAxis(index, axis)
            if not op.require(
                holds, fault, message, place, actual=actual, expected=expected, advice=advice
            ):
                return


def split_evenly(
    op: Op, size: Size, parts: Size, what: str, *places: InputAxis, fault: Fault = Fault.SHAPE
) -> Size:
    """The size of each of `parts` equal parts, which `what` names: "heads", "groups"."""

    def message() -> str:
        return f"cannot split {write_size(size)} evenly into {write_size(parts)} {what}"

    holds = False if isinstance(parts, int) and parts < 1 else divisible(size, parts)
    return size // parts if op.require(holds, fault, message, *places, actual=size) else op.doubt()


def divided_axis(op: Op, shape: Shape, axis: int, parts: int, fault: Fault) -> Size:
    size = shape[axis]
    message = f"needs a multiple of {parts} on axis {axis}, but gets {write_size(size)}"
    holds = op.require(divisible(size, parts), fault, message, InputAxis(0, axis), actual=size)
    return size // parts if holds else op.doubt()


def check_groups(op: Op, count: Size, groups: int, what: str, *places: InputAxis) -> None:
    """Demand that channels or filters split into groups, unless the node has failed already."""
    if groups > 1 and not op.step.violations:
        message = f"has {write_size(count)} {what}, which do not split into {groups} groups"
        actual = count if places else None
        op.require(divisible(count, groups), Fault.CHANNELS, message, *places, actual=actual)


def with_size(shape: tuple[Size, ...], axis: int, size: Size) -> tuple[Size, ...]:
    """`shape` with another size on `axis`, which counts from the front."""
    return (*shape[:axis], size, *shape[axis + 1 :])


def replaced(shape: Shape, sizes: dict[int, Size]) -> Shape:
    return tuple(sizes.get(axis, size) for axis, size in enumerate(shape))


def widened(values: tuple[_Value, ...], count: int) -> tuple[_Value, ...]:
    """A lone value stands for all `count` axes."""
    return values * count if len(values) == 1 else values


def ranked_shape(op: Op, rank: int | None, index: int = 0) -> Shape:
    """An input's shape, given `rank` axes if it has no known ones."""
    shape = op.input(index).shape
    return op.shape(index, rank=rank) if shape is None else shape


def lacks_batch(op: Op, rank: int, index: int = 0) -> bool:
    """PyTorch's layers take a single sample too. `rank` is that of a batch."""
    is_pytorch = op.node.origin.framework is Framework.PYTORCH and not op.flag("channels_last")
    return is_pytorch and len(op.input(index).shape or ()) == rank - 1 > 0


def channel_axis(op: Op, shape: Shape) -> int:
    return len(shape) - 1 if op.flag("channels_last") else 1
