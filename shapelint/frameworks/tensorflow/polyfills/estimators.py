"""`tf.estimator`: each call builds the model's graph anew, and runs it on the first batch."""

from typing import Any

from ...intrinsics import native
from .functions import _Trace
from .pipelines import Dataset, _in_graph
from .scopes import Graph
from .structures import mapped
from .toplevel import _Context


class ModeKeys:
    TRAIN, EVAL, PREDICT = "train", "eval", "infer"


class EstimatorSpec(_Context):
    def __init__(
        self, mode: Any, predictions: Any = None, loss: Any = None, *args: Any, **kw: Any
    ) -> None:
        self.mode, self.predictions, self.loss = mode, predictions, loss


def numpy_input_fn(x: Any, y: Any = None, batch_size: Any = 128, *args: Any, **kwargs: Any) -> Any:
    return lambda: Dataset.from_tensor_slices(x if y is None else (x, y)).batch(batch_size)


def _call(function: Any, **offered: Any) -> Any:
    return function(**{key: each for key, each in offered.items() if native.takes(function, key)})


class Estimator(_Context):
    def __init__(
        self,
        model_fn: Any,
        model_dir: Any = None,
        config: Any = None,
        params: Any = None,
        **kw: Any,
    ) -> None:
        self._model_fn, self.params = model_fn, {} if params is None else params

    def _run(self, mode: str, input_fn: Any) -> Any:
        offered = {"mode": mode, "params": self.params, "config": _Context()}

        def built(element: Any) -> Any:
            is_pair = native.is_sure(isinstance(element, tuple | list))
            features, labels = element if is_pair else (element, None)
            if native.is_unknown(element) and mode != ModeKeys.PREDICT:
                features, labels = native.another(element), native.another(element)
            labels = None if mode == ModeKeys.PREDICT else labels
            spec = _call(self._model_fn, features=features, labels=labels, **offered)
            return spec.predictions if mode == ModeKeys.PREDICT else spec.loss

        with Graph():
            native.begin_graph_mode()
            data = _call(input_fn, **offered)
            element = data._element if native.is_sure(isinstance(data, Dataset)) else data
            _Trace(built, mapped(_in_graph, element))(element)
        return native.varies("what an estimator gives is not known", object)

    def train(self, input_fn: Any, *args: Any, **kwargs: Any) -> Any:
        native.note_training_step()
        self._run(ModeKeys.TRAIN, input_fn)
        return self

    def evaluate(self, input_fn: Any, *args: Any, **kwargs: Any) -> Any:
        return native.after_error() if native.has_failed() else self._run(ModeKeys.EVAL, input_fn)

    def predict(self, input_fn: Any, *args: Any, **kwargs: Any) -> Any:
        return (
            native.after_error() if native.has_failed() else self._run(ModeKeys.PREDICT, input_fn)
        )
