"""A slice of the differential test, against answers that onnxruntime once gave.

Delete `answers.json`, and run this to record them again:
`python -m tests.inference.onnx_file.differential 0 1499 tests/inference/onnx_file/answers.json`.
"""

import json
from collections import Counter
from pathlib import Path

import onnx
import pytest

from tests.inference.onnx_file.differential import compare


@pytest.mark.skipif(onnx.__version__ != "1.24.0", reason="another onnx has other models to mutate")
def test_our_verdict_on_a_mutated_model_is_the_runtimes():
    answers = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))
    results = [compare(int(seed), answer) for seed, answer in answers.items()]
    assert [each for each in results if each[2]] == []
    outcomes = Counter(outcome for _, outcome, _, _ in results)
    assert min(outcomes["both run"], outcomes["both refuse"]) > len(results) // 3
