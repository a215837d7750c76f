"""SARIF 2.1.0, with all that GitHub's code scanning asks for."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote

from shapelint import __version__
from shapelint.checking.paths import in_repository
from shapelint.checking.results import MIN_COVERAGE, Repair, Run, Status
from shapelint.lint.finding import Severity
from shapelint.source import Span

from .annotations import NOT_CHECKED, Annotation, Location, all_annotations, run_errors
from .data import dump_json
from .style import Styler, printable
from .summary import summary

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ON_COVERAGE = "Fewer of the model's tensors got a shape than `--min-coverage` asks for."


def render(run: Run) -> str:
    remarks = all_annotations(run)
    results = [each for each in remarks if each.rule != NOT_CHECKED]
    troubles = [each for each in remarks if each.rule == NOT_CHECKED]
    rules = sorted({each.rule for each in results})
    per_line = Counter((each.rule, each.path, each.line) for each in results if each.place.line)
    driver = {
        "name": "shapelint",
        "semanticVersion": __version__,
        "version": __version__,
        "rules": [_descriptor(run, name) for name in rules],
    }
    sarif_run = {
        "tool": {"driver": driver},
        "invocations": [_invocation(run, troubles)],
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(each, rules.index(each.rule), per_line[each.rule, each.path, each.line] == 1)
            for each in results
        ],
        "properties": {"summary": summary(run, Styler())},
    }
    return dump_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [sarif_run]})


def _descriptor(run: Run, name: str) -> dict[str, object]:
    if name == MIN_COVERAGE:
        level, short, manual = Severity.ERROR, _ON_COVERAGE, _ON_COVERAGE
    else:
        rule = run.rules[name]
        level, short, manual = rule.severity, rule.summary or name, rule.manual or name
    return {
        "id": name,
        "name": name,
        "shortDescription": {"text": short},
        "fullDescription": {"text": short},
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"level": level},
    }


def _invocation(run: Run, troubles: list[Annotation]) -> dict[str, object]:
    notifications: list[dict[str, object]] = [
        {
            "level": each.severity,
            "message": _message(each.text),
            "locations": [_location(each.place)],
        }
        for each in troubles
    ]
    notifications += [{"level": "error", "message": _message(error)} for error in run_errors(run)]
    return {
        "executionSuccessful": run.status is not Status.TROUBLE,
        "toolExecutionNotifications": notifications,
    }


def _result(annotation: Annotation, rule_index: int, has_own_line: bool) -> dict[str, object]:
    # GitHub's upload computes `primaryLocationLineHash` from the line's text, and warns of any
    # other value. Ours is worth that only where the line does not tell findings apart.
    fingerprints = {"shapelint/v1": annotation.fingerprint}
    if not has_own_line:
        fingerprints["primaryLocationLineHash"] = f"{annotation.fingerprint}:1"
    result: dict[str, object] = {
        "ruleId": annotation.rule,
        "ruleIndex": rule_index,
        "level": annotation.severity,
        "message": _message(annotation.text),
        "locations": [_location(annotation.place, annotation.node)],
        "partialFingerprints": fingerprints,
    }
    if annotation.related:
        result["relatedLocations"] = [
            {"id": index, **_location(where), "message": _message(label)}
            for index, (where, label) in enumerate(annotation.related)
        ]
    if annotation.repair and annotation.repair.edits:
        result["fixes"] = [_fix(annotation.repair)]
    return result


def _fix(repair: Repair) -> dict[str, object]:
    """SARIF knows no cells, so an edit of a notebook is given as one of its JSON."""
    from shapelint.editing.document import Document

    replacements = defaultdict(list)
    for edit in repair.edits:
        file = edit.span.file
        span, text = Document(file, Path(file).read_bytes()).in_file(edit)
        replacement = {"deletedRegion": _region(span), "insertedContent": {"text": text}}
        replacements[quote(os.fsencode(in_repository(file)))].append(replacement)
    return {
        "description": _message(printable(repair.text)),
        "artifactChanges": [
            {"artifactLocation": {"uri": uri}, "replacements": each}
            for uri, each in replacements.items()
        ],
    }


def _region(span: Span) -> dict[str, int]:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), span[1:5], strict=True))


def _message(text: str) -> dict[str, str]:
    """SARIF would take `{0}` in a name for a placeholder, and `[text](target)` for a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")}


def _location(where: Location, node: str = "") -> dict[str, object]:
    region = _region(where.span) if where.span else {"startLine": where.line or 1}
    artifact = {"uri": quote(os.fsencode(where.path))}
    location: dict[str, object] = {
        "physicalLocation": {"artifactLocation": artifact, "region": region}
    }
    if node:
        location["logicalLocations"] = [{"name": node}]
    return location
