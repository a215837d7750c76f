"""The names at the top of TensorFlow that are no operation on tensors."""

from typing import Any

from ...intrinsics import keras, native
from .structures import flattened, mapped

zeros_initializer = ones_initializer = constant_initializer = keras.initializers.Initializer
random_normal_initializer = random_uniform_initializer = keras.initializers.Initializer
truncated_normal_initializer = keras.initializers.Initializer


class Dimension(int):
    """What TensorFlow 1 gives for a size."""

    @property
    def value(self) -> int:
        return int(self)


class TensorShape(tuple[Any, ...]):
    __lacks__ = "*"
    __immutable__ = True

    def __getitem__(self, key: Any) -> Any:
        found = list(self)[key]
        if isinstance(key, slice):
            return TensorShape(found)
        number = native.read_as_dimension(found)
        return found if number is None else Dimension(number)

    def __add__(self, other: Any) -> Any:
        return TensorShape([*self, *other])

    concatenate = __add__

    def __radd__(self, other: Any) -> Any:
        return TensorShape([*other, *self])

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, (list, tuple)) and list(self) == list(other)

    def __ne__(self, other: Any) -> Any:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def as_list(self) -> Any:
        return list(self)

    @property
    def rank(self) -> int:
        return len(self)

    ndims = rank

    @property
    def dims(self) -> Any:
        return [each if each is None else Dimension(each) for each in self]

    def num_elements(self) -> Any:
        count = 1
        for each in self:
            if each is None:
                return None
            count *= each
        return count


class _Context:
    __swallows__ = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"{name} is not modelled")


name_scope = device = control_dependencies = init_scope = _Context


class GradientTape(_Context):
    def gradient(self, target: Any, sources: Any, *args: Any, **kwargs: Any) -> Any:
        native.note_training_step()
        if native.is_array(sources):
            return native.labelled("gradient", "unchanged", sources)
        if native.is_sure(isinstance(sources, list) and len(sources) == 1):
            return [self.gradient(target, sources[0])]
        return native.unknown("gradients are not followed", object)


class Module:
    __lacks__ = "name_scope non_trainable_variables submodules with_name_scope"

    def __init__(self, name: Any = None) -> None:
        self.name = name

    @property
    def trainable_variables(self) -> Any:
        return native.in_file("weights are not read", object)

    variables = trainable_variables


def custom_gradient(f: Any) -> Any:
    return lambda *args, **kwargs: f(*args, **kwargs)[0]


def cond(pred: Any, true_fn: Any = None, false_fn: Any = None, *args: Any, **kwargs: Any) -> Any:
    return true_fn() if pred else false_fn()


def _in_any_round(value: Any) -> Any:
    if native.has_rank(value):
        return native.labelled("while_loop", "shaped", value, native.sizes(value))
    if native.is_known(value) and type(value) in (int, float, bool):
        return native.varies("it changes from round to round", type(value))
    return value


def while_loop(
    cond: Any,
    body: Any,
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: Any = 10,
    back_prop: Any = True,
    swap_memory: Any = False,
    maximum_iterations: Any = None,
    name: Any = None,
) -> Any:
    """One round is followed. If it changes no shape, then no other does."""
    lost = native.unknown("the shapes in a while_loop may change")
    if not native.is_sure(isinstance(loop_vars, (list, tuple))) or len(loop_vars) < 2:
        native.may_call(cond, body)
        return lost
    if native.is_sure(maximum_iterations == 0) or native.is_sure(cond(*loop_vars) is False):
        return loop_vars
    first = mapped(_in_any_round, loop_vars)
    before, after = flattened(first), flattened(body(*first))
    native.may_call(cond, body)
    is_steady = len(before) == len(after) and all(map(_is_as_before, before, after))
    return first if is_steady else lost


def _is_as_before(before: Any, after: Any) -> bool:
    if not native.has_rank(before):
        return native.is_unknown(before) is True
    return bool(
        native.has_rank(after) and native.is_sure(native.sizes(before) == native.sizes(after))
    )


def map_fn(fn: Any, elems: Any, *args: Any, **kwargs: Any) -> Any:
    if not native.has_rank(elems):
        return native.unknown("what map_fn goes through is not known")
    rows, *rest = native.sizes(elems)
    row = fn(native.labelled("map_fn", "shaped", elems, rest))
    if not native.has_rank(row):
        return native.unknown("what map_fn gives is not known")
    return native.labelled("map_fn", "shaped", row, (rows, *native.sizes(row)))


def where(condition: Any, x: Any = None, y: Any = None, name: Any = None) -> Any:
    """In TensorFlow 1 a vector picks whole rows."""
    if native.is_graph_mode() and x is not None:
        return native.labelled("where", "select_rows", condition, x, y)
    return native.where(condition, x, y)


def to_float(x: Any, name: Any = None) -> Any:
    return native.labelled("cast", "unchanged", x)


to_double = to_int32 = to_int64 = to_float
