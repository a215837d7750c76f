"""Holding a model's kernels against those that `load_weights` finds."""

from typing import Any

from ...intrinsics import native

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
    if kind == "Dense":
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


def _by_class(layers: Any, shapes: Any) -> Any:
    """Keras 3 names each layer's weights by its class and turn."""
    turns: Any = {}
    for layer in layers:
        kind = type(layer).__name__
        stem = _GROUPS.get(kind, kind.replace("Transpose", "_transpose").lower())
        turns[stem] = turn = turns.get(stem, -1) + 1
        own = f"layers/{stem}_{turn}" if turn else f"layers/{stem}"
        yield layer, shapes.get(f"{own}/cell/vars/0" if kind in _GATES else f"{own}/vars/0")


def _refuse(layer: Any, own: Any, saved: Any, file: Any) -> None:
    written = ["×".join(map(str, each)) for each in (own, saved)]
    message = f"has weights of {written[0]}, but {str(file).rpartition('/')[2]} holds {written[1]}"
    native.stored.refuse_shapes(layer, layer.name, message, [(own, saved)])


def check_weights(model: Any, filepath: Any) -> None:
    if model._keras_graph is None or type(model).__name__ not in (
        "Model",
        "Functional",
        "Sequential",
    ):
        return
    layers = model.layers
    if not native.is_known(layers) or not all(map(native.is_known, layers)):
        return
    if not native.is_known(found := native.stored.keras_weights(filepath)):
        return
    shapes, order = found
    if order is None:
        pairs = list(_by_class(layers, shapes))
    else:
        saved = [shapes.get(each[0]) for each in order if each]
        owners = [each for each in layers if _kernel(each) != ()]
        kernels = [_kernel(each) for each in owners]
        if None not in kernels and len(owners) != len(saved):
            message = f"gets the weights of {len(saved)} layers, for a model with {len(owners)}"
            advice = "build the model as it was when it was saved"
            native.stored.refuse("load_weights", "checkpoint", message, advice)
        # Past a layer that may or may not have weights, the turns are not known.
        count = len(owners) if len(owners) == len(saved) else [*kernels, None].index(None)
        pairs = list(zip(owners[:count], saved, strict=False))
    for layer, kernel in pairs:
        own = _kernel(layer)
        # The older layout has its kernels turned to fit.
        if (
            own
            and kernel
            and own != kernel
            and not (order and len(own) > 2 and sorted(own) == sorted(kernel))
        ):
            _refuse(layer, own, kernel, filepath)
