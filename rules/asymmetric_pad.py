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
    rule,
    write_pads,
)

from ._padding import Pairs, is_fixed, own_pads, pytorch_equivalent


@rule("asymmetric-pad", Severity.WARNING)
def asymmetric_pad(model: Model) -> Iterator[Problem]:
    """A convolution or pool is padded differently on its two sides.

    PyTorch, Caffe and many inference engines take one padding per axis. A port that picks the
    nearest such number keeps every shape and shifts every window, so it runs and is wrong.
    This is a note where a pad layer just before spells the padding out. Causal padding (one
    axis, with the kernel's whole reach before and nothing after) is meant, and silent. Where
    the sides differ at only some dynamic sizes, `same-stride` says at which.

    Fails: an even kernel under SAME pads 1 before and 2 after.

    ```yaml
    framework: keras
    input: [N, 28, 28, 1]
    layers:
      - {name: conv, type: Conv2D, filters: 8, kernel_size: 4, padding: same}
    ```

    Repaired:

    ```yaml
    framework: keras
    input: [N, 28, 28, 1]
    layers:
      - {name: conv, type: Conv2D, filters: 8, kernel_size: 5, padding: same}
    ```
    """
    for step, slides in model.each(Slides):
        window, pads = slides.window, own_pads(slides)
        if window.kind is WindowKind.TRANSPOSED:
            continue
        source, extra = model.pad_layer_before(step) or (None, [(0, 0)] * window.rank)
        whole = [(a + c, b + d) for (a, b), (c, d) in zip(pads, extra, strict=True)]
        uneven = [axis for axis, pair in enumerate(whole) if model.never(equal(*pair))]
        if not uneven or _is_causal(window, whole, uneven) or _crops(extra):
            continue
        if source is None or any(model.never(equal(*pair)) for pair in pads):
            yield _padded_by_itself(model, step, window, pads)
        else:
            message = f"{step.name} is padded unevenly by {source.name}: {write_pads(whole)}"
            advice = "a port has to keep this pad as a layer of its own"
            yield Problem(step, message, advice, Severity.NOTE, f"pads {write_pads(whole)}")


def _is_causal(window: Window, pads: Pairs, uneven: list[int]) -> bool:
    return len(uneven) == 1 and pads[uneven[0]] == (window.reach(uneven[0]) - 1, 0)


def _crops(pads: Pairs) -> bool:
    return any(isinstance(amount, int) and amount < 0 for pair in pads for amount in pair)


def _padded_by_itself(model: Model, step: Step, window: Window, pads: Pairs) -> Problem:
    if not is_fixed(pads):
        return Problem(step, f"{step.name} pads its two sides differently at every input size")
    kept = "if it is a port, that may be just as the original pads; `shapelint diff` tells"
    return Problem(
        step,
        f"{step.name} pads {write_pads(pads)}: not the same before as after",
        kept if model.exporter == "pytorch" else pytorch_equivalent(window, pads),
        brief=f"pads {write_pads(pads)}",
    )
