"""Telling a `view(-1, n)` that is meant to flatten each sample from one that folds the batch."""

from __future__ import annotations

from typing import Literal

from shapelint.symbolic import Size

from .facts import Permutes, PoolsAll, Reshapes, Slides
from .op import Op

DENSE_OPS = frozenset({"Dense", "Gemm", "MatMul", "MatMulInteger", "QGemm", "QLinearMatMul"})


def must_keep_batch(op: Op, features: Size) -> bool:
    """Whether this reshape makes rows of images, and nothing could unfold them later."""
    source = _source_of_images(op, features)
    if source is None or (ops := _ops_to_the_end(op)) is None:
        return False
    if not DENSE_OPS.isdisjoint(ops):
        return True
    # With no dense layer to go by, only rows of whole channels-first maps look like a mistake.
    channels = op.shape()[1]
    return source == "as computed" and channels != 1 and features % channels == 0


def _source_of_images(op: Op, features: Size) -> Literal["as computed", "other"] | None:
    tensor, shape = op.node.inputs[0], op.shape()
    keeps_last_axis = shape[-1] == features
    is_permuted = False
    for step in reversed(op.propagator.history):
        if tensor not in step.node.outputs:
            continue
        if isinstance(step.fact, Slides | PoolsAll):
            return "other" if is_permuted or 1 in step.fact.axes else "as computed"
        is_permuted |= isinstance(step.fact, Permutes)
        # Moving the channels last and keeping them makes each pixel a sample, on purpose.
        if is_permuted and keeps_last_axis:
            return None
        if isinstance(step.fact, Reshapes) or step.node.op in DENSE_OPS or not step.node.inputs:
            return None
        tensor = step.node.inputs[0]
    return "other" if tensor in op.propagator.scenario.inputs and not keeps_last_axis else None


def _ops_to_the_end(op: Op) -> set[str] | None:
    """The operators between here and an output; None if one of them could restore the batch."""
    reached, ops = set(op.node.outputs), set()
    for node in op.propagator.graph.all_nodes():
        if not reached.isdisjoint(node.inputs + node.captures):
            if "Reshape" in node.op or "Unflatten" in node.op or node.captures:
                return None
            ops.add(node.op)
            reached.update(node.outputs)
    return None if reached.isdisjoint(op.propagator.graph.outputs) else ops
