"""The weights of layers, where they are attributes and no tensors of the graph."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.graph.dtype import FLOATS, numbered
from shapelint.symbolic import Size, product, total

from ..analysis import Fault, InputAxis
from ..op import Op
from ..tensor import Basis, Shape, Tensor


def count_parameters(op: Op, count: Size) -> None:
    """A shared layer's weights count at its first call alone."""
    if not op.flag("is_reused"):
        op.step.parameters = count


def computed(op: Op, shape: Shape) -> Tensor:
    """The output of a layer with weights: of its stated `dtype`, or else of its input's floats."""
    given = op.input(0).dtype
    return Tensor(shape, op.attribute("dtype", DType, numbered(given if given in FLOATS else 0)))


def features_in(op: Op, shape: Shape, name: str = "in_features", index: int = 0) -> Size:
    """Hold the last axis of an input against the weights, and return their size."""
    place = InputAxis(index, len(shape) - 1)
    return op.weight_size(name, shape[-1], Fault.MATMUL, "features", place)


def held_axis(op: Op, shape: Shape, axis: int, stated: Size | None, fault: Fault) -> Size:
    """Hold one of several axes against weights that span them all, and return their size."""
    size = stated or op.propagator.built_size(op.node, f"axis {axis}", shape[axis])
    op.match(shape[axis], size, fault, f"cells on axis {axis}", InputAxis(0, axis))
    return size


def built_axes(op: Op, shape: Shape) -> tuple[int | None, ...]:
    """The input shape that the file says the weights were made for, if it has this rank."""
    built = op.attribute("built_shape", tuple, ())
    return built if len(built) == len(shape) else (None,) * len(shape)


def count_weights(op: Op, bias: int | None = None) -> None:
    """Count the constants after the first input, up to the bias."""
    weights = op.inputs[1 : None if bias is None else bias + 1]
    shapes = [each.shape for each in weights if each and each.basis is Basis.CONSTANT]
    count_parameters(op, total([product(shape) for shape in shapes if shape is not None]))
