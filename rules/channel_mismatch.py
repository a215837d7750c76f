from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("channel-mismatch", Severity.ERROR)
def channel_mismatch(model: Model) -> Iterator[Problem]:
    """The channels or groups of a layer's input disagree with its weights.

    Either the layer before it changed, or an image is fed in the other layout: PyTorch, ONNX
    and Caffe take channels first, and TensorFlow takes them last.

    Fails: the image is channels-last, so `conv` sees 32 channels.

    ```yaml
    framework: pytorch
    input: [N, 32, 32, 3]
    layers:
      - {name: conv, type: Conv2d, in_channels: 3, out_channels: 16, kernel_size: 3}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 3, 32, 32]
    layers:
      - {name: conv, type: Conv2d, in_channels: 3, out_channels: 16, kernel_size: 3}
    ```
    """
    for failure in model.failures(Fault.CHANNELS):
        yield failure.problem(
            advice="size the layer, and its groups, for the channels that it gets"
        )
