"""The top level of a spec, and the graph that it describes."""

from __future__ import annotations

from shapelint.errors import LoadError
from shapelint.frameworks.layers.kinds import SHAPE
from shapelint.frameworks.layers.layer import abridged
from shapelint.graph import DeclaredShape, Framework, Graph, Input

from .document import Table
from .entries import Context, check_keys, read_entries
from .recognition import spare_keys
from .vocabulary import FRAMEWORKS, TOP_KEYS, advice, nearest
from .wiring import Wiring

_CHOICES = "tensorflow (or keras), pytorch, caffe or onnx"


def build_graph(spec: Table) -> Graph:
    check_keys(spec, (*TOP_KEYS, *spare_keys(spec)), "a spec", TOP_KEYS)
    if spec.get("version", "1") not in ("1", "1.0"):
        cause = f"version {abridged(spec['version'])} is unknown; this shapelint reads version 1"
        raise LoadError(cause, spec.lines["version"])
    context = Context(_read_framework(spec)).within(spec)
    inputs = _with_input_shape(_read_inputs(spec, context), spec, context)
    wiring = Wiring(inputs)
    output = wiring.connect(read_entries(spec, context))
    builder = wiring.builder
    return Graph(inputs, builder.nodes, [output], builder.constants, framework=context.framework)


def _read_framework(spec: Table) -> Framework:
    word = spec.get("framework")
    if word is None:
        cause = (
            f"framework is missing; add `framework:` with {_CHOICES}, to set layout and defaults"
        )
        raise LoadError(cause, spec.lines.get("framework", spec.line))
    if str(word).lower() not in FRAMEWORKS:
        fix = advice(nearest(str(word), FRAMEWORKS), f"use {_CHOICES}")
        raise LoadError(f"unknown framework {abridged(word)}; {fix}", spec.lines["framework"])
    return FRAMEWORKS[str(word).lower()]


def _read_inputs(spec: Table, context: Context) -> list[Input]:
    if "input" in spec and "inputs" in spec:
        raise LoadError("input and inputs are both given; keep one", spec.lines["inputs"])
    key = "inputs" if "inputs" in spec else "input"
    named = spec.get(key)
    if not isinstance(named, Table) or not named:
        shape = _batched(context.read(spec, key, SHAPE))
        return [Input("input", shape, line=spec.lines.get(key, spec.line))]
    return [
        Input(name, _batched(context.read(named, name, SHAPE)), line=named.lines[name])
        for name in named
    ]


def _with_input_shape(inputs: list[Input], spec: Table, context: Context) -> list[Input]:
    """Keras lets the first layer state the input, without the batch. This takes the key off it."""
    layers = spec.get("layers")
    first = layers[0] if isinstance(layers, list) and layers else None
    if not isinstance(first, Table) or first.get("input_shape") is None:
        return inputs
    stated, line = context.read(first, "input_shape", SHAPE) or (), first.lines["input_shape"]
    del first["input_shape"]
    if inputs[0].shape is None:
        return [inputs[0]._replace(shape=("N", *stated), line=line), *inputs[1:]]
    if inputs[0].shape[1:] != stated:
        raise LoadError("input_shape differs from the input at the top; remove it", line)
    return inputs


def _batched(shape: DeclaredShape | None) -> DeclaredShape | None:
    """Inputs that leave their batch without a name share one."""
    return ("N", *shape[1:]) if shape and shape[0] in (None, -1) and "N" not in shape else shape
