"""`nn.Module`. Its children are those of its attributes that are modules."""

from typing import Any

from ...intrinsics import native, torch


class _Children:
    """What `_modules` gives: writing to it sets an attribute."""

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


class _Handle:
    def __init__(self, hooks: Any, hook: Any) -> None:
        self._hooks, self._hook = hooks, hook

    def remove(self) -> None:
        self._hooks[:] = [each for each in self._hooks if each is not self._hook]


class Module:
    __is_layer__ = True
    __call__ = _call_impl = native.call_module
    training = True
    _added: Any = ()  # the names of children that are None, or not known
    _buffer_names: Any = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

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

    @property
    def _modules(self) -> Any:
        return _Children(self)

    @property
    def _parameters(self) -> Any:
        return vars(self)

    _buffers = _parameters

    def named_children(self) -> Any:
        return iter(native.named_children(self))

    def children(self) -> Any:
        return (each for _, each in native.named_children(self))

    def named_modules(
        self, memo: Any = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Any:
        return iter(native.named_modules(self, prefix))

    def modules(self) -> Any:
        return (each for _, each in native.named_modules(self))

    def named_parameters(self, prefix: str = "", recurse: bool = True, **options: Any) -> Any:
        return iter(native.named_tensors(self, prefix, recurse, True))

    def parameters(self, recurse: bool = True) -> Any:
        return (each for _, each in native.named_tensors(self, "", recurse, True))

    def named_buffers(self, prefix: str = "", recurse: bool = True, **options: Any) -> Any:
        return iter(native.named_tensors(self, prefix, recurse, False))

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
        native.convert(self, *args, kwargs.get("dtype"))
        return self

    type = to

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

    cuda = cpu = xpu = to_empty = share_memory = requires_grad_ = zero_grad = compile = _unchanged

    def _not_known(self, *args: Any, **kwargs: Any) -> Any:
        return native.in_file("weights are not read", object)

    state_dict = load_state_dict = extra_repr = register_load_state_dict_post_hook = _not_known
    register_backward_hook = register_full_backward_hook = _register_state_dict_hook = _not_known
    register_load_state_dict_pre_hook = _register_load_state_dict_pre_hook = _not_known

    def _get_name(self) -> str:
        return self.__class__.__name__

    def register_forward_hook(self, hook: Any, *, with_kwargs: bool = False, **options: Any) -> Any:
        return self._hook((hook, False, with_kwargs))

    def register_forward_pre_hook(
        self, hook: Any, *, with_kwargs: bool = False, **options: Any
    ) -> Any:
        return self._hook((hook, True, with_kwargs))

    def _hook(self, entry: Any) -> Any:
        hooks = vars(self).setdefault("_hooks", [])
        hooks.append(entry)
        return _Handle(hooks, entry)

    def _call_with_hooks(self, /, *args: Any, **kwargs: Any) -> Any:
        for hook, is_before, with_kwargs in vars(self)["_hooks"]:
            if is_before and (changed := hook(self, args, *[kwargs] * with_kwargs)) is not None:
                args, kwargs = (
                    changed
                    if with_kwargs
                    else (changed if isinstance(changed, tuple) else (changed,), kwargs)
                )
        result = self.forward(*args, **kwargs)
        for hook, is_before, with_kwargs in vars(self)["_hooks"]:
            if (
                not is_before
                and (changed := hook(self, args, *[kwargs] * with_kwargs, result)) is not None
            ):
                result = changed
        return result


class DataParallel(Module):
    """On one device it only passes the call on."""

    def __new__(cls, module: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_plain = cls is DataParallel or cls is DistributedDataParallel
        return module if is_plain and native.stands_for_wrapper(module) else object.__new__(cls)

    def __init__(self, module: Any, *args: Any, **kwargs: Any) -> None:
        self.module = module

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)


class DistributedDataParallel(DataParallel):
    pass


def Buffer(data: Any, *, persistent: bool = True) -> Any:  # noqa: N802
    return data


def _repeater(count: int) -> Any:
    return lambda value: tuple(value) if isinstance(value, tuple | list) else (value,) * count


def _ntuple(n: int, name: str = "parse") -> Any:
    return _repeater(n)


_single = _repeater(1)
_pair = _repeater(2)
_triple = _repeater(3)
_quadruple = _repeater(4)
