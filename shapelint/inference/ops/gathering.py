"""Reading a tensor at indices, which have to lie inside it."""

from __future__ import annotations

from functools import reduce
from typing import Any, cast

from shapelint.graph import DType, StoredSpan
from shapelint.symbolic import Size, all_of, any_of, at_least, at_most, equal

from ..analysis import Fault, InputAxis
from ..arrays import Values, span_of, take, trackable
from ..contracts import replaced
from ..elements import multiply
from ..op import Op, Undetermined
from ..provenance import axes_read
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Basis, Element, Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .formulas import size_of
from .joining import broadcast_shapes
from .weights import count_parameters

_KEEPS_GROWTH = Trait.ARITHMETIC | Trait.CONVERTS | Trait.REARRANGES
_MOST_STEPS_BACK = 8


def check_indices(
    op: Op, span: tuple[Size, Size] | None, count: Shape, size: Size, axis: int
) -> bool:
    """Demand that indices of shape `count`, as far as we know them, fit an axis of input 0."""
    if span is None:
        if op.has(1) and op.input(1).basis is Basis.SHAPES and _is_plain_arithmetic(op):
            op.unchecked()
        return True
    low, high = span
    fits = all_of([at_most(high, size - 1), at_least(low, -size)])
    if fits is True:
        return True

    def message() -> str:
        index = low if at_most(high, size - 1) is True else high
        entries = write_size(size)
        named = _named("index", index, span).removeprefix("the ")
        return f"reads {named} of axis {axis}, which has only {entries} entries"

    holds = any_of([fits, *(op.decide(equal(each, 0)) for each in count)])
    return op.require(
        holds, _index_fault(op), message, InputAxis(0, axis), actual=high + 1, expected=size
    )


def _named(noun: str, value: Size, span: tuple[Size, Size]) -> str:
    if isinstance(span, StoredSpan):
        return f"the {'highest' if value == span[1] else 'lowest'} {noun} in {span.file}"
    return f"the {noun} {write_size(value)}"


def _index_fault(op: Op) -> Fault:
    return Fault.INDEX if op.propagator.graph.sources else Fault.SHAPE


def check_entries(
    op: Op, index: int, size: Size, what: str, fault: Fault, *places: InputAxis
) -> None:
    """Demand that an input's values count from 0 to below `size`, but for one that is `ignored`.

    `what` words the limit, with a `{}` for the size.
    """
    tensor, ignored = op.input(index), op.optional_integer("ignored")
    if tensor.values:
        tensor = Tensor(tensor.shape, values=tuple(x for x in tensor.values if x != ignored))
    if (span := span_of(tensor)) is None or tensor.shape is None or op.step.violations:
        return
    low, high = span
    empty = [op.decide(equal(each, 0)) for each in tensor.shape]
    noun = "label" if fault is Fault.LOSS else "index"
    if high != ignored:
        message = f"gets {_named(noun, high, span)}, but {what.format(write_size(size))}"
        holds = any_of([at_most(high, size - 1), *empty])
        op.require(holds, fault, message, *places, actual=size, expected=high + 1)
    if low != ignored and isinstance(low, int) and low < 0 and not op.step.violations:
        op.require(any_of(empty), fault, f"gets {_named(noun, low, span)}, but counts from 0")


@layer_rule("Entries")
def entries(op: Op) -> Result:
    """Holds its first input to the formula `size`."""
    size: Any = op.attributes["size"]
    places = axes_read(op.step, size)
    check_entries(op, 0, size_of(op, size), op.text("what"), Fault.INDEX, *places)
    return []


def _is_plain_arithmetic(op: Op) -> bool:
    """Whether the indices grow with a size. Those that are stored, sliced or clamped do not."""
    name = op.node.inputs[1]
    for _ in range(_MOST_STEPS_BACK):
        step = op.propagator.producer(name)
        if step is None or not step.node.inputs or not step.traits & _KEEPS_GROWTH:
            return step is None or step.node.op == "Range"
        if any(each and each.basis is Basis.CONSTANT and not span_of(each) for each in step.inputs):
            return False
        name = step.node.inputs[0]
    return True


@shape_rule("Gather")
def gather(op: Op) -> Result:
    shape, count = op.shape(0, min_rank=1), op.shape(1)
    axis = op.axis(op.integer("axis", 0), len(shape))
    check_indices(op, span_of(op.input(1)), count, shape[axis], axis)
    return Tensor(shape[:axis] + count + shape[axis + 1 :], op.input(0).dtype, _gathered(op, axis))


def _gathered(op: Op, axis: int) -> Values | None:
    """The values at the indices along one axis, where both are known."""
    source, positions, size = op.input(0), op.input(1).values, op.shape()[axis]
    if source.values is None or positions is None or not isinstance(size, int):
        return None
    plain = [position % size for position in positions if isinstance(position, int) and size]
    is_sound = len(plain) == len(positions) and not op.step.violations
    return take(source, {axis: plain}) if is_sound else None


@shape_rule("GatherElements")
def gather_elements(op: Op) -> Result:
    count = op.shape(1)
    shape = op.shape(0, rank=len(count))
    axis = op.axis(op.integer("axis", 0), len(shape))
    check_indices(op, span_of(op.input(1)), count, shape[axis], axis)
    for other in range(len(shape)):
        if other != axis:
            message = (
                f"has indices of {write_shape(count)}, larger than its data of {write_shape(shape)}"
            )
            op.require(
                at_most(count[other], shape[other]), Fault.SHAPE, message, InputAxis(1, other)
            )
    return Tensor(count, op.input(0).dtype, _gathered(op, axis) if len(shape) == 1 else None)


@shape_rule("GatherND")
def gather_nd(op: Op) -> Result:
    shape, count = op.shape(0, min_rank=1), op.shape(1, min_rank=1)
    batch, depth = op.integer("batch_dims", 0), count[-1]
    if not isinstance(depth, int):
        raise Undetermined
    if not 0 <= batch < len(count) or batch + depth > len(shape):
        op.fail(
            Fault.SHAPE, f"indexes {batch + depth} axes, but {write_shape(shape)} has {len(shape)}"
        )
    for axis in range(batch):
        op.match(count[axis], shape[axis], Fault.SHAPE, "batches of indices", InputAxis(1, axis))
    for column, span in enumerate(column_spans(op, depth)):
        check_indices(op, span, count[:-1], shape[batch + column], batch + column)
    values = _gathered(op, 0) if (batch, depth) == (0, 1) else None
    return Tensor(count[:-1] + shape[batch + depth :], op.input(0).dtype, values)


def column_spans(op: Op, depth: int) -> list[tuple[Size, Size] | None]:
    """The span of each coordinate, which exporters compute apart and then concatenate."""
    indices = op.input(1)
    if indices.values is not None and trackable(indices.shape):
        return [span_of(Tensor(values=indices.values[each::depth])) for each in range(depth)]
    if depth == 1:
        return [indices.span]
    step = op.propagator.producer(op.node.inputs[1])
    if step is None or step.node.op != "Concat" or len(step.inputs) != depth:
        return []
    columns = [each for each in step.inputs if each and each.shape and each.shape[-1] == 1]
    return [span_of(each) for each in columns] if len(columns) == depth else []


@layer_rule("Embedding")
def embedding(op: Op) -> Result:
    width = op.setting("out_features", op.integer("out_features"))
    count_parameters(op, op.integer("rows") * width)
    check_entries(op, 0, op.integer("rows"), "has only {} rows", Fault.INDEX)
    leading = op.shape(0, rank=2)[:1] if op.flag("is_bag") else op.shape()
    return Tensor((*leading, width), op.attribute("dtype", DType, DType.UNKNOWN))


@layer_rule("GatherBatched")
def gather_batched(op: Op) -> Result:
    shared = op.integer("batch_dims")
    shared = op.axis(shared, len(op.shape(1))) if shared < 0 else shared
    shape, indices = op.shape(0, min_rank=shared + 1), op.shape(1, min_rank=shared)
    axis = op.axis(op.integer("axis"), len(shape))
    for each in range(shared):
        op.match(indices[each], shape[each], Fault.SHAPE, f"rows of indices on axis {each}")
    return (*shape[:axis], *indices[shared:], *shape[axis + 1 :])


@layer_rule("Segments")
def segments(op: Op) -> Result:
    """The inputs are the data, a segment for each of its leading cells, and their number."""
    leading, count = len(op.shape(1)), op.size_in(2)
    shape = (count, *op.shape(0, min_rank=leading)[leading:])
    if not (op.flag("multiplies") and isinstance(count, int) and len(shape) == 1):
        return shape
    # TFLite's converter merges the axes of an einsum by multiplying their sizes so.
    sizes, owners = op.input(0).values, op.input(1).values
    if sizes is None or owners is None or None in owners or count > len(sizes):
        return shape
    groups = (
        [n for n, owner in zip(sizes, owners, strict=False) if owner == i] for i in range(count)
    )
    return Tensor(
        shape, values=tuple(reduce(multiply, group, cast(Element, 1)) for group in groups)
    )


@layer_rule("TakeAlongAxis")
def take_along_axis(op: Op) -> Result:
    shape = op.shape()
    indices, axis = op.shape(1, rank=len(shape)), op.axis(op.integer("axis"), len(shape))
    return broadcast_shapes(op, [replaced(shape, {axis: 1}), indices])
