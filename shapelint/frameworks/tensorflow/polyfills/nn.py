"""The parts of `tf.nn` that are made of others."""

from typing import Any

from ...intrinsics import native, tf
from .structures import mapped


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


class _Cell:
    """A recurrent cell of TensorFlow 1: the size of its output, and those of its state."""

    def __init__(self, num_units: Any, *args: Any, **kwargs: Any) -> None:
        self.output_size = self.state_size = num_units

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        return mapped(lambda size: tf.zeros([batch_size, size]), self.state_size)


GRUCell = BasicRNNCell = _Cell


class LSTMCell(_Cell):
    def __init__(self, num_units: Any, *args: Any, **kwargs: Any) -> None:
        self.output_size = kwargs.get("num_proj") or num_units
        self.state_size = (num_units, self.output_size)
        if kwargs.get("state_is_tuple") is False:
            self.state_size = num_units + self.output_size


BasicLSTMCell = LSTMCell


class MultiRNNCell(_Cell):
    def __init__(self, cells: Any, state_is_tuple: bool = True) -> None:
        self.output_size = cells[-1].output_size
        self.state_size = tuple(each.state_size for each in cells)
        if not state_is_tuple:
            self.state_size = native.unknown("a joined state is not modelled")


def DropoutWrapper(cell: Any, *args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return cell


def dynamic_rnn(cell: Any, inputs: Any, *args: Any, time_major: bool = False, **kwargs: Any) -> Any:
    outputs = native.labelled("dynamic_rnn", "with_last_axis", inputs, cell.output_size)
    rows = native.sizes(inputs)[1 if time_major else 0]
    return outputs, mapped(
        lambda n: native.labelled("state", "shaped", inputs, (rows, n)), cell.state_size
    )


def static_rnn(cell: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    outputs = [
        native.labelled("static_rnn", "with_last_axis", each, cell.output_size) for each in inputs
    ]
    return outputs, cell.zero_state(native.sizes(inputs[0])[0], None)
