"""Trying an edit on everything that it touches."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from shapelint.checking.results import TextEdit
from shapelint.checking.targets import is_source
from shapelint.errors import ShapelintError
from shapelint.inference import Analysis, Step
from shapelint.lint.finding import Suggestion
from shapelint.lint.fixes.repeated_layers import layer_of
from shapelint.lint.suspects import find_suspects
from shapelint.python.project import Project
from shapelint.python.workspace import real_path

from .callers import Users
from .causes import hangs_on_input, line_of, width
from .draft import Draft
from .forms import Option
from .launches import Launches
from .project_files import refuse_foreign
from .proposals import INPUT_SIZES, OUTPUT_SIZES, Refusal
from .reach import Reach, arguments_of
from .sharing import changed_keys, refuse_shared
from .trial import Buffers, Checked, refuse_harm, refuse_partial, refuse_redesign

MAX_IMPORTERS = 100
_SIZES_WEIGHTS = (*INPUT_SIZES, *OUTPUT_SIZES, "kernel")


class NoCure(Refusal):
    """The text that was edited is not what decides the setting."""


class Review:
    """Of the edits for the error at `failing`."""

    def __init__(self, draft: Draft, before: Checked, analysis: Analysis, failing: Step) -> None:
        self._draft, self._before, self._analysis, self._failing = draft, before, analysis, failing
        self._project = Project(before.target.path, draft.settings.python_path)
        self._launches = Launches(before, failing, partial(draft.trace, before.target))

    def approve(self, option: Option, fix: Suggestion) -> None:
        """Raises `Refusal` unless the edit cures the error, and does no harm."""
        draft, before, model = self._draft, self._before, self._analysis.graph.name
        files = {real_path(each.span.file) for each in option.edits}
        for file in files:
            refuse_foreign(file, self._project, draft.settings)
        resized = [each for each in fix.changes if each.setting in INPUT_SIZES]
        if len(resized) > 1 and len(option.edits) > 1:
            raise Refusal("several layers want one size, so the mistake lies before them")
        try:
            if any(map(draft.undoes, option.edits)):
                raise Refusal("it would undo another fix")
            buffers = draft.edited(option.edits)
            after = draft.trace(before.target, buffers)
        except (ShapelintError, ValueError, LookupError):
            raise NoCure from None
        if (model, self._failing.name) in after.failing or model not in after.analyses:
            raise NoCure
        refuse_harm(before, after)
        refuse_partial(after, self._analysis, self._failing)
        refuse_redesign(before, after, partial(self._is_meant, fix, option))
        if before.target.is_source:
            self._approve_elsewhere(option, fix, files, after)
            self._launches.refuse_other(buffers)

    def _approve_elsewhere(
        self, option: Option, fix: Suggestion, files: set[Path], after: Checked
    ) -> None:
        project, buffers = self._draft.project(self._project.root), after.workspace.buffers
        dependents = [*filter(lambda each: is_source(each.name), files), *project.dependents(files)]
        traces = [after, *self._others(dependents, files, buffers)]
        read = (file for each in traces for file in each.workspace.files if is_source(file.name))
        trees = project.trees([Path(after.target.path), *dependents, *read], buffers)
        reach = Reach(option.edits, list(trees), traces)
        in_data = (each.span for each in option.edits if not is_source(each.span.file))
        keys = (changed_keys(self._draft.document(s.file), s, option.shared) for s in in_data)
        refuse_shared(reach, sorted({key for each in keys for key in each}))

        lines = set(map(line_of, self._changed(fix)))
        steps = after.analyses[self._analysis.graph.name].steps
        users = Users(reach, [each for each in steps if line_of(each) in lines] or [self._failing])
        if any(each.setting in _SIZES_WEIGHTS for each in fix.changes):
            users.refuse_stored()
        if not self._fails_for_every_caller:
            users.refuse_unmade()
        if hangs_on_input(self._analysis, self._failing):
            users.refuse_unchecked_input()

    def _others(self, paths: list[Path], files: set[Path], buffers: Buffers) -> Iterator[Checked]:
        """The traces of the other files that read an edited one. Raises `Refusal` for harm."""
        draft = self._draft
        targets = draft.project(self._project.root).with_models(paths)
        found = {real_path(each.path): each for each in targets}
        if len(found) > MAX_IMPORTERS:
            raise Refusal(f"more than {MAX_IMPORTERS} files would have to be checked again")
        named = [each for each in draft.targets if real_path(each.path) in found]
        for each in named:
            found.pop(real_path(each.path), None)
        for other in (each for each in (*named, *found.values()) if each != self._before.target):
            try:
                before = draft.checked(other)
            except ShapelintError:
                continue  # it does not load, so its calls count as unchecked
            if files.isdisjoint({real_path(other.path), *before.workspace.files}):
                yield before
                continue
            try:
                refuse_harm(before, after := draft.trace(other, buffers))
            except ShapelintError:
                raise Refusal(f"the edit would break {other.path}") from None
            yield after

    def _changed(self, fix: Suggestion) -> list[Step]:
        names = {each.node for each in fix.changes}
        return [each for each in self._analysis.steps if each.name in names]

    def _is_meant(self, fix: Suggestion, option: Option, step: Step) -> bool:
        """Whether `fix` is about the step's layer, or names a text that makes several.

        A wrong name in a block is wrong in every copy of it, and a block's width is that of the
        layers inside it.
        """
        for change in fix.changes:
            for own in (each for each in self._analysis.steps if each.name == change.node):
                span = own.node.origin.settings.get(change.setting)
                is_copy = layer_of(own.node) == layer_of(step.node) and (option.renames or not span)
                is_inner = width(own) == width(step) and _is_under(step, option.edits)
                is_alike = is_copy or is_inner or span in step.node.origin.settings.values()
                if own.name == step.name or (is_alike and change.setting not in INPUT_SIZES):
                    return True
        return False

    @cached_property
    def _fails_for_every_caller(self) -> bool:
        """Whether the sizes that collide are numbers in one function, which no argument moves."""
        analysis, failing = self._analysis, self._failing
        if hangs_on_input(analysis, failing):
            return False
        sized = [failing, *(s.step for s in find_suspects(analysis, failing) if width(s.step))]
        made = [own for own in map(arguments_of, sized) if own is not None]
        sizes = [own.nodes.get(each) for own in made for each in (*INPUT_SIZES, *OUTPUT_SIZES)]
        nodes = [node for each in sizes if each for node in ast.walk(each)]
        is_together = len(made) == len(sized) > 1 == len({id(own.frame) for own in made})
        return is_together and bool(nodes) and not any(isinstance(n, ast.Name) for n in nodes)


def _is_under(step: Step, edits: Sequence[TextEdit]) -> bool:
    """Whether its layer was made by a call whose arguments hold one of the edits."""
    own = arguments_of(step)
    frame = None if own is None else own.frame
    while frame is not None and frame.caller is not None:
        if isinstance(frame.call, ast.Call):
            call = frame.caller.code.span(frame.call)
            near = (span for span, _ in edits if (span.file, span.cell) == (call.file, call.cell))
            if any(call[1:3] <= span[1:3] < call[3:5] for span in near):
                return True
        frame = frame.caller
    return False
