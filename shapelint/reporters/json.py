"""The findings as JSON, ungrouped."""

from __future__ import annotations

from shapelint.checking.results import FileResult, Run
from shapelint.lint.finding import Finding

from .data import dump_versioned


def render(run: Run) -> str:
    return dump_versioned(files=[_file(run, file) for file in run.files], failures=run.failures)


def _file(run: Run, file: FileResult) -> dict[str, object]:
    line = f"line {file.error_line}: " if file.error_line else ""
    return {
        "path": file.path,
        "error": file.error and line + file.error,
        "tensors": {"total": file.coverage.total, "known": file.coverage.known},
        "findings": [_finding(finding) for finding in file.findings],
        "failures": file.failures,
        "silenced_errors": file.silenced_errors,
        "accepted": len(file.accepted),
        "meets_coverage": not run.shortfall(file),
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "node": finding.node,
        "line": finding.line,
        "message": finding.message,
        "help": finding.help or None,
        "causes": finding.causes,
    }
