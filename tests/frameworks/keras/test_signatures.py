"""Calls as source writes them give what the same calls gave in the real Keras and TensorFlow."""

import re

import numpy as np
import pytest

from shapelint.frameworks.keras.calls import bind
from shapelint.frameworks.keras.signatures import SIGNATURES, layer_for
from shapelint.frameworks.layers.layer import Call
from shapelint.frameworks.tensorflow.signatures import function_for
from shapelint.graph import Graph, Input
from shapelint.graph.nested import leaves
from shapelint.inference import analyze
from shapelint.tracing.builder import Collector, Operand
from tests.support.layers import failures, outputs, saved_functions, unknown_ops

X = Operand("x")


class Library:
    """Stands in for `ops`, `tf` or `layers`, and lowers each call that is made of it."""

    def __init__(self, builder, path):
        self._builder, self._path = builder, path

    def __getattr__(self, name):
        return Library(self._builder, f"{self._path}.{name}")

    def __call__(self, *args, **kwargs):
        args = [each.tolist() if isinstance(each, np.ndarray) else each for each in args]
        if (name := self._path.removeprefix("layers.")) in SIGNATURES:
            layer = layer_for(name, dict(zip(SIGNATURES[name], args, strict=False)) | kwargs)
            return lambda *args, **kwargs: self._add(*bind(layer, [*args], kwargs))
        layer = function_for(self._path, args, kwargs)
        return self._add(layer, tuple(each.name for each in leaves([args, kwargs], Operand)))

    def _add(self, layer, tensors):
        name = f"n{len(self._builder.nodes)}"
        results = [*map(Operand, Call(self._builder, layer, name, tensors).lower())]
        return results if len(results) > 1 else results[0]


def traced(expression):
    builder = Collector()
    libraries = {name: Library(builder, name) for name in ("layers", "ops", "tf")}
    result = eval(expression, {"x": X, "np": np, **libraries})
    ends = [each.name for each in leaves(result, Operand)]
    return analyze(Graph([Input("x", (2, 12, 10, 6))], builder.nodes, ends, builder.constants))


# Those that need no tracer, which would follow Python's operators and tell `unstack` a size.
CALLS = [
    each
    for each in saved_functions()
    if re.match(r"\d: (ops|tf)\.(?!compat|unstack)", each["id"])
    and not re.search(r"x[\[>]|\)[\[*/]", each["id"])
]


@pytest.mark.parametrize("case", CALLS, ids=lambda case: case["id"])
def test_function(case):
    analysis = traced(case["id"][3:])
    assert (failures(analysis) + unknown_ops(analysis), outputs(analysis)) == ([], case["shapes"])


@pytest.mark.parametrize(
    ("expression", "shape"),
    [
        ("layers.Conv2D(4, (3, 5), 2, 'same')(x)", [2, 6, 5, 4]),
        ("layers.DepthwiseConv2D(3, 1, 'valid', 2)(x)", [2, 10, 8, 12]),
        ("layers.MaxPooling2D()(x)", [2, 6, 5, 6]),
        ("layers.Dense(8, 'glu')(x)", [2, 12, 10, 4]),
        ("layers.Concatenate(1)([x, x])", [2, 24, 10, 6]),
        ("ops.concatenate((x, x))", [4, 12, 10, 6]),
    ],
)
def test_positions_and_defaults(expression, shape):
    assert outputs(traced(expression)) == [shape]
