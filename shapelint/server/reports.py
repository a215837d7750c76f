"""Checking from one root. This is the work that runs beside the protocol's loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shapelint.account import Line, Sight, combined
from shapelint.checking.baseline import Baseline
from shapelint.checking.checker import Checker
from shapelint.checking.results import Repair, without_echoes
from shapelint.editing.draft import Draft
from shapelint.editing.fixer import repairs, silencing
from shapelint.editing.proposals import Refusal
from shapelint.errors import LoadError, NotAModel, explain
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.plugins import load_plugins
from shapelint.reporters.gaps import NOT_CHECKED, notes_by_line

from .hints import Hint, hints_of
from .hovers import hovers_of
from .open_files import OpenFile, TextRange, TextRanges
from .roots import Root, launches_of, settings_for


class Job(NamedTuple):
    root: Root
    files: Mapping[Path, OpenFile]  # every buffer, each as it last parsed
    python_path: Sequence[str]
    is_stale: Callable[[], bool]

    @property
    def file(self) -> OpenFile:
        """Raises `OSError` for a script that is closed, and gone."""
        path = self.root.path
        return self.files.get(path) or OpenFile(path.as_uri(), path, path.read_bytes())


class Remark(NamedTuple):
    place: TextRange
    finding: Finding
    related: Sequence[tuple[TextRange, str]] = ()
    unchecked: Line | None = None  # the line that it calls so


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
    checked: frozenset[Line] = frozenset()
    is_script: bool = False  # its shapes are those of a launch
    has_failed: bool = False  # then its one remark says why


def check(job: Job) -> Report:
    """Raises only `Cancelled`."""
    places = TextRanges(job.files)
    try:
        return _report(job, places)
    except Exception as error:
        if isinstance(error, NotAModel):
            return Report(reads=frozenset([job.root.path]))
        if job.root.run or job.root.path in job.files:  # nobody asked for any other script
            line = error.line if isinstance(error, LoadError) else None
            finding = Finding(NOT_CHECKED, Severity.ERROR, "", explain(error))
            with suppress(OSError):
                remark = Remark(places.of_line(job.file, line), finding)
                return Report([remark], lines=places.lines, has_failed=True)
        return Report(reads=frozenset([job.root.path, *job.files]))  # any of them may be why


def _draft(job: Job) -> Draft:
    settings = settings_for(job.root.path, job.python_path)
    targets = launches_of(job.root.path, settings, job.file.data)
    own = [each for each in targets if each.run == job.root.run] or targets[:1]
    buffers = {path: each.data for path, each in job.files.items()}
    return Draft(Checker(settings, is_for_editor=True), own, buffers, job.is_stale)


def _report(job: Job, places: TextRanges) -> Report:
    draft, (rules, troubles) = _draft(job), load_plugins()
    if draft.settings.exclude.verdict(job.root.path) and not job.root.run:
        return Report()
    if not troubles:
        draft.settings.check_rule_names(rules)
    checked = draft.checked(draft.targets[0])
    result = checked.result
    if draft.settings.baseline:
        result = Baseline.read(draft.settings.baseline).apply(result)
    failures = [*result.crashes, *(troubles if result.models else ())]
    remarks = [
        Remark(
            places.of(each.span) if each.span else places.of_line(job.file, each.line),
            each._replace(sketch=None),
            [(places.of(span), label) for span, label in each.related],
        )
        for each in (
            *without_echoes(result).findings,
            *(Finding(NOT_CHECKED, Severity.ERROR, "", f) for f in failures),
        )
    ]
    # A file that only defines models may well be checked by a script that we do not know of.
    is_script = "__main__" in checked.analyses
    account = combined(checked.accounts if is_script else ())
    for line, note in notes_by_line(account):
        related = [(places.of(span), label) for span, label in note.related]
        remarks.append(Remark(places.of_whole(line), note, related, line))
    return Report(
        remarks,
        [(places.of(each.at), each) for each in hints_of(checked)],
        [(places.of(span), text) for span, text in hovers_of(checked).items()],
        places.lines,
        frozenset([job.root.path, *checked.workspace.files, *checked.workspace.data]),
        frozenset(line for line, sight in account.lines.items() if sight is Sight.CHECKED),
        is_script,
    )


def actions(job: Job, finding: Finding) -> tuple[list[Action], Mapping[str, list[str]]]:
    """The fixes of a finding and its ignore, with the lines that their places refer to.

    A fix without edits says why there is none.
    """
    places, found = TextRanges(job.files), []
    with suppress(Exception):  # the file's next check tells what is wrong with it
        for repair, is_fix in _repairs(_draft(job), finding):
            title = repair.text[:1].upper() + repair.text[1:]
            found.append(Action(title, [places.of_edit(each) for each in repair.edits], is_fix))
    return found, places.lines


def _repairs(draft: Draft, finding: Finding) -> Iterator[tuple[Repair, bool]]:
    target = draft.targets[0]
    if finding.severity is Severity.ERROR:
        try:
            distinct = {each.edits: each for each in repairs(draft, target, finding)}
        except Refusal as refusal:
            distinct = {(): Repair(str(refusal))}
        yield from ((each, True) for each in distinct.values())
    if ignore := silencing(draft, target, finding):
        yield ignore, False
