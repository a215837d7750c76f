"""Saying in the user's terms where a layer was made, and where its settings are written."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence

from shapelint.graph import Framework, Origin
from shapelint.python.attributes import lookup
from shapelint.python.calls import signature_of
from shapelint.python.code import Code, Located, Owner
from shapelint.python.machine import CallSite, Machine
from shapelint.python.values import Frame, Function, Instance
from shapelint.source import Span

_IGNORE = re.compile(r"#\s*shapelint:\s*ignore\[([^\]]*)\]")
_MOST_HOPS = 16


class Arguments(dict[str, Span]):
    """An origin's `settings`, with the call that they belong to, for `--fix` to follow further."""

    __slots__ = ("built_on", "call", "frame", "nodes")

    def __init__(self, call: Located, frame: Frame) -> None:
        self.call, self.frame = call, frame
        self.built_on = ""  # the tensor that a layer took the sizes of its weights from
        self.nodes: dict[str, ast.expr] = {}  # each setting's argument, where the call shows it

    def locate(self, spelling: Mapping[str, str], positional: Sequence[str]) -> Arguments:
        """Find each setting among the call's arguments, by the name of its parameter."""
        for setting, parameter in spelling.items():
            if (node := argument_for(self.call, positional, parameter)) is not None:
                self.nodes[setting], self[setting] = node, written_at(node, self.frame)
        return self


def called_at(place: CallSite, origin: Origin) -> Origin:
    """`origin` with the place of this call."""
    frame, node, library, library_node = place
    inside = library.code.span(library_node) if library and library_node else None
    if frame is None or node is None:
        return origin._replace(inside=inside)
    call = frame.code.span(node)
    ignore = origin.ignore | ignored_at(frame.code, node)
    settings = origin.settings if origin.definition or origin.settings else Arguments(node, frame)
    return origin._replace(
        line=call.line, call=call, inside=inside, ignore=ignore, settings=settings
    )


def ignored_at(code: Code, node: Located) -> frozenset[str]:
    if not code.mentions("shapelint:"):
        return frozenset()
    last = node.end_lineno if isinstance(node, ast.expr) else node.lineno
    lists = _IGNORE.findall("\n".join(code.lines[node.lineno - 1 : last]))
    return frozenset(name.strip() for each in lists for name in each.split(",") if name.strip())


def layer_origin(
    vm: Machine, layer: Instance, framework: Framework, spelling: Mapping[str, str]
) -> Origin:
    """`spelling` maps our name for each setting to the parameter of the layer's constructor."""
    origin = Origin(framework, layer.cls.name, spelling=spelling)
    frame, node = layer.made_in or (None, None)
    is_direct = True
    while frame is not None and frame.code.owner is not Owner.USER:
        node, is_direct = frame.call, False
        frame = frame.caller
    if frame is None or node is None:
        return origin
    init = lookup(vm, layer.cls.mro, "__init__")
    settings = Arguments(node, frame)
    if is_direct and type(init) is Function and init.code.owner is Owner.POLYFILL:
        settings.locate(spelling, signature_of(init).positional[1:])
    ignore = ignored_at(frame.code, node)
    return origin._replace(definition=frame.code.span(node), settings=settings, ignore=ignore)


def written_at(node: ast.expr, frame: Frame) -> Span:
    """Follow a parameter that only passes a value on, back to the caller that wrote it."""
    for _ in range(_MOST_HOPS):
        function, caller = frame.function, frame.caller
        if not isinstance(node, ast.Name) or function is None or caller is None:
            break
        if frame.parent is not None and frame.parent.function is function:
            if node.id in frame.variables:
                break
            frame = frame.parent  # out of a comprehension
            continue
        signature = signature_of(function)
        if node.id not in signature.names or _is_reassigned(function, node.id):
            break
        is_bound = bool(function.owner) and signature.positional[:1] in (("self",), ("cls",))
        argument = argument_for(frame.call, signature.positional[is_bound:], node.id)
        if argument is None or caller.code.owner is not Owner.USER:
            break
        node, frame = argument, caller
    return frame.code.span(node)


def argument_for(call: Located | None, positional: Sequence[str], name: str) -> ast.expr | None:
    if not isinstance(call, ast.Call):
        return None
    for parameter, argument in zip(positional, call.args, strict=False):
        if isinstance(argument, ast.Starred):
            break
        if parameter == name:
            return argument
    return next((each.value for each in call.keywords if each.arg == name), None)


def _is_reassigned(function: Function, name: str) -> bool:
    stores = function.node.__dict__.get("stores")
    if stores is None:
        names = (each for each in ast.walk(function.node) if isinstance(each, ast.Name))
        stores = {each.id for each in names if isinstance(each.ctx, ast.Store)}
        function.node.__dict__["stores"] = stores
    return name in stores
