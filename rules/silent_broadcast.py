from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Basis, Joins, Model, Problem, Severity, Step, Trait, rule, write_size

_Operand = tuple[Step, int]  # a step, and one of its inputs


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
        operands = [_before_expanding(model, step, index) for index in (0, 1)]
        shapes = [reader.input_shape(index) for reader, index in operands]
        if set(shapes) != {(shape[0], 1), shape[:1]}:
            continue
        column, vector = operands if shapes[0] == (shape[0], 1) else reversed(operands)
        if _is_accident(model, step, column, vector):
            size = write_size(shape[0])
            yield Problem(
                step,
                f"{step.name} combines ({size}, 1) with ({size},) and gets ({size}, {size})",
                "squeeze the column, or give the vector a last axis of 1",
            )


def _before_expanding(model: Model, step: Step, index: int) -> _Operand:
    """An exporter writes the broadcast of MSE, L1 and Huber losses as an Expand of each side."""
    source = model.producer(step, index)
    return (source, 0) if source and Trait.EXPANDS in source.traits else (step, index)


def _is_accident(model: Model, step: Step, column: _Operand, vector: _Operand) -> bool:
    operands = [tensor for tensor in step.inputs if tensor is not None]
    if any(each.basis is not Basis.DATA or each.holds_indices for each in operands):
        return False
    maker = model.producer(*column)
    if maker is None or Trait.ADDS_AXIS not in maker.traits:
        return True
    # `x[:, None] - x` is a pairwise table, and so is any such table over boxes or tokens.
    batches = {shape[0] for shape in model.inputs.values() if shape}
    is_pairwise = maker.node.inputs[0] == vector[0].node.inputs[vector[1]]
    return not is_pairwise and step.shape is not None and step.shape[0] in batches
