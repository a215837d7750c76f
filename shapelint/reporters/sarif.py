"""SARIF 2.1.0, with all that GitHub's code scanning asks for."""

from __future__ import annotations

import os
from urllib.parse import quote

from shapelint import __version__
from shapelint.checking.results import MIN_COVERAGE, Run, Status
from shapelint.lint.finding import Severity

from .annotations import NOT_CHECKED, Annotation, all_annotations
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
    driver = {
        "name": "shapelint",
        "semanticVersion": __version__,
        "version": __version__,
        "rules": [_descriptor(run, name) for name in rules],
    }
    sarif_run = {
        "tool": {"driver": driver},
        "invocations": [_invocation(run, troubles)],
        "results": [_result(each, rules.index(each.rule)) for each in results],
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
        {"message": _message(each.text), "locations": [_location(each)]} for each in troubles
    ]
    notifications += [{"message": _message(printable(failure))} for failure in run.failures]
    return {
        "executionSuccessful": run.status is not Status.TROUBLE,
        "toolExecutionNotifications": [{"level": "error", **each} for each in notifications],
    }


def _result(annotation: Annotation, rule_index: int) -> dict[str, object]:
    return {
        "ruleId": annotation.rule,
        "ruleIndex": rule_index,
        "level": annotation.severity,
        "message": _message(annotation.text),
        "locations": [_location(annotation)],
        # Else GitHub hashes the line, and takes all findings in a binary file for one.
        "partialFingerprints": {"primaryLocationLineHash": f"{annotation.fingerprint}:1"},
    }


def _message(text: str) -> dict[str, str]:
    """SARIF would take `[text](target)` in a name for a link."""
    return {"text": text.replace("](", "\\](")}


def _location(annotation: Annotation) -> dict[str, object]:
    location: dict[str, object] = {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(annotation.path))},
            "region": {"startLine": annotation.line},
        }
    }
    if annotation.node:
        location["logicalLocations"] = [{"name": annotation.node}]
    return location
