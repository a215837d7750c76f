"""An expression in a file, with its value and the places that the value comes from."""

from __future__ import annotations

import ast
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from shapelint.frameworks.settings.keys import key_of
from shapelint.source import Span

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}
_GREATEST_EXPONENT = 8
_CLASS_COUNT = re.compile(
    r"(?i)classes|labels|categories|(?:^|_)(?:n|nb|num)_?(?:class|cls)(?:$|_)"
)


class Written(ABC):
    """In Python source, a spec or a settings file. All of them write arithmetic as Python does."""

    node: ast.expr

    @property
    @abstractmethod
    def span(self) -> Span: ...

    @property
    @abstractmethod
    def text(self) -> str:
        """As far as the end of its first line."""

    @abstractmethod
    def part(self, node: ast.expr) -> Written: ...

    @abstractmethod
    def sources(self) -> Iterator[Written]:
        """What may have given a name its value: `64` for `width`, after `width = 64`.

        Some are guesses by name. Only the trial of an edit shows which one counts.
        """

    @abstractmethod
    def spell(self, value: object) -> str:
        """`value` as the file would write it in this place."""

    @abstractmethod
    def _named_value(self) -> object: ...

    @property
    def shared_name(self) -> str:
        """The name by which code elsewhere could read the same value, if there is one."""
        return ""

    @property
    def names_classes(self) -> bool:
        """Whether it is called a number of classes, which is the data's to decide."""
        return _CLASS_COUNT.search(key_of(self.node)) is not None

    def neighbours(self) -> Iterator[Written]:
        """The other positional arguments of the call that it is one of."""
        return iter(())

    def parameters(self) -> Iterator[Written]:
        """Those of the function that it stands in, as if they were written here."""
        return iter(())

    def can_say(self, other: Written) -> bool:
        """Whether the text of `other` would mean the same here."""
        return False

    @property
    def value(self) -> object:
        """None where it is not known. A list is given as a tuple."""
        match self.node:
            case ast.Constant(constant):
                return constant
            case ast.Tuple(items) | ast.List(items):
                return tuple(self.part(each).value for each in items)
            case ast.UnaryOp(ast.USub(), operand):
                number = self.part(operand).value
                return -number if type(number) is int else None
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _calculated(self.part(left).value, sign, self.part(right).value)
        named = self._named_value()
        return tuple(named) if isinstance(named, list) else named


def _calculated(left: object, sign: ast.operator, right: object) -> int | None:
    if type(left) is not int or type(right) is not int:
        return None
    if isinstance(sign, ast.Pow) and not 0 <= right <= _GREATEST_EXPONENT:
        return None
    if isinstance(sign, ast.FloorDiv) and not right:
        return None
    return _OPERATORS[type(sign)](left, right) if abs(left) >> 64 == 0 else None


def like(text: str, word: str, quote: str) -> str:
    """`word` in the quotes and the case of `text`, or in `quote` if that is no string."""
    mark = text[0] if text.startswith(("'", '"')) else quote
    return f"{mark}{word.upper() if text.isupper() and mark == text[0] else word}{mark}"
