"""The parts of `tf.nn` that are made of others."""

from typing import Any

from ...intrinsics import native, tf


def xw_plus_b(x: Any, weights: Any, biases: Any, name: Any = None) -> Any:
    return tf.nn.bias_add(tf.matmul(x, weights), biases)


def atrous_conv2d(value: Any, filters: Any, rate: Any, padding: Any, name: Any = None) -> Any:
    return tf.nn.conv2d(value, filters, 1, padding, dilations=rate)


def separable_conv2d(
    input: Any,
    depthwise_filter: Any,
    pointwise_filter: Any,
    strides: Any,
    padding: Any,
    *,
    data_format: Any = None,
    dilations: Any = None,
    name: Any = None,
) -> Any:
    spread = tf.nn.depthwise_conv2d(
        input, depthwise_filter, strides, padding, data_format, dilations
    )
    return tf.nn.conv2d(spread, pointwise_filter, 1, "VALID", data_format)


def crelu(features: Any, axis: Any = -1, name: Any = None) -> Any:
    return tf.concat([features, features], axis)


def nce_loss(weights: Any, biases: Any, labels: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """A loss for each row, from some of the classes."""
    if native.is_array(weights):
        inputs = tf.matmul(inputs, weights, transpose_b=True)
    return tf.reduce_sum(inputs, 1)


sampled_softmax_loss = nce_loss
