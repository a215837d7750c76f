"""What a rule is, and the decorator that makes one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from .finding import Severity

if TYPE_CHECKING:
    from .model import Model
    from .problem import Problem

Check: TypeAlias = Callable[["Model"], Iterable["Problem"]]


class Rule(NamedTuple):
    name: str
    severity: Severity  # of its findings, unless one says otherwise
    check: Check

    @property
    def manual(self) -> str:
        """The check's docstring, in Markdown."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        """The manual's first paragraph, on one line."""
        return " ".join((self.check.__doc__ or "").strip().split("\n\n")[0].split())


def rule(name: str, severity: Severity) -> Callable[[Check], Rule]:
    """Make a rule of a function that takes a `Model` and yields `Problem`s."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise ValueError(f"a rule's name is lower-case words joined by hyphens, not {name!r}")
    return lambda check: Rule(name, Severity(severity), check)
