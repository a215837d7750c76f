"""Functions that TensorFlow traces into a graph: their Python runs once, and sees open sizes."""

from typing import Any

from ...intrinsics import native, tf
from .structures import flattened, mapped, packed


class TensorSpec:
    __lacks__ = "*"

    def __init__(self, shape: Any, dtype: Any = "float32", name: Any = None) -> None:
        self.shape, self.dtype, self.name = shape, dtype, name
        if native.is_known(shape) and shape is not None:
            self.shape = tf.TensorShape(shape)

    def _placeholder(self) -> Any:
        return native.placeholder(self.shape, self.name or "argument", is_local=True)


class _Trace:
    """The graph that `function` makes of `arguments`, among which are placeholders."""

    def __init__(self, function: Any, arguments: Any) -> None:
        self._sources, self.results = flattened(arguments), function(arguments)

    def __call__(self, arguments: Any) -> Any:
        pairs = zip(self._sources, flattened(arguments), strict=False)
        fed = [(old, new) for old, new in pairs if native.is_array(old) and old is not new]
        sources, given = [old for old, _ in fed], [new for _, new in fed]
        return packed(self.results, native.replay(sources, given, flattened(self.results)))


def _with_signature(func: Any, signature: Any) -> Any:
    specs, traces = flattened(signature), {}

    def traced(*args: Any, **kwargs: Any) -> Any:
        count = len(args) - len(signature)  # a method's first argument has no spec
        given = flattened(args[max(count, 0) :])
        if kwargs or count not in (0, 1) or len(given) != len(specs):
            return native.unknown("the arguments do not plainly follow the input_signature")
        if (key := native.signature(args[:count])) not in traces:
            opened = mapped(TensorSpec._placeholder, signature)
            traces[key] = _Trace(lambda each: func(*args[:count], *each), opened)
        return traces[key]([_fitted(*pair) for pair in zip(given, specs, strict=True)])

    return traced


def _fitted(value: Any, spec: Any) -> Any:
    if spec.shape is None:
        return tf.convert_to_tensor(value)
    return native.labelled("argument", "fit_input", value, spec.shape, "an argument", True, False)


def _traced_once(func: Any) -> Any:
    results: Any = {}

    def traced(*args: Any, **kwargs: Any) -> Any:
        key = native.signature([args, kwargs])
        if key not in results:
            results[key] = func(*args, **kwargs)
        return mapped(lambda each: each, results[key])

    return traced


def function(func: Any = None, input_signature: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Where it would make no difference, the function is simply followed at each call."""
    if func is None:
        return lambda decorated: function(decorated, input_signature)
    specs = flattened(input_signature)
    if all(native.is_sure(isinstance(each, TensorSpec)) for each in specs):
        traced = _with_signature(func, input_signature)
    elif native.writes_outside(func):
        traced = _traced_once(func)
    else:
        return func
    traced.__wrapped__ = func
    return traced
