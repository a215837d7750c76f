"""Where an ONNX file keeps its weights, by the field numbers of onnx.proto."""

from __future__ import annotations

from typing import BinaryIO

from shapelint.loaders.wire import Layout, delimited, skeleton

# In place of its data, a tensor gets an `external_data` entry with this key. The value is the
# length of the `raw_data`, or empty if the data was in a typed field.
SKIPPED = "shapelint.skipped"

_CONTENTS = {
    "model": {6: "unused", 7: "graph", 14: "unused", 20: "unused", 25: "function"},
    "function": {7: "node", 11: "attribute"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {4: "unused", 5: "tensor", 6: "graph", 10: "tensor", 11: "graph"}
    | {22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {9: "raw data"} | dict.fromkeys((4, 5, 6, 7, 10, 11), "typed data"),
}


def _stand_in(content: str, length: int) -> bytes:
    if content == "unused":
        return b""
    value = str(length) if content == "raw data" else ""
    return delimited(13, delimited(1, SKIPPED.encode()) + delimited(2, value.encode()))


LAYOUT = Layout(
    "an ONNX model",
    b"\x08",  # every writer opens a model with its IR version
    _CONTENTS,
    {"graph": 1, "function": 7},
    {"attribute": (7, 8, 9)},  # floats, ints and strings, of which a tree ensemble has millions
    _stand_in,
    {"tensor": (b"\x10\x06", b"\x10\x07")},  # a data_type of int32 or int64
)


def without_weights(file: BinaryIO) -> bytes:
    return skeleton(file, LAYOUT, "model")
