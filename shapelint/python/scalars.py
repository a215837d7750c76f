"""The methods and constructors of numbers, text, ranges and slices."""

from __future__ import annotations

from functools import partial

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Below, Undecided, Unknown

from .attributes import special
from .containers import as_instance_of
from .costs import scan
from .expressions import mapping
from .iteration import all_items, counter
from .machine import Machine
from .native import method, pure, text_of
from .operators import truth
from .subscripts import index_of
from .text import format_text, written
from .values import CLASSES, MISSING, Builtin, Class, Gap, Instance, Property, Value, plain

STR = CLASSES[str]
_HOST_METHODS = {
    str: "capitalize casefold count endswith find index isalnum isalpha isdecimal isdigit "
    "isidentifier islower isnumeric isspace isupper lower partition removeprefix removesuffix "
    "split splitlines startswith swapcase title upper",
    int: "bit_count bit_length",
    float: "as_integer_ratio is_integer",
}
for _host, _names in _HOST_METHODS.items():
    for _name in _names.split():
        method(CLASSES[_host], _name)(pure(getattr(_host, _name)))


def _searched(name: str, vm: Machine, self: Value, /, *args: Value, **kwargs: Value) -> Value:
    """These may hold each character of the text against each of the argument."""
    sought = plain(args[0] if args else kwargs.get("sep"))
    if type(sought) is str:
        scan(vm, len(text_of(vm, self)) * len(sought))
    return pure(getattr(str, name))(vm, self, *args, **kwargs)


for _name in ("lstrip", "rfind", "rindex", "rpartition", "rsplit", "rstrip", "strip"):
    method(STR, _name)(partial(_searched, _name))


@method(STR, "encode")
def _encode(vm: Machine, self: Value, encoding: Value = "utf-8", errors: Value = "strict") -> Value:
    """Some other codecs take quadratic time."""
    if not text_of(vm, encoding).lower().startswith(("utf", "ascii", "latin")):
        raise Undecided("an encoding is not modelled")
    return pure(str.encode)(vm, self, encoding, errors)


def _widened(name: str, vm: Machine, self: Value, width: Value, *fill: Value) -> Value:
    vm.allocate(index_of(vm, width))
    return pure(getattr(str, name))(vm, self, width, *fill)


for _name in ("center", "ljust", "rjust", "zfill"):
    method(STR, _name)(partial(_widened, _name))


@method(STR, "replace")
def _replace(vm: Machine, self: Value, old: Value, new: Value, count: Value = -1) -> Value:
    text, sought, put = (text_of(vm, each) for each in (self, old, new))
    vm.allocate(len(text) + text.count(sought) * len(put))
    return text.replace(sought, put, index_of(vm, count))


@method(STR, "join")
def _join(vm: Machine, self: Value, parts: Value) -> Value:
    try:
        glue, *texts = (text_of(vm, each) for each in (self, *all_items(vm, parts)))
        vm.allocate(sum(map(len, texts)) + len(glue) * len(texts))
    except Undecided as error:
        return vm.undecided(error, str)
    return glue.join(texts)


@method(STR, "format")
def _format(vm: Machine, self: Value, /, *args: Value, **kwargs: Value) -> Value:
    try:
        return format_text(vm, text_of(vm, self), args, kwargs)
    except Undecided as error:
        return vm.undecided(error, str)


method(STR, "format_map")(
    lambda vm, self, values: format_text(vm, text_of(vm, self), (), mapping(vm, values))
)


@method(STR, "__new__")
def _str(vm: Machine, cls: Class, value: Value = "") -> Value:
    try:
        return as_instance_of(vm, cls, written(vm, value))
    except Undecided as error:
        return vm.undecided(error, str)


def _number(host: type, vm: Machine, cls: Class, value: Value = 0, *base: Value) -> Value:
    if type(value) is Array:
        value = vm.tracer.item(value)
    elif (
        type(value) is Instance
        and (own := special(vm, value, f"__{host.__name__}__")) is not MISSING
    ):
        value = vm.call(own, [], {})
    if type(value) is Unknown and value.kind is host and cls is CLASSES[host]:
        return value
    if type(value) is not Dim:
        return as_instance_of(vm, cls, pure(host, host)(vm, value, *base))
    try:
        return vm.compute(host.__name__, value)
    except Undecided as error:
        return vm.undecided(error, host)


for _host in (int, float):
    method(CLASSES[_host], "__new__")(partial(_number, _host))
method(CLASSES[bool], "__new__")(lambda vm, cls, value=False: truth(vm, value))
method(CLASSES[complex], "__new__")(lambda vm, cls, *parts: pure(complex)(vm, *parts))
method(CLASSES[slice], "__new__")(lambda vm, cls, *ends: slice(*ends))


@method(CLASSES[range], "__new__")
def _range(vm: Machine, cls: Class, *ends: Value) -> Value:
    try:
        return range(*[index_of(vm, each) for each in ends])
    except Undecided as error:
        why = vm.undecided(error)
        start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
        is_rising = type(start) is type(step) is int and min(start, step - 1) >= 0
        return [Gap(why, counter(vm, Below(stop) if is_rising else None))]


for _host in (slice, range):
    for _name in ("start", "stop", "step"):
        _read = partial(lambda name, vm, self: getattr(self, name), _name)
        CLASSES[_host].attributes[_name] = Property(Builtin(_name, _read))
# NumPy's scalars are plain numbers here, and have this too.
for _host in (int, float):
    method(CLASSES[_host], "item")(lambda vm, self: self)
