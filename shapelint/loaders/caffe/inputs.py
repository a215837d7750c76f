"""The inputs of a Caffe net: those that it declares, and the tops of its data layers."""

from __future__ import annotations

from shapelint.errors import LoadError
from shapelint.frameworks.caffe.layers import plain_type
from shapelint.graph import DeclaredShape, Dimension, Input
from shapelint.input_spec import InputSpec
from shapelint.limits import MAX_RANK

from .prototxt import Message

_LEGACY_AXES = ("num", "channels", "height", "width")
_GROUPS = {
    "annotateddata": "data_param",
    "data": "data_param",
    "dummydata": "dummy_data_param",
    "hdf5data": "hdf5_data_param",
    "imagedata": "image_data_param",
    "input": "input_param",
    "memorydata": "memory_data_param",
    "windowdata": "window_data_param",
}


def net_inputs(net: Message) -> list[Input]:
    """`input`, with an `input_shape` or four `input_dim` for each."""
    names, line = net.texts("input"), net.lines.get("input")
    shapes = [_shape(each, "dim") for each in net.messages("input_shape")]
    if sizes := net.get("input_dim"):
        if len(sizes) != 4 * len(names):
            cause = f"input_dim is given {len(sizes)} times, but each input needs 4"
            raise LoadError(cause, net.lines["input_dim"])
        shapes = [_checked(sizes[at : at + 4], line) for at in range(0, len(sizes), 4)]
    return _named(names, [*shapes], line)


def data_inputs(layer: Message, wanted: InputSpec) -> list[Input] | None:
    """None unless this is a data layer."""
    kind, tops = plain_type(str(layer.one("type"))), layer.texts("top")
    if kind not in _GROUPS:
        return None
    stated = layer.message("layer" if "layer" in layer else _GROUPS[kind])
    shapes: list[DeclaredShape | None] = [_shape(each, "dim") for each in stated.messages("shape")]
    if kind == "dummydata" and not shapes:
        columns = [stated.get(axis, [1]) for axis in _LEGACY_AXES]
        shapes = [_checked([c[i % len(c)] for c in columns], layer.line) for i in range(len(tops))]
    if kind in ("input", "dummydata", "hdf5data"):
        return _named(tops, shapes * len(tops) if len(shapes) == 1 else shapes, layer.line)
    image = _image_shape(kind, stated, layer.message("transform_param"))
    # The labels come in the same batch as the images, at whatever size the user gives those.
    batch = (wanted.inputs.get(tops[0]) if tops else None) or image
    labels = None if kind == "annotateddata" else batch[:1]
    return _named(tops, [image, labels], layer.line)


def _image_shape(kind: str, stated: Message, transform: Message) -> DeclaredShape:
    """What the database decides is dynamic."""
    crop = transform.one("crop_size") or stated.one("crop_size") or stated.one("cropsize")
    means = len(transform.get("mean_value", ()))
    channels = stated.one("channels") or (means if means > 1 else "C")
    if kind in ("imagedata", "windowdata"):
        channels = 1 if str(stated.one("is_color")).lower() in ("false", "0") else 3
    resize = transform.message("resize_param")
    height, width = (
        crop or stated.one(axis) or stated.one(f"new_{axis}") or resize.one(axis) or axis[0].upper()
        for axis in ("height", "width")
    )
    batch = stated.one("batch_size") or stated.one("batchsize") or "N"
    return _checked([batch, channels, height, width], stated.line, ("N", "C", "H", "W"))


def _named(names: list[str], shapes: list[DeclaredShape | None], line: int | None) -> list[Input]:
    shapes = shapes + [None] * len(names)
    return [Input(name, shape, line=line) for name, shape in zip(names, shapes, strict=False)]


def _shape(message: Message, field: str) -> DeclaredShape:
    return _checked(message.get(field, []), message.line)


def _checked(
    sizes: list[Dimension], line: int | None, symbols: tuple[str, ...] = ()
) -> DeclaredShape:
    if len(sizes) > MAX_RANK or not all(type(each) is int or each in symbols for each in sizes):
        raise LoadError(f"an input's shape must be up to {MAX_RANK} whole numbers", line)
    return tuple(sizes)
