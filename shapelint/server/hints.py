"""The shapes to show in the text: after each assignment, and after each call of a layer."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shapelint.checking.targets import is_source
from shapelint.editing.trial import Checked
from shapelint.frameworks.origins import Arguments
from shapelint.inference import Shape, Step, write_shape
from shapelint.loaders.python.watching import Watcher
from shapelint.source import Span
from shapelint.symbolic import is_known
from shapelint.tracing.recorder import Array

_MOST_ALTERNATIVES = 2
_MOST_RESULTS = 4


class Hint(NamedTuple):
    at: Span  # an empty one
    shapes: list[str]  # one for each different result, of a line that runs several times
    is_guess: bool  # it holds at an input that nobody stated

    @property
    def label(self) -> str:
        more = ["…"] * (len(self.shapes) > _MOST_ALTERNATIVES)
        return " | ".join(self.shapes[:_MOST_ALTERNATIVES] + more)


def hints_of(checked: Checked) -> list[Hint]:
    watchers = checked.workspace.watchers
    # A class is traced at several ranks, and only the nodes of the one that suits it are kept.
    guesses = {
        id(step.node.origin): analysis.graph.has_free_input
        for analysis in checked.analyses.values()
        for step in analysis.steps
    }
    seen = [each for w in watchers for each in _sighted(w, guesses, checked)]
    named = {
        id(each.statement.value)
        for w in watchers
        for each in w.observations
        if isinstance(each.statement, ast.Assign)
    }
    steps = [step for each in checked.analyses.values() for step in each.steps]
    layers_at = defaultdict(set)
    for step in steps:
        layers_at[step.node.origin.call].add(step.node.origin.definition)
    sighted = {span for span, _, _ in seen}
    for step in steps:
        call = step.node.origin.call
        span = _place_of(step, named, is_called=len(layers_at[call]) == 1 and call not in sighted)
        if span and not step.node.part_of and (text := _written(step.shape)):
            seen.append((span, text, guesses[id(step.node.origin)]))
    hints: dict[Span, Hint] = {}
    for span, text, is_guess in sorted(seen, key=lambda each: each[2]):
        end = span._replace(line=span.end_line, column=span.end_column)
        hint = hints.setdefault(end, Hint(end, [], is_guess))
        if hint.is_guess == is_guess and text not in hint.shapes:
            hint.shapes.append(text)
    return list(hints.values())


def _place_of(step: Step, named: set[int], is_called: bool) -> Span | None:
    """For what no assignment shows: a spec's entry, `x += y`, and a layer in a `Sequential`.

    `is_called` says that the line calls this very layer, and that no watcher saw it.
    """
    origin = step.node.origin
    settings = origin.settings
    if not isinstance(settings, Arguments):
        return None if origin.call and is_source(origin.call.file) else origin.call
    if isinstance(settings.call, ast.AugAssign):
        return origin.call
    if origin.inside or not origin.definition or not isinstance(settings.call, ast.Call):
        return None
    if origin.call and origin.call[:3] == origin.definition[:3]:
        return origin.call  # as in `Dense(4)(x)`
    if id(settings.call) in named:
        return origin.call if is_called else None
    return origin.definition


def _sighted(
    watcher: Watcher, guesses: dict[int, bool], checked: Checked
) -> Iterator[tuple[Span, str, bool]]:
    tracer = watcher.vm.tracer
    origins = {name: r.node.origin for r in tracer.records for name in r.node.outputs}
    inputs = {
        shape: each.graph.has_free_input
        for each in checked.analyses.values()
        for shape in each.inputs.values()
    }

    def is_guess(array: Array) -> bool | None:
        """None for a tensor that is part of no model."""
        if array.name in origins:
            return guesses.get(id(origins[array.name]))
        return inputs.get(array.sizes) if array.is_guessed else False

    for node, frame, value, statement in watcher.observations:
        results = value if type(value) is tuple or type(value) is list else [value]
        arrays = [each for each in results if type(each) is Array]
        if not 0 < len(arrays) == len(results) <= _MOST_RESULTS:
            continue
        texts, guess = [_written(each.sizes) for each in arrays], is_guess(arrays[0])
        # A model that no script calls is called at its class, where no shape belongs.
        if guess is None or not all(texts) or isinstance(node, ast.Tuple | ast.List | ast.ClassDef):
            continue
        is_whole = isinstance(statement, ast.Assign) and node in statement.targets
        if statement and (is_whole or isinstance(statement, ast.AnnAssign)):
            node = statement
        yield frame.code.span(node), ", ".join(texts), guess


def _written(shape: Shape | None) -> str:
    """Nothing where no size is known."""
    is_telling = shape is not None and (not shape or any(map(is_known, shape)))
    return write_shape(shape) if is_telling else ""
