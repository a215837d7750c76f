from __future__ import annotations

from collections.abc import Iterator
from math import prod

from shapelint.plugin import (
    Failure,
    Fault,
    Model,
    Problem,
    Reshapes,
    Severity,
    Shape,
    Size,
    Slides,
    Step,
    product,
    rule,
    write_shape,
    write_size,
)

from ._flattens import flatten_at_fault

_WORDS = {1: "one", 2: "two", 3: "three"}


@rule("flatten-size", Severity.ERROR)
def flatten_size(model: Model) -> Iterator[Problem]:
    """A flattened feature map disagrees with the size that is expected of it.

    The number after a flatten is worked out by hand, and it goes stale whenever the input
    size or a padding changes. It is reported at the reshape where that holds the wrong number,
    and else at the dense layer. A `view(-1, n)` that runs only by changing the batch for good
    is this error too. Folding tokens or windows into the batch and back is fine, and so are rows
    of patches, pixels, anchors or boxes.

    Fails: the map is 16×4×4, and `fc` was sized for 16×5×5.

    ```yaml
    framework: pytorch
    input: [N, 6, 12, 12]
    layers:
      - {name: conv, type: Conv2d, out_channels: 16, kernel_size: 5}
      - {name: pool, type: MaxPool2d, kernel_size: 2}
      - Flatten
      - {name: fc, type: Linear, in_features: 16*5*5, out_features: 10}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 6, 12, 12]
    layers:
      - {name: conv, type: Conv2d, out_channels: 16, kernel_size: 5}
      - {name: pool, type: MaxPool2d, kernel_size: 2}
      - Flatten
      - {name: fc, type: Linear, in_features: 16*4*4, out_features: 10}
    ```
    """
    for failure in model.failures(Fault.RESHAPE, Fault.MATMUL):
        flatten = flatten_at_fault(failure)
        is_upstream = flatten is not None and flatten is not failure.step
        if flatten and is_upstream and flatten.node.is_certain and _swallows_batch(flatten):
            shapes = f"{write_shape(flatten.input_shape())} to {write_shape(flatten.shape)}"
            wanted = write_size(failure.violation.expected)
            story = (
                f"flattens the batch too, from {shapes}, where {failure.step.name} expects {wanted}"
            )
            yield failure.problem(story, "keep the first axis, and flatten the others", at=flatten)
        elif flatten:
            yield failure.problem(
                _story(failure, flatten), "size it for what the layers above give"
            )


def _swallows_batch(flatten: Step) -> bool:
    batch, shape = (flatten.input_shape() or (1,))[0], flatten.shape or ()
    return batch != 1 and shape[:-1] in ((), (1,))


def _story(failure: Failure, flatten: Step) -> str:
    batch, *sample = flatten.input_shape() or ()
    actual, expected = failure.violation.actual, failure.violation.expected
    if flatten is failure.step and isinstance(flatten.fact, Reshapes) and flatten.fact.target:
        rows, expected = flatten.fact.target
        actual = product(sample)
        if actual == expected or expected == -1:
            return f"makes {write_size(rows)} rows of a batch of {write_size(batch)}"
        lead = f"cuts rows of {write_size(expected)} features, but each sample has"
    elif actual is None or expected is None:
        return ""
    else:
        lead = f"expects {write_size(expected)} features, but gets"
    if actual != product(sample):
        return f"{lead} {write_size(actual)}, with {write_shape(sample)} from {flatten.name}"
    comparison = _comparison(tuple(sample), expected, _channel_position(failure, len(sample)))
    factors = failure.written_factors(expected)
    explained = comparison.partition(" = ")[2].partition(":")[0].split("×")
    if factors and sorted(map(str, factors)) != sorted(explained):
        comparison = f", where {write_size(expected)} = {write_shape(factors)}"
    return f"{lead} {write_size(actual)} = {write_shape(sample)}{comparison}"


def _channel_position(failure: Failure, count: int) -> int:
    """Whether the channels of the flattened map come first or last."""
    windows = (step.fact for step in failure.upstream if isinstance(step.fact, Slides))
    return next((0 if each.channel_axis == 1 else count - 1 for each in windows), 0)


def _comparison(sample: Shape, expected: Size, channel_position: int) -> str:
    """`, where 400 = 16×5×5: one short on each axis`, if some like map has that size."""
    sizes = [size for size in sample if isinstance(size, int) and size > 0]
    if len(sizes) < len(sample) or not isinstance(expected, int) or expected < 1:
        return ""
    channels = sizes.pop(channel_position)

    def where(spatial: list[int], depth: int, remark: str) -> str:
        spatial.insert(channel_position, depth)
        return f", where {expected} = {write_shape(spatial)}{remark}"

    if expected % channels == 0:
        area = expected // channels
        scale = (area / prod(sizes)) ** (1 / len(sizes))
        step = round(sizes[0] * scale) - sizes[0]
        for change in (step, step - 1, step + 1):
            shifted = [size + change for size in sizes]
            if min(shifted) > 0 and prod(shifted) == area:
                amount = _WORDS.get(abs(change), abs(change))
                each = " on each axis" if len(sizes) > 1 else ""
                return where(shifted, channels, f": off by {amount}{each}")
        scaled = [round(size * scale) for size in sizes]
        if prod(scaled) == area:
            return where(scaled, channels, "")
    if expected % prod(sizes) == 0 and len(sizes) > 1:
        return where(sizes, expected // prod(sizes), ": the channels differ")
    return f", where {expected} = {channels}×{expected // channels}" * (expected % channels == 0)
