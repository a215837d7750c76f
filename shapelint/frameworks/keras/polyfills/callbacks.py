"""Callbacks of the user's. Keras's own change no shape."""

from typing import Any

from ...intrinsics import native

_HOOKS = """epoch_begin epoch_end batch_begin batch_end train_begin train_end train_batch_begin
train_batch_end test_begin test_end test_batch_begin test_batch_end predict_begin predict_end
predict_batch_begin predict_batch_end"""


class Callback:
    __lacks__ = "model params"

    def __init__(self) -> None:
        pass

    def set_model(self, model: Any) -> None:
        self.model = model

    def set_params(self, params: Any) -> None:
        self.params = params

    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    on_epoch_begin = on_epoch_end = on_batch_begin = on_batch_end = _nothing
    on_train_begin = on_train_end = on_train_batch_begin = on_train_batch_end = _nothing
    on_test_begin = on_test_end = on_test_batch_begin = on_test_batch_end = _nothing
    on_predict_begin = on_predict_end = on_predict_batch_begin = on_predict_batch_end = _nothing


class LambdaCallback(Callback):
    def __init__(self, *hooks: Any, **named: Any) -> None:
        native.may_call(*hooks)
        vars(self).update({name: hook for name, hook in named.items() if hook is not None})


class _Told:
    """The callbacks of one loop. They are told of its start, and may be told of all the rest."""

    def __init__(self, callbacks: Any, model: Any, loop: str) -> None:
        is_listed = native.is_sure(isinstance(callbacks, list | tuple))
        given = [] if callbacks is None else callbacks if is_listed else [callbacks]
        self._callbacks = native.batches.known_members(given)
        for each in self._callbacks:
            if native.is_sure(isinstance(each, Callback)):
                each.set_model(model)
            else:
                each.model = model
        logs = native.varies("the values of metrics are not known", object)
        for hook in self._hooks(f"{loop}_begin"):
            hook(logs)
        for hook in self._hooks("epoch_begin" * (loop == "train")):
            hook(native.varies("it counts the epochs", int), logs)
        native.may_call(*self._hooks(f"batch_begin {loop}_batch_begin"))

    def _hooks(self, names: str) -> Any:
        found = (getattr(c, f"on_{n}", None) for c in self._callbacks for n in names.split())
        return [each for each in found if native.is_known(each) and each is not None]

    def end(self) -> None:
        native.may_call(*self._hooks(_HOOKS))
