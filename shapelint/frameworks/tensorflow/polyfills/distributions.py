"""The distributions of a policy, from `tf.distributions` or TensorFlow Probability."""

from typing import Any

from ...intrinsics import native, tf


def _drawn(like: Any, sample_shape: Any) -> Any:
    front = sample_shape if isinstance(sample_shape, tuple | list) else (sample_shape,)
    for count in reversed(front):
        like = tf.repeat(tf.expand_dims(like, 0), count, 0)
    return like


class _Distribution:
    __lacks__ = "*"
    _batch: Any  # a tensor of its batch's shape

    def sample(self, sample_shape: Any = (), seed: Any = None, name: Any = None) -> Any:
        return _drawn(self.entropy(), sample_shape)

    def entropy(self, name: Any = None) -> Any:
        return native.labelled("distribution", "unchanged", self._batch)

    def log_prob(self, value: Any, name: Any = None) -> Any:
        return tf.subtract(value, self.entropy())

    prob = log_prob


class Normal(_Distribution):
    def __init__(self, loc: Any, scale: Any, *args: Any, **kwargs: Any) -> None:
        self.loc, self.scale, self._batch = loc, scale, tf.multiply(loc, scale)

    mean = mode = stddev = variance = _Distribution.entropy


class Categorical(_Distribution):
    def __init__(self, logits: Any = None, probs: Any = None, *args: Any, **kwargs: Any) -> None:
        self._batch = tf.reduce_sum(logits if probs is None else probs, -1)
