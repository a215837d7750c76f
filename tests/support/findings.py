"""Checking a few lines of spec with every built-in rule."""

from shapelint.inference import Request
from shapelint.lint.plugins import load_plugins
from shapelint.lint.runner import lint
from shapelint.loaders.onnx import load_onnx_model
from shapelint.loaders.spec import load_spec


def spec(framework, shape, *layers):
    """A graph from layers written as the insides of YAML flow mappings."""
    entries = "".join(f"- {{{layer}}}\n" for layer in layers)
    return load_spec(f"framework: {framework}\ninput: [{shape}]\nlayers:\n{entries}".encode())


def findings(model, only=None, shape=None, **dims):
    """The findings on a graph or an ONNX model: all, or those of one rule or severity."""
    graph = model if hasattr(model, "nodes") else load_onnx_model(model)
    request = Request({None: shape} if shape else {}, dims)
    outcome = lint(graph, request, load_plugins().rules.values())
    assert outcome.failures == []
    return [each for each in outcome.findings if only in (None, each.rule, each.severity)]


def places(found):
    return [(each.rule, each.node) for each in found]
