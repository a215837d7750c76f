"""`--fix` and `--diff`: repairing all the errors of a run, and writing the result."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path

from shapelint.checking.checker import Checker
from shapelint.checking.replacing import replace_file
from shapelint.checking.results import FileResult, Repair, Run
from shapelint.checking.targets import Target
from shapelint.errors import ShapelintError, explain_os_error
from shapelint.lint.finding import Finding

from .document import Document, lines_of
from .fixer import Fixer, shown_path

MAX_FIXES = 50  # for one checked file


class Repairs:
    """The edits for one run's errors."""

    def __init__(self, checker: Checker, targets: Sequence[Target]) -> None:
        self._targets, self._fixer = targets, Fixer(checker, targets)
        self.applied: list[Repair] = []
        self.refused: dict[object, tuple[str, Finding, Repair]] = {}  # what `apply` had to leave

    def _with_errors(self, run: Run) -> Iterator[tuple[Target, FileResult]]:
        for file in (each for each in run.files if each.editable_errors):
            yield from ((target, file) for target in self._targets if target.path == file.path)

    def offered(self, run: Run) -> Run:
        """`run` with each error's own repair of the text as it is, or why there is none."""
        found: dict[str, dict[tuple[str, str], Repair]] = {}
        for target, file in self._with_errors(run):
            own = found.setdefault(file.path, {})
            for error in file.editable_errors[:MAX_FIXES]:
                if not own.get(key := (error.rule, error.node), Repair("")).edits:
                    own[key] = self._fixer.repair(target, error)
        return run._replace(files=[f._replace(repairs=found.get(f.path, {})) for f in run.files])

    def apply(self, run: Run) -> None:
        """To the buffers, until nothing is left that can be fixed. One fix may allow another."""
        for _ in range(MAX_FIXES):
            count = len(self.applied)
            self.refused.clear()
            for target, file in self._with_errors(run):
                self._apply_one(target, {(each.rule, each.node) for each in file.accepted})
            if len(self.applied) == count:
                break

    def _apply_one(self, target: Target, accepted: set[tuple[str, str]]) -> None:
        try:
            errors = self._fixer.checked(target).result.editable_errors
        except ShapelintError:
            return  # it changed meanwhile, and the next check says how
        for error in (each for each in errors if (each.rule, each.node) not in accepted):
            if (repair := self._fixer.repair(target, error)).edits:
                self._fixer.apply(repair)
                self.applied.append(repair)
                return
            self.refused[error.rule, error.node, error.span] = target.path, error, repair

    def _changes(self) -> list[tuple[Path, bytes, bytes]]:
        originals = self._fixer.originals
        return [(path, originals[path], new) for path, new in sorted(self._fixer.buffers.items())]

    def write(self) -> None:
        """All the files or none, since their edits were tried together. Raises `ShapelintError`."""
        written: list[tuple[Path, bytes]] = []
        for path, old, new in self._changes():
            try:
                replace_file(path, new, expected=old)
            except OSError as error:
                for done, original in written:
                    replace_file(done, original, expected=self._fixer.buffers[done])
                cause = f"{shown_path(path)}: {explain_os_error(error)}; nothing was fixed"
                raise ShapelintError(cause) from error
            written.append((path, old))

    def diff(self) -> bytes:
        """A unified diff in the files' own encodings and line ends, so that `patch` takes it."""
        parts = []
        for path, *versions in self._changes():
            name = shown_path(path)
            old, new = (Document(name, each) for each in versions)
            is_wide = old.encoding.startswith(("utf-16", "utf-32"))
            lines = difflib.unified_diff(lines_of(old.text), lines_of(new.text), name, name)
            for number, line in enumerate(lines):
                end = "" if line.endswith(("\n", "\r")) else "\n\\ No newline at end of file\n"
                encoding = "utf-8" if is_wide or number < 2 else old.encoding
                parts.append((line + end).encode(encoding, "surrogateescape"))
        return b"".join(parts)
