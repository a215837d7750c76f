"""Arguments of layers, each under the names that the frameworks give it."""

from __future__ import annotations

from typing import Generic, TypeVar

from shapelint.graph import Framework

from .kinds import COUNT, COUNTS, FLAG, INTEGER, INTEGERS, Kind, choice

_Value = TypeVar("_Value", covariant=True)


class Parameter(Generic[_Value]):
    """An argument that bears on shapes or on the number of weights."""

    def __init__(
        self, kind: Kind[_Value], names: str, *, keras: str = "", caffe: str = "", role: str = ""
    ) -> None:
        self.kind = kind
        self.names = tuple(dict.fromkeys(f"{names} {keras} {caffe}".split()))
        self.role = role  # what findings call it; see `Origin.spelling`
        self._native = {Framework.TENSORFLOW: keras, Framework.CAFFE: caffe}

    def name_in(self, framework: Framework) -> str:
        return self._native.get(framework) or self.names[0]


IN_CHANNELS = Parameter(COUNT, "in_channels", role="in_channels")
OUT_CHANNELS = Parameter(
    COUNT, "out_channels", keras="filters", caffe="num_output", role="out_channels"
)
KERNEL = Parameter(COUNTS, "kernel_size kernel kernel_shape", role="kernel")
BIAS = Parameter(FLAG, "bias", keras="use_bias", caffe="bias_term")
DATA_FORMAT = Parameter(
    choice(
        *("channels_last", "channels_first"),
        *("nwc", "ncw", "nhwc", "nchw", "ndhwc", "ncdhw"),
    ),
    "data_format",
)
AXIS = Parameter(INTEGER, "dim", keras="axis", caffe="axis", role="axis")
AXES = Parameter(INTEGERS, "dim axes", keras="axis")
NUM_AXES = Parameter(INTEGER, "num_axes")
KEEPDIMS = Parameter(FLAG, "keepdim", keras="keepdims")
