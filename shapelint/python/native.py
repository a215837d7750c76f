"""Declaring the functions and methods that the evaluator supplies itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Undecided, Unknown

from .costs import weigh
from .machine import Machine
from .values import Builtin, Class, Gap, TensorShape, Value, WouldRaise, gap_in, plain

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


def frozen(vm: Machine, value: object) -> Any:
    """A copy of plain data that a pure function of the host may see. Raises `Undecided`."""
    weigh(vm, cast(Value, value))
    return _frozen(vm, cast(Value, value))


def _frozen(vm: Machine, value: Value) -> object:
    vm.spend()
    value = plain(value)
    if type(value) in _PLAIN:
        return value
    if (why := gap_in(value)) is not None:
        raise Undecided(why.cause)
    match value:
        case Dim():
            return value.pinned()
        case Array():
            return frozen(vm, vm.tracer.item(value))
        case Unknown(cause=cause) | Gap(why=Unknown(cause=cause)):
            raise Undecided(cause)
        case dict():
            return {_frozen(vm, key): _frozen(vm, each) for key, each in value.items()}
        case list() | set() | frozenset() | TensorShape():
            kind: Callable[[Any], object] = tuple if type(value) is TensorShape else type(value)
            return kind(_frozen(vm, each) for each in value)
        case tuple() if type(value) is tuple:
            return tuple(_frozen(vm, each) for each in value)
    raise Undecided("an object is given where plain data is needed")


def text_of(vm: Machine, value: Value) -> str:
    """An argument that has to be text. Raises `Undecided`."""
    if type(found := value if type(value) is str else frozen(vm, value)) is not str:
        raise WouldRaise(f"a value of type {type(found).__name__} is given where text is needed")
    return found


def pure(function: Callable[..., Any], kind: type | None = None) -> Callable[..., Value]:
    """A function of the host that only computes, for plain arguments. `kind` is its result's."""

    def run(vm: Machine, *args: Value, **kwargs: Value) -> Value:
        try:
            result: Value = function(*frozen(vm, args), **frozen(vm, kwargs))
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
