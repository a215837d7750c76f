"""The parts of `keras.ops` that are made of others."""

from typing import Any

from ...intrinsics import keras, native, tf

cond = tf.cond


def ndim(x: Any) -> Any:
    return len(native.sizes(x))


def convert_to_numpy(x: Any) -> Any:
    return native.as_kind(x, True)


def separable_conv(
    inputs: Any, depthwise_kernel: Any, pointwise_kernel: Any, *args: Any, **kwargs: Any
) -> Any:
    spread = keras.ops.depthwise_conv(inputs, depthwise_kernel, *args, **kwargs)
    layout = args[2] if len(args) > 2 else kwargs.get("data_format")
    return keras.ops.conv(spread, pointwise_kernel, data_format=layout)
