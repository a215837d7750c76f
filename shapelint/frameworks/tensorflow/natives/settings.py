"""Where the source writes the settings of a Keras layer or of a TensorFlow function."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from shapelint.frameworks.origins import Arguments, argument_for, written_at
from shapelint.graph import Origin
from shapelint.python.calls import signature_of
from shapelint.python.code import Owner
from shapelint.python.machine import Machine
from shapelint.python.values import Frame
from shapelint.tracing.operation import Site
from shapelint.tracing.recorder import Array

_SHAPE_WRITTEN = "\0shape"  # among a tensor's attributes, where no source can name it
_MOST_HOPS = 8


def with_settings(origin: Origin, spelling: Mapping[str, str], positional: Sequence[str]) -> Origin:
    """`origin.settings` tells which call made the layer or applied the function."""
    own = origin.settings
    if type(own) is not Arguments:
        return origin._replace(spelling=spelling)
    settings = Arguments(own.call, own.frame).locate(spelling, positional)
    return origin._replace(spelling=spelling, settings=settings)


def note_shape(vm: Machine, array: Array, positional: Sequence[str]) -> None:
    """Remember the list in which the call in hand writes the sizes of a weight."""
    frame = vm.place().frame
    node = argument_for(frame.node, positional, "shape") if frame else None
    for _ in range(_MOST_HOPS):
        if not isinstance(node, ast.Name) or not frame or not frame.function:
            break
        names = signature_of(frame.function).positional[bool(frame.function.owner) :]
        node = argument_for(frame.call, names, node.id)
        frame = frame.caller
    is_listed = isinstance(node, ast.List | ast.Tuple) and len(node.elts) == len(array.sizes or ())
    if is_listed and frame is not None and frame.code.owner is Owner.USER:
        array.attributes = {_SHAPE_WRITTEN: (frame, node)}


def with_weight(origin: Origin, weight: object, roles: dict[str, int]) -> Origin:
    """With the settings that are sizes of `weight`, each by its axis."""
    written: tuple[Frame, ast.List] | None = (
        (weight.attributes or {}).get(_SHAPE_WRITTEN) if type(weight) is Array else None
    )
    if written is None or len(written[1].elts) < 2:
        return origin
    frame, sizes = written
    settings = Arguments(sizes, frame)
    settings.update(origin.settings)
    for role, axis in roles.items():
        settings.nodes[role] = sizes.elts[axis]
        settings[role] = written_at(sizes.elts[axis], frame)
    spelling = {
        role: f"axis {axis % len(sizes.elts)} of the weights" for role, axis in roles.items()
    }
    return origin._replace(
        spelling={**origin.spelling, **spelling},
        settings=settings,
        definition=frame.code.span(sizes),
    )


def note_first_input(vm: Machine, site: Site, tensor: Array) -> None:
    """A layer has refused its input. What it was built on may be the one that is wrong."""
    if type(arguments := site.origin.settings) is Arguments:
        arguments.built_on = tensor.name
        vm.tracer.kept.add(tensor.name)
