"""What a shape rule sees of its node, and how it states the node's contract."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import NoReturn, TypeVar

from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.symbolic import (
    Condition,
    Expression,
    Predicate,
    Size,
    Source,
    equal,
    is_known,
    product,
    symbols_of,
)

from .analysis import Fault, InputAxis, Requirement, Step, Violation
from .context import Context
from .facts import Fact
from .tensor import Basis, Shape, Tensor, counted, write_shape, write_size

_Value = TypeVar("_Value")

_MOST_STEPS_BACK = 10_000


class Undetermined(Exception):
    """Ends a shape rule early. The node's outputs are unknown, and nobody is blamed."""


class Op:
    """One node, as its shape rule sees it.

    Every size is an `int` or an expression. One that we do not know is a symbol of its own,
    so a rule computes with it as with any other, and it can never be proved wrong.
    """

    __slots__ = ("attributes", "inputs", "node", "opset", "propagator", "step")

    def __init__(self, propagator: Context, step: Step, opset: int) -> None:
        self.propagator, self.step, self.opset = propagator, step, opset
        self.node, self.inputs, self.attributes = step.node, step.inputs, step.node.attributes

    @property
    def is_in_onnx_file(self) -> bool:
        """Whether onnxruntime's limits apply. Other formats only borrow ONNX's operators."""
        return self.propagator.graph.is_onnx_file

    # Inputs

    def has(self, index: int) -> bool:
        return index < len(self.inputs) and self.inputs[index] is not None

    def input(self, index: int) -> Tensor:
        tensor = self.inputs[index] if index < len(self.inputs) else None
        if tensor is None:
            self.fail(Fault.SHAPE, f"lacks its input {index}")
        return tensor

    def shape(self, index: int = 0, *, rank: int | None = None, min_rank: int = 0) -> Shape:
        """An input's shape, held to a rank. Ends the rule where neither we nor it know that."""
        shape = self.input(index).shape
        if shape is None:
            if rank is None:
                raise Undetermined
            self.unchecked()
            return tuple(self.unknown() for _ in range(rank))
        if len(shape) < min_rank or rank not in (None, len(shape)):
            needed = f"at least {min_rank}" if rank is None else rank
            axes = "axis" if (min_rank if rank is None else rank) == 1 else "axes"
            which = f" in input {index}" if index else ""
            self.fail(
                Fault.SHAPE,
                f"needs {needed} {axes}{which}, but gets {len(shape)} ({write_shape(shape)})",
            )
        return shape

    def values_in(self, index: int) -> list[Size | None]:
        """The integers that an input holds, with None for each that we do not know."""
        tensor = self.input(index)
        if tensor.values is None:
            return [None] * _element_count(tensor)
        return [value if isinstance(value, int | Expression) else None for value in tensor.values]

    def sizes_in(self, index: int) -> Shape:
        """The counts that an input holds, with a fresh symbol for each that we do not know."""
        values = self.values_in(index)
        return tuple([self.unknown_from(index) if size is None else size for size in values])

    def size_in(self, index: int) -> Size:
        """The one integer that an input holds."""
        sizes = self.sizes_in(index) if self.input(index).shape is not None else ()
        if len(sizes) > 1:
            self.fail(Fault.SHAPE, f"needs one number in input {index}, but gets {len(sizes)}")
        return sizes[0] if sizes else self.unknown_from(index)

    def integers_in(self, index: int) -> tuple[int, ...]:
        """The plain integers that an input holds, such as axes. Ends the rule if any is unknown."""
        sizes = self.values_in(index)
        integers = tuple(size for size in sizes if isinstance(size, int))
        if len(integers) < len(sizes):
            raise Undetermined
        return integers

    # Attributes. One without a default is required.

    def attribute(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        value = self.attributes.get(name)
        if value is None:
            if default is None:
                self.fail(Fault.SHAPE, f"lacks its attribute {name}")
            return default
        if not isinstance(value, kind):
            self.fail(Fault.SHAPE, f"has an attribute {name} of the wrong type")
        return value

    def integer(self, name: str, default: int | None = None) -> int:
        return self.attribute(name, int, default)

    def integers(self, name: str, default: tuple[int, ...] | None = None) -> tuple[int, ...]:
        values = self.attribute(name, tuple, default)
        if not all(isinstance(value, int) for value in values):
            self.fail(Fault.SHAPE, f"has an attribute {name} that is no list of integers")
        return values

    def optional_integer(self, name: str) -> int | None:
        return None if self.attributes.get(name) is None else self.integer(name)

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.integer(name, default))

    def text(self, name: str, default: str | None = None) -> str:
        return self.attribute(name, str, default)

    def axis(self, axis: int, rank: int) -> int:
        """`axis` counted from the front, if a tensor of this rank has it."""
        if not -rank <= axis < rank:
            has = f"only axes 0 to {rank - 1}" if rank > 1 else "only axis 0" if rank else "no axes"
            self.fail(Fault.SHAPE, f"names axis {axis}, but the tensor has {has}")
        return axis % rank

    def axes(self, axes: tuple[int, ...], rank: int) -> tuple[int, ...]:
        found = tuple(self.axis(axis, rank) for axis in axes)
        if len(set(found)) < len(found):
            self.fail(Fault.SHAPE, f"names an axis twice in {list(axes)}")
        return found

    # Contracts

    def decide(self, condition: Condition) -> Condition:
        """`condition`, given what the nodes before this one require."""
        return self.propagator.assumptions.decide(condition)

    def maximum(self, *sizes: Size) -> Size:
        return self.propagator.assumptions.ranges.maximum(*sizes)

    def minimum(self, *sizes: Size) -> Size:
        return self.propagator.assumptions.ranges.minimum(*sizes)

    def require(
        self,
        condition: Condition,
        fault: Fault,
        message: str | Callable[[], str],
        *places: InputAxis,
        actual: Size | None = None,
        expected: Size | None = None,
        advice: str = "",
    ) -> bool:
        """Demand `condition`, and say whether it can hold. The rule goes on either way.

        `message` completes a sentence that opens with the node's name. After a False, return
        `doubt()` in place of the sizes affected, so that nothing downstream is blamed for them.
        """
        if condition is True:
            return True
        asked, condition = condition, self.decide(condition)
        if _needs_empty_data(condition, actual, expected):
            asked = condition = False
        if isinstance(condition, Predicate):
            self._record(condition, fault)
        elif not condition and self._rests_on_a_guess(actual, expected, places):
            self.unchecked()
        elif not condition:
            text = message if isinstance(message, str) else message()
            if isinstance(asked, Predicate):
                text += self._conflict_with(asked)
            self.step.violations += (Violation(fault, text, actual, expected, places, advice),)
        return condition is not False

    def match(
        self, actual: Size, expected: Size, fault: Fault, what: str, *places: InputAxis
    ) -> Size:
        """Demand that two sizes agree ("expects 3 `what`, but gets 32"), and return the size."""
        if actual == expected:
            return actual

        def message() -> str:
            return f"expects {counted(expected, what)}, but gets {write_size(actual)}"

        holds = equal(actual, expected)
        if self.require(holds, fault, message, *places, actual=actual, expected=expected):
            return plainest(actual, expected)
        return self.doubt()

    def fail(self, fault: Fault, message: str, *places: InputAxis) -> NoReturn:
        """Report a contract so broken that the outputs have no shape, and end the rule."""
        self.require(False, fault, message, *places)
        raise Undetermined

    def unchecked(self) -> None:
        """Say that a contract could not be tested, so that `sizes` does not claim completeness."""
        self.step.is_checked = False

    def _conflict_with(self, condition: Predicate) -> str:
        """The earlier requirement that rules out a condition which some sizes would meet."""
        for step in islice(reversed(self.propagator.producers.values()), _MOST_STEPS_BACK):
            for need, _ in step.requirements:
                if need.symbols & condition.symbols:
                    return f", and {step.name} needs {need}"
        return ""

    def _rests_on_a_guess(
        self, actual: Size | None, expected: Size | None, places: tuple[InputAxis, ...]
    ) -> bool:
        """Twice an unknown size is provably not 17, but whatever hid that size is to blame."""
        sizes = [size for size in (actual, expected) if size is not None]
        for index, axis in places:
            sizes += (self.step.input_shape(index) or ())[axis : axis + 1]
        return not all(map(is_known, sizes))

    def _record(self, condition: Predicate, fault: Fault) -> None:
        self.step.open_contracts += (Requirement(condition, fault),)
        if fault is Fault.GUARD or not self.node.is_certain:
            self.unchecked()  # the other branch may work where this one does not
            if not self.node.is_certain:
                return
        sources = {symbol.source for symbol in condition.symbols}
        if sources == {Source.INPUT} or self.propagator.is_in_loop:
            self.step.requirements += (Requirement(condition, fault),)
        if not sources <= {Source.INPUT, Source.DATA}:
            self.unchecked()
        elif not self.node.is_sometimes:
            self.propagator.assumptions.assume(condition)

    # Fresh sizes

    def data_dependent(self, least: int = 0) -> Expression:
        """A size that the values fed at run time decide."""
        return self.propagator.fresh(self.node, Source.DATA, least)

    def unknown(self) -> Expression:
        return self.propagator.fresh(self.node, Source.UNKNOWN, 0)

    def unknown_from(self, *indices: int) -> Expression:
        """A size that the untracked values of these inputs decide."""
        is_data = any(
            self.has(index) and self.input(index).basis is Basis.DATA for index in indices
        )
        return self.data_dependent() if is_data else self.unknown()

    def doubt(self) -> Expression:
        """A size to stand for one that a violation spoilt."""
        return self.propagator.fresh(self.node, Source.DOUBT, 0)

    # What rules and fixes learn of the node

    def note(self, fact: Fact) -> None:
        self.step.fact = fact

    def setting(self, name: str, value: _Value) -> _Value:
        """Offer `value` as something that a fix may change; returns the changed one on a trial."""
        value = self.propagator.edited(self.node, name, value)
        self.step.settings = {**self.step.settings, name: value}
        return value

    def weight_size(
        self, name: str, actual: Size, fault: Fault, what: str, *places: InputAxis
    ) -> Size:
        """Hold an input size against the layer's weights, and return their size."""
        expected = self.setting(name, size_of_weights(self, name, actual))
        self.match(actual, expected, fault, what, *places)
        return expected


def _needs_empty_data(condition: Condition, actual: Size | None, expected: Size | None) -> bool:
    """`2 * n` is `n` only where there is no data, and no script is run for that."""
    if not isinstance(actual, Expression) or not isinstance(expected, Expression):
        return False
    if isinstance(condition, bool) or not is_known(actual):
        return False
    a, b = (next(iter(each.terms.values())) for each in (actual, expected))
    is_multiple = a * b > 0 and actual * b == expected * a
    return is_multiple and condition == equal(actual, expected) and _has_data(condition)


def _has_data(condition: Predicate) -> bool:
    return any(each.source is Source.DATA for each in condition.symbols)


def size_of_weights(op: Op, name: str, actual: Size) -> Size:
    """The attribute `name` where the loader knew it, else what the layer met at the model's own
    input size, else whatever comes now, as with a layer not yet built.
    """
    stated = op.optional_integer(name)
    return op.propagator.built_size(op.node, name, actual) if stated is None else stated


def plainest(*sizes: Size) -> Size:
    """Of sizes that must be equal, the simplest that is known.

    A size that follows a violation stays unknown, even if another operand gives it.
    """

    def cost(size: Size) -> tuple[bool, bool, bool, int]:
        sources = {symbol.source for symbol in symbols_of(size)}
        length = 0 if isinstance(size, int) else len(size.key)
        return (
            Source.DOUBT not in sources,
            Source.UNKNOWN in sources,
            Source.DATA in sources,
            length,
        )

    return min(sizes, key=cost)


def _element_count(tensor: Tensor) -> int:
    count = None if tensor.shape is None else product(tensor.shape)
    if not isinstance(count, int) or count > MAX_TRACKED_VALUES:
        raise Undetermined
    return count
