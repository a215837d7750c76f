"""The parts of a traced graph that can hold a text of the source's, as they may be reported."""

from __future__ import annotations

from collections.abc import Mapping

from shapelint.graph import Node
from shapelint.graph.nested import leaves

from .operation import Discretion

_MESSAGES = ("message", "reason", "remedy")
_STATED = "arguments"  # a Keras layer's, which no shape rule reads
_OWN = ("reads", "looked_at")  # which hold only our names for tensors
_NOT_READ = frozenset([*_MESSAGES, _STATED, *_OWN])


def can_be_reported(attributes: Mapping[str, object], discretion: Discretion) -> bool:
    """A text that a shape rule reads, such as an equation, cannot be changed afterwards."""
    read = [value for key, value in attributes.items() if key not in _NOT_READ]
    return not read or all(map(discretion.knows, leaves(read, str)))


def withhold(node: Node, discretion: Discretion) -> None:
    """Change a node in place. Its name is the namer's to see to."""
    attributes = node.attributes = dict(node.attributes)
    for key in _MESSAGES:
        if isinstance(text := attributes.get(key), str):
            attributes[key] = discretion.shown(text, has_sizes=key == "message")
    if isinstance(stated := attributes.get(_STATED), Mapping):
        attributes[_STATED] = {
            key: value
            for key, value in stated.items()
            if all(discretion.shown(each) == each for each in leaves([key, value], str))
        }
    node.origin = node.origin._replace(type=discretion.shown(node.origin.type))
