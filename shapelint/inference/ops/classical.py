"""The operators of ai.onnx.ml, which scikit-learn, XGBoost and LightGBM are exported to."""

from __future__ import annotations

from functools import partial

from shapelint.graph import Constant
from shapelint.graph import dtype as types
from shapelint.symbolic import Size, at_least, product

from ..analysis import Fault, InputAxis
from ..arrays import span_of
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Items, Shape, Tensor, write_size

_ml_rule = partial(shape_rule, domain="ai.onnx.ml")
_TYPES = {"strings": types.STRING, "int64s": types.INT64, "floats": types.FLOAT}


def _table(op: Op, index: int = 0) -> tuple[Size, Size]:
    """The numbers of samples and of features. A vector is one sample."""
    shape = op.shape(index, min_rank=1)
    return (shape[0], product(shape[1:])) if len(shape) > 1 else (1, shape[0])


def _list(op: Op, *names: str) -> tuple[object, ...]:
    """The first of these attributes that holds anything."""
    return next(filter(None, (op.attribute(name, tuple, ()) for name in names)), ())


def _last_axis(op: Op) -> InputAxis:
    return InputAxis(0, len(op.shape()) - 1)


def _match_features(op: Op, count: int) -> None:
    op.match(_table(op)[1], count, Fault.MATMUL, "features", _last_axis(op))


def _classes(op: Op) -> tuple[Tensor, int]:
    """A classifier's labels for the samples, and its number of classes."""
    names = _list(op, "classlabels_strings")
    count = len(names or _list(op, "classlabels_ints", "classlabels_int64s"))
    return Tensor((_table(op)[0],), types.STRING if names else types.INT64), count


@_ml_rule("Binarizer", "Imputer", "Normalizer")
def same_shape(op: Op) -> Result:
    return op.shape(0, min_rank=int(op.node.op == "Imputer"))


@_ml_rule("Scaler")
def scaler(op: Op) -> Result:
    shape, count = op.shape(0, min_rank=1), len(_list(op, "scale", "offset"))
    if count > 1:
        axis = min(len(shape) - 1, 1)
        op.match(shape[axis], count, Fault.CHANNELS, "features", InputAxis(0, axis))
    return shape


@_ml_rule("LinearRegressor")
def linear_regressor(op: Op) -> Result:
    targets = op.integer("targets", 1)
    if targets > 0 and (weights := len(_list(op, "coefficients"))):
        _match_features(op, weights // targets)
    return _table(op)[0], targets


@_ml_rule("LinearClassifier")
def linear_classifier(op: Op) -> Result:
    (labels, classes), rows = _classes(op), len(_list(op, "intercepts"))
    if rows and (weights := len(_list(op, "coefficients"))):
        _match_features(op, weights // rows)
    # One row of weights decides between two classes, and each gets a score.
    return [labels, (_table(op)[0], 2 if rows == 1 and classes == 2 else rows or classes)]


def _match_support_vectors(op: Op, count: int) -> None:
    if count > 0:
        _match_features(op, len(_list(op, "support_vectors")) // count)


@_ml_rule("SVMRegressor")
def svm_regressor(op: Op) -> Result:
    _match_support_vectors(op, op.integer("n_supports", 0))
    return _table(op)[0], 1


@_ml_rule("SVMClassifier")
def svm_classifier(op: Op) -> Result:
    (labels, classes), vectors = _classes(op), sum(op.integers("vectors_per_class", ()))
    _match_support_vectors(op, vectors)
    # Without probabilities, a kernel machine scores each pair of classes.
    scores_pairs = vectors and classes > 2 and not _list(op, "prob_a")
    return [labels, (_table(op)[0], classes * (classes - 1) // 2 if scores_pairs else classes)]


def _check_splits(op: Op) -> None:
    """Demand every feature that a tree splits on. A leaf has a feature's number too, unused."""
    features, modes = op.integers("nodes_featureids", ()), op.attributes.get("nodes_modes")
    if isinstance(modes, tuple):
        features = tuple(n for n, mode in zip(features, modes, strict=False) if mode != "LEAF")
    count = _table(op)[1] if len(op.shape()) > 1 else 1  # onnxruntime checks a vector as a column
    needed = max(features, default=-1) + 1
    message = f"splits on feature {needed - 1}, but gets only {write_size(count)} features"
    holds = at_least(count, needed)
    op.require(holds, Fault.MATMUL, message, _last_axis(op), actual=count, expected=needed)


@_ml_rule("TreeEnsemble", "TreeEnsembleRegressor")
def tree_regressor(op: Op) -> Result:
    _check_splits(op)
    return _table(op)[0], op.integer("n_targets", 1)


@_ml_rule("TreeEnsembleClassifier")
def tree_classifier(op: Op) -> Result:
    _check_splits(op)
    labels, classes = _classes(op)
    return [labels, (_table(op)[0], classes)]


@_ml_rule("ArrayFeatureExtractor")
def array_feature_extractor(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    if (span := span_of(op.input(1))) is not None:
        message = f"reads feature {write_size(span[1])}, but gets only {write_size(shape[-1])}"
        op.require(at_least(shape[-1], span[1] + 1), Fault.SHAPE, message, _last_axis(op))
    return *(shape[:-1] or (1,)), product(op.shape(1))


@_ml_rule("OneHotEncoder")
def one_hot_encoder(op: Op) -> Result:
    return *op.shape(), len(_list(op, "cats_int64s", "cats_strings"))


@_ml_rule("LabelEncoder", since=2)
def label_encoder(op: Op) -> Result:
    values = op.attributes.get("values_tensor")
    stated = (dtype for name, dtype in _TYPES.items() if _list(op, f"values_{name}"))
    dtype = values.dtype if isinstance(values, Constant) else next(stated, types.UNDEFINED)
    return Tensor(op.input(0).shape, dtype)


@_ml_rule("CategoryMapper", "LabelEncoder")
def category_mapper(op: Op) -> Result:
    other: dict[int, int] = {types.STRING: types.INT64, types.INT64: types.STRING}
    return Tensor(op.input(0).shape, other.get(op.input(0).dtype, types.UNDEFINED))


@_ml_rule("DictVectorizer")
def dict_vectorizer(op: Op) -> Result:
    return Tensor((1, len(_list(op, "string_vocabulary", "int64_vocabulary"))), types.UNDEFINED)


@_ml_rule("CastMap")
def cast_map(op: Op) -> Result:
    is_dense = op.text("map_form", "DENSE") == "DENSE"
    shape: Shape = 1, op.data_dependent() if is_dense else op.integer("max_map", 1)
    kind = op.text("cast_to", "TO_FLOAT").removeprefix("TO_").lower()
    return Tensor(shape, _TYPES.get(f"{kind}s", types.UNDEFINED))


@_ml_rule("FeatureVectorizer")
def feature_vectorizer(op: Op) -> Result:
    widths, samples = op.integers("inputdimensions"), _table(op)[0]
    if len(widths) != len(op.inputs):
        op.fail(Fault.SHAPE, f"has {len(op.inputs)} inputs, but widths for {len(widths)}")
    for index in range(1, len(widths)):
        op.match(_table(op, index)[0], samples, Fault.MERGE, "samples", InputAxis(index, 0))
    return Tensor((samples, sum(widths)), types.FLOAT)


@_ml_rule("ZipMap")
def zip_map(op: Op) -> Result:
    """A map for each sample, which we count as a vector of its values."""
    (samples, scores), (_, classes) = _table(op), _classes(op)
    op.match(scores, classes, Fault.SHAPE, "scores, one per class", _last_axis(op))
    return Tensor(None, types.FLOAT, items=Items(None, Tensor((classes,), types.FLOAT), samples))
