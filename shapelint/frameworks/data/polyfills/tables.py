"""The scikit-learn that feeds small networks."""

import math
from types import SimpleNamespace
from typing import Any

from ...intrinsics import native, np


def train_test_split(
    *arrays: Any, test_size: Any = None, train_size: Any = None, **options: Any
) -> Any:
    count = len(arrays[0])

    def rows(size: Any, rounded: Any) -> Any:
        return rounded(size * count) if isinstance(size, float) else size

    test = rows(0.25 if test_size is None and train_size is None else test_size, math.ceil)
    train = rows(train_size, math.floor)
    sizes = count - test if train is None else train, count - train if test is None else test
    return [each[:size] for each in arrays for size in sizes]


class StandardScaler:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def fit(self, *args: Any) -> Any:
        return self

    def transform(self, data: Any, *args: Any) -> Any:
        return np.zeros(np.asarray(data).shape, dtype=native.varies("it depends on the data"))

    fit_transform = inverse_transform = transform


MinMaxScaler = RobustScaler = StandardScaler


def _table(rows: int, columns: int, dtype: str) -> Any:
    def load(*, return_X_y: bool = False) -> Any:  # noqa: N803
        data, target = np.zeros((rows, columns)), np.zeros(rows, dtype=dtype)
        rest = dict.fromkeys(
            ("feature_names", "target_names", "DESCR"), native.varies("it is data")
        )
        return (data, target) if return_X_y else SimpleNamespace(data=data, target=target, **rest)

    return load


load_iris = _table(150, 4, "int64")
load_wine = _table(178, 13, "int64")
load_digits = _table(1797, 64, "int64")
load_breast_cancer = _table(569, 30, "int64")
load_diabetes = _table(442, 10, "float64")
fetch_california_housing = _table(20640, 8, "float64")


def make_classification(n_samples: int = 100, n_features: int = 20, **options: Any) -> Any:
    return _table(n_samples, n_features, "int64")(return_X_y=True)


def make_moons(n_samples: int = 100, **options: Any) -> Any:
    return make_classification(n_samples, 2)


make_circles = make_moons


def make_regression(
    n_samples: int = 100, n_features: int = 100, *, n_targets: int = 1, **options: Any
) -> Any:
    if options.get("coef"):
        return native.unknown("the coefficients are not modelled")
    targets = (n_samples,) if n_targets == 1 else (n_samples, n_targets)
    return np.zeros((n_samples, n_features)), np.zeros(targets)


class KFold:
    def __init__(self, n_splits: int = 5, **options: Any) -> None:
        self.n_splits = n_splits

    def split(self, X: Any, *args: Any, **kwargs: Any) -> Any:  # noqa: N803
        for fold in range(self.n_splits):
            held_out = (len(X) + self.n_splits - 1 - fold) // self.n_splits
            yield np.random.permutation(len(X) - held_out), np.random.permutation(held_out)

    def get_n_splits(self, *args: Any) -> int:
        return self.n_splits


StratifiedKFold = KFold
