"""Trying an edit on everything that it touches."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum, auto
from functools import partial
from pathlib import Path

from shapelint.checking.results import TextEdit
from shapelint.checking.targets import is_source
from shapelint.errors import ShapelintError
from shapelint.inference import Analysis, Step
from shapelint.lint.finding import Suggestion
from shapelint.lint.fixes.repeated_layers import layer_of
from shapelint.lint.suspects import find_suspects
from shapelint.python.project import Project
from shapelint.python.values import Frame
from shapelint.python.workspace import real_path
from shapelint.source import Span

from .callers import Users
from .causes import hangs_on_input, line_of, width
from .checkpoints import refuse_stored
from .draft import Draft
from .forms import Option
from .indirect_callers import refuse_indirect
from .launches import Launches
from .project_files import refuse_foreign
from .proposals import INPUT_SIZES, OUTPUT_SIZES, Refusal
from .reach import Reach, arguments_of
from .sharing import changed_keys, refuse_shared
from .syntax import Tree
from .trial import Buffers, Checked, refuse_harm, refuse_partial, refuse_redesign

MAX_IMPORTERS = 100


class Progress(IntEnum):
    """What stopped an edit. The one that got furthest has the reason worth telling."""

    NO_CURE = auto()  # the text that was edited is not what decides the setting
    HARM = auto()  # to the checked file
    READERS = auto()
    OWNER = auto()  # of the file
    USERS = auto()  # of the layer


class Review:
    """Of the edits for the error at `failing`."""

    def __init__(self, draft: Draft, before: Checked, analysis: Analysis, failing: Step) -> None:
        self._draft, self._before, self._analysis, self._failing = draft, before, analysis, failing
        self._project = Project(before.target.path, draft.settings.python_path)
        self._launches = Launches(
            before, analysis.graph.name, failing, partial(draft.trace, before.target)
        )
        self.progress = Progress.NO_CURE  # of the last edit that was refused

    def cures(self, edits: Sequence[TextEdit]) -> bool:
        """Whether the error goes and no other comes, whatever else changes."""
        after = self._cured(edits)
        return after is not None and after.failing < self._before.failing

    def _cured(self, edits: Sequence[TextEdit]) -> Checked | None:
        try:
            after = self._draft.trace(self._before.target, self._draft.edited(edits))
        except (ShapelintError, ValueError, LookupError):
            return None
        model = self._analysis.graph.name
        is_cured = model in after.analyses and (model, self._failing.name) not in after.failing
        return after if is_cured else None

    def approve(self, option: Option, fix: Suggestion) -> None:
        """Raises `Refusal` unless the edit cures the error, and does no harm."""
        draft, before = self._draft, self._before
        files = {real_path(each.span.file) for each in option.edits}
        self.progress = Progress.OWNER
        for file in files:
            refuse_foreign(file, self._project, draft.settings)
        self.progress = Progress.HARM
        resized = [each for each in fix.changes if each.setting in INPUT_SIZES]
        if len(resized) > 1 and len(option.edits) > 1:
            raise Refusal("several layers want one size, so the mistake lies before them")
        with suppress(ValueError, LookupError):  # then it cures nothing either
            if any(map(draft.undoes, option.edits)):
                raise Refusal("it would undo another fix")
        if (after := self._cured(option.edits)) is None:
            self.progress = Progress.NO_CURE
            raise Refusal
        refuse_harm(before, after)
        refuse_partial(after, self._analysis, self._failing)
        refuse_redesign(before, after, partial(self._is_meant, fix, option))
        if before.target.is_source:
            self.progress = Progress.READERS
            self._approve_elsewhere(option, fix, files, after)
            self._launches.refuse_other(after.workspace.buffers)
            # A name that sizes the layer before it is right in every launch.
            follows = option.renames and not hangs_on_input(self._analysis, self._failing)
            if not (follows or self._fails_for_every_caller(option)):
                self._launches.refuse_unknown()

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
        is_size = all(each.setting in (*INPUT_SIZES, *OUTPUT_SIZES) for each in fix.changes)
        refuse_shared(reach, sorted({key for each in keys for key in each}), is_size)

        self.progress = Progress.USERS
        lines = set(map(line_of, self._changed(fix)))
        steps = after.analyses[self._analysis.graph.name].steps
        alike = [each for each in steps if line_of(each) in lines] or [self._failing]
        users = Users(reach, fix.changes[0].node, alike)
        is_open = hangs_on_input(self._analysis, self._failing)
        if not all(each.setting.endswith("shape") for each in fix.changes):
            refuse_stored(reach, users, is_open)
        if not self._fails_for_every_caller(option):
            makers = users.refuse_unmade()
            refuse_indirect(reach, users, makers, project)
        if is_open:
            users.refuse_unchecked_input()

    def _others(self, paths: list[Path], files: set[Path], buffers: Buffers) -> Iterator[Checked]:
        """The traces of the other files that read an edited one. Raises `Refusal` for harm."""
        draft = self._draft
        targets = draft.project(self._project.root).with_models(paths)
        found = {(real_path(each.path), each.run): each for each in targets}
        if len(found) > MAX_IMPORTERS:
            raise Refusal(f"more than {MAX_IMPORTERS} files would have to be checked again")
        named = [each for each in draft.targets if (real_path(each.path), each.run) in found]
        for each in named:
            found.pop((real_path(each.path), each.run), None)
        for other in (each for each in (*named, *found.values()) if each != self._before.target):
            draft.afford(other)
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

    def _fails_for_every_caller(self, option: Option) -> bool:
        """Whether the sizes that collide, and the edit, are numbers in one function.

        No argument moves those, so nobody can have a working model from it.
        """
        analysis, failing = self._analysis, self._failing
        if hangs_on_input(analysis, failing):
            return False
        sources = [s.step for s in find_suspects(analysis, failing) if width(s.step)]
        homes = [_home(failing, INPUT_SIZES), *(_home(each, OUTPUT_SIZES) for each in sources)]
        home = homes[0]
        if home is None or not sources or any(each is not home for each in homes):
            return False
        return all(_is_in(home, span) for span, _ in option.edits)


def _home(step: Step, settings: Sequence[str]) -> Frame | None:
    """The call in whose code one of these settings is a plain number, however it is handed on."""
    own = arguments_of(step)
    span = next((own[each] for each in settings if each in own), None) if own else None
    frame = own.frame if own else None
    while span and frame is not None:
        if _is_in(frame, span):
            node = Tree(frame.code).at(span)
            is_plain = node and not any(isinstance(each, ast.Name) for each in ast.walk(node))
            return frame if is_plain else None
        frame = frame.caller
    return None


def _is_in(frame: Frame, span: Span) -> bool:
    if frame.function is None:
        return span.file == frame.code.path
    body = frame.code.span(frame.function.node)
    return (body.file, body.cell) == (span.file, span.cell) and body[1:3] <= span[1:3] < body[3:5]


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
