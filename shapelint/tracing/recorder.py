"""What a framework's function sees when source code calls it: tensors, sizes and a recorder.

A function either emits an operator that model files use too, or states its result as arithmetic:

    def pixel_shuffle(rec, input, upscale_factor):
        *batch, channels, height, width = input.shape
        block = upscale_factor * upscale_factor
        rec.require(channels % block == 0, "needs a multiple of {}, but gets {}", block, channels)
        return rec.shaped(input, (*batch, channels // block, height * upscale_factor, ...))

Sizes are `Dim`s, which remember how they were computed, so the graph holds at other sizes too.
The four classes refer to each other, and so share this file.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, TypeAlias, final

from shapelint.graph import LAYER
from shapelint.graph.formula import Formula, Scalar, compute, tensors_in
from shapelint.symbolic import Assumptions, Expression, Predicate, Size

from .builder import Builder, Operand
from .unknown import Cause, Kind, Undecided, Unknown

# What a function's argument may be: a plain value, a `Dim`, an `Array` or an `Unknown`.
Argument: TypeAlias = Any
# The least and the greatest value of a tensor. An ordinary run meets both.
Extremes: TypeAlias = tuple[int, int]

_LONGEST_FORMULA = 400
_MOST_READS = 6


class Refused(Exception):
    """A call cannot succeed. The finding, if it deserves one, is in the graph already."""


def _operator(name: str, is_reflected: bool = False) -> Callable[[Dim, Any], Any]:
    def apply(self: Dim, other: Any) -> Any:
        if not isinstance(other, int | float | Dim | Unknown):
            return NotImplemented
        return self.recorder.compute(name, *((other, self) if is_reflected else (self, other)))

    return apply


@final
class Dim:
    """A number or a truth value that was computed from the sizes of tensors.

    Arithmetic and comparisons give another `Dim`. Using one as a plain `int` or `bool` leaves a
    guard in the graph, or raises `Undecided` if it is symbolic.
    """

    __slots__ = ("formula", "length", "recorder", "value")

    def __init__(self, recorder: Recorder, value: Scalar, formula: Formula, length: int = 1):
        self.recorder, self.value, self.formula, self.length = recorder, value, formula, length

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __and__, __rand__ = _operator("and"), _operator("and", True)
    __or__, __ror__ = _operator("or"), _operator("or", True)
    __eq__, __ne__ = _operator("=="), _operator("!=")
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))

    def __neg__(self) -> Any:
        return 0 - self

    def pinned(self) -> int | float:
        """Its plain value. What follows holds only at sizes that give the same one."""
        if not isinstance(self.value, int | float):
            raise Undecided(
                f"a plain number is needed, and {self.value} may vary", "give the size with --dim"
            )
        self.recorder.guard(self)
        return self.value

    def __bool__(self) -> bool:
        return bool(self.recorder.compute("bool", self).pinned())

    def __index__(self) -> int:
        value = self.pinned()
        if isinstance(value, float):
            raise TypeError("a float is no index")
        return int(value)

    def __float__(self) -> float:
        return float(self.pinned())

    def __hash__(self) -> int:
        return hash(self.pinned())

    def __repr__(self) -> str:
        return str(self.value)


class Storage:
    """Shared by a tensor and all that may be views of it."""

    is_written = False  # then the values that the graph knows of them are stale
    is_tested = False  # the source looked at a value, and may keep some from what follows
    text = ""  # names a column of text in it, which torch does not take


class Recipe(NamedTuple):
    """How to compute the values of a small tensor that the graph does not follow."""

    name: str  # of the tensor, which its object may since have ceased to be
    cells: Callable[[], Any]  # a NumPy array and more, or None: see `frameworks/arrays/folding.py`
    depth: int  # how many recipes lie behind it


@final
class Array(Operand):
    """A tensor of source code: a name in the graph, with its shape so far."""

    __slots__ = (
        "attributes",
        "dtype",
        "is_guessed",
        "kind",
        "number",
        "recipe",
        "recorder",
        "storage",
        "twins",
    )
    sizes: tuple[Size, ...] | None

    def __init__(
        self,
        recorder: Recorder,
        name: str,
        sizes: tuple[Size, ...] | None,
        dtype: str | None,
        kind: str,
        storage: Storage | None = None,
    ) -> None:
        self.recorder, self.name, self.sizes = recorder, name, sizes
        self.dtype = dtype  # as NumPy names it, such as "float32"; None where it is unknown
        self.kind = kind  # its class, such as "torch.Tensor" or "numpy.ndarray"
        self.storage = storage or Storage()
        self.recipe: Recipe | None = None
        self.twins: list[Array] | None = None  # all that may be this very object, as `x.cpu()` may
        self.attributes: dict[str, Any] | None = None  # those that the source sets
        self.number: Unknown | None = None  # what is known of its one value, or of each
        self.is_guessed = False  # a free input, which the model may really take as a list or a dict

    @property
    def rank(self) -> int:
        self.recorder.size_reads += 1
        self.recorder.last_read.append(self.name)
        if self.sizes is None:
            raise Undecided(self.recorder.cause_of(self))
        return len(self.sizes)

    @property
    def shape(self) -> tuple[Any, ...]:
        """Plain integers for a weight, and otherwise a `Dim` for each axis."""
        axes, recorder, name = range(self.rank), self.recorder, self.name
        assert self.sizes is not None
        if recorder.is_constant(self):
            return self.sizes
        return tuple([Dim(recorder, self.sizes[axis], ("axis", name, axis)) for axis in axes])

    @property
    def valid_recipe(self) -> Recipe | None:
        is_valid = self.recipe and self.recipe.name == self.name and not self.storage.is_written
        return self.recipe if is_valid else None

    def alias(self, dtype: str | None, kind: str = "") -> Array:
        """The same tensor of the graph, as another object."""
        return Array(self.recorder, self.name, self.sizes, dtype, kind or self.kind, self.storage)

    def __bool__(self) -> NoReturn:
        raise Undecided("the values of a tensor are not known")

    def __eq__(self, other: object) -> NoReturn:
        raise Undecided("the values of a tensor are not known")

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<{self.kind} {self.sizes}>"


def formula_of(value: Argument) -> Formula:
    """A number as a node's attribute holds it. An unknown that is no size yet has none."""
    if isinstance(value, Dim):
        return value.formula
    if isinstance(value, Array):
        return formula_of(value.recorder.item(value))
    if isinstance(value, int | float):
        return value
    if isinstance(value, Unknown):
        return value.stand_in.formula if type(value.stand_in) is Dim else None
    raise Undecided(f"a size is a value of type {type(value).__name__}")


def tensors_read_by(value: Argument) -> Iterator[str]:
    """The tensors whose sizes a number was computed from."""
    return tensors_in(value.formula if isinstance(value, Dim) else None)


def is_integer(value: Argument) -> bool:
    inner = value.value if isinstance(value, Dim) else value
    if isinstance(inner, Unknown):
        return inner.kind is int
    return isinstance(inner, int | Expression) and not isinstance(inner, bool)


class Recorder(Builder):
    """A builder that knows each tensor's shape as soon as its node is added."""

    propagates = True
    kind = "torch.Tensor"  # of the tensors that the function in hand makes from nothing
    default_float: str | None = "float32"
    size_reads = 0  # counts looks at a shape, by which a test is known to be about sizes

    @cached_property
    def last_read(self) -> deque[str]:
        """The tensors of the last few such looks."""
        return deque(maxlen=_MOST_READS)

    @property
    @abstractmethod
    def known(self) -> Assumptions: ...

    @abstractmethod
    def tensor(self, name: str, kind: str = "") -> Array:
        """One that a node gave. Its element type is not known."""

    @abstractmethod
    def constant(
        self, sizes: tuple[int, ...], dtype: str | None, values: Sequence[Any] | None = None
    ) -> Array:
        """A weight or a literal."""

    @abstractmethod
    def create(
        self, sizes: Sequence[Argument], dtype: str | None, span: Extremes | None = None
    ) -> Array:
        """A tensor with untracked values: a weight inside a layer, and data outside any."""

    @abstractmethod
    def span(self, array: Array) -> tuple[Size, Size] | None:
        """The least and the greatest value of a tensor of integers, as the graph has them."""

    @abstractmethod
    def is_constant(self, array: Array) -> bool: ...

    @abstractmethod
    def is_data(self, array: Array) -> bool:
        """Whether its values, and not only its sizes, come from an input."""

    @abstractmethod
    def values(self, array: Array) -> list[Argument] | None:
        """The elements of a small tensor, flat, if they are known."""

    @abstractmethod
    def lost(self, cause: Cause, *inputs: Array) -> Array:
        """A tensor of which nothing is known."""

    @abstractmethod
    def cause_of(self, array: Array) -> Cause:
        """Why the shape of `array` is unknown."""

    @abstractmethod
    def as_size(self, value: Argument) -> Argument:
        """An unknown integer is a symbol. Any other value stays."""

    @abstractmethod
    def positive_size(self, label: str, cause: Cause | None = None) -> Dim:
        """A new symbol for a size of at least 1."""

    @abstractmethod
    def as_tensor(self, value: Unknown) -> Array: ...

    @abstractmethod
    def guard(self, dim: Dim) -> None: ...

    @abstractmethod
    def note_test(self) -> None:
        """The function in hand has tested a shape, and found it right."""

    # Numbers

    def compute(self, name: str, *operands: Argument) -> Any:
        """One operator of `graph.formula`. Plain operands give a plain result."""
        values, formulas, length = [], [], 1
        for each in operands:
            if isinstance(each, Dim):
                if each.length > _LONGEST_FORMULA:
                    each = Dim(self, plain := each.pinned(), plain)
                values.append(each.value)
                formulas.append(each.formula)
                length += each.length
            elif isinstance(each, Unknown):
                raise Undecided(each.cause)
            else:
                values.append(each)
                formulas.append(each)
        try:
            value = compute(name, values, self.known)
        except ArithmeticError:
            raise Undecided(f"{name} of {', '.join(map(str, values))} has no formula") from None
        return Dim(self, value, (name, *formulas), length) if length > 1 else value

    def elements(self, array: Array) -> list[Argument] | None:
        """As `values`, for source that asks for them, so that they are worth computing."""
        values, recipe = self.values(array), array.valid_recipe
        if values is None and recipe and (found := recipe.cells()):
            return list(found.array.ravel().tolist())
        return values

    def item(self, array: Array) -> Argument:
        values = self.elements(array)
        if values and len(values) == 1:
            return values[0]
        if array.number is not None and not array.storage.is_written:
            return array.number
        kind = array.dtype and (float if "float" in array.dtype else int)
        why = Kind.VARIES if self.is_data(array) else Kind.NOT_MODELLED
        return Unknown(Cause("the values of a tensor are not known", kind=why), kind or float, True)

    def sizes(self, values: Iterable[Argument], is_scalar: bool = False) -> Array:
        """A tensor of integers, for the operators that take a shape as an input."""
        formulas = tuple([formula_of(self.as_size(each)) for each in values])
        if all(isinstance(each, int) for each in formulas):
            return self.constant(() if is_scalar else (len(formulas),), "int64", formulas)
        sizes = self.with_formulas("Sizes", (), formulas, values=formulas, is_scalar=is_scalar)[0]
        sizes.dtype = "int64"
        return sizes

    # Nodes

    def array(self, value: Argument) -> Array:
        """An argument that has to be a tensor."""
        if isinstance(value, Array):
            return value
        if isinstance(value, Unknown):
            return self.as_tensor(value)
        raise Undecided(f"a value of type {type(value).__name__} is given where a tensor is needed")

    def apply(
        self,
        op: str,
        domain: str,
        inputs: Sequence[Array | str | None],
        attributes: Mapping[str, object],
        outputs: int = 1,
    ) -> list[Array]:
        """Add a node. Its outputs take the element type of its first input."""
        names = [each.name if isinstance(each, Array) else each or "" for each in inputs]
        results = [self.tensor(name) for name in self.add(op, domain, names, attributes, outputs)]
        if inputs and isinstance(first := inputs[0], Array):
            for each in results:
                each.dtype, each.storage = first.dtype, first.storage
        return results

    def emit(self, op: str, *inputs: Argument, **attributes: object) -> Array:
        """A node of a `@layer_rule`. Attributes that are None are left out."""
        return self.emit_many(op, LAYER, 1, inputs, attributes)[0]

    def onnx(self, op: str, *inputs: Argument, **attributes: object) -> Array:
        return self.emit_many(op, "", 1, inputs, attributes)[0]

    def emit_many(
        self,
        op: str,
        domain: str,
        outputs: int,
        inputs: Sequence[Argument],
        attributes: Mapping[str, object],
    ) -> list[Array]:
        arrays = [None if each is None else self.array(each) for each in inputs]
        stated = {name: value for name, value in attributes.items() if value is not None}
        return self.apply(op, domain, arrays, stated, outputs)

    def with_formulas(
        self,
        op: str,
        inputs: Sequence[Argument],
        formulas: Iterable[Formula],
        outputs: int = 1,
        /,
        **attributes: object,
    ) -> list[Array]:
        """A node with formulas as attributes. What they read follows its own inputs."""
        arrays = [self.array(each) for each in inputs]
        own = [each.name for each in arrays]
        read = dict.fromkeys(t for each in formulas for t in tensors_in(each) if t not in own)
        attributes["reads"] = (*own, *read)
        return self.apply(op, LAYER, [*arrays, *read], attributes, outputs)

    def shaped(
        self, source: Argument, sizes: Iterable[Argument], *others: Argument, **more: object
    ) -> Array:
        """A result of these sizes, computed from `source` and `others`."""
        formulas = tuple([formula_of(self.as_size(each)) for each in sizes])
        return self.with_formulas("Shaped", (source, *others), formulas, sizes=formulas, **more)[0]

    def require(
        self,
        holds: Argument,
        message: str,
        *sizes: Argument,
        fault: str = "shape",
        advice: str = "",
    ) -> None:
        """Demand a condition. `message` follows the call's name, with a `{}` for each size.

        A tuple among `sizes` is written as a shape. `fault` is the value of an `inference.Fault`.
        Raises `Refused` if the condition is false.
        """
        if holds is True:
            self.note_test()
            return
        shown = tuple(
            ("shape", *map(formula_of, each)) if isinstance(each, tuple) else formula_of(each)
            for each in sizes
        )
        test = formula_of(holds)
        self.with_formulas(
            "Require",
            (),
            (test, *shown),
            0,
            test=test,
            message=message,
            sizes=shown,
            fault=fault,
            **({"remedy": advice} if advice else {}),
            # A test on a rank names no tensor, though it has just looked at one.
            **({"looked_at": tuple(self.last_read)} if holds is False else {}),
        )
        value = holds.value if isinstance(holds, Dim) else holds
        if not isinstance(value, Predicate | Unknown) and not value:
            raise Refused(message)

    def refuse(self, message: str, *sizes: Argument, fault: str = "shape") -> NoReturn:
        self.require(False, message, *sizes, fault=fault)
        raise AssertionError("a false requirement raises")
