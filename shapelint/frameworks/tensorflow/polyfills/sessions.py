"""Graphs in the style of TensorFlow 1: placeholders and sessions."""

from typing import Any

from ...intrinsics import native, np, tf
from .pipelines import Dataset
from .structures import flattened, mapped, packed, ranked_like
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
        needed = flattened([_needed_by(each) for each in asked if not native.is_array(each)])
        results = native.replay(sources, given, asked + needed)
        values = [
            _fetched(result, bool(sources)) if native.is_array(each) else _no_tensor()
            for each, result in zip(asked, results, strict=False)
        ]
        return packed(fetches, values)


InteractiveSession = get_default_session = Session


def _fed(source: Any, value: Any) -> Any:
    """A tuple of tensors, such as a cell's state, is fed part by part."""
    if not native.is_sure(isinstance(source, tuple)):
        if native.is_sure(isinstance(value, list)) and not native.is_fixed(len(value) > 1):
            value = np.array(value)  # which takes a list of unknown length
        return [(source, ranked_like(value, source))]
    return [pair for at, each in enumerate(source) for pair in _fed(each, value[at])]


def _fetched(result: Any, is_fed: bool) -> Any:
    """A loss differs from batch to batch, however the batch was made."""
    value = native.as_kind(result, True)
    is_number = native.is_array(result) and native.is_unknown(value)
    return native.varies("it depends on the data", float) if is_number and is_fed else value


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


def group(*inputs: Any, name: Any = None) -> Any:
    return _Step([_needed_by(each) for each in flattened(inputs)])


def gradients(ys: Any, xs: Any, *args: Any, **kwargs: Any) -> Any:
    if not native.is_known(xs):
        return native.unknown("gradients are not followed", object)
    return [native.labelled("gradient", "unchanged", each) for each in flattened(xs)]


class _Optimizer(_Context):
    def minimize(self, loss: Any, *args: Any, **kwargs: Any) -> Any:
        return _Step(loss)

    def compute_gradients(self, loss: Any, *args: Any, **kwargs: Any) -> Any:
        self._losses = [*vars(self).get("_losses", ()), loss]
        return native.unknown("gradients are not followed", object)

    def apply_gradients(self, *args: Any, **kwargs: Any) -> Any:
        losses = vars(self).get("_losses", ())
        return _Step(losses[0] if len(losses) == 1 else None)


class _MovingAverage(_Context):
    def average(self, var: Any) -> Any:
        return native.labelled("average", "unchanged", var) if native.is_array(var) else var


class _Supervisor(_Context):
    def managed_session(self, *args: Any, **kwargs: Any) -> Any:
        return Session()

    prepare_or_wait_for_session = managed_session


def _batches(tensors: Any, batch_size: Any, *args: Any, **kwargs: Any) -> Any:
    """What a queue gives."""
    may_differ = ("enqueue_many", "shapes", "dynamic_pad", "allow_smaller_final_batch")
    if len(args) > 2 or not native.is_sure(not any(map(kwargs.get, may_differ))):
        return native.unknown("this form of a queue is not modelled")

    def stacked(sample: Any) -> Any:
        if not native.has_rank(sample):
            return native.unknown("the samples of a queue are not known")
        return native.labelled("batch", "shaped", sample, (batch_size, *native.sizes(sample)))

    batch = mapped(stacked, tensors)
    return batch[0] if native.is_sure(isinstance(batch, list) and len(batch) == 1) else batch


def _slices(tensor_list: Any, *args: Any, **kwargs: Any) -> Any:
    return list(Dataset.from_tensor_slices(tuple(tensor_list))._element)


class _Train(_Context):
    Supervisor, ExponentialMovingAverage = _Supervisor, _MovingAverage
    MonitoredSession = MonitoredTrainingSession = SingularMonitoredSession = Session
    batch = shuffle_batch = staticmethod(_batches)
    slice_input_producer = staticmethod(_slices)
    GradientDescentOptimizer = AdamOptimizer = MomentumOptimizer = _Optimizer
    RMSPropOptimizer = AdagradOptimizer = AdadeltaOptimizer = _Optimizer


train = _Train()


def _eval(tensor: Any, feed_dict: Any = None, session: Any = None) -> Any:
    return Session().run(tensor, feed_dict)
