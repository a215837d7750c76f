from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Failure, Fault, Model, Problem, Severity, rule


@rule("merge-mismatch", Severity.ERROR)
def merge_mismatch(model: Model) -> Iterator[Problem]:
    """The operands of an add, a concatenation or another join disagree.

    The join is seldom at fault. One of its branches rounded a size, or padded differently,
    after the two forked; the finding names that layer.

    Fails: `down` takes 28 to 14, and `up` brings back only 27.

    ```yaml
    framework: pytorch
    input: [N, 8, 28, 28]
    layers:
      - {name: down, type: Conv2d, out_channels: 8, kernel_size: 3, stride: 2, padding: 1}
      - {name: up, type: ConvTranspose2d, out_channels: 8, kernel_size: 3, stride: 2, padding: 1}
      - {name: skip, type: Add, from: [up, input]}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 8, 28, 28]
    layers:
      - {name: down, type: Conv2d, out_channels: 8, kernel_size: 3, stride: 2, padding: 1}
      - {name: up, type: ConvTranspose2d, out_channels: 8, kernel_size: 3, stride: 2, padding: 1,
         output_padding: 1}
      - {name: skip, type: Add, from: [up, input]}
    ```
    """
    for failure in model.failures(Fault.MERGE):
        yield failure.problem(advice=_advice(failure))


def _advice(failure: Failure) -> str:
    places = failure.violation.places
    shapes = [failure.step.input_shape(place.input) or () for place in places]
    if not shapes:
        return "reshape one side, so that all have the same number of axes"
    if len({len(shape) for shape in shapes}) != 1:
        return "axes are matched from the last; reshape one side so that like axes meet"
    if places[0].axis == 0:
        return "the sides hold different numbers of samples; take both from one batch size"
    if len(shapes[0]) == 2:
        return "make both sides equally wide"
    return "pad, crop or resize one side, or project its channels, to match the other"
