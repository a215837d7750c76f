from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, Slides, WindowKind, per_axis, rule


@rule("uneven-overlap", Severity.NOTE)
def uneven_overlap(model: Model) -> Iterator[Problem]:
    """A transposed convolution's kernel is not a multiple of its stride.

    Some output cells then get more contributions than their neighbours, which tends to draw
    a checkerboard in generated images.

    Fails:

    ```yaml
    framework: pytorch
    input: [N, 16, 8, 8]
    layers:
      - {name: up, type: ConvTranspose2d, out_channels: 8, kernel_size: 3, stride: 2}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 16, 8, 8]
    layers:
      - {name: up, type: ConvTranspose2d, out_channels: 8, kernel_size: 4, stride: 2}
    ```
    """
    for step, slides in model.each(Slides):
        window = slides.window
        pairs = list(zip(window.kernel, window.stride, strict=True))
        if window.kind is WindowKind.TRANSPOSED and any(
            kernel % stride for kernel, stride in pairs
        ):
            brief = f"kernel {per_axis(window.kernel)}, stride {per_axis(window.stride)}"
            even = per_axis(kernel + -kernel % stride for kernel, stride in pairs)
            yield Problem(
                step,
                f"{step.name} has {brief}, so its windows overlap unevenly",
                f"use a kernel of {even}, or upsample and then convolve",
                brief=brief,
            )
