"""Pools, and their inverse. A sliding one requires only what `windows.slide` does."""

from __future__ import annotations

from shapelint.graph import DType, Padding, Window, WindowKind
from shapelint.symbolic import all_of, at_least, at_most, ceil_divide

from ..analysis import Fault, InputAxis
from ..contracts import channel_axis, expect_input, lacks_batch, ranked_shape, replaced, widened
from ..facts import PoolsAll, Resizes
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_size
from .reshaping import sizes_for_shape
from .windows import feature_map, onnx_window, shape_and_window, slide, spatial_axes, without_batch


def onnx_pool(op: Op, kind: WindowKind, channels_last: bool = False) -> Shape:
    kernel = op.integers("kernel_shape")
    return slide(
        op, ranked_shape(op, len(kernel) + 2), onnx_window(op, kind, kernel), channels_last
    )


def pool_all(op: Op, shape: Shape, kind: WindowKind, channels_last: bool, sizes: Shape) -> Shape:
    """The shape after pooling each spatial axis down to a given size."""
    axes = spatial_axes(len(shape), channels_last)
    op.note(PoolsAll(kind, axes))
    return replaced(shape, dict(zip(axes, sizes, strict=True)))


@shape_rule("MaxPool")
def max_pool(op: Op) -> Result:
    return _with_indices(onnx_pool(op, WindowKind.MAX_POOL))


@shape_rule("AveragePool", "LpPool")
def average_pool(op: Op) -> Result:
    return onnx_pool(op, WindowKind.AVERAGE_POOL)


@shape_rule("GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool")
def global_pool(op: Op) -> Result:
    shape = op.shape(0, min_rank=3)
    kind = WindowKind.MAX_POOL if op.node.op == "GlobalMaxPool" else WindowKind.AVERAGE_POOL
    return pool_all(op, shape, kind, False, (1,) * (len(shape) - 2))


@layer_rule("Pool")
def pool_layer(op: Op) -> Result:
    shape, window = shape_and_window(op)
    if lacks_batch(op, window.rank + 2):
        return _with_indices(without_batch(op, slide(op, (1, *shape), window, False)))
    return _with_indices(slide(op, shape, window, op.flag("channels_last")))


@layer_rule("PoolAll")
def pool_to_sizes(op: Op) -> Result:
    """Without `sizes` the spatial axes go. A size of None keeps its axis as it is."""
    stated = op.attribute("sizes", tuple, ())
    is_sample = bool(stated) and lacks_batch(op, op.integer("rank", -2) + 2)
    shape = (1, *op.shape()) if is_sample else feature_map(op)
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    wanted = widened(stated or (1,), len(axes))
    if len(wanted) != len(axes):
        op.fail(Fault.SHAPE, f"has {len(wanted)} output sizes for {len(axes)} spatial axes")
    sizes = tuple(size or shape[axis] for axis, size in zip(axes, wanted, strict=True))
    output = pool_all(op, shape, op.attribute("kind", WindowKind), op.flag("channels_last"), sizes)
    if is_sample:
        return _with_indices(without_batch(op, output))
    return _with_indices(output) if stated else (shape[0], shape[channel_axis(op, shape)])


def _with_indices(shape: Shape) -> Result:
    """A pool's output, and the places of its maxima for a layer that returns those too."""
    return [shape, Tensor(shape, DType.INT64)]


@layer_rule("Unpool")
def unpool(op: Op) -> Result:
    """A second input holds the indices. An `output_size` lies within a stride of the default."""
    _, window = shape_and_window(op)
    rank = window.rank + 2
    shape = op.shape(0, rank=rank - lacks_batch(op, rank))
    expect_input(op, 1, "indices", shape)
    axes = tuple(a + len(shape) - rank for a in spatial_axes(rank, op.flag("channels_last")))
    op.note(Resizes(axes))
    stated, sizes = op.integers("output_size", ())[-window.rank :], {}
    if len(stated) not in (0, window.rank):
        op.fail(Fault.SHAPE, f"has {len(stated)} output sizes for {window.rank} spatial axes")
    for index, axis in enumerate(axes):
        size, stride = window.place(index, shape[axis]).output, window.stride[index]
        fits = op.require(at_least(size, 1), Fault.WINDOW, "pads its whole output away")
        if stated and fits:
            holds = all_of(
                at_least(stride - 1, gap) for gap in (size - stated[index], stated[index] - size)
            )
            message = (
                f"has an output_size of {stated[index]}, over a stride from {write_size(size)}"
            )
            fits, size = op.require(holds, Fault.SHAPE, message, InputAxis(0, axis)), stated[index]
        sizes[axis] = size if fits else op.doubt()
    return replaced(shape, sizes)


@shape_rule("MaxUnpool")
def max_unpool(op: Op) -> Result:
    kernel = op.integers("kernel_shape")
    rank = len(kernel)
    shape = op.shape(0, rank=rank + 2)
    expect_input(op, 1, "indices", shape)
    if op.has(2):
        return sizes_for_shape(op, 2)
    strides, pads = op.integers("strides", (1,) * rank), op.integers("pads", (0,) * 2 * rank)
    if (len(strides), len(pads)) != (rank, 2 * rank):
        op.fail(Fault.SHAPE, f"has strides or pads that do not fit a {rank}-D kernel")
    sides = tuple(zip(pads[:rank], pads[rank:], strict=True))
    window = Window(WindowKind.TRANSPOSED, kernel, strides, (1,) * rank, Padding.EXPLICIT, sides)
    return shape[:2] + tuple(window.place(axis, size).output for axis, size in enumerate(shape[2:]))


@layer_rule("PyramidPool")
def pyramid_pool(op: Op) -> Result:
    """Each level pools to a grid twice as fine, with a padding that has to be below its kernel."""
    batch, channels, *sizes = op.shape(0, rank=4)
    grids = [1 << level for level in range(op.integer("levels"))]
    for axis, size in enumerate(sizes, 2):
        for grid in grids[1:]:
            kernel = ceil_divide(size, grid)
            holds = at_most((kernel * grid - size + 1) // 2, kernel - 1)
            message = f"cannot pool {write_size(size)} cells on axis {axis} into {grid} bins"
            op.require(holds, Fault.WINDOW, message, InputAxis(0, axis), actual=size)
    return batch, channels * sum(grid * grid for grid in grids)
