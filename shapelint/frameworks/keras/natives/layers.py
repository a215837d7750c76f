"""Calling a Keras layer: its name, its `build`, its `call`, and the built-in ones."""

from __future__ import annotations

import re
from functools import partial
from typing import TypeGuard, cast

from shapelint.frameworks.arrays.calling import NDARRAY, argument, listed
from shapelint.frameworks.arrays.modules import is_module, tensors_in
from shapelint.frameworks.layers.layer import Built, Layer, Tensors
from shapelint.frameworks.models import Models
from shapelint.frameworks.origins import layer_origin
from shapelint.frameworks.tensorflow.natives.graphs import new_input, note_call
from shapelint.frameworks.tensorflow.natives.lowering import converted, lower_call, site_of
from shapelint.frameworks.tensorflow.natives.settings import note_first_input, with_settings
from shapelint.frameworks.tensorflow.natives.state import TENSOR, Stage, Visit, is_keras_2, state_of
from shapelint.graph import Framework, Origin
from shapelint.graph.nested import leaves
from shapelint.python.attributes import get_attribute, lookup, set_own_attribute
from shapelint.python.calls import signature_of
from shapelint.python.code import Owner
from shapelint.python.costs import weigh
from shapelint.python.forks import open_journal, restore
from shapelint.python.imports import member
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, native, text_of
from shapelint.python.values import (
    Builtin,
    Class,
    Deferred,
    Function,
    Instance,
    Keywords,
    Method,
    Thrown,
    Value,
    gap_in,
    plain,
)
from shapelint.symbolic import is_known
from shapelint.tracing.operation import Scope
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from ..calls import bind
from ..signatures import SIGNATURES, layer_for
from . import changes

# A second name is the same class, whose own name its layers are named after.
_SHORT_NAMES = (
    (r"^Convolution", "Conv"),
    (r"^SeparableConvolution", "SeparableConv"),
    (r"AvgPool(\d)", r"AveragePooling\1"),
    (r"MaxPool(\d)", r"MaxPooling\1"),
    (r"^(CuDNN|Sync|Thresholded)", ""),
)
_OF_KERAS_2 = ("time_major", "return_sequences", "return_state", "reset_after")


def _layer_class(name: str, vm: Machine) -> Class:
    for pattern, replacement in _SHORT_NAMES:
        name = re.sub(pattern, replacement, name)
    classes = state_of(vm).layer_classes
    if name not in classes:
        base = member(vm, "keras.layers", "_BuiltIn")
        assert type(base) is Class
        classes[name] = Class(name, (base,), {"_type": name})
    return classes[name]


_OF_OLD = ("CuDNNLSTM", "CuDNNGRU", "SyncBatchNormalization", "ThresholdedReLU")
for _name in (*SIGNATURES, *_OF_OLD):
    NATIVES[f"layers.{_name}"] = Deferred(partial(_layer_class, _name))


@native("native.layer_name")
def _layer_name(vm: Machine, word: Value) -> Value:
    """The next of `dense`, `dense_1`, ..."""
    stem = re.sub(r"(.)([A-Z][a-z]+)", r"\1_\2", re.sub(r"\W+", "", text_of(vm, word)))
    stem = re.sub(r"([a-z])([A-Z])", r"\1_\2", stem).lower()
    number = _count(vm, stem) - 1
    return f"{stem}_{number}" if number else stem


@native("native.count")
def _count(vm: Machine, key: str) -> int:
    counts = state_of(vm).name_counts
    counts[key] += 1
    return counts[key]


native("native.clear_names")(lambda vm: state_of(vm).name_counts.clear())
native("native.data_format")(lambda vm: state_of(vm).data_format)
native("native.is_keras_2")(is_keras_2)


@native("native.set_data_format")
def _set_data_format(vm: Machine, layout: Value) -> None:
    is_certain = type(layout) is str and not vm.open_conditions
    state_of(vm).data_format = (
        layout if is_certain else vm.give_up(Kind.NOT_MODELLED, "the data format is not known")
    )


@native("native.made_by")
def _made_by(vm: Machine, tensor: Value, layer: Instance) -> Value:
    """The call that made `layer` declares the tensor's shape."""
    frame, node = layer.made_in or (None, None)
    if type(tensor) is Array and frame and node and frame.code.owner is Owner.USER:
        vm.history.makers[tensor.name][node] = frame
    return tensor


@native("native.layer_arguments")
def _layer_arguments(vm: Machine, kind: str, args: Value, kwargs: Value) -> Value:
    """Those of a built-in layer, by name and with the defaults."""
    state, signature = state_of(vm), SIGNATURES[kind]
    given = listed(args)
    if type(why := gap_in(kwargs) or kwargs) is Unknown:
        raise Undecided(why.cause)
    assert type(kwargs) is dict
    defaults = cast(Keywords, signature)  # which are plain data
    found = {**defaults, **dict(zip(signature, given, strict=False))}
    found |= {key: value for key, value in kwargs.items() if key in signature or key in _OF_KERAS_2}
    if "data_format" in found and found["data_format"] is None:
        found["data_format"] = state.data_format
    may_mask = kwargs.get("mask_zero", kind == "Embedding" and len(given) > len(signature))
    state.has_masks |= kind == "Masking" or may_mask is not False
    return found


def call_layer(vm: Machine, layer: Instance, /, *args: Value, **kwargs: Value) -> Value:
    tracer, state = vm.tracer, state_of(vm)
    args = args if tracer.scopes else (*vm.state(Models).feed(layer, args),)
    given = [_as_tensors(each) for each in args]
    call = get_attribute(vm, layer, "call")
    if any(type(each) is Array and each.sizes is not None for each in tensors_in([args, kwargs])):
        vm.state(Models).reached.update(layer.cls.mro)
    scope, training = _scope(vm, layer, call), state.training
    tracer.scopes.append(scope)
    state.training = mode = training if kwargs.get("training") is None else kwargs["training"]
    start, first_visit, code = len(tracer.records), len(state.visits), _code_of(layer, call)
    try:
        if tracer.keeps_shape(scope.path, layer.cls.name):
            result = vm.call(member(vm, "native", "unchanged"), given[:1], {})
        else:
            _build(vm, layer, call, given, kwargs)
            result = vm.call(call, given, _keywords(vm, call, len(given), kwargs))
        if state.placeholders and code and _is_its_input(result, given):
            # A graph has to tell the result from the input, in case another call differs.
            result = vm.call(member(vm, "native", "unchanged"), [result], {})
    finally:
        tracer.scopes.pop()
        state.training = training
    if not tracer.scopes and (code or any(each.name == "Model" for each in layer.cls.mro)):
        vm.state(Models).note(vm, layer, given, result, start)
    state.has_masks |= not _is_ours(get_attribute(vm, layer, "compute_mask"))
    if state.placeholders:
        has_changed = partial(changes.has_changed, layer, code, changes.state_of_layer(layer, code))
        state.visits.append(Visit(has_changed, changes.heeds_training(code)))
        reads = [each.name for each in tensors_in([given, kwargs]) if type(each) is Array]
        again = partial(_call_again, vm, layer, given, kwargs, result)
        positions = range(start, len(tracer.records))
        state.stages.append(Stage(positions, reads, state.visits[first_visit:], mode, again))
    if "_keras_input" not in layer.attributes:
        set_own_attribute(vm, layer, "_keras_input", given[0] if given else None)
        set_own_attribute(vm, layer, "_keras_output", result)
    note_call(vm, layer, next(tensors_in(result), None), is_shown=bool(scope.path))
    return result


NATIVES["native.call_layer"] = Builtin("call_layer", call_layer, True)


def _code_of(layer: Instance, call: Value) -> Function | None:
    """The function of the user's that a layer runs: its `call`, or that of a `Lambda`."""
    found = layer.attributes.get("function") if _is_ours(call) else _function_of(call)
    return found if type(found) is Function and found.code.owner is not Owner.POLYFILL else None


def _is_its_input(result: Value, args: list[Value]) -> bool:
    return type(result) is Array and any(type(x) is Array and x.name == result.name for x in args)


def _call_again(
    vm: Machine,
    layer: Instance,
    args: list[Value],
    kwargs: Keywords,
    result: Value,
    names: dict[str, str],
) -> None:
    """With the tensors that `names` puts in place of the old ones. Its results are added there."""

    def renamed(value: Value) -> Value:
        if type(value) is Array and value.name in names:
            return vm.tracer.tensor(names[value.name], TENSOR)
        if type(value) is dict:
            return {key: renamed(each) for key, each in value.items()}
        if type(value) is list or type(value) is tuple:
            items = [renamed(each) for each in value]
            return items if type(value) is list else tuple(items)
        return value

    named = {key: renamed(each) for key, each in kwargs.items()}
    if state_of(vm).training is not None and not is_keras_2(vm):  # the model's mode goes first
        named.pop("training", None)
    old = list(tensors_in(result))
    new = list(tensors_in(call_layer(vm, layer, *map(renamed, args), **named)))
    if len(new) != len(old):
        new = [vm.give_up(Kind.NOT_MODELLED, "a layer gives other results now") for _ in old]
    for before, after in zip(old, new, strict=True):
        if type(before) is Array:
            names[before.name] = vm.tracer.array(after).name


def _as_tensors(value: Value) -> Value:
    if type(value) is Array and value.kind == NDARRAY:
        return value.alias(value.dtype, TENSOR)
    if (type(value) is list or type(value) is tuple) and all(type(n) is Array for n in value):
        items = [_as_tensors(each) for each in value]
        return items if type(value) is list else tuple(items)
    return value


def _function_of(method: Value) -> Function | None:
    function = method.function if type(method) is Method else None
    if type(function) is Function and function.code.owner is Owner.POLYFILL:
        function = function.attributes.get("__wrapped__", function)
    return function if type(function) is Function else None


def _is_ours(method: Value) -> bool:
    function = _function_of(method)
    return function is not None and function.code.owner is Owner.POLYFILL


@native("native.takes")
def _takes(vm: Machine, method: Value, parameter: str) -> bool:
    function = method if type(method) is Function else _function_of(method)
    return function is not None and parameter in signature_of(function).names


def _scope(vm: Machine, layer: Instance, call: Value) -> Scope:
    """A layer that another holds as an attribute goes by that, unless it was given a name."""
    scopes, name = vm.tracer.scopes, layer.attributes.get("name")
    name = name if type(name) is str else layer.cls.name
    is_model = any("__is_model__" in each.attributes for each in layer.cls.mro)
    if not scopes and is_model:
        vm.repeated_calls += layer in vm.state(Models).called
        vm.state(Models).called.append(layer)
        return Scope(layer, "" if _is_ours(call) else layer.cls.name, "")
    root, path = scopes[-1][1:3] if scopes else ("", "")
    holder = scopes[-1].owner if scopes else None
    if type(holder) is Instance and layer.attributes.get("_is_named") is False:
        held = (key for key, each in holder.attributes.items() if each is layer)
        name = next((key for key in held if not key.startswith("_")), name)
    origin = None
    if _is_ours(call) and type(lookup(vm, layer.cls.mro, "_type")) is str:
        origin = _origin(vm, layer)
    return Scope(layer, root, f"{path}.{name}" if path else name, origin)


def _kind(vm: Machine, layer: Instance) -> str:
    """The name of the built-in layer that it is, or derives from."""
    kind = lookup(vm, layer.cls.mro, "_type")
    return kind if type(kind) is str else layer.cls.name


def _origin(vm: Machine, layer: Instance) -> Origin:
    if "origin" not in layer.notes:
        kind, arguments = _kind(vm, layer), layer.attributes.get("_arguments")
        origin = layer_origin(vm, layer, Framework.TENSORFLOW, {})
        named = dict.fromkeys(arguments) if type(arguments) is dict else {}
        words = layer_for(kind, named).described().spelling
        spelling = {role: word for role, word in words.items() if word in named}
        frame = layer.made_in[0] if layer.made_in else None
        is_direct = frame and frame.code.owner is Owner.USER and "_type" in layer.cls.attributes
        lead = ("inputs",) * ("_follows_inputs" in layer.attributes)
        if (is_direct or lead) and not changes.changed_settings(layer):
            origin = with_settings(origin, spelling, (*lead, *SIGNATURES[kind]))
        layer.notes["origin"] = origin._replace(spelling=spelling)
    found: Origin = layer.notes["origin"]
    return found


def _build(vm: Machine, layer: Instance, call: Value, args: list[Value], kwargs: Keywords) -> None:
    built = layer.attributes.get("built", False)
    if built is True:
        return
    build = get_attribute(vm, layer, "build")
    if not _is_ours(build):
        function, caller = _function_of(build), _function_of(call)
        wanted = signature_of(function).positional[1:] if function else ()
        names = signature_of(caller).positional[1:] if caller else ()
        given = dict(zip(names, args, strict=False)) | kwargs
        shapes_of = get_attribute(vm, layer, "_shapes_of")
        if function and not wanted and not signature_of(function).rest:
            vm.call(build, [], {})
        elif len(wanted) > 1 and all(name.endswith("_shape") for name in wanted):
            values = {n: given.get(n.removesuffix("_shape")) for n in wanted}
            named = {n: vm.call(shapes_of, [v], {}) for n, v in values.items() if v is not None}
            vm.call(build, [], named)
        else:
            first = args[0] if args else next(iter(kwargs.values()), None)
            vm.call(build, [vm.call(shapes_of, [first], {})], {})
    if not any("__builds_itself__" in each.attributes for each in layer.cls.mro):
        set_own_attribute(vm, layer, "built", True)


def _keywords(vm: Machine, call: Value, count: int, kwargs: Keywords) -> Keywords:
    """Keras gives `training` and `mask` to a `call` that takes them, and to no other."""
    function, state = _function_of(call), state_of(vm)
    if function is None:
        return kwargs
    signature, found = signature_of(function), dict(kwargs)
    mask = vm.harmless("the mask of a layer's input") if state.has_masks else None
    for name, value in (("training", state.training), ("mask", mask)):
        if name in signature.names[count + 1 :]:
            if found.get(name) is None and (value is not None or name not in function.defaults):
                found[name] = value
        elif signature.more_keywords is None:
            found.pop(name, None)
    return found


def _stated(vm: Machine, layer: Instance) -> Layer:
    """A built-in layer as a file would state it. Raises `Undecided`."""
    kind, arguments = _kind(vm, layer), layer.attributes.get("_arguments")
    if type(arguments) is not dict:
        reason = f"the layer {layer.cls.name} is not modelled here"
        raise Undecided(arguments.cause if type(arguments) is Unknown else reason)

    def setting(name: str, value: Value) -> object:
        if is_module(value):
            if name == "activation":
                return None
            if not _is_ours(get_attribute(vm, value, "call")):
                raise Undecided(f"{value.cls.name} is not followed inside {kind}")
            return _stated(vm, value)
        if name == "activation" and type(value) is not str:
            return value.name.rpartition(".")[2] if type(value) is Builtin else None
        value = argument(vm, value)
        if type(value) is list and any(map(is_module, value)):
            return [setting("", each) for each in value]
        return converted(vm.tracer, _numbers(vm, value))

    values = changes.settings_of(layer, arguments)
    settings = {name: setting(name, value) for name, value in values.items()}
    return layer_for(kind, settings)


def _numbers(vm: Machine, value: Value) -> Value:
    """A layer's settings are plain numbers. Raises `Undecided` for one that is not known."""
    if type(value) is Dim:
        return value.pinned()
    if type(value) is list or type(value) is tuple:
        return [_numbers(vm, plain(each)) for each in value]
    if type(value) is Unknown and value.is_number:
        return value.derived()
    return value


@native("native.apply_layer")
def _apply_layer(vm: Machine, layer: Instance, args: Value, kwargs: Keywords) -> Value:
    tracer, kind = vm.tracer, _kind(vm, layer)
    given = [argument(vm, each) for each in listed(args)]
    named = {key: argument(vm, value) for key, value in kwargs.items()}
    # Its weights count at its first call in the model in hand, each of which has its assumptions.
    known, first = layer.notes.get("first call", (None, 0))
    is_reused = known is tracer.known and any(
        r.is_needed for r in tracer.records[first : first + 1]
    )
    if not is_reused:
        layer.notes["first call"] = tracer.known, len(tracer.records)

    def tensors(value: Value) -> object:
        if type(value) is list or type(value) is tuple:
            return [tensors(each) for each in value]
        return converted(tracer, tracer.array(value) if type(value) is Unknown else value)

    def make() -> tuple[Layer, Tensors]:
        options = {k: v for k, v in named.items() if k != "training" and "mask" not in k}
        if any(type(v) is Unknown for k, v in options.items() if k.startswith("return")):
            raise Undecided("it is not known what a layer returns")
        stated, inputs = bind(
            _stated(vm, layer),
            [tensors(each) for each in given],
            {key: tensors(value) for key, value in options.items()},
        )
        if len(inputs) == 1 < stated.type.inputs.start:  # a merge of one, or of a list not known
            if type(given[0]) is not list or kind not in ("Concatenate", "Add"):
                raise Undecided(f"{kind} is given no list of tensors that is known")
            stated = layer_for("Identity", {})
        if len(inputs) not in stated.type.inputs:
            raise Undecided(f"{kind} is not modelled for {len(inputs)} inputs")
        return stated._replace(built=_built(vm, layer, inputs)), inputs

    scopes = tracer.scopes
    is_own = bool(scopes) and scopes[-1].owner is layer and scopes[-1].layer is not None
    scopes.append(scopes[-1] if is_own else _as_built_in(vm, layer))
    try:
        site = site_of(vm, kind)
    finally:
        scopes.pop()
    weigh(vm, layer.attributes.get("_arguments"), walks_ranges=False)
    settings: list[Value] = list(leaves(layer.attributes.get("_arguments"), Unknown))
    had_error, built_on = tracer.has_error, layer.attributes.get("_built_on")
    results = lower_call(vm, site, [given, list(named.values()), settings], make, is_reused)
    if tracer.has_error and not had_error and type(built_on) is Array:
        note_first_input(vm, site, built_on)
    if isinstance(results, Unknown):
        return results.derived()
    return results[0] if len(results) == 1 else [*results]


@native("native.output_shape_for")
def _output_shape_for(vm: Machine, layer: Instance, shape: Value) -> Value:
    """Call the layer on a tensor of this shape, and leave no trace of that."""
    tracer, sizes = vm.tracer, listed(argument(vm, shape))
    if any(type(n) in (list, tuple, Unknown) for n in sizes):
        raise Undecided("the shape that a layer is asked about is not known")
    start, results, journal = len(tracer.records), dict(tracer.first_results), open_journal(vm)
    vm.open_conditions += 1
    try:
        result = call_layer(vm, layer, new_input(vm, "shape", sizes, True).alias(None, TENSOR))
    except Thrown:
        result = None
    finally:
        vm.open_conditions -= 1
        restore(vm, journal)
        tracer.first_results = results
        tracer.records[start:] = [each._replace(is_needed=False) for each in tracer.records[start:]]
    if type(result) is not Array or result.sizes is None or not all(map(is_known, result.sizes)):
        raise Undecided("the shape that a layer would give is not known")
    return tuple(size if type(size) is int else None for size in result.sizes)


def _as_built_in(vm: Machine, layer: Instance) -> Scope:
    """For `super().call(x)` in a subclass of a built-in layer."""
    root, path = vm.tracer.scopes[-1][1:3] if vm.tracer.scopes else ("", "")
    return Scope(layer, root, path, _origin(vm, layer))


def _built(vm: Machine, layer: Instance, inputs: Tensors) -> Built:
    """The shapes of the first call, where those of this one are others."""
    shapes = tuple(
        tuple(n if type(n) is int else None for n in vm.tracer.propagator.tensors[t].shape or ())
        for t in inputs
    )
    first: Value = layer.attributes.get("_built_for")
    if first is None:
        set_own_attribute(vm, layer, "_built_for", shapes)
        set_own_attribute(vm, layer, "_built_on", vm.tracer.tensor(inputs[0], TENSOR))
        if "_keras_built_with" not in layer.attributes:
            changes.note_settings(vm, layer, "_keras_built_with")
    if _are_shapes(first) and [s[1:] or s for s in first] != [s[1:] or s for s in shapes]:
        return Built(first, was_called=is_keras_2(vm))
    return Built((), was_called=is_keras_2(vm))


def _are_shapes(value: Value) -> TypeGuard[tuple[tuple[int | None, ...], ...]]:
    return type(value) is tuple and all(
        type(shape) is tuple and all(n is None or type(n) is int for n in shape) for shape in value
    )
