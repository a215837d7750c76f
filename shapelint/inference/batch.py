"""Telling a `view(-1, n)` that is meant to flatten each sample from one that folds the batch."""

from __future__ import annotations

from shapelint.symbolic import Size

from .facts import Permutes, PoolsAll, Reshapes, Slides
from .op import Op

DENSE_OPS = frozenset({"Dense", "Gemm", "MatMul", "MatMulInteger", "QGemm", "QLinearMatMul"})


def must_keep_batch(op: Op, features: Size) -> bool:
    """Whether this reshape feeds images to a dense layer, and nothing could unfold it later."""
    return _reads_images(op, features) and _ends_in_dense_layer(op)


def _reads_images(op: Op, features: Size) -> bool:
    tensor = op.node.inputs[0]
    keeps_last_axis = op.shape()[-1] == features
    for step in reversed(op.propagator.history):
        if tensor not in step.node.outputs:
            continue
        if isinstance(step.fact, Slides | PoolsAll):
            return True
        # Moving the channels last and keeping them makes each pixel a sample, on purpose.
        if isinstance(step.fact, Permutes) and keeps_last_axis:
            return False
        if isinstance(step.fact, Reshapes) or step.node.op in DENSE_OPS or not step.node.inputs:
            return False
        tensor = step.node.inputs[0]
    return tensor in op.propagator.scenario.inputs and not keeps_last_axis


def _ends_in_dense_layer(op: Op) -> bool:
    reached = set(op.node.outputs)
    has_dense_layer = False
    for node in op.propagator.graph.all_nodes():
        if not reached.isdisjoint(node.inputs + node.captures):
            if "Reshape" in node.op or "Unflatten" in node.op or node.captures:
                return False
            has_dense_layer |= node.op in DENSE_OPS
            reached.update(node.outputs)
    return has_dense_layer and not reached.isdisjoint(op.propagator.graph.outputs)
