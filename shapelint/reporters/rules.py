"""The list of rules, and a rule's manual."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from shapelint.lint.rule import Rule

from .data import dump_versioned
from .style import SEVERITY_COLOURS, Styler


def render_json(rules: Iterable[Rule]) -> str:
    return dump_versioned(
        rules=[
            {"name": r.name, "severity": r.severity, "summary": r.summary, "manual": r.manual}
            for r in rules
        ]
    )


def render_list(rules: Collection[Rule], style: Styler) -> str:
    width = max((len(rule.name) for rule in rules), default=0)
    lines = [
        f"{style(rule.name.ljust(width), 'bold')}  "
        f"{style(rule.severity.ljust(7), SEVERITY_COLOURS[rule.severity])}  {style(rule.summary)}"
        for rule in rules
    ]
    return "\n".join([*lines, "", "`shapelint rules NAME` explains one."])


def render_manual(rule: Rule, style: Styler) -> str:
    title = f"{style(rule.name, 'bold')} ({style(rule.severity, SEVERITY_COLOURS[rule.severity])})"
    return "\n".join([title, "", *_without_markup(rule.manual, style)])


def _without_markup(markdown: str, style: Styler) -> Iterator[str]:
    is_code = False
    for line in markdown.splitlines():
        if line.startswith("```"):
            is_code = not is_code
        elif is_code:
            yield f"    {style(line)}".rstrip()
        else:
            yield style(line.lstrip("# "), "bold") if line.startswith("#") else style(line)
