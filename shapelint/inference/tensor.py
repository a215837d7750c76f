"""What the propagator knows of one tensor."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from shapelint.graph.dtype import BOOL, INTEGERS, UNDEFINED
from shapelint.symbolic import Predicate, Size, is_known

Shape: TypeAlias = tuple[Size, ...]


class Ratio(NamedTuple):
    """A float whose value is `numerator / denominator`, of which one is symbolic."""

    numerator: Size
    denominator: Size = 1


# One value of a tracked tensor. None is a value that we do not know among others that we do.
Element: TypeAlias = Size | float | Ratio | bool | Predicate | None


class Basis(IntEnum):
    """The most that a tensor's values depend on."""

    CONSTANT = 0
    SHAPES = 1
    DATA = 2


class Items(NamedTuple):
    """The tensors of a sequence: each of them if we can count them, else what they share."""

    each: tuple[Tensor, ...] | None
    typical: Tensor | None  # None only for a sequence that is empty
    length: Size


class Tensor(NamedTuple):
    shape: Shape | None = None  # None where even the rank is unknown
    # From a shape rule, a plain 0 means "as the first input", and `DType.UNKNOWN` stays unknown.
    dtype: int = 0
    values: tuple[Element, ...] | None = None  # flat, row-major; only for small tensors
    span: tuple[Size, Size] | None = None  # its least and greatest integer, both of which occur
    items: Items | None = None  # set where this is a sequence
    basis: Basis = Basis.CONSTANT  # the propagator raises it to that of the node's inputs

    @property
    def holds_indices(self) -> bool:
        """Whether its values are integers or truth values, as those of positions and masks are."""
        return self.dtype in INTEGERS or self.dtype == BOOL

    @property
    def is_known(self) -> bool:
        if self.items is not None:
            return self.items.typical is None or self.items.typical.is_known
        return self.shape is not None and all(map(is_known, self.shape))


UNKNOWN = Tensor(None, UNDEFINED, basis=Basis.DATA)


_PLAIN_PLURALS = ("channels", "features", "columns", "steps", "cells", "outputs")


def write_size(size: Size | str | None) -> str:
    return str(size) if isinstance(size, str) or (size is not None and is_known(size)) else "?"


def write_shape(shape: Sequence[Size | str | None] | None) -> str:
    """A shape as people write it: `N×64×((H + 1) // 2)`."""
    if shape is None:
        return "?"
    texts = [write_size(size) for size in shape]
    return (
        "×".join(f"({text})" if " " in text and len(texts) > 1 else text for text in texts)
        or "scalar"
    )


def counted(size: Size, things: str) -> str:
    """`3 channels`, but `1 channel`."""
    if size == 1 and things == "axes":
        return "1 axis"
    is_plain_plural = things.endswith(_PLAIN_PLURALS)
    return f"{write_size(size)} {things[:-1] if size == 1 and is_plain_plural else things}"
