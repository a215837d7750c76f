from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Failure, Fault, Model, Problem, Severity, product, rule, write_shape

from ._flattens import flatten_at_fault

_OF_A_LAYER = "make the last axis of its input as wide as the layer takes"
_OF_A_PRODUCT = "the last axis of the first operand has to match the rows of the second"


@rule("matmul-mismatch", Severity.ERROR)
def matmul_mismatch(model: Model) -> Iterator[Problem]:
    """The inner sizes of a dense layer, a matrix product or an einsum disagree.

    A dense layer reads only the last axis, so this is also how a missing flatten shows. Where
    there is a flatten to blame, the error is `flatten-size` instead.

    Fails: `fc` is sized for the whole map, and sees only its last axis of 12.

    ```yaml
    framework: pytorch
    input: [N, 64, 12, 12]
    layers:
      - {name: fc, type: Linear, in_features: 64*12*12, out_features: 10}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 64, 12, 12]
    layers:
      - Flatten
      - {name: fc, type: Linear, in_features: 64*12*12, out_features: 10}
    ```
    """
    for failure in model.failures(Fault.MATMUL):
        if flatten_at_fault(failure) is None:
            advice = _OF_A_LAYER if "in_features" in failure.step.settings else _OF_A_PRODUCT
            yield failure.problem(failure.violation.message + _unflattened(failure), advice)


def _unflattened(failure: Failure) -> str:
    sample = (failure.step.input_shape() or ())[1:]
    if len(sample) < 2 or product(sample) != failure.violation.expected:
        return ""
    return f", the last axis of {write_shape(sample)}, which nothing flattens"
