"""Python's built-in names."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from functools import partial

from shapelint.tracing.recorder import Array, Dim, is_integer
from shapelint.tracing.unknown import Below, Kind, OptionalKeys, Undecided, Unknown

from . import objects, operators, scalars, strings
from .alternatives import combination, perhaps
from .attributes import (
    class_of,
    delete_attribute,
    get_attribute,
    probe_attribute,
    set_attribute,
    special,
)
from .callbacks import may_call
from .code import Owner
from .containers import sorted_items
from .instances import is_instance, is_subclass
from .iteration import all_items, counter, iterate, listed, opened, stream
from .joins import Join, blank, forget
from .machine import Machine
from .native import NATIVES, frozen, native, pure
from .operators import combined, decided, hashable, truth
from .series import series_of, side_by_side
from .subscripts import get_item, length
from .text import formatted, written
from .values import (
    CLASSES,
    EXCEPTIONS,
    MISSING,
    OBJECT,
    TYPE,
    Class,
    Deferred,
    Found,
    Function,
    Gap,
    Instance,
    Keywords,
    Module,
    Property,
    Stream,
    Super,
    Value,
    Wrapped,
    gap_in,
    plain,
    sample_of,
)

__all__ = ["objects", "scalars", "strings"]  # imported for the methods that they declare

_TYPES = (bool, int, float, complex, str, bytes, tuple, list, dict, set, frozenset, range, slice)
_NAMES: Keywords = {
    **{host.__name__: CLASSES[host] for host in _TYPES},
    **EXCEPTIONS,
    "object": OBJECT,
    "type": TYPE,
    "property": CLASSES[Property],
    "super": CLASSES[Super],
    "NotImplemented": NotImplemented,
    "Ellipsis": ...,
    "__debug__": True,
}
NATIVES.update({f"builtins.{name}": value for name, value in _NAMES.items()})

native("builtins.len")(length)
native("builtins.isinstance")(is_instance)
native("builtins.issubclass")(is_subclass)
native("builtins.print", "builtins.display", "builtins.breakpoint")(
    lambda vm, /, *args, **kwargs: None
)
native("builtins.staticmethod")(lambda vm, function: Wrapped(function, False))
native("builtins.classmethod")(lambda vm, function: Wrapped(function, True))
native("builtins.all")(lambda vm, items: combined(vm, True, iterate(vm, items)))
native("builtins.any")(lambda vm, items: combined(vm, False, iterate(vm, items)))
native("builtins.sorted")(lambda vm, items, **how: vm.fresh(sorted_items(vm, items, **how)))
native("builtins.repr")(lambda vm, value: written(vm, value, True))
native("builtins.format")(lambda vm, value, spec="": formatted(vm, value, spec))
native("builtins.hash")(
    lambda vm, value: (
        vm.give_up(Kind.VARIES, "a hash differs by run", of=int)
        if type(value) is str
        else hash(hashable(vm, value))
    )
)
native("builtins.id")(lambda vm, value: value.derived(int) if type(value) is Unknown else id(value))
native("builtins.input")(lambda vm, prompt="": vm.give_up(Kind.LAUNCH, "it is typed in", of=str))
for _host in (chr, ord, bin, hex, oct):
    native(f"builtins.{_host.__name__}")(pure(_host))


# Attributes


def _named(vm: Machine, name: Value) -> str:
    return str(frozen(vm, name))


def _if_set(value: Value, name: Value) -> Unknown | None:
    """Why it is open whether an object has an attribute, where only some paths gave it one."""
    why = gap_in(value.attributes) if type(value) is Instance else None
    is_optional = why is not None and type(why.detail) is OptionalKeys
    return why if why is not None and is_optional and perhaps(why, name) is not MISSING else None


@native("builtins.getattr")
def _getattr(vm: Machine, value: Value, name: Value, default: Found = MISSING) -> Value:
    if default is MISSING:
        return get_attribute(vm, value, _named(vm, name))
    found = probe_attribute(vm, value, _named(vm, name))
    if found is not MISSING and (why := _if_set(value, name)) is not None:
        return Join(vm, None, why).values(found, default)
    return default if found is MISSING else found


@native("builtins.hasattr")
def _hasattr(vm: Machine, value: Value, name: Value) -> Value:
    found = probe_attribute(vm, value, _named(vm, name))
    is_set = type(value) is Instance and plain(name) in value.attributes
    if (why := _if_set(value, name)) is not None:
        return why.derived(bool)
    return found.derived(bool) if type(found) is Unknown and not is_set else found is not MISSING


_SETTINGS = (type(None), bool, int, float, str, tuple, list, dict, Dim)


class Misplaced:
    """What `setattr` has put under a name that is not known, on an object that is not known."""

    def __init__(self) -> None:
        self.objects: list[Instance] = []


@native("builtins.setattr")
def _setattr(vm: Machine, target: Value, name: Value, value: Value) -> None:
    if type(name) is not Unknown:
        set_attribute(vm, target, _named(vm, name), value)
    elif type(target) is Instance:
        blank(vm, target.attributes, name.derived())
    elif type(target) is Unknown and type(value) is Instance:
        vm.state(Misplaced).objects.append(value)
    elif isinstance(target, Module | Class) and target.code and target.code.owner is Owner.USER:
        # A name that is not known is that of a setting, not of an import or a definition.
        own = target.variables if isinstance(target, Module) else target.attributes
        vm.touch(own)
        for key in [key for key in own if type(own[key]) in _SETTINGS and key[:2] != "__"]:
            own[key] = name.derived()


native("builtins.delattr")(lambda vm, target, name: delete_attribute(vm, target, _named(vm, name)))


@native("builtins.callable")
def _callable(vm: Machine, value: Value) -> Value:
    if type(value) is Unknown:
        return False if value.kind in (int, float, bool, str) else value.derived(bool)
    found = special(vm, value, "__call__")
    return (
        found.derived(bool)
        if type(found) is Unknown and type(value) is not Array
        else (found is not MISSING and type(found) is not Unknown)
    )


@native("builtins.vars", "builtins.locals")
def _vars(vm: Machine, value: Found = MISSING) -> Value:
    if value is MISSING and vm.frame is not None and vm.frame.function is not None:
        return {k: vm.force(v) if type(v) is Deferred else v for k, v in vm.frame.variables.items()}
    if value is MISSING or type(value) is Module:
        return _globals(vm, value)
    return get_attribute(vm, value, "__dict__")


@native("builtins.globals")
def _globals(vm: Machine, module: Found = MISSING) -> Value:
    assert vm.frame is not None
    return vm.call_builtin("_ModuleNames", vm.frame.module if module is MISSING else module)


@native("builtins.dir")
def _dir(vm: Machine, value: Value) -> Value:
    if type(value) is Module and value.is_modelled:  # a stand-in has the names of every version
        raise Undecided(f"the names in {value.name} depend on its version")
    if type(value) is Module:
        return _globals(vm, value)
    cls = value if type(value) is Class else class_of(vm, value)
    if not isinstance(value, Instance | Class) or any(c.stands_for is not None for c in cls.mro):
        raise Undecided("the names of an object are not known")
    names = {name for each in cls.mro for name in each.attributes}
    return [*sorted(names.union(map(str, all_items(vm, value.attributes))))]


# Numbers


@native("builtins.abs")
def _abs(vm: Machine, value: Value) -> Value:
    if type(value) in (Instance, Array) and (own := special(vm, value, "__abs__")) is not MISSING:
        return vm.call(own, [], {})
    return vm.compute("abs", value) if type(value) is Dim else pure(abs)(vm, value)


@native("builtins.round")
def _round(vm: Machine, number: Value, ndigits: Value = None) -> Value:
    if type(number) is Dim and ndigits is None:
        return vm.compute("round", number)
    if type(ndigits) is int and abs(ndigits) > 300:
        raise Undecided("a number is too large to follow", kind=Kind.BUDGET)
    return pure(round, int if ndigits is None else float)(vm, number, ndigits)


def _arithmetic(vm: Machine, kind: type, left: Value, right: Value) -> Value:
    return operators.binary(vm, operators.BINARY[kind], left, right)


@native("builtins.pow")
def _pow(vm: Machine, base: Value, exp: Value, mod: Value = None) -> Value:
    power = _arithmetic(vm, ast.Pow, base, exp)
    return power if mod is None else _arithmetic(vm, ast.Mod, power, mod)


@native("builtins.divmod")
def _divmod(vm: Machine, left: Value, right: Value) -> Value:
    return _arithmetic(vm, ast.FloorDiv, left, right), _arithmetic(vm, ast.Mod, left, right)


@native("builtins.sum")
def _sum(vm: Machine, items: Value, /, start: Value = 0) -> Value:
    for item in iterate(vm, items):
        if type(item) is Gap:
            is_number = type(item.item) in (int, float, bool, Dim) or (
                type(item.item) is Unknown and item.item.is_number
            )
            is_whole = is_integer(item.item) and is_integer(start)
            return item.why.derived(int if is_whole else float if is_number else None)
        start = _arithmetic(vm, ast.Add, start, item)
    return start


def _extreme(
    name: str, vm: Machine, *values: Value, key: Value = None, default: Found = MISSING
) -> Value:
    items = listed(vm, values[0]) if len(values) == 1 else list(values)
    if (why := gap_in(items)) is not None:
        items = [sample_of(each) for each in items]
        items += [] if default is MISSING else [default]
    unknown = why if why is not None else next((e for e in items if type(e) is Unknown), None)
    if unknown is not None and key is None and all(map(is_integer, items)):
        is_pair = name == "min" and why is None and len(items) == 2
        return combination(name, items[0], items[1], int) if is_pair else unknown.derived(int)
    if why is not None:
        raise Undecided(why.cause)
    if not items:
        return vm.fail("ValueError", f"{name} of nothing") if default is MISSING else default
    kinds = set(map(type, items))
    if key is None and Dim in kinds and kinds <= {Dim, int, float} and len(items) > 1:
        return vm.compute(name, *items)
    op = operators.COMPARISONS[ast.Lt if name == "min" else ast.Gt]
    keys = items if key is None else [vm.call(key, [each], {}) for each in items]
    best = 0
    for at in range(1, len(items)):
        if decided(vm, operators.ordered(vm, op, keys[at], keys[best])):
            best = at
    return items[best]


for _name in ("min", "max"):
    native(f"builtins.{_name}")(partial(_extreme, _name))


# Iterators


@native("builtins.iter")
def _iter(vm: Machine, value: Value) -> Value:
    if type(value) is Instance and special(vm, value, "__next__") is not MISSING:
        return value
    source = opened(vm, value)
    return source if type(source) is Stream else stream(vm, iterate(vm, source), series_of(source))


@native("builtins.next")
def _next(vm: Machine, source: Value, default: Found = MISSING) -> Value:
    if type(source) is Unknown:
        return source.derived()
    return objects.next_item(
        vm, source if type(source) is Stream else stream(vm, iterate(vm, source)), default
    )


@native("builtins.enumerate")
def _enumerate(vm: Machine, iterable: Value, start: Value = 0) -> Value:
    source = opened(vm, iterable)

    def pairs() -> Iterator[Value]:
        for count, item in enumerate(iterate(vm, source)):
            if type(item) is Gap:
                yield Gap(item.why, (counter(vm), item.item))
            else:
                yield _arithmetic(vm, ast.Add, start, count), item

    counts = range(start, start + sys.maxsize) if type(start) is int else None
    return stream(vm, pairs(), side_by_side(counts, series_of(source)))


def _zipped(vm: Machine, sources: tuple[Value, ...]) -> Iterator[Value]:
    for row in zip(*(iterate(vm, each) for each in sources), strict=False):
        gap = next((each for each in row if type(each) is Gap), None)
        if gap is None:
            yield row
        else:
            yield Gap(gap.why, tuple(e.item if type(e) is Gap else gap.why.derived() for e in row))


@native("builtins.zip")
def _zip(vm: Machine, *iterables: Value, strict: Value = False) -> Value:
    sources = tuple(opened(vm, each) for each in iterables)
    return stream(vm, _zipped(vm, sources), side_by_side(*map(series_of, sources)))


@native("builtins.map")
def _map(vm: Machine, function: Value, *sources: Value) -> Value:
    def results() -> Iterator[Value]:
        for row in _zipped(vm, sources):
            result = vm.call(function, all_items(vm, sample_of(row)), {})
            yield Gap(row.why, result) if type(row) is Gap else result

    return stream(vm, results())


@native("builtins.filter")
def _filter(vm: Machine, function: Value, items: Value) -> Value:
    def kept() -> Iterator[Value]:
        for item in iterate(vm, items):
            if type(item) is Gap or decided(
                vm, item if function is None else vm.call(function, [item], {})
            ):
                yield item

    return stream(vm, kept())


@native("builtins.reversed")
def _reversed(vm: Machine, value: Value) -> Value:
    if type(value) is Instance and (own := special(vm, value, "__reversed__")) is not MISSING:
        return vm.call(own, [], {})
    if type(value) is range:
        return _iter(vm, value[::-1])
    items = listed(vm, value)
    why = gap_in(items)
    return stream(vm, iter(items[::-1] if why is None else [Gap(why, get_item(vm, items, -1))]))


# What polyfills use to say that something is not known


native("native.is_known")(
    lambda vm, value: type(value) is not Unknown and gap_in(plain(value)) is None
)
native("native.is_fixed")(lambda vm, value: type(truth(vm, value)) is bool)
native("native.is_function")(lambda vm, value: type(value) is Function)
native("native.may_call")(lambda vm, *functions: may_call(vm, functions))
native("native.forget")(
    lambda vm, reason, *values: forget(vm, values, vm.give_up(Kind.NOT_MODELLED, reason))
)


@native("native.any_number_of")
def _any_number_of(vm: Machine, item: Value, reason: str) -> Value:
    return [Gap(vm.give_up(Kind.NOT_MODELLED, reason), item)]


@native("native.place_below")
def _place_below(vm: Machine, limit: Value, reason: str = "it is random") -> Value:
    return Unknown(vm.give_up(Kind.VARIES, reason).cause, int, True, "", Below(limit))


def _not_known(
    why: Kind, vm: Machine, reason: Value, of: Class | None = None, advice: str = ""
) -> Value:
    """Calling it changes nothing. `of` is `int`, `float`, `bool`, `str` or `object`."""
    cause = vm.give_up(why, reason if type(reason) is str else "a value is not known", advice).cause
    return Unknown(cause, None if of is None else of.host or object, True)


native("native.unknown")(partial(_not_known, Kind.NOT_MODELLED))
native("native.varies")(partial(_not_known, Kind.VARIES))
native("native.in_file")(partial(_not_known, Kind.FILE))
native("native.not_given")(partial(_not_known, Kind.LAUNCH))
