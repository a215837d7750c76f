"""Convolutions, products and norms whose weights are tensors of the graph, as TensorFlow's are."""

from __future__ import annotations

from shapelint.graph import Placement, Window, WindowKind
from shapelint.graph.refusals import malformation
from shapelint.symbolic import Size, all_of, divisible, equal, product, total

from ...analysis import Fault, Place
from ...facts import Reshapes, Slides
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Basis, Tensor, write_shape, write_size
from ...traits import Trait
from ..matmul import matmul
from ..windows import slide, spatial_axes
from .common import channel_axis, count_parameters, layer_rule, widened_window


@layer_rule("ConvolveWith")
def convolve_with(op: Op) -> Result:
    """The inputs are a feature map, a kernel and any bias. More channels make more groups."""
    window, takes, gives = _read_kernel(op)
    shape = op.shape(0, rank=window.rank + 2)
    place = Place(0, channel_axis(op, shape))
    channels = shape[place.axis]
    groups: Size
    if op.flag("is_depthwise") and op.flag("filters_first"):  # TFLite states only the outputs
        message = f"has {write_size(gives)} filters, but gets {write_size(channels)} channels"
        holds = channels != 0 and divisible(gives, channels)
        op.require(holds, Fault.CHANNELS, message, place, actual=channels, expected=gives)
        groups = channels
    elif op.flag("is_depthwise"):
        groups, gives = op.match(channels, takes, Fault.CHANNELS, "channels", place), takes * gives
    else:
        takes, gives = op.setting("in_channels", takes), op.setting("out_channels", gives)
        groups = channels // takes if takes != 0 else 0
        is_grouped = isinstance(groups, int) and groups > 1
        if (
            not is_grouped
            or all_of([divisible(channels, takes), divisible(gives, groups)]) is False
        ):
            op.match(channels, takes, Fault.CHANNELS, "channels", place)
            groups = 1
    _count_weights(op, bias=2)
    count = groups if isinstance(groups, int) and not op.step.violations else 1
    return slide(op, shape, window, op.flag("channels_last"), gives, count)


@layer_rule("ConvolveBack")
def convolve_back(op: Op) -> Result:
    """A transposed convolution. Its inputs are a feature map, a kernel, any bias, and the shape
    to arrive at, which the forward convolution must take back to that of the feature map.
    """
    forward, first, second = _read_kernel(op)
    takes, gives = (first, second) if op.flag("filters_first") else (second, first)
    shape = op.shape(0, rank=forward.rank + 2)
    axes, channels = spatial_axes(len(shape), op.flag("channels_last")), channel_axis(op, shape)
    op.match(shape[channels], takes, Fault.CHANNELS, "channels", Place(0, channels))
    output = list(op.sizes_in(3))
    if len(output) == forward.rank:
        output = [shape[0], *output]
        output.insert(channels, gives)
    if flaw := malformation(forward):
        op.fail(Fault.SHAPE, flaw)
    if len(output) != len(shape):
        op.fail(Fault.SHAPE, f"has an output shape of {len(output)} axes, but gets {len(shape)}")
    placed = [forward.place(index, output[axis]) for index, axis in enumerate(axes)]
    if op.flag("checks_output"):
        for axis, size in zip((0, *axes), (output[0], *(p.output for p in placed)), strict=True):
            message = (
                f"has the output shape {write_shape(output)}, which needs {write_size(size)} "
                f"on axis {axis}, but gets {write_shape(shape)}"
            )
            holds, place = equal(shape[axis], size), Place(0, axis)
            if not op.require(
                holds, Fault.SHAPE, message, place, actual=shape[axis], expected=size
            ):
                return tuple(op.doubt() for _ in shape)
    placements = tuple(
        Placement(shape[axis], output[axis], each.before, each.after, True)
        for axis, each in zip(axes, placed, strict=True)
    )
    op.note(Slides(forward._replace(kind=WindowKind.TRANSPOSED), placements, axes, channels))
    _count_weights(op, bias=2)
    return tuple(output)


@layer_rule("MatrixProduct", traits=Trait.DENSE)
def matrix_product(op: Op) -> Result:
    """Of the first two inputs, each transposed if `transposes` says so. A third is a bias."""
    rank = op.optional_integer("rank")
    left, right = (
        (*shape[:-2], shape[-1], shape[-2]) if is_transposed and len(shape) > 1 else shape
        for index, is_transposed in enumerate(op.integers("transposes"))
        for shape in [op.shape(index, rank=rank, min_rank=1)]
    )
    _count_weights(op, bias=2)
    return matmul(op, left, right)


@layer_rule("Rows", traits=Trait.REARRANGES)
def rows(op: Op) -> Result:
    """The first input cut into rows as long as the second's, as TFLite's dense layer reads it.

    Where that cannot be done each sample becomes a row, which the dense layer then refuses.
    """
    shape, width = op.shape(0, min_rank=1), op.shape(1, rank=2)[1]
    op.note(Reshapes(None))
    if shape[-1] == width:
        return product(shape[:-1]), width
    holds = width != 0 and op.decide(divisible(product(shape), width))
    if holds is False or product(shape[1:]) == width:
        return shape[0], product(shape[1:])
    op.require(holds, Fault.RESHAPE, f"cannot cut {write_shape(shape)} into rows of {width}")
    return product(shape) // width, width


@layer_rule("PerChannel")
def per_channel(op: Op) -> Result:
    """A bias or a batch norm: each further input holds one value for each channel."""
    shape = op.shape(0, min_rank=1 if op.flag("channels_last") else 2)
    axis = channel_axis(op, shape)
    for index in range(1, op.integer("vectors") + 1):
        (size,) = op.shape(index, rank=1)
        channels = op.match(shape[axis], size, Fault.CHANNELS, "channels", Place(0, axis))
        shape = (*shape[:axis], channels, *shape[axis + 1 :])
    _count_weights(op)
    return [shape, *[Tensor(shape[axis : axis + 1])] * 2]


def _read_kernel(op: Op) -> tuple[Window, Size, Size]:
    """The window, and the kernel's input and output channels.

    TensorFlow lays a kernel out as window, inputs, outputs. TFLite has the outputs first.
    """
    shape = op.shape(1, min_rank=3)
    if op.flag("filters_first"):
        shape = (*shape[1:], shape[0])
    *sizes, takes, gives = shape
    if op.flag("filters_first") and op.flag("is_depthwise"):
        takes, gives = gives, takes
    kernel = tuple(size for size in sizes if isinstance(size, int))
    if len(kernel) < len(sizes):
        raise Undetermined
    window = widened_window(op.attribute("window", Window), len(kernel))
    return window._replace(kernel=kernel, may_stride_dilated=True), takes, gives


def _count_weights(op: Op, bias: int | None = None) -> None:
    """Count the constants after the first input, up to the bias."""
    weights = op.inputs[1 : None if bias is None else bias + 1]
    shapes = [each.shape for each in weights if each and each.basis is Basis.CONSTANT]
    count_parameters(op, total([product(shape) for shape in shapes if shape is not None]))
