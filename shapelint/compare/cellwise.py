"""Activations and norms: recognising them on the way between two key layers."""

from __future__ import annotations

import re
from typing import NamedTuple

from shapelint.graph import Framework, Graph
from shapelint.inference import Analysis, Step
from shapelint.inference.facts import Reshapes

from .arguments import argument
from .difference import Kind

UNRECOGNISED = "something written out"

_ACTIVATIONS = {
    **{
        name: name
        for name in "celu elu gelu hardshrink hardsigmoid hardswish leakyrelu logsigmoid "  # noqa: SIM905
        "logsoftmax mish prelu relu relu6 selu sigmoid silu softmax softplus softshrink softsign "
        "tanh".split()
    },
    **dict.fromkeys(["erf", "biasgelu", "fastgelu"], "gelu"),
    "swish": "silu",
    "hardsilu": "hardswish",
    "logistic": "sigmoid",
}
# An input times these functions of it.
_GATED = {
    ("sigmoid",): "silu",
    ("hardsigmoid",): "hardswish",
    ("relu6",): "hardswish",
    ("gelu",): "gelu",
    ("tanh",): "gelu",
    ("softplus", "tanh"): "mish",
}
_NORM = re.compile("(batch|layer|group|instance|rms|localresponse)norm|^lrn$")
_NORM_KINDS = {None: "local response", "localresponse": "local response", "rms": "RMS"}


class Cellwise(NamedTuple):
    kind: Kind
    step: Step
    name: str  # "relu", "layer norm"; UNRECOGNISED where we see only that there is one
    number: float | None = None  # a norm's epsilon, or a leaky ReLU's slope

    def __str__(self) -> str:
        word = "epsilon" if self.kind is Kind.NORM else "slope"
        return self.name if self.number is None else f"{self.name} with {word} {self.number:g}"


def applied_by(step: Step, analysis: Analysis) -> tuple[Cellwise, ...]:
    """What `step` is, or what is fused into it."""
    name = _plain(step.node.type).removeprefix("qlinear")
    if match := _NORM.search(name):
        return (_norm(step, match[1], analysis),)
    if name in ("sqrt", "rsqrt"):  # of a variance
        return (Cellwise(Kind.NORM, step, UNRECOGNISED),)
    if name in ("clip", "hardtanh", "relu"):
        name = _clip(step, name)
    elif name not in _ACTIVATIONS:
        stated = argument(step, "activation")
        is_fused = isinstance(stated, str) and "cells" not in step.node.attributes
        name = _plain(str(stated)) if is_fused and "heads" not in step.node.attributes else "linear"
        if name in ("linear", "none"):
            return ()
    name = _ACTIVATIONS.get(name, name)
    return (Cellwise(Kind.ACTIVATION, step, name, _slope(step) if name == "leakyrelu" else None),)


def rejoined(step: Step, branches: list[tuple[Cellwise, ...]]) -> tuple[Cellwise, ...]:
    """Where branches of one tensor meet again: `x * sigmoid(x)` is one activation, a SiLU."""
    shortest, *_, longest = sorted(branches, key=len)
    extra = longest[len(shortest) :]
    if not extra or any(each.kind is Kind.NORM or each.name == "softmax" for each in extra):
        return longest
    is_product = step.node.type.lower().removeprefix("qlinear") in ("mul", "multiply")
    name = _GATED.get(tuple(each.name for each in extra)) if is_product else None
    return (*shortest, Cellwise(Kind.ACTIVATION, step, name or UNRECOGNISED))


def foldable(graph: Graph) -> set[str]:
    """What a converter may have folded into this model's weights or quantization ranges."""
    if graph.is_built or any(node.origin.line for node in graph.nodes):  # no converter wrote it
        return set()
    is_quantized = any("quantize" in node.type.lower() for node in graph.nodes)
    return {"batch norm", "relu", "relu6"} if is_quantized else {"batch norm"}


def _plain(name: str) -> str:
    return name.rpartition(".")[2].lower().replace("_", "")


def _norm(step: Step, kind: str | None, analysis: Analysis) -> Cellwise:
    node = step.node
    before = analysis.producer(node.inputs[0]) if node.inputs else None
    if kind == "instance" and not node.origin.type and before and isinstance(before.fact, Reshapes):
        kind = "group"  # as torch exports it
    elif "simplifiedlayer" in node.type.lower() or argument(step, "rms_scaling"):
        kind = "rms"
    epsilon = _number(argument(step, "epsilon", "eps"))
    if epsilon is None and kind in ("batch", "layer", "group", "instance"):
        epsilon = 1e-3 if node.origin.framework is Framework.TENSORFLOW else 1e-5
    return Cellwise(Kind.NORM, step, f"{_NORM_KINDS.get(kind, kind)} norm", epsilon)


def _clip(step: Step, name: str) -> str:
    """A ReLU with its options, or a clip that amounts to one."""
    if name == "relu" and _number(argument(step, "negative_slope")):
        return "leakyrelu"
    low, high = argument(step, "min", "min_val"), argument(step, "max", "max_val", "max_value")
    given = [each.values[0] if each and each.values else None for each in step.inputs[1:3]]
    limits = (0 if name == "relu" else low, high) if not given else (*given, None)[:2]
    if limits in ((0, None), (0, 6)):
        return "relu6" if limits[1] else "relu"
    return UNRECOGNISED


def _slope(step: Step) -> float | None:
    stated = _number(argument(step, "negative_slope", "alpha"))
    if stated is not None or argument(step, "activation"):
        return stated
    return 0.3 if step.node.origin.framework is Framework.TENSORFLOW else 0.01


def _number(value: str | float | None) -> float | None:
    """YAML reads `1e-5` as a string."""
    try:
        return None if value is None else float(value)
    except (ValueError, OverflowError):
        return None
