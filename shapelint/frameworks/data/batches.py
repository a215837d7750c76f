"""Making a batch of a sample, and what a trainer needs to call a model."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import fixed
from shapelint.frameworks.arrays.dtypes import of_number
from shapelint.frameworks.torch.modules import inside
from shapelint.limits import MAX_LISTED_ARGUMENTS
from shapelint.python.alternatives import on_each
from shapelint.python.calls import signature_of
from shapelint.python.costs import weigh
from shapelint.python.expressions import mapping
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import MISSING, Function, Instance, Method, Value, gap_in, plain
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, OpenShape, Unknown


@native("native.batches.collate")
def _collate(vm: Machine, sample: Value, first_size: Value, is_always: Value) -> Value:
    """The batch is a symbol unless every batch is as large as the first."""
    weigh(vm, sample, MAX_LISTED_ARGUMENTS, walks_ranges=False)
    tracer, count = vm.tracer, fixed(first_size)
    batch = count if count is not None and is_always is True else tracer.batch_symbol(count)
    line = tracer.evaluator.site("batch", None).origin.line

    def stacked(value: Value, name: str) -> Value:
        vm.spend()
        inner = plain(value)
        if (
            type(inner) is Unknown
            and (each := on_each(vm, inner, partial(stacked, name=name))) is not MISSING
        ):
            return each
        if type(inner) is Array and inner.sizes is not None:
            if all(isinstance(size, int) for size in inner.sizes):
                return tracer.input(name, (batch, *inner.sizes), inner.dtype, line)
            rows = tracer.input(name, (batch,), inner.dtype, line)
            return tracer.call(
                "collate", lambda: tracer.shaped(rows, rows.shape + inner.shape, inner)
            )
        if type(inner) in (int, float, bool, Dim) or (
            type(inner) is Unknown and inner.kind in (int, bool)
        ):
            dtype = of_number(inner)
            return tracer.input(name, (batch,), "float64" if dtype == "float32" else dtype, line)
        if gap_in(inner) is None and isinstance(inner, dict):
            return {
                key: stacked(each, key if type(key) is str else name) for key, each in inner.items()
            }
        if gap_in(value) is None and isinstance(value, tuple | list):
            names = (
                ("inputs", "labels") if len(value) == 2 and name == "batch" else [name] * len(value)
            )
            return [stacked(each, own) for each, own in zip(value, names, strict=True)]
        if not isinstance(inner, Array | Unknown):
            return vm.give_up(Kind.NOT_MODELLED, "a sample holds no tensor")
        why = inner if isinstance(inner, Unknown) else Unknown(tracer.cause_of(inner))
        own = why.detail if type(why.detail) is OpenShape else OpenShape(holds_for_parts=True)
        (size,) = tracer.input(name, (batch,), None, line).shape
        return why.derived(None, own._replace(front=(size, *own.front)))

    return stacked(sample, "batch")


@native("native.batches.once")
def _once(vm: Machine, loader: Instance, make: Value) -> Value:
    """Each epoch gets the same tensors, so that the graph holds them once."""
    key = "batch", id(loader.attributes.get("dataset")), id(loader.attributes.get("batch_size"))
    if loader.notes.get("key") != key:
        loader.notes |= {"key": key, "batch": vm.call(make, [], {})}
    batch: Value = loader.notes["batch"]
    return batch.copy() if isinstance(batch, list | dict) else batch


@native("native.batches.arguments_of_caller")
def _arguments_of_caller(vm: Machine) -> Value:
    frame = vm.frame.caller if vm.frame else None
    if frame is None or frame.function is None:
        return vm.give_up(Kind.NOT_MODELLED, "the hyperparameters are not known")
    signature = signature_of(frame.function)
    more = frame.variables.get(signature.more_keywords or "", {})
    return {**{name: frame.variables[name] for name in signature.names[1:]}, **mapping(vm, more)}


@native("native.batches.step")
def _step(vm: Machine, model: Instance, step: Value, *args: Value) -> Value:
    """Call one of Lightning's steps, which may leave off its last arguments."""
    if type(step) is Method and type(step.function) is Function:
        names = signature_of(step.function).positional[1:]
        args = (
            *args,
            *[vm.give_up(Kind.VARIES, "it is any loader or optimiser", of=int)] * len(names),
        )[: len(names)]
    with inside(vm, model, step):
        return vm.call(step, args, {})
