"""Whether an error hangs on an option of the script, so that another launch may work as it is."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from shapelint.errors import ShapelintError
from shapelint.frameworks.settings.keys import key_of, options_of
from shapelint.inference import Step
from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.python.code import Code
from shapelint.tracing.unknown import Cause, Unknown

from .causes import line_of, place_of
from .proposals import Refusal
from .syntax import Tree
from .trial import Buffers, Checked

MAX_LAUNCHES = 24  # that are traced for one error

Given = Mapping[str, object]
_Outcome = frozenset[object]
_ANY = object()  # stands for a value that is not known


class Launches:
    """Each option that the script reads is set otherwise, and the failing layer is watched."""

    def __init__(
        self, before: Checked, model: str, failing: Step, trace: Callable[[Buffers, Given], Checked]
    ) -> None:
        self._before, self._failing, self._trace = before, failing, trace
        self._model = model
        self._usual, self._count = self._outcome(before), 0

    def refuse_other(self, edited: Buffers) -> None:
        """Raises `Refusal` if the edit suits the defaults, and not an option's other value."""
        for given, old in self._bearing:
            new = self._outcome_at(edited, given)
            if new != old and new - {None}:
                raise _refusal(*given)

    def refuse_unknown(self) -> None:
        """Raises `Refusal` unless the error stays when the open options are not known."""
        for given, _ in self._open:
            raise _refusal(*given)

    @cached_property
    def _open(self) -> list[tuple[Given, _Outcome]]:
        options = self._before.workspace.options
        group = [(flag, _ANY) for flag, value in options.items() if _is_open(value)]
        return list(islice(self._search(group), 1)) if group else []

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
        unknown = {flag: self._unknown(flag) for flag, value in given.items() if value is _ANY}
        try:
            checked = self._trace(buffers, {**given, **unknown})
        except ShapelintError:
            return frozenset()
        return self._survival(checked) if unknown else self._outcome(checked)

    def _unknown(self, flag: str) -> Unknown:
        kind = type(self._before.workspace.options[flag])
        return Unknown(Cause(f"{flag} may have any value"), kind if kind in (str, float) else None)

    def _survival(self, checked: Checked) -> _Outcome:
        """The usual outcome if the same sizes still collide; empty if the layer is not met."""
        analysis = checked.analyses.get(self._model)
        place = place_of(self._failing)
        steps = [each for each in (analysis.steps if analysis else ()) if place_of(each) == place]
        faults = {each.violations[0][2:4] if each.violations else each.hazard for each in steps}
        if not steps:
            return frozenset()
        return self._usual if self._usual - {None} <= faults else frozenset([_ANY])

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
            yield from self._named(flag, value)
        elif isinstance(value, list | tuple) and all(type(each) is int for each in value):
            yield type(value)(2 * each for each in value)
        elif type(value) is str and value.endswith(SETTINGS_SUFFIXES):
            folder = Path(self._before.target.path).parent
            for file in (each for each in (Path(value), folder / value) if each.is_file()):
                names = sorted(each.name for each in file.parent.glob(f"*{file.suffix}"))
                yield from (str(Path(value).with_name(n)) for n in names if n != file.name)
                break
        elif type(value) is str:
            yield from self._named(flag, value)

    def _named(self, flag: str, value: int | str) -> list[object]:
        key = flag.lstrip("-").replace("-", "_")
        found = {w for code in self._codes for w in _words(code, key) if type(w) is type(value)}
        return sorted(found - {value}, key=str)

    @cached_property
    def _codes(self) -> set[Code]:
        watchers = self._before.workspace.watchers
        return {each.frame.code for watcher in watchers for each in watcher.calls}


def _is_open(value: object) -> bool:
    """Whether no few other values stand for all that it may have."""
    if isinstance(value, str):
        return not value.endswith(SETTINGS_SUFFIXES)
    items = value if isinstance(value, list | tuple) and value else [value]
    return not all(isinstance(each, int | Unknown) for each in items)


def _refusal(flag: str) -> Refusal:
    return Refusal(
        f"the size depends on {flag}, and the layer may be right for another launch; "
        "compute the size from the option, or change its default"
    )


def _words(code: Code, key: str) -> Iterator[object]:
    """The choices of an option, and the values that the code compares it with."""
    holders: list[ast.AST] = []
    for node in Tree(code).parents if key in code.text.replace("-", "_") else ():
        if isinstance(node, ast.Compare) and key_of(node.left) == key:
            holders += node.comparators
        elif isinstance(node, ast.Call) and key in dict(options_of(node)):
            holders += (each.value for each in node.keywords if each.arg == "choices")
    for node in (each for holder in holders for each in ast.walk(holder)):
        if isinstance(node, ast.Constant):
            yield node.value
