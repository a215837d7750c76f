"""What a program changes in a layer after it is made: its settings, and whether it trains."""

from __future__ import annotations

import ast
from itertools import islice
from operator import is_not

from shapelint.python.attributes import call_method, set_own_attribute
from shapelint.python.callbacks import scope_of
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import Class, Function, Instance, Keywords, Value, plain
from shapelint.tracing.unknown import Undecided

# What a built layer still reads at each call. Its weights were made from the other settings.
_READ_AT_EACH_CALL = frozenset(
    """activation axis axes cropping dilation_rate dims height keepdims merge_mode n output_padding
    padding pool_size return_sequences return_state size strides target_shape width""".split()  # noqa: SIM905
)
_PARTS = (
    "kernel",
    "_kernel",
    "embeddings",
    "_embeddings",
    "depthwise_kernel",
    "cell",
    "state_size",
)
_MOST_WATCHED = 64
_BOOKKEEPING = ("_keras_", "_built_", "built", "name")


def changed_settings(layer: Instance, since: str = "_keras_made_with") -> list[str]:
    then = layer.attributes.get(since)
    if type(then) is not dict:
        return []
    return [name for name, value in then.items() if layer.attributes.get(name) is not value]


def settings_of(layer: Instance, arguments: Keywords) -> Keywords:
    """Those of a built-in layer as they are now. Raises `Undecided`."""
    parts = {*_PARTS, *(f"_{name}" for name in arguments)} - arguments.keys()
    if not parts.isdisjoint(layer.attributes):
        raise Undecided("a part of a built-in layer is replaced")
    if hook := _overridden_hook(layer.cls):
        raise Undecided(f"{layer.cls.name}.{hook} may change what its base class does")
    if not _READ_AT_EACH_CALL.issuperset(changed_settings(layer, "_keras_built_with")):
        raise Undecided("a setting of a layer is changed after its weights are made")
    if not changed_settings(layer):
        return arguments
    return {name: layer.attributes.get(name, value) for name, value in arguments.items()}


def _overridden_hook(cls: Class) -> str | None:
    """A method of the user's that nothing of theirs calls, so it is there for Keras to call."""
    if "_type" in cls.attributes:
        return None
    ours = next(at for at, each in enumerate(cls.mro) if "_type" in each.attributes)
    bodies = [each.node for each in cls.mro[:ours] if each.node]
    nodes = [node for body in bodies for node in ast.walk(body)]
    known = {name for each in cls.mro[ours:] for name in each.attributes} | {"from_config"}
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("self"), name):
                known.add(name)
    methods = (n.name for body in bodies for n in body.body if isinstance(n, ast.FunctionDef))
    return next((name for name in methods if name not in known and name[:2] != "__"), None)


@native("native.note_settings")
def note_settings(vm: Machine, layer: Instance, under: str) -> None:
    arguments = layer.attributes.get("_arguments")
    if type(arguments) is dict:
        set_own_attribute(vm, layer, under, {n: layer.attributes.get(n) for n in arguments})


def state_of_layer(layer: Instance, code: Function | None) -> list[Value]:
    """What its next call could depend on. `code` is the function of the user's that it runs."""
    skipped = _BOOKKEEPING if code else (*_BOOKKEEPING, "_trainable")
    own = [v for k, v in layer.attributes.items() if type(k) is str and not k.startswith(skipped)]
    if code is None:
        return own
    own += (v for cls in layer.cls.mro if cls.node for v in cls.attributes.values())
    own += (scope_of(code, name).get(name) for name in _outer_names(code))
    return own + [item for each in own for item in _contents(each)]


def _outer_names(function: Function) -> list[str]:
    notes = function.node.__dict__
    if "outer_names" not in notes:
        nodes = list(ast.walk(function.node))
        names = [each for each in nodes if isinstance(each, ast.Name)]
        own = {each.arg for each in nodes if isinstance(each, ast.arg)}
        own |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
        notes["outer_names"] = sorted({each.id for each in names} - own)
    return list(notes["outer_names"])


def _contents(value: Value) -> list[Value]:
    """Of a list, a dict or an object of settings. A layer answers for itself."""
    if type(value) is Instance and not _is_layer(value):
        value = value.attributes
    items = value.values() if type(value) is dict else value if type(value) is list else ()
    return list(islice(items, _MOST_WATCHED))


def _is_layer(value: Instance) -> bool:
    return any("__is_keras__" in each.attributes for each in value.cls.mro)


def has_changed(layer: Instance, code: Function | None, then: list[Value]) -> bool:
    now = state_of_layer(layer, code)
    return len(then) != len(now) or any(map(is_not, then, now))


def heeds_training(call: Function | None) -> bool:
    """Whether the file that holds this `call` does more with `training` than to hand it on."""
    if call is None:
        return False
    notes = call.code.body[0].__dict__
    if "heeds_training" not in notes:
        nodes = [node for each in call.code.body for node in ast.walk(each)]
        handed_on = {n.value for n in nodes if isinstance(n, ast.keyword) and n.arg == "training"}
        notes["heeds_training"] = any(
            (isinstance(n, ast.Name) and n.id == "training" and n not in handed_on)
            or (isinstance(n, ast.Constant) and n.value == "training")
            for n in nodes
        )
    return bool(notes["heeds_training"])


@native("native.set_trainable")
def _set_trainable(vm: Machine, layer: Instance, is_trainable: Value) -> None:
    """It reaches the layers among its attributes, in their lists and dicts, and in its graph."""
    pending: list[Value] = [layer]
    seen: dict[int, Value] = {}
    while pending:
        value = plain(pending.pop())
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, list | tuple | dict):
            vm.spend(len(value) // 16)
            pending += value.values() if isinstance(value, dict) else value
        elif type(value) is Instance and _is_layer(value):
            set_own_attribute(vm, value, "_trainable", is_trainable)
            pending.append(value.attributes)
            if value.attributes.get("_keras_graph") is not None:
                pending.append(call_method(vm, value, "_all_layers"))
