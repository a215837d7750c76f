"""Making a batch of a sample, and what a trainer needs to call a model."""

from __future__ import annotations

import builtins
from functools import partial
from itertools import zip_longest
from typing import cast

from shapelint.frameworks.arrays.arguments import fixed
from shapelint.frameworks.arrays.calling import NDARRAY
from shapelint.frameworks.arrays.dtypes import of_number
from shapelint.frameworks.arrays.spans import extremes
from shapelint.frameworks.torch.modules import inside
from shapelint.limits import MAX_LISTED_ARGUMENTS, MAX_RANK
from shapelint.python.alternatives import on_each
from shapelint.python.calls import signature_of
from shapelint.python.costs import weigh
from shapelint.python.expressions import mapping
from shapelint.python.fingerprints import Fingerprint
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import (
    MISSING,
    Function,
    Gap,
    Instance,
    Method,
    Value,
    gap_in,
    plain,
    sample_of,
)
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, OpenShape, Unknown


@native("native.batches.collate")
def _collate(
    vm: Machine, sample: Value, first_size: Value, is_always: Value, columns: Value = ()
) -> Value:
    """The batch is a symbol unless every batch is as large as the first.

    `columns` has a tensor or a range for each part of a sample, with the values of a whole epoch.
    """
    weigh(vm, sample, MAX_LISTED_ARGUMENTS, walks_ranges=False)
    tracer, count = vm.tracer, fixed(first_size)
    batch = count if count is not None and is_always is True else tracer.batch_symbol(count)
    line = tracer.evaluator.site("batch", None).origin.line

    def stacked(value: Value, name: str, column: Value = None) -> Value:
        vm.spend()
        inner, span = plain(value), extremes(tracer, column)
        if (
            type(inner) is Unknown
            and (each := on_each(vm, inner, partial(stacked, name=name))) is not MISSING
        ):
            return each
        if type(inner) is Array and inner.sizes is not None:
            if all(isinstance(size, int) for size in inner.sizes):
                made = tracer.input(name, (batch, *inner.sizes), inner.dtype, line, span)
                tracer.samples[made.name] = inner.name
                return made
            rows = tracer.input(name, (batch,), inner.dtype, line)
            return tracer.call(
                "collate", lambda: tracer.shaped(rows, rows.shape + inner.shape, inner)
            )
        if type(inner) in (int, float, bool, Dim) or (type(inner) is Unknown and inner.is_number):
            dtype = of_number(inner)
            return tracer.input(
                name, (batch,), "float64" if dtype == "float32" else dtype, line, span
            )
        if gap_in(inner) is None and isinstance(inner, dict):
            return {
                key: stacked(each, key if type(key) is str else name) for key, each in inner.items()
            }
        if gap_in(value) is None and isinstance(value, tuple | list):
            names = (
                ("inputs", "labels") if len(value) == 2 and name == "batch" else [name] * len(value)
            )
            held = columns if value is sample and type(columns) is tuple else ()
            return [stacked(*each) for each in zip_longest(value, names, held[: len(value)])]
        if type(inner) is str or (type(inner) is Unknown and inner.kind is str):
            why = vm.give_up(Kind.VARIES, "a text is data", of=str)
            return [Gap(why, why.another())]
        if not isinstance(inner, Array | Unknown):
            return vm.give_up(Kind.NOT_MODELLED, "a sample holds no tensor")
        why = inner if isinstance(inner, Unknown) else Unknown(tracer.cause_of(inner))
        is_array = type(inner) is Array or type(why.detail) is OpenShape
        own = tracer.open_shape(inner) if is_array else OpenShape(holds_for_parts=True)
        (size,) = tracer.input(name, (batch,), None, line).shape
        return why.derived(None, own._replace(front=(size, *own.front), kind="torch.Tensor"))

    return stacked(sample, "batch")


@native("native.batches.count_open_sizes")
def _count_open_sizes(vm: Machine, sample: Value) -> int:
    """A tensor of unknown rank counts as having them all."""
    vm.spend()
    match plain(sample):
        case Array(sizes=tuple(sizes)):
            return sum(not isinstance(each, int) for each in sizes)
        case Unknown(detail=OpenShape(front, back)):
            return MAX_RANK - sum(fixed(each) is not None for each in (*front, *back))
        case Array() | Unknown(kind=None | builtins.object):
            return MAX_RANK
        case list(parts) | tuple(parts) | dict(parts):
            values = parts.values() if isinstance(parts, dict) else parts
            return sum(_count_open_sizes(vm, each) for each in values)
    return 0


@native("native.batches.differing_shapes")
def _differing_shapes(vm: Machine, one: Value, other: Value) -> Value:
    """The first two shapes at one place of two samples that cannot be stacked, or None."""
    vm.spend()
    match plain(one), plain(other):
        case Array(sizes=tuple(left)), Array(sizes=tuple(right)):
            are_fixed = all(type(each) is int for each in (*left, *right))
            return cast(Value, (left, right)) if are_fixed and left != right else None
        case dict(these), dict(those):
            pairs = [(each, those.get(key)) for key, each in these.items()]
        case (list(firsts) | tuple(firsts), list(seconds) | tuple(seconds)):
            pairs = list(zip(firsts, seconds, strict=False))
        case _:
            return None
    return next(filter(None, (_differing_shapes(vm, *pair) for pair in pairs)), None)


@native("native.batches.last_sizes")
def _last_sizes(vm: Machine, image: Unknown) -> Value:
    return (None, None, *(image.detail.back if type(image.detail) is OpenShape else ()))[-2:]


@native("native.batches.with_last_sizes")
def _with_last_sizes(vm: Machine, image: Unknown, height: Value, width: Value) -> Value:
    """It may be a picture or a tensor, with any axes before these."""
    return image.derived(object, OpenShape(back=(height, width)))


@native("native.batches.with_first_sizes")
def _with_first_sizes(vm: Machine, source: Array | Unknown, sizes: list[Value]) -> Value:
    """An array that is made from one of unknown rank, with any axes after these."""
    cause = source.cause if isinstance(source, Unknown) else vm.tracer.cause_of(source)
    return Unknown(cause, object, True, "", OpenShape(tuple(sizes), kind=NDARRAY))


@native("native.batches.once")
def _once(vm: Machine, loader: Instance, make: Value) -> Value:
    """Each epoch gets the same tensors until the data changes."""
    notes = loader.notes
    if "state" not in notes or not notes["state"].matches(
        Fingerprint([loader], notes["functions"])
    ):
        outer, functions = vm.functions_run, set[Function]()
        vm.functions_run = functions
        try:
            notes["batch"] = vm.call(make, [], {})
        finally:
            vm.functions_run = outer
        notes |= {"functions": functions, "state": Fingerprint([loader], functions)}
    if vm.functions_run is not None:
        vm.functions_run |= notes["functions"]
    vm.copies(len(notes["state"]))
    batch: Value = notes["batch"]
    return batch.copy() if isinstance(batch, list | dict) else batch


@native("native.batches.arguments_of_caller")
def _arguments_of_caller(vm: Machine) -> Value:
    """With those of the subclasses' constructors that led to it, which win."""
    frame = vm.frame.caller if vm.frame else None
    if frame is None or frame.function is None or not frame.arguments:
        return vm.give_up(Kind.NOT_MODELLED, "the hyperparameters are not known")
    owner, found = frame.arguments[0], dict[str, Value]()
    while frame and frame.function and frame.arguments and frame.arguments[0] is owner:
        if frame.function.name == "__init__":
            signature = signature_of(frame.function)
            found |= {name: frame.variables.get(name) for name in signature.names[1:]}
            found |= mapping(vm, frame.variables.get(signature.more_keywords or "", {}))
        frame = frame.caller
    return found


@native("native.batches.hook")
def _hook(vm: Machine, hook: Value, *args: Value) -> Value:
    """Call one of Lightning's hooks, whose last parameters differ between its versions."""
    if type(hook) is Method and type(hook.function) is Function:
        signature = signature_of(hook.function)
        names = signature.positional[1:]
        spare = [vm.give_up(Kind.VARIES, "it is any loader or optimiser", of=int)] * len(names)
        args = (*args, *spare)[: max(len(names), len(args) if signature.rest else 0)]
    return vm.call(hook, args, {})


@native("native.batches.step")
def _step(vm: Machine, model: Instance, step: Value, *args: Value) -> Value:
    with inside(vm, model, step, is_step=True):
        return _hook(vm, step, *args)


@native("native.batches.known_members")
def _known_members(vm: Machine, items: list[Value]) -> Value:
    members = (sample_of(each) for each in items)
    return [each for each in members if type(each) is Instance]
