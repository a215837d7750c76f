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


def render_list(rules: Collection[Rule], ink: Styler) -> str:
    width = max((len(rule.name) for rule in rules), default=0)
    lines = [
        f"{ink(rule.name.ljust(width), 'bold')}  "
        f"{ink(rule.severity.ljust(7), SEVERITY_COLOURS[rule.severity])}  {ink(rule.summary)}"
        for rule in rules
    ]
    return "\n".join([*lines, "", "`shapelint rules NAME` explains one."])


def render_manual(rule: Rule, ink: Styler) -> str:
    title = f"{ink(rule.name, 'bold')} ({ink(rule.severity, SEVERITY_COLOURS[rule.severity])})"
    return "\n".join([title, "", *_without_markup(rule.manual, ink)])


def _without_markup(markdown: str, ink: Styler) -> Iterator[str]:
    is_code = False
    for line in markdown.splitlines():
        if line.startswith("```"):
            is_code = not is_code
        elif is_code:
            yield f"    {ink(line)}".rstrip()
        else:
            yield ink(line.lstrip("# "), "bold") if line.startswith("#") else ink(line)
