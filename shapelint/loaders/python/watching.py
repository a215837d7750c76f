"""Noting what the user's code assigns and calls, for an editor or a fix. Plain checks skip this."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from shapelint.python.code import Located, Owner
from shapelint.python.values import (
    MISSING,
    Found,
    Frame,
    Function,
    Instance,
    Keywords,
    Method,
    Value,
)
from shapelint.python.workspace import Cancelled, Workspace
from shapelint.tracing.unknown import Unknown

if TYPE_CHECKING:
    from shapelint.python.machine import Machine

# The methods by which torch, Lightning, Keras and TensorFlow put stored weights into a model.
LOADS_WEIGHTS = frozenset(
    {"load_state_dict", "load_from_checkpoint", "load_weights", "set_weights", "restore"}
)
# Other libraries have functions of their own for that, and name them so.
LOADER_NAME = re.compile(r"(?i)(?:^|_)(?:load|restore|resume)(?!er)")


class Observation(NamedTuple):
    node: Located  # the target of an assignment, or the call of a layer
    frame: Frame
    value: Value
    statement: Located | None  # what the frame was at


@dataclass(slots=True)
class Called:
    """One call that the user's code made."""

    node: ast.Call
    frame: Frame
    callee: Value
    keywords: tuple[str, ...]
    # The modules, with all that they held then, that went to unread code or got stored weights.
    modules: tuple[Instance, ...]
    given: frozenset[type]  # the kinds of its arguments
    result: Found = MISSING  # if it returned


class Watcher:
    """It is also where an evaluation that nobody waits for is stopped."""

    def __init__(self, vm: Machine, workspace: Workspace) -> None:
        self.vm, self._is_stale = vm, workspace.is_stale
        self.observations: list[Observation] = []
        self.calls: list[Called] = []

    def __call__(self, node: Located | None, frame: Frame, value: Value) -> None:
        if self._is_stale():
            raise Cancelled
        if node is not None and frame.code.owner is Owner.USER:
            self.observations.append(Observation(node, frame, value, frame.node))

    def call(
        self, node: ast.Call, frame: Frame, callee: Value, args: Sequence[Value], kwargs: Keywords
    ) -> Value:
        """Make a call of the user's, and note it."""
        handed: Sequence[Value] = ()
        given = [*args, *kwargs.values()]
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if type(callee) is Unknown:
            handed = given
        elif type(callee) is Method and name in LOADS_WEIGHTS:
            handed = [callee.receiver]
        elif LOADER_NAME.search(name) and not _is_users(callee):
            handed = given
        kinds = frozenset(map(type, given))
        called = Called(node, frame, callee, (*kwargs,), _modules_in(handed), kinds)
        self.calls.append(called)
        called.result = self.vm.call(callee, args, kwargs)
        return called.result


def _is_users(callee: Value) -> bool:
    function = callee.function if type(callee) is Method else callee
    return type(function) is Function and function.code.owner is Owner.USER


def _modules_in(values: Sequence[Value]) -> tuple[Instance, ...]:
    if Instance not in map(type, values):
        return ()
    from shapelint.frameworks.arrays.modules import is_module
    from shapelint.frameworks.torch.modules import descendants

    return tuple(each for value in filter(is_module, values) for _, each in descendants(value))
