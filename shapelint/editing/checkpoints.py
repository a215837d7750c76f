"""Whether a layer that an edit changes may get stored weights, in any launch."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.settings.keys import key_of
from shapelint.loaders.python.watching import LOADER_NAME, LOADS_WEIGHTS, Called
from shapelint.python.values import Method
from shapelint.tracing.unknown import Unknown

from .callers import Users
from .proposals import Refusal
from .reach import Reach
from .syntax import Tree

_READS_TENSORS = ("load", "load_file", "load_url", "safe_open", "fromfile", "loadmat", "File")
_READS_SETTINGS = ("json", "yaml", "toml", "tomllib", "OmegaConf")


def refuse_stored(reach: Reach, users: Users, hangs_on_input: bool) -> None:
    """Raises `Refusal` if it may."""
    for place in _loads(reach, users):
        advice = (
            "give the model the input that it was trained on"
            if hangs_on_input
            else "make the change yourself if it suits them"
        )
        raise Refusal(
            f"the weights of {users.name} are loaded at {place}, and may no longer fit; {advice}"
        )


def _loads(reach: Reach, users: Users) -> Iterator[str]:
    for tree, call in reach.calls_of(*sorted(LOADS_WEIGHTS)):
        runs = reach.runs(tree, call)
        if any(_may_load(each, users) for each in runs):
            yield tree.place(call)
        if not runs and _may_be_model(call.func, reach, users):
            yield tree.place(call)
    for called in (each for each in reach.calls if each.modules):
        if LOADER_NAME.search(key_of(called.node.func)) and users.holds(called.modules):
            yield Tree(called.frame.code).place(called.node)
    for tree, call, _ in users.unrun_uses():
        if LOADER_NAME.search(key_of(call.func)):
            yield tree.place(call)
    yield from _copies(reach)


def _may_load(called: Called, users: Users) -> bool:
    callee = called.callee
    if type(callee) is Method and is_module(callee.receiver):
        return users.holds(called.modules)
    is_torch = key_of(called.node.func) == "load_state_dict"  # which optimisers have too
    return not is_torch or (type(callee) is Unknown and not callee.is_harmless)


def _may_be_model(method: ast.expr, reach: Reach, users: Users) -> bool:
    """For a call that no trace made, the name of its receiver has to tell."""
    if key_of(method) != "load_state_dict" or not isinstance(method, ast.Attribute):
        return True
    key = key_of(method.value)
    values = [each.value for each in reach.observations if key_of(each.node) == key]
    return not (key and values) or any(
        not each.is_harmless if type(each) is Unknown else users.is_holder(each) for each in values
    )


def _copies(reach: Reach) -> Iterator[str]:
    """Where a file that reads tensors from disk writes into weights by hand."""
    readers = {
        tree
        for tree, call in reach.calls_of(*_READS_TENSORS)
        if key_of(getattr(call.func, "value", call)) not in _READS_SETTINGS
    }
    for tree, call in reach.calls_of("copy_", "set_", "assign"):
        if tree in readers:
            yield tree.place(call)
    for tree in (each for each in reach.trees if each in readers):
        for node in (*tree.writes("data"), *tree.writes("weight")):
            if isinstance(node, ast.Attribute) and tree.class_around(node) is None:
                yield tree.place(node)
