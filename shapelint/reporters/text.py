"""The findings for a person: errors in full, and warnings grouped by rule."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from shapelint.checking.results import MIN_COVERAGE, FileResult, Repair, Run
from shapelint.errors import place
from shapelint.lint.finding import Finding, Severity

from . import account
from .grouping import Group, group_findings
from .headlines import split_message
from .style import Styler, columns, plural, write_lines, write_span
from .summary import summary

_LINES_PER_FILE = 29  # and one for the summary
_MOST_LISTED = 8
_MOST_EXCERPTS = 4
_DRAWN_RULES = frozenset(
    {
        "asymmetric-pad",
        "ceil-mode-window",
        "dropped-input",
        "invalid-padding",
        "same-stride",
        "window-too-large",
    }
)


def render(run: Run, style: Styler, is_verbose: bool = False) -> str:
    # Whatever fails the run is shown.
    shows_notes = is_verbose or run.fail_on is Severity.NOTE
    run = run._replace(files=[_without_gaps(file, run) for file in run.files])
    lines = [line for repair in run.fixed for line in _fixed(repair, style)]
    for file in run.files:
        shown = [f for f in file.findings if shows_notes or f.severity is not Severity.NOTE]
        lines += _FileText(file, style, is_verbose).lines(group_findings(shown))
        if file.is_unread:
            lines += [
                f"{style('not checked', 'yellow', 'bold')}: {style(file.error or '', 'bold')}",
                style.arrow(place(file.path, file.error_line)),
                "",
            ]
        if file.shortfall:
            headline = _headline(Severity.ERROR, MIN_COVERAGE, file.shortfall, style)
            lines += [headline, style.arrow(file.path), ""]
    lines += account.render(run, style, is_verbose)
    if is_verbose:
        lines += _skipped(run, style)
    return "\n".join([*lines, summary(run, style, shows_notes)])


def _fixed(repair: Repair, style: Styler) -> Iterator[str]:
    yield f"{style('fixed', 'green', 'bold')}: {style(repair.text, 'bold')}"
    places = {each.span[:2]: each.span for each in sorted(repair.edits, reverse=True)}
    yield from (style.arrow(write_span(span)) for span in reversed(places.values()))
    yield ""


def _without_gaps(file: FileResult, run: Run) -> FileResult:
    """The account tells where sight was lost in source, so only a finding that fails is kept."""
    kept = (f for f in file.findings if f.rule != "unknown-op" or run.fails(f.severity))
    return file if file.account is None else file._replace(findings=[*kept])


def _skipped(run: Run, style: Styler) -> Iterator[str]:
    for reason, paths in ((".gitignore", run.skipped.ignored), ("exclude", run.skipped.excluded)):
        yield from (f"{style('skipped:', 'bold')} {style(path)} ({reason})" for path in paths)


class _FileText:
    def __init__(self, file: FileResult, style: Styler, is_verbose: bool) -> None:
        self._file, self._style, self._is_verbose = file, style, is_verbose

    def lines(self, groups: list[Group]) -> Iterator[str]:
        told = [list(self._tell(group)) for group in groups]
        # The lists share the lines that are left once each warning has explained itself.
        used = sum(
            len(lines) + 1 + bool(group.others)
            for group, lines in zip(groups, told, strict=True)
            if group.first.severity is not Severity.ERROR
        )
        lists = sum(bool(group.others) for group in groups)
        room = min((_LINES_PER_FILE - used) // max(lists, 1), _MOST_LISTED)
        for group, lines in zip(groups, told, strict=True):
            yield from lines
            yield from self._list(group, len(group.others) if self._is_verbose else room)
            yield ""

    def _tell(self, group: Group) -> Iterator[str]:
        finding, style = group.first, self._style
        is_traced = finding.is_traced
        headline, notes = (
            split_message(finding, self._is_verbose) if is_traced else (finding.message, [])
        )
        yield _headline(finding.severity, ", ".join(group.rules), headline, style)
        yield style.arrow(self._place(finding))
        if self._file.run:
            yield f"  {style('run:', 'bold')} {style(self._file.run)}"
        if finding.span and is_traced:
            from .excerpts import excerpt

            shown = len(finding.related) if self._is_verbose else _MOST_EXCERPTS
            yield from excerpt(finding.span, finding.related[:shown], self._file.file, style)
            if others := finding.related[shown:]:
                places = write_lines(each.span for each in others)
                yield f"  {style('see also:', 'bold')} {style(places)}"
        if finding.severity is Severity.ERROR or self._is_verbose:
            yield from self._table([(r.node or "...", r.shape, r.remark) for r in finding.trail])
        if self._is_verbose:
            yield from self._details(finding)
        yield from (f"  {style('note:', 'bold')} {style(each)}" for each in notes)
        yield from self._help(finding)
        if (repair := self._file.repairs.get((finding.rule, finding.node))) and not repair.edits:
            yield f"  {style('not fixed:', 'bold')} {style(repair.text)}"

    def _details(self, finding: Finding) -> Iterator[str]:
        """What `--verbose` adds under a finding."""
        if finding.sketch and finding.rule in _DRAWN_RULES:
            from .drawing import draw_sketch

            yield from self._style.barred(draw_sketch(finding.sketch, self._style))
        if finding.causes:
            yield f"  {self._style('from:', 'bold')} {self._style(', '.join(finding.causes))}"

    def _place(self, finding: Finding) -> str:
        where, span = place(self._file.path, finding.line), finding.span
        if span and finding.is_traced:
            where = write_span(span)
            if Path(span.file).resolve() != Path(self._file.path).resolve():
                where += f", from {self._file.path}"
        is_named = self._is_verbose or not finding.is_traced
        if is_named and finding.node not in finding.message:
            where += f", at {finding.node}"
        source = finding.source
        if finding.node in self._file.former_names:  # its name says the module already
            source = source.partition(", ")[2]
        return f"{where} ({source})" if source else where

    def _help(self, finding: Finding) -> Iterator[str]:
        label = self._style("help:", "bold")
        if len(finding.fixes) > 1:
            yield f"  {label} {self._style(finding.advice)}".rstrip()
            yield from (f"        - {self._style(fix)}" for fix in finding.fixes)
        elif finding.help:
            yield f"  {label} {self._style(finding.help)}"

    def _list(self, group: Group, room: int) -> Iterator[str]:
        if not (others := group.others):
            return
        if all(each.is_traced for each in others):
            rows = _by_line(others)
        else:
            has_lines = any(f.line != group.first.line for f in others)  # JSON is often one line
            rows = [
                (f.node, f"line {f.line}" * bool(has_lines and f.line), f.brief) for f in others
            ]
        lead = f"at {plural(len(others), 'more layer')}"
        if room < len(rows):
            lead += " (--verbose lists them all)"
        yield f"  {self._style('also:', 'bold')} {lead}"
        yield from self._table(rows[: max(room, 0)])

    def _table(self, rows: list[tuple[str, str, str]]) -> Iterator[str]:
        filled = [column for column in zip(*rows, strict=True) if any(column)]
        return self._style.barred(columns(list(zip(*filled, strict=True))))


def _by_line(findings: list[Finding]) -> list[tuple[str, str, str]]:
    """A row for each line of source that makes some of the layers, since that is what is mended."""
    made: dict[str, list[Finding]] = {}
    for each in findings:
        if span := each.definition or each.span:
            made.setdefault(write_lines([span]), []).append(each)
    return [
        (line, plural(len(own), "layer") * (len(own) > 1), own[0].brief)
        for line, own in made.items()
    ]


def _headline(severity: Severity, rules: str, message: str, style: Styler) -> str:
    return f"{style.label(severity, rules)}: {style(message, 'bold')}"
