"""The layers of Keras 1, in the words of later versions."""

from __future__ import annotations

from typing import Any

from shapelint.limits import MAX_NESTING

from .topology import config_of, is_model, layers_of
from .values import Entry

_CLASSES = {
    "AtrousConvolution1D": "Conv1D",
    "AtrousConvolution2D": "Conv2D",
    "Deconvolution2D": "Conv2DTranspose",
    "Deconvolution3D": "Conv3DTranspose",
    "Highway": "Identity",
    "MaxoutDense": "Dense",
    "ParametricSoftplus": "PReLU",
    "SReLU": "PReLU",
    "TimeDistributedDense": "Dense",
}
_ARGUMENTS = {
    "atrous_rate": "dilation_rate",
    "border_mode": "padding",
    "filter_length": "kernel_size",
    "nb_filter": "filters",
    "pool_length": "pool_size",
    "subsample": "strides",
    "subsample_length": "strides",
}
_ROLES = {
    "atrous_rate": "dilation",
    "border_mode": "padding",
    "filter_length": "kernel",
    "nb_filter": "out_channels",
    "output_dim": "out_features",
    "pool_length": "kernel",
    "subsample": "stride",
    "subsample_length": "stride",
}
_SILENT = tuple(
    f"{kind}{rank}D" for kind in ("Cropping", "UpSampling", "ZeroPadding") for rank in "23"
)
_MERGES = {
    "sum": "Add",
    "mul": "Multiply",
    "ave": "Average",
    "max": "Maximum",
    "concat": "Concatenate",
    "dot": "Dot",
}
_SIZED_BY_OUTPUT_DIM = ("Dense", "LSTM", "GRU", "SimpleRNN")
_KERNEL_PARTS = ("nb_row", "nb_col", "kernel_dim1", "kernel_dim2", "kernel_dim3")


def dim_ordering(model: Entry, depth: int = 0) -> object:
    """The layout that a model's layers state. Those that pad, crop or upsample left it out."""
    for entry in layers_of(model) if depth < MAX_NESTING else ():
        own = config_of(entry).get("dim_ordering")
        if found := dim_ordering(entry, depth + 1) if is_model(entry) else own:
            return found
    return None


def spelling(stated: dict[str, Any]) -> dict[str, str]:
    """Keras 1's words for the settings that a fix may name."""
    return {role: word for word, role in _ROLES.items() if word in stated}


def modernized(
    written: str, stated: dict[str, Any], ordering: object
) -> tuple[str, dict[str, Any]]:
    """A layer's class and config as Keras 2 has them. A later one's come back as they are."""
    name = _CLASSES.get(written, written)
    config = {_ARGUMENTS.get(key, key): value for key, value in stated.items()}
    if name in _SIZED_BY_OUTPUT_DIM and "output_dim" in config:
        config.setdefault("units", config["output_dim"])
    if name == "GRU":
        config.setdefault("reset_after", False)
    if name == "UpSampling1D" and "length" in config:
        config["size"] = config["length"]
    if kernel := [config[key] for key in _KERNEL_PARTS if key in config]:
        config["kernel_size"] = kernel
    if config.get("dim_ordering", ordering if name.startswith(_SILENT) else None) == "th":
        config["data_format"] = "channels_first"
    if name == "ZeroPadding2D":
        config["padding"] = _padding_2d(config.get("padding"))
    if written.startswith("Deconvolution"):
        config["output_padding"] = _output_padding(config)
    return _merge(config) if name == "Merge" else (name, config)


def _padding_2d(padding: Any) -> Any:
    if isinstance(padding, dict):
        padding = [padding.get(f"{side}_pad", 0) for side in ("top", "bottom", "left", "right")]
    return (
        [padding[:2], padding[2:]] if isinstance(padding, list) and len(padding) == 4 else padding
    )


def _merge(config: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Any other mode is a function, which may declare its shape as a Lambda does."""
    name = _MERGES.get(str(config.get("mode")), "Lambda")
    return name, {**config, "axis": config.get("concat_axis"), "axes": config.get("dot_axes")}


def _output_padding(config: dict[str, Any]) -> list[int] | None:
    """The output padding that arrives at the output shape which the layer states."""
    shape, kernel, strides = (config.get(key) for key in ("output_shape", "kernel_size", "strides"))
    if not (isinstance(shape, list) and isinstance(kernel, list) and isinstance(strides, list)):
        return None
    sizes = shape[2:] if config.get("data_format") == "channels_first" else shape[1:-1]
    if not all(type(n) is int and n > 0 for n in sizes + kernel + strides):
        return None
    is_same = config.get("padding") == "same"
    if is_same and not any(size % stride for size, stride in zip(sizes, strides, strict=False)):
        return None
    return [
        (size - (reach % 2 if is_same else reach)) % stride
        for size, reach, stride in zip(sizes, kernel, strides, strict=False)
    ]
