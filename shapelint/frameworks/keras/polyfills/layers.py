"""The built-in layers. Most are made from the table of signatures, on the base class here."""

from typing import Any

from ...intrinsics import keras, native
from ...tensorflow.polyfills.structures import flattened, mapped
from .base import Layer

_PER_AXIS = ("kernel_size", "pool_size", "strides", "dilation_rate")


_KERAS_1_WORDS = {
    "border_mode": "padding",
    "subsample": "strides",
    "subsample_length": "strides",
    "nb_filter": "filters",
    "filter_length": "kernel_size",
    "pool_length": "pool_size",
    "stride": "strides",
    "length": "size",
    "init": "kernel_initializer",
    "W_regularizer": "kernel_regularizer",
    "dim_ordering": "data_format",
}
_KERAS_1_LAYOUTS = {"th": "channels_first", "tf": "channels_last"}


def _modernized(kind: str, args: Any, kwargs: Any) -> Any:
    """The arguments of Keras 1, which wrote each side of a kernel apart."""
    named = {_KERAS_1_WORDS.get(key, key): value for key, value in kwargs.items()}
    if "dim_ordering" in kwargs:
        named["data_format"] = _KERAS_1_LAYOUTS.get(kwargs["dim_ordering"])
    if "nb_row" in named:
        named["kernel_size"] = named["nb_row"], named["nb_col"]
    if kind.startswith(("Conv2D", "Conv3D")) and len(args) > 2:
        args = (args[0], args[1:])
    return args, named


def _may_be_theanos(x: Any) -> bool:
    """Keras 1 put the channels first, unless a file of settings said otherwise."""
    sizes: Any = native.sizes(x) if native.has_rank(x) else ()
    return len(sizes) == 4 and not native.is_sure(sizes[1] == sizes[2] or sizes[3] < 5)


def _ranks(kind: str) -> Any:
    """Those at which a layer takes its input, the likeliest first. Empty if they are too many."""
    if kind in ("LSTM", "GRU", "SimpleRNN", "Bidirectional"):
        return (3,)
    if kind.startswith(("Conv", "SeparableConv", "DepthwiseConv")) and "LSTM" not in kind:
        rank = 2 + next(int(each) for each in kind if each.isdigit())
        return (rank, rank + 1) if native.is_keras_2() else (rank,)
    return {"Dense": (2, 3, 4, 5), "Embedding": (2, 1, 3, 4)}.get(kind, ())


def _as_shown(kind: str, arguments: Any) -> Any:
    """A layer keeps the settings of its window as tuples, with an entry for each axis."""
    shown, axes = dict(arguments), [int(each) for each in kind if each.isdigit()]
    if "pool_size" in shown and shown["strides"] is None:
        shown["strides"] = shown["pool_size"]
    for name in _PER_AXIS if axes else ():
        if native.is_sure(isinstance(shown.get(name), int)):
            shown[name] = (shown[name],) * axes[0]
    return shown


def _copied(layer: Any) -> Any:
    twin = object.__new__(type(layer))
    vars(twin).update(vars(layer))
    return twin


def _activated(activation: Any, x: Any) -> Any:
    """Keras's own activations are part of the layer's node."""
    if not native.is_function(activation) and not native.is_sure(isinstance(activation, Layer)):
        return x
    result = activation(x)
    return x if native.is_unknown(result) else result


def _by_cell(cell: Any, results: Any) -> Any:
    """Stacked cells each give a list of states."""
    if cell._type != "StackedRNNCells":
        return results
    grouped, states = results[:1], results[1:]
    for each in cell.cells:
        count = 2 if each._type == "LSTMCell" else 1
        grouped.append(states[0] if count == 1 and native.is_keras_2() else states[:count])
        states = states[count:]
    return grouped


class _BuiltIn(Layer):
    __lacks__ = "*"
    _type = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self._type == "RNN" and args and isinstance(args[0], list):
            args = (keras.layers.StackedRNNCells(args[0]), *args[1:])
        if self._type == "Bidirectional" and args and native.is_sure(isinstance(args[0], _BuiltIn)):
            self.forward_layer = _copied(args[0])
            args = (self.forward_layer, *args[1:])
        if kwargs and native.is_known(kwargs) and any(key in _KERAS_1_WORDS for key in kwargs):
            self._guesses_layout = "dim_ordering" not in kwargs and self._type.endswith("2D")
            args, kwargs = _modernized(self._type, args, kwargs)
        if self._type != "Embedding" and native.is_sure("output_dim" in kwargs):
            kwargs = {"units": kwargs["output_dim"], **kwargs}
        self._arguments = native.layer_arguments(self._type, args, kwargs)
        if native.is_known(self._arguments):
            vars(self).update(_as_shown(self._type, self._arguments))
            native.note_settings(self, "_keras_made_with")
        if self._type == "Dense" and kwargs.get("input_dim") is not None:
            self._input_shape_arg = (None, kwargs["input_dim"])
        has_length = self._type == "Embedding" and isinstance(kwargs.get("input_length"), int)
        if native.is_sure(has_length) and native.is_keras_2() and self._input_shape_arg is None:
            self._input_shape_arg = (None, kwargs["input_length"])

    def build(self, *shapes: Any, **named: Any) -> None:
        vars(self).pop("_built_for", None)
        native.note_settings(self, "_keras_built_with")

    def call(self, *args: Any, **kwargs: Any) -> Any:
        own = vars(self) if native.is_known(self._arguments) else self._arguments
        if args and not native.has_rank(args[0]):
            args = (native.ranked(args[0], *_ranks(self._type)), *args[1:])
        if "_guesses_layout" in vars(self) and self._guesses_layout and _may_be_theanos(args[0]):
            return native.unknown("it is not known where Keras 1 has the channels")
        is_vector = args and native.has_rank(args[0]) and len(native.sizes(args[0])) < 2
        if self._type == "Dense" and is_vector and not native.is_keras_2():
            return native.labelled("Dense", "need_batch", args[0])
        is_new = self._type == "Dense" and "_built_for" not in vars(self)
        if is_new and args and native.has_open_width(args[0]):
            return native.labelled("Dense", "need_width", args[0])
        if self._type == "Dense" and not native.is_number(own["units"]) and args:
            return native.with_last_axis(args[0], own["units"])
        if self._type == "Activation" and not isinstance(own["activation"], (str, type(None))):
            result = own["activation"](*args)
            return native.unchanged(*args) if native.is_unknown(result) else result
        if self._type == "Embedding" and not native.is_number(own["input_dim"]) and args:
            return native.with_new_axis(args[0], own["output_dim"])
        if self._type == "RandomCrop" and kwargs.get("training") is False:
            return native.unknown("what RandomCrop does outside training differs by version")
        states = args[1] if len(args) > 1 else kwargs.get("states")
        if self._type.endswith("Cell") and native.is_unknown(states):
            return native.unknown("the state of a cell is not known"), states
        if native.is_unknown(kwargs.get("initial_state")):  # which may be any number of tensors
            kwargs = {**kwargs, "initial_state": None}
        results = native.apply_layer(self, args, kwargs)
        if native.is_array(results) and "return_state" not in own:
            return _activated(vars(self).get("activation"), results)
        if self._type == "RNN" and own["return_state"] is True and native.is_known(results):
            return _by_cell(own["cell"], results)
        if self._type.endswith("Cell") and not native.is_unknown(results):
            return results[0], results[1] if native.is_array(states) else results[1:]
        return results

    def adapt(self, *args: Any, **kwargs: Any) -> None:
        pass

    def get_vocabulary(self, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("the data decide the vocabulary", object)

    def vocabulary_size(self) -> Any:
        return native.unknown("the data decide the vocabulary", int)


class Lambda(Layer):
    __lacks__ = "mask"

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
        if mask is not None:
            self.compute_mask = mask  # type: ignore[method-assign]
        self._declared = output_shape

    def call(self, inputs: Any, mask: Any = None, training: Any = None) -> Any:
        offered = {"mask": mask, "training": training}
        taken = {name: each for name, each in offered.items() if native.takes(self.function, name)}
        result, first = self.function(inputs, **(self.arguments | taken)), flattened(inputs)[0]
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
