"""Cutting a tensor into parts along one axis."""

from __future__ import annotations

from itertools import accumulate, pairwise

from shapelint.symbolic import Size, all_of, at_least, ceil_divide, divisible, equal, total

from ..analysis import Fault, InputAxis
from ..arrays import take
from ..contracts import divided_axis, replaced
from ..op import Op, Undetermined
from ..registry import Output, Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .slicing import slice_axis


@shape_rule("Split", traits=Trait.SPLITS)
def split(op: Op) -> Result:
    source, shape = op.input(0), op.shape()
    axis = op.axis(op.integer("axis", 0), len(shape))
    outputs: list[Output] = []
    start: Size = 0
    for size in _split_sizes(op, shape[axis], InputAxis(0, axis)):
        values = None
        if isinstance(start, int) and isinstance(size, int) and not op.step.violations:
            values = take(source, {axis: range(start, start + size)})
        outputs.append(Tensor((*shape[:axis], size, *shape[axis + 1 :]), source.dtype, values))
        start += size
    return outputs


def _split_sizes(op: Op, whole: Size, place: InputAxis) -> Shape:
    count = len(op.node.outputs)
    sizes = op.sizes_in(1) if op.has(1) else op.integers("split", ())
    lead = f"splits an axis of {write_size(whole)} into"
    if sizes:
        if len(sizes) != count or any(isinstance(size, int) and size < 0 for size in sizes):
            op.fail(Fault.SHAPE, f"has {count} outputs, but the sizes {list(sizes)}")
        holds, message = (
            all_of([equal(total(sizes), whole), *(at_least(size, 0) for size in sizes)]),
            f"{lead} parts of {' + '.join(map(write_size, sizes))}",
        )
    elif count == 0:
        raise Undetermined
    elif "num_outputs" in op.attributes:
        part = ceil_divide(whole, count)
        sizes = (*[part] * (count - 1), whole - part * (count - 1))
        holds = at_least(sizes[-1], 0)
        message = f"{lead} {count} parts, and runs out before the last"
    else:
        sizes = (whole // count,) * count
        holds, message = divisible(whole, count), f"{lead} {count} equal parts"
    if op.require(holds, Fault.SHAPE, message, place, actual=whole, expected=total(sizes)):
        return sizes
    return tuple(op.doubt() for _ in sizes)


@layer_rule("SplitAt")
def split_at(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis"), len(shape))
    edges: Shape = (0, *op.integers("cuts"), shape[axis])
    lengths = (slice_axis(op, shape[axis], start, end, 1)[1] for start, end in pairwise(edges))
    return [replaced(shape, {axis: length}) for length in lengths]


@layer_rule("SplitEvenly")
def split_nearly_evenly(op: Op) -> Result:
    """The first parts take a cell each of what does not divide."""
    shape, parts = op.shape(), len(op.node.outputs)
    axis = op.axis(op.integer("axis"), len(shape))
    return [replaced(shape, {axis: ceil_divide(shape[axis] - i, parts)}) for i in range(parts)]


@layer_rule("SplitInto")
def split_into(op: Op) -> Result:
    """The second input holds the sizes, of which a -1 takes what the others leave."""
    shape, sizes = op.shape(), op.sizes_in(1)
    axis = op.axis(op.integer("axis"), len(shape))
    whole, start = shape[axis], total([])
    rest = whole - total([size for size in sizes if size != -1])
    message = f"splits an axis of {write_size(whole)} into {write_shape(sizes).replace('×', ' + ')}"
    holds = at_least(rest, 0) if -1 in sizes else equal(rest, 0)
    if not op.require(holds, Fault.SHAPE, message, InputAxis(0, axis), actual=whole):
        return [replaced(shape, {axis: op.doubt()}) for _ in sizes]
    lengths = [rest if size == -1 else size for size in sizes]
    return [_part(op, axis, *ends) for ends in pairwise(accumulate(lengths, initial=start))]


def _part(op: Op, axis: int, start: Size, end: Size) -> Tensor:
    cells = range(start, end) if isinstance(start, int) and isinstance(end, int) else None
    is_tracked = cells and cells.start >= 0 and op.decide(at_least(op.shape()[axis], end)) is True
    values = take(op.input(0), {axis: cells}) if cells and is_tracked else None
    return Tensor(replaced(op.shape(), {axis: end - start}), values=values)


@layer_rule("Unstack")
def unstack(op: Op) -> Result:
    """Without `count` we know only of the outputs that other layers read."""
    shape, count = op.shape(), len(op.node.outputs)
    axis = op.axis(op.integer("axis"), len(shape))
    size = shape[axis]
    holds = equal(size, count) if "count" in op.attributes else at_least(size, count)
    message = f"unstacks {count} tensors from axis {axis}, which has {write_size(size)} cells"
    is_sound = op.require(
        holds, Fault.SHAPE, message, InputAxis(0, axis), actual=size, expected=count
    )
    rest = (*shape[:axis], *shape[axis + 1 :])
    outputs: list[Output] = [
        Tensor(rest, 0, take(op.input(0), {axis: [index]}) if is_sound else None)
        for index in range(count)
    ]
    return outputs


@layer_rule("Halve")
def halve(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis"), len(shape))
    return replaced(shape, {axis: divided_axis(op, shape, axis, 2, Fault.SHAPE)})
