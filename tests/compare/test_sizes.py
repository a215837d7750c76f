"""Dynamic sizes, `--input` across layouts, and windows held against onnxruntime."""

import random

import numpy as np
import onnxruntime
import pytest

from tests.support.cli import run
from tests.support.onnx_models import one_node
from tests.support.specs import diff, differences, keras, places, saved, torch

pytestmark = pytest.mark.usefixtures("project")

SAME = "c Conv2D, filters: 4, kernel_size: 3, strides: 2, padding: same"
PORT = "d Conv2d, out_channels: 4, kernel_size: 3, stride: 2, padding: 1"
A, B = keras(SAME, shape="N, H, W, 3"), torch(PORT, shape="1, 3, rows, columns")

FLAGS = {
    "dynamic": ("", "differs when H is even or W is even: at H=224, W=224, c in A pads (0, 1)"),
    "odd, as A has it": ("--input 1,15,15,3", None),
    "odd, as B has it": ("--input 1,3,15,15", None),
    "even": ("--input input=8,3,16,15", "c in A pads (0, 1) × (1, 1)"),
    "one dynamic axis": ("--input N,3,15,X", "differs when X is even: at X=224"),
    "A's symbols": ("--dim H=15 --dim W=17", None),
    "B's symbols": ("--dim rows=15", "differs when W is even"),
    "a promise of odd sizes": ("--dim H=15..99:2 --dim W=15,17", None),
    "a promise of even sizes": ("--dim H=32..64:32 --dim W=15", "differs at every size: at H=64"),
}


@pytest.mark.parametrize(("flags", "start"), FLAGS.values(), ids=FLAGS)
def test_sizes_decide(flags, start):
    messages = [each["message"] for each in differences(A, B, *flags.split())]
    assert [each[: len(start or "")] for each in messages] == ([start] if start else [])


def test_a_fixed_size_binds_a_dynamic_one():
    assert places(A, torch(PORT, shape="1, 3, 15, 15")) == []
    assert places(keras(SAME), B) == [("padding", "c", "d")]


def test_a_longer_period_is_put_in_words():
    a, b = (
        torch(f"p MaxPool1d, kernel_size: 4, ceil_mode: {mode}", shape="N, 3, L")
        for mode in ("false", "true")
    )
    assert differences(a, b)[0]["message"].startswith("differs when L is no multiple of 4")


MISUSE = {
    "an unknown input": ("--input x=1,3,8,8", "neither model has an input x"),
    "an unknown symbol": ("--dim Q=3", "neither model has a dynamic size Q"),
    "a wrong rank": ("--input 3,8,8", "a.yaml: input has 4 axes"),
}


@pytest.mark.parametrize(("flags", "complaint"), MISUSE.values(), ids=MISUSE)
def test_misuse(flags, complaint):
    status, out, err = diff(A, B, *flags.split())
    assert (status, out) == (2, "")
    assert complaint in err


def test_an_unreadable_file_is_named():
    status, _, err = run("diff", saved("a", A), "gone.onnx")
    assert (status, "gone.onnx" in err) == (2, True)


def pooled(model, values):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {"x0": values})[0]


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool"])
def test_pools_differ_exactly_where_their_outputs_do(op):
    chance, verdicts = random.Random(1), set()
    for _ in range(120):
        size, kernel, stride = chance.randint(6, 11), chance.randint(2, 3), chance.randint(1, 3)
        values = np.random.default_rng(0).normal(size=(8, 1, size)).astype(np.float32)
        models = []
        for _ in "ab":
            settings = {"pads": chance.choices([0, 1], k=2), "ceil_mode": chance.randint(0, 1)}
            if op == "AveragePool":
                settings["count_include_pad"] = chance.randint(0, 1)
            window = {"kernel_shape": [kernel], "strides": [stride]}
            models.append(one_node(op, values.shape, **window, **settings))
        first, second = (pooled(each, values) for each in models)
        agree = first.shape == second.shape and np.allclose(first, second, atol=1e-6)
        assert (places(*models) == []) == agree, [each.graph.node[0] for each in models]
        verdicts.add(agree)
    assert verdicts == {True, False}
