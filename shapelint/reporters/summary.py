"""The last line of a run: what was found, and how much was left unchecked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from shapelint.gate.results import Coverage, FileResult, Run, Status
from shapelint.lint.finding import Severity

from .style import Ink, plural


def summary(run: Run, ink: Ink, shows_notes: bool = True) -> str:
    if not run.files and not run.failures:
        return "no models found"
    checked = [file for file in run.files if not file.error]
    parts = [_tally(checked, shows_notes), _coverage(checked)] if checked else []
    text = "; ".join([*parts, *_left_out(run)])
    if run.status is Status.PASSED:
        return f"{ink('passed', 'green', 'bold')}: {ink(text)}"
    verdict = "failed" if run.status is Status.FAILED else "incomplete"
    return f"{ink(verdict, 'red', 'bold')}: {ink(text)}"


def _tally(files: Sequence[FileResult], shows_notes: bool) -> str:
    counts = Counter(finding.severity for file in files for finding in file.findings)
    found = ", ".join(plural(counts[each], each) for each in Severity if counts[each])
    hint = " (--verbose shows notes)" if counts[Severity.NOTE] and not shows_notes else ""
    where = files[0].path if len(files) == 1 else plural(len(files), "model")
    return f"{found or 'no findings'} in {where}{hint}"


def _coverage(files: Sequence[FileResult]) -> str:
    whole = Coverage(*map(sum, zip(*(file.coverage for file in files), strict=True)))
    known, total = whole
    if known == total:
        return f"{known:,} of {plural(total, 'tensor')} checked"
    return f"{total - known:,} of {plural(total, 'tensor')} left unchecked"


def _left_out(run: Run) -> Iterator[str]:
    if silenced := sum(file.silenced_errors for file in run.files):
        yield f"{plural(silenced, 'error')} ignored"
    if accepted := sum(file.accepted for file in run.files):
        yield f"{plural(accepted, 'finding')} accepted by the baseline"
    if unread := sum(bool(file.error) for file in run.files):
        yield f"{plural(unread, 'file')} could not be checked"
    if failures := len(run.failures) + sum(len(file.failures) for file in run.files):
        yield f"{plural(failures, 'other failure')}"
