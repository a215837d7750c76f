"""Declaring the functions and methods that the evaluator supplies itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Undecided, Unknown

from .costs import weigh
from .machine import Machine
from .values import Builtin, Class, Gap, Value, gap_in, plain

_Run = TypeVar("_Run", bound=Callable[..., Any])

# By dotted name, as in `math.floor`. Those under `native.` are for the polyfills alone.
NATIVES: dict[str, Value] = {}

_PLAIN = (int, float, bool, complex, str, bytes, type(None), range, slice)


def native(*names: str) -> Callable[[_Run], _Run]:
    def register(run: _Run) -> _Run:
        for name in names:
            NATIVES[name] = Builtin(name.removeprefix("builtins."), run)
        return run

    return register


def method(cls: Class, *names: str) -> Callable[[_Run], _Run]:
    def register(run: _Run) -> _Run:
        for name in names:
            cls.attributes[name] = Builtin(f"{cls.name}.{name}", run, name != "__new__")
        return run

    return register


def frozen(vm: Machine, value: Value) -> Value:
    """A copy of plain data that a pure function of the host may see. Raises `Undecided`."""
    weigh(vm, value)
    return _frozen(vm, value)


def _frozen(vm: Machine, value: Value) -> Value:
    value = plain(value)
    kind = type(value)
    vm.spend()
    if kind in _PLAIN:
        return value
    if kind is Dim:
        return value.pinned()
    if kind is Array:
        return frozen(vm, vm.tracer.item(value))
    if kind in (Unknown, Gap) or gap_in(value) is not None:
        why = value if kind is Unknown else value.why if kind is Gap else gap_in(value)
        assert why is not None
        raise Undecided(why.cause)
    if isinstance(value, dict):
        return {_frozen(vm, key): _frozen(vm, each) for key, each in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return (tuple if isinstance(value, tuple) else kind)(_frozen(vm, each) for each in value)
    raise Undecided("an object is given where plain data is needed")


def pure(function: Callable[..., Any], kind: type | None = None) -> Callable[..., Value]:
    """A function of the host that only computes, for plain arguments. `kind` is its result's."""

    def run(vm: Machine, *args: Value, **kwargs: Value) -> Value:
        try:
            result = function(*frozen(vm, args), **frozen(vm, kwargs))
            vm.allocate(len(result) if isinstance(result, str | bytes | list) else 0)
            if type(result) is int:
                weigh(vm, result)
        except Undecided as error:
            return vm.undecided(error, kind)
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            name = type(error).__name__
            return vm.fail(
                name if type(error).__module__ == "builtins" else "ValueError", str(error)
            )
        return result

    return run
