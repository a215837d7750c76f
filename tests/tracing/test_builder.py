"""One lowering gives the same graph to a file's collector and to source's tracer."""

import pytest

import shapelint
from shapelint.frameworks.keras.signatures import layer_for
from shapelint.frameworks.layers.layer import Call
from shapelint.tracing.builder import Collector
from tests.support.programs import evaluated

LEAD = """\
import random, keras, somewhere, tensorflow as tf
from keras import layers as L, ops
x = keras.Input((12, 10, 6), batch_size=2)
"""


def test_both_builders_get_the_same_nodes():
    inner = layer_for("Conv1D", {"filters": 4, "kernel_size": 3})
    collector = Collector()
    Call(collector, layer_for("TimeDistributed", {"layer": inner}), "time", ("x",)).lower()
    out = evaluated(LEAD + "out = L.TimeDistributed(L.Conv1D(4, 3))(x)").module.variables["out"]
    traced = [record.node.op for record in out.recorder.records]
    assert (traced, out.sizes) == ([node.op for node in collector.nodes], (2, 12, 8, 4))
    assert len(traced) == 3


@pytest.mark.parametrize(
    ("expression", "sizes"),
    [
        ("L.Conv2D(4, 3, activation=somewhere.f)(x)", [2, 10, 8, 4]),
        ("ops.tile(x, (2, random.randint(1, 3), 1, 1))", [4, None, 10, 6]),
        ("tf.slice(x, [0, tf.shape(x)[0], 2, 0], [-1, 3, 4, 6])", [2, 3, 4, 6]),
        ("tf.unstack(x, axis=3)[5]", [2, 12, 10]),
    ],
)
def test_a_lowering_takes_the_values_of_source(expression, sizes):
    out = evaluated(f"{LEAD}out = {expression}").module.variables["out"]
    assert [size if type(size) is int else None for size in out.sizes] == sizes


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("L.Conv2D(4, (3, random.randint(1, 3)))(x)", "it is random"),
        ("L.Reshape((random.randint(1, 3), -1))(x)", "it is random"),
        ("ops.transpose(x, 'back')", "transpose is not modelled for these arguments"),
        ("tf.matmul(x, x, transpose_a=tf.shape(x)[0] > x[0, 0, 0, 0])", "values of a tensor"),
    ],
)
def test_a_call_that_cannot_be_lowered_is_unchecked_and_says_why(expression, reason, tmp_path):
    path = tmp_path / "train.py"
    path.write_text(f"{LEAD}model = keras.Model(x, L.Dense(3)({expression}))")
    (finding,) = shapelint.check(path).findings
    assert (finding.rule, reason in finding.message) == ("unknown-op", True)
