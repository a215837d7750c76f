"""The modelled modules of Keras, under each name that it goes by."""

from shapelint.frameworks.stand_in import StandIn, each
from shapelint.frameworks.tensorflow.catalog import ROOTS as TF_ROOTS

ROOTS = ("keras", "tensorflow", "tf_keras")


def _model(prefix: str, *polyfills: str) -> StandIn:
    return StandIn(tuple(f"keras.{name}" for name in polyfills), "keras.natives", prefix)


def _each(names: str, model: StandIn) -> dict[str, StandIn]:
    return {f".{name}": model for name in names.split()}


_KERAS = {
    "": _model("keras", "base", "models"),
    **_each(
        "layers layers.layer layers.core layers.convolutional layers.pooling layers.recurrent "
        "layers.normalization layers.merge layers.embeddings layers.wrappers layers.noise "
        "layers.advanced_activations layers.experimental layers.experimental.preprocessing",
        _model("layers", "base", "layers"),
    ),
    **_each(
        "models models.model models.sequential models.functional engine engine.training "
        "engine.topology engine.base_layer engine.sequential engine.input_layer",
        _model("keras", "base", "models", "stored"),
    ),
    **_each("ops ops.nn ops.numpy", _model("ops", "operations")),
    **_each("backend backend.common backend.config config", _model("ops", "backend")),
    **_each(
        "utils utils.np_utils utils.layer_utils ops.operation_utils saving api_export "
        "preprocessing preprocessing.image preprocessing.sequence preprocessing.text",
        _model("keras", "stored", "utilities"),
    ),
    ".ops.image": _model("ops.image"),
    ".random": _model("ops.random"),
    ".activations": _model("ops", "activations"),
    ".initializers": _model("keras", "initializers"),
    ".losses": _model("keras", "losses"),
    ".metrics": _model("keras", "metrics", "losses"),
    ".optimizers": _model("keras", "optimizers"),
    ".callbacks": _model("keras", "callbacks"),
    ".datasets": _model("keras", "datasets"),
}
_TENSORFLOW = {
    ".losses": StandIn(("tensorflow.v1_losses", "keras.losses"), "keras.natives", "keras"),
    ".metrics": _KERAS[".metrics"],
    ".optimizers": _KERAS[".optimizers"],
    ".initializers": _KERAS[".initializers"],
}
_KERAS_ROOTS = (
    *("keras", "keras.src", "keras.api", "tf_keras", "tf_keras.src", "tensorflow.python.keras"),
    *(f"{root}.keras" for root in TF_ROOTS),
)

MODELS: dict[str, StandIn] = {
    **{root + name: model for root in TF_ROOTS for name, model in _TENSORFLOW.items()},
    **{root + name: model for root in _KERAS_ROOTS for name, model in _KERAS.items()},
    **each(
        "tensorflow_addons.layers keras_contrib.layers keras_contrib.layers.normalization "
        "keras_contrib.layers.normalization.instancenormalization",
        _model("keras", "addons"),
    ),
    "tensorflow.python.util.tf_export": _KERAS[".api_export"],
}
