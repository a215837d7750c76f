"""A spec's nodes know where their entries and settings are written."""

import pytest

from tests.support.files import load_file

SPEC = """\
framework: pytorch
input: [N, 3, 32, 32]
x-wide: &wide {type: Conv2d, out_channels: 4*16}
layers:
  - {name: é, type: Conv2d, out_channels: 8, kernel_size: (3, 5), padding: "same"}
  - ReLU
  - name: pool
    type: MaxPool2d
    stride: &step 2
    kernel_size: 3  # overlapping

  - {name: merged, <<: *wide, kernel_size: 1, dilation: *step}
"""


def text_at(span):
    lines = SPEC.splitlines()[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column - 1]
    return "\n".join(lines)[span.column - 1 :]


@pytest.fixture(params=["\n", "\r\n"])
def origins(request):
    graph = load_file("net.yaml", "\ufeff" + SPEC.replace("\n", request.param))
    return {node.name: node.origin for node in graph.nodes}


def test_settings(origins):
    written = {
        name: {role: text_at(span) for role, span in origin.settings.items()}
        for name, origin in origins.items()
    }
    assert written == {
        "é": {"out_channels": "8", "kernel": "(3, 5)", "padding": '"same"'},
        "relu": {},
        "pool": {"kernel": "3"},  # replacing the stride would lose its anchor
        "merged": {"out_channels": "4*16", "kernel": "1", "dilation": "*step"},
    }


def test_entries(origins):
    assert text_at(origins["relu"].call) == "ReLU"
    assert text_at(origins["é"].call) == SPEC.splitlines()[4].removeprefix("  - ")
    assert text_at(origins["pool"].call).splitlines()[::3] == ["name: pool", "    kernel_size: 3"]
    assert origins["pool"].call.file == "net.yaml"
