"""Telling a `view(-1, n)` that is meant to flatten each sample from one that folds the batch."""

from __future__ import annotations

from enum import Enum, Flag, auto
from functools import lru_cache

from shapelint.graph import Graph
from shapelint.symbolic import Size

from .facts import Permutes, PoolsAll, Reshapes, Slides
from .op import Op
from .ordering import running_order

DENSE_OPS = frozenset({"Dense", "Gemm", "MatMul", "MatMulInteger", "QGemm", "QLinearMatMul"})

_MOST_STEPS_BACK = 64


class _Images(Enum):
    CHANNELS_FIRST = auto()  # just as a convolution or pool left them
    OTHER = auto()


class _Ahead(Flag):
    """What lies downstream of a tensor."""

    NOTHING = 0
    OUTPUT = auto()
    DENSE = auto()
    UNFOLDING = auto()  # something that could restore the batch


def must_keep_batch(op: Op, features: int) -> bool:
    """Whether this reshape makes rows of images, and nothing could unfold them later."""
    images = _images_in(op, features)
    if images is None or not op.node.outputs:
        return False
    ahead = _what_lies_ahead(op.propagator.graph).get(op.node.outputs[0], _Ahead.NOTHING)
    if _Ahead.UNFOLDING in ahead or _Ahead.OUTPUT not in ahead:
        return False
    # With no dense layer to go by, only rows of whole channels-first maps look like a mistake.
    channels = op.shape()[1]
    is_whole = images is _Images.CHANNELS_FIRST and channels != 1 and features % channels == 0
    return is_whole or _Ahead.DENSE in ahead


def _images_in(op: Op, features: Size) -> _Images | None:
    tensor, keeps_last_axis = op.node.inputs[0], op.shape()[-1] == features
    is_permuted = False
    for _ in range(_MOST_STEPS_BACK):
        step = op.propagator.producers.get(tensor)
        if step is None:
            is_input = tensor in op.propagator.scenario.inputs
            return _Images.OTHER if is_input and not keeps_last_axis else None
        if isinstance(step.fact, Slides | PoolsAll):
            return _Images.OTHER if is_permuted or 1 in step.fact.axes else _Images.CHANNELS_FIRST
        is_permuted |= isinstance(step.fact, Permutes)
        # Moving the channels last and keeping them makes each pixel a sample, on purpose.
        if is_permuted and keeps_last_axis:
            break
        if isinstance(step.fact, Reshapes) or step.node.op in DENSE_OPS or not step.node.inputs:
            break
        tensor = step.node.inputs[0]
    return None


@lru_cache(1)
def _what_lies_ahead(graph: Graph) -> dict[str, _Ahead]:
    ahead = dict.fromkeys(graph.outputs, _Ahead.OUTPUT)
    given = {*graph.constants, *(each.name for each in graph.inputs)}
    for node in reversed(running_order(graph.nodes, given).nodes):
        found = _Ahead.DENSE if node.op in DENSE_OPS else _Ahead.NOTHING
        if "Reshape" in node.op or "Unflatten" in node.op or node.captures:
            found |= _Ahead.UNFOLDING
        for name in node.outputs:
            found |= ahead.get(name, _Ahead.NOTHING)
        for name in node.inputs + node.captures:
            ahead[name] = ahead.get(name, _Ahead.NOTHING) | found
    return ahead
