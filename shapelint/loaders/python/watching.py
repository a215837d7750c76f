"""Noting what the user's code assigns, and what its layers return. Plain checks skip this."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..workspace import Cancelled, Workspace
from .evaluator.code import Located, Owner
from .evaluator.values import Frame, Value

if TYPE_CHECKING:
    from .evaluator.machine import Machine


class Sighting(NamedTuple):
    node: Located  # the target of an assignment, or the call of a layer
    frame: Frame
    value: Value
    statement: Located | None  # what the frame was at


class Watcher:
    """It is also where an evaluation that nobody waits for is stopped."""

    def __init__(self, vm: Machine, workspace: Workspace) -> None:
        self.vm, self._is_stale = vm, workspace.is_stale
        self.sightings: list[Sighting] = []
        workspace.watchers.append(self)

    def __call__(self, node: Located | None, frame: Frame, value: Value) -> None:
        if self._is_stale():
            raise Cancelled
        if node is not None and frame.code.owner is Owner.USER:
            self.sightings.append(Sighting(node, frame, value, frame.node))
