"""Attention."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import (
    fixed,
    integer,
    need_rank,
    need_shape,
    need_stretch,
    replaced,
)
from shapelint.graph import LAYER
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .table import lowers
from .views import transpose


@lowers(F="scaled_dot_product_attention")
def dot_product_attention(
    rec: Recorder,
    query: Argument,
    key: Argument,
    value: Argument,
    attn_mask: Argument = None,
    dropout_p: Argument = 0.0,
    is_causal: Argument = False,
    scale: Argument = None,
    enable_gqa: Argument = False,
) -> Array:
    queries, keys, values = map(rec.array, (query, key, value))
    if enable_gqa:
        heads, shared = queries.shape[-3], keys.shape[-3]
        rec.require(heads % shared == 0, "has {} query heads for {} key heads", heads, shared)
        keys, values = (
            rec.shaped(each, replaced(each.shape, each.rank - 3, heads)) for each in (keys, values)
        )
    scores = rec.onnx("MatMul", queries, transpose(rec, keys, -2, -1))
    if isinstance(attn_mask, Array) and attn_mask.sizes is not None and scores.sizes is not None:
        need_stretch(rec, attn_mask, scores.shape, "a mask")
    return rec.onnx("MatMul", rec.onnx("Softmax", scores, axis=-1), values)


@lowers(layer="attend")
def multi_head_attention(
    rec: Recorder,
    query: Argument,
    key: Argument,
    value: Argument,
    key_padding_mask: Argument,
    attn_mask: Argument,
    need_weights: Argument,
    averages: Argument,
    widths: tuple[Argument, ...],
    heads: Argument,
    batch_first: Argument,
    flags: tuple[Argument, Argument, Argument],
) -> Any:
    arrays = list(map(rec.array, (query, key, value)))
    attributes = {
        **dict(
            zip(("in_features", "key_features", "value_features"), map(fixed, widths), strict=True)
        ),
        **dict(zip(("bias", "adds_bias", "adds_zero"), map(bool, flags), strict=True)),
        "heads": integer(heads),
        "batch_first": bool(batch_first),
    }
    result, weights = rec.emit_many("TorchAttention", LAYER, 2, arrays, attributes)
    if weights.sizes is not None and arrays[1].sizes is not None:
        *batch, queries, _ = weights.shape
        keys = arrays[1].shape[1 if batch and batch_first else 0]
        if isinstance(key_padding_mask, Array) and key_padding_mask.sizes is not None:
            need_shape(rec, key_padding_mask, (*batch, keys), "a key_padding_mask")
        if isinstance(attn_mask, Array) and attn_mask.sizes is not None:
            need_rank(rec, attn_mask, 2, 3, what="its attn_mask")
            stacked = [batch[0] * heads if batch else heads] * (attn_mask.rank - 2)
            need_shape(rec, attn_mask, (*stacked, queries, keys), "an attn_mask")
    if not need_weights:
        return result, None
    return result, weights if averages else rec.shaped(
        weights, (*weights.shape[:-2], heads, *weights.shape[-2:])
    )


@lowers(F="multi_head_attention_forward")
def attention_function(
    rec: Recorder,
    query: Argument,
    key: Argument,
    value: Argument,
    embed_dim_to_check: Argument,
    num_heads: Argument,
    in_proj_weight: Argument,
    in_proj_bias: Argument,
    bias_k: Argument,
    bias_v: Argument,
    add_zero_attn: Argument,
    dropout_p: Argument,
    out_proj_weight: Argument,
    out_proj_bias: Argument,
    training: Argument = True,
    key_padding_mask: Argument = None,
    need_weights: Argument = True,
    attn_mask: Argument = None,
    use_separate_proj_weight: Argument = False,
    q_proj_weight: Argument = None,
    k_proj_weight: Argument = None,
    v_proj_weight: Argument = None,
    static_k: Argument = None,
    static_v: Argument = None,
    average_attn_weights: Argument = True,
    is_causal: Argument = False,
) -> Any:
    if static_k is not None or static_v is not None:
        raise Undecided("keys and values that are given projected are not modelled")
    flags = in_proj_bias is not None, bias_k is not None, add_zero_attn
    result, weights = multi_head_attention(
        rec,
        query,
        key,
        value,
        key_padding_mask,
        attn_mask,
        need_weights,
        average_attn_weights,
        (embed_dim_to_check, None, None),
        num_heads,
        False,
        flags,
    )
    return rec.shaped(result, (*result.shape[:-1], rec.array(out_proj_weight).shape[0])), weights
