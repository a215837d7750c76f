"""A torch module's `state_dict`, and holding it against one that is loaded."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, cast

from shapelint.frameworks.arrays.modules import is_module
from shapelint.inference import Shape, write_shape
from shapelint.python.attributes import lookup
from shapelint.python.builtins import Misplaced
from shapelint.python.code import Owner
from shapelint.python.iteration import listed
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import OTHERS, Function, Instance, Value, gap_in, plain
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Unknown

from .access import Opened
from .checkpoints import ordered
from .refusals import note_unloaded, refuse, refuse_shapes

_MOST_DEPTH, _MOST_NAMED = 64, 3
_NEARLY_ALL = 0.9
_PARAMETER = "torch.nn.Parameter"
_OWN_SAVING = ("_save_to_state_dict", "get_extra_state", "set_extra_state")
# Weight and spectral norms, pruning and quantisation put these in place of a weight.
_REPLACED = re.compile(
    r"(.*?)(?:(?:weight|bias)\w*_(?:orig|mask|g|v|u)|parametrizations\..*|_packed_params.*"
    r"|scale|zero_point|activation_post_process\..*|weight_fake_quant\..*|[qkv]_proj_weight)"
)


class Layout:
    """The tensors that a module saves, and where it may have others."""

    def __init__(self, vm: Machine, module: Instance) -> None:
        self.tensors: dict[str, Array] = {}
        self.owners: dict[str, Instance] = {}
        self.optional: set[str] = set()  # of `tensors`, those that a checkpoint may lack
        self.others: set[str] = set()  # names that may be tensors or modules
        self.open: set[str] = set()  # prefixes under which there may be more
        self.unread: set[str] = set()  # prefixes under which nothing is sure
        self.lenient: set[str] = set()  # prefixes under which loading has rules of its own
        self.wrappers: set[str] = set()  # prefixes that may or may not be in a key
        self._vm = vm
        if any(map(is_module, vm.state(Misplaced).objects)):
            self.unread.add("")  # any layer may have been replaced
        else:
            self._add(module, "", ())

    def _add(self, module: Instance, prefix: str, above: tuple[Instance, ...]) -> None:
        vm, held = self._vm, module.attributes
        vm.spend(1 + len(held) // 8)
        is_endless = len(above) > _MOST_DEPTH or any(each is module for each in above)
        if is_endless or self._has_other_keys(module, is_root=not above):
            self.unread.add(prefix)
            return
        if self._has_own_loading(module):
            self.lenient.add(prefix)
        if gap_in(held) is not None or any(c.stands_for is not None for c in module.cls.mro):
            self.open.add(prefix)
        self.wrappers.update(prefix + each for each in module.notes.get("wrappers", ()))
        if not any("_buffer_names" in each.attributes for each in module.cls.mro):
            self.unread.add(prefix)  # it is no module of torch's
            return
        buffers, unsaved = (
            listed(vm, cast(Value, held.get(key, lookup(vm, module.cls.mro, key))))
            for key in ("_buffer_names", "_unsaved_names")
        )
        if not all(type(each) is str for each in (*buffers, *unsaved)):
            self.unread.add(prefix)
            return
        children = []
        for name, value in held.items():
            if is_module(value):
                children.append((name, value))
            elif type(value) is Array and name not in unsaved:
                is_buffer = name in buffers or (value.attributes or {}).get("_is_buffer")
                if is_buffer or value.kind == _PARAMETER:
                    self.tensors[prefix + name], self.owners[prefix + name] = value, module
                elif any(each.kind == _PARAMETER for each in value.twins or ()):
                    self.others.add(prefix + name)  # `Parameter(x).to(device)` is one on a CPU
                if name == "num_batches_tracked" or (
                    not is_buffer and (value.twins or [value])[0] is not value
                ):
                    self.optional.add(prefix + name)
            elif type(value) is Unknown and value.kind in (None, object) and name is not OTHERS:
                self.others.add(prefix + name)
                if name == "0":  # what a `Sequential` is given may be a dict of named layers
                    self.open.add(prefix)
        for name, child in children:
            self._add(child, f"{prefix}{name}.", (*above, module))

    def _has_other_keys(self, module: Instance, is_root: bool) -> bool:
        held = module.attributes
        return (
            held.get("_waiting") is not None
            or "parametrizations" in held
            or "_has_other_keys" in held
            or self._overrides(module, _OWN_SAVING if is_root else (*_OWN_SAVING, "state_dict"))
        )

    def _has_own_loading(self, module: Instance) -> bool:
        hooks = module.attributes.get("_hooks", {})
        return (
            type(hooks) is not dict
            or any(key in hooks for key in ("before loading", "after loading"))
            or self._overrides(module, ["_load_from_state_dict"])
        )

    def _overrides(self, module: Instance, names: Iterable[str]) -> bool:
        methods = (lookup(self._vm, module.cls.mro, name) for name in names)
        return any(type(m) is Function and m.code.owner is not Owner.POLYFILL for m in methods)

    def unwrapped(self, key: str) -> str:
        for _ in self.wrappers:
            for each in self.wrappers:
                if key.startswith(each):
                    key = each[: each.rfind(".", 0, -1) + 1] + key.removeprefix(each)
        return key

    @property
    def is_whole(self) -> bool:
        return not (self.others or self.open or self.unread or self.wrappers)


class Differences(NamedTuple):
    shapes: dict[str, tuple[Shape, Shape]]  # the model's and the saved one, by key
    missing: list[str]
    unexpected: list[str]


def _prefixes(key: str) -> list[str]:
    return ["", *(key[: at + 1] for at, each in enumerate(key) if each == ".")]


def _differ(own: Shape, saved: Shape) -> bool:
    if len(own) != len(saved):
        return bool(own) or len(saved) != 1  # a scalar takes a vector, as old files have it
    return any(
        type(a) is int and type(b) is int and a != b for a, b in zip(own, saved, strict=True)
    )


def compare(layout: Layout, given: Mapping[str, Shape | None], is_whole: bool) -> Differences:
    """Only what is certain. `given` has the saved shapes."""
    saved = {layout.unwrapped(key): each for key, each in given.items()}
    unread = layout.unread | layout.lenient
    for key in saved.keys() - layout.tensors.keys():
        if match := _REPLACED.fullmatch(key):
            owner = match[1][: match[1].rfind(".") + 1]
            if f"{owner}weight" in layout.tensors or f"{owner}in_proj_weight" in layout.tensors:
                unread.add(owner)
    own = {k: each for k, each in layout.tensors.items() if unread.isdisjoint(_prefixes(k))}
    shapes = {
        key: (each.sizes, other)
        for key, each in own.items()
        if (other := saved.get(key)) is not None
        and each.sizes is not None
        and _differ(each.sizes, other)
    }
    missing = [key for key in own if is_whole and key not in saved and key not in layout.optional]
    unsure = unread | layout.open | {f"{each}." for each in layout.others}
    unexpected = [
        key for key in saved if key not in own and unsure.isdisjoint(_prefixes(f"{key}."))
    ]
    return Differences(shapes, missing, unexpected)


def _some(keys: Iterable[str]) -> str:
    first, rest = (names := list(keys))[:_MOST_NAMED], len(names) - _MOST_NAMED
    return ", ".join(each[:80] for each in first) + (f" and {rest} more" if rest > 0 else "")


def _of_keys(found: Differences, given: Mapping[str, Value]) -> tuple[str, str]:
    """The message and the advice, by the one cause where there is one."""
    missing, unexpected = found.missing, found.unexpected
    for key in unexpected:
        if isinstance(inner := plain(given.get(key)), dict) and not inner.keys().isdisjoint(
            missing
        ):
            message = f"gets a whole checkpoint, whose weights are under {key!r}"
            return message, f"pass its [{key!r}]"
    for longer, shorter in ((unexpected, missing), (missing, unexpected)):
        ends = set(shorter)
        for prefix in _prefixes(longer[0])[1:] if longer and shorter else ():
            if sum(each.removeprefix(prefix) in ends for each in longer) * 2 > len(longer):
                if longer is unexpected:
                    message = f"gets keys that start with {prefix!r}, and the model's do not"
                    return message, f"take it off: k.removeprefix({prefix!r}) for each key"
                message = f"gets keys without the {prefix!r} that the model's start with"
                return message, f"load them into the model's .{prefix[:-1]}"
    parts = [f"no {_some(missing)}"] * bool(missing)
    parts += [f"{_some(unexpected)}, which the model lacks"] * bool(unexpected)
    advice = "build the model as it was when it was saved, or rename the keys"
    return f"gets {', but '.join(parts)}", advice


def _refuse_first(
    vm: Machine, layout: Layout, shapes: Mapping[str, tuple[Shape, Shape]], file: str
) -> None:
    key, (own, saved) = next(iter(shapes.items()))
    (path, _, name), layer = key.rpartition("."), layout.owners[key]
    message = f"has a {name} of {write_shape(own)}, but {file} holds one of {write_shape(saved)}"
    message += f"; {len(shapes)} tensors differ" * (len(shapes) > 1)
    label = f"{layer.cls.name} {path}" if path.isdigit() else path or layer.cls.name
    refuse_shapes(vm, layer, label, message, list(shapes.values()))


@native("native.stored.load_state")
def load_state(
    vm: Machine, module: Value, state: Value, strict: Value, function: str = "load_state_dict"
) -> None:
    """With `strict` neither true nor false, only shapes are compared."""
    if not is_module(module) or not isinstance(table := plain(state), dict):
        return
    layout = Layout(vm, module)
    given = {key: each for key, each in table.items() if type(key) is str and key is not OTHERS}
    vm.spend(len(given))
    shapes = {key: each.sizes if type(each) is Array else None for key, each in given.items()}
    found = compare(layout, shapes, gap_in(table) is None)
    if found.shapes:
        files = (vm.state(Opened).files.get(x.storage) for x in given.values() if type(x) is Array)
        _refuse_first(vm, layout, found.shapes, next(filter(None, files), "the state dict"))
    if strict is True and (found.missing or found.unexpected):
        refuse(vm, function, "checkpoint", *_of_keys(found, given))
    count = len(layout.tensors.keys() - layout.optional)
    # A few weights that all fit are loaded on purpose, as an adapter's are.
    is_lost = not given or len(found.unexpected) >= _NEARLY_ALL * len(given)
    if strict is False and is_lost and len(found.missing) >= max(_NEARLY_ALL * count, 1):
        message, advice = _of_keys(found, given)
        left = f"leaves {len(found.missing)} of the model's {count} tensors as they were"
        note_unloaded(vm, function, f"{left}: it {message}", advice)


@native("native.stored.state_of")
def _state_of(vm: Machine, module: Instance, prefix: Value) -> Value:
    layout = Layout(vm, module)
    why = vm.give_up(Kind.NOT_MODELLED, "not all of a model's weights are known", of=object)
    why.is_harmless = True
    if layout.wrappers or type(prefix) is not str:
        return why
    state: dict[Value, Value] = {
        prefix + key: each.alias(each.dtype, "torch.Tensor") for key, each in layout.tensors.items()
    }
    return ordered(vm, vm.fresh(state if layout.is_whole else {**state, OTHERS: why.derived()}))


@native("native.stored.may_be_wrapped")
def may_be_wrapped(vm: Machine, module: Value, prefix: str) -> None:
    """The module stands for a wrapper too, whose keys start with `prefix`."""
    if is_module(module):
        module.notes["wrappers"] = {prefix, *module.notes.get("wrappers", ())}
