"""Losses, as functions and as classes."""

from typing import Any

from ...intrinsics import native

# The functions that take a last axis of 1 on one side only. All the classes do.
_EVEN_RANKS = ("mean_", "huber", "log_cosh", "cosine")


def _axis(args: Any, kwargs: Any) -> Any:
    """Its place among the arguments differs by version."""
    if any(type(each) is int for each in args):
        return native.unknown("an axis that is given by position is not known")
    return kwargs.get("axis", -1)


def _counts_all(args: Any, kwargs: Any) -> bool:
    """Whether no class is ignored."""
    return len(args) < 2 and bool(native.is_sure(kwargs.get("ignore_class") is None))


def _function(name: str, form: str) -> Any:
    def loss(y_true: Any, y_pred: Any, *args: Any, **kwargs: Any) -> Any:
        axis = -1 if name == "huber" else _axis(args, kwargs)
        evens_ranks = name.startswith(_EVEN_RANKS) and not native.is_keras_2()
        return _compare(name, form, y_true, y_pred, evens_ranks, axis, _counts_all(args, kwargs))

    loss._compares = name, form  # type: ignore[attr-defined]
    return loss


def _compare(
    name: str,
    form: str,
    y_true: Any,
    y_pred: Any,
    evens_ranks: bool,
    axis: Any = -1,
    checks_labels: bool = True,
) -> Any:
    if not native.is_sure(axis == -1):
        if form == "indices" or not native.is_sure(isinstance(axis, int)):
            return native.unknown("a loss along another axis is not modelled")
        if not native.is_sure(len(native.sizes(y_true)) == len(native.sizes(y_pred))):
            return native.unknown("a loss along another axis is not modelled")
        y_true, y_pred = (native.labelled(name, "classes_last", x, axis) for x in (y_true, y_pred))
    # Keras 2 broadcasts probabilities, unless it can get at the logits behind them.
    if native.is_keras_2() and not (form == "alike" and native.is_sigmoid(y_pred)):
        form = {"alike": "broadcast", "indices": "index count"}.get(form, form)
    return native.labelled(
        name,
        "compare",
        form,
        y_true,
        y_pred,
        evens_ranks=evens_ranks,
        takes_columns=True,
        checks_labels=checks_labels,
    )


categorical_crossentropy = _function("categorical_crossentropy", "one-hot")
categorical_focal_crossentropy = _function("categorical_focal_crossentropy", "broadcast")
sparse_categorical_crossentropy = _function("sparse_categorical_crossentropy", "indices")
binary_crossentropy = bce = BCE = _function("binary_crossentropy", "alike")
binary_focal_crossentropy = _function("binary_focal_crossentropy", "alike")
mean_squared_error = mse = MSE = _function("mean_squared_error", "broadcast")
mean_absolute_error = mae = MAE = _function("mean_absolute_error", "broadcast")
mean_absolute_percentage_error = mape = _function("mean_absolute_percentage_error", "broadcast")
mean_squared_logarithmic_error = msle = _function("mean_squared_logarithmic_error", "broadcast")
kl_divergence = kld = kullback_leibler_divergence = _function("kl_divergence", "broadcast")
huber = _function("huber", "broadcast")
log_cosh = logcosh = _function("log_cosh", "broadcast")
hinge = _function("hinge", "broadcast")
squared_hinge = _function("squared_hinge", "broadcast")
categorical_hinge = _function("categorical_hinge", "broadcast")
poisson = _function("poisson", "broadcast")
cosine_similarity = _function("cosine_similarity", "broadcast")


class Loss:
    __lacks__ = "call dtype from_config"
    reduction: Any = "sum_over_batch_size"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.name = kwargs.get("name")
        self.reduction = kwargs.get("reduction", self.reduction)
        if any(isinstance(each, str) or each is None for each in args):
            self.reduction = native.unknown("a reduction that is given by position is not known")

    def __call__(self: Any, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        values = self.call(y_true, y_pred)
        if native.has_rank(values) and native.has_rank(sample_weight) and not native.is_keras_2():
            values, sample_weight = native.evened(values, sample_weight)
            values = values * sample_weight
        if self.reduction is None or self.reduction == "none" or not native.has_rank(values):
            return values
        return native.labelled("mean", "shaped", values, ())

    def get_config(self) -> Any:
        return native.unknown("a configuration is not known", object)


class _BuiltIn(Loss):
    __lacks__ = "*"
    _compares: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.axis = -1 if self._compares[0] == "huber" else _axis(args, kwargs)
        self._counts_all = _counts_all(args, kwargs)

    def call(self, y_true: Any, y_pred: Any) -> Any:
        name, form = self._compares
        return _compare(name, form, y_true, y_pred, True, self.axis, self._counts_all)


def _class(name: str, function: Any) -> Any:
    return type(name, (_BuiltIn,), {"_compares": function._compares})


CategoricalCrossentropy = _class("CategoricalCrossentropy", categorical_crossentropy)
SparseCategoricalCrossentropy = _class("SparseCrossentropy", sparse_categorical_crossentropy)
BinaryCrossentropy = _class("BinaryCrossentropy", binary_crossentropy)
BinaryFocalCrossentropy = _class("BinaryFocalCrossentropy", binary_focal_crossentropy)
MeanSquaredError = _class("MeanSquaredError", mse)
MeanAbsoluteError = _class("MeanAbsoluteError", mae)
MeanAbsolutePercentageError = _class("MeanAbsolutePercentageError", mape)
MeanSquaredLogarithmicError = _class("MeanSquaredLogarithmicError", msle)
KLDivergence = _class("KLDivergence", kld)
Huber = _class("Huber", huber)
LogCosh = _class("LogCosh", log_cosh)
Hinge = _class("Hinge", hinge)
SquaredHinge = _class("SquaredHinge", squared_hinge)
CategoricalHinge = _class("CategoricalHinge", categorical_hinge)
Poisson = _class("Poisson", poisson)
CosineSimilarity = _class("CosineSimilarity", cosine_similarity)


class Reduction:
    NONE = "none"
    SUM = AUTO = SUM_OVER_BATCH_SIZE = MEAN = "sum"


def get(identifier: Any) -> Any:
    if not isinstance(identifier, str):
        return identifier
    found = getattr(native.import_module("keras.losses"), identifier)
    return found() if identifier[0].isupper() and not identifier.isupper() else found


def _compiled(loss: Any, y_true: Any, y_pred: Any) -> Any:
    """`compile` wraps a function, so that a last axis of 1 may be on one side only."""
    loss = get(loss)
    if not native.is_function(loss):
        return loss(y_true, y_pred)
    if hasattr(loss, "_compares"):
        return _compare(loss._compares[0], loss._compares[1], y_true, y_pred, True)
    return loss(*native.evened(y_true, y_pred))
