"""The classes of TensorFlow's tensors and variables. A Keras tensor is the same to us."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import sequence
from shapelint.frameworks.arrays.calling import (
    NDARRAY,
    argument,
    array_class,
    declare_class,
    listed,
    lowered,
)
from shapelint.frameworks.arrays.dtypes import stated
from shapelint.frameworks.arrays.folding import with_recipes
from shapelint.frameworks.arrays.indexing import index, unpack
from shapelint.frameworks.arrays.natives import call, each_row
from shapelint.frameworks.arrays.queries import item, length, truth
from shapelint.frameworks.arrays.spans import extremes
from shapelint.frameworks.arrays.table import Lowering
from shapelint.python.imports import member
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, native
from shapelint.python.operators import truth as truth_of
from shapelint.python.values import Builtin, Class, Deferred, Function, Method, Property, Value
from shapelint.symbolic import Expression, Size, is_known, symbols_of
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, OpenShape, Undecided, Unknown

from ..functions.creation import as_tensor
from .functions import call_op
from .graphs import new_input
from .lowering import site_of
from .settings import note_shape
from .state import TENSOR, VARIABLE, state_of

_BINARY = {
    "add": "tf.add",
    "sub": "tf.subtract",
    "mul": "tf.multiply",
    "truediv": "tf.divide",
    "floordiv": "tf.math.floordiv",
    "mod": "tf.math.mod",
    "pow": "tf.pow",
    "matmul": "ops.matmul",  # which takes vectors, as some backends do
    "and": "tf.logical_and",
    "or": "tf.logical_or",
    "xor": "tf.math.logical_xor",
    "lt": "tf.less",
    "le": "tf.less_equal",
    "gt": "tf.greater",
    "ge": "tf.greater_equal",
}
_UNARY = {"neg": "tf.negative", "abs": "tf.abs", "invert": "tf.logical_not", "pos": "tf.identity"}
_QUERIES: dict[str, Lowering] = {
    "__len__": length,
    "__unpack__": unpack,
    "__bool__": truth,
    "__index__": item,
}
_DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 string"


def static_sizes(vm: Machine, array: Array) -> tuple[Value, ...]:
    """What `shape` shows. While a graph is built that is None for an open size.

    A layer's `call` runs again on data, and sees the sizes then. Raises `Undecided`.
    """
    shape, open_sizes = array.shape, state_of(vm).open_sizes
    if not open_sizes or vm.tracer.scopes:
        return shape
    assert array.sizes is not None

    def shown(size: Size, dim: Value) -> Value:
        if not is_known(size):
            return vm.give_up(Kind.NOT_MODELLED, "a size is not known")
        is_open = any(each.name in open_sizes for each in symbols_of(size))
        return None if is_open else size if type(size) is int else dim

    return tuple(map(shown, array.sizes, shape))


def _shape(vm: Machine, array: Array) -> Value:
    cls = member(vm, "tensorflow", "TensorShape")
    return vm.call(cls, [static_sizes(vm, array)], {})


@native("ops.shape", "native.static_shape")
def _static_shape(vm: Machine, x: Value) -> Value:
    if type(x) is Unknown:
        return x.derived()
    return static_sizes(vm, as_tensor(vm.tracer, argument(vm, x)))


def _operator(label: str, path: str, is_reflected: bool, vm: Machine, *sides: Value) -> Value:
    given = [argument(vm, each) for each in sides]
    return call_op(vm, path, label, given[::-1] if is_reflected else given, {})


def _equality(path: str, vm: Machine, array: Array, other: Value) -> Value:
    """Tensors of different shapes are unequal, which is no error."""
    if other is None or type(other) is str:
        return path == "tf.not_equal"
    if type(other) is Array and array.sizes != other.sizes and other.sizes != ():
        vm.open_conditions += 1
        try:
            return _operator("equal", path, False, vm, array, other)
        finally:
            vm.open_conditions -= 1
    return _operator("equal", path, False, vm, array, other)


def _subscript(vm: Machine, array: Array, key: Value) -> Value:
    vm.tracer.has_wrong_guess |= array.is_guessed and type(key) is not tuple
    tracer = vm.tracer
    parts = key if type(key) is tuple or type(key) is list else [key]
    items = [argument(vm, each) for each in parts]
    if any(type(each) is Array and each.sizes != () for each in items):
        raise Undecided("the values of a tensor decide a size")
    items = [tracer.item(each) if type(each) is Array else each for each in items]
    # As NumPy's, whose slices may step backwards too.
    found = tracer.call(
        "index", lambda: index(tracer, array, tuple(items)), site_of(vm, "index"), NDARRAY
    )
    return _as_class(
        with_recipes(tracer, "tf.__getitem__", [array, tuple(items)], {}, found), TENSOR
    )


def _as_class(array: Array, kind: str) -> Array:
    same = array.alias(array.dtype, kind)
    same.recipe = array.recipe
    return same


def _iterate(vm: Machine, array: Array) -> Value:
    return each_row(TENSOR, vm, array)


def _set_shape(vm: Machine, array: Array, shape: Value) -> None:
    """It can only add to what is known."""
    given = sequence(argument(vm, shape))
    if array.sizes is None:
        sizes = [vm.tracer.item(array) if n is None else n for n in given]
    elif len(given) == array.rank and not all(type(each) is int for each in array.sizes):
        known = zip(given, array.sizes, array.shape, strict=True)
        sizes = [own if n is None or type(size) is int else n for n, size, own in known]
    else:
        return
    if not vm.open_conditions:
        shaped = lowered(vm, "set_shape", TENSOR, type(vm.tracer).shaped, [array, sizes], {})
        if type(shaped) is Array:
            array.name, array.sizes = shaped.name, shaped.sizes


def _itself(vm: Machine, array: Array, *_: Value, **__: Value) -> Array:
    return array


def _assign(
    label: str, vm: Machine, array: Array, value: Value = None, *_: Value, **__: Value
) -> Array:
    """Keras broadcasts what it adds, so nothing stricter is demanded."""
    if type(value) is Array and value.sizes not in (None, array.sizes):
        _operator(label, "tf.add", False, vm, array, value)
    return array


def _to_numpy(vm: Machine, array: Array) -> Value:
    return vm.tracer.item(array) if array.sizes == () else _as_class(array, NDARRAY)


def _dtype(vm: Machine, array: Array) -> Value:
    return vm.harmless("the type of a tensor", object)


def _tensor_class(vm: Machine) -> Class:
    methods: dict[str, Lowering] = {
        "__getitem__": _subscript,
        "__iter__": _iterate,
        "__eq__": partial(_equality, "tf.equal"),
        "__ne__": partial(_equality, "tf.not_equal"),
        "get_shape": _shape,
        "set_shape": _set_shape,
        "numpy": _to_numpy,
        **{name: partial(call, TENSOR, name, query) for name, query in _QUERIES.items()},
        **{f"__{name}__": partial(_operator, name, path, False) for name, path in _UNARY.items()},
    }
    for name, path in _BINARY.items():
        label = "div" if name == "truediv" else name
        methods[f"__{name}__"] = partial(_operator, label, path, False)
        methods[f"__r{name}__"] = partial(_operator, label, path, True)
    members: dict[str, Value] = {name: Builtin(name, run, True) for name, run in methods.items()}
    getters: dict[str, Lowering] = {
        "shape": _shape,
        "dtype": _dtype,
        "ndim": partial(call, TENSOR, "@ndim", lambda rec, array: array.rank),
    }
    members |= {name: Property(Builtin(name, get)) for name, get in getters.items()}
    members["eval"] = Deferred(lambda: member(vm, "tensorflow", "_eval"))
    return array_class(TENSOR, members, lambda name: None)


def _variable(
    vm: Machine, cls: Class, initial_value: Value = None, *more: Value, **kwargs: Value
) -> Value:
    """A weight, whatever it starts from."""
    if type(initial_value) in (Function, Method):
        initial_value = vm.call(initial_value, [], {})
    is_validated = more[1] if len(more) > 1 else kwargs.get("validate_shape")
    if is_validated is False or kwargs.get("shape") is not None:
        raise Undecided("a variable may change its shape")
    source = lowered(vm, "Variable", TENSOR, as_tensor, [argument(vm, initial_value)], {})
    if type(source) is not Array or source.sizes is None:
        return source
    numbers = tuple(size for size in source.sizes if type(size) is int)
    if len(numbers) == len(source.sizes):
        made = vm.tracer.constant(numbers, source.dtype).alias(source.dtype, VARIABLE)
    else:
        made = source.alias(source.dtype, VARIABLE)
    made.attributes = source.attributes
    return made


def _variable_class(vm: Machine) -> Class:
    same = ("read_value", "initialized_value")
    members: dict[str, Value] = {name: Builtin(name, _itself, True) for name in same}
    for name in ("assign", "assign_add", "assign_sub"):
        members[name] = Builtin(name, partial(_assign, name), True)
    members["__new__"] = Builtin("Variable", _variable)
    return Class("Variable", (vm.array_class(TENSOR),), members)


@native("native.variable")
def _weight(vm: Machine, shape: Value, *positional: str) -> Value:
    """`positional` are the parameters of the call that the user makes it with."""
    sizes = list(sequence(argument(vm, shape)))
    if any(each is None for each in sizes):
        raise Undecided("a weight is made for a size that is open")
    sizes = [vm.tracer.item(n) if type(n) is Array else n for n in sizes]
    sizes = [n.pinned() if type(getattr(n, "value", None)) in (int, float) else n for n in sizes]
    sizes = [int(n) if type(n) is float else n for n in sizes]  # as TensorFlow 1 took them
    if all(type(size) is int and size >= 0 for size in sizes):
        made: Value = vm.tracer.constant(tuple(sizes), "float32")
    else:
        made = lowered(vm, "weight", TENSOR, type(vm.tracer).create, [sizes, "float32"], {})
    if type(made) is Array:
        made = made.alias("float32", VARIABLE)
        note_shape(vm, made, positional)
    return made


@native("native.data")
def _data(
    vm: Machine, label: str, sizes: Value, dtype: str, is_numpy: bool = False, holding: Value = None
) -> Value:
    """Arrays from outside the program. A string among `sizes` names a size that varies."""
    return new_input(
        vm, label, listed(argument(vm, sizes)), False, extremes(vm.tracer, holding)
    ).alias(stated(dtype, None), NDARRAY if is_numpy else TENSOR)


@native("native.as_kind")
def _as_kind(vm: Machine, value: Value, is_numpy: bool, dtype: Value = None) -> Value:
    if type(value) is not Array:
        return value
    if is_numpy and value.sizes == ():
        number: Value = vm.tracer.item(value)
        return number
    kind = NDARRAY if is_numpy else TENSOR
    return _as_class(value, kind) if dtype is None else value.alias(stated(dtype, None), kind)


@native("native.ranked")
def _ranked(vm: Machine, value: Value, *ranks: int) -> Value:
    """Data that is not known, as a tensor of one of these ranks, or of the one it was given."""
    if type(value) is Array and value.sizes is None and ranks:
        return vm.tracer.with_rank(value, ranks)
    if type(value) is not Unknown or value.kind not in (None, object) or value.name:
        return value
    is_shaped = type(value.detail) is OpenShape and value.detail.is_closed
    if not ranks and not is_shaped and type(value.stand_in) is not Array:
        return value
    array = vm.tracer.call("input", lambda: vm.tracer.with_rank(value, ranks), kind=TENSOR)
    return value if array.sizes is None else array.alias(array.dtype, TENSOR)


@native("native.ending_in")
def _ending_in(vm: Machine, data: Value, size: Value) -> Value:
    """Data of unknown rank, with this last size."""
    why = data if type(data) is Unknown else Unknown(vm.tracer.cause_of(vm.tracer.array(data)))
    has_rows = type(why.detail) is OpenShape and bool(why.detail.front)
    return why.derived(object, OpenShape((None,) * has_rows, (size,), kind=NDARRAY))


native("native.starting_with")(lambda vm, data, *sizes: data.derived(object, OpenShape(sizes)))


@native("native.has_first_sizes")
def _has_first_sizes(vm: Machine, x: Value) -> bool:
    """Past the count of samples, and no others."""
    shape = x.detail if type(x) is Unknown and x.stand_in is None else None
    if type(shape) is not OpenShape or shape.back or shape.holds_for_parts or not shape.kind:
        return False
    return any(type(each) is int for each in shape.front[1:])


native("native.has_last_size")(
    lambda vm, x: type(x) is Unknown and type(x.detail) is OpenShape and bool(x.detail.back)
)
native("native.is_number")(
    lambda vm, x: type(x) is not Unknown and not (type(x) is Dim and type(x.value) is Expression)
)


@native("native.required_count")
def _required_count(vm: Machine, function: Value) -> int | None:
    """Of the arguments by position. None if it may as well be called with more."""
    plain = function.function if type(function) is Method else function
    if type(plain) is not Function or plain.node.args.vararg or plain.node.args.defaults:
        return None
    return len(plain.node.args.posonlyargs + plain.node.args.args) - (plain is not function)


native("native.not_none")(
    lambda vm, x: x.derived(object, x.detail) if type(x) is Unknown and x.kind is None else x
)
native("native.another")(lambda vm, x: x.another() if type(x) is Unknown else x)


@native("tf.is_tensor", "ops.is_tensor")
def _is_tensor(vm: Machine, x: Value) -> Value:
    return x.derived(bool) if type(x) is Unknown else type(x) is Array and x.kind != NDARRAY


@native("native.read_as_dimension")
def _read_as_dimension(vm: Machine, size: Value) -> Value:
    """The number, if the line in hand asks a size for its `value`, as TensorFlow 1 lets it."""
    frame, node = vm.place()[:2]
    if not frame or not node or ".value" not in frame.code.lines[node.lineno - 1]:
        return None
    if type(size) is Dim and type(size.value) is int:
        return size.pinned()
    return size if type(size) is int else None


native("native.noted")(
    lambda vm, array: () if array.storage.is_written else tuple(array.attributes or ())
)
native("native.is_sure")(lambda vm, condition: truth_of(vm, condition) is True)
native("native.has_failed")(lambda vm: vm.tracer.has_error)
native("native.is_array")(lambda vm, value: type(value) is Array)
native("native.has_rank")(lambda vm, value: type(value) is Array and value.sizes is not None)
native("native.is_unknown")(lambda vm, value: type(value) is Unknown)

declare_class(TENSOR, _tensor_class, "tf.Tensor", "keras.KerasTensor")
declare_class(VARIABLE, _variable_class, "tf.Variable", "keras.Variable")
NATIVES.update({f"tf{at}.{name}": name for name in _DTYPES.split() for at in ("", ".dtypes")})
NATIVES.update({"tf.newaxis": None, "tf.half": "float16", "tf.double": "float64"})
