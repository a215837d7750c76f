"""`nn.Module`. Its children are those of its attributes that are modules."""

from typing import Any

from ...intrinsics import native, torch


class _Children:
    """What `_modules` gives: writing to it sets an attribute."""

    __lacks__ = "*"

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def items(self) -> Any:
        return native.members(self._owner)

    def keys(self) -> Any:
        return [name for name, _ in self.items()]

    def values(self) -> Any:
        return [each for _, each in self.items()]

    def get(self, name: str, default: Any = None) -> Any:
        return dict(self.items()).get(name, default)

    def __iter__(self) -> Any:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.items())

    def __contains__(self, name: str) -> bool:
        return name in self.keys()

    def __getitem__(self, name: str) -> Any:
        return vars(self._owner)[name]

    def __setitem__(self, name: str, module: Any) -> None:
        self._owner.add_module(name, module)

    def __delitem__(self, name: str) -> None:
        del vars(self._owner)[name]

    def pop(self, name: str) -> Any:
        return vars(self._owner).pop(name)

    def update(self, modules: Any) -> None:
        for name, module in dict(modules).items():
            self[name] = module

    def popitem(self, last: bool = True) -> Any:
        name = self.keys()[-1 if last else 0]
        return name, self.pop(name)

    def clear(self) -> None:
        for name in self.keys():
            del self[name]


class _Tensors(_Children):
    """What `_parameters` and `_buffers` give."""

    def __init__(self, owner: Any, are_parameters: bool) -> None:
        self._owner, self._are_parameters = owner, are_parameters

    def items(self) -> Any:
        return native.named_tensors(self._owner, "", False, self._are_parameters, False)

    def __setitem__(self, name: str, tensor: Any) -> None:
        if self._are_parameters or name in self._owner._buffer_names:
            vars(self._owner)[name] = tensor
        else:
            self._owner.register_buffer(name, tensor)


class _Handle:
    def __init__(self, hooks: Any, entry: Any, prepend: bool = False) -> None:
        self._hooks, self.id = hooks, object()
        later = dict(hooks) if prepend else {}
        for key in later:
            del hooks[key]
        hooks.update({self.id: entry, **later})

    def remove(self) -> None:
        self._hooks.pop(self.id, None)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        self.remove()


class _WithKeywords:
    """Marks a hook that takes the call's keywords too."""

    def __init__(self, hook: Any) -> None:
        self.hook = hook


def _hook_table(name: str) -> Any:
    """A module gets one when it is first asked for, since few modules have hooks."""

    def get(module: Any) -> Any:
        return vars(module).setdefault("_hooks", {}).setdefault(name, {})

    def put(module: Any, hooks: Any) -> None:
        vars(module).setdefault("_hooks", {})[name] = hooks

    return property(get, put)


def _for_all_modules(name: str, hook: Any) -> Any:
    if not Module._shared_hooks:
        Module._shared_hooks = {"before": {}, "after": {}}
    return _Handle(Module._shared_hooks[name], hook)


def register_module_forward_pre_hook(hook: Any) -> Any:
    return _for_all_modules("before", hook)


def register_module_forward_hook(
    hook: Any, *, with_kwargs: bool = False, always_call: bool = False
) -> Any:
    return _for_all_modules("after", _WithKeywords(hook) if with_kwargs else hook)


class Module:
    __is_layer__ = True
    __call__ = native.call_module
    _call_impl = native.call_impl
    __lacks__ = "T_destination call_super_init dump_patches get_extra_state"
    training = True
    _shared_hooks: Any = None
    _forward_pre_hooks = _hook_table("before")
    _forward_hooks = _hook_table("after")
    _load_state_dict_pre_hooks = _hook_table("before loading")
    _load_state_dict_post_hooks = _hook_table("after loading")
    _added: Any = ()  # the names of children that are None, or not known
    _buffer_names: Any = ()
    _unsaved_names: Any = ()  # of the buffers that no checkpoint holds

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def __getstate__(self) -> Any:
        return dict(vars(self))

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)

    def add_module(self, name: str, module: Any) -> None:
        vars(self)[name] = module
        if not native.is_module(module):
            self._added += (name,)

    register_module = add_module

    def register_parameter(self, name: str, param: Any) -> None:
        vars(self)[name] = param

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        vars(self)[name] = tensor
        self._buffer_names += (name,)
        if persistent is False:
            self._unsaved_names += (name,)

    @property
    def _modules(self) -> Any:
        return _Children(self)

    @_modules.setter
    def _modules(self, modules: Any) -> None:
        given = dict(modules.items())
        _Children(self).clear()
        _Children(self).update(given)

    @property
    def _parameters(self) -> Any:
        return _Tensors(self, True)

    @property
    def _buffers(self) -> Any:
        return _Tensors(self, False)

    def named_children(self) -> Any:
        return iter(native.named_children(self))

    def children(self) -> Any:
        return (each for _, each in native.named_children(self))

    def named_modules(
        self, memo: Any = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Any:
        if memo is not None or not remove_duplicate:
            return native.unknown("shared modules are not listed twice", object)
        return iter(native.named_modules(self, prefix))

    def modules(self) -> Any:
        return (each for _, each in native.named_modules(self))

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Any:
        return iter(native.named_tensors(self, prefix, recurse, True, remove_duplicate))

    def parameters(self, recurse: bool = True) -> Any:
        return (each for _, each in native.named_tensors(self, "", recurse, True))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Any:
        return iter(native.named_tensors(self, prefix, recurse, False, remove_duplicate))

    def buffers(self, recurse: bool = True) -> Any:
        return (each for _, each in native.named_tensors(self, "", recurse, False))

    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        return found

    get_parameter = get_buffer = get_submodule

    def set_submodule(self, target: str, module: Any, strict: bool = False) -> None:
        parent, _, name = target.rpartition(".")
        setattr(self.get_submodule(parent), name, module)

    def apply(self, fn: Any) -> Any:
        for _, child in native.named_children(self):
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Any:
        native.set_training(self, mode)
        return self

    def eval(self) -> Any:
        return self.train(False)

    def to(self, *args: Any, **kwargs: Any) -> Any:
        native.convert(self, *args, *kwargs.values())
        return self

    def type(self, dst_type: Any) -> Any:
        native.convert(self, dst_type, is_total=True)
        return self

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        return self.type(native.unknown("a function converts the weights"))

    def float(self) -> Any:
        return self.to(torch.float32)

    def double(self) -> Any:
        return self.to(torch.float64)

    def half(self) -> Any:
        return self.to(torch.float16)

    def bfloat16(self) -> Any:
        return self.to(torch.bfloat16)

    def _unchanged(self, *args: Any, **kwargs: Any) -> Any:
        return self

    ipu = mtia = _unchanged
    cuda = cpu = xpu = to_empty = share_memory = requires_grad_ = zero_grad = compile = _unchanged

    def _not_known(self, *args: Any, **kwargs: Any) -> Any:
        return native.in_file("weights are not read", object)

    extra_repr = _not_known

    def state_dict(self, destination: Any = None, prefix: Any = "", keep_vars: Any = False) -> Any:
        if destination is not None or keep_vars is not False:
            native.forget("a state dict is written to it", destination)
            return self._not_known()
        return native.stored.state_of(self, prefix)

    def register_full_backward_hook(self, hook: Any, prepend: bool = False) -> Any:
        native.may_call(hook)
        return _Handle({}, hook)

    register_backward_hook = register_full_backward_pre_hook = register_full_backward_hook

    def register_state_dict_post_hook(self, hook: Any) -> Any:
        self._has_other_keys = True
        return self.register_full_backward_hook(hook)

    register_state_dict_pre_hook = _register_state_dict_hook = register_state_dict_post_hook

    def load_state_dict(self, state_dict: Any, strict: bool = True, assign: bool = False) -> Any:
        native.stored.load_state(self, state_dict, strict)
        if assign is not False:
            self.type(native.in_file("weights are not read"))
        native.overwrite_buffers(self)
        for path, each in native.loaders(self):
            if vars(each).get("_waiting"):  # a lazy layer takes the sizes that it is given
                each.weight = native.in_file("weights are not read", object)
            state = dict(state_dict) if native.is_known(state_dict) else state_dict
            metadata = native.in_file("weights are not read", object)
            each._load_from_state_dict(
                state, f"{path}." if path else "", metadata, True, [], [], []
            )
            for hook in list(each._load_state_dict_post_hooks.values()):
                hook(each, self._not_known())
        return self._not_known()

    def _load_from_state_dict(
        self, state_dict: Any, prefix: str, *args: Any, **kwargs: Any
    ) -> None:
        for hook in list(self._load_state_dict_pre_hooks.values()):
            hook(self, state_dict, prefix, *args, *kwargs.values())
        if (
            self.__class__.set_extra_state is not Module.set_extra_state
            and f"{prefix}_extra_state" in state_dict
        ):
            self.set_extra_state(state_dict[f"{prefix}_extra_state"])

    def set_extra_state(self, state: Any) -> None:
        raise NotImplementedError

    def register_load_state_dict_pre_hook(self, hook: Any) -> Any:
        return _Handle(self._load_state_dict_pre_hooks, hook)

    def _register_load_state_dict_pre_hook(self, hook: Any, with_module: bool = False) -> Any:
        return self.register_load_state_dict_pre_hook(
            hook if with_module else lambda module, *args: hook(*args)
        )

    def register_load_state_dict_post_hook(self, hook: Any) -> Any:
        return _Handle(self._load_state_dict_post_hooks, hook)

    def _get_name(self) -> str:
        return self.__class__.__name__

    def register_forward_hook(
        self,
        hook: Any,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> Any:
        return _Handle(self._forward_hooks, _WithKeywords(hook) if with_kwargs else hook, prepend)

    def register_forward_pre_hook(
        self, hook: Any, *, prepend: bool = False, with_kwargs: bool = False
    ) -> Any:
        return _Handle(
            self._forward_pre_hooks, _WithKeywords(hook) if with_kwargs else hook, prepend
        )

    def _hooks_of(self, name: str) -> Any:
        shared = self._shared_hooks[name] if self._shared_hooks else {}
        return [*shared.values(), *vars(self).get("_hooks", {}).get(name, {}).values()]

    def _call_with_hooks(self, /, *args: Any, **kwargs: Any) -> Any:
        for hook in self._hooks_of("before"):
            if isinstance(hook, _WithKeywords) is True:
                if (changed := hook.hook(self, args, kwargs)) is not None:
                    args, kwargs = changed
            elif (changed := hook(self, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        result = self.forward(*args, **kwargs)
        for hook in self._hooks_of("after"):
            if isinstance(hook, _WithKeywords) is True:
                changed = hook.hook(self, args, kwargs, result)
            else:
                changed = hook(self, args, result)
            result = result if changed is None else changed
        return result


class DataParallel(Module):
    """On one device it only passes the call on."""

    __lacks__ = (
        "device_ids dim gather output_device parallel_apply replicate scatter src_device_obj"
    )

    def __new__(cls, module: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_plain = cls is DataParallel or cls is DistributedDataParallel
        return module if is_plain and native.stands_for_wrapper(module) else object.__new__(cls)

    def __init__(self, module: Any, *args: Any, **kwargs: Any) -> None:
        self.module = module

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)


class DistributedDataParallel(DataParallel):
    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"DistributedDataParallel.{name} is not modelled")


def data_parallel(
    module: Any,
    inputs: Any,
    device_ids: Any = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: Any = None,
) -> Any:
    return module(*(inputs if isinstance(inputs, tuple) else (inputs,)), **(module_kwargs or {}))


def Buffer(data: Any, *, persistent: bool = True) -> Any:  # noqa: N802
    data._is_buffer = persistent
    return data


def consume_prefix_in_state_dict_if_present(state_dict: Any, prefix: str) -> None:
    for key in list(state_dict):
        if key.startswith(prefix):
            state_dict[key[len(prefix) :]] = state_dict.pop(key)


def _repeater(count: int) -> Any:
    return lambda value: tuple(value) if isinstance(value, tuple | list) else (value,) * count


def _ntuple(n: int, name: str = "parse") -> Any:
    return _repeater(n)


_single = _repeater(1)
_pair = _repeater(2)
_triple = _repeater(3)
_quadruple = _repeater(4)
