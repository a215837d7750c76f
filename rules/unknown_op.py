from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, rule


@rule("unknown-op", Severity.WARNING)
def unknown_op(model: Model) -> Iterator[Problem]:
    """An operator or layer has no shape rule, so what follows it was not checked.

    Nothing that depends on its output is guessed at, or blamed. A plugin can register a shape
    rule for it, and `--min-coverage` makes the gap fail a run.

    Fails:

    ```onnx
    <ir_version: 8, opset_import: ["": 17, "vendor": 1]>
    custom (float[N, 8] x) => (float[] y) {
      y = vendor.FastGelu(x)
    }
    ```

    Repaired, with a standard operator:

    ```onnx
    <ir_version: 9, opset_import: ["": 20]>
    standard (float[N, 8] x) => (float[] y) {
      y = Gelu(x)
    }
    ```
    """
    for step in model.steps:
        if not step.is_supported:
            node = step.node
            kind = node.origin.type or ".".join(filter(None, [node.domain, node.op]))
            yield Problem(
                step,
                f"{step.name} ({kind}) has no shape rule, so what follows it is unchecked",
                "a Lambda can declare its output_shape"
                if kind == "Lambda"
                else "a plugin can register a shape rule for it",
                brief=kind,
            )
