"""Walking two tensors side by side, to describe one that may be either."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shapelint.symbolic import Expression, Size

from .tensor import Element, Items, Tensor


class Blend(NamedTuple):
    """How to merge two sizes, and two integer values, that stand in the same place."""

    sizes: Callable[[Size, Size], Size]
    integers: Callable[[Size, Size], Size | None]

    def tensors(self, first: Tensor, second: Tensor) -> Tensor:
        dtype, basis = first.dtype or second.dtype, max(first.basis, second.basis)
        if first.items is not None and second.items is not None:
            return Tensor(None, dtype, items=self._items(first.items, second.items), basis=basis)
        if first.shape is None or second.shape is None or len(first.shape) != len(second.shape):
            return Tensor(None, dtype, basis=basis)
        values = None
        if first.values is not None and second.values is not None and first.shape == second.shape:
            values = tuple(map(self._element, first.values, second.values))
        span = first.span if first.span == second.span else None
        shape = tuple(map(self.sizes, first.shape, second.shape))
        return Tensor(shape, dtype, values, span, None, basis)

    def _element(self, first: Element, second: Element) -> Element:
        if isinstance(first, bool) or isinstance(second, bool):
            return first if first is second else None
        if isinstance(first, int | Expression) and isinstance(second, int | Expression):
            return self.integers(first, second)
        return first if first == second else None

    def _items(self, first: Items, second: Items) -> Items:
        each = None
        if first.each is not None and second.each is not None and first.length == second.length:
            each = tuple(map(self.tensors, first.each, second.each))
        typical = first.typical or second.typical
        if first.typical is not None and second.typical is not None:
            typical = self.tensors(first.typical, second.typical)
        return Items(each, typical, self.sizes(first.length, second.length))
