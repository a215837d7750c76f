"""Letting `--input` stand in for the unknown data that a script feeds its model."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.errors import UsageError
from shapelint.frameworks.models import Models, name_of
from shapelint.input_spec import InputSpec
from shapelint.python.values import Instance, Value
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown

from .program import Program


def with_stated_inputs(
    program: Program, cls: str, spec: InputSpec, model: Instance, args: Sequence[Value]
) -> list[Value]:
    """The arguments of a call of `model`, if it is of the class that the input is stated for."""
    given = list(args)
    if cls not in (model.cls.name, name_of(program.vm, model)) or not any(map(_is_unknown, given)):
        return given
    inner = model.attributes.get("module", model) if model.cls.name != cls else model
    try:
        stated = program.feed(inner, spec)
    except UsageError:
        return given
    names = (program.parameters(inner) or (list(stated), []))[0]
    for at, (name, old) in enumerate(zip(names, args, strict=False)):
        if _is_unknown(old) and type(new := stated.get(name)) is Array and new.sizes is not None:
            given[at], program.vm.state(Models).was_fed = new, True
            # The script's other uses of the same data, such as its loss, get the shape too.
            if type(old) is Unknown:
                old.stand_in = new
            elif type(old) is Array:
                old.name, old.sizes = new.name, new.sizes
    return given


def _is_unknown(value: Value) -> bool:
    if type(value) is Unknown:
        return value.stand_in is None and not value.is_number
    return type(value) is Array and value.sizes is None
