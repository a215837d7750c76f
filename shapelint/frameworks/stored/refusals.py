"""Reporting that a file does not suit the script."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn

from shapelint.frameworks.origins import called_at, layer_origin
from shapelint.graph import LAYER
from shapelint.inference import Shape
from shapelint.python.machine import Machine, exception
from shapelint.python.native import native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import SHAPE_ERROR, Instance, Thrown
from shapelint.tracing.operation import Site
from shapelint.tracing.recorder import Refused


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


@native("native.stored.refuse")
def refuse(vm: Machine, function: str, fault: str, message: str, advice: str) -> NoReturn:
    """The library's function raises here."""
    _raise(vm, function, None, fault, message, advice)


@native("native.stored.refuse_shapes")
def refuse_shapes(
    vm: Machine, layer: Instance, name: str, message: str, shapes: Sequence[tuple[Shape, Shape]]
) -> NoReturn:
    """The finding is the layer's. `shapes` has each of the model's that differs, with the saved."""
    pairs = [
        (a, b)
        for own, saved in shapes
        if len(own) == len(saved)
        for a, b in zip(own, saved, strict=True)
        if type(a) is int and type(b) is int and a != b
    ]
    site = vm.tracer.evaluator.site(name, None)
    origin = called_at(vm.place(), layer_origin(vm, layer, site.origin.framework, {}))
    site = site._replace(origin=origin)
    _raise(vm, name, site, "checkpoint", message, _advice_for(vm, pairs))


def _raise(
    vm: Machine, name: str, site: Site | None, fault: str, message: str, advice: str
) -> NoReturn:
    work = partial(vm.tracer.require, False, escaped(message), fault=fault, advice=advice)
    with suppress(Refused):
        vm.tracer.call(name, work, site)
    raise Thrown(exception(SHAPE_ERROR, message))


def note_unloaded(vm: Machine, function: str, message: str, advice: str) -> None:
    tracer, stated = vm.tracer, {"message": message, "remedy": advice}
    (note,) = tracer.call(function, lambda: tracer.apply("Unloaded", LAYER, (), stated))
    tracer.kept.add(note.name)


def _advice_for(vm: Machine, pairs: list[tuple[int, int]]) -> str:
    """Given each size of the model that differs, with the saved one."""
    assert isinstance(vm, ProjectMachine)
    general = "build the model with the settings that it was trained with"
    if len(set(pairs)) != 1:
        return general
    (own, saved), words = pairs[0], vm.process.launch.arguments
    words = tuple(part for each in words for part in each.split("=", 1))
    given = {**vm.tracer.defaults, **dict(itertools.pairwise(words))}
    flags = [flag for flag, value in given.items() if value == str(own) and flag.startswith("-")]
    if len(flags) == 1:
        return f"if {flags[0]} sets that size, pass `{flags[0]} {saved}`"
    return f"build the model with {saved} where it has {own}, as it was trained"
