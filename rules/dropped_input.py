from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import (
    Model,
    Problem,
    Severity,
    Size,
    Slides,
    Step,
    WindowKind,
    at_least,
    listed,
    rule,
    write_shape,
)


@rule("dropped-input", Severity.WARNING)
def dropped_input(model: Model) -> Iterator[Problem]:
    """Trailing rows or columns of the input reach no window.

    A stride that does not divide the size leaves the last cells unread, and deep in a network
    one cell stands for many pixels. It is reported only where that happens at every size the
    model accepts, and only for real input, not padding. It is a note for strided convolutions,
    where it is common and mostly meant. A kernel of 1 subsamples on purpose, and is silent.

    Fails: 27 is odd, so the last row and column are never read.

    ```yaml
    framework: pytorch
    input: [N, 8, 27, 27]
    layers:
      - {name: pool, type: MaxPool2d, kernel_size: 2}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 8, 27, 27]
    layers:
      - {name: pool, type: MaxPool2d, kernel_size: 2, ceil_mode: true}
    ```
    """
    for step, slides in model.each(Slides):
        window = slides.window
        if window.kind is WindowKind.TRANSPOSED or max(window.stride) == 1:
            continue
        _, extra = model.pad_layer_before(step) or (None, [(0, 0)] * window.rank)
        lost = {}
        for axis, (size, output, before, *_) in enumerate(slides.placements):
            read = (output - 1) * window.stride[axis] + window.reach(axis) - before
            unread = size - read - _padding_only(extra[axis][1])
            if window.kernel[axis] > 1 and model.always(at_least(unread, 1)):
                lost[axis] = unread
        if lost:
            yield _problem(step, slides, lost)


def _padding_only(amount: Size) -> Size:
    return max(amount, 0) if isinstance(amount, int) else amount


def _problem(step: Step, slides: Slides, lost: dict[int, Size]) -> Problem:
    window = slides.window
    names = {1: ["step"], 2: ["row", "column"]}.get(window.rank) or ["slice", "row", "column"] * 11
    parts = [
        names[axis]
        if count == 1
        else f"{count if isinstance(count, int) else 'few'} {names[axis]}s"
        for axis, count in lost.items()
    ]
    size = write_shape(tuple(placement.size for placement in slides.placements))
    loss = f"the last {listed(parts)} of {size}"
    if not window.is_pool:
        advice = "pad it, or feed a size that its stride divides"
    elif window.framework == "tensorflow":
        advice = "padding 'same' reads every cell; that changes the output size"
    else:
        advice = "ceil_mode reads every cell; that changes the output size"
    severity = None if window.is_pool else Severity.NOTE
    return Problem(step, f"{step.name} never reads {loss}", advice, severity, loss)
