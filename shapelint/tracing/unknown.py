"""A value of source code that cannot be known without running it."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, NoReturn, final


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

    __slots__ = ("array", "holder", "kind", "place", "reason", "remedy")

    def __init__(
        self, reason: str, remedy: str = "", place: Any = None, kind: Kind = Kind.NOT_MODELLED
    ) -> None:
        self.reason, self.remedy, self.place, self.kind = reason, remedy, place, kind
        self.array: Any = None  # the tensor that stands for it in the graph, once one is needed
        self.holder: Any = None  # the object whose member it is, which a call may change


class Undecided(Exception):
    """An answer hangs on something unknown. Whoever catches this makes the result unknown."""

    def __init__(self, why: Cause | str, remedy: str = "", kind: Kind = Kind.NOT_MODELLED) -> None:
        self.cause = Cause(why, remedy, None, kind) if isinstance(why, str) else why


@final
class Unknown:
    """Testing, comparing or hashing it raises `Undecided`, so no forgotten check picks a side."""

    __slots__ = ("cause", "is_harmless", "kind", "name")
    uses = 0  # counts what was computed from an unknown, any of which may really have raised

    def __init__(
        self, cause: Cause, kind: type | None = None, is_harmless: bool = False, name: str = ""
    ) -> None:
        self.cause = cause
        self.kind = kind  # `int`, `float`, `bool` or `str`, or `object` for anything but None
        self.is_harmless = is_harmless  # calling it changes none of its arguments
        self.name = name  # its dotted name, if it is a part of a library that is not modelled

    def derived(self, kind: type | None = None) -> Unknown:
        Unknown.uses += 1
        return Unknown(self.cause, kind, self.is_harmless)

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
