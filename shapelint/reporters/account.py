"""The account of Python source: each model, and each place where sight was lost."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.account import Account, Gap, Line, ModelCall, Sight
from shapelint.checking.results import Run
from shapelint.lint.finding import Severity

from .style import Styler, columns, plural, write_span

_MOST_MODELS, _MOST_GAPS = 12, 3


def render(run: Run, style: Styler, is_verbose: bool) -> Iterator[str]:
    """A search gives only the places that cost the most."""
    for file in run.files:
        if file.account and file.account.models and (file.run or not file.is_incidental):
            if file.run or len(run.files) > 1:
                yield style(file.run or file.path, "bold")
            models = file.account.models if is_verbose else file.account.models[:_MOST_MODELS]
            findings = (*file.findings, *file.repeats)
            errors = (each.span for each in findings if each.severity is Severity.ERROR)
            failing = {Line(span.file, span.cell, span.line) for span in errors if span}
            rows = [_row(each, file.account, failing) for each in models]
            yield from (f"  {style(line)}" for line in columns(rows))
            if more := len(file.account.models) - len(models):
                yield f"  and {plural(more, 'more model')} (--verbose lists them)"
    gaps = run.account.gaps
    shown = gaps if is_verbose else gaps[:_MOST_GAPS]
    for gap in shown:
        yield from _gap(gap, style)
    if more := len(gaps) - len(shown):
        yield f"sight was lost in {plural(more, 'more place')} (--verbose lists them)"


def _row(model: ModelCall, account: Account, failing: set[Line]) -> tuple[str, str, str]:
    lost = {each for each in model.lines if account.lines.get(each) is Sight.UNCHECKED}
    if failing & model.lines:
        verdict = "fails"
    elif not lost:
        verdict = "checked" + ", but for its result" * ("?" in model.result.split(", "))
    else:
        share = f"{len(lost)} of {plural(len(model.lines), 'line')} " * (lost != model.lines)
        is_explained = any(lost & each.lines for each in account.gaps)
        verdict = f"{share}not checked" + ", past an error" * bool(failing and not is_explained)
    return model.name, f"{model.inputs or '?'} → {model.result or '?'}", verdict


def _gap(gap: Gap, style: Styler) -> Iterator[str]:
    label = style("not checked:", "yellow", "bold")
    cost = plural(len(gap.lines), "line")
    yield f"{label} {style(f'{cost}, since {gap.reason}')}"
    first = min(gap.lines, key=lambda each: (each.file, each.cell or 0, each.number))
    yield style.arrow(write_span(gap.span) if gap.span else f"{first.file}:{first.number}")
    yield f"  {style('help:', 'bold')} {style(gap.advice)}"
