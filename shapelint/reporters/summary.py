"""The last line of a run: what was found, and how much was left unchecked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from shapelint.checking.results import Coverage, FileResult, Run, Status, count_lines
from shapelint.lint.finding import Severity

from .style import Styler, plural, write_tally


def summary(run: Run, style: Styler, shows_notes: bool = True) -> str:
    if not run.files and not run.troubles and not run.shortfall:
        return style("; ".join(["no models found", *_left_out(run)]))
    checked = [file for file in run.files if not file.error]
    parts = [_found(checked, shows_notes), *_coverage(run, checked)] if checked else []
    if any(file.shortfall for file in checked):
        parts[-1] += ", which is too many"
    text = "; ".join([*parts, *filter(None, [run.shortfall]), *_left_out(run)])
    lines = count_lines(run.account)
    if run.status is Status.PASSED and (len(checked) < len(run.files) or lines.known < lines.total):
        return f"{style('no errors, but not all was checked', 'yellow', 'bold')}: {style(text)}"
    if run.status is Status.PASSED:
        return f"{style('passed', 'green', 'bold')}: {style(text)}"
    verdict = "failed" if run.status is Status.FAILED else "incomplete"
    return f"{style(verdict, 'red', 'bold')}: {style(text)}"


def _found(files: Sequence[FileResult], shows_notes: bool) -> str:
    findings = [finding for file in files for finding in file.findings]
    nothing = "nothing new" if any(file.accepted for file in files) else "no findings"
    hides_notes = not shows_notes and any(each.severity is Severity.NOTE for each in findings)
    hint = " (--verbose shows notes)" if hides_notes else ""
    return f"{write_tally(findings) or nothing} in {_where(files)}{hint}"


def _where(files: Sequence[FileResult]) -> str:
    """Source is counted by its runs and files, since one model may lie in several."""
    if len(files) == 1:
        return files[0].path
    counts = Counter[str]()
    for file in files:
        noun = "run" if file.run else "model" if file.account is None else "source file"
        counts[noun] += len(file.models) if noun == "model" else 1
    return " and ".join(plural(count, noun) for noun, count in sorted(counts.items()))


def _coverage(run: Run, files: Sequence[FileResult]) -> Iterator[str]:
    saved = [file.coverage for file in files if file.account is None]
    if saved:
        yield _share(Coverage(*map(sum, zip(*saved, strict=True))), "tensor")
    if len(saved) < len(files):
        yield _share(count_lines(run.account), "line")


def _share(coverage: Coverage, noun: str) -> str:
    known, total = coverage
    if known == total:
        return f"{known:,} of {plural(total, noun)} checked"
    return f"{total - known:,} of {plural(total, noun)} left unchecked"


def _left_out(run: Run) -> Iterator[str]:
    if run.fixed:
        yield f"{plural(len(run.fixed), 'error')} fixed"
    if silenced := sum(file.silenced_errors for file in run.files):
        yield f"{plural(silenced, 'error')} ignored"
    if accepted := write_tally(finding for file in run.files for finding in file.accepted):
        yield f"{accepted} accepted by the baseline"
    if unread := sum(bool(file.error) for file in run.files):
        yield f"{plural(unread, 'file')} could not be checked"
    if others := len(run.troubles) + sum(len(file.crashes) for file in run.files):
        yield f"{plural(others, 'other failure')}"
    if names := list(dict.fromkeys(name for file in run.files for name in file.undecided)):
        yield f"the promise about {', '.join(names)} is undecided"
    if run.skipped.ignored:
        yield f"{_count(run.skipped.ignored)} skipped by .gitignore (see --no-respect-gitignore)"
    if run.skipped.excluded:
        yield f"{_count(run.skipped.excluded)} skipped by exclude"


def _count(paths: Sequence[str]) -> str:
    folders = sum(path.endswith("/") for path in paths)
    counts = {"file": len(paths) - folders, "folder": folders}
    return " and ".join(plural(count, noun) for noun, count in counts.items() if count)
