"""`tf.contrib.layers` and slim, whose functions take their defaults from `arg_scope`."""

from typing import Any

from ...intrinsics import keras, native, tf
from .scopes import _apply, variable_scope
from .toplevel import _Context

xavier_initializer = xavier_initializer_conv2d = keras.initializers.Initializer
variance_scaling_initializer = keras.initializers.Initializer

_defaults: Any = [{}]  # of each enclosing `arg_scope`: the keywords, by function


class arg_scope(_Context):  # noqa: N801
    def __init__(self, list_ops_or_scope: Any, **kwargs: Any) -> None:
        self._given, self._keywords = list_ops_or_scope, kwargs

    def __enter__(self) -> Any:
        table = self._given
        if native.is_unknown(_defaults[-1]):
            table = _defaults[-1]
        elif native.is_known(table) and not isinstance(table, dict):
            table = dict(_defaults[-1])
            for each in filter(native.is_function, self._given):
                table[each] = {**table.get(each, {}), **self._keywords}
        _defaults.append(table)
        return table

    def __exit__(self, *args: Any) -> None:
        _defaults.pop()


def add_arg_scope(func: Any) -> Any:
    def scoped(*args: Any, **kwargs: Any) -> Any:
        if not native.is_known(_defaults[-1]):
            return native.unknown("the defaults of an arg_scope are not known")
        return func(*args, **{**_defaults[-1].get(scoped, {}), **kwargs})

    return scoped


def _weighted(kind: str, stem: str, inputs: Any, options: Any, *args: Any, **kwargs: Any) -> Any:
    layer = getattr(keras.layers, kind)(*args, activation=options.get("activation_fn"), **kwargs)
    return _apply(layer, inputs, options.get("scope"), stem, options.get("reuse"))


def _layout(data_format: Any) -> Any:
    is_first = data_format is not None and data_format.startswith("NC")
    return "channels_first" if is_first else "channels_last"


@add_arg_scope
def fully_connected(inputs: Any, num_outputs: Any, activation_fn: Any = None, **kw: Any) -> Any:
    options = dict(kw, activation_fn=activation_fn)
    return _weighted("Dense", "fully_connected", inputs, options, num_outputs)


@add_arg_scope
def conv2d(
    inputs: Any,
    num_outputs: Any,
    kernel_size: Any,
    stride: Any = 1,
    padding: Any = "SAME",
    data_format: Any = None,
    rate: Any = 1,
    **kw: Any,
) -> Any:
    window = kernel_size, stride, padding.lower(), _layout(data_format), rate
    return _weighted("Conv2D", "Conv", inputs, kw, num_outputs, *window)


@add_arg_scope
def conv2d_transpose(
    inputs: Any,
    num_outputs: Any,
    kernel_size: Any,
    stride: Any = 1,
    padding: Any = "SAME",
    data_format: Any = None,
    **kw: Any,
) -> Any:
    window = kernel_size, stride, padding.lower(), None, _layout(data_format)
    return _weighted("Conv2DTranspose", "Conv2d_transpose", inputs, kw, num_outputs, *window)


@add_arg_scope
def separable_conv2d(
    inputs: Any,
    num_outputs: Any,
    kernel_size: Any,
    depth_multiplier: Any = 1,
    stride: Any = 1,
    padding: Any = "SAME",
    data_format: Any = None,
    rate: Any = 1,
    **kw: Any,
) -> Any:
    """Without `num_outputs` it is the depthwise part alone."""
    kind, own = (
        ("DepthwiseConv2D", ()) if num_outputs is None else ("SeparableConv2D", (num_outputs,))
    )
    window = kernel_size, stride, padding.lower()
    named = {
        "depth_multiplier": depth_multiplier,
        "data_format": _layout(data_format),
        "dilation_rate": rate,
    }
    return _weighted(kind, "SeparableConv2d", inputs, kw, *own, *window, **named)


convolution2d, convolution2d_transpose = conv2d, conv2d_transpose
separable_convolution2d = separable_conv2d
linear = relu = relu6 = fully_connected


def _pool(kind: str) -> Any:
    def pool(
        inputs: Any,
        kernel_size: Any,
        stride: Any = 2,
        padding: Any = "VALID",
        data_format: Any = None,
        outputs_collections: Any = None,
        scope: Any = None,
    ) -> Any:
        make = getattr(keras.layers, kind)
        layer = make(kernel_size, stride, padding.lower(), _layout(data_format))
        layer._follows_inputs = True
        return layer(inputs)

    return add_arg_scope(pool)


max_pool2d = _pool("MaxPooling2D")
avg_pool2d = _pool("AveragePooling2D")


def flatten(inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return keras.layers.Flatten()(inputs)


def dropout(inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return native.unchanged(inputs)


batch_norm = layer_norm = instance_norm = group_norm = softmax = dropout


def repeat(inputs: Any, repetitions: Any, layer: Any, *args: Any, **kwargs: Any) -> Any:
    with variable_scope(scope := kwargs.pop("scope", None), "Repeat"):
        for at in range(repetitions):
            inputs = layer(inputs, *args, scope=scope and f"{scope}_{at + 1}", **kwargs)
    return inputs


def stack(inputs: Any, layer: Any, stack_args: Any, **kwargs: Any) -> Any:
    with variable_scope(scope := kwargs.pop("scope", None), "Stack"):
        for at, each in enumerate(stack_args):
            args = each if isinstance(each, tuple | list) else (each,)
            inputs = layer(inputs, *args, scope=scope and f"{scope}_{at + 1}", **kwargs)
    return inputs


def one_hot_encoding(labels: Any, num_classes: Any, *args: Any, **kwargs: Any) -> Any:
    return tf.one_hot(labels, num_classes)
