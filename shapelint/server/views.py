"""What the editor shows in one document, from the reports of all the open files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from lsprotocol import types
from pygls.workspace import Workspace

from shapelint.lint.finding import Finding, Severity
from shapelint.reporters.gaps import NOT_CHECKED

from .open_files import TextRange, current_lines
from .positions import Positions, overlap
from .reports import Action, Remark, Report

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}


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

    def diagnostic(self, remark: Remark) -> types.Diagnostic | None:
        finding = remark.finding
        if (where := self.range(remark.place)) is None:
            return None
        related = [
            types.DiagnosticRelatedInformation(types.Location(place.uri, at), label)
            for place, label in remark.related
            if (at := self.range(place))
        ]
        is_gap = (finding.rule, finding.severity) == (NOT_CHECKED, Severity.NOTE)
        return types.Diagnostic(
            range=where,
            message=_message(finding),
            severity=types.DiagnosticSeverity.Hint if is_gap else _SEVERITIES[finding.severity],
            code=finding.rule,
            source="shapelint",
            related_information=related or None,
        )

    def code_action(
        self, action: Action, diagnostic: types.Diagnostic, is_first: bool
    ) -> types.CodeAction | None:
        changes: dict[str, list[types.TextEdit]] = {}
        for place, text in action.edits:
            if (where := self.range(place)) is None:
                return None
            changes.setdefault(place.uri, []).append(types.TextEdit(where, text))
        return types.CodeAction(
            title=action.title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic],
            is_preferred=action.is_fix and is_first,
            edit=types.WorkspaceEdit(changes=dict(changes)),
        )


def _message(finding: Finding) -> str:
    if len(finding.fixes) > 1:
        fixes = (f"  - {each}" for each in finding.fixes)
        return "\n".join([finding.message, f"help: {finding.advice}", *fixes])
    return finding.message + (f"\nhelp: {finding.help}" if finding.help else "")


def _concerning(
    workspace: Workspace, reports: Mapping[str, Report], uri: str
) -> Iterator[tuple[str, Report, View]]:
    """A module is traced from each open file that imports it. Its own report comes first."""
    for owner, report in sorted(reports.items(), key=lambda each: each[0] != uri):
        if uri in report.lines:
            yield owner, report, View(workspace, report.lines)


def diagnostics(
    workspace: Workspace, reports: Mapping[str, Report], uri: str
) -> list[tuple[types.Diagnostic, str, Remark]]:
    """Each with the open file whose check found it. One place has one for each rule."""
    found: dict[object, tuple[types.Diagnostic, str, Remark]] = {}
    for owner, report, view in _concerning(workspace, reports, uri):
        for remark in (each for each in report.remarks if each.place.uri == uri):
            if shown := view.diagnostic(remark):
                found.setdefault((shown.code, repr(shown.range)), (shown, owner, remark))
    return list(found.values())


def inlay_hints(
    workspace: Workspace, reports: Mapping[str, Report], uri: str, within: types.Range
) -> list[types.InlayHint]:
    """The sizes of a script that runs the model go before the symbols of a free input."""
    hints = [
        (hint, at.end)
        for _, report, view in _concerning(workspace, reports, uri)
        for place, hint in report.hints
        if place.uri == uri and (at := view.range(place)) and overlap(at, within)
    ]
    found: dict[tuple[int, int], types.InlayHint] = {}
    for hint, end in sorted(hints, key=lambda each: each[0].is_guess):
        tooltip = "\n".join(hint.shapes) if hint.label.endswith("…") else None
        shown = types.InlayHint(
            end, hint.label, types.InlayHintKind.Type, tooltip=tooltip, padding_left=True
        )
        found.setdefault((end.line, end.character), shown)
    return [found[each] for each in sorted(found)]


def hover(
    workspace: Workspace, reports: Mapping[str, Report], uri: str, at: types.Position
) -> types.Hover | None:
    """Of the innermost call around the position."""
    around = [
        (where, text)
        for _, report, view in _concerning(workspace, reports, uri)
        for place, text in report.hovers
        if place.uri == uri and (where := view.range(place)) and where.start <= at < where.end
    ]
    if not around:
        return None
    where, text = min(around, key=lambda each: _extent(each[0]))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), where)


def _extent(where: types.Range) -> tuple[int, int]:
    return where.end.line - where.start.line, where.end.character - where.start.character
