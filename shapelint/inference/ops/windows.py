"""Convolutions and pools, of any rank and in either layout."""

from __future__ import annotations

from shapelint.graph import Framework, Padding, Placement, Window, WindowKind
from shapelint.graph import dtype as types
from shapelint.graph.refusals import malformation, refusal
from shapelint.symbolic import Size, at_least, at_most, divisible

from ..analysis import Fault, Place
from ..facts import PoolsAll, Slides
from ..inputs import MOST_IMAGE_CHANNELS
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size

_AUTO_PADS = {
    "NOTSET": Padding.EXPLICIT,
    "": Padding.EXPLICIT,
    "VALID": Padding.VALID,
    "SAME_UPPER": Padding.SAME,
    "SAME_LOWER": Padding.SAME_LOWER,
}


def spatial_axes(rank: int, channels_last: bool) -> tuple[int, ...]:
    return tuple(range(1, rank - 1) if channels_last else range(2, rank))


def slide(
    op: Op,
    shape: Shape,
    window: Window,
    channels_last: bool,
    channels: Size | None = None,
    groups: int = 1,
) -> Shape:
    """The shape after `window` slides over the first input; `channels` is the output's."""
    window = op.setting("window", window)
    if flaw := malformation(window):
        op.fail(Fault.SHAPE, flaw)
    if len(shape) != window.rank + 2:
        op.fail(
            Fault.SHAPE,
            f"needs {window.rank + 2} axes (batch, channels and {window.rank} of space), "
            f"but gets {len(shape)} ({write_shape(shape)})",
        )
    axes = spatial_axes(len(shape), channels_last)
    channel_axis = len(shape) - 1 if channels_last else 1
    placements = tuple([window.place(index, shape[axis]) for index, axis in enumerate(axes)])
    op.note(Slides(window, placements, axes, channel_axis, groups))
    is_sound = not _is_in_other_layout(op, shape, channels_last)
    if is_sound and (reason := refusal(window)):
        is_sound = op.require(False, Fault.PADDING, reason)
    output = list(shape)
    for index, (axis, placement) in enumerate(zip(axes, placements, strict=True)):
        fits = is_sound and _check_fit(op, window, index, placement, Place(0, axis))
        output[axis] = placement.output if fits else op.doubt()
    if channels is not None:
        output[channel_axis] = channels
    return tuple(output)


def pool_all(op: Op, shape: Shape, kind: WindowKind, channels_last: bool, sizes: Shape) -> Shape:
    """The shape after pooling each spatial axis down to a given size."""
    axes = spatial_axes(len(shape), channels_last)
    op.note(PoolsAll(kind, axes))
    pooled = dict(zip(axes, sizes, strict=True))
    return tuple(pooled.get(axis, size) for axis, size in enumerate(shape))


def _is_in_other_layout(op: Op, shape: Shape, channels_last: bool) -> bool:
    """Whether wrong channels show that the axes taken for spatial ones are not."""
    other_end = shape[1 if channels_last else -1]
    return (
        isinstance(other_end, int)
        and other_end <= MOST_IMAGE_CHANNELS
        and any(v.fault is Fault.CHANNELS and v.expected == other_end for v in op.step.violations)
    )


def _check_fit(op: Op, window: Window, index: int, placement: Placement, place: Place) -> bool:
    size, reach = placement.size, window.reach(index)

    def too_large() -> str:
        if window.kind is WindowKind.TRANSPOSED:
            cropped = placement.before + placement.after
            return f"crops {cropped} cells from an output of {placement.output + cropped}"
        padded = size + placement.before + placement.after
        padding = "" if padded == size else f" ({write_size(padded)} with padding)"
        dilated = "" if reach == window.kernel[index] else f", dilated to {reach},"
        return (
            f"has a kernel of {window.kernel[index]}{dilated} but its input is only "
            f"{write_size(size)} on axis {place.axis}{padding}"
        )

    if not op.require(placement.fits, Fault.WINDOW, too_large, place, actual=size, expected=reach):
        return False
    if window.framework is not Framework.PYTORCH:
        return True
    if window.kind is WindowKind.AVERAGE_POOL and window.rank == 3:
        # Unlike the others, avg_pool3d does not count its padding toward the fit.
        fits = at_least(size, reach)
        return op.require(fits, Fault.WINDOW, too_large, place, actual=size, expected=reach)
    if window.pad_mode not in ("reflect", "circular"):
        return True
    pad = op.maximum(placement.before, placement.after)
    most = size - 1 if window.pad_mode == "reflect" else size
    message = f"pads by {pad} in {window.pad_mode} mode, but an input of {size} allows only {most}"
    return op.require(at_most(pad, most), Fault.PADDING, message, place, actual=size)


def onnx_window(op: Op, kind: WindowKind, kernel: tuple[int, ...]) -> Window:
    """The window that ONNX's attributes describe."""
    rank, auto_pad = len(kernel), op.text("auto_pad", "NOTSET")
    if auto_pad not in _AUTO_PADS:
        op.fail(Fault.PADDING, f"has the unknown auto_pad {auto_pad}")
    padding, pads = _AUTO_PADS[auto_pad], op.integers("pads", ())
    if pads and padding is not Padding.EXPLICIT and kind is WindowKind.CONV:
        op.fail(Fault.PADDING, f"has both pads and auto_pad {auto_pad}, which ONNX forbids")
    if kind is WindowKind.TRANSPOSED and len(pads) == 2 * rank and op.integers("output_shape", ()):
        pads = ()  # the output's shape decides them
    if pads and len(pads) != 2 * rank:
        op.fail(Fault.PADDING, f"has {len(pads)} pads, but a {rank}-D kernel needs {2 * rank}")
    return Window(
        kind,
        kernel,
        op.integers("strides", ()) or (1,) * rank,
        op.integers("dilations", ()) or (1,) * rank,
        padding,
        tuple(zip(pads[:rank], pads[rank:], strict=True)) or ((0, 0),) * rank,
        ceil_mode=op.integer("ceil_mode", 0) == 1,
        output_padding=op.integers("output_padding", ()) or None,
        counts_padding=op.flag("count_include_pad"),
    )


def convolve(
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
    shape = _input_shape(op, len(filters))
    groups = op.integer("group", 1)
    if groups < 1:
        op.fail(Fault.CHANNELS, f"has {groups} groups")
    grouped, whole = filters[1] * groups, filters[0]
    takes, gives = (whole, grouped) if transposed else (grouped, whole)
    in_channels, out_channels = op.setting("in_channels", takes), op.setting("out_channels", gives)
    if len(shape) == len(filters):
        axis = len(shape) - 1 if channels_last else 1
        op.match(shape[axis], in_channels, Fault.CHANNELS, "channels", Place(0, axis))
    if groups > 1:
        for count, what in ((out_channels, "filters"), (in_channels, "channels")):
            uneven = f"has {count} {what}, which do not split into {groups} groups"
            op.require(divisible(count, groups), Fault.CHANNELS, uneven)
    if bias is not None and op.has(bias):
        op.match(op.shape(bias, rank=1)[0], gives, Fault.CHANNELS, "biases, one per filter")
    kernel = tuple(size for size in filters[2:] if isinstance(size, int))
    if len(kernel) < len(filters) - 2:
        if not stated:
            return _correlate(op, shape, filters, gives, channels_last, transposed)
        kernel = stated
    if stated not in ((), kernel):
        op.fail(
            Fault.SHAPE, f"has kernel_shape {list(stated)}, but weights of {write_shape(filters)}"
        )
    window = onnx_window(op, WindowKind.TRANSPOSED if transposed else WindowKind.CONV, kernel)
    return slide(op, shape, window, channels_last, out_channels, groups)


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


def pool(op: Op, kind: WindowKind, channels_last: bool = False) -> Shape:
    kernel = op.integers("kernel_shape")
    return slide(
        op, _input_shape(op, len(kernel) + 2), onnx_window(op, kind, kernel), channels_last
    )


def _input_shape(op: Op, rank: int) -> Shape:
    """The first input's shape. A wrong rank is left to `slide`, which explains it better."""
    shape = op.input(0).shape
    return op.shape(0, rank=rank) if shape is None else shape


@shape_rule("Conv")
def conv(op: Op) -> Result:
    return convolve(op, weights=1, bias=2)


@shape_rule("ConvInteger")
def conv_integer(op: Op) -> Result:
    return Tensor(convolve(op, weights=1), types.INT32)


@shape_rule("QLinearConv")
def qlinear_conv(op: Op) -> Result:
    return Tensor(convolve(op, weights=3, bias=8), op.input(7).dtype)


@shape_rule("ConvTranspose")
def conv_transpose(op: Op) -> Result:
    shape = convolve(op, weights=1, bias=2, transposed=True)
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
        op.require(at_most(output, most), Fault.PADDING, message, Place(0, index + 2), actual=size)
        crop = op.maximum(window.place(index, size).output - output, 0)
        before = crop // 2 if fact.window.padding is Padding.SAME else crop - crop // 2
        placements.append(Placement(size, output, before, crop - before, True))
    op.note(fact._replace(placements=tuple(placements)))
    return shape[:2] + wanted[-window.rank :]


@shape_rule("MaxPool")
def max_pool(op: Op) -> Result:
    shape = pool(op, WindowKind.MAX_POOL)
    return [shape, Tensor(shape, types.INT64)]


@shape_rule("AveragePool", "LpPool")
def average_pool(op: Op) -> Result:
    return pool(op, WindowKind.AVERAGE_POOL)


@shape_rule("GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool")
def global_pool(op: Op) -> Result:
    shape = op.shape(0, min_rank=3)
    kind = WindowKind.MAX_POOL if op.node.op == "GlobalMaxPool" else WindowKind.AVERAGE_POOL
    return pool_all(op, shape, kind, False, (1,) * (len(shape) - 2))
