"""`tf.layers` of TensorFlow 1: each function makes a Keras layer and calls it."""

from typing import Any

from ...intrinsics import keras, native


def _function(kind: str, shared: int) -> Any:
    """The first `shared` parameters after the input are those of the layer too."""

    def apply(inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if len(args) > shared and shared > 1:
            return native.unknown("so many arguments by position are not modelled")
        layer = getattr(keras.layers, kind)(*args[:shared], **kwargs)
        layer._follows_inputs = True
        return layer(inputs)

    return apply


dense = _function("Dense", 3)
conv1d = _function("Conv1D", 6)
conv2d_transpose = _function("Conv2DTranspose", 4)
conv3d = _function("Conv3D", 6)
separable_conv2d = _function("SeparableConv2D", 7)
max_pooling1d = _function("MaxPooling1D", 4)
max_pooling2d = _function("MaxPooling2D", 4)
max_pooling3d = _function("MaxPooling3D", 4)
average_pooling1d = _function("AveragePooling1D", 4)
average_pooling2d = _function("AveragePooling2D", 4)
average_pooling3d = _function("AveragePooling3D", 4)
batch_normalization = _function("BatchNormalization", 1)
dropout = _function("Dropout", 0)
flatten = _function("Flatten", 0)
conv2d = _function("Conv2D", 6)
Dense = keras.layers.Dense
Flatten = keras.layers.Flatten
