from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, rule

_SAME_SHAPE = "if it keeps its input's shape, list it under same-shape in [[models]]"
_FOR_LAMBDA = "a Lambda can declare its output_shape"
_FOR_OTHERS = "a plugin can register a shape rule for it"
_FOR_SOURCE = "a same-shape entry or a plugin can say what it returns"


@rule("unknown-op", Severity.WARNING)
def unknown_op(model: Model) -> Iterator[Problem]:
    """An operator or layer has no shape rule, so what follows it was not checked.

    Nothing that depends on its output is guessed at, or blamed. A `same-shape` entry or a
    plugin can say what it gives, and `--min-coverage` makes the gap fail a run.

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
        if step.is_supported:
            continue
        node = step.node
        # Source has no operator where tracing gave up, and says why it did.
        if node.op == "Lost" and (reason := node.attributes.get("reason")):
            message = f"sight is lost here: {reason}, so what follows is unchecked"
            advice = str(node.attributes.get("remedy") or _FOR_SOURCE)
            yield Problem(step, message, advice, brief=str(reason))
        else:
            kind = node.origin.type or ".".join(filter(None, [node.domain, node.op]))
            message = f"{step.name} ({kind}) has no shape rule, so what follows it is unchecked"
            advice = f"{_SAME_SHAPE}; else {_FOR_LAMBDA if kind == 'Lambda' else _FOR_OTHERS}"
            yield Problem(step, message, advice, brief=kind)
