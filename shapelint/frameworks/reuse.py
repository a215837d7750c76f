"""A model that is called again with the same shapes, and is unchanged, is not traced again."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from shapelint.python import forks
from shapelint.python.fingerprints import Fingerprint
from shapelint.python.machine import Machine
from shapelint.python.values import Function, Instance, Value
from shapelint.symbolic import Expression, Symbol
from shapelint.tracing.recorder import Array, Dim

_WORTH_KEEPING = 300  # steps
_MOST_PARTS = 64


class _NotComparable(Exception):
    pass


class _Summary(NamedTuple):
    shapes: Hashable
    symbols: set[Symbol]


class _Call(NamedTuple):
    result: Value
    functions: set[Function]
    state: Fingerprint
    is_certain: bool
    unknown_calls: int


class Reuse:
    def __init__(self) -> None:
        self._calls: dict[Hashable, list[_Call]] = {}

    def call(self, vm: Machine, model: Instance, given: Value, work: Callable[[], Value]) -> Value:
        """The result of `work`, which calls `model` with what is `given`."""
        before = None if vm.functions_run is not None else _summary(vm, given)
        if before is None:
            return work()
        tracer, is_certain = vm.tracer, vm.tracer.evaluator.is_certain()
        key = id(model), tracer.model_number, tracer.default_float, before.shapes
        calls = self._calls.setdefault(key, [])
        for each in (each for each in calls if each.is_certain >= is_certain):
            vm.copies(len(each.state))
            if each.state.matches(Fingerprint([model], each.functions)):
                vm.unknown_calls += each.unknown_calls
                return _copy(vm, each.result)
        steps, unknown_calls, failures = vm.steps, vm.unknown_calls, tracer.failures
        functions, journal = set[Function](), forks.open_journal(vm)
        vm.functions_run = functions
        try:
            result = work()
        finally:
            forks.close(vm, journal)
            vm.functions_run = None
        if tracer.failures > failures or vm.steps - steps < _WORTH_KEEPING:
            return result
        # Another call need not share a size that came up in this one.
        after, state = _summary(vm, result), Fingerprint([model], functions)
        is_implied = after is not None and after.symbols <= before.symbols
        if is_implied and _summary(vm, given) == before and not state.is_changed_in(journal):
            count = vm.unknown_calls - unknown_calls
            calls[:] = _Call(_copy(vm, result), functions, state, is_certain, count), *calls[:3]
        return result


def _summary(vm: Machine, value: Value) -> _Summary | None:
    sizes: list[object] = []
    try:
        shapes = _shapes(vm, value, sizes)
    except _NotComparable:
        return None
    return _Summary(shapes, {s for n in sizes if isinstance(n, Expression) for s in n.symbols})


def _shapes(vm: Machine, value: Value, sizes: list[object]) -> Hashable:
    """All that a call can learn of a value. `sizes` gets those of its tensors."""
    match value:
        case Array(sizes=shape) if shape is not None and not value.attributes:
            sizes += shape
            known = vm.tracer.propagator.tensors[value.name]
            values = None if value.storage.is_written else known.values
            return value.kind, value.dtype, value.is_guessed, shape, values, known.span
        case Dim():
            sizes.append(value.value)
            return type(value.value), value.value
        case None | bool() | int() | float() | str():
            return type(value), value
        case tuple() | list() if type(value) in (tuple, list) and len(value) <= _MOST_PARTS:
            return type(value), tuple(_shapes(vm, each, sizes) for each in value)
        case dict() if len(value) <= _MOST_PARTS:
            return dict, _shapes(vm, [*value.items()], sizes)
    raise _NotComparable


def _copy(vm: Machine, value: Value) -> Value:
    match value:
        case Array():
            made = Array(value.recorder, value.name, value.sizes, value.dtype, value.kind)
            made.storage.is_written = value.storage.is_written
            return made
        case tuple():
            return tuple(_copy(vm, each) for each in value)
        case list():
            return vm.fresh([_copy(vm, each) for each in value])
        case dict():
            return vm.fresh({key: _copy(vm, each) for key, each in value.items()})
    return value
