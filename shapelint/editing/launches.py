"""Whether an error hangs on an option of the script, so that another launch may work as it is."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from shapelint.errors import ShapelintError
from shapelint.inference import Step
from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.python.code import Code

from .causes import line_of
from .proposals import Refusal
from .syntax import Tree, key_of, options_of
from .trial import Buffers, Checked

MAX_LAUNCHES = 24  # that are traced for one error

Given = Mapping[str, object]
_Outcome = frozenset[object]


class Launches:
    """Each option that the script reads is set otherwise, and the failing layer is watched."""

    def __init__(
        self, before: Checked, failing: Step, trace: Callable[[Buffers, Given], Checked]
    ) -> None:
        self._before, self._failing, self._trace = before, failing, trace
        self._usual, self._count = self._outcome(before), 0

    def refuse_other(self, edited: Buffers) -> None:
        """Raises `Refusal` if the edit suits the defaults, and not an option's other value."""
        for given, old in self._bearing:
            new = self._outcome_at(edited, given)
            if new != old and new - {None}:
                (flag,) = given
                raise Refusal(
                    f"the size depends on {flag}, and the layer may be right for another launch; "
                    "compute the size from the option, or change its default"
                )

    @cached_property
    def _bearing(self) -> list[tuple[Given, _Outcome]]:
        options = self._before.workspace.options
        others = {flag: list(self._others(flag, value)) for flag, value in options.items()}
        rounds = range(max(map(len, others.values()), default=0))
        groups = ([(f, v[at]) for f, v in others.items() if at < len(v)] for at in rounds)
        return [found for group in groups for found in self._search(group)]

    def _search(self, group: Sequence[tuple[str, object]]) -> Iterator[tuple[Given, _Outcome]]:
        """Most options have no bearing, so they are cleared many at a time."""
        self._count += 1
        if self._count > MAX_LAUNCHES:
            raise Refusal("the size may depend on more options than can be tried")
        outcome = self._outcome_at(self._before.workspace.buffers, dict(group))
        if outcome != self._usual and len(group) > 1:
            yield from self._search(group[: len(group) // 2])
            yield from self._search(group[len(group) // 2 :])
        elif outcome and outcome != self._usual:
            yield dict(group), outcome

    def _outcome_at(self, buffers: Buffers, given: Given) -> _Outcome:
        try:
            return self._outcome(self._trace(buffers, given))
        except ShapelintError:
            return frozenset()

    def _outcome(self, checked: Checked) -> _Outcome:
        """How the calls of the failing layer end: None for one that works."""
        steps = (step for _, analysis in checked.models for step in analysis.steps)
        return frozenset(
            step.violations[0][2:4] if step.violations else step.hazard or None
            for step in steps
            if line_of(step) == line_of(self._failing) and step.input_shape() is not None
        )

    def _others(self, flag: str, value: object) -> Iterator[object]:
        """Doubling keeps what divides a size, and so brings few errors of its own."""
        if type(value) is bool:
            yield not value
        elif type(value) is int:
            yield 2 * value or 1
        elif isinstance(value, list | tuple) and all(type(each) is int for each in value):
            yield type(value)(2 * each for each in value)
        elif type(value) is str and value.endswith(SETTINGS_SUFFIXES):
            folder = Path(self._before.target.path).parent
            for file in (each for each in (Path(value), folder / value) if each.is_file()):
                names = sorted(each.name for each in file.parent.glob(f"*{file.suffix}"))
                yield from (str(Path(value).with_name(n)) for n in names if n != file.name)
                break
        elif type(value) is str:
            key = flag.lstrip("-").replace("-", "_")
            yield from sorted({w for code in self._codes for w in _words(code, key)} - {value})

    @cached_property
    def _codes(self) -> set[Code]:
        watchers = self._before.workspace.watchers
        return {each.frame.code for watcher in watchers for each in watcher.calls}


def _words(code: Code, key: str) -> Iterator[str]:
    """The choices of an option, and the words that the code compares it with."""
    holders: list[ast.AST] = []
    for node in Tree(code).parents if key in code.text.replace("-", "_") else ():
        if isinstance(node, ast.Compare) and key_of(node.left) == key:
            holders += node.comparators
        elif isinstance(node, ast.Call) and key in dict(options_of(node)):
            holders += (each.value for each in node.keywords if each.arg == "choices")
    for node in (each for holder in holders for each in ast.walk(holder)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
