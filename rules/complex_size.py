from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, rule


@rule("complex-size", Severity.NOTE)
def complex_size(model: Model) -> Iterator[Problem]:
    """A dynamic size grew too intricate to follow, and is unknown from there on.

    Each round of shrinking and growing by unlike factors makes the formula for a size longer.
    The other axes are still checked, and at a fixed size everything is.

    Fails:

    ```yaml
    framework: pytorch
    input: [N, 8, L]
    layers:
      - repeat: 12
        layers:
          - {type: MaxPool1d, kernel_size: 2}
          - {type: Upsample, scale_factor: 2}
          - {type: MaxPool1d, kernel_size: 3}
          - {type: Upsample, scale_factor: 3}
    ```

    Repaired, by stating the size:

    ```yaml
    framework: pytorch
    input: [N, 8, 600]
    layers:
      - repeat: 12
        layers:
          - {type: MaxPool1d, kernel_size: 2}
          - {type: Upsample, scale_factor: 2}
          - {type: MaxPool1d, kernel_size: 3}
          - {type: Upsample, scale_factor: 3}
    ```
    """
    # Later layers that give up do so for the same reason, and have the same remedy.
    for step in [step for step in model.steps if step.is_too_complex][:1]:
        yield Problem(
            step,
            f"a size at {step.name} is too intricate to follow, so it is unknown from there on",
            "check the sizes that you serve, with --input or one value for each --dim",
        )
