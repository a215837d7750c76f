"""TensorFlow's lists of tensors, in which loops gather their results, and its loops' tests.

A list is a scalar that carries `Items`. A TensorArray's are carried by its flow.
"""

from __future__ import annotations

from shapelint.graph import DType, Graph
from shapelint.symbolic import Predicate, Size, at_least

from ..analysis import Fault
from ..branch_merge import Blend
from ..op import Op, Undetermined
from ..registry import Result, layer_rule
from ..subgraphs import run_body
from ..tensor import Basis, Items, Shape, Tensor


@layer_rule("ListNew")
def new_list(op: Op) -> Result:
    """The inputs are its length, unless it starts empty, and the shape of its items."""
    length = op.size_in(0) if op.has(0) else 0
    return _listed(_stated_item(op, 1), op.data_dependent() if op.flag("may_grow") else length)


@layer_rule("ListFromTensor")
def unstack(op: Op) -> Result:
    length, *rest = op.shape(0, min_rank=1)
    return _listed(Tensor(tuple(rest), op.input(0).dtype, basis=Basis.DATA), length)


@layer_rule("ListSet")
def set_item(op: Op) -> Result:
    """The inputs are the list and the item. It has `more` items after, or an unknown number."""
    items, item = _items(op), Tensor(op.input(1).shape, op.input(1).dtype, basis=Basis.DATA)
    if op.flag("is_stacked"):
        item = item._replace(shape=op.shape(1, min_rank=1)[1:])
    if items.typical is not None:
        either = Blend(lambda a, b: a if a == b else op.data_dependent(), lambda a, b: None)
        item = either.tensors(items.typical, item)
    more = op.optional_integer("more")
    return _listed(item, op.data_dependent() if more is None else items.length + more)


@layer_rule("ListGet")
def get_item(op: Op) -> Result:
    return _item(op)


@layer_rule("ListStack")
def stack_items(op: Op) -> Result:
    """All the items, or those at the indices in input 2. Input 1 may state their shape."""
    count = op.shape(2, rank=1)[0] if op.has(2) else _items(op).length
    item = _item(op)
    if _stated_item(op, 1) is None and not op.has(2):
        op.require(at_least(count, 1), Fault.SHAPE, "stacks an empty list")
    return item._replace(shape=None if item.shape is None else (count, *item.shape))


@layer_rule("ListLength")
def length(op: Op) -> Result:
    items = op.input(0).items
    return Tensor((), DType.INT32, items and (items.length,), basis=Basis.SHAPES)


@layer_rule("LoopTest")
def loop_test(op: Op) -> Result:
    """What the graph `test` says of the state that a loop carries."""
    state = [op.input(index) for index in range(len(op.inputs))]
    (verdict, *_) = run_body(op, op.attribute("test", Graph), state).outputs or [Tensor()]
    return Tensor((), DType.BOOL, verdict.values, basis=verdict.basis)


@layer_rule("LoopExit")
def loop_exit(op: Op) -> Result:
    """A list leaves a loop as the scalar that it went in as."""
    tensor = op.input(0)
    return tensor if tensor.items is None else tensor._replace(shape=())


@layer_rule("Assert")
def assertion(op: Op) -> Result:
    (holds, *_) = op.input(0).values or (None,)
    if isinstance(holds, bool | Predicate):
        op.require(holds, Fault.SHAPE, "asserts something of sizes that does not hold")
    elif op.input(0).basis is not Basis.DATA:
        op.unchecked()
    return []


def _listed(item: Tensor | None, length: Size) -> Tensor:
    return Tensor((), DType.UNKNOWN, items=Items(None, item, length), basis=Basis.DATA)


def _items(op: Op) -> Items:
    if (items := op.input(0).items) is None:
        raise Undetermined
    return items


def _item(op: Op) -> Tensor:
    items = op.input(0).items
    return (items and items.typical) or _stated_item(op, 1) or Tensor(None, DType.UNKNOWN)


def _stated_item(op: Op, index: int) -> Tensor | None:
    """An item of the shape that an input holds, if that leaves no size open as -1."""
    stated = op.input(index) if op.has(index) else Tensor()
    if stated.values is None or stated.shape == () or {None, -1} & set(stated.values):
        return None
    shape: Shape = op.sizes_in(index)
    return Tensor(shape, DType.UNKNOWN, basis=Basis.DATA)
