"""Graphs in the style of TensorFlow 1: placeholders and sessions."""

from typing import Any

from ...intrinsics import native, tf
from .structures import flattened, packed
from .toplevel import _Context


def placeholder(dtype: Any, shape: Any = None, name: Any = None) -> Any:
    return native.placeholder(shape, name)


def placeholder_with_default(input: Any, shape: Any, name: Any = None) -> Any:
    return native.placeholder(shape, name)


class Session(_Context):
    __lacks__ = "*"

    def as_default(self) -> Any:
        return self

    def run(self, fetches: Any, feed_dict: Any = None, *args: Any, **kwargs: Any) -> Any:
        native.note_training_step()
        if not native.is_known(feed_dict):
            return native.unknown("what a session is fed is not known")
        pairs = [pair for each in (feed_dict or {}).items() for pair in _fed(*each)]
        fed = [value for _, value in pairs]
        if any(map(native.is_unknown, fed)) and not any(map(native.has_rank, fed)):
            return packed(fetches, [_no_tensor() for _ in flattened(fetches)])
        sources, given = [], []
        for source, value in pairs:
            if not native.is_array(source):
                return native.unknown("a tensor that is fed by name is not followed")
            declared = native.declared(source)
            if declared == () and not native.is_array(value):
                continue
            name = native.input_name(source) or "a tensor"
            sources.append(source)
            given.append(
                tf.convert_to_tensor(value)
                if declared is None
                else native.labelled(
                    "feed", "fit_input", value, declared, name, True, False, source
                )
            )
        asked = flattened(fetches)
        results = native.replay(sources, given, [_needed_by(each) for each in asked])
        values = [
            native.as_kind(result, True) if native.is_array(each) else _no_tensor()
            for each, result in zip(asked, results, strict=True)
        ]
        return packed(fetches, values)


InteractiveSession = Session


def _fed(source: Any, value: Any) -> Any:
    """A tuple of tensors, such as a cell's state, is fed part by part."""
    if not native.is_sure(isinstance(source, tuple)):
        return [(source, native.ranked(value))]
    return [pair for at, each in enumerate(source) for pair in _fed(each, value[at])]


def _no_tensor() -> Any:
    return native.unknown("what an operation gives is not known")


def _needed_by(fetch: Any) -> Any:
    return fetch._loss if not native.is_unknown(fetch) and isinstance(fetch, _Step) else fetch


class _Step:
    """What an optimizer makes of a loss."""

    def __init__(self, loss: Any) -> None:
        self._loss = loss

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        Session().run(self, feed_dict)


class _Optimizer(_Context):
    def minimize(self, loss: Any, *args: Any, **kwargs: Any) -> Any:
        return _Step(loss)

    def compute_gradients(self, loss: Any, *args: Any, **kwargs: Any) -> Any:
        self._losses = [*vars(self).get("_losses", ()), loss]
        return native.unknown("gradients are not followed", object)

    def apply_gradients(self, *args: Any, **kwargs: Any) -> Any:
        losses = vars(self).get("_losses", ())
        return _Step(losses[0] if len(losses) == 1 else None)


class _Train(_Context):
    GradientDescentOptimizer = AdamOptimizer = MomentumOptimizer = _Optimizer
    RMSPropOptimizer = AdagradOptimizer = AdadeltaOptimizer = _Optimizer


train = _Train()


def _eval(tensor: Any, feed_dict: Any = None, session: Any = None) -> Any:
    return Session().run(tensor, feed_dict)
