"""`tf.layers` of TensorFlow 1: each function makes a Keras layer and calls it."""

from typing import Any

from ...intrinsics import keras, native
from .scopes import _apply


def _function(kind: str, shared: int, stem: str = "") -> Any:
    """The first `shared` parameters after the input are those of the layer too.

    One that has weights is named after `stem` in its scope.
    """

    def apply(inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if len(args) > shared and shared > 1:
            return native.unknown("so many arguments by position are not modelled")
        layer = getattr(keras.layers, kind)(*args[:shared], **kwargs)
        layer._follows_inputs = True
        if not stem:
            return layer(inputs)
        name, reuse = kwargs.get("name"), kwargs.get("reuse")
        return _apply(layer, inputs, name or (stem if reuse else None), stem, reuse)

    return apply


dense = _function("Dense", 3, "dense")
conv1d = _function("Conv1D", 6, "conv1d")
conv2d_transpose = _function("Conv2DTranspose", 4, "conv2d_transpose")
conv3d = _function("Conv3D", 6, "conv3d")
separable_conv2d = _function("SeparableConv2D", 7, "separable_conv2d")
max_pooling1d = _function("MaxPooling1D", 4)
max_pooling2d = _function("MaxPooling2D", 4)
max_pooling3d = _function("MaxPooling3D", 4)
average_pooling1d = _function("AveragePooling1D", 4)
average_pooling2d = _function("AveragePooling2D", 4)
average_pooling3d = _function("AveragePooling3D", 4)
batch_normalization = _function("BatchNormalization", 1, "batch_normalization")
dropout = _function("Dropout", 0)
flatten = _function("Flatten", 0)
conv2d = _function("Conv2D", 6, "conv2d")
Dense, Flatten, Dropout = keras.layers.Dense, keras.layers.Flatten, keras.layers.Dropout
Conv1D, Conv2D, Conv3D = keras.layers.Conv1D, keras.layers.Conv2D, keras.layers.Conv3D
MaxPooling2D, AveragePooling2D = keras.layers.MaxPooling2D, keras.layers.AveragePooling2D
BatchNormalization = keras.layers.BatchNormalization
