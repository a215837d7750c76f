"""Attention, and the operators around it in a transformer."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.symbolic import Size, at_most

from ..analysis import Fault, Place
from ..arrays import span_of
from ..contracts import expect_input, split_evenly
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .joining import stretch_to


class Heads(NamedTuple):
    """A query, key or value with its heads on an axis of their own."""

    batch: Size
    heads: Size
    length: Size
    size: Size


def heads_of(op: Op, index: int, count_attribute: str) -> Heads:
    """An input that has 4 axes, or 3 with the heads packed into the last."""
    shape = op.shape(index)
    if len(shape) == 4:
        return Heads(*shape)
    if len(shape) != 3:
        op.fail(Fault.SHAPE, f"needs 3 or 4 axes in input {index}, but gets {write_shape(shape)}")
    count = op.integer(count_attribute)
    size = split_evenly(op, shape[2], count, "heads", Place(index, 2))
    return Heads(shape[0], count, shape[1], size)


def check_heads(op: Op, query: Heads, key: Heads, value: Heads) -> None:
    """Hold inputs 1 and 2, the key and the value, against the query and each other."""
    op.match(key.batch, query.batch, Fault.MERGE, "samples in its key", Place(1, 0))
    op.match(value.batch, query.batch, Fault.MERGE, "samples in its value", Place(2, 0))
    op.match(key.size, query.size, Fault.MATMUL, "features in each head of its key")
    op.match(value.heads, key.heads, Fault.MERGE, "heads in its value")
    op.match(value.length, key.length, Fault.MATMUL, "values, one per key")
    split_evenly(op, query.heads, key.heads, "groups of heads")


def after_past(op: Op, index: int, what: str, new: Heads) -> Heads:
    """`new` appended to the cache in an input, if that is given."""
    if not op.has(index):
        return new
    expect_input(op, index, what, (new.batch, new.heads, None, new.size))
    return new._replace(length=op.shape(index, rank=4)[2] + new.length)


def check_positions(op: Op, count: Size, rows: Size, place: Place) -> None:
    """Demand that a table of positions has a row for each of the first `count`."""
    message = f"needs {write_size(count)} positions, but its table has only {write_size(rows)}"
    op.require(at_most(count, rows), Fault.SHAPE, message, place, actual=count, expected=rows)


def check_position_ids(op: Op, index: int, rows: Size) -> None:
    if (span := span_of(op.input(index))) is not None:
        check_positions(op, span[1] + 1, rows, Place(index, len(op.shape(index)) - 1))


@shape_rule("Attention", since=23, traits=Trait.COMPOSITE)
def attention(op: Op) -> Result:
    query = heads_of(op, 0, "q_num_heads")
    key, value = heads_of(op, 1, "kv_num_heads"), heads_of(op, 2, "kv_num_heads")
    check_heads(op, query, key, value)
    key, value = after_past(op, 4, "past keys", key), after_past(op, 5, "past values", value)
    op.match(value.length, key.length, Fault.MATMUL, "values, one per key", Place(5, 2))
    scores = query.batch, query.heads, query.length, key.length
    if op.has(3) and not op.step.violations:
        _check_mask(op, scores)
    expect_input(op, 6, "key lengths", (query.batch,))
    output: Shape = tuple(query._replace(size=value.size))
    if len(op.shape(0)) == 3:
        output = query.batch, query.length, query.heads * value.size
    return [output, tuple(key), tuple(value), scores]


def _check_mask(op: Op, scores: Shape) -> None:
    """A mask may cover fewer keys than there are; the rest count as masked."""
    mask = op.input(3).shape
    if not mask:
        return
    stretch_to(op, 3, (*scores[:-1], mask[-1]))
    message = f"has a mask for {write_size(mask[-1])} keys, but only {write_size(scores[-1])} keys"
    op.require(at_most(mask[-1], scores[-1]), Fault.MERGE, message, Place(3, len(mask) - 1))


@shape_rule("RotaryEmbedding", since=23)
def rotary_embedding(op: Op) -> Result:
    heads = heads_of(op, 0, "num_heads")
    rotated = op.integer("rotary_embedding_dim", 0) or heads.size
    message = f"rotates {write_size(rotated)} features, but a head has {write_size(heads.size)}"
    op.require(at_most(rotated, heads.size), Fault.SHAPE, message)
    pairs = split_evenly(op, rotated, 2, "halves")
    table = (None, pairs) if op.has(3) else (heads.batch, heads.length, pairs)
    expect_input(op, 1, "cosines", table)
    expect_input(op, 2, "sines", table)
    expect_input(op, 3, "position ids", (heads.batch, heads.length))
    if op.has(3) and not op.step.violations:
        check_position_ids(op, 3, op.shape(1, rank=2)[0])
    return op.shape(0)


@shape_rule("LinearAttention", traits=Trait.COMPOSITE)
def linear_attention(op: Op) -> Result:
    counts_values = op.integer("v_num_heads", 0) > 0
    query, key = heads_of(op, 0, "q_num_heads"), heads_of(op, 1, "kv_num_heads")
    value = heads_of(op, 2, "v_num_heads" if counts_values else "kv_num_heads")
    batch, _, length, _ = query
    expect_input(op, 1, "keys", (batch, length, key.heads * query.size))
    expect_input(op, 2, "values", (batch, length, None))
    state = value.heads, key.size, value.size
    expect_input(op, 3, "a past state", (batch, *state))
    features = (value.heads if counts_values else query.heads) * value.size
    dtype = op.input(3 if op.has(3) else 0).dtype
    states = Tensor((batch, *state), dtype), Tensor((batch, length, *state), dtype)
    return [(batch, length, features), *states]


@shape_rule("CausalConvWithState")
def causal_conv_with_state(op: Op) -> Result:
    shape = op.shape(0, rank=3)
    channels, _, kernel = op.shape(1, rank=3)
    op.match(shape[1], channels, Fault.CHANNELS, "channels", Place(0, 1))
    expect_input(op, 2, "biases", (channels,), Fault.CHANNELS)
    state = shape[0], channels, (kernel - 1) * op.integer("dilation", 1)
    expect_input(op, 3, "a past state", state)
    return [shape, state]


@shape_rule("GeGLU", "SwiGLU")
def gated_unit(op: Op) -> Result:
    shape = op.shape()
    expect_input(op, 1, "a second input", shape, Fault.MERGE)
    return shape
