"""Dense layers and embeddings."""

from __future__ import annotations

from .catalog import layer_type
from .kinds import COUNT, FLAG, TEXT, one_or_more, optional
from .layer import TWO, Call, Tensors
from .parameters import AXIS, BIAS, Parameter

IN_FEATURES = Parameter(COUNT, "in_features input_dim", role="in_features")
OUT_FEATURES = Parameter(
    COUNT, "out_features", keras="units", caffe="num_output", role="out_features"
)
PAIR_FEATURES = (Parameter(COUNT, "in1_features"), Parameter(COUNT, "in2_features"))
EQUATION = Parameter(TEXT, "equation")
OUTPUT_SHAPE = Parameter(one_or_more(optional(COUNT)), "output_shape")
BIAS_AXES = Parameter(TEXT, "bias_axes")
FOURIER_FEATURES = Parameter(COUNT, "output_dim", role="out_features")
VOCABULARY = Parameter(COUNT, "num_embeddings", keras="input_dim", caffe="input_dim")
WIDTH = Parameter(
    COUNT, "embedding_dim", keras="output_dim", caffe="num_output", role="out_features"
)
IS_TIED = Parameter(FLAG, "tie_weights")
IS_REVERSED = Parameter(FLAG, "reverse")

_EMBEDDING_OPTIONS = "padding_idx max_norm norm_type scale_grad_by_freq sparse mask_zero"


@layer_type(
    IN_FEATURES,
    OUT_FEATURES,
    BIAS,
    keras="Dense TernaryDense",
    torch="Linear LazyLinear",
    other="Gemm",
    ignores="threshold",
)
def dense(call: Call) -> Tensors:
    return _project(call, call.need(OUT_FEATURES))


@layer_type(IN_FEATURES, OUT_FEATURES, BIAS, AXIS, other="InnerProduct", ignores="transpose")
def inner_product(call: Call) -> Tensors:
    flat = call.piece().emit("Flatten", start=call.get(AXIS, 1), end=-1)
    return dense(call._replace(inputs=flat))


@layer_type(FOURIER_FEATURES, keras="RandomFourierFeatures", ignores="scale")
def fourier_features(call: Call) -> Tensors:
    return _project(call, call.need(FOURIER_FEATURES))


@layer_type(*PAIR_FEATURES, OUT_FEATURES, BIAS, torch="Bilinear", inputs=TWO)
def bilinear(call: Call) -> Tensors:
    return call.emit(
        "Bilinear",
        in1_features=call.get(PAIR_FEATURES[0]),
        in2_features=call.get(PAIR_FEATURES[1]),
        out_features=call.need(OUT_FEATURES),
        bias=call.get(BIAS, True),
    )


@layer_type(EQUATION, OUTPUT_SHAPE, BIAS_AXES, keras="EinsumDense")
def einsum_dense(call: Call) -> Tensors:
    return call.emit(
        "EinsumDense",
        equation=call.need(EQUATION),
        sizes=call.need(OUTPUT_SHAPE),
        bias_axes=call.get(BIAS_AXES),
        built_shape=next(iter(call.layer.built.input_shapes), None),
    )


@layer_type(
    VOCABULARY,
    WIDTH,
    keras="Embedding",
    torch="Embedding",
    other="Embed",
    ignores=f"{_EMBEDDING_OPTIONS} input_length",
)
def embedding(call: Call) -> Tensors:
    return call.emit("Embedding", rows=call.need(VOCABULARY), out_features=call.need(WIDTH))


@layer_type(
    VOCABULARY,
    WIDTH,
    torch="EmbeddingBag",
    ignores=f"{_EMBEDDING_OPTIONS} mode include_last_offset",
)
def embedding_bag(call: Call) -> Tensors:
    rows, width = call.need(VOCABULARY), call.need(WIDTH)
    return call.emit("Embedding", rows=rows, out_features=width, is_bag=True)


@layer_type(
    VOCABULARY,
    WIDTH,
    IS_TIED,
    IS_REVERSED,
    keras="ReversibleEmbedding",
    ignores="mask_zero reverse_dtype logit_soft_cap",
)
def reversible_embedding(call: Call) -> Tensors:
    rows, width = call.need(VOCABULARY), call.need(WIDTH)
    tables = 1 if call.get(IS_TIED, True) else 2
    if call.get(IS_REVERSED):
        return call.emit("Dense", in_features=width, out_features=rows, bias=False)
    return call.emit("Embedding", rows=rows * tables, out_features=width)


def _project(call: Call, units: int) -> Tensors:
    kernel = call.layer.built.kernel
    saved = kernel[0] if kernel[1:] == (units,) else None
    return call.emit(
        "Dense",
        in_features=saved or call.get(IN_FEATURES) or call.built_size(-1),
        out_features=units,
        bias=call.get(BIAS, True),
    )
