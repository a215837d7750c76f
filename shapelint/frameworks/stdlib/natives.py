"""The natives of the standard library, and those that its polyfills need."""

from __future__ import annotations

import ast
import keyword
import math
import re
import string
from functools import partial, reduce
from urllib.parse import urlsplit

from shapelint.python import operators
from shapelint.python.attributes import lookup, special
from shapelint.python.calls import signature_of
from shapelint.python.costs import weigh
from shapelint.python.imports import required_module
from shapelint.python.iteration import all_items
from shapelint.python.lazy_modules import Binder
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, frozen, native, pure
from shapelint.python.subscripts import index_of
from shapelint.python.values import (
    CLASSES,
    OTHERS,
    Builtin,
    Class,
    Found,
    Function,
    Gap,
    Instance,
    Method,
    Module,
    Property,
    Value,
    Wrapped,
)
from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from . import regular_expressions

_WAITS = re.compile(r"\b(wait|wait_for|acquire|recv|sleep)\(|(?i:queue)")

__all__ = ["regular_expressions"]  # imported for the native that it declares

# math


_PURE = (
    "acos asin atan atan2 cos cosh sin sinh tan tanh exp expm1 log log2 log10 log1p erf fabs "
    "degrees radians hypot copysign fmod isclose isfinite isinf isnan trunc gcd isqrt fsum"
)
for _name in _PURE.split():
    native(f"math.{_name}")(
        pure(getattr(math, _name), bool if _name.startswith("is") and _name != "isqrt" else float)
    )
NATIVES.update({f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")})
NATIVES.update(
    {
        f"string.{name}": getattr(string, name)
        for name in ("ascii_letters", "ascii_lowercase", "ascii_uppercase", "digits")
    }
)


def _on_sizes(name: str, kind: type, vm: Machine, value: Value) -> Value:
    if type(value) is not Dim:
        return pure(getattr(math, name), kind)(vm, value)
    try:
        return vm.compute(name, value)
    except Undecided as error:
        return vm.undecided(error, kind)


for _name, _kind in {"ceil": int, "floor": int, "sqrt": float}.items():
    native(f"math.{_name}")(partial(_on_sizes, _name, _kind))


@native("math.pow")
def _pow(vm: Machine, base: Value, exponent: Value) -> Value:
    return operators.binary(
        vm, operators.BINARY[ast.Pow], vm.call(CLASSES[float], [base], {}), exponent
    )


@native("math.prod")
def _prod(vm: Machine, items: Value, start: Value = 1) -> Value:
    for item in all_items(vm, items):
        start = operators.binary(vm, operators.BINARY[ast.Mult], start, item)
    return start


@native("math.lcm")
def _lcm(vm: Machine, *numbers: Value) -> Value:
    """Pair by pair, so that it stops where the result grows too large."""
    one: Value = 1
    return reduce(partial(pure(math.lcm, int), vm), numbers, one)


@native("math.factorial")
def _factorial(vm: Machine, count: Value) -> Value:
    return _prod(vm, range(1, index_of(vm, count) + 1))


@native("math.comb")
def _comb(vm: Machine, n: Value, k: Value) -> Value:
    vm.allocate(index_of(vm, n) ** 2)
    return pure(math.comb, int)(vm, n, k)


# operator, types and importlib

native("native.split_url")(pure(lambda url: tuple(urlsplit(url))))
native("keyword.iskeyword")(pure(keyword.iskeyword, bool))
for _op in operators.BINARY.values():
    native(f"operator.{_op.name}", f"operator.{_op.name}_")(
        partial(lambda op, vm, a, b: operators.binary(vm, op, a, b), _op)
    )
    native(f"operator.i{_op.name}")(
        partial(lambda op, vm, a, b: operators.in_place(vm, op, a, b), _op)
    )
for _op in operators.COMPARISONS.values():
    native(f"operator.{_op.name}")(
        partial(lambda op, vm, a, b: operators.ordered(vm, op, a, b), _op)
    )
native("operator.index")(lambda vm, value: value if type(value) is Dim else index_of(vm, value))
for _name, _host in {
    "Function": Function,
    "Lambda": Function,
    "Method": Method,
    "Module": Module,
    "BuiltinFunction": Builtin,
    "None": type(None),
}.items():
    NATIVES[f"types.{_name}Type"] = CLASSES[_host]


@native("importlib.import_module", "native.import_module")
def _import_module(vm: Machine, name: Value, package: Value = None) -> Value:
    dotted = frozen(vm, name)
    level = len(dotted) - len(dotted.lstrip("."))
    above = frozen(vm, package).split(".") if level else []
    return required_module(
        vm, ".".join(filter(None, [*above[: len(above) - level + 1], dotted[level:]]))
    )


@native("native.module_names")
def _module_names(vm: Machine, module: Module) -> Value:
    """Of a module that has been run. One that is bound lazily has not listed them."""
    vm.spend(len(module.variables) // 4)
    if module.is_modelled or type(module.binder) is Binder or OTHERS in module.variables:
        return vm.give_up(Kind.NOT_MODELLED, "the list of a module's names is not known")
    names: list[Value] = list(module.variables)
    if module.stars:
        names.append(Gap(vm.give_up(Kind.NOT_MODELLED, "`import *` binds more names", of=str)))
    return names


# Reflection, for the polyfills

native("native.is_in_library")(lambda vm: vm.place().library is not None)
native("native.defines")(lambda vm, cls, name: name in cls.attributes)
native("native.is_descriptor")(lambda vm, value: type(value) in (Function, Property, Wrapped))


@native("native.is_plain")
def _is_plain(vm: Machine, value: Value) -> bool:
    vm.spend(1 + weigh(vm, value) if type(value) is tuple else 1)
    return type(value) in (int, float, bool, str, type(None), Class) or (
        type(value) is tuple and all(_is_plain(vm, each) for each in value)
    )


@native("native.has_handler")
def _has_handler(vm: Machine, function: Value) -> bool:
    return type(function) is not Function or any(
        isinstance(each, ast.ExceptHandler) for each in ast.walk(function.node)
    )


@native("native.may_wait")
def _may_wait(vm: Machine, work: Value) -> bool:
    """Whether a thread may wait for what another has yet to do, going by the text of its file."""
    function = work.function if type(work) is Method else work
    if type(function) is not Function:
        return True
    vm.spend(len(function.code.text) // 1000)
    return _WAITS.search(function.code.text) is not None


@native("native.local_names")
def _local_names(vm: Machine, function: Function) -> tuple[int, tuple[str, ...]]:
    """`co_argcount` and `co_varnames`."""
    node, signature = function.node, signature_of(function)
    if "local_names" not in node.__dict__:
        stores = (n.id for n in ast.walk(node) if type(n) is ast.Name and type(n.ctx) is ast.Store)
        names = (*signature.names, signature.rest, signature.more_keywords, *stores)
        node.__dict__["local_names"] = tuple(dict.fromkeys(filter(None, names)))
    return len(signature.positional), node.__dict__["local_names"]


@native("native.parameters")
def _parameters(vm: Machine, function: Found) -> list[Value]:
    """For each: its name, its kind as `inspect` numbers them, and a function for any default."""
    is_bound = type(function) in (Method, Class, Instance)
    if type(function) is Class:
        function = lookup(vm, function.mro, "__init__")
    elif type(function) is Instance:
        function = special(vm, function, "__call__")
    function = function.function if type(function) is Method else function
    while type(function) is Function and "__wrapped__" in function.attributes:
        function = function.attributes["__wrapped__"]
    if type(function) is not Function:
        return [
            Gap(
                function
                if type(function) is Unknown
                else vm.give_up(Kind.NOT_MODELLED, "a signature is not known")
            )
        ]
    positional, by_keyword, names, rest, more = signature_of(function)[:5]
    kinds = [(name, int(name in by_keyword)) for name in positional[is_bound:]] + [(rest, 2)]
    kinds += [(name, 3) for name in names[len(positional) :]] + [(more, 4)]

    def getter(value: Value) -> Builtin:
        return Builtin("default", lambda vm: vm.forced(value))

    return [
        (n, kind, *([getter(function.defaults[n])] if n in function.defaults else []))
        for n, kind in kinds
        if n
    ]
