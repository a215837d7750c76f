from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("invalid-shape", Severity.ERROR)
def invalid_shape(model: Model) -> Iterator[Problem]:
    """An operator's contract on ranks, axes, splits or indices is broken.

    This covers every shape error that has no rule of its own. Exports are a common source,
    as ONNX is stricter than the framework: squeezing an axis that is not 1 does nothing in
    PyTorch, and fails once exported. An error inside a branch or a loop that only some data
    runs is a warning.

    Fails:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    audio (float[N, 8000] wave) => (float[] mono) <int64[1] axes = {1}> {
      mono = Squeeze(wave, axes)
    }
    ```

    Repaired:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    audio (float[N, 1, 8000] wave) => (float[] mono) <int64[1] axes = {1}> {
      mono = Squeeze(wave, axes)
    }
    ```
    """
    for failure in model.failures(Fault.SHAPE):
        yield failure.problem()
    for step in model.steps:
        if step.hazard and step.node.is_certain:
            message = f"{step.name} fails on any data that takes it there: {step.hazard}"
            yield Problem(step, message, "mend that subgraph, or remove it", Severity.WARNING)
