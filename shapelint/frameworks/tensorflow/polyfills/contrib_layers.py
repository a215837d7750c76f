"""`tf.contrib.layers`. Its windows take their defaults from scopes, and are not followed."""

from typing import Any

from ...intrinsics import keras, native

xavier_initializer = xavier_initializer_conv2d = keras.initializers.Initializer
variance_scaling_initializer = keras.initializers.Initializer


def flatten(inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return keras.layers.Flatten()(inputs)


def fully_connected(inputs: Any, num_outputs: Any, *args: Any, **kwargs: Any) -> Any:
    return keras.layers.Dense(num_outputs)(inputs)


def dropout(inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return native.unchanged(inputs)


batch_norm = layer_norm = dropout
