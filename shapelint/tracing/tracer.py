"""The recorder that propagates each node as a function emits it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, TypeVar

from shapelint.errors import LoadError
from shapelint.graph import LAYER, Constant, DType, Graph, Input, Node
from shapelint.graph.dtype import INTEGERS
from shapelint.graph.formula import Real
from shapelint.inference import Basis, Shape, Step
from shapelint.inference.arrays import span_of
from shapelint.inference.propagator import Propagator
from shapelint.inference.tensor import Ratio
from shapelint.limits import MAX_INTEGER, MAX_LISTED_ARGUMENTS, MAX_RANK, MAX_TRACKED_VALUES
from shapelint.symbolic import (
    Assumptions,
    Expression,
    Size,
    is_known,
    is_stated,
    symbol,
)

from .builder import Label, Tensors
from .operation import Conditional, Evaluator, Operation, Record, Scope
from .recorder import Argument, Array, Dim, Extremes, Recorder, Refused, formula_of
from .unknown import Cause, OneOf, OpenShape, Undecided, Unknown
from .unknowns import Unknowns, covers, shared_front
from .withholding import can_be_reported

_Result = TypeVar("_Result")

_STEPS_PER_NODE = 10
_MOST_LOST_INPUTS = 256
_DTYPES = {each.label: each for each in DType}


class Tracer(Recorder):
    """Tensors go by number here. `extract` cuts a model out of the records, and names its nodes."""

    def __init__(
        self, evaluator: Evaluator, same_shape: Sequence[str], ranks: Mapping[object, int]
    ) -> None:
        self.titles: dict[str, str] = {}  # the user's word for each symbol of ours
        self.unknowns = Unknowns(self, ranks, self.titles)
        self.conditional: list[Conditional] = []  # the nodes under a path condition, in order
        self.evaluator, self._same_shape = evaluator, same_shape
        self.propagator = Propagator(Graph([], [], []))
        self.constants = self.propagator.graph.constants
        self.records: list[Record] = []
        self.inputs: dict[str, Input] = {}
        self.scopes: list[Scope] = []
        self.first_results: dict[str, str] = {}  # of each layer's first call, by its path
        self.loop_depth = 0  # in a loop, a node that was added before is not added again
        self.after_error = Cause("an error comes before it")
        self.has_error = False
        self.work = 0  # grows by the same amount for the same operations on the same shapes
        self.model_number = 0  # counts the calls of `begin_model`
        self.has_wrong_guess = False  # a free input was used as if it were no tensor
        self.extracted: dict[Node, Node] = {}  # each node's copy in the graph that is checked
        self.defaults: dict[str, str] = {}  # of the command line, that the program has read
        self.first_batches: dict[str, int] = {}  # the size of a loader's first, by its symbol
        self.samples: dict[str, str] = {}  # the tensor that was stacked, by the name of its batch
        self.kept: set[str] = set()  # tensors that a finding may lead back to
        self.files_written: set[str] = set()  # so what they hold now is not what will be read
        self.is_patched = False  # by something that we cannot follow, so no failure is certain
        self._batch_count = 0
        self._operation: Operation | None = None
        self._count = 0
        self._fed: set[str] = set()  # the tensors that depend on an input
        self._causes: dict[str, Cause] = {}
        self._open_shapes: dict[str, OpenShape] = {}  # of tensors whose rank is not known
        self._ranked: dict[int, tuple[object, Array, object]] = {}  # under a condition, by id
        self._guards: set[object] = set()
        self._tested: set[object] = set()
        self._literals: dict[object, str] = {}
        self._added: dict[object, Step] = {}

    @property
    def known(self) -> Assumptions:
        return self.propagator.assumptions

    def begin_model(self) -> int:
        """Forget what earlier models demand of their symbols. Returns the mark for `extract`."""
        self.propagator.assumptions = Assumptions()
        self.model_number += 1
        self._guards.clear()
        self._added.clear()
        self.kept.clear()
        self.first_results, self.has_error, self.has_wrong_guess = {}, False, False
        return len(self.records)

    def call(
        self,
        function: str,
        work: Callable[[], _Result],
        place: Any = None,
        kind: str = "",
        is_shown: bool = True,
    ) -> _Result:
        """Do the `work` of one of a framework's functions, whose tensors are of this `kind`."""
        outer = self._operation, self.kind
        operation = self._operation = Operation(function, place)
        self.kind = kind or self.kind
        try:
            result = work()
            if operation.has_tested and operation.site is None:
                self._record_test()
        finally:
            self._operation, self.kind = outer
        if operation.site is not None and is_shown:
            operation.results.update(each.name for each in arrays_in(result))
        return result

    def note_test(self) -> None:
        if self._operation is not None:
            self._operation.has_tested = True

    def _record_test(self) -> None:
        """For the account alone: no graph keeps a node that reads nothing and fails nowhere."""
        place = self.model_number, self.evaluator.place().node
        if place not in self._tested:
            self._tested.update([place] * self.evaluator.is_certain())
            self.with_formulas("Require", (), (), 0, test=True)

    def keeps_shape(self, *names: str) -> bool:
        """Whether the user says that a layer of one of these names returns its input's shape."""
        return any(fnmatchcase(name, pattern) for pattern in self._same_shape for name in names)

    def _current(self, function: str) -> Operation:
        operation = self._operation or Operation(function)
        if operation.site is None:
            operation.site = self.evaluator.site(operation.function, operation.place)
        return operation

    def _name(self) -> str:
        self._count += 1
        return f"t{self._count}"

    # Tensors

    def add(
        self,
        op: str,
        domain: str,
        inputs: Sequence[str],
        attributes: Mapping[str, object],
        outputs: int = 1,
        label: Label = Label(),  # noqa: B008 (immutable)
    ) -> Tensors:
        step = self._step(op, domain, tuple(inputs), attributes, outputs)
        if step.hazard:
            raise Refused(step.hazard)
        for name, tensor in zip(step.node.outputs, step.outputs, strict=True):
            if tensor.shape is None:
                causes = (self._causes[each] for each in inputs if each in self._causes)
                self._causes[name] = next(causes, None) or self._why_unranked(op)
        return step.node.outputs

    def _why_unranked(self, op: str) -> Cause:
        if self.has_error:
            return self.after_error
        if op == "Choice":
            reason = "the rank of a tensor depends on which way a condition goes"
        else:
            reason = f"the rank of what {self._current(op).function} gives is not known"
        return Cause(reason, "", self.evaluator.place())

    def tensor(self, name: str, kind: str = "") -> Array:
        return Array(self, name, self.propagator.tensors[name].shape, None, kind or self.kind)

    def _step(
        self,
        op: str,
        domain: str,
        inputs: tuple[str, ...],
        attributes: Mapping[str, object],
        count: int,
    ) -> Step:
        lengths = [len(each) for each in attributes.values() if type(each) is tuple]
        if (width := max(len(inputs), count, *lengths)) > MAX_LISTED_ARGUMENTS:
            raise Undecided(f"a list of more than {MAX_LISTED_ARGUMENTS:,} is past the budget")
        self.evaluator.spend(_STEPS_PER_NODE + width // 8 * 8)
        discretion = self.evaluator.discretion
        if discretion.is_needed and not can_be_reported(attributes, discretion):
            raise Undecided("an argument is a text from outside the project")
        operation, is_certain = (
            self._current(op),
            self.evaluator.is_certain() and not self.is_patched,
        )
        assert operation.site is not None
        root, name, origin, _ = operation.site
        stated = tuple([each for each in attributes.items() if each[0] != "arguments"])
        key = op, inputs, stated, root, name, origin.call, is_certain
        tensors = self.propagator.tensors
        self.work += hash(
            (op, name, origin.call, *[e and _outline(tensors[e].shape) for e in inputs])
        )
        if self.loop_depth and key in self._added:
            return self._noted(self._added[key])
        outputs = tuple([self._name() for _ in range(count)])
        node = Node(name, op, inputs, outputs, attributes, domain, origin, is_certain=is_certain)
        try:
            step = self._added[key] = self.propagator.add(node)
        except LoadError as error:
            raise Undecided(str(error)) from None
        is_fed = not self._fed.isdisjoint(inputs) or not step.is_supported
        if is_fed:
            self._fed.update(outputs)
        self.has_error |= bool(step.violations)
        is_needed = is_fed or bool(step.violations or step.hazard)
        condition = (self.evaluator.condition or ()) if self.evaluator.path_depth() else None
        self.records.append(Record(node, operation, is_needed, step, condition))
        return self._noted(step)

    def _noted(self, step: Step) -> Step:
        depth = 0 if step.node.is_certain or self.is_patched else self.evaluator.path_depth()
        if depth:
            self.conditional.append(Conditional(step.node, bool(step.hazard), depth))
        return step

    def store(self, constant: Constant, owner: str = "") -> str:
        if len(constant.shape) > MAX_RANK or any(size > MAX_INTEGER for size in constant.shape):
            raise Undecided("a tensor is past the limits on rank and size")
        name = self._literals.get(constant)
        if name is None:
            name = self._literals[constant] = self._name()
            self.propagator.add_constant(name, constant)
        return name

    def constant(
        self, sizes: tuple[int, ...], dtype: str | None, values: Sequence[Any] | None = None
    ) -> Array:
        kept = None if values is None or len(values) > MAX_TRACKED_VALUES else tuple(values)
        name = self.store(Constant(sizes, graph_dtype(dtype), kept))
        return Array(self, name, sizes, dtype, self.kind)

    def weight(self, sizes: Sequence[Argument], dtype: str | None) -> Array:
        if all(type(size) is int for size in sizes):
            return self.create(sizes, dtype)
        formulas = tuple([formula_of(self.as_size(each)) for each in sizes])
        (made,) = self.with_formulas("Shaped", (), formulas, sizes=formulas, is_weight=True)
        return made.alias(dtype, self.kind)

    def create(
        self, sizes: Sequence[Argument], dtype: str | None, span: Extremes | None = None
    ) -> Array:
        if not all(type(size) is int for size in sizes):
            formulas = tuple([formula_of(self.as_size(each)) for each in sizes])
            (made,) = self.with_formulas(
                "Shaped", (), formulas, sizes=formulas, is_new=True, span=span
            )
            if not self.evaluator.is_in_model():  # it is data all the same
                self._fed.add(made.name)
            return made.alias(dtype, self.kind)
        if min(sizes, default=0) < 0:
            self.refuse("asks for a tensor of {}", tuple(sizes))
        if self.evaluator.is_in_model() or len(sizes) > MAX_RANK:
            name = self.store(Constant(tuple(sizes), graph_dtype(dtype), None, span))
            return Array(self, name, tuple(sizes), dtype, self.kind)
        site = self._current("tensor").site
        assert site is not None
        key = site.name, site.origin.call, tuple(sizes), dtype, span
        if key not in self._literals:
            self._literals[key] = self.input(
                self.evaluator.variable() or site.name, tuple(sizes), dtype, site.origin.line, span
            ).name
        return Array(self, self._literals[key], tuple(sizes), dtype, self.kind)

    def input(
        self,
        label: str,
        shape: Shape | None,
        dtype: str | None,
        line: int | None,
        span: Extremes | None = None,
    ) -> Array:
        """Data that enters the model. `label` is what the user calls it."""
        self.evaluator.spend(_STEPS_PER_NODE)
        name = self._name()
        written = (size if isinstance(size, int) else str(size) for size in shape or ())
        declared = None if shape is None else tuple(written)
        self.inputs[name] = Input(label, declared, graph_dtype(dtype), line=line, span=span)
        self.propagator.add_input(self.inputs[name]._replace(name=name), shape)
        self._fed.add(name)
        return Array(self, name, shape, dtype, self.kind)

    def batch_symbol(self, first_size: int | None) -> Expression:
        """The size of a loader's batches, of which the last may be short."""
        self._batch_count += 1
        name = "N" if self._batch_count == 1 else f"N_{self._batch_count}"
        self.titles[name] = "N"
        if first_size is not None:
            self.first_batches[name] = first_size
        return symbol(name)

    def is_constant(self, array: Array) -> bool:
        return array.name in self.constants

    def is_data(self, array: Array) -> bool:
        return self.propagator.tensors[array.name].basis is Basis.DATA

    def is_fed(self, array: Array) -> bool:
        return array.name in self._fed

    def span(self, array: Array) -> tuple[Size, Size] | None:
        tensor = self.propagator.tensors[array.name]
        return span_of(tensor) if tensor.span or tensor.dtype in INTEGERS else None

    def values(self, array: Array) -> list[Argument] | None:
        values = self.propagator.tensors[array.name].values
        if values is None or array.storage.is_written:
            return None
        if any(each is None for each in values):
            return None
        values = tuple(Real(*each) if isinstance(each, Ratio) else each for each in values)  # type: ignore[misc]
        if not self.is_fed(array):
            return list(values)
        return [Dim(self, each, ("value", array.name, at)) for at, each in enumerate(values)]  # type: ignore[arg-type]

    def either(self, condition: Dim | None, first: Array, second: Array) -> Array:
        """`first` if `condition` else `second`; `first` itself where that says as much."""
        dtype = first.dtype if first.dtype == second.dtype else None
        kind = first.kind if first.kind == second.kind else self.kind
        has_values = self.propagator.tensors[first.name].values is not None or first.recipe
        own = self._open_shapes.get(first.name, OpenShape())
        is_open = first.sizes is None and covers(own, self.open_shape(second))
        is_covered = is_open or (
            first.sizes is not None
            and second.sizes is not None
            and len(first.sizes) == len(second.sizes)
            and all(
                a == b or not is_known(a) for a, b in zip(first.sizes, second.sizes, strict=True)
            )
        )
        if first.name == second.name or (is_covered and self.loop_depth and not has_values):
            return (
                first
                if dtype == first.dtype and first.recipe is second.recipe
                else first.alias(dtype)
            )
        test = None if condition is None else condition.formula
        chosen = self.call(
            "if", lambda: self.with_formulas("Choice", (first, second), [test], test=test)
        )
        if chosen[0].sizes is None:
            self.note_shape(chosen[0], shared_front(*map(self.open_shape, (first, second))))
        return chosen[0].alias(dtype, kind)

    # What is not known

    def open_shape(self, value: object) -> OpenShape:
        """What is known of the shape of a value, if it is a tensor."""
        if type(value) is Unknown and type(value.stand_in) is not Array:
            return value.detail if type(value.detail) is OpenShape else OpenShape()
        array = value.stand_in if type(value) is Unknown else value
        if type(array) is not Array:
            return OpenShape()
        if array.sizes is not None:
            return OpenShape(array.shape, is_closed=True, kind=array.kind)
        return self._open_shapes.get(array.name, OpenShape())._replace(kind=array.kind)

    def size_at(self, value: Unknown, axis: int) -> Any:
        """A size of a tensor of unknown rank. It is remembered, since layers are made for it."""
        known, size = self.open_shape(value), value.derived(int)
        is_front = axis >= 0 or known.is_closed
        sizes = [*(known.front if is_front else known.back)]
        if -len(sizes) <= axis < len(sizes) and sizes[axis] is not None:
            return sizes[axis]
        # An axis from the front may be one of those from the back, and another path may lack it.
        is_apart = not (known.back if is_front else known.front) and not known.is_closed
        is_plain = value.stand_in is None and type(value.detail) in (OpenShape, type(None))
        if is_apart and is_plain and abs(axis) < MAX_RANK and self.evaluator.is_certain():
            more = [None] * ((axis + 1 if is_front else -axis) - len(sizes))
            sizes = sizes + more if is_front else more + sizes
            sizes[axis] = size
            front, back = (tuple(sizes), ()) if is_front else ((), tuple(sizes))
            value.detail = OpenShape(front, back, kind=known.kind)
        return size

    def note_shape(self, array: Array, known: OpenShape) -> Array:
        if array.sizes is None and (known.front or known.back):
            self._open_shapes[array.name] = known._replace(holds_for_parts=False)
        return array

    def lost(self, cause: Cause, *inputs: Array) -> Array:
        """Sight is lost once for each cause. Later nodes only count as unchecked."""
        is_first = cause.array is None and cause is not self.after_error
        sources = [*inputs[:_MOST_LOST_INPUTS], *([] if cause.array is None else [cause.array])]
        words = {"reason": cause.reason, "remedy": cause.remedy} if is_first else {}

        def add() -> list[Array]:
            return self.apply("Lost" if is_first else "Opaque", LAYER, sources, words)

        is_apart = is_first and (self._operation is None or not inputs)
        (result,) = self.call("unknown", add, cause.place) if is_apart else add()
        result.dtype = None
        self._causes[result.name] = cause
        if is_first:
            cause.array = result.name
        return result

    def as_size(self, value: Argument) -> Argument:
        return self.unknowns.size(value)

    def positive_size(self, label: str, cause: Cause | None = None) -> Dim:
        return self.unknowns.symbol(label, 1, cause)

    def as_tensor(self, value: Unknown) -> Array:
        if type(value.stand_in) is Array:
            return value.stand_in
        if (earlier := self._on_path(value)) is not None:
            return earlier
        value.cause.first_use = value if value.cause.first_use is None else value.cause.first_use
        if type(value.detail) is OneOf:  # None would be another mistake
            options = [each for each in value.detail.options if each is not None]
            if len(options) == 1 and type(options[0]) is Array:
                return options[0]
        if type(value.detail) is OpenShape and value.detail.is_closed:
            return self.with_rank(value, ())
        return self.note_shape(self.lost(value.cause), self.open_shape(value))

    def with_rank(self, value: Array | Unknown, ranks: Sequence[int]) -> Array:
        """A tensor that something takes at one of these ranks, of whatever sizes."""
        if (earlier := self._on_path(value)) is not None:
            return earlier
        known = self.open_shape(value)
        is_new = type(value) is Unknown and known.is_closed and value.stand_in is None
        array = self.lost(value.cause) if is_new and type(value) is Unknown else self.array(value)
        if array.sizes is not None or self.cause_of(array) is self.after_error:
            return array
        place = self.evaluator.site("", None).origin.call
        label = (value.label if type(value) is Unknown else "") or "input"
        if (found := self.unknowns.shape(known, ranks, place, label, self.cause_of(array))) is None:
            return array
        guess, sizes = found
        formulas = tuple(map(formula_of, sizes))

        def add() -> list[Array]:
            return self.with_formulas("Shaped", (array,), formulas, sizes=formulas, guess=guess)

        (made,) = self.call("input", add, self.evaluator.place(), is_shown=False)
        made.dtype, made.kind = array.dtype, array.kind
        # Another path may have it at a rank that this use would refuse.
        if known.is_closed or self.evaluator.is_certain():
            if type(value) is Unknown:
                value.stand_in = made
            array.name, array.sizes = made.name, made.sizes
        else:
            self._ranked[id(value)] = value, made, self.evaluator.path()
        return made

    def _on_path(self, value: Array | Unknown) -> Array | None:
        """The tensor that an earlier use made of it, on the path that is being followed."""
        _, made, path = self._ranked.get(id(value), (None, None, None))
        return made if made is not None and self.evaluator.is_on(path) else None

    def loss_at(self, tensor: str) -> Cause | None:
        return self._causes.get(tensor)

    def cause_of(self, array: Array) -> Cause:
        if array.name not in self._causes:
            self._causes[array.name] = Cause("the shape of an input is not known", "give --input")
        return self._causes[array.name]

    # Conditions on sizes

    def guard(self, dim: Dim) -> None:
        self.size_reads += 1
        if dim.formula not in self._guards:
            self._guards.add(dim.formula)
            formula = dim.formula
            self.call(
                "guard",
                lambda: self.with_formulas(
                    "Guard", (), [formula], 0, formula=formula, value=dim.value
                ),
            )

    def contract(
        self, holds: Argument, exception: str, words: str, place: Any, sides: str = ""
    ) -> None:
        """The source raises unless `holds`."""
        is_assert = exception == "AssertionError"
        lead = "fails" if is_assert else f"raises {exception}"
        words = self.evaluator.discretion.raised(words, place)
        text = " ".join(words.split())[:300].replace("{", "{{").replace("}", "}}")
        message = (f"{lead}: {text}" if text else lead) + sides
        try:
            self.call(
                "assert" if is_assert else "check", lambda: self.require(holds, message), place
            )
        except Refused:
            return


@lru_cache(4096)
def _outline(shape: Shape | None) -> int:
    """Data gives a new symbol in each round of a loop, which makes the round no other."""
    return hash(shape and tuple(size if is_stated(size) else None for size in shape))


def arrays_in(value: object) -> Iterator[Array]:
    if isinstance(value, Array):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from arrays_in(each)


def graph_dtype(dtype: str | None) -> DType:
    return _DTYPES.get(dtype or "", DType.UNKNOWN)
