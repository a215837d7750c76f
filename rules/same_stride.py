from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import (
    Model,
    Problem,
    Severity,
    Slides,
    Step,
    Window,
    WindowKind,
    all_of,
    divisible,
    equal,
    per_axis,
    rule,
    write_pads,
    write_shape,
)

from ._padding import Pairs, is_fixed, own_pads, pytorch_equivalent


@rule("same-stride", Severity.WARNING)
def same_stride(model: Model) -> Iterator[Problem]:
    """SAME padding with a stride above 1 shrinks the output, and pads by the input's size.

    SAME keeps the size only at stride 1. At stride 2, a kernel of 3 pads (0, 1) on an even
    size and (1, 1) on an odd one, so weights trained with a fixed padding of 1 meet shifted
    windows at half of all sizes. This is a note where nothing is padded or rounded.

    Fails:

    ```yaml
    framework: keras
    input: [N, 224, 224, 3]
    layers:
      - {name: stem, type: Conv2D, filters: 32, kernel_size: 3, strides: 2, padding: same}
    ```

    Repaired, with a padding that is the same at every size:

    ```yaml
    framework: keras
    input: [N, 224, 224, 3]
    layers:
      - {type: ZeroPadding2D, padding: 1}
      - {name: stem, type: Conv2D, filters: 32, kernel_size: 3, strides: 2}
    ```
    """
    for step, slides in model.each(Slides):
        window = slides.window
        if window.is_same and max(window.stride) > 1 and window.kind is not WindowKind.TRANSPOSED:
            yield _problem(model, step, slides)


def _problem(model: Model, step: Step, slides: Slides) -> Problem:
    window, pads = slides.window, own_pads(slides)
    sizes = tuple(placement.size for placement in slides.placements)
    outputs = tuple(placement.output for placement in slides.placements)
    lead = f"{step.name} uses SAME with stride {per_axis(window.stride)}"
    change = f"{write_shape(sizes)} to {write_shape(outputs)}"
    is_plain = all(
        model.always(all_of([equal(each.before + each.after, 0), divisible(each.size, stride)]))
        for each, stride in zip(slides.placements, window.stride, strict=True)
    )
    if is_plain:
        message = f"{lead}: it takes {change}, with nothing to pad"
        return Problem(step, message, "VALID would do the same here", Severity.NOTE, change)
    pattern = _by_remainder(window)
    if is_fixed(pads) and all(isinstance(size, int) for size in sizes):
        message = f"{lead}: it takes {change} and pads {write_pads(pads)}; in general, {pattern}"
        return Problem(
            step, message, _advice(window, pads, ""), brief=f"{change}, pads {write_pads(pads)}"
        )
    when = "at even sizes " if max(window.stride) == 2 else f"at multiples of {max(window.stride)} "
    message = f"{lead}: it divides the size, rounding up, and pads {pattern}"
    return Problem(
        step, message, _advice(window, _pads_at(window, 0), when), brief=f"pads {pattern}"
    )


def _pads_at(window: Window, remainder: int) -> Pairs:
    """The pads at a size that leaves this remainder when divided by the stride."""
    sizes = (stride * window.reach(axis) + remainder for axis, stride in enumerate(window.stride))
    return [window.place(axis, size)[2:4] for axis, size in enumerate(sizes)]


def _by_remainder(window: Window) -> str:
    stride, exact, next_up = max(window.stride), _pads_at(window, 0), _pads_at(window, 1)
    if stride == 2 and exact == next_up:
        return f"{write_pads(exact)} at any size"
    if stride == 2:
        return f"{write_pads(exact)} at even sizes, {write_pads(next_up)} at odd"
    return f"{write_pads(exact)} at multiples of {stride}, up to {write_pads(next_up)} elsewhere"


def _advice(window: Window, pads: Pairs, when: str) -> str:
    if any(before != after for before, after in pads):
        return when + pytorch_equivalent(window, pads)
    counting = ", count_include_pad=False" * (
        window.kind is WindowKind.AVERAGE_POOL and any(pads[0])
    )
    padding = f"padding={per_axis(before for before, _ in pads)}{counting}"
    return f"{when or 'at this size '}in PyTorch this is {padding}; at others it may not be"
