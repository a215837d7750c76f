"""What the editor shows in one document, from the reports of all the roots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from os.path import commonprefix
from textwrap import shorten
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import Workspace

from shapelint.lint.finding import Finding, Severity
from shapelint.reporters.style import write_lines

from .hovers import fenced
from .open_files import TextRange, current_lines, is_document_of
from .positions import Positions, overlap
from .reports import Remark, Report
from .roots import Root

CHOOSE_RUN = "shapelint.chooseRun"
_LONGEST_TITLE = 60
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}

Reports = Mapping[Root, Report]  # where they differ, the first counts


class Shown(NamedTuple):
    diagnostic: types.Diagnostic
    root: Root
    finding: Finding


class View:
    """The places of one report, in the text as it is now."""

    def __init__(self, workspace: Workspace, lines: Mapping[str, list[str]]) -> None:
        self._workspace, self._lines = workspace, lines
        self._positions: dict[str, Positions] = {}

    def range(self, place: TextRange) -> types.Range | None:
        if (uri := place.uri) not in self._positions:
            now = current_lines(self._workspace, uri)
            self._positions[uri] = Positions(self._lines[uri], now, self._workspace.position_codec)
        return self._positions[uri].range(place)

    def diagnostic(self, remark: Remark, run: str) -> types.Diagnostic | None:
        finding = remark.finding
        if (where := self.range(remark.place)) is None:
            return None
        related = [
            types.DiagnosticRelatedInformation(types.Location(place.uri, at), label)
            for place, label in remark.related
            if (at := self.range(place))
        ]
        hint = types.DiagnosticSeverity.Hint
        return types.Diagnostic(
            range=where,
            message=_message(finding, run),
            severity=hint if remark.unchecked else _SEVERITIES[finding.severity],
            code=finding.rule,
            source="shapelint",
            related_information=related or None,
        )


def _message(finding: Finding, run: str) -> str:
    message = finding.message + (f" (in the run `{run}`)" if run else "")
    if len(finding.fixes) > 1:
        fixes = (f"  - {each}" for each in finding.fixes)
        return "\n".join([message, f"help: {finding.advice}", *fixes])
    return message + (f"\nhelp: {finding.help}" if finding.help else "")


def _concerning(
    workspace: Workspace, reports: Reports, uri: str
) -> Iterator[tuple[Root, Report, View]]:
    for root, report in reports.items():
        if uri in report.lines:
            yield root, report, View(workspace, report.lines)


def _run_of(root: Root, uri: str) -> str:
    """Nothing for the document's own check, which needs no name."""
    return root.run or ("" if is_document_of(uri, root.path) else root.name)


def diagnostics(workspace: Workspace, reports: Reports, uri: str) -> list[Shown]:
    """One place has one for each rule. A line that any run checks is not unchecked."""
    found: dict[object, Shown] = {}
    for root, report, view in _concerning(workspace, reports, uri):
        for remark in filter(None, (_within(uri, each, workspace) for each in report.remarks)):
            is_checked = any(remark.unchecked in each.checked for each in reports.values())
            if not is_checked and (made := view.diagnostic(remark, _run_of(root, uri))):
                found.setdefault((made.code, repr(made.range)), Shown(made, root, remark.finding))
    return list(found.values())


def _within(uri: str, remark: Remark, workspace: Workspace) -> Remark | None:
    """An error in a file that is closed is also shown at its cause in one that is open."""
    if remark.place.uri == uri:
        return remark
    finding = remark.finding
    is_unseen = current_lines(workspace, uri) and not current_lines(workspace, remark.place.uri)
    own = next((place for place, _ in remark.related if place.uri == uri), None)
    if not (own and is_unseen and finding.span and finding.severity is Severity.ERROR):
        return None
    message = f"{write_lines([finding.span])} fails: {finding.message}"
    return Remark(own, finding._replace(message=message), [(remark.place, "it fails here")])


def inlay_hints(
    workspace: Workspace, reports: Reports, uri: str, within: types.Range
) -> list[types.InlayHint]:
    """The sizes of a script that runs the model go before the symbols of a free input."""
    hints = [
        (hint, at.end, _run_of(root, uri))
        for root, report, view in _concerning(workspace, reports, uri)
        for place, hint in report.hints
        if place.uri == uri and (at := view.range(place)) and overlap(at, within)
    ]
    found: dict[tuple[int, int], types.InlayHint] = {}
    for hint, end, run in sorted(hints, key=lambda each: each[0].is_guess):
        told = [*(hint.shapes if hint.label.endswith("…") else ()), *[f"from {run}"] * bool(run)]
        tooltip = "\n".join(told) or None
        shown = types.InlayHint(
            end, hint.label, types.InlayHintKind.Type, tooltip=tooltip, padding_left=True
        )
        found.setdefault((end.line, end.character), shown)
    return [found[each] for each in sorted(found)]


def hover(
    workspace: Workspace, reports: Reports, uri: str, at: types.Position
) -> types.Hover | None:
    """Of the innermost call around the position."""
    around = [
        (where, text, _run_of(root, uri))
        for root, report, view in _concerning(workspace, reports, uri)
        for place, text in report.hovers
        if place.uri == uri and (where := view.range(place)) and where.start <= at < where.end
    ]
    if not around:
        return None
    where, text, run = min(around, key=lambda each: _extent(each[0]))
    text = fenced(text + f"\n\nfrom {run}" * bool(run))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), where)


def _extent(where: types.Range) -> tuple[int, int]:
    return where.end.line - where.start.line, where.end.character - where.start.character


def lenses(workspace: Workspace, reports: Reports, uri: str) -> list[types.CodeLens]:
    """Above the first line: the run whose shapes are shown, and each that gives others."""
    roots: dict[object, Root] = {}
    for root, report, _ in _concerning(workspace, reports, uri):
        shapes = frozenset((at, hint.label) for at, hint in report.hints if at.uri == uri)
        if shapes and report.is_script:
            roots.setdefault(shapes, root)
    if not any(_run_of(each, uri) for each in roots.values()):
        return []
    top, found = types.Range(types.Position(0, 0), types.Position(0, 0)), list[types.CodeLens]()
    for root in roots.values():
        name = _short_name(root, [*roots.values()])
        title = f"show {name}" if found else f"shapes from {name}"
        command = types.Command(title, CHOOSE_RUN, arguments=[str(root.path), root.run])
        found.append(types.CodeLens(top, command))
    return found


def _short_name(root: Root, roots: list[Root]) -> str:
    """Long commands often start alike, so each is told from where it departs from the nearest."""
    words = root.name.split()
    others = (each.name.split() for each in roots if each != root)
    shared = max((len(commonprefix([words, e])) for e in others), default=0)  # noqa: RUF071 (lists)
    if len(root.name) > _LONGEST_TITLE and shared > 3:
        words = [root.path.name, "…", *words[shared - 1 :]]  # the last may be a value's flag
    return shorten(" ".join(words), _LONGEST_TITLE, placeholder=" …")
