"""Layers that pad or crop."""

from __future__ import annotations

from collections.abc import Iterable

from .catalog import layer_type
from .kinds import ANYTHING, INTEGER, INTEGERS, SIDES
from .layer import TWO, Call, Tensors
from .parameters import DATA_FORMAT, Parameter

PADDING = Parameter(SIDES, "padding pad", role="padding")
CROPPING = Parameter(SIDES, "cropping", role="padding")
FLAT_PADDING = Parameter(INTEGERS, "padding pad", role="padding")
FILL = Parameter(ANYTHING, "value")
CROP_AXIS = Parameter(INTEGER, "axis")
OFFSET = Parameter(INTEGERS, "offset")


def both_sides(
    call: Call, parameter: Parameter[object], entries: Iterable[int | tuple[int, ...]]
) -> tuple[tuple[int, int], ...]:
    """A (before, after) for each entry, where one number stands for both."""
    listed = [(entry,) if isinstance(entry, int) else entry for entry in entries]
    if not listed or not all(listed):
        call.refuse(parameter, "is empty")
    return tuple((entry[0], entry[-1]) for entry in listed)


@layer_type(PADDING, DATA_FORMAT, keras="ZeroPadding#D")
def zero_padding(call: Call) -> Tensors:
    return _emit_spatial(call, _keras_sides(call, PADDING, default=1))


@layer_type(CROPPING, DATA_FORMAT, keras="Cropping#D")
def cropping(call: Call) -> Tensors:
    sides = _keras_sides(call, CROPPING, default=0 if call.layer.type.rank == 2 else 1)
    return _emit_spatial(call, tuple((-before, -after) for before, after in sides))


@layer_type(FLAT_PADDING, FILL, torch="ZeroPad#d ConstantPad#d")
def constant_pad(call: Call) -> Tensors:
    return _torch_pad(call, "constant")


@layer_type(FLAT_PADDING, torch="ReflectionPad#d")
def reflection_pad(call: Call) -> Tensors:
    return _torch_pad(call, "reflect")


@layer_type(FLAT_PADDING, torch="ReplicationPad#d")
def replication_pad(call: Call) -> Tensors:
    return _torch_pad(call, "edge")


@layer_type(FLAT_PADDING, torch="CircularPad#d")
def circular_pad(call: Call) -> Tensors:
    return _torch_pad(call, "wrap")


@layer_type(CROP_AXIS, OFFSET, other="Crop", inputs=TWO)
def crop_like(call: Call) -> Tensors:
    """Caffe's: the first input, cut to the size of the second."""
    return call.emit(
        "CropLike",
        axis=call.get(CROP_AXIS),
        channels_last=call.channels_last,
        offsets=call.get(OFFSET) or (0,),
    )


def _keras_sides(
    call: Call, parameter: Parameter[tuple[tuple[int, ...], ...]], default: int
) -> tuple[tuple[int, int], ...]:
    rank, entries = call.layer.type.rank or 1, call.get(parameter, ((default,),))
    if rank == 1 and [len(entry) for entry in entries] == [1, 1]:
        entries = (entries[0] + entries[1],)
    sides = call.per_axis(parameter, both_sides(call, parameter, entries), rank)
    if min(map(min, sides)) < 0:
        call.refuse(parameter, "cannot be negative")
    return sides


def _torch_pad(call: Call, mode: str) -> Tensors:
    """PyTorch lists the last axis first: left, right, top, bottom, front, back."""
    rank, flat = call.layer.type.rank or 1, call.need(FLAT_PADDING)
    if len(flat) not in (1, 2 * rank):
        order = ", ".join(["left", "right", "top", "bottom", "front", "back"][: 2 * rank])
        call.refuse(FLAT_PADDING, f"must be one number, or {2 * rank}: {order}")
    flat *= 2 * rank // len(flat)
    sides = tuple(zip(flat[::2], flat[1::2], strict=True))[::-1]
    return call.emit(
        "PadLast", pads=sides, mode=mode, value=_fill(call), channels_last=call.channels_last
    )


def _fill(call: Call) -> float | None:
    """The padding's value. YAML spells an infinity `-.inf`, and Python `-inf`."""
    try:
        return float(str(call.get(FILL, 0)).lower().replace(".inf", "inf"))
    except ValueError:
        return None


def _emit_spatial(call: Call, pads: tuple[tuple[int, int], ...]) -> Tensors:
    return call.emit("PadSpatial", pads=pads, value=0.0, channels_last=call.channels_last)
