"""Workflow commands, which GitHub Actions shows as annotations."""

from __future__ import annotations

from shapelint.checking.results import Run
from shapelint.lint.finding import Severity

from .annotations import Annotation, all_annotations
from .style import Styler, printable
from .summary import summary

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def render(run: Run) -> str:
    failures = [f"::error::{printable(each).translate(_IN_DATA)}" for each in run.failures]
    return "\n".join([*map(_command, all_annotations(run)), *failures, summary(run, Styler())])


def _command(annotation: Annotation) -> str:
    file = printable(annotation.path).translate(_IN_PROPERTY)
    properties = f"file={file},line={annotation.line},title=shapelint ({annotation.rule})"
    return f"::{_COMMANDS[annotation.severity]} {properties}::{annotation.text.translate(_IN_DATA)}"
