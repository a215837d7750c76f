"""What came of checking: of one file, and of a whole run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from shapelint.lint.finding import Finding, Severity

if TYPE_CHECKING:
    from shapelint.lint.rule import Rule

# Stands in a rule's place where a report tells of too little coverage.
MIN_COVERAGE = "min-coverage"


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    TROUBLE = 2  # wrong usage, or something could not be checked


class Coverage(NamedTuple):
    """How many of a model's tensors got a shape."""

    known: int = 0
    total: int = 0

    @property
    def percentage(self) -> float:
        """Rounded down to a tenth, so that 100 means all."""
        return 1000 * self.known // self.total / 10 if self.total else 100.0


class FileResult(NamedTuple):
    path: str
    findings: Sequence[Finding] = ()
    coverage: Coverage = Coverage()
    error: str | None = None  # why the file could not be checked
    error_line: int | None = None
    failures: Sequence[str] = ()  # a line for each rule that raised
    silenced_errors: int = 0  # faults that an ignore or a selection keeps out of `findings`
    accepted: Sequence[Finding] = ()  # what the baseline took out
    unused_flags: frozenset[str] = frozenset()  # those that name nothing in this model

    @property
    def troubles(self) -> list[str]:
        """Why this file was not checked, or not by every rule."""
        return [self.error] if self.error else list(self.failures)


class Run(NamedTuple):
    files: Sequence[FileResult]
    rules: Mapping[str, Rule] = {}
    fail_on: Severity = Severity.ERROR
    min_coverage: float = 0
    failures: Sequence[str] = ()  # of no one file: a broken plugin, a flag that fits no model

    @property
    def status(self) -> Status:
        if self.failures or any(file.troubles for file in self.files):
            return Status.TROUBLE
        has_failed = any(self.shortfall(file) or self.failing(file) for file in self.files)
        return Status.FAILED if has_failed else Status.PASSED

    def failing(self, file: FileResult) -> list[Finding]:
        return [each for each in file.findings if each.severity.is_at_least(self.fail_on)]

    def shortfall(self, file: FileResult) -> str | None:
        """A sentence on how `file` misses the coverage asked for, if it does."""
        known, total = file.coverage
        if 100 * known >= self.min_coverage * total:
            return None
        return (
            f"{known} of {total} tensors got a shape ({file.coverage.percentage:g}%), "
            f"where {self.min_coverage:g}% must"
        )
