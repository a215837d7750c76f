"""Helpers for testing a rule, ours or a plugin's. See docs/plugins.md."""

from __future__ import annotations

import re
from textwrap import dedent

from shapelint.input_spec import InputSpec, parse_inputs

from .graph import Graph
from .lint.finding import Finding
from .lint.plugins import load_plugins
from .lint.rule import Rule
from .lint.runner import lint

__all__ = ["assert_examples", "run_rule"]

_EXAMPLE = re.compile(
    r"^(?:```|~~~)(?:yaml|json|onnx|py)\n(.*?)^(?:```|~~~)", re.MULTILINE | re.DOTALL
)


def run_rule(rule: Rule, source: str) -> list[Finding]:
    """One rule's findings on a model written as a YAML spec, Keras JSON, ONNX text or a script."""
    return _run([rule], source)


def assert_examples(rule: Rule) -> None:
    """Hold a rule to its docstring: the first example trips it, and the last is free of errors."""
    examples = _EXAMPLE.findall(rule.manual)
    if len(examples) < 2:
        raise AssertionError(f"the manual of {rule.name} needs a failing and a repaired example")
    if not run_rule(rule, examples[0]):
        raise AssertionError(f"{rule.name} finds nothing in its failing example")
    others = [each for each in load_plugins().rules.values() if each.name != rule.name]
    for finding in _run([rule, *others], examples[-1]):
        if finding.rule == rule.name or finding.severity == "error":
            raise AssertionError(
                f"the repaired example of {rule.name} still has: {finding.message}"
            )


def _run(rules: list[Rule], source: str) -> list[Finding]:
    load_plugins()  # they bring shape rules too
    text, _, shape = dedent(source).strip().partition("\n# --input ")
    outcome = lint(_load(text), InputSpec(parse_inputs(shape) if shape else {}), rules)
    if outcome.crashes:
        raise AssertionError(outcome.crashes[0])
    return outcome.findings


def _load(source: str) -> Graph:
    if source.startswith("<"):
        from onnx.parser import parse_model

        from .loaders.onnx import load_onnx_model

        return load_onnx_model(parse_model(source))
    if source.startswith(("import ", "from ")):
        from .loaders import LoadOptions, load_models
        from .source import SourceFile

        return load_models(SourceFile("example.py", source.encode()), LoadOptions())[0]
    from .loaders.keras import load_keras_json
    from .loaders.spec import load_spec

    return (load_keras_json if source.startswith("{") else load_spec)(source.encode())
