"""Checking a few lines of spec with every built-in rule."""

from shapelint.input_spec import InputSpec
from shapelint.lint.plugins import load_plugins
from shapelint.lint.runner import lint
from shapelint.loaders.onnx import load_onnx_model
from shapelint.loaders.spec import load_spec
from shapelint.reporters import sizes
from shapelint.reporters.style import Styler
from shapelint.sizes.summary import survey


def graph_of(framework, shape, *layers):
    """A graph from layers written as the insides of YAML flow mappings."""
    entries = "".join(f"- {{{layer}}}\n" for layer in layers)
    return load_spec(f"framework: {framework}\ninput: [{shape}]\nlayers:\n{entries}".encode())


def findings(model, only=None, shape=None, **dims):
    """The findings on a graph or an ONNX model: all, or those of one rule or severity."""
    graph = model if hasattr(model, "nodes") else load_onnx_model(model)
    request = InputSpec({None: shape} if shape else {}, dims)
    outcome = lint(graph, request, load_plugins().rules.values())
    assert outcome.crashes == [], outcome.crashes
    return [each for each in outcome.findings if only in (None, each.rule, each.severity)]


def places(found):
    return [(each.rule, each.node) for each in found]


def examined(graph):
    """The analysis of a graph, after every rule, the fix search and the solver have had a go."""
    outcome = lint(graph, InputSpec(), load_plugins().rules.values())
    assert outcome.crashes == [], outcome.crashes
    assert bool(outcome.analysis.failures) <= any(f.severity == "error" for f in outcome.findings)
    sizes.render_text(survey(graph, InputSpec(), frees_spatial=True), Styler())
    return outcome.analysis
