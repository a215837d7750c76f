"""Calling the lowerings from source, and the classes that hold their methods."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import cast

from shapelint.python.alternatives import on_each
from shapelint.python.costs import weigh
from shapelint.python.iteration import all_items
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES
from shapelint.python.values import (
    MISSING,
    OBJECT,
    Builtin,
    Class,
    Deferred,
    Found,
    Instance,
    Keywords,
    Property,
    Stream,
    Value,
    View,
    gap_in,
    plain,
)
from shapelint.tracing.operation import Site
from shapelint.tracing.recorder import Array
from shapelint.tracing.tracer import arrays_in
from shapelint.tracing.unknown import OneOf, OpenShape, SizesOf, Undecided, Unknown

from .folding import with_recipes
from .spans import drop_stale_span
from .table import Lowering
from .unknown_data import ranked_by_axes, shape_through

NDARRAY = "numpy.ndarray"

# These give no tensor, so none is lost with them.
_COUNTS = ("dim", "len__", "numel")
_QUERIES = (*_COUNTS, "shape", "size", "item")
_TESTS = ("__bool__", ".item", ".tolist")
_OPERATORS = {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "truediv": "div",
    "getitem": "index",
    "setitem": "assign",
}


def argument(vm: Machine, value: Value) -> Value:
    """A value as lowerings take it. A list of unknown length is unknown."""
    if type(value) in (list, tuple, Instance):
        try:
            weigh(vm, value, walks_ranges=False)
        except Undecided as error:
            return vm.undecided(error, object)
    return _argument(vm, value)


def _argument(vm: Machine, value: Value) -> Value:
    value = plain(value)
    if type(value) in (Stream, View):
        return argument(vm, all_items(vm, value))
    if type(value) is not list and type(value) is not tuple:
        return value
    if (why := gap_in(value)) is not None:
        return why.derived(object)
    vm.spend(len(value) // 4)
    items = [_argument(vm, each) for each in value]
    return items if type(value) is list else tuple(items)


def listed(value: Value) -> Sequence[Value]:
    """An argument that has to be a list or a tuple. Raises `Undecided`."""
    if isinstance(found := plain(value), list | tuple):
        return found
    raise Undecided(found.cause if type(found) is Unknown else "a list is not known")


def label_of(name: str) -> str:
    """What the user calls the operation: `add` for `__iadd__`."""
    word = name.rpartition(".")[2].strip("@")
    if not word.startswith("__"):
        return word
    word = word.strip("_")
    return _OPERATORS.get(word) or _OPERATORS.get(word[1:], word)


def lowered(
    vm: Machine,
    name: str,
    kind: str,
    function: Lowering,
    args: list[Value],
    kwargs: Keywords,
    site: Site | None = None,
) -> Value:
    """Call `function`, whose tensors are of the class `kind`. If it gives up, sight is lost."""
    tracer = vm.tracer
    for at, each in enumerate(args):
        if type(each) is Unknown and _has_choice(each):

            def with_option(option: Value, at: int = at) -> Value:
                given = [*args[:at], argument(vm, option), *args[at + 1 :]]
                return lowered(vm, name, kind, function, given, kwargs, site)

            if (found := on_each(vm, each, with_option)) is not MISSING:
                return found

    def work() -> Value:
        try:
            for each in arrays_in([args, list(kwargs.values())]):
                drop_stale_span(tracer, each)
                each.storage.is_tested |= name.endswith(_TESTS)
            given = ranked_by_axes(tracer, label_of(name), kind, args, kwargs)
            result = function(tracer, *given, **kwargs)
            if type(result) is Array and result.sizes is None:
                known = shape_through(tracer, label_of(name), kind, args, kwargs)
                tracer.note_shape(result, known or OpenShape())
            return cast(Value, with_recipes(tracer, name, args, kwargs, result))
        except Undecided as error:
            cause = error.cause
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            cause = vm.own_error(name, error)
        cause.place = cause.place or vm.place()
        if site is None and name.endswith(_QUERIES) and not name.endswith("reshape"):
            if name.endswith(("@shape", ".size")) and len(args) == 1 and not kwargs:
                return Unknown(cause, object, True, "", SizesOf(args[0]))
            return Unknown(cause, int if name.endswith(_COUNTS) else object, True)
        tracer.lost(cause, *arrays_in([args, list(kwargs.values())]))
        known = shape_through(tracer, label_of(name), kind, args, kwargs)
        return Unknown(cause, object, True, "", known)

    return tracer.call(label_of(name), work, site, kind)


def _has_choice(value: Unknown) -> bool:
    """Numbers are better served by a symbol, and None may be an argument's meaning."""
    options = value.detail.options if type(value.detail) is OneOf else ()
    return Array in map(type, options) and all(each is not None for each in options)


def array_class(
    name: str, methods: Mapping[str, Value], make: Callable[[str], Value], base: Class = OBJECT
) -> Class:
    """`make` gives the method of a dotted name, or None. One that it lacks is unknown."""
    cls = Class(name.rpartition(".")[2], (base,), dict(methods))

    def fallback(attribute: str) -> Found:
        if (getter := make(f"{name}.@{attribute}")) is not None:
            found: Value = Property(getter)
        elif (found := make(f"{name}.{attribute}")) is None:
            if attribute.startswith("_"):
                return MISSING
            found = Property(Builtin(attribute, partial(_not_modelled, f"{name}.{attribute}")))
        cls.attributes[attribute] = found
        return found

    cls.fallback = fallback
    return cls


def declare_class(kind: str, make: Callable[[Machine], Class], *other_names: str) -> None:
    """Each run makes its own class for the arrays of this `kind`."""
    NATIVES[f"class {kind}"] = Builtin(kind, make)
    for name in (kind, *other_names):
        NATIVES[name] = Deferred(partial(lambda own, vm: vm.array_class(own), kind))


def _not_modelled(name: str, vm: Machine, array: Array) -> Unknown:
    if name.endswith("_"):  # in place, and it may be one that changes the shape
        array.storage.is_written = True
    unknown = vm.harmless(name)
    unknown.cause.place = vm.place()
    return unknown
