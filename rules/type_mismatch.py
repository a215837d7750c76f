from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("type-mismatch", Severity.ERROR)
def type_mismatch(model: Model) -> Iterator[Problem]:
    """Element types break an operator's constraints.

    ONNX converts nothing by itself, so a model that was cast to float16 or int32 by a script
    often keeps a constant of the old type. Only types that the file states, or that follow
    from those, count.

    Fails: the model is float16, and its epsilon is still float32.

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    half (float16[N, 8] peak) => (float16[] guarded) <float epsilon = {0.001}> {
      guarded = Add(peak, epsilon)
    }
    ```

    Repaired:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    half (float16[N, 8] peak) => (float16[] guarded) <float epsilon = {0.001}> {
      small = CastLike(epsilon, peak)
      guarded = Add(peak, small)
    }
    ```
    """
    for failure in model.failures(Fault.TYPE):
        yield failure.problem(advice="cast the input, or store it in the type that is needed")
