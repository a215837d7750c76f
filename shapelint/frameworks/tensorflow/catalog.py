"""The modelled modules of TensorFlow. Those that are Keras's too are in its catalog."""

from shapelint.frameworks.stand_in import StandIn, each

ROOTS = ("tensorflow", "tensorflow.compat.v1", "tensorflow.compat.v2")


def _model(prefix: str, *polyfills: str) -> StandIn:
    return StandIn(tuple(f"tensorflow.{name}" for name in polyfills), "tensorflow.natives", prefix)


_MODULES = {
    "": _model("tf", "toplevel", "sessions", "scopes", "functions", "records"),
    **{
        f".{name}": _model(f"tf.{name}")
        for name in ("linalg", "random", "dtypes", "bitwise", "compat", "contrib")
    },
    ".image": _model("tf.image", "images"),
    ".io": _model("tf.io", "images", "records"),
    **each(".distributions .contrib.distributions", _model("keras", "distributions")),
    ".math": _model("tf.math", "top_k"),
    ".nn": _model("tf.nn", "top_k", "nn", "cells"),
    **each(".nn.rnn_cell .contrib.rnn", _model("keras", "cells")),
    **each(".contrib.seq2seq .contrib.legacy_seq2seq", _model("keras", "sequences")),
    ".estimator": _model("keras", "estimators"),
    ".estimator.inputs": _model("keras", "estimators"),
    **each(".data .contrib.data", _model("keras", "pipelines")),
    ".layers": _model("keras", "v1_layers"),
    **each(".contrib.layers .contrib.slim .contrib.framework", _model("keras", "contrib_layers")),
    **each(
        ".examples .examples.tutorials .examples.tutorials.mnist "
        ".examples.tutorials.mnist.input_data",
        _model("keras", "datasets"),
    ),
}
MODELS = {root + name: model for root in ROOTS for name, model in _MODULES.items()}
# Programs of TensorFlow 1 import public names from the modules that defined them.
MODELS |= each(
    "tensorflow.python tensorflow.python.ops tensorflow.python.framework", _model("keras")
)
for _public, _inner in {
    "": "framework.ops framework.dtypes framework.constant_op ops.array_ops ops.math_ops "
    "ops.init_ops ops.random_ops ops.variable_scope",
    ".nn": "ops.nn ops.nn_ops ops.rnn",
    ".nn.rnn_cell": "ops.rnn_cell ops.rnn_cell_impl",
}.items():
    MODELS |= {f"tensorflow.python.{name}": _MODULES[_public] for name in _inner.split()}
MODELS["tf_slim"] = MODELS["tensorflow.contrib.slim"]
MODELS["tensorflow_datasets"] = _model("keras.datasets", "datasets")
MODELS["tensorflow_probability.distributions"] = MODELS["tensorflow.distributions"]
