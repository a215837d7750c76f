"""What an edit reaches: the files around it, and what their traces did with the edited text."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from shapelint.checking.results import TextEdit
from shapelint.frameworks.origins import Arguments
from shapelint.inference import Step
from shapelint.loaders.python.watching import Called, Observation
from shapelint.python.code import Located
from shapelint.python.workspace import real_path

from .syntax import Position, Tree, position
from .trial import Checked


class Reach:
    """The trees and the traces are those of the text with the edits made."""

    def __init__(
        self, edits: Sequence[TextEdit], trees: Sequence[Tree], traces: Sequence[Checked]
    ) -> None:
        self.edits, self.trees, self.traces = edits, trees, traces
        self._watchers = [watcher for each in traces for watcher in each.workspace.watchers]

    def edited(self) -> Iterator[tuple[Tree, ast.expr]]:
        """The expressions of Python that the edits wrote."""
        for span, text in self.edits:
            before = (e for e in self.edits if e.span[:2] == span[:2] and e.span < span)
            start = span.column + sum(
                len(new) - (old.end_column - old.column)
                for old, new in before
                if old.cell == span.cell
            )
            written = span._replace(column=start, end_column=start + len(text))
            for tree in (each for each in self.trees if each.path == real_path(span.file)):
                if node := tree.at(written):
                    yield tree, node

    def reads(self, key: str) -> Iterator[tuple[Tree, ast.expr]]:
        return ((tree, node) for tree in self.trees for node in tree.reads(key))

    def calls_of(self, *names: str) -> Iterator[tuple[Tree, ast.Call]]:
        for tree, node in (each for name in names for each in self.reads(name)):
            if isinstance(call := tree.parents[node], ast.Call) and call.func is node:
                yield tree, call

    def runs(self, tree: Tree, node: Located) -> list[Called]:
        """Each time that a trace made this call."""
        return self._calls.get(position(tree.code, node), [])

    @cached_property
    def calls(self) -> list[Called]:
        return [each for watcher in self._watchers for each in watcher.calls]

    @cached_property
    def observations(self) -> list[Observation]:
        return [each for watcher in self._watchers for each in watcher.observations]

    @cached_property
    def steps(self) -> list[Step]:
        analyses = (
            analysis
            for each in self.traces
            for _, analysis in each.models
            if each is self.traces[0] or not analysis.graph.has_free_arguments
        )
        return [step for each in analyses for step in each.steps]

    @cached_property
    def _calls(self) -> dict[Position, list[Called]]:
        found = defaultdict(list)
        for each in self.calls:
            found[position(each.frame.code, each.node)].append(each)
        return found


def arguments_of(step: Step) -> Arguments | None:
    """Those of the call that made the step's layer, or else of the step's own."""
    settings = step.node.origin.settings
    return settings if isinstance(settings, Arguments) else None
