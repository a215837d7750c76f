"""The fused attentions and embeddings of onnxruntime's transformer optimizer."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, any_of, at_least, equal, product

from ...analysis import Fault, InputAxis
from ...contracts import expect_input, split_evenly
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor, write_shape
from ...traits import Trait
from ..attention import (
    Heads,
    after_past,
    check_heads,
    check_position_ids,
    check_positions,
    heads_of,
)
from ..joining import stretch_to
from .domain import microsoft_rule


@microsoft_rule("Attention", traits=Trait.COMPOSITE)
def attention(op: Op) -> Result:
    output, present, scores = _projected_attention(op, mask=3, past=4)
    _check_bias(op, 5, scores)
    return [output, present]


@microsoft_rule("QAttention", traits=Trait.COMPOSITE)
def quantized_attention(op: Op) -> Result:
    output, present, _ = _projected_attention(op, mask=5, past=8)
    return [Tensor(shape, op.input(2).dtype) for shape in (output, present)]


def _projected_attention(op: Op, mask: int, past: int) -> tuple[Shape, Shape, Shape]:
    """The output, cache and scores of an attention that holds its own projections."""
    (batch, length, features), (takes, gives) = op.shape(0, rank=3), op.shape(1, rank=2)
    op.match(features, takes, Fault.MATMUL, "features", InputAxis(0, 2))
    expect_input(op, 2, "biases", (gives,))
    heads, widths = op.integer("num_heads"), op.integers("qkv_hidden_sizes", ())
    width = widths[-1] if widths else split_evenly(op, gives, 3, "projections")
    size = split_evenly(op, width, heads, "heads")
    expect_input(op, past, "a past state", (2, batch, heads, None, size))
    cached = op.shape(past, rank=5)[3] if op.has(past) else 0
    shares_buffer = op.flag("past_present_share_buffer")
    keys = op.data_dependent() if shares_buffer else cached + length
    _check_mask(op, mask, batch, length, keys)
    present = 2, batch, heads, cached if shares_buffer else keys, size
    return (batch, length, width), present, (batch, heads, length, keys)


def _check_mask(op: Op, index: int, batch: Size, queries: Size, keys: Size) -> None:
    mask = op.input(index).shape if op.has(index) else None
    if mask is None or op.step.violations:
        return
    projects = op.node.op != "MultiHeadAttention"
    message = f"has a mask of {write_shape(mask)} for a batch of {write_shape((batch,))}"
    if len(mask) == 1:  # lengths, perhaps with starts
        counts = (batch, 2 * batch, 3 * batch + 2) if projects else (batch, 3 * batch + 2)
        holds = any_of(equal(mask[0], count) for count in counts)
        op.require(holds, Fault.MERGE, message, InputAxis(index, 0))
    elif len(mask) == 2 and projects and mask[1] == 1:  # which masks nothing
        holds = any_of(equal(mask[0], count) for count in (batch, 1))
        op.require(holds, Fault.MERGE, message, InputAxis(index, 0))
    elif len(mask) == 2:
        expect_input(op, index, "a mask", (batch, keys), Fault.MERGE)
    elif len(mask) == 3:
        expect_input(op, index, "a mask", (batch, queries, keys), Fault.MERGE)
    elif len(mask) == 4 and projects:  # a square for the longest sequence, on a GPU
        expect_input(op, index, "a mask", (batch, 1, mask[3], mask[3]), Fault.MERGE)
        message = f"has a mask of {write_shape(mask)} for {write_shape((keys,))} keys"
        op.require(at_least(mask[3], keys), Fault.MERGE, message, InputAxis(index, 3))
    else:
        op.require(False, Fault.MERGE, f"cannot take a mask of {len(mask)} axes")


def _check_bias(op: Op, index: int, scores: Shape) -> None:
    """An attention bias is broadcast over the batch and the heads only."""
    expect_input(op, index, "an attention bias", (None, None, *scores[2:]), Fault.MERGE)
    if op.has(index) and not op.step.violations:
        stretch_to(op, index, scores)


@microsoft_rule("MultiHeadAttention", traits=Trait.COMPOSITE)
def multi_head_attention(op: Op) -> Result:
    query, key, value = _separate_or_packed(op)
    if op.has(6) and op.has(8):  # the cache is a buffer of fixed size
        present_key, present_value, keys = op.shape(6), op.shape(7), op.size_in(8) + key.length
    else:
        present_key = tuple(after_past(op, 6, "past keys", key))
        present_value, keys = tuple(after_past(op, 7, "past values", value)), present_key[2]
    scores = query.batch, query.heads, query.length, keys
    expect_input(op, 3, "biases", (None,))
    _check_mask(op, 4, query.batch, query.length, keys)
    _check_bias(op, 5, scores)
    output = query.batch, query.length, query.heads * value.size
    return [output, present_key, present_value, scores]


def _separate_or_packed(op: Op) -> tuple[Heads, Heads, Heads]:
    def unpacked(index: int) -> Heads:
        batch, length, heads, _, size = op.shape(index, rank=5)
        return Heads(batch, heads, length, size)

    if not op.has(1):
        return unpacked(0), unpacked(0), unpacked(0)
    query = heads_of(op, 0, "num_heads")
    if op.has(2):
        key, value = heads_of(op, 1, "num_heads"), heads_of(op, 2, "num_heads")
    else:
        key = value = unpacked(1)
    check_heads(op, query, key, value)
    return query, key, value


@microsoft_rule("GroupQueryAttention", traits=Trait.COMPOSITE)
def group_query_attention(op: Op) -> Result:
    batch, length, features = op.shape(0, rank=3)
    heads, key_heads = op.integer("num_heads"), op.integer("kv_num_heads")
    split_evenly(op, heads, key_heads, "groups of heads")
    packed_heads = heads if op.has(1) else heads + 2 * key_heads
    size = split_evenly(op, features, packed_heads, "heads", InputAxis(0, 2))
    expect_input(op, 1, "keys", (batch, None, key_heads * size))
    new_keys = op.shape(1, rank=3)[1] if op.has(1) else None
    expect_input(op, 2, "values", (batch, new_keys, key_heads * size))
    if not op.has(17):
        op.match(product(op.input(5).shape or (batch,)), batch, Fault.MERGE, "key lengths")
    keys = op.size_in(6)
    if op.has(7) and not op.has(17):  # with query lengths, the total is only an upper bound
        check_positions(op, keys, op.shape(7, rank=2)[0], InputAxis(0, 1))
    present: Shape = batch, key_heads, keys, size
    if op.has(3):
        is_packed = op.integer("kv_cache_bit_width", 8) == 4
        for index, what in ((3, "past keys"), (4, "past values")):
            expect_input(op, index, what, (batch, key_heads, None, None if is_packed else size))
        _, _, room, stored = op.shape(3, rank=4)
        expect_input(op, 4, "past values", (None, None, room, None))
        # A cache with room to spare is filled in place.
        grown = room if op.flag("sliding_window_cache") else op.maximum(room, keys)
        present = batch, key_heads, grown, stored
    cache = Tensor(present, op.input(3 if op.has(3) else 0).dtype)
    return [(batch, length, heads * size), cache, cache, (batch, heads, length, keys)]


@microsoft_rule("RotaryEmbedding")
def rotary_embedding(op: Op) -> Result:
    shape, positions = op.shape(0, min_rank=3), op.input(1).shape
    table = op.shape(2, rank=2)
    expect_input(op, 3, "sines", table)
    if op.flag("is_packed_batching") or positions is None:
        return shape
    if len(positions) > 2:
        op.fail(Fault.SHAPE, f"needs position ids of at most 2 axes, not {write_shape(positions)}")
    if len(positions) == 1:  # the first position, for all samples
        expect_input(op, 1, "an offset", (1,))
    if len(shape) == 3 and not op.integer("num_heads", 0):
        split_evenly(op, shape[2], 2 * table[1], "features of a head", InputAxis(0, 2))
    check_positions(op, shape[-2], table[0], InputAxis(0, len(shape) - 2))
    if len(positions) == 2:
        expect_input(op, 1, "position ids", (shape[0], shape[-2]))
        if not op.step.violations:
            check_position_ids(op, 1, table[0])
    return shape


@microsoft_rule("EmbedLayerNormalization", "QEmbedLayerNormalization", traits=Trait.COMPOSITE)
def embed_layer_normalization(op: Op) -> Result:
    tokens, (_, width) = op.shape(0, rank=2), op.shape(2, rank=2)
    is_quantized = op.node.op == "QEmbedLayerNormalization"
    expect_input(op, 1, "segment ids", tokens, Fault.MERGE)
    expect_input(op, 7, "a mask", tokens, Fault.MERGE)
    for index, what in ((3, "a position table"), (4, "a segment table")):
        expect_input(op, index, what, (None, width), Fault.CHANNELS)
    for index, what in ((5, "a scale"), (6, "biases")):
        expect_input(op, index, what, (width,), Fault.CHANNELS)
    rows = op.shape(3, rank=2)[0]
    if op.has(8) and not is_quantized:
        expect_input(op, 8, "position ids", (None, tokens[1]), Fault.MERGE)
        check_position_ids(op, 8, rows)
    else:
        check_positions(op, tokens[1], rows, InputAxis(0, 1))
    output = Tensor((*tokens, width), types.FLOAT if is_quantized else op.input(2).dtype)
    return [output, Tensor(tokens[:1], types.INT32), output]


@microsoft_rule("RelativePositionBias")
def relative_position_bias(op: Op) -> Result:
    return 1, op.shape(0, rank=2)[1], op.size_in(1), op.size_in(2)


@microsoft_rule("GatedRelativePositionBias")
def gated_relative_position_bias(op: Op) -> Result:
    batch, length = op.shape(6, rank=2) if op.has(6) else op.shape(0, rank=3)[:2]
    return batch, op.integer("num_heads"), length, length
