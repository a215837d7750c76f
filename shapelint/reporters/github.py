"""Workflow commands, which GitHub Actions shows as annotations, and the job summary."""

from __future__ import annotations

import re

from shapelint.checking.results import Run
from shapelint.errors import place
from shapelint.lint.finding import Severity

from .annotations import Annotation, all_annotations, run_errors
from .style import Styler, printable
from .summary import summary

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S*[:/])")
_SUMMARY_BYTES = 1_000_000  # GitHub drops a step's summary of more than 1 MiB


def render(run: Run) -> str:
    """Errors come first, since GitHub shows only the first few annotations."""
    errors = [f"::error::{each.translate(_IN_DATA)}" for each in run_errors(run)]
    return "\n".join([*errors, *map(_command, _gravest_first(run)), summary(run, Styler())])


def render_job_summary(run: Run, used_bytes: int = 0) -> str:
    """Every finding as Markdown, as far as the step's summary has room."""
    rows = [("error", "", "", each) for each in run_errors(run)]
    rows += [
        (each.severity, printable(place(each.path, each.place.line)), each.rule, each.text)
        for each in _gravest_first(run)
    ]
    lines = ["", "### shapelint", "", _literal(summary(run, Styler())), ""]
    if rows:
        lines += ["| severity | place | rule | finding |", "| --- | --- | --- | --- |"]
    room = _SUMMARY_BYTES - used_bytes
    for index, row in enumerate(rows):
        line = f"| {' | '.join(map(_literal, row))} |"
        if (room := room - len(line.encode()) - 1) < 0:
            lines += ["", f"and {len(rows) - index:,} more, which the log lists"]
            break
        lines.append(line)
    return "\n".join([*lines, ""])


def _gravest_first(run: Run) -> list[Annotation]:
    return sorted(all_annotations(run), key=lambda each: list(Severity).index(each.severity))


def _literal(text: str) -> str:
    """As Markdown that shows `text`, whatever a model's names hold."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("\n", "<br>")


def _command(annotation: Annotation) -> str:
    where = f"file={printable(annotation.path).translate(_IN_PROPERTY)},line={annotation.line}"
    if span := annotation.place.span:
        where += f",endLine={span.end_line}"
        if span.end_line == span.line:  # GitHub takes columns only then, and includes the last
            where += f",col={span.column},endColumn={max(span.end_column - 1, span.column)}"
    properties = f"{where},title=shapelint ({annotation.rule})"
    return f"::{_COMMANDS[annotation.severity]} {properties}::{annotation.text.translate(_IN_DATA)}"
