"""Losses and metrics, which refuse a prediction and a target that do not belong together."""

from __future__ import annotations

from shapelint.frameworks.arrays.arguments import integer
from shapelint.tracing.recorder import Argument, Array, Recorder

from .creation import as_tensor, broadcast
from .table import lowers


@lowers(native="compare")
def compare(
    rec: Recorder, form: str, target: Argument, prediction: Argument, **flags: bool
) -> Array:
    """`form` is how the two must fit, as `inference/ops/losses.py` has it."""
    tensors = as_tensor(rec, prediction), as_tensor(rec, target)
    return rec.emit("Compare", *tensors, form=form, **flags)


@lowers(tf="nn.softmax_cross_entropy_with_logits nn.softmax_cross_entropy_with_logits_v2")
def softmax_cross_entropy(
    rec: Recorder, labels: Argument, logits: Argument, axis: Argument = None
) -> Array:
    if axis is not None and integer(axis) != -1:
        labels, logits = (classes_last(rec, each, axis) for each in (labels, logits))
    return compare(rec, "rows", labels, logits)


@lowers(native="classes_last")
def classes_last(rec: Recorder, x: Argument, axis: Argument) -> Array:
    return rec.emit("MoveAxes", as_tensor(rec, x), sources=(integer(axis),), targets=(-1,))


lowers(tf="nn.sparse_softmax_cross_entropy_with_logits")(
    lambda rec, labels, logits: compare(rec, "indices", labels, logits, checks_labels=True)
)
lowers(tf="nn.sigmoid_cross_entropy_with_logits")(
    lambda rec, labels, logits: compare(rec, "alike", labels, logits, keeps_cells=True)
)


@lowers(tf="nn.weighted_cross_entropy_with_logits")
def weighted_cross_entropy(
    rec: Recorder, labels: Argument, logits: Argument, pos_weight: Argument
) -> Array:
    return broadcast(rec, compare(rec, "alike", labels, logits, keeps_cells=True), pos_weight)


@lowers(native="evened")
def evened(rec: Recorder, first: Argument, second: Argument) -> tuple[Argument, Argument]:
    """What `compile` gives a loss of the user's: a last axis of 1 is on both sides or on none."""
    pair = [rec.array(first), rec.array(second)]
    longer, shorter = (0, 1) if pair[0].rank > pair[1].rank else (1, 0)
    if pair[longer].rank == pair[shorter].rank + 1 and pair[longer].shape[-1] == 1:
        if pair[shorter].rank == 1:
            pair[shorter] = rec.onnx("Unsqueeze", pair[shorter], axes=(-1,))
        else:
            pair[longer] = rec.onnx("Squeeze", pair[longer], axes=(-1,))
    return pair[0], pair[1]
