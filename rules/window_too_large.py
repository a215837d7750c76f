from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("window-too-large", Severity.ERROR)
def window_too_large(model: Model) -> Iterator[Problem]:
    """A kernel is larger than its padded input, or a crop leaves nothing.

    Unpadded layers shrink a map quickly. The finding gives the smallest input that works, and
    says so when the input looks like the other layout.

    Fails: two rounds take 12 down to 1, and a third has nothing to slide over.

    ```yaml
    framework: keras
    input: [N, 12, 12, 1]
    layers:
      - repeat: 3
        layers:
          - {type: Conv2D, filters: 8, kernel_size: 3}
          - {type: MaxPooling2D}
    ```

    Repaired:

    ```yaml
    framework: keras
    input: [N, 12, 12, 1]
    layers:
      - repeat: 3
        layers:
          - {type: Conv2D, filters: 8, kernel_size: 3, padding: same}
          - {type: MaxPooling2D}
    ```
    """
    for failure in model.failures(Fault.WINDOW):
        yield failure.problem(advice="feed a larger input, pad more, or shrink the map less")
