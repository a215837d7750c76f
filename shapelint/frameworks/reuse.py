"""A model that is called again with the same shapes, and is unchanged, is not traced again.

Each module is traced at its first call, which gives it its nodes. From then on, the call of a like
module that the same line made stands for its own, so a stack of blocks costs what one does.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, cast

from shapelint.python import forks
from shapelint.python.fingerprints import Fingerprint, Likeness
from shapelint.python.machine import Machine
from shapelint.python.values import SHAPE_ERROR, Function, Instance, Value
from shapelint.symbolic import Expression, Size, Source, Symbol, is_known, substitute, symbol
from shapelint.symbolic.size import of_factor
from shapelint.tracing.operation import Conditional
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import OpenShape, Unknown

_WORTH_KEEPING = 300  # steps
_MOST_PARTS = 64
_MOST_STATES = 4


class _Summary:
    """All that a call can learn of a value. Sizes that data decides go by their order."""

    def __init__(self, vm: Machine, value: Value) -> None:
        self._tracer, self.is_whole = vm.tracer, True
        self.symbols: list[Symbol] = []
        self.arrays: list[tuple[Array, object]] = []
        self._numbers: dict[int, int] = {}  # by which `key is query` is told
        self.mutables: set[int] = set()  # the ids of its lists, dicts and tensors
        self.key = self._of(value)

    @property
    def is_current(self) -> bool:
        return all(array.sizes == sizes for array, sizes in self.arrays)

    def _of(self, value: object) -> Hashable:
        if type(value) in (list, dict, Array):
            self.mutables.add(id(value))
        match value:
            case Array(sizes=None):
                return (
                    self._of(tuple(self._tracer.open_shape(value))),
                    value.dtype,
                    value.is_guessed,
                )
            case Array(attributes=None):
                self.arrays.append((value, value.sizes))
                number = self._numbers.setdefault(id(value), len(self._numbers))
                known = self._tracer.propagator.tensors[value.name]
                values = (
                    None if value.storage.is_written else (known.values, known.span, value.recipe)
                )
                sizes = self._of(value.sizes)
                return number, value.kind, value.dtype, value.is_guessed, sizes, values
            case Unknown(stand_in=Array() as array):
                return self._of(array)
            case Unknown(stand_in=None, detail=None | OpenShape()):
                detail = value.detail and self._of(tuple(value.detail))
                return value.cause.reason, value.kind, value.name, detail
            case Dim(value=size):
                return self._of(size) if isinstance(size, int | Expression) else (size,)
            case Expression():
                return self._renamed(value)
            case None | bool() | int() | float() | str():
                return repr(value)
            case tuple() | list() if type(value) in (tuple, list) and len(value) <= _MOST_PARTS:
                return type(value), tuple(map(self._of, value))
            case dict() if len(value) <= _MOST_PARTS:
                return dict, self._of((*value.items(),))
        self.is_whole = False
        return None

    def _renamed(self, size: Expression) -> Hashable:
        if not size.is_known:
            return "?"
        own = sorted((e for e in size.symbols if e.source is Source.DATA), key=lambda e: e.name)
        self.symbols += (each for each in own if each not in self.symbols)
        numbered = {e: symbol(f"#{self.symbols.index(e)}", e.least, e.source) for e in own}
        return substitute(size, numbered), self._tracer.known.ranges.bounds(size)


class _Call(NamedTuple):
    symbols: list[Symbol]  # of its arguments
    result: Value
    functions: set[Function]
    state: Fingerprint
    is_certain: bool
    unknown_calls: int
    conditional: list[Conditional]  # its nodes that hang on no condition but those around it
    written: list[bool]  # for each tensor among its arguments


class Reuse:
    def __init__(self) -> None:
        self._calls: dict[Hashable, list[_Call]] = {}

    def call(self, vm: Machine, model: Instance, given: Value, work: Callable[[], Value]) -> Value:
        """The result of `work`, which calls `model` with what is `given`."""
        outer, is_new = vm.functions_run, "was_called" not in model.notes
        model.notes["was_called"] = True
        if (is_new and outer is not None) or not (before := _Summary(vm, given)).is_whole:
            return work()
        tracer, is_certain = vm.tracer, vm.tracer.evaluator.is_certain()
        maker = id(model.made_in[1] if model.made_in else model)
        key = maker, tracer.model_number, tracer.default_float, before.key
        calls = self._calls.setdefault(key, [])
        for each in (each for each in calls if not is_new and each.is_certain >= is_certain):
            vm.copies(len(each.state))
            if each.state.matches(Likeness([model], each.functions)):
                if outer is not None:
                    outer |= each.functions
                vm.unknown_calls += each.unknown_calls
                _repeat_nodes(vm, each.conditional)
                for (array, _), is_written in zip(before.arrays, each.written, strict=True):
                    array.storage.is_written |= is_written
                renamed = dict(zip(each.symbols, map(of_factor, before.symbols), strict=True))
                sizes = (size for size in each.state.sizes if isinstance(size, Expression))
                kept = {own: of_factor(own) for size in sizes for own in size.symbols}
                return _copy(vm, each.result, {**kept, **renamed})
        steps, unknown_calls, mark = vm.steps, vm.unknown_calls, len(tracer.conditional)
        functions, journal = set[Function](), forks.open_journal(vm)
        vm.functions_run = functions
        try:
            result = work()
        finally:
            forks.close(vm, journal)
            vm.functions_run = outer
            if outer is not None:
                outer |= functions
        if vm.steps - steps > _WORTH_KEEPING and before.is_current:
            state, count = Likeness([model], functions), vm.unknown_calls - unknown_calls
            has_effects = any(e.is_changed_in(journal) for e in (state, Fingerprint([given], ())))
            after = _Summary(vm, result)
            # A change to a copy of the result would not reach what it shares with others.
            is_shared = any(each in before.mutables or state.holds(each) for each in after.mutables)
            if not has_effects and after.is_whole and not is_shared:
                own = [e for e in tracer.conditional[mark:] if e.depth == vm.open_conditions]
                result_then = _copy(vm, result)
                written = [array.storage.is_written for array, _ in before.arrays]
                call = _Call(
                    before.symbols, result_then, functions, state, is_certain, count, own, written
                )
                calls[:] = [call, *calls][:_MOST_STATES]
        return result


def _repeat_nodes(vm: Machine, nodes: list[Conditional]) -> None:
    """The conditions of this call may uncover what those of the earlier one hid."""
    if nodes and not vm.is_caught(SHAPE_ERROR):
        vm.copies(len(nodes))
        depth = vm.open_conditions
        vm.tracer.conditional += (Conditional(each.node, each.fails, depth) for each in nodes)


def _copy(vm: Machine, value: Value, renamed: dict[Symbol, Size] | None = None) -> Value:
    match value:
        case Array() | Unknown(stand_in=Array()):
            array = vm.tracer.array(value)
            made = Array(vm.tracer, array.name, array.sizes, array.dtype, array.kind)
            made.storage.is_written = array.storage.is_written
            return made if renamed is None or made.sizes is None else _resized(vm, made, renamed)
        case Dim() if renamed is not None:
            return _size(vm, value, renamed)
        case Unknown():
            return value.derived(value.kind)
        case tuple():
            return tuple(_copy(vm, each, renamed) for each in value)
        case list():
            return vm.fresh([_copy(vm, each, renamed) for each in value])
        case dict():
            return vm.fresh({key: _copy(vm, each, renamed) for key, each in value.items()})
    return value


def _resized(vm: Machine, array: Array, renamed: dict[Symbol, Size]) -> Array:
    old, tracer = array.shape, vm.tracer
    new = [_size(vm, each, renamed) for each in old]
    if all(a is b for a, b in zip(old, new, strict=True)):
        return array
    made = tracer.call("result", lambda: tracer.shaped(array, new), is_shown=False)
    return made.alias(array.dtype, array.kind)


def _size(vm: Machine, size: Value, renamed: dict[Symbol, Size]) -> Value:
    """A size that came up in the earlier call need not be the same in this one."""
    if type(size) is not Dim or not isinstance(old := size.value, Expression):
        return size
    own = [each for each in old.symbols if each.source is not Source.INPUT]
    for each in (each for each in own if each not in renamed):
        renamed[each] = cast(Size, vm.tracer.unknowns.symbol(each.name, each.least or 0).value)
    if (new := substitute(old, renamed)) == old:
        return size
    # A formula cannot hold an input's symbol, which each analysis binds anew.
    is_stated = is_known(old) and len(own) == len(old.symbols)
    return Dim(vm.tracer, new, new) if is_stated else vm.tracer.unknowns.symbol("size")
