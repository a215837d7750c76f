"""Reporting that a file does not suit the script."""

from __future__ import annotations

import contextlib
import itertools
from typing import NoReturn

from shapelint.graph import LAYER
from shapelint.python.machine import Machine, exception
from shapelint.python.native import native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import SHAPE_ERROR, Thrown
from shapelint.tracing.recorder import Refused


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


@native("native.stored.refuse")
def refuse(vm: Machine, function: str, fault: str, message: str, advice: str) -> NoReturn:
    """The library's function raises here."""
    stated = {"test": False, "sizes": (), "fault": fault, "remedy": advice}
    with contextlib.suppress(Refused):
        vm.tracer.call(
            function,
            lambda: vm.tracer.with_formulas(
                "Require", (), (), 0, message=escaped(message), **stated
            ),
        )
    raise Thrown(exception(SHAPE_ERROR, message))


def note_unloaded(vm: Machine, function: str, message: str, advice: str) -> None:
    tracer, stated = vm.tracer, {"message": message, "remedy": advice}
    (note,) = tracer.call(function, lambda: tracer.apply("Unloaded", LAYER, (), stated))
    tracer.kept.add(note.name)


@native("native.stored.advice_for")
def advice_for(vm: Machine, pairs: list[tuple[int, int]]) -> str:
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
