"""Standard operators with no rule of ours borrow onnx's."""

import numpy as np

from shapelint.inference import write_shape
from tests.support.onnx_models import Fed, analysed, one_node
from tests.support.operator_cases import named

NGRAMS = {"min_gram_length": 1, "max_gram_length": 1, "max_skip_count": 0, "mode": "TF"}
NGRAMS |= {"ngram_counts": [0], "ngram_indexes": [0, 1, 2], "pool_int64s": [5, 6, 7]}
CASES = {
    "symbols survive": (one_node("TfIdfVectorizer", Fed(("N", "L"), np.int64), **NGRAMS), "N×3"),
    "known values count": (one_node("Unpack", Fed(("N", 2), np.uint8), 4, bits=4, opset=29), "N×4"),
    "what onnx refuses is unknown": (
        one_node("Unpack", Fed((2,), np.uint8), 4, bits=99, opset=29),
        "?",
    ),
}


@named(CASES)
def test_borrowed_rule(case):
    model, shapes = case
    (step,) = analysed(model).steps
    assert step.is_supported
    assert not step.violations
    assert ", ".join(write_shape(output.shape) for output in step.outputs) == shapes


@named({"misspelt": ("Rellu",), "custom": ("mine:Relu",)})
def test_an_operator_without_a_schema_is_unsupported(case):
    (step,) = analysed(one_node(*case, (2, 3))).steps
    assert not step.is_supported
    assert step.shape is None
