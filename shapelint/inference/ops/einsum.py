"""Einstein summation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from shapelint.symbolic import Size

from ..analysis import Fault, InputAxis
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape, write_shape, write_size
from ..traits import Trait
from .joining import broadcast_sizes

# A letter, or for an axis under the ellipsis its distance from the ellipsis's end, negated.
_Label: TypeAlias = str | int
_TERM = re.compile(r"[A-Za-z]*(\.\.\.)?[A-Za-z]*")


@shape_rule("Einsum", traits=Trait.COMPOSITE)
def einsum_op(op: Op) -> Result:
    return einsum(op, op.text("equation"), [op.shape(index) for index in range(len(op.inputs))])


def einsum(op: Op, equation: str, shapes: Sequence[Shape]) -> Shape:
    """The shape that `equation` gives for `shapes`, those of the node's inputs in order."""
    operands, arrow, result = "".join(equation.split()).partition("->")
    terms = operands.split(",")
    if len(terms) != len(shapes) or not all(map(_TERM.fullmatch, [*terms, result])):
        op.fail(Fault.SHAPE, f"has the equation {equation}, which is none for {len(shapes)} inputs")
    sizes = _label_sizes(op, terms, shapes)
    if not arrow:
        counts = Counter(filter(str.isalpha, operands))
        result = "..." + "".join(sorted(letter for letter in counts if counts[letter] == 1))
    labels = _labels(result, sum(isinstance(label, int) for label in sizes))
    if len(set(labels)) < len(labels) or not set(labels) <= sizes.keys():
        op.fail(Fault.SHAPE, f"has the result {result}, with a letter twice or one no input has")
    return tuple(sizes[label] for label in labels)


def _labels(term: str, ellipsis_rank: int) -> list[_Label]:
    before, ellipsis, after = term.partition("...")
    return [*before, *(range(-ellipsis_rank, 0) if ellipsis else ()), *after]


def _label_sizes(op: Op, terms: list[str], shapes: Sequence[Shape]) -> dict[_Label, Size]:
    sizes: dict[_Label, Size] = {}
    places: dict[_Label, InputAxis] = {}
    for index, (term, shape) in enumerate(zip(terms, shapes, strict=True)):
        labels = _labels(term, len(shape) - len(term.replace(".", "")))
        if len(labels) != len(shape):
            op.fail(Fault.SHAPE, f"labels input {index} {term}, but gets {write_shape(shape)}")
        for axis, (label, size) in enumerate(zip(labels, shape, strict=True)):
            place = InputAxis(index, axis)
            if label not in sizes:
                sizes[label], places[label] = size, place
            elif sizes[label] != size:
                sizes[label] = _agreed(op, label, sizes[label], size, places[label], place)
    return sizes


def _agreed(op: Op, label: _Label, first: Size, second: Size, *places: InputAxis) -> Size:
    name = f"axis {label}" if isinstance(label, str) else "an axis under the ellipsis"
    if places[0].input == places[1].input:
        return op.match(second, first, Fault.MATMUL, f"entries along the diagonal {name}", *places)

    def message() -> str:
        return f"gets both {write_size(first)} and {write_size(second)} for {name}"

    return broadcast_sizes(op, first, second, Fault.MATMUL, message, *places)
