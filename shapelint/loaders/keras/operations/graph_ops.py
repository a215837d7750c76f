"""TensorFlowOpLayer, in which TensorFlow 1.14 to 2.3 saved a function as a node of its graph."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from ..values import Operand, leaves

# From the tensors of a call, to the function's positional and named arguments.
Arrange: TypeAlias = Callable[[list[Any]], tuple[list[Any], dict[str, Any]]]

# The functions whose names are not their operator's in snake case.
_FUNCTIONS = {
    "AddV2": "add",
    "All": "reduce_all",
    "Any": "reduce_any",
    "ArgMax": "argmax",
    "ArgMin": "argmin",
    "BatchMatMul": "matmul",
    "BatchMatMulV2": "matmul",
    "ConcatV2": "concat",
    "FloorMod": "mod",
    "GatherV2": "gather",
    "MatMul": "matmul",
    "Max": "reduce_max",
    "Mean": "reduce_mean",
    "Min": "reduce_min",
    "MirrorPad": "pad",
    "Mul": "multiply",
    "Neg": "negative",
    "Pack": "stack",
    "PadV2": "pad",
    "Prod": "reduce_prod",
    "RealDiv": "divide",
    "ResizeBicubic": "image.resize",
    "ResizeBilinear": "image.resize",
    "ResizeNearestNeighbor": "image.resize",
    "ReverseV2": "reverse",
    "SelectV2": "where",
    "SplitV": "split",
    "StridedSlice": "getitem",
    "Sub": "subtract",
    "Sum": "reduce_sum",
    "TopKV2": "top_k",
    "Unpack": "unstack",
}


def from_node_def(config: Mapping[str, Any]) -> tuple[str, str, Arrange]:
    """The operator's name, the function that does the same, and how to call that."""
    node, constants = (_mapping(config.get(key)) for key in ("node_def", "constants"))
    op = str(node.get("op"))
    attributes = {name: _attribute(value) for name, value in _mapping(node.get("attr")).items()}
    function = _FUNCTIONS.get(op) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", op).lower()
    return f"tf.{op}", function, partial(_arrange, op, constants, attributes)


def _arrange(
    op: str, constants: Mapping[str, Any], attributes: dict[str, Any], args: list[Any]
) -> tuple[list[Any], dict[str, Any]]:
    tensors = [*leaves(args, Operand)]
    rest = iter(tensors)
    inputs = [
        constants[key] if key in constants else next(rest, None)
        for key in map(str, range(len(tensors) + len(constants)))
    ]
    if op == "ConcatV2":
        return [inputs[:-1], *inputs[-1:]], {}
    if op in ("Pack", "AddN"):
        return [inputs], attributes
    if op == "Split" and len(inputs) == 2:
        return [inputs[1], attributes.get("num_split"), inputs[0]], {}
    if op == "StridedSlice":
        key = _subscript(inputs[1:], attributes)
        return inputs[:1], {} if key is None else {"key": key}
    return inputs, attributes


def _subscript(bounds: list[Any], attributes: dict[str, Any]) -> list[Any] | None:
    """A strided slice as Python writes it. Bit `i` of each mask speaks of item `i`."""
    if len(bounds) != 3 or not all(isinstance(each, list) for each in bounds):
        return None
    key: list[Any] = []
    for index, (begin, end, step) in enumerate(zip(*bounds, strict=False)):
        marks = {
            name.removesuffix("_mask")
            for name, mask in attributes.items()
            if isinstance(mask, int) and mask >> index & 1
        }
        if marks & {"ellipsis", "new_axis"}:
            key.append(... if "ellipsis" in marks else None)
        elif "shrink_axis" in marks:
            key.append(begin)
        else:
            key.append(
                slice(None if "begin" in marks else begin, None if "end" in marks else end, step)
            )
    return key


def _attribute(value: object) -> object:
    """An attribute as protobuf writes it in JSON: integers as text, and text in base 64."""
    try:
        match value:
            case {"i": str(number) | int(number)}:
                return int(number)
            case {"list": {"i": list(numbers)}}:
                return [int(str(each)) for each in numbers]
            case {"b": flag}:
                return flag
            case {"s": str(text)}:
                return base64.b64decode(text).decode()
            case {"type": str(name)}:
                return name.removeprefix("DT_").lower()
    except ValueError:
        pass
    return None


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}
