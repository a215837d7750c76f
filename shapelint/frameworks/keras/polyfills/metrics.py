"""Metrics. The functions that are losses too are in that file."""

from typing import Any

from ...intrinsics import keras, native

# With one of these, the targets need not match the scores cell by cell.
_SELECTS = ("axis", "class_id", "top_k")


def _function(name: str, form: str) -> Any:
    return lambda y_true, y_pred, *args, **kwargs: native.labelled(
        name, "compare", form, y_true, y_pred, evens_ranks=form != "best", keeps_cells=True
    )


binary_accuracy = _function("binary_accuracy", "broadcast")
categorical_accuracy = _function("categorical_accuracy", "best")
sparse_categorical_accuracy = _function("sparse_categorical_accuracy", "best index")


class Metric:
    __lacks__ = """axis count dtype from_config from_logits get_config ignore_class label_smoothing
        stateless_reset_state stateless_result stateless_update_state total variables"""

    def __init__(self, *args: Any, name: Any = None, **kwargs: Any) -> None:
        self.name = name

    def add_weight(self, *args: Any, **kwargs: Any) -> Any:
        return keras.layers.Layer.add_weight(self, *args, **kwargs)

    add_variable = add_weight

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.update_state(*args, **kwargs)
        return self.result()

    def update_state(self, *args: Any, **kwargs: Any) -> None:
        pass

    reset_state = reset_states = update_state

    def result(self) -> Any:
        return native.varies("the values of metrics are not known", object)


class _Comparing(Metric):
    __lacks__ = "*"
    _compare: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._is_plain = not args[1:] and not any(key in kwargs for key in _SELECTS)

    def update_state(self, y_true: Any = None, y_pred: Any = None, *args: Any, **kw: Any) -> None:
        if self._is_plain and native.is_array(y_true) and native.is_array(y_pred):
            type(self)._compare(y_true, y_pred)


def _class(name: str, function: Any) -> Any:
    return type(name, (_Comparing,), {"_compare": function})


Mean = Sum = Metric
BinaryAccuracy = _class("BinaryAccuracy", binary_accuracy)
CategoricalAccuracy = _class("CategoricalAccuracy", categorical_accuracy)
SparseCategoricalAccuracy = _class("SparseCategoricalAccuracy", sparse_categorical_accuracy)
Accuracy = _class("Accuracy", _function("accuracy", "broadcast"))
Precision = _class("Precision", _function("precision", "count"))
Recall = _class("Recall", _function("recall", "count"))
AUC = _class("AUC", _function("auc", "count"))
MeanSquaredError = _class("MeanSquaredError", _function("mean_squared_error", "broadcast"))
MeanAbsoluteError = _class("MeanAbsoluteError", _function("mean_absolute_error", "broadcast"))
RootMeanSquaredError = _class("RootMeanSquaredError", _function("rmse", "broadcast"))
# As metrics these only have a state to update.
CategoricalCrossentropy = SparseCategoricalCrossentropy = BinaryCrossentropy = Metric
BinaryFocalCrossentropy = MeanAbsolutePercentageError = MeanSquaredLogarithmicError = Metric
KLDivergence = Hinge = SquaredHinge = CategoricalHinge = Poisson = CosineSimilarity = Metric


def _measured(metric: Any, y_true: Any, y_pred: Any) -> None:
    """`accuracy` picks the metric that fits the shapes."""
    if native.is_unknown(metric) or metric in ("accuracy", "acc"):
        return
    if isinstance(metric, str):
        metric = getattr(keras.metrics, metric)
    if not native.is_unknown(metric):
        (metric() if isinstance(metric, type) else metric)(y_true, y_pred)
