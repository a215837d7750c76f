from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("invalid-padding", Severity.ERROR)
def invalid_padding(model: Model) -> Iterator[Problem]:
    """The framework refuses this padding.

    Each framework has limits of its own, so a layer copied from another one may not build:
    PyTorch takes `same` only at stride 1, and pads a pool by at most half its kernel. For an
    ONNX file the limits are onnxruntime's.

    Fails:

    ```yaml
    framework: pytorch
    input: [N, 3, 224, 224]
    layers:
      - {name: stem, type: Conv2d, out_channels: 64, kernel_size: 7, stride: 2, padding: same}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 3, 224, 224]
    layers:
      - {name: stem, type: Conv2d, out_channels: 64, kernel_size: 7, stride: 2, padding: 3}
    ```
    """
    for failure in model.failures(Fault.PADDING):
        yield failure.problem()
