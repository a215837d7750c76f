"""Attention and transformer layers."""

from __future__ import annotations

from shapelint.tracing.builder import Operand

from .catalog import layer_type
from .kinds import COUNT, COUNTS, FLAG, INTEGERS, choice
from .layer import TWO, UP_TO_THREE, Call, Tensors
from .parameters import BIAS, Parameter
from .recurrent import BATCH_FIRST

HEADS = Parameter(COUNT, "num_heads nhead num_query_heads")
KEY_HEADS = Parameter(COUNT, "num_key_value_heads")
KEY_DIM = Parameter(COUNT, "key_dim head_dim")
VALUE_DIM = Parameter(COUNT, "value_dim")
OUTPUT_SHAPE = Parameter(COUNTS, "output_shape")
ATTENTION_AXES = Parameter(INTEGERS, "attention_axes")
RETURNS_SCORES = Parameter(FLAG, "return_attention_scores")
HAS_GATE = Parameter(FLAG, "use_gate")
WIDTH = Parameter(COUNT, "embed_dim d_model", role="in_features")
KEY_WIDTH = Parameter(COUNT, "kdim")
VALUE_WIDTH = Parameter(COUNT, "vdim")
ADDS_BIAS = Parameter(FLAG, "add_bias_kv")
ADDS_ZERO = Parameter(FLAG, "add_zero_attn")
FEEDFORWARD = Parameter(COUNT, "dim_feedforward")
IS_SCALED = Parameter(FLAG, "use_scale")
SCORE_MODE = Parameter(choice("dot", "concat"), "score_mode")

_OPTIONS = "dropout use_causal_mask causal is_causal flash_attention sliding_window"
_TRANSFORMER = (WIDTH, HEADS, FEEDFORWARD, BATCH_FIRST, BIAS)
_TRANSFORMER_OPTIONS = "dropout layer_norm_eps norm_first"


@layer_type(
    *(HEADS, KEY_DIM, VALUE_DIM, OUTPUT_SHAPE, ATTENTION_AXES, RETURNS_SCORES, HAS_GATE, BIAS),
    *(WIDTH, KEY_WIDTH, VALUE_WIDTH, ADDS_BIAS, ADDS_ZERO, BATCH_FIRST),
    keras="MultiHeadAttention",
    torch="MultiheadAttention",
    ignores=_OPTIONS,
    inputs=UP_TO_THREE,
)
def multi_head_attention(call: Call) -> Tensors:
    """Keras sizes a head by `key_dim`; PyTorch divides `embed_dim` among the heads."""
    if call.get(KEY_DIM) or (call.is_keras and not call.get(WIDTH)):
        return _keras_attention(call, call.need(HEADS))
    return call.emit(
        "TorchAttention",
        _query_key_value(call),
        outputs=2,
        heads=call.need(HEADS),
        in_features=call.get(WIDTH),
        key_features=call.get(KEY_WIDTH) or call.get(WIDTH),
        value_features=call.get(VALUE_WIDTH) or call.get(WIDTH),
        adds_bias=call.get(ADDS_BIAS),
        adds_zero=call.get(ADDS_ZERO),
        batch_first=call.get(BATCH_FIRST, call.is_keras),
        bias=call.get(BIAS, True),
    )


@layer_type(
    *(HEADS, KEY_HEADS, KEY_DIM, RETURNS_SCORES, HAS_GATE, BIAS),
    keras="GroupedQueryAttention GroupQueryAttention",
    ignores=_OPTIONS,
    inputs=UP_TO_THREE,
)
def grouped_query_attention(call: Call) -> Tensors:
    return _keras_attention(call, call.need(KEY_HEADS))


@layer_type(
    IS_SCALED, SCORE_MODE, RETURNS_SCORES, keras="Attention", ignores=_OPTIONS, inputs=UP_TO_THREE
)
def dot_attention(call: Call) -> Tensors:
    scalars = call.get(IS_SCALED, False) + (call.get(SCORE_MODE) == "concat")
    return call.emit("Attention", _with_masks(call), outputs=_outputs(call), scalars=scalars)


@layer_type(
    IS_SCALED, RETURNS_SCORES, keras="AdditiveAttention", ignores=_OPTIONS, inputs=UP_TO_THREE
)
def additive_attention(call: Call) -> Tensors:
    return call.emit(
        "Attention",
        _with_masks(call),
        outputs=_outputs(call),
        is_additive=True,
        has_weights=call.get(IS_SCALED, True),
    )


@layer_type(*_TRANSFORMER, torch="TransformerEncoderLayer", ignores=_TRANSFORMER_OPTIONS)
def encoder_layer(call: Call) -> Tensors:
    return _transformer(call, attentions=1)


@layer_type(
    *_TRANSFORMER, torch="TransformerDecoderLayer", ignores=_TRANSFORMER_OPTIONS, inputs=TWO
)
def decoder_layer(call: Call) -> Tensors:
    return _transformer(call, attentions=2)


def _outputs(call: Call) -> int:
    return 2 if call.get(RETURNS_SCORES) else 1


def _query_key_value(call: Call) -> Tensors:
    """Keras takes the value before the key. One input is all three, and a second is both."""
    if not call.inputs:
        return ()
    query, second, third = (*call.inputs, call.inputs[-1], call.inputs[-1])[:3]
    return (query, third, second) if call.is_keras else (query, second, third)


def _with_masks(call: Call) -> Tensors:
    """Keras takes masks by keyword. Its plain attention takes the query's and value's as a list."""
    stated = call.layer.arguments
    masks = [stated.get(f"{kind}_mask") for kind in ("attention", "query", "value", "key")]
    if isinstance(pair := stated.get("mask"), list):
        masks = [None, *pair[:2]]
    names = tuple(each.name if isinstance(each, Operand) else "" for each in masks)
    return _query_key_value(call) + (names if any(names) else ())


def _keras_attention(call: Call, key_heads: int) -> Tensors:
    return call.emit(
        "MultiHeadAttention",
        _with_masks(call),
        outputs=_outputs(call),
        heads=call.need(HEADS),
        key_heads=key_heads,
        key_dim=call.need(KEY_DIM),
        value_dim=call.get(VALUE_DIM),
        output_shape=call.get(OUTPUT_SHAPE),
        axes=call.get(ATTENTION_AXES),
        has_gate=call.get(HAS_GATE),
        bias=call.get(BIAS, True),
        in_features=call.built_size(-1),
        value_features=call.built_size(-1, index=1),
        key_features=call.built_size(-1, index=2) or call.built_size(-1, index=1),
    )


def _transformer(call: Call, attentions: int) -> Tensors:
    return call.emit(
        "Transformer",
        attentions=attentions,
        heads=call.need(HEADS),
        in_features=call.get(WIDTH),
        feedforward=call.get(FEEDFORWARD, 2048),
        batch_first=call.get(BATCH_FIRST, call.is_keras),
        bias=call.get(BIAS, True),
    )
