"""What a Python value is to the evaluator.

Numbers, text, tuples, lists, dicts and sets are the host's own. The rest are the classes here,
and `Dim`, `Array` and `Unknown` of `tracing`. The kinds of value refer to each other, and so
share this file.
"""

from __future__ import annotations

import ast
import builtins
import operator
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from types import EllipsisType
from typing import Any, Final, NamedTuple, TypeAlias, final

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Cause, Unknown

from .code import Code, Located

Atom: TypeAlias = "bool | int | float | complex | str | bytes | range | EllipsisType | None"
Container: TypeAlias = (
    "tuple[Value, ...] | list[Value] | dict[Any, Value] | set[Value] | frozenset[Value] | slice"
)
Callee: TypeAlias = "Function | Builtin | Method | Wrapped | Class"
Object: TypeAlias = "Instance | Module | Property | Super | Stream | View | Constant"
# What is known only in part. A `Gap` is only ever the last of a list or an iteration.
Abstract: TypeAlias = "Unknown | Dim | Array | Gap | Deferred"
Value: TypeAlias = "Atom | Container | Callee | Object | Abstract"
Keywords: TypeAlias = "dict[str, Value]"


class Missing(Enum):
    """The type of `MISSING`, which is no value: a name is not bound, or there is no next item."""

    MISSING = auto()


MISSING: Final = Missing.MISSING
NOT_IMPLEMENTED: Final[Value] = NotImplemented
Found: TypeAlias = "Value | Missing"


class Constant:
    """A library's own kind of constant, such as an element type. `CLASSES` has its class."""

    __slots__ = ()


# In a dict, a set or the attributes of an object, this key says that there may be others.
OTHERS = "\0others"


@final
class Gap:
    """Ends a list, an iteration or a call's arguments: any number of items like `item`."""

    __slots__ = ("item", "why")

    def __init__(self, why: Unknown, item: Found = MISSING) -> None:
        self.why = why
        self.item: Value = why.derived() if item is MISSING else item

    def take(self) -> Value:
        """One item. What is not known of it need not be the same as of the next."""
        return _another(self.item)


def _another(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(_another, value))
    return value.another() if type(value) is Unknown else value


@final
class Deferred:
    """A library's import, default or decorated method, evaluated when it is first used."""

    __slots__ = ("compute", "value")

    def __init__(self, compute: Callable[[], Value]) -> None:
        self.compute = compute
        self.value: Found = MISSING


class Variables(dict[str, "Value"]):
    """Those of a scope. Unlike a key, a name that only one path binds keeps its value."""

    __slots__ = ()


class TensorShape(tuple[Any, ...]):
    """The sizes of a tensor, which remember that they are."""

    __slots__ = ()


@final
class Module:
    def __init__(self, name: str, code: Code | None = None, folders: tuple[str, ...] = ()) -> None:
        self.name, self.code, self.folders = name, code, folders
        package = name if folders else name.rpartition(".")[0]
        self.variables = Variables(__name__=name, __package__=package, __doc__=None)
        if code is not None:
            self.variables["__file__"] = code.path
        self.stars: list[Value] = []  # what `from ... import *` named
        # Binds a name on first use. The number is the statement that asks, in a module's body.
        self.binder: Callable[[str, int | None], Found] | None = None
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
    condition: Dim | Unknown | None
    weight: int  # how many path conditions it adds to the paths that go on
    mark: int  # how many conditional nodes there were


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
        "module",
        "node",
        "owner",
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
        self.arguments: Sequence[Value] = ()
        self.node: Located | None = None  # what it is evaluating
        self.exits: list[Exit] = []
        self.conditions: tuple[Dim | None, ...] = ()  # of the undecided branches that it is in
        self.declared: dict[str, Variables] | None = None  # its global and nonlocal names
        self.owner: list[Class] | None = None  # in a class's body: gets the class, once it is made
        self.position: int | None = None  # of the statement, in a lazily bound module

    @property
    def is_class(self) -> bool:
        return self.owner is not None

    def placed(self, code: Code, node: Located | None) -> Frame:
        """For work that this frame does on behalf of another file, with its own names."""
        frame = Frame(self.module, code, self.variables, self.parent, self, self.function)
        frame.node = node
        return frame


@final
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


@final
class Builtin:
    """A function of ours. It takes the machine, and then the call's arguments."""

    __slots__ = ("is_method", "name", "run")

    def __init__(self, name: str, run: Callable[..., Value], is_method: bool = False) -> None:
        self.name, self.run = name, run
        self.is_method = is_method  # whether it binds to an instance


@final
class Method(NamedTuple):
    function: Value
    receiver: Value


@final
class Wrapped(NamedTuple):
    """A static method or a class method."""

    function: Value
    binds_class: bool


@final
class Property(NamedTuple):
    getter: Value
    setter: Value = None


@final
class Super(NamedTuple):
    after: Class
    receiver: Value


@final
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
        self.fallback: Callable[[str], Found] | None = None  # makes a modelled method on first use
        self.protocol: Callable[[Instance, str, tuple[Value, ...]], Found] | None = None
        self.node: ast.ClassDef | None = None
        self.code: Code | None = None

    def __repr__(self) -> str:
        return f"<class '{self.name}'>"


@final
class Instance:
    """Its hash and its comparisons are those of its class, so that host containers can hold it."""

    __slots__ = ("attributes", "cls", "made_in", "notes", "payload")

    def __init__(self, cls: Class, payload: Found = MISSING) -> None:
        self.cls = cls
        self.payload: Found = payload
        self.attributes: Keywords = {}
        self.notes: dict[str, Any] = {}  # ours, which the source never sees
        self.made_in: tuple[Frame, Located | None] | None = None

    def _ask(self, name: str, *others: Any) -> Any:
        """The host asks, and gives an instance whatever it is compared with."""
        answer = self.cls.protocol(self, name, others) if self.cls.protocol else MISSING
        if answer is not MISSING:
            return answer
        if self.payload is MISSING:
            return id(self) if name == "__hash__" else NotImplemented
        return getattr(operator, name, hash)(self.payload, *map(plain, others))

    def __hash__(self) -> int:
        return int(self._ask("__hash__"))

    def __eq__(self, other: object) -> Any:
        return self._ask("__eq__", other)

    def __lt__(self, other: object) -> Any:
        return self._ask("__lt__", other)

    def __repr__(self) -> str:
        return f"<{self.cls.name} object>"


Series: TypeAlias = "range | int | tuple[Series, ...]"  # see `series.py`


@final
class Stream:
    """An iterator. It cannot be wound back, so `state` tells when a fork has spoilt it."""

    __slots__ = ("items", "rest", "series", "state", "taken")

    def __init__(self, items: Iterator[Value], series: Series | None = None) -> None:
        self.items, self.taken, self.series = items, 0, series
        self.state: Keywords = {"taken": 0}
        self.rest: Gap | None = None  # once reached, it is what every later item is like


@final
class View(NamedTuple):
    """The keys, values or items of a dict."""

    source: dict[Value, Value]
    part: str


class Thrown(Exception):
    """An exception of the source, on its way to a handler."""

    def __init__(self, value: Value, place: Any = None) -> None:
        self.value = value
        self.place = place  # of the `raise` or `assert`; None where we inferred the failure


class WouldRaise(TypeError):
    """The source gives a built-in function a value of a type that Python refuses too."""


def plain(value: Value) -> Value:
    """The dict, tuple or text that an instance of a subclass of those holds."""
    if type(value) is Instance and (payload := value.payload) is not MISSING:
        return payload
    return value


def sample_of(item: Value) -> Value:
    """The item itself, or for a gap, what each of its items is like."""
    return item.item if type(item) is Gap else item


def gap_in(container: object) -> Unknown | None:
    """Why a container may hold more than it shows."""
    if type(container) is list:
        return last.why if container and type(last := container[-1]) is Gap else None
    if isinstance(container, dict):
        return why if type(why := container.get(OTHERS)) is Unknown else None
    if type(container) is set and OTHERS in container:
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
