"""Nodes that do the source's arithmetic on sizes again, with the sizes of this pass."""

from __future__ import annotations

from typing import Any

from shapelint.graph import DType
from shapelint.graph.formula import READS, Formula, Real, Scalar, compute, either
from shapelint.symbolic import (
    Condition,
    Expression,
    Predicate,
    Size,
    Source,
    at_least,
    is_known,
    symbols_of,
)

from ..analysis import Fault
from ..facts import Joins
from ..op import Op, Undetermined
from ..provenance import axes_read
from ..registry import Result, layer_rule
from ..tensor import Basis, Ratio, Shape, Tensor, write_shape, write_size
from ..traits import Trait


def value_of(op: Op, formula: Formula) -> Scalar | None:
    """None where it is not known."""
    if not isinstance(formula, tuple):
        return formula
    name, *operands = formula
    if name in READS:
        tensor = op.input(op.attribute("reads", tuple).index(operands[0]))
        source: Any = tensor.shape if name == "axis" else tensor.values
        found = source[operands[1]] if source and operands[1] < len(source) else None
        return Real(*found) if isinstance(found, Ratio) else found
    values = [value for each in operands if (value := value_of(op, each)) is not None]
    try:
        return (
            compute(name, values, op.propagator.assumptions)
            if len(values) == len(operands)
            else None
        )
    except ArithmeticError:
        return None


def size_of(op: Op, formula: Formula) -> Size:
    value = value_of(op, formula)
    if isinstance(value, float):
        op.fail(Fault.TYPE, f"takes whole numbers as sizes, but gets {value}")
    return value + 0 if isinstance(value, int | Expression) else op.unknown()


def test_of(op: Op, formula: Formula) -> Condition | None:
    value = value_of(op, ("bool", formula))
    return value if isinstance(value, bool | Predicate) else None


@layer_rule("Sizes", traits=Trait.READS_SHAPE)
def sizes(op: Op) -> Result:
    found = [value_of(op, each) for each in op.attribute("values", tuple)]
    values = tuple(each + 0 if isinstance(each, int | Expression) else None for each in found)
    return Tensor(() if op.flag("is_scalar") else (len(values),), DType.INT64, values)


@layer_rule("Literal", traits=Trait.READS_SHAPE)
def literal(op: Op) -> Result:
    found = (value_of(op, each) for each in op.attribute("values", tuple))
    values = tuple(Ratio(*each) if isinstance(each, Real) else each for each in found)
    return Tensor(
        op.integers("shape"), DType.DOUBLE if op.flag("is_float") else DType.INT64, values
    )


@layer_rule("Shaped")
def shaped(op: Op) -> Result:
    shape = tuple([size_of(op, each) for each in op.attribute("sizes", tuple)])
    if any(isinstance(size, int) and size < 0 for size in shape):
        op.fail(Fault.SHAPE, f"would give a tensor of {write_shape(shape)}")
    for size in shape if op.flag("is_weight") else ():
        if isinstance(is_full := at_least(size, 1), Predicate):  # no layer is meant to be empty
            op.propagator.assumptions.assume(is_full)
    return _with_span(op, shape)


def _with_span(op: Op, shape: Shape) -> Tensor:
    """The attribute `span` holds the least and the greatest value, where they are known."""
    span: Any = op.attributes.get("span")
    return Tensor(shape, DType.UNKNOWN, span=span)


@layer_rule("Opaque")
def opaque(op: Op) -> Result:
    op.unchecked()
    return Tensor(None, DType.UNKNOWN, basis=Basis.DATA)


@layer_rule("Guard")
def guard(op: Op) -> Result:
    """The source went on with `value` for the formula, so the graph holds only where it is that."""
    holds = test_of(op, ("==", op.attribute("formula", tuple), op.attributes["value"]))
    if holds is None:
        raise Undetermined
    op.require(holds, Fault.GUARD, "takes another way at these sizes")
    return []


@layer_rule("Require")
def require(op: Op) -> Result:
    test: Any = op.attributes["test"]
    holds = test_of(op, test)
    if holds is None:
        raise Undetermined
    if holds is True:
        return []
    is_equation = isinstance(test, tuple) and test[0] == "=="
    sides = [value_of(op, each) for each in test[1:]] if is_equation else [None, None]
    actual, expected = (each if isinstance(each, int | Expression) else None for each in sides)

    def message() -> str:
        return op.text("message").format(
            *(_written(op, each) for each in op.attribute("sizes", tuple))
        )

    fault = Fault(op.text("fault"))
    places, advice = axes_read(op.step, test)[:2], str(op.attributes.get("remedy", ""))
    op.require(holds, fault, message, *places, actual=actual, expected=expected, advice=advice)
    return []


@layer_rule("Unloaded")
def unloaded(op: Op) -> Result:
    """Marks a load of weights that leaves a model as it was."""
    return Tensor(())


def _written(op: Op, formula: Formula) -> str:
    if isinstance(formula, tuple) and formula[0] == "shape":
        return write_shape([size_of(op, each) for each in formula[1:]])
    value = value_of(op, formula)
    return write_size(value) if value is None or isinstance(value, Expression) else str(value)


@layer_rule("Choice")
def choice(op: Op) -> Result:
    """The first input where the test holds, and else the second."""
    test: Any = op.attributes["test"]
    holds, (first, second) = test_of(op, test), (op.input(0), op.input(1))
    if isinstance(holds, bool):
        return first if holds else second
    dtype = first.dtype if first.dtype == second.dtype else DType.UNKNOWN
    if first.shape is None or second.shape is None or len(first.shape) != len(second.shape):
        return Tensor(None, dtype)

    def merged(a: Size, b: Size) -> Size:
        if a == b:
            return a
        if any(each.source is Source.DOUBT for each in symbols_of(a) | symbols_of(b)):
            return op.doubt()
        if holds is None:
            return op.unknown()
        size = either(holds, a, b, op.propagator.assumptions)
        # Of a size that we lost track of, only a cut or a pad to a length is worth keeping.
        is_plain = size in (op.minimum(a, b), op.maximum(a, b))
        return size if is_plain or (is_known(a) and is_known(b)) else op.unknown()

    op.note(Joins(None, is_arithmetic=False))
    return Tensor(tuple(map(merged, first.shape, second.shape)), dtype)


@layer_rule("DataDependent")
def data_dependent(op: Op) -> Result:
    """As `Shaped`, where a size of None is one that the values decide."""
    formulas = op.attribute("sizes", tuple)
    free = op.data_dependent()
    return _with_span(op, tuple(free if each is None else size_of(op, each) for each in formulas))
