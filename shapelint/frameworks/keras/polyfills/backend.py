"""`keras.backend` and `keras.config`, where they differ from `keras.ops`."""

from typing import Any

from ...intrinsics import keras, native, tf

int_shape = native.static_shape
image_data_format = native.data_format
set_image_data_format = native.set_data_format
get_uid = native.count
name_scope = tf.name_scope
shape = tf.shape
constant = tf.constant
placeholder_with_default = tf.identity
pow = tf.pow
map_fn = tf.map_fn
gradients = tf.gradients
reverse = tf.reverse
l2_normalize = tf.math.l2_normalize
random_normal = tf.random.normal
random_uniform = tf.random.uniform
dropout = native.unchanged


def floatx() -> str:
    return "float32"


def epsilon() -> float:
    return 1e-7


def backend() -> Any:
    return native.unknown("the backend is not known", str)


def clear_session(free_memory: bool = True) -> None:
    native.clear_names()


def set_image_dim_ordering(ordering: str) -> None:
    native.set_data_format("channels_first" if ordering == "th" else "channels_last")


def image_dim_ordering() -> str:
    return "th" if native.data_format() == "channels_first" else "tf"


def is_keras_tensor(x: Any) -> Any:
    return native.is_array(x) and bool(native.source_inputs(x))


def variable(value: Any, *args: Any, **kwargs: Any) -> Any:
    return tf.Variable(value)


def ndim(x: Any) -> Any:
    return len(native.sizes(x))


def concatenate(tensors: Any, axis: Any = -1) -> Any:
    return tf.concat(tensors, axis)


def expand_dims(x: Any, axis: Any = -1) -> Any:
    return tf.expand_dims(x, axis)


def argmax(x: Any, axis: Any = -1) -> Any:
    return tf.argmax(x, axis)


argmin = argmax


def cumsum(x: Any, axis: Any = 0) -> Any:
    return tf.cumsum(x)


cumprod = cumsum


def reshape(x: Any, shape: Any) -> Any:
    return tf.reshape(x, shape)


def flatten(x: Any) -> Any:
    return tf.reshape(x, [-1])


def batch_flatten(x: Any) -> Any:
    return tf.reshape(x, [native.sizes(x)[0], -1])


def permute_dimensions(x: Any, pattern: Any) -> Any:
    return tf.transpose(x, pattern)


def dot(x: Any, y: Any) -> Any:
    return keras.ops.dot(x, y)


def gather(reference: Any, indices: Any) -> Any:
    return tf.gather(reference, indices)


def repeat(x: Any, n: Any) -> Any:
    return tf.tile(tf.expand_dims(x, 1), [1, n, 1])


def repeat_elements(x: Any, rep: Any, axis: Any) -> Any:
    return tf.repeat(x, rep, axis)


def tile(x: Any, n: Any) -> Any:
    return keras.ops.tile(x, n)


def bias_add(x: Any, bias: Any, data_format: Any = None) -> Any:
    if (data_format or native.data_format()) == "channels_first":
        return native.unchanged(x)
    return x + bias


def binary_crossentropy(target: Any, output: Any, from_logits: bool = False) -> Any:
    return target * output


def batch_dot(x: Any, y: Any, axes: Any = None) -> Any:
    """Up to Keras 2.2.4 all but the last two axes were batch axes, and now only the first is."""
    if max(ndim(x), ndim(y)) > 3:
        return native.unknown("batch_dot on more than 3 axes depends on the version of Keras")
    return native.batch_dot(x, y, axes)


def placeholder(shape: Any = None, ndim: Any = None, *args: Any, **kwargs: Any) -> Any:
    sizes = (None,) * ndim if shape is None and ndim else shape
    return native.placeholder(sizes, kwargs.get("name"))


def function(inputs: Any, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    def run(values: Any) -> Any:
        if not native.is_sure(isinstance(inputs, list) and isinstance(values, list)):
            return native.unknown("this form of a backend function is not modelled")
        pairs = zip(inputs, values, strict=False)
        fed = {x: _evened(x, value) for x, value in pairs if native.has_rank(x)}
        return tf.Session().run(outputs, fed)

    return run


def _evened(source: Any, value: Any) -> Any:
    """Some versions run the function as a model, which adds or drops a last axis of 1."""
    if not native.has_rank(value):
        return value
    declared = native.declared(source)
    return native.labelled("input", "fit_input", value, declared, "an input", False, True)


def in_train_phase(x: Any, alt: Any, training: Any = None) -> Any:
    is_training = native.varies("it depends on the phase", bool) if training is None else training
    chosen = x if is_training else alt
    return chosen() if native.is_function(chosen) else chosen
