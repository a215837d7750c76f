"""GitLab's Code Quality report."""

from __future__ import annotations

from shapelint.checking.results import Run
from shapelint.lint.finding import Severity

from .annotations import all_annotations
from .data import dump_json

_SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render(run: Run) -> str:
    return dump_json(
        [
            {
                "description": each.text,
                "check_name": each.rule,
                "fingerprint": each.fingerprint,
                "severity": _SEVERITIES[each.severity],
                "location": {"path": each.path, "lines": {"begin": each.line}},
            }
            for each in all_annotations(run)
        ]
    )
