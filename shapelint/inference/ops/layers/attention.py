"""Attention layers. The inputs are the query, the key and the value, in that order."""

from __future__ import annotations

from shapelint.symbolic import Size, any_of, divisible, equal, product

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_shape, write_size
from ...traits import Trait
from ..joining import broadcast
from .common import count_parameters, features_in, lacks_batch, layer_rule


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
    _check_heads(op, width, query)
    vectors = 4 * op.flag("bias") + 2 * op.flag("adds_bias")
    count_parameters(op, width * (2 * width + key_width + value_width + vectors))
    keys = key[time_axis] + op.flag("adds_bias") + op.flag("adds_zero")
    return [(*query[:-1], width), (*batch, query[time_axis], keys)]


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
    _check_mask(op, 4, "a query mask", (*batch, query[-2]))
    _check_mask(op, 5, "a value mask", (*batch, key[-2]))
    return [(*batch, query[-2], value[-1]), (*batch, query[-2], key[-2])]


@layer_rule("Transformer", traits=Trait.COMPOSITE)
def transformer(op: Op) -> Result:
    """An encoder layer, or with two attentions a decoder layer, whose second input is memory."""
    shape, attentions = op.shape(0, rank=3 - lacks_batch(op, 3)), op.integer("attentions")
    width, hidden, bias = features_in(op, shape), op.integer("feedforward"), op.flag("bias")
    _check_heads(op, width, shape)
    if attentions > 1:
        memory = op.shape(1, rank=len(shape))
        op.match(
            memory[-1], width, Fault.MATMUL, "features in its memory", Place(1, len(shape) - 1)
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
    _check_mask(op, 3, "an attention mask", scores if has_heads else (*batch, *pairs))
    if len(scores) == 4 and axes == 1:
        _check_mask(op, 5, "a value mask", (*batch, scores[-1]))
        _check_mask(op, 6, "a key mask", (*batch, scores[-1]))


def _check_mask(op: Op, index: int, what: str, wanted: Shape) -> None:
    mask = op.input(index).shape if op.has(index) else ()
    if mask is None:
        op.unchecked()
    for back, (size, other) in enumerate(
        zip(reversed(mask or ()), reversed(wanted), strict=False), 1
    ):
        message = f"needs {what} of {write_shape(wanted)}, but gets {write_shape(mask)}"
        holds = any_of([equal(size, other), equal(size, 1), equal(other, 1)])
        place = Place(index, len(mask or ()) - back)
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
        places = Place(2, axis), Place(1, axis)
        op.match(value[axis], key[axis], Fault.MATMUL, "values, one for each key", *places)


def _match_batch(op: Op, query: Shape, other: Shape, axis: int) -> Size:
    places = Place(1, axis), Place(0, axis)
    return op.match(other[axis], query[axis], Fault.SHAPE, f"samples on axis {axis}", *places)


def _check_heads(op: Op, width: Size, query: Shape) -> None:
    heads = op.integer("heads")
    uneven = f"has {write_size(width)} features, which do not split into {heads} heads"
    op.require(divisible(width, heads), Fault.SHAPE, uneven, Place(0, len(query) - 1), actual=width)


def _broadcast(op: Op, shapes: list[Shape]) -> Shape:
    result = broadcast(op, shapes)
    op.step.fact = None
    return result
