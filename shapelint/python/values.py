"""What a Python value is to the evaluator.

Numbers, text, tuples, lists, dicts and sets are the host's own. The rest are the classes here,
and `Dim`, `Array` and `Unknown` of `lowering`. The kinds of value refer to each other, and so
share this file.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Unknown

from .code import Code, Located

Value: TypeAlias = Any
Keywords: TypeAlias = dict[str, Value]

MISSING: Any = object()
# In a dict, a set or the attributes of an object, this key says that there may be others.
OTHERS = "\0others"


class Gap:
    """Ends a list, an iteration or a call's arguments: any number of items like `item`."""

    __slots__ = ("item", "why")

    def __init__(self, why: Unknown, item: Value = MISSING) -> None:
        self.why, self.item = why, why.derived() if item is MISSING else item


class Deferred:
    """A library's import, default or decorated method, evaluated when it is first used."""

    __slots__ = ("compute", "value")

    def __init__(self, compute: Callable[[], Value]) -> None:
        self.compute, self.value = compute, MISSING


class Variables(dict[str, Value]):
    """Those of a scope. Unlike a key, a name that only one path binds keeps its value."""

    __slots__ = ()


class TensorShape(tuple[Any, ...]):
    """A `torch.Size`."""

    __slots__ = ()


class Module:
    def __init__(self, name: str, code: Code | None = None, folders: tuple[str, ...] = ()) -> None:
        self.name, self.code, self.folders = name, code, folders
        package = name if folders else name.rpartition(".")[0]
        self.variables = Variables(__name__=name, __package__=package, __doc__=None)
        if code is not None:
            self.variables["__file__"] = code.path
        self.stars: list[Value] = []  # what `from ... import *` named
        # Binds a name on first use. The number is the statement that asks, in a module's body.
        self.binder: Callable[[str, int | None], Value] | None = None
        # Given a definition, the class that it is in, and what makes it: what takes its place.
        self.summary: Callable[[ast.stmt, str, Callable[[], Value]], Value] | None = None
        self.is_modelled = False  # then a name that it lacks is unknown, and no error


class Jump(Enum):
    CONTINUE = auto()
    BREAK = auto()
    RETURN = auto()


class Signal(NamedTuple):
    """How a statement ended, unless it went on to the next."""

    jump: Jump
    value: Value = None


# For each container written since it was opened: the container, and a copy from before.
# The copy is None for a container that was made since.
Journal: TypeAlias = dict[int, tuple[Any, Any]]


class Exit(NamedTuple):
    """A path that left early under an undecided condition, and waits for the others."""

    signal: Signal
    journal: Journal  # what undoes every write since
    condition: Dim | None
    doubts: int


class Frame:
    """A function's call, a class's body, a comprehension or a module's body."""

    __slots__ = (
        "arguments",
        "call",
        "caller",
        "code",
        "conditions",
        "declared",
        "exits",
        "function",
        "is_class",
        "module",
        "node",
        "parent",
        "position",
        "variables",
    )

    def __init__(
        self,
        module: Module,
        code: Code,
        variables: Variables,
        parent: Frame | None,
        caller: Frame | None,
        function: Function | None = None,
    ) -> None:
        self.module, self.code, self.variables = module, code, variables
        self.parent = parent  # the enclosing function, whose variables it sees
        self.caller, self.function = caller, function
        self.call: Located | None = caller.node if caller else None
        self.arguments: list[Value] = []
        self.node: Located | None = None  # what it is evaluating
        self.exits: list[Exit] = []
        self.conditions: tuple[Dim | None, ...] = ()  # of the undecided branches that it is in
        self.declared: dict[str, Variables] | None = None  # its global and nonlocal names
        self.is_class = False
        self.position: int | None = None  # of the statement, in a lazily bound module


class Function:
    __slots__ = ("_defaults", "attributes", "code", "module", "node", "owner", "parent")

    def __init__(self, node: ast.FunctionDef | ast.Lambda, frame: Frame) -> None:
        self.node, self.module, self.code = node, frame.module, frame.code
        self.parent: Frame | None = None
        self.owner: list[Class] = []  # the class whose body it is in, once that is made
        self._defaults: Keywords | Callable[[], Keywords] = {}
        self.attributes: Keywords = {}

    def set_defaults(self, defaults: Keywords | Callable[[], Keywords]) -> None:
        self._defaults = defaults

    @property
    def defaults(self) -> Keywords:
        if not isinstance(self._defaults, dict):
            self._defaults = self._defaults()
        return self._defaults

    @property
    def name(self) -> str:
        return "<lambda>" if isinstance(self.node, ast.Lambda) else self.node.name


class Builtin(NamedTuple):
    """A function of ours. It takes the machine, and then the call's arguments."""

    name: str
    run: Callable[..., Value]
    is_method: bool = False  # whether it binds to an instance


class Method(NamedTuple):
    function: Value
    receiver: Value


class Wrapped(NamedTuple):
    """A static method or a class method."""

    function: Value
    binds_class: bool


class Property(NamedTuple):
    getter: Value
    setter: Value = None


class Super(NamedTuple):
    after: Class
    receiver: Value


class Class:
    def __init__(
        self, name: str, bases: tuple[Class, ...], attributes: Keywords, host: type | None = None
    ) -> None:
        self.name, self.bases, self.attributes = name, bases, attributes
        self.mro: tuple[Class, ...] = (self, *linearized(bases))
        self.reads_by_hook = any("__getattribute__" in c.attributes for c in self.mro[:-1])
        self.meta: Class | None = None
        self.is_builtin = False  # then it is shared by every run, and never changed
        # The plain type whose value its instances hold, as a subclass of `dict` holds a dict.
        self.host: type | None = host or next((b.host for b in bases if b.host), None)
        self.stands_for: Unknown | None = None  # a base class that could not be read
        self.fallback: Callable[[str], Value] | None = None  # makes a modelled method on first use
        self.protocol: Callable[[Instance, str, tuple[Value, ...]], Value] | None = None
        self.node: ast.ClassDef | None = None
        self.code: Code | None = None

    def __repr__(self) -> str:
        return f"<class '{self.name}'>"


class Instance:
    """Its hash and its comparisons are those of its class, so that host containers can hold it."""

    __slots__ = ("attributes", "cls", "made_in", "notes", "payload")

    def __init__(self, cls: Class, payload: Value = MISSING) -> None:
        self.cls, self.payload = cls, payload
        self.attributes: Keywords = {}
        self.notes: Keywords = {}  # ours, which the source never sees
        self.made_in: tuple[Frame, Located | None] | None = None

    def _ask(self, name: str, *others: Value) -> Value:
        answer = self.cls.protocol(self, name, others) if self.cls.protocol else MISSING
        if answer is not MISSING:
            return answer
        if self.payload is MISSING:
            return id(self) if name == "__hash__" else NotImplemented
        if name == "__hash__":
            return hash(self.payload)
        other = plain(others[0])
        return self.payload == other if name == "__eq__" else self.payload < other

    def __hash__(self) -> int:
        return int(self._ask("__hash__"))

    def __eq__(self, other: object) -> Any:
        return self._ask("__eq__", other)

    def __lt__(self, other: object) -> Any:
        return self._ask("__lt__", other)

    def __repr__(self) -> str:
        return f"<{self.cls.name} object>"


class Stream:
    """An iterator. It cannot be wound back, so `state` tells when a fork has spoilt it."""

    __slots__ = ("items", "state", "taken")

    def __init__(self, items: Iterator[Value]) -> None:
        self.items, self.taken = items, 0
        self.state: Keywords = {"taken": 0}


class View(NamedTuple):
    """The keys, values or items of a dict."""

    source: dict[Value, Value]
    part: str


class Thrown(Exception):
    """An exception of the source, on its way to a handler."""

    def __init__(self, value: Value, place: Any = None) -> None:
        self.value = value
        self.place = place  # of the `raise` or `assert`; None where we inferred the failure


def plain(value: Value) -> Value:
    """The dict, tuple or text that an instance of a subclass of those holds."""
    return value.payload if type(value) is Instance and value.payload is not MISSING else value


def gap_in(container: Value) -> Unknown | None:
    """Why a container may hold more than it shows."""
    if type(container) is list:
        return container[-1].why if container and type(container[-1]) is Gap else None
    if isinstance(container, dict):
        return container.get(OTHERS)
    if type(container) is set and OTHERS in container:
        from shapelint.tracing.unknown import Cause

        return Unknown(Cause("a set has members that are not known"))
    return None


def linearized(bases: tuple[Class, ...]) -> list[Class]:
    """The method resolution order above a class with these bases. Raises `TypeError`."""
    if len(bases) == 1:
        return list(bases[0].mro)
    rows, order = [*(list(base.mro) for base in bases), list(bases)], []
    while rows := [row for row in rows if row]:
        head = next((r[0] for r in rows if not any(r[0] in other[1:] for other in rows)), None)
        if head is None:
            raise TypeError("the base classes have no consistent order")
        order.append(head)
        rows = [row[1:] if row[0] is head else row for row in rows]
    return order


def builtin_class(name: str, *bases: Class, host: type | None = None) -> Class:
    cls = Class(name, bases, {}, host)
    cls.is_builtin = True
    return cls


OBJECT = builtin_class("object")
TYPE = builtin_class("type", OBJECT)
CLASSES: dict[type, Class] = {
    host: builtin_class(host.__name__, OBJECT, host=host)
    for host in (int, float, complex, str, bytes, tuple, list, dict, set, frozenset, range, slice)
}
CLASSES[bool] = builtin_class("bool", CLASSES[int], host=bool)
CLASSES[TensorShape] = builtin_class("Size", CLASSES[tuple], host=TensorShape)
CLASSES |= {
    host: builtin_class(name, OBJECT)
    for host, name in {
        type(None): "NoneType",
        type(...): "ellipsis",
        type(NotImplemented): "NotImplementedType",
        Function: "function",
        Builtin: "builtin_function_or_method",
        Method: "method",
        Module: "module",
        Property: "property",
        Wrapped: "method_wrapper",
        Super: "super",
        Stream: "generator",
        View: "dict_view",
    }.items()
}
CLASSES[Variables] = CLASSES[dict]


def _exception_classes() -> dict[str, Class]:
    made: dict[type, Class] = {object: OBJECT}

    def mirror(host: type) -> Class:
        if host not in made:
            made[host] = builtin_class(host.__name__, *map(mirror, host.__bases__))
        return made[host]

    hosts = vars(builtins).items()
    return {n: mirror(h) for n, h in hosts if isinstance(h, type) and issubclass(h, BaseException)}


EXCEPTIONS = _exception_classes()
# Frameworks differ in what they raise for a bad shape, so any of these handlers catches one.
SHAPE_ERROR = builtin_class(
    "RuntimeError",
    *(EXCEPTIONS[f"{name}Error"] for name in ("Runtime", "Value", "Index", "Assertion", "Type")),
)
