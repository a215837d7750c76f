"""`load_model`."""

from typing import Any

from ...intrinsics import native
from .base import Layer
from .models import Model


class _Stored(Model):
    def __init__(self, path: Any, inputs: Any, outputs: Any) -> None:
        Layer.__init__(self, name="model")
        self._path, self._takes, self._gives, self.built = path, inputs, outputs, True

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        is_listed = native.is_known(inputs) and isinstance(inputs, list | tuple)
        fed = list(inputs) if is_listed else [inputs]
        if self._path is None or len(fed) != len(self._takes) or isinstance(inputs, dict) is True:
            return native.unknown("this call of a stored model is not followed", object)
        for at, (_, sizes, _) in enumerate(self._takes):
            if sizes and native.is_array(fed[at]) and native.has_rank(fed[at]):
                # Keras evens out a last axis of 1.
                own = native.sizes(fed[at])
                if len(own) == len(sizes) + 1 and not native.is_sure(own[-1] != 1):
                    fed[at] = fed[at][..., 0]
                elif len(own) == len(sizes) - 1 and sizes[-1] == 1:
                    fed[at] = fed[at][..., None]
            native.stored.feed("call", self._path, at, fed[at], "converts")
        results = native.stored.run("call", self._path, fed, "tensorflow.Tensor")
        return results[0] if len(self._gives) == 1 else results

    def _shapes(self, tensors: Any) -> Any:
        if self._path is None or len(tensors) > 1 or not all((tensors[0][1] or (0, 0))[1:]):
            return self._part()
        return tensors[0][1]

    input_shape = property(lambda self: self._shapes(self._takes))
    output_shape = property(lambda self: self._shapes(self._gives))

    def _part(self, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("the layers of a stored model are not followed", object)

    get_layer = _part
    layers = input = output = inputs = outputs = property(_part)

    def _change(self, *args: Any, **kwargs: Any) -> Any:
        self._path = None
        return self._part()

    add = pop = build = _change


def load_model(filepath: Any, *args: Any, **kwargs: Any) -> Any:
    found = native.stored.signature(filepath)
    return _Stored(str(filepath), *found) if native.is_known(found) else found


def save_model(model: Any, filepath: Any, *args: Any, **kwargs: Any) -> None:
    native.stored.note_written(filepath, "models")
