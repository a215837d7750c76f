"""The operators of ai.onnx.ml."""

import numpy as np

from shapelint.inference import Fault
from tests.support.onnx_models import Fed, one_node
from tests.support.operator_cases import check_error, check_shapes, named


def ml(name, *operands, **attributes):
    return one_node(f"ai.onnx.ml:{name}", *operands, **attributes)


def stump(prefix, **attributes):
    """One tree, which splits on feature 2."""
    nodes = {"nodeids": [0, 1, 2], "treeids": [0] * 3, "featureids": [2, 9, 9]}
    nodes |= {"truenodeids": [1, 0, 0], "falsenodeids": [2, 0, 0], "values": [0.5] * 3}
    nodes |= {"modes": ["BRANCH_LEQ", "LEAF", "LEAF"]}
    leaves = {"ids": [0, 0], "nodeids": [1, 2], "treeids": [0, 0], "weights": [0.2, 0.8]}
    attributes |= {f"nodes_{name}": value for name, value in nodes.items()}
    return attributes | {f"{prefix}_{name}": value for name, value in leaves.items()}


def linear(rows, classes):
    weights = {"coefficients": [1.0] * 4 * rows, "intercepts": [0.0] * rows}
    return {"outputs": 2, "classlabels_ints": list(range(classes)), **weights}


def svm(classes, **attributes):
    pairs = classes * (classes - 1) // 2
    attributes |= {"classlabels_ints": list(range(classes)), "vectors_per_class": [1] * classes}
    attributes |= {"support_vectors": [1.0] * 4 * classes, "rho": [0.0] * pairs}
    attributes |= {"coefficients": [1.0] * classes * (classes - 1), "kernel_type": "RBF"}
    return {"outputs": 2, "kernel_params": [1.0, 0.0, 3.0], **attributes}


ROWS, IDS = ("N", 4), Fed(("N", 1), np.int64)
FOREST = stump("class", outputs=2, classlabels_int64s=[0, 1])
SVR = {"n_supports": 2, "support_vectors": [1.0] * 8, "coefficients": [1.0] * 2, "rho": [0.0]}
SHAPES = {
    "forest": (ml("TreeEnsembleClassifier", ("N", "C"), **FOREST), "N, N×2", "C >= 3"),
    "boosted trees": (ml("TreeEnsembleRegressor", ROWS, **stump("target", n_targets=1)), "N×1"),
    "linear classifier": (ml("LinearClassifier", ROWS, **linear(3, 3)), "N, N×3"),
    "one row for two classes": (ml("LinearClassifier", ROWS, **linear(1, 2)), "N, N×2"),
    "linear regressor": (ml("LinearRegressor", ROWS, coefficients=[1.0] * 8, targets=2), "N×2"),
    "svm of two classes": (ml("SVMClassifier", ROWS, **svm(2)), "N, N×2"),
    "svm scores pairs": (ml("SVMClassifier", ROWS, **svm(4)), "N, N×6"),
    "svm with probabilities": (
        ml("SVMClassifier", ROWS, **svm(4, prob_a=[1.0] * 6, prob_b=[0.0] * 6)),
        "N, N×4",
    ),
    "svm regressor": (ml("SVMRegressor", ROWS, kernel_params=[1.0, 0.0, 3.0], **SVR), "N×1"),
    "scaler": (ml("Scaler", ("N", "C"), scale=[1.0] * 4, offset=[0.0] * 4), "N×C", "C == 4"),
    "normalizer": (ml("Normalizer", ROWS, norm="L1"), "N×4"),
    "imputer": (ml("Imputer", ROWS, imputed_value_floats=[0.0] * 4), "N×4"),
    "columns": (ml("ArrayFeatureExtractor", ROWS, [0, 3]), "N×2"),
    "columns of a vector": (ml("ArrayFeatureExtractor", (4,), [0, 3]), "1×2"),
    "one-hot": (ml("OneHotEncoder", IDS, cats_int64s=[0, 1, 2]), "N×1×3"),
    "categories": (ml("CategoryMapper", IDS, cats_int64s=[0], cats_strings=["a"]), "N×1"),
    "joined features": (ml("FeatureVectorizer", ROWS, ROWS, inputdimensions=[4, 4]), "N×8"),
}
ERRORS = {
    "a tree splits on a missing feature": (
        ml("TreeEnsembleClassifier", ("N", 2), **FOREST),
        Fault.MATMUL,
        "splits on feature 2, but gets only 2 features",
    ),
    "a linear model gets more features": (
        ml("LinearClassifier", ("N", 5), **linear(3, 3)),
        Fault.MATMUL,
        "expects 4 features, but gets 5",
    ),
    "a score for each class": (
        ml("ZipMap", ROWS, classlabels_int64s=[0, 1]),
        Fault.SHAPE,
        "expects 2 scores, one per class, but gets 4",
    ),
}


@named(SHAPES)
def test_shapes(case):
    check_shapes(*case)


@named(ERRORS)
def test_errors(case):
    check_error(*case)
