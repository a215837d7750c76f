"""A value of source code that cannot be known without running it."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, NamedTuple, NoReturn, TypeAlias, final


class Kind(Enum):
    """Of the reasons to give up. Counting them over real code says what to model next."""

    NOT_MODELLED = auto()  # by us, though it could be
    UNREAD_CODE = auto()  # a module that is not installed, or does not load
    FILE = auto()  # that is absent, or that we do not read
    LAUNCH = auto()  # an argument or a variable that was not given
    VARIES = auto()  # from run to run or from step to step: a draw, a counter, a tensor's values
    CONDITION = auto()  # two ways disagree, and it is not known which is taken
    RAISES = auto()  # Python would raise here, for a reason that is no shape
    BUDGET = auto()
    INTERNAL = auto()  # a fault of ours


class Cause:
    """Why sight was lost, and where. Every value that follows from the loss shares it."""

    __slots__ = ("array", "first_use", "holder", "kind", "place", "reason", "remedy")

    def __init__(
        self, reason: str, remedy: str = "", place: Any = None, kind: Kind = Kind.NOT_MODELLED
    ) -> None:
        self.reason, self.remedy, self.place, self.kind = reason, remedy, place, kind
        self.array: Any = None  # the tensor that stands for it in the graph, once one is needed
        self.first_use: Any = None  # the first of its values that served as a tensor
        self.holder: Any = None  # the object whose member it is, which a call may change


class Undecided(Exception):
    """An answer hangs on something unknown. Whoever catches this makes the result unknown."""

    def __init__(self, why: Cause | str, remedy: str = "", kind: Kind = Kind.NOT_MODELLED) -> None:
        self.cause = Cause(why, remedy, None, kind) if isinstance(why, str) else why


class OneOf(NamedTuple):
    """It is one of a few values."""

    options: tuple[Any, ...]


class OptionalKeys(NamedTuple):
    """The other keys that a table may have are these, and no more."""

    entries: dict[Any, Any]


class Filed(NamedTuple):
    """What a table has under keys that are not known, such as a cache's by device."""

    value: Any


class Counter(NamedTuple):
    """It takes each of these values in turn."""

    values: range


class Below(NamedTuple):
    """It is a place from 0 to just below `limit`. With None, the index of a loader's sample."""

    limit: Any


class LengthOf(NamedTuple):
    container: Any


class LongText(NamedTuple):
    """It is a text that is too long to follow."""

    length: int
    characters: frozenset[str]


class Term(NamedTuple):
    """It is arithmetic on integers, of which one at least is not known."""

    operator: str
    operands: tuple[Any, Any]
    length: int


class OpenShape(NamedTuple):
    """If it is a tensor, these are its first and last sizes. None is a size that is not known."""

    front: tuple[Any, ...] = ()
    back: tuple[Any, ...] = ()
    is_closed: bool = False  # there are no axes between them
    holds_for_parts: bool = False  # if it is a tuple or a table instead, of each tensor in it
    kind: str = ""  # its class, such as "torch.Tensor", where that is known


class SizesOf(NamedTuple):
    """It is the shape of a tensor of unknown rank."""

    tensor: Any


class OnSizes(NamedTuple):
    """It is the truth of a test on sizes that the data decides."""

    test: Any


Detail: TypeAlias = (
    OneOf
    | OptionalKeys
    | Filed
    | Counter
    | Below
    | LengthOf
    | LongText
    | Term
    | OpenShape
    | SizesOf
    | OnSizes
)


@final
class Unknown:
    """Testing, comparing or hashing it raises `Undecided`, so no forgotten check picks a side."""

    __slots__ = ("cause", "detail", "is_harmless", "kind", "label", "name", "stand_in")

    def __init__(
        self,
        cause: Cause,
        kind: type | None = None,
        is_harmless: bool = False,
        name: str = "",
        detail: Detail | None = None,
    ) -> None:
        self.cause = cause
        self.kind = kind  # `int`, `float`, `bool` or `str`, or `object` for anything but None
        self.is_harmless = is_harmless  # calling it changes none of its arguments
        self.name = name  # its dotted name, if it is a part of a library that is not modelled
        self.detail = detail
        self.label = ""  # the first name that the source gave it
        # One object is one value of the run. Once used as a size or a tensor, it is always that.
        self.stand_in: Any = None

    def derived(self, kind: type | None = None, detail: Detail | None = None) -> Unknown:
        return Unknown(self.cause, kind, self.is_harmless, "", detail)

    def part(self) -> Unknown:
        """What unpacking it gives, or a key of text."""
        is_shared = type(self.detail) is OpenShape and self.detail.holds_for_parts
        return self.derived(None, self.detail if is_shared else None)

    def another(self) -> Unknown:
        """A value of which the same is known, and which need not be the same."""
        detail = None if type(self.detail) in (Term, LengthOf) else self.detail
        return Unknown(self.cause, self.kind, self.is_harmless, self.name, detail)

    @property
    def is_number(self) -> bool:
        return self.kind in (int, float, bool)

    def _undecided(self, *_: object) -> NoReturn:
        raise Undecided(self.cause)

    __bool__ = __hash__ = __index__ = __float__ = __iter__ = __len__ = _undecided
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _undecided
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _undecided
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __truediv__ = __rtruediv__ = _undecided

    def __repr__(self) -> str:
        return f"<unknown: {self.cause.reason}>"
