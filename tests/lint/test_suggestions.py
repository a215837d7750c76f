"""Suggestions as data: each kind is applied to the text of a spec, which then has to pass."""

import re

import pytest

import shapelint
from shapelint.graph import Origin
from shapelint.source import Span
from tests.support.findings import findings, graph_of
from tests.support.onnx_models import Fed, one_node, parsed, weights

CONV = "type: Conv2d, out_channels: 4, kernel_size: 3"
FLAT = "{type: Flatten}"


def spec(shape, *layers, framework="pytorch"):
    entries = "".join(f"- {each if each[0] in '{r' else f'{{{each}}}'}\n" for each in layers)
    return f"framework: {framework}\ninput: [{shape}]\nlayers:\n{entries}"


def dense(features, name="fc", out=2):
    return f"name: {name}, type: Linear, in_features: {features}, out_features: {out}"


def residual(settings, layer=CONV):
    return spec("1, 4, 8, 8", f"name: c, {layer}, {settings}", "type: Add, from: [c, input]")


# By the setting that a suggestion has to change.
BROKEN = {
    "in_features": spec("1, 5", dense(4)),
    "out_features": spec("1, 5", dense(5, "a", 3), dense(4)),
    "in_channels": spec("1, 5, 8, 8", f"{CONV}, in_channels: 6"),
    "out_channels": spec("1, 5, 8, 8", CONV, f"{CONV}, in_channels: 6"),
    "padding": residual("padding: 0"),
    "stride": residual("padding: 1, stride: 2"),
    "dilation": residual("padding: 1, dilation: 2"),
    "kernel": residual("padding: 1", "type: Conv2d, out_channels: 4, kernel_size: 4"),
    "ceil_mode": spec(
        "1, 1, 5, 5", "type: MaxPool2d, kernel_size: 2, ceil_mode: true", FLAT, dense(4)
    ),
    "output_padding": spec(
        "1, 4, 8, 8",
        "type: MaxPool2d, kernel_size: 2",
        "name: up, type: ConvTranspose2d, out_channels: 4, kernel_size: 3, stride: 2, padding: 1, "
        "output_padding: 0",
        "type: Add, from: [up, input]",
    ),
    "shape": spec("N, 3, 4, 4", CONV, "type: Reshape, shape: [-1, 8]", dense(8)),
    "axis": spec(
        "N, 4, 8, 8", "type: Concat, dim: 0, from: [input, input]", f"{CONV}, in_channels: 8"
    ),
    "return_sequences": spec(
        "N, 5, 8",
        "type: LSTM, units: 4, return_sequences: false",
        "type: LSTM, units: 4",
        framework="keras",
    ),
    "flatten_input": spec("1, 4, 3, 3", dense(36)),
    "pads": spec(
        "1, 4, 8, 8",
        CONV,
        "name: p, type: ZeroPad2d, padding: 2",
        "type: Add, from: [p, input]",
    ),
}


@pytest.fixture
def errors_in(tmp_path):
    def check(text):
        (tmp_path / "m.yaml").write_text(text, encoding="utf-8")
        found = shapelint.check(tmp_path / "m.yaml").findings
        return [each for each in found if each.severity == "error"]

    return check


def applied(text, error, suggestion):
    """The text as its author would edit it; None if a setting is not written in it."""
    lines = text.splitlines()
    if not suggestion.changes:
        (*sizes,) = re.search(r"[\d×]+", suggestion.text)[0].split("×")
        own = lines[1].removeprefix("input: [").removesuffix("]").split(", ")
        lines[1] = f"input: [{', '.join(own[: -len(sizes)] + sizes)}]"
    for change in sorted(suggestion.changes, key=lambda each: each.span or (), reverse=True):
        if change.setting == "flatten_input":
            lines.insert(error.line - 1, f"- {FLAT}")
        elif change.setting == "pads":
            amounts = [amount for pair in reversed(change.value[2:]) for amount in pair]
            lines = [each.replace("padding: 2", f"padding: {amounts}") for each in lines]
        elif (span := change.span) is None:
            return None
        else:
            value = list(change.value) if isinstance(change.value, tuple) else change.value
            line = lines[span.line - 1]
            lines[span.line - 1] = f"{line[: span.column - 1]}{value}{line[span.end_column - 1 :]}"
    return "\n".join(lines)


@pytest.mark.parametrize("setting", BROKEN)
def test_every_suggestion_repairs_the_file(setting, errors_in):
    (error,) = errors_in(BROKEN[setting])
    assert tuple(each.text for each in error.suggestions) == error.fixes
    changed = set()
    for suggestion in error.suggestions:
        if repaired := applied(BROKEN[setting], error, suggestion):
            assert errors_in(repaired) == [], suggestion
            changed |= {change.setting for change in suggestion.changes}
    assert setting in changed


def test_like_names_on_one_line_are_different_layers(errors_in):
    layers = ", ".join(
        f"{{{each}}}" for each in (dense(5, "fc.1", 5), dense(5, "fc.2", 5), dense(4))
    )
    (error,) = errors_in(f"framework: pytorch\ninput: [1, 5]\nlayers: [{layers}]")
    assert "set out_features of fc.2 to 4" in error.fixes


def test_a_repeated_layer_is_edited_once_for_all_its_rounds(errors_in):
    rounds = f"repeat: 2\n  layers:\n  - {{name: c, {CONV}, padding: 0}}"
    text = spec("1, 4, 8, 8", rounds, "name: last, type: ReLU", "type: Add, from: [last, input]")
    (error,) = errors_in(text)
    (change,) = error.suggestions[0].changes
    assert (change.setting, change.value) == ("padding", 1)
    assert errors_in(applied(text, error, error.suggestions[0])) == []


def line(number, file="model.py"):
    return Span(f"src/{file}", number, 5, number, 9)


def traced(first_width=3):
    """Two layers as tracing would leave them, whose widths are written at line 3."""
    graph = graph_of(
        "pytorch", "1, 5", dense(5, "a", first_width), dense(first_width, "b", 3), dense(4)
    )
    for number, node in enumerate(graph.nodes, 10):
        spans = {"in_features": line(number), "out_features": line(3 if number < 12 else 4)}
        node.origin = Origin(
            node.origin.framework,
            "Linear",
            number + 10,
            spelling=node.origin.spelling,
            call=line(number + 10),
            definition=line(number),
            settings=spans,
            inside=line(99, "linear.py"),
        )
    return graph


def test_a_finding_in_source_has_its_places():
    graph = traced(first_width=7)
    graph.scope, graph.rests_on = "Net", "the default --width 3"
    (error,) = findings(graph)
    assert (error.node, error.span) == ("Net/fc", line(22))
    assert error.message == "fc expects 4 features, but gets 3; this rests on the default --width 3"
    assert [(each.span.line, each.label) for each in error.related] == [
        (12, "fc is defined here"),
        (11, "b gives 1×3"),
        (99, "fc leads here, in a library"),
    ]
    assert "set in_features of fc to 3, at model.py:12" in error.fixes


def test_a_text_that_gives_layers_different_values_is_no_place_for_a_change():
    (error,) = findings(traced(first_width=7))
    (change,) = next(each.changes for each in error.suggestions if "out_features" in each.text)
    assert change == ("b", "out_features", 4, None)


def test_layers_that_share_a_value_change_together():
    (error,) = findings(traced())
    assert (
        "set out_features of b to 4, at model.py:3, and set in_features of b to 4, at model.py:11"
        in error.fixes
    )


def test_a_free_input_has_only_the_errors_of_every_size():
    layers = ("type: MaxPool2d, kernel_size: 2", "name: up, type: Upsample, scale_factor: 2")
    graph = graph_of("pytorch", "N, 3, H, W", *layers, "type: Concat, from: [up, input]")
    assert [each.rule for each in findings(graph)] == ["restricted-size"]
    graph.has_free_input = True
    assert findings(graph) == []


def test_scales_along_the_wrong_axis_are_moved():
    (error,) = findings(one_node("DequantizeLinear", weights(8, 5, dtype="uint8"), weights(8)))
    assert error.fixes == ("set axis of n0 to 0",)


def test_an_expand_to_minus_one_is_told_of_onnx():
    (error,) = findings(one_node("Expand", ("N", 1), [-1, 3]))
    assert error.advice.startswith("write 1 to keep an axis")


def test_token_ids_are_not_shrunk_to_one():
    model = parsed("g (float[N, T] ids, float[1, 13] at) => (y) { y = Add(ids, at) }")
    (error,) = findings(model, N=[1], T=[7])
    assert error.fixes
    assert not any("1×1 " in f"{fix} " for fix in error.fixes)


FROZEN = {
    "unbind": one_node("Split", ("N", 3), [1]),
    "matching axis of x1": one_node(
        "RNN",
        (5, "N", 2),
        weights(1, 2, 2),
        weights(1, 2, 2),
        None,
        None,
        Fed((1, 1, 2)),
        hidden_size=2,
    ),
    "initial state": one_node(
        "RNN", (5, "N", 2), *[weights(1, 2, 2)] * 2, None, None, weights(1, 1, 2), hidden_size=2
    ),
}


@pytest.mark.parametrize("words", FROZEN)
def test_a_frozen_batch_gets_its_own_remedy(words):
    (warning,) = findings(FROZEN[words], "frozen-dim")
    assert words in warning.advice


def test_a_port_to_pytorch_is_not_told_to_port_to_pytorch():
    model = one_node("Conv", (1, 1, 8, 8), weights(1, 1, 3, 3), pads=[0, 0, 1, 1])
    assert "ZeroPad2d" in findings(model)[0].advice
    model.producer_name = "pytorch"
    assert "ZeroPad2d" not in findings(model)[0].advice


def test_a_dimension_with_an_endless_name_is_a_note():
    model = one_node("MaxPool", (1, 1, "L" * 5000), kernel_shape=[2], strides=[2])
    assert [each.rule for each in findings(model)] == ["complex-size"]
