"""`tf.losses` of TensorFlow 1, which reduce to one number."""

from typing import Any

from ...intrinsics import keras, native


def _reduced(name: str, form: str, target: Any, prediction: Any, options: Any) -> Any:
    is_sparse = form == "indices"
    values = native.labelled(name, "compare", form, target, prediction, takes_columns=is_sparse)
    if "reduction" in options or not native.has_rank(values):
        return native.unknown("the reduction of a loss is not modelled")
    return native.labelled("mean", "shaped", values, ())


def softmax_cross_entropy(onehot_labels: Any, logits: Any, *args: Any, **kwargs: Any) -> Any:
    return _reduced("softmax_cross_entropy", "one-hot", onehot_labels, logits, kwargs)


def sparse_softmax_cross_entropy(labels: Any, logits: Any, *args: Any, **kwargs: Any) -> Any:
    return _reduced("sparse_softmax_cross_entropy", "indices", labels, logits, kwargs)


def sigmoid_cross_entropy(multi_class_labels: Any, logits: Any, *args: Any, **kwargs: Any) -> Any:
    return _reduced("sigmoid_cross_entropy", "alike", multi_class_labels, logits, kwargs)


def mean_squared_error(*args: Any, **kwargs: Any) -> Any:
    if not native.is_graph_mode():
        return keras.losses.mean_squared_error(*args, **kwargs)
    given = dict(zip(("labels", "predictions"), args, strict=False), **kwargs)
    return _reduced("mean_squared_error", "alike", given["labels"], given["predictions"], kwargs)
