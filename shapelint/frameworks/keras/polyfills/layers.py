"""The built-in layers. Most are made from the table of signatures, on the base class here."""

from typing import Any

from ...intrinsics import keras, native
from ...tensorflow.polyfills.structures import flattened, mapped
from .base import Layer


class _BuiltIn(Layer):
    _type = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self._type == "RNN" and args and isinstance(args[0], list):
            args = (keras.layers.StackedRNNCells(args[0]), *args[1:])
        self._arguments = native.layer_arguments(self._type, args, kwargs)
        if native.is_known(self._arguments):
            vars(self).update(self._arguments)
        if self._type == "Dense" and kwargs.get("input_dim") is not None:
            self._input_shape_arg = (None, kwargs["input_dim"])

    def call(self, *args: Any, **kwargs: Any) -> Any:
        own = self._arguments
        is_vector = args and native.has_rank(args[0]) and len(native.sizes(args[0])) < 2
        if self._type == "Dense" and is_vector and not native.is_keras_2():
            return native.labelled("Dense", "need_batch", args[0])
        is_new = self._type == "Dense" and "_built_for" not in vars(self)
        if is_new and args and native.has_open_width(args[0]):
            return native.labelled("Dense", "need_width", args[0])
        if self._type == "Dense" and native.is_unknown(own["units"]) and args:
            return native.with_last_axis(args[0], own["units"])
        if self._type == "Activation" and not isinstance(own["activation"], (str, type(None))):
            result = own["activation"](*args)
            return native.unchanged(*args) if native.is_unknown(result) else result
        if self._type == "Embedding" and native.is_unknown(own["input_dim"]) and args:
            return native.with_new_axis(args[0], own["output_dim"])
        results = native.apply_layer(self, args, kwargs)
        if self._type.endswith("Cell") and not native.is_unknown(results):
            states = args[1] if len(args) > 1 else kwargs["states"]
            return results[0], results[1] if native.is_array(states) else results[1:]
        return results

    def adapt(self, *args: Any, **kwargs: Any) -> None:
        pass

    def get_vocabulary(self, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("the data decide the vocabulary", object)

    def vocabulary_size(self) -> Any:
        return native.unknown("the data decide the vocabulary", int)


class Lambda(Layer):
    def __init__(
        self,
        function: Any,
        output_shape: Any = None,
        mask: Any = None,
        arguments: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.function, self.arguments = function, arguments or {}
        self._declared = output_shape

    def call(self, inputs: Any) -> Any:
        result, first = self.function(inputs, **self.arguments), flattened(inputs)[0]
        if native.is_unknown(result) and native.has_rank(first):
            sizes = self._declared if isinstance(self._declared, (list, tuple)) else [None]
            if all(isinstance(each, int) for each in sizes):
                return native.shaped(first, (native.sizes(first)[0], *sizes))
        return result


class Wrapper(Layer):
    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.layer = layer


class TimeDistributed(Wrapper):
    def call(self, inputs: Any) -> Any:
        first = flattened(inputs)[0]
        if native.has_rank(first) and len(native.sizes(first)) < 3:
            return native.labelled("steps", "need_steps", first)
        results = self.layer(mapped(native.fold_time, inputs))
        return mapped(lambda each: native.unfold_time(first, each), results)


def _merging(kind: str) -> Any:
    return lambda inputs, *args, **kwargs: getattr(keras.layers, kind)(*args, **kwargs)(inputs)


add = _merging("Add")
subtract = _merging("Subtract")
multiply = _merging("Multiply")
average = _merging("Average")
maximum = _merging("Maximum")
minimum = _merging("Minimum")
concatenate = _merging("Concatenate")
dot = _merging("Dot")


def VersionAwareLayers() -> Any:  # noqa: N802
    return keras.layers
