"""The operators of ai.onnx.ml whose schemas say too little of their shapes."""

from __future__ import annotations

from functools import partial

from shapelint.graph import dtype as types
from shapelint.symbolic import Size

from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Items, Tensor

_ml_rule = partial(shape_rule, domain="ai.onnx.ml")


def _samples(op: Op) -> Size:
    """A vector is one sample."""
    shape = op.shape(0, min_rank=1)
    return shape[0] if len(shape) > 1 else 1


@_ml_rule("Imputer")
def imputer(op: Op) -> Result:
    return op.input(0).shape


@_ml_rule("Normalizer", "Scaler")
def rescale(op: Op) -> Result:
    return Tensor(op.input(0).shape, types.FLOAT)


@_ml_rule("LinearRegressor", "SVMRegressor")
def regressor(op: Op) -> Result:
    return Tensor((_samples(op), op.integer("targets", 1)), types.FLOAT)


@_ml_rule("FeatureVectorizer")
def feature_vectorizer(op: Op) -> Result:
    return Tensor((_samples(op), sum(op.integers("inputdimensions"))), types.FLOAT)


@_ml_rule("ZipMap")
def zip_map(op: Op) -> Result:
    """A map for each sample, which we count as a vector of its values."""
    return Tensor(items=Items(None, Tensor(op.shape()[-1:], types.FLOAT), _samples(op)))
