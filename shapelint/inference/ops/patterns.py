"""Operators whose shapes a pattern describes, such as `rows 4, rows, =most -> ?kept`.

Left of the arrow is one operand for each input, and right of it one for each output.

    rows    a size. Where the name comes again, the sizes must agree.
    4, _    that size, and any size
    *rest   any number of axes
    =h w    the values that the input holds, in place of its shape
    -       an input that has no bearing
    ?kept   a size that the data decides
"""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.graph import DType

from ..analysis import Fault, InputAxis
from ..op import Op, Undetermined
from ..registry import NEWEST_OPSET, Result, find_rule, layer_rule
from ..tensor import Basis, Shape, Tensor
from ..traits import Trait


@layer_rule("Pattern")
@layer_rule("RecurrentPattern", traits=Trait.COMPOSITE)
def pattern(op: Op) -> Result:
    reads, _, writes = op.text("pattern").partition("->")
    operands = [each.strip() for each in reads.split(",")]
    given = [index for index, operand in enumerate(operands) if operand != "-" and op.has(index)]
    sizes: dict[str, Shape] = {}
    # Weights go first, so that they are what a message expects.
    for index in sorted(given, key=lambda index: op.input(index).basis):
        for word, found, axis in _read(op, index, operands[index]):
            wanted = (int(word),) if word.isdecimal() else sizes.get(word, found)
            if len(found) != len(wanted):
                op.fail(Fault.SHAPE, f"needs inputs of one rank, but input {index} has another")
            agreed = []
            for at, (size, other) in enumerate(zip(found, wanted, strict=True), axis):
                what = word if word.isalpha() else f"cells on axis {at}"
                agreed.append(op.match(size, other, Fault.SHAPE, what, InputAxis(index, at)))
            if word != "_":
                sizes[word] = tuple(agreed)

    def sizes_for(word: str) -> Shape:
        if word not in sizes:
            fresh = op.data_dependent if word.startswith("?") else op.unknown
            sizes[word] = (int(word) if word.isdecimal() else fresh(),)
        return sizes[word]

    return [
        Tensor(tuple(size for word in each.split() for size in sizes_for(word)), DType.UNKNOWN)
        for each in writes.split(",")
    ]


def _read(op: Op, index: int, operand: str) -> Iterator[tuple[str, Shape, int]]:
    """Each word of an operand, with the sizes that it stands for and where they start."""
    words = operand.removeprefix("=").split()
    fixed = sum(not word.startswith("*") for word in words)
    rank = fixed if fixed == len(words) else None
    if not operand.startswith("="):
        sizes = op.shape(index, rank=rank, min_rank=fixed)
    else:
        sizes = (op.size_in(index),) if rank == 1 else op.sizes_in(index)
        if len(sizes) < fixed or rank not in (None, len(sizes)):
            op.fail(Fault.SHAPE, f"needs {fixed} numbers in input {index}, but gets {len(sizes)}")
    axis = 0
    for word in words:
        count = len(sizes) - fixed if word.startswith("*") else 1
        yield word, sizes[axis : axis + count], axis
        axis += count


@layer_rule("Supplied")
def supplied(op: Op) -> Result:
    """Tensors from outside the graph, such as a variable's value, of the `shapes` stated."""
    return [
        Tensor(
            shape and tuple(op.data_dependent() if size is None else size for size in shape),
            DType.UNKNOWN,
            basis=Basis.DATA,
        )
        for shape in op.attribute("shapes", tuple)
    ]


@layer_rule("Declared")
def declared(op: Op) -> Result:
    """Shapes that a Lambda declares per sample. They hold only for the input it was written for."""
    own = op.input(0).shape or ()
    built = [op.propagator.built_size(op.node, f"axis {a}", size) for a, size in enumerate(own)]
    is_stale = tuple(built[1:]) != own[1:]
    batch = own[0] if own else op.unknown()
    # A size left open hides all that follows, as a layer with no rule does.
    op.step.is_supported = not any(None in shape for shape in op.attribute("shapes", tuple))
    return [
        (batch, *(op.unknown() if size is None or is_stale else size for size in shape))
        for shape in op.attribute("shapes", tuple)
    ]


@layer_rule("AlongAxis")
def along_axis(op: Op) -> Result:
    """Another `operator`, whose axis is computed. That comes as one more input."""
    axis = op.size_in(len(op.inputs) - 1)
    domain, name = op.attribute("operator", tuple)
    rule = find_rule(domain, name, NEWEST_OPSET)
    if rule is None or not isinstance(axis, int):
        raise Undetermined
    op.inputs, op.attributes = op.inputs[:-1], {**op.attributes, "axis": axis}
    return rule(op)
