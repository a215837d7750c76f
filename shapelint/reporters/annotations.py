"""A run as the flat list of remarks on files that every code host wants."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shapelint.checking.paths import find_in_repository, in_repository
from shapelint.checking.results import MIN_COVERAGE, FileResult, Repair, Run, TextEdit
from shapelint.lint.finding import Finding, Severity
from shapelint.source import Span

from .style import printable

if TYPE_CHECKING:
    from shapelint.editing.document import Document

NOT_CHECKED = "not-checked"


class Location(NamedTuple):
    path: str  # from the repository's root
    line: int | None = None  # None in a binary file. A notebook's lines are those of its JSON.
    span: Span | None = None  # where the columns are known too


class Annotation(NamedTuple):
    checked: str  # the checked file, from the repository's root
    place: Location
    rule: str
    severity: Severity
    node: str  # empty where it is about the whole file
    message: str  # printable, and names the node
    help: str = ""
    related: tuple[tuple[Location, str], ...] = ()
    repair: Repair | None = None

    @property
    def path(self) -> str:
        return self.place.path

    @property
    def line(self) -> int:
        return self.place.line or 1

    @property
    def text(self) -> str:
        return f"{self.message}\nhelp: {self.help}" if self.help else self.message

    @property
    def fingerprint(self) -> str:
        """Stays the same while lines move and sizes change, and differs from node to node."""
        key = (self.checked, self.rule, self.message if self.rule == NOT_CHECKED else self.node)
        return sha256(ascii(key).encode()).hexdigest()[:32]


def annotate(file: FileResult) -> Iterator[Annotation]:
    """The findings, and whatever else about `file` keeps the run from passing."""
    path = in_repository(file.path)
    severity = Severity.WARNING if file.is_unread else Severity.ERROR
    for cause in [file.error] if file.error else file.crashes:
        where = Location(path, file.error_line)
        yield Annotation(path, where, NOT_CHECKED, severity, "", printable(cause))
    for each in file.findings_with_run:
        yield _of_finding(path, each)._replace(repair=file.repairs.get((each.rule, each.node)))
    if file.shortfall:
        yield Annotation(
            path, Location(path), MIN_COVERAGE, Severity.ERROR, "", printable(file.shortfall)
        )


def all_annotations(run: Run) -> list[Annotation]:
    return [each for file in run.files for each in annotate(file)]


def run_errors(run: Run) -> list[str]:
    """What keeps the run from passing, and belongs to no file. Printable."""
    return [printable(each) for each in (*run.troubles, run.shortfall) if each]


def _of_finding(path: str, finding: Finding) -> Annotation:
    node, span = finding.node, finding.span
    message = finding.message if node in finding.message else f"{node}: {finding.message}"
    where = _place_of(span) if span else _exported_from(finding) or Location(path, finding.line)
    if span and span.cell:
        message = f"cell {span.cell}, line {span.line}: {message}"
    if where.path != path:
        message += f" (in {path})"
    related = tuple((_place_of(each.span), printable(each.label)) for each in finding.related)
    texts = printable(message), printable(finding.help)
    return Annotation(path, where, finding.rule, finding.severity, node, *texts, related)


def _place_of(span: Span) -> Location:
    path = in_repository(span.file)
    if span.cell:
        try:
            span = (
                _notebook(span.file, Path(span.file).read_bytes()).in_file(TextEdit(span, "")).span
            )
        except (OSError, ValueError, LookupError):  # it has changed since the check
            return Location(path)
    return Location(path, span.line, span)


@lru_cache(1)
def _notebook(path: str, data: bytes) -> Document:
    from shapelint.editing.document import Document

    return Document(path, data)


def _exported_from(finding: Finding) -> Location | None:
    """The line that an exporter recorded, if its file is in this repository."""
    match = re.fullmatch(r"(?:[^ ]*, )?(.+):([0-9]+)", finding.source)
    path = match and find_in_repository(match[1])
    return Location(path, int(match[2]) or None) if match and path else None
