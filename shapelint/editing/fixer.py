"""Finding the edit that cures an error, and trying it on everything that it touches."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from shapelint.checking.checker import Checker
from shapelint.checking.results import Repair, TextEdit
from shapelint.checking.targets import Target, is_source
from shapelint.errors import ShapelintError, explain
from shapelint.inference import Analysis, Step
from shapelint.input_spec import InputSpec
from shapelint.lint.finding import Finding, Suggestion
from shapelint.lint.fixes.repeated_layers import layer_of
from shapelint.loaders.python.evaluator.code import Owner
from shapelint.loaders.python.project import Project
from shapelint.loaders.workspace import real_path

from .document import Document
from .forms import Option, together
from .ignores import ignoring
from .proposals import INPUT_SIZES, Refusal, proposals
from .python_values import Bindings
from .sharing import Sources, unchecked_use
from .sites import Sites
from .trial import Buffers, Checked, refuse_harm, refuse_redesign

MAX_TRIALS = 24  # for one error
MAX_IMPORTERS = 100


class Fixer:
    """Works on `buffers`, which stand in for the files. It writes nothing."""

    def __init__(
        self,
        checker: Checker,
        targets: Sequence[Target],
        buffers: Buffers | None = None,
        is_stale: Callable[[], bool] = lambda: False,
    ) -> None:
        self._checker, self._targets, self._is_stale = checker, targets, is_stale
        self.buffers = dict(buffers or {})
        self.originals: dict[Path, bytes] = {}  # of the files that were read for editing
        self._checked: dict[Target, Checked] = {}
        self._sources: dict[Path, Sources] = {}

    def checked(self, target: Target) -> Checked:
        """Raises what `Checker.check` does."""
        if target not in self._checked:
            self._checked[target] = self._check(target, self.buffers)
        return self._checked[target]

    def _check(self, target: Target, buffers: Buffers) -> Checked:
        checker = self._checker
        if target not in self._targets:  # the flags are not meant for it
            checker = checker._replace(flags=InputSpec())
        return Checked(checker, target, buffers, self._is_stale)

    def document(self, file: str) -> Document:
        path = real_path(file)
        if path not in self.originals:
            self.originals[path] = self.buffers[path] if path in self.buffers else path.read_bytes()
        return Document(file, self.buffers.get(path, self.originals[path]))

    def apply(self, repair: Repair) -> None:
        self.buffers = self._with(repair.edits)
        self._checked.clear()

    def _with(self, edits: Sequence[TextEdit]) -> dict[Path, bytes]:
        by_file = defaultdict(list)
        for edit in edits:
            by_file[real_path(edit.span.file)].append(edit)
        edited = {p: self.document(e[0].span.file).edited(e) for p, e in by_file.items()}
        return self.buffers | edited

    def repair(self, target: Target, finding: Finding) -> Repair:
        """The least edit that cures an error, or why there is none."""
        try:
            return next(self.repairs(target, finding))
        except Refusal as refusal:
            return Repair(str(refusal))
        except Exception as error:  # the finding is still worth its report
            return Repair(explain(error))

    def repairs(self, target: Target, finding: Finding) -> Iterator[Repair]:
        """One for each fix that has a safe edit. Raises `Refusal` if none has."""
        before = self.checked(target)
        if (located := before.locate(finding)) is None:
            raise Refusal("the error is at no layer")
        sites = Sites(*located, self._bindings(before), self.document)
        refusals, trials, has_repair = [], 0, False
        for suggestion in proposals(finding, *located):
            for option in together(map(sites.options, suggestion.changes)):
                if (trials := trials + 1) > MAX_TRIALS:
                    break
                try:
                    self._try(option, suggestion, before, *located)
                except Refusal as refusal:
                    refusals.append(refusal)
                    continue
                has_repair = True
                yield Repair(suggestion.text.partition(", at ")[0], option.edits)
                break
        if not has_repair:
            telling = [each for each in refusals if not isinstance(each, _NoCure)]
            raise (telling or [Refusal("the value is not written in a form that can be edited")])[0]

    def silencing(self, target: Target, finding: Finding) -> Repair | None:
        """An ignore for the finding, if there is a place where it has that effect."""
        span = finding.span
        for edit in ignoring(finding.rule, span, self.document(span.file)) if span else ():
            with suppress(ShapelintError, ValueError):
                left = self._check(target, self._with([edit])).result.findings
                if all((each.rule, each.node) != (finding.rule, finding.node) for each in left):
                    return Repair(f"ignore {finding.rule} here", (edit,))
        return None

    def _bindings(self, checked: Checked) -> Bindings:
        workspace = checked.workspace
        settings = [each for each in workspace.files if not is_source(each.name)]
        sightings = [each for watcher in workspace.watchers for each in watcher.sightings]
        return Bindings(sightings, [self.document(shown_path(each)) for each in settings])

    def _try(
        self, option: Option, fix: Suggestion, before: Checked, analysis: Analysis, step: Step
    ) -> None:
        """Raises `Refusal` unless the edit cures the error, and does no harm."""
        target, model = before.target, analysis.graph.name
        project = Project(target.path, self._checker.settings.python_path)
        files = {real_path(each.span.file) for each in option.edits}
        for file in files:
            self._refuse_foreign(file, project)
        try:
            buffers = self._with(option.edits)
            after = self._check(target, buffers)
        except (ShapelintError, ValueError, LookupError):
            raise _NoCure from None
        if (model, step.name) in after.failing or model not in after.analyses:
            raise _NoCure
        is_resized = all(each.setting in INPUT_SIZES for each in fix.changes)
        refuse_harm(before, after, option.edits if is_resized else ())
        refuse_redesign(before, after, _meant(fix, analysis, option.renames))
        readers = list(self._readers(files, project, target)) if target.is_source else []
        if option.shared and (use := unchecked_use(option.shared, [before, after, *readers])):
            raise Refusal(use)
        for reader in readers:
            try:
                refuse_harm(reader, self._check(reader.target, buffers))
            except ShapelintError:
                raise Refusal(f"the edit would break {reader.target.path}") from None

    def _refuse_foreign(self, file: Path, project: Project) -> None:
        is_own = file == real_path(project.file)
        is_library = project.owner(file) is not Owner.USER or "site-packages" in file.parts
        if not project.holds(file) or is_library:
            raise Refusal(f"{shown_path(file)} is outside the project")
        if not is_own and self._checker.settings.exclude.verdict(file):
            raise Refusal(f"{shown_path(file)} is excluded")
        if file.exists() and not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222):
            raise Refusal(f"{shown_path(file)} is read-only")

    def _readers(self, files: set[Path], project: Project, target: Target) -> Iterator[Checked]:
        """The project's other files that are among `files`, or read one of them."""
        if project.root not in self._sources:
            self._sources[project.root] = Sources(project.root, self._checker.settings)
        found = {real_path(e.path): e for e in self._sources[project.root].may_read(files)}
        for file in (each for each in files if is_source(each.name)):
            found.setdefault(file, Target.parse(shown_path(file))._replace(is_optional=True))
        if len(found) > MAX_IMPORTERS:
            raise Refusal(f"more than {MAX_IMPORTERS} files would have to be checked again")
        named = [each for each in self._targets if real_path(each.path) in found]
        for each in named:
            found.pop(real_path(each.path), None)
        for other in (each for each in (*named, *found.values()) if each != target):
            try:
                reader = self.checked(other)
            except ShapelintError:
                continue  # it does not load, with the edit or without
            if files & {real_path(other.path), *reader.workspace.files}:
                yield reader


def _meant(fix: Suggestion, analysis: Analysis, renames: bool) -> set[object]:
    """The layers that `fix` is about, and the texts that it names, which may make several.

    A wrong name in a block is wrong in every copy of the block.
    """
    meant: set[object] = set()
    for change in fix.changes:
        for node in (each.node for each in analysis.steps if each.name == change.node):
            is_one = change.setting in INPUT_SIZES
            meant |= {node.label, None if is_one else node.origin.settings.get(change.setting)}
            if not is_one and (renames or change.setting not in node.origin.settings):
                meant.add(layer_of(node))
    return meant - {None}


class _NoCure(Refusal):
    """The text that was edited is not what decides the setting."""


def shown_path(file: Path) -> str:
    here = real_path(Path.cwd())
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()
