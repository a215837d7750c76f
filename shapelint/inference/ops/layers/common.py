"""What the rules of layers share."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from shapelint.graph import LAYER, DType, Framework, Window
from shapelint.graph.dtype import FLOATS, numbered
from shapelint.symbolic import Size

from ...analysis import Fault, Place
from ...op import Op
from ...registry import shape_rule
from ...tensor import Shape, Tensor

_Value = TypeVar("_Value")

layer_rule = partial(shape_rule, domain=LAYER)


def count_parameters(op: Op, count: Size) -> None:
    """A shared layer's weights count at its first call alone."""
    if not op.flag("is_reused"):
        op.step.parameters = count


def computed(op: Op, shape: Shape) -> Tensor:
    """The output of a layer with weights: of its stated `dtype`, or else of its input's floats."""
    given = op.input(0).dtype
    return Tensor(shape, op.attribute("dtype", DType, numbered(given if given in FLOATS else 0)))


def lacks_batch(op: Op, rank: int, index: int = 0) -> bool:
    """PyTorch's layers take a single sample too. `rank` is that of a batch."""
    is_pytorch = op.node.origin.framework is Framework.PYTORCH and not op.flag("channels_last")
    return is_pytorch and len(op.input(index).shape or ()) == rank - 1 > 0


def ranked_shape(op: Op, rank: int, index: int = 0) -> Shape:
    """An input's shape, given `rank` axes if it has no known ones."""
    shape = op.input(index).shape
    return op.shape(index, rank=rank) if shape is None else shape


def feature_map(op: Op) -> Shape:
    """The first input's shape, with the spatial axes that the layer's `rank` states, if any."""
    rank = op.optional_integer("rank")
    return op.shape(0, min_rank=3) if rank is None else op.shape(0, rank=rank + 2)


def channel_axis(op: Op, shape: Shape) -> int:
    return len(shape) - 1 if op.flag("channels_last") else 1


def widened(values: tuple[_Value, ...], count: int) -> tuple[_Value, ...]:
    """A lone value stands for all `count` axes."""
    return values * count if len(values) == 1 else values


def widened_window(window: Window, rank: int) -> Window:
    return window._replace(
        kernel=widened(window.kernel, rank),
        stride=widened(window.stride, rank),
        dilation=widened(window.dilation, rank),
        pads=widened(window.pads, rank),
        output_padding=window.output_padding and widened(window.output_padding, rank),
    )


def replaced(shape: Shape, sizes: dict[int, Size]) -> Shape:
    return tuple(sizes.get(axis, size) for axis, size in enumerate(shape))


def features_in(op: Op, shape: Shape, name: str = "in_features", index: int = 0) -> Size:
    """Hold the last axis of an input against the weights, and return their size."""
    place = Place(index, len(shape) - 1)
    return op.weight_size(name, shape[-1], Fault.MATMUL, "features", place)


def held_axis(op: Op, shape: Shape, axis: int, stated: Size | None, fault: Fault) -> Size:
    """Hold one of several axes against weights that span them all, and return their size."""
    size = stated or op.propagator.built_size(op.node, f"axis {axis}", shape[axis])
    op.match(shape[axis], size, fault, f"cells on axis {axis}", Place(0, axis))
    return size


def built_axes(op: Op, shape: Shape) -> tuple[int | None, ...]:
    """The input shape that the file says the weights were made for, if it has this rank."""
    built = op.attribute("built_shape", tuple, ())
    return built if len(built) == len(shape) else (None,) * len(shape)
