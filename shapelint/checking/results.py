"""What came of checking: of one file, and of a whole run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shapelint.account import Account, Sight, combined
from shapelint.lint.finding import Finding, Severity
from shapelint.source import SourceFile, Span

from .paths import absolute
from .targets import Target, is_source

if TYPE_CHECKING:
    from shapelint.lint.rule import Rule

# Stands in a rule's place where a report tells of too little coverage.
MIN_COVERAGE = "min-coverage"


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    TROUBLE = 2  # wrong usage, or something could not be checked


class Coverage(NamedTuple):
    """How many of a model's tensors got a shape, or how many lines of source were checked."""

    known: int = 0
    total: int = 0

    @property
    def percentage(self) -> float:
        """Rounded down to a tenth, so that 100 means all."""
        return 1000 * self.known // self.total / 10 if self.total else 100.0


def count_lines(account: Account) -> Coverage:
    checked = account.count_of(Sight.CHECKED)
    return Coverage(checked, checked + account.count_of(Sight.UNCHECKED))


class TextEdit(NamedTuple):
    span: Span
    text: str  # what takes its place


class Repair(NamedTuple):
    """Edits that cure an error, with what they do. Without edits, `text` says why not."""

    text: str
    edits: tuple[TextEdit, ...] = ()


class FileResult(NamedTuple):
    file: SourceFile
    findings: Sequence[Finding] = ()
    models: Sequence[tuple[str, Coverage, float]] = ()  # name, coverage, and the least it must be
    error: str | None = None  # why the file could not be checked
    error_line: int | None = None
    min_coverage: float = 0  # what is asked of source, and of a file that could not be checked
    account: Account | None = None  # of Python source
    crashes: Sequence[str] = ()  # a line for each rule that raised
    silenced_errors: int = 0  # faults that an ignore or a selection keeps out of `findings`
    accepted: Sequence[Finding] = ()  # what the baseline took out
    unused_flags: frozenset[str] = frozenset()  # those that name nothing in this file
    unknowns: Sequence[Finding] = ()  # where we lost sight, in incidental source
    undecided: Sequence[str] = ()  # the symbols whose promise is neither kept nor broken
    former_names: Mapping[str, str] = {}  # the file's name for each node that we renamed
    notices: Sequence[str] = ()  # for standard error; they fail nothing
    is_incidental: bool = False  # source that only a search led to: its `error` is no trouble
    is_partial: bool = False  # only a chosen model was checked, or a launch that is not on file
    run: str = ""  # the command of the `[[runs]]` entry that was checked
    repairs: Mapping[tuple[str, str], Repair] = {}  # by rule and node, where they were sought
    repeats: Sequence[Finding] = ()  # its findings that are told with another file or run

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def findings_with_run(self) -> list[Finding]:
        """For a format that has only the message to name the run in."""
        which = f" (in the run `{self.run}`)" if self.run else ""
        return [each._replace(message=each.message + which) for each in self.findings]

    @property
    def editable_errors(self) -> list[Finding]:
        """Those in Python, in a notebook or in a spec."""
        is_text = is_source(self.path) or self.path.lower().endswith((".yaml", ".yml", ".json"))
        return [f for f in self.findings if is_text and f.span and f.severity is Severity.ERROR]

    @property
    def is_empty(self) -> bool:
        """It holds no model, and no code that may work on tensors unseen."""
        return not (self.models or self.error or self.lines.total)

    @property
    def lines(self) -> Coverage:
        return count_lines(self.account or Account())

    @property
    def coverage(self) -> Coverage:
        return Coverage(*map(sum, zip(*(each for _, each, _ in self.models), strict=True)))

    @property
    def troubles(self) -> list[str]:
        """Why this file was not checked, or not by every rule, where that ends in exit 2."""
        return [self.error] if self.error and not self.is_unread else list(self.crashes)

    @property
    def is_unread(self) -> bool:
        """Source that a search found and we could not read. It fails only a coverage."""
        return bool(self.error) and self.is_incidental

    @property
    def shortfall(self) -> str | None:
        """A sentence on the first model that misses the coverage asked of it."""
        if self.is_unread and self.min_coverage:
            return f"none of the file was checked, where {self.min_coverage:g}% must be"
        if self.account is not None:
            known, total = lines = self.lines
            share = f"{known} of {total} lines were checked ({lines.percentage:g}%)"
            is_short = 100 * known < self.min_coverage * total
            return f"{share}, where {self.min_coverage:g}% must be" if is_short else None
        for name, coverage, required in self.models:
            if 100 * coverage.known < required * coverage.total:
                which = f" of {name}" if len(self.models) > 1 else ""
                return (
                    f"{coverage.known} of {coverage.total} tensors{which} got a shape "
                    f"({coverage.percentage:g}%), where {required:g}% must"
                )
        return None


class Skipped(NamedTuple):
    """What a search left out, though it may hold models. A folder ends in a slash."""

    ignored: Sequence[str] = ()  # by Git
    excluded: Sequence[str] = ()  # by the configuration


class Run(NamedTuple):
    files: Sequence[FileResult]
    rules: Mapping[str, Rule] = {}
    fail_on: Severity = Severity.ERROR
    troubles: Sequence[str] = ()  # of no one file: a broken plugin, a flag that fits no model
    notices: Sequence[str] = ()  # for standard error; they fail nothing
    skipped: Skipped = Skipped()
    needs_models: bool = False  # a coverage is asked for, so finding nothing fails
    fixed: Sequence[Repair] = ()  # what `--fix` wrote before this check

    @property
    def status(self) -> Status:
        if self.troubles or any(file.troubles for file in self.files):
            return Status.TROUBLE
        has_failed = self.shortfall or any(
            file.shortfall or any(self.fails(each.severity) for each in file.findings)
            for file in self.files
        )
        return Status.FAILED if has_failed else Status.PASSED

    @property
    def shortfall(self) -> str | None:
        is_short = self.needs_models and not self.files
        return "no models found, though min-coverage asks for some" if is_short else None

    @property
    def account(self) -> Account:
        return combined(file.account for file in self.files if file.account)

    def fails(self, severity: Severity) -> bool:
        return severity.is_at_least(self.fail_on)


def merged(target: Target, results: Sequence[FileResult]) -> FileResult:
    """One result for a file, from those of its models."""
    results = without_repeats(results)
    unused = [each.unused_flags for each in results]
    return FileResult(
        target.file,
        [*_once_for_all_signatures(results)],
        [model for each in results for model in each.models],
        crashes=list(dict.fromkeys(crash for each in results for crash in each.crashes)),
        silenced_errors=sum(each.silenced_errors for each in results),
        unused_flags=frozenset.intersection(*unused) if unused else frozenset(),
        unknowns=[finding for each in results for finding in each.unknowns],
        undecided=list(dict.fromkeys(name for each in results for name in each.undecided)),
        former_names={new: old for each in results for new, old in each.former_names.items()},
        is_incidental=any(each.is_incidental for each in results),
        is_partial=target.model is not None
        or bool(not target.run and target.launch and target.launch.arguments),
        run=target.run,
    )


def _once_for_all_signatures(results: Sequence[FileResult]) -> Iterator[Finding]:
    """They share layers, and Keras exports one function as two of them."""
    owners: dict[object, int] = {}
    for index, result in enumerate(results):
        prefix = f"{result.models[0][0]}/" if result.models else ""
        for each in result.findings:
            key = each.rule, each.node.removeprefix(prefix), each.message.replace(prefix, "")
            if each.span or owners.setdefault(key, index) == index:
                yield each


def without_repeats(results: Sequence[FileResult]) -> list[FileResult]:
    """A finding at one place in the source stays only with the first model that reaches it."""
    owners: dict[object, int] = {}
    places: dict[object, Finding] = {}

    def firsts(index: int, findings: Sequence[Finding]) -> list[Finding]:
        def is_first(finding: Finding) -> bool:
            if (span := finding.span) is None:
                return True
            key = finding.rule, finding.severity, absolute(Path(span.file)), span[1:]
            if not is_source(span.file):
                return owners.setdefault(key, index) == index
            # One line of source runs for every block that is built from it, and is mended once.
            made_at = finding.definition and finding.definition[1:]
            return places.setdefault((*key, made_at), finding) is finding

        return list(filter(is_first, findings))

    kept = list(results)
    # A file that the user named is held to more, so it must not lose a finding to another.
    for index, each in sorted(enumerate(results), key=lambda pair: pair[1].is_incidental):
        own = firsts(index, each.findings)
        told = set(map(id, own))
        kept[index] = each._replace(
            findings=own,
            unknowns=firsts(index, each.unknowns),
            repeats=[finding for finding in each.findings if id(finding) not in told],
        )
    return kept


def without_echoes(result: FileResult) -> FileResult:
    """They stay where the error that they echo is ignored, or nothing would be told."""
    is_told = any(
        e.severity is Severity.ERROR and not e.is_echo for e in (*result.findings, *result.accepted)
    )
    kept = [each for each in result.findings if not (each.is_echo and is_told)]
    return result._replace(findings=kept)


def with_shared_sight(results: Sequence[FileResult]) -> list[FileResult]:
    """A file that only a search led to is checked as the project's scripts use it."""
    best = combined(each.account for each in results if each.account).lines
    return [
        each._replace(account=each.account.improved(best))
        if each.account and each.is_incidental and not each.run
        else each
        for each in results
    ]


def stray_flags(files: Sequence[FileResult]) -> list[str]:
    unused = [file.unused_flags for file in files if not file.error]
    stray = sorted(frozenset.intersection(*unused)) if unused else []
    return [f"{flag} names nothing in any of these models" for flag in stray]
