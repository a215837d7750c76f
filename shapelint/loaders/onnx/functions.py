"""A model's local functions, and the limits on inlining them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING, MAX_NODES

from .messages import domain_name
from .refusals import too_deep, too_many_nodes

if TYPE_CHECKING:
    from onnx import FunctionProto, ModelProto, NodeProto

_Key: TypeAlias = tuple[str, str, str]  # domain, name and overload


class Functions:
    """Refuses recursion and runaway expansion before any node is built."""

    def __init__(self, model: ModelProto) -> None:
        self._functions = {
            (domain_name(each.domain), each.name, each.overload): each for each in model.functions
        }
        self._sizes: dict[_Key, int | None] = {}  # None while it is being measured
        if self._functions and self._inlined_size(model.graph.node, 0) > MAX_NODES:
            raise too_many_nodes()

    def called_by(self, node: NodeProto) -> FunctionProto | None:
        return self._functions.get(_key(node)) if self._functions else None

    def _inlined_size(self, nodes: Iterable[NodeProto], depth: int) -> int:
        if depth > MAX_NESTING:
            raise too_deep()
        size = 0
        for node in nodes:
            size += self._call_size(_key(node), depth) if _key(node) in self._functions else 1
            for attribute in node.attribute:
                if attribute.HasField("g"):
                    size += self._inlined_size(attribute.g.node, depth + 1)
        return size

    def _call_size(self, key: _Key, depth: int) -> int:
        if key not in self._sizes:
            self._sizes[key] = None
            self._sizes[key] = max(self._inlined_size(self._functions[key].node, depth + 1), 1)
        size = self._sizes[key]
        if size is None:
            raise LoadError(f"the function {key[1]} calls itself, which ONNX forbids")
        return size


def _key(node: NodeProto) -> _Key:
    return domain_name(node.domain), node.op_type, node.overload
