from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import (
    Fault,
    Model,
    Problem,
    Reshapes,
    Severity,
    Step,
    product,
    rule,
    write_size,
)

from ._flattens import flatten_at_fault

_ADVICE = "the sizes of the target have to multiply to those of the input"


@rule("reshape-size", Severity.ERROR)
def reshape_size(model: Model) -> Iterator[Problem]:
    """A reshape cannot hold its input.

    A target with fixed numbers suits one input size and one batch. A reshape that flattens a
    feature map is reported as `flatten-size` instead.

    Fails: the map is 50×16×64, so each of the 50 steps has 1024 values.

    ```yaml
    framework: keras
    input: [N, 100, 32, 1]
    layers:
      - {name: conv, type: Conv2D, filters: 64, kernel_size: 3, padding: same}
      - {name: pool, type: MaxPooling2D}
      - {name: to_sequence, type: Reshape, target_shape: [50, 768]}
    ```

    Repaired:

    ```yaml
    framework: keras
    input: [N, 100, 32, 1]
    layers:
      - {name: conv, type: Conv2D, filters: 64, kernel_size: 3, padding: same}
      - {name: pool, type: MaxPooling2D}
      - {name: to_sequence, type: Reshape, target_shape: [50, 1024]}
    ```
    """
    for failure in model.failures(Fault.RESHAPE):
        if flatten_at_fault(failure) is None:
            yield failure.problem(failure.violation.message + _counts(failure.step), _ADVICE)


def _counts(step: Step) -> str:
    shape = step.input_shape()
    if (
        not isinstance(step.fact, Reshapes)
        or not step.fact.target
        or not shape
        or step.fact.target.count(-1) > 1
    ):
        return ""
    target, unit = step.fact.target, "values"
    if target[0] == shape[0] != 0 and len(shape) > 1:
        shape, target, unit = shape[1:], target[1:], "values per sample"
    have = write_size(product(shape))
    room = write_size(product(size for size in target if size != -1))
    relation = "which is no multiple of" if -1 in target else "where the target holds"
    return f": {have} {unit}, {relation} {room}"
