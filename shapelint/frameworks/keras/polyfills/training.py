"""`compile`, `fit`, `evaluate` and `predict`, each followed for its first batch."""

from typing import Any

from ...intrinsics import keras, native, tf
from ...tensorflow.polyfills.structures import flattened, mapped, with_rows
from .callbacks import _Told


def _is_arrays(x: Any) -> bool:
    return all(native.is_array(each) or native.is_unknown(each) for each in flattened(x))


def _converted(data: Any) -> Any:
    """A list of numbers, or of such lists, is one array."""
    if native.is_unknown(data):  # it may be a dataset, which must not become its first batch
        return native.another(native.ranked(data))
    if not native.is_array(data) and hasattr(type(data), "to_numpy") is True:  # a table
        return data.to_numpy()
    if not native.is_known(data) or not isinstance(data, list) or not data:
        return data
    if any(native.is_array(each) or native.is_unknown(each) for each in data):
        return [_converted(each) for each in data]
    is_numbers = native.is_sure(isinstance(flattened(data[0])[0], int | float))
    return tf.convert_to_tensor(data) if is_numbers else data


def _rows(x: Any) -> Any:
    ranked = [each for each in flattened(x) if native.has_rank(each) and native.sizes(each)]
    return native.sizes(ranked[0])[0] if ranked else native.unknown("the data are not known", int)


def _first_batch(
    label: str, x: Any, y: Any, batch_size: Any, weights: Any = None, share: Any = 1
) -> Any:
    """The inputs and the targets, and the weights of the samples if there are any."""
    x, y = _converted(x), _converted(y)
    if not _is_arrays(x):
        if isinstance(x, (list, tuple, dict)):
            return native.unknown("the data are no arrays"), None
        batch = x[0] if isinstance(x, keras.utils.PyDataset) else next(iter(x))
        if native.is_unknown(batch):
            return batch, batch
        if not isinstance(batch, (tuple, list)):
            return batch, None
        return (batch[0], None) if len(batch) == 1 else tuple(batch)
    if y is not None and not _is_arrays(y):
        y = native.unknown("the targets are no arrays")
    arrays = [each for each in flattened([x, y]) if native.has_rank(each)]
    for at, each in enumerate(arrays[1:], 1):
        fault = "loss" if at >= len(flattened(x)) else "shape"
        if native.labelled(label, "same_count", arrays[0], each, fault) is not None:
            return native.after_error(), None
    rows = _rows(arrays) if share == 1 else int(_rows(arrays) * share)
    size = min(32 if batch_size is None else batch_size, rows)
    data = (x, y) if weights is None else (x, y, weights)
    return mapped(lambda each: with_rows(each, size), data)


def _weighted(batch: Any, class_weight: Any) -> Any:
    """Weights by class reach a step as the weights of its samples."""
    if class_weight is None:
        return batch
    return (*batch[:2], native.unknown("the weights of the samples are not known"))


def _by_output(setting: Any, names: Any, is_listed: bool) -> Any:
    """A loss, a target or metrics for each output. None where that is not plain."""
    if native.is_unknown(setting):
        return [
            setting if len(names) == 1 and native.has_last_size(setting) else None for _ in names
        ]
    if isinstance(setting, dict):
        return [setting.get(name) for name in names]
    if is_listed and isinstance(setting, (list, tuple)):
        return list(setting) if len(setting) == len(names) else [None for _ in names]
    return [setting for _ in names]


def _widened(target: Any, output: Any) -> Any:
    """Keras 2 makes a column of flat targets. Those of unknown rank have the output's."""
    if native.has_last_size(target) and native.has_rank(output):
        rank = len(native.sizes(output))
        target = native.ranked(target, rank, *[rank - 1] * (rank > 2))
    if native.is_keras_2() and native.has_rank(target) and native.has_rank(output):
        ranks = len(native.sizes(target)), len(native.sizes(output))
        return keras.ops.expand_dims(target, -1) if ranks == (1, 2) else target
    return target


class Trainer:
    loss: Any = None
    _keras_loss: Any = None  # as compiled, whatever becomes of `loss`
    _metrics_given: Any = None
    _keras_graph: Any

    def compile(self, optimizer: Any = None, loss: Any = None, *args: Any, **kwargs: Any) -> None:
        self.optimizer = native.unknown("an optimizer is not modelled", object)
        self.loss = self._keras_loss = loss
        self._metrics_given = kwargs.get("metrics")

    def _keras_pairs(self: Any, y: Any, y_pred: Any) -> Any:
        """Each output that has a target and a loss, with both."""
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
        if len(names) != len(outputs) or is_lone_target:
            return []
        targets, losses = _by_output(y, names, True), _by_output(self._keras_loss, names, True)
        return [
            (output, _widened(target, output), loss)
            for output, target, loss in zip(outputs, targets, losses, strict=True)
            if (native.is_array(target) or native.has_last_size(target)) and loss is not None
        ]

    def compute_loss(
        self: Any,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: Any = True,
    ) -> Any:
        for output, target, loss in self._keras_pairs(y, y_pred):
            keras.losses._compiled(loss, target, output)
        return native.varies("the value of a loss is not known", float)

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        given = self._metrics_given
        is_listed = native.is_known(given) and isinstance(given, (list, tuple))
        if is_listed and len(flattened(y_pred)) == 1 and not native.has_failed():
            for output, target, _ in self._keras_pairs(y, y_pred):
                for metric in flattened(given):
                    keras.metrics._measured(metric, target, output)
        return native.varies("the values of metrics are not known", object)

    def compiled_loss(self, y: Any, y_pred: Any, *args: Any, **kwargs: Any) -> Any:
        return Trainer.compute_loss(self, None, y, y_pred)

    @property
    def compiled_metrics(self) -> Any:
        return native.varies("the values of metrics are not known", object)

    def _keras_step(self: Any, data: Any, training: bool) -> Any:
        x, y, weights = (*data, None, None)[:3] if isinstance(data, tuple) else (data, None, None)
        y_pred = self(x, training=training)
        takes_mode = native.takes(self.compute_loss, "training") and not native.is_keras_2()
        mode = {"training": training} if takes_mode else {}
        self.compute_loss(x=x, y=y, y_pred=y_pred, sample_weight=weights, **mode)
        return self.compute_metrics(x, y, y_pred, sample_weight=weights)

    def train_step(self, data: Any) -> Any:
        return self._keras_step(data, True)

    def test_step(self, data: Any) -> Any:
        return self._keras_step(data, False)

    def predict_step(self: Any, data: Any) -> Any:
        return self(data, training=False)

    def make_train_function(self, force: Any = False) -> None:
        pass

    make_test_function = make_predict_function = make_train_function

    def _keras_step_of(self, loop: str) -> Any:
        maker = f"make_{loop}_function"
        if getattr(type(self), maker) is not getattr(Trainer, maker):
            return native.unknown(f"a model's own {maker} is not followed")
        return getattr(self, f"{loop}_step")

    def _keras_run(self: Any, loop: str, batch: Any) -> Any:
        batch = mapped(lambda each: native.as_kind(each, False), tuple(batch))
        step = self._keras_step_of(loop)
        parts = flattened(batch[:2])
        is_followed = any(native.has_rank(each) or native.has_first_sizes(each) for each in parts)
        # A model that is not built yet can still be held to itself.
        is_followed |= native.has_last_size(batch[1]) or (loop == "train" and not self.built)
        if is_followed:
            step(batch[0] if batch[1] is None else batch)
        native.may_call(step)  # for the other batches
        return (
            native.varies("the values of metrics are not known", object)
            if is_followed
            else batch[0]
        )

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: Any = None,
        epochs: Any = 1,
        verbose: Any = "auto",
        callbacks: Any = None,
        validation_split: Any = 0.0,
        validation_data: Any = None,
        shuffle: Any = True,
        class_weight: Any = None,
        sample_weight: Any = None,
        initial_epoch: Any = 0,
        steps_per_epoch: Any = None,
        validation_steps: Any = None,
        validation_batch_size: Any = None,
        validation_freq: Any = 1,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        native.note_training_step()
        if native.is_sure(epochs <= initial_epoch):
            return native.varies("the values of metrics are not known", object)
        told = _Told(callbacks, self, "train")
        share = 1 - validation_split if validation_split and validation_data is None else 1
        batch = _first_batch("fit", x, y, batch_size, sample_weight, share)
        result = self._keras_run("train", _weighted(batch, class_weight))
        told.end()
        is_due = isinstance(validation_freq, int) and not native.is_sure(validation_freq > epochs)
        held_out = validation_data if is_due else None
        if native.is_known(held_out) and held_out is not None and not native.has_failed():
            parts = held_out if isinstance(held_out, (tuple, list)) else [held_out]
            x, y, weights = (*parts, None, None)[:3]
            size = batch_size if validation_batch_size is None else validation_batch_size
            self._keras_run("test", _first_batch("fit", x, y, size, weights))
        return result

    def fit_generator(self, generator: Any, *args: Any, **kwargs: Any) -> Any:
        return self.fit(generator, **kwargs)

    def evaluate_generator(self, generator: Any, *args: Any, **kwargs: Any) -> Any:
        return self.evaluate(generator)

    def predict_generator(self, generator: Any, *args: Any, **kwargs: Any) -> Any:
        return self.predict(generator)

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: Any = None,
        verbose: Any = "auto",
        sample_weight: Any = None,
        steps: Any = None,
        callbacks: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        if native.has_failed():
            return native.after_error()
        told = _Told(callbacks, self, "test")
        result = self._keras_run("test", _first_batch("evaluate", x, y, batch_size, sample_weight))
        told.end()
        return result

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        native.note_training_step()
        x = _converted(x)
        batch = _first_batch("train_on_batch", x, y, _rows(x), sample_weight)
        return self._keras_run("train", _weighted(batch, class_weight))

    def test_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        return Trainer.evaluate(self, x, y, _rows(x), sample_weight=sample_weight)

    def predict(
        self,
        x: Any,
        batch_size: Any = None,
        verbose: Any = "auto",
        steps: Any = None,
        callbacks: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        if native.has_failed():
            return native.after_error()
        told, x = _Told(callbacks, self, "predict"), _converted(x)
        batch = _first_batch("predict", x, None, batch_size)[0]
        total = _rows(x) if _is_arrays(x) else native.unknown("the data are not counted", int)
        if steps is not None:
            total = min(total, steps * _rows(batch))

        def whole(output: Any) -> Any:
            keeps_rows = _rows(output) == _rows(batch)
            is_plain = native.is_fixed(keeps_rows) and keeps_rows
            rows = total if is_plain else native.unknown("the rows are not counted", int)
            found = with_rows(output, rows, "predict") if native.has_rank(output) else output
            return native.as_kind(found, True, "float32")

        step = self._keras_step_of("predict")
        outputs = step(mapped(lambda each: native.as_kind(each, False), batch))
        native.may_call(step)
        told.end()
        return mapped(whole, outputs)

    def predict_classes(self, x: Any, *args: Any, **kwargs: Any) -> Any:
        scores = self.predict(x)
        return scores if native.sizes(scores)[-1] == 1 else scores.argmax(-1)

    def predict_on_batch(self, x: Any) -> Any:
        return Trainer.predict(self, x, _rows(x))
