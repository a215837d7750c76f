"""`compile`, `fit`, `evaluate` and `predict`, each followed for its first batch."""

from typing import Any

from ...intrinsics import keras, native
from ...tensorflow.polyfills.structures import flattened, mapped, with_rows


def _is_arrays(x: Any) -> bool:
    return all(native.is_array(each) or native.is_unknown(each) for each in flattened(x))


def _rows(x: Any) -> Any:
    ranked = [each for each in flattened(x) if native.has_rank(each) and native.sizes(each)]
    return native.sizes(ranked[0])[0] if ranked else native.unknown("the data are not known", int)


def _first_batch(label: str, x: Any, y: Any, batch_size: Any, share: Any = 1) -> Any:
    if not _is_arrays(x):
        if isinstance(x, (list, tuple, dict)):
            return native.unknown("the data are no arrays"), None
        batch = x[0] if isinstance(x, keras.utils.PyDataset) else next(iter(x))
        if native.is_unknown(batch):
            return batch, batch
        return (*batch, None)[:2] if isinstance(batch, (tuple, list)) else (batch, None)
    if y is not None and not _is_arrays(y):
        y = native.unknown("the targets are no arrays")
    arrays = [each for each in flattened([x, y]) if native.has_rank(each)]
    for at, each in enumerate(arrays[1:], 1):
        fault = "loss" if at >= len(flattened(x)) else "shape"
        if native.labelled(label, "same_count", arrays[0], each, fault) is not None:
            return native.after_error(), None
    rows = _rows(arrays) if share == 1 else int(_rows(arrays) * share)
    size = min(32 if batch_size is None else batch_size, rows)
    return mapped(lambda each: with_rows(each, size), (x, y))


def _by_output(setting: Any, names: Any, is_listed: bool) -> Any:
    """A loss, a target or metrics for each output. None where that is not plain."""
    if native.is_unknown(setting):
        return [None for _ in names]
    if isinstance(setting, dict):
        return [setting.get(name) for name in names]
    if is_listed and isinstance(setting, (list, tuple)):
        return list(setting) if len(setting) == len(names) else [None for _ in names]
    return [setting for _ in names]


def _widened(target: Any, output: Any) -> Any:
    """Keras 2 makes a column of flat targets."""
    if native.is_keras_2() and native.has_rank(target) and native.has_rank(output):
        ranks = len(native.sizes(target)), len(native.sizes(output))
        return keras.ops.expand_dims(target, -1) if ranks == (1, 2) else target
    return target


class Trainer:
    loss: Any = None
    _metrics_given: Any = None
    _keras_graph: Any

    def compile(self, optimizer: Any = None, loss: Any = None, *args: Any, **kwargs: Any) -> None:
        self.optimizer = native.unknown("an optimizer is not modelled", object)
        self.loss, self._metrics_given = loss, kwargs.get("metrics")

    def compute_loss(
        self: Any, x: Any = None, y: Any = None, y_pred: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        outputs, names = flattened(y_pred), [None]
        if not native.is_unknown(y_pred) and isinstance(y_pred, dict):
            names = sorted(y_pred)
        elif len(outputs) > 1:
            names = (
                [native.output_name(each) for each in self.outputs]
                if self._keras_graph
                else outputs
            )
        elif self._keras_graph:
            names = [native.output_name(self.outputs[0])]
        is_lone_target = len(outputs) > 1 and native.is_array(y)
        if len(names) == len(outputs) and not is_lone_target:
            targets, losses = _by_output(y, names, True), _by_output(self.loss, names, True)
            for output, target, loss in zip(outputs, targets, losses, strict=True):
                if native.is_array(target) and loss is not None:
                    result = keras.losses._compiled(loss, _widened(target, output), output)
                    if len(outputs) == 1 and native.has_rank(result):
                        self._keras_measure(_widened(target, output), output)
        return native.varies("the value of a loss is not known", float)

    def _keras_measure(self, target: Any, output: Any) -> None:
        if native.is_known(self._metrics_given) and isinstance(self._metrics_given, (list, tuple)):
            for metric in flattened(self._metrics_given):
                keras.metrics._measured(metric, target, output)

    def compiled_loss(self, y: Any, y_pred: Any, *args: Any, **kwargs: Any) -> Any:
        return Trainer.compute_loss(self, None, y, y_pred)

    @property
    def compiled_metrics(self) -> Any:
        return native.varies("the values of metrics are not known", object)

    def _keras_step(self: Any, data: Any, training: bool) -> Any:
        x, y = data if isinstance(data, tuple) else (data, None)
        self.compute_loss(x=x, y=y, y_pred=self(x, training=training), sample_weight=None)
        return native.varies("the values of metrics are not known", object)

    def train_step(self, data: Any) -> Any:
        return self._keras_step(data, True)

    def test_step(self, data: Any) -> Any:
        return self._keras_step(data, False)

    def predict_step(self: Any, data: Any) -> Any:
        return self(data, training=False)

    def _keras_run(self, step: Any, batch: Any) -> Any:
        x, y = mapped(lambda each: native.as_kind(each, False), tuple(batch))
        if not any(native.has_rank(each) for each in flattened([x, y])):
            return x
        step(x if y is None else (x, y))
        return native.varies("the values of metrics are not known", object)

    def fit(
        self, x: Any = None, y: Any = None, batch_size: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        native.note_training_step()
        share = 1 - kwargs["validation_split"] if kwargs.get("validation_split") else 1
        result = self._keras_run(self.train_step, _first_batch("fit", x, y, batch_size, share))
        held_out = kwargs.get("validation_data")
        if native.is_known(held_out) and held_out is not None and not native.has_failed():
            pair = held_out[:2] if isinstance(held_out, (tuple, list)) else (held_out, None)
            self._keras_run(self.test_step, _first_batch("fit", pair[0], pair[1], batch_size))
        return result

    def fit_generator(self, generator: Any, *args: Any, **kwargs: Any) -> Any:
        return self.fit(generator, validation_data=kwargs.get("validation_data"))

    def evaluate(
        self, x: Any = None, y: Any = None, batch_size: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        if native.has_failed():
            return native.after_error()
        return self._keras_run(self.test_step, _first_batch("evaluate", x, y, batch_size))

    def train_on_batch(self, x: Any, y: Any = None, *args: Any, **kwargs: Any) -> Any:
        native.note_training_step()
        return self._keras_run(self.train_step, _first_batch("train_on_batch", x, y, _rows(x)))

    def test_on_batch(self, x: Any, y: Any = None, *args: Any, **kwargs: Any) -> Any:
        return self.evaluate(x, y, _rows(x))

    def predict(self, x: Any, batch_size: Any = None, *args: Any, **kwargs: Any) -> Any:
        if native.has_failed():
            return native.after_error()
        batch = _first_batch("predict", x, None, batch_size)[0]
        total = _rows(x) if _is_arrays(x) else native.unknown("the data are not counted", int)

        def whole(output: Any) -> Any:
            keeps_rows = _rows(output) == _rows(batch)
            is_plain = native.is_fixed(keeps_rows) and keeps_rows
            rows = total if is_plain else native.unknown("the rows are not counted", int)
            found = with_rows(output, rows, "predict") if native.has_rank(output) else output
            return native.as_kind(found, True, "float32")

        return mapped(whole, self.predict_step(batch))

    def predict_on_batch(self, x: Any) -> Any:
        return self.predict(x, _rows(x))
