"""The state of one evaluation, and the operations by which the evaluator's parts call each other.

`interpreter.py` supplies the operations. Declaring them here keeps the imports free of circles.
"""

from __future__ import annotations

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Cause, Kind, Undecided, Unknown

from .code import Code, Located, Owner
from .history import History
from .values import (
    EXCEPTIONS,
    MISSING,
    SHAPE_ERROR,
    Class,
    Deferred,
    Found,
    Frame,
    Function,
    Instance,
    Journal,
    Keywords,
    Module,
    Signal,
    Thrown,
    Value,
)

if TYPE_CHECKING:
    from shapelint.tracing.tracer import Tracer

_State = TypeVar("_State")
_Held = TypeVar("_Held")

# The budgets. A step is about one statement. See docs/source.md.
MAX_STEPS = 1_500_000
LOOP_STEPS = 100_000
MAX_DEPTH = 200
MAX_RECURSIVE_CALLS = 20_000
FUNCTION_STEPS = 400_000
MAX_ITEMS = 200_000
MAX_INTEGER_BITS = 4096
_ITEMS_PER_STEP = 16
_REFUSALS = re.compile(r"InvalidArgument|OpError|AxisError|LinAlgError|EinopsError|\.error$")
# How the host says that a call does not fit a signature.
_WRONG_ARGUMENTS = re.compile(r"\(\) (takes|missing|got (an unexpected|multiple|some))")
_EXTENSION = MAX_STEPS // 50
_MOST_EXTENSIONS = 20  # for calls and statements that were too long to follow


class Exhausted(BaseException):
    """The evaluation has used up its steps."""


class CallSite(NamedTuple):
    """Where the evaluator is: the deepest line of the user's, and of a library below it."""

    frame: Frame | None
    node: Located | None
    library: Frame | None = None
    library_node: Located | None = None


class Watch(Protocol):
    """Told of what the user's code does, for an editor or for `--fix`."""

    def __call__(self, node: Located | None, frame: Frame, value: Value) -> None:
        """An assignment, or a layer's result."""

    def call(
        self, node: ast.Call, frame: Frame, callee: Value, args: Sequence[Value], kwargs: Keywords
    ) -> Value: ...


class Machine(ABC):
    tracer: Tracer
    claims_marker = comment_marker = "\0"
    raises_own_errors = False  # as the tests have it

    def __init__(self) -> None:
        self.frame: Frame | None = None
        self.steps, self.depth, self.recursive_calls = 0, 0, 0
        self.step_limit, self.loop_allowance = MAX_STEPS, LOOP_STEPS
        self.extensions = 0
        self.iterators = 0  # that are each waiting for an item of the next
        self.running: dict[ast.AST, int] = {}  # how often each function is on the stack
        self.costs: dict[ast.AST, tuple[int, int]] = {}  # the calls and steps of each of the user's
        self.journals: list[Journal] = []
        self.lengths: dict[int, Unknown] = {}  # of open containers, by id, until they change
        self.open_conditions = 0  # the undecided ones, on the path to the code in hand
        self.handlers: list[Sequence[Value]] = []  # what each enclosing `try` catches
        self.handling: list[Thrown] = []
        self.unknown_calls = 0  # any of which may have raised
        self.unknown_uses = 0  # so may arithmetic on an unknown, or a look at its parts
        # A library raises these to say that more rounds of a loop would only repeat its work.
        self.backward_passes, self.repeated_calls = 0, 0
        self.layers_made = 0  # a loop that builds a model is followed round by round
        self.steady_work: set[int] = set()  # of the rounds that were seen to repeat themselves
        self.settled_rounds: set[object] = set()  # after which another round changed nothing
        self._states: dict[type, Any] = {}
        self.functions_run: set[Function] | None = None  # where someone wants to know
        self.exhausted_in: Frame | None = None
        self.condition: tuple[Dim | Unknown, Frame, Located | None] | None = None  # the last open
        self.history = History()
        self.watch: Watch | None = None

    @abstractmethod
    def evaluate(self, node: ast.expr, frame: Frame) -> Value: ...

    @abstractmethod
    def execute(self, body: Sequence[ast.stmt], frame: Frame) -> Signal | None: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value, frame: Frame) -> None: ...

    @abstractmethod
    def call(self, callee: Value, args: Sequence[Value], kwargs: Keywords) -> Value: ...

    @abstractmethod
    def generate(self, body: Sequence[ast.stmt], frame: Frame) -> Iterator[Value]: ...

    @abstractmethod
    def import_module(self, name: str) -> Found:
        """A `Module`, an unknown that stands for one, or MISSING."""

    @abstractmethod
    def builtin(self, name: str) -> Found: ...

    @abstractmethod
    def array_class(self, kind: str) -> Class: ...

    @abstractmethod
    def returned(self, frame: Frame, arguments: Keywords, result: Value) -> None:
        """A function whose file has `claims_marker` in it was called, and may claim things."""

    @abstractmethod
    def declared(self, target: ast.expr, frame: Frame, value: Value) -> Value:
        """What to bind, in a file that has `comment_marker` in it."""

    @abstractmethod
    def attribute_of_data(self, value: Unknown, name: str) -> Value:
        """Of a value that is not known, and that may be a tensor."""

    def code_of(self, text: str) -> Code:
        """Text that the source passes to `exec`. What it does is placed at that call."""
        return Code("<string>", text, Owner.POLYFILL)

    def passed(self, node: Located, frame: Frame, values: Sequence[Value]) -> None:
        """The user's code hands on these values. What follows an error cannot be to blame."""
        if not self.tracer.has_error:
            self.history.passed(node, frame, values)

    def state(self, kind: type[_State]) -> _State:
        """What one library remembers during this evaluation."""
        if kind not in self._states:
            self._states[kind] = kind()
        found: _State = self._states[kind]
        return found

    # Budgets

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.step_limit:
            self.exhausted_in = self.frame
            raise Exhausted

    def extend_budget(self) -> bool:
        """Allow a few steps for what follows work that has used them up. False after many times."""
        self.extensions += 1
        if self.extensions <= _MOST_EXTENSIONS:
            self.step_limit = self.steps + _EXTENSION
        return self.extensions <= _MOST_EXTENSIONS

    def is_too_long(self, start: int) -> bool:
        """Whether the work since `start` is to blame for using up the steps."""
        return self.steps - start > (_EXTENSION // 2 if self.extensions else FUNCTION_STEPS)

    @contextmanager
    def free_of_charge(self) -> Iterator[None]:
        """For tidying up after work that has used up the steps."""
        left, self.step_limit = self.step_limit - self.steps, self.step_limit + MAX_STEPS
        try:
            yield
        finally:
            self.step_limit = self.steps + left

    def allocate(self, count: int) -> None:
        """Pay for text or a container of this length, before it is made."""
        if count > MAX_ITEMS:
            raise Undecided(
                f"a value of more than {MAX_ITEMS:,} items is past the budget", kind=Kind.BUDGET
            )
        self.spend(max(count, 0) // _ITEMS_PER_STEP)

    def copies(self, count: int) -> None:
        """Pay for the host to copy or move the items of a container that is there already."""
        self.steps += count // _ITEMS_PER_STEP

    # Writes, which an undecided branch has to take back

    def touch(self, container: Any) -> None:
        """Call before changing a list, a dict or a set."""
        key, image = id(container), None
        self.lengths.pop(key, None)
        for journal in reversed(self.journals):
            if key in journal:
                return  # and so it is in every older one
            if image is None:
                self.copies(len(container))
                image = container, container.copy()
            journal[key] = image

    def path(self) -> object:
        return self.journals[-1] if self.journals else None

    def is_on(self, path: object) -> bool:
        return any(each is path for each in self.journals)

    def fresh(self, container: _Held) -> _Held:
        """Note that `container` is new, so that there is no earlier state to merge it with."""
        for journal in self.journals:
            journal[id(container)] = container, None
        return container

    def force(self, deferred: Deferred) -> Value:
        if (value := deferred.value) is MISSING:
            deferred.value = self.give_up(Kind.RAISES, "a name is defined in terms of itself")
            deferred.value = value = self.apart(deferred.compute)
        return value

    def give_up(self, kind: Kind, reason: str, advice: str = "", of: type | None = None) -> Unknown:
        """A value that is not known, though its type may be. `advice` is what would restore it."""
        return Unknown(Cause(reason, advice, self.place(), kind), of)

    def own_error(self, name: str, error: Exception) -> Cause:
        """Our code for `name` has raised. That costs one value, and is said to be our fault."""
        import traceback

        last = traceback.extract_tb(error.__traceback__)[-1]
        if isinstance(error, TypeError) and _WRONG_ARGUMENTS.search(str(error)):
            return Cause(f"{name} is not modelled for these arguments", "", self.place())
        if self.raises_own_errors:
            raise error
        where = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
        reason = f"shapelint has an internal error in {name} ({where})"
        return Cause(reason, "please report it, with this line", self.place(), Kind.INTERNAL)

    def apart(self, work: Callable[[], _Held]) -> _Held | Unknown:
        """Do what Python did at import time, outside the branches and handlers of now."""
        saved = self.journals, self.handlers, self.unknown_calls
        self.journals, self.handlers = [], []
        self.open_conditions += 1  # a library that fails to load is not the user's error
        try:
            return work()
        except Thrown as thrown:
            return self.give_up(
                Kind.UNREAD_CODE, f"a library raises {describe(thrown)} as it loads"
            )
        finally:
            self.journals, self.handlers, self.unknown_calls = saved
            self.open_conditions -= 1

    # Giving up

    def place(self) -> CallSite:
        frame, library = self.frame, None
        while frame is not None and frame.code.owner is not Owner.USER:
            if library is None and frame.code.owner is Owner.LIBRARY:
                library = frame
            frame = frame.caller
        return CallSite(
            frame, frame.node if frame else None, library, library.node if library else None
        )

    def harmless(self, name: str, kind: type | None = None) -> Unknown:
        """A part of a library that is not modelled, and changes nothing that we know."""
        return Unknown(Cause(f"{name} is not modelled"), kind, True, name)

    def undecided(self, error: Undecided, kind: type | None = None) -> Unknown:
        error.cause.place = error.cause.place or self.place()
        self.unknown_uses += 1
        return Unknown(error.cause, kind)

    def is_caught(self, cls: Class) -> bool:
        return any(catches(each, cls) for kinds in self.handlers for each in kinds)

    def fail(self, name: str, message: str) -> Unknown:
        """Python would raise here. Unless the source catches that, the fault may be ours."""
        if self.handlers and self.is_caught(EXCEPTIONS[name]):
            raise Thrown(exception(EXCEPTIONS[name], message))
        if (frame := self.place().frame) is not None and not self.open_conditions:
            frame.code.note_failure(self, frame, name, message)
        return self.give_up(Kind.RAISES, message)

    def global_name(self, module: Module, name: str, position: int | None = None) -> Found:
        value = MISSING if position is not None else module.variables.get(name, MISSING)
        if value is MISSING and module.binder is not None:
            value = module.binder(name, position)
        return self.force(value) if type(value) is Deferred else value

    def forced(self, value: Value) -> Value:
        return self.force(value) if type(value) is Deferred else value

    def call_builtin(self, name: str, *args: Value) -> Value:
        callee = self.builtin(name)
        assert callee is not MISSING, name
        return self.call(callee, args, {})

    def compute(self, name: str, *operands: Value) -> bool | int | float | Dim:
        """Arithmetic on sizes. Raises `Undecided`."""
        result: bool | int | float | Dim = self.tracer.compute(name, *operands)
        return result


def exception(cls: Class, *args: Value) -> Instance:
    error = Instance(cls)
    error.attributes["args"] = args
    return error


def catches(kind: Value, raised: Class) -> bool:
    """A library's own exception is no base of Python's, but may be how it refuses a shape."""
    if type(kind) is Class:
        return kind in raised.mro
    if type(kind) is not Unknown or not kind.name or not kind.is_harmless:
        return True
    return raised is SHAPE_ERROR and _REFUSALS.search(kind.name) is not None


def describe(thrown: Thrown) -> str:
    error = thrown.value
    if type(error) is not Instance:
        return "an exception"
    return f"{error.cls.name} ({words[:200]})" if (words := words_of(error)) else error.cls.name


def words_of(error: Instance) -> str:
    match error.attributes.get("args"):
        case (str(words), *_):
            return words
    return ""
