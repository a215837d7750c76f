"""Everything besides the graph that decides a pass."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shapelint.graph import Node
from shapelint.symbolic import Size, Symbol, substitute

from .tensor import Shape

# The one edit that no shape rule offers: a flatten put in before the input of this index.
FLATTEN_INPUT = "flatten_input"


class Edit(NamedTuple):
    """A trial change to one setting of a node; see `Op.setting`."""

    node: Node
    setting: str
    value: object


class Scenario(NamedTuple):
    inputs: Mapping[str, Shape | None]
    names: Mapping[str, Size]  # what each name of a dimension stands for
    is_at_own_size: bool = True  # else the shapes recorded in the file do not count
    built_sizes: Mapping[tuple[Node, str], int] = {}  # of weights that the file does not size
    edits: tuple[Edit, ...] = ()
    branches: Mapping[Node, bool] = {}  # Ifs that have to go one way

    def fed(self, inputs: Mapping[str, Shape | None]) -> Scenario:
        """The same weights with other inputs. Each name follows the axis that it stood for."""
        moves = {
            old: new
            for name, shape in self.inputs.items()
            for old, new in zip(shape or (), inputs[name] or (), strict=False)
        }
        names = {name: moves.get(size, size) for name, size in self.names.items()}
        return self._replace(inputs=inputs, names=names, is_at_own_size=False, branches={})

    def at(self, point: Mapping[Symbol, int]) -> Scenario:
        """The same, with values for some symbols."""
        inputs = {
            name: None if shape is None else tuple(substitute(size, point) for size in shape)
            for name, shape in self.inputs.items()
        }
        names = {name: substitute(size, point) for name, size in self.names.items()}
        return self._replace(inputs=inputs, names=names, branches={})
