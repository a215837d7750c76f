"""The values that attributes may have, which the schemas state only in prose."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from shapelint.graph.dtype import numbered

from ..analysis import Fault
from ..op import Op


class Allowed(NamedTuple):
    words: str  # completes "but it has to be"
    test: Callable[[Any], bool]


def _one_of(names: str) -> Allowed:
    *others, last = options = names.split()
    return Allowed(f"{', '.join(others)} or {last}", lambda value: str(value) in options)


_FLAG = _one_of("0 1")
_ALL_FLAGS = Allowed("0 or 1 throughout", lambda values: set(values) <= {0, 1})
_POSITIVE = Allowed("above 0", lambda value: value > 0)
_ALL_POSITIVE = Allowed("above 0 throughout", lambda values: all(each > 0 for each in values))
_NONE_NEGATIVE = Allowed("0 or more throughout", lambda values: min(values, default=0) >= 0)
_NOT_NEGATIVE = Allowed("0 or more", lambda value: value >= 0)
_TYPE = Allowed("the number of an element type", lambda value: bool(numbered(value)))
_BLOCK = Allowed("a power of 2 from 16 up", lambda value: value >= 16 and value.bit_count() == 1)
_TRANSFORM = _one_of("NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT")
_COORDINATES = """half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric
    tf_half_pixel_for_nn tf_crop_and_resize"""

_ALLOWED: dict[str, dict[str, Allowed]] = {
    "Attention": {"qk_matmul_output_mode": _one_of("-1 0 1 2 3")},
    "Bernoulli EyeLike Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike": {
        "dtype": _TYPE
    },
    "BitCast Cast": {
        "to": Allowed(_TYPE.words, lambda to: type(to) is str or _TYPE.test(to)),
        "round_mode": _one_of("up down nearest"),
    },
    "BitShift": {"direction": _one_of("LEFT RIGHT")},
    "BlackmanWindow HammingWindow HannWindow MelWeightMatrix": {"output_datatype": _TYPE},
    "CumProd CumSum": {"exclusive": _FLAG, "reverse": _FLAG},
    "DepthToSpace SpaceToDepth": {"mode": _one_of("DCR CRD")},
    "DequantizeLinear QuantizeLinear": {
        "block_size": _NOT_NEGATIVE,
        "output_dtype": _NOT_NEGATIVE,
        "precision": _NOT_NEGATIVE,
    },
    "FeatureVectorizer": {"inputdimensions": _NONE_NEGATIVE},
    "GRU LSTM": {"clip": _POSITIVE, "hidden_size": _POSITIVE},
    "Gelu": {"approximate": _one_of("none tanh")},
    "GridSample": {
        "mode": _one_of("linear nearest cubic bilinear bicubic"),
        "padding_mode": _one_of("zeros border reflection"),
    },
    "LRN": {
        "size": Allowed("odd, and above 0", lambda size: size > 0 and size % 2 == 1),
        "alpha": _POSITIVE,
        "beta": _POSITIVE,
    },
    "LayerNormalization": {"stash_type": _TYPE},
    "LinearClassifier LinearRegressor TreeEnsembleClassifier TreeEnsembleRegressor": {
        "post_transform": _TRANSFORM
    },
    "LpNormalization": {"p": _one_of("1 2")},
    "MatMulNBits": {"block_size": _BLOCK},
    "MaxPool": {"storage_order": _FLAG},
    "MaxUnpool": {"kernel_shape": _ALL_POSITIVE, "strides": _ALL_POSITIVE},
    "Mod": {"fmod": _FLAG},
    "NonMaxSuppression": {"center_point_box": _FLAG},
    "Normalizer": {"norm": _one_of("MAX L1 L2")},
    "Pad": {"mode": _one_of("constant reflect edge wrap")},
    "RNN": {"hidden_size": _POSITIVE},
    "Resize Upsample": {
        "mode": _one_of("nearest linear cubic"),
        "coordinate_transformation_mode": _one_of(_COORDINATES),
        "keep_aspect_ratio_policy": _one_of("stretch not_larger not_smaller"),
    },
    "RoiAlign": {
        "output_height": _NOT_NEGATIVE,
        "output_width": _NOT_NEGATIVE,
        "sampling_ratio": _NOT_NEGATIVE,
        "mode": Allowed("avg or max", lambda mode: mode.lower() in ("avg", "max")),
    },
    "RotaryEmbedding": {"num_heads": _NOT_NEGATIVE},
    "SVMClassifier SVMRegressor": {
        "kernel_type": _one_of("LINEAR POLY RBF SIGMOID"),
        "kernel_params": Allowed("three numbers", lambda values: len(values) in (0, 3)),
        "post_transform": _TRANSFORM,
    },
    "Scan": {"scan_input_directions": _ALL_FLAGS, "scan_output_directions": _ALL_FLAGS},
    "TensorScatter": {"mode": _one_of("linear circular")},
    "TfIdfVectorizer": {"mode": _one_of("TF IDF TFIDF")},
}
ALLOWED = {name: allowed for names, allowed in _ALLOWED.items() for name in names.split()}


def check_values(op: Op, allowed: dict[str, Allowed]) -> None:
    """Each of these attributes has passed the check of its type."""
    for name, value in op.attributes.items():
        if name in allowed and value is not None and not allowed[name].test(value):
            shown = list(value) if isinstance(value, tuple) else value
            op.fail(Fault.GRAPH, f"has the {name} {shown}, but it has to be {allowed[name].words}")
