"""Convolutions, of any rank and in either layout. `convolve` says what each of them requires."""

from __future__ import annotations

from shapelint.graph import Padding, Placement, Window, WindowKind
from shapelint.graph import dtype as types
from shapelint.graph.refusals import malformation
from shapelint.symbolic import Size, all_of, at_most, divisible, equal, product

from ..analysis import Fault, InputAxis
from ..contracts import channel_axis, check_groups, lacks_batch, ranked_shape, with_size
from ..facts import Slides
from ..op import Op, Undetermined, size_of_weights
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from .weights import computed, count_parameters, count_weights, held_axis
from .windows import (
    onnx_window,
    shape_and_window,
    shift_axes,
    slide,
    spatial_axes,
    widened_window,
    without_batch,
)


def convolve(
    op: Op, shape: Shape, window: Window, takes: Size, gives: Size, groups: int, channels_last: bool
) -> Shape:
    """The output of a convolution, plain or transposed, from `takes` channels to `gives`.

    It requires an input of `takes` channels, groups that divide both counts, and a window that
    its framework accepts and that fits the input.
    """
    _check_channels(op, shape, window.rank, takes, gives, groups, channels_last)
    return slide(op, shape, window, channels_last, gives, groups)


def _check_channels(
    op: Op, shape: Shape, rank: int, takes: Size, gives: Size, groups: int, channels_last: bool
) -> None:
    place = InputAxis(0, len(shape) - 1 if channels_last else 1)
    if len(shape) == rank + 2:  # another rank is for `slide` to report
        op.match(shape[place.axis], takes, Fault.CHANNELS, "channels", place)
    # An ONNX file's weights state both counts, so its input is never to blame for them.
    what, places = ("channels", ()) if op.is_in_onnx_file else ("input channels", (place,))
    check_groups(op, takes, groups, what, *places)
    check_groups(op, gives, groups, "filters", *places)


def onnx_convolve(
    op: Op,
    weights: int,
    bias: int | None = None,
    channels_last: bool = False,
    transposed: bool = False,
) -> Shape:
    """An ONNX convolution whose weights and bias are the inputs at these positions."""
    stated = op.integers("kernel_shape", ())
    if op.input(weights).shape is None and stated:
        filters = op.shape(weights, rank=len(stated) + 2)
    else:
        filters = op.shape(weights, min_rank=3)
    shape = ranked_shape(op, len(filters))
    groups = op.integer("group", 1)
    if groups < 1:
        op.fail(Fault.CHANNELS, f"has {groups} groups")
    grouped, whole = filters[1] * groups, filters[0]
    takes, gives = (whole, grouped) if transposed else (grouped, whole)
    counts = op.setting("in_channels", takes), op.setting("out_channels", gives), groups
    kernel = tuple([size for size in filters[2:] if isinstance(size, int)])
    kernel = kernel if len(kernel) == len(filters) - 2 else stated
    if kernel and stated in ((), kernel):
        window = onnx_window(op, WindowKind.TRANSPOSED if transposed else WindowKind.CONV, kernel)
        output = convolve(op, shape, window, *counts, channels_last)
    else:
        _check_channels(op, shape, len(filters) - 2, *counts, channels_last)
        if stated:
            message = f"has kernel_shape {list(stated)}, but weights of {write_shape(filters)}"
            op.fail(Fault.SHAPE, message)
        output = _correlate(op, shape, filters, gives, channels_last, transposed)
    if bias is not None and op.has(bias):
        op.match(op.shape(bias, rank=1)[0], gives, Fault.CHANNELS, "biases, one per filter")
    return output


def _correlate(
    op: Op, shape: Shape, filters: Shape, channels: Size, channels_last: bool, transposed: bool
) -> Shape:
    """A convolution whose kernel is itself of dynamic size, as a Siamese tracker's is."""
    window = onnx_window(op, WindowKind.CONV, (1,) * (len(filters) - 2))
    if transposed or channels_last or len(shape) != len(filters) or malformation(window):
        raise Undetermined
    sizes = []
    for axis, (size, kernel) in enumerate(zip(shape[2:], filters[2:], strict=True)):
        # Unless it is padded to fit, a kernel acts as one cell over an input shorter by its excess.
        excess = 0 if window.is_same else window.dilation[axis] * (kernel - 1)
        placement = window.place(axis, size - excess)
        fits = op.require(placement.fits, Fault.WINDOW, "has a kernel larger than its input")
        sizes.append(placement.output if fits else op.doubt())
    return shape[0], channels, *sizes


@shape_rule("Conv")
def conv(op: Op) -> Result:
    return onnx_convolve(op, weights=1, bias=2)


@shape_rule("ConvInteger")
def conv_integer(op: Op) -> Result:
    return Tensor(onnx_convolve(op, weights=1), types.INT32)


@shape_rule("QLinearConv")
def qlinear_conv(op: Op) -> Result:
    return Tensor(onnx_convolve(op, weights=3, bias=8), op.input(7).dtype)


@shape_rule("ConvTranspose")
def conv_transpose(op: Op) -> Result:
    shape = onnx_convolve(op, weights=1, bias=2, transposed=True)
    wanted, fact = op.integers("output_shape", ()), op.step.fact
    if not wanted or not isinstance(fact, Slides) or op.step.violations:
        return shape
    # A stated output shape replaces the pads: they become whatever crop arrives at it.
    window = fact.window._replace(padding=Padding.VALID)
    if len(wanted) not in (window.rank, window.rank + 2):
        op.fail(
            Fault.SHAPE, f"has an output_shape of {len(wanted)} axes for a {window.rank}-D kernel"
        )
    if min(wanted) < 1:
        op.fail(Fault.SHAPE, f"has the output_shape {list(wanted)}, which is empty")
    placements = []
    for index, output in enumerate(wanted[-window.rank :]):
        size = fact.placements[index].size
        whole = window._replace(output_padding=None).place(index, size).output
        most = whole + window.stride[index] - 1
        message = f"asks for an output of {output}, but an input of {size} gives at most {most}"
        op.require(
            at_most(output, most), Fault.PADDING, message, InputAxis(0, index + 2), actual=size
        )
        crop = op.maximum(window.place(index, size).output - output, 0)
        before = crop // 2 if fact.window.padding is Padding.SAME else crop - crop // 2
        placements.append(Placement(size, output, before, crop - before, True))
    op.note(fact._replace(placements=tuple(placements)))
    return shape[:2] + wanted[-window.rank :]


@layer_rule("Convolution")
def convolution(op: Op) -> Result:
    """Keras 2 takes any axes before those of a feature map for further batch axes."""
    shape, window = shape_and_window(op)
    if lacks_batch(op, window.rank + 2):
        return computed(op, without_batch(op, _convolve_layer(op, (1, *shape), window)))
    spare = len(shape) - window.rank - 2
    if spare <= 0 or not op.flag("folds_batch"):
        return computed(op, _convolve_layer(op, shape, window))
    output = _convolve_layer(op, shape[spare:], window)
    shift_axes(op, spare)
    return computed(op, shape[:spare] + output)


def _convolve_layer(op: Op, shape: Shape, window: Window) -> Shape:
    """With `gates`, it is the input half of a convolutional LSTM, and counts both halves."""
    takes, groups = _channels_in(op, shape, window), op.integer("groups", 1)
    gives, gates = op.setting("out_channels", op.integer("out_channels")), op.integer("gates", 0)
    fan_in = product(window.kernel) * (takes // groups + (gives if gates else 0))
    count_parameters(op, (fan_in + op.flag("bias")) * gives * (gates or 1))
    return convolve(op, shape, window, takes, gives, groups, op.flag("channels_last"))


@layer_rule("DepthwiseConvolution")
def depthwise_convolution(op: Op) -> Result:
    """With `out_channels` it is separable: a pointwise convolution follows."""
    shape, window = shape_and_window(op)
    takes = _channels_in(op, shape, window)
    gives = spread = takes * op.integer("multiplier")
    weights = product(window.kernel) * spread
    if "out_channels" in op.attributes:
        gives = op.setting("out_channels", op.integer("out_channels"))
        weights += spread * gives
    count_parameters(op, weights + op.flag("bias") * gives)
    groups = takes if isinstance(takes, int) else 1
    output = convolve(op, shape, window, takes, spread, groups, op.flag("channels_last"))
    return computed(op, with_size(output, channel_axis(op, shape), gives))


@layer_rule("LocallyConnected")
def locally_connected(op: Op) -> Result:
    """Each output cell has a kernel of its own, so the weights fix the output's size."""
    shape, window = shape_and_window(op)
    takes, gives = _channels_in(op, shape, window), op.integer("out_channels")
    output = convolve(op, shape, window, takes, gives, 1, op.flag("channels_last"))
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    cells = product([held_axis(op, output, axis, None, Fault.SHAPE) for axis in axes])
    count_parameters(op, cells * gives * (product(window.kernel) * takes + op.flag("bias")))
    return output


def _channels_in(op: Op, shape: Shape, window: Window) -> Size:
    """Those that a layer's weights take."""
    if len(shape) != window.rank + 2:  # which `slide` reports
        return op.doubt()
    actual = shape[channel_axis(op, shape)]
    return op.setting("in_channels", size_of_weights(op, "in_channels", actual))


@layer_rule("ConvolveWith")
def convolve_with(op: Op) -> Result:
    """The inputs are a feature map, a kernel and any bias. More channels make more groups."""
    window, takes, gives = _read_kernel(op)
    shape = op.shape(0, rank=window.rank + 2)
    place = InputAxis(0, channel_axis(op, shape))
    channels = shape[place.axis]
    groups: Size
    if op.flag("is_depthwise") and op.flag("filters_first"):  # TFLite states only the outputs
        message = f"has {write_size(gives)} filters, but gets {write_size(channels)} channels"
        holds = channels != 0 and divisible(gives, channels)
        fits = op.require(holds, Fault.CHANNELS, message, place, actual=channels, expected=gives)
        takes, groups = channels, channels if fits else 1
    elif op.flag("is_depthwise"):
        groups, gives = 1 if equal(channels, takes) is False else takes, takes * gives
    else:
        takes, gives = op.setting("in_channels", takes), op.setting("out_channels", gives)
        groups = channels // takes if takes != 0 else 0
        is_grouped = isinstance(groups, int) and groups > 1
        if (
            is_grouped
            and all_of([divisible(channels, takes), divisible(gives, groups)]) is not False
        ):
            takes = channels
        else:
            groups = 1
    count_weights(op, bias=2)
    count = groups if isinstance(groups, int) else 1
    return convolve(op, shape, window, takes, gives, count, op.flag("channels_last"))


@layer_rule("ConvolveBack")
def convolve_back(op: Op) -> Result:
    """A transposed convolution. Its inputs are a feature map, a kernel, any bias, and the shape
    to arrive at, which the forward convolution must take back to that of the feature map.
    """
    forward, first, second = _read_kernel(op)
    takes, gives = (first, second) if op.flag("filters_first") else (second, first)
    shape = op.shape(0, rank=forward.rank + 2)
    axes, channels = spatial_axes(len(shape), op.flag("channels_last")), channel_axis(op, shape)
    _check_channels(op, shape, forward.rank, takes, gives, 1, op.flag("channels_last"))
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
            holds, place = equal(shape[axis], size), InputAxis(0, axis)
            if not op.require(
                holds, Fault.SHAPE, message, place, actual=shape[axis], expected=size
            ):
                return tuple(op.doubt() for _ in shape)
    placements = tuple(
        Placement(shape[axis], output[axis], each.before, each.after, True)
        for axis, each in zip(axes, placed, strict=True)
    )
    op.note(Slides(forward._replace(kind=WindowKind.TRANSPOSED), placements, axes, channels))
    count_weights(op, bias=2)
    return tuple(output)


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
