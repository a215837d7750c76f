"""A run as the flat list of remarks on files that every code host wants."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from shapelint.checking.paths import in_repository
from shapelint.checking.results import MIN_COVERAGE, FileResult, Run
from shapelint.lint.finding import Finding, Severity

from .style import printable

NOT_CHECKED = "not-checked"


class Annotation(NamedTuple):
    path: str  # from the repository's root
    line: int  # 1 in a binary file
    rule: str
    severity: Severity
    node: str  # empty where it is about the whole file
    message: str  # printable, and names the node
    help: str = ""

    @property
    def text(self) -> str:
        return f"{self.message}\nhelp: {self.help}" if self.help else self.message

    @property
    def fingerprint(self) -> str:
        """Stays the same while lines move and sizes change, and differs from node to node."""
        key = (self.path, self.rule, self.message if self.rule == NOT_CHECKED else self.node)
        return sha256(ascii(key).encode()).hexdigest()[:32]


def annotate(run: Run, file: FileResult) -> Iterator[Annotation]:
    """The findings, and whatever else about `file` keeps the run from passing."""
    path = in_repository(file.path)
    for trouble in file.troubles:
        line = file.error_line or 1
        yield Annotation(path, line, NOT_CHECKED, Severity.ERROR, "", printable(trouble))
    yield from (_of_finding(path, finding) for finding in file.findings)
    if shortfall := run.shortfall(file):
        yield Annotation(path, 1, MIN_COVERAGE, Severity.ERROR, "", shortfall)


def all_annotations(run: Run) -> list[Annotation]:
    return [each for file in run.files for each in annotate(run, file)]


def _of_finding(path: str, finding: Finding) -> Annotation:
    node, message = finding.node, finding.message
    message = printable(message if node in message else f"{node}: {message}")
    line, advice = finding.line or 1, printable(finding.help)
    return Annotation(path, line, finding.rule, finding.severity, node, message, advice)
