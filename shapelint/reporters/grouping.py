"""Folding a file's findings, so that a reader is told each thing once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapelint.lint.finding import Finding, Severity

from .style import gravest_first

# At one layer these two describe the same padding.
_LEADER, _FOLLOWER = "same-stride", "asymmetric-pad"


class Group(NamedTuple):
    rules: tuple[str, ...]
    first: Finding  # told in full
    others: list[Finding]  # listed


def group_findings(findings: Sequence[Finding]) -> list[Group]:
    """Each error alone, then one group per rule; the gravest first, and else in running order."""
    groups: dict[object, Group] = {}
    for index, (rules, finding) in enumerate(_once_per_layer(findings)):
        key = index if finding.severity is Severity.ERROR else (finding.rule, finding.severity)
        if group := groups.get(key):
            group.others.append(finding)
            groups[key] = group._replace(rules=max(group.rules, rules, key=len))
        else:
            groups[key] = Group(rules, finding, [])
    return sorted(groups.values(), key=lambda group: gravest_first(group.first))


def _once_per_layer(findings: Sequence[Finding]) -> Iterator[tuple[tuple[str, ...], Finding]]:
    """Where both padding rules fire at one layer, keep the graver finding, with both names."""
    at = {(finding.rule, finding.node): finding for finding in findings}
    for finding in findings:
        leader, follower = at.get((_LEADER, finding.node)), at.get((_FOLLOWER, finding.node))
        if not (leader and follower and finding.rule in (_LEADER, _FOLLOWER)):
            yield (finding.rule,), finding
        elif finding is min(leader, follower, key=gravest_first):
            yield (_LEADER, _FOLLOWER), finding
