"""The variable scopes of TensorFlow 1, by which two calls come to share their weights."""

from typing import Any

from ...intrinsics import native, tf
from .toplevel import _Context

AUTO_REUSE = "auto"


class VariableScope:
    def __init__(self, reuse: Any, name: Any = "") -> None:
        self.reuse, self.name = reuse, name

    def reuse_variables(self) -> None:
        self.reuse = True

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a scope's {name} is not modelled")


class _Store:
    """Of one graph. `made` holds variables and layers by their full names."""

    def __init__(self) -> None:
        self.scope = VariableScope(False)
        self.made: Any = {}
        self.opened: Any = {}  # the scopes that a default name has to differ from


_stores = [_Store()]


def get_variable_scope() -> Any:
    return _stores[-1].scope


def reset_default_graph() -> None:
    _stores[-1] = _Store()


class Graph(_Context):
    __lacks__ = "*"

    def __init__(self) -> None:
        self._store = _Store()

    def as_default(self) -> Any:
        return self

    def __enter__(self) -> Any:
        _stores.append(self._store)
        return self

    def __exit__(self, *args: Any) -> None:
        _stores.pop()


def _unnamed() -> Any:
    return native.unknown("the name of a variable is not known", str)


def _full(name: Any) -> Any:
    outer = get_variable_scope().name
    if native.is_unknown(outer) or native.is_unknown(name):
        return _unnamed()
    return f"{outer}/{name}" if outer else name


def _unused(stem: Any) -> Any:
    """The first of `dense`, `dense_1`, ... that is free."""
    name, number, opened = stem, 0, _stores[-1].opened
    while native.is_known(name) and native.is_sure(name in opened):
        number += 1
        name = f"{stem}_{number}"
    return name if native.is_known(name) and native.is_fixed(name in opened) else _unnamed()


class variable_scope(_Context):  # noqa: N801
    def __init__(
        self, name_or_scope: Any, default_name: Any = None, *args: Any, reuse: Any = None, **kw: Any
    ) -> None:
        self._given, self._default, self._reuse = name_or_scope, default_name, reuse
        if len(args) > 2 or kw.get("custom_getter") is not None:
            self._given = _unnamed()

    def __enter__(self) -> Any:
        store, given = _stores[-1], self._given
        self._outer = above = store.scope
        self._opened = None
        if native.is_sure(isinstance(given, VariableScope)):
            name, above, self._opened = given.name, given, dict(store.opened)
        elif native.is_sure(given is None):
            name = _unused(_full(self._default))
        else:
            name = _full(given)
        if native.is_known(name):
            store.opened[name] = True
        self._name, store.scope = name, VariableScope(self._reuse or above.reuse, name)
        return store.scope

    def __exit__(self, *args: Any) -> None:
        store = _stores[-1]
        store.scope = self._outer
        if self._opened is not None:
            store.opened = self._opened
        elif native.is_known(self._name):
            native.drop_prefixed(store.opened, f"{self._name}/")


def _shared(name: Any, new: Any) -> Any:
    """What was made under this name before, if the scope reuses that. Otherwise None."""
    store, key = _stores[-1], _full(name)
    if native.is_unknown(key):
        return None
    old = store.made.get(key) if native.is_sure(store.scope.reuse) else None
    if native.is_sure(old is None):
        store.made[key] = new
    return old if native.is_known(old) else None


def get_variable(
    name: Any, shape: Any = None, dtype: Any = None, initializer: Any = None, *args: Any, **kw: Any
) -> Any:
    if shape is not None:
        new = native.variable(shape, "name", "shape")
    elif native.is_array(initializer):
        new = tf.Variable(initializer)
    else:
        new = native.unknown("a variable that is looked up by name was not seen")
    given = native.tensors_at_hand()
    old, before = _shared(name, (new, given)) or (None, ())
    if not native.has_rank(old):
        return new
    if not native.has_rank(new) or shape is None:
        return old
    if native.labelled("get_variable", "same_variable", new, old, *given, *before) is not None:
        return native.after_error()
    return new


def _apply(layer: Any, inputs: Any, name: Any, stem: str, reuse: Any) -> Any:
    """Call a layer that a function has just made, with the weights that its scope holds."""
    layer._follows_inputs = True
    with variable_scope(name, stem, reuse=reuse):
        old = _shared("kernel", layer)
    if isinstance(old, type(layer)) and "_built_for" in vars(old):
        layer._built_for, layer._built_on = old._built_for, old._built_on
        for setting in ("units", "filters", "kernel_size"):
            now, before = vars(layer).get(setting), vars(old).get(setting)
            if native.is_sure(now != before):
                return native.labelled(stem, "other_weights", setting, now, before)
    return layer(inputs)
