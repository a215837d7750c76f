"""Holding a model's kernels against those that `load_weights` finds."""

import operator
from typing import Any

from ...intrinsics import native
from .base import Layer

_GATES = {"LSTM": 4, "GRU": 3, "SimpleRNN": 1}
_CONVOLUTIONS = ("Conv1D", "Conv2D", "Conv3D")
_GROUPS = {"SimpleRNN": "simple_rnn", "BatchNormalization": "batch_normalization"}
_WITHOUT_WEIGHTS = """Activation Add Concatenate Dropout Flatten InputLayer LeakyReLU Permute ReLU
    RepeatVector Rescaling Reshape Softmax"""


def _kernel(layer: Any) -> Any:
    """The shape of its first weight. Empty if it has no weights, and None if that is not known."""
    kind = getattr(type(layer), "_type", type(layer).__name__)
    if kind in _WITHOUT_WEIGHTS.split() or "Pooling" in kind or kind.startswith(("Up", "Zero")):
        return () if type(layer).__name__ == kind and "call" not in vars(type(layer)) else None
    given = vars(layer).get("_keras_input")
    if type(layer).__name__ != kind or not native.is_array(given) or not native.has_rank(given):
        return None
    shape: Any = None
    width = native.sizes(given)[-1]
    if kind == "Bidirectional":
        inner = vars(layer).get("forward_layer")
        gates = _GATES.get(type(inner).__name__) if native.is_known(inner) else None
        shape = gates and (width, inner.units * gates)
    elif kind == "Dense":
        shape = width, layer.units
    elif kind == "Embedding":
        shape = layer.input_dim, layer.output_dim
    elif kind in _GATES:
        shape = width, layer.units * _GATES[kind]
    elif kind == "BatchNormalization" and native.is_sure(layer.axis == -1):
        shape = (width,)
    elif kind in _CONVOLUTIONS and native.is_sure(layer.data_format == "channels_last"):
        shape = (*layer.kernel_size, width // layer.groups, layer.filters)
    elif kind.removesuffix("Transpose") in _CONVOLUTIONS:
        is_last = native.is_sure(layer.data_format == "channels_last")
        shape = (*layer.kernel_size, layer.filters, width) if is_last else None
    is_fixed = shape is not None and all(native.is_fixed(each > 0) for each in shape)
    return tuple(int(each) for each in shape) if is_fixed else None


def _saved_at(shapes: Any, group: str) -> Any:
    """The shape of the first weight of the layer that is saved as `group`."""
    paths = (f"{group}/{inner}vars/0" for inner in ("", "cell/", "forward_layer/cell/"))
    return next((shapes[each] for each in paths if each in shapes), None)


def _by_class(layers: Any, shapes: Any, group: str = "layers") -> Any:
    """Keras 3 names each layer of a list by its class and turn."""
    turns: Any = {}
    for layer in layers:
        kind = type(layer).__name__
        stem = _GROUPS.get(kind, kind.replace("Transpose", "_transpose").lower())
        turns[stem] = turn = turns.get(stem, -1) + 1
        yield layer, _saved_at(shapes, f"{group}/{stem}_{turn}" if turn else f"{group}/{stem}")


def _by_attribute(model: Any, shapes: Any) -> Any:
    """Some of a subclass's layers go by their attributes, and the others by an unknown turn."""
    pairs: Any = []
    for name, value in list(vars(model).items()):
        if _is_layer(value):
            pairs.append((value, _saved_at(shapes, name)))
        elif native.is_known(value) and type(value) is list and all(map(_is_layer, value)):
            pairs += _by_class(value, shapes, name)
    layers = list({id(layer): layer for layer, _ in pairs}.values())
    saved = [each for path, each in shapes.items() if path.endswith("/vars/0")]
    return pairs + _unmatched(layers, saved, False)


def _is_layer(value: Any) -> bool:
    return bool(native.is_known(value) and native.is_sure(isinstance(value, Layer)))


def _by_turn(layers: Any, saved: Any) -> Any:
    """The older layout has the layers with weights, in order."""
    owners = [each for each in layers if _kernel(each) != ()]
    kernels = [_kernel(each) for each in owners]
    if None not in kernels and len(owners) != len(saved):
        message = f"gets the weights of {len(saved)} layers, for a model with {len(owners)}"
        advice = "build the model as it was when it was saved"
        native.stored.refuse("load_weights", "checkpoint", message, advice)
    # Past a layer that may or may not have weights, the turns are not known.
    count = len(owners) if len(owners) == len(saved) else [*kernels, None].index(None)
    return list(zip(owners[:count], saved, strict=False))


def _fits(own: Any, saved: Any, is_older: bool) -> bool:
    """The older layout has its kernels turned to fit."""
    return bool(own == saved or (is_older and len(own) > 2 and sorted(own) == sorted(saved)))


def _unmatched(layers: Any, saved: Any, is_older: bool) -> Any:
    """Where the order is not known: a layer that no saved kernel is left for, with the nearest."""
    left, lacking = [each for each in saved if each], []
    for layer in layers:
        if own := _kernel(layer):
            fitting = [each for each in left if _fits(own, each, is_older)]
            if fitting:
                left.remove(fitting[0])
            else:
                lacking.append((layer, own))
    for layer, own in lacking:
        if alike := [each for each in left if len(each) == len(own)]:
            return [(layer, min(alike, key=lambda x: sum(map(operator.ne, x, own))))]
    return []


def _pairs(model: Any, shapes: Any, order: Any) -> Any:
    """Layers, each with the kernel that is saved for it."""
    if model._keras_graph is None:
        return _by_attribute(model, shapes) if order is None and model.built is True else []
    if type(model).__name__ not in ("Model", "Functional", "Sequential"):
        return []
    is_chain = native.is_known(model.layers)
    layers = model._all_layers()
    if not native.is_known(layers) or not all(map(native.is_known, layers)):
        return []
    if order is not None:
        saved = [shapes.get(each[0]) for each in order if each]
        if is_chain:
            return _by_turn(layers, saved)
        return _unmatched(layers, saved, True) if None not in saved else []
    pairs = list(_by_class(layers, shapes))
    if is_chain:
        return pairs
    owners = [(layer, saved) for layer, saved in pairs if _kernel(layer)]
    are_all_saved = all(saved for _, saved in owners)
    return _unmatched(layers, [saved for _, saved in pairs], False) if are_all_saved else []


def check_weights(model: Any, filepath: Any) -> None:
    if not native.is_known(found := native.stored.keras_weights(filepath)):
        return
    shapes, order = found
    for layer, saved in _pairs(model, shapes, order):
        if (own := _kernel(layer)) and saved and not _fits(own, saved, order is not None):
            ours, theirs = ("×".join(map(str, each)) for each in (own, saved))
            file = str(filepath).rpartition("/")[2]
            message = f"has weights of {ours}, but {file} holds {theirs}"
            native.stored.refuse_shapes(layer, layer.name, message, [(own, saved)])
