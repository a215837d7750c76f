"""Attention layers. The inputs are the query, the key and the value, in that order."""

from __future__ import annotations

from shapelint.symbolic import Size, divisible, product

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_size
from ...traits import Trait
from ..joining import broadcast
from .common import count_parameters, features_in, layer_rule


@layer_rule("MultiHeadAttention", traits=Trait.COMPOSITE)
def keras_attention(op: Op) -> Result:
    query, key, value = _operands(op, len(op.shape(0, min_rank=2)))
    axes = op.axes(op.integers("axes", tuple(range(1, len(query) - 1))), len(query))
    _match_key_and_value(op, key, value, axes)
    others = [axis for axis in range(len(query) - 1) if axis not in axes]
    batch = _broadcast(op, [tuple(shape[axis] for axis in others) for shape in (query, key, value)])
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
    return [(*leading, *written), scores]


@layer_rule("TorchAttention", traits=Trait.COMPOSITE)
def torch_attention(op: Op) -> Result:
    query, key, value = _operands(op, 3)
    batch_axis, time_axis = (0, 1) if op.flag("batch_first") else (1, 0)
    _match_key_and_value(op, key, value, (0, 1))
    batch = _match_batch(op, query, key, batch_axis)
    width, key_width, value_width = _widths(op, query, key, value)
    _check_heads(op, width)
    vectors = 4 * op.flag("bias") + 2 * op.flag("adds_bias")
    count_parameters(op, width * (2 * width + key_width + value_width + vectors))
    keys = key[time_axis] + op.flag("adds_bias") + op.flag("adds_zero")
    return [(*query[:2], width), (batch, query[time_axis], keys)]


@layer_rule("Attention", traits=Trait.COMPOSITE)
def attention(op: Op) -> Result:
    query, key, value = _operands(op, len(op.shape(0, min_rank=2)))
    last = len(query) - 1
    if op.flag("is_additive"):
        (width,) = _broadcast(op, [query[-1:], key[-1:]])
        count_parameters(op, width * op.flag("has_weights"))
    else:
        op.match(query[-1], key[-1], Fault.MATMUL, "features", Place(0, last), Place(1, last))
        count_parameters(op, op.integer("scalars"))
    _match_key_and_value(op, key, value, (last - 1,))
    batch = _broadcast(op, [shape[:-2] for shape in (query, key, value)])
    return [(*batch, query[-2], value[-1]), (*batch, query[-2], key[-2])]


@layer_rule("Transformer", traits=Trait.COMPOSITE)
def transformer(op: Op) -> Result:
    """An encoder layer, or with two attentions a decoder layer, whose second input is memory."""
    shape, attentions = op.shape(0, rank=3), op.integer("attentions")
    width, hidden, bias = features_in(op, shape), op.integer("feedforward"), op.flag("bias")
    _check_heads(op, width)
    if attentions > 1:
        memory = op.shape(1, rank=3)
        op.match(memory[-1], width, Fault.MATMUL, "features in its memory", Place(1, 2))
        _match_batch(op, shape, memory, 0 if op.flag("batch_first") else 1)
    count_parameters(
        op,
        attentions * 4 * width * (width + bias)
        + 2 * width * hidden
        + bias * (width + hidden)
        + (attentions + 1) * width * (1 + bias),
    )
    return (*shape[:2], width)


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
        places = Place(2, axis), Place(1, axis)
        op.match(value[axis], key[axis], Fault.MATMUL, "values, one for each key", *places)


def _match_batch(op: Op, query: Shape, other: Shape, axis: int) -> Size:
    places = Place(1, axis), Place(0, axis)
    return op.match(other[axis], query[axis], Fault.SHAPE, f"samples on axis {axis}", *places)


def _check_heads(op: Op, width: Size) -> None:
    heads = op.integer("heads")
    uneven = f"has {write_size(width)} features, which do not split into {heads} heads"
    op.require(divisible(width, heads), Fault.SHAPE, uneven, Place(0, 2), actual=width)


def _broadcast(op: Op, shapes: list[Shape]) -> Shape:
    result = broadcast(op, shapes)
    op.step.fact = None
    return result
