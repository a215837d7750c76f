"""The findings as JSON, ungrouped."""

from __future__ import annotations

from shapelint.account import Account, Gap, Sight
from shapelint.checking.results import FileResult, Repair, Run
from shapelint.checking.targets import is_source
from shapelint.lint.finding import Change, Finding

from .data import dump_versioned


def render(run: Run) -> str:
    return dump_versioned(
        files=list(map(_file, run.files)),
        lines=_lines(run.account),
        gaps=list(map(_gap, run.account.gaps)),
        failures=run.troubles,
        skipped=run.skipped._asdict(),
        warnings=run.notices,
        fixed=list(map(_repair, run.fixed)),
    )


def _lines(account: Account) -> dict[str, dict[str, list[int]]]:
    files: dict[str, dict[str, list[int]]] = {}
    for (file, cell, number), sight in sorted(account.lines.items(), key=lambda each: each[0][::2]):
        empty: dict[str, list[int]] = {each.name.lower(): [] for each in reversed(Sight)}
        files.setdefault(f"{file}#{cell}" if cell else file, empty)[sight.name.lower()].append(
            number
        )
    return files


def _gap(gap: Gap) -> dict[str, object]:
    span = gap.span and gap.span._asdict()
    return {"reason": gap.reason, "help": gap.advice, "span": span, "cost": len(gap.lines)}


def _file(file: FileResult) -> dict[str, object]:
    line = f"line {file.error_line}: " if file.error_line else ""
    return {
        "path": file.path,
        "run": file.run or None,
        "error": file.error and line + file.error,
        "tensors": {"total": file.coverage.total, "known": file.coverage.known},
        "findings": [_finding(finding, file) for finding in file.findings],
        "failures": file.crashes,
        "silenced_errors": file.silenced_errors,
        "accepted": len(file.accepted),
        "meets_coverage": not file.shortfall,
        "models": [name for name, _, _ in file.models],
        "undecided": file.undecided,
        "unknown": [_finding(finding, file) for finding in file.unknowns],
    }


def _finding(finding: Finding, file: FileResult) -> dict[str, object]:
    span, repair = finding.span, file.repairs.get((finding.rule, finding.node))
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "node": finding.node,
        "exported_name": None if is_source(file.path) else file.former_names.get(finding.node),
        "file": span.file if span else file.path,
        "cell": span and span.cell,
        "line": span.line if span else finding.line,
        "column": span and span.column,
        "end_line": span and span.end_line,
        "end_column": span and span.end_column,
        "run": file.run or None,
        "message": finding.message,
        "help": finding.help or None,
        "causes": finding.causes,
        "related": [{"label": each.label, **each.span._asdict()} for each in finding.related],
        "suggestions": [
            {"text": each.text, "changes": list(map(_change, each.changes))}
            for each in finding.suggestions
        ],
        "fix": _repair(repair) if repair and repair.edits else None,
        "not_fixed": repair.text if repair and not repair.edits else None,
    }


def _repair(repair: Repair) -> dict[str, object]:
    edits = [{**each.span._asdict(), "text": each.text} for each in repair.edits]
    return {"text": repair.text, "edits": edits}


def _change(change: Change) -> dict[str, object]:
    return {
        "node": change.node,
        "setting": change.setting,
        "value": change.value,
        "span": change.span and change.span._asdict(),
    }
