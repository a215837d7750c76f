"""Convolutions and pools whose weights are not tensors of the graph."""

from __future__ import annotations

from shapelint.graph import DType, Window, WindowKind
from shapelint.symbolic import Size, all_of, at_least, divisible, product

from ...analysis import Fault, Place
from ...contracts import expect_input
from ...facts import PoolsAll, Resizes, Slides
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor, write_size
from ..windows import pool_all, slide, spatial_axes
from .common import (
    channel_axis,
    computed,
    count_parameters,
    feature_map,
    held_axis,
    lacks_batch,
    layer_rule,
    ranked_shape,
    replaced,
    widened,
    widened_window,
)


@layer_rule("Convolution")
def convolution(op: Op) -> Result:
    """Keras 2 takes any axes before those of a feature map for further batch axes."""
    shape, window = _shape_and_window(op)
    if lacks_batch(op, window.rank + 2):
        return computed(op, _without_batch(op, _convolve(op, (1, *shape), window)))
    spare = len(shape) - window.rank - 2
    if spare <= 0 or not op.flag("folds_batch"):
        return computed(op, _convolve(op, shape, window))
    output = _convolve(op, shape[spare:], window)
    _shift_axes(op, spare)
    return computed(op, shape[:spare] + output)


def _convolve(op: Op, shape: Shape, window: Window) -> Shape:
    """With `gates`, it is the input half of a convolutional LSTM, and counts both halves."""
    takes, groups = _channels_in(op, shape, window), op.integer("groups", 1)
    gives = op.setting("out_channels", op.integer("out_channels"))
    for count, what in ((takes, "input channels"), (gives, "filters")):
        if groups > 1 and not op.step.violations:
            uneven = f"has {write_size(count)} {what}, which do not split into {groups} groups"
            place = Place(0, channel_axis(op, shape))
            op.require(divisible(count, groups), Fault.CHANNELS, uneven, place, actual=count)
    gates = op.integer("gates", 0)
    fan_in = product(window.kernel) * (takes // groups + (gives if gates else 0))
    count_parameters(op, (fan_in + op.flag("bias")) * gives * (gates or 1))
    return slide(op, shape, window, op.flag("channels_last"), gives, groups)


@layer_rule("DepthwiseConvolution")
def depthwise_convolution(op: Op) -> Result:
    """With `out_channels` it is separable: a pointwise convolution follows."""
    shape, window = _shape_and_window(op)
    takes = _channels_in(op, shape, window)
    gives = spread = takes * op.integer("multiplier")
    weights = product(window.kernel) * spread
    if "out_channels" in op.attributes:
        gives = op.setting("out_channels", op.integer("out_channels"))
        weights += spread * gives
    count_parameters(op, weights + op.flag("bias") * gives)
    groups = takes if isinstance(takes, int) else 1
    return computed(op, slide(op, shape, window, op.flag("channels_last"), gives, groups))


@layer_rule("LocallyConnected")
def locally_connected(op: Op) -> Result:
    """Each output cell has a kernel of its own, so the weights fix the output's size."""
    shape, window = _shape_and_window(op)
    takes, gives = _channels_in(op, shape, window), op.integer("out_channels")
    output = slide(op, shape, window, op.flag("channels_last"), gives)
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    cells = product([held_axis(op, output, axis, None, Fault.SHAPE) for axis in axes])
    count_parameters(op, cells * gives * (product(window.kernel) * takes + op.flag("bias")))
    return output


@layer_rule("Pool")
def pool(op: Op) -> Result:
    shape, window = _shape_and_window(op)
    if lacks_batch(op, window.rank + 2):
        return _with_indices(_without_batch(op, slide(op, (1, *shape), window, False)))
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
        return _with_indices(_without_batch(op, output))
    return _with_indices(output) if stated else (shape[0], shape[channel_axis(op, shape)])


@layer_rule("Unpool")
def unpool(op: Op) -> Result:
    """A second input holds the indices. An `output_size` lies within a stride of the default."""
    _, window = _shape_and_window(op)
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
            fits, size = op.require(holds, Fault.SHAPE, message, Place(0, axis)), stated[index]
        sizes[axis] = size if fits else op.doubt()
    return replaced(shape, sizes)


@layer_rule("Unfold")
def unfold(op: Op) -> Result:
    shape, window = _shape_and_window(op)
    is_sample = lacks_batch(op, 4)
    batch, channels, *places = slide(op, (1, *shape) if is_sample else shape, window, False)
    op.step.fact = None  # which would describe spatial axes that the output lacks
    output = batch, channels * product(window.kernel), product(places)
    return _without_batch(op, output) if is_sample else output


@layer_rule("Patches")
def patches(op: Op) -> Result:
    window, own = op.attribute("window", Window), op.shape()
    shape = (1, *own) if len(own) == window.rank + 1 else own
    channels = shape[channel_axis(op, shape)] * product(window.kernel) if len(shape) > 1 else None
    output = slide(op, shape, window, op.flag("channels_last"), channels)
    return output if shape is own else _without_batch(op, output)


@layer_rule("Spectrogram")
def spectrogram(op: Op) -> Result:
    shape, window = _shape_and_window(op)
    is_last, bins = op.flag("channels_last"), op.integer("bins")
    batch, *rest = slide(op, shape, window, is_last)
    count_parameters(op, op.integer("kernels") * window.kernel[0] * bins)
    frames, channels = rest if is_last else reversed(rest)
    op.step.fact = None  # its frames are meant as they are: no convolution's advice applies
    if op.flag("expands"):
        return (batch, frames, bins, channels) if is_last else (batch, channels, frames, bins)
    return (batch, frames, channels * bins) if is_last else (batch, channels * bins, frames)


def _shape_and_window(op: Op) -> tuple[Shape, Window]:
    window = op.attribute("window", Window)
    if not op.flag("fits_any_rank"):
        return ranked_shape(op, window.rank + 2), window
    shape = op.shape(0, min_rank=3)
    return shape, widened_window(window, len(shape) - 2)


def _channels_in(op: Op, shape: Shape, window: Window) -> Size:
    if len(shape) != window.rank + 2:  # which `slide` reports
        return op.doubt()
    axis = channel_axis(op, shape)
    return op.weight_size("in_channels", shape[axis], Fault.CHANNELS, "channels", Place(0, axis))


def _with_indices(shape: Shape) -> Result:
    """A pool's output, and the places of its maxima for a layer that returns those too."""
    return [shape, Tensor(shape, DType.INT64)]


def _without_batch(op: Op, shape: Shape) -> Shape:
    """Take back the batch axis that was lent to an input."""
    _shift_axes(op, -1)
    return shape[1:]


def _shift_axes(op: Op, by: int) -> None:
    """Make what the step records speak of the real input, after working on one of another rank."""
    step, fact = op.step, op.step.fact
    if isinstance(fact, Slides):
        fact = fact._replace(channel_axis=fact.channel_axis + by)
    if isinstance(fact, Slides | PoolsAll):
        op.note(fact._replace(axes=tuple(axis + by for axis in fact.axes)))
    step.violations = tuple(
        each._replace(places=tuple(Place(0, place.axis + by) for place in each.places))
        for each in step.violations
    )
