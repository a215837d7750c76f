from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Basis, Model, Problem, Severity, rule, write_shape


@rule("bare-squeeze", Severity.WARNING)
def bare_squeeze(model: Model) -> Iterator[Problem]:
    """A `squeeze()` without an axis would also drop a batch of one.

    It works until the last batch of an epoch, or a single request, holds one sample.

    Fails:

    ```py
    import torch

    pooled = torch.nn.AdaptiveAvgPool2d(1)(torch.randn(8, 16, 7, 7))
    features = pooled.squeeze()
    ```

    Repaired:

    ```py
    import torch

    pooled = torch.nn.AdaptiveAvgPool2d(1)(torch.randn(8, 16, 7, 7))
    features = pooled.squeeze((2, 3))
    ```
    """
    batches = {shape[0] for shape in model.inputs.values() if shape} - {1}
    for step in model.steps:
        source, shape = next(iter(step.inputs), None), step.input_shape() or ()
        is_bare = step.node.op == "SqueezeOnes" and "axes" not in step.node.attributes
        if is_bare and source and source.basis is Basis.DATA and shape and shape[0] in batches:
            ones = tuple(axis for axis, size in enumerate(shape) if size == 1)
            if ones and model.producer(step, 0) is not None:
                yield Problem(
                    step,
                    f"{step.name} gets {write_shape(shape)}, and would drop a batch of one too",
                    f"name the axes: squeeze({ones[0] if len(ones) == 1 else ones})",
                )
