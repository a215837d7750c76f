"""Checking one open file. This is the work that runs beside the protocol's loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shapelint.account import combined
from shapelint.checking.baseline import Baseline
from shapelint.checking.checker import Checker
from shapelint.checking.config import find_settings
from shapelint.checking.launches import launched
from shapelint.checking.results import Repair, without_echoes, without_repeats
from shapelint.checking.targets import Target
from shapelint.editing.draft import Draft
from shapelint.editing.fixer import repairs, silencing
from shapelint.editing.project_files import shown_path
from shapelint.editing.proposals import Refusal
from shapelint.errors import LoadError, NotAModel, explain
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.plugins import load_plugins
from shapelint.reporters.gaps import NOT_CHECKED, notes_by_line
from shapelint.source import SourceFile

from .hints import Hint, hints_of
from .hovers import hovers_of
from .open_files import OpenFile, TextRange, TextRanges


class Job(NamedTuple):
    file: OpenFile
    files: Mapping[Path, OpenFile]  # every buffer, each as it last parsed
    python_path: Sequence[str]
    is_stale: Callable[[], bool]


class Remark(NamedTuple):
    place: TextRange
    finding: Finding
    related: Sequence[tuple[TextRange, str]] = ()


class Action(NamedTuple):
    title: str
    edits: Sequence[tuple[TextRange, str]]
    is_fix: bool


class Report(NamedTuple):
    """Plain data: it keeps no trace alive."""

    remarks: Sequence[Remark] = ()
    hints: Sequence[tuple[TextRange, Hint]] = ()
    hovers: Sequence[tuple[TextRange, str]] = ()
    lines: Mapping[str, list[str]] = {}  # of each document that these lie in, as it was checked
    reads: frozenset[Path] = frozenset()
    has_failed: bool = False  # then its one remark says why


def check(job: Job) -> Report:
    """Raises only `Cancelled`."""
    places = TextRanges(job.files)
    try:
        return _report(job, places)
    except Exception as error:
        if isinstance(error, NotAModel) or job.file.is_half_typed:
            return Report()
        place = places.of_line(job.file, error.line if isinstance(error, LoadError) else None)
        finding = Finding(NOT_CHECKED, Severity.ERROR, "", explain(error))
        return Report([Remark(place, finding)], lines=places.lines, has_failed=True)


def _checker(job: Job) -> Checker:
    settings = find_settings(start=job.file.path.parent)
    settings = settings._replace(python_path=(*settings.python_path, *job.python_path))
    return Checker(settings, is_for_editor=True)


def _draft(job: Job, checker: Checker) -> Draft:
    """A file is open for many reasons, so it is treated as one that a search came upon."""
    target = Target(SourceFile(shown_path(job.file.path), job.file.data), is_optional=True)
    buffers = {path: each.data for path, each in job.files.items()}
    return Draft(checker, launched(target, checker.settings), buffers, job.is_stale)


def _report(job: Job, places: TextRanges) -> Report:
    checker = _checker(job)
    settings, (rules, troubles) = checker.settings, load_plugins()
    if settings.exclude.verdict(job.file.path):
        return Report()
    if not troubles:
        settings.check_rule_names(rules)
    draft = _draft(job, checker)
    runs = [draft.checked(target) for target in draft.targets]
    checked, results = runs[0], without_repeats([each.result for each in runs])
    if settings.baseline:
        results = [*map(Baseline.read(settings.baseline).apply, results)]
    failures = [*results[0].crashes, *(troubles if results[0].models else ())]
    remarks = [
        Remark(
            places.of(each.span) if each.span else places.of_line(job.file, each.line),
            each._replace(sketch=None),
            [(places.of(span), label) for span, label in each.related],
        )
        for each in (
            *(each for result in results for each in without_echoes(result).findings_with_run),
            *(Finding(NOT_CHECKED, Severity.ERROR, "", f) for f in failures),
        )
    ]
    # A file that only defines models may well be checked by a script that is not open.
    scripts = [each for each in runs if "__main__" in each.analyses]
    for line, note in notes_by_line(combined(each for run in scripts for each in run.accounts)):
        related = [(places.of(span), label) for span, label in note.related]
        remarks.append(Remark(places.of_whole(line), note, related))
    hints = [(places.of(each.at), each) for each in hints_of(checked)]
    hovers = [(places.of(span), text) for span, text in hovers_of(checked).items()]
    reads = frozenset(
        file for each in runs for file in {*each.workspace.files, *each.workspace.data}
    )
    return Report(remarks, hints, hovers, places.lines, reads)


def actions(job: Job, finding: Finding) -> tuple[list[Action], Mapping[str, list[str]]]:
    """The fixes of a finding and its ignore, with the lines that their places refer to."""
    places, found = TextRanges(job.files), []
    with suppress(Exception):  # the file's next check tells what is wrong with it
        for repair, is_fix in _repairs(_draft(job, _checker(job)), finding):
            title = repair.text[:1].upper() + repair.text[1:]
            found.append(Action(title, [places.of_edit(each) for each in repair.edits], is_fix))
    return found, places.lines


def _repairs(draft: Draft, finding: Finding) -> Iterator[tuple[Repair, bool]]:
    target = next((t for t in draft.targets if draft.checked(t).locate(finding)), draft.targets[0])
    if finding.severity is Severity.ERROR:
        with suppress(Refusal):
            distinct = {each.edits: each for each in repairs(draft, target, finding)}
            yield from ((each, True) for each in distinct.values())
    if ignore := silencing(draft, target, finding):
        yield ignore, False
