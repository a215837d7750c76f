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
    equal,
    per_axis,
    rule,
    write_pads,
    write_shape,
)

from ._padding import Pairs, is_fixed, own_pads, pytorch_equivalent

# By whether the stride is 2: the sizes that it divides, and the others.
_OCCASIONS = {
    True: ("at even sizes", "{} at odd sizes"),
    False: ("at multiples of the stride", "up to {} at other sizes"),
}


@rule("same-stride", Severity.WARNING)
def same_stride(model: Model) -> Iterator[Problem]:
    """SAME padding with a stride above 1 shrinks the output, and pads by the input's size.

    SAME keeps the size only at stride 1. At stride 2, a kernel of 3 pads (0, 1) on an even
    size and (1, 1) on an odd one, so weights trained with a fixed padding of 1 meet shifted
    windows at half of all sizes. This is a note where nothing is padded, so that VALID would
    do the same.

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
    sizes = [placement.size for placement in slides.placements]
    change = f"{write_shape(sizes)} to {write_shape([each.output for each in slides.placements])}"
    is_dynamic = not all(isinstance(size, int) for size in sizes)
    effect = "divides the size, rounding up," if is_dynamic else f"takes {change}"
    lead = f"{step.name} uses SAME with stride {per_axis(window.stride)}: it {effect} and pads"
    if all(model.always(equal(before + after, 0)) for before, after in pads):
        advice = "VALID would do the same here"
        return Problem(step, f"{lead} nothing", advice, Severity.NOTE, "pads nothing")
    exact, inexact = _pads_at(window, 0), _pads_at(window, 1)
    at_exact, at_others = _OCCASIONS[max(window.stride) == 2]
    either = f"{write_pads(exact)} {at_exact} and {at_others.format(write_pads(inexact))}"
    if not is_fixed(pads):
        advice = f"{at_exact}, {_advice(window, exact)}"
        return Problem(step, f"{lead} {either}", advice, brief=f"pads {either}")
    other = {
        tuple(exact): at_others.format(write_pads(inexact)),
        tuple(inexact): f"{write_pads(exact)} {at_exact}",
    }
    message = f"{lead} {write_pads(pads)}; it would pad {other.get(tuple(pads), either)}"
    return Problem(step, message, _advice(window, pads), brief=f"{change}, pads {write_pads(pads)}")


def _pads_at(window: Window, remainder: int) -> Pairs:
    """The pads at a size that leaves this remainder when divided by the stride."""
    sizes = (stride * window.reach(axis) + remainder for axis, stride in enumerate(window.stride))
    return [window.place(axis, size)[2:4] for axis, size in enumerate(sizes)]


def _advice(window: Window, pads: Pairs) -> str:
    if any(before != after for before, after in pads):
        return pytorch_equivalent(window, pads)
    skips_padding = window.kind is WindowKind.AVERAGE_POOL and any(map(any, pads))
    padding = per_axis(before for before, _ in pads) + ", count_include_pad=False" * skips_padding
    return f"in PyTorch this is padding={padding}, but only at such sizes"
