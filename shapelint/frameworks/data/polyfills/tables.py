"""The scikit-learn that feeds small networks."""

# ruff: noqa: N803 (scikit-learn's own names)

import math
from typing import Any

from ...intrinsics import native, np, plumbing
from .frames import DataFrame, Series


def train_test_split(
    *arrays: Any,
    test_size: Any = None,
    train_size: Any = None,
    random_state: Any = None,
    shuffle: Any = True,
    stratify: Any = None,
) -> Any:
    count = len(arrays[0])
    for each in arrays[1:]:
        native.refuse(
            "train_test_split", len(each) == count, "gets {} and {} samples", count, len(each)
        )

    def rows(size: Any, rounded: Any) -> Any:
        return rounded(size * count) if isinstance(size, float) else size

    test = rows(0.25 if test_size is None and train_size is None else test_size, math.ceil)
    train = rows(train_size, math.floor)
    sizes = count - test if train is None else train, count - train if test is None else test
    return [_drawn(each, size) for each in arrays for size in sizes]


def _drawn(rows: Any, count: Any) -> Any:
    """Not the first rows, so the values that are known of them are not kept."""
    if native.is_known(rows) and isinstance(rows, np.ndarray):
        return np.zeros_like(rows[:count])
    if native.is_known(rows) and isinstance(rows, range):
        return [native.varies("it is random", int)] * count
    return rows[:count]


class StandardScaler:
    __lacks__ = "*"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._width = None  # of what it was fitted to

    def _rows(self, X: Any) -> Any:
        if _is_table(X):
            X._contents.need_numbers(type(self).__name__)
        array = np.asarray(X)
        if not native.is_known(array):
            array = plumbing.of_rank(array, (2,), "numpy.ndarray")
        native.refuse(self, array.ndim == 2, "needs 2 axes, but gets {}", array.shape)
        return array

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        self._width = self._rows(X).shape[1]
        return self

    def transform(self, X: Any, copy: Any = None) -> Any:
        array = self._rows(X)
        if self._width is not None:
            message, width = "was fitted to {} columns, but gets {}", array.shape[1]
            native.refuse(self, self._width == width, message, self._width, width)
        return np.zeros(array.shape, (array / 1).dtype)

    def inverse_transform(self, X: Any, copy: Any = None) -> Any:
        array = np.asarray(X)
        # It works in place, so only a scaler of one column is broadcast.
        if self._width is not None and native.is_known(array) and array.ndim == 2:
            message, width = "was fitted to {} columns, but gets {}", array.shape[1]
            if native.is_fixed(self._width > 1) and self._width > 1:
                native.refuse(self, self._width == width, message, self._width, width)
        return np.zeros(array.shape, (array / 1).dtype)

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Any:
        return self.fit(X).transform(X)

    partial_fit = fit


class MinMaxScaler(StandardScaler):
    pass


class RobustScaler(StandardScaler):
    pass


def _is_table(value: Any) -> bool:
    return bool(native.is_known(value) and type(value) in (DataFrame, Series))


def _class_counts(values: Any) -> Any:
    """For each column, if all are known."""
    if _is_table(values):
        counts = [each[1] for each in values._contents.columns() or ()]
        return counts if counts and all(counts) else None
    classes = native.stored.classes(values)
    return [classes[0]] if classes and values.shape[1:] in ((), (1,)) else None


class LabelEncoder:
    __lacks__ = "*"

    def fit(self, y: Any) -> Any:
        counts = _class_counts(y)
        self._count = counts and counts[0]
        self.classes_ = native.varies("it is data")
        if counts:
            self.classes_ = np.zeros(self._count, self.classes_)
        return self

    def transform(self, y: Any) -> Any:
        return np.zeros(len(y), np.int64)

    def fit_transform(self, y: Any) -> Any:
        if not (count := self.fit(y)._count) or not native.is_known(len(y)):
            return self.transform(y)
        return native.stored.data("the encoded labels", (len(y),), "int64", (0, count - 1, count))


class _Sparse:
    __lacks__ = "*"

    def __init__(self, array: Any) -> None:
        self._array, self.shape = array, array.shape

    def toarray(self) -> Any:
        return self._array


class OneHotEncoder:
    __lacks__ = "*"

    def __init__(self, *, dtype: Any = float, handle_unknown: Any = None, **options: Any) -> None:
        self._is_sparse = options.pop("sparse_output", options.pop("sparse", True))
        self._dtype, self._is_plain = dtype, not options

    def fit(self, X: Any, y: Any = None) -> Any:
        counts = _class_counts(X) if self._is_plain else None
        self._width = sum(counts) if counts else native.varies("it depends on the data", int)
        return self

    def transform(self, X: Any) -> Any:
        array = np.zeros((len(X), self._width), self._dtype)
        return _Sparse(array) if self._is_sparse else array

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X).transform(X)


class _Bunch(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        return self[name]

    def __missing__(self, name: str) -> Any:
        return native.varies("it is data")

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def _loaded(rows: int, columns: int, dtype: str, is_pair: Any, **more: Any) -> Any:
    data, target = np.zeros((rows, columns)), np.zeros(rows, dtype=dtype)
    return (data, target) if is_pair else _Bunch(data=data, target=target, **more)


def _table(rows: int, columns: int, dtype: str) -> Any:
    def load(*, return_X_y: Any = False, scaled: Any = True, data_home: Any = None) -> Any:
        return _loaded(rows, columns, dtype, return_X_y)

    return load


load_iris = _table(150, 4, "int64")
load_wine = _table(178, 13, "int64")
load_breast_cancer = _table(569, 30, "int64")
load_diabetes = _table(442, 10, "float64")
fetch_california_housing = _table(20640, 8, "float64")


def load_digits(*, return_X_y: Any = False) -> Any:
    return _loaded(1797, 64, "int64", return_X_y, images=np.zeros((1797, 8, 8)))


def make_classification(
    n_samples: Any = 100, n_features: Any = 20, *, return_X_y: Any = True, **options: Any
) -> Any:
    return (
        _loaded(n_samples, n_features, "int64", True) if return_X_y else native.varies("it is data")
    )


def make_moons(n_samples: Any = 100, **options: Any) -> Any:
    return make_classification(
        sum(n_samples) if isinstance(n_samples, tuple | list) else n_samples, 2
    )


make_circles = make_moons


def make_blobs(
    n_samples: Any = 100,
    n_features: Any = 2,
    *,
    centers: Any = None,
    return_centers: Any = False,
    **options: Any,
) -> Any:
    if return_centers:
        return native.unknown("the centres are not modelled")
    width = n_features if centers is None or isinstance(centers, int) else len(centers[0])
    return make_classification(n_samples if isinstance(n_samples, int) else sum(n_samples), width)


def make_regression(
    n_samples: Any = 100,
    n_features: Any = 100,
    *,
    n_targets: Any = 1,
    coef: Any = False,
    **options: Any,
) -> Any:
    if coef:
        return native.unknown("the coefficients are not modelled")
    targets = [size for size in (n_samples, n_targets) if size != 1]
    return np.zeros((n_samples, n_features)), np.zeros(targets)


class KFold:
    __lacks__ = "*"

    def __init__(
        self, n_splits: Any = 5, *, shuffle: Any = False, random_state: Any = None
    ) -> None:
        self.n_splits = n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        for fold in range(self.n_splits):
            held_out = (len(X) + self.n_splits - 1 - fold) // self.n_splits
            yield np.random.permutation(len(X) - held_out), np.random.permutation(held_out)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> Any:
        return self.n_splits


StratifiedKFold = KFold
