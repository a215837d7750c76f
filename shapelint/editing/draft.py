"""A copy of the project's text, on which edits are made and checked. It writes nothing."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from shapelint.checking.checker import Checker
from shapelint.checking.results import TextEdit
from shapelint.checking.targets import Target
from shapelint.input_spec import InputSpec
from shapelint.python.workspace import real_path

from .document import Document
from .project_files import ProjectFiles
from .proposals import Refusal
from .trial import Buffers, Checked


class OutOfSteps(Refusal):
    """No further edit can be tried in this run."""


class Draft:
    """`buffers` stand in for the files. All its traces together may take `budget` steps."""

    def __init__(
        self,
        checker: Checker,
        targets: Sequence[Target],
        buffers: Buffers | None = None,
        is_stale: Callable[[], bool] = lambda: False,
        budget: float = math.inf,
    ) -> None:
        self._steps_left = budget
        self.settings, self.targets = checker.settings, targets
        self._checker, self._is_stale = checker, is_stale
        self.costs: dict[Target, int] = {}  # of checks that were made before, in steps
        self.buffers = dict(buffers or {})
        self.originals: dict[Path, bytes] = {}  # of the files that were read for editing
        self._written: dict[Path, list[range]] = {}  # by earlier edits, as offsets
        self._checked: dict[Target, Checked] = {}
        self._projects: dict[Path, ProjectFiles] = {}

    def checked(self, target: Target) -> Checked:
        """Raises what `Checker.check` does."""
        if target not in self._checked:
            self._checked[target] = self._traced(target, self.buffers, None)
        return self._checked[target]

    def trace(
        self, target: Target, buffers: Buffers, given: Mapping[str, object] | None = None
    ) -> Checked:
        """A trial. Raises `OutOfSteps` too."""
        self.afford(target)
        return self._traced(target, buffers, given)

    def afford(self, target: Target) -> None:
        """Raises `OutOfSteps` unless a trial fits in the budget, and the trace to compare it to."""
        is_traced = target in self._checked
        needed = self._checked[target].cost if is_traced else 2 * self.costs.get(target, 0)
        if self._steps_left <= needed:
            raise OutOfSteps(
                "trying edits takes more steps than this run allows; --fix on one file has the most"
            )

    def _traced(
        self, target: Target, buffers: Buffers, given: Mapping[str, object] | None
    ) -> Checked:
        checker = self._checker
        if target not in self.targets:  # the flags are not meant for it
            checker = checker._replace(flags=InputSpec())
        checked = Checked(checker, target, buffers, self._is_stale, given)
        self._steps_left -= checked.cost
        return checked

    def project(self, root: Path) -> ProjectFiles:
        if root not in self._projects:
            self._projects[root] = ProjectFiles(root, self.settings)
        return self._projects[root]

    def document(self, file: str) -> Document:
        path = real_path(file)
        if path not in self.originals:
            self.originals[path] = self.buffers[path] if path in self.buffers else path.read_bytes()
        return Document(file, self.buffers.get(path, self.originals[path]))

    def edited(self, edits: Sequence[TextEdit]) -> dict[Path, bytes]:
        by_file = defaultdict(list)
        for edit in edits:
            by_file[real_path(edit.span.file)].append(edit)
        edited = {p: self.document(e[0].span.file).edited(e) for p, e in by_file.items()}
        return self.buffers | edited

    def undoes(self, edit: TextEdit) -> bool:
        """Whether it would change what an earlier edit wrote."""
        start, end = self.document(edit.span.file).offsets(edit.span)
        earlier = self._written.get(real_path(edit.span.file), ())
        return any(each.start < end and start < each.stop for each in earlier)

    def apply(self, edits: Sequence[TextEdit]) -> None:
        for edit in sorted(edits, key=lambda each: (each.span.cell or 0, each.span), reverse=True):
            path, document = real_path(edit.span.file), self.document(edit.span.file)
            start, end = document.offsets(edit.span)
            self.buffers = self.edited([edit])
            gain = len(self.document(edit.span.file).text) - len(document.text)
            self._written[path] = [
                range(each.start + gain, each.stop + gain) if each.start >= end else each
                for each in self._written.get(path, ())
            ] + [range(start, end + gain)]
        self._checked.clear()

    def saved(self) -> Callable[[], None]:
        """What takes back all the edits from now on."""
        state = self.buffers, dict(self._written), dict(self._checked)

        def restore() -> None:
            self.buffers, self._written, self._checked = state

        return restore
