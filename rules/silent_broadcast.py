from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Basis, Joins, Model, Problem, Severity, Step, Trait, rule, write_size


@rule("silent-broadcast", Severity.WARNING)
def silent_broadcast(model: Model) -> Iterator[Problem]:
    """A column `(N, 1)` meets a vector `(N,)` in arithmetic, and grows to `(N, N)`.

    It runs, and a mean afterwards hides it, but every sample is compared with every other.
    Only arithmetic on the model's data counts. Masks, position tables and pairwise tables that
    are built this way are meant, and silent.

    Fails:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    loss (float[N, 1] returns, float[N] values) => (float[] error) {
      error = Sub(returns, values)
    }
    ```

    Repaired:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    loss (float[N, 1] returns, float[N, 1] values) => (float[] error) {
      error = Sub(returns, values)
    }
    ```
    """
    for step, join in model.each(Joins):
        shape = step.shape
        if join.axis is not None or not join.is_arithmetic or len(step.inputs) != 2:
            continue
        if shape is None or len(shape) != 2 or shape[0] != shape[1] or shape[0] == 1:
            continue
        shapes = [step.input_shape(0), step.input_shape(1)]
        if set(shapes) == {(shape[0], 1), shape[:1]} and _is_accident(
            model, step, shapes.index((shape[0], 1))
        ):
            size = write_size(shape[0])
            yield Problem(
                step,
                f"{step.name} combines ({size}, 1) with ({size},) and gets ({size}, {size})",
                "squeeze the column, or give the vector a last axis of 1",
            )


def _is_accident(model: Model, step: Step, column: int) -> bool:
    operands = [tensor for tensor in step.inputs if tensor is not None]
    if any(each.basis is not Basis.DATA or each.holds_indices for each in operands):
        return False
    maker = model.producer(step, column)
    if maker is None or Trait.ADDS_AXIS not in maker.traits:
        return True
    # `x[:, None] - x` is a pairwise table, and so is any such table over boxes or tokens.
    batches = {shape[0] for shape in model.inputs.values() if shape}
    is_pairwise = maker.node.inputs[0] == step.node.inputs[1 - column]
    return not is_pairwise and step.shape is not None and step.shape[0] in batches
