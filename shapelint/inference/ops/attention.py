"""Attention, and the operators around it. The first inputs are the query, the key and the value."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.symbolic import Size, any_of, at_most, divisible, equal, product

from ..analysis import Fault, InputAxis
from ..arrays import span_of
from ..contracts import expect_input, lacks_batch, split_evenly
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .joining import broadcast_shapes, stretch_to
from .weights import count_parameters, features_in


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
    size = split_evenly(op, shape[2], count, "heads", InputAxis(index, 2))
    return Heads(shape[0], count, shape[1], size)


def check_heads(op: Op, query: Heads, key: Heads, value: Heads) -> None:
    """Hold inputs 1 and 2, the key and the value, against the query and each other."""
    op.match(key.batch, query.batch, Fault.MERGE, "samples in its key", InputAxis(1, 0))
    op.match(value.batch, query.batch, Fault.MERGE, "samples in its value", InputAxis(2, 0))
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


def check_positions(op: Op, count: Size, rows: Size, place: InputAxis) -> None:
    """Demand that a table of positions has a row for each of the first `count`."""
    message = f"needs {write_size(count)} positions, but its table has only {write_size(rows)}"
    op.require(at_most(count, rows), Fault.SHAPE, message, place, actual=count, expected=rows)


def check_position_ids(op: Op, index: int, rows: Size) -> None:
    if (span := span_of(op.input(index))) is not None:
        check_positions(op, span[1] + 1, rows, InputAxis(index, len(op.shape(index)) - 1))


@shape_rule("Attention", since=23, traits=Trait.COMPOSITE)
def attention(op: Op) -> Result:
    query = heads_of(op, 0, "q_num_heads")
    key, value = heads_of(op, 1, "kv_num_heads"), heads_of(op, 2, "kv_num_heads")
    check_heads(op, query, key, value)
    key, value = after_past(op, 4, "past keys", key), after_past(op, 5, "past values", value)
    op.match(value.length, key.length, Fault.MATMUL, "values, one per key", InputAxis(5, 2))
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
    op.require(at_most(mask[-1], scores[-1]), Fault.MERGE, message, InputAxis(3, len(mask) - 1))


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
    op.match(shape[1], channels, Fault.CHANNELS, "channels", InputAxis(0, 1))
    expect_input(op, 2, "biases", (channels,), Fault.CHANNELS)
    state = shape[0], channels, (kernel - 1) * op.integer("dilation", 1)
    expect_input(op, 3, "a past state", state)
    return [shape, state]


@shape_rule("GeGLU", "SwiGLU")
def gated_unit(op: Op) -> Result:
    shape = op.shape()
    expect_input(op, 1, "a second input", shape, Fault.MERGE)
    return shape


@layer_rule("MultiHeadAttention", traits=Trait.COMPOSITE)
def keras_attention(op: Op) -> Result:
    query, key, value = _operands(op, len(op.shape(0, min_rank=2)))
    axes = op.axes(op.integers("axes", tuple(range(1, len(query) - 1))), len(query))
    _match_key_and_value(op, key, value, axes)
    others = [axis for axis in range(len(query) - 1) if axis not in axes]
    batch = broadcast_shapes(
        op, [tuple(shape[axis] for axis in others) for shape in (query, key, value)]
    )
    heads, key_heads = op.integer("heads"), op.integer("key_heads")
    if heads % key_heads:
        op.fail(Fault.SHAPE, f"has {heads} query heads, which {key_heads} key heads do not divide")
    key_dim, bias = op.integer("key_dim"), op.flag("bias")
    value_dim = op.integer("value_dim", key_dim)
    width, key_width, value_width = _widths(op, query, key, value)
    written: Shape = op.integers("output_shape", ()) or (width,)
    count_parameters(
        op,
        (width + bias) * heads * (key_dim + value_dim * op.flag("has_gate"))
        + key_heads * ((key_width + bias) * key_dim + (value_width + bias) * value_dim)
        + (heads * value_dim + bias) * product(written),
    )
    shared = dict(zip(others, batch, strict=True))
    leading = [shared.get(axis, size) for axis, size in enumerate(query[:-1])]
    scores = (*batch, heads, *(shape[axis] for shape in (query, key) for axis in axes))
    _check_masks(op, scores, len(axes))
    return [(*leading, *written), scores]


@layer_rule("TorchAttention", traits=Trait.COMPOSITE)
def torch_attention(op: Op) -> Result:
    is_sample = lacks_batch(op, 3)
    query, key, value = _operands(op, 3 - is_sample)
    time_axis = int(op.flag("batch_first") and not is_sample)
    _match_key_and_value(op, key, value, tuple(range(len(key) - 1)))
    batch = () if is_sample else (_match_batch(op, query, key, 1 - time_axis),)
    width, key_width, value_width = _widths(op, query, key, value)
    _check_width(op, width, query)
    vectors = 4 * op.flag("bias") + 2 * op.flag("adds_bias")
    count_parameters(op, width * (2 * width + key_width + value_width + vectors))
    keys = key[time_axis] + op.flag("adds_bias") + op.flag("adds_zero")
    return [(*query[:-1], width), (*batch, query[time_axis], keys)]


@layer_rule("Attention", traits=Trait.COMPOSITE)
def attention_layer(op: Op) -> Result:
    query, key, value = _operands(op, len(op.shape(0, min_rank=2)))
    last = len(query) - 1
    if op.flag("is_additive"):
        (width,) = broadcast_shapes(op, [query[-1:], key[-1:]])
        count_parameters(op, width * op.flag("has_weights"))
    else:
        op.match(
            query[-1], key[-1], Fault.MATMUL, "features", InputAxis(0, last), InputAxis(1, last)
        )
        count_parameters(op, op.integer("scalars"))
    _match_key_and_value(op, key, value, (last - 1,))
    batch = broadcast_shapes(op, [shape[:-2] for shape in (query, key, value)])
    _check_layer_mask(op, 4, "a query mask", (*batch, query[-2]))
    _check_layer_mask(op, 5, "a value mask", (*batch, key[-2]))
    return [(*batch, query[-2], value[-1]), (*batch, query[-2], key[-2])]


@layer_rule("Transformer", traits=Trait.COMPOSITE)
def transformer(op: Op) -> Result:
    """An encoder layer, or with two attentions a decoder layer, whose second input is memory."""
    shape, attentions = op.shape(0, rank=3 - lacks_batch(op, 3)), op.integer("attentions")
    width, hidden, bias = features_in(op, shape), op.integer("feedforward"), op.flag("bias")
    _check_width(op, width, shape)
    if attentions > 1:
        memory = op.shape(1, rank=len(shape))
        op.match(
            memory[-1], width, Fault.MATMUL, "features in its memory", InputAxis(1, len(shape) - 1)
        )
        if len(shape) == 3:
            _match_batch(op, shape, memory, 0 if op.flag("batch_first") else 1)
    count_parameters(
        op,
        attentions * 4 * width * (width + bias)
        + 2 * width * hidden
        + bias * (width + hidden)
        + (attentions + 1) * width * (1 + bias),
    )
    return (*shape[:-1], width)


def _check_masks(op: Op, scores: Shape, axes: int) -> None:
    """After the query, key and value come masks: of the scores, the query, the value, the key."""
    batch, pairs = scores[: -2 * axes - 1], scores[-2 * axes :]
    has_heads = op.has(3) and len(op.input(3).shape or ()) == len(scores)
    _check_layer_mask(op, 3, "an attention mask", scores if has_heads else (*batch, *pairs))
    if len(scores) == 4 and axes == 1:
        _check_layer_mask(op, 5, "a value mask", (*batch, scores[-1]))
        _check_layer_mask(op, 6, "a key mask", (*batch, scores[-1]))


def _check_layer_mask(op: Op, index: int, what: str, wanted: Shape) -> None:
    mask = op.input(index).shape if op.has(index) else ()
    if mask is None:
        op.unchecked()
    for back, (size, other) in enumerate(
        zip(reversed(mask or ()), reversed(wanted), strict=False), 1
    ):
        message = f"needs {what} of {write_shape(wanted)}, but gets {write_shape(mask)}"
        holds = any_of([equal(size, other), equal(size, 1), equal(other, 1)])
        place = InputAxis(index, len(mask or ()) - back)
        if not op.require(holds, Fault.SHAPE, message, place, actual=size, expected=other):
            return


def _operands(op: Op, rank: int) -> tuple[Shape, Shape, Shape]:
    return op.shape(0, rank=rank), op.shape(1, rank=rank), op.shape(2, rank=rank)


def _widths(op: Op, query: Shape, key: Shape, value: Shape) -> list[Size]:
    """The features that the weights take of each. A tensor that fails is blamed once."""
    names = ("in_features", "key_features", "value_features")
    widths: list[Size] = []
    for index, (name, shape) in enumerate(zip(names, (query, key, value), strict=True)):
        is_blamed = op.step.violations and op.node.inputs[index] in op.node.inputs[:index]
        widths.append(op.doubt() if is_blamed else features_in(op, shape, name, index))
    return widths


def _match_key_and_value(op: Op, key: Shape, value: Shape, axes: tuple[int, ...]) -> None:
    for axis in axes:
        places = InputAxis(2, axis), InputAxis(1, axis)
        op.match(value[axis], key[axis], Fault.MATMUL, "values, one for each key", *places)


def _match_batch(op: Op, query: Shape, other: Shape, axis: int) -> Size:
    places = InputAxis(1, axis), InputAxis(0, axis)
    return op.match(other[axis], query[axis], Fault.SHAPE, f"samples on axis {axis}", *places)


def _check_width(op: Op, width: Size, query: Shape) -> None:
    heads = op.integer("heads")
    uneven = f"has {write_size(width)} features, which do not split into {heads} heads"
    op.require(
        divisible(width, heads), Fault.SHAPE, uneven, InputAxis(0, len(query) - 1), actual=width
    )
